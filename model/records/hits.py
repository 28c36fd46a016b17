"""The blows of the last moments, and those who have fallen."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.world.events import Event

_MOST_HITS = 40
_BLOWS = ("add", "transfer", "set", "destroy")
"""The kinds of effect whose misses are worth showing."""


@dataclass(frozen=True, slots=True)
class Fall:
    """An agent, or a thing that had a faction, was destroyed."""

    tick: int
    id: str
    name: str
    position: complex
    color: str
    killer: str | None
    """By name."""
    killer_color: str | None


@dataclass(frozen=True, slots=True)
class Hit:
    """An effect changed a number, or it had a chance and missed."""

    tick: int
    doer: str | None
    subject: str
    property: str
    gain: float
    is_miss: bool = False
    """A miss has no property and no gain."""


def hits_since(events: Sequence[Event], tick: float, own_property: str | None) -> list[Hit]:
    """Newest first. Of what entities do to themselves, such as spending a bullet, only one property counts."""
    hits: list[Hit] = []
    for event in reversed(events):
        if event.tick < tick or len(hits) == _MOST_HITS:
            break
        details = event.details
        if event.kind == "unlucky" and details["effect"] in _BLOWS and details["subject"] != event.entity:
            hits.append(
                Hit(tick=event.tick, doer=event.entity, subject=details["subject"], property="", gain=0.0, is_miss=True)
            )
        if event.kind != "changed" or not all(isinstance(details[each], float) for each in ("old", "new")):
            continue
        if details["subject"] != event.entity or details["property"] == own_property:
            hits.append(
                Hit(
                    tick=event.tick,
                    doer=event.entity,
                    subject=details["subject"],
                    property=details["property"],
                    gain=details["new"] - details["old"],
                )
            )
    return hits
