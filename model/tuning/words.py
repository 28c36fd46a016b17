"""A proposal's changes, in a designer's words."""

from collections.abc import Iterable
from dataclasses import dataclass

from model.checking.gates import limit_of
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.paths import get, path_text
from model.schema.project import Project, find
from model.schema.specs import specs_of
from model.tuning.tunables import Tunable

_RANGE_ENDS = {"low": "start of range", "high": "end of range"}


@dataclass(frozen=True)
class NumberChange:
    path_text: str
    """Of its home."""
    use: Path
    """One number that it sets, through an archetype."""
    old: float
    new: float
    text: str
    """Such as "Flee: weight 1 → 1.3"."""
    reach: str
    """A sentence on the other archetypes and behaviors that it changes, or nothing."""
    consideration: Path | None
    """One that it changes, through an archetype."""


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _unit_of(project: Project, consideration: Consideration) -> str:
    read = find(project.inputs, consideration.input)
    return read.unit if read else ""


def number_name(project: Project, tunable: Tunable) -> str:
    """Such as "Flee › Is hurt: slope"."""
    use = tunable.uses[0]
    if tunable.path[0] == "constants":
        return f"The constant {get(project, tunable.path[:2]).label()}:"
    owner = get(project, use.path[:4]).label()
    if tunable.path[0] == "archetypes":
        owner = f"{get(project, tunable.path[:2]).label()}'s {owner}"
    if use.consideration is None:
        return f"{owner}: weight"
    consideration = get(project, use.path[:6])
    is_shared = tunable.path[0] == "shared_considerations"
    owner = f"{consideration.label()} (shared)" if is_shared else f"{owner} › {consideration.label()}"
    match use.key:
        case ("curve", "points", int(place), axis):
            return f"{owner}: point {place + 1}'s {'height' if axis else 'position'}"
        case ("curve", "threshold"):
            return f"{owner}: limit"
        case ("curve", str(name)):
            return f"{owner}: {specs_of(type(consideration.curve))[name].title.lower()}"
    return f"{owner}: {_RANGE_ENDS[str(use.key[0])]}"


def _amounts(before: Project, after: Project, tunable: Tunable, value: float) -> str:
    use = tunable.uses[0]
    if tunable.path[0] == "constants":
        return f"{tunable.value:g} → {value:g} {get(before, tunable.path[:2]).unit}"
    if use.key == ("curve", "threshold"):
        old, new = (get(each, use.path[:6]) for each in (before, after))
        return f"{limit_of(old):g} → {limit_of(new):g} {_unit_of(before, old)}"
    unit = _unit_of(before, get(before, use.path[:6])) if use.key[0] in _RANGE_ENDS else ""
    return f"{tunable.value:g} → {value:g} {unit}"


def _reach(project: Project, tunable: Tunable, taught: set[str | None]) -> str:
    behaviors = dict.fromkeys(get(project, use.path[:4]).label() for use in tunable.uses)
    others = dict.fromkeys(get(project, use.path[:2]).label() for use in tunable.uses if use.archetype not in taught)
    sentences = []
    if len(behaviors) > 1:
        sentences.append(f"It is used by {listed(behaviors)}.")
    if others:
        sentences.append(f"It also reaches {listed(others)}.")
    return " ".join(sentences)


def describe(before: Project, after: Project, tunable: Tunable, value: float, taught: set[str | None]) -> NumberChange:
    """`taught` holds the archetypes of the situations that are mended."""
    return NumberChange(
        path_text=path_text(before, tunable.path),
        use=tunable.uses[0].path,
        old=tunable.value,
        new=value,
        text=f"{number_name(before, tunable)} {_amounts(before, after, tunable, value)}".strip(),
        reach=_reach(before, tunable, taught),
        consideration=next((use.path[:6] for use in tunable.uses if use.consideration is not None), None),
    )
