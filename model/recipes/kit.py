"""A kit: a project to start from, whose behaviors are listed as recipes."""

from collections.abc import Iterable, Mapping

from model.recipes.applying import apply
from model.recipes.fitting import Choices
from model.recipes.recipe import Data, Recipe
from model.schema.project import Project


class Serving(Data):
    """One recipe, for one archetype."""

    recipe: str
    archetype: str
    name: str = ""
    answers: Mapping[str, float | str] = {}
    declined: frozenset[str] = frozenset()


class Kit(Data):
    name: str
    about: str
    icon: str
    recipes: tuple[Serving, ...] = ()
    project: Project


def served(project: Project, servings: Iterable[Serving], recipes: Mapping[str, Recipe]) -> Project:
    for each in servings:
        choices = Choices(archetype=each.archetype, answers=each.answers, declined=each.declined, name=each.name)
        project = apply(project, recipes[each.recipe], choices, recipes).project
    return project
