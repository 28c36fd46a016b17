"""A runtime's recording and its live link, as the game's thread sees them. Nothing here waits, or raises in a tick."""

import atexit
import os
import traceback
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from .config import Config
from .game import Event
from .parts import BaseConfig
from .state import State, Subject
from .stream_file import Recording
from .stream_link import Connection, Link
from .stream_orders import Offer
from .stream_thoughts import Thought
from .stream_ticks import told_events
from .stream_values import Json, line_of, plain_copy, without_empty
from .stream_writer import StreamWriter, Watched

Reload = Callable[[Config], list[str]]


def greeting(name: str, map: Mapping[str, Any] | None, can_pause: bool = False, token: str = "") -> Json:
    """The members of a hello that the game gives. It is a copy, since each new connection sends it again."""
    try:
        optional = without_empty({"token": token, "map": dict(map or {})})
        members: Json = plain_copy({"game": name, "can_pause": bool(can_pause), **optional})
    except (TypeError, ValueError) as error:
        raise ValueError(f"The name, the token and the map must be plain data: {error}.") from None
    return members


def _named_by_games(config: BaseConfig) -> list[tuple[str, str]]:
    names = config.names
    others = [(kind, name) for kind in ("type", "archetype", "faction") for name in names.of[kind]]
    return [("property", name) for name in names.field_ids] + others


class Streams:
    """`before_think` and `after_think` frame each thinking, in which a watched agent decides within `listen`."""

    def __init__(self, config: BaseConfig) -> None:
        self.recording: Recording | None = None
        self.link: Link | None = None
        self._config = config
        self._own_config = config
        """The last that the game loaded itself."""
        self._version = ""
        self._dropped = list[str]()
        self._readers = list[tuple[StreamWriter, Watched]]()
        """Those that get the present tick."""
        self._watched: Watched = frozenset()
        self._reported = list[Any]()
        self._thoughts = list[tuple[str, Thought]]()

    # Starting and ending.

    def record(self, state: State, path: str | os.PathLike[str], hello: Json, watch: Collection[str] | str) -> None:
        watched = None if watch == "all" else frozenset([watch] if isinstance(watch, str) else watch)
        self._end_recording()
        self.recording = Recording(Path(path).absolute(), hello, watched)
        self._flush_at_exit()
        self._notice_reload(state)
        self._is_ready(state, self.recording.writer)

    def connect(self, state: State, host: str, port: int, hello: Json) -> None:
        if not (isinstance(host, str) and host.strip()):
            raise ValueError(f"A host is a name or an address, not {host!r}.")
        if not (isinstance(port, int) and 0 < port < 2**16):
            raise ValueError(f"A port is a whole number from 1 to 65535, not {port!r}.")
        self._end_link()
        self.link = Link(host, port, hello)
        self._flush_at_exit()
        self._notice_reload(state)
        if connection := self.link.connection:
            self._is_ready(state, connection.writer)

    def close(self) -> None:
        self._end_recording()
        self._end_link()
        atexit.unregister(self._flush)

    def _end_recording(self) -> None:
        if self.recording:
            self.recording.writer.end()
            self.recording.close()

    def _end_link(self) -> None:
        if self.link:
            if connection := self.link.connection:
                connection.writer.end()
            self.link.close()
        self.link = None

    def _flush_at_exit(self) -> None:
        atexit.unregister(self._flush)
        atexit.register(self._flush)

    def _flush(self) -> None:
        """A game that dies of an exception keeps its last ticks. With no `end`, they show as cut short."""
        for each in (self.recording, self.link):
            if each:
                each.close()

    # Orders from the workbench.

    def take_config(self, state: State, reload: Reload) -> None:
        """The runtime may have another state afterwards."""
        self._notice_reload(state)
        connection = self.link and self.link.connection
        if not (connection and connection.orders.offers):
            return
        offer = connection.orders.offers.pop()
        if reason := self._try_offer(offer, reload):
            connection.refusal = {"kind": "config_refused", "config_version": offer.version, "reason": reason}

    def _try_offer(self, offer: Offer, reload: Reload) -> str:
        """Why it was refused, if it was."""
        if offer.config is None:
            return offer.fault
        kept = set(_named_by_games(offer.config))
        if lost := [
            f"the {kind} '{name}'" for kind, name in _named_by_games(self._own_config) if (kind, name) not in kept
        ]:
            return f"It lacks {', '.join(lost)}, which the game may use. Export it, and start the game again."
        try:
            self._dropped = list(reload(offer.config))
        except Exception as error:
            return str(error)
        self._config = offer.config
        self._version = offer.version
        return ""

    def _notice_reload(self, state: State) -> None:
        if state.config is not self._config:
            self._config = self._own_config = state.config
            self._version = ""
            self._dropped = []

    def may_tick(self, state: State) -> bool:
        """Also tells the workbench of a pause and of a config, since a paused game has no tick to do that."""
        connection = self.link and self.link.connection
        if not (self.link and connection):
            return True
        self._answer(state, self.link, connection)
        orders = connection.orders
        return not (self.link.can_pause and orders.is_paused) or bool(orders.steps)

    def _answer(self, state: State, link: Link, connection: Connection) -> None:
        if not self._is_ready(state, connection.writer):
            return
        outbox = connection.writer.outbox
        if connection.refusal:
            outbox.put(line_of(connection.refusal))
            connection.refusal = None
        is_paused = link.can_pause and connection.orders.is_paused
        if is_paused != connection.told_paused:
            outbox.put(line_of({"kind": "paused", "paused": is_paused}))
            connection.told_paused = is_paused

    def _is_ready(self, state: State, writer: StreamWriter) -> bool:
        return writer.is_ready(state, self._version, self._dropped)

    # A tick.

    def before_think(self, state: State) -> None:
        readers = []
        if self.recording and self.recording.writer.outbox.is_open:
            readers.append((self.recording.writer, self.recording.watched))
        if self.link and (connection := self.link.connection):
            self._answer(state, self.link, connection)
            connection.orders.take_step()
            readers.append((connection.writer, connection.orders.watched))
        self._readers = []
        for writer, watched in readers:
            if self._is_ready(state, writer):
                self._readers.append((writer, watched))
            else:
                writer.skip(state.tick, "slow_reader")
        # Between thinkings the state's events are the ends that the game reported.
        self._reported = told_events(state, state.events) if self._readers else []
        self._thoughts = []
        wanted = [watched for _writer, watched in self._readers]
        self._watched = None if None in wanted else frozenset[str]().union(*filter(None, wanted))

    def watches(self, agent: Subject) -> bool:
        return self._watched is None or agent.id in self._watched

    def listen(self, state: State, agent: Subject) -> Thought:
        thought = Thought(state, agent)
        self._thoughts.append((agent.id, thought))
        return thought

    def after_think(self, state: State, events: list[Event]) -> None:
        if self._readers:
            self._write_tick(state, events)

    def _write_tick(self, state: State, events: list[Event]) -> None:
        unwritten = list(self._readers)
        try:
            told = without_empty({"reported": self._reported, "events": told_events(state, events)})
            thoughts = {agent: whole for agent, thought in self._thoughts if (whole := thought.whole())}
            for writer, watched in self._readers:
                wanted = {agent: whole for agent, whole in thoughts.items() if watched is None or agent in watched}
                writer.write_tick(state, told, wanted)
                unwritten.pop(0)
        except Exception:
            # Whatever went wrong in describing the game is no reason to stop it.
            for writer, _watched in unwritten:
                writer.skip(state.tick, "fault", traceback.format_exc())
