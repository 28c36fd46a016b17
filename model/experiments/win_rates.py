"""A sweep's results in a sentence: who wins how often, and which metrics have anything to tell."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.experiments.fight_metrics import is_fight_metric
from model.experiments.sweeps import Estimate, SweepPlan, SweepRun, estimate


@dataclass(frozen=True)
class Rate:
    """One way for runs to end, and the runs that ended so. The key is its metric's, if it has one."""

    key: str | None
    title: str
    color: str | None
    runs: list[SweepRun]
    share: Estimate

    @property
    def text(self) -> str:
        """Such as 'Red wins 62% (52 to 71)'."""
        share = self.share
        text = f"{self.title} {share.mean:.0%}"
        if share.low is None or share.high is None:
            return text
        return f"{text} ({share.low * 100:.0f} to {share.high * 100:.0f})"


def rates(plan: SweepPlan, runs: Sequence[SweepRun]) -> list[Rate]:
    """Each side's wins, or each outcome if nobody can win, with the commonest first and the undecided last.

    There are none if the scenario is no contest: it has no outcomes, and fewer than two sides with agents.
    """
    scenario = plan.scenario
    finished = [run for run in runs if run.error is None]
    sides = scenario.sides()
    if not finished or (not scenario.outcomes and len(sides) < 2):
        return []
    sides.update(each.winner for each in scenario.outcomes if each.on == "condition" and each.winner)
    colors: dict[str, str | None] = {
        key: faction.color
        for faction in plan.project.factions
        if (key := f"won.{faction.id}") in plan.metrics
        and (faction.id in sides or any(run.metrics[key] for run in finished))
    }
    rest = "Nobody wins"
    if scenario.outcomes and not any(each.winner or each.on != "condition" for each in scenario.outcomes):
        colors = {f"outcome.{each.id}": None for each in scenario.outcomes}
        rest = "Time runs out"

    def rate(key: str | None, title: str, ended_so: list[bool]) -> Rate:
        some = [run for run, did in zip(finished, ended_so, strict=True) if did]
        return Rate(key, title, colors.get(key or ""), some, estimate(map(float, ended_so)))

    found = [rate(key, plan.metrics[key], [bool(run.metrics[key]) for run in finished]) for key in colors]
    found.sort(key=lambda each: -len(each.runs))
    undecided = rate(None, rest, [not any(run.metrics[key] for key in colors) for run in finished])
    if len(undecided.runs) == len(finished):
        return [undecided, *found]
    return [*found, undecided] if undecided.runs else found


def telling_metrics(plan: SweepPlan, runs: Sequence[SweepRun], shares: Sequence[Rate] | None = None) -> dict[str, str]:
    """The plan's metrics for a list that people read: the scenario's own, the fight's, then the rest.

    Of the fight's, those that were 0 or empty in every run are left out, but for the wins of a contest.
    Whoever has the runs' rates already can pass them.
    """
    scenario = plan.scenario
    contested = {each.key for each in (rates(plan, runs) if shares is None else shares)}
    fight = [key for key in plan.metrics if is_fight_metric(scenario, key)]
    telling = [
        key
        for key in fight
        if key in contested
        or (key.startswith("survivors.") and contested)
        or (not key.startswith("won.") and any(run.metrics.get(key) for run in runs))
    ]
    rest = [key for key in plan.metrics if key not in fight]
    return {key: plan.metrics[key] for key in (*(each.id for each in scenario.metrics), *telling, *rest)}
