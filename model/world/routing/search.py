"""Dijkstra's search, within no more of a map than it takes to be sure of the answer."""

from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from model.arrays import Array
from model.world.routing.cost_map import STEPS, CostMap

_FIRST_MARGIN = 12
_SMALL_MAP = 4096
"""In cells. Up to this size, searching the whole map costs little more than setting a search up."""
_CELLS_AT_ONCE = 100_000


class Window(NamedTuple):
    """A rectangle of a map's cells. A search reaches its outermost ring, and goes no farther."""

    top: int
    left: int
    rows: int
    columns: int
    map_columns: int

    @classmethod
    def around(cls, costs: CostMap, cells: Array, margin: int) -> "Window":
        rows, columns = costs.shape
        y, x = np.divmod(cells, columns)
        top = max(0, int(y.min()) - margin)
        left = max(0, int(x.min()) - margin)
        bottom = min(rows, int(y.max()) + margin + 1)
        right = min(columns, int(x.max()) + margin + 1)
        return cls(top, left, bottom - top, right - left, columns)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.rows), slice(self.left, self.left + self.columns)

    @property
    def ring(self) -> Array:
        """The places, within the window, of its outermost cells."""
        across = np.arange(self.columns)
        down = np.arange(1, self.rows - 1) * self.columns
        return np.concatenate([across, down, down + self.columns - 1, across + (self.rows - 1) * self.columns])

    def holds(self, cells: Array) -> Array:
        y, x = np.divmod(cells, self.map_columns)
        y = y - self.top
        x = x - self.left
        return np.asarray((y > 0) & (y < self.rows - 1) & (x > 0) & (x < self.columns - 1))

    def places_of(self, cells: Any) -> Any:
        """A cell, or an array of them, as flat positions within the window."""
        return (cells // self.map_columns - self.top) * self.columns + cells % self.map_columns - self.left

    def cells_at(self, places: Any) -> Any:
        return (places // self.columns + self.top) * self.map_columns + places % self.columns + self.left


class Graph:
    """The cost of every step for one gait. It is filled in where searches go, and follows from one map to the next.

    When a few tiles change, only the steps beside them are worked out again.

    Shapes:
        _steps: (rows, columns, 8), into each cell from each neighbour.
    """

    def __init__(self, costs: CostMap) -> None:
        self._costs = costs
        self._steps = np.empty((*costs.shape, len(STEPS)))
        self._is_stale = np.ones(costs.shape, bool)

    @property
    def nbytes(self) -> int:
        return self._steps.nbytes + self._is_stale.nbytes + self._costs.nbytes

    def steps_in(self, costs: CostMap, window: Window, forward: bool) -> Array:
        """A new array of (rows, columns, 8): the steps out of each cell if forward, else those into it."""
        if costs is not self._costs:
            self._is_stale.put(costs.touched_by_change(self._costs), True)
            self._costs = costs
        stale = window.cells_at(np.flatnonzero(self._is_stale[window.slices]))
        for first in range(0, len(stale), _CELLS_AT_ONCE):
            some = stale[first : first + _CELLS_AT_ONCE]
            self._steps.reshape(-1, len(STEPS))[some] = costs.step_costs(some)
        self._is_stale[window.slices] = False

        inward = self._steps[window.slices]
        steps = np.full(inward.shape, np.inf)
        if forward and costs.heights is not None:
            for way in range(len(STEPS)):
                steps[1:-1, 1:-1, way] = neighbours(inward, way)[..., 7 - way]
        else:
            # With no climbing, a step costs the same both ways.
            steps[1:-1, 1:-1] = inward[1:-1, 1:-1]
        return steps


def neighbours(grid: Array, way: int) -> Array:
    """For each cell inside a grid's ring, what lies one step away."""
    dx, dy = STEPS[way]
    return grid[1 + dy : grid.shape[0] - 1 + dy, 1 + dx : grid.shape[1] - 1 + dx]


def _lattice(rows: int, columns: int) -> Any:
    """A sparse matrix with an entry for each step in a window, and no costs yet."""
    from scipy.sparse import csr_matrix

    count = rows * columns
    offsets = np.array([dy * columns + dx for dx, dy in STEPS], np.int32)
    ends = (np.arange(count, dtype=np.int32)[:, None] + offsets).ravel()
    # Only steps from the ring lead out of the window, and those cost infinitely much.
    np.clip(ends, 0, count - 1, out=ends)
    firsts = np.arange(0, len(ends) + 1, len(STEPS), dtype=np.int32)
    return csr_matrix((np.broadcast_to(1.0, len(ends)), ends, firsts), shape=(count, count))


_small_lattice = lru_cache(maxsize=32)(_lattice)
"""At most 150 kB each."""


def cheapest_sums(steps: Array, sources: Array) -> tuple[Array, Array]:
    """By place within the window: the least cost from any source, and the place before on that way."""
    from scipy.sparse.csgraph import dijkstra  # Slow to import, and open ground never needs it.

    rows, columns, _ways = steps.shape
    graph = copy(_small_lattice(rows, columns)) if rows * columns <= _SMALL_MAP else _lattice(rows, columns)
    graph.data = steps.ravel()
    sums, before, _nearest = dijkstra(graph, indices=sources, min_only=True, limit=1e300, return_predecessors=True)
    return sums, before


@dataclass(frozen=True)
class Search:
    """The least costs between some cells and all others in a window, in tiles of open ground.

    Shapes:
        sums: (places in the window,), infinite where there is no way within it.
        exits: the cells of the ring that were reached, through which a way could leave the window.
    """

    window: Window
    sums: Array
    exits: Array
    cheapest: float

    @property
    def nbytes(self) -> int:
        return self.sums.nbytes + self.exits.nbytes

    def at(self, cells: Array) -> Array:
        return np.asarray(self.sums[self.window.places_of(cells)])

    def settles(self, cells: Array) -> bool:
        """Whether the whole map would give the same for these cells: any way that leaves the window is dearer."""
        if not self.window.holds(cells).all():
            return False
        if not len(self.exits):
            return True
        exit_y, exit_x = np.divmod(self.exits, self.window.map_columns)
        to_exits = self.at(self.exits)
        for cell, found in zip(cells.tolist(), self.at(cells).tolist(), strict=True):
            y, x = divmod(cell, self.window.map_columns)
            down = np.abs(exit_y - y)
            across = np.abs(exit_x - x)
            as_if_open = np.maximum(down, across) + (2**0.5 - 1) * np.minimum(down, across)
            if (to_exits + self.cheapest * as_if_open).min() <= found * (1 + 1e-5):
                return False
        return True


def search(
    graph: Graph, costs: CostMap, sources: Array, wanted: Array, forward: bool, earlier: Search | None = None
) -> tuple[Search, Array]:
    """From the sources if forward, else to them, with the steps that it went by. It covers an earlier one's window."""
    covered = [sources, wanted]
    if earlier:
        covered.append(earlier.window.cells_at(np.array([0, len(earlier.sums) - 1])))
    whole = Window(0, 0, *costs.shape, costs.shape[1])
    margin = _FIRST_MARGIN
    while True:
        window = Window.around(costs, np.concatenate(covered), margin)
        if len(costs.costs) <= max(_SMALL_MAP, 2 * window.rows * window.columns):
            window = whole
        steps = graph.steps_in(costs, window, forward)
        sums, _before = cheapest_sums(steps, window.places_of(sources))
        exits = window.ring[sums[window.ring] < np.inf]
        found = Search(window, sums, window.cells_at(exits), costs.cheapest)
        if window is whole or found.settles(wanted):
            return found, steps
        margin *= 4
