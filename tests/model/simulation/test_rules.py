"""Truces, merging stacks, merging maps and counting one's own side."""

import pytest

from model.experiments.metrics import MetricCollector
from model.simulation.setup import Setup
from model.wording.phrases import all_phrases
from tests.building import Play, agent, at, behavior, do, project, terrain, thing


def stances_changed(actor, **change):
    """Red has sworn peace. Gives the factions whose stance a mutual declaration of enmity then changes."""
    events = [
        at(0, "ruby", do("keep_the_peace", who="self")),
        at(
            0.1,
            actor,
            do("stance", stance="enemy", mutual=True, **change),
            target={"ruby": "sky", "sky": "ruby"}[actor],
        ),
    ]
    made = project(
        entities=[agent("ruby", faction="red"), agent("sky", 5, faction="blue")],
        factions=[{"id": "red", "stances": {"blue": "ally"}}, {"id": "blue", "stances": {"red": "ally"}}],
        scenario={"events": events},
    )
    return [event["entity"] for event in Play(made).to(3).events("stance")]


@pytest.mark.parametrize(("who", "toward"), [("self", "target.faction"), ("target", "self.faction")])
def test_a_faction_that_keeps_the_peace_cannot_declare_mutual_enmity_but_can_be_declared_on(who, toward):
    assert stances_changed("ruby", who=who, toward=toward) == []
    assert stances_changed("sky", who=who, toward=toward) == ["faction:blue"]


@pytest.mark.parametrize("in_a_goal", [False, True])
def test_the_target_follows_a_stack_that_joins_the_movers_own(in_a_goal):
    bank = 'best(1 for e in known where is_a(e, "bank"))'
    loose = 'is_a(target, "coin") and target.container == none'
    pick_up = [do("move_thing")]
    pay_in = [do("move_to", place=bank), do("move_thing", destination=bank)]
    behaviors = [behavior("bank_it", on="others", lock=loose, steps=pick_up + pay_in)]
    if in_a_goal:
        layers = [{"children": ["pick_up"]}, {"children": ["pay_in"]}]
        behaviors = [
            behavior("bank_it", on="others", lock=loose, mode="goal", layers=layers),
            behavior("pick_up", on="others", steps=pick_up),
            behavior("pay_in", on="others", steps=pay_in),
        ]
    entities = [
        agent("me", domain="inventory"),
        {"id": "own", "type": "coin", "amount": 2, "inside": "me"},
        thing("loose", 0.5, type="coin", amount=5),
        thing("bank", 2, type="bank"),
    ]
    types = [{"id": "coin", "form": "stack"}, {"id": "bank", "domain": "open_container"}]
    play = Play(project(behaviors, entities, types=types)).to(15)
    assert (play.events("failed"), play.value("own", "container"), play.value("own", "amount")) == ([], "bank", 7)


def test_a_debriefing_tells_new_tiles_from_refreshed_ones():
    trip = [
        do("return_to_base", place="self"),
        do("deploy", place="point(4.5, 0.5)"),
        do("return_to_base", place="self"),
    ]
    made = project(
        [behavior("scout", steps=trip, cooldown={"duration": 99})],
        [agent("me", 2.5, 0.5, faction="red")],
        mind={"sight": {"range": 2.2}},
        factions=[{"id": "red"}],
        scenario={"terrain": terrain("." * 12, known=False)},
    )
    tallies = [event["tiles"] for event in Play(made).to(6).events("debriefed")]
    assert [(each["gained"], each["refreshed"]) for each in tallies] == [(5, 0), (2, 2)]


def test_members_of_my_faction_counts_the_agent_and_a_saved_formula_still_does_not():
    (phrase,) = (each for each in all_phrases(project()) if each.label == "Members of my faction")
    formulas = {"picked": phrase.formula, "saved": "count(e for e in known where e.faction == faction)"}
    made = project(
        entities=[*(agent(name, faction="red") for name in ("me", "you", "her")), agent("stranger")],
        factions=[{"id": "red"}],
        scenario={"metrics": [{"id": name, "agent": "me", "formula": text} for name, text in formulas.items()]},
    )
    _result, metrics = MetricCollector(Setup(made, made.scenario()), 1).run()
    assert (metrics["picked"], metrics["saved"]) == (3, 2)
