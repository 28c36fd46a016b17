"""The decisions of a game on which the workbench disagrees, or that the open project would make differently."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from model.recordings.matching import is_made_from
from model.recordings.review import Finding, Review
from model.records.snapshot import Snapshot
from widgets.common import Choice, button, column, label, row, tip
from widgets.document import Document
from widgets.jobs import Job
from widgets.simulate.games import GameRuns
from widgets.simulate.panels.panel import Panel
from widgets.tables import Column, Table

_SLICE_SECONDS = 0.15
_REST_SECONDS = 0.03
"""Between slices, so that the run on show gets its turn at the scorer."""
_VIEWS = [(False, "Where the game disagrees"), (True, "What the project would change")]
_NO_GAME = "This is for a game's decisions. In the File menu, choose Open a recording."
_NO_PROJECT = "Open the project that the game's config came from, to see what your edits would change."


def _going_through(review: Review) -> Iterator[None]:
    while not review.go_on(_SLICE_SECONDS):
        yield
        time.sleep(_REST_SECONDS)


class ReviewPanel(Panel):
    """It looks for disagreements in any game that is shown, and for changes only while it shows those."""

    picked = Signal(object)
    """A finding."""
    disagreed = Signal()
    """For the first time in this game."""

    def __init__(self, document: Document, games: GameRuns, must_wait: Callable[[], bool]) -> None:
        super().__init__()
        self._document = document
        self._games = games
        self._must_wait = must_wait
        self._disagreements: Review | None = None
        self._changes: Review | None = None
        self._under_way: Review | None = None
        self._shows_changes = False
        self._is_stopped = False
        self._has_told = False
        self._trouble = ""
        self._job = Job(self)
        self.view = Choice(24)
        self.view.show_options(_VIEWS, False)
        self.view.setToolTip(tip("Score each decision under the game's own config, or under the open project."))
        self.view.on_pick(self._pick_view)
        self.summary = label(role="muted", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(100)
        self.stop = button("stop", "", "Stop scoring", partial(self._set_stopped, True))
        self.go_on = button("play", "Go on", "Score the rest", partial(self._set_stopped, False))
        columns: list[Column[Finding]] = [
            Column("Time", 7, lambda finding: self.time_text(finding.tick)),
            Column("Agent", 13, lambda finding: finding.agent_name),
            Column("In a row", 8, lambda finding: f"{finding.count:,}", "How many of its decisions went on like this."),
            Column("Difference", 60, lambda finding: finding.text, "Double-click to go there."),
        ]
        self.table = Table(columns, wraps=True)
        self.table.on_double_click(self.picked.emit)
        head = row(self.view, self.summary, self.progress, self.stop, self.go_on)
        head.setStretch(1, 1)
        self.setLayout(column(head, self.table, margin=2, spacing=2))
        self._job.produced.connect(self._show_findings)
        self._job.ended.connect(self._on_ended)
        games.shown_changed.connect(self._start_over)
        games.grown.connect(self.keep_going)
        self._show_findings()

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    @property
    def _review(self) -> Review | None:
        return self._changes if self._shows_changes else self._disagreements

    def look_again_soon(self) -> None:
        """For when its tab comes to the front. It is in place only a moment later."""
        QTimer.singleShot(0, self, self.refill)

    def fill(self, snapshot: Snapshot) -> None:
        project = self._document.project
        recording = self._games.shown
        is_stale = self._changes is None or self._changes.project is not project
        if recording and self._shows_changes and self.is_on_show and is_stale:
            self._changes = Review(recording, project) if is_made_from(snapshot.run.project, project) else None
        self.keep_going()

    def _start_over(self) -> None:
        self._job.cancel()
        self._disagreements = Review(self._games.shown) if self._games.shown else None
        self._changes = None
        self._under_way = None
        self._is_stopped = False
        self._has_told = False
        self._trouble = ""
        self.keep_going()

    def _pick_view(self, shows_changes: bool) -> None:
        self._shows_changes = shows_changes
        self._is_stopped = False
        self.refill()
        self._show_findings()

    def _set_stopped(self, is_stopped: bool) -> None:
        self._is_stopped = is_stopped
        self.keep_going()

    def _on_ended(self, trouble: str) -> None:
        self._trouble = trouble
        self._set_stopped(self._is_stopped or bool(trouble))

    def keep_going(self) -> None:
        wanted = next((each for each in (self._review, self._disagreements) if each and each.is_behind), None)
        if self._is_stopped or self._must_wait():
            self._job.cancel()
        elif wanted and not (self.is_busy and wanted is self._under_way):
            self._under_way = wanted
            self._job.start(partial(_going_through, wanted))
        self._show_findings()

    def _show_findings(self) -> None:
        review = self._review
        is_behind = review is not None and review.is_behind
        # A live game is always a little ahead, and a bar that came and went would only flicker.
        is_working = is_behind and not self._is_stopped and review is not None and not review.recording.is_growing
        self.progress.setVisible(is_working)
        self.stop.setVisible(is_working)
        self.go_on.setVisible(is_behind and self._is_stopped)
        self.view.setEnabled(self._games.shown is not None)
        self.summary.setText(self._trouble or (review.summary if review else ""))
        if review is None:
            self.table.hint = _NO_PROJECT if self._games.shown else _NO_GAME
        else:
            self.table.hint = ""
            self.progress.setValue(100 * review.looked_at // max(1, review.recording.thought_count))
        self.table.source.show(list(review.findings) if review else [])
        self.table.viewport().update()
        if self._disagreements and self._disagreements.found and not self._has_told:
            self._has_told = True
            self.disagreed.emit()
