"""Long work off the interface thread, which reports as it goes and can be given up."""

import logging
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from model.errors import MindbenchError


def fault_text(error: Exception) -> str:
    """Call it while handling the error, so that the log gets the traceback of a fault that is ours."""
    if isinstance(error, MindbenchError):
        return str(error)
    logging.exception("Background work stopped")
    return f"This stopped on a fault in Mindbench: {error!r}. Your project is unharmed."


class Job(QObject):
    """Runs one piece of work at a time. Starting another gives up the one before."""

    produced = Signal(object)
    ended = Signal(str)
    """With what went wrong, if anything did. It is not sent for work that was given up."""
    _relayed = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "job")
        self._ticket: object = None
        self._latest: Future[None] | None = None
        self._is_shut_down = False
        self._relayed.connect(self._relay)

    @property
    def is_running(self) -> bool:
        return self._ticket is not None

    @property
    def is_occupied(self) -> bool:
        """Even by work that was given up, which shutting down would wait for."""
        return self._latest is not None and not self._latest.done()

    def start(self, work: Callable[[], Iterator[object]]) -> None:
        # A timer may still fire between the window's closing and the end of the event loop.
        if not self._is_shut_down:
            self._ticket = object()
            self._latest = self._thread.submit(self._run, self._ticket, work)

    def cancel(self) -> None:
        self._ticket = None

    def shut_down(self) -> None:
        self._is_shut_down = True
        self.cancel()
        self._thread.shutdown()

    def _run(self, ticket: object, work: Callable[[], Iterator[object]]) -> None:
        error_text = ""
        try:
            results = work() if ticket is self._ticket else iter(())
            for result in results:
                if ticket is not self._ticket:
                    break
                self._relayed.emit(ticket, result, None)
            if isinstance(results, Generator):
                results.close()
        except Exception as error:
            error_text = fault_text(error)
        self._relayed.emit(ticket, None, error_text)

    def _relay(self, ticket: object, result: object, error_text: str | None) -> None:
        if ticket is self._ticket and error_text is None:
            self.produced.emit(result)
        elif ticket is self._ticket:
            self._ticket = None
            self.ended.emit(error_text)
