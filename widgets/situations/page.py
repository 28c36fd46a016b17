"""The Situations page: all of them in a list, and the selected one in full."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from model.schema.base import Path
from model.schema.paths import exists
from model.situations.making import made_up
from model.situations.naming import added
from widgets.common import button, column, discard, label, row, scrolling, side_by_side
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.situations.detail import SituationDetail
from widgets.situations.listing import SituationList
from widgets.teach.buttons import TeachButtons

SITUATIONS: Path = ("situations",)
_ADVICE = (
    "A situation is a moment of decision, kept with what the agent should choose in it. In Simulate, pause and click "
    "“It should have…” under Scores. Or click Ask me, and judge some close calls, or New, and describe one."
)


def add_made_up(document: Document) -> None:
    path = (*SITUATIONS, len(document.project.situations))
    document.edit("Add situation", SITUATIONS, lambda project: added(project, made_up(project)), select=path)
    document.reveal((*path, "name"))


class SituationsPage(Editor):
    """One page serves them all, so that the list stays where it is as the selection moves."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.detail: SituationDetail | None = None
        self.list = SituationList(document)
        self.new = button("plus", "New", "Make one up: “health 40, an enemy at 6 m”", lambda: add_made_up(document))
        self.actions_row = row(label("Situations", "title"), None, TeachButtons(document), self.new)
        self._advice = label(_ADVICE, "muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._advice.setMargin(24)
        self._body = column(self._advice)
        holder = QWidget()
        holder.setLayout(self._body)
        self._area = scrolling(holder)
        self._area.viewport().installEventFilter(self)
        sides = side_by_side(self.list, self._area, 240, 900)
        sides.setStretchFactor(1, 1)
        whole = column(self.actions_row, sides, margin=8)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        document.verdicts.changed.connect(self.list.viewport().update)

    def eventFilter(self, _viewport: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.detail:
            self.detail.fit(self._area.width())
        return False

    def refresh(self) -> None:
        selected = (self.document.selection or ())[:2]
        path = selected if len(selected) == 2 and exists(self.document.project, selected) else None
        self.list.setVisible(bool(self.document.project.situations))
        self.list.show_situations(int(path[1]) if path else None)
        if self.detail and self.detail.path != path:
            discard(self.detail)
            self.detail = None
        if path and self.detail is None:
            self.detail = SituationDetail(self.document, path)
            self.detail.fit(self._area.width())
            self._body.addWidget(self.detail)
        self._advice.setVisible(self.detail is None)
        # Scoring it afresh would slow a drag in another workspace.
        if self.detail and self.isVisible():
            self.detail.refresh()

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()
