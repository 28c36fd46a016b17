"""What happened, as plain records that name things by id."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from model.arrays import NONE
from model.places import FIRST_PLACE, place_id


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. The kind says which details it has."""

    tick: int
    kind: str
    entity: str | None
    details: Mapping[str, Any]

    def as_json(self) -> dict[str, Any]:
        return {"tick": self.tick, "kind": self.kind, "entity": self.entity, **self.details}


class Journal:
    """The events of one tick."""

    def __init__(self, tick: int, ids: list[str], warned: dict[str, str]) -> None:
        self.tick = tick
        self._ids = ids
        self.warned = warned
        self.events: list[Event] = []

    def id_of(self, subject: int) -> str | None:
        return None if subject == NONE else self.target_id(subject)

    def target_id(self, target: int) -> str:
        """Of a subject or a place."""
        return place_id(int(target)) if target >= FIRST_PLACE else self._ids[target]

    def add(self, kind: str, entity: int, /, **details: Any) -> None:
        self.events.append(Event(self.tick, kind, self.id_of(entity), details))

    def warn_once(self, topic: str, entity: int, message: str) -> None:
        """One warning for each topic in a whole run."""
        if topic not in self.warned:
            self.warned[topic] = message
            self.add("warning", entity, message=message)
