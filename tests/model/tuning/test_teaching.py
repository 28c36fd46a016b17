"""What Teach proposes, and what it says when nothing works."""

import pytest

from model.errors import MindbenchError
from model.schema import edits
from model.schema.paths import get, put
from model.schema.protection import with_protection
from model.schema.reuse.sharing import share
from model.schema.reuse.values import make_constant, set_values
from model.situations.verdicts import verdict
from model.tuning.close_calls import close_calls
from model.tuning.sampling import take_sample
from model.tuning.teaching import teach
from model.tuning.tunables import tunables_of
from model.tuning.values import varied
from tests.building import agent, behavior, project, tandem
from tests.model.tuning.teaching import EAT, NAP, diner, household, wishing

SHOULD_NAP = ("me", "should", "nap")


def texts(teaching):
    return [[change.text for change in each.changes] for each in teaching.proposals]


def holds(made):
    return [verdict(made, each).holds for each in made.situations]


def obstacle(made, **options):
    teaching = teach(made, **options)
    assert teaching.proposals == []
    (found,) = teaching.obstacles
    return found


def test_it_proposes_the_least_round_change_that_has_the_margin():
    teaching = teach(wishing(diner(), SHOULD_NAP))
    assert texts(teaching) == [["eat: weight 1 → 0.76"], ["nap: weight 0.8 → 1.1"]]
    for each in teaching.proposals:
        assert holds(each.project) == [True] and each.margin >= 0.05 - 1e-9


def test_it_changes_nothing_if_all_hold_however_narrowly():
    teaching = teach(wishing(diner(nap={"weight": 0.99}), ("me", "should", "eat")))
    assert (teaching.proposals, teaching.obstacles) == ([], [])


def test_what_was_right_stays_right_and_the_answer_repeats():
    made = wishing(household("self.hunger"), ("bo", "should", "nap"), ("cy", "should", "eat"))
    teaching = teach(made)
    assert len(teaching.proposals) == 3
    assert all(len(each.changes) == 1 and holds(each.project) == [True, True] for each in teaching.proposals)
    assert texts(teach(made)) == texts(teaching)


def test_two_numbers_change_where_neither_helps_alone():
    made = wishing(project([behavior("eat", weight=0.2), behavior("nap", "0", "0")]), SHOULD_NAP)
    best = teach(made).proposals[0]
    assert len(best.changes) == 2 and holds(best.project) == [True]


@pytest.mark.parametrize("weights", [(1.37, 1.29), (2, 2), (3, 2.5, 2, 1.5, 1.25)])
def test_every_rival_is_lowered_to_a_round_weight_where_the_wished_cannot_rise(weights):
    rivals = [behavior(f"rival_{place}", weight=weight) for place, weight in enumerate(weights)]
    made = wishing(project([behavior("nap", weight=1.23), *rivals]), SHOULD_NAP)
    best = teach(with_protection(made, ("behaviors", 0, "weight"), True)).proposals[0]
    assert holds(best.project) == [True]
    assert len(best.changes) == len(weights) and {each.new for each in best.changes} <= {1.1, 1.15}


def test_a_margin_that_cannot_be_had_is_admitted():
    made = put(household("self.hunger"), ("scenarios", 0, "entities", 2, "values"), {"hunger": 0.61})
    made = wishing(made, ("bo", "should", "nap"), ("cy", "should", "eat"))
    best = teach(made, only=["behaviors.nap"]).proposals[0]
    assert holds(best.project) == [True, True] and "by a margin of only" in best.effect


def test_no_curve_is_turned_round():
    made = wishing(household("self.hunger"), ("al", "should", "eat"), ("cy", "should", "nap"))
    assert obstacle(made).kind == "contradiction"
    part = made.behaviors[0].considerations[0]
    assert [varied(part, *each) for each in ((("curve", "slope"), -1.0), (("high",), -1.0))] == [None, None]


def test_a_gate_stays_shut():
    made = wishing(household("self.hunger > 0.5"), ("al", "should", "eat"))
    assert obstacle(made).kind == "gate"


def test_a_locked_number_is_left_alone_and_named_if_it_forbids_the_fix():
    made = with_protection(wishing(diner(), SHOULD_NAP), EAT, True)
    assert texts(teach(made)) == [["nap: weight 0.8 → 1.1"]]
    found = obstacle(with_protection(made, NAP, True))
    assert found.kind == "locked_number" and ": weight” changed, which is locked" in found.message
    assert obstacle(made, only=["behaviors.eat"]).kind == "locked_number"


def test_a_closed_lock_is_named():
    found = obstacle(wishing(diner(nap={"lock": "false"}), SHOULD_NAP))
    assert found.kind == "lock" and "its lock “lock”" in found.message


@pytest.mark.parametrize("wish", [SHOULD_NAP, ("me", "should_not", "eat")])
def test_a_rank_is_named(wish):
    found = obstacle(wishing(diner(eat={"rank": 1}), wish))
    assert found.kind == "rank" and "eat has a higher rank" in found.message


def test_under_a_draw_what_should_not_be_chosen_leaves_the_draw():
    made = wishing(diner(nap={"weight": 0.9}, mind={"selection": {"pick": "draw"}}), ("me", "should_not", "nap"))
    assert holds(made) == [False]
    assert ["nap: weight 0.9 → 0.76"] in texts(teach(made))


def test_a_contradiction_names_the_fewest_and_offers_what_tells_them_apart():
    made = wishing(household(), ("al", "should", "nap"), ("bo", "should_not", "nap"), ("cy", "should", "eat"))
    found = obstacle(made)
    assert found.kind == "contradiction" and found.situations == made.situations[:2]
    assert "“My hunger” tells them apart" in found.message
    assert holds(teach(found.offer.project).proposals[0].project) == [True] * 3


def test_one_moment_with_two_answers_has_nothing_to_tell_them_apart():
    found = obstacle(wishing(household("self.hunger"), ("bo", "should", "nap"), ("bo", "should", "eat")))
    assert found.kind == "contradiction" and found.offer is None


def test_a_situation_whose_behavior_was_deleted_is_named_and_the_rest_are_taught():
    made = project([behavior("eat"), behavior("nap", weight=0.8), behavior("hop", weight=0.1)])
    made = edits.remove(wishing(made, SHOULD_NAP, ("me", "should_not", "hop")), ("behaviors", 2))
    teaching = teach(made)
    assert [(each.kind, each.situations) for each in teaching.obstacles] == [("unscorable", made.situations[1:])]
    assert holds(teaching.proposals[0].project) == [True, None]


def test_the_real_scorer_refuses_a_change_that_stops_a_tandem_from_giving_its_key():
    locked = behavior("nap", lock="has_key('calm')", weight=2)
    made = project([behavior("eat"), locked, tandem("hum", 0.5, gives="calm")], keys=[{"id": "calm"}])
    assert obstacle(wishing(made, SHOULD_NAP, ("me", "should_not", "hum"))).kind == "other"


def test_a_number_changes_at_its_home_and_says_whom_it_reaches():
    made = make_constant(diner(minds={"other": {}}), EAT, "Greed")
    best = teach(wishing(made, SHOULD_NAP)).proposals[0]
    assert [(each.path_text, each.reach) for each in best.changes] == [
        ("constants.greed.value", "It also reaches other.")
    ]
    assert get(best.project, EAT) == best.project.constants[0].value == 0.76

    own = teach(wishing(set_values(diner(), {("archetypes", 0, *EAT): 1.0}), SHOULD_NAP)).proposals[0]
    assert own.changes[0].path_text == "archetypes.mind.behaviors.eat.weight" and get(own.project, EAT) == 1


def test_a_constant_that_a_formula_reads_is_left_alone():
    made = make_constant(diner(nap={"lock": "greed > 0"}), EAT, "Greed")
    assert [each.path for each in tunables_of(made)] == [NAP]


def test_only_confines_it():
    uses = [("behaviors", place, "considerations", 0) for place in (0, 1)]
    made = share(project([behavior("eat", 0.5), behavior("nap", 0.5, weight=0.8), behavior("hop", weight=0.01)]), uses)
    made = wishing(made, SHOULD_NAP)
    assert [each.path for each in tunables_of(made, ["behaviors.nap"])] == [NAP]
    own = teach(made, only=["archetypes.mind"]).proposals[0].project
    assert own.behaviors == made.behaviors and holds(own) == [True]
    assert obstacle(made, only=["behaviors.hop"]).kind == "only"
    with pytest.raises(MindbenchError, match=r"behaviors\.nap"):
        teach(made, only=["behaviors.nop"])


def test_other_decisions_are_counted_and_can_be_found_again():
    made = wishing(household("self.hunger"), ("bo", "should", "nap"))
    best = teach(made).measured(take_sample(made)).proposals[0]
    assert 0 < len(best.changed) < best.sampled
    assert {(each.decision.who, each.before.behavior, each.after.behavior) for each in best.changed} == {
        ("bo", "eat", "nap")
    }
    kept = best.changed[-1].decision.situation
    assert kept.moment.tick > 0
    assert (verdict(made, kept).holds, verdict(best.project, kept).holds) == (True, False)


def test_close_calls_are_varied_and_not_asked_twice():
    made = household("self.hunger")
    made = edits.append(made, ("scenarios", 0, "entities"), agent("di", values={"hunger": 0.1}))
    assert [each.decision.who for each in close_calls(take_sample(made))] == ["bo", "al", "cy"]
    answered = wishing(made, ("bo", "should", "nap"))
    assert [each.decision.who for each in close_calls(take_sample(answered))] == ["al", "cy"]
