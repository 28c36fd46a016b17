"""What the groups of a runtime's calls share."""

import math

from .config import Config
from .state import State


class Calls:
    """A group of the calls of `Runtime`.

    config: what the designer authored, which runtimes can share.
    state: all that changes as the game goes on. A reload replaces both.
    """

    config: Config
    state: State


def finite(what: str, number: float) -> float:
    if not -math.inf < number < math.inf:
        raise ValueError(f"{what} must be a finite number, not {number}.")
    return float(number)


def count(what: str, number: int) -> int:
    if not (0 <= number < 2**30 and number % 1 == 0):
        raise ValueError(f"{what} must be a whole number, zero or more, not {number}.")
    return int(number)
