"""Protected numbers: weights, ranges and curve numbers that the tuner must leave alone. The window calls them locked.

A number is protected where a behavior or a shared consideration has it, and so for every archetype.
"""

from collections.abc import Iterator

from model.schema.base import Path
from model.schema.paths import exists, get, put
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.reuse.sources import field_of_use, is_through_archetype, source_of
from model.schema.reuse.ties import all_ties


def _entry_for(project: Project, path: Path) -> tuple[Path, str] | None:
    """The part whose `protected` would name a number, and by which key. A curve's points count as one."""
    if path[:1] == ("archetypes",):
        path = field_of_use(project, path)
    if is_through_archetype(path):
        path = path[2:]
    if path[:1] == ("behaviors",) and path[2:] == ("weight",):
        return path[:2], "weight"
    if path[:1] == ("behaviors",) and path[2:3] == ("considerations",) and exists(project, path[:4]):
        holder = source_of(project, (*path[:4], "low")).home[:-1]
        rest = path[4:6]
    elif path[:1] == ("shared_considerations",):
        holder = path[:2]
        rest = path[2:4]
    else:
        return None
    is_number = rest in (("low",), ("high",)) or (len(rest) == 2 and rest[0] == "curve")
    return (holder, ".".join(map(str, rest))) if is_number else None


def can_protect(project: Project, path: Path) -> bool:
    return _entry_for(project, path) is not None


def is_protected_itself(project: Project, path: Path) -> bool:
    entry = _entry_for(project, path)
    return entry is not None and entry[1] in get(project, entry[0]).protected


def _moved_with(project: Project, path: Path) -> Iterator[Path]:
    yield path
    constant = get(project, path[:2]).id if path[0] == "constants" else source_of(project, path).constant
    if constant:
        yield from (each.path for each in all_ties(project, constants={constant}))


def is_protected(project: Project, path: Path) -> bool:
    """Whether changing the number at any path would change one that is protected, as through a constant."""
    return any(is_protected_itself(project, each) for each in _moved_with(project, path))


def protected_numbers(project: Project) -> Iterator[Path]:
    """Each where it is protected, if it is still there."""
    holders: list[Path] = [("shared_considerations", place) for place in range(len(project.shared_considerations))]
    for index, behavior in enumerate(project.behaviors):
        holders.append(("behaviors", index))
        own = (place for place, each in enumerate(behavior.considerations) if each.shared is None)
        holders += (("behaviors", index, "considerations", place) for place in own)
    for holder in holders:
        paths = ((*holder, *key.split(".")) for key in get(project, holder).protected)
        yield from (path for path in paths if exists(project, path) and can_protect(project, path))


def with_protection(project: Project, path: Path, is_wanted: bool) -> Project:
    entry = _entry_for(project, path)
    assert entry
    (holder, key) = entry
    keys = set(get(project, holder).protected) - {key}
    if is_wanted:
        keys.add(key)
    return resolved(put(project, (*holder, "protected"), tuple(sorted(keys))))
