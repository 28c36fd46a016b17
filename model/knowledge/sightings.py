"""When each agent last had each spot of the ground in view. It is kept only in projects whose formulas ask."""

import numpy as np

from model.arrays import FOREVER, Array, Columns

LONG_AGO = 1e6
"""The seconds since a spot was in view, if it never was or that is forgotten."""
SECONDS_REMEMBERED = 600.0
_SIDE = 2**20
_LAST_KEY = np.iinfo(np.int64).max


class Sightings(Columns):
    """A row for each agent and square of ground that it has seen, sorted by both. A last row answers for any other.

    Shapes:
        keys, ticks: (pairs + 1,).
    """

    def __init__(self, square: float) -> None:
        self.square = square
        """In metres: a tile, if there is terrain."""
        self.keys: Array = np.array([_LAST_KEY])
        self.ticks: Array = np.array([FOREVER], np.int32)

    def _keys(self, agents: Array, points: Array) -> Array:
        x = np.floor(np.nan_to_num(points.real) / self.square) % _SIDE
        y = np.floor(np.nan_to_num(points.imag) / self.square) % _SIDE
        return np.asarray(agents.astype(np.int64) * _SIDE**2 + (y * _SIDE + x).astype(np.int64))

    def note(self, agents: Array, points: Array, tick: int) -> None:
        keys = self._keys(agents, points)
        rows = self.keys.searchsorted(keys)
        is_held = self.keys[rows] == keys
        self.ticks[rows[is_held]] = tick
        if not is_held.all():
            new = np.unique(keys[~is_held])
            rows = self.keys.searchsorted(new)
            self.keys = np.insert(self.keys, rows, new)
            self.ticks = np.insert(self.ticks, rows, tick)

    def seconds_since(self, agents: Array, points: Array, tick: int, tick_length: float) -> Array:
        """The agents and the points broadcast together."""
        keys = self._keys(agents, points)
        rows = self.keys.searchsorted(keys)
        seconds = np.round((tick - self.ticks[rows]) * tick_length, 9)
        return np.where((self.keys[rows] == keys) & (seconds <= SECONDS_REMEMBERED), seconds, LONG_AGO)

    def drop_before(self, tick: float) -> None:
        self._keep(self.ticks >= tick)

    def clear(self, agents: Array) -> None:
        self._keep(~np.isin(self.keys // _SIDE**2, agents))

    def _keep(self, kept: Array) -> None:
        self.keys = self.keys[kept]
        self.ticks = self.ticks[kept]
