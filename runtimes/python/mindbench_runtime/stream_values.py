"""How the stream writes values: as lines, rounded, and as changes. docs/stream.md has the format."""

import json
import math
from typing import Any

from .state import State

STREAM = 1
"""The version of the format."""
LONGEST_LINE = 16 * 2**20
Json = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def line_of(message: Json) -> bytes:
    return (_encode(message) + "\n").encode("ascii")


def plain_copy(data: Any) -> Any:
    """With None for each number that is not finite. Raises TypeError or ValueError for what is not plain data."""
    return json.loads(json.dumps(data), parse_constant=lambda _word: None)


def rounded(number: float, steps: int) -> float | None:
    """To the nearest of so many steps in 1. None if it is not finite."""
    if not abs(number) < 1e9:
        return number if math.isfinite(number) else None
    count = math.floor(number * steps + 0.5)
    return count / steps if count % steps else count // steps


def told_value(state: State, kind: str, cell: Any) -> Any:
    """A game may use anything for a route, such as its points, but the stream has only names."""
    value = state.decode(kind, cell)
    if kind == "route" and not isinstance(value, str | None):
        return f"route_{int(cell) + 1}"
    return value


def without_empty(members: Json) -> Json:
    return {name: value for name, value in members.items() if value}


def change(old: Any, new: Any) -> Any:
    """What turns one value into another that differs from it."""
    if type(old) is dict and type(new) is dict:
        changed = {
            name: change(old.get(name), value) for name, value in new.items() if name not in old or old[name] != value
        }
        if lost := sorted(name for name in old if name not in new):
            changed["-"] = lost
        return changed
    # A list of plain values is shorter whole.
    if type(old) is list and type(new) is list and len(old) == len(new) and type(new[0]) in (dict, list):
        return {str(place): change(old[place], item) for place, item in enumerate(new) if old[place] != item}
    return new
