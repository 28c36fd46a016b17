"""The kits, and the example that is made from one."""

import pytest

from model.checking.problems import find_problems
from model.recipes.kit import Serving, served
from model.schema.project import Project, find
from projects import open_project
from projects.library import KITS, bundled_recipes, project_from_kit
from tests.building import Play

ADDED_TO_SQUAD = [Serving(recipe=name, archetype="soldier") for name in ("heal-an-ally", "flank")]


def squad_from_recipes():
    return served(project_from_kit("shooter"), ADDED_TO_SQUAD, bundled_recipes())


def test_the_blank_kit_is_blank():
    assert project_from_kit("blank") == Project()


@pytest.mark.parametrize("name", KITS[1:])
def test_a_kit_has_no_problem_and_is_lively_in_its_first_seconds(name):
    project = project_from_kit(name)
    assert find_problems(project) == []
    assert project.properties and project.types and project.factions and project.terrain_types
    assert len({event["behavior"] for event in Play(project).to(40).events("chose")}) >= 3


@pytest.mark.parametrize("name", ["shooter", "stealth", "strategy"])
def test_a_kit_with_sides_plays_to_an_outcome(name):
    assert Play(project_from_kit(name)).until("outcome", limit=900)["winner"]


def test_squads_behaviors_are_what_the_recipes_give():
    squad = open_project("example:squad")[0]
    made = squad_from_recipes()
    assert squad.behaviors == made.behaviors
    assert squad.inputs == made.inputs
    assert {"shoot", "reload", "flee_when_hurt", "heal_an_ally", "take_cover", "flank"} <= set(
        squad.behavior_sets[0].behaviors
    )
    assert find(squad.archetypes, "soldier") == find(made.archetypes, "soldier")
    assert len(squad.scenarios[0].expectations) >= 3
