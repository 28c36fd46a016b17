"""A running game to plain data by id, in the format that docs/saves.md gives."""

from collections import defaultdict
from typing import Any

from .fittings import own_fittings
from .names import ANSWERS, CYCLES, DISCARDED, FAILURES, FOREVER, GONE, NEVER, NONE, STANCES
from .plain import plain_row, plain_value
from .state import FACTIONS, OWN, RESIGNED, Doing, State, Subject

SUBJECT_DEFAULTS: dict[str, Any] = {
    **{"serial": 0, "exists": True, "expires": FOREVER, "archetype": None, "fittings": {}},
    **{"takes_part": False, "has_had_members": False, "memory": {}, "in_view_until": {}},
    **{"think_offset": 0, "awake": True, "due_since": None, "turn": 0, "thought_at": NEVER},
    **{"stalled": False, "changed_sides": False, "behaviors": {}, "solos": [None, None], "delays": [], "failures": []},
    **{"keys": {}, "keys_for_others": [], "stops": [], "phase": [None, NEVER, False]},
    **{"faction_phase": [None, NEVER, False], "phase_lag": 0, "calm_since": NEVER, "detectors": {}},
}
RECORD_DEFAULTS: dict[str, Any] = {
    **{"running": False, "mode": "solo", "target": None, "lost_target": None, "cycle": "update", "parent": None},
    **{"outcome": "pending", "failure": "nothing", "started": NEVER, "last_ran": NEVER, "layer_started": NEVER},
    **{"layer": 0, "ready": NEVER, "lag": 0},
}


def _without(defaults: dict[str, Any], members: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in members.items() if name not in defaults or value != defaults[name]}


def saved_state(state: State) -> dict[str, Any]:
    config = state.config
    for route in state.routes:
        if not isinstance(route, str):
            raise ValueError(f"The route {route!r} cannot be saved. Give each route a name, as text.")
    factions = config.names.of["faction"]
    keys_for_others = defaultdict[int, list[Any]](list)
    for (agent, tandem), effects in sorted(state.keys_for_others.items()):
        tandem_id = config.behaviors[tandem].id
        keys_for_others[agent] += [[tandem_id, each.kind, each.settings["key"], each.recipient] for each in effects]
    subjects = [
        _subject(state, each, keys_for_others[each.index]) if state.by_id.get(each.id) is each else None
        for each in state.subjects
    ]
    return {
        "seed": str(state.seed),
        "tick_length": float(state.tick_length),
        "tick": state.tick,
        "has_decided": state.has_decided,
        "added": state.added,
        "turns": state.turns,
        "properties": {field.id: [field.type, field.owner] for field in config.names.fields[GONE + 1 :]},
        "routes": state.routes,
        "stances": [
            [factions[holder], factions[toward], STANCES[int(stance)]]
            for (holder, toward), stance in sorted(state.stances.items())
            if stance != config.stances.get((holder, toward))
        ],
        "tribute": [[factions[giver], factions[to], amount] for (giver, to), amount in sorted(state.tribute.items())],
        "requests": [_request(state, key) for key in sorted(state.answers)],
        "world": subjects[0],
        "factions": subjects[1 : state.first_entity],
        "entities": subjects[state.first_entity :],
    }


def _request(state: State, key: tuple[int, int, int]) -> list[Any]:
    request, asker, asked = key
    factions = state.config.names.of["faction"]
    answer = ANSWERS[int(state.answers[key])]
    return [state.config.requests[request].id, factions[asker], factions[asked], answer, state.asked_at[key]]


def _subject(state: State, subject: Subject, keys_for_others: list[Any]) -> dict[str, Any]:
    is_entity = subject.index >= state.first_entity
    values = zip(state.config.names.fields, subject.values, strict=True)
    members = {
        "id": subject.id,
        "name": subject.name if is_entity else subject.id,
        "serial": subject.serial,
        "exists": subject.exists,
        "expires": subject.expires,
        "archetype": subject.archetype.id if subject.archetype else None,
        "fittings": own_fittings(state, subject) if is_entity else {},
        "takes_part": subject.takes_part,
        "has_had_members": subject.has_had_members,
        "values": {field.id: plain_value(state, field.type, cell) for field, cell in values if cell == cell},
        "memory": {state.subjects[at].id: plain_row(state, row) for at, row in sorted(subject.memory.items())},
        "in_view_until": {
            state.subjects[at].id: until for at, until in sorted(subject.in_view_until.items()) if until > state.tick
        },
        "keys_for_others": keys_for_others,
        **_mind(state, subject),
        **_emergencies(state, subject),
    }
    return _without({**SUBJECT_DEFAULTS, "name": subject.id}, members)


def _mind(state: State, agent: Subject) -> dict[str, Any]:
    behaviors = state.config.names.of["behavior"]
    records = {behaviors[at]: _record(state, at, doing) for at, doing in sorted(agent.doings.items())}
    return {
        "think_offset": agent.think_offset,
        "awake": agent.awake,
        "due_since": agent.due_since,
        "turn": agent.turn,
        "thought_at": agent.thought_at,
        "stalled": agent.stalled,
        "changed_sides": agent.changed_sides,
        "behaviors": {behavior: record for behavior, record in records.items() if record},
        "solos": [state.decode("behavior", solo) for solo in agent.solos],
        "delays": [
            [kind, behaviors[behavior], state.id_of(target), float(until)]
            for (kind, behavior, target), until in sorted(agent.delays.items())
        ],
        "failures": [
            [behaviors[behavior], state.id_of(target), count, float(until)]
            for (behavior, target), (count, until) in sorted(agent.failures.items())
        ],
        "keys": _keys(state, agent),
        "stops": [list(stop) for stop in agent.stops],
    }


def _record(state: State, behavior: int, doing: Doing) -> dict[str, Any]:
    is_lost = doing.target == DISCARDED
    members = {
        "running": doing.running,
        "mode": state.config.behaviors[behavior].mode if doing.running else "solo",
        "target": None if is_lost else state.id_of(doing.target),
        "lost_target": doing.lost_target if is_lost else None,
        "cycle": CYCLES[doing.cycle],
        "parent": state.decode("behavior", doing.parent),
        "outcome": doing.outcome,
        "failure": FAILURES[doing.failure],
        "started": doing.started,
        "last_ran": doing.last_ran,
        "layer": doing.layer,
        "layer_started": doing.layer_started,
        "ready": float(doing.ready),
        "lag": float(doing.lag),
    }
    return _without(RECORD_DEFAULTS, members)


def _keys(state: State, agent: Subject) -> dict[str, Any]:
    def cycles(key: int, by_cycle: tuple[set[int], ...]) -> list[str]:
        return [cycle for cycle, keys in zip(CYCLES, by_cycle, strict=True) if key in keys]

    return {
        state.config.names.of["key"][key]: [
            float(agent.keys_until.get(key, NEVER)),
            cycles(key, agent.keys_until_run),
            cycles(key, agent.keys_through_run),
        ]
        for key in sorted(set(agent.keys_until).union(*agent.keys_until_run, *agent.keys_through_run))
    }


def _emergencies(state: State, owner: Subject) -> dict[str, Any]:
    def standing(whose: int) -> list[Any]:
        phase = owner.phases[whose]
        name = state.config.phase_ids[phase] if phase >= 0 else {NONE: None, RESIGNED: "resigned"}[phase]
        return [name, owner.phases_started[whose], owner.alarmed[whose]]

    detectors = {}
    for detector in state.config.plans[owner.plan][0] if owner.plan != NONE else ():
        marks = [owner.marks.get((detector, gauge), []) for gauge in range(len(detector.measures))]
        counted = [
            [None if subject == DISCARDED else state.id_of(subject), worth, is_member]
            for subject, worth, is_member in owner.counted.get(detector, ())
        ]
        if any(marks) or counted:
            detectors[detector.id] = {"kind": detector.kind, "marks": marks, "counted": counted}
    return {
        "phase": standing(OWN),
        "faction_phase": standing(FACTIONS) if owner.archetype else SUBJECT_DEFAULTS["faction_phase"],
        "phase_lag": owner.phase_lag,
        "calm_since": owner.calm_since,
        "detectors": detectors,
    }
