"""The way to one goal from every cell, which outlasts the changes to a map that do not bear on it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.arrays import NONE, Array
from model.world.routing.cost_map import STEPS, CostMap
from model.world.routing.search import Search, neighbours

_PREFERRED = sorted(range(len(STEPS)), key=lambda way: 0 in STEPS[way])
"""Diagonals first, which get nearer sooner."""
_BYTES_A_SPOILT_STEP = 64
_MOST_SPOILT_STEPS = 20_000


class FlowField:
    """For each cell of a search's window, which step to take. Of equally good steps it always takes the same.

    If steps only get dearer, and none of those is on a route, then a new search would find that very route. So a walker
    who explores needs a new search only when it finds something in its way.
    """

    def __init__(self, costs: CostMap, found: Search, steps_into: Array) -> None:
        self._costs = costs
        self._spoilt: set[int] = set()
        """The steps that have got dearer since the search, each as the cell that it leads into × 8 + its way back."""
        self._most_spoilt = min(_MOST_SPOILT_STEPS, len(found.sums) // 2)
        self.search = replace(found, sums=found.sums.astype(np.float32))

        sums = found.sums.reshape(steps_into.shape[:2])
        inner = sums[1:-1, 1:-1]
        is_on_the_way = (inner > 0) & (inner < np.inf)
        ways = np.full(sums.shape, NONE, np.int8)
        for way in reversed(_PREFERRED):
            leads_on = neighbours(sums, way) + neighbours(steps_into, way)[..., 7 - way] == inner
            np.copyto(ways[1:-1, 1:-1], way, where=leads_on & is_on_the_way)
        self._ways = ways.ravel().data

    def nbytes(self, keeps_map: bool) -> int:
        """A believed map may live on only because the field holds it, and only such a map changes."""
        own = self.search.nbytes + self._ways.nbytes
        return own + self._costs.nbytes + self._most_spoilt * _BYTES_A_SPOILT_STEP if keeps_map else own

    def follow(self, costs: CostMap) -> bool:
        """Moves on to another map, unless that may have a shorter way, or is too unlike the one that was searched."""
        if costs is self._costs:
            return True
        cells = costs.touched_by_change(self._costs)
        before = self._costs.step_costs(cells)
        after = costs.step_costs(cells)
        places, ways = np.nonzero(after > before)
        if (after < before).any() or len(self._spoilt) + len(places) > self._most_spoilt:
            return False
        self._spoilt.update((cells[places] * len(STEPS) + ways).tolist())
        self._costs = costs
        return True

    def serves(self, start: int) -> bool:
        """Whether a new search would give the same route."""
        if not self.search.settles(np.array([start])):
            return False
        return not self._spoilt or self._spoilt.isdisjoint(
            cell * len(STEPS) + 7 - way for cell, way in self._steps(start)
        )

    def cost_from(self, start: int) -> float:
        """In tiles of open ground; infinite if there is no way."""
        return float(self.search.sums[self.search.window.places_of(start)])

    def route(self, start: int) -> Iterator[int]:
        """The cells after the start, up to one of the goal's."""
        return (cell for cell, _way in self._steps(start))

    def _steps(self, cell: int) -> Iterator[tuple[int, int]]:
        window = self.search.window
        place = window.places_of(cell)
        while (way := self._ways[place]) != NONE:
            dx, dy = STEPS[way]
            place += dy * window.columns + dx
            cell += dy * window.map_columns + dx
            yield cell, way
