"""Finding events in all that a run has kept, a little at a time."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from model.world.events import Event

MOST_FOUND = 2000
_STRIDE = 200
"""So many events are looked at between two looks at the clock."""
_MOST_AT_ONCE = 2000


@dataclass(frozen=True)
class KeptEvents:
    """Those of the ticks before a snapshot's. The list is the run's own, which only ever grows."""

    log: list[Event] = field(default_factory=list)
    count: int = 0
    """How many of the log's first events belong."""
    kinds: tuple[str, ...] = ()

    def missing_from(self, latest: list[Event]) -> list[Event]:
        """Those of a snapshot's latest events that came after these."""
        if not self.count:
            return latest
        return latest[bisect_right(latest, self.log[self.count - 1].tick, key=lambda event: event.tick) :]


class EventSearch:
    """The latest events that pass a test. It goes backward from the present, and tests each event only once."""

    def __init__(self, passes: Callable[[Event], bool]) -> None:
        self._passes = passes
        self._log: list[Event] = []
        self._searched = range(0)
        self._places: list[int] = []
        """In the log, of those that passed, in order."""
        self._unlogged: list[Event] = []

    @property
    def is_done(self) -> bool:
        return self._searched.start == 0 or len(self._places) >= MOST_FOUND

    @property
    def found(self) -> list[Event]:
        """Newest first."""
        return [*(self._log[place] for place in self._places), *self._unlogged][::-1]

    def follow(self, kept: KeptEvents, latest: list[Event]) -> None:
        """Takes in another tick of the run, earlier or later."""
        start = self._searched.start
        stop = self._searched.stop
        if kept.log is not self._log or not start <= kept.count <= stop + _MOST_AT_ONCE:
            self._log = kept.log
            self._places = []
            start = stop = kept.count
        del self._places[bisect_left(self._places, kept.count) :]
        self._places += self._passing(range(stop, kept.count))
        self._searched = range(start, kept.count)
        self._unlogged = [event for event in kept.missing_from(latest) if self._passes(event)]
        self._drop_oldest()

    def go_on(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while not self.is_done:
            start = max(0, self._searched.start - _STRIDE)
            self._places[:0] = self._passing(range(start, self._searched.start))
            self._searched = range(start, self._searched.stop)
            if time.perf_counter() > deadline:
                break
        self._drop_oldest()

    def _passing(self, places: range) -> list[int]:
        return [place for place in places if self._passes(self._log[place])]

    def _drop_oldest(self) -> None:
        if len(self._places) > MOST_FOUND:
            del self._places[:-MOST_FOUND]
            self._searched = range(self._places[0], self._searched.stop)
