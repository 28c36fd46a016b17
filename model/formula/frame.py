"""What a running formula can see. A frame holds many contexts at once, as arrays that broadcast together."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeAlias

import numpy as np

from model.arrays import NONE, Array
from model.chance import Dice
from model.places import FIRST_PLACE, entities_among, is_place, points_of


@dataclass(slots=True)
class Subjects:
    """Entities, factions or the world, with wherever the view keeps their facts."""

    index: Array
    rows: Array

    def widened(self) -> "Subjects":
        return Subjects(self.index[..., None], self.rows[..., None])

    def pick(self, which: Array | slice) -> "Subjects":
        return Subjects(self.index[..., which], self.rows[..., which])


class TerrainQueries(Protocol):
    """The terrain as each agent knows it."""

    def planners(self, agents: Array) -> Iterator[tuple[Any, Array]]: ...
    def line_of_sight(self, agents: Array, start: Array, end: Array) -> Array: ...
    def path_length(self, agents: Array, start: Array, end: Array) -> Array: ...
    def can_stand(self, agents: Array, points: Array) -> Array: ...
    def terrain_at(self, agents: Array, points: Array) -> Array: ...
    def height_at(self, agents: Array, points: Array) -> Array: ...
    def nearest_unexplored(self, agents: Array, points: Array) -> Array: ...
    def explored(self, agents: Array) -> Array: ...
    def time_unseen(self, agents: Array, points: Array) -> Array: ...


@dataclass(frozen=True)
class MoveTraits:
    """What entities are made to do in moves. It never changes, so it is known along with the entity."""

    constraints: Array
    domain: Array
    has_room: Array
    reach: Array
    solid: Array
    """False for the world, factions, noises and flares."""


@dataclass(frozen=True)
class DiplomacyView:
    """What has passed between factions. Formulas can ask only about the dealings of their own."""

    in_play: Array
    wiped_out: Callable[[], Array]
    """Worked out on demand, since it takes a pass over all entities."""
    answers: Array
    """By request, asking faction and the side that was asked."""
    tribute: Array
    """By receiver and the side that gave."""
    sides: Array
    """Each faction's side, which is the same in every run."""


class View(Protocol):
    """Either what agents believe, or the truth. Formulas cannot tell which."""

    @property
    def time(self) -> float: ...
    @property
    def terrain(self) -> TerrainQueries: ...

    def worlds(self, agents: Array) -> Array:
        """The slot of each agent's world. It broadcasts to the agents."""

    def factions(self, agents: Array) -> Array:
        """Along a new last axis, the slots of the factions in each agent's world, or else one none."""

    @property
    def move_traits(self) -> MoveTraits: ...

    @property
    def diplomacy(self) -> DiplomacyView: ...

    @property
    def costs(self) -> Mapping[str, Array]:
        """For each stock that anything costs, the amount by entity type."""

    def locate(self, agents: Array, index: Array) -> Subjects: ...

    def known(self, agents: Array) -> Subjects:
        """Along a new last axis and in entity order, the entities that each agent knows of, itself included.

        Places that hold no entity have the index -1.
        """

    def read(self, field_id: str, subjects: Subjects) -> Array: ...
    def default(self, field_id: str, subjects: Subjects) -> Array: ...
    def age(self, field_id: str, subjects: Subjects) -> Array: ...
    def confidence(self, field_id: str, subjects: Subjects) -> Array: ...
    def in_view(self, subjects: Subjects) -> Array: ...
    def stance(self, holders: Array, toward: Array) -> Array: ...
    def is_a(self, types: Array, ancestors: Array) -> Array: ...


def located(view: View, agents: Array, targets: Array) -> Subjects:
    """Like `View.locate`, for targets that may be places. A view has no row for those."""
    if targets.max(initial=0) < FIRST_PLACE:
        return view.locate(agents, targets)
    return Subjects(targets, view.locate(agents, entities_among(targets)).rows)


def position_of(view: View, targets: Subjects) -> Array:
    """Where each is, be it an entity or a place."""
    of_entities = view.read("position", Subjects(entities_among(targets.index), targets.rows))
    return np.where(is_place(targets.index), points_of(targets.index), of_entities)


class MindQueries(Protocol):
    """What agents know of their own doings."""

    def holds(self, agents: Array, keys: Array) -> Array: ...
    def since_ran(self, agents: Array, behaviors: Array) -> Array: ...
    def running_for(self, agents: Array, behaviors: Array) -> Array: ...
    def last_failure(self, agents: Array, behaviors: Array) -> Array: ...
    def acting_on(self, agents: Array, entities: Array) -> Array: ...
    def in_emergency(self, agents: Array) -> Array: ...
    def phase_time(self, agents: Array) -> Array: ...


class HostQueries(Protocol):
    """Answers what lies outside the language: whether a move is allowed, and what a host function gives."""

    def can_move(
        self,
        frame: "Frame",
        things: Array,
        destinations: Array,
        amounts: Array,
        spots: Array | None = None,
        *,
        with_reach: bool,
    ) -> Array: ...
    def call_host(self, frame: "Frame", name: str, arguments: list[Array]) -> Array: ...


@dataclass
class Frame:
    """The contexts that a formula is computed for, and all that it may read about them.

    Each variable's arrays broadcast to `shape`, and so does a formula's result. In scoring, `self` is (agents, 1) and
    `target` is (agents, targets). An aggregate adds a last axis for the members that it ranges over.
    """

    view: View
    mind: MindQueries
    queries: HostQueries
    dice: Dice
    variables: dict[str, Subjects]
    numbers: dict[str, Array] = field(default_factory=dict)
    use_defaults: bool = False
    """Whether unknown fields read as their knowledge type's default."""
    wanted: tuple[Array, ...] = ()
    """The results are used only where all these masks hold. Elsewhere there may be padding."""
    results: dict[object, Array] = field(default_factory=dict)
    """What was already computed, so that many considerations share one distance."""

    @classmethod
    def of(
        cls, view: View, mind: MindQueries, queries: HostQueries, dice: Dice, agents: Array, **others: Array | Subjects
    ) -> "Frame":
        variables = {"self": view.locate(agents, agents)}
        variables["target"] = variables["self"]
        for name, subjects in others.items():
            variables[name] = subjects if isinstance(subjects, Subjects) else located(view, agents, subjects)
        return cls(view=view, mind=mind, queries=queries, dice=dice, variables=variables)

    @property
    def agents(self) -> Array:
        return self.variables["self"].index

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast(*[subjects.index for subjects in self.variables.values()]).shape

    def ranging_over(self, name: str, subjects: Subjects) -> "Frame":
        """A frame with one more axis, along which a new variable runs."""
        variables = {other: held.widened() for other, held in self.variables.items()}
        numbers = {other: held[..., None] for other, held in self.numbers.items()}
        wanted = (*(mask[..., None] for mask in self.wanted), subjects.index != NONE)
        return replace(self, variables={**variables, name: subjects}, numbers=numbers, wanted=wanted, results={})

    def with_defaults(self, wanted: Array) -> "Frame":
        return replace(self, use_defaults=True, wanted=(wanted,), results={})


Compiled: TypeAlias = Callable[[Frame], Array]
