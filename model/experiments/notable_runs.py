"""The runs of a sweep that are worth watching: a typical one, the extremes, and one of each outcome."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from model.experiments.metrics import Metrics
from model.experiments.sweeps import SweepPlan, SweepRun
from model.schema.project import find
from model.wording.names import wins_text


class EndedAs(NamedTuple):
    """By ids. The last side standing is one outcome, but a different ending for each winner."""

    outcome: str | None
    winner: str | None


def ending_reader(plan: SweepPlan) -> Callable[[Metrics], EndedAs]:
    outcomes = [(f"outcome.{each.id}", each.id) for each in plan.scenario.outcomes]
    winners = [(f"won.{each.id}", each.id) for each in plan.project.factions]

    def first(keys: list[tuple[str, str]], metrics: Metrics) -> str | None:
        return next((name for key, name in keys if metrics.get(key)), None)

    return lambda metrics: EndedAs(first(outcomes, metrics), first(winners, metrics))


def ending_title(plan: SweepPlan, ending: EndedAs) -> str:
    outcome = find(plan.scenario.outcomes, ending.outcome)
    winner = find(plan.project.factions, ending.winner)
    how = outcome.label() if outcome else "Time runs out"
    return f"{wins_text(winner.label())}: {how}" if winner else how


def by_ending(plan: SweepPlan, runs: Sequence[SweepRun]) -> dict[EndedAs, list[SweepRun]]:
    """The commonest first. A run that failed has no ending."""
    ending_of = ending_reader(plan)
    found: dict[EndedAs, list[SweepRun]] = {}
    for run in runs:
        if run.error is None:
            found.setdefault(ending_of(run.metrics), []).append(run)
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))


def seconds_of(plan: SweepPlan, run: SweepRun) -> float:
    """How long it lasted."""
    seconds = run.metrics.get("time_to_outcome")
    return plan.duration_of(run) if seconds is None else seconds


def typical(runs: Sequence[SweepRun]) -> SweepRun:
    """The one nearest to the median of every metric, each measured by its own spread."""
    table = np.array([list(run.metrics.values()) for run in runs], float)
    distances = np.zeros(len(runs))
    for values in table.T:
        is_known = np.isfinite(values)
        if is_known.mean() < 0.5:
            distances += is_known
            continue
        gaps = np.abs(values - np.median(values[is_known]))
        distances += np.where(is_known, gaps / (gaps[is_known].mean() or 1), 1)
    return runs[int(distances.argmin())]
