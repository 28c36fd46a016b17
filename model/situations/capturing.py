"""Freezing an agent's moment of decision in a run."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import ValidationError

from model.arrays import NONE, Array
from model.decision.reservations import teams_of
from model.errors import MindbenchError
from model.formula import tree as t
from model.formula.frame import Subjects, View
from model.knowledge.believed_terrain import believed_ground
from model.schema.base import Value
from model.schema.behaviors import Cycle
from model.schema.constraints import CONSTRAINT_FIELDS, DOMAINS
from model.schema.moments import Believed, BelievedEntity, BelievedFaction, BelievedMap, Moment
from model.schema.properties import BUILT_IN_FIELDS
from model.schema.situations import Expects, Situation
from model.simulation.engine import Simulation
from model.situations.answers import LiveSource
from model.situations.deciding import decide_moment
from model.situations.frozen_view import AGELESS
from model.situations.minds import frozen_mind
from model.situations.naming import added as added
from model.situations.naming import expecting
from model.situations.tiles import frozen_map
from model.world import codebook as c

_OF_A_FACTION = ("seen", "position", "faction", "missing", "gone")


def capture(
    simulation: Simulation,
    agent_id: str,
    cycle: Cycle = "update",
    *,
    expects: Expects = "should",
    behavior: str | None = None,
    target: str | None = None,
) -> Situation:
    """In mid-tick. With no behavior, it is about what the agent chose in that cycle, on the target that it chose."""
    setup = simulation.setup
    world = simulation.state.world
    agent = world.target_called(agent_id)
    if agent not in world.agents:
        raise MindbenchError(f"There is no agent '{agent_id}' on tick {simulation.state.tick}.")
    if not (simulation.state.mind.decided[:, agent] == simulation.state.tick).any():
        raise MindbenchError(f"{world.names[agent]} did not think on tick {simulation.state.tick}.")
    archetype = setup.project.archetypes[world.archetype[agent]]
    decisions = simulation.tick.decisions
    view = decisions.truth if archetype.omniscient else decisions.beliefs
    live = LiveSource(view.terrain, agent, setup.playbook.host_functions)
    try:
        decided = decide_moment(setup.project, archetype.id, _Freezer(simulation, view, agent).moment(), live)
    except ValidationError as error:
        fault = error.errors()[0]
        raise MindbenchError(f"This moment cannot be kept. {fault['loc'][0]}: {fault['msg']}.") from None
    if behavior is None:
        winner = next((record.winner for record, _gaps in decided.cycles if record.cycle == cycle), None)
        behavior = winner.behavior if winner else None
        target = target or (winner.target if winner else None)
    notes = f"From {setup.scenario.label()}, seed {setup.seed}, at {view.time:g} s."
    blank = Situation(id="situation", notes=notes, archetype=archetype.id, moment=decided.moment)
    return expecting(setup.project, blank, expects, behavior, target)


def _number(cell: float) -> float | None:
    return None if math.isnan(cell) else cell


class _Freezer:
    """Reads all that a view can say about the subjects that one agent knows of."""

    def __init__(self, simulation: Simulation, view: View, agent: int) -> None:
        self._simulation = simulation
        self._project = simulation.setup.project
        self._codebook = simulation.setup.codebook
        self._world = simulation.state.world
        self._view = view
        self._agent = agent
        slots = self._slots()
        fields = self._codebook.fields
        self._columns = {slot: column for column, slot in enumerate(slots.tolist())}
        self._cells = {name: view.read(name, self._holders(name, slots)).tolist() for name in fields}
        self._ages = {name: view.age(name, self._holders(name, slots)).tolist() for name in fields}
        self._confidences = {name: view.confidence(name, self._holders(name, slots)).tolist() for name in fields}
        self._in_view = view.in_view(self._holders("seen", slots)).tolist()

    def _holders(self, name: str, slots: Array) -> Subjects:
        """With none in place of the entities, if the field is a faction's or the world's."""
        item = self._codebook.properties.get(self._codebook.field_index[name])
        if item and item.owner != "entity":
            slots = np.where(slots < self._codebook.first_entity, slots, NONE)
        return self._view.locate(np.array([self._agent]), slots)

    def _slots(self) -> Array:
        """The world, the factions, the entities that it knows of, and those that their fields or its mind point at."""
        me = np.array([self._agent])
        codebook = self._codebook
        slots = np.union1d(np.arange(codebook.first_entity), self._view.known(me).index)
        pointers = [name for name, kind in zip(codebook.fields, codebook.field_types, strict=True) if kind == t.ENTITY]
        named = np.concatenate([slots, me, *(self._view.read(name, self._holders(name, slots)) for name in pointers)])
        return np.unique(named[named >= 0]).astype(np.int64)

    def moment(self) -> Moment:
        simulation = self._simulation
        decisions = simulation.tick.decisions
        agents = self._world.agents
        teams = teams_of(decisions, agents)
        teammates = agents[teams == teams[agents == self._agent]]
        first_entity = self._codebook.first_entity
        return Moment(
            agent=self._world.ids[self._agent],
            tick=simulation.state.tick,
            tick_length=simulation.setup.tick_length,
            seed=simulation.setup.seed,
            properties=tuple(item.id for item in self._project.properties),
            world=Believed(**self._beliefs(0, "world", ())),
            factions=tuple(map(self._faction, range(c.FIRST_FACTION, first_entity))),
            entities=tuple(self._entity(slot) for slot in self._columns if slot >= first_entity),
            map=self._map(),
            **frozen_mind(self._project, simulation.mind_before, self._agent, teammates, decisions.journal.id_of),
        )

    def _map(self) -> BelievedMap | str:
        knowledge = self._simulation.tick.knowledge
        if knowledge.landscape is None:
            return "open_plain"
        archetype = self._project.archetypes[self._world.archetype[self._agent]]
        ground = knowledge.landscape.truth
        if not archetype.omniscient:
            owner = int(knowledge.memory_owners()[self._agent])
            ground = believed_ground(knowledge.landscape, knowledge.beliefs.tiles, owner)
        return frozen_map(self._project, archetype, ground) or "answers_only"

    def _known_values(self, slot: int, names: tuple[str, ...]) -> Iterator[tuple[str, Value]]:
        for name in names:
            cell = self._cells[name][self._columns[slot]]
            if not np.isnan(cell):
                value = self._codebook.decode(self._codebook.field_index[name], cell, self._world.ids)
                yield name, tuple(value) if isinstance(value, list) else value

    def _beliefs(self, slot: int, owner: str, built_in: tuple[str, ...]) -> dict[str, Any]:
        """As fields of a `Believed`."""
        column = self._columns[slot]
        properties = tuple(item.id for item in self._project.properties if item.owner == owner)
        values = dict(self._known_values(slot, properties))
        plain = dict(self._known_values(slot, built_in))
        observed = {*values, *plain} - {*AGELESS}
        fields: dict[str, Any] = {"values": values, "in_view": self._in_view[column]}
        tables = (("age", "ages", self._ages, 0.0), ("confidence", "confidences", self._confidences, 1.0))
        for usual, others, table, default in tables:
            own = {name: _number(table[name][column]) for name in (*built_in, *properties) if name not in AGELESS}
            counts = Counter(number for number in own.values() if number is not None)
            common = counts.most_common(1)[0][0] if counts else default
            fields[usual] = common
            fields[others] = {
                name: each for name, each in own.items() if each != (common if name in observed else None)
            }
        if built_in:
            # A point that is left out is unknown already.
            unknown = tuple(name for name in built_in if name not in (*plain, "position", "home"))
            fields |= {name: value for name, value in plain.items() if name != "seen"} | {"unknown": unknown}
        return fields

    def _faction(self, slot: int) -> BelievedFaction:
        project = self._project
        diplomacy = self._view.diplomacy
        own = self._cells["faction"][self._columns[self._agent]]
        own = NONE if math.isnan(own) else int(own)
        stances = self._view.stance(np.array(slot), self._codebook.factions).astype(int).tolist()
        answers = zip(project.requests, diplomacy.answers[:, own, slot].tolist(), strict=True)
        beliefs = self._beliefs(slot, "faction", _OF_A_FACTION)
        return BelievedFaction(
            **{name: value for name, value in beliefs.items() if name not in ("faction", *AGELESS)},
            faction=project.factions[slot - c.FIRST_FACTION].id,
            stances={other.id: t.STANCES[stance] for other, stance in zip(project.factions, stances, strict=True)},
            in_play=bool(diplomacy.in_play[slot]),
            wiped_out=bool(diplomacy.wiped_out()[slot]),
            answers={request.id: t.ANSWERS[answer] for request, answer in answers if answer},
            tribute=float(diplomacy.tribute[own, slot]),
        )

    def _entity(self, slot: int) -> BelievedEntity:
        world = self._world
        beliefs = self._beliefs(slot, "entity", tuple(BUILT_IN_FIELDS))
        return BelievedEntity(
            **beliefs,
            **dict(self._own_traits(slot, beliefs.get("type"))),
            entity=world.ids[slot],
            name=world.names[slot],
            is_signal=bool(world.is_signal[slot]),
        )

    def _own_traits(self, slot: int, type_id: str | None) -> Iterator[tuple[str, str]]:
        """How it holds and is moved, where that is not as its type says."""
        project = self._project
        world = self._world
        if DOMAINS[world.domain[slot]] != (project.inherited(type_id, "domain") or "nothing"):
            yield "domain", DOMAINS[world.domain[slot]]
        if world.domain[slot] and world.has_room[slot] != (project.inherited(type_id, "space") == "room"):
            yield "space", "room" if world.has_room[slot] else "no_room"
        for name, code in zip(CONSTRAINT_FIELDS, world.constraints[:, slot].tolist(), strict=True):
            if code != NONE and project.constraints[code].id != project.inherited(type_id, name):
                yield name, project.constraints[code].id
