"""Whether Balance finds what it is asked for within its budget, as judged by a sweep on other seeds."""

import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from model.experiments.balancing.plan import BalancePlan
from model.experiments.executors import executor_for
from model.experiments.sweeps import Estimate, SweepPlan, estimate
from model.schema import edits
from model.schema.balance import Balance, MetricGoal, NumberRange
from model.schema.constants import Constant
from model.schema.numbers import resolve
from model.schema.paths import get, put
from model.schema.project import Project
from model.schema.sweeps import Sweep
from projects import open_project

_BUDGET = 600
_OTHER_SEEDS = 200
_FIRST_OTHER_SEED = 100_000


def _swept(project: Project, metric: str, seeds: int) -> Estimate:
    project = put(project, ("scenarios", 0, "seed"), _FIRST_OTHER_SEED)
    plan = SweepPlan(project, project.scenarios[0], Sweep(seeds=seeds))
    results = [result for finished in executor_for(None, None).carry_out(plan.tasks) for _place, result in finished]
    return estimate(result.metrics.get(metric) for result in results)


def _proof(name: str, project: Project, goal: MetricGoal, number: NumberRange) -> Iterator[Figure]:
    plan = BalancePlan(project, project.scenarios[0], Balance(goals=(goal,), ranges=(number,), budget=_BUDGET))
    started = time.perf_counter()
    *_earlier, last = plan.carry_out(executor_for(None, None))
    seconds = time.perf_counter() - started
    result = last.result
    assert result
    (confirmed,) = result.confirmations
    aim = confirmed.aim
    changes = ", ".join(change.text for change in result.changes)
    yield Figure(f"{name}: runs", result.runs, "runs", at_most=_BUDGET, detail=f"{seconds:.0f} s; {changes}")
    yield Figure(f"{name}: goals reached", int(result.is_reached), "", at_least=1, detail=confirmed.text)
    before = _swept(project, goal.metric, _OTHER_SEEDS // 5)
    after = _swept(result.project, goal.metric, _OTHER_SEEDS)
    assert after.mean is not None
    yield Figure(
        f"{name}: a sweep on other seeds, from the goal",
        100 * abs(after.mean - goal.value),
        "points",
        at_most=10,
        detail=f"{aim.estimate_text(before)} before, {aim.estimate_text(after)} after",
    )


def _lopsided_squad() -> Project:
    """Red's shots hit by a constant of their own, which starts at little more than half of Blue's chance."""
    squad = open_project("example:squad")[0]
    squad = edits.append(squad, ("constants",), Constant(id="red_aim", name="Red's aim", value=0.35))
    chance = resolve(squad, "behaviors.shoot.effects.0.chance")
    return put(squad, chance, f'if self.faction == "red" then red_aim else {get(squad, chance)}')


def balance() -> Iterator[Figure]:
    yield from _proof(
        "heist",
        open_project("example:heist")[0],
        MetricGoal(metric="gem_is_taken", value=0.3),
        NumberRange(path="archetypes.guard.speed", low=1.0, high=4.0),
    )
    yield from _proof(
        "squad",
        _lopsided_squad(),
        MetricGoal(metric="won.red", value=0.5),
        NumberRange(path="constants.red_aim.value", low=0.2, high=1.0),
    )
