import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.errors import MindbenchError
from model.inspection.decision_finder import DecisionFinder
from model.inspection.explain import explain
from model.inspection.snapshot import take_snapshot
from model.records.run import Change
from model.records.source import ViewRequest
from model.records.timeline import first_difference
from model.schema import edits
from model.schema.behaviors import Behavior
from model.schema.paths import put
from model.simulation.digest import state_digest
from model.simulation.engine import Simulation
from model.simulation.history import History, NeedsRestart
from projects import EXAMPLES
from tests.building import FOREVER, Play, agent, behavior, do, number, project, thing


def meddle(draw, history):
    made = history.latest_setup.project
    world = history.now.state.world
    some = st.sampled_from([world.ids[slot] for slot in world.agents])
    place = draw(st.integers(0, len(made.behaviors) - 1))
    point = (draw(st.floats(1, 15)), draw(st.floats(1, 12)))
    kind = draw(st.sampled_from(["weight", "reorder", "steps", "rename", "move", "plant"]))
    if kind in ("move", "plant"):
        with contextlib.suppress(MindbenchError):
            history.change(Change(draw(some), "position", point, draw(some) if kind == "plant" else None))
        return
    changes = {
        "weight": lambda: put(made, ("behaviors", place, "weight"), point[0]),
        "reorder": lambda: edits.move(made, ("behaviors",), place, 0),
        "steps": lambda: put(made, ("behaviors", place, "steps"), made.behaviors[place].steps[1:]),
        "rename": lambda: edits.rename(made, ("behaviors", place), made.behaviors[place].id + "_x"),
    }
    history.revise(changes[kind]())


@pytest.mark.parametrize("name", EXAMPLES)
@settings(max_examples=3)
@given(data=st.data())
def test_seeking_gives_what_running_straight_there_gives_with_edits_and_interventions(name, data):
    history = History(Play.example(name).history.setup, budget=data.draw(st.sampled_from([2**30, 2**19])))
    ticks = st.integers(0, 36)
    for _ in range(3):
        history.seek(data.draw(ticks))
        meddle(data.draw, history)
    for tick in (36, data.draw(ticks)):
        history.seek(tick)
    straight = History(history.first_setup)
    straight.script = history.script
    straight.now = Simulation(history.first_setup, script=history.script)
    straight.now.think()
    straight.seek(history.tick)
    someone = straight.now.state.world.ids[straight.now.state.world.agents[0]]
    assert state_digest(history.now.state) == state_digest(straight.now.state)
    assert explain(history, someone) == explain(straight, someone)
    assert history.now.tick.journal.events == straight.now.tick.journal.events


def idle_or_work(**fields):
    behaviors = [behavior("idle", weight=0.5, steps=[FOREVER]), behavior("work", "self.zeal", steps=[FOREVER])]
    return project(
        behaviors,
        [agent("me"), thing("rock", 50)],
        properties=[number("zeal", drift=0.01)],
        mind={"think_interval": 9},
        **fields,
    )


def test_an_edit_shows_on_the_paused_tick_holds_from_there_and_keeps_the_state():
    play = Play(made := idle_or_work()).to(30).to(20)
    play.history.revise(put(made, ("behaviors", 1, "weight"), 99.0))
    assert (play.winner()[0], play.value("me", "zeal"), play.history.reached) == ("work", pytest.approx(0.02), 20)
    assert [play.to(tick).winner()[0] for tick in (19, 25)] == ["idle", "work"]


def test_undoing_an_edit_on_the_same_tick_leaves_no_trace_and_a_new_name_costs_no_history():
    play = Play(made := idle_or_work()).to(20)
    before = state_digest(play.history.now.state)
    for each in (put(made, ("behaviors", 1, "weight"), 99.0), made):
        play.history.revise(each)
    assert (play.history.script, state_digest(play.history.now.state)) == ((), before)
    play.to(40).to(5).history.revise(put(made, ("behaviors", 0, "name"), "Loaf"))
    assert (play.history.reached, play.of()["winner"]["behavior_name"]) == (40, "Loaf")


def test_a_behavior_can_be_added_and_a_running_one_removed_with_its_reservation():
    hold = behavior("hold", on="others", steps=[FOREVER], effects=[do("reserve", when="start")])
    play = Play(made := project([hold], [agent("me"), thing("bed", 1)])).to(5)
    assert play.value("bed", "reserved_by") == "me"
    made = edits.append(
        edits.remove(made, ("behaviors", 0)),
        ("behaviors",),
        Behavior(id="rest", targets_self=True, targets_others=False),
    )
    play.history.revise(edits.append(made, ("behavior_sets", 0, "behaviors"), "rest"))
    assert (play.winner(), play.value("bed", "reserved_by")) == (("rest", "me"), None)


def test_a_change_that_needs_a_restart_says_so_and_changes_nothing():
    play = Play(made := idle_or_work()).to(5)
    with pytest.raises(NeedsRestart, match="the scenario's start"):
        play.history.revise(put(made, ("scenarios", 0, "entities", 0, "position"), (3.0, 3.0)))
    assert play.history.setup.project is made


def test_setting_a_property_and_planting_a_belief():
    play = Play(idle_or_work()).to(5)
    play.history.change(Change("me", "zeal", 1.0))
    play.history.change(Change("rock", "position", (20.0, 0.0), "me"))
    belief = play.to(0).to(9).belief("me", "rock")
    assert (play.winner()[0], belief["believed"], belief["status"], belief["source"]) == (
        "work",
        [20, 0],
        "wrong",
        "planted",
    )


@pytest.mark.parametrize(
    "change",
    [
        Change("nobody", "zeal", 1.0),
        Change("me", "type", None),
        Change("me", "zeal", 1.0, "me"),
        Change("world:", "zeal", 1.0),
    ],
)
def test_an_impossible_change_is_refused(change):
    play = Play(idle_or_work()).to(5)
    with pytest.raises(MindbenchError):
        play.history.change(change)
    assert play.history.script == ()


def test_history_stays_within_its_budget_and_loses_no_tick():
    made = project([behavior("hop", steps=[do("say", duration="0")]), behavior("skip", "random() * 2")])
    small = History(Play(made).history.setup, budget=60_000)
    straight = Play(made).to(3).history
    for _ in range(1200):
        small.advance()
        assert small.size <= 60_000
    small.seek(3)
    assert explain(small) == explain(straight) and small.events()[-3:] == straight.events()[-3:]


def test_the_first_differing_decision_of_two_runs():
    def timeline(weight):
        history = (
            Play(put(put(idle_or_work(), ("archetypes", 0, "think_interval"), 0.0), ("behaviors", 1, "weight"), weight))
            .to(60)
            .history
        )
        return take_snapshot(history, DecisionFinder(history), ViewRequest()).timeline

    difference = first_difference(timeline(1.0), timeline(30.0))
    assert (difference.tick, difference.text) == (21, "me: work, in place of idle")
    assert first_difference(timeline(1.0), timeline(2.0)) is None
