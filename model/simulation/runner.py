"""Running a scenario from start to end with no window, alone or in a batch."""

import hashlib
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from model.decision.cycles import CycleResult
from model.records.outcomes import Ending
from model.simulation.digest import RunStates
from model.simulation.engine import Simulation
from model.simulation.observer import ObserverGroup, TickObserver
from model.simulation.setup import Setup
from model.world.events import Event


@dataclass(frozen=True)
class RunResult:
    ticks: int
    digest: str
    event_counts: dict[str, int]
    seconds_per_behavior: dict[str, float]
    """Summed over all agents."""
    warnings: list[str]
    ending: Ending | None = None
    ms_per_tick: float | None = None
    observer_ms_per_tick: float | None = None
    """The mean, since an observer's work may come in bursts."""


class _Tally:
    """What one run's events add up to."""

    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []


class Playthrough:
    """Plays each run of a simulation for so many ticks, or until it has an outcome.

    Shapes:
        _ticks_running: (behaviors, runs), summed over agents.
    """

    def __init__(
        self, simulation: Simulation, ticks: int, on_tick: Callable[[list[Event]], None] | None = None
    ) -> None:
        self.simulation = simulation
        self._ticks = ticks
        self._on_tick = on_tick
        setup = simulation.setup
        self._playing = set(range(len(setup.seeds)))
        self._tallies = [_Tally() for _ in setup.seeds]
        self._ticks_running = np.zeros((len(setup.project.behaviors), len(setup.seeds)), np.int64)

    def play(self) -> Iterator[dict[int, RunResult]]:
        """At least once a tick, the runs that have just finished. Until it goes on, their state is as they left it."""
        simulation = self.simulation
        state = simulation.state
        present = set(self._playing)
        for tick in range(self._ticks + 1):
            if tick == self._ticks:
                # What the last tick did, and a condition such as 'time is up', are only judged as the next one begins.
                yield self._finish(self._playing - (simulation.would_end() - state.endings.keys()))
            if not self._playing:
                return
            if present != self._playing:
                simulation.take_out(sorted(present - self._playing))
                present = set(self._playing)
            simulation.think()
            if ended := self._ended():
                self._count([event for event in simulation.tick.journal.events if event.run in ended])
                yield self._finish(ended)
            if not self._playing:
                return
            behaviors, agents = state.mind.running.nonzero()
            np.add.at(self._ticks_running, (behaviors, state.world.runs[agents]), 1)
            # Those that have just ended go through the rest of the tick with the others, and nobody hears of it.
            events = simulation.act(is_last=tick == self._ticks - 1)
            self._count([event for event in events if event.run not in ended] if ended else events)
            yield {}

    def _ended(self) -> set[int]:
        """An outcome that comes just as time is up names the winner, but does not stop a run that has more time."""
        state = self.simulation.state
        if state.tick == self.simulation.setup.duration_ticks < self._ticks:
            return set()
        return {run for run in self._playing.intersection(state.endings) if state.endings[run].tick == state.tick}

    def _count(self, events: list[Event]) -> None:
        for event in events:
            tally = self._tallies[event.run]
            tally.digest.update(ascii((event.tick, event.kind, event.entity, event.details)).encode("ascii"))
            tally.counts[event.kind] += 1
            if event.kind == "warning":
                tally.warnings.append(event.details["message"])
        if self._on_tick:
            self._on_tick(events)

    def _finish(self, runs: set[int]) -> dict[int, RunResult]:
        self._playing -= runs
        setup = self.simulation.setup
        state = self.simulation.state
        states = RunStates(state)
        results = {}
        for run in sorted(runs):
            tally = self._tallies[run]
            tally.digest.update(states.digest(run))
            times = zip(setup.project.behaviors, self._ticks_running[:, run].tolist(), strict=True)
            results[run] = RunResult(
                ticks=state.tick,
                digest=tally.digest.hexdigest()[:32],
                event_counts=dict(sorted(tally.counts.items())),
                seconds_per_behavior={behavior.id: setup.time_of(count) for behavior, count in times},
                warnings=tally.warnings,
                ending=state.endings.get(run),
            )
        return results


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


class _Stopwatch(TickObserver):
    """Times each whole tick by a clock."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._started = 0.0
        self.durations: list[float] = []

    def tick_starts(self, simulation: Simulation) -> None:
        self._started = self._clock()

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self.durations.append(self._clock() - self._started)


def run(
    setup: Setup, ticks: int, on_tick: Callable[[list[Event]], None] | None = None, observer: TickObserver | None = None
) -> RunResult:
    """One run, timed. What the observer spends on decisions and events is not counted as the tick's."""
    before = _Clock()
    after = _Clock()
    stopwatch = _Stopwatch(lambda: (time.perf_counter_ns() - (after.nanoseconds - before.nanoseconds)) / 1e6)
    observers = (before, observer, after) if observer else ()
    simulation = Simulation(setup, observer=ObserverGroup(*observers, stopwatch))
    (result,) = (each for finished in Playthrough(simulation, ticks, on_tick).play() for each in finished.values())
    if not result.ticks:
        return result
    return replace(
        result,
        ms_per_tick=statistics.median(stopwatch.durations),
        observer_ms_per_tick=(after.nanoseconds - before.nanoseconds) / 1e6 / result.ticks,
    )
