"""The bounds that a formula can be shown to stay within, without running it."""

import math
from collections.abc import Mapping
from typing import TypeAlias

from model.formula.tree import BOOLEAN, Node

Interval: TypeAlias = tuple[float, float]
ANY: Interval = (-math.inf, math.inf)
_POSITIVE = (
    "distance",
    "path_length",
    "age",
    "time_unseen",
    "time",
    "since_ran",
    "running_for",
    "phase_time",
    "count_over",
    "abs",
    "sqrt",
    "exp",
)
_FIXED: dict[str, Interval] = {
    **dict.fromkeys(_POSITIVE, (0.0, math.inf)),
    **dict.fromkeys(("confidence", "random", "explored"), (0.0, 1.0)),
    **dict.fromkeys(("angle", "flank_angle"), (0.0, 180.0)),
    "height_at": (0.0, 9.0),
}


def interval_of(node: Node, fields: Mapping[str, Interval]) -> Interval:
    if node.op == "constant" and isinstance(node.value, float):
        return node.value, node.value
    if node.type == BOOLEAN:
        return 0.0, 1.0
    if node.op == "field":
        return fields.get(str(node.value), ANY)
    if node.op in _FIXED:
        return _FIXED[node.op]
    match node.op, [interval_of(arg, fields) for arg in node.args]:
        case "negate", [(low, high)]:
            return -high, -low
        case "add", [(a, b), (c, d)]:
            return a + c, b + d
        case "subtract", [(a, b), (c, d)]:
            return a - d, b - c
        case "multiply", [first, second]:
            return _product(first, second)
        case "divide", [first, (c, d)] if c > 0 or d < 0:
            return _product(first, (1 / d, 1 / c))
        case "min", [(a, b), (c, d)]:
            return min(a, c), min(b, d)
        case "max", [(a, b), (c, d)]:
            return max(a, c), max(b, d)
        case "clamp", [(a, b), (c, d), (e, f)]:
            return min(max(a, c), e), min(max(b, d), f)
        case "if", [_, (a, b), (c, d)]:
            return min(a, c), max(b, d)
        case "min_over" | "max_over" | "mean_over", [_, each, _]:
            return each
    return ANY


def _product(first: Interval, second: Interval) -> Interval:
    corners = [a * b if a and b else 0.0 for a in first for b in second]
    return min(corners), max(corners)
