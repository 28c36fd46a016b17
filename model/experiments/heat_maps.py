"""Many runs' footprints as one. It grows with the level, and hardly with the number of runs."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.experiments.footprints import AGENT_BITS, NO_COUNTS, SQUARES_ACROSS, Counts, Footprint, HeatGrid, summed
from model.experiments.notable_runs import EndedAs

_TICK_BITS = 26
"""In the sum, a first also has its run's position in the plan, above the tick."""


class Moment(NamedTuple):
    """When something happened, and to whom. The run is a position in the plan."""

    run: int
    tick: int
    agent: str


@dataclass(frozen=True)
class HeatMap:
    """The squares in which something happened.

    Shapes:
        rows, columns, amounts, firsts: (squares,).
    """

    grid: HeatGrid
    runs: int
    rows: Array
    columns: Array
    amounts: Array
    firsts: Array

    @property
    def middles(self) -> Array:
        return np.asarray(self.grid.corner + (self.columns + 0.5 + 1j * (self.rows + 0.5)) * self.grid.square)

    def square_at(self, point: complex, slack: float = 0) -> int | None:
        """Which of its squares is under a point, or else the nearest within some metres."""
        offsets = self.middles - point
        gaps = np.maximum(abs(offsets.real), abs(offsets.imag))
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= self.grid.square / 2 + slack else None


class HeatSum:
    """Kept apart by how the runs ended, so that it can be filtered by that."""

    def __init__(self, grid: HeatGrid) -> None:
        self.grid = grid
        self.endings: dict[EndedAs, int] = {}
        """How many runs ended in each way. The order is that of the keys' groups."""
        self._counts = NO_COUNTS
        self._agents: dict[int, tuple[str, ...]] = {}

    def add(self, runs: Iterable[tuple[int, EndedAs, Footprint]]) -> None:
        """Each with its position in the plan."""
        parts = []
        for place, ending, footprint in runs:
            self.endings[ending] = self.endings.get(ending, 0) + 1
            self._agents[place] = tuple(map(sys.intern, footprint.agents))
            counts = footprint.counts
            keys = counts.keys + list(self.endings).index(ending) * self.grid.group_size
            parts.append(Counts(keys, counts.amounts, counts.firsts + (place << _TICK_BITS + AGENT_BITS)))
        if parts:
            self._counts = summed([self._counts, *parts])

    def heat_map(
        self, layer: int, faction: int | None = None, behavior: int | None = None, ending: EndedAs | None = None
    ) -> HeatMap:
        """The faction and the behavior are positions in the project. None is any."""
        counts = self._counts
        shape = (max(1, len(self.endings)), *self.grid.shape)
        groups, layers, factions, behaviors, rows, columns = np.unravel_index(counts.keys, shape)
        wanted = layers == layer
        if faction is not None:
            wanted &= factions == faction + 1
        if behavior is not None:
            wanted &= behaviors == behavior + 1
        if ending is not None:
            wanted &= groups == list(self.endings).index(ending)
        squares = summed([Counts(rows * SQUARES_ACROSS + columns, counts.amounts, counts.firsts).where(wanted)])
        return HeatMap(
            grid=self.grid,
            runs=sum(self.endings.values()) if ending is None else self.endings[ending],
            rows=squares.keys // SQUARES_ACROSS,
            columns=squares.keys % SQUARES_ACROSS,
            amounts=squares.amounts,
            firsts=squares.firsts,
        )

    def example(self, heat_map: HeatMap, square: int) -> Moment:
        """The first time that it happened there, in the first run that had it."""
        above, agent = divmod(int(heat_map.firsts[square]), 1 << AGENT_BITS)
        run, tick = divmod(above, 1 << _TICK_BITS)
        return Moment(run, tick, self._agents[run][agent])
