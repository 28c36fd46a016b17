"""The differences between any two projects, a card for each."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from model.merging.changes import Change, changes_between
from model.schema.project import Project
from widgets.changes.parts import ClickableCard, CurvePicture, PagedList, wrapping
from widgets.common import button, column, holding, label, row, tip
from widgets.jobs import Job


class ChangeCard(ClickableCard):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self.change = change
        self.text = wrapping(change.text)
        self.revert = button("undo-variant", "", "Revert this change")
        self.setToolTip(tip("Click to go there."))
        body = column(self.text)
        if change.curves:
            before = CurvePicture(change.curves[0], "Before", is_muted=True)
            pictures = row(before, CurvePicture(change.curves[1], "After"), None)
            for place in (0, 1):
                pictures.setStretch(place, 100)
            body.addLayout(pictures)
        layout = row(body, self.revert)
        layout.setContentsMargins(8, 4, 2, 4)
        layout.setStretch(0, 1)
        layout.setAlignment(self.revert, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)


class ChangeList(QWidget):
    """Shows how a new project differs from an old one. It changes neither, and knows nothing of the open document.

    To show a proposal, compare the open project with the proposed one. On `revert_wanted`, the proposal without that
    change is `change.reverted()`; compare again with that.
    """

    go_wanted = Signal(object)
    revert_wanted = Signal(object)
    compared = Signal()
    """`changes` is up to date."""

    def __init__(self, when_equal: str = "Nothing differs.", can_go: bool = True, can_revert: bool = True) -> None:
        super().__init__()
        self._can_go = can_go
        self._can_revert = can_revert
        self.when_equal = when_equal
        self.changes: list[Change] = []
        self.new: Project | None = None
        """The project that the paths of `changes` lead into."""
        self.summary = wrapping("", "muted")
        self.rows = PagedList()
        self.setLayout(column(self.summary, self.rows))
        self.setMinimumWidth(220)
        self._job = Job(self)
        self._job.produced.connect(self._show)
        self._job.ended.connect(self._show_fault)

    @property
    def is_busy(self) -> bool:
        return self._job.is_running

    def compare(self, old: Project, new: Project) -> None:
        if self.new is None:
            self.summary.setText("Comparing…")
        self._job.start(lambda: iter([(new, changes_between(old, new))]))

    def clear(self, message: str) -> None:
        self._job.cancel()
        self.new = None
        self.changes = []
        self.rows.show_rows([])
        self.summary.setText(message)

    def _show(self, result: tuple[Project, list[Change]]) -> None:
        self.new, self.changes = result
        count = len(self.changes)
        noun = "change" if count == 1 else "changes"
        advice = " Click one to go there." if self._can_go else ""
        self.summary.setText(f"{count:,} {noun}.{advice}" if count else self.when_equal)
        sizes = Counter(change.section for change in self.changes)
        makers = []
        for change in self.changes:
            heading = f"{change.section} ({sizes.pop(change.section):,})" if change.section in sizes else ""
            makers.append(partial(self._row, change, heading))
        self.rows.show_rows(makers)
        self.compared.emit()

    def _show_fault(self, error_text: str) -> None:
        if error_text:
            self.clear(error_text)

    def _row(self, change: Change, heading: str) -> QWidget:
        card = ChangeCard(change)
        if not self._can_go:
            card.setToolTip("")
            card.unsetCursor()
        card.revert.setVisible(self._can_revert)
        card.clicked.connect(lambda: self.go_wanted.emit(change))
        card.revert.clicked.connect(lambda: self.revert_wanted.emit(change))
        return holding(column(label(heading, "heading"), card)) if heading else card
