"""Any number in a project, named by a path such as behaviors.chase.weight."""

import math
import re
from collections.abc import Collection, Iterator, Mapping

from pydantic import ValidationError

from model.errors import MindbenchError, suggestion
from model.formula import tree as t
from model.schema.archetypes import Archetype
from model.schema.base import Model, Path
from model.schema.paths import get, path_text
from model.schema.project import Project
from model.schema.reuse.sources import can_override, is_through_archetype
from model.schema.reuse.values import set_values
from model.schema.reuse.variants import positions_of
from model.schema.specs import parts, specs_of

_RANGE = re.compile(r"(.+?)\.\.(.+):\s*(\d{1,5})")
_WHOLE_OR_DECIMAL_COMMA = re.compile(r"[+-]?\d+(,\d+)?")
_NOT_TUNABLE = ("sweep", "balance", "expectations", "breakpoints", "metrics", "drawn_at", "seed", "overrides")


def _is_plain_number(text: str) -> bool:
    return re.fullmatch(r"\s*-?\d+(\.\d*)?([eE][+-]?\d+)?\s*", text) is not None


def _numbers_in(holder: Model, name: str, constants: Collection[str]) -> Iterator[Path]:
    spec = specs_of(type(holder))[name]
    value = getattr(holder, name)
    if spec.shape in ("number", "whole"):
        yield (name,)
    elif spec.hint.formula in (t.NUMBER, "property"):
        if _is_plain_number(value) or value.strip() in constants:
            yield (name,)
    elif spec.shape == "point" and value:
        yield from ((name, axis) for axis in (0, 1))
    elif spec.shape == "map":
        yield from ((name, key) for key, each in value.items() if isinstance(each, float))
    elif spec.element and spec.element.shape == "point":
        yield from ((name, place, axis) for place in range(len(value)) for axis in (0, 1))


def number_paths(project: Project) -> Iterator[Path]:
    """Every number that has a field, mirrors included. `override_paths` has those that an archetype can override."""
    return _numbers_within(project, ())


def override_paths(project: Project, index: int) -> Iterator[Path]:
    """The numbers of the behaviors that an archetype has, as it has them, whether or not it overrides them."""
    for place in behaviors_run_by(project, index):
        paths = _numbers_within(project, ("archetypes", index, "behaviors", place))
        yield from (path for path in paths if can_override(path[2:]))


def behaviors_run_by(project: Project, index: int) -> list[int]:
    """The positions of those in an archetype's sets or a phase's, of their children, and of any that it overrides."""
    archetype = project.archetypes[index]
    sets = {*archetype.sets, *(name for each in project.handlers for phase in each.phases for name in phase.sets)}
    names = [name for each in project.behavior_sets if each.id in sets for name in each.behaviors]
    names += [archetype.stall_behavior or "", *(each.behavior for each in archetype.overrides)]
    positions = positions_of(project.behaviors)
    found = set[int]()
    while names:
        place = positions.get(names.pop())
        if place is not None and place not in found:
            found.add(place)
            names += project.behaviors[place].children()
    return sorted(found)


def _numbers_within(project: Project, start: Path) -> Iterator[Path]:
    constants = positions_of(project.constants)
    for path, holder in parts(get(project, start), start):
        for name, spec in specs_of(type(holder)).items():
            if spec.applies_to(holder) and not any(step in _NOT_TUNABLE for step in (*path[2:], name)):
                yield from ((*path, *rest) for rest in _numbers_in(holder, name, constants))


def resolve(project: Project, text: str) -> Path:
    """Members of a list go by id, or by position from 0."""
    path: Path = ()
    words = text.strip().split(".")
    for depth, word in enumerate(words):
        holder = get(project, path)
        steps: dict[str, str | int] = {}
        if isinstance(holder, Model | Mapping):
            steps = {name: name for name in (specs_of(type(holder)) if isinstance(holder, Model) else holder)}
            steps |= {"behaviors": "behaviors"} if isinstance(holder, Archetype) else {}
        elif isinstance(holder, tuple):
            steps = {getattr(member, "id", str(place)): place for place, member in enumerate(holder)}
            steps |= {word: int(word)} if word.isdecimal() and len(word) < 9 and int(word) < len(holder) else {}
        if word not in steps:
            whole = {".".join([*words[:depth], name, *words[depth + 1 :]]) for name in steps}
            listed = (
                f" After '{'.'.join(words[:depth])}' may come: {', '.join(list(steps)[:25])}."
                if steps and depth
                else ""
            )
            hint = suggestion(word, steps) and suggestion(text, sorted(whole))
            raise MindbenchError(
                f"'{text}' leads nowhere: there is no "
                f"'{word}'.{hint or listed or ' A path looks like behaviors.chase.weight.'}"
            )
        path = (*path, steps[word])
    nearest_part = next(
        path[:depth] for depth in range(len(path), -1, -1) if isinstance(get(project, path[:depth]), Model)
    )
    tunable = list(_numbers_within(project, nearest_part))
    if path in tunable and is_through_archetype(path) and not can_override(path[2:]):
        raise MindbenchError(
            f"'{text}' is the same for every archetype. One can have its own weights, ranks, cooldowns, ranges and "
            f"curves. Did you mean '{path_text(project, path[2:])}'?"
        )
    if path not in tunable:
        below = next((each for each in tunable if each[: len(path)] == path), None)
        hint = f" Did you mean '{path_text(project, below)}'?" if below else ""
        raise MindbenchError(f"'{text}' is not a number that can be varied.{hint}")
    return path


def _may_have_decimal_commas(text: str) -> bool:
    """For a list that is parted by commas. '1,2,4' and '0.5,1, 2' can be read only one way."""
    if "." in text or not re.search(r"\d,\d", text):
        return False
    groups = re.split(r",\s+|\s+,?\s*", text)
    pieces = [piece.strip() for piece in text.split(",")]
    is_grouped = len(groups) > 1 and all(map(_WHOLE_OR_DECIMAL_COMMA.fullmatch, groups))
    repeats_itself = len(pieces) > 3 and len(pieces) % 2 == 0 and len(set(pieces)) < len(pieces)
    has_leading_zero = re.search(r"\d,0\d", text) is not None
    return is_grouped or repeats_itself or has_leading_zero


def parse_number(text: str) -> float:
    """For a place where a comma cannot be a separator."""
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text := text.strip()):
        raise MindbenchError(
            f"'{text}' could mean two numbers. Write {text.replace(',', '')} or {text.replace(',', '.')}."
        )
    return float(text.replace(",", "."))


def _listed(text: str) -> list[float]:
    if "..." in text or "…" in text:
        raise MindbenchError(f"'{text}' has three dots. A range has two, as in 1..3:3, or 0..0.5:3 for fractions.")
    if spaced := _RANGE.fullmatch(text):
        low = parse_number(spaced[1])
        high = parse_number(spaced[2])
        count = int(spaced[3])
        return [float(f"{low + (high - low) * step / max(count - 1, 1):.12g}") for step in range(count)]
    if ";" in text:
        return [parse_number(each) for each in text.removesuffix(";").split(";")]
    if _may_have_decimal_commas(text):
        raise MindbenchError(
            f"In '{text}', a comma could be a decimal mark or could part two numbers. "
            "Write decimals with a point, as in 0.5, 1.5, or put semicolons between the numbers, as in 0,5; 1,5."
        )
    return [float(each) for each in text.split(",")]


def parse_values(text: str) -> tuple[float, ...]:
    try:
        values = _listed(text.strip().replace("−", "-"))
    except ValueError:
        values = []
    if not values or not all(map(math.isfinite, values)):
        raise MindbenchError(f"'{text}' is not a list of numbers. Write 0.5, 1, 2 or, for five even steps, 0..1:5.")
    return tuple(dict.fromkeys(values))


def with_numbers(project: Project, numbers: Mapping[Path, float]) -> Project:
    """Each number gets just the value given: one that is tied to a constant is untied, and leaves that as it is."""
    # An override of a curve starts from the curve in force, so the others go first.
    for path, number in sorted(numbers.items(), key=lambda pair: is_through_archetype(pair[0])):
        try:
            project = set_values(project, {path: number}, tied="untie")
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Value error, ").replace("Input should", "It must")
            raise MindbenchError(f"'{path_text(project, path)}' cannot be {number:g}. {reason}.") from None
    return project
