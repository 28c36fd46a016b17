"""Balancing real projects, with the runs played in this process."""

import pytest

from model.errors import MindbenchError
from model.experiments.balancing.plan import BalancePlan
from model.experiments.balancing.reading import range_around, typed_goal, typed_range
from model.experiments.executors import Processes, workers_kept
from model.experiments.playing import play_together
from model.experiments.tasks import Task, TaskResult
from model.schema.balance import Balance
from model.schema.edits import rename
from model.schema.paths import put
from model.schema.protection import with_protection
from model.schema.reuse.values import tie
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.situations.capturing import capture
from model.situations.naming import added
from model.situations.verdicts import verdicts
from projects import open_project
from tests.balancing import walker
from tests.building import FOREVER, behavior, do, project

SPEED = "archetypes.mind.speed=0.5..8"


class Here:
    holdup = ""
    under_way = 0.0

    def __init__(self, play=play_together):
        self.play = play
        self.rounds = []

    def carry_out(self, tasks):
        self.rounds.append(tasks)
        yield list(enumerate(self.play(tasks)))[::-1]


def wanted(goals, ranges):
    return Balance(goals=tuple(map(typed_goal, goals)), ranges=tuple(map(typed_range, ranges)), budget=40)


def plan_for(made, goals=("distance=3..3.5",), ranges=(SPEED,)):
    return BalancePlan(made, made.scenarios[0], wanted(goals, ranges))


def result_of(plan, executor=None):
    return list(plan.carry_out(executor or Here()))[-1].result


def test_only_fresh_seeds_are_reported_and_they_are_of_the_project_that_is_proposed():
    here = Here()
    result = result_of(plan_for(walker()), here)
    *searching, confirming = here.rounds
    assert result.is_reached and result.runs == 40
    assert not {task.seed for task in confirming} & {task.seed for tasks in searching for task in tasks}
    (found,) = [each.found for each in result.confirmations]
    (again,) = play_together([Task(result.project, "test", result.first_seed)])
    assert found.count == len(confirming) and found.mean == pytest.approx(again.metrics["distance"])
    assert 3 <= found.mean <= 3.5


def test_a_goal_that_holds_leaves_the_project_as_it_is():
    result = result_of(plan_for(walker(), ["distance=0.5..2"]))
    assert result.is_reached and result.project == walker() and "already" in result.headline


def test_a_goal_out_of_reach_is_said_with_the_nearest():
    result = result_of(plan_for(walker(), ["distance=50"]))
    assert result.is_out_of_reach and not result.is_reached
    assert result.changes[0].new == 8 and "end of its range" in result.remarks[0]


def test_a_metric_that_never_has_a_value_is_not_reached():
    result = result_of(plan_for(walker(), ["time_to_outcome=0..9"]))
    assert not result.is_reached and not result.changes and "no value" in result.confirmations[0].text


def test_failed_runs_are_told_and_confirm_nothing():
    def failing(seeds):
        def play(tasks):
            pairs = zip(tasks, play_together(tasks), strict=True)
            return [TaskResult(error="It broke.") if task.seed in seeds else result for task, result in pairs]

        return Here(play)

    result = result_of(plan_for(walker()), failing({9}))
    assert not result.is_reached and result.remarks == ["1 of 40 runs failed: It broke."]
    with pytest.raises(MindbenchError, match=r"first round failed\. It broke"):
        result_of(plan_for(walker()), failing(range(99)))


@pytest.mark.parametrize(
    ("goals", "ranges", "message"),
    [
        (["distanse=3"], [SPEED], "Did you mean 'distance'"),
        (["distance"], [SPEED], "is not a goal"),
        (["distance=nan"], [SPEED], "is not a goal"),
        (["distance=1...3"], [SPEED], "is not a goal"),
        (["distance=4..3"], [SPEED], "lower first"),
        (["distance=3", "distance=4"], [SPEED], "two goals"),
        (["distance=3"], [SPEED, SPEED], "listed twice"),
        (["distance=3"], ["archetypes.mind.speed=3"], "with a range"),
        (["distance=3"], ["archetypes.mind.speed=3..3"], "must be above"),
        (["distance=3"], ["archetypes.mind.speed=-1..3"], "cannot be -1"),
        (["distance=3"], ["scenarios.test.entities.me.count=1.5..3"], "cannot be 1.5"),
        (["distance=3"], ["scenarios.test.balance.budget=30..50"], "not a number that can be varied"),
    ],
)
def test_slips_are_refused_before_anything_runs(goals, ranges, message):
    with pytest.raises(MindbenchError, match=message):
        plan_for(walker(), goals, ranges)


def test_a_share_may_be_typed_as_people_write_it():
    assert {typed_goal(f"won.red={text}").value for text in ("0.5", "0,5", "50%", " 50 % ")} == {0.5}
    assert typed_goal("won.red=45..55%") == typed_goal("won.red=0.45..0.55")
    with pytest.raises(MindbenchError, match=r"write 0\.5"):
        plan_for(open_project("example:squad")[0], ["won.red=50"])


def test_a_tied_number_is_changed_through_its_constant():
    tied = tie(walker(constants=[{"id": "pace", "value": 1.0}]), ("archetypes", 0, "speed"), "pace")
    with pytest.raises(MindbenchError, match=r"Change constants\.pace\.value"):
        plan_for(tied)
    result = result_of(plan_for(tied, ranges=["constants.pace.value=0.5..8"]))
    assert result.is_reached and result.project.archetypes[0].ties == {"speed": "pace"}


def test_situations_that_hold_are_kept_true():
    walk = behavior("walk", 0.5, steps=[do("move_to", place="point(100, 0)")])
    made = project([walk, behavior("rest", 0.6, steps=[FOREVER])], scenario={"duration": 0.5})
    asked = (["time.walk=0.3..1"], ["behaviors.walk.weight=0.5..3"])
    assert result_of(plan_for(made, *asked)).is_reached
    simulation = Simulation(Setup(made, made.scenario(), None, None))
    simulation.think()
    result = result_of(plan_for(added(made, capture(simulation, "me")), *asked))
    assert result.is_out_of_reach and verdicts(result.project)[0].holds
    assert "would break the situation" in result.remarks[-1]


def test_a_locked_number_is_refused():
    locked = with_protection(walker(), ("behaviors", 0, "weight"), True)
    with pytest.raises(MindbenchError, match="is locked"):
        plan_for(locked, ranges=["behaviors.walk.weight=1..2"])


def test_goals_and_ranges_follow_a_rename():
    made = put(walker(), ("scenarios", 0, "balance"), wanted(["distance=3", "time.walk=1"], [SPEED]))
    for path, name in (
        (("archetypes", 0), "hiker"),
        (("behaviors", 0), "hike"),
        (("scenarios", 0, "metrics", 0), "far"),
    ):
        made = rename(made, path, name)
    assert made.scenarios[0].balance == wanted(["far=3", "time.hike=1"], ["archetypes.hiker.speed=0.5..8"])


def test_whole_numbers_are_known_and_numbers_that_slow_it_are_announced():
    plan = plan_for(walker(), ranges=["scenarios.test.entities.me.count=1..3", "scenarios.test.duration=2..3"])
    assert [axis.is_whole for axis in plan.axes] == [True, False]
    assert "Duration” cannot be stepped together" in plan.note and "outside its range" in plan.note
    assert plan_for(walker()).note == ""


def test_a_range_is_offered_around_a_number_as_far_as_its_field_allows():
    paths = ("archetypes.mind.speed", "scenarios.test.entities.me.count", "scenarios.test.visibility")
    offered = [range_around(walker(), path) for path in paths]
    assert [(each.low, each.high) for each in offered] == [(0.5, 2), (1, 2), (0.5, 1)]


def test_workers_stay_between_rounds_and_end_afterwards():
    executor = Processes(1)
    processes = set()
    with workers_kept(executor):
        for seed in (1, 2):
            assert [each for each in executor.carry_out([Task(walker(), "test", seed)]) if each]
            processes.add(executor.resting[0].process)
    assert [each.is_alive() for each in processes] == [False]
