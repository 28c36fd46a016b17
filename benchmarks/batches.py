"""Many runs, against release 022318b, which played them one at a time."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import scipy.sparse.csgraph  # noqa: F401  The first path search would import it, within the time that is measured.

from benchmarks.figures import Figure, milliseconds
from benchmarks.release import released_source
from model.experiments.batches import batches_of
from model.experiments.executors import Processes
from model.experiments.playing import carry_out, play
from model.experiments.sweeps import SweepPlan
from model.experiments.tasks import Task, TaskResult
from model.formats.project_file import load
from model.schema.sweeps import Sweep, Variation
from projects import open_project

_OTHERS = ("first-steps", "last-stand", "recon", "village", "warehouse", "zombies")
_TIME_A_RUN = """
import sys, time
from pathlib import Path
import scipy.sparse.csgraph
from model.analysis.batch.tasks import Task, carry_out
from model.formats.project_file import load
project = load(Path(sys.argv[1]))
scenario = project.scenarios[0]
carry_out(Task(project, scenario.id, scenario.seed, ticks=30))
started = time.process_time()
carry_out(Task(project, scenario.id, scenario.seed + int(sys.argv[2]), ticks=int(sys.argv[3]) or None))
print(time.process_time() - started)
"""


def _seconds_then(release: Path, file: Path, step: int, ticks: int | None) -> float:
    command = [sys.executable, "-c", _TIME_A_RUN, str(file), str(step), str(ticks or 0)]
    return float(subprocess.check_output(command, cwd=release, env={**os.environ, "PYTHONPATH": str(release)}))


def _seconds_now(tasks: list[Task]) -> float:
    results: dict[int, TaskResult] = {}
    started = time.process_time()
    for batch in batches_of(tasks, workers=1):
        play(batch, lambda report: results.update(report.finished))
    if errors := [result.error for result in results.values() if result.error]:
        raise SystemExit(errors[0])
    return (time.process_time() - started) / len(tasks)


def _against(release: Path, name: str, work: str, sweep: Sweep, at_least: float, ticks: int | None = None) -> Figure:
    """Both play the release's own file. One of its runs goes before ours and one after, to meet the same machine."""
    file = release / "projects" / f"{name}.mindbench.json"
    project = load(file)
    carry_out(Task(project, project.scenario().id, 0, ticks=30))
    before = _seconds_then(release, file, 0, ticks)
    now = _seconds_now(SweepPlan(project, project.scenario(), sweep, ticks).tasks)
    then = (before + _seconds_then(release, file, 1, ticks)) / 2
    detail = f"{1 / now:.2f} runs a second against {1 / then:.2f}"
    return Figure(f"{name}, {work}", then / now, "x as fast", at_least=at_least, detail=detail)


def _one_run(release: Path, name: str) -> Figure:
    """The gap is smaller than the machine's noise, so the two take turns at the same seeds."""
    file = release / "projects" / f"{name}.mindbench.json"
    project = load(file)
    scenario = project.scenario()
    ratios = [
        _seconds_then(release, file, step, None) / _seconds_now([Task(project, scenario.id, scenario.seed + step)])
        for step in range(9)
    ]
    detail = f"the median of {len(ratios)}, from {min(ratios):.2f} to {max(ratios):.2f}"
    return Figure(f"{name}, one run", statistics.median(ratios), "x as fast", at_least=1, detail=detail)


def batches() -> Iterator[Figure]:
    with released_source() as release:
        compared = partial(_against, release)
        yield compared("heist", "128 seeds", Sweep(seeds=128), 12)
        yield compared("heist", "128 seeds of 150 ticks", Sweep(seeds=128), 12, ticks=150)
        for path in ("archetypes.guard.speed", "behaviors.chase.weight"):
            sweep = Sweep(seeds=16, variations=(Variation(path=path, values="1..3:8"),))
            yield compared("heist", f"16 seeds by 8 of {path.partition('.')[2]}", sweep, 8)
        yield _one_run(release, "heist")


def other_batches() -> Iterator[Figure]:
    with released_source() as release:
        for name in _OTHERS:
            yield _against(release, name, "128 seeds", Sweep(seeds=128), 6)


def _sweep(plan: SweepPlan, workers: int) -> tuple[float, dict[int, TaskResult]]:
    results: dict[int, TaskResult] = {}
    finished = Processes(workers).carry_out(plan.tasks)
    return milliseconds(lambda: results.update(each for some in finished for each in some)) / 1000, results


def workers() -> Iterator[Figure]:
    heist = open_project("example:heist")[0]
    plan = SweepPlan(heist, heist.scenario(), Sweep(seeds=512))
    (alone, first), (shared, second) = (_sweep(plan, count) for count in (1, 2))
    if plan.runs(first) != plan.runs(second):
        raise SystemExit("Two workers gave other results than one.")
    detail = f"{shared:.0f} s against {alone:.0f}"
    yield Figure("A sweep on two workers against one", alone / shared, "x as fast", at_least=1.6, detail=detail)


def thousand() -> Iterator[Figure]:
    squad = open_project("example:squad")[0]
    seconds, _results = _sweep(SweepPlan(squad, squad.scenario(), Sweep(seeds=1000)), 2)
    yield Figure("1,000 runs of squad on two workers", seconds, "s")


def waiting() -> Iterator[Figure]:
    """As in the window: from the start of a large sweep, with its workers yet to be started."""
    for name in ("heist", "squad"):
        project = open_project(f"example:{name}")[0]
        plan = SweepPlan(project, project.scenario(), Sweep(seeds=1000))
        reports = Processes(2).carry_out(plan.tasks, starts_small=True)
        yield Figure(f"{name}: the first result", milliseconds(partial(any, reports)) / 1000, "s")
        # A cancel is noticed at the next report.
        delay = milliseconds(partial(next, reports)) + milliseconds(reports.close)
        yield Figure(f"{name}: cancelling", delay, "ms", at_most=1000)
