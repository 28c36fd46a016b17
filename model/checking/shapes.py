"""Curves named by what they mean for one input, such as 'The closer the better'."""

from dataclasses import dataclass

import numpy as np

from model.decision.curves import respond
from model.schema import curves as c
from model.schema.behaviors import Consideration


@dataclass(frozen=True)
class _Ends:
    """Words for the two ends of a range."""

    low: str
    lower: str
    high: str
    higher: str


_ENDS_BY_UNIT = {
    "m": _Ends("close", "closer", "far", "farther"),
    "s": _Ends("short", "shorter", "long", "longer"),
    "°": _Ends("narrow", "narrower", "wide", "wider"),
}
_USUAL_ENDS = _Ends("low", "lower", "high", "higher")
_X = np.linspace(0, 1, 41)
RISING = c.LinearCurve()
FALLING = c.LinearCurve(slope=-1, y_shift=1)
YES_OR_NO_SHAPES: dict[str, c.Curve] = {
    "Must be so": RISING,
    "Must not be so": FALLING,
    "Better if so": c.LinearCurve(slope=0.5, y_shift=0.5),
    "Better if not": c.LinearCurve(slope=-0.5, y_shift=1),
}


def shapes_for(unit: str, is_yes_or_no: bool = False, is_reversed: bool = False) -> dict[str, c.Curve]:
    """A range is reversed if it runs from high to low."""
    if is_yes_or_no:
        return YES_OR_NO_SHAPES
    ends = _ENDS_BY_UNIT.get(unit, _USUAL_ENDS)
    left, right = ("below", "above")
    if is_reversed:
        ends = _Ends(low=ends.high, lower=ends.higher, high=ends.low, higher=ends.lower)
        left, right = right, left
    return {
        f"The {ends.lower} the better": FALLING,
        f"The {ends.higher} the better": RISING,
        f"Needs to be very {ends.low}": c.PolynomialCurve(exponent=4, x_shift=1),
        f"Needs to be very {ends.high}": c.PolynomialCurve(exponent=4),
        f"Fine unless very {ends.high}": c.PolynomialCurve(slope=-1, exponent=4, y_shift=1),
        f"Fine unless very {ends.low}": c.PolynomialCurve(slope=-1, exponent=4, x_shift=1, y_shift=1),
        f"Mostly when {ends.low}": c.LogisticCurve(slope=-1, y_shift=1),
        f"Mostly when {ends.high}": c.LogisticCurve(),
        f"A little better when {ends.low}": c.LinearCurve(slope=-0.5, y_shift=1),
        f"A little better when {ends.high}": c.LinearCurve(slope=0.5, y_shift=0.5),
        f"Only {left}…": c.StepCurve(below=1, above=0),
        f"Only {right}…": c.StepCurve(),
        "Best in the middle": c.NormalCurve(),
        "Worst in the middle": c.NormalCurve(slope=-1, y_shift=1),
    }


def meaning_of(part: Consideration, unit: str, is_yes_or_no: bool) -> str:
    """The name of its preset, or else of the way that it goes."""
    shapes = shapes_for(unit, is_yes_or_no, part.low > part.high)
    names = {curve: name for name, curve in shapes.items()}
    curve = part.curve
    if isinstance(curve, c.StepCurve):
        curve = curve.model_copy(update={"threshold": c.StepCurve().threshold})
    if curve in names:
        return names[curve]
    heights = respond(part.curve, _X[[0, -1]] if is_yes_or_no else _X)
    rises = np.diff(heights)
    ways = np.sign(rises[np.abs(rises) > 1e-6])
    if not len(ways):
        return "Always the same"
    if is_yes_or_no:
        return "Better if so" if (ways[0] > 0) == (part.low < part.high) else "Better if not"
    turns = np.count_nonzero(np.diff(ways))
    if turns == 0:
        return names[RISING if ways[0] > 0 else FALLING]
    if turns == 1:
        return "Best in between" if ways[0] > 0 else "Worst in between"
    return "Up and down"
