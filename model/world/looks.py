"""How an entity looks and what it starts with, after inheritance."""

from dataclasses import dataclass
from typing import Any

from model.schema.base import Value
from model.schema.project import Project, find
from model.schema.things import Shape
from model.world.codebook import DEFAULT_RADIUS


@dataclass(frozen=True)
class Look:
    color: str
    shape: Shape
    radius: float


def inherited(project: Project, type_id: str | None, attribute: str) -> Any:
    """The nearest setting of an attribute along a type's ancestors, or None."""
    settings = (getattr(item, attribute) for item in project.lineage(type_id))
    return next((value for value in settings if value is not None), None)


def look_of(
    project: Project,
    type_id: str | None,
    faction_id: str | None,
    thinks: bool,
    color: str | None = None,
    radius: float | None = None,
) -> Look:
    faction = find(project.factions, faction_id)
    color = color or inherited(project, type_id, "color") or (faction.color if faction else None)
    sizes = (radius, inherited(project, type_id, "radius"), DEFAULT_RADIUS)
    return Look(
        color or ("#4477aa" if thinks else "#999999"),
        inherited(project, type_id, "shape") or ("circle" if thinks else "square"),
        next(size for size in sizes if size is not None),
    )


def starting_values(project: Project, owner: str, type_id: str | None = None) -> dict[str, Value]:
    values: dict[str, Value] = {
        item.id: getattr(item, "default", None) for item in project.properties if item.owner == owner
    }
    for item in reversed(list(project.lineage(type_id))):
        values.update(item.values)
    return values
