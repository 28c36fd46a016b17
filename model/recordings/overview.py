"""The little that is kept of every tick of a recording, for showing it whole: lanes, events and values."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Mapping

import numpy as np

from model.arrays import Array
from model.recordings.happenings import events_of, is_signal
from model.recordings.lines import TickLine
from model.recordings.scene import Lineage, Scene, Subject
from model.records.event_search import KeptEvents
from model.records.timeline import BehaviorSpan
from model.schema.properties import BUILT_IN_FIELDS
from model.simulation.timeline_log import MARKED
from model.world.events import Event

_BYTES_AN_EVENT = 500
_BYTES_A_SPAN = 250
_BYTES_A_SERIES = 500
_BYTES_A_VALUE = 16
_MOST_WORDS = 10_000
_MOST_NAMES = 100_000


def _tick_of(entry: Event | BehaviorSpan) -> int:
    return entry.tick


class Overview:
    """A quarter of the memory budget goes to each of the events, the lanes and the values.

    Its lists only grow, or are replaced, so that another thread may read the part that it was told of.
    """

    def __init__(self, budget: int) -> None:
        self.spans: list[BehaviorSpan] = []
        self.marks: list[Event] = []
        self.names: dict[str, str] = {}
        """Of all that have had one, those that are gone too."""
        self.agent_count = 0
        self.sides: set[str] = set()
        """The factions that have had agents."""
        self.values = ValueLog(budget // 4)
        self.events_since = 0
        """The events of earlier ticks have been let go."""
        self._events: list[Event] = []
        self._kinds: set[str] = set()
        self._keeps_tandems = True
        self._budget = budget // 4
        self._scene = Scene()
        self._doing: dict[str, tuple[str | None, str | None]] = {}

    def take_in(self, line: TickLine, lineage: Lineage) -> None:
        gone = self._scene.take_in(line)
        subjects = self._scene.subjects
        self._follow_doings(line, gone, lineage)
        self.names.update((name, shown) for name, shown in line.names.items() if not is_signal(subjects[name]))
        self.values.take_in(line, gone)
        self.add_events(events_of(line, self._scene, gone, lineage))
        self._fit_in()

    def add_events(self, events: Iterable[Event]) -> None:
        for event in events:
            if self._keeps_tandems or event.kind != "fired":
                self._events.append(event)
                self._kinds.add(event.kind)
            if event.kind in MARKED:
                self.marks.append(event)

    def _follow_doings(self, line: TickLine, gone: Mapping[str, Subject], lineage: Lineage) -> None:
        for name in gone.keys() & self._doing.keys():
            del self._doing[name]
            self.spans.append(BehaviorSpan(line.tick, name, None, None, exists=False))
        interrupted = {each[1] for each in line.events if each[0] == "stopped" and each[4:5] == ("interrupted",)}
        for name in dict.fromkeys([*(name for name, _archetype in line.added), *line.minds]):
            subject = self._scene.subjects[name]
            doing = lineage.main_doing(subject.mind)
            if subject.archetype and len(self.sides) < _MOST_WORDS:
                self.sides.add(subject.word("faction") or "")
            if subject.archetype and doing != self._doing.get(name):
                self.agent_count += name not in self._doing
                self._doing[name] = doing
                self.spans.append(BehaviorSpan(line.tick, name, *doing, cut_short=name in interrupted))

    def _fit_in(self) -> None:
        """Tandems go first, as they are most of a long log, and then the oldest half. Every tick can still be seen."""
        if len(self._events) * _BYTES_AN_EVENT > self._budget and self._keeps_tandems:
            self._keeps_tandems = False
            self._events = [event for event in self._events if event.kind != "fired"]
        elif len(self._events) * _BYTES_AN_EVENT > self._budget:
            self.events_since = self._events[len(self._events) // 2].tick + 1
            self._events = self._events[bisect_right(self._events, self.events_since - 1, key=_tick_of) :]
        surplus = len(self.spans) - 2 * len(self._doing)
        if surplus * _BYTES_A_SPAN + len(self.marks) * _BYTES_AN_EVENT > self._budget:
            half = len(self.spans) // 2
            latest = {span.agent: span for span in self.spans[:half]}.values()
            self.spans = [*sorted((span for span in latest if span.exists), key=_tick_of), *self.spans[half:]]
            self.marks = self.marks[len(self.marks) // 2 :]
        if len(self.names) > _MOST_NAMES + len(self._scene.subjects):
            self.names = {name: each.name for name, each in self._scene.subjects.items()}

    def events_until(self, tick: int) -> KeptEvents:
        events = self._events
        return KeptEvents(events, bisect_right(events, tick, key=_tick_of), tuple(self._kinds))


class ValueLog:
    """Each change of each property. Past its budget it keeps only one in so many ticks."""

    def __init__(self, budget: int) -> None:
        self.words: dict[str | None, float] = {}
        """The number that stands for each value that is an id, an option or none."""
        self._series: dict[str, dict[tuple[str, int], array[float]]] = {}
        """By subject, and then property and axis: ticks and values in turn."""
        self._size = 0
        self._budget = budget
        self._spacing = 1

    def take_in(self, line: TickLine, gone: Iterable[str]) -> None:
        for subject in gone:
            for series in self._series.get(subject, {}).values():
                series.extend((line.tick, np.nan))
        for subject, values in line.set.items():
            for name, value in values.items():
                if name in BUILT_IN_FIELDS:
                    continue
                if isinstance(value, tuple):
                    self._add(subject, name, 1, line.tick, value[1])
                    value = value[0]
                self._add(subject, name, 0, line.tick, value if isinstance(value, float | bool) else self._code(value))
        if self._size > self._budget:
            self._thin()

    def _code(self, word: str | None) -> float:
        if word is None or (word not in self.words and len(self.words) == _MOST_WORDS):
            return np.nan
        return self.words.setdefault(word, float(len(self.words)))

    def _add(self, subject: str, name: str, axis: int, tick: int, value: float) -> None:
        own = self._series.setdefault(subject, {})
        series = own.get((name, axis))
        if series is None:
            own[name, axis] = array("d", (tick, value))
            self._size += _BYTES_A_SERIES
        elif series[-2] // self._spacing == tick // self._spacing:
            series[-1] = value
        elif series[-1] != value:
            series.extend((tick, value))
            self._size += _BYTES_A_VALUE

    def _thin(self) -> None:
        """If that is not enough, the subjects that came first are let go."""
        self._spacing *= 2
        self._size = 0
        for subject, own in reversed(list(self._series.items())):
            if self._size > self._budget * 3 // 4:
                del self._series[subject]
                continue
            for key, series in own.items():
                pairs = np.array(series).reshape(-1, 2)
                is_last = np.append(np.diff(pairs[:, 0] // self._spacing) > 0, True)
                own[key] = array("d", pairs[is_last].tobytes())
                self._size += _BYTES_A_SERIES + _BYTES_A_VALUE * int(is_last.sum())

    def at(self, ticks: Array, subject: str, name: str, axis: int = 0) -> Array:
        """Unknown before it was first set."""
        # A slice is a copy. The series itself could not grow while NumPy held it.
        pairs = np.array(self._series.get(subject, {}).get((name, axis), ())[:]).reshape(-1, 2)
        return np.append(pairs[:, 1], np.nan)[np.searchsorted(pairs[:, 0], ticks, side="right") - 1]
