"""The values that the search may try: within the ranges, and such as a person would type."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array

Values = tuple[float, ...]
"""One for each axis."""

_ROUNDNESS = (100, 50, 10, 5, 1)
"""Steps to round to, roundest first, as multiples of an axis's finest."""
_SCATTERED = 512


@dataclass(frozen=True)
class Axis:
    """One number that may change. The start is its present value, or the nearest to that within the range."""

    low: float
    high: float
    start: float
    is_whole: bool = False

    @property
    def digits(self) -> int:
        """The most decimal places that a value has. It is below 0 for a range of many thousands."""
        digits = -math.floor(math.log10((self.high - self.low) / 300))
        return min(digits, 0) if self.is_whole else digits

    def rounded(self, values: Array, multiple: int) -> Array:
        step = multiple * 10.0**-self.digits
        return np.clip(np.round(np.round(values / step) * step, self.digits), self.low, self.high) + 0.0


class Space:
    """All the axes together. A set of points has the shape (points, axes), and holds the numbers' own values."""

    def __init__(self, axes: Sequence[Axis]) -> None:
        from scipy.stats.qmc import Halton  # Slow to import.

        self.axes = axes
        self.start: Values = tuple(axis.start for axis in axes)
        self._low = np.array([axis.low for axis in axes])
        self._span = np.array([axis.high - axis.low for axis in axes])
        # Evenly spread, and the same every time. The second half of the columns says which numbers stay as they are.
        self._scatter: Array = Halton(2 * len(axes), scramble=False).random(_SCATTERED)

    def scaled(self, points: Array | Sequence[Values] | Values) -> Array:
        """Each range becomes 0 to 1."""
        scaled: Array = (np.asarray(points, float) - self._low) / self._span
        return scaled

    def _rounded(self, points: Array, multiple: int) -> Array:
        return np.column_stack([axis.rounded(points[:, place], multiple) for place, axis in enumerate(self.axes)])

    def around(self, centre: Values, radius: float) -> Array:
        """Many points within a share of each range from a centre, some of them rounder, and some changing less."""
        count = len(self.axes)
        points = np.array(centre) + (2 * self._scatter[:, :count] - 1) * radius * self._span
        rounded = np.stack([self._rounded(points, multiple) for multiple in _ROUNDNESS])
        partial = np.where(self._scatter[:, count:] < 0.5, self.start, rounded)
        return np.unique(np.concatenate([*rounded, *partial]), axis=0)

    def effort(self, points: Array) -> Array:
        """How much of a change each point is: by how many numbers change, then by how far, then by their digits."""
        is_changed = points != self.start
        movement = np.abs(self.scaled(points) - self.scaled(self.start))
        fineness = sum(self._rounded(points, multiple) != points for multiple in _ROUNDNESS)
        effort: Array = (is_changed * (0.15 + 0.15 * movement + 0.015 * fineness)).sum(axis=1)
        return effort
