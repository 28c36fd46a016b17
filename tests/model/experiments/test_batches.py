import csv
import io

import pytest

from model.errors import MindbenchError
from model.experiments.executors import Processes
from model.experiments.expectations import ExpectationPlan
from model.experiments.playing import carry_out
from model.experiments.sweeps import SweepPlan, estimate, paired
from model.experiments.tasks import Task
from model.formats.results import save_sweep
from model.schema import edits
from model.schema.numbers import number_paths, parse_values, resolve, with_numbers
from model.schema.paths import get, path_text, put
from model.schema.sweeps import Sweep
from projects import open_project
from tests.building import FOREVER, agent, at, behavior, do, number, project, set_to, thing

HEIST = open_project("example:heist")[0]


def outcomes(tasks):
    return dict(enumerate(map(carry_out, tasks)))


def results(made, scenario=None):
    examination = ExpectationPlan(made, scenario=scenario)
    return examination.results(outcomes(examination.tasks))


def day(**scenario):
    """The agent works until 1 s, then says that it is tired and rests."""
    behaviors = [
        behavior("work", "time < 1", steps=[FOREVER]),
        behavior("rest", weight=0.5, steps=[do("say", text="Phew"), FOREVER]),
    ]
    events = [at(1.5, "me", set_to("mood", 4)), at(1.8, "me", set_to("mood", 2))]
    entities = [agent("me", count=2, scatter=1), thing("rock", 3)]
    return project(
        behaviors, entities, properties=[number("mood")], scenario={"duration": 2, "events": events, **scenario}
    )


@pytest.mark.parametrize(
    ("expectation", "failed_tick"),
    [
        (do("chooses", time=0.9, agent="me", behavior="work"), None),
        (do("chooses", time=1, agent="me", member=2, behavior="work"), 10),
        (do("chooses", time=1, agent="me", member=2, behavior="rest", target="me", target_member=2), None),
        (do("chooses", time=1, agent="me", member=2, behavior="rest", target="me", target_member=1), 10),
        (do("chooses", agent="rock", behavior="work"), 0),
        (do("holds", agent="me", formula="self.mood == 4"), None),
        (do("holds", agent="me", formula="self.mood == 4", end=1.4), 14),
        (do("holds", agent="me", formula="self.mood < 3", mode="always"), 15),
        (do("holds", agent="me", formula="self.mood < 3", mode="always", start=1.8), None),
        (do("holds", formula="any(e.mood > 3 for e in known)", mode="never"), 15),
        (do("happens", event="said", detail="Phew"), None),
        (do("happens", event="said", detail="Ouch"), 19),
        (do("happens", event="chose", behavior="rest", agent="me", end=0.5), 5),
        (do("happens", event="said", mode="never"), 10),
        (do("happens", event="said", mode="never", agent="rock"), None),
        (do("happens", event="said", mode="always", start=1), 11),
    ],
)
def test_expectations_pass_or_fail_on_the_right_tick(expectation, failed_tick):
    (result,) = results(day(expectations=[{"id": "it", **expectation}]))
    assert (result.passed, result.failure and result.failure.tick) == (failed_tick is None, failed_tick)


@pytest.mark.parametrize(("share", "passes"), [(0.3, True), (0.7, False)])
def test_an_expectation_over_many_seeds(share, passes):
    (result,) = results(
        day(expectations=[do("holds", id="luck", formula="random() < 0.5", end=0, seeds=40, share=share)])
    )
    assert result.passed == passes and 12 <= result.seeds_passed < 28


def test_spoiling_a_curve_in_heist_fails_an_expectation_that_points_to_it():
    spoiled = put(HEIST, ("behaviors", 0, "considerations", 2, "curve", "y_shift"), 0.1)
    spoiled = put(spoiled, ("scenarios", 0, "expectations"), HEIST.scenarios[0].expectations[:1])
    (result,) = results(spoiled, "gallery")
    assert not result.passed and "did not choose “Chase”" in result.message and "“Is close”" in result.message


def test_metrics():
    metrics = [
        {"id": take, "agent": "me", "formula": "self.mood", "take": take}
        for take in ("last", "mean", "least", "most", "first_time")
    ]
    measured = carry_out(Task(day(metrics=metrics), "test", 1)).metrics
    assert measured == {
        **{"last": 2, "mean": 0.8, "least": 0, "most": 4, "first_time": 1.5},
        **{
            "switches": 2,
            "stalls": 0,
            "belief_error": 0,
            "time_to_outcome": None,
            "time_to_emergency": None,
            "time.work": 2,
            "time.rest": 2,
        },
    }
    assert carry_out(Task(HEIST, "booby_trap", 7, ticks=40)).metrics["time_to_emergency"] == 3
    assert carry_out(Task(HEIST, "gallery", 7, ticks=60)).metrics["belief_error"] > 0.1


def test_every_number_can_be_named_and_set():
    for path in list(number_paths(HEIST))[::7]:
        assert resolve(HEIST, path_text(HEIST, path)) == path
    duration = resolve(HEIST, "behaviors.steal.steps.1.duration")
    assert get(with_numbers(HEIST, {duration: 4.0}), duration) == "4"
    assert parse_values("0..1:5") == (0, 0.25, 0.5, 0.75, 1) and parse_values("-1, 2.5") == (-1, 2.5)


@pytest.mark.parametrize(
    ("path", "values", "words"),
    [
        ("behaviors.chace.weight", "1", "Did you mean 'behaviors.chase.weight'"),
        ("behaviors.chase.wieght", "1", "Did you mean 'behaviors.chase.weight'"),
        ("behaviors.chase", "1", "Did you mean 'behaviors.chase.weight'"),
        ("behaviors.chase.name", "1", "not a number"),
        ("behaviors.chase.weight", "1 or 2", "not a list of numbers"),
        ("behaviors.chase.weight", "nan", "not a list of numbers"),
        ("behaviors.chase.rank", "0.5", "cannot be 0.5"),
        ("archetypes.guard.speed", "1,-1", "cannot be -1"),
        ("archetypes.guard.speed", "0..1:99999", "at most 100000 runs"),
    ],
)
def test_a_wrong_sweep_is_refused_before_anything_runs(path, values, words):
    with pytest.raises(MindbenchError, match=words):
        SweepPlan(HEIST, HEIST.scenario(), Sweep(variations=[{"path": path, "values": values}]))


def test_a_saved_sweep_follows_a_changed_id():
    assert (
        edits.rename(HEIST, ("archetypes", 0), "warden").scenarios[0].sweep.variations[0].path
        == "archetypes.warden.speed"
    )


def test_confidence_intervals_and_pairing():
    found = estimate([1, 2, 3, None, 4])
    assert (found.count, found.mean, found.high) == (4, 2.5, pytest.approx(2.5 + 3.182446 * 1.290994 / 2, abs=1e-5))
    plan = SweepPlan(made := day(), made.scenario(), Sweep(seeds=3), ticks=2)
    runs = plan.runs(outcomes(plan.tasks))
    assert [run.seed for _old, _new, run in paired(runs[1:], runs, "stalls")] == [2, 3]


def test_any_number_of_workers_gives_the_same_runs_in_the_same_order():
    plan = SweepPlan(
        HEIST, HEIST.scenario(), Sweep(seeds=2, variations=[{"path": "archetypes.guard.speed", "values": "1,3"}]), 20
    )
    one, three = (
        plan.runs(dict(each for batch in Processes(count).carry_out(plan.tasks) for each in batch)) for count in (1, 3)
    )
    assert one == three and len({run.digest for run in one}) == 4


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "\t=a", "x;=a"])
def test_names_stay_text_in_a_spreadsheet(tmp_path, name):
    made = day(name=name, metrics=[{"id": "m", "name": name, "formula": "-1"}])
    plan = SweepPlan(made, made.scenario(), Sweep(seeds=1), ticks=1)
    save_sweep(plan, plan.runs(outcomes(plan.tasks)), file := tmp_path / "out.csv")
    head, row = csv.reader(io.StringIO(text := file.read_text(encoding="utf-8-sig")))
    assert (
        head[2] == row[0] == (name if name[0] == "x" else f"'{name}") and float(row[2]) == -1 and f'"{row[0]}"' in text
    )


def test_the_interval_of_a_yes_or_no_metric_stays_between_none_and_all():
    most = estimate([1] * 8 + [0] * 2)
    every = estimate([1] * 12)
    assert (most.low, most.high) == pytest.approx((0.490, 0.943), abs=0.001)
    assert (every.low, every.high) == pytest.approx((0.758, 1), abs=0.001)
    assert estimate([1] + [0] * 11, are_changes=True).low < 0
