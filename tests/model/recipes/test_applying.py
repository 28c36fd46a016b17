"""Recipes in projects that were not built around them."""

import json

import pytest

from model.checking.problems import find_problems
from model.errors import MindbenchError
from model.formats.recipe_file import load_folder, load_recipe, save_recipe
from model.recipes.applying import add_consideration, apply
from model.recipes.fitting import Choices
from model.recipes.own import askable_numbers, fragment_of, question_title, recipe_of
from model.recipes.recipe import New
from model.schema import edits
from model.schema.paths import get, put
from model.schema.project import Project, find
from model.schema.reuse.resolving import resolved
from projects import EXAMPLES, open_project
from projects.library import bundled_recipes, project_from_kit
from tests.building import Play, agent, do

RECIPES = bundled_recipes()


def add(project, name, archetype=None, declined=(), **answers):
    answers = {key.replace("__", "."): value for key, value in answers.items()}
    return apply(project, RECIPES[name], Choices(archetype, answers, frozenset(declined)), RECIPES)


def number(item_id, **fields):
    return {"kind": "number", "id": item_id, **fields}


def ids(items):
    return [each.id for each in items]


def errors(project):
    return [each for each in find_problems(project) if each.severity == "error"]


@pytest.mark.parametrize("name", ["HP", "hit points", "Hit-Points", "Current Health", "Life"])
def test_health_is_found_under_the_designers_name_and_not_confused_with_its_maximum(name):
    own = [number("max_health", name="Max health", default=100), number(edits.slug(name), name=name, default=100)]
    project = add(add(Project(properties=own), "melee").project, "flee-when-hurt").project
    assert ids(project.properties) == ["max_health", edits.slug(name)]
    assert project.behaviors[0].steps[0].effects[0].property == edits.slug(name)
    assert find(project.inputs, "my_health").formula == f"self.{edits.slug(name)}"
    assert find(project.inputs, "my_health").name.lower() == f"my {name.lower()}"


def test_health_in_another_language_is_known_by_the_rule_that_kills():
    dies = {"id": "tod", "condition": "self.leben <= 0", "effects": [do("destroy")]}
    project = Project(properties=[number("leben", default=100)], types=[{"id": "ork", "rules": [dies]}])
    assert ids(add(project, "heal-an-ally").project.properties) == ["leben"]


def test_a_property_that_was_picked_or_renamed_is_found_by_the_next_recipe():
    project = add(Project(properties=[number("munition", default=100)]), "shoot", properties__ammo="munition").project
    assert ids(project.properties) == ["munition", "health"]
    assert find(project.behaviors, "reload").effects[0].property == "munition"
    project = edits.rename(project, ("properties", 0), "pfeile")
    assert ids(add(project, "reload", New("Archer")).project.properties) == ["pfeile", "health"]


@pytest.mark.parametrize("hp", [{"maximum": 10, "default": 10}, {"default": 10}])
def test_amounts_and_ranges_follow_the_projects_own_range(hp):
    project = add(add(Project(properties=[number("hp", **hp)]), "shoot").project, "flee-when-hurt").project
    assert find(project.behaviors, "shoot").effects[0].amount == "-2"
    assert find(find(project.behaviors, "flee_when_hurt").considerations, "is_hurt").high == 4.5


def test_a_need_that_falls_is_met_by_filling_it():
    project = Project(properties=[number("fullness", default=30, drift=-2)])
    play = Play(add(project, "satisfy-a-need", properties__hunger="fullness").project)
    assert play.until("changed", limit=80)["new"] == 100


def test_health_that_starts_at_zero_is_offered_a_full_start():
    applied = add(Project(properties=[number("hp", name="HP")]), "shoot")
    assert "Start HP at 100, not 0" in [each.text for each in applied.offers]
    assert Play(applied.project).to(3).events("destroyed") == []


def test_a_name_that_is_taken_by_something_else_is_left_alone():
    taken = Project(
        properties=[{"kind": "boolean", "id": "health"}],
        inputs=[{"id": "target_is_an_enemy", "formula": "time"}, {"id": "foe", "formula": "is_enemy( target )"}],
        behaviors=[{"id": "melee", "name": "Melee"}],
    )
    applied = add(taken, "melee")
    assert errors(applied.project) == []
    assert (applied.project.properties[0], applied.project.inputs[:2]) == (taken.properties[0], taken.inputs)
    melee = get(applied.project, applied.path)
    assert (melee.name, melee.considerations[0].input) == ("Melee 2", "foe")


def test_whatever_is_declined_is_not_made_and_is_still_offered():
    offered = ids(add(Project(), "shoot").offers)
    assert offered == ["sides", "map", "death", "reload"]
    applied = add(Project(), "shoot", declined=offered)
    project = applied.project
    assert ids(applied.offers) == offered
    assert (project.factions, project.scenarios, ids(project.behaviors)) == ((), (), ["shoot"])
    assert not any(kind.rules for kind in project.types)


def test_agents_that_were_placed_with_no_side_type_or_sight_fight_to_the_death():
    entities = [agent("left", 0, 0), agent("right", 12, 0)]
    project = Project(archetypes=[{"id": "mind", "sight": None}], scenarios=[{"id": "s", "entities": entities}])
    project = add(project, "shoot", range=15.0, damage=60.0).project
    assert ids(project.scenarios[0].entities) == ["left", "right"]
    assert Play(project).until("destroyed", limit=80)


def test_a_fight_has_an_outcome_whichever_recipe_came_first():
    project = add(add(Project(), "chase").project, "melee").project
    assert Play(project).until("outcome", limit=100)


def test_two_archetypes_share_an_equal_behavior_and_a_shared_set_is_left_alone():
    minds = [{"id": "a", "sets": ["both"]}, {"id": "b", "sets": ["both"]}]
    project = add(Project(archetypes=minds, behavior_sets=[{"id": "both"}]), "wander", "a").project
    assert [each.behaviors for each in project.behavior_sets] == [(), ("wander",)]
    assert ids(add(project, "wander", "b").project.behaviors) == ["wander"]
    assert ids(add(project, "wander", "b", radius=9.0).project.behaviors) == ["wander", "wander_2"]


def test_a_variant_gets_a_recipe_and_its_parent_does_not():
    project = edits.append(project_from_kit("shooter"), ("archetypes",), {"id": "medic", "parent": "soldier"})
    project = add(resolved(project), "heal-an-ally", "medic").project
    soldier, medic = resolved(project).archetypes
    assert medic.sets == (*soldier.sets, "medic_behaviors")
    assert "heal_an_ally" not in find(project.behavior_sets, soldier.sets[0]).behaviors


def test_wolves_hunt_sheep_and_no_sides_are_made():
    project = add(Project(), "melee", New("Wolf"), whom=New("Sheep")).project
    project = add(project, "flee", "sheep", whom="archetypes.wolf").project
    assert (project.factions, find_problems(project)) == ((), [])
    play = Play(project)
    assert play.until("destroyed", limit=300)["entity"].startswith("sheep#")
    assert play.events("chose", behavior="flee_wolf")


def test_what_is_put_on_a_map_is_on_it_and_in_no_wall():
    project = put(project_from_kit("shooter"), ("scenarios", 0, "entities", 0, "position"), (25.5, 0.5))
    for name in ("patrol", "gather-and-return"):
        project = add(project, name).project
    assert len(project.scenarios[0].routes) == 6
    assert [each for each in find_problems(project) if each.path[0] == "scenarios"] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_recipe_keeps_all_that_an_example_has(example):
    before = open_project(f"example:{example}")[0]
    after = add(before, "shoot").project
    assert errors(after) == []
    assert after.behaviors[: len(before.behaviors)] == before.behaviors
    assert after.inputs[: len(before.inputs)] == before.inputs


def test_an_answer_out_of_bounds_is_refused_by_name():
    with pytest.raises(MindbenchError, match=r"“Range” must be at least 0\.5"):
        add(Project(), "shoot", range=-1.0)


def test_a_consideration_is_not_added_twice():
    applied = add(Project(), "chase")
    once = add_consideration(applied.project, RECIPES["is-hurt"], applied.path)
    twice = add_consideration(once.project, RECIPES["is-hurt"], applied.path)
    assert (twice.project, twice.path) == (once.project, once.path)


def test_a_designers_own_behavior_works_in_another_project_under_its_names(tmp_path):
    source = project_from_kit("shooter")
    fragment = fragment_of(source, ("behaviors", 0))
    damage = next(path for path in askable_numbers(fragment) if question_title(fragment, path) == "Health: Amount")
    save_recipe(recipe_of(source, ("behaviors", 0), "Snipe", "", [damage]), tmp_path / "a.recipe.json")
    recipe = load_recipe(tmp_path / "a.recipe.json")
    project = apply(Project(properties=[number("hp", default=100)]), recipe, Choices(answers={"number_1": 100})).project
    assert ids(project.properties) == ["hp", "ammo"]
    assert errors(project) == []
    assert Play(project).until("destroyed", limit=40)


@pytest.mark.parametrize("example", ["heist", "warehouse", "last-stand"])
def test_any_behavior_can_be_a_recipe(example):
    source = open_project(f"example:{example}")[0]
    for place in range(0, len(source.behaviors), 3):
        path = ("behaviors", place)
        recipe = recipe_of(source, path, "Mine", "", askable_numbers(fragment_of(source, path))[:2])
        assert errors(apply(Project(), recipe).project) == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.pop("project"), 'it has no "project"'),
        (lambda data: data.update(nmae="x"), "nmae: There is no such field"),
        (lambda data: data["project"].update(format=99), "update Mindbench"),
        (lambda data: data["project"].update(behaviors=[]), "has no behavior"),
        (lambda data: data["questions"][1].update(fills={"behaviors.sohot.weight": "{}"}), "leads nowhere"),
        (lambda data: data["questions"].append(data["questions"][1]), "at most 3 questions"),
        (lambda data: data.update(death_at_zero="hp"), "no number property 'hp'"),
    ],
)
def test_a_damaged_recipe_is_named_with_the_cause_and_the_others_are_read(tmp_path, spoil, message):
    data = RECIPES["shoot"].model_dump(mode="json")
    (tmp_path / "good.recipe.json").write_text(json.dumps(data), encoding="utf-8-sig")
    spoil(data)
    (tmp_path / "bad.recipe.json").write_text(json.dumps(data, indent=1), encoding="utf-8")
    recipes, (fault,) = load_folder(tmp_path)
    assert list(recipes.values()) == [RECIPES["shoot"]]
    assert "bad.recipe.json" in fault and message in fault
