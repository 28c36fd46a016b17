"""Where a run's agents went, died and chose each behavior, counted on a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array
from model.decision.playbook import UPDATE, CompiledBehavior
from model.schema.project import Project
from model.schema.scenarios import Scenario
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.world.codebook import FIRST_FACTION
from model.world.events import Event

WENT, DIED, CHOSE = LAYERS = range(3)
SQUARES_ACROSS = 1024
"""Of the whole grid. On an endless plain, what happens beyond it is not counted."""
AGENT_BITS = 20
_SQUARES_ON_A_LEVEL = 64
_TICKS_BETWEEN_SUMS = 64


@dataclass(frozen=True)
class HeatGrid:
    """The squares that a sweep's runs are counted on, and how a count's key is made.

    A key is a flat index into (group, layer, faction, behavior, row, column). Faction 0 and behavior 0 are none, and
    the project's own follow. A group is a run of a batch, or a way for runs to end.
    """

    corner: complex
    square: float
    """In metres."""
    factions: int
    behaviors: int

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one group."""
        return len(LAYERS), self.factions + 1, self.behaviors + 1, SQUARES_ACROSS, SQUARES_ACROSS

    @property
    def group_size(self) -> int:
        return math.prod(self.shape)

    def squares_at(self, points: Array) -> tuple[Array, Array, Array]:
        """Rows and columns, and whether each is on the grid."""
        offsets = (points - self.corner) / self.square
        rows = np.floor(offsets.imag)
        columns = np.floor(offsets.real)
        return rows, columns, (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < SQUARES_ACROSS)


def grid_for(project: Project, scenario: Scenario) -> HeatGrid:
    """A square is a whole number of tiles. On a plain it is a metre, or more where the entities start far apart."""
    if terrain := scenario.terrain:
        tiles = max([1, len(terrain.rows), *map(len, terrain.rows)])
        square = terrain.tile_size * math.ceil(tiles / _SQUARES_ON_A_LEVEL)
        corner = 0j
    else:
        points = np.array([each.position for each in scenario.entities] or [(0.0, 0.0)])
        square = max(1, math.ceil(np.ptp(points, axis=0).max() / _SQUARES_ON_A_LEVEL))
        corner = complex(*(points.min(axis=0) // square - SQUARES_ACROSS // 2)) * square
    return HeatGrid(corner=corner, square=square, factions=len(project.factions), behaviors=len(project.behaviors))


@dataclass(frozen=True)
class Counts:
    """How often each key came up, with the earliest example of it.

    Shapes:
        keys, amounts, firsts: (counts,). A first is a tick above the `AGENT_BITS` of an agent's number.
    """

    keys: Array
    amounts: Array
    firsts: Array

    def where(self, which: Array | slice) -> "Counts":
        return Counts(self.keys[which], self.amounts[which], self.firsts[which])


NO_COUNTS = Counts(*np.zeros((3, 0), np.int64))


def joined(parts: Sequence[Counts]) -> Counts:
    return Counts(
        keys=np.concatenate([each.keys for each in parts]),
        amounts=np.concatenate([each.amounts for each in parts]),
        firsts=np.concatenate([each.firsts for each in parts]),
    )


def summed(parts: Sequence[Counts]) -> Counts:
    """With each key once, in order. The order of the parts makes no difference."""
    whole = joined(parts)
    whole = whole.where(whole.keys.argsort(kind="stable"))
    starts = np.flatnonzero(np.diff(whole.keys, prepend=NONE))
    return Counts(whole.keys[starts], np.add.reduceat(whole.amounts, starts), np.minimum.reduceat(whole.firsts, starts))


@dataclass(frozen=True)
class Footprint:
    """One run's counts, and the id that each agent's number stands for."""

    counts: Counts
    agents: tuple[str, ...]


class FootprintCollector(TickObserver):
    """Counts in mid-tick, which is what Simulate shows. So a death is put where the agent is last seen.

    Shapes:
        _salts, _numbers: (slots,), of the agent that was last seen in each slot. Numbers count up within a run.
    """

    def __init__(self, grid: HeatGrid, runs: int) -> None:
        self._grid = grid
        self._ids: list[list[str]] = [[] for _ in range(runs)]
        self._salts = np.zeros(0, np.uint64)
        self._numbers = np.zeros(0, np.int64)
        self._starts: list[tuple[int, Array]] = []
        self._agents = np.zeros(0, np.int64)
        self._went = NO_COUNTS
        """On this tick, for each of `_agents`."""
        self._recent: list[Counts] = []
        self._earlier = NO_COUNTS

    def behavior_starts(self, behavior: CompiledBehavior, agents: Array, targets: Array, cycle: int) -> None:
        self._starts.append((behavior.index, agents))

    def after_deciding(self, simulation: Simulation) -> None:
        world = simulation.state.world
        _rows, _columns, is_counted = self._grid.squares_at(world.position)
        is_counted &= world.on_map
        agents = world.agents
        self._agents = agents[is_counted[agents]]
        self._number_newcomers(simulation)
        self._went = self._counts(simulation, WENT, self._agents, simulation.state.mind.solo[UPDATE, self._agents])
        self._recent.append(self._went)
        starts = self._starts + [(each.behavior.index, each.agents) for each in simulation.tick.decisions.firings]
        self._starts = []
        if starts:
            choosers = np.concatenate([some for _behavior, some in starts])
            behaviors = np.repeat([behavior for behavior, _some in starts], [len(some) for _behavior, some in starts])
            kept = is_counted[choosers]
            self._recent.append(self._counts(simulation, CHOSE, choosers[kept], behaviors[kept]))

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        dead = self._went.where(~simulation.state.world.exists[self._agents])
        if len(dead.keys):
            layer_size = self._grid.group_size // len(LAYERS)
            self._recent.append(Counts(dead.keys + (DIED - WENT) * layer_size, dead.amounts, dead.firsts))
        if (simulation.state.tick + 1) % _TICKS_BETWEEN_SUMS == 0:
            self._earlier = summed([self._earlier, *self._recent])
            self._recent = []

    def _number_newcomers(self, simulation: Simulation) -> None:
        world = simulation.state.world
        if more := len(world) - len(self._salts):
            self._salts = np.pad(self._salts, (0, more))
            self._numbers = np.pad(self._numbers, (0, more))
        newcomers = self._agents[self._salts[self._agents] != world.salts[self._agents]]
        self._salts[newcomers] = world.salts[newcomers]
        for slot, run in zip(newcomers.tolist(), world.runs[newcomers].tolist(), strict=True):
            self._numbers[slot] = len(self._ids[run])
            self._ids[run].append(world.ids[slot])

    def _counts(self, simulation: Simulation, layer: int, agents: Array, behaviors: Array) -> Counts:
        world = simulation.state.world
        rows, columns, _is_on_grid = self._grid.squares_at(world.position[agents])
        factions = np.maximum(world.codebook.sides[world.faction[agents]] - FIRST_FACTION + 1, 0)
        parts = (world.runs[agents], layer, factions, behaviors + 1, rows.astype(np.int64), columns.astype(np.int64))
        return Counts(
            keys=np.asarray(np.ravel_multi_index(parts, (len(self._ids), *self._grid.shape))),
            amounts=np.ones(len(agents), np.int64),
            firsts=self._numbers[agents] + (simulation.state.tick << AGENT_BITS),
        )

    def footprint(self, run: int) -> Footprint:
        """Of a run that has just finished."""
        start = run * self._grid.group_size
        end = start + self._grid.group_size
        if len(self._recent) != 1:
            self._recent = [joined([NO_COUNTS, *self._recent])]
        recent = self._recent[0]
        earlier = self._earlier.where(slice(*self._earlier.keys.searchsorted([start, end])))
        own = summed([earlier, recent.where((recent.keys >= start) & (recent.keys < end))])
        return Footprint(Counts(own.keys - start, own.amounts, own.firsts), tuple(self._ids[run]))
