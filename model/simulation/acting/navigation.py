"""One tick of a walk: whether each agent has arrived, cannot, or which way it goes. Every walking step shares this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import NONE, Array, directions
from model.simulation.acting.intents import Strides
from model.simulation.acting.progress import seconds_held_up
from model.simulation.acting.step_run import StepRun
from model.simulation.acting.zones import believed_barred
from model.world.routing import detours
from model.world.routing.cost_map import Circles
from model.world.routing.goals import Goal, Waypoint
from model.world.routing.planner import Planner

_CLOSE_ENOUGH = 1e-6
_SECONDS_TILL_STUCK = 4.0
"""Long enough for a crowd to get through a door."""
_SECONDS_TILL_HELD_UP = 1.0
_CROWD_DEPTH = 2.0
"""In metres: how far behind whoever stands on a point a walker may be, and still be as near as it can get."""


@dataclass(frozen=True)
class Approach:
    """How a walk to a goal stands. Each array is (agents,). Those who are stuck have already failed.

    Attributes:
        arrived: it is at one of the goal's places.
        lost: it knows of no way to any.
        to_go: how far it is from arriving if it keeps its direction; infinite if it must turn first.
    """

    arrived: Array
    lost: Array
    to_go: Array


class Navigator:
    """Walks a step's agents by what they believe of the terrain and of zones."""

    def __init__(self, run: StepRun, pace: float) -> None:
        self._run = run
        self._pace = pace
        self._terrain = run.frame.view.terrain

    @cached_property
    def _barred(self) -> dict[int, Circles]:
        return believed_barred(self._run.tick, self._run.frame)

    @cached_property
    def _all_teams(self) -> list[tuple[Planner, Array]]:
        return list(self._terrain.planners(self._run.agents))

    def _teams(self, where: Array) -> Iterator[tuple[Planner, Array]]:
        """Each planner, with the positions in the step of the agents who use it. There are none on an open plain."""
        if not np.count_nonzero(where):
            return
        for planner, places in self._all_teams:
            if len(places := places[where[places]]):
                yield planner, places

    def _planners(self, where: Array) -> Iterator[tuple[int, Planner]]:
        """Each agent's position in the step, with its planner."""
        for planner, places in self._teams(where):
            for place in places.tolist():
                yield place, planner

    def _avoiding(self, planner: Planner, barred: Circles) -> Planner:
        landscape = self._run.tick.setup.landscape
        assert landscape is not None
        return landscape.avoiding(planner, barred)

    @cached_property
    def _seconds_held_up(self) -> Array:
        run = self._run
        return np.asarray(seconds_held_up(run.tick, run.behavior, run.agents) * (run.ticks_spent > 1))

    def is_held_up(self) -> Array:
        """Who has been getting nowhere for long enough to settle for less."""
        return np.asarray(self._seconds_held_up >= _SECONDS_TILL_HELD_UP)

    def to_point(
        self, where: Array, points: Array, within: Array, leash: tuple[Array, Array] | None = None
    ) -> Approach:
        """A point in a wall, off the map or under someone else is reached by getting as near as can be."""
        run = self._run
        where = where & run.going
        points = points.astype(complex)
        within = within.astype(float)
        if run.tick.setup.landscape:
            points = run.tick.setup.landscape.truth.held_inside(points)
            for planner, places in self._teams(where):
                within[places] += planner.allowances(points[places])
        return self.approach(where, points, self.as_near_as_others_allow(points, within), leash=leash)

    def as_near_as_others_allow(self, points: Array, within: Array) -> Array:
        """The distances that count as there, made longer for walkers who are held up by others who are there."""
        tick = self._run.tick
        world = tick.world
        within = within.copy()
        held_up = self.is_held_up().nonzero()[0]
        if not len(held_up):
            return within
        agents = self._run.agents[held_up]
        solid = np.flatnonzero(world.on_map & (world.outermost == NONE) & tick.setup.keeps_apart[world.archetype])
        others = world.by_run(solid)[world.runs[agents]]
        apart = np.abs(world.position[others] - points[held_up, None])
        touching = world.radius[others] + world.radius[agents, None]
        is_there = (others != NONE) & (others != agents[:, None]) & (apart < touching + within[held_up, None])
        behind = np.max(apart + touching + _CROWD_DEPTH, axis=1, where=is_there, initial=-np.inf)
        within[held_up] = np.maximum(within[held_up], behind)
        return within

    def approach(
        self,
        where: Array,
        points: Array,
        within: Array,
        beyond: Array | None = None,
        leash: tuple[Array, Array] | None = None,
    ) -> Approach:
        """Heads for the cheapest place that is within, and perhaps beyond, a distance of each point, and in its sight.

        With a leash, which is centres and radii, a route that leaves that circle counts as none.
        """
        run = self._run
        beyond = np.zeros(len(within)) if beyond is None else beyond
        distances = np.abs(points - run.here)
        arrived = (distances <= within + _CLOSE_ENOUGH) & (distances >= beyond - _CLOSE_ENOUGH)
        able = run.able_to_walk(where, ~arrived)
        arrived &= able
        if arrived.any() and run.tick.setup.landscape:
            # Close by with a wall between is not there yet.
            arrived[arrived] = self._terrain.line_of_sight(run.agents[arrived], run.here[arrived], points[arrived]) == 1
        on_the_way = able & ~arrived
        to_go = np.full(len(points), np.inf)
        if not np.count_nonzero(on_the_way):
            return Approach(arrived, np.zeros(len(points), bool), to_go)

        # On an open plain, that is all there is to it.
        aims = points.astype(complex)
        remaining = distances - within
        if np.count_nonzero(is_too_near := distances < beyond):
            aims = np.where(is_too_near, points + self._away(points) * beyond, points)
            remaining = np.where(is_too_near, beyond - distances, remaining)
        if run.tick.setup.landscape or self._barred:
            for place, waypoint in self._waypoints(on_the_way, points, within, beyond, leash):
                aims[place], remaining[place] = waypoint or (np.nan, np.nan)

        lost = on_the_way & np.isnan(aims)
        walking = self._unless_stuck(on_the_way & ~lost)
        offsets = (aims - run.here)[walking]
        to_go[walking] = _way_to_circle(offsets, (points - run.here)[walking], within[walking])
        self._walk(walking, offsets, np.minimum(to_go[walking], np.abs(offsets)), points, remaining)
        return Approach(arrived, lost, to_go)

    def _waypoints(
        self, where: Array, points: Array, within: Array, beyond: Array, leash: tuple[Array, Array] | None
    ) -> Iterator[tuple[int, Waypoint | None]]:
        """With no way round the zones, a walker goes on as if there were none, and hears at the edge why it may not."""
        here = self._run.here.tolist()
        goals = list(zip(points.tolist(), within.tolist(), beyond.tolist(), strict=True))
        barred = self._barred
        if self._run.tick.setup.landscape is None:
            for place in (place for place in barred if where[place]):
                goal = Goal(*goals[place])
                is_too_far = abs(goal.point - here[place]) > goal.within
                if is_too_far and (found := detours.detour(here[place], goal.point, goal.within, barred[place])):
                    yield place, found
            return
        for planner, places in self._teams(where):
            open_ways = planner.open_ways(self._run.here[places], points[places])
            for place, is_open in zip(places.tolist(), open_ways, strict=True):
                point, reach, _beyond = goals[place]
                distance = abs(point - here[place])
                if is_open and distance > reach and place not in barred:
                    yield place, Waypoint(point, distance - reach)
                    continue
                tether = Goal(leash[0].item(place), leash[1].item(place)) if leash else None
                walk = (here[place], Goal(*goals[place]), tether)
                found = self._avoiding(planner, barred[place]).steer(*walk) if place in barred else None
                yield place, found or planner.steer(*walk)

    def retreat(self, where: Array, threats: Array, distances: Array) -> None:
        """Heads for the cheapest place at a distance from each threat. One who can get no farther fails as cornered."""
        run = self._run
        able = run.able_to_walk(where)
        if not able.any():
            return
        away = self._away(threats)
        offsets = away.copy()
        farthest = np.full(len(away), np.inf)
        remaining = -np.abs(threats - run.here)
        if run.tick.setup.landscape is None:
            for place in (place for place in able.nonzero()[0].tolist() if place in self._barred):
                offsets[place] = detours.swerve(run.here[place], away[place], self._barred[place]) or np.nan
        strides = run.stride(self._pace)
        for place, planner in self._planners(able):
            here = complex(run.here[place])
            found = self._avoiding(planner, self._barred.get(place, ())).escape(
                here, complex(threats[place]), complex(away[place]), float(distances[place]), float(strides[place])
            )
            offsets[place] = found.aim - here if found else np.nan
            farthest[place] = abs(offsets[place])
            remaining[place] = found.remaining if found else np.nan
        run.fail(able & np.isnan(offsets), "cornered")
        walking = self._unless_stuck(able & run.going)
        self._walk(walking, offsets[walking], farthest[walking], threats, remaining)

    def _away(self, points: Array) -> Array:
        """The direction straight away from each point. From the very spot, any will do."""
        run = self._run
        away = directions(run.here - points)
        if (away == 0).any():
            away = np.where(away == 0, np.exp(2j * np.pi * run.frame.dice.roll("flee", run.agents)), away)
        return away

    def _unless_stuck(self, walking: Array) -> Array:
        is_stuck = walking & (self._seconds_held_up >= _SECONDS_TILL_STUCK)
        self._run.fail(is_stuck, "stuck")
        return np.asarray(walking & ~is_stuck)

    def _walk(self, walking: Array, offsets: Array, farthest: Array, goals: Array, remaining: Array) -> None:
        run = self._run
        strides = Strides(
            agents=run.agents[walking],
            cycles=run.cycles[walking],
            offsets=offsets,
            farthest=farthest,
            goal=goals[walking],
            remaining=remaining[walking],
            is_first=run.ticks_spent[walking] == 1,
        )
        run.intents.walk(run.behavior, self._pace, strides)


def _way_to_circle(offsets: Array, centres: Array, radii: Array) -> Array:
    """How far along each offset a walker at the origin enters a circle; infinite if it does not, or is inside."""
    is_head_on = offsets == centres
    seen = centres * directions(offsets).conj()
    way = np.where(is_head_on, np.abs(centres) - radii, seen.real - np.sqrt(radii**2 - seen.imag**2))
    return np.where((way > _CLOSE_ENOUGH) & (way <= np.abs(offsets) + _CLOSE_ENOUGH), way, np.inf)
