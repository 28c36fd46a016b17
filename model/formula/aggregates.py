"""Reductions over the entities or factions that an agent knows of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import Array
from model.formula.tree import ANYTHING, BOOLEAN, NUMBER, POINT

MEMBER = "member"
"""The result is one of the things ranged over."""


@dataclass(frozen=True)
class Aggregate:
    """A reduction such as `count` or `best`: its help, its types and its arithmetic."""

    usage: str
    summary: str
    takes: str
    gives: str
    reduce: Callable[[Array, Array, Array], Any]
    """Called with the values, which of them passed the filter, and the members, each along the last axis."""


def _count(values: Array, kept: Array, _members: Array) -> Any:
    return (kept & (values == 1)).sum(axis=-1).astype(float)


def _sum(values: Array, kept: Array, _members: Array) -> Any:
    # One by one. NumPy's own sum adds in pairs, so its rounding would depend on how far the rows are padded.
    return np.where(kept & ~np.isnan(values), values, 0).cumsum(axis=-1)[..., -1] + 0.0


def _mean(values: Array, kept: Array, members: Array) -> Any:
    return _sum(values, kept, members) / (kept & ~np.isnan(values)).sum(axis=-1)


def _min(values: Array, kept: Array, _members: Array) -> Any:
    return np.fmin.reduce(np.where(kept, values, np.nan), axis=-1)


def _max(values: Array, kept: Array, members: Array) -> Any:
    return -_min(-values, kept, members)


def _any(values: Array, kept: Array, _members: Array) -> Any:
    undecided = np.where((kept & np.isnan(values)).any(axis=-1), np.nan, 0.0)
    return np.where((kept & (values == 1)).any(axis=-1), 1.0, undecided)


def _all(values: Array, kept: Array, members: Array) -> Any:
    return 1.0 - _any(1.0 - values, kept, members)


def _best(values: Array, kept: Array, members: Array) -> Any:
    usable = kept & ~np.isnan(values)
    place = np.where(usable, values, -np.inf).argmax(axis=-1)[..., None]
    winners = np.take_along_axis(np.broadcast_to(members, values.shape), place, axis=-1)[..., 0]
    return np.where(usable.any(axis=-1), winners, np.nan)


AGGREGATES = {
    "count": Aggregate(
        "count(e for e in known where is_enemy(e))", "How many there are.", takes=ANYTHING, gives=NUMBER, reduce=_count
    ),
    "sum": Aggregate(
        "sum(e.radius for e in known)", "The total of the known values.", takes=NUMBER, gives=NUMBER, reduce=_sum
    ),
    "mean": Aggregate(
        "mean(distance(e) for e in known)", "The average of the known values.", takes=NUMBER, gives=NUMBER, reduce=_mean
    ),
    "min": Aggregate(
        "min(distance(e) for e in known)", "The smallest known value.", takes=NUMBER, gives=NUMBER, reduce=_min
    ),
    "max": Aggregate(
        "max(distance(e) for e in known)", "The largest known value.", takes=NUMBER, gives=NUMBER, reduce=_max
    ),
    "any": Aggregate(
        "any(is_enemy(e) for e in known)",
        "Whether it holds for at least one.",
        takes=BOOLEAN,
        gives=BOOLEAN,
        reduce=_any,
    ),
    "all": Aggregate(
        "all(is_ally(e) for e in known)", "Whether it holds for every one.", takes=BOOLEAN, gives=BOOLEAN, reduce=_all
    ),
    "centroid": Aggregate(
        "centroid(e for e in known where is_ally(e))", "Their mean position.", takes=POINT, gives=POINT, reduce=_mean
    ),
    "best": Aggregate(
        "best(-distance(e) for e in known)", "The one with the highest value.", takes=NUMBER, gives=MEMBER, reduce=_best
    ),
}
