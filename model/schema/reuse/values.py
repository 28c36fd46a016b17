"""Setting, reverting, tying and untying any value, wherever it comes from. Each gives a resolved project."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeAlias

from pydantic import ValidationError

from model.errors import MindbenchError
from model.schema import edits
from model.schema.base import Model, Path
from model.schema.constants import Constant
from model.schema.overrides import BehaviorOverride, ConsiderationOverride
from model.schema.paths import changed, get, path_text, place_text, put
from model.schema.project import Project, find
from model.schema.reuse.resolving import resolved
from model.schema.reuse.sources import (
    Source,
    can_override,
    is_formula,
    is_through_archetype,
    overrides_made,
    setting_at,
    source_of,
    source_text,
    tie_at,
)
from model.schema.reuse.ties import all_ties
from model.schema.reuse.variants import BEHAVIOR_SETTINGS, CONSIDERATION_SETTINGS, positions_of
from model.schema.specs import specs_of

__all__ = ["Source", "overrides_made", "source_of", "source_text"]

WhenTied: TypeAlias = Literal["refuse", "untie", "constant"]
"""What setting a tied number does: raise MindbenchError, set that number alone, or set its constant."""


def value_at(project: Project, path: Path) -> Any:
    """The value in force. A formula that is one number, or one constant, gives that number."""
    value = get(resolved(project), path)
    if not (isinstance(value, str) and is_formula(project, path)):
        return value
    if constant := find(project.constants, value.strip()):
        return constant.value
    try:
        return float(value)
    except ValueError:
        return value


def set_values(project: Project, values: Mapping[Path, Any], tied: WhenTied = "refuse") -> Project:
    """A value that an archetype inherits becomes its override, and one of a shared consideration is set for all.

    Raises pydantic's ValidationError for a value that its field cannot hold.
    """
    before = project
    # An override starts from the value in force, so the others go first.
    for is_override in (False, True):
        project = resolved(project, before)
        for path, value in values.items():
            if is_through_archetype(path) == is_override:
                project = _with_value(project, path, value, tied)
    project = resolved(project, before)
    require_constants_fit(before, project)
    return project


def put_in_force(project: Project, path: Path, value: Any) -> Project:
    """`put`, for a path through an archetype. Only what differs is overridden, and a tied number sets its constant."""
    return set_values(project, dict(_differing(path, get(project, path), value)), tied="constant")


def _differing(path: Path, old: Any, new: Any) -> Iterator[tuple[Path, Any]]:
    if isinstance(old, Model) and type(old) is type(new):
        for name, value in vars(new).items():
            yield from _differing((*path, name), getattr(old, name), value)
    elif old != new:
        yield path, new


def _with_value(project: Project, path: Path, value: Any, tied: WhenTied) -> Project:
    project = _made_own(project, path)
    source = source_of(project, path)
    if source.constant and tied == "constant":
        return put(project, ("constants", positions_of(project.constants)[source.constant], "value"), value)
    if source.constant and tied == "refuse":
        raise MindbenchError(
            f"'{path_text(project, path)}' is tied to the constant '{source.constant}'. "
            f"Change constants.{source.constant}.value, or untie it first."
        )
    if is_formula(project, source.home) and not isinstance(value, str):
        value = f"{value:.12g}"
    return put(_without_ties(project, source.home), source.home, value)


def require_constants_fit(before: Project, after: Project) -> None:
    """Refuses a new value of a constant that some number tied to it cannot hold, such as a cooldown below zero."""
    if before.constants == after.constants:
        return
    old = {each.id: each.value for each in before.constants}
    changed_values = {each.id: each.value for each in after.constants if old.get(each.id) != each.value}
    for each in all_ties(after, constants=changed_values):
        if each.value in (None, changed_values[each.constant]):
            continue
        if reason := why_unfit(after, each.path, changed_values[each.constant]):
            raise MindbenchError(f"{place_text(after, each.path)} is tied to '{each.constant}', and {reason}")


def why_unfit(project: Project, path: Path, value: float) -> str:
    """The end of a sentence on why the field at a path cannot hold a number, or nothing if it can."""
    try:
        put(get(project, path[:-1]), path[-1:], value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "It must").replace("a valid integer", "whole")
        return f"cannot be {value:g}. {reason}."
    return ""


def _made_own(project: Project, path: Path) -> Project:
    """Turns a value that an archetype inherits into an override with the same value."""
    if not source_of(project, path).is_inherited:
        return project
    if setting := setting_at(project, path):
        return edits.append(project, (*path[:2], "overridden"), setting)
    if not can_override(path[2:]):
        raise MindbenchError(
            f"An archetype cannot have its own {place_text(project, path[2:])}. "
            "It can have its own weights, ranks, cooldowns, ranges and curves."
        )
    behavior = get(project, path[:4])
    (project, holder) = _with_member(project, (*path[:2], "overrides"), BehaviorOverride(behavior=behavior.id))
    if path[4:] in BEHAVIOR_SETTINGS:
        return put(project, (*holder, BEHAVIOR_SETTINGS[path[4:]]), get(behavior, path[4:]))
    consideration = get(behavior, path[4:6])
    blank = ConsiderationOverride(consideration=consideration.id)
    (project, holder) = _with_member(project, (*holder, "considerations"), blank)
    return put(project, (*holder, path[6]), get(consideration, path[6:7]))


def _with_member(project: Project, pool: Path, blank: Model) -> tuple[Project, Path]:
    """Finds the override for the same thing as a blank one, or else adds that."""
    names = [getattr(each, blank.identified_by) for each in get(project, pool)]
    name = getattr(blank, blank.identified_by)
    if name in names:
        return project, (*pool, names.index(name))
    return edits.append(project, pool, blank), (*pool, len(names))


def _without_ties(project: Project, home: Path) -> Project:
    """Unties the number at a path, or all those within the part at it."""
    found = tie_at(project, home)
    if found is None:
        return project
    (holder, key) = found
    ties = get(project, holder).ties
    kept = {name: constant for name, constant in ties.items() if not f"{name}.".startswith(f"{key}.")}
    return project if len(kept) == len(ties) else put(project, (*holder, "ties"), kept)


def revert(project: Project, path: Path) -> Project:
    """Lets an archetype inherit a value again. A number of a curve takes the whole curve with it."""
    source = source_of(project, path)
    if setting := setting_at(project, path):
        variant = get(project, path[:2])
        if not (source.is_override or setting == "sets"):
            return project
        whole = setting.partition(".")[0]
        setting = whole if whole in variant.overridden else setting
        kept = tuple(each for each in variant.overridden if not f"{each}.".startswith(f"{setting}."))
        lists = {"added_sets": (), "removed_sets": ()} if setting == "sets" else {}
        project = put(project, path[:2], changed(variant, overridden=kept, **lists))
        return resolved(_without_ties(project, (*path[:2], *setting.split("."))))
    if not source.is_override:
        return project
    home = source.home[:7]
    project = put(_without_ties(project, home), home, None)
    return put(project, (*path[:2], "overrides"), _without_blanks(get(project, path[:2]).overrides))


def _without_blanks(overrides: tuple[BehaviorOverride, ...]) -> tuple[BehaviorOverride, ...]:
    def is_used(each: ConsiderationOverride) -> bool:
        return any(getattr(each, name) is not None for name in CONSIDERATION_SETTINGS)

    trimmed = (changed(each, considerations=tuple(filter(is_used, each.considerations))) for each in overrides)
    return tuple(each for each in trimmed if each != BehaviorOverride(behavior=each.behavior))


def can_tie(project: Project, path: Path) -> bool:
    """True for the numbers of behaviors, considerations and archetypes, and for a formula that is one number."""
    if type(value_at(project, path)) not in (int, float):
        return False
    if is_through_archetype(path) and not can_override(path[2:]):
        return False
    return is_formula(project, path) or tie_at(project, path) is not None


def tie(project: Project, path: Path, constant_id: str) -> Project:
    """The number takes the constant's value, and follows it from now on."""
    constant = find(project.constants, constant_id)
    if constant is None:
        raise MindbenchError(f"There is no constant '{constant_id}'.")
    if not can_tie(project, path):
        raise MindbenchError(f"{place_text(project, path)} cannot be tied to a constant.")
    if is_formula(project, path):
        return put(project, path, constant_id)
    project = _made_own(resolved(project), path)
    home = source_of(project, path).home
    if reason := why_unfit(project, home, constant.value):
        raise MindbenchError(f"{place_text(project, path)} {reason}")
    found = tie_at(project, home)
    assert found
    return resolved(put(project, (*found[0], "ties", found[1]), constant_id))


def untie(project: Project, path: Path) -> Project:
    """The number keeps the value that it has."""
    if source_of(project, path).constant is None:
        return project
    return set_values(project, {path: value_at(project, path)}, tied="untie")


def unit_at(project: Project, path: Path) -> str:
    """That of a field, which for the ends of a range is its input's."""
    holder = get(project, path[:-1])
    if path[-1] in ("low", "high") and (read := find(project.inputs, getattr(holder, "input", None))):
        return read.unit
    return specs_of(type(holder))[str(path[-1])].hint.unit if isinstance(holder, Model) else ""


def make_constant(project: Project, path: Path, name: str) -> Project:
    """Adds a constant with the number's value and unit, and ties the number to it."""
    if not can_tie(project, path):
        raise MindbenchError(f"{place_text(project, path)} cannot be tied to a constant.")
    value = float(value_at(project, path))
    constant: Any = edits.new_part(
        project, ("constants",), Constant, name=name, value=value, unit=unit_at(project, path)
    )
    return tie(edits.append(project, ("constants",), constant), path, constant.id)
