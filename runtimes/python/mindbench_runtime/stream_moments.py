"""An agent's moment of decision, as the workbench's situations keep it. What has its default is left out."""

from typing import Any

from .candidates import side_of
from .frame import Frame
from .names import (
    ANSWERS,
    CONSTRAINTS,
    CYCLES,
    DISCARDED,
    DOMAINS,
    FACTION,
    FAILURES,
    FOREVER,
    GONE,
    HOME,
    MISSING,
    NEVER,
    NONE,
    POSITION,
    SEEN,
    SPACES,
    STANCES,
    TYPE,
    index_of,
)
from .state import FACTIONS, OWN, RESIGNED, Doing, State, Subject
from .stream_values import Json, told_value, without_empty

_OF_AN_ENTITY = tuple(range(GONE + 1))
_OF_A_FACTION = (SEEN, POSITION, FACTION, MISSING, GONE)
_USUAL = {"seen": True, "heading": 0, "radius": 0.4, "amount": 1}
"""Every other built-in field is usually none or false."""


def mind_of(state: State, agent: Subject) -> Json:
    """The members of a moment that deciding changes, so they are taken before it."""
    doings = (_doing(state, index, doing) for index, doing in sorted(agent.doings.items()))
    mind = without_empty(
        {
            "doings": [doing for doing in doings if len(doing) > 1],
            "delays": _delays(state, agent),
            "keys": _keys(state, agent),
            "own_emergency": _emergency(state, agent, OWN),
            "faction_emergency": _emergency(state, agent, FACTIONS),
            "changed_sides": agent.changed_sides,
        }
    )
    if not agent.awake:
        mind["is_awake"] = False
    return mind


def _doing(state: State, index: int, doing: Doing) -> Json:
    behaviors = state.config.behaviors
    is_goal_running = doing.running and behaviors[index].mode == "goal"
    told = without_empty(
        {
            "behavior": behaviors[index].id,
            "running": doing.running,
            # Another entity may have the id of one that was discarded.
            "target": doing.target != DISCARDED and state.id_of(doing.target),
            "cycle": doing.cycle and CYCLES[doing.cycle],
            "goal": doing.parent != NONE and behaviors[doing.parent].id,
            "outcome": doing.outcome != "pending" and doing.outcome,
            "failure": doing.failure and FAILURES[doing.failure],
            "layer": is_goal_running and doing.layer,
            "lag": is_goal_running and doing.lag,
        }
    )
    times = {
        "started": doing.started if doing.running else NEVER,
        "layer_started": doing.layer_started if is_goal_running else NEVER,
        "last_ran": doing.last_ran,
        "ready": doing.ready,
    }
    return told | {name: time for name, time in times.items() if time != NEVER}


def _delays(state: State, agent: Subject) -> list[Json]:
    delays = []
    for (kind, behavior, target), until in agent.delays.items():
        if until <= state.tick - 1:
            continue
        delay: Json = {"behavior": state.config.behaviors[behavior].id, "target": state.id_of(target), "until": until}
        if kind == "retry":
            delay["is_retry"] = True
            if counted := agent.failures.get((behavior, target)):
                delay["failures"] = counted[0]
        delays.append(delay)
    return sorted(delays, key=lambda each: (each["behavior"], each["target"] or "", "is_retry" in each))


def _keys(state: State, agent: Subject) -> list[Json]:
    keys = []
    for key, name in enumerate(state.config.names.of["key"]):
        until = agent.keys_until.get(key, NEVER)
        cycles = without_empty(
            {
                "until_cycle": [cycle for cycle, held in zip(CYCLES, agent.keys_until_run, strict=True) if key in held],
                "through_cycle": [
                    cycle for cycle, held in zip(CYCLES, agent.keys_through_run, strict=True) if key in held
                ],
            }
        )
        if until != NEVER or cycles:
            keys.append({"key": name, "until": None if until == FOREVER else max(until, -1), **cycles})
    return keys


def _emergency(state: State, agent: Subject, whose: int) -> Json:
    phase = agent.phases[whose]
    told = without_empty({"is_on": agent.alarmed[whose], "has_resigned": phase == RESIGNED})
    if phase >= 0:
        handler, _dot, name = state.config.phase_ids[phase].partition(".")
        told |= {"handler": handler, "phase": name, "phase_started": agent.phases_started[whose]}
    return told


class Beliefs:
    """Reads all that one agent's formulas could. Deciding changes none of it."""

    def __init__(self, state: State, agent: Subject) -> None:
        self._state = state
        self._frame = Frame(state, agent)
        self._fields = state.config.names.fields
        self._side = side_of(self._frame)
        properties = range(GONE + 1, len(self._fields))
        self._owned = {
            owner: [at for at in properties if self._fields[at].owner == owner]
            for owner in ("world", "faction", "entity")
        }

    def members(self) -> Json:
        """Of a moment."""
        state = self._state
        moment = {
            "agent": self._frame.me.id,
            "tick": state.tick,
            "tick_length": state.tick_length,
            "seed": state.seed,
            "properties": state.config.names.field_ids[GONE + 1 :],
            "map": "answers_only",
            "world": self._believed(0, "world", ()),
            "factions": [self._faction(index) for index in state.factions],
            "entities": [self._entity(state.subjects[index]) for index in self._entities()],
        }
        reservations = [
            {
                "behavior": state.config.behaviors[each.behavior].id,
                "place": (each.point.real, each.point.imag),
                "holder": state.id_of(each.holder),
            }
            for each in state.reservations
            if each.side == self._side and each.holder != self._frame.agent
        ]
        return moment | without_empty({"reservations": reservations})

    def _entities(self) -> list[int]:
        """Those that it knows of, and those that a field which it knows points at."""
        state = self._state
        known = {*range(state.first_entity), self._frame.agent, *self._frame.known()}
        pointers = [at for at, field in enumerate(self._fields) if field.type == "entity"]
        named = known | {index_of(self._frame.read(at, index)) for at in pointers for index in known}
        entities = (state.subjects[index] for index in sorted(named) if index >= state.first_entity)
        return [each.index for each in entities if state.by_id.get(each.id) is each]

    def _believed(self, index: int, owner: str, built_in: tuple[int, ...]) -> Json:
        frame = self._frame
        told: Json = {}
        values = {}
        unknown = []
        learnt = []
        for at in (*built_in, *self._owned[owner]):
            field = self._fields[at]
            cell = frame.read(at, index)
            is_known = cell == cell
            if at not in (MISSING, GONE):
                learnt.append((field.id, is_known, frame.age(at, index), frame.confidence(at, index)))
            if not is_known:
                # A point that is left out is unknown already.
                if at <= GONE and at not in (POSITION, HOME):
                    unknown.append(field.id)
                continue
            value = told_value(self._state, field.type, cell)
            if at > GONE:
                values[field.id] = value
            elif value != _USUAL.get(field.id, False) and value is not None:
                told[field.id] = value
        told |= without_empty({"values": values, "unknown": unknown})
        told |= _usual_and_others("age", 0, [(name, is_known, age) for name, is_known, age, _sure in learnt])
        told |= _usual_and_others("confidence", 1, [(name, is_known, sure) for name, is_known, _age, sure in learnt])
        if not frame.in_view(index):
            told["in_view"] = False
        told.pop("seen", None)
        return told

    def _faction(self, index: int) -> Json:
        state = self._state
        names = state.config.names.of
        believed = self._believed(index, "faction", _OF_A_FACTION)
        told = {name: value for name, value in believed.items() if name not in ("missing", "gone")}
        told["faction"] = names["faction"][index]
        told["stances"] = {names["faction"][at]: STANCES[int(state.stances[index, at])] for at in state.factions}
        if not state.in_play(index):
            told["in_play"] = False
        said = ((name, state.answers.get((at, self._side, index))) for at, name in enumerate(names["request"]))
        return told | without_empty(
            {
                "wiped_out": state.is_wiped_out(index),
                "answers": {name: ANSWERS[int(answer)] for name, answer in said if answer},
                "tribute": state.tribute.get((index, self._side)),
            }
        )

    def _entity(self, subject: Subject) -> Json:
        """With how it holds and is moved, where that is not as its type says."""
        config = self._state.config
        kind = config.types[index_of(self._frame.read(TYPE, subject.index))]
        own: dict[str, Any] = {
            "name": subject.name != subject.id and subject.name,
            "is_signal": subject.expires != FOREVER,
            "domain": subject.domain != kind.domain and DOMAINS[subject.domain],
            "space": subject.domain and subject.has_room != kind.has_room and SPACES[subject.has_room],
        }
        for name, constraint, inherited in zip(CONSTRAINTS, subject.constraints, kind.constraints, strict=True):
            if constraint not in (NONE, inherited):
                own[name] = config.names.of["constraint"][constraint]
        return {"entity": subject.id, **self._believed(subject.index, "entity", _OF_AN_ENTITY), **without_empty(own)}


def _usual_and_others(member: str, default: float, fields: list[tuple[str, bool, float]]) -> Json:
    """One age or confidence stands for all the fields that are known, and a map has the exceptions."""
    usual = next((number for _name, _is_known, number in fields if number == number), default)
    others = {}
    for name, is_known, number in fields:
        is_exception = number != usual if is_known else number == number
        if is_exception:
            others[name] = number if number == number else None
    told = without_empty({f"{member}s": others})
    return told if usual == default else {member: usual, **told}
