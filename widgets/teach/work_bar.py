"""Work in the background, with what it is doing, how far it is, and a way to stop it."""

import threading
from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from model.errors import MindbenchError
from widgets.common import ElidedLabel, button, row
from widgets.jobs import Job

Tell = Callable[[str, float | None], None]
"""For the work to call often, with its stage and the share done, if that is known. It raises once work is given up."""


class WorkBar(QWidget):
    produced = Signal(object)
    ended = Signal(str)
    """With why it ended early, if it did."""
    _told = Signal(object, str, int)

    def __init__(self) -> None:
        super().__init__()
        self._job = Job(self)
        self._given_up = threading.Event()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(120)
        self.cancel = button("stop", "Cancel", "Stop, and keep what has been found.", self._cancel)
        self.status = ElidedLabel("muted")
        layout = row(self._bar, self.cancel, self.status)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._job.produced.connect(self.produced)
        self._job.ended.connect(self._end)
        self._told.connect(self._show_progress)
        self._show_idle()

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    def start(self, work: Callable[[Tell], Iterator[object]]) -> None:
        self.stop()
        given_up = self._given_up = threading.Event()
        self.destroyed.connect(given_up.set)
        latest: tuple[str, int] | None = None

        def tell(stage: str, share: float | None) -> None:
            nonlocal latest
            if given_up.is_set():
                raise MindbenchError("Cancelled.")
            news = (stage, -1 if share is None else int(100 * share))
            if news != latest:
                latest = news
                self._told.emit(given_up, *news)

        self._bar.show()
        self.cancel.show()
        self._job.start(lambda: work(tell))

    def stop(self) -> None:
        self._given_up.set()
        self._job.cancel()
        self._show_idle()

    def shut_down(self) -> None:
        self.stop()
        self._job.shut_down()

    def _cancel(self) -> None:
        self._end("Cancelled.")

    def _end(self, reason: str) -> None:
        self.stop()
        self.ended.emit(reason)

    def _show_idle(self) -> None:
        self._bar.hide()
        self.cancel.hide()
        self.status.setText("")

    def _show_progress(self, given_up: threading.Event, stage: str, percent: int) -> None:
        if not given_up.is_set():
            self.status.setText(stage)
            self._bar.setRange(0, 0 if percent < 0 else 100)
            self._bar.setValue(percent)
