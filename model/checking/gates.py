"""Gates: the considerations that give only 0 or 1, and so read as 'only if'. They are scored like any other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.checking.preview import is_yes_or_no
from model.checking.shapes import FALLING, RISING
from model.decision.curves import normalize, respond
from model.schema.behaviors import Consideration
from model.schema.checks import Problem
from model.schema.curves import StepCurve
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.reuse.sources import source_of

_OPPOSITES = (
    (r"^Is not ", "Is "),
    (r"^Is ", "Is not "),
    (r"^Has no ", "Has "),
    (r"^Has (an? )?", "Has no "),
    (r"^Out of ", "In "),
    (r" is not ", " is "),
    (r" is ", " is not "),
)


@dataclass(frozen=True)
class Gate:
    text: str
    wants_high: bool
    """Whether it opens on yes, or on the numbers above its limit."""
    is_yes_or_no: bool


def opposite(name: str) -> str:
    if name.startswith("Not "):
        return name[4:5].upper() + name[5:]
    for pattern, replacement in _OPPOSITES:
        if re.search(pattern, name):
            return re.sub(pattern, replacement, name, count=1)
    return f"Not {name[:1].lower()}{name[1:]}"


def limit_of(part: Consideration) -> float:
    """Where a step curve jumps, in the input's own unit."""
    assert isinstance(part.curve, StepCurve)
    return round(part.low + part.curve.threshold * (part.high - part.low), 9)


def with_limit(part: Consideration, limit: float) -> Consideration:
    """The range grows if it must, since a step at or beyond its edge could not be seen or never be reached."""
    low, high = sorted((part.low, part.high))
    if not low < limit < high:
        reach = max(limit - low, high - limit, 1.0)
        low = low if limit > low else limit - reach
        high = high if limit < high else limit + reach
    if part.low > part.high:
        low, high = high, low
    return changed(part, low=low, high=high, curve=changed(part.curve, threshold=(limit - low) / (high - low)))


def crossed_limits(project: Project) -> Iterator[Problem]:
    """A tied limit lies at the end of a range that starts at 0 or below. Its constant can be set lower still."""
    for index, behavior in enumerate(project.behaviors):
        for place, part in enumerate(behavior.considerations):
            is_at_the_end = isinstance(part.curve, StepCurve) and part.curve.threshold == 1
            if not is_at_the_end or not part.high < part.low <= 0:
                continue
            path = ("behaviors", index, "considerations", place, "high")
            constant = find(project.constants, source_of(project, path).constant)
            gate = gate_of(project, part)
            if constant and gate:
                message = (
                    f"“{constant.label()}” is below {part.low:g}, where this limit's range starts, "
                    f"which turns it round. It now reads “{gate.text}”. Under More, set From below the constant."
                )
                yield Problem("warning", path, message)


def _turned_step(part: Consideration) -> StepCurve:
    assert isinstance(part.curve, StepCurve)
    return changed(part.curve, below=part.curve.above, above=part.curve.below)


def gate_of(project: Project, part: Consideration) -> Gate | None:
    """A name that only repeats the input's is completed with what is asked of it."""
    read = find(project.inputs, part.input)
    if read is None or part.low == part.high:
        return None
    is_named = part.label() != read.label()
    if is_yes_or_no(project, read):
        no, yes = respond(part.curve, normalize(part, np.array([0.0, 1.0]))).tolist()
        if {no, yes} != {0, 1}:
            return None
        return Gate(part.label() if is_named or yes else opposite(part.label()), bool(yes), is_yes_or_no=True)
    curve = part.curve
    if not isinstance(curve, StepCurve) or {curve.below, curve.above} != {0, 1} or part.outside == "wrap":
        return None
    wants_high = (curve.above == 1) == (part.low < part.high)
    # The limit itself belongs to the right-hand side of the curve.
    relations = ("at most", "at least") if curve.above == 1 else ("below", "above")
    relation = relations[wants_high]
    limit = f"{relation} {limit_of(part):.4g} {read.unit}".strip()
    return Gate(f"{part.label()} ({limit})" if is_named else f"{part.label()} {limit}", wants_high, is_yes_or_no=False)


def turned_round(project: Project, part: Consideration) -> Consideration:
    """A gate that opens exactly where this one is shut."""
    gate = gate_of(project, part)
    read = find(project.inputs, part.input)
    assert gate and read
    name = part.name if part.label() == read.label() else opposite(part.label())
    if gate.is_yes_or_no:
        return changed(
            part, name=name, low=0.0, high=1.0, outside="clamp", curve=FALLING if gate.wants_high else RISING
        )
    return changed(part, name=name, curve=_turned_step(part))


def softened(project: Project, part: Consideration) -> Consideration:
    """What a gate requires becomes a preference: failing it halves the response."""
    gate = gate_of(project, part)
    assert gate
    if isinstance(part.curve, StepCurve):
        return changed(
            part, curve=changed(part.curve, below=max(part.curve.below, 0.5), above=max(part.curve.above, 0.5))
        )
    curve = changed(RISING, slope=0.5, y_shift=0.5) if gate.wants_high else changed(FALLING, slope=-0.5)
    return changed(part, low=0.0, high=1.0, outside="clamp", curve=curve)
