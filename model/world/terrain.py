"""A scenario's true terrain, and what each walker makes of it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.arrays import NONE, Array, groups
from model.schema.archetypes import Archetype
from model.schema.base import EMPTY
from model.schema.project import Project, find
from model.schema.scenarios import Terrain
from model.world.ground import OPEN, Ground
from model.world.routing.cache import ByteCache
from model.world.routing.cost_map import Circles, CostMap, Gait
from model.world.routing.planner import Planner

SEARCH_BUDGET = 160 * 2**20
"""In bytes, for searches, believed maps and what can be seen from each tile."""
GRAPH_BUDGET = 180 * 2**20
"""In bytes: the steps of two gaits on the largest map."""
_WHILE_LEAVING = 1000.0
_WIDEST = 1025
"""In tiles. No map has room for this."""


def ground_of(project: Project, terrain: Terrain) -> Ground:
    """Tiles of a terrain type that the project lacks count as open ground, so that an unfinished map can be drawn."""
    type_ids = [item.id for item in project.terrain_types]
    codes = {symbol: type_ids.index(type_id) for symbol, type_id in terrain.legend.items() if type_id in type_ids}
    kinds = _grid(terrain.rows, codes, OPEN).astype(np.int16)
    digits = {str(height): height for height in range(10)}
    heights = _grid(terrain.heights, digits, 0).astype(float) if terrain.heights else np.zeros(kinds.shape)
    opacity = np.array([*(item.opacity for item in project.terrain_types), 0.0, 0.0])
    return Ground(kinds, heights, terrain.tile_size, opacity)


def _grid(rows: tuple[str, ...], numbers: dict[str, int], otherwise: int) -> Array:
    """The number for each symbol. A map may have a million, which is too many to look up one by one."""
    symbols = np.array(rows).view(np.uint32).reshape(len(rows), -1)
    grid = np.full(symbols.shape, otherwise)
    for symbol, number in numbers.items():
        grid[symbols == ord(symbol)] = number
    return grid


def _gait_of(project: Project, archetype: Archetype | None) -> Gait:
    """What terrain truly costs its movement class, whatever the archetype shuns."""
    mover = find(project.movement_classes, archetype.movement_class) if archetype else None
    listed = [item.costs.get(mover.id, item.cost) if mover else item.cost for item in project.terrain_types]
    costs = (*(math.inf if cost is None else cost for cost in listed), mover.unknown_cost if mover else 1.0, 1.0)
    return Gait(costs, mover.climb_cost if mover else 0.0)


def _shunning(project: Project, archetype: Archetype | None, gait: Gait, never: float) -> Gait:
    """With each cost multiplied by how much the archetype minds that terrain."""
    shuns = archetype.shuns if archetype else EMPTY
    factors = [shuns.get(item.id, 1.0) or never for item in project.terrain_types]
    return gait._replace(costs=tuple(cost * factor for cost, factor in zip(gait.costs, [*factors, 1, 1], strict=True)))


class Landscape:
    """A scenario's terrain: the true `Ground`, each walker's `Gait`, and a `Planner` for any ground and gait.

    Tables by archetype end with an entry for entities that have none.

    Shapes:
        _costs: (archetypes + 1, terrain types + 2), what walking truly costs. Each row ends as a gait's costs do.
        _gait_numbers: (archetypes + 1, terrain types + 2), the gait with which an archetype plans from each terrain.
    """

    def __init__(self, project: Project, terrain: Terrain) -> None:
        self.truth = ground_of(project, terrain)
        self.is_known = terrain.known
        self.cache = ByteCache(SEARCH_BUDGET)
        self._graphs = ByteCache(GRAPH_BUDGET)
        archetypes = (*project.archetypes, None)
        self._archetypes = {item.id: index for index, item in enumerate(project.archetypes)}
        true_gaits = [_gait_of(project, each) for each in archetypes]
        self._costs = np.array([gait.costs for gait in true_gaits])
        self._climb_costs = np.array([gait.climb_cost for gait in true_gaits])

        numbers: dict[Gait, int] = {}
        self._gait_numbers = np.zeros(self._costs.shape, np.int64)
        for index, (archetype, gait) in enumerate(zip(archetypes, true_gaits, strict=True)):
            usual = _shunning(project, archetype, gait, math.inf)
            # One who finds itself where it would never go takes the shortest way out.
            leaving = _shunning(project, archetype, gait, _WHILE_LEAVING)
            for kind, (shunned, true) in enumerate(zip(usual.costs, gait.costs, strict=True)):
                chosen = leaving if shunned == math.inf > true else usual
                self._gait_numbers[index, kind] = numbers.setdefault(chosen, len(numbers))
        self._gaits = list(numbers)
        self._gaits_go_by_terrain = bool((self._gait_numbers != self._gait_numbers[:, :1]).any())

    def _kinds_at(self, points: Array) -> Array:
        return np.asarray(self.truth.kinds.take(self.truth.tiles_at(points)))

    def is_free(self, points: Array, archetype_id: str | None) -> Array:
        """Whether its movement class can be on the true tile at each point."""
        costs = self._costs[self._archetypes.get(archetype_id or "", NONE)]
        return np.asarray(self.truth.contains(points) & (costs[self._kinds_at(points)] < np.inf))

    def can_stand(self, ground: Ground, points: Array, archetypes: Array) -> Array:
        """The same, on any ground and for each point's own archetype."""
        costs = self._costs[archetypes, ground.kinds.take(ground.tiles_at(points))]
        return np.asarray(ground.contains(points) & (costs < np.inf))

    def standing_places(self, points: Array, archetypes: Array) -> Array:
        """Each point, or the middle of the nearest tile on which an archetype can be."""
        points = self.truth.held_inside(points)
        is_walled_in = ~self.can_stand(self.truth, points, archetypes) & ~np.isnan(points)
        for place in np.flatnonzero(is_walled_in).tolist():
            free = self.truth.centres(np.flatnonzero(self._costs[archetypes[place]][self.truth.kinds] < np.inf))
            if len(free):
                points[place] = free[np.abs(free - points[place]).argmin()]
        return points

    def effort(self, points: Array, archetypes: Array, headed: Array | None = None) -> Array:
        """How many times slower than on open ground each walks at a point, and uphill too if it has a direction."""
        ground = self.truth
        tiles = ground.tiles_at(points)
        effort = self._costs[archetypes, ground.kinds.take(tiles)]
        effort[effort == np.inf] = 1.0
        if headed is not None and not ground.is_flat:
            rise = ground.heights.take(ground.tiles_at(points + headed * ground.tile_size)) - ground.heights.take(tiles)
            effort += self._climb_costs[archetypes] * np.maximum(rise, 0)
        return np.asarray(effort)

    def gait_labels(self, archetypes: Array, radii: Array, points: Array) -> Array:
        """For each walker, a number that stands for its gait."""
        widths = np.fmin(np.fmax(np.ceil(2 * radii / self.truth.tile_size - 1e-9), 1), _WIDEST).astype(np.int64)
        kinds = self._kinds_at(points) if self._gaits_go_by_terrain else OPEN
        return np.asarray(self._gait_numbers[archetypes, kinds] * (_WIDEST + 1) + widths)

    def gait(self, label: int) -> Gait:
        number, width = divmod(label, _WIDEST + 1)
        return Gait(self._gaits[number].costs, self._gaits[number].climb_cost, width)

    def gaits(self, archetypes: Array, radii: Array, points: Array) -> Iterator[tuple[Gait, Array]]:
        """Each gait among some walkers, with the positions of those who have it."""
        for label, members in groups(self.gait_labels(archetypes, radii, points)):
            yield self.gait(label), members

    def true_costs(self, gait: Gait) -> CostMap:
        return self._graphs.fetch(("costs", gait), lambda: CostMap(self.truth, gait))

    def planner(self, ground: Ground, gait: Gait, owner: int) -> Planner:
        """On the true ground, or on the one that an owner believes in."""
        if ground is self.truth:
            return Planner(ground, self.true_costs(gait), NONE, (), self.cache, self._graphs)
        costs: CostMap | None = self.cache.get(("costs", gait, owner))
        if costs is None or not costs.fits(ground):
            costs = CostMap(ground, gait)
            self.cache.put(("costs", gait, owner), costs, costs.nbytes)
        return Planner(ground, costs, owner, (), self.cache, self._graphs)

    def avoiding(self, planner: Planner, barred: Circles) -> Planner:
        """One that keeps out of some zones as well."""
        if not barred:
            return planner
        key = ("costs", planner.costs.serial, barred)
        costs = self.cache.fetch(key, lambda: CostMap(planner.ground, planner.costs.gait, barred))
        return replace(planner, costs=costs, barred=barred)
