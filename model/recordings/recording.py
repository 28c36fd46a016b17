"""A recording: a game's stream in a file, with an index by which any tick is found without reading from the start."""

import threading
import time
import zlib
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from model.errors import MindbenchError
from model.formats.files import FileError
from model.recordings.configs import project_of
from model.recordings.file import START, LinePlace, RecordingFile
from model.recordings.lines import (
    HELLO_START,
    MAX_TICKS_BETWEEN_FULL,
    BadLine,
    ConfigLine,
    ConfigOutline,
    Gap,
    Hello,
    TickLine,
    check_json,
    hello_of,
    kind_of,
    parsed,
)
from model.recordings.overview import Overview
from model.recordings.scene import Lineage
from model.recordings.stretch import SeekPoint, Stretch
from model.schema.project import Project
from model.schema.terrain import Terrain
from model.simulation.history import MEMORY_BUDGET
from model.world.events import Event

_CONFIGS_KEPT = 4
_MOST_GAPS = 10_000


class Config(NamedTuple):
    project: Project
    lineage: Lineage
    version: str


@dataclass
class _OpenTick:
    """A tick whose thoughts have yet to follow."""

    line: TickLine
    place: LinePlace
    checksum: int
    thoughts_due: int


class Recording:
    """Nothing is read until `read_on`. It may be called again for a file that is still being written.

    One thread at a time reads on. Others may meanwhile look at what has been read, each through its own stretches.
    """

    def __init__(
        self,
        path: Path,
        is_growing: bool = False,
        title: str = "",
        budget: int = MEMORY_BUDGET,
    ) -> None:
        """In messages, `title` stands for the path."""
        self.file = RecordingFile(path, title or str(path))
        self.is_growing = is_growing
        """While this is set, the end of the file is not taken for the end of the stream."""
        self.hello: Hello | None = None
        self.terrain: Terrain | None = None
        self.overview = Overview(budget)
        self.seek_points: list[SeekPoint] = []
        self.gaps: list[Gap] = []
        self.last_tick = -1
        self.tick_count = 0
        self.thought_count = 0
        self.has_ended = False
        """Whether the game closed the stream."""
        self.fault: FileError | None = None
        """The line at which reading stopped for good. The whole ticks before it can be shown."""
        self.end = START
        """Just after the last whole tick."""
        self.config = lru_cache(_CONFIGS_KEPT)(self._config)
        self._read_to = START
        self._configs: list[LinePlace] = []
        self._lineage = Lineage(ConfigOutline(behaviors=[]))
        self._open_tick: _OpenTick | None = None
        self._ticks_since_full: int | None = None
        """None if the next must be full."""
        self._reading = threading.Lock()

    @property
    def game(self) -> str:
        """Its name, which may be empty."""
        return self.hello.game if self.hello else ""

    @property
    def tick_length(self) -> float:
        assert self.hello is not None
        return self.hello.tick_length

    @property
    def seed(self) -> int:
        assert self.hello is not None
        return int(self.hello.seed)

    @property
    def first_tick(self) -> int:
        return self.seek_points[0].tick

    @property
    def bytes_read(self) -> int:
        return self._read_to.offset

    @property
    def is_cut_short(self) -> bool:
        return not (self.has_ended or self.is_growing or self.fault)

    def read_on(self, seconds: float = float("inf")) -> bool:
        """For about so long. True if there is no more to read for now."""
        deadline = time.perf_counter() + seconds
        with self._reading:
            try:
                return self.fault is not None or self._read_until(deadline)
            except FileError as fault:
                self.fault = fault
                return True

    def require_a_tick(self) -> None:
        if not self.tick_count:
            what = "It ends before its first whole tick" if self.hello or self.file.size else "The file is empty"
            raise self.fault or self.file.error(f"{what}, so there is nothing to show.")

    def _read_until(self, deadline: float) -> bool:
        with self.file.opened() as file:
            for place, line in self.file.lines(file, self._read_to):
                if not line.endswith(b"\n") and not self._is_whole(line):
                    break
                after = LinePlace(place.offset + len(line), place.number + 1)
                try:
                    self._take_in(place, line)
                except BadLine as fault:
                    raise self.file.error(str(fault), place) from None
                self._read_to = after
                if self._open_tick and not self._open_tick.thoughts_due:
                    self._close_tick(self._open_tick, after)
                    if time.perf_counter() > deadline:
                        return False
        return True

    def _is_whole(self, last_line: bytes) -> bool:
        """An editor may have dropped the last line feed."""
        if self.is_growing:
            return False
        try:
            check_json(last_line)
        except BadLine:
            # What is no recording at all is named as that.
            return self.hello is None and not last_line.startswith(HELLO_START)
        return True

    def _take_in(self, place: LinePlace, line: bytes) -> None:
        if line.isspace():
            return
        if self.hello is None:
            self._greet(place, hello_of(line))
            return
        kind = kind_of(line)
        if kind == "thought" and self._open_tick:
            self._open_tick.thoughts_due -= 1
        elif kind == "thought":
            raise BadLine("This line is damaged: no tick counts this thought as its own.")
        elif kind == "hello" or self.has_ended:
            raise BadLine("Another stream begins here. A file holds only one.")
        elif kind in ("tick", "gap", "config", "end"):
            self._between_ticks(kind, place, line)
        else:
            check_json(line)

    def _greet(self, place: LinePlace, hello: Hello) -> None:
        self._configs.append(place)
        self._lineage = self.config(0).lineage
        if hello.map:
            try:
                self.terrain = Terrain.model_validate(hello.map.model_dump())
            except ValidationError as error:
                raise BadLine(f"Its map is damaged: {error.errors()[0]['msg']}.") from None
        self.hello = hello

    def _between_ticks(self, kind: str, place: LinePlace, line: bytes) -> None:
        if self._open_tick:
            raise BadLine(f"Tick {self._open_tick.line.tick} lacks {self._open_tick.thoughts_due} of its thoughts.")
        if kind == "tick":
            self._begin_tick(place, line)
            return
        self._ticks_since_full = None
        if kind == "gap":
            self.gaps.append(parsed(Gap, line))
            del self.gaps[:-_MOST_GAPS]
        elif kind == "config":
            self._lineage = Lineage(parsed(ConfigOutline, parsed(ConfigLine, line).config))
            self._configs.append(place)
        else:
            check_json(line)
            self.has_ended = True

    def _begin_tick(self, place: LinePlace, line: bytes) -> None:
        told = parsed(TickLine, line)
        if told.tick <= self.last_tick:
            raise BadLine(f"Tick {told.tick} comes after tick {self.last_tick}, but ticks must rise.")
        if told.full:
            self._ticks_since_full = 0
        elif self._ticks_since_full in (None, MAX_TICKS_BETWEEN_FULL):
            raise BadLine(f"Tick {told.tick} must be full, and is not.")
        else:
            self._ticks_since_full = (self._ticks_since_full or 0) + 1
        self._open_tick = _OpenTick(told, place, zlib.crc32(line) if told.full else 0, told.thoughts)

    def _close_tick(self, tick: _OpenTick, after: LinePlace) -> None:
        self._open_tick = None
        line = tick.line
        config = len(self._configs) - 1
        if self.seek_points and config != self.seek_points[-1].config:
            self.overview.add_events([Event(line.tick, "revised", None, {"in_game": True})])
        with self.file.blaming(tick.place):
            self.overview.take_in(line, self._lineage)
        if line.full:
            self.seek_points.append(SeekPoint(line.tick, tick.place, tick.checksum, config))
        self.end = after
        # Last, so that another thread is never told of a tick before it can find it.
        self.last_tick = line.tick
        self.tick_count += 1
        self.thought_count += line.thoughts

    def _config(self, number: int) -> Config:
        place = self._configs[number]
        with self.file.opened() as file, self.file.blaming(place):
            told = parsed(ConfigLine, self.file.line_at(file, place))
            try:
                project = project_of(told.config)
            except MindbenchError as error:
                raise BadLine(f"This cannot be read: {error}.") from None
            lineage = Lineage(parsed(ConfigOutline, told.config))
        return Config(project, lineage, told.config_version)

    def stretch_number(self, tick: int) -> int:
        return max(0, bisect_right(self.seek_points, tick, key=lambda point: point.tick) - 1)

    def end_of(self, number: int) -> LinePlace:
        """Of a stretch, so far."""
        # In this order, since another thread may be adding the next stretch.
        end = self.end
        return self.seek_points[number + 1].place if number + 1 < len(self.seek_points) else end

    def gap_at(self, tick: int) -> Gap | None:
        return next((gap for gap in reversed(self.gaps) if gap.first <= tick <= gap.last), None)


class Stretches:
    """The few stretches that one thread has lately looked at."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._kept = lru_cache(3)(lambda number: Stretch(recording.file, recording.seek_points[number]))

    def __getitem__(self, number: int) -> Stretch:
        stretch = self._kept(number)
        stretch.read_to(self._recording.end_of(number))
        return stretch


def read_recording(path: Path) -> Recording:
    """All at once. Raises FileError if it has no whole tick."""
    recording = Recording(path)
    recording.read_on()
    recording.require_a_tick()
    return recording
