"""The connection to the workbench, kept up by threads of its own."""

import socket
import threading
from contextlib import suppress

from .stream_orders import Junk, Orders, Refused
from .stream_outbox import Outbox
from .stream_values import LONGEST_LINE, Json
from .stream_writer import StreamWriter

PORT = 24811
_SECONDS_OF_SILENCE = 5.0
_SECONDS_BETWEEN_TRIES = 1.0
_SECONDS_AFTER_REFUSAL = 5.0
_SECONDS_TO_FINISH = 1.0


class Connection:
    """One stream over the link, with what came back.

    told_paused, refusal: what the game's thread last said of the pause, and has yet to say of a config.
    """

    def __init__(self, greeting: Json) -> None:
        self.writer = StreamWriter(Outbox(), greeting)
        self.orders = Orders()
        self.told_paused = False
        self.refusal: Json | None = None


class Link:
    """Connects, and connects again, until it is closed. `connection` is None in between."""

    def __init__(self, host: str, port: int, greeting: Json) -> None:
        self.can_pause: bool = greeting["can_pause"]
        # The first one is ready at once, so that a workbench which is listening misses no tick.
        self.connection: Connection | None = Connection(greeting)
        self._address = (host, port)
        self._place = f"{host}:{port}"
        self._greeting = greeting
        self._closing = threading.Event()
        self._socket: socket.socket | None = None
        self.status = f"Connecting to {self._place}."
        self._thread = threading.Thread(target=self._keep_up, name="Mindbench link", daemon=True)
        self._thread.start()

    def _keep_up(self) -> None:
        while True:
            wait = _SECONDS_BETWEEN_TRIES
            try:
                with socket.create_connection(self._address, _SECONDS_OF_SILENCE) as self._socket:
                    self._converse(self._socket)
                status = f"The workbench at {self._place} hung up."
            except Refused as refusal:
                status = f"The workbench at {self._place} refused the game: {refusal}"
                wait = _SECONDS_AFTER_REFUSAL
            except Junk as junk:
                status = f"What listens at {self._place} sent {junk}."
            except TimeoutError:
                status = f"The workbench at {self._place} does not answer."
            # No thread can start once Python has begun to exit.
            except (OSError, ValueError, RuntimeError) as error:
                status = f"There is no workbench at {self._place}: {getattr(error, 'strerror', None) or error}."
            self.connection = None
            self.status = status
            if self._closing.wait(wait):
                return

    def _converse(self, peer: socket.socket) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = self.connection = self.connection or Connection(self._greeting)
        outbox = connection.writer.outbox
        if self._closing.is_set():
            outbox.close()
        self.status = f"Connected to {self._place}."
        sender = threading.Thread(target=_send, args=[peer, outbox], name="Mindbench link sender", daemon=True)
        sender.start()
        try:
            with peer.makefile("rb") as lines:
                while (line := lines.readline(LONGEST_LINE)).endswith(b"\n"):
                    connection.orders.follow(line)
            if len(line) == LONGEST_LINE:
                raise Junk("a line of more than 16 MiB")
        finally:
            self.connection = None
            outbox.abandon()
            _hang_up(peer)
            sender.join()

    def close(self) -> None:
        self._closing.set()
        if connection := self.connection:
            connection.writer.outbox.close()
            self._thread.join(_SECONDS_TO_FINISH)
        if self._socket:
            _hang_up(self._socket)


def _send(peer: socket.socket, outbox: Outbox) -> None:
    # The thread that reads finds out why, and perhaps a refusal before that.
    with suppress(OSError):
        for batch in outbox.batches():
            unsent = memoryview(batch)
            while unsent:
                # A workbench that is alive may read as slowly as it likes.
                with suppress(TimeoutError):
                    unsent = unsent[peer.send(unsent) :]
        peer.shutdown(socket.SHUT_WR)


def _hang_up(peer: socket.socket) -> None:
    with suppress(OSError):
        peer.shutdown(socket.SHUT_RDWR)
