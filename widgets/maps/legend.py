"""The text in a map's corners: lines of news at the top, and the key to bars and terrain at the bottom."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from model.schema.terrain_types import TerrainType
from widgets.maps.captions import Captions
from widgets.theme import theme, tint

Phrase: TypeAlias = tuple[str | None, str]
"""Some words, after a dot of a colour if one is given."""
DrawBar: TypeAlias = Callable[[complex, int, int, float, str], None]
"""Takes a corner, a width and a height in pixels, how full the bar is, and its colour."""
_PADDING = 7
_HANGING = 14


class Legend:
    def __init__(self, painter: QPainter, area: QRectF, captions: Captions, draw_bar: DrawBar) -> None:
        self.bar_names: list[str] = []
        self.terrain_types: list[TerrainType] = []
        self._painter = painter
        self._area = area
        self._captions = captions
        self._draw_bar = draw_bar
        self._lines: list[Sequence[Phrase]] = []

    def add_line(self, phrases: Sequence[Phrase]) -> None:
        self._lines.append(phrases)

    def draw(self) -> None:
        metrics = QFontMetricsF(self._painter.font())
        self._draw_key(metrics)
        top = 2.0
        for phrases in self._lines:
            top = self._draw_line(metrics, phrases, top)

    def _draw_line(self, metrics: QFontMetricsF, phrases: Sequence[Phrase], top: float) -> float:
        """A phrase that does not fit goes on the next line. Returns the bottom of the last."""
        corner = QPointF(2, top)
        for color, words in phrases:
            indent = 11 if color else 0
            if corner.x() > 2 and not self._fits(metrics, corner, words, indent):
                corner = QPointF(_HANGING, corner.y() + metrics.height())
            box = self._draw_entry(metrics, corner, words, indent)
            if color:
                self._painter.setPen(Qt.PenStyle.NoPen)
                self._painter.setBrush(QColor(color))
                self._painter.drawEllipse(QPointF(box.left() + 6, box.center().y()), 4, 4)
            corner = box.topRight()
        return corner.y() + metrics.height()

    def _draw_key(self, metrics: QFontMetricsF) -> None:
        height = metrics.height()
        corner = QPointF(2, self._area.bottom() - height - 1)

        def entry(text: str, indent: float) -> QRectF:
            nonlocal corner
            if corner.x() > 2 and not self._fits(metrics, corner, text, indent):
                corner = QPointF(2, corner.y() - height)
            box = self._draw_entry(metrics, corner, text, indent)
            corner = box.topRight()
            return box

        for place, name in enumerate(self.bar_names):
            box = entry(name, 22)
            thickness = 2 if place else 5
            self._draw_bar(complex(box.left() + 3, box.center().y() - thickness / 2), 17, thickness, 0.7, theme().muted)
        if len(self.terrain_types) < 2:
            return
        for item in self.terrain_types:
            box = entry(item.label(), height)
            self._painter.fillRect(QRectF(box.left() + 2, box.top() + 2, height - 4, height - 4), QColor(item.color))

    def _room(self, corner: QPointF, indent: float) -> float:
        return self._area.right() - corner.x() - indent - _PADDING

    def _fits(self, metrics: QFontMetricsF, corner: QPointF, text: str, indent: float) -> bool:
        return metrics.horizontalAdvance(text) <= self._room(corner, indent)

    def _draw_entry(self, metrics: QFontMetricsF, corner: QPointF, text: str, indent: float) -> QRectF:
        """Text on a plain ground, with room before it for a sample."""
        text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, self._room(corner, indent))
        box = QRectF(corner, QSizeF(metrics.horizontalAdvance(text) + indent + _PADDING, metrics.height()))
        self._painter.fillRect(box, tint(theme().window, 0.9))
        self._painter.setPen(QColor(theme().text))
        self._painter.drawText(box.adjusted(indent + 2, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        self._captions.texts.append(box)
        return box
