"""Playing one batch to its end, in whatever process it was sent to."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from model.errors import MindbenchError
from model.experiments.batches import MEMORY_BUDGET, Batch
from model.experiments.expectation_checker import ExpectationChecker
from model.experiments.footprints import FootprintCollector
from model.experiments.metrics import MetricCollector
from model.experiments.tasks import HEARTBEAT, Finished, Task, TaskResult
from model.schema.numbers import with_numbers
from model.simulation.engine import Simulation
from model.simulation.setup import Setup

_COPIES_IN_A_TICK = 4
"""A tick's peak memory, as a multiple of the state's."""
_MOST_SLOTS = 2**19


class Report(NamedTuple):
    """The tasks that have finished since the last report, and how many runs' worth has been done of the others."""

    finished: Finished
    under_way: float


@dataclass(frozen=True)
class _Player:
    """Runs that are being measured or checked, with the most ticks that it can take."""

    simulation: Simulation
    ticks: int
    results: Iterator[dict[int, TaskResult]]


def _setup(tasks: list[Task]) -> Setup:
    first = tasks[0]
    distinct = {tuple(task.numbers.items()): task.numbers for task in tasks}
    versions = {key: with_numbers(first.project, numbers) for key, numbers in distinct.items()}
    projects = [versions[tuple(task.numbers.items())] for task in tasks]
    seeds = [task.seed for task in tasks]
    hosts = first.hosts() if first.hosts else None
    return Setup(projects[0], projects[0].scenario(first.scenario), seeds, hosts, projects)


def _player(tasks: list[Task]) -> _Player:
    first = tasks[0]
    setup = _setup(tasks)
    if first.expectations:
        checker = ExpectationChecker(setup, first.expectations)
        checked = (
            {run: TaskResult(failures=each.settled, warnings=tuple(each.warnings)) for run, each in finished.items()}
            for finished in checker.play()
        )
        return _Player(checker.simulation, checker.ticks, checked)
    ticks = setup.duration_ticks if first.ticks is None else first.ticks
    footprints = FootprintCollector(first.grid, len(tasks)) if first.grid else None
    collector = MetricCollector(setup, ticks, *filter(None, [footprints]))
    measured = (
        {
            run: TaskResult(
                digest=result.digest,
                metrics=metrics,
                warnings=tuple(result.warnings),
                footprint=footprints.footprint(run) if footprints else None,
            )
            for run, (result, metrics) in finished.items()
        }
        for finished in collector.play()
    )
    return _Player(collector.playthrough.simulation, ticks, measured)


def _is_too_large(simulation: Simulation, budget: int) -> bool:
    return simulation.state.size * _COPIES_IN_A_TICK > budget or len(simulation.state.world) > _MOST_SLOTS


def _fault_text(error: Exception) -> str:
    return str(error) if isinstance(error, MindbenchError) else f"The run stopped on a fault in Mindbench: {error!r}"


def _play(batch: Batch, budget: int) -> Iterator[Report]:
    """Once a tick. After a fault, or when memory runs short, the unfinished runs start again in two halves.

    A run goes the same in any batch, so that changes no result, and a fault ends up with the one run that has it.
    """
    places = list(batch.tasks)
    unfinished = dict.fromkeys(places)
    try:
        player = _player(list(batch.tasks.values()))
        for results in player.results:
            for run in results:
                del unfinished[places[run]]
            share = player.simulation.state.tick / max(1, player.ticks)
            yield Report([(places[run], result) for run, result in results.items()], len(unfinished) * min(share, 1.0))
            if len(places) > 1 and unfinished and _is_too_large(player.simulation, budget):
                break
        del player
    except Exception as error:
        if len(places) == 1:
            yield Report([(places[0], TaskResult(error=_fault_text(error)))], 0.0)
            return
    for half in batch.only(list(unfinished)).halves():
        if half.tasks:
            yield from _play(half, budget)


def play(batch: Batch, tell: Callable[[Report], None], budget: int = MEMORY_BUDGET) -> None:
    """Tells how it is going several times a second, and at the end."""
    finished: Finished = []
    next_report = time.monotonic() + HEARTBEAT
    for report in _play(batch, budget):
        finished += report.finished
        if time.monotonic() > next_report:
            tell(Report(finished, report.under_way))
            finished = []
            next_report = time.monotonic() + HEARTBEAT
    if finished:
        tell(Report(finished, 0.0))


def play_together(tasks: list[Task], budget: int = MEMORY_BUDGET) -> list[TaskResult]:
    """As one batch, in this process."""
    results: dict[int, TaskResult] = {}
    play(Batch(dict(enumerate(tasks))), lambda report: results.update(report.finished), budget)
    return [results[place] for place in range(len(tasks))]


def carry_out(task: Task) -> TaskResult:
    """As a batch of one."""
    return play_together([task])[0]
