"""The simulation with no window."""

import random
import statistics
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import psutil

from benchmarks import workloads
from benchmarks.figures import Figure, milliseconds, yardstick
from model.decision.cycles import CycleResult
from model.inspection.diagnostics import Diagnostics
from model.inspection.simulation_source import SimulationSource
from model.records.source import ViewRequest
from model.schema.project import Project
from model.simulation import runner
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.setup import Setup

_ROUNDS = 3


def _started(project: Project) -> Simulation:
    simulation = Simulation(Setup(project, project.scenarios[0]))
    simulation.step()
    return simulation


def _tick(project: Project, ticks: int) -> float:
    simulation = _started(project)
    return statistics.median(milliseconds(simulation.step) for _ in range(ticks))


def _in_turns(first: Callable[[], float], second: Callable[[], float]) -> tuple[float, float]:
    """Turns are taken so that both meet the same machine, and each keeps its best round."""
    rounds = [(first(), second()) for _ in range(_ROUNDS)]
    return min(each[0] for each in rounds), min(each[1] for each in rounds)


def _megabytes() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


def ticks() -> Iterator[Figure]:
    with yardstick() as measure:
        for work, project, count, agents, target in (
            ("A tick of the 200-agent crowd", workloads.crowd(200), 20, 200, 1.5),
            ("A tick of the 1,000-agent crowd", workloads.crowd(1000), 3, 1000, 2.5),
            ("The 200 with senses and memories, all in view", workloads.watchful_crowd(), 10, 200, 5),
        ):
            ours, plain = _in_turns(partial(_tick, project, count), partial(measure, agents))
            yield Figure(work, ours / plain, f"x Y({agents})", target, detail=f"{ours:.1f} ms against {plain:.1f}")


class _PeakMemory(TickObserver):
    megabytes = 0.0

    def cycle_decided(self, result: CycleResult) -> None:
        self.megabytes = max(self.megabytes, _megabytes())


def scale() -> Iterator[Figure]:
    simulation = _started(workloads.crowd(1000))
    memory = _PeakMemory()
    simulation.observer = memory
    simulation.think()
    yield Figure("The process while 1,000 agents decide", memory.megabytes, "MB", 500)

    few = workloads.short_sighted_crowd(200)
    many = workloads.short_sighted_crowd(2000)
    small, large = _in_turns(partial(_tick, few, 10), partial(_tick, many, 10))
    work = "Short-sighted agents, 2,000 against 200"
    yield Figure(f"{work}: time", large / small, "x", 13, detail=f"{large:.1f} ms against {small:.1f}")
    peaks = []
    for project in (few, many):
        tracemalloc.start()
        _tick(project, 5)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    yield Figure(f"{work}: memory", peaks[1] / peaks[0], "x", 13, detail=f"{peaks[1]:.1f} MB against {peaks[0]:.1f}")


def seeking() -> Iterator[Figure]:
    project = workloads.heist()
    chance = random.Random(1)
    source = SimulationSource(project.scenarios[0].id, None, {})

    def go_to(tick: int) -> None:
        while source.serve(ViewRequest(project, tick)).snapshot.tick != tick:
            pass

    go_to(10_000)
    # Half are early, where the most goes on.
    times = [milliseconds(partial(go_to, chance.randrange(end))) for end in (400, 10_000) * 50]
    middle = f"median {statistics.median(times):.0f}"
    yield Figure("The slowest of 100 seeks in 10,000 ticks of heist", max(times), "ms", 100, detail=middle)


def endurance() -> Iterator[Figure]:
    simulation = _started(workloads.heist())
    sizes = []
    for _ in range(10):
        for _ in range(10_000):
            simulation.step()
        sizes.append(_megabytes())
    work = "Growth from 10,000 to 100,000 ticks of heist"
    yield Figure(work, sizes[-1] - sizes[0], "MB", 5, detail=f"from {sizes[0]:.0f} MB")


def diagnostics() -> Iterator[Figure]:
    def cost(count: int) -> tuple[float, float]:
        project = workloads.one_large_set(count)
        result = runner.run(Setup(project, project.scenario()), 6, observer=Diagnostics())
        return result.observer_ms_per_tick or 0, result.ms_per_tick or 0

    few, _ = min(cost(200) for _ in range(2))
    many, tick = min(cost(800) for _ in range(2))
    detail = f"{few:.0f} and {many:.0f} ms a tick; the tick itself takes {tick:.0f} ms with 800"
    yield Figure("Diagnostics, 800 behaviors against 200", many / few, "×", 5, detail=detail)
