import pytest

from model.inspection.diagnostics import Diagnostics
from model.simulation import runner
from model.simulation.setup import Setup
from tests.building import Play, agent, behavior, do, project, terrain, thing


def findings(made, ticks):
    diagnostics = Diagnostics()
    runner.run(Setup(made, made.scenario()), ticks, observer=diagnostics)
    return [each for each in diagnostics.findings(made.scenario().tick_length) if each.kind in ("stuck", "retrying")]


def bear(**raid):
    return project(
        [
            behavior("raid", on="others", weight=2, steps=[do("move_to")], **raid),
            behavior(
                "nap", steps=[do("wait", duration="3"), do("say", text="ah", duration="0")], cooldown={"duration": 999}
            ),
        ],
        [agent("bear", 1, 1, name="Bear"), thing("hive", 6.5, 2.5, name="Hive")],
        mind={"omniscient": True},
        scenario={"terrain": terrain("......... .....###. .....#.#. .....###."), "tick_length": 0.5},
    )


def test_an_agent_that_retries_the_same_failure_is_named_with_what_it_cuts_short():
    (found,) = findings(bear(), 20)
    assert (found.kind, found.agent, found.behavior, found.tick) == ("retrying", "bear", "raid", 0)
    assert found.message == (
        "Bear retries “raid” on Hive, which fails 5 times from 0.0 s. It knows of no way there. "
        "It keeps cutting “nap” short."
    )


def test_what_was_spawned_is_named_as_in_the_rest_of_the_window():
    spawn = do("spawn", type="hive", place="point(6.5, 2.5)")
    build = behavior("build", steps=[do("wait", effects=[spawn])], cooldown={"duration": 99})
    made = project(
        [build, behavior("raid", on="others", steps=[do("move_to")])],
        [agent("bear", 1, 1, name="Bear")],
        types=[{"id": "hive", "name": "Hive"}],
        mind={"omniscient": True},
        scenario={"terrain": terrain("......... .....###. .....#.#. .....###."), "tick_length": 0.5},
    )
    assert findings(made, 24)[0].message.startswith("Bear retries “raid” on Hive #1,")


def test_a_growing_retry_delay_lets_the_nap_finish():
    def naps(made):
        return runner.run(Setup(made, made.scenario()), 20).event_counts.get("said", 0)

    assert (naps(bear()), naps(bear(retry_growth=2))) == (0, 1)


def trying(requires, entities=None):
    steps = [do("wait", duration="0", requires=requires)]
    return project([behavior("try", steps=steps, retry_delay=0)], entities, scenario={"tick_length": 1})


def test_failures_with_successes_between_them_are_no_retries():
    assert findings(trying("mod(time, 3) == 0"), 12) == []
    assert [each.tick for each in findings(trying("mod(time, 4) == 0"), 12)] == [1]


def test_of_a_crowd_with_one_trouble_the_first_are_named_and_the_rest_counted():
    found = findings(trying("false", [agent("me", count=23, scatter=20)]), 3)
    assert (len(found), found[-1].message.endswith("The same goes for 3 more.")) == (20, True)


@pytest.mark.parametrize(("step", "speed", "reason"), [("move_to", 0, "stuck"), ("flee", 2, "cornered")])
def test_an_agent_that_is_stuck_or_cornered_is_named_the_first_time(step, speed, reason):
    made = project(
        [behavior("go", on="others", steps=[do(step)], retry_delay=99)],
        [agent("me", 0.5, 0.5, name="Me"), thing("it", 3.5, 0.5)],
        mind={"speed": speed},
        scenario={"terrain": terrain("......"), "tick_length": 0.5},
    )
    (found,) = findings(made, 20)
    failure = Play(made).until("failed", reason=reason)
    assert (found.kind, found.agent, found.tick) == ("stuck", "me", failure["tick"])
    assert found.message.startswith(f"Me is {reason} in “go” on it at ")
