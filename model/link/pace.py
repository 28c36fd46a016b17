"""Keeping the threads that read games from crowding out the window's."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    """All readers together get a share of one processor. A game that sends more is held back, and marks a gap."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._paid_until = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, stopping: threading.Event) -> Iterator[None]:
        """Afterwards it rests, in proportion to the work that was done."""
        began = time.monotonic()
        used_before = time.thread_time()
        yield
        with self._lock:
            self._paid_until = max(self._paid_until, began) + (time.thread_time() - used_before) / self._share
            rest = self._paid_until - time.monotonic()
        stopping.wait(max(0.0, rest))
