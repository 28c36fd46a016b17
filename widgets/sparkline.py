"""A curve in miniature."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from model.decision.curves import respond
from model.schema.curves import Curve
from widgets.theme import theme, tint

_X = np.linspace(0, 1, 49)


@lru_cache(maxsize=1024)
def _samples(curve: Curve) -> list[tuple[float, float]]:
    return list(zip(_X.tolist(), respond(curve, _X).tolist(), strict=True))


def draw_sparkline(
    painter: QPainter, box: QRectF, curve: Curve, color: str, point: tuple[float, float] | None = None
) -> None:
    def at(x: float, y: float) -> QPointF:
        return QPointF(box.left() + min(max(x, 0), 1) * box.width(), box.bottom() - y * box.height())

    outline = [at(x, y) for x, y in _samples(curve)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(box, tint(theme().muted, 0.08))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(color, 0.18))
    painter.drawPolygon(QPolygonF([at(0, 0), *outline, at(1, 0)]))
    painter.setPen(QPen(QColor(color), 1.5))
    painter.drawPolyline(QPolygonF(outline))
    if point:
        painter.setPen(QPen(QColor(theme().base), 1))
        painter.setBrush(QColor(theme().text))
        painter.drawEllipse(at(*point), 3.2, 3.2)
    painter.restore()


def curve_icon(curve: Curve, size: QSize | None = None) -> QIcon:
    size = size or QSize(32, 32)
    pixmap = QPixmap(size * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_sparkline(painter, QRectF(1, 3, size.width() - 2, size.height() - 6), curve, theme().accent)
    return QIcon(pixmap)
