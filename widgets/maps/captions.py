"""The text on a map, which is placed last so that none of it overlaps."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from widgets.theme import theme, tint

_MOST_LABELS = 60
_LABELS_IN_A_CROWD = 12
_MOST_BODIES = 240
_WIDEST_LABEL = 230
_WIDEST_BUBBLE = 260
_MOST_LINES = 4
_PAST_A_BADGE = 8
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Caption:
    text: str
    at: QPointF
    clearance: float
    color: str
    importance: int
    """Above 0 it is shown even in a crowd, and above 1 it may cover a body."""
    border: str | None


class Captions:
    def __init__(self, area: QRectF) -> None:
        self._area = area
        self._wanted: list[Caption] = []
        self._bodies: list[QRectF] = []
        self.texts: list[QRectF] = []
        """Where there is text already."""
        self.gauges: list[QRectF] = []
        """Where there are bars and badges, which no text may cover."""

    def add(self, caption: Caption) -> None:
        if self._area.contains(caption.at):
            self._wanted.append(caption)

    def keep_clear(self, body: QRectF) -> None:
        if len(self._bodies) < _MOST_BODIES:
            self._bodies.append(body)

    def is_free(self, box: QRectF) -> bool:
        return not any(map(box.intersects, self.texts)) and not any(map(box.intersects, self.gauges))

    def draw(self, painter: QPainter) -> None:
        """With too little room, the least important are left out."""
        metrics = QFontMetricsF(painter.font())
        shown = sorted(self._wanted, key=lambda caption: -caption.importance)
        if len(shown) > _MOST_LABELS:
            shown = [caption for caption in shown[:_LABELS_IN_A_CROWD] if caption.importance > 0]
        for caption in shown:
            widest = min(_WIDEST_BUBBLE if caption.border else _WIDEST_LABEL, self._area.width() - 14)
            text = caption.text
            size = QSizeF(metrics.horizontalAdvance(text), metrics.height())
            if size.width() > widest:
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, widest * (_MOST_LINES - 1))
                size = metrics.boundingRect(QRectF(0, 0, widest, 0), _WRAPPED, text).size()
            width = min(size.width(), widest) + (10 if caption.border else 4)
            height = size.height() + (3 if caption.border else 0)
            if box := self._room_for(caption, width, height):
                self.texts.append(box)
                painter.setPen(QPen(QColor(caption.border), 1.2) if caption.border else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(tint(theme().base, 0.95 if caption.border else 0.7))
                painter.drawRoundedRect(box, 4, 4)
                painter.setPen(QColor(caption.color))
                painter.drawText(box, _WRAPPED, text)

    def _room_for(self, caption: Caption, width: float, height: float) -> QRectF | None:
        x = caption.at.x()
        y = caption.at.y()
        gap = caption.clearance + 4
        middle = min(max(x - width / 2, 1), self._area.width() - width - 1)
        below = (middle, y + gap)
        above = (middle, y - gap - height)
        corners = [above, below] if caption.border else [below, above]
        corners += [(x + gap, y - height / 2), (x - gap - width, y - height / 2)]
        corners += [(x - gap - width, y + gap - 4), (middle, y + gap + _PAST_A_BADGE)]
        if caption.importance > 0:
            corners += [(x + gap + _PAST_A_BADGE * 2, y - height / 2), (middle, y - gap - height - _PAST_A_BADGE * 2)]
            corners += [(middle, y - gap - 2 * height - 2), (middle, y + gap + height + 2)]
        boxes = [box for corner in corners if self._area.contains(box := QRectF(*corner, width, height))]
        # With a margin, or two bubbles would read as one.
        margin = 2 if caption.border else 0
        boxes = [box for box in boxes if self.is_free(box.adjusted(-margin, -margin, margin, margin))]
        free = (box for box in boxes if not any(map(box.intersects, self._bodies)))
        return next(free, boxes[0] if boxes and caption.importance > 1 else None)
