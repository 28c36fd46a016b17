"""The score formula, from raw inputs to a score. It needs no world, so whatever tries other numbers uses it too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array
from model.decision.curves import normalize, respond
from model.schema.behaviors import Behavior, Consideration

_ALL_KNOWN = np.zeros((), bool)


@dataclass(frozen=True)
class ConsiderationScores:
    """One consideration, from input to factor. Each array broadcasts to (agents, targets).

    The stages between are worked out again for whoever looks, since keeping them would overflow the processor's cache.
    """

    consideration: Consideration
    raw: Array
    was_unknown: Array
    compensated: Array

    @cached_property
    @np.errstate(all="ignore")
    def normalized(self) -> Array:
        return normalize(self.consideration, self.raw)

    @cached_property
    def response(self) -> Array:
        return respond(self.consideration.curve, self.normalized)


def compensate(response: Array, count: int, rule: str) -> Array:
    """Raises a response, so that a behavior does not score less merely for having many considerations."""
    if rule == "product" or count == 1:
        return response
    if rule == "geometric_mean":
        return np.asarray(response ** (1 / count))
    made_up = np.asarray(1 - response)
    made_up *= 1 - 1 / count
    made_up *= response
    made_up += response
    return made_up


def weigh(behavior: Behavior, inputs: Sequence[tuple[Array, Array]], rule: str) -> list[ConsiderationScores]:
    """Each input is a consideration's raw value, and whether that stands in for an unknown one."""
    weighed = []
    for consideration, (raw, was_unknown) in zip(behavior.considerations, inputs, strict=True):
        response = respond(consideration.curve, normalize(consideration, raw))
        weighed.append(ConsiderationScores(consideration, raw, was_unknown, compensate(response, len(inputs), rule)))
    return weighed


def factors_for(behavior: Behavior, raws: Iterable[Array], rule: str) -> list[Array]:
    """Each consideration's factor, for raw values that are all known."""
    return [each.compensated for each in weigh(behavior, [(raw, _ALL_KNOWN) for raw in raws], rule)]


def utility(
    weight: Array | float, factors: Iterable[Array], attraction: Array | float = 0.0, momentum: Array | float = 1.0
) -> Array:
    """The score. It has at least two axes."""
    product = np.ones((1, 1))
    # In the order given, so that the rounding does not depend on who else is being scored.
    for factor in factors:
        product = product * factor
    return (weight + attraction) * momentum * product


def evened(scores: Array) -> Array:
    """Rounded to 36 bits, for places. Those that mirror each other then tie, on any machine and in any runtime."""
    spread = scores * (2**17 + 1)
    return np.asarray(spread - (spread - scores))
