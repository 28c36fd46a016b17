"""What happened, as plain records that name things by id."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from model.arrays import NONE, Array
from model.places import FIRST_PLACE, place_id


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. The kind says which details it has."""

    tick: int
    kind: str
    entity: str | None
    details: Mapping[str, Any]
    run: int = 0
    """Its run's position in a batch."""

    def as_json(self) -> dict[str, Any]:
        return {"tick": self.tick, "kind": self.kind, "entity": self.entity, **self.details}


class _Subjects(Protocol):
    ids: list[str]
    runs: Array


Warnings = dict[tuple[int, str], str]
"""Each warning given so far, by run and topic."""


class Journal:
    """The events of one tick, of all runs."""

    def __init__(self, tick: int, subjects: _Subjects, warned: Warnings) -> None:
        self.tick = tick
        self._subjects = subjects
        self._ids = subjects.ids
        self.warned = warned
        self.events: list[Event] = []

    def id_of(self, subject: int) -> str | None:
        return None if subject == NONE else self.target_id(subject)

    def target_id(self, target: int) -> str:
        """Of a subject or a place."""
        return place_id(int(target)) if target >= FIRST_PLACE else self._ids[target]

    def add(self, kind: str, entity: int, /, **details: Any) -> None:
        self.events.append(Event(self.tick, kind, self._ids[entity], details, self._subjects.runs.item(entity)))

    def add_to_run(self, run: int, kind: str, entity: int, /, **details: Any) -> None:
        """For an event whose entity may be none."""
        self.events.append(Event(self.tick, kind, self.id_of(entity), details, run))

    def unwarned(self, topic: str, subjects: Array) -> list[int]:
        """The first of these subjects in each run that has yet to be warned of a topic."""
        runs, firsts = np.unique(self._subjects.runs[subjects], return_index=True)
        pairs = zip(runs.tolist(), subjects[firsts].tolist(), strict=True)
        return [subject for run, subject in pairs if (run, topic) not in self.warned]

    def warn_once(self, topic: str, subjects: Array, message: str, is_personal: bool = True) -> None:
        """One warning for each topic in a whole run. A personal one names the first of the run's subjects."""
        for subject in self.unwarned(topic, subjects):
            run = self._subjects.runs.item(subject)
            self.warned[run, topic] = message
            self.add_to_run(run, "warning", subject if is_personal else NONE, message=message)
