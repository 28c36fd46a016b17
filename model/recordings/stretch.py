"""The ticks of a recording from one full tick up to the next. They can be read without any that came before."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

from model.places import point_named
from model.recordings.file import LinePlace, RecordingFile
from model.recordings.lines import (
    MAX_TICKS_BETWEEN_FULL,
    BadLine,
    GameCycle,
    Json,
    ThoughtLine,
    ThoughtScores,
    TickLine,
    WholeThought,
    kind_of,
    parsed,
    thinker_of,
    tick_of,
    whole_after,
)
from model.recordings.scene import Scene
from model.schema.behaviors import Cycle
from model.schema.moments import Moment, SuppliedPlaces


class SeekPoint(NamedTuple):
    """A full tick."""

    tick: int
    place: LinePlace
    checksum: int
    config: int
    """Which of the recording's configs holds from here."""


class _Entry(NamedTuple):
    tick: int
    place: LinePlace


@dataclass(frozen=True)
class Thought:
    """One agent's decision in the game, with the game's own scores."""

    archetype: str
    moment: Moment
    cycles: dict[Cycle, GameCycle]
    config: int
    place: LinePlace

    @property
    def agent(self) -> str:
        return self.moment.agent

    @property
    def tick(self) -> int:
        return self.moment.tick

    @property
    def agent_name(self) -> str:
        own = self.moment.entity(self.agent)
        return own.label() if own else self.agent


class Stretch:
    """It keeps where each line is, and reads one only when it is asked for. One thread at a time may use it."""

    def __init__(self, file: RecordingFile, start: SeekPoint) -> None:
        self.start = start
        self._file = file
        self._read_to = start.place
        self._ticks: list[_Entry] = []
        self._thoughts: dict[str, list[_Entry]] = {}
        self._scene = Scene()
        self._ticks_taken = 0
        self._latest: dict[str, tuple[int, Json]] = {}
        """For each agent, the thought that was last put together, so that going on by one is cheap."""

    def read_to(self, end: LinePlace, most_ticks: int = MAX_TICKS_BETWEEN_FULL + 1) -> None:
        with self._file.opened() as file:
            if zlib.crc32(self._file.line_at(file, self.start.place)) != self.start.checksum:
                raise self._file.error("The file has changed since it was opened. Open it again.")
            if self._read_to.offset >= end.offset:
                return
            for place, line in self._file.lines(file, self._read_to):
                if place.offset >= end.offset:
                    break
                try:
                    kind = kind_of(line)
                    if kind == "tick" and len(self._ticks) == most_ticks:
                        break
                    self._note(kind, place, line)
                except BadLine as fault:
                    raise self._file.error(str(fault), place) from None
                self._read_to = LinePlace(place.offset + len(line), place.number + 1)

    def _note(self, kind: str, place: LinePlace, line: bytes) -> None:
        if kind == "tick":
            self._ticks.append(_Entry(tick_of(line), place))
        elif kind == "thought":
            self._thoughts.setdefault(thinker_of(line), []).append(_Entry(self._ticks[-1].tick, place))

    def scene_at(self, tick: int) -> Scene:
        """It changes with the next call."""
        wanted = bisect_right(self._ticks, tick, key=lambda entry: entry.tick)
        if wanted < self._ticks_taken:
            self._ticks_taken = 0
            self._scene = Scene()
        with self._file.opened() as file:
            for entry in self._ticks[self._ticks_taken : wanted]:
                with self._file.blaming(entry.place):
                    self._scene.take_in(parsed(TickLine, self._file.line_at(file, entry.place)))
                self._ticks_taken += 1
        return self._scene

    def thoughts_back_from(self, agent: str, tick: int) -> Iterator[Thought]:
        """The latest first."""
        last = bisect_right(self._thoughts.get(agent, ()), tick, key=lambda entry: entry.tick) - 1
        if last < 0:
            return
        yield self._thought(agent, last, self._whole(agent, last))
        earlier = list(self._wholes(agent, 0, last, None))
        for position in reversed(range(last)):
            yield self._thought(agent, position, earlier[position])

    def cycles_of(self, agent: str) -> Iterator[tuple[int, list[GameCycle]]]:
        """The game's own scores, by tick, which are much quicker to read than whole thoughts."""
        entries = self._thoughts.get(agent, [])
        for entry, whole in zip(entries, self._wholes(agent, 0, len(entries), None), strict=True):
            with self._file.blaming(entry.place):
                cycles = parsed(ThoughtScores, whole).cycles
            yield entry.tick, cycles

    def thoughts_after(self, offset: int) -> Iterator[Thought]:
        """Everyone's, in the order of the file."""
        entries = (
            (entry.place.offset, agent, position)
            for agent, own in self._thoughts.items()
            for position, entry in enumerate(own)
            if entry.place.offset > offset
        )
        for _offset, agent, position in sorted(entries):
            yield self._thought(agent, position, self._whole(agent, position))

    def _whole(self, agent: str, position: int) -> Json:
        known, whole = self._latest.get(agent, (-1, None))
        if known > position:
            known, whole = -1, None
        for later in self._wholes(agent, known + 1, position + 1, whole):
            whole = later
        assert whole is not None
        self._latest[agent] = position, whole
        return whole

    def _wholes(self, agent: str, start: int, stop: int, whole: Json | None) -> Iterator[Json]:
        if start >= stop:
            return
        with self._file.opened() as file:
            for entry in self._thoughts[agent][start:stop]:
                whole = self._following(file, entry.place, whole)
                yield whole

    def _following(self, file: BinaryIO, place: LinePlace, whole: Json | None) -> Json:
        with self._file.blaming(place):
            return whole_after(whole, parsed(ThoughtLine, self._file.line_at(file, place)))

    def _thought(self, agent: str, position: int, whole: Json) -> Thought:
        entry = self._thoughts[agent][position]
        with self._file.blaming(entry.place):
            told = parsed(WholeThought, whole)
            if (told.moment.agent, told.moment.tick) != (agent, entry.tick):
                raise BadLine("This line is damaged: its moment is another agent's, or another tick's.")
            moment = _with_places(told) if told.supplied else told.moment
        return Thought(
            archetype=told.archetype,
            moment=moment,
            cycles={each.cycle: each for each in told.cycles},
            config=self.start.config,
            place=entry.place,
        )


def _with_places(told: WholeThought) -> Moment:
    """The places that the game supplied are those that it scored."""
    targets = {each.behavior: each.targets for cycle in told.cycles for each in cycle.scores}
    supplied = []
    for name in told.supplied:
        points = (point for point in map(point_named, targets.get(name, ())) if point is not None)
        supplied.append(parsed(SuppliedPlaces, {"behavior": name, "places": [(at.real, at.imag) for at in points]}))
    return told.moment.model_copy(update={"supplied": tuple(supplied)})
