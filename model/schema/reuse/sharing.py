"""Sharing a consideration between behaviors, and detaching it again. Neither changes a score, or any luck."""

from collections.abc import Sequence
from typing import Any

from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration, SharedConsideration
from model.schema.paths import changed, get, put, put_parts
from model.schema.project import Project
from model.schema.reuse.resolving import SHARED_FIELDS, resolved

_POOL: Path = ("shared_considerations",)
_SCORING_FIELDS = tuple(name for name in SHARED_FIELDS if name not in ("name", "notes"))


def _shared_fields(item: Consideration) -> dict[str, Any]:
    return {name: getattr(item, name) for name in SHARED_FIELDS}


def share(project: Project, paths: Sequence[Path]) -> Project:
    """Makes a shared consideration from the first of some, and turns them all into uses of it."""
    first: Consideration = get(project, paths[0])
    fields = _shared_fields(first) | {"id": first.id, "name": first.label(), "notes": _notes_of(project, paths)}
    definition: Any = edits.new_part(project, _POOL, SharedConsideration, **fields)
    return link(edits.append(project, _POOL, definition), paths, definition.id)


def _notes_of(project: Project, paths: Sequence[Path], first: str = "") -> str:
    notes = dict.fromkeys([first, *(get(project, path).notes for path in paths)])
    return "\n\n".join(filter(None, notes))


def link(project: Project, paths: Sequence[Path], shared_id: str) -> Project:
    """Turns considerations into uses of a shared one, which takes over their notes."""
    home = (*_POOL, [each.id for each in project.shared_considerations].index(shared_id))
    links: dict[Path, Any] = {(*path, "shared"): shared_id for path in paths}
    links[(*home, "notes")] = _notes_of(project, paths, get(project, home).notes)
    return resolved(put_parts(project, links))


def add_use(project: Project, pool: Path, shared_id: str) -> Project:
    """Adds a shared consideration to the end of a behavior's."""
    use = Consideration(id=edits.unique_id(shared_id, edits.taken_ids(project, pool)), shared=shared_id)
    return resolved(edits.append(project, pool, use))


def detach(project: Project, path: Path) -> Project:
    """The behavior keeps a copy of its own."""
    project = resolved(project)
    return put(project, path, changed(get(project, path), shared=None))


def users_of(project: Project, shared_id: str) -> list[Behavior]:
    return [each for each in project.behaviors if any(item.shared == shared_id for item in each.considerations)]


def likeness(item: Consideration) -> tuple[object, ...]:
    """Equal for considerations that score alike, whatever they are called."""
    return tuple(getattr(item, name) for name in _SCORING_FIELDS)


def identical_groups(project: Project) -> dict[tuple[object, ...], list[Path]]:
    """The considerations that are not shared, by likeness."""
    groups: dict[tuple[object, ...], list[Path]] = {}
    for index, behavior in enumerate(project.behaviors):
        for place, item in enumerate(behavior.considerations):
            if item.shared is None:
                groups.setdefault(likeness(item), []).append(("behaviors", index, "considerations", place))
    return groups
