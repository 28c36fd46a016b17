"""Lines on their way from the game's thread to one that may wait for a disk or a network."""

import threading
from collections.abc import Iterator

MOST_HELD = 4 * 2**20


class Outbox:
    """It takes whatever it is given. The writer asks `has_room` first, which is what bounds it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting = list[bytes]()
        self._held = 0
        self.is_open = True

    @property
    def has_room(self) -> bool:
        return self.is_open and self._held < MOST_HELD

    def put(self, lines: bytes) -> None:
        with self._changed:
            if self.is_open:
                self._waiting.append(lines)
                self._held += len(lines)
                self._changed.notify()

    def close(self) -> None:
        """What is waiting is still handed out."""
        with self._changed:
            self.is_open = False
            self._changed.notify()

    def abandon(self) -> None:
        with self._changed:
            self._waiting.clear()
            self.close()

    def batches(self) -> Iterator[bytes]:
        """Waits for each, until it is closed. A batch counts as held until the next is asked for."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self.is_open)
                waiting = self._waiting
                self._waiting = []
            if not waiting:
                return
            batch = b"".join(waiting)
            yield batch
            with self._changed:
                self._held -= len(batch)
