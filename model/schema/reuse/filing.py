"""A project file says each thing once: mirrors are left out when it is written, and filled in when it is read."""

from typing import Any

from model.schema.base import Path
from model.schema.paths import exists, get, put_parts
from model.schema.project import Project
from model.schema.reuse.resolving import SHARED_FIELDS, differences, resolved, shared_uses, uses_reuse, with_constants
from model.schema.reuse.settling import keeping
from model.schema.reuse.ties import all_ties
from model.schema.reuse.variants import (
    inherited_sets,
    inheriting,
    is_own,
    lineage,
    parent_of,
    parents_first,
    settings_of,
)

_LINKS = ("ties", "protected", "shared", "overridden", "added_sets", "removed_sets", "overrides")
_OVERRIDDEN_NUMBERS = ("weight", "rank", "cooldown", "low", "high")


def _entry(data: Any, path: Path) -> Any:
    for step in path:
        data = data[step]
    return data


def _leave_out(entry: dict[str, Any], key: str) -> None:
    (name, _, rest) = key.partition(".")
    if not rest:
        entry.pop(name, None)
    elif name in entry:
        _leave_out(entry[name], rest)
        if not entry[name]:
            del entry[name]


def leave_out_mirrors(project: Project, data: dict[str, Any]) -> None:
    """Changes the project's JSON in place. A mirror that is out of date stays, so that nothing is lost."""
    values = {each.id: each.value for each in reversed(project.constants)}
    for each in all_ties(project):
        if each.constant in values and values[each.constant] == each.value:
            _leave_out(_entry(data, each.holder), each.key)
    for path, use, place in shared_uses(project):
        for name in set(SHARED_FIELDS) - differences(use, project.shared_considerations[place]).keys():
            del _entry(data, path)[name]
    for index, variant in enumerate(project.archetypes):
        entry = data["archetypes"][index]
        if parent := parent_of(project, index):
            for setting, own, inherited in settings_of(variant, parent):
                wanted = inherited_sets(variant, parent) if setting == "sets" else inherited
                if own == wanted and not is_own(variant, setting):
                    _leave_out(entry, setting)
        _leave_out_unused_links(entry, kept="overridden" if variant.parent else "")
        for override in entry.get("overrides", ()):
            for part in (*override["considerations"], override):
                for name in [name for name, value in part.items() if value in (None, {}, [])]:
                    del part[name]
    for behavior in data["behaviors"]:
        for entry in (behavior, *behavior["considerations"]):
            _leave_out_unused_links(entry)


def _leave_out_unused_links(entry: dict[str, Any], kept: str = "") -> None:
    for name in _LINKS:
        if name != kept and name in entry and entry[name] in (None, {}, []):
            del entry[name]


def with_mirrors(project: Project, data: dict[str, Any]) -> Project:
    """Fills in what the JSON that a project was read from leaves out. What it does say stands, for Problems to doubt.

    A variant with no list of what it overrides, as one that was written by hand, overrides what it mentions.
    """
    if not uses_reuse(project):
        return project
    project = _overriding_what_is_mentioned(_with_tied_overrides(project), data)
    filled = resolved(project)
    said: dict[Path, Any] = {}
    for each in all_ties(project):
        if each.value is not None and _says(_entry(data, each.holder), each.key):
            said[each.path] = each.value
    for path, use, _place in shared_uses(project):
        said |= {(*path, name): getattr(use, name) for name in SHARED_FIELDS if name in _entry(data, path)}
    for index in parents_first(project):
        for setting, own, _wanted in settings_of(project.archetypes[index], filled.archetypes[index]):
            if _says(data["archetypes"][index], setting):
                said[("archetypes", index, *setting.split("."))] = own
    return put_parts(filled, {path: value for path, value in said.items() if get(filled, path) != value})


def _overriding_what_is_mentioned(project: Project, data: dict[str, Any]) -> Project:
    in_force = list(with_constants(project).archetypes)
    marked: dict[Path, Any] = {}
    for index in parents_first(project):
        entry = data["archetypes"][index]
        parent = in_force[lineage(project, index)[1]]
        if "overridden" not in entry:
            given = {setting for setting, _, _ in settings_of(in_force[index], parent) if _says(entry, setting)}
            marked["archetypes", index] = keeping(project.archetypes[index], parent, given)
            in_force[index] = keeping(in_force[index], parent, given)
        in_force[index] = inheriting(in_force[index], parent)
    return put_parts(project, marked)


def _with_tied_overrides(project: Project) -> Project:
    """An override's empty field would mean that it is inherited, so one that is tied needs some number to follow."""
    empty = (each for each in all_ties(project) if "overrides" in each.holder and each.key in _OVERRIDDEN_NUMBERS)
    paths = (each.path for each in empty if each.value is None and exists(project, each.path))
    return put_parts(project, dict.fromkeys(paths, 0))


def _says(entry: Any, key: str) -> bool:
    for name in key.split("."):
        if not isinstance(entry, dict) or name not in entry:
            return False
        entry = entry[name]
    return True
