"""Going round circles on an open plain, which has no tiles to search."""

import numpy as np

from model.arrays import Array, directions
from model.world.routing.cost_map import Circles
from model.world.routing.goals import Waypoint

_SIDES = 12
_CORNERS = np.exp(2j * np.pi * np.arange(_SIDES) / _SIDES) / np.cos(np.pi / _SIDES)
"""Of a polygon that holds the circle of radius one."""
_BERTH = 0.1
"""In metres."""
_TURNS = np.exp(2j * np.pi * np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6]) / 24)
"""Up to a right angle, smallest first."""
_LOOK_AHEAD = 4.0


def enters(starts: Array | complex, ends: Array | complex, centre: Array | complex, radius: Array | float) -> Array:
    """Whether each straight line comes inside a circle."""
    way = np.asarray(ends - starts)
    along = ((centre - starts) * way.conj()).real / np.maximum(np.abs(way) ** 2, 1e-18)
    return np.asarray(np.abs(starts + way * np.clip(along, 0, 1) - centre) < radius)


def is_clear(starts: Array | complex, ends: Array | complex, circles: Circles) -> Array:
    clear = np.ones(np.broadcast(starts, ends).shape, bool)
    for centre, radius in circles:
        clear &= ~enters(starts, ends, centre, radius)
    return clear


def detour(start: complex, point: complex, within: float, circles: Circles) -> Waypoint | None:
    """Toward anywhere within a distance of a point, by the corners of polygons round the circles. None for no way."""

    def last_legs(origins: Array) -> Array:
        lengths = np.maximum(np.abs(point - origins) - within, 0)
        return np.where(is_clear(origins, origins + directions(point - origins) * lengths, circles), lengths, np.inf)

    straight = float(last_legs(np.array([start]))[0])
    if straight < np.inf:
        return Waypoint(point, straight)

    # Only the circles that turn out to be in the way get corners, so that a plain with many is no slower.
    obstacles = {circle for circle in circles if enters(start, point, *circle)}
    while True:
        places = np.array(
            [start, *(c + (r + _BERTH) * way for c, r in circles if (c, r) in obstacles for way in _CORNERS)]
        )
        route, length = _shortest(places, last_legs(places), tuple(obstacles))
        legs = places[route]
        met = {circle for circle in circles if enters(legs[:-1], legs[1:], *circle).any()} if route else set(circles)
        if met <= obstacles:
            break
        obstacles |= met
    onward = [place for place in route[1:] if abs(places[place] - start) > 1e-6]
    return Waypoint(complex(places[onward[0]]), length) if onward else None


def _shortest(places: Array, last_legs: Array, circles: Circles) -> tuple[list[int], float]:
    """From the first place, to the one from which the last leg makes the shortest way in all."""
    from scipy.sparse.csgraph import dijkstra  # Slow to import, and most walks never need it.

    lengths = np.where(is_clear(places[:, None], places, circles), np.abs(places[:, None] - places), np.inf)
    sums, before = dijkstra(lengths, indices=0, return_predecessors=True)
    totals = sums + last_legs
    if totals.min() == np.inf:
        return [], np.inf
    route = [int(totals.argmin())]
    while route[0] != 0:
        route.insert(0, int(before[route[0]]))
    return route, float(totals.min())


def swerve(start: complex, away: complex, circles: Circles) -> complex | None:
    """The direction nearest to one that is wanted in which no circle lies just ahead. None if there is none."""
    ways = away * _TURNS
    clear = is_clear(start, start + ways * _LOOK_AHEAD, circles)
    return complex(ways[clear.argmax()]) if clear.any() else None
