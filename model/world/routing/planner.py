"""What to walk straight at next, and how long a route is."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from model.arrays import NONE, Array, groups, where_true
from model.world.ground import Ground
from model.world.routing.cache import ByteCache
from model.world.routing.cost_map import Circles, CostMap
from model.world.routing.detours import is_clear
from model.world.routing.escape import Escape, find_escape
from model.world.routing.flow_field import FlowField
from model.world.routing.goals import Goal, GoalCells, Waypoint, allowance
from model.world.routing.search import Graph, Search, search

_LOOK_AHEAD = 8
_BYTES_A_CELL = 40
_MANY_WALKERS = 4


@dataclass(frozen=True)
class Planner:
    """Plans on one ground for one gait. It is made for the occasion, and all that lasts is in the caches.

    Attributes:
        owner: whose belief the ground is, or none for the true one.
        barred: the zones that the costs leave out.
        graphs: kept apart from the rest, since searches should not push out what they are made from.
    """

    ground: Ground
    costs: CostMap
    owner: int
    barred: Circles
    cache: ByteCache
    graphs: ByteCache

    @property
    def _graph(self) -> Graph:
        return self.graphs.fetch(self.costs.gait, lambda: Graph(self.costs))

    def allowance(self, point: complex) -> float:
        return allowance(self.ground, self.costs, point)

    def allowances(self, points: Array) -> Array:
        found = np.zeros(len(points))
        for place in where_true(~self.costs.passable(points)).tolist():
            point = complex(points[place])
            found[place] = self.cache.fetch(("allowance", self.costs.serial, point), partial(self.allowance, point))
        return found

    def open_ways(self, starts: Array, ends: Array) -> list[bool]:
        """For many walkers at once, some of those whom `steer` would send straight at a goal that is out of reach."""
        if self.costs.heights is not None or len(starts) < _MANY_WALKERS:
            return [False] * len(starts)
        first = self.costs.cells_at(starts)
        last = self.costs.cells_at(ends)
        keys = [("line", self.costs.serial, *pair) for pair in zip(first.tolist(), last.tolist(), strict=True)]
        known = {key: self.cache.get(key) for key in keys}
        if new := [key for key, is_open in known.items() if is_open is None]:
            cells = np.array([key[2:] for key in new])
            for key, is_open in zip(new, self.costs.are_open_lines(*cells.T).tolist(), strict=True):
                self.cache.put(key, is_open)
                known[key] = is_open
        can_stand = (self.costs.costs[first] < np.inf) & (self.costs.costs[last] < np.inf)
        return [can and known[key] for can, key in zip(can_stand.tolist(), keys, strict=True)]

    def steer(self, here: complex, goal: Goal, leash: Goal | None = None) -> Waypoint | None:
        """Toward the cheapest of a goal's places. None if there is no way, or none that stays within the leash."""
        start = self.costs.cell_at(here)
        if self.costs.costs[start] == math.inf:
            spot = self._way_out(here)
            onward = None if spot is None else self.steer(spot, goal, leash)
            return None if spot is None or onward is None else Waypoint(spot, abs(spot - here) + onward.remaining)
        if straight := self._straight_way(here, start, goal):
            return straight
        places = self._goal_cells(goal)
        if start in places.spots:
            return Waypoint(places.spots[start], 0.0)
        if not places.spots:
            return None
        key = ("waypoint", self.costs.serial, places.key, start)
        waypoint: Waypoint | None = self.cache.get(key)
        if waypoint is None:
            waypoint = self._waypoint(start, self._field(places, start))
            self.cache.put(key, waypoint, len(places.key))
        if waypoint.remaining == math.inf or (leash and self._strays(start, places, leash)):
            return None
        is_last_leg = self.costs.cell_at(waypoint.aim) == self.costs.cell_at(goal.point)
        return waypoint._replace(aim=goal.point) if is_last_leg else waypoint

    def escape(self, here: complex, threat: complex, away: complex, distance: float, stride: float) -> Waypoint | None:
        """Toward a distance from a threat, or as far as can be. None for a walker who is cornered."""
        start = self.costs.cell_at(here)
        if self.costs.costs[start] == math.inf:
            spot = self._way_out(here)
            return None if spot is None else Waypoint(spot, distance)
        end = threat + away * distance
        if self._is_open_line(start, self.costs.cell_at(end)):
            # Just past the end, so that rounding does not leave the walker short of it.
            return Waypoint(end + away * min(stride, self.costs.tile_size / 2), abs(end - here))
        threat = self.costs.centre(self.costs.cell_at(threat)) if self.ground.contains(np.array(threat)) else threat
        # The threat counts as in the middle of its cell, which may be this much off.
        distance += self.costs.tile_size * 0.71
        key = ("escape", self.costs.serial, start, threat, distance)
        found: Escape | None = self.cache.get(key)
        if found is None:
            found = find_escape(self._graph, self.costs, start, threat, distance)
            self.cache.put(key, found, len(found.cells) * _BYTES_A_CELL)
        if not found.cells:
            return None
        ahead = found.cells[: max(1, math.ceil(stride / self.costs.tile_size))]
        return Waypoint(self.costs.centre(self._last_in_line(start, ahead)), found.length)

    def lengths(self, starts: Array, goals: Array) -> Array:
        """The cost of each route in metres of open ground; unknown where there is none.

        One search serves all goals from one start, or all starts to one goal, whichever takes fewer.
        """
        first = self.costs.cells_at(starts)
        first_leg = np.zeros(len(starts))
        for place in where_true(self.costs.costs[first] == np.inf).tolist():
            spot = self._way_out(complex(starts[place]))
            first[place] = NONE if spot is None else self.costs.cell_at(spot)
            first_leg[place] = np.inf if spot is None else abs(self.costs.centre(first[place]) - starts[place])
        goals = self.ground.held_inside(goals)
        pairs, last = self._ends(goals, first != NONE)
        forward = len(np.unique(first[pairs])) < len(np.unique(last))
        sources, others = (first[pairs], last) if forward else (last, first[pairs])
        sums = np.full(len(starts), np.inf)
        for source, members in groups(sources):
            np.minimum.at(sums, pairs[members], self._search(source, others[members], forward).at(others[members]))
        found = first_leg + sums * self.costs.tile_size
        is_beside = (first == self.costs.cells_at(goals)) & (first_leg == 0)
        found[is_beside] = np.abs(goals - starts)[is_beside] * self.costs.costs[first[is_beside]]
        return np.where(np.isfinite(found), found, np.nan)

    def _ends(self, goals: Array, wanted: Array) -> tuple[Array, Array]:
        """Each goal's position, with its cell. One that cannot be stood on comes once for each cell beside it."""
        cells = self.costs.cells_at(goals)
        is_open = self.costs.costs[cells] < np.inf
        pairs = [where_true(wanted & is_open)]
        ends = [cells[pairs[0]]]
        for place in where_true(wanted & ~is_open).tolist():
            point = complex(goals[place])
            ends.append(self._goal_cells(Goal(point, self.allowance(point))).cells)
            pairs.append(np.full(len(ends[-1]), place))
        return np.concatenate(pairs), np.concatenate(ends)

    def _search(self, source: int, wanted: Array, forward: bool) -> Search:
        key = ("lengths", self.costs.serial, source, forward)
        wanted = np.unique(wanted)
        found: Search | None = self.cache.get(key)
        if found is None or not found.settles(wanted):
            found, _steps = search(self._graph, self.costs, np.array([source]), wanted, forward, found)
            self.cache.put(key, found, found.nbytes)
        return found

    def _way_out(self, here: complex) -> complex | None:
        """For a walker in a wall, or too near one for its body: the nearest spot where it can stand."""
        reach = (self.costs.gait.width + 1) * self.costs.tile_size
        _cells, spots = self.costs.spots_near(here, reach, inset=0.25)
        spots = spots[is_clear(here, spots, self.barred)]
        if self.costs.gait.width > 1 or self.barred:
            # It is not in a wall itself, and must not be sent through one.
            tiles = self.ground.tiles_at(here + (spots[:, None] - here) * np.linspace(0, 1, 8 * self.costs.gait.width))
            is_wall = np.isinf(np.array(self.costs.gait.costs)[self.ground.kinds.take(tiles)])
            spots = spots[~(is_wall & (tiles != tiles[:, :1])).any(axis=1)]
        return complex(spots[np.abs(spots - here).argmin()]) if len(spots) else None

    def _straight_way(self, here: complex, start: int, goal: Goal) -> Waypoint | None:
        """Where nothing is in the way, the nearest place of the goal lies on the line through its point."""
        distance = abs(goal.point - here)
        if distance > goal.within:
            is_open = self._is_open_line(start, self.costs.cell_at(goal.point))
            return Waypoint(goal.point, distance - goal.within) if is_open else None
        if not 0 < distance < goal.beyond:
            return None
        end = goal.point + (here - goal.point) * (goal.beyond / distance)
        if not self._is_open_line(start, self.costs.cell_at(end)):
            return None
        in_sight = self.ground.clearness(np.array([end]), np.array([goal.point]))[0] > 0
        return Waypoint(end, goal.beyond - distance) if in_sight else None

    def _is_open_line(self, start: int, end: int) -> bool:
        """Whether no way between two cells is cheaper than the straight one."""
        if start == end:
            return True
        if self.costs.heights is not None or self.costs.costs[end] == math.inf:
            return False
        return self.cache.fetch(("line", self.costs.serial, start, end), partial(self.costs.is_open_line, start, end))

    def _goal_cells(self, goal: Goal) -> GoalCells:
        # On a believed map they follow from the tiles around, however much else has changed.
        surroundings: Hashable = self.costs.serial
        if self.owner != NONE:
            reach = goal.within + (self.costs.gait.width + 1) * self.costs.tile_size
            surroundings = (self.costs.gait, self.barred, self.ground.fingerprint(goal.point, reach))
        return self.cache.fetch(("goal", surroundings, goal), lambda: GoalCells(self.ground, self.costs, goal))

    def _field(self, places: GoalCells, start: int) -> FlowField:
        key: Hashable = ("field", self.costs.gait, self.owner, self.barred, places.key)
        field: FlowField | None = self.cache.get(key)
        if field and field.follow(self.costs) and field.serves(start):
            return field
        # On the true map many walkers may share the field, so it goes on covering those who used it.
        earlier = field.search if field and self.owner == NONE else None
        found, steps = search(self._graph, self.costs, places.cells, np.array([start]), False, earlier)
        field = FlowField(self.costs, found, steps)
        self.cache.put(key, field, field.nbytes(keeps_map=self.owner != NONE or bool(self.barred)))
        return field

    def _waypoint(self, start: int, field: FlowField) -> Waypoint:
        ahead = list(islice(field.route(start), _LOOK_AHEAD))
        aim = self._last_in_line(start, ahead) if ahead else start
        return Waypoint(self.costs.centre(aim), field.cost_from(start) * self.costs.tile_size)

    def _last_in_line(self, start: int, ahead: list[int]) -> int:
        """Cuts corners, but never across ground dearer than the route itself uses, nor over a hill."""
        if self.costs.heights is not None or len(ahead) == 1:
            return ahead[0]
        allowed = self.costs.dearest_on_lines(start, np.array(ahead)) <= np.minimum.accumulate(self.costs.costs[ahead])
        return ahead[int(where_true(allowed)[-1]) if allowed.any() else 0]

    def _strays(self, start: int, places: GoalCells, leash: Goal) -> bool:
        route = self._field(places, start).route(start)
        return any(abs(self.costs.centre(cell) - leash.point) > leash.within for cell in route)
