"""Signs that something is amiss in the run so far."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from model.inspection.diagnostics import Diagnostic
from model.records.snapshot import Snapshot
from widgets.common import button, column, holding, row
from widgets.document import Document
from widgets.simulate.panels.panel import Panel
from widgets.tables import Column, Table

_KINDS = {
    "stuck": "Stuck",
    "retrying": "Retrying",
    "dithering": "Dithering",
    "never_won": "Never won",
    "never_mattered": "No effect",
}


class DiagnosticsPanel(Panel):
    """It plays the run again in the background, so it does that only while it is on show."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._observed = observed = document.observed
        columns: list[Column[Diagnostic]] = [
            Column("Kind", 11, lambda finding: _KINDS[finding.kind]),
            Column(
                "In the run so far",
                60,
                lambda finding: finding.message,
                "Double-click to go to the moment, or to the editor.",
            ),
        ]
        self.table = Table(columns, wraps=True)
        self._progress = QProgressBar(format="Looking through the run: %p%")
        self._busy = holding(row(self._progress, button("close", "", "Stop", observed.cancel_survey)))
        self.setLayout(column(self._busy, self.table, margin=4))
        observed.survey_changed.connect(self._show_findings)

    def look_again_soon(self) -> None:
        """For when its tab comes to the front. It is in place only a moment later."""
        QTimer.singleShot(0, self, self.refill)

    def fill(self, snapshot: Snapshot) -> None:
        if self.is_on_show and snapshot.is_at_rest:
            self._observed.survey_last_run()
        self._show_findings()

    def _show_findings(self) -> None:
        survey = self._observed.survey
        is_running = self._observed.job.is_running
        is_whole = (
            survey is not None
            and survey.ticks_done == survey.ticks
            and not is_running
            and bool(self.snapshot and self.snapshot.reached)
        )
        self._busy.setVisible(is_running)
        self._progress.setValue(100 * survey.ticks_done // max(survey.ticks, 1) if survey else 0)
        if is_running:
            self.table.hint = ""
        elif is_whole:
            self.table.hint = "Nothing looks wrong."
        else:
            self.table.hint = "Play for a while and pause, to see who is stuck or dithers, and what never mattered."
        self.table.source.show(survey.diagnostics if survey and is_whole else [])
        self.table.viewport().update()
