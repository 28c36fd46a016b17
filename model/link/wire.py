"""One connection: whole lines in, orders out. It knows nothing of what the lines mean."""

import json
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from model.link.refusal import Refusal
from model.recordings.lines import MAX_LINE_BYTES

_CHUNK_BYTES = 2**16
_HEARTBEAT_SECONDS = 1.0
_WAKE_SECONDS = 0.2
"""On Windows, hanging up does not wake a thread that waits on the socket."""
_SECONDS_TO_HEAR_A_REFUSAL = 5.0
_FLOOD_SECONDS = 2.0
_MOST_STEP_BYTES = 2**14


def line_of(kind: str, **members: object) -> bytes:
    return json.dumps({"kind": kind, **members}, separators=(",", ":")).encode("ascii") + b"\n"


class Wire:
    """Any thread may give orders, and none waits. Only the latest of a kind is held, so a deaf game costs no room."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._orders: dict[str, bytes] = {}
        self._changed = threading.Condition()
        self._is_open = True
        self._caught_up_at = time.monotonic()
        self.has_refused = False
        """Whether the game has, or is about to have, a refusal to hear."""
        self.is_flooded = False
        """Whether more has been waiting than is read, for some time."""
        peer.settimeout(_WAKE_SECONDS)
        with suppress(OSError):
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sender = threading.Thread(target=self._send_orders, name="link sender", daemon=True)
        self._sender.start()

    @property
    def is_open(self) -> bool:
        return self._is_open

    def order(self, kind: str, line: bytes) -> None:
        with self._changed:
            former = self._orders.pop(kind, b"")
            # Every step counts.
            self._orders[kind] = former + line if kind == "step" and len(former) < _MOST_STEP_BYTES else line
            self._changed.notify()

    def _send_orders(self) -> None:
        with suppress(OSError):
            while self._is_open:
                with self._changed:
                    self._changed.wait_for(lambda: self._orders or not self._is_open, _HEARTBEAT_SECONDS)
                    unsent = memoryview(b"".join(self._orders.values()) or line_of("alive"))
                    self._orders.clear()
                while unsent and self._is_open:
                    with suppress(TimeoutError):
                        unsent = unsent[self._peer.send(unsent) :]

    def _receive(self, deadline: float = float("inf")) -> bytes:
        """Empty once either side has hung up."""
        while self._is_open and time.monotonic() < deadline:
            try:
                chunk = self._peer.recv(_CHUNK_BYTES)
            except TimeoutError:
                self._note_backlog(False)
            except OSError:
                break
            else:
                self._note_backlog(len(chunk) > _CHUNK_BYTES // 2)
                return chunk
        return b""

    def _note_backlog(self, has_backlog: bool) -> None:
        if not has_backlog:
            self._caught_up_at = time.monotonic()
        self.is_flooded = time.monotonic() - self._caught_up_at > _FLOOD_SECONDS

    def batches(self) -> Iterator[list[bytes]]:
        """The lines that have come since the last batch, without their line feeds. Raises Refusal."""
        begun = bytearray()
        while chunk := self._receive():
            rest_of_first, *others = chunk.split(b"\n")
            begun += rest_of_first
            if len(begun) >= MAX_LINE_BYTES:
                raise Refusal("damaged", f"A line is longer than {MAX_LINE_BYTES // 2**20} MiB, the most allowed.")
            if others:
                yield [bytes(begun), *others[:-1]]
                begun = bytearray(others[-1])

    def refuse(self, refusal: Refusal) -> None:
        """Reads on until the game hangs up, since closing with lines unread could lose the message."""
        self.order("refused", line_of("refused", cause=refusal.cause, message=str(refusal)))
        deadline = time.monotonic() + _SECONDS_TO_HEAR_A_REFUSAL
        while self._receive(deadline):
            pass

    def hang_up(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()
        with suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        """For the thread that reads, when it has finished."""
        self.hang_up()
        self._sender.join()
        self._peer.close()
