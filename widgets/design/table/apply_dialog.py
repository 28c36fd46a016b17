"""Shows what a CSV file would change, or all that is wrong with it, before anything is applied."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QPlainTextEdit, QPushButton, QWidget

from model.errors import MindbenchError
from model.formats.table_file import Applied, TableFaults, apply_table
from model.merging.changes import Change
from model.schema.project import Project
from model.schema.reuse.settling import settle
from widgets.changes.change_list import ChangeList
from widgets.changes.parts import wrapping
from widgets.common import column, row, set_role, tip
from widgets.document import Document
from widgets.jobs import Job

_NOTES_HEIGHT = 90


class ApplyDialog(QDialog):
    applied = Signal(str)
    """Says what was done."""

    def __init__(self, parent: QWidget, document: Document, file: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Apply a table")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        self._file = file
        self._before = document.project
        self._proposal: Project | None = None
        self.headline = wrapping("", "heading")
        self.notes = QPlainTextEdit(readOnly=True)
        self.changes = ChangeList("The table holds no edit that the project lacks.", can_go=False)
        self.changes.revert_wanted.connect(self._leave_out)
        self.changes.compared.connect(self._enable)
        self.overwrite = QCheckBox("Take the rows that were not edited too")
        self.overwrite.setToolTip(tip("This undoes what was changed in the project since the table was written."))
        self.overwrite.toggled.connect(self._read)
        self.again = QPushButton("Read again")
        self.again.setToolTip(tip("After you have saved the file once more."))
        self.again.clicked.connect(self._read)
        self.confirm = QPushButton("Apply")
        self.confirm.setDefault(True)
        self.confirm.clicked.connect(self._apply)
        cancel = QPushButton("Cancel")
        cancel.clicked.connect(self.reject)
        buttons = row(self.again, None, cancel, self.confirm)
        self.setLayout(column(self.headline, self.notes, self.overwrite, self.changes, buttons, margin=12, spacing=8))
        self.resize(640, 460)
        self.notes.hide()
        self.overwrite.hide()
        self._job = Job(self)
        self._job.produced.connect(self._show)
        self._job.ended.connect(self._show_fault)
        # The project can still change under a dialog, when its file does.
        document.changed.connect(self._read)
        self.finished.connect(self._stop)
        self._read()

    def _stop(self) -> None:
        self._document.changed.disconnect(self._read)
        for job in self.findChildren(Job):
            job.shut_down()

    def _read(self) -> None:
        self._before = self._document.project
        self._proposal = None
        self.headline.setText(f"Reading {self._file.name}…")
        self._enable()
        arguments = (self._before, self._file, self.overwrite.isChecked())

        def work() -> Iterator[Applied | MindbenchError]:
            try:
                yield apply_table(*arguments)
            except MindbenchError as error:
                yield error

        self._job.start(work)

    def _show(self, result: Applied | MindbenchError) -> None:
        if isinstance(result, MindbenchError):
            self._show_fault("\n\n".join(result.faults) if isinstance(result, TableFaults) else str(result))
            return
        self.headline.setText(f"What {self._file.name} would change")
        set_role(self.headline, "heading")
        self.notes.setPlainText("\n".join([*result.replaced, *result.kept]))
        self.notes.setMaximumHeight(_NOTES_HEIGHT)
        self.notes.setVisible(bool(result.replaced or result.kept))
        self.overwrite.setVisible(bool(result.kept) or self.overwrite.isChecked())
        self.changes.show()
        self._propose(result.project)

    def _show_fault(self, text: str) -> None:
        if not text:
            return
        self.headline.setText(f"{self._file.name} cannot be applied. Mend it, save it, and choose Read again.")
        set_role(self.headline, "error")
        self.notes.setPlainText(text)
        self.notes.setMaximumHeight(self.maximumHeight())
        self.notes.show()
        self.changes.hide()
        self.overwrite.setVisible(self.overwrite.isChecked())

    def _propose(self, project: Project) -> None:
        self._proposal = project
        self.changes.compare(self._before, project)
        self._enable()

    def _leave_out(self, change: Change) -> None:
        if self._proposal is not None and self.changes.new is self._proposal:
            self._propose(settle(self._proposal, change.reverted()))

    def _enable(self) -> None:
        is_shown = self._proposal is not None and self.changes.new is self._proposal
        self.confirm.setEnabled(is_shown and bool(self.changes.changes))

    def _apply(self) -> None:
        proposal = self._proposal
        assert proposal is not None
        self.accept()
        self._document.edit("Apply a table", (), lambda _project: proposal)
        self.applied.emit(f"Applied {self._file.name}")
