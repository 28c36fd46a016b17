"""The values that are tried for a number: ones that a person would type, and that turn no curve round."""

import math
from functools import lru_cache

import numpy as np
from pydantic import ValidationError

from model.decision.curves import respond
from model.schema.base import FAR, Path
from model.schema.behaviors import Consideration
from model.schema.curves import Curve, StepCurve
from model.schema.paths import get, put
from model.tuning.tunables import Tunable

_X = np.linspace(0, 1, 41)
_STEPS = (1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 30, 40, 80)
_RATIOS = (1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3, 4, 6, 10, 30, 100, 1000)
_STEPS_IN_A_SCALE = 20
_STEPS_BETWEEN = 12


def _round_step(most: float) -> float:
    """The largest of 1, 2, 5, 10 and so on that is no larger."""
    power = 10.0 ** math.floor(math.log10(most) + 1e-9)
    return max(each * power for each in (1, 2, 5) if each * power <= most * (1 + 1e-8))


def _typed(value: float, digits: int = 12) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def usual_step(tunable: Tunable, near: float) -> float:
    return _round_step((tunable.scale or abs(near)) / _STEPS_IN_A_SCALE)


def coarse_values(tunable: Tunable) -> list[float]:
    """In order, with its own value among them. They lie close together near that, and reach far."""
    if tunable.scale:
        step = usual_step(tunable, tunable.value)
        stride = tunable.scale / _STEPS_IN_A_SCALE
        near = [tunable.value + side * count * stride for count in _STEPS for side in (-1, 1)]
        values = {_typed(round(each / step) * step) for each in near}
    else:
        values = {_typed(tunable.value * ratio**side, 2) for ratio in _RATIOS for side in (-1, 1)}
    return sorted(each for each in values | {tunable.value} if abs(each) <= FAR)


def values_between(low: float, high: float, least_step: float = 0.0) -> list[float]:
    if high <= low:
        return []
    step = max(_round_step((high - low) / _STEPS_BETWEEN * 2), least_step)
    return [_typed(count * step) for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def rounder_values(tunable: Tunable, value: float) -> list[float]:
    """Those beside a value that have fewer digits than it, the roundest first, and then the least moved."""
    if value in coarse_values(tunable):
        return []
    values: list[float] = []
    step = usual_step(tunable, value)
    while _typed(round(value / step) * step) != value and step > abs(value) * 1e-9:
        sides = (_typed(to_whole(value / step) * step) for to_whole in (math.floor, math.ceil))
        values += sorted(sides, key=lambda each: movement(tunable, each))
        step = 10.0 ** math.ceil(math.log10(step) - 1 - 1e-9)
    return list(dict.fromkeys(values))


def movement(tunable: Tunable, value: float) -> float:
    if tunable.scale:
        return abs(value - tunable.value) / tunable.scale
    return abs(math.log(value / tunable.value))


@lru_cache(maxsize=8192)
def _course(curve: Curve) -> tuple[bool, ...]:
    """The ways that a curve goes, from left to right: True for up."""
    rises = np.diff(respond(curve, _X))
    ups = rises[np.abs(rises) > 1e-9] > 0
    return (*ups[:1].tolist(), *ups[1:][ups[1:] != ups[:-1]].tolist())


@lru_cache(maxsize=8192)
def _curve_with(curve: Curve, key: Path, value: float) -> Curve | None:
    try:
        new = put(curve, key, value)
    except ValidationError:
        return None
    if isinstance(new, StepCurve) and not 0 < new.threshold < 1:
        return None
    if key[0] == "points" and not 0 <= value <= 1:
        return None
    is_turned = key == ("slope",) and value * get(curve, key) <= 0
    return None if is_turned or _course(new) != _course(curve) else new


def varied(consideration: Consideration, key: Path, value: float) -> Consideration | None:
    """None if the value would turn it round, flatten it or bend it into another shape."""
    if value == get(consideration, key):
        return consideration
    if key[0] == "curve":
        curve = _curve_with(consideration.curve, key[1:], value)
        return consideration.model_copy(update={"curve": curve}) if curve else None
    new = consideration.model_copy(update={str(key[0]): value})
    return new if (new.high - new.low) * (consideration.high - consideration.low) > 0 else None
