"""Bringing every mirror up to date with its home."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from pydantic import ValidationError

from model.schema.archetypes import Archetype
from model.schema.base import Path
from model.schema.behaviors import Consideration, SharedConsideration
from model.schema.identity import cached_by_identity
from model.schema.paths import put, put_parts
from model.schema.project import Project
from model.schema.reuse.ties import Among, behaviors_among, number_in, parts_with_ties
from model.schema.reuse.variants import inheriting, lineage, parents_first, positions_of

SHARED_FIELDS = tuple(name for name in Consideration.model_fields if name not in ("id", "shared"))
"""Each use keeps an id of its own, by which luck, overrides and sweeps know it."""


def uses_reuse(project: Project) -> bool:
    return bool(project.constants or project.shared_considerations or any(each.parent for each in project.archetypes))


def resolved(project: Project, before: Project | None = None) -> Project:
    """The project with every tied, shared and inherited value in force. One that already is comes back as it is.

    A link that is broken leaves its mirror alone, and is an error in Problems. Given the project that this one was
    edited from, it looks only where the edit can have reached, for the same result.
    """
    if not uses_reuse(project):
        return project
    known = _result_for(project)
    if not known:
        is_edit = before is not None and before is not project and resolved(before) is before
        result = _resolved_since(before, project) if before and is_edit else _resolved(project)
        known[:] = [result]
        _result_for(result)[:] = [result]
    return known[0]


@cached_by_identity
def _result_for(_project: Project) -> list[Project]:
    """Empty until it is known."""
    return []


def _resolved(project: Project) -> Project:
    return _with_inheritance(_with_shared(with_constants(project)))


def edited_behaviors(before: Project, after: Project) -> list[int]:
    """The positions of those that are not the very ones that stood there before."""
    if before.behaviors is after.behaviors:
        return []
    pairs = enumerate(zip_longest(before.behaviors[: len(after.behaviors)], after.behaviors))
    return [index for index, (old, new) in pairs if old is not new]


def _resolved_since(before: Project, project: Project) -> Project:
    """Validation copies a project's lists, so those are compared by their members, which is quick for the same ones."""
    edited = edited_behaviors(before, project)
    project = with_constants(project, edited if project.constants == before.constants else None)
    project = _with_shared(project, edited if project.shared_considerations == before.shared_considerations else None)
    return project if project.archetypes == before.archetypes else _with_inheritance(project)


def with_constants(project: Project, among: Among = None) -> Project:
    values = {each.id: each.value for each in reversed(project.constants)}
    updates = {
        path: tied for path, part in parts_with_ties(project, among) if (tied := _tied(part, values)) is not part
    }
    return put_parts(project, updates)


def _tied(part: Any, values: dict[str, float]) -> Any:
    for key, constant in part.ties.items():
        if constant in values and number_in(part, key) not in (None, values[constant]):
            with suppress(ValidationError):
                part = put(part, tuple(key.split(".")), values[constant])
    return part


def shared_uses(project: Project, among: Among = None) -> Iterator[tuple[Path, Consideration, int]]:
    """Each consideration that is a use of a shared one, with the position of that."""
    positions = positions_of(project.shared_considerations)
    if not positions:
        return
    for index, behavior in behaviors_among(project, among):
        for place, item in enumerate(behavior.considerations):
            if item.shared in positions:
                yield ("behaviors", index, "considerations", place), item, positions[item.shared]


def differences(use: Consideration, definition: SharedConsideration) -> dict[str, Any]:
    """The definition's fields that a use does not mirror."""
    own = vars(use)
    wanted = vars(definition)
    return {name: wanted[name] for name in SHARED_FIELDS if own[name] is not wanted[name] and own[name] != wanted[name]}


def _with_shared(project: Project, among: Among = None) -> Project:
    """The definitions have been validated, and doing so again for each of hundreds of uses would slow every edit."""
    updated: dict[int, list[Consideration]] = {}
    for path, item, place in shared_uses(project, among):
        if stale := differences(item, project.shared_considerations[place]):
            considerations = updated.setdefault(int(path[1]), list(project.behaviors[int(path[1])].considerations))
            considerations[int(path[3])] = item.model_copy(update=stale)
    behaviors: dict[Path, Any] = {
        ("behaviors", index): project.behaviors[index].model_copy(update={"considerations": tuple(considerations)})
        for index, considerations in updated.items()
    }
    return put_parts(project, behaviors)


def _with_inheritance(project: Project) -> Project:
    return put_parts(project, _stale_variants(project.archetypes))


@cached_by_identity
def _stale_variants(own: tuple[Archetype, ...]) -> dict[Path, Archetype]:
    project = Project.model_construct(archetypes=own)
    archetypes = list(own)
    for index in parents_first(project):
        archetypes[index] = inheriting(archetypes[index], archetypes[lineage(project, index)[1]])
    pairs = enumerate(zip(own, archetypes, strict=True))
    return {("archetypes", index): new for index, (old, new) in pairs if new is not old}
