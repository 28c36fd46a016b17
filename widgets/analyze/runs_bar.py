"""Where many runs are carried out, how far they are, and a way to stop."""

import contextlib
import importlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QProgressBar, QSpinBox, QWidget

from model.experiments.executors import MAX_WORKERS, executor_for
from model.experiments.pace import Pace
from model.experiments.tasks import Finished, Task, TaskResult
from widgets.common import ElidedLabel, button, column, label, row, tip
from widgets.jobs import Job

_SECONDS_BETWEEN_UPDATES = 0.5
_BAR_STEPS = 1000


class RunsBar(QWidget):
    """Carries out runs in the background, and shows their progress."""

    busy_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.job = Job(self)
        self.status = ElidedLabel()
        self.note = label(role="muted", wrap=True)
        self.progress = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self._outcomes: dict[int, TaskResult] = {}
        self._show: Callable[[dict[int, TaskResult]], None] = lambda _outcomes: None
        self._take: Callable[[Finished], str] = lambda _finished: ""
        self._total = 0
        self._pace = Pace(0)
        self._may_stop_early = False
        self._has_news = False
        self._started = 0.0
        self._shown_at = 0.0
        self._holdup = ""
        self.workers = QSpinBox(minimum=1, maximum=MAX_WORKERS, value=os.cpu_count() or 1)
        self.workers.setToolTip(tip("How many processes run at once. The results are the same for any number."))
        self.scheduler = QLineEdit(placeholderText="This machine")
        self.scheduler.setToolTip(
            tip("The address of a Dask scheduler, such as tcp://farm:8786, to run there instead.")
        )
        self.scheduler.setMaximumWidth(170)
        self.cancel = button("stop", "Cancel", "Stop, and keep the runs that have finished", self.stop)
        layout = row(
            self.progress,
            self.cancel,
            self.status,
            label("Workers", "muted"),
            self.workers,
            label("on", "muted"),
            self.scheduler,
            margin=6,
        )
        layout.setStretch(2, 1)
        self.progress.setFixedWidth(220)
        self.note.setContentsMargins(6, 4, 6, 0)
        self.setLayout(column(self.note, layout, spacing=0))
        self.show_note("")
        self.job.produced.connect(self._on_report)
        self.job.ended.connect(self._end)
        self._set_busy(False)

    def show_note(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def start(
        self,
        tasks: Sequence[Task],
        show: Callable[[dict[int, TaskResult]], None],
        take: Callable[[Finished], str] = lambda _finished: "",
        note: str = "",
        may_stop_early: bool = False,
    ) -> None:
        """`show` is given all the outcomes so far, now and then and at the end.

        `take` hears of each at once, and may give a reason to stop. Only it gets their footprints.
        """
        executor = executor_for(self.workers.value(), self.scheduler.text().strip())

        def work() -> Iterator[tuple[Finished, float, str]]:
            with contextlib.closing(executor.carry_out(tasks, starts_small=True)) as reports:
                for finished in reports:
                    # The first interval would otherwise hold the window up for this.
                    importlib.import_module("scipy.special")
                    yield finished, executor.under_way, executor.holdup

        self._outcomes = {}
        self._holdup = ""
        self._show = show
        self._take = take
        self._total = len(tasks)
        self._pace = Pace(len(tasks))
        self._may_stop_early = may_stop_early
        self._started = time.monotonic()
        self.progress.setValue(0)
        self.status.setText("Starting…")
        self.show_note(note)
        self.job.start(work)
        self._set_busy(True)
        show({})

    def stop(self) -> None:
        if self.job.is_running:
            self.job.cancel()
            self._end(f"Cancelled. {len(self._outcomes)} of {self._total} runs are kept. {self._holdup}".strip())

    def _set_busy(self, is_busy: bool) -> None:
        for each in (self.progress, self.cancel):
            each.setVisible(is_busy)
        self.busy_changed.emit(is_busy)

    def _on_report(self, report: tuple[Finished, float, str]) -> None:
        finished, under_way, self._holdup = report
        self._outcomes.update((place, replace(result, footprint=None)) for place, result in finished)
        if enough := self._take(finished):
            self.job.cancel()
            self._end(enough)
            return
        self._show_progress(under_way)
        self._has_news |= bool(finished)
        if self._has_news and time.monotonic() - self._shown_at > _SECONDS_BETWEEN_UPDATES:
            self._show(self._outcomes)
            self._has_news = False
            self._shown_at = time.monotonic()

    def _show_progress(self, under_way: float) -> None:
        done = len(self._outcomes) + under_way
        self._pace.note(time.monotonic(), done)
        # A batch that starts again in halves loses what it had done, but a bar that goes back looks broken.
        self.progress.setValue(max(self.progress.value(), int(_BAR_STEPS * done / max(1, self._total))))
        parts = [f"{len(self._outcomes)} of {self._total} runs", self._pace.text(self._may_stop_early)]
        self.status.setText(self._holdup or (", ".join(filter(None, parts)) if done else "Starting…"))

    def _end(self, error_text: str) -> None:
        errors = [each.error for each in self._outcomes.values() if each.error]
        failed = f" {len(errors)} failed: {errors[0]}" if errors else ""
        warnings = dict.fromkeys(
            warning for _place, each in sorted(self._outcomes.items()) for warning in each.warnings
        )
        summary = error_text or f"{len(self._outcomes)} runs took {time.monotonic() - self._started:.0f} s."
        self.status.setText(" Warning: ".join([summary + failed, *warnings]))
        self.show_note("")
        self._set_busy(False)
        self._show(self._outcomes)
