"""How the table's cells and names are drawn."""

from functools import cache, lru_cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap, QPolygon
from PySide6.QtWidgets import QHeaderView, QTableView

from model.schema.curves import Curve
from model.table.cells import Cell
from widgets.design.table.sheet_model import SheetModel
from widgets.sparkline import draw_sparkline
from widgets.theme import Theme, icon, theme, tint

_PADDING = 6
_CURVE_WIDTH = 38
_LINK_SIDE = 13
_LINK_ICONS = {"constant": "alpha-c-box-outline", "shared": "link-variant"}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_tint = cache(tint)


@lru_cache(maxsize=256)
def _picture_of(curve: Curve, color: str, height: int, density: float) -> QPixmap:
    picture = QPixmap(QSize(_CURVE_WIDTH + 2, height) * density)
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_sparkline(painter, QRectF(1, 3, _CURVE_WIDTH, height - 6), curve, color)
    return picture


def draw_cell(painter: QPainter, box: QRect, cell: Cell, text: str, look: Theme) -> None:
    """An inherited value slants as well as fades, and an override has a corner, so that colour is not the only sign."""
    inner = box.adjusted(_PADDING, 0, -_PADDING, 0)
    if not cell.path:
        painter.fillRect(box, _tint(look.muted, 0.07))
    if cell.bar:
        painter.fillRect(QRectF(box.x(), box.y() + 3, box.width() * cell.bar, box.height() - 6), _tint(look.good, 0.25))
    if cell.origin == "override":
        corner = box.topLeft()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.accent))
        painter.drawPolygon(QPolygon([corner, corner + QPoint(8, 0), corner + QPoint(0, 8)]))
    if cell.link:
        icon(_LINK_ICONS[cell.link]).paint(painter, QRect(inner.left(), box.top(), _LINK_SIDE, box.height()))
        inner.setLeft(inner.left() + _LINK_SIDE + 2)
    is_inherited = cell.origin == "inherited"
    for curve in cell.curves[: (inner.width() + 3) // (_CURVE_WIDTH + 3)]:
        color = look.muted if is_inherited else look.accent
        picture = _picture_of(curve, color, box.height(), painter.device().devicePixelRatioF())
        painter.drawPixmap(inner.left() - 1, box.top(), picture)
        inner.setLeft(inner.left() + _CURVE_WIDTH + 3)
    if not text:
        return
    font = painter.font()
    if cell.origin:
        marked = QFont(font)
        marked.setItalic(is_inherited)
        marked.setBold(not is_inherited)
        painter.setFont(marked)
    painter.setPen(_tint(look.muted, 0.85) if is_inherited else _tint(look.text, 1))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
    painter.drawText(inner, _RIGHT if cell.number is not None or cell.is_editable else _LEFT, shown)
    painter.setFont(font)


def draw_selection(painter: QPainter, box: QRect, look: Theme) -> None:
    """Over Qt's own, which is too strong for grey text."""
    painter.fillRect(box, _tint(look.base, 1))
    painter.fillRect(box, _tint(look.accent, 0.2))


def draw_frame(painter: QPainter, box: QRect, color: str) -> None:
    painter.setPen(QPen(QColor(color), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(1, 1, -1, -1))


class Names(QHeaderView):
    """The rows' names. As a header they stay in view however far the columns scroll."""

    def __init__(self, grid: QTableView, source: SheetModel) -> None:
        super().__init__(Qt.Orientation.Vertical, grid)
        self._source = source
        self.wanted_width = 160
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(self.fontMetrics().height() + 9)

    def sizeHint(self) -> QSize:
        return QSize(self.wanted_width, 0)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        look = theme()
        row = self._source.row(section)
        painter.fillRect(box, _tint(look.window, 1))
        painter.setPen(_tint(look.line, 1))
        painter.drawLine(box.topRight(), box.bottomRight())
        painter.setPen(_tint(look.line, 0.5))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        if row.color:
            painter.fillRect(box.left(), box.top(), 4, box.height() - 1, _tint(row.color, 1))
        inner = box.adjusted(_PADDING + 4, 0, -_PADDING, 0)
        shown = self.fontMetrics().elidedText(" ".join(row.title.split()), Qt.TextElideMode.ElideMiddle, inner.width())
        painter.setPen(_tint(look.text, 1))
        painter.drawText(inner, _LEFT, shown)
