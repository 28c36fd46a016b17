"""A run's latest events, as many as fit in a budget."""

from bisect import bisect_left

from model.records.event_search import KeptEvents
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.world.events import Event

TALK = frozenset({"said", "asked", "answered", "tribute", "emergency", "recovered", "resigned"})
"""The kinds of event that tell what is said, and what passes between factions."""
_BYTES_AN_EVENT = 400
_BYTES_A_FACT = 300


def _size_of(events: list[Event]) -> int:
    return sum(_BYTES_AN_EVENT + _BYTES_A_FACT * len(event.details.get("facts", ())) for event in events)


def _count_before(events: list[Event], tick: int) -> int:
    return bisect_left(events, tick, key=lambda event: event.tick)


def _latest_before(events: list[Event], tick: int, most: int | None) -> list[Event]:
    end = _count_before(events, tick)
    first = 0 if most is None else max(0, end - most)
    return events[first:end]


class EventLog(TickObserver):
    """The events of finished ticks, in order. When they outgrow the budget, the older half goes."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._events: list[Event] = []
        """Snapshots share it, so it is replaced and never shortened."""
        self._kinds: set[str] = set()
        self._talk: list[Event] = []
        self._first_tick = 0
        self.size = 0
        """An estimate in bytes."""

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self._events += events
        self._kinds.update(event.kind for event in events)
        self._talk += (event for event in events if event.kind in TALK)
        self.size += _size_of(events)
        if self.size > self._budget:
            self._first_tick = self._events[len(self._events) // 2].tick + 1
            self._events = self._events[_count_before(self._events, self._first_tick) :]
            del self._talk[: _count_before(self._talk, self._first_tick)]
            self.size = _size_of(self._events)

    def reaches_back_to(self, tick: int) -> bool:
        """Whether it still has the events that led up to a tick."""
        return self._first_tick == 0 or tick > self._first_tick

    def before(self, tick: int, most: int | None) -> list[Event]:
        return _latest_before(self._events, tick, most)

    def kept_before(self, tick: int) -> KeptEvents:
        return KeptEvents(self._events, _count_before(self._events, tick), tuple(self._kinds))

    def talk_before(self, tick: int, most: int) -> list[Event]:
        return _latest_before(self._talk, tick, most)

    def cut_from(self, tick: int) -> None:
        """Forgets a tick and all later ones."""
        self._events = self._events[: _count_before(self._events, tick)]
        del self._talk[_count_before(self._talk, tick) :]
        self._first_tick = min(self._first_tick, tick)
        self.size = _size_of(self._events)
