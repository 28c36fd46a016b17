"""Running a scenario from start to end with no window."""

import hashlib
import json
import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.decision.cycles import CycleResult
from model.records.outcomes import Ending
from model.simulation.engine import Simulation
from model.simulation.observer import ObserverGroup, TickObserver
from model.simulation.setup import Setup, State
from model.world.events import Event


@dataclass(frozen=True)
class RunResult:
    ticks: int
    digest: str
    ms_per_tick: float | None
    event_counts: dict[str, int]
    seconds_per_behavior: dict[str, float]
    """Summed over all agents."""
    warnings: list[str]
    ending: Ending | None = None
    observer_ms_per_tick: float | None = None
    """The mean, since an observer's work may come in bursts."""


def state_digest(state: State) -> str:
    digest = hashlib.sha256(json.dumps(state.world.ids).encode("ascii"))
    for array in state.arrays():
        if array.dtype.hasobject:
            digest.update(repr(array.tolist()).encode("utf-8"))
        else:
            # NaN has many bit patterns, and they all mean unknown.
            digest.update((np.nan_to_num(array, nan=-1.5e300) if array.dtype.kind in "fc" else array).tobytes())
    return digest.hexdigest()


class _Clock(TickObserver):
    """Adds up the moments at which it is told of a tick's stages.

    With one on either side of an observer, the difference between them is the time that the observer took.
    """

    def __init__(self) -> None:
        self.nanoseconds = 0

    def cycle_decided(self, result: CycleResult) -> None:
        self.nanoseconds += time.perf_counter_ns()

    def after_deciding(self, simulation: Simulation) -> None:
        self.nanoseconds += time.perf_counter_ns()

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self.nanoseconds += time.perf_counter_ns()


def run(
    setup: Setup, ticks: int, on_tick: Callable[[list[Event]], None] | None = None, observer: TickObserver | None = None
) -> RunResult:
    """For so many ticks, or until an outcome holds."""
    return play(Simulation(setup), ticks, on_tick, observer)


def _ends_here(simulation: Simulation, ticks: int) -> bool:
    """An outcome that comes just as time is up names the winner, but does not stop a run that was given more time."""
    ending = simulation.state.ending
    return ending is not None and not ending.tick == simulation.setup.duration_ticks < ticks


def play(
    simulation: Simulation,
    ticks: int,
    on_tick: Callable[[list[Event]], None] | None = None,
    observer: TickObserver | None = None,
) -> RunResult:
    """The time that the observer spends on decisions and events is not counted as the tick's."""
    setup = simulation.setup
    before = _Clock()
    after = _Clock()

    def engine_time() -> float:
        return (time.perf_counter_ns() - (after.nanoseconds - before.nanoseconds)) / 1e9

    simulation.observer = ObserverGroup(before, observer, after) if observer else None
    digest = hashlib.sha256()
    counts: Counter[str] = Counter()
    durations = []
    warnings = []
    ticks_running = np.zeros(len(setup.project.behaviors), np.int64)
    for tick in range(ticks + 1):
        # What the last tick did, and a condition such as 'time is up', are only judged as the next one begins.
        if tick == ticks and (simulation.state.ending or not simulation.would_end()):
            break
        started = engine_time()
        simulation.think()
        events = simulation.tick.journal.events
        is_over = _ends_here(simulation, ticks)
        if not is_over:
            ticks_running += simulation.state.mind.running.sum(axis=1)
            events = simulation.act(is_last=tick == ticks - 1)
            durations.append(engine_time() - started)
        digest.update(json.dumps([event.as_json() for event in events]).encode("ascii"))
        counts.update(event.kind for event in events)
        warnings += [event.details["message"] for event in events if event.kind == "warning"]
        if on_tick:
            on_tick(events)
        if is_over:
            break
    played = simulation.state.tick
    digest.update(state_digest(simulation.state).encode("ascii"))
    seconds = {
        item.id: setup.time_of(int(count)) for item, count in zip(setup.project.behaviors, ticks_running, strict=True)
    }
    median = statistics.median(durations) * 1000 if durations else None
    return RunResult(
        ticks=played,
        digest=digest.hexdigest()[:32],
        ms_per_tick=median,
        event_counts=dict(sorted(counts.items())),
        seconds_per_behavior=seconds,
        warnings=warnings,
        ending=simulation.state.ending,
        observer_ms_per_tick=(after.nanoseconds - before.nanoseconds) / 1e6 / played if played else None,
    )
