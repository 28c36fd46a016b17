"""What a formula can be pointed at: what agents believe, the truth, or what a faction as a whole knows."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array, as_index, broadcast
from model.formula import tree as t
from model.formula.frame import DiplomacyView, MoveTraits, Subjects
from model.knowledge.believed_terrain import BelievedTerrain, Bodies
from model.knowledge.facts import SELF, SIGHT, Facts
from model.knowledge.policy import KnowledgePolicy
from model.knowledge.store import KnowledgePass
from model.world import codebook as c

_ONLY_WORLD = np.zeros((), np.int64)


def is_missing(facts: Facts, rows: Array) -> Array:
    return np.asarray(facts.value[c.MISSING].real[rows] >= facts.tick[c.SEEN][rows])


def seen_now(facts: Facts, rows: Array, tick: int) -> Array:
    by = facts.sense[c.SEEN][rows]
    return np.asarray(
        (facts.tick[c.SEEN][rows] == tick) & ((by == SIGHT) | (by == SELF)) & (facts.hops[c.SEEN][rows] == 0)
    )


class _CommonKnowledge:
    """What every view has, since everyone knows it: the time, the factions, their stances and the tree of types.

    A view answers a formula's questions. `locate` and `known` turn slots into `Subjects`, and `read`, `age`,
    `confidence` and `in_view` give an array of the shape of those subjects, with NaN for unknown.
    """

    def __init__(self, knowledge: KnowledgePass, omniscient: bool) -> None:
        world = knowledge.world
        landscape = knowledge.landscape
        self._policy: KnowledgePolicy = knowledge.policy
        self._codebook = world.codebook
        self._tick = knowledge.tick
        self._stances = world.stances.copy()
        self._runs = world.runs
        self._constraints = world.constraints
        self._domains = world.domain
        self._has_room = world.has_room
        self._archetypes = world.archetype
        self._expires = world.expires
        self._owners = knowledge.memory_owners()
        self._diplomacy = world.diplomacy
        self._wiped_out = world.wiped_out
        self.costs = world.codebook.costs
        self.time = round(knowledge.tick * knowledge.policy.tick_length, 9)
        bodies = Bodies(world.archetype, world.radius, world.position)
        tiles = None if omniscient else knowledge.beliefs.tiles
        self.terrain = BelievedTerrain(
            landscape, bodies, tiles, self._owners, knowledge.time_unseen, knowledge.observer
        )

    @cached_property
    def move_traits(self) -> MoveTraits:
        expires = self._expires
        solid = (expires == FOREVER) & (np.arange(len(expires)) >= self._codebook.first_entity)
        return MoveTraits(
            constraints=self._constraints,
            domain=self._domains,
            has_room=self._has_room,
            reach=self._codebook.reaches[self._runs, self._archetypes],
            solid=solid,
        )

    @property
    def diplomacy(self) -> DiplomacyView:
        diplomacy = self._diplomacy
        return DiplomacyView(
            in_play=diplomacy.takes_part & ~diplomacy.resigned,
            wiped_out=self._wiped_out,
            answers=diplomacy.answers,
            tribute=diplomacy.tribute,
            sides=self._codebook.sides,
        )

    def worlds(self, agents: Array) -> Array:
        if self._codebook.run_count == 1:
            return _ONLY_WORLD
        return np.asarray(self._codebook.worlds[self._runs[agents]])

    def factions(self, agents: Array) -> Array:
        sides = np.arange(c.FIRST_FACTION, self._codebook.side_count)
        return self.worlds(agents)[..., None] + sides if len(sides) else np.array([NONE])

    def _typed(self, field: int, cells: Array) -> Array:
        return cells if self._codebook.field_types[field] == t.POINT else cells.real

    def stance(self, holders: Array, toward: Array) -> Array:
        return np.asarray(self._stances[holders, self._codebook.sides[toward]])

    def is_a(self, types: Array, ancestors: Array) -> Array:
        return np.asarray(self._codebook.ancestry[types, ancestors])

    def read(self, field_id: str, subjects: Subjects) -> Array:
        raise NotImplementedError

    def default(self, field_id: str, subjects: Subjects) -> Array:
        types = as_index(self.read("type", subjects))
        return np.asarray(self._policy.default[self._policy.kinds_of(self._codebook.field_index[field_id], types)])


class BeliefView(_CommonKnowledge):
    """The world as each agent believes it. A subject's row is its row in the `Memory` of contacts.

    It keeps the memories and a copy of the public values, and nothing else of the world.
    """

    def __init__(self, knowledge: KnowledgePass) -> None:
        super().__init__(knowledge, omniscient=False)
        self._memory = knowledge.beliefs.contacts
        self._is_anyone_stationed = bool(np.count_nonzero(knowledge.world.stationed))
        shared = self._codebook.first_entity
        self._public: dict[int, Array] = {}
        if fields := list(self._policy.public):
            # The last column is for nobody.
            values = np.full((len(fields), shared + 1), c.UNKNOWN)
            values[:, :shared] = knowledge.world.values[fields, :shared]
            self._public = dict(zip(fields, values, strict=True))

    def locate(self, agents: Array, index: Array) -> Subjects:
        if index is agents:
            return Subjects(index, self._memory.own_rows(agents))
        knowers = agents
        if self._is_anyone_stationed:
            knowers = np.where(index == agents, agents, self._owners[agents])
        rows = self._memory.find(knowers, index)
        return Subjects(broadcast(index, rows.shape), rows)

    def known(self, agents: Array) -> Subjects:
        memory = self._memory
        owners = self._owners[agents]
        first, end = memory.span(owners)
        places = first[..., None] + np.arange(max(1, int((end - first).max(initial=0))))
        rows = memory.rows_at(np.where(places < end[..., None], places, NONE))
        index = memory.subjects_at(rows)
        index = np.where(
            (index < self._codebook.first_entity) | (memory.facts.tick[c.GONE][rows] != NEVER), NONE, index
        )
        if self._is_anyone_stationed and (owners != agents).any():
            # A stationed agent reads headquarters' rows, except for its own.
            me = agents[..., None]
            index = np.sort(np.concatenate([np.where(index == me, NONE, index), me], axis=-1), axis=-1)
            return self.locate(me, index)
        return Subjects(index, rows)

    def read(self, field_id: str, subjects: Subjects) -> Array:
        field = self._codebook.field_index[field_id]
        facts = self._memory.facts
        rows = subjects.rows
        if field in self._public:
            return np.asarray(self._typed(field, self._public[field])[subjects.index])
        if field in (c.MISSING, c.GONE):
            holds = is_missing(facts, rows) if field == c.MISSING else facts.tick[c.GONE][rows] != NEVER
            return np.where(rows == NONE, np.nan, holds)
        return np.asarray(self._typed(field, facts.value[field])[rows])

    def age(self, field_id: str, subjects: Subjects) -> Array:
        field = self._codebook.field_index[field_id]
        if field in self._public:
            return np.where(subjects.index == NONE, np.nan, 0.0)
        surest = self._policy.surest(field, as_index(self.read("type", subjects)))
        since = self._policy.aged_from(self._memory.facts, field, subjects.rows, surest)
        return np.where(since == NEVER, np.nan, np.asarray((self._tick - since) * self._policy.tick_length).round(9))

    def confidence(self, field_id: str, subjects: Subjects) -> Array:
        field = self._codebook.field_index[field_id]
        age = self.age(field_id, subjects)
        if field in self._public:
            return np.asarray(age + 1)
        half_life = self._policy.half_life[self._policy.kinds_of(field, as_index(self.read("type", subjects)))]
        return np.asarray(self._memory.facts.confidence[field][subjects.rows] * 0.5 ** (age / half_life))

    def in_view(self, subjects: Subjects) -> Array:
        return seen_now(self._memory.facts, subjects.rows, self._tick)


class TruthView(_CommonKnowledge):
    """The world as it is. A subject's row is its slot, or none if it does not exist.

    It is for omniscient agents, and for rules and events.
    """

    def __init__(self, knowledge: KnowledgePass) -> None:
        super().__init__(knowledge, omniscient=True)
        self._world = knowledge.world

    def locate(self, agents: Array, index: Array) -> Subjects:
        return Subjects(index, np.where(self._world.exists[index], index, NONE))

    def known(self, agents: Array) -> Subjects:
        present = self._world.by_run(np.flatnonzero(self._world.is_entity))
        if not present.size:
            present = np.array([[NONE]])
        index = present.reshape((1,) * agents.ndim + (-1,)) if len(present) == 1 else present[self._runs[agents]]
        return Subjects(index, index)

    def read(self, field_id: str, subjects: Subjects) -> Array:
        field = self._codebook.field_index[field_id]
        absent = np.where(subjects.index == NONE, np.nan, 1.0) if field == c.GONE else np.nan
        return np.where(subjects.rows == NONE, absent, self._typed(field, self._world.values[field])[subjects.rows])

    def age(self, field_id: str, subjects: Subjects) -> Array:
        return np.where(subjects.rows == NONE, np.nan, 0.0)

    def confidence(self, field_id: str, subjects: Subjects) -> Array:
        return np.where(subjects.rows == NONE, np.nan, 1.0)

    def in_view(self, subjects: Subjects) -> Array:
        return np.asarray(subjects.rows != NONE)


class HindsightView(TruthView):
    """What agents would know if all their beliefs were true. They still have in view only what they see.

    A subject's row is its row in the `Memory` of contacts.
    """

    def __init__(self, knowledge: KnowledgePass) -> None:
        super().__init__(knowledge)
        self._beliefs = BeliefView(knowledge)

    def locate(self, agents: Array, index: Array) -> Subjects:
        return self._beliefs.locate(agents, index)

    def known(self, agents: Array) -> Subjects:
        return self.locate(agents[..., None], super().known(agents).index)

    def _truly(self, subjects: Subjects) -> Subjects:
        return super().locate(subjects.index, subjects.index)

    def read(self, field_id: str, subjects: Subjects) -> Array:
        return super().read(field_id, self._truly(subjects))

    def age(self, field_id: str, subjects: Subjects) -> Array:
        return super().age(field_id, self._truly(subjects))

    def confidence(self, field_id: str, subjects: Subjects) -> Array:
        return super().confidence(field_id, self._truly(subjects))

    def in_view(self, subjects: Subjects) -> Array:
        return self._beliefs.in_view(subjects)


class FactionView(BeliefView):
    """Headquarters' memory, with the truth about the faction itself and its own members laid over it.

    It is for the faction of one side, in every run.
    """

    def __init__(self, knowledge: KnowledgePass, side: int) -> None:
        super().__init__(knowledge)
        self._truth = TruthView(knowledge)
        self._side = side
        self._true_factions = knowledge.world.faction
        self._is_own = np.append(self._codebook.sides[self._true_factions] == side, False)
        self._members = knowledge.world.by_run(np.flatnonzero(self._is_own[:-1] & knowledge.world.is_entity))

    def _overlaid(self, subjects: Subjects, believed: Array, true: Callable[[Subjects], Array]) -> Array:
        is_own = self._is_own[subjects.index]
        return np.where(is_own, true(self._truth.locate(subjects.index, subjects.index)), believed)

    def known(self, agents: Array) -> Subjects:
        runs = np.zeros(1, np.int64) if self._codebook.run_count == 1 else self._runs[agents].ravel()
        others = super().known(self._codebook.worlds[runs] + self._side).index
        index = np.concatenate([self._members[runs], np.where(self._is_own[others], NONE, others)], axis=1)
        # As unsigned numbers, the nones sort last.
        index = np.sort(index.view(np.uint64), axis=1).view(np.int64)
        index = index[:, : max(1, (index != NONE).sum(axis=1).max())]
        return self.locate(agents[..., None], index[0] if len(runs) == 1 else index.reshape(*agents.shape, -1))

    def read(self, field_id: str, subjects: Subjects) -> Array:
        believed = super().read(field_id, subjects)
        if field_id == "faction":
            # An old report cannot bring back a member that was lost.
            is_claimed = self._codebook.sides[as_index(believed)] == self._side
            believed = np.where(is_claimed, self._true_factions[subjects.index], believed)
        return self._overlaid(subjects, believed, partial(self._truth.read, field_id))

    def age(self, field_id: str, subjects: Subjects) -> Array:
        return self._overlaid(subjects, super().age(field_id, subjects), partial(self._truth.age, field_id))

    def confidence(self, field_id: str, subjects: Subjects) -> Array:
        believed = super().confidence(field_id, subjects)
        return self._overlaid(subjects, believed, partial(self._truth.confidence, field_id))

    def in_view(self, subjects: Subjects) -> Array:
        return self._overlaid(subjects, super().in_view(subjects), self._truth.in_view)
