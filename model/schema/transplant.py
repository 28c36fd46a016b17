"""Carrying items from one project into another, along with whatever they need."""

from collections.abc import Mapping, Sequence
from itertools import chain

from model.schema import edits
from model.schema.base import Item, Path
from model.schema.paths import changed, exists, get, put
from model.schema.project import COLLECTIONS, Project, find
from model.schema.properties import BaseProperty
from model.schema.references import choices_in, members_of, moment_references, references

_VOCABULARY = ("types", "factions", "keys", "terrain_types", "movement_classes", "knowledge_types")
"""Collections in which one id means one thing in any project, whatever its settings."""
_IN_A_SCENARIO = ("entities", "routes", "outcomes")


def _needs(project: Project, carried: Sequence[Path]) -> dict[Path, list[Path]]:
    """For each place that names other items, those items. Of the moments, only those that are carried are read."""
    places = {
        (name, item.id): (name, place) for name in COLLECTIONS for place, item in enumerate(getattr(project, name))
    }
    found: dict[Path, list[Path]] = {}
    moments = (moment_references(project, int(path[1])) for path in carried if path[0] == "situations")
    for use in chain(references(project), *moments):
        needed = use.pool[:2] if len(use.pool) > 1 else places.get((str(use.pool[0]), use.name))
        if use.pool[-1] in _IN_A_SCENARIO:
            ids = [item.id for item in get(project, use.pool)]
            needed = (*use.pool, ids.index(use.name)) if use.name in ids else None
        if needed and needed != use.path[:2]:
            found.setdefault(use.path, []).append(needed)
    return found


def _stands_in_for(own: Item | None, foreign: Item, collection: str) -> bool:
    if isinstance(own, BaseProperty) and isinstance(foreign, BaseProperty):
        has_options = set(getattr(foreign, "options", ())) <= set(getattr(own, "options", ()))
        return (own.kind, own.owner) == (foreign.kind, foreign.owner) and has_options
    return own is not None and (collection in (*_VOCABULARY, *_IN_A_SCENARIO) or own == foreign)


def _pool_for(path: Path, into: Path) -> Path:
    return path[:1] if len(path) == 2 else (*into, path[2])


def needed_by(source: Project, paths: Sequence[Path], having: Project | None = None, into: Path = ()) -> list[Path]:
    """The items that some parts need, directly or not, except those for which another project has a stand-in."""
    needs = _needs(source, paths)
    found = set[Path]()
    pending = list(paths)
    while pending:
        path = pending.pop()
        for needed in (item for place, items in needs.items() if place[: len(path)] == path for item in items):
            if needed in found or any(needed[: len(each)] == each for each in paths):
                continue
            item = get(source, needed)
            pool = _pool_for(needed, into)
            present = () if having is None else members_of(having, pool)
            if not _stands_in_for(find(present, item.id), item, str(pool[-1])):
                found.add(needed)
                pending.append(needed)
    return sorted(found)


def excerpt(project: Project, paths: Sequence[Path]) -> tuple[Project, list[Path]]:
    """A project with only the items that hold some parts and what those need, and the parts' paths in it."""
    holders = sorted({path[:2] for path in paths})
    kept = sorted({path[:2] for path in (*holders, *needed_by(project, holders))})
    lists = {name: [path for path in kept if path[0] == name] for name in COLLECTIONS}
    small = Project(**{name: tuple(get(project, path) for path in listed) for name, listed in lists.items()})
    return small, [(path[0], lists[str(path[0])].index(path[:2]), *path[2:]) for path in paths]


def transplant(project: Project, source: Project, paths: Sequence[Path], into: Path = ()) -> Project:
    """Adds the parts at some paths of another project, each at the end of its list.

    Whole items go into their collections, and smaller parts into the item `into`. Ids that are taken are changed.
    """
    carried = [*needed_by(source, paths, project, into), *paths]
    pools = {path: _pool_for(path, into) for path in carried}
    for path, pool in pools.items():
        old = getattr(get(source, path), "id", None)
        if old in (taken := edits.taken_ids(project, pool)):
            new = edits.unique_id(old, taken | edits.taken_ids(source, path[:-1]))
            source = _renamed(source, path, new)
    for path, pool in pools.items():
        project = edits.append(project, pool, get(source, path))
    return project


def relisted(project: Project, before_cut: Project, paths: Sequence[Path]) -> Project:
    """Puts items that were cut and have been pasted back into the lists and maps that the cut took them out of."""
    for use in edits.listings(before_cut, *paths):
        place, pool = (_same_place(project, before_cut, path) for path in (use.path[:-1], use.pool))
        if place is None or pool is None or use.name not in choices_in(project, pool):
            continue
        holder = get(project, place)
        step = use.path[-1]
        if isinstance(holder, Mapping) and step not in holder:
            project = put(project, (*place, step), get(before_cut, use.path))
        elif isinstance(holder, tuple) and use.name not in holder:
            project = put(project, place, (*holder[: int(step)], use.name, *holder[int(step) :]))
    return _relinked(project, before_cut, paths)


def _relinked(project: Project, before_cut: Project, paths: Sequence[Path]) -> Project:
    """Gives a behavior back its overrides, and a shared consideration those of its uses that are still as they were."""
    for use in edits.usages(before_cut, *paths):
        if use.path[-1] == "shared" and (place := _same_place(project, before_cut, use.path[:-1])):
            if changed(get(project, place), shared=use.name) == get(before_cut, use.path[:-1]):
                project = put(project, (*place, "shared"), use.name)
        elif use.path[2::2] == ("overrides", "behavior"):
            place = _same_place(project, before_cut, use.path[:3])
            if place and all(each.behavior != use.name for each in get(project, place)):
                project = edits.append(project, place, get(before_cut, use.path[:-1]))
    return project


def _same_place(project: Project, earlier: Project, path: Path) -> Path | None:
    """Where a place of an earlier project is now. Parts are known by their ids, or else by kind and position."""
    found: Path = ()
    for depth, step in enumerate(path, 1):
        part = get(earlier, path[:depth])
        if isinstance(step, int) and hasattr(part, "id"):
            ids = [each.id for each in get(project, found)]
            step = ids.index(part.id) if part.id in ids else len(ids)
        found = (*found, step)
        if not exists(project, found) or type(get(project, found)) is not type(part):
            return None
    return found


def _renamed(source: Project, path: Path, new: str) -> Project:
    if edits.is_built_in(source, path):
        return put(source, path, changed(get(source, path), id=new))
    return edits.rename(source, path, new)
