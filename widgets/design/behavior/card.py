"""A consideration in brief."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from model.checking.preview import is_yes_or_no
from model.checking.shapes import meaning_of
from model.decision.curves import normalize, respond
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.paths import get
from model.schema.project import Project, find
from model.wording.names import number_text
from widgets.common import tip
from widgets.design.reuse.sharing import reuse_marks, sharing_text
from widgets.document import Document
from widgets.sparkline import draw_sparkline
from widgets.theme import icon, theme

_MARGIN = 9


def previewed(document: Document, part: Consideration) -> tuple[float, float] | None:
    """The point on a curve for the value that the preview gives its input."""
    raw = document.observed.previewed.get(part.reads)
    if raw is None or part.low == part.high:
        return None
    x = normalize(part, np.array(raw))
    return float(x), float(respond(part.curve, x))


def scale_of(project: Project, part: Consideration) -> tuple[str, bool]:
    """Its input's unit, and whether that is yes or no."""
    read = find(project.inputs, part.input)
    return (read.unit, is_yes_or_no(project, read)) if read else ("", False)


@dataclass(frozen=True)
class _Face:
    """All that a card draws."""

    part: Consideration
    color: str
    ends: tuple[str, str]
    marks: tuple[tuple[str, str], ...]
    """Icons beside the name, each with its colour."""


class ConsiderationCard(QAbstractButton):
    """Its name, its curve and the ends of its range, as a button that opens it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__()
        self._document = document
        self.path = path
        self._face: _Face | None = None
        self._is_chosen = False
        document.observed.preview_changed.connect(self.update)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(2 * self.fontMetrics().height() + 50)
        self.clicked.connect(lambda: document.select(path))

    def sizeHint(self) -> QSize:
        """Wide enough for the name, within reason."""
        metrics = self.fontMetrics()
        name = min(metrics.horizontalAdvance(self.accessibleName()) + 36, metrics.horizontalAdvance("n" * 32))
        return QSize(max(152, name), self.height())

    def light(self, is_chosen: bool) -> None:
        if is_chosen != self._is_chosen:
            self._is_chosen = is_chosen
            self.update()

    def refresh(self, color: str) -> None:
        part: Consideration = get(self._document.project, self.path)
        unit, is_flag = scale_of(self._document.project, part)
        has_problem = any(found.path[: len(self.path)] == self.path for found in self._document.problems)
        alerts = [("alert", theme().warning)] if has_problem else []
        ends = (number_text(part.low), f"{number_text(part.high)} {unit}".strip())
        face = _Face(
            part=part,
            color=color,
            ends=("No", "Yes") if is_flag and (part.low, part.high) == (0, 1) else ends,
            marks=(*alerts, *reuse_marks(self._document.project, self.path)),
        )
        if face != self._face:
            self._face = face
            shared = sharing_text(self._document.project, self.path)
            self.setToolTip(tip(f"{part.label()}\n{meaning_of(part, unit, is_flag)}\n{shared}".strip()))
            self.setAccessibleName(" ".join(part.label().split()))
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        face = self._face
        if face is None:
            return
        look = theme()
        line = self.fontMetrics().height()
        inside = self.rect().adjusted(_MARGIN, 6, -_MARGIN, -4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = look.accent if self._is_chosen or self.hasFocus() else look.line
            painter.setPen(QPen(QColor(edge), 2.5 if self._is_chosen else 1))
            painter.setBrush(QColor(look.base))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)
            plot = QRectF(inside.adjusted(0, line + 4, 0, -line - 1))
            draw_sparkline(painter, plot, face.part.curve, face.color, previewed(self._document, face.part))
            painter.setPen(QColor(look.muted))
            for text, side in zip(face.ends, (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), strict=True):
                painter.drawText(inside, side | Qt.AlignmentFlag.AlignBottom, text)
            for name, color in face.marks:
                inside.setRight(inside.right() - 16)
                icon(name, color).paint(painter, QRect(inside.right() + 2, inside.top(), 16, 16))
            painter.setPen(QColor(look.text))
            title = self.fontMetrics().elidedText(self.accessibleName(), Qt.TextElideMode.ElideMiddle, inside.width())
            painter.drawText(inside, Qt.AlignmentFlag.AlignTop, title)
