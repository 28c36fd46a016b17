"""Listening for games. Each caller is read on a thread of its own, and nothing here makes the owner wait."""

import errno
import logging
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from model.errors import MindbenchError
from model.link.address import Address
from model.link.game import LinkedGame
from model.link.greeting import hello_in, name_in
from model.link.pace import Pace
from model.link.refusal import Refusal
from model.link.spool import Spool
from model.link.wire import Wire, line_of

MAX_GAMES = 8
_MOST_OTHER_CALLERS = 8
_WAKE_SECONDS = 0.1
_SECONDS_FOR_LAST_WORDS = 0.5


class TurnedAway(NamedTuple):
    """A caller that did not get as far as being a game."""

    cause: str
    message: str


def _open_server(address: Address) -> socket.socket:
    family = socket.AF_INET6 if address.is_ipv6 else socket.AF_INET
    try:
        return socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        causes: dict[int | None, str] = {
            errno.EADDRINUSE: "the port is in use, perhaps by another Mindbench. Close that, or choose another port",
            errno.EADDRNOTAVAIL: "this computer does not have that address",
            errno.EACCES: "the system does not allow that port. Choose another",
        }
        cause = causes.get(error.errno) or error.strerror
        raise MindbenchError(f"Cannot listen on {address}: {cause}.") from None


class Listener:
    """It listens from when it is made until `close`. The owner takes what has happened from its two queues.

    arrivals: games that have said hello. From then on the owner discards each one's spool.
    turned_away: the latest few callers that were refused.
    """

    def __init__(
        self,
        address: Address,
        spool_for: Callable[[str], Spool],
        pace: Pace | None = None,
        watches_all: bool = False,
    ) -> None:
        """`spool_for` is given a game's name, for one game at a time, and may raise Refusal."""
        self._server = _open_server(address)
        self._server.settimeout(_WAKE_SECONDS)
        self.address = replace(address, port=self._server.getsockname()[1])
        self.arrivals = deque[LinkedGame]()
        self.turned_away = deque[TurnedAway](maxlen=10)
        self._spool_for = spool_for
        self._pace = pace
        self._watches_all = watches_all
        self._readers: dict[Wire, threading.Thread] = {}
        self._games: dict[Wire, LinkedGame] = {}
        self._admitting = threading.Lock()
        self._closing = threading.Event()
        self._acceptor = threading.Thread(target=self._accept, name="link listener", daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        self._closing.set()
        self._acceptor.join()
        self._server.close()
        deadline = time.monotonic() + _SECONDS_FOR_LAST_WORDS
        for wire, reader in self._readers.items():
            if wire.has_refused:
                reader.join(max(0.0, deadline - time.monotonic()))
            wire.hang_up()
        for reader in self._readers.values():
            reader.join()

    def _accept(self) -> None:
        while not self._closing.is_set():
            try:
                peer, (host, *_rest) = self._server.accept()
            except TimeoutError:
                continue
            except OSError:
                # The caller has gone again, or the system is short of handles.
                self._closing.wait(_WAKE_SECONDS)
                continue
            self._make_room()
            wire = Wire(peer)
            # Before its hello, so that few of its first thoughts are missed.
            if self._watches_all:
                wire.order("watch", line_of("watch", agents="all"))
            reader = threading.Thread(target=self._serve, args=[wire, host], name="link reader", daemon=True)
            self._readers[wire] = reader
            reader.start()

    def _make_room(self) -> None:
        """A game may take any time to say hello, so the caller that has been silent longest goes only if it must."""
        self._readers = {wire: reader for wire, reader in self._readers.items() if reader.is_alive()}
        others = [wire for wire in self._readers if wire not in self._games]
        if len(others) >= _MOST_OTHER_CALLERS:
            others[0].hang_up()
            self._readers[others[0]].join()
            self.turned_away.append(TurnedAway("full", "A flood of callers that are no games is being turned away."))

    def _serve(self, wire: Wire, host: str) -> None:
        refusal = None
        try:
            self._read(wire, wire.batches())
        except Refusal as raised:
            refusal = raised
        except Exception as error:
            logging.exception("Reading a game stopped")
            refusal = Refusal("damaged", f"Reading it stopped on a fault in Mindbench: {error!r}.")
        wire.has_refused = refusal is not None
        if game := self._games.pop(wire, None):
            game.end(str(refusal or ""))
        elif refusal:
            self.turned_away.append(TurnedAway(refusal.cause, f"A game at {host} was turned away. {refusal}"))
        if refusal:
            wire.refuse(refusal)
        wire.close()

    def _read(self, wire: Wire, batches: Iterator[list[bytes]]) -> None:
        first = next(batches, None)
        if first is None:
            return
        game = self._admit(wire, first[0])
        for lines in chain([first[1:]], batches):
            with self._pace.turn(self._closing) if self._pace else nullcontext():
                game.take_in(lines)

    def _admit(self, wire: Wire, first_line: bytes) -> LinkedGame:
        hello = hello_in(first_line, self.address.token)
        with self._admitting:
            taken = [game.name for game in self._games.copy().values()]
            if len(taken) >= MAX_GAMES or len(self.arrivals) >= MAX_GAMES:
                raise Refusal("full", f"{MAX_GAMES} games are connected already, the most allowed.")
            given = name_in(hello)
            name = next(each for each in chain([given], (f"{given} {n}" for n in count(2))) if each not in taken)
            spool = self._spool_for(name)
            try:
                spool.begin(hello)
            except Refusal:
                spool.discard()
                raise
            game = self._games[wire] = LinkedGame(name, wire, spool, self._watches_all)
            self.arrivals.append(game)
        return game
