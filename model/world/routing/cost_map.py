"""What each place on a map costs one kind of walker."""

from functools import cached_property
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from model.arrays import Array, spans
from model.world.ground import Ground

STEPS = ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, -1), (-1, 0))
"""To each neighbour, as x and y. The step opposite to the nth is the (7 − n)th."""
Circles: TypeAlias = tuple[tuple[complex, float], ...]
"""The centre and the radius of each."""

_ELBOW_ROOM = np.array([0, 0.35 + 0.35j, 0.35 - 0.35j, -0.35 + 0.35j, -0.35 - 0.35j])
_CUT_CORNER = 0.15
"""In tiles: how far a straight line with that much elbow room can stray into a cell that it passes."""
_GRAIN = 2.0**36
"""Step costs are whole multiples of its inverse. Their sums are then exact, and so the same in any order."""
_SERIALS = count()


class Gait(NamedTuple):
    """How one kind of walker goes over terrain."""

    costs: tuple[float, ...]
    """For each terrain type, and then for unexplored and for open ground. Infinite where it does not go."""
    climb_cost: float = 0.0
    width: int = 1
    """How many tiles across a gap must be for its body."""


class CostMap:
    """A grid of cells, one for each place where a walker's body can be laid over the tiles.

    A body one tile wide has a cell for each tile. A wider one covers a square of tiles, and its cell lies in the middle
    of that square. A border of cells that cannot be stood on goes round the map. A cell is named by its flat index.

    Shapes:
        costs: (cells,), the cost of a metre; infinite where it cannot stand.
        heights: (cells,), or None if climbing costs nothing. NaN where unknown.
    """

    def __init__(self, ground: Ground, gait: Gait, barred: Circles = ()) -> None:
        self.serial = next(_SERIALS)
        self.tile_size = ground.tile_size
        self.gait = gait
        self.shape: tuple[int, int] = (ground.kinds.shape[0] + 2, ground.kinds.shape[1] + 2)
        self.offsets = np.array([dy * self.shape[1] + dx for dx, dy in STEPS])
        self._origin = (1 + 1j) * ((gait.width - 1) / 2 - 1) * ground.tile_size
        self._kinds = ground.kinds
        self._heights = ground.heights
        costs = np.full(self.shape, np.inf)
        costs[1:-1, 1:-1] = _dearest_under_body(np.array(gait.costs)[ground.kinds], gait.width)
        self.costs: Array = costs.ravel()
        self.heights = _heights_under_body(ground, gait)
        for centre, radius in barred:
            cells, _spots = self.spots_near(centre, radius + _CUT_CORNER * self.tile_size, inset=0.0)
            self.costs[cells] = np.inf

    @property
    def nbytes(self) -> int:
        return int(self.costs.nbytes * (1 if self.heights is None else 2) + self._kinds.nbytes + self._heights.nbytes)

    @cached_property
    def cheapest(self) -> float:
        return float(self.costs.min())

    def fits(self, ground: Ground) -> bool:
        """Whether another ground of the same size costs the same, as when open ground has been explored."""
        if ground.kinds is self._kinds:
            return True
        if ground.kinds.tobytes() == self._kinds.tobytes() and ground.heights.tobytes() == self._heights.tobytes():
            return True
        changed = ground.kinds != self._kinds
        by_kind = np.array(self.gait.costs)
        if (by_kind[ground.kinds[changed]] != by_kind[self._kinds[changed]]).any():
            return False
        heights = _heights_under_body(ground, self.gait)
        if heights is None or self.heights is None:
            return heights is self.heights
        return np.array_equal(heights, self.heights, equal_nan=True)

    def touched_by_change(self, other: "CostMap") -> Array:
        """The cells into which some step may cost otherwise on another map for the same gait."""
        changed = self.costs != other.costs
        if self.heights is not None or other.heights is not None:
            mine, theirs = (np.fmax(0.0 if each.heights is None else each.heights, -1) for each in (self, other))
            changed |= mine != theirs
        around = np.flatnonzero(changed)[:, None] + np.append(self.offsets, 0)
        return np.unique(around.clip(0, len(self.costs) - 1))

    def cell_at(self, point: complex) -> int:
        """The one under a point, or the nearest."""
        at = (point - self._origin) / self.tile_size
        rows, columns = self.shape
        if 0 <= at.imag < rows and 0 <= at.real < columns:
            return int(at.imag) * columns + int(at.real)
        return int(min(max(at.imag, 0), rows - 1)) * columns + int(min(max(at.real, 0), columns - 1))

    def cells_at(self, points: Array) -> Array:
        at = (points - self._origin) / self.tile_size
        rows, columns = self.shape
        x = np.fmin(np.fmax(at.real, 0), columns - 1).astype(np.int64)
        y = np.fmin(np.fmax(at.imag, 0), rows - 1).astype(np.int64)
        return np.asarray(y * columns + x)

    def centre(self, cell: int) -> complex:
        y, x = divmod(cell, self.shape[1])
        return complex(x + 0.5, y + 0.5) * self.tile_size + self._origin

    def centres(self, cells: Array) -> Array:
        y, x = np.divmod(cells, self.shape[1])
        return np.asarray((x + 1j * y + (0.5 + 0.5j)) * self.tile_size + self._origin)

    def passable(self, points: Array) -> Array:
        return np.asarray(self.costs[self.cells_at(points)] < np.inf)

    def spots_near(self, point: complex, distance: float, inset: float = 0.02) -> tuple[Array, Array]:
        """The cells that can be stood on within a distance of a point, each with its spot that is nearest to it.

        A spot keeps the inset, in tiles, from its cell's edges.
        """
        columns = self.shape[1]
        top, left = divmod(self.cell_at(point - (1 + 1j) * distance), columns)
        bottom, right = divmod(self.cell_at(point + (1 + 1j) * distance), columns)
        cells = (np.arange(top, bottom + 1)[:, None] * columns + np.arange(left, right + 1)).ravel()
        cells = cells[self.costs[cells] < np.inf]
        centres = self.centres(cells)
        half = (0.5 - inset) * self.tile_size
        offsets = point - centres
        spots = centres + np.clip(offsets.real, -half, half) + 1j * np.clip(offsets.imag, -half, half)
        spots[cells == self.cell_at(point)] = point
        near = np.abs(spots - point) <= distance + 1e-9
        return cells[near], spots[near]

    def dearest_on_lines(self, start: int, ends: Array) -> Array:
        """The highest cost met on the straight way from one cell to each of some others."""
        origin = self.centre(start)
        offsets = self.centres(ends) - origin
        samples = np.linspace(0, 1, int(np.abs(offsets).max() / self.tile_size * 3) + 2)
        points = origin + offsets[:, None, None] * samples[:, None] + _ELBOW_ROOM * self.tile_size
        return np.asarray(self.costs[self.cells_at(points)].max(axis=(1, 2)))

    def is_open_line(self, start: int, end: int) -> bool:
        """The same as `are_open_lines` gives for one pair, in half the time."""
        origin = self.centre(start)
        offset = np.array([self.centre(end) - origin])
        count = int(np.abs(offset).item() / self.tile_size * 3) + 2
        samples = np.arange(count) * (1 / (count - 1))
        samples[-1] = 1.0
        points = (origin + offset * samples)[:, None] + _ELBOW_ROOM * self.tile_size
        return not np.count_nonzero(self.costs[self.cells_at(points)] > self.cheapest)

    def are_open_lines(self, starts: Array, ends: Array) -> Array:
        """Whether nothing on the straight way between each pair of cells is dearer than the cheapest ground."""
        origins, destinations = self.centres(np.array([starts, ends]))
        offsets = destinations - origins
        counts = (np.abs(offsets) / self.tile_size * 3).astype(np.int64) + 2
        lines, numbers = spans(np.zeros(len(counts), np.int64), counts)
        samples = np.where(numbers == counts[lines] - 1, 1.0, numbers * (1 / (counts - 1))[lines])
        points = (origins[lines] + offsets[lines] * samples)[:, None] + _ELBOW_ROOM * self.tile_size
        is_dear = (self.costs[self.cells_at(points)] > self.cheapest).any(axis=1)
        return np.asarray(np.bincount(lines[is_dear], minlength=len(starts)) == 0)

    def step_costs(self, cells: Array) -> Array:
        """(cells, 8): the cost, in tiles, of stepping into each cell from each of its neighbours."""
        here = self.costs[cells]
        around = self.costs.take(cells[:, None] + self.offsets, mode="clip")
        costs = (here[:, None] + around) / 2
        for way, (dx, dy) in enumerate(STEPS):
            if dx and dy:
                # A body is wider than a point, so it cuts no corner that is dearer than the two cells themselves.
                corner = np.maximum(around[:, STEPS.index((dx, 0))], around[:, STEPS.index((0, dy))])
                costs[:, way] = np.where(corner <= np.maximum(here, around[:, way]), costs[:, way] * 2**0.5, np.inf)
        if self.heights is not None:
            rises = self.heights[cells, None] - self.heights.take(cells[:, None] + self.offsets, mode="clip")
            costs += self.gait.climb_cost * np.fmax(rises, 0)
        return np.asarray(np.round(costs * _GRAIN) / _GRAIN)


def _dearest_under_body(costs: Array, width: int) -> Array:
    """By the top left tile of the square that the body covers. The map's edge is a wall."""
    if width == 1:
        return costs
    from scipy.ndimage import maximum_filter  # Slow to import, and most bodies are small.

    return np.asarray(maximum_filter(costs, size=width, origin=-(width // 2), mode="constant", cval=np.inf))


def _heights_under_body(ground: Ground, gait: Gait) -> Array | None:
    if not gait.climb_cost or ground.is_flat:
        return None
    rows, columns = ground.heights.shape
    middle = (gait.width - 1) // 2
    padded = np.full((rows + middle + 2, columns + middle + 2), np.nan)
    padded[1 : rows + 1, 1 : columns + 1] = ground.heights
    return np.asarray(padded[middle : middle + rows + 2, middle : middle + columns + 2].ravel())
