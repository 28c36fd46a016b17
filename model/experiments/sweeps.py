"""Seeds times values, and what their metrics add up to."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from model.errors import MindbenchError
from model.experiments.batches import shared_differences
from model.experiments.footprints import grid_for
from model.experiments.metrics import Metrics, metric_titles
from model.experiments.tasks import Hosts, Task, TaskResult
from model.schema.base import Path
from model.schema.checks import require_no_errors
from model.schema.expectations import MAX_SEED
from model.schema.numbers import parse_values, resolve, with_numbers
from model.schema.paths import path_text, place_text
from model.schema.project import Project
from model.schema.scenarios import Scenario
from model.schema.sweeps import MAX_RUNS, Sweep


@dataclass(frozen=True)
class SweepRun:
    seed: int
    values: dict[str, float]
    digest: str | None
    metrics: Metrics
    error: str | None


@dataclass(frozen=True)
class Estimate:
    """Over the runs in which a metric had a value. Low and high bound the mean with 95% confidence."""

    count: int
    mean: float | None = None
    deviation: float | None = None
    low: float | None = None
    high: float | None = None


def _share_bounds(share: float, count: int) -> tuple[float, float]:
    """Wilson's interval. Student's would leave 0 to 1, and claim certainty when all runs agree."""
    widening = statistics.NormalDist().inv_cdf(0.975) ** 2 / count
    middle = share + widening / 2
    margin = math.sqrt(widening * share * (1 - share) + widening**2 / 4)
    low = (middle - margin) / (1 + widening)
    high = (middle + margin) / (1 + widening)
    return max(0.0, min(share, low)), min(1.0, max(share, high))


def estimate(values: Iterable[float | None], are_changes: bool = False) -> Estimate:
    """Changes could have been negative, so they are no share even if all are 0 or 1."""
    known = [value for value in values if value is not None]
    if len(known) < 2:
        return Estimate(len(known), next(iter(known), None))
    count = len(known)
    if set(known) <= {0, 1} and not are_changes:
        ones = known.count(1)
        deviation = math.sqrt(ones * (count - ones) / (count * (count - 1)))
        return Estimate(count, ones / count, deviation, *_share_bounds(ones / count, count))
    from scipy.special import stdtrit  # Slow to import.

    mean = float(statistics.mean(known))
    deviation = statistics.stdev(known)
    margin = float(stdtrit(len(known) - 1, 0.975)) * deviation / math.sqrt(len(known))
    return Estimate(len(known), mean, deviation, mean - margin, mean + margin)


def _note_on_batches(project: Project, paths: Sequence[Path], lists: Sequence[Sequence[float]]) -> str:
    apart = [
        place_text(project, path)
        for path, values in zip(paths, lists, strict=True)
        if len({shared_differences(project, with_numbers(project, {path: value})) for value in values}) > 1
    ]
    if not apart:
        return ""
    return (
        f"Runs that differ in {' or '.join(f'“{name}”' for name in apart)} cannot be stepped together, "
        "so this sweep is slower, the more so the fewer seeds it has."
    )


def foreseen_note(project: Project, sweep: Sweep) -> str:
    """A plan's note, from the ends of each list alone, which is quick. A sweep that cannot run has none."""
    try:
        paths = [resolve(project, each.path) for each in sweep.variations]
        lists = [parse_values(each.values) for each in sweep.variations]
        return _note_on_batches(project, paths, [(min(values), max(values)) for values in lists])
    except MindbenchError:
        return ""


def _aim(scenario: Scenario, sweep: Sweep, metrics: Mapping[str, str]) -> str:
    if sweep.stop_within is None:
        return ""
    key = sweep.stop_metric
    if not sweep.stop_within:
        raise MindbenchError("No interval is as narrow as ±0. Give a larger margin to stop at, or none.")
    if key and key not in metrics:
        raise MindbenchError(f"There is no metric '{key}' to stop on. Choose from: {', '.join(metrics)}.")
    if not key and not scenario.outcomes and len(scenario.sides()) < 2:
        raise MindbenchError("Nobody can win this scenario, so it has no win rate to stop on. Choose a metric.")
    if sweep.stop_within >= 0.5 and (not key or key.startswith(("won.", "outcome."))):
        raise MindbenchError(
            f"A share lies between 0 and 1, so ±{sweep.stop_within:g} says nothing. For three points, stop at 0.03."
        )
    return f"“{metrics[key]}”" if key else "every win rate"


class SweepPlan:
    """Everything is checked before anything runs. Runs go by values, then by seed."""

    def __init__(
        self,
        project: Project,
        scenario: Scenario,
        sweep: Sweep,
        ticks: int | None = None,
        hosts: Hosts | None = None,
        with_heat_maps: bool = False,
    ) -> None:
        require_no_errors(project)
        self.project = project
        self.scenario = scenario
        self.sweep = sweep
        self.metrics = metric_titles(project, scenario)
        self.aim = _aim(scenario, sweep, self.metrics)
        """What must be known well enough for it to stop early, in words."""
        self.grid = grid_for(project, scenario) if with_heat_maps else None
        paths = [resolve(project, each.path) for each in sweep.variations]
        if len(set(paths)) < len(paths):
            raise MindbenchError("One number is varied twice. Put all its values in one list.")
        lists = [parse_values(each.values) for each in sweep.variations]
        if (count := sweep.seeds * math.prod(map(len, lists))) > MAX_RUNS:
            raise MindbenchError(f"That is {count} runs. Reduce the seeds or the values, to at most {MAX_RUNS} runs.")
        self.note = _note_on_batches(project, paths, lists)
        """Why it will take longer than its number of runs suggests, if it will."""
        self.parameters = {path_text(project, path): place_text(project, path) for path in paths}
        """Each path as scripts name it, and as people do."""
        self.tasks = [
            Task(
                project=project,
                scenario=scenario.id,
                seed=(scenario.seed + step) % (MAX_SEED + 1),
                hosts=hosts,
                numbers=dict(zip(paths, values, strict=True)),
                ticks=ticks,
                grid=self.grid,
            )
            for values in product(*lists)
            for step in range(sweep.seeds)
        ]

    def run(self, place: int, result: TaskResult) -> SweepRun:
        task = self.tasks[place]
        return SweepRun(
            seed=task.seed,
            values=dict(zip(self.parameters, task.numbers.values(), strict=True)),
            digest=result.digest,
            metrics=result.metrics,
            error=result.error,
        )

    def runs(self, outcomes: Mapping[int, TaskResult]) -> list[SweepRun]:
        """Those that have ended, in the plan's order."""
        return [self.run(place, outcomes[place]) for place in sorted(outcomes)]

    def duration_of(self, run: SweepRun) -> float:
        """The seconds that it had, which may be one of the numbers that are varied."""
        return run.values.get(f"scenarios.{self.scenario.id}.duration", self.scenario.duration)


def grouped(runs: Iterable[SweepRun], parameters: Sequence[str]) -> dict[tuple[float, ...], list[SweepRun]]:
    found: dict[tuple[float, ...], list[SweepRun]] = {}
    for run in runs:
        found.setdefault(tuple(run.values[name] for name in parameters), []).append(run)
    return found


def paired(before: Iterable[SweepRun], after: Iterable[SweepRun], metric: str) -> list[tuple[float, float, SweepRun]]:
    """A metric before and after, for each run whose seed and values both sweeps have."""
    earlier = {(run.seed, *sorted(run.values.items())): run.metrics.get(metric) for run in before}
    pairs = ((earlier.get((run.seed, *sorted(run.values.items()))), run.metrics.get(metric), run) for run in after)
    return [(old, new, run) for old, new, run in pairs if old is not None and new is not None]
