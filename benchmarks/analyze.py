"""The Analyze workspace with 10,000 results."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from unittest.mock import patch

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.main_window import ANALYZE
from benchmarks.figures import Figure, milliseconds
from benchmarks.window import wait, window_for
from model.experiments.playing import play_together
from model.experiments.sweeps import SweepPlan
from model.experiments.tasks import HEARTBEAT, Finished, Task, TaskResult
from model.schema.paths import put
from model.schema.sweeps import Sweep, Variation
from projects import open_project

_RUNS_A_REPORT = 100
_SWEEP = Sweep(
    seeds=2500,
    variations=(
        Variation(path="archetypes.guard.speed", values="2, 3"),
        Variation(path="behaviors.chase.weight", values="1, 2"),
    ),
)


@dataclass
class _Replay:
    """An executor that hands out a few real results again and again, at 1,000 a second, each made a little unlike."""

    results: list[TaskResult]
    holdup: str = ""
    under_way: float = 0.0

    def carry_out(self, tasks: Sequence[Task], starts_small: bool = False) -> Generator[Finished, None, None]:
        places = sorted(range(len(tasks)), key=lambda place: tasks[place].seed)
        for start in range(0, len(places), _RUNS_A_REPORT):
            time.sleep(HEARTBEAT)
            yield [(place, self._result(place)) for place in places[start : start + _RUNS_A_REPORT]]

    def _result(self, place: int) -> TaskResult:
        result = self.results[place % len(self.results)]
        return replace(result, metrics={**result.metrics, "belief_error": place * 0.618 % 1})


def results() -> Iterator[Figure]:
    project = put(open_project("example:heist")[0], ("scenarios", 0, "sweep"), _SWEEP)
    times = {}
    for with_heat_maps in (False, True):
        plan = SweepPlan(project, project.scenarios[0], Sweep(seeds=32), with_heat_maps=with_heat_maps)
        started = time.process_time()
        replay = _Replay(play_together(plan.tasks))
        times[with_heat_maps] = time.process_time() - started
    yield Figure("32 runs of heist, with heat maps against without", times[True] / times[False], "times", 1.1)

    with window_for(project) as (window, path), patch("widgets.analyze.runs_bar.executor_for", return_value=replay):
        window.files.open_source(path)
        window.tabs.setCurrentIndex(ANALYZE)
        page = window.analyze.sweeps
        window.analyze.tabs.setCurrentWidget(page)
        wait(1)
        beats = []
        heartbeat = QTimer(interval=1000 // 60, timerType=Qt.TimerType.PreciseTimer)
        heartbeat.timeout.connect(lambda: beats.append(time.perf_counter()))
        heartbeat.start()
        page.run.click()
        while window.analyze.bar.job.is_running:
            wait(0.2)
        heartbeat.stop()
        work = f"{len(page.runs):,} results"
        yield Figure(f"{work} come in: free frames", len(beats) / (beats[-1] - beats[0]), "a second", at_least=30)
        yield Figure(f"{work} come in: the longest pause", max(b - a for a, b in pairwise(beats)) * 1000, "ms", 200)

        def show(place: int) -> None:
            page.kind.setCurrentIndex(place)
            page.kind.activated.emit(place)
            QApplication.processEvents()

        page.keep.click()
        page.measure.activated.emit(page.measure.findText("Belief error (m)"))
        for place in range(page.kind.count()):
            yield Figure(f"{work}: {page.kind.itemText(place)}", milliseconds(partial(show, place)), "ms", 200)
