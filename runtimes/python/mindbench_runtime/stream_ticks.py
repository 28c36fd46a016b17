"""What a tick's line says of everyone: who came and went, what the game set as true, and what each is doing."""

from typing import Any

from .game import Event
from .names import DISCARDED, FAILURES, GONE, MISSING, NAN, NONE, SEEN
from .state import OWN, RESIGNED, State, Subject
from .stream_values import Json, rounded, told_value, without_empty

_THOUSANDTHS = 1000


def told_events(state: State, events: list[Event]) -> list[tuple[Any, ...]]:
    """Each failure gains its reason."""
    told: list[tuple[Any, ...]] = []
    for event in events:
        if event.kind == "stopped" and event.detail == "failed":
            told.append((*event, _reason(state, event)))
        else:
            told.append(event)
    return told


def _reason(state: State, event: Event) -> str:
    agent = state.by_id.get(event.agent)
    behaviors = state.config.names.of["behavior"]
    if agent is None or event.name not in behaviors:
        return FAILURES[0]
    return FAILURES[agent.doing(behaviors.index(event.name)).failure]


class _Told:
    """What the reader has been told of one subject. `cells` are its values as they were, before rounding."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.name = subject.id
        self.cells: list[Any] = [NAN] * len(subject.values)
        self.values: list[Any] = [None] * len(subject.values)
        self.mind: Json = {}


class Scene:
    """All that one reader has been told since the last full tick."""

    def __init__(self) -> None:
        self._told: dict[str, _Told] = {}
        self._added = 0
        """How many entities the game had ever added."""

    def changes(self, state: State) -> Json:
        """Since the last call, as members of a tick."""
        removed = [name for name, told in self._told.items() if not told.subject.exists]
        for name in removed:
            del self._told[name]
        if self._added != state.added:
            self._doubt_references(state)
        added = []
        names = {}
        values = {}
        minds = {}
        for subject in state.subjects:
            if not subject.exists:
                continue
            told = self._told.get(subject.id)
            if told is None:
                told = self._told[subject.id] = _Told(subject)
                if subject.index >= state.first_entity:
                    added.append((subject.id, subject.archetype and subject.archetype.id))
            if subject.name != told.name:
                told.name = names[subject.id] = subject.name
            if subject.values != told.cells and (changed := _new_values(state, told)):
                values[subject.id] = changed
            if (mind := _mind(state, subject)) != told.mind:
                told.mind = minds[subject.id] = mind
        return without_empty(
            {"removed": sorted(removed), "added": added, "names": names, "set": values, "minds": minds}
        )

    def _doubt_references(self, state: State) -> None:
        """A newcomer may have a discarded entity's index, so a cell that looks the same may name another."""
        newcomers = {each.index for each in state.subjects if each.is_mentioned and each.serial > self._added}
        self._added = state.added
        if not newcomers:
            return
        references = [at for at, field in enumerate(state.config.names.fields) if field.type == "entity"]
        for told in self._told.values():
            for at in references:
                if told.cells[at] in newcomers:
                    told.cells[at] = DISCARDED


def _new_values(state: State, told: _Told) -> Json:
    fields = state.config.names.fields
    cells = told.subject.values
    changed = {}
    for at, former in enumerate(told.cells):
        cell = cells[at]
        if cell is former or cell == former or at in (SEEN, MISSING, GONE):
            continue
        kind = fields[at].type
        value = told_value(state, kind, cell)
        if kind == "number":
            value = rounded(cell, _THOUSANDTHS)
        elif kind == "point" and value:
            value = (rounded(value[0], _THOUSANDTHS), rounded(value[1], _THOUSANDTHS))
        if value != told.values[at]:
            told.values[at] = changed[fields[at].id] = value
    told.cells = cells.copy()
    return changed


def _mind(state: State, subject: Subject) -> Json:
    behaviors = state.config.behaviors
    mind: Json = {}
    if running := {behaviors[at].id: state.aim_of(each) for at, each in subject.doings.items() if each.running}:
        mind["running"] = running
    if (phase := subject.phases[OWN]) != NONE:
        mind["phase"] = "resigned" if phase == RESIGNED else state.config.phase_ids[phase]
    return mind
