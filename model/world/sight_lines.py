"""Quick ways to tell whether walls block one line, or thousands. Both leave the close cases to `Ground`."""

import math

import numpy as np

from model.arrays import Array

_NEAR = 1e-4
"""In tiles. A line that passes this near a wall's corner is left in doubt."""
_LONGEST_WALK = 60


def is_open_line(kinds: Array, opacities: list[float], start: complex, end: complex) -> bool | None:
    """Goes from tile to tile. None if it is in doubt, is long or off the map, or meets what only dims the view."""
    rows, columns = kinds.shape
    for along, size in ((start.real, columns), (start.imag, rows), (end.real, columns), (end.imag, rows)):
        if not (0 < along < size - 0.01 and _NEAR < along % 1 < 1 - _NEAR):
            return None
    x, y = int(start.real), int(start.imag)
    last_x, last_y = int(end.real), int(end.imag)
    span = end - start
    steps = abs(last_x - x) + abs(last_y - y)
    if steps > _LONGEST_WALK:
        return None
    for _step in range(steps - 1):
        # How far along the line it leaves this column, and this row.
        leaves_column = math.inf if x == last_x else (x + (span.real > 0) - start.real) / span.real
        leaves_row = math.inf if y == last_y else (y + (span.imag > 0) - start.imag) / span.imag
        if abs(leaves_column - leaves_row) < _NEAR:
            return None
        if leaves_column < leaves_row:
            x += 1 if span.real > 0 else -1
        else:
            y += 1 if span.imag > 0 else -1
        if opacity := opacities[kinds.item(y, x)]:
            return False if opacity == 1 else None
    return True


def walls_between(is_wall: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Which lines surely cross a wall other than the two end tiles, and which of the rest are in doubt.

    The walls are (rows, columns). The points are in tiles, and lie within them. A line covers one run of tiles in each
    row, and running totals along the rows count the walls in a run by a subtraction.
    """
    if np.abs(starts.imag - ends.imag).sum() > np.abs(starts.real - ends.real).sum():
        return _by_rows(is_wall.T, starts.imag + 1j * starts.real, ends.imag + 1j * ends.real)
    return _by_rows(is_wall, starts, ends)


def _by_rows(is_wall: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    is_reversed = starts.real > ends.real
    left = np.where(is_reversed, ends, starts)
    right = np.where(is_reversed, starts, ends)
    # A spare column on either side, for a line that runs along the edge.
    walls = np.zeros((is_wall.shape[0], is_wall.shape[1] + 2), bool)
    walls[:, 1:-1] = is_wall
    width = walls.shape[1]
    through = walls.cumsum(dtype=np.int32)
    before = through - walls.ravel()

    first_row = left.imag.astype(np.int64)
    last_row = right.imag.astype(np.int64)
    first_tile = first_row * width + left.real.astype(np.int64) + 1
    last_tile = last_row * width + right.real.astype(np.int64) + 1
    crossings = np.abs(last_row - first_row)
    downward = np.sign(last_row - first_row)
    run_per_row = (right.real - left.real) / np.where(crossings > 0, np.abs(right.imag - left.imag), 1.0)
    is_level = run_per_row * _NEAR > 1
    run_per_row[is_level] = 0
    first_x = left.real + 1 + run_per_row * np.abs(first_row + (downward > 0) - left.imag)

    # What passing from a tile to the next row adds to a line's count: one table for upward, and then one for downward.
    gains = np.zeros((2, walls.size), np.int32)
    gains[0, width:] = through[width:] - before[:-width]
    gains[1, :-width] = through[:-width] - before[width:]
    # Where in the tables a line passes from one row to the next moves on by the same stride each time.
    strides = downward * width + run_per_row
    lasts = crossings.cumsum()
    firsts = lasts - crossings
    origins = (downward > 0) * walls.size + first_row * width + first_x - strides * firsts
    spots = np.repeat(origins, crossings) + np.repeat(strides, crossings) * np.arange(lasts[-1], dtype=float)
    short = (spots - _NEAR).astype(np.int64)
    counted = gains.take(short)

    # At a corner, neither of the two tiles that the line may only touch is counted.
    at = (spots + _NEAR >= short + 1).nonzero()[0]
    lines = lasts.searchsorted(at, side="right")
    tiles = short[at] % walls.size
    is_wall_beyond = walls.take(tiles + downward[lines] * width)
    counted[at] -= is_wall_beyond
    totals = np.append(0, counted.cumsum())
    is_blocked = (totals[lasts] - totals[firsts] + before[last_tile] - through[first_tile] > 0) & ~is_level
    is_in_doubt = is_level.copy()
    is_in_doubt[lines[is_wall_beyond | walls.take(tiles + 1)]] = True
    return is_blocked, is_in_doubt & ~is_blocked
