"""A game on the other end of the link: what it has said of itself, and what it can be told."""

import threading
import time
from typing import NamedTuple

from model.link.refusal import Refusal
from model.link.spool import Spool
from model.link.wire import Wire, line_of
from model.recordings.lines import BadLine, ConfigLine, Json, Line, Name, check_json, kind_of, parsed
from model.recordings.recording import Recording
from model.schema.base import Flag

_LONGEST_SENTENCE = 400
_MOST_WATCHED = 8
_SENT_WHILE_PAUSED = ("paused", "config_refused")


class _Reloaded(ConfigLine):
    dropped: tuple[str, ...] = ()


class _Paused(Line):
    paused: Flag


class RefusedConfig(Line):
    config_version: Name = ""
    reason: str = ""


class RunningConfig(NamedTuple):
    config: Json
    version: str
    """Empty for one that the game loaded itself."""
    dropped: str = ""
    """What the game lost in changing to it."""


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SENTENCE else f"{text[:_LONGEST_SENTENCE]}…"


class LinkedGame:
    """One connection, from its hello on. A game that connects again is another.

    Its reader's thread replaces the attributes, each in one step, and any thread may read them or give orders.
    """

    def __init__(self, name: str, wire: Wire, spool: Spool, watches_all: bool) -> None:
        hello = spool.recording.hello
        assert hello is not None
        self.name = name
        self.spool = spool
        self.can_pause = hello.can_pause
        self.running = RunningConfig(hello.config, hello.config_version)
        self.first_config = hello.config
        self.refused_config: RefusedConfig | None = None
        self.is_paused = False
        self.is_connected = True
        self.fault = ""
        """Why the workbench hung up on it, if it had to."""
        self._ended_at = ""
        self._wire = wire
        self._lines_read = 1
        self._held_config: tuple[bytes, _Reloaded] | None = None
        """It is spooled once the game plays on. A paused game may be sent hundreds, of which only the last matters."""
        self._watches_all = watches_all
        self._selected = list[str]()
        self._watched: str | list[str] = []
        self._ordering = threading.Lock()

    @property
    def title(self) -> str:
        return f"{self.name} (live)" if self.is_connected else f"{self.name} (until {self._ended_at})"

    @property
    def recording(self) -> Recording:
        return self.spool.recording

    @property
    def is_flooding(self) -> bool:
        return self.is_connected and self._wire.is_flooded

    def select(self, agent: str) -> None:
        """It is watched from now on, until several others have been selected."""
        others = [each for each in self._selected if each != agent]
        self._selected = [*others, agent][-_MOST_WATCHED:]
        self._order_watch()

    def _order_watch(self) -> None:
        """In a small game everyone is watched, as a mistake is usually seen before its agent is selected."""
        with self._ordering:
            is_small = 0 < self.recording.overview.agent_count <= _MOST_WATCHED
            wanted = "all" if self._watches_all or is_small else sorted(self._selected)
            if wanted != self._watched:
                self._watched = wanted
                self._wire.order("watch", line_of("watch", agents=wanted))

    def pause(self, paused: bool) -> None:
        self._wire.order("pause", line_of("pause", paused=paused))

    def step(self) -> None:
        self._wire.order("step", line_of("step"))

    def offer(self, config_line: bytes) -> None:
        self._wire.order("config", config_line)

    def take_in(self, lines: list[bytes]) -> None:
        """Raises Refusal, and keeps the lines before the bad one."""
        good = list[bytes]()
        for line in lines:
            self._lines_read += 1
            try:
                config = self._read(line)
            except BadLine as fault:
                self.spool.add(good)
                raise Refusal("damaged", f"{self.name}, line {self._lines_read}: {fault}") from None
            if config:
                self._held_config = line, config
                self.running = RunningConfig(config.config, config.config_version, shortened(" ".join(config.dropped)))
                continue
            if self._held_config and kind_of(line) not in _SENT_WHILE_PAUSED:
                config_line, config = self._held_config
                self._held_config = None
                self.spool.add([*good, config_line], config)
                good = []
            good.append(line)
        self.spool.add(good)
        self._order_watch()

    def _read(self, line: bytes) -> _Reloaded | None:
        """Whatever else a line says, the spool's recording reads."""
        match kind_of(line):
            case "config":
                return parsed(_Reloaded, line)
            case "config_refused":
                self.refused_config = parsed(RefusedConfig, line)
            case "paused":
                self.is_paused = parsed(_Paused, line).paused
            case "thought":
                # A recording looks inside one only when it is shown, which is too late to tell the game.
                check_json(line)
        return None

    def end(self, fault: str) -> None:
        was_stopped_here = not self._wire.is_open
        self.spool.finish(is_cut_short=not was_stopped_here)
        self.fault = fault
        self._ended_at = time.strftime("%H:%M:%S")
        self.is_paused = False
        self.is_connected = False
