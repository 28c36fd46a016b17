"""Carrying items from one project into another, along with whatever they need."""

from collections.abc import Sequence

from model.schema import edits
from model.schema.base import Item, Path
from model.schema.paths import changed, get, put
from model.schema.project import COLLECTIONS, Project, find
from model.schema.properties import BaseProperty
from model.schema.references import references

_VOCABULARY = ("types", "factions", "keys", "terrain_types", "movement_classes", "knowledge_types")
"""Collections in which one id means one thing in any project, whatever its settings."""


def _needs(project: Project) -> dict[Path, list[Path]]:
    """For each place that names other items, those items."""
    places = {
        (name, item.id): (name, place) for name in COLLECTIONS for place, item in enumerate(getattr(project, name))
    }
    found: dict[Path, list[Path]] = {}
    for use in references(project):
        needed = use.pool[:2] if len(use.pool) > 1 else places.get((str(use.pool[0]), use.name))
        if needed and needed != use.path[:2]:
            found.setdefault(use.path, []).append(needed)
    return found


def _stands_in_for(own: Item | None, foreign: Item, collection: str) -> bool:
    if isinstance(own, BaseProperty) and isinstance(foreign, BaseProperty):
        has_options = set(getattr(foreign, "options", ())) <= set(getattr(own, "options", ()))
        return (own.kind, own.owner) == (foreign.kind, foreign.owner) and has_options
    return own is not None and (collection in _VOCABULARY or own == foreign)


def needed_by(source: Project, paths: Sequence[Path], having: Project | None = None) -> list[Path]:
    """The items that some parts need, directly or not, except those for which another project has a stand-in."""
    needs, found, pending = _needs(source), set[Path](), list(paths)
    while pending:
        path = pending.pop()
        for needed in (item for place, items in needs.items() if place[: len(path)] == path for item in items):
            item, collection = get(source, needed), str(needed[0])
            is_there = having is not None and _stands_in_for(find(having.items(collection), item.id), item, collection)
            if needed not in found and needed not in paths and not is_there:
                found.add(needed)
                pending.append(needed)
    return sorted(found)


def transplant(project: Project, source: Project, paths: Sequence[Path], into: Path | None = None) -> Project:
    """Adds the parts at some paths of another project, each at the end of its list.

    Whole items go into their collections, and smaller parts into the list `into`. Ids that are taken are changed.
    """
    carried = [*needed_by(source, paths, project), *paths]
    pools = {path: path[:1] if len(path) == 2 or into is None else into for path in carried}
    for path, pool in pools.items():
        old = getattr(get(source, path), "id", None)
        if old in (taken := edits.taken_ids(project, pool)):
            new = edits.unique_id(old, taken | edits.taken_ids(source, path[:-1]))
            source = _renamed(source, path, new)
    for path, pool in pools.items():
        project = edits.append(project, pool, get(source, path))
    return project


def _renamed(source: Project, path: Path, new: str) -> Project:
    if edits.is_built_in(source, path):
        return put(source, path, changed(get(source, path), id=new))
    return edits.rename(source, path, new)
