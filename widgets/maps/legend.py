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
        for place, phrases in enumerate(self._lines):
            self._draw_line(metrics, phrases, 2 + place * metrics.height())

    def _draw_line(self, metrics: QFontMetricsF, phrases: Sequence[Phrase], top: float) -> None:
        x = 2.0
        for color, words in phrases:
            box = self._draw_entry(metrics, QPointF(x, top), words, 11 if color else 0, 150)
            if color:
                self._painter.setPen(Qt.PenStyle.NoPen)
                self._painter.setBrush(QColor(color))
                self._painter.drawEllipse(QPointF(x + 6, box.center().y()), 4, 4)
            x = box.right()

    def _draw_key(self, metrics: QFontMetricsF) -> None:
        height = metrics.height()
        corner = QPointF(2, self._area.bottom() - height - 1)
        for place, name in enumerate(self.bar_names):
            box = self._draw_entry(metrics, corner, name, 22, 90)
            thickness = 2 if place else 5
            self._draw_bar(complex(box.left() + 3, box.center().y() - thickness / 2), 17, thickness, 0.7, theme().muted)
            corner = box.topRight()
        if len(self.terrain_types) < 2:
            return
        for item in self.terrain_types:
            box = self._draw_entry(metrics, corner, item.label(), height, 90)
            self._painter.fillRect(QRectF(box.left() + 2, box.top() + 2, height - 4, height - 4), QColor(item.color))
            corner = box.topRight()

    def _draw_entry(self, metrics: QFontMetricsF, corner: QPointF, text: str, indent: float, widest: float) -> QRectF:
        """Text on a plain ground, with room before it for a sample."""
        text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, widest)
        box = QRectF(corner, QSizeF(metrics.horizontalAdvance(text) + indent + 7, metrics.height()))
        self._painter.fillRect(box, tint(theme().window, 0.9))
        self._painter.setPen(QColor(theme().text))
        self._painter.drawText(box.adjusted(indent + 2, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        self._captions.texts.append(box)
        return box
