"""A save to a running game, under a config that may have changed since."""

import heapq
from collections.abc import Callable, Mapping
from typing import Any

from .fittings import fit
from .game import Game
from .names import ANSWERS, CONSTRAINTS, DOMAINS, FOREVER, NONE, SPACES, STANCES
from .parts import BaseConfig
from .restoring_minds import restore_mind
from .restoring_phases import restore_detectors, restore_phases
from .save_reader import SaveReader
from .save_text import Saved
from .saving import SUBJECT_DEFAULTS
from .state import State, Subject

_MIND_MEMBERS = SUBJECT_DEFAULTS.keys() - {"serial", "exists", "expires", "fittings"}


def restored_state(
    root: Saved, config: BaseConfig, game: Game, hosts: Mapping[str, Callable[..., Any]]
) -> tuple[State, list[str]]:
    """Gives sentences on what was dropped, too. Raises SaveError."""
    state = State(config, game, hosts, _tick_length(root["tick_length"]), _seed(root["seed"]))
    state.tick = root["tick"].whole(0)
    state.has_decided = root["has_decided"].flag()
    state.added = root["added"].serial()
    state.turns = root["turns"].serial()
    state.routes = [route.text() for route in root["routes"].items()]
    reader = SaveReader(state, root)
    # All must exist before any is filled in, since they refer to each other.
    subjects = [*_world_and_factions(reader, root), *_entities(reader, root["entities"])]
    for subject, part in subjects:
        _restore_body(reader, subject, part)
    minds = [(subject, part) for subject, part in subjects if subject.index < state.first_entity or _has_mind(part)]
    for subject, part in minds:
        _restore_memory(reader, subject, part)
        restore_mind(reader, subject, part)
        restore_detectors(reader, subject, part["detectors"])
    restore_phases(reader, minds)
    _restore_diplomacy(reader, root)
    return state, reader.sentences()


def _has_mind(part: Saved) -> bool:
    """Most entities are props, for which all these members were left out."""
    return any(part.data[name] is not SUBJECT_DEFAULTS[name] for name in _MIND_MEMBERS)


def _tick_length(part: Saved) -> float:
    if part.number() <= 0:
        raise part.fault("is not above zero")
    if part.number() > FOREVER:
        raise part.fault("is too long for a tick")
    return part.number()


def _seed(part: Saved) -> int:
    text = part.text()
    try:
        return int(text)
    except ValueError:
        raise part.fault("is not a whole number") from None


def _world_and_factions(reader: SaveReader, root: Saved) -> list[tuple[Subject, Saved]]:
    subjects = reader.state.subjects
    root["world"]["id"].one_of("world:")
    found = [(subjects[0], root["world"].over(SUBJECT_DEFAULTS))]
    names = set[str]()
    for part in root["factions"].items():
        kind, _, name = part["id"].text().partition(":")
        if kind != "faction" or not name or name in names:
            raise part["id"].fault("is not a faction's own")
        names.add(name)
        if (index := reader.code("faction", name)) != NONE:
            found.append((subjects[index], part.over(SUBJECT_DEFAULTS)))
    return found


def _entities(reader: SaveReader, parts: Saved) -> list[tuple[Subject, Saved]]:
    state = reader.state
    found = []
    vacancies = list[int]()
    for part in parts.items():
        if part.data is None:
            vacant = Subject("", len(state.subjects), len(state.config.names.fields))
            vacant.exists = False
            state.subjects.append(vacant)
            heapq.heappush(vacancies, vacant.index)
            continue
        entity_id = part["id"].text()
        if entity_id in state.by_id:
            raise part["id"].fault(f"is '{entity_id}', which is taken")
        type_id = part["values"].mapping().get("type")
        kind = state.config.types[reader.code("type", type_id) if isinstance(type_id, str) else NONE]
        try:
            entity = state.create(entity_id, "entity", kind.values)
        except UnicodeError:
            raise part["id"].fault("is not valid text") from None
        found.append((entity, part.over({**SUBJECT_DEFAULTS, "name": entity_id})))
    state.vacancies = vacancies
    return found


def _restore_body(reader: SaveReader, subject: Subject, part: Saved) -> None:
    state = reader.state
    subject.exists = part["exists"].flag()
    subject.expires = part["expires"].whole()
    subject.takes_part = part["takes_part"].flag()
    subject.has_had_members |= part["has_had_members"].flag()
    state.set_values(subject, reader.values(part["values"]))
    if subject.index >= state.first_entity:
        subject.name = part["name"].text()
        subject.serial = part["serial"].whole(0, state.added)
        fit(state, subject, subject.type, _fittings(reader, part["fittings"]))
        if (archetype := reader.named("archetype", part["archetype"])) != NONE:
            state.give_mind(subject, state.config.archetypes[archetype])
    if not subject.exists:
        state.delist(subject)


def _fittings(reader: SaveReader, part: Saved) -> dict[str, str | None]:
    fittings = {}
    for name, fitting in part.members().items():
        if name in ("domain", "space"):
            fitting.one_of(*(DOMAINS if name == "domain" else SPACES))
        elif name not in CONSTRAINTS:
            raise fitting.fault("is not a fitting")
        elif fitting.data is not None and reader.named("constraint", fitting) == NONE:
            continue
        fittings[name] = fitting.data
    return fittings


def _restore_memory(reader: SaveReader, knower: Subject, part: Saved) -> None:
    for subject_id, facts in part["memory"].members().items():
        index = reader.index(subject_id, facts)
        row = reader.facts(facts)
        if index != NONE and any(row):
            knower.memory[index] = row
    for subject_id, until in part["in_view_until"].members().items():
        if (index := reader.index(subject_id, until)) in knower.memory:
            knower.in_view_until[index] = until.whole()
    if knower.memory:
        reader.state.enlist(knower)


def _restore_diplomacy(reader: SaveReader, root: Saved) -> None:
    state = reader.state

    def factions(first: Saved, second: Saved) -> tuple[int, int]:
        return reader.code("faction", first.text()), reader.code("faction", second.text())

    for holder, toward, stance in (each.fixed(3) for each in root["stances"].items()):
        if NONE not in (pair := factions(holder, toward)):
            state.stances[pair] = float(stance.among(STANCES))
    for giver, receiver, amount in (each.fixed(3) for each in root["tribute"].items()):
        if NONE not in (pair := factions(giver, receiver)):
            state.tribute[pair] = amount.number()
    for request, asker, asked, answer, tick in (each.fixed(5) for each in root["requests"].items()):
        if NONE not in (key := (reader.code("request", request.text()), *factions(asker, asked))):
            state.answers[key] = float(answer.among(ANSWERS))
            state.asked_at[key] = tick.whole()
