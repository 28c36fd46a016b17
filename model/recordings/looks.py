"""Giving a game's config the colours, icons and words that export left out, from a project that has them."""

from typing import TypeVar

from model.decision.formulas import bound_node
from model.formula.writing import written
from model.schema.base import Item
from model.schema.behaviors import Input
from model.schema.checks import structural_problems
from model.schema.project import Project, find
from model.schema.reuse.resolving import resolved

_ItemT = TypeVar("_ItemT", bound=Item)
_LOOKS = ("color", "shape", "icon", "picture", "bar", "bar_full_at")
_COLLECTIONS = ("behaviors", "factions", "types", "terrain_types", "properties")


def with_looks_of(recorded: Project, like: Project) -> Project:
    """Items are matched by id. Nothing that decides is touched."""
    like = resolved(like)
    lent: dict[str, object] = {
        name: tuple(_borrowing(item, find(like.items(name), item.id), _LOOKS) for item in getattr(recorded, name))
        for name in _COLLECTIONS
    }
    originals = _inputs_by_formula(like)
    lent["inputs"] = tuple(_borrowing(item, originals.get(item.formula), ("name", "unit")) for item in recorded.inputs)
    return recorded.model_copy(update=lent)


def _borrowing(item: _ItemT, lender: Item | None, names: tuple[str, ...]) -> _ItemT:
    if type(lender) is not type(item):
        return item
    return item.model_copy(update={name: getattr(lender, name) for name in names if name in vars(item)})


def _inputs_by_formula(project: Project) -> dict[str, Input]:
    """By the text that each comes to in a consideration, which is how a config's inputs are told apart."""
    if any(problem.severity == "error" for problem in structural_problems(project)):
        return {}
    places = {item.id: place for place, item in enumerate(project.inputs)}
    found = {}
    for index, behavior in enumerate(project.behaviors):
        for position, each in enumerate(behavior.considerations):
            used_at = ("behaviors", index, "considerations", position)
            if node := bound_node(project, ("inputs", places[each.input]), "formula", used_at, each.arguments):
                found[written(node)] = project.inputs[places[each.input]]
    return found
