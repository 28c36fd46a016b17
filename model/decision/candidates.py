"""The places that agents are offered: points of a grid fixed in the world, where they believe they can stand."""

import math
from functools import lru_cache

import numpy as np

from model.arrays import NONE, Array
from model.formula.frame import Frame
from model.places import is_place, places_at, points_of
from model.schema.places import Places

_SLACK = 1e-6
"""So that rounding never decides about a point that is just on an edge."""


def _lattice(places: Places) -> tuple[float, float]:
    """The pitch of the world's grid, and its first point along either axis: the middle of a tile of one metre."""
    fine = min(places.spacing, 1.0)
    return (places.spacing if places.pattern == "grid" else fine), fine / 2


@lru_cache(maxsize=64)
def _offsets(places: Places) -> Array:
    """For rings, each point's offset from the middle. For a grid, the steps to each point that could be in the area."""
    if places.pattern == "rings":
        rings = places.ring_sizes()
        return np.concatenate([radius * np.exp(1j * math.tau * np.arange(count) / count) for radius, count in rings])
    outer = places.radius / places.spacing + 0.75
    inner = places.inner / places.spacing - 0.75
    steps = []
    for row in range(-int(outer), int(outer) + 1):
        last = int(math.sqrt(outer**2 - row**2))
        first = int(math.sqrt(inner**2 - row**2)) if inner > abs(row) else 0
        steps.append(np.union1d(np.arange(-last, 1 - first), np.arange(first, last + 1)) + 1j * row)
    return np.concatenate(steps)


def _steps_to(points: Array, pitch: float, origin: float) -> Array:
    """To the nearest point of the grid."""
    x = np.floor((points.real - origin) / pitch + 0.5 + _SLACK)
    y = np.floor((points.imag - origin) / pitch + 0.5 + _SLACK)
    return np.asarray(x + 1j * y)


def laid_out(places: Places, centres: Array) -> Array:
    """Around centres of shape (agents, 1), the places, whatever the terrain. Rows may hold none, and repeats."""
    pitch, origin = _lattice(places)
    first_point = complex(origin, origin)
    if places.pattern == "rings":
        return places_at(_steps_to(centres + _offsets(places), pitch, origin) * pitch + first_point)
    points = (_steps_to(centres, pitch, origin) + _offsets(places)) * pitch + first_point
    distances = np.abs(points - centres)
    is_inside = (distances <= places.radius + _SLACK) & (distances >= places.inner - _SLACK)
    return np.where(is_inside, places_at(points), NONE)


def candidates(places: Places, frame: Frame, centres: Array, current: Array) -> Array:
    """(agents, places), the nearest to each agent first, so that it wins a tie. Rows are padded with none.

    The frame, the centres and the targets that the agents now have are (agents, 1). The place that an agent is heading
    for stays on offer when the area moves on, so that momentum keeps it.
    """
    found = np.concatenate([laid_out(places, centres), np.where(is_place(current), current, NONE)], axis=1)
    found.sort(axis=1)
    found[:, 1:][found[:, 1:] == found[:, :-1]] = NONE
    return nearest_first(frame, found, frame.view.terrain.can_stand(frame.agents, points_of(found)) == 1)


def nearest_first(frame: Frame, found: Array, is_offered: Array) -> Array:
    """Those that are offered, of places that are sorted by their numbers. Both are (agents, places)."""
    offsets = points_of(found) - np.nan_to_num(frame.view.read("position", frame.variables["self"]))
    farness = np.where(is_offered, offsets.real * offsets.real + offsets.imag * offsets.imag, np.inf)
    order = farness.argsort(axis=1, kind="stable")[:, : max(1, is_offered.sum(axis=1).max())]
    return np.take_along_axis(np.where(is_offered, found, NONE), order, axis=1)
