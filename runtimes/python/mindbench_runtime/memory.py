"""Merging facts into a memory, and forgetting them."""

import math

from .frame import BELIEFS, Frame, seen_at
from .names import GONE, MISSING, NEVER, TYPE
from .state import Fact, Row, State, Subject

_DEPENDENT_FIELDS = (TYPE, MISSING, GONE)
"""Facts that last as long as anything else is known of their subject, and no longer."""


def row_of(state: State, knower: Subject, subject: int) -> Row:
    if subject not in knower.memory:
        knower.memory[subject] = [None] * len(state.config.names.fields)
        state.enlist(knower)
    return knower.memory[subject]


def _tie_breakers(fact: Fact) -> tuple[float, ...]:
    x, y = (fact.value.real, fact.value.imag) if fact.value == fact.value else (-math.inf, -math.inf)
    return -fact.observer, x, y, -fact.hops, fact.sense, fact.misperceived


def outranks(offered: Fact, held: Fact | None, surest: bool) -> bool:
    """The order is total, which makes merging commutative, associative and idempotent."""
    if held is None:
        return True
    if offered.confidence != held.confidence and (surest or offered.tick == held.tick):
        return offered.confidence > held.confidence
    return offered.tick > held.tick if offered.tick != held.tick else _tie_breakers(offered) > _tie_breakers(held)


def merge(state: State, knower: Subject, subject: Subject, offered: Row) -> None:
    if not any(offered):
        return
    row = row_of(state, knower, subject.index)
    surest = state.config.types[subject.type].surest
    for field, fact in enumerate(offered):
        if fact and outranks(fact, row[field], surest[field]):
            row[field] = fact


def drop_expired(state: State, subject: Subject, row: Row, now: int) -> None:
    kind = state.config.types[subject.type]
    seen = seen_at(row)
    old = [
        field
        for field, fact in enumerate(row)
        if fact
        and now - fact.tick >= (lifetime := state.lifetimes[kind.kinds[field]])
        and (not kind.surest[field] or now - seen >= lifetime)
    ]
    for field in old:
        if field not in _DEPENDENT_FIELDS:
            row[field] = None
    if old and not any(fact for field, fact in enumerate(row) if field not in _DEPENDENT_FIELDS):
        row[:] = [None] * len(row)


def know_self(state: State, agent: Subject) -> None:
    if not agent.exists or not agent.archetype or agent.archetype.omniscient:
        return
    row = row_of(state, agent, agent.index)
    for field, declared in enumerate(state.config.names.fields):
        if declared.owner == "entity" and field not in (MISSING, GONE):
            row[field] = Fact(agent.values[field], state.tick, 1.0, agent.index, 0)


def _clock(state: State, knower: Subject, subject: int, row: Row) -> int:
    """The tick by which a row is forgotten. While a sighting holds, it stands at that sighting."""
    return seen_at(row) if knower.in_view_until.get(subject, NEVER) > state.tick else state.tick


def forget_expired(state: State, knower: Subject) -> None:
    config = state.config
    unwanted = []
    frame = Frame(state, knower, view=BELIEFS)
    for index, row in knower.memory.items():
        subject = state.subjects[index]
        frame.variables[1] = index
        rule = config.knowledge[config.types[subject.type].knowledge].forget_when
        is_contact = index >= state.first_entity and seen_at(row) < _clock(state, knower, index, row)
        if subject.expires <= state.tick or (rule and is_contact and rule.run(frame) == 1):
            unwanted.append(index)
    for index, row in list(knower.memory.items()):
        drop_expired(state, state.subjects[index], row, _clock(state, knower, index, row))
        if index in unwanted or not any(row):
            knower.forget(index)
