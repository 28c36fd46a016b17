import pytest

from model.checking.problems import find_problems
from model.inspection.explain import explain
from model.schema import edits
from model.simulation.digest import state_digest
from tests.building import FOREVER, Play, agent, behavior, do, number, project

ALARM = do("condition", id="alarm", condition="time >= 0.3 and time < 0.5")


def to(phase, **fields):
    return {"leads_to": "phase", "phase": phase, **fields}


def planned(*phases, owner="faction", handlers=None, parameters=(), behaviors=None, **fields):
    """'Work' is usual, and each other behavior has a set of its own name."""
    behaviors = behaviors or [behavior("work", steps=[FOREVER]), behavior("hide", weight=0.5, steps=[FOREVER])]
    handlers = handlers or [{"id": "cope", "phases": phases, "parameters": parameters}]
    made = project(
        behaviors,
        [agent("me", faction="us"), agent("you", 5, faction="us", values={"mood": 9}), agent("other", 9)],
        mind={"does": ["work"], "think_interval": 100, "emergency_plan": "plan" if owner == "agent" else None},
        factions=[{"id": "us", "emergency_plan": "plan" if owner == "faction" else None}],
        properties=[number("mood"), number("tally", owner="faction")],
        emergency_plans=[{"id": "plan", "detectors": ["alarm"], "handlers": [each["id"] for each in handlers]}],
        **{"detectors": [ALARM], "handlers": handlers, **fields},
    )
    for each in behaviors[1:]:
        made = edits.append(made, ("behavior_sets",), {"id": each["id"], "behaviors": [each["id"]]})
    return made


def path(play, owner="faction:us"):
    return [(event["tick"], event["phase"]) for event in play.events("phase", owner)]


def test_swapped_sets_take_over_at_once_and_are_given_back():
    play = Play(planned({"id": "a", "sets": ["hide"], "sets_are": "swapped_in", "transitions": [{"after": "1"}]}))
    assert [play.to(tick).winner()[0] for tick in (2, 3, 12, 13)] == ["work", "hide", "hide", "work"]
    assert play.to(5).winner("other")[0] == "work"


def test_added_sets_compete_with_the_usual_ones():
    play = Play(planned({"id": "a", "sets": ["hide"], "transitions": [{"after": "1"}]})).to(3)
    assert (play.winner()[0], play.context("hide")["score"], play.of()["decided_tick"]) == ("work", 0.5, 3)


def test_a_reflex_ends_with_the_phase_that_brought_it():
    behaviors = [behavior("work", steps=[FOREVER]), behavior("duck", cycle="fixed", steps=[FOREVER])]
    play = Play(planned({"id": "a", "sets": ["duck"], "transitions": [{"after": "1"}]}, behaviors=behaviors))
    assert [len(play.to(tick).of()["progress"]) for tick in (2, 3, 14)] == [1, 2, 1]


def test_records_effects_routines_and_ordered_transitions():
    first = {
        "id": "a",
        "records": [{"property": "tally", "value": "start"}, {"property": "tally", "value": "faction.tally * 2"}],
        "effects": [do("add", property="tally", amount="faction.tally")],
        "routines": [{"every": "0.2", "effects": [do("add", property="tally")]}],
        "transitions": [
            to("b", condition="faction.tally >= 14"),
            {"leads_to": "resigned", "condition": "faction.tally >= 14"},
        ],
    }
    play = Play(planned(first, {"id": "b", "transitions": [{"after": "9"}]}, parameters=[{"id": "start", "value": 3}]))
    assert play.to(3).value("faction:us", "tally") == 12
    assert path(play.to(10)) == [(3, "a"), (7, "b")]


def test_each_agent_has_its_own_emergency_and_its_own_choice_of_handler():
    handlers = [
        {"id": "bold", "chosen_when": "self.mood > 5", "phases": [{"id": "charge", "transitions": [{"after": "1"}]}]},
        {"id": "shy", "phases": [{"id": "cower", "transitions": [{"after": "self.mood + 0.5"}]}]},
    ]
    play = Play(planned(owner="agent", handlers=handlers)).to(20)
    assert (path(play, "me"), path(play, "you")) == ([(3, "cower")], [(3, "charge")])
    assert [(event["entity"], event["tick"]) for event in play.events("recovered")] == [
        ("me", 8),
        ("other", 8),
        ("you", 13),
    ]


def test_with_no_handler_to_choose_there_is_one_warning_and_no_emergency():
    handlers = [{"id": "never", "chosen_when": "false", "phases": [{"id": "a", "transitions": [{}]}]}]
    play = Play(planned(handlers=handlers)).to(9)
    assert (len(play.events("warning")), play.events("emergency")) == (1, [])


def test_members_of_a_resigned_faction_stop_without_stalling():
    play = Play(planned({"id": "a", "transitions": [{"leads_to": "resigned"}]})).to(9)
    assert (play.of()["progress"], play.events("stalled"), play.winner("other")[0]) == ([], [], "work")
    assert explain(play.history)["plans"][0]["standing"] == "resigned"


def test_a_phase_that_counts_as_normal_wakes_the_detectors():
    detectors = [{**ALARM, "condition": "abs(mod(time, 2) - 0.35) < 0.1", "cooldown": 0}]
    phases = [
        {"id": "a", "transitions": [to("b", after="0.5")]},
        {"id": "b", "counts_as_normal": True, "transitions": [{"after": "9"}]},
    ]
    play = Play(planned(*phases, detectors=detectors)).to(25)
    assert path(play) == [(3, "a"), (8, "b"), (23, "a")]
    assert [event["tick"] for event in play.events("recovered")] == [8]


def test_formulas_see_the_emergency_and_the_time_in_a_phase():
    behaviors = [behavior("work", {"formula": "in_emergency() "}, "phase_time()", cycle="fixed")]
    play = Play(planned({"id": "a", "transitions": [{"after": "1"}]}, behaviors=behaviors)).to(7)
    raw = {
        name: [each["raw"] for each in play.context("work", name=name)["considerations"]] for name in ("me", "other")
    }
    assert raw == {"me": [1, 0.4], "other": [0, 0]}


@pytest.mark.parametrize(
    ("phases", "said"),
    [
        ([{"id": "a", "transitions": [{}]}, {"id": "b", "transitions": [{}]}], "unreachable"),
        ([{"id": "a", "transitions": [{}, to("b")]}, {"id": "b", "transitions": [{}]}], "unreachable"),
        ([{"id": "a"}], "no way out"),
        ([{"id": "a", "transitions": [to("a", after="1")]}], "no way out"),
        (
            [{"id": "a", "transitions": [to("b")]}, {"id": "b", "transitions": [{"condition": "time > 9"}, to("a")]}],
            "loop of instant",
        ),
    ],
)
def test_misshapen_handlers_are_reported_and_still_run(phases, said):
    made = planned(*phases)
    assert [said in problem.message for problem in find_problems(made) if problem.path[0] == "handlers"][:1] == [True]
    assert len(Play(made).to(30).events("emergency")) == 1


def test_a_loop_that_only_shows_in_a_run_goes_round_once_a_tick_with_one_warning():
    phases = [
        {"id": name, "transitions": [{"after": "9"}, to(other, condition="time > 0")]} for name, other in ("ab", "ba")
    ]
    play = Play(planned(*phases)).to(5)
    assert path(play) == [(3, "a"), (3, "b"), (4, "a"), (4, "b"), (5, "a"), (5, "b")]
    assert ["loop of instant" in event["message"] for event in play.events("warning")] == [True]


def test_renaming_a_phase_or_a_parameter_updates_its_uses():
    made = planned({"id": "a", "transitions": [to("a", after="gap"), {}]}, parameters=[{"id": "gap"}])
    made = edits.rename(
        edits.rename(made, ("handlers", 0, "phases", 0), "z"), ("handlers", 0, "parameters", 0), "pause"
    )
    transition = made.handlers[0].phases[0].transitions[0]
    assert (transition.phase, transition.after) == ("z", "pause")


def test_rewinding_into_the_middle_of_a_phase_gives_the_same_timers_and_outcome():
    play = Play.example("last-stand", scenario="defensive-resigns")
    straight = {tick: state_digest(play.to(tick).history.now.state) for tick in (143, 320)}
    rewound = play.to(140).history
    assert explain(rewound, "faction:highlands")["plans"][0]["phase"] == "hold_out"
    assert state_digest(play.to(143).history.now.state) == straight[143]
    rewound.seek(310)
    while rewound.tick < 320:
        rewound.advance()
    assert state_digest(rewound.now.state) == straight[320]
    assert rewound.now.state.world.diplomacy.resigned.any()
