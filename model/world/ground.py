"""A grid of tiles, true or believed, and what can be seen and heard across it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import NONE, Array, groups
from model.world.sight_lines import is_open_line, walls_between

OPEN = NONE
UNEXPLORED = -2
"""Tile kinds beside the terrain types. Tables by kind end with an entry for each, so that these index them."""

_EYE_LEVEL = 0.5
_CELLS_AT_ONCE = 1_000_000
_FEW_LINES = 32
_MANY_LINES = 300
_LINES_AT_ONCE = 1200
"""So that the arrays stay in the processor's cache."""
_TILES_A_LINE = 100
"""Counting walls is worth it while the area that the lines span has no more tiles than this for each."""


@dataclass(frozen=True, eq=False)
class Ground:
    """One map, true or as someone believes it. A tile is named by its flat index, row by row.

    Shapes:
        kinds: (rows, columns), the index of a terrain type, or OPEN or UNEXPLORED.
        heights: (rows, columns).
        opacity_by_kind: (terrain types + 2,).
    """

    kinds: Array
    heights: Array
    """NaN where unknown."""
    tile_size: float
    opacity_by_kind: Array

    @cached_property
    def extent(self) -> complex:
        return complex(*self.kinds.shape[::-1]) * self.tile_size

    @cached_property
    def is_flat(self) -> bool:
        return not (self.heights > 0).any()

    @cached_property
    def _transparency(self) -> Array:
        return np.asarray(1.0 - self.opacity_by_kind[self.kinds].ravel())

    def contains(self, points: Array) -> Array:
        x = points.real
        y = points.imag
        return np.asarray((x >= 0) & (y >= 0) & (x < self.extent.real) & (y < self.extent.imag))

    def tiles_at(self, points: Array) -> Array:
        """The flat index of the tile under each point, or of the nearest tile."""
        rows, columns = self.kinds.shape
        x = np.fmin(np.fmax(points.real / self.tile_size, 0), columns - 1).astype(np.int64)
        y = np.fmin(np.fmax(points.imag / self.tile_size, 0), rows - 1).astype(np.int64)
        return np.asarray(y * columns + x)

    def tiles_under(self, points: Array, width: int) -> tuple[Array, Array]:
        """The tiles of a square of some width round each point, each with the position of its point."""
        steps = (np.arange(width) - (width - 1) / 2) * self.tile_size
        tiles = self.tiles_at(points[:, None] + (steps[:, None] + 1j * steps).ravel())
        pairs = np.unique(np.arange(len(points))[:, None] * self.kinds.size + tiles)
        return pairs // self.kinds.size, pairs % self.kinds.size

    def tiles_between(self, start: complex, end: complex) -> Array:
        """The tiles that the line between two points crosses, and those that it all but touches."""
        count = int(min(abs(end - start), abs(self.extent)) / self.tile_size * 8) + 2
        around = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * self.tile_size / 8
        return np.unique(self.tiles_at(np.linspace(start, end, count)[:, None] + around))

    def fingerprint(self, point: complex, reach: float) -> bytes:
        """The same for maps that agree in the square around a point."""
        rows, columns = self.kinds.shape
        x = min(max(point.real, 0), self.extent.real) / self.tile_size
        y = min(max(point.imag, 0), self.extent.imag) / self.tile_size
        steps = min(reach / self.tile_size, rows + columns) + 1
        area = np.s_[max(0, int(y - steps)) : int(y + steps) + 1, max(0, int(x - steps)) : int(x + steps) + 1]
        return hashlib.blake2b(self.kinds[area].tobytes() + self.heights[area].tobytes(), digest_size=16).digest()

    def centres(self, tiles: Array) -> Array:
        y, x = np.divmod(tiles, self.kinds.shape[1])
        return np.asarray((x + 1j * y + (0.5 + 0.5j)) * self.tile_size)

    def held_inside(self, points: Array) -> Array:
        margin = self.tile_size * 1e-3
        inside = np.empty(points.shape, complex)
        np.minimum(np.maximum(points.real, 0), self.extent.real - margin, out=inside.real)
        np.minimum(np.maximum(points.imag, 0), self.extent.imag - margin, out=inside.imag)
        return inside

    def clearness(self, starts: Array, ends: Array) -> Array:
        """The share of sight left after the tiles between each pair of points. The two end tiles hide nothing."""
        if len(starts) < _MANY_LINES:
            return self._traced_clearness(starts, ends)
        clearness = np.ones(len(starts))
        some = np.flatnonzero(self._may_be_hidden(starts, ends))
        is_all_or_nothing = np.isin(self.opacity_by_kind, (0, 1)).all()
        clearness[some] = (self.is_clear if is_all_or_nothing else self._traced_clearness)(starts[some], ends[some])
        return clearness

    def _traced_clearness(self, starts: Array, ends: Array) -> Array:
        if len(starts) <= _FEW_LINES and self.is_flat:
            opacities = self.opacity_by_kind.tolist()
            lines = zip(starts.tolist(), ends.tolist(), strict=True)
            size = self.tile_size
            walked = [is_open_line(self.kinds, opacities, start / size, end / size) for start, end in lines]
            if None not in walked:
                return np.array(walked, float)
        return self._share_left(starts, ends, self.opacity_by_kind, hills_block=not self.is_flat)

    @cached_property
    def _screens_so_far(self) -> Array:
        """(rows + 1, columns + 1): how many tiles above and to the left of each corner could hide anything."""
        screens = (self.opacity_by_kind[self.kinds] > 0) | (np.nan_to_num(self.heights) > 0)
        return np.pad(screens.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))

    def _may_be_hidden(self, starts: Array, ends: Array) -> Array:
        """False where the whole rectangle between two points is open."""
        rows, columns = np.divmod([self.tiles_at(starts), self.tiles_at(ends)], self.kinds.shape[1])
        top = rows.min(axis=0)
        bottom = rows.max(axis=0) + 1
        left = columns.min(axis=0)
        right = columns.max(axis=0) + 1
        so_far = self._screens_so_far
        return np.asarray(so_far[bottom, right] - so_far[top, right] > so_far[bottom, left] - so_far[top, left])

    def is_clear(self, starts: Array, ends: Array) -> Array:
        """Whether `clearness` is above zero, which for many lines at once is quicker to tell."""
        if len(starts) < _MANY_LINES:
            return self._traced_clearness(starts, ends) > 0
        some = [slice(first, first + _LINES_AT_ONCE) for first in range(0, len(starts), _LINES_AT_ONCE)]
        is_blocked, is_in_doubt = np.hstack([self._walls_between(starts[part], ends[part]) for part in some])
        is_blocked[is_in_doubt] = self._traced_clearness(starts[is_in_doubt], ends[is_in_doubt]) == 0
        return np.asarray(~is_blocked)

    def _walls_between(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Which lines are surely blocked, and which are in doubt."""
        points = self.held_inside(np.array([starts, ends])) / self.tile_size
        left = int(points.real.min())
        top = int(points.imag.min())
        area = np.s_[top : int(points.imag.max()) + 1, left : int(points.real.max()) + 1]
        if self.kinds[area].size > _TILES_A_LINE * len(starts):
            return np.zeros(len(starts), bool), np.ones(len(starts), bool)
        points = np.asarray(points - complex(left, top))
        is_opaque = self.opacity_by_kind[self.kinds[area]] == 1
        if self.is_flat:
            return walls_between(is_opaque, *points)
        heights = np.nan_to_num(self.heights[area])
        is_blocked, is_in_doubt = np.zeros((2, len(starts)), bool)
        for eye, some in groups(heights[points.imag.astype(int), points.real.astype(int)].max(axis=0)):
            is_wall = is_opaque | (heights > eye + _EYE_LEVEL)
            is_blocked[some], is_in_doubt[some] = walls_between(is_wall, *points[:, some])
        return is_blocked, is_in_doubt

    def loudness(self, starts: Array, ends: Array, muffling_by_kind: Array) -> Array:
        """Likewise for sound, which goes over hills. The table is shaped like `opacity_by_kind`."""
        return self._share_left(starts, ends, muffling_by_kind, hills_block=False)

    def _share_left(self, starts: Array, ends: Array, loss_by_kind: Array, hills_block: bool) -> Array:
        if not len(starts):
            return np.zeros(0)
        # Each line is traced from the same one of its ends, so that not even rounding can make it one-way.
        starts, ends = np.sort([self.held_inside(starts), self.held_inside(ends)], axis=0) / self.tile_size
        at_once = max(1, _CELLS_AT_ONCE // max(self.kinds.shape))
        some = [slice(first, first + at_once) for first in range(0, len(starts), at_once)]
        return np.concatenate([self._trace(starts[part], ends[part], 1 - loss_by_kind, hills_block) for part in some])

    def _trace(self, starts: Array, ends: Array, passing_by_kind: Array, hills_block: bool) -> Array:
        # Every tile on a line is entered across a vertical or a horizontal grid line: one row of each array for each.
        along = np.array([starts.real, starts.imag])
        along_end = np.array([ends.real, ends.imag])
        first = along.astype(np.int64)
        last = along_end.astype(np.int64)
        crossings = np.abs(last - first)[..., None]
        forward = np.sign(last - first)[..., None]
        number = np.minimum(np.arange(1, int(crossings.max()) + 1), crossings)
        entered = first[..., None] + number * forward
        span = (along_end - along)[..., None]
        progress = (entered + (forward < 0) - along[..., None]) / np.where(crossings > 0, span, 1.0)
        across = along[::-1, :, None] + progress * span[::-1]
        lowest = np.minimum(first, last)[::-1, :, None]
        highest = np.maximum(first, last)[::-1, :, None]
        # These two differ only where the line goes through a corner.
        nudge = 1e-9 * forward[::-1]
        past = np.minimum(np.maximum(np.floor(across + nudge).astype(np.int64), lowest), highest)
        short = np.minimum(np.maximum(np.floor(across[1] - nudge[1]).astype(np.int64), lowest[1]), highest[1])
        columns = self.kinds.shape[1]
        tiles = np.array([past[0] * columns + entered[0], entered[1] * columns + short])
        first_tile = first[1] * columns + first[0]
        last_tile = last[1] * columns + last[0]
        between = (np.arange(1, tiles.shape[-1] + 1) <= crossings) & (tiles != last_tile[:, None])

        def height(tiles: Array) -> Array:
            return np.asarray(np.fmax(self.heights.take(tiles, mode="clip"), 0))

        def passing(tiles: Array) -> Array:
            shares = passing_by_kind[self.kinds.take(tiles, mode="clip")]
            if hills_block:
                horizon = np.maximum(height(first_tile), height(last_tile)) + _EYE_LEVEL
                shares = shares * (height(tiles) <= horizon[:, None])
            return np.asarray(shares)

        shares = passing(tiles)
        # Through a corner, it goes by the clearer of the two tiles that touch there. So a diagonal wall has no gaps.
        at_corner = past[1] != short
        if at_corner.any():
            opposite = (entered[1] - forward[1]) * columns + past[1]
            shares[1] = np.where(at_corner, np.maximum(shares[1], passing(opposite)), shares[1])
        return np.asarray(np.where(between, shares, 1.0).prod(axis=(0, 2)))

    def sight_lengths(self, eye: complex, headings: Array, limit: float) -> Array:
        """How far a ray goes in each direction before the map ends or a tile blocks it."""
        limit = min(limit, abs(self.extent))
        reaches = np.linspace(0, limit, int(min(limit / self.tile_size * 8, 600)) + 2)
        points = eye + headings[:, None] * reaches
        tiles = self.tiles_at(points)
        blocked = ((self._transparency[tiles] == 0) & (tiles != tiles[:, :1])) | ~self.contains(points)
        return np.where(blocked.any(axis=1), reaches[blocked.argmax(axis=1)], limit)
