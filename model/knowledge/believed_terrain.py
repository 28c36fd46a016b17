"""The terrain as each agent believes it to be, and the questions that formulas and steps ask of it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from model.arrays import NONE, Array, broadcast, groups
from model.knowledge.memory import Memory
from model.knowledge.observer import KnowledgeObserver
from model.knowledge.policy import TILE_HEIGHT, TILE_KIND
from model.world.codebook import UNKNOWN
from model.world.ground import UNEXPLORED, Ground
from model.world.routing.planner import Planner
from model.world.terrain import Landscape


def believed_ground(landscape: Landscape, memory: Memory, knower: int) -> Ground:
    truth = landscape.truth
    rows = memory.rows_of(knower)
    if landscape.is_known and not len(rows):
        return truth
    kinds = truth.kinds.copy() if landscape.is_known else np.full(truth.kinds.shape, UNEXPLORED, truth.kinds.dtype)
    heights = truth.heights.copy() if landscape.is_known else np.full(truth.heights.shape, np.nan)
    tiles = memory.subjects_at(rows)
    kinds.ravel()[tiles] = memory.facts.value[TILE_KIND].real[rows]
    heights.ravel()[tiles] = memory.facts.value[TILE_HEIGHT].real[rows]
    return Ground(kinds, heights, truth.tile_size, truth.opacity_by_kind)


class Bodies(NamedTuple):
    """What each agent knows of itself that bears on where it can walk. Each array is (slots,)."""

    archetypes: Array
    radii: Array
    positions: Array


class BelievedTerrain:
    """Answers questions about the terrain, for each agent by the map that it believes in.

    With no tile memory, every agent has the true map. With no landscape, the world is an open plain. A question's
    agents and points broadcast together, and its answers have their shape.

    Shapes:
        owners: (slots,), whose memory each slot thinks with.
    """

    def __init__(
        self,
        landscape: Landscape | None,
        bodies: Bodies,
        memory: Memory | None,
        owners: Array,
        time_unseen: Callable[[Array, Array], Array],
        observer: KnowledgeObserver | None = None,
    ) -> None:
        self._landscape = landscape
        self._bodies = bodies
        self._owners = owners
        self._time_unseen = time_unseen
        self._observer = observer
        self._is_truth = memory is None
        all_know_the_map = memory is None or landscape is None or (landscape.is_known and not len(memory))
        self._memory = None if all_know_the_map else memory
        self._grounds: dict[int, Ground] = {}
        self._edits = NONE

    def _grounds_of(self, agents: Array) -> Iterator[tuple[Ground, Array]]:
        if self._landscape is None:
            return
        if self._memory is None:
            yield self._landscape.truth, np.arange(len(agents))
            return
        if self._edits != self._memory.edits:
            self._edits = self._memory.edits
            self._grounds.clear()
        for owner, members in groups(self._owners[agents]):
            if owner not in self._grounds:
                self._grounds[owner] = believed_ground(self._landscape, self._memory, owner)
            yield self._grounds[owner], members

    def planners(self, agents: Array) -> Iterator[tuple[Planner, Array]]:
        """Each planner, with the positions of the agents who use it. There are none on an open plain."""
        if self._landscape is None:
            return
        labels = self._landscape.gait_labels(*(column[agents] for column in self._bodies))
        for ground, members in self._grounds_of(agents):
            for label, alike in groups(labels[members]):
                owner = self._owners.item(agents.item(members.item(0)))
                yield self._landscape.planner(ground, self._landscape.gait(label), owner), members[alike]

    def _ask(
        self,
        on_plain: Array | complex,
        ask: Callable[..., Array],
        agents: Array,
        *points: Array,
        planning: bool = False,
    ) -> Array:
        shape = np.broadcast(agents, on_plain, *points).shape
        agents, answers, *places = (broadcast(np.asarray(each), shape) for each in (agents, on_plain, *points))
        is_unknown = np.zeros(shape, bool)
        for each in points:
            is_unknown |= np.isnan(each)
        known = ~is_unknown
        answers = np.where(known, answers, np.nan)
        asking = agents[known]
        places = [place[known] for place in places]
        found = answers[known]
        for source, members in self.planners(asking) if planning else self._grounds_of(asking):
            some = slice(None) if len(members) == len(asking) else members
            found[some] = ask(source, *(place[some] for place in places))
        answers[known] = found
        return answers

    def _reported(self, query: str, answers: Array, agents: Array, *points: Array) -> Array:
        if self._observer:
            self._observer.terrain_asked(query, self._is_truth, agents, points, answers)
        return answers

    def line_of_sight(self, agents: Array, start: Array, end: Array) -> Array:
        is_clear = self._ask(1.0, Ground.is_clear, agents, start, end)
        return self._reported("line_of_sight", is_clear, agents, start, end)

    def path_length(self, agents: Array, start: Array, end: Array) -> Array:
        lengths = self._ask(np.abs(end - start), Planner.lengths, agents, start, end, planning=True)
        return self._reported("path_length", lengths, agents, start, end)

    def can_stand(self, agents: Array, points: Array) -> Array:
        def is_free(ground: Ground, at: Array, archetypes: Array) -> Array:
            assert self._landscape is not None
            return self._landscape.can_stand(ground, at, archetypes)

        is_passable = self._ask(1.0, is_free, agents, points, self._bodies.archetypes[agents])
        return self._reported("can_stand", is_passable, agents, points)

    def terrain_at(self, agents: Array, points: Array) -> Array:
        kinds = self._ask(float(NONE), lambda ground, at: ground.kinds.take(ground.tiles_at(at)), agents, points)
        return self._reported("terrain_at", np.where(kinds == UNEXPLORED, np.nan, kinds), agents, points)

    def height_at(self, agents: Array, points: Array) -> Array:
        heights = self._ask(0.0, lambda ground, at: ground.heights.take(ground.tiles_at(at)), agents, points)
        return self._reported("height_at", heights, agents, points)

    def explored(self, agents: Array) -> Array:
        shares = self._ask(1.0, lambda ground: np.asarray((ground.kinds != UNEXPLORED).mean()), agents)
        return self._reported("explored", shares, agents)

    def time_unseen(self, agents: Array, points: Array) -> Array:
        return self._reported("time_unseen", self._time_unseen(agents, points), agents, points)

    def nearest_unexplored(self, agents: Array, points: Array) -> Array:
        def nearest(ground: Ground, origins: Array) -> Array:
            centres = ground.centres(np.flatnonzero(ground.kinds == UNEXPLORED))
            return np.array(
                [centres[np.abs(centres - origin).argmin()] if len(centres) else UNKNOWN for origin in origins]
            )

        return self._reported("nearest_unexplored", self._ask(UNKNOWN, nearest, agents, points), agents, points)
