"""One stream, to a file or over one connection: its hello, its ticks, and the gaps between them."""

from collections.abc import Mapping

from .state import State
from .stream_outbox import Outbox
from .stream_ticks import Scene
from .stream_values import LONGEST_LINE, STREAM, Json, change, line_of, plain_copy, without_empty

FULL_EVERY = 100
Watched = frozenset[str] | None
"""None is everyone."""


class StreamWriter:
    """Used on the game's thread alone. `greeting` has the hello's members that the game gave."""

    def __init__(self, outbox: Outbox, greeting: Json) -> None:
        self.outbox = outbox
        self._greeting = greeting
        self._told: State | None = None
        """The one that the reader was last told of. A reload replaces it."""
        self._scene = Scene()
        self._thoughts: dict[str, Json] = {}
        self._next_full: int | None = None
        self._gap: Json | None = None

    def is_ready(self, state: State, version: str, dropped: list[str]) -> bool:
        """Whether there is room, and the reader has the config. It is sent here if it has not."""
        if not self.outbox.has_room:
            return False
        if self._told is state:
            return True
        if self._told is None:
            timing = {"tick_length": state.tick_length, "seed": str(state.seed)}
            message = {"kind": "hello", "stream": STREAM, **self._greeting, **timing}
        else:
            message = {"kind": "config", "dropped": dropped}
        self.outbox.put(line_of({**message, "config_version": version, "config": plain_copy(state.config.data)}))
        self._told = state
        self._next_full = None
        return True

    def skip(self, tick: int, cause: str, detail: str = "") -> None:
        self._gap = self._gap or {"kind": "gap", "first": tick, "cause": cause, **without_empty({"detail": detail})}
        self._gap["last"] = tick
        self._next_full = None

    def write_tick(self, state: State, events: Json, thoughts: Mapping[str, Json]) -> None:
        head: Json = {"kind": "tick", "tick": state.tick, "thoughts": len(thoughts)}
        if self._next_full is None or state.tick >= self._next_full:
            head["full"] = True
            self._next_full = state.tick + FULL_EVERY
            self._scene = Scene()
            self._thoughts = {}
        lines = [line_of(head | self._scene.changes(state) | events)]
        for agent, whole in thoughts.items():
            former = self._thoughts.get(agent)
            body = {"whole": whole} if former is None else {"change": change(former, whole)}
            lines.append(line_of({"kind": "thought", "agent": agent, **body}))
            self._thoughts[agent] = whole
        if max(map(len, lines)) > LONGEST_LINE:
            self.skip(state.tick, "too_long")
            return
        self._mark_gap()
        self.outbox.put(b"".join(lines))

    def _mark_gap(self) -> None:
        if self._gap:
            self.outbox.put(line_of(self._gap))
        self._gap = None

    def end(self) -> None:
        if self._told is not None:
            self._mark_gap()
            self.outbox.put(line_of({"kind": "end"}))
