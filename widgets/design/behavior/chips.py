"""'Only if': a behavior's gates, drawn small."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QMenu

from model.checking.gates import Gate, gate_of, softened, turned_round
from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.paths import get, put
from model.schema.project import Project
from widgets.common import add_action, discard, menu_button, tip
from widgets.design.behavior.gate_menu import fill_with_gates
from widgets.design.reuse.sharing import offer_detaching, reuse_marks
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.editor import Editor
from widgets.theme import icon, theme, tint

_CROSS_WIDTH = 22
_MARGIN = 10
_MARK_WIDTH = 18


class Chip(QAbstractButton):
    """One gate. A click offers what can be done with it, and its cross removes it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__()
        self._document = document
        self.path = path
        self._is_chosen = False
        self._marks: list[tuple[str, str]] = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._offer)

    def refresh(self, gate: Gate, is_chosen: bool) -> None:
        problems = [found for found in self._document.problems if found.path[: len(self.path)] == self.path]
        self._marks = [("alert", theme().warning)] if problems else []
        self._marks += reuse_marks(self._document.project, self.path)
        self._is_chosen = is_chosen
        self.setAccessibleName(" ".join(gate.text.split()))
        self.setToolTip(
            tip("\n".join([f"{gate.text}. Otherwise the score is 0.", *(each.message for each in problems)]))
        )
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().horizontalAdvance(self.accessibleName()) + 2
        return QSize(_MARGIN + _MARK_WIDTH * len(self._marks) + text + _CROSS_WIDTH, self.fontMetrics().height() + 11)

    @property
    def cross(self) -> QRect:
        return QRect(self.width() - _CROSS_WIDTH, 0, _CROSS_WIDTH, self.height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = theme()
        radius = self.height() / 2 - 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = self._is_chosen or self.hasFocus()
            painter.setPen(QPen(tint(look.accent, 1 if is_lit else 0.45), 2 if self._is_chosen else 1))
            painter.setBrush(tint(look.accent, 0.13))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), radius, radius)
            room = self.rect().adjusted(_MARGIN, 0, -_CROSS_WIDTH, 0)
            for name, color in self._marks:
                icon(name, color).paint(painter, QRect(room.left() - 2, 0, 16, self.height()))
                room.setLeft(room.left() + _MARK_WIDTH)
            painter.setPen(QColor(look.text))
            text = self.fontMetrics().elidedText(self.accessibleName(), Qt.TextElideMode.ElideMiddle, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            icon("close").paint(painter, self.cross.adjusted(2, 0, -6, 0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isDown() and self.cross.contains(event.position().toPoint()):
            self.setDown(False)
            self._remove()
        else:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        """Ignored, since its second half would remove the chip that has moved up."""

    def _remove(self) -> None:
        path = self.path
        self._document.edit("Remove", path[:-1], lambda project: edits.remove(project, path), select=path[:2])

    def _change(self, title: str, change: Callable[[Project, Consideration], Consideration]) -> None:
        path = self.path
        self._document.edit(title, path, lambda project: put(project, path, change(project, get(project, path))))

    def _soften(self) -> None:
        self._change("Make it a preference", softened)
        self._document.select(self.path)

    def _offer(self) -> None:
        project = self._document.project
        part = get(project, self.path)
        turned = gate_of(project, turned_round(project, part))
        assert turned is not None
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        offer_detaching(menu, self._document, self.path)
        add_action(
            menu,
            f"Turn round: {turned.text}",
            partial(self._change, "Turn round", turned_round),
            "Ask for the opposite.",
            icon("swap-horizontal"),
        )
        if not turned.is_yes_or_no:
            add_action(menu, "Change the limit", partial(self._document.reveal, (*self.path, "curve", "threshold")))
        add_action(
            menu, "Make it a preference", self._soften, "Failing it then lowers the score, and no longer makes it 0."
        )
        add_action(menu, "Show its settings", partial(self._document.reveal, self.path), "Its name, input and curve.")
        add_action(menu, "Remove", self._remove, picture=icon("close"))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class Chips(Editor):
    """Its path is that of the behavior's considerations."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.chips: dict[int, Chip] = {}
        """By place among the considerations."""
        self.adder = menu_button(
            "plus", "", "Add something that must be so", partial(fill_with_gates, document=document, pool=path)
        )
        self.adder.setAutoRaise(False)
        self._flow = FlowLayout(spacing=4)
        self._flow.hold([self.adder])
        self.setLayout(self._flow)

    def show_gates(self, gates: Mapping[int, Gate], chosen: int | None) -> None:
        if list(gates) != list(self.chips):
            for chip in self.chips.values():
                discard(chip)
            self.chips = {place: Chip(self.document, (*self.path, place)) for place in gates}
            self._flow.hold([*self.chips.values(), self.adder])
        for place, gate in gates.items():
            self.chips[place].refresh(gate, place == chosen)
