import csv

import pytest

from model.experiments.expectation_checker import ExpectationChecker
from model.experiments.metrics import MetricCollector
from model.experiments.playing import carry_out
from model.experiments.sweeps import SweepPlan, SweepRun
from model.experiments.win_rates import rates, telling_metrics
from model.formats.results import save_sweep
from model.merging.merge import merge
from model.schema.checks import structural_problems
from model.schema.edits import add_last_side_standing, remove, rename
from model.schema.paths import put
from model.schema.sweeps import Sweep
from model.simulation import runner
from model.simulation.setup import Setup
from projects import open_project
from tests.building import FOREVER, agent, behavior, do, number, project, thing

LAST_SIDE = {"id": "last", "on": "last_side_standing"}
TIME_UP = {"id": "held", "condition": "time >= 1", "winner": "blue"}


def duel(*outcomes, red=30, blue=10, **scenario):
    """Each takes its power from the other's 100 health on every tick, so by default Blue falls on tick 3."""
    burn = do("add", property="health", amount="-10 * self.power", when="each_second")
    dies = {"id": "dies", "condition": "self.health <= 0", "effects": [do("destroy")]}
    return project(
        [behavior("burn", "target.power > 0", on="others", steps=[FOREVER], effects=[burn])],
        [
            agent("r", type="man", faction="red", values={"power": red}),
            agent("b", 2, type="man", faction="blue", values={"power": blue}),
            thing("flag", 9, faction="blue"),
        ],
        mind={"omniscient": True},
        properties=[number("health", default=100), number("power"), number("food", default=50, drift=-10)],
        types=[{"id": "man", "rules": [dies]}],
        factions=[{"id": "red", "name": "Red"}, {"id": "blue", "name": "Blue"}, {"id": "absent"}],
        scenario={"outcomes": outcomes, "duration": 1, **scenario},
    )


def measured(made):
    setup = Setup(made, made.scenarios[0])
    return MetricCollector(setup, setup.duration_ticks).run()[1]


@pytest.mark.parametrize(
    ("made", "tick", "outcome", "winner"),
    [
        (duel(TIME_UP, LAST_SIDE), 4, "last", "red"),
        (duel(LAST_SIDE, blue=30), 4, "last", None),
        (duel(LAST_SIDE, TIME_UP, red=1, blue=1), 10, "held", "blue"),
        (duel({"id": "hurt", "agent": "b", "condition": "self.health < 50"}, LAST_SIDE), 2, "hurt", None),
        (duel({**TIME_UP, "condition": "time >= 0.4"}, LAST_SIDE), 4, "held", "blue"),
    ],
)
def test_the_first_outcome_to_hold_ends_the_run(made, tick, outcome, winner):
    events = []
    result = runner.run(Setup(made, made.scenarios[0]), 10, events.extend)
    entity = winner and f"faction:{winner}"
    assert result.ticks == tick
    assert events[-1].as_json() == {
        "tick": tick,
        "kind": "outcome",
        "entity": entity,
        "outcome": outcome,
        "winner": winner,
    }


def test_an_outcome_as_time_is_up_does_not_stop_a_run_that_was_given_more():
    timed, plain = (duel(*outcomes, red=1, blue=1) for outcomes in ([TIME_UP], []))
    result, expected = (runner.run(Setup(made, made.scenarios[0]), 15) for made in (timed, plain))
    assert (result.ticks, result.ending.tick, result.ending.winner) == (15, 10, "blue")
    assert result.seconds_per_behavior == expected.seconds_per_behavior


@pytest.mark.parametrize(("speed", "winner"), [(1.5, "thieves"), (3, "guards")])
def test_heist_is_won_by_a_thief_who_gets_away_or_by_guards_who_catch_him(speed, winner):
    made = put(open_project("example:heist")[0], ("archetypes", 0, "speed"), speed)
    result = runner.run(Setup(made, made.scenarios[0]), 350)
    assert (result.ticks, result.ending.winner) == (350, winner)
    assert ("destroyed" in result.event_counts, result.seconds_per_behavior["surrender"] > 0) == (
        winner == "thieves",
        winner == "guards",
    )


def test_an_outcome_that_never_holds_leaves_the_run_as_it_was():
    plain, judged = (runner.run(Setup(made, made.scenarios[0]), 3) for made in (duel(), duel(LAST_SIDE)))
    assert (judged.ticks, judged.ending, judged.digest) == (3, None, plain.digest)


def test_the_metrics_count_steady_changes_and_drift_exactly():
    metrics = measured(duel(LAST_SIDE, TIME_UP))
    expected = {
        "won.red": 1, "won.blue": 0, "survivors.red": 1, "survivors.blue": 0,
        "outcome.last": 1, "outcome.held": 0, "time_to_outcome": 0.4,
        "lost.health.red": 40, "lost.health.blue": 100, "dealt.health.red": 100, "dealt.health.blue": 40,
        "lost.food.red": 4, "dealt.food.red": 0,
    }  # fmt: skip
    assert {key: metrics[key] for key in expected} == pytest.approx(expected)
    assert not [key for key in metrics if "absent" in key or "power" in key]


@pytest.mark.parametrize(("outcomes", "won"), [((), 1), (({"id": "never", "condition": "time < 0"},), 0)])
def test_the_side_that_is_left_wins_only_where_there_are_no_outcomes(outcomes, won):
    metrics = measured(duel(*outcomes))
    assert (metrics["won.red"], metrics["time_to_outcome"]) == (won, None)


def test_a_metric_of_the_scenarios_own_keeps_its_key():
    assert measured(duel(LAST_SIDE, metrics=[{"id": "time_to_outcome", "formula": "7"}]))["time_to_outcome"] == 7


@pytest.mark.parametrize(
    ("expected", "failure"),
    [
        (do("ends", outcome="last", winner="red"), None),
        (do("ends", outcome="held", mode="never"), None),
        (do("ends", winner="blue"), "The run ended at 0.4 s. Red wins: last."),
        (do("ends", end=0.2), "The run had no outcome by 0.2 s."),
        (do("happens", event="outcome", faction="red"), None),
        (do("holds", formula="time < 0.6", mode="always"), None),
        (do("holds", formula="time > 0.6"), "That was before this came about."),
        (do("chooses", agent="r", behavior="burn", time=0.8), "That was before this came about."),
    ],
)
def test_expectations_end_with_the_run_and_can_name_its_outcome(expected, failure):
    made = duel(LAST_SIDE, TIME_UP, expectations=[{"id": "it", **expected}])
    found = ExpectationChecker(Setup(made, made.scenarios[0]), [0]).run()[0]
    assert found.message.endswith(failure) if failure else found is None


def test_outcomes_are_renamed_through_and_checked():
    made = duel(TIME_UP, expectations=[do("ends", id="it", outcome="held")])
    made = rename(rename(made, ("factions", 1), "navy"), ("scenarios", 0, "outcomes", 0), "stood")
    scenario = made.scenarios[0]
    assert (scenario.outcomes[0].winner, scenario.expectations[0].outcome) == ("navy", "stood")
    problems = structural_problems(remove(made, ("scenarios", 0, "outcomes", 0)))
    assert "There is no outcome 'stood'." in [each.message for each in problems]


def test_two_designers_outcomes_merge():
    base = duel(TIME_UP)
    ours = add_last_side_standing(base, ("scenarios", 0))
    theirs = put(base, ("scenarios", 0, "outcomes", 0, "winner"), "red")
    outcomes = merge(base, ours, theirs).project.scenarios[0].outcomes
    assert [(each.id, each.winner) for each in outcomes] == [("held", "red"), ("last_side_standing", None)]


def test_a_sweep_reads_as_win_rates_and_its_csv_keeps_the_released_columns_first(tmp_path):
    made = duel(LAST_SIDE)
    plan = SweepPlan(made, made.scenarios[0], Sweep(seeds=1))
    metrics = carry_out(plan.tasks[0]).metrics
    runs = [
        SweepRun(seed, {}, "d", {**metrics, "won.red": int(seed < 62), "won.blue": int(seed >= 65)}, None)
        for seed in range(100)
    ]
    assert [each.text for each in rates(plan, runs)] == [
        "Red wins 62% (52 to 71)",
        "Blue wins 35% (26 to 45)",
        "Nobody wins 3% (1 to 8)",
    ]
    assert "lost.food.red" in telling_metrics(plan, runs) and "dealt.food.red" not in telling_metrics(plan, runs)
    save_sweep(plan, runs, tmp_path / "runs.csv")
    heads = next(csv.reader((tmp_path / "runs.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert heads[6:10] == ["Time in burn (s)", "Digest", "Error", "Red wins"]


@pytest.mark.parametrize(
    ("starts", "counts_stationed", "winner"),
    [("on_map", False, "red"), ("on_map", True, None), ("stationed", False, None)],
)
def test_a_side_that_withdraws_has_lost_unless_reserves_count(starts, counts_stationed, winner):
    made = project(
        [behavior("withdraw", 'faction == "blue"', steps=[do("return_to_base", place="self")])],
        [agent("r", faction="red"), agent("b", 2, faction="blue", starts=starts)],
        factions=[{"id": "red"}, {"id": "blue"}],
        scenario={"outcomes": [{**LAST_SIDE, "counts_stationed": counts_stationed}]},
    )
    ending = runner.run(Setup(made, made.scenarios[0]), 4).ending
    assert (ending and ending.winner) == winner
