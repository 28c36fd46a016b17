"""Constants, shared considerations and variants: in edits, files, runs, exports and merges."""

import json
import random

import jsonschema
import pytest

from model.checking.problems import find_problems
from model.checking.reuse import sharing_offers
from model.errors import MindbenchError
from model.formats import clipboard
from model.formats.config import build_config
from model.formats.project_file import dumps, loads
from model.formats.schemas import config_schema, project_schema
from model.merging.changes import changes_between
from model.merging.merge import merge
from model.schema import edits, numbers
from model.schema.archetypes import Sight
from model.schema.behaviors import BehaviorSet
from model.schema.constants import Constant
from model.schema.curves import StepCurve
from model.schema.paths import get, path_text, put
from model.schema.project import Project
from model.schema.reuse import sharing
from model.schema.reuse.resolving import resolved
from model.schema.reuse.settling import flatten, settle
from model.schema.reuse.values import (
    can_tie,
    make_constant,
    overrides_made,
    revert,
    set_values,
    source_of,
    source_text,
    tie,
    untie,
)
from model.schema.reuse.variants import behaviors_for
from model.schema.sweeps import Variation
from model.schema.transplant import relisted, transplant
from model.wording.sources import origin_sentences
from tests.building import Play, behavior, project
from tests.model.schema.reusing import FLEE_RANGE, SHOOT_RANGE, edited, path, set_number, squad, value

CLOSES = [("behaviors", 0, "considerations", 0), ("behaviors", 1, "considerations", 0)]
VETERANS_WEIGHT = "archetypes.veteran.behaviors.shoot.weight"
VETERANS_RANGE = f"archetypes.veteran.{SHOOT_RANGE}"


def with_range():
    made = squad()
    made = make_constant(made, path(made, SHOOT_RANGE), "Weapon range")
    return tie(made, path(made, FLEE_RANGE), "weapon_range")


def with_everything():
    made = sharing.share(with_range(), CLOSES)
    made = set_number(set_number(made, VETERANS_WEIGHT, 2), "archetypes.veteran.speed", 3)
    made = set_number(made, "archetypes.veteran.behaviors.shoot.considerations.close.curve.slope", -0.5)
    made = make_constant(made, path(made, "archetypes.veteran.behaviors.shoot.cooldown.duration"), "Reload")
    return tie(made, path(made, "archetypes.mind.sight.range"), "weapon_range")


def messages(made, severity="error"):
    return [each.message for each in find_problems(made) if each.severity == severity]


def test_a_project_with_no_reuse_or_none_out_of_date_resolves_to_itself():
    for made in (project([behavior("idle")]), with_everything()):
        assert resolved(made) is made


# Constants.


def test_a_constant_feeds_every_number_tied_to_it_until_one_is_untied():
    made = set_number(with_range(), "constants.weapon_range.value", 14)
    assert (made.constants[0].unit, value(made, SHOOT_RANGE), value(made, FLEE_RANGE)) == ("m", 14, 14)
    made = set_number(untie(made, path(made, FLEE_RANGE)), "constants.weapon_range.value", 6)
    assert (value(made, SHOOT_RANGE), value(made, FLEE_RANGE)) == (6, 14)


def test_setting_a_tied_number_is_never_ignored():
    made = with_range()
    with pytest.raises(MindbenchError, match=r"tied to the constant 'weapon_range'.*constants.weapon_range.value"):
        set_values(made, {path(made, SHOOT_RANGE): 5})
    swept = set_number(made, SHOOT_RANGE, 5)
    assert (value(swept, SHOOT_RANGE), value(swept, FLEE_RANGE)) == (5, 10)
    typed = edited(made, SHOOT_RANGE, 5)
    assert (typed.constants[0].value, value(typed, FLEE_RANGE)) == (5, 5)
    assert messages(put(made, path(made, SHOOT_RANGE), 5), "warning")[0].endswith("so it is 10. The 5 is ignored.")


def test_a_constant_cannot_take_a_value_that_a_tied_number_cannot_hold():
    made = with_everything()
    with pytest.raises(MindbenchError, match=r"Cooldown is tied to 'reload', and cannot be -1"):
        edited(made, "constants.reload.value", -1)
    by_hand = loads(dumps(made).replace('"value": 1,', '"value": -1,').replace('"value": 1.0,', '"value": -1,'))
    assert "It is tied to 'reload', but cannot be -1" in messages(by_hand)[0]


def test_a_constant_in_a_formula_runs_and_exports_as_its_number_does_with_the_same_luck():
    plain = project([behavior("a", "random() * 0.7"), behavior("b", "random() * 0.7")], mind={"think_interval": 0})
    named = put(plain, ("inputs", 0, "formula"), "random() * odds")
    named = edits.append(named, ("constants",), Constant(id="odds", value=0.7))
    assert Play(named).to(30).events("chose") == Play(plain).to(30).events("chose")
    assert build_config(named) == build_config(plain)
    assert Play(set_number(named, "constants.odds.value", 0)).to(30).events("chose", behavior="a") == []


def test_a_formula_that_is_one_number_can_be_made_a_constant():
    text = "behaviors.shoot.steps.0.duration"
    made = make_constant(squad(), path(squad(), text), "Aim time")
    assert (made.behaviors[0].steps[0].duration, made.constants[0].unit, value(made, text)) == ("aim_time", "s", 0.2)
    assert untie(made, path(made, text)).behaviors == squad().behaviors
    assert not can_tie(made, path(made, "inputs.distance.high"))


def test_renaming_a_constant_follows_it_into_formulas_ties_and_sweeps():
    made = put(with_range(), ("inputs", 0, "formula"), "distance(target) / weapon_range")
    sweep = ("scenarios", 0, "sweep", "variations")
    made = edits.append(made, sweep, Variation(path="constants.weapon_range.value"))
    assert len(edits.usages(made, ("constants", 0))) == 3
    made = edits.rename(made, ("constants", 0), "span")
    assert (made.inputs[0].formula, get(made, sweep)[0].path) == ("distance(target) / span", "constants.span.value")
    assert source_of(made, path(made, FLEE_RANGE)).constant == "span"
    with pytest.raises(MindbenchError, match="already in use"):
        edits.rename(made, ("constants", 0), "target")


def test_deleting_a_constant_leaves_its_numbers_as_they_were():
    assert edits.remove(with_range(), ("constants", 0)) == squad()


def test_a_tie_goes_when_its_curve_becomes_a_kind_without_that_number():
    made = make_constant(squad(), (*CLOSES[0], "curve", "slope"), "Fall")
    assert get(edited(made, (*CLOSES[0], "curve"), StepCurve()), CLOSES[0]).ties == {}


# Shared considerations.


def test_an_edit_to_any_use_of_a_shared_consideration_reaches_all_until_it_is_detached():
    made = edited(sharing.share(squad(), CLOSES), FLEE_RANGE, 7)
    assert (made.shared_considerations[0].high, value(made, SHOOT_RANGE)) == (7, 7)
    made = edited(sharing.detach(made, CLOSES[1]), SHOOT_RANGE, 3)
    assert (made.shared_considerations[0].high, value(made, FLEE_RANGE)) == (3, 7)


def test_identical_considerations_are_offered_for_sharing_which_changes_no_export():
    (offer,) = sharing_offers(squad())
    made = offer.fixes[0].apply(squad())
    assert [each.id for each in sharing.users_of(made, "close")] == ["shoot", "flee"]
    assert (build_config(made), list(sharing_offers(made))) == (build_config(squad()), [])
    (again,) = sharing_offers(sharing.detach(made, CLOSES[1]))
    assert again.fixes[0].apply(sharing.detach(made, CLOSES[1])) == made
    assert edits.remove(made, ("shared_considerations", 0)) == squad()


# Variants.


def test_a_change_flows_down_to_all_but_what_is_overridden_until_that_is_reverted():
    made = edited(squad(), "archetypes.veteran.sight.range", 15)
    made = edited(edited(made, "archetypes.mind.sight.range", 5), "archetypes.mind.sight.field_of_view", 90)
    assert made.archetypes[2].sight == Sight(range=15, field_of_view=90)
    texts = [source_text(made, ("archetypes", index, "sight", "range")) for index in range(3)]
    assert texts == ["", "Veteran's own", "From Veteran"]
    assert revert(made, ("archetypes", 1, "sight", "range")).archetypes[2].sight.range == 5


def test_a_variant_can_lose_a_sense_or_gain_one():
    blind = edited(squad(), ("archetypes", 1, "sight"), None)
    assert [each.sight for each in blind.archetypes] == [Sight(), None, None]
    seer = edited(blind, ("archetypes", 2, "sight"), Sight(range=3))
    assert loads(dumps(seer)).archetypes[2].sight.range == 3
    assert edited(blind, ("archetypes", 1, "sight"), Sight()).archetypes[2].sight == Sight()
    assert revert(blind, ("archetypes", 1, "sight")) == squad()


def test_a_variant_adds_and_removes_sets_and_still_gets_its_parents_new_ones():
    made = squad()
    for name in ("extra", "later"):
        made = edits.append(made, ("behavior_sets",), BehaviorSet(id=name))
    made = edited(made, ("archetypes", 1, "sets"), ("extra",))
    made = edited(made, ("archetypes", 0, "sets"), ("mind", "later"))
    assert made.archetypes[2].sets == ("later", "extra")
    assert edited(made, ("archetypes", 1, "sets"), ("extra", "later")).archetypes[2].sets == ("extra", "later")
    assert revert(made, ("archetypes", 1, "sets")).archetypes[2].sets == ("mind", "later")


def test_giving_an_archetype_a_parent_keeps_how_it_acts_unless_it_is_new():
    made = edited(flatten(squad(), 1), "archetypes.mind.speed", 5)
    adopted = edited(made, ("archetypes", 1, "parent"), "mind")
    assert (adopted.archetypes[1].speed, adopted.archetypes[1].overridden) == (2, ("speed",))
    made = edits.add_new(made, ("archetypes",), type(made.archetypes[0]))
    assert edited(made, ("archetypes", 3, "parent"), "mind").archetypes[3].speed == 5


def test_a_variants_shoot_is_still_shoot_with_its_own_numbers():
    made = set_number(set_number(squad(), VETERANS_WEIGHT, 2), VETERANS_RANGE, 8)
    made = set_number(made, "archetypes.veteran.behaviors.shoot.cooldown.duration", 0)
    play = Play(made)
    assert play.context("shoot", "near")["score"] == pytest.approx(0.6)
    assert play.context("shoot", "far", "vet")["score"] == pytest.approx(1.0)
    play.to(8)
    assert (play.winner("me")[0], play.winner("vet")[0]) == ("flee", "shoot")
    assert behaviors_for(made, "hero")[0].weight == 2
    assert origin_sentences(made, "hero", "shoot") == [
        "Weight 2: From Veteran.",
        "Cooldown 0 s: From Veteran.",
        "“Is close” › To 8 m: From Veteran.",
    ]


def test_overrides_are_listed_and_reverted_one_by_one_down_to_nothing():
    made = with_everything()
    assert [path_text(made, each).removeprefix("archetypes.veteran.") for each in overrides_made(made, 1)] == [
        "speed",
        "behaviors.shoot.weight",
        "behaviors.shoot.cooldown.duration",
        "behaviors.shoot.considerations.close.curve",
    ]
    for each in overrides_made(made, 1):
        made = revert(made, each)
    assert made.archetypes[1] == made.archetypes[2].model_copy(
        update={"id": "veteran", "name": "Veteran", "parent": "mind"}
    )


def test_a_path_to_what_no_archetype_can_override_says_so():
    with pytest.raises(MindbenchError, match=r"same for every archetype.*'behaviors.shoot.retry_delay'"):
        path(squad(), "archetypes.veteran.behaviors.shoot.retry_delay")
    assert path(squad(), VETERANS_RANGE) in numbers.override_paths(squad(), 1)


def test_overrides_and_their_sweeps_follow_a_rename_and_go_with_a_deletion():
    sweep = ("scenarios", 0, "sweep", "variations")
    made = edits.append(set_number(squad(), VETERANS_RANGE, 8), sweep, Variation(path=VETERANS_RANGE))
    made = edits.rename(edits.rename(made, CLOSES[0], "near"), ("behaviors", 0), "fire")
    made = edits.rename(made, ("archetypes", 1), "old_hand")
    assert get(made, sweep)[0].path == "archetypes.old_hand.behaviors.fire.considerations.near.high"
    assert value(made, get(made, sweep)[0].path) == 8
    assert edits.remove(made, ("behaviors", 0)).archetypes[1].overrides == ()
    assert messages(edits.remove(made, CLOSES[0])) == []


def test_a_line_of_variants_that_is_too_long_is_an_error():
    made = project(minds={f"v{n}": {"parent": f"v{n - 1}" if n else "mind"} for n in range(33)})
    assert messages(resolved(made)) == ["Variants nest more than 32 deep here."]


def test_a_circle_of_parents_is_an_error_that_loses_nothing():
    made = edited(with_everything(), ("archetypes", 0, "parent"), "hero")
    assert "It is a variant of itself: Rifleman → Hero → Veteran → Rifleman." in messages(made)
    assert loads(dumps(made)) == made


@pytest.mark.parametrize(
    "cut_loose", [lambda made: flatten(made, 2), lambda made: edited(made, ("archetypes", 2, "parent"), None)]
)
def test_a_flattened_variant_acts_as_before_and_keeps_its_ties(cut_loose):
    made = cut_loose(with_everything())
    assert (made.archetypes[2].parent, build_config(made)) == (None, build_config(with_everything()))
    made = set_number(edits.remove(made, ("archetypes", 1)), "constants.reload.value", 4)
    made = set_number(made, "constants.weapon_range.value", 20)
    assert (behaviors_for(made, "hero")[0].cooldown.duration, made.archetypes[1].sight.range) == (4, 20)


# Files, the clipboard and export.


def test_a_file_says_each_value_once():
    made = with_everything()
    data = json.loads(dumps(made))
    assert data["behaviors"][0]["considerations"] == [{"id": "close", "shared": "close"}]
    assert "high" not in data["shared_considerations"][0]
    assert data["archetypes"][2] == {"id": "hero", "name": "Hero", "notes": "", "parent": "veteran", "overridden": []}
    jsonschema.validate(data, project_schema())
    assert loads(dumps(made)) == made
    data["constants"][0]["value"] = 12
    by_hand = loads(json.dumps(data))
    assert by_hand == set_number(made, "constants.weapon_range.value", 12)


def test_a_variant_that_is_written_by_hand_overrides_what_it_mentions():
    data = json.loads(dumps(squad()))
    data["archetypes"][1] = {"id": "veteran", "parent": "mind", "speed": 3, "sight": {"range": 4}}
    data["archetypes"][2]["reach"] = 9
    made = loads(json.dumps(data))
    assert (made.archetypes[2].speed, made.archetypes[2].sight.range, made.archetypes[1].sets) == (3, 4, ("mind",))
    assert "This is ignored, and inherited from 'veteran'. List 'reach' in \"overridden\"." in messages(made, "warning")


def test_a_copied_variant_takes_all_that_it_needs_to_another_project():
    made = with_everything()
    other = Project(constants=(Constant(id="reload", value=9),))
    pasted = settle(other, transplant(other, *clipboard.from_text(clipboard.to_text(made, [("archetypes", 2)]))))
    assert messages(pasted) == []
    assert behaviors_for(pasted, "hero")[0] == behaviors_for(made, "hero")[0]


@pytest.mark.parametrize("cut", [("behaviors", 1), ("shared_considerations", 0), ("constants", 1)])
def test_cutting_and_pasting_keeps_overrides_links_and_ties(cut):
    made = set_number(with_everything(), "archetypes.hero.behaviors.flee.weight", 0.1)
    text = clipboard.to_text(made, [cut])
    left = settle(made, edits.remove(made, cut))
    assert settle(left, relisted(transplant(left, *clipboard.from_text(text)), made, [cut])) == made


def test_only_an_override_of_a_behavior_needs_a_config_of_format_2():
    made = set_number(sharing.share(with_range(), CLOSES), "archetypes.veteran.speed", 3)
    assert build_config(made)["format"] == build_config(set_number(made, VETERANS_WEIGHT, 1))["format"] == 1
    config = build_config(with_everything(), ["hero"])
    assert (config["format"], [each["id"] for each in config["archetypes"]]) == (2, ["hero"])
    assert config["archetypes"][0]["overrides"][0]["weight"] == 2
    jsonschema.validate(config, config_schema())


# Merging.


def test_a_value_that_both_sides_changed_is_one_conflict_however_many_follow_it():
    base = with_everything()
    sides = [edited(base, "constants.weapon_range.value", each) for each in (12, 14)]
    (conflict,) = merge(base, *sides).conflicts
    assert conflict.place.path_text == "constants.weapon_range.value"
    assert merge(base, *sides, {conflict.key: "theirs"}).project == sides[1]


@pytest.mark.parametrize(
    "where", ["constants.weapon_range.value", "archetypes.mind.reach", "shared_considerations.close.low"]
)
def test_a_value_that_many_follow_is_listed_as_one_change_and_taken_back_as_one(where):
    base = with_everything()
    made = edited(base, where, 4)
    (change,) = changes_between(base, made)
    assert (change.place.path_text, settle(made, change.reverted())) == (where, base)


def test_different_overrides_merge_and_follow_the_other_sides_rename():
    base = squad()
    ours = set_number(set_number(base, VETERANS_WEIGHT, 2), "archetypes.veteran.speed", 3)
    theirs = set_number(set_number(base, VETERANS_RANGE, 8), "archetypes.veteran.reach", 1)
    merged = merge(base, ours, edits.rename(theirs, ("behaviors", 0), "fire"))
    hero = merged.project.archetypes[2]
    fire = behaviors_for(merged.project, "hero")[0]
    assert (merged.conflicts, hero.speed, hero.reach, fire.weight, fire.considerations[0].high) == ((), 3, 1, 2, 8)
    (conflict,) = merge(base, ours, set_number(base, VETERANS_WEIGHT, 5)).conflicts
    assert (conflict.place.path_text, conflict.options) == (
        "archetypes.veteran.overrides.shoot.weight",
        {"ours": "2", "theirs": "5"},
    )


@pytest.mark.parametrize("linked", [with_range, lambda: sharing.share(squad(), CLOSES)])
def test_linking_a_value_that_the_other_side_changed_is_a_conflict(linked):
    theirs = set_number(squad(), FLEE_RANGE, 3)
    merged = merge(squad(), linked(), theirs)
    (conflict,) = merged.conflicts
    assert (conflict.ours, conflict.theirs, merged.project) == (10, 3, linked())
    chosen = merge(squad(), linked(), theirs, {conflict.key: "theirs"}).project
    assert (value(chosen, SHOOT_RANGE), value(chosen, FLEE_RANGE)) == (10, 3)


def any_reuse_edit(made, luck):
    spots = [each for each in numbers.number_paths(made) if each[0] in ("archetypes", "behaviors", "constants")]
    spot = luck.choice([*spots, *numbers.override_paths(made, 1), *numbers.override_paths(made, 2)])
    choices = [
        lambda: set_values(made, {spot: 1}, tied=luck.choice(["untie", "constant"])),
        lambda: set_values(made, {spot: 1 if spot[-1] == "rank" else luck.choice([0.25, 0.5])}, tied="untie"),
        lambda: tie(made, spot, luck.choice(made.constants).id),
        lambda: untie(made, spot),
        lambda: revert(made, luck.choice(overrides_made(made, 1) or [spot])),
        lambda: sharing.detach(made, luck.choice(CLOSES)),
        lambda: flatten(made, 2),
    ]
    try:
        return luck.choice(choices)()
    except (MindbenchError, ValueError):
        return made


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_the_project_stays_resolved_and_saves_merges_and_compares(seed):
    luck = random.Random(seed)
    base = with_everything()
    sides = []
    for _side in range(2):
        made = base
        for _step in range(8):
            before = made
            made = any_reuse_edit(made, luck)
            assert settle(before, made) == made == resolved(made.model_copy()) == loads(dumps(made))
        assert (messages(made), bool(changes_between(base, made))) == ([], made != base)
        sides.append(made)
    merged = merge(base, *sides).project
    assert resolved(merged) == merged == loads(dumps(merged))
