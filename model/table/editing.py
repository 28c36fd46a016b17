"""Many numbers edited at once. Either all of the edits are made, or each one that cannot be is explained."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeAlias

from pydantic import ValidationError

from model.errors import MindbenchError
from model.schema.base import Path
from model.schema.paths import changed, get, put
from model.schema.project import Project, find
from model.schema.properties import NumberProperty
from model.schema.reuse import values
from model.schema.reuse.variants import lineage
from model.table.cells import cell_at, field_of, is_of_a_type, options_at
from model.table.notation import is_same, number_text
from model.table.settings import with_settings


@dataclass(frozen=True)
class Tie:
    constant: str


@dataclass(frozen=True)
class Revert:
    """Back to what is inherited."""


@dataclass(frozen=True)
class Option:
    """For a type's property that is not a number."""

    value: bool | str


Edit: TypeAlias = float | Tie | Revert | Option
_SOURCES = ("constants", "properties", "shared_considerations")
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most"}


class Refused(MindbenchError):
    def __init__(self, reasons: Mapping[Path, str]) -> None:
        super().__init__(next(iter(reasons.values())))
        self.reasons = reasons


def with_edits(project: Project, edits: Mapping[Path, Edit]) -> Project:
    """What others follow is edited first. One that then has the wanted value already goes on following.

    So doubling a parent's speed and its variant's together makes no override. A number that is given the value it has
    is not edited, and so goes along with whatever it follows. Raises `Refused`.
    """
    edits = {path: edit for path, edit in edits.items() if _changes(project, path, edit)}
    numbers = {path: edit for path, edit in edits.items() if isinstance(edit, float)}
    reasons = dict(_disagreements(project, numbers)) | dict(_out_of_bounds(project, numbers))
    turns = {path: _turn(project, path) for path in edits if path not in reasons}
    edited = project
    for _turn_number, paths in groupby(sorted(turns, key=turns.__getitem__), turns.__getitem__):
        some = {path: edits[path] for path in paths if _changes(edited, path, edits[path])}
        edited = _attempt(edited, some, reasons)
    reasons |= _misfits(project, edited, [path for path in numbers if path not in reasons])
    if reasons:
        raise Refused({path: reasons[path] for path in edits if path in reasons})
    return edited


def _changes(project: Project, path: Path, edit: Edit) -> bool:
    if isinstance(edit, Option):
        return options_at(project, path).get(cell_at(project, path).text) != edit.value
    if not isinstance(edit, float):
        return True
    present = cell_at(project, path).number
    return present is None or number_text(edit) != number_text(present)


def _turn(project: Project, path: Path) -> tuple[int, int]:
    """Constants come before what is tied to them, behaviors before archetypes, and parents before their children."""
    if path[0] in _SOURCES:
        return 0, _SOURCES.index(str(path[0]))
    if path[0] == "types":
        return 2, len(project.lineage(get(project, path[:2]).id))
    if path[0] == "archetypes":
        return 2, len(lineage(project, int(path[1])))
    return 1, 0


def _disagreements(project: Project, numbers: Mapping[Path, float]) -> Iterator[tuple[Path, str]]:
    """A shared consideration is in many rows, and is one thing."""
    by_home: dict[Path, list[Path]] = defaultdict(list)
    for path in numbers:
        if project.shared_considerations and path[0] in ("behaviors", "shared_considerations"):
            by_home[values.source_of(project, path).home].append(path)
    for paths in by_home.values():
        given = sorted({numbers[path] for path in paths})
        if not is_same(given[0], given[-1]):
            both = f"{number_text(given[0])} and {number_text(given[-1])}"
            yield from ((path, f"This consideration is shared, so it cannot have both {both}.") for path in paths)


def _reason(error: ValidationError) -> str:
    fault = error.errors()[0]
    for key, words in _BOUNDS.items():
        if key in fault.get("ctx", {}):
            return f"It must be {words} {number_text(fault['ctx'][key])}."
    if fault["type"] == "int_type":
        return "It must be a whole number."
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "It must")
    return f"{message[0].upper()}{message[1:]}."


def _by_field(project: Project, numbers: Mapping[Path, float]) -> Iterator[tuple[list[Path], Path, Any]]:
    """The numbers of each field, the field and its new value. A curve's points may have to pass each other."""
    by_field: dict[Path, list[Path]] = defaultdict(list)
    for path in numbers:
        holder_path, _holder, spec = field_of(path, project)
        by_field[(*holder_path, spec.name)].append(path)
    for field, paths in by_field.items():
        value = get(project, field)
        for path in paths:
            # The amount of an effect, for one, is a formula.
            number = number_text(numbers[path]) if isinstance(value, str) else numbers[path]
            value = put(value, path[len(field) :], number)
        yield paths, field, value


def _out_of_bounds(project: Project, numbers: Mapping[Path, float]) -> Iterator[tuple[Path, str]]:
    for paths, where, value in _by_field(project, numbers):
        try:
            put(get(project, where[:-1]), where[-1:], value)
        except ValidationError as error:
            yield from ((path, f"It cannot be {number_text(numbers[path])}. {_reason(error)}") for path in paths)


def _attempt(project: Project, edits: Mapping[Path, Edit], reasons: dict[Path, str]) -> Project:
    """What is refused here is rare, such as a constant that is tied to a cooldown and made negative."""
    try:
        return _made(project, edits)
    except (MindbenchError, ValidationError) as error:
        paths = list(edits)
        if len(paths) == 1:
            reasons[paths[0]] = _reason(error) if isinstance(error, ValidationError) else str(error)
            return project
    for half in (paths[: len(paths) // 2], paths[len(paths) // 2 :]):
        project = _attempt(project, {path: edits[path] for path in half}, reasons)
    return project


def _made(project: Project, edits: Mapping[Path, Edit]) -> Project:
    numbers = {path: edit for path, edit in edits.items() if isinstance(edit, float)}
    if numbers:
        settings = {where: value for _paths, where, value in _by_field(project, numbers)}
        project = with_settings(project, settings)
    for path, edit in edits.items():
        if isinstance(edit, Revert):
            project = _reverted(project, path)
        elif isinstance(edit, Option):
            project = put(project, path, edit.value)
        elif isinstance(edit, Tie):
            if not can_tie(project, path):
                raise MindbenchError("This number cannot be tied to a constant.")
            project = values.tie(project, path, edit.constant)
    return project


def copy_of(project: Project, path: Path) -> Edit | None:
    """The edit that makes another cell like this one. What is tied passes its tie on."""
    cell = cell_at(project, path)
    options = options_at(project, path)
    if cell.text in options:
        return Option(options[cell.text])
    constant = values.source_of(project, path).constant if cell.link else None
    return Tie(constant) if constant else cell.number


def can_tie(project: Project, path: Path) -> bool:
    return not is_of_a_type(path) and values.can_tie(project, path)


def can_revert(project: Project, path: Path) -> bool:
    origin = cell_at(project, path).origin
    return origin == "override" or (is_of_a_type(path) and origin != "inherited")


def _reverted(project: Project, path: Path) -> Project:
    if not can_revert(project, path):
        if cell_at(project, path).origin == "inherited":
            return project
        raise MindbenchError("This number overrides nothing, so there is nothing to go back to.")
    if not is_of_a_type(path):
        return values.revert(project, path)
    kind = get(project, path[:2])
    name = str(path[2])
    left = {key: value for key, value in getattr(kind, name).items() if key != path[3]} if len(path) > 3 else None
    return put(project, path[:2], changed(kind, **{name: left}))


def _misfits(before: Project, after: Project, paths: list[Path]) -> dict[Path, str]:
    """What depends on other numbers, and so is known only when all are in place."""
    reasons = {}
    for path in paths:
        _path, holder, spec = field_of(path, after)
        known = field_of(path, before)[1].errors()
        if errors := [error for error in holder.errors() if error not in known]:
            reasons[path] = errors[0][1]
        declared = find(after.properties, str(path[-1])) if spec.name == "values" else None
        if isinstance(holder, NumberProperty) and spec.name == "default":
            declared = holder
        number = cell_at(after, path).number
        if not (isinstance(declared, NumberProperty) and declared.bounded and number is not None):
            continue
        if not declared.minimum <= number <= declared.maximum:
            span = f"from {number_text(declared.minimum)} to {number_text(declared.maximum)}"
            reasons[path] = f"It cannot be {number_text(number)}. The property '{declared.label()}' runs {span}."
    return reasons
