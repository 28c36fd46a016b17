"""What agents find out by trying things, and what they tell each other."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from .actor_state import Message, Stage
from .frame import BELIEFS, TRUTH, Frame
from .memory import know_self
from .names import CONTAINER, GONE, MISSING, NONE, POSITION, SEEN, STANCES, index_of
from .parts import PAIR
from .reading import Part
from .state import Subject


def has_memory(subject: Subject) -> bool:
    return subject.exists and subject.archetype is not None and not subject.archetype.omniscient


def find_out(stage: Stage, learner: Subject, subject: Subject | None, *fields: int) -> None:
    """Teaches the true values of some fields of a subject, or of its faction or the world."""
    state = stage.state
    is_faction = 0 < learner.index < state.first_entity
    if not (has_memory(learner) or is_faction) or learner.thinks_with == NONE:
        return
    knower = state.subjects[learner.thinks_with]
    for field in fields:
        declared = stage.config.names.fields[field]
        holder = stage.holder(field, subject)
        if holder is None or holder is learner or declared.public or field in (SEEN, MISSING, GONE):
            continue
        # One fact about a stranger would make it a target of which nothing else is known.
        if declared.owner != "entity" or holder.index in knower.memory:
            stage.runtime.learn(knower.id, holder.id, declared.id, state.decode(declared.type, holder.values[field]))


def miss(stage: Stage, knower: Subject, subject: Subject) -> None:
    if stage.is_known(knower) and stage.is_known(subject):
        stage.runtime.miss(knower.id, subject.id)


def mark_gone(stage: Stage, knower: Subject, subject: Subject) -> None:
    if subject is not knower and subject.index in knower.memory:
        stage.runtime.learn(knower.id, subject.id, "gone", True)


def tell_onlookers(stage: Stage, gone: Subject) -> None:
    """Those who have an entity in view see it go."""
    for knower in stage.state.minds:
        is_aware = gone.index in knower.memory and knower.thinks_with == knower.index
        if is_aware and Frame(stage.state, knower, view=BELIEFS).in_view(gone.index):
            mark_gone(stage, knower, gone)


def teach_what_was_read(
    stage: Stage, agent: Subject, formula: Mapping[str, Any], truth: Frame, scope: tuple[str, ...] = PAIR
) -> None:
    """Teaches the fields that a formula's tree names, and the contents that it ranges over."""

    def subject_of(node: Mapping[str, Any]) -> Subject | None:
        index = index_of(stage.config.compiler.formula(Part(node), scope).run(truth))
        return None if index == NONE else stage.state.subjects[index]

    arguments = formula.get("args", ())
    if formula["op"] == "field":
        find_out(stage, agent, subject_of(arguments[0]), stage.config.code("field", formula["value"]))
    if not formula["op"].endswith("_over"):
        for argument in arguments:
            teach_what_was_read(stage, agent, argument, truth, scope)
    elif arguments[0].get("args") and has_memory(agent) and (box := subject_of(arguments[0]["args"][0])):
        fields = [stage.config.code("field", name) for name in _fields_named(formula)]
        _look_inside(stage, agent, box, fields, is_deep=arguments[0]["op"] == "deep_contents")


def _fields_named(formula: Mapping[str, Any]) -> set[str]:
    own = {formula["value"]} if formula["op"] == "field" else set()
    return own.union(*map(_fields_named, formula.get("args", ())))


def _look_inside(stage: Stage, agent: Subject, box: Subject, fields: list[int], is_deep: bool) -> None:
    """Whatever else it believed to be there is missing."""
    own_fields = [field for field in fields if stage.config.names.fields[field].owner == "entity"]
    for thing in stage.entities():
        if thing.values[CONTAINER] == box.index:
            if not Frame(stage.state, agent).in_view(thing.index):
                stage.runtime.observe(agent.id, thing.id, sense="experience")
            find_out(stage, agent, thing, *own_fields)
            if is_deep and thing.domain:
                _look_inside(stage, agent, thing, fields, is_deep)
    beliefs = Frame(stage.state, agent)
    truth = Frame(stage.state, agent, view=TRUTH)
    for index in beliefs.known():
        if beliefs.read(CONTAINER, index) == box.index and truth.read(CONTAINER, index) != box.index:
            stage.runtime.miss(agent.id, stage.state.subjects[index].id)


def brief(stage: Stage, agent: Subject) -> None:
    if has_memory(agent) and agent.faction != NONE:
        stage.runtime.receive(agent.id, stage.runtime.report(stage.state.subjects[agent.faction].id))


def debrief(stage: Stage, agent: Subject) -> None:
    stage.runtime.receive(stage.state.subjects[agent.faction].id, stage.runtime.report(agent.id))
    stage.runtime.forget(agent.id)
    know_self(stage.state, agent)


def _listeners(stage: Stage, sender: Subject, to: str, reach: float) -> list[Subject]:
    state = stage.state
    here = sender.values[POSITION]
    # A headquarters with no position is never out of range.
    near = [each for each in state.minds if not abs(each.values[POSITION] - here) > reach]
    listeners = []
    if to != "headquarters":
        listeners = [
            each
            for each in near
            if each is not sender
            and has_memory(each)
            and state.stances.get((sender.faction, each.faction)) == STANCES.index("ally")
            and stage.is_on_map(each)
        ]
    if to != "allies" and sender.faction != sender.thinks_with:
        listeners += [each for each in near if each.index == sender.faction]
    return listeners


def radio(stage: Stage, sender: Subject, about: Collection[str], settings: Mapping[str, Any]) -> None:
    state = stage.state
    reach = math.inf if settings.get("range") is None else settings["range"]
    listeners = _listeners(stage, sender, settings["to"], reach)
    reached = [each for each in listeners if stage.roll("radio loss", sender, each) >= settings["loss"]]
    if reached and sender.thinks_with != NONE:
        teller = state.subjects[sender.thinks_with]
        report = stage.runtime.report(teller.id, None if settings["everything"] else about, settings.get("knowledge"))
        stage.messages.append(Message(state.tick + max(1, state.ticks(settings["delay"])), reached, report))


def deliver(stage: Stage) -> None:
    state = stage.state
    due = [message for message in stage.messages if message.arrives <= state.tick]
    stage.messages = [message for message in stage.messages if message.arrives > state.tick]
    for message in due:
        for listener in message.listeners:
            if listener.exists and listener.thinks_with != NONE:
                stage.runtime.receive(state.subjects[listener.thinks_with].id, message.report)
