"""A sentence that wraps, with words in it that can be clicked."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from model.wording.sentences import Piece
from widgets.common import tip
from widgets.theme import theme, tint

_PAD = "\u202f"
"""A narrow space that does not break. It gives a clickable word a margin inside its box."""
_LEADING = 8


class SentenceLine(QWidget):
    """The arrow keys go from one field to the next, and Enter picks it."""

    picked = Signal(object)
    """A piece that stands for a field, or None for a click anywhere else."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[Piece] = []
        self.tips: dict[str, str] = {}
        """By field."""
        self._lit: Piece | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_pieces(self, pieces: Sequence[Piece]) -> None:
        if list(pieces) != self.pieces:
            self.pieces = list(pieces)
            self.setAccessibleName(self.text())
            self.updateGeometry()
            self.update()

    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def _texts(self) -> list[str]:
        return [f"{_PAD}{' '.join(piece.text.split())}{_PAD}" if piece.field else piece.text for piece in self.pieces]

    def _spans(self) -> list[tuple[Piece, int, int]]:
        """The fields, each with its start and end. Qt counts in UTF-16."""
        edges = [0, *accumulate(len(text.encode("utf-16-le", "surrogatepass")) // 2 for text in self._texts())]
        return [(piece, edges[place], edges[place + 1]) for place, piece in enumerate(self.pieces) if piece.field]

    def _laid_out(self, width: int) -> QTextLayout:
        layout = QTextLayout("".join(self._texts()), self.font())
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width - 2)
            line.setPosition(QPointF(1, _LEADING / 2 + line.lineNumber() * self._line_height()))
        layout.endLayout()
        return layout

    def _line_height(self) -> int:
        return self.fontMetrics().height() + _LEADING

    def _boxes(self) -> list[tuple[Piece, QRectF]]:
        """A field that wraps has a box on each of its lines."""
        layout = self._laid_out(self.width())
        boxes = []
        for line in map(layout.lineAt, range(layout.lineCount())):
            for piece, start, end in self._spans():
                first = max(start, line.textStart())
                last = min(end, line.textStart() + line.textLength())
                if first < last:
                    left, right = sorted(line.cursorToX(place)[0] for place in (first, last))  # type: ignore[index]
                    boxes.append((piece, QRectF(left, line.y() - 2, right - left, line.height() + 4)))
        return boxes

    def box_of(self, field: str) -> QRect:
        return next((box.toRect() for piece, box in self._boxes() if piece.field == field), QRect())

    def _piece_at(self, point: QPoint) -> Piece | None:
        return next((piece for piece, box in self._boxes() if box.adjusted(-2, -2, 2, 2).contains(point)), None)

    def heightForWidth(self, width: int) -> int:
        return max(1, self._laid_out(width).lineCount()) * self._line_height()

    def sizeHint(self) -> QSize:
        return QSize(120, self._line_height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for piece, box in self._boxes():
                color = look.error if piece.is_missing else look.accent
                painter.setPen(tint(color, 1 if piece == self._lit else 0.25))
                painter.setBrush(tint(color, 0.13))
                painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(look.text))
            self._laid_out(self.width()).draw(painter, QPointF())

    def _light(self, piece: Piece | None) -> None:
        if piece != self._lit:
            self._lit = piece
            self.setCursor(Qt.CursorShape.PointingHandCursor if piece else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._piece_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self._piece_at(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        fields = [piece for piece in self.pieces if piece.field]
        way = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if way and fields:
            self._light(fields[(fields.index(self._lit) + way) % len(fields)] if self._lit in fields else fields[0])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.picked.emit(self._lit if self._lit in fields else None)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            piece = self._piece_at(event.pos())
            QToolTip.showText(event.globalPos(), tip(self.tips.get(piece.field, "") if piece else ""), self)
            return True
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._light(None)
        elif event.type() == QEvent.Type.FocusIn:
            self._light(next((piece for piece in self.pieces if piece.field), None))
        return super().event(event)
