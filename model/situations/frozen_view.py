"""A moment's beliefs as a view, so that formulas and the scorer read them as they would a run's."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, cast

import numpy as np

from model.arrays import NONE, Array, as_index, broadcast
from model.formula import tree as t
from model.formula.frame import DiplomacyView, MoveTraits, Subjects
from model.knowledge.policy import KnowledgePolicy
from model.places import places_at, point_named
from model.schema.base import Value
from model.schema.constraints import CONSTRAINT_FIELDS, DOMAINS
from model.schema.moments import Believed, BelievedEntity, BelievedFaction, Moment
from model.schema.properties import BUILT_IN_FIELDS
from model.schema.scenarios import Placement
from model.situations.answers import AnswerBook, FrozenTerrain
from model.world import codebook as c
from model.world.looks import starting_values

AGELESS = ("missing", "gone")
"""Fields that are known without having been observed."""
_WORLD = 0
_BLANK = vars(BelievedEntity(entity="blank"))


def built_in_values(subject: Believed) -> dict[str, Value]:
    """Those that the agent knows. One that has been given a value since it was unknown counts."""
    if not isinstance(subject, BelievedEntity | BelievedFaction):
        return {}
    held = {"seen": True, "missing": False, "gone": False} | vars(subject)
    unknown = {name for name in subject.unknown if name in held and held[name] == _BLANK.get(name, held[name])}
    if isinstance(subject, BelievedFaction):
        unknown = set(subject.unknown)
    return {name: held[name] for name in BUILT_IN_FIELDS if name in held and name not in unknown}


class FrozenView:
    """What the agent of a moment believes, in the slots and codes of a project that may have changed since.

    The world and the factions have their usual slots. Then come the moment's entities, any others that it only
    mentions, and a teammate for each reservation. A subject's row is its slot. A last slot answers for none.

    Shapes:
        _values, _is_gap: (fields, slots + 1). A gap is a value that the moment was never told.
    """

    def __init__(self, policy: KnowledgePolicy, moment: Moment, archetype: int, book: AnswerBook) -> None:
        codebook = policy.codebook
        project = codebook.project
        self._policy = policy
        self._codebook = codebook
        self._moment = moment
        self._archetype = archetype
        self._book = book
        listed = {each.faction: each for each in moment.factions}
        self._factions = [listed.get(item.id) or BelievedFaction(faction=item.id) for item in project.factions]
        self._subjects: list[Believed] = [moment.world, *self._factions, *moment.entities]
        self.ids = ["world:", *(f"faction:{item.id}" for item in project.factions)]
        self.ids += [each.entity for each in moment.entities]
        self.names = ["World", *(item.label() for item in project.factions)]
        self.names += [each.label() for each in moment.entities]
        self._slots = {name: slot for slot, name in enumerate(self.ids)}
        self._routes: dict[str, int] = {}
        self.agent = self._slots[moment.agent]
        for name in self._mentioned():
            if name and name not in self._slots and point_named(name) is None:
                self._slots[name] = len(self.ids)
                self.ids.append(name)
        self.teammates = len(self.ids) + np.arange(len(moment.reservations))
        self.ids += [""] * len(self.teammates)
        self.names += self.ids[len(self.names) :]
        self.runs = np.zeros(len(self.ids), np.int64)

        self._values = np.full((len(codebook.fields), len(self.ids) + 1), c.UNKNOWN)
        self._is_gap = np.zeros(self._values.shape, bool)
        for slot, subject in enumerate(self._subjects):
            self._fill(slot, subject)
        self._values[c.FACTION, self.teammates] = self._values[c.FACTION, self.agent]
        known = [slot for slot, each in enumerate(self._subjects) if isinstance(each, BelievedEntity) and each.is_known]
        self._known = np.array(known or [NONE])
        self.time = round(moment.tick * moment.tick_length, 9)
        self.costs = codebook.costs
        self.terrain = FrozenTerrain(project, moment, book, self._values[c.RADIUS].real, self._values[c.POSITION])

    def _mentioned(self) -> Iterator[str | None]:
        """Entities that it may have forgotten, or never have seen."""
        moment = self._moment
        yield from (each.target for each in moment.doings)
        yield from (each.target for each in moment.delays)
        pointers = [item.id for item in self._codebook.project.properties if item.kind == t.ENTITY]
        for subject in self._subjects:
            named = (*map(subject.values.get, pointers), *map(vars(subject).get, ("reserved_by", "container")))
            yield from (name for name in named if isinstance(name, str))

    def target(self, target_id: str | None) -> int:
        """The slot or the place that has an id."""
        if (point := point_named(target_id)) is not None:
            return int(places_at(np.array(point)))
        return self._slots.get(target_id or "", NONE)

    def _fill(self, slot: int, subject: Believed) -> None:
        codebook = self._codebook
        asked = self._moment.properties
        owner = {BelievedEntity: "entity", BelievedFaction: "faction"}.get(type(subject), "world")
        values = dict(subject.values)
        if asked is None:
            values = self._starting_values(subject, owner) | values
        for name, value in built_in_values(subject).items():
            field = codebook.field_index[name]
            self._values[field, slot] = self._cell(field, value)
        for field, item in codebook.properties.items():
            if item.owner != owner:
                continue
            cell = self._cell(field, values[item.id]) if item.id in values else None
            if cell is None:
                self._is_gap[field, slot] = item.id in values or item.id not in (asked or ())
            else:
                self._values[field, slot] = cell

    def _starting_values(self, subject: Believed, owner: str) -> dict[str, Value]:
        project = self._codebook.project
        values = starting_values(project, owner, getattr(subject, "type", None))
        if isinstance(subject, BelievedFaction):
            values |= next(item.values for item in project.factions if item.id == subject.faction)
        return values

    def _cell(self, field: int, value: Value) -> complex | None:
        """None for a value that does not suit the field, as after its property became another kind."""
        kind = self._codebook.field_types[field]
        if kind in (t.NUMBER, t.BOOLEAN):
            return value if isinstance(value, float | bool) else None
        if kind == t.POINT:
            if value is None:
                return c.UNKNOWN
            return complex(*value) if isinstance(value, tuple) else None
        if value is None:
            return self._codebook.encode(field, None, {})
        if not isinstance(value, str):
            return None
        if kind == t.ENTITY:
            return self._slots.get(value, NONE)
        if kind == t.ROUTE:
            return self._routes.setdefault(value, len(self._routes))
        if value in self._codebook.names[kind]:
            return self._codebook.code(kind, value)
        # What was of a type or a faction that has been deleted is now of none.
        return NONE if kind in (t.TYPE, t.FACTION) else None

    def _by_slot(self, values: list[Any], otherwise: object) -> Array:
        return np.array(values + [otherwise] * (len(self.ids) + 1 - len(values)))

    def worlds(self, agents: Array) -> Array:
        return np.array(_WORLD)

    def factions(self, agents: Array) -> Array:
        return self._codebook.factions if len(self._factions) else np.array([NONE])

    def locate(self, agents: Array, index: Array) -> Subjects:
        index = broadcast(index, np.broadcast(agents, index).shape)
        return Subjects(index, index)

    def known(self, agents: Array) -> Subjects:
        return self.locate(agents[..., None], self._known)

    def read(self, field_id: str, subjects: Subjects) -> Array:
        field = self._codebook.field_index[field_id]
        if field in self._codebook.properties and self._is_gap[field, subjects.rows].any():
            self._book.gaps.append(f"the value of “{self._codebook.properties[field].label()}”")
        cells = self._values[field, subjects.rows]
        return np.asarray(cells if self._codebook.field_types[field] == t.POINT else cells.real)

    def default(self, field_id: str, subjects: Subjects) -> Array:
        types = as_index(self.read("type", subjects))
        return np.asarray(self._policy.default[self._policy.kinds_of(self._codebook.field_index[field_id], types)])

    def _of_facts(self, field_id: str, subjects: Subjects, usual: str, others: str) -> Array:
        """Each subject has one age, or confidence, for the fields that are known, and a map of exceptions."""
        self.read(field_id, subjects)
        cells = self._values[self._codebook.field_index[field_id]]
        found = []
        for subject, cell in zip(self._subjects, cells, strict=False):
            is_observed = field_id not in AGELESS and not np.isnan(cell)
            exceptions: Mapping[str, float | None] = getattr(subject, others)
            found.append(exceptions.get(field_id, getattr(subject, usual) if is_observed else None))
        return np.asarray(self._by_slot(found, None).astype(float)[subjects.rows])

    def age(self, field_id: str, subjects: Subjects) -> Array:
        return self._of_facts(field_id, subjects, "age", "ages")

    def confidence(self, field_id: str, subjects: Subjects) -> Array:
        return self._of_facts(field_id, subjects, "confidence", "confidences")

    def in_view(self, subjects: Subjects) -> Array:
        return np.asarray(self._by_slot([each.in_view for each in self._subjects], False)[subjects.rows])

    @cached_property
    def _stances(self) -> Array:
        factions = self._codebook.project.factions
        stances = np.zeros((self._codebook.side_count + 1,) * 2)
        for side, (faction, believed) in enumerate(zip(factions, self._factions, strict=True), c.FIRST_FACTION):
            for other_side, other in enumerate(factions, c.FIRST_FACTION):
                at_start = faction.stances.get(other.id, "ally" if other is faction else faction.default_stance)
                stances[side, other_side] = t.STANCES.index(believed.stances.get(other.id, at_start))
        return stances

    def stance(self, holders: Array, toward: Array) -> Array:
        return np.asarray(self._stances[holders, toward])

    def is_a(self, types: Array, ancestors: Array) -> Array:
        return np.asarray(self._codebook.ancestry[types, ancestors])

    @cached_property
    def diplomacy(self) -> DiplomacyView:
        """Formulas ask only about the dealings of the agent's own faction, so every faction is given those."""

        def by_side(values: list[Any]) -> Array:
            return np.array([False, *values, False])

        sides = self._codebook.side_count + 1
        requests = self._codebook.project.requests
        answers = np.zeros((len(requests), sides, sides))
        for place, request in enumerate(requests):
            said = (each.answers.get(request.id, "not_asked") for each in self._factions)
            answers[place] = by_side([t.ANSWERS.index(each) for each in said])
        return DiplomacyView(
            in_play=by_side([each.in_play for each in self._factions]),
            wiped_out=lambda: by_side([each.wiped_out for each in self._factions]),
            answers=answers,
            tribute=broadcast(by_side([each.tribute for each in self._factions]), (sides, sides)),
            sides=self._codebook.sides,
        )

    @cached_property
    def move_traits(self) -> MoveTraits:
        project = self._codebook.project
        codes = {item.id: place for place, item in enumerate(project.constraints)}
        slots = len(self.ids) + 1
        traits = MoveTraits(
            constraints=np.full((len(CONSTRAINT_FIELDS), slots), NONE),
            domain=np.zeros(slots, np.int64),
            has_room=np.zeros(slots, bool),
            reach=np.zeros(slots),
            solid=np.arange(slots) >= self._codebook.first_entity,
        )
        traits.reach[self.agent] = project.archetypes[self._archetype].reach
        for slot, believed in enumerate(self._moment.entities, self._codebook.first_entity):
            # It has a placement's fields for holding and moving, which likewise override its type's.
            entity = cast(Placement, believed)
            traits.constraints[:, slot] = [codes.get(project.setting(entity, each), NONE) for each in CONSTRAINT_FIELDS]
            traits.domain[slot] = DOMAINS.index(project.setting(entity, "domain") or "nothing")
            traits.has_room[slot] = project.has_room(entity)
            traits.solid[slot] = not believed.is_signal
        return traits
