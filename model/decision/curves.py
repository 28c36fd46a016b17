"""Response curves: from a normalized input to a response between 0 and 1."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from model.arrays import Array
from model.schema.behaviors import Consideration
from model.schema.curves import Curve, PointsCurve, ShapedCurve, StepCurve

_SHAPES: dict[str, tuple[str, Callable[[Array, float, float], Any]]] = {
    "linear": ("m·u + b", lambda u, m, k: m * u),
    "polynomial": ("m·u^k + b", lambda u, m, k: m * _power(u, k)),
    "logistic": ("m / (1 + e^(−10k(u − 0.5))) + b", lambda u, m, k: m / (1 + np.exp(-10 * k * (u - 0.5)))),
    "logit": ("m·ln(u / (1 − u)) / 5 + 0.5 + b", lambda u, m, k: m * np.log(u / (1 - u)) / 5 + 0.5),
    "normal": ("m·e^(−30k(u − 0.5)²) + b", lambda u, m, k: m * np.exp(-30 * k * np.square(u - 0.5))),
    "sine": ("0.5·m·sin(2πu) + 0.5 + b", lambda u, m, k: 0.5 * m * np.sin(2 * np.pi * u) + 0.5),
}
"""Each shape's equation, and its value before the shift up, given u = x − c, the slope and the exponent."""


def _power(base: Array, exponent: float) -> Any:
    # The general power is many times slower for a negative base.
    if exponent == 2:
        return base * base
    if exponent.is_integer():
        size = np.abs(base) ** exponent
        return size if exponent % 2 == 0 else np.copysign(size, base)
    return base**exponent


@lru_cache(maxsize=256)
def _spline(curve: PointsCurve) -> Any:
    from scipy.interpolate import PchipInterpolator  # Slow to import, and most projects never need it.

    return PchipInterpolator(*zip(*curve.points, strict=True))


def unbounded(curve: Curve, x: Array) -> Array:
    """The curve before it is held to [0, 1], as a new array; NaN where it is undefined."""
    if isinstance(curve, StepCurve):
        return np.asarray(np.where(x >= curve.threshold, curve.above, curve.below) + x * 0)
    if isinstance(curve, PointsCurve):
        xs, ys = zip(*curve.points, strict=True)
        return np.asarray(_spline(curve)(np.clip(x, xs[0], xs[-1])) if curve.smooth else np.interp(x, xs, ys))
    u = x - curve.x_shift if curve.x_shift else x
    exponent = vars(curve).get("exponent", 1.0)
    y = np.asarray(_SHAPES[curve.kind][1](u, curve.slope, exponent))
    # Any number to the power 0 is 1, even an unknown one.
    y += curve.y_shift + (x * 0 if exponent == 0 else 0)
    return y


@np.errstate(all="ignore")
def respond(curve: Curve, x: Array) -> Array:
    y = unbounded(curve, x)
    if vars(curve).get("zero_at_infinity"):
        y[y == np.inf] = 0.0
    return np.asarray(np.minimum(np.fmax(y, 0.0, out=y), 1.0, out=y))


def normalize(consideration: Consideration, raw: Array) -> Array:
    """NaN for an empty range."""
    span = consideration.high - consideration.low
    x = np.asarray((raw - consideration.low if consideration.low else raw) / (span or np.nan))
    if consideration.outside == "extend":
        return x
    if consideration.outside == "wrap":
        return np.asarray(x - np.floor(x))
    return np.minimum(np.maximum(x, 0.0, out=x), 1.0, out=x)


def equation(curve: Curve) -> str:
    if isinstance(curve, ShapedCurve):
        return f"y = {_SHAPES[curve.kind][0]},  u = x − c"
    return ""


@np.errstate(all="ignore")
def reaches_infinity(curve: Curve) -> bool:
    return bool((unbounded(curve, np.linspace(0, 1, 201)) == np.inf).any())


def undefined_span(curve: Curve) -> tuple[float, float] | None:
    """The first and last x in [0, 1] at which the curve has no value, if there are any."""
    if not isinstance(curve, ShapedCurve):
        return None
    x = np.linspace(0, 1, 201)
    with np.errstate(all="ignore"):
        undefined = x[np.isnan(unbounded(curve, x))]
    return (float(undefined[0]), float(undefined[-1])) if len(undefined) else None
