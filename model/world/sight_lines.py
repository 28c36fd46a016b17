"""Whether walls block each of thousands of lines, far faster than by visiting every tile on them.

A line covers one run of tiles in each row, and running totals along the rows count the walls in a run by a subtraction.
"""

import numpy as np

from model.arrays import Array

_NEAR = 1e-4
"""In tiles. A line that passes this near a wall's corner is left in doubt."""


def walls_between(is_wall: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Which lines surely cross a wall other than the two end tiles, and which of the rest are in doubt.

    The walls are (rows, columns). The points are in tiles, and lie within them.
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

    # From here on, an entry for each time that a line passes from one row to the next.
    lines = np.repeat(np.arange(len(left)), crossings)
    number = np.arange(len(lines)) - (crossings.cumsum() - crossings)[lines]
    x = first_x[lines] + run_per_row[lines] * number
    step = (downward * width)[lines]
    row = (first_row * width)[lines] + step * number
    short = (x - _NEAR).astype(np.int64)
    past = (x + _NEAR).astype(np.int64)
    counted = through.take(row + short) - before.take(row + step + past)
    found = np.bincount(lines, counted, len(left)) + before[last_tile] - through[first_tile]

    is_blocked = (found > 0) & ~is_level
    is_in_doubt = is_level.copy()
    at = (short != past).nonzero()[0]
    grazes = walls.take(row[at] + past[at]) | walls.take(row[at] + step[at] + short[at])
    is_in_doubt[lines[at[grazes]]] = True
    return is_blocked, is_in_doubt & ~is_blocked
