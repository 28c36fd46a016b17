"""The way back from a value in force to where it is set.

A behavior's number as one archetype has it goes by the archetype's path followed by the number's own, as in
("archetypes", 1, "behaviors", 4, "weight"), whether or not it is overridden. `paths.get` reads such a path.
"""

from dataclasses import dataclass, replace
from functools import partial

from model.schema.base import Model, Path
from model.schema.identity import cached_by_identity
from model.schema.overrides import BehaviorOverride
from model.schema.paths import exists, get
from model.schema.project import Project, find
from model.schema.reuse.resolving import SHARED_FIELDS
from model.schema.reuse.variants import (
    BEHAVIOR_SETTINGS,
    CONSIDERATION_SETTINGS,
    INHERITED_FIELDS,
    is_own,
    lineage,
    positions_of,
)
from model.schema.specs import specs_of


@dataclass(frozen=True)
class Source:
    """Where a value comes from. `constant`, `shared` and `archetype` are ids."""

    home: Path
    """The field that sets it, unless that is tied to a constant."""
    constant: str | None = None
    shared: str | None = None
    archetype: str | None = None
    """Whose setting or override it is: that of the archetype asked about, or of an ancestor."""
    is_override: bool = False
    """The archetype asked about sets it, in place of its parent or the behavior. So it can be reverted."""
    is_inherited: bool = False
    """The archetype asked about takes it from an ancestor, or from the behavior."""


def is_through_archetype(path: Path) -> bool:
    return path[:1] == ("archetypes",) and path[2:3] == ("behaviors",)


def can_override(path: Path) -> bool:
    """For a path into `behaviors`: whether an archetype can have its own value there."""
    if path[2:3] == ("considerations",):
        return len(path) > 4 and path[4] in CONSIDERATION_SETTINGS
    return path[2:] in BEHAVIOR_SETTINGS


# A table reads across all archetypes, so it holds the overrides of many.
@partial(cached_by_identity, size=256)
def _positions_by_behavior(overrides: tuple[BehaviorOverride, ...]) -> dict[str, int]:
    """Of two for one behavior, the first counts."""
    return {each.behavior: place for place, each in reversed(list(enumerate(overrides)))}


def override_at(project: Project, index: int, path: Path) -> Path | None:
    """Where an archetype's own override holds what is at a path into `behaviors`, if it has one."""
    overrides = project.archetypes[index].overrides
    if not overrides or not can_override(path):
        return None
    behavior = project.behaviors[int(path[1])]
    place = _positions_by_behavior(overrides).get(behavior.id)
    if place is None:
        return None
    holder: Path = ("archetypes", index, "overrides", place)
    if path[2:] in BEHAVIOR_SETTINGS:
        name = BEHAVIOR_SETTINGS[path[2:]]
        return None if getattr(overrides[place], name) is None else (*holder, name)
    wanted = behavior.considerations[int(path[3])].id
    for inner, each in enumerate(overrides[place].considerations):
        if each.consideration == wanted:
            return None if getattr(each, str(path[4])) is None else (*holder, "considerations", inner, *path[4:])
    return None


def setting_at(project: Project, path: Path) -> str | None:
    """For a path into an archetype, the name by which a variant overrides it: speed, sight.range and so on."""
    if path[:1] != ("archetypes",) or len(path) < 3 or path[2] not in INHERITED_FIELDS:
        return None
    is_inner = len(path) > 3 and isinstance(get(project, path[:3]), Model)
    return f"{path[2]}.{path[3]}" if is_inner else str(path[2])


def tie_at(project: Project, home: Path) -> tuple[Path, str] | None:
    """The part whose `ties` would name the number at a path, and by which key. None if it cannot be tied that way."""
    for depth in range(len(home) - 1, 1, -1):
        holder = get(project, home[:depth])
        if not isinstance(holder, Model):
            return None
        if "ties" in specs_of(type(holder)):
            return home[:depth], ".".join(map(str, home[depth:]))
    return None


def is_formula(project: Project, path: Path) -> bool:
    holder = get(project, path[:-1])
    spec = specs_of(type(holder)).get(str(path[-1])) if isinstance(holder, Model) else None
    return spec is not None and bool(spec.hint.formula)


def _constant_at(project: Project, home: Path) -> str | None:
    if not project.constants:
        return None
    if is_formula(project, home):
        name = get(project, home).strip()
    elif tie := tie_at(project, home):
        name = get(project, tie[0]).ties.get(tie[1])
    else:
        return None
    return name if name in positions_of(project.constants) else None


def source_of(project: Project, path: Path) -> Source:
    source = _untied_source(project, path)
    constant = _constant_at(project, source.home)
    return replace(source, constant=constant) if constant else source


def _untied_source(project: Project, path: Path) -> Source:
    if is_through_archetype(path):
        for place in lineage(project, int(path[1])):
            if home := override_at(project, place, path[2:]):
                is_its_own = place == path[1]
                owner = project.archetypes[place].id
                return Source(home, archetype=owner, is_override=is_its_own, is_inherited=not is_its_own)
        return replace(_untied_source(project, path[2:]), is_inherited=True)
    if setting := setting_at(project, path):
        line = lineage(project, int(path[1]))
        place = next((each for each in line if is_own(project.archetypes[each], setting)), line[-1])
        return Source(
            home=("archetypes", place, *path[2:]),
            archetype=project.archetypes[place].id,
            is_override=place == path[1] and len(line) > 1,
            is_inherited=place != path[1],
        )
    if path[:1] == ("behaviors",) and path[2:3] == ("considerations",) and len(path) > 4 and path[4] in SHARED_FIELDS:
        shared = get(project, path[:4]).shared
        if shared in (positions := positions_of(project.shared_considerations)):
            return Source(("shared_considerations", positions[shared], *path[4:]), shared=shared)
    return Source(path)


def source_text(project: Project, path: Path) -> str:
    """Such as "Veteran's own, tied to Weapon range". It is empty for a value that is simply set where it stands."""
    source = source_of(project, path)
    words = []
    owner = find(project.archetypes, source.archetype)
    if owner and source.is_override:
        words.append(f"{owner.label()}'s own")
    elif owner and source.is_inherited:
        words.append(f"from {owner.label()}")
    if source.shared:
        words.append("shared between behaviors")
    if constant := find(project.constants, source.constant):
        words.append(f"tied to {constant.label()}")
    text = ", ".join(words)
    return text if source.is_override else text[:1].upper() + text[1:]


def overrides_made(project: Project, index: int) -> list[Path]:
    """All that an archetype sets in place of its parent or of a behavior. A curve counts as one."""
    archetype = project.archetypes[index]
    start: Path = ("archetypes", index)
    found: list[Path] = []
    if len(lineage(project, index)) > 1:
        for setting in dict.fromkeys((*archetype.overridden, *archetype.ties)):
            path = (*start, *setting.split("."))
            if path[2] in INHERITED_FIELDS and exists(project, path):
                found.append(path)
        if archetype.added_sets or archetype.removed_sets:
            found.append((*start, "sets"))
    for override in archetype.overrides:
        place = positions_of(project.behaviors).get(override.behavior)
        if place is None:
            continue
        inside = list(BEHAVIOR_SETTINGS)
        for number in range(len(project.behaviors[place].considerations)):
            inside += (("considerations", number, name) for name in CONSIDERATION_SETTINGS)
        paths = (("behaviors", place, *rest) for rest in inside)
        found += ((*start, *path) for path in paths if override_at(project, index, path))
    return found


def can_revert(project: Project, path: Path) -> bool:
    """A variant's sets can be reverted too where it only adds or removes some."""
    if source_of(project, path).is_override:
        return True
    return path[2:] == ("sets",) and bool(get(project, path[:2]).added_sets or get(project, path[:2]).removed_sets)


def inherited_from(project: Project, path: Path) -> str:
    """Whose value an archetype would have at a path, were it not for its own: "Rifleman's" or "the behavior's"."""
    ancestors = lineage(project, int(path[1]))[1:]
    if is_through_archetype(path):
        ancestors = tuple(place for place in ancestors if override_at(project, place, path[2:]))
    return f"{project.archetypes[ancestors[0]].label()}'s" if ancestors else "the behavior's"


def field_of_use(project: Project, path: Path) -> Path:
    """For the place where something is named in a tie or an override, the value that a designer would look at."""
    if path[-2:-1] == ("ties",):
        number = (*path[:-2], *str(path[-1]).split("."))
        path = number if exists(project, number) else path
    if path[2:3] != ("overrides",) or len(path) < 4:
        return path
    place = positions_of(project.behaviors).get(get(project, path[:4]).behavior)
    if place is None:
        return path
    start: Path = (*path[:2], "behaviors", place)
    rest = path[4:]
    if rest[:1] == ("considerations",) and len(rest) > 1:
        ids = [each.id for each in project.behaviors[place].considerations]
        wanted = get(project, path[:6]).consideration
        found = (*start, "considerations", ids.index(wanted), *rest[2:]) if wanted in ids else start
    else:
        found = (*start, *rest, "duration") if rest == ("cooldown",) else (*start, *rest)
    return found if exists(project, found) else found[:-1]
