"""Taking an entity out, so that whoever takes its id or its place inherits nothing."""

import heapq

from .names import DISCARDED, NONE
from .state import State, Subject


def remove(state: State, entity: Subject) -> None:
    if entity.index < state.first_entity:
        raise ValueError(f"'{entity.id}' is not an entity, so it cannot be taken out.")
    entity.exists = False
    entity.wipe()
    if entity.faction != NONE:
        state.subjects[entity.faction].members.discard(entity.index)
    state.delist(entity)


def discard(state: State, entity: Subject) -> None:
    remove(state, entity)
    del state.by_id[entity.id]
    heapq.heappush(state.vacancies, entity.index)
    snapshots = [kept for mind in state.minds for start in mind.cycle_starts for kept in start.subjects]
    for mind in (*state.minds, *snapshots):
        _cut_from_mind(mind, entity)
    # Most of what is pooled, such as shots and noises, was never a value, so this search is seldom needed.
    if entity.is_mentioned:
        fields = [at for at, field in enumerate(state.config.names.fields) if field.type == "entity"]
        for subject in (*state.subjects, *snapshots):
            _cut_from_values(subject, entity.index, fields)
    for (agent, tandem), effects in list(state.keys_for_others.items()):
        is_own = agent == entity.index
        state.keys_for_others[agent, tandem] = [each for each in effects if not is_own and each.recipient != entity.id]


def _cut_from_mind(mind: Subject, entity: Subject) -> None:
    index = entity.index
    mind.forget(index)
    for doing in mind.doings.values():
        if doing.target == index:
            doing.target = DISCARDED
            doing.lost_target = entity.id
    if mind.delays or mind.failures:
        mind.delays = {key: until for key, until in mind.delays.items() if key[2] != index}
        mind.failures = {key: failures for key, failures in mind.failures.items() if key[1] != index}
    sees_truth = bool(mind.archetype and mind.archetype.omniscient)
    for counted in mind.counted.values():
        # An owner knows of the loss of its own member. Of another it merely knows no more.
        counted[:] = [
            each._replace(subject=DISCARDED) if each.subject == index else each
            for each in counted
            if each.subject != index or each.is_member or sees_truth
        ]


def _cut_from_values(subject: Subject, index: int, entity_fields: list[int]) -> None:
    for field in entity_fields:
        if subject.values[field] == index:
            subject.values[field] = float(NONE)
    for row in subject.memory.values():
        for field, fact in enumerate(row):
            if fact and fact.observer == index:
                fact = row[field] = fact._replace(observer=NONE)
            if fact and fact.value == index and field in entity_fields:
                row[field] = fact._replace(value=float(NONE))
