"""The score formula, from raw inputs to a score. It needs no world, so whatever tries other numbers uses it too."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array
from model.decision.curves import normalize, respond
from model.schema.behaviors import Behavior, Consideration

_ONE = np.ones((1, 1))
_MANY_VALUES = 4000
_MOST_BELOW_HIGH = 0.6
"""Past this share of the values, picking them out costs more than it saves."""


@dataclass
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


def factor_for(consideration: Consideration, raw: Array, count: int, rule: str) -> Array:
    """For one of so many considerations."""
    if raw.size < _MANY_VALUES or consideration.outside != "clamp" or consideration.high <= consideration.low:
        return _factor_of_each(consideration, raw, count, rule)
    # In a wide world most targets are past the end of a range, and all of those have the same factor.
    is_below_high = ~(raw >= consideration.high)
    if np.count_nonzero(is_below_high) > raw.size * _MOST_BELOW_HIGH:
        return _factor_of_each(consideration, raw, count, rule)
    places = np.flatnonzero(is_below_high)
    some = _factor_of_each(consideration, np.append(raw.take(places), consideration.high), count, rule)
    factor = np.full(raw.size, some[-1])
    factor[places] = some[:-1]
    return factor.reshape(raw.shape)


def _factor_of_each(consideration: Consideration, raw: Array, count: int, rule: str) -> Array:
    return compensate(respond(consideration.curve, normalize(consideration, raw)), count, rule)


def factors_for(behavior: Behavior, raws: Iterable[Array], rule: str) -> list[Array]:
    count = len(behavior.considerations)
    return [factor_for(each, raw, count, rule) for each, raw in zip(behavior.considerations, raws, strict=True)]


def utility(
    weight: Array | float, factors: Iterable[Array], attraction: Array | float = 0.0, momentum: Array | float = 1.0
) -> Array:
    """The score. It has at least two axes."""
    product = _ONE
    # In the order given, so that the rounding does not depend on who else is being scored.
    for factor in factors:
        if product.size >= _MANY_VALUES and np.broadcast_shapes(product.shape, factor.shape) == product.shape:
            product *= factor
        else:
            product = product * factor
    return (weight + attraction) * momentum * product


def evened(scores: Array) -> Array:
    """Rounded to 36 bits, for places. Those that mirror each other then tie, on any machine and in any runtime."""
    spread = scores * (2**17 + 1)
    return np.asarray(spread - (spread - scores))
