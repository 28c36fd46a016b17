"""The selected entity's values, with a bar for each number that has a range."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from model.records.snapshot import Snapshot
from model.records.values import PropertyValue
from widgets.common import ElidedLabel, column, discard, holding, scrolling, tip
from widgets.simulate.panels.panel import Panel
from widgets.theme import theme, tint

_COLUMNS = 2
_GAP = 3
_PADDING = 4


class ValueCell(QWidget):
    """A name and a value, over a bar that is as full as the value is."""

    def __init__(self) -> None:
        super().__init__()
        self.value = PropertyValue(name="", text="", share=None, is_idle=False)
        self._color = ""
        self.setFixedHeight(self.fontMetrics().height() + _PADDING)

    def show_value(self, value: PropertyValue, color: str) -> None:
        if (value, color) != (self.value, self._color):
            self.value = value
            self._color = color
            self.setToolTip(tip(f"{value.name}: {value.text}"))
            self.setAccessibleName(f"{value.name}: {value.text}")
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        value = self.value
        box = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(box, QColor(theme().base))
            if value.share is not None:
                filled = QRectF(0, 0, box.width() * value.share, box.height())
                painter.fillRect(filled, tint(self._color, 0.15 if value.is_idle else 0.5))
            painter.setPen(QColor(theme().line))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
            painter.setPen(QColor(theme().muted if value.is_idle else theme().text))
            box.adjust(5, 0, -5, 0)
            metrics = painter.fontMetrics()
            text = metrics.elidedText(value.text, Qt.TextElideMode.ElideRight, int(box.width() * 0.6))
            room = int(box.width()) - metrics.horizontalAdvance(text) - 6
            name = metrics.elidedText(value.name, Qt.TextElideMode.ElideRight, room)
            one_line = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(box, one_line, name)
            painter.drawText(box, one_line | Qt.AlignmentFlag.AlignRight, text)


class InspectorPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.heading = ElidedLabel("heading")
        self.tools = self.heading
        self.hint = ElidedLabel("muted")
        self.cells: list[ValueCell] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        for place in range(_COLUMNS):
            self._grid.setColumnStretch(place, 1)
        self.setLayout(column(scrolling(holding(column(self.hint, self._grid, None, margin=_GAP, spacing=0)))))

    def height_within(self, most: int) -> int:
        """The height of all its rows, or of as many whole ones as fit, and at least one."""
        pitch = self.fontMetrics().height() + _PADDING + _GAP
        rows = min(math.ceil(len(self.cells) / _COLUMNS), (most - _GAP) // pitch)
        return max(1, rows) * pitch + _GAP

    def _make_cells(self, count: int) -> None:
        while len(self.cells) > count:
            self._grid.removeWidget(self.cells[-1])
            discard(self.cells.pop())
        for place in range(len(self.cells), count):
            self.cells.append(ValueCell())
            self._grid.addWidget(self.cells[-1], *divmod(place, _COLUMNS))

    def fill(self, snapshot: Snapshot) -> None:
        shown = snapshot.inspected
        values = shown.values if shown else []
        self.heading.setText(shown.title if shown else "")
        self.hint.setText("It has no properties. Add some in Design." if shown else "Click anything on a map.")
        self.hint.setVisible(not values)
        if len(values) != len(self.cells):
            self._make_cells(len(values))
        if shown:
            for cell, value in zip(self.cells, values, strict=True):
                cell.show_value(value, shown.color)
