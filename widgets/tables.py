"""A table over a plain list, which formats only the cells that are on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from widgets.common import tip
from widgets.theme import theme

RowT = TypeVar("RowT")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


@dataclass(frozen=True)
class Column(Generic[RowT]):
    """How one column shows and sorts a row."""

    title: str
    characters: int
    """Its starting width."""
    text: Callable[[RowT], str]
    tooltip: str = ""
    order: Callable[[RowT], Any] | None = None
    icon: Callable[[RowT], QIcon | None] | None = None


class RowsModel(QAbstractTableModel, Generic[RowT]):
    """Qt's model over a list of rows of any type, which it filters and sorts."""

    def __init__(self, columns: Sequence[Column[RowT]], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = list(columns)
        self.rows: list[RowT] = []
        self._all: Sequence[RowT] = ()
        self._words: list[str] = []
        self._sorting = (-1, False)

    def show(self, rows: Sequence[RowT]) -> None:
        self._all = rows
        shown = [each for each in rows if self._matches(each)] if self._words else list(rows)
        if self._sorting[0] >= 0:
            column = self.columns[self._sorting[0]]
            shown.sort(key=column.order or (lambda each: column.text(each).casefold()), reverse=self._sorting[1])
        # Rows come and go at the end and the rest change in place, which keeps the scroll position while a run plays.
        if len(shown) > len(self.rows):
            self.beginInsertRows(ROOT, len(self.rows), len(shown) - 1)
            self.rows = shown
            self.endInsertRows()
        elif len(shown) < len(self.rows):
            self.beginRemoveRows(ROOT, len(shown), len(self.rows) - 1)
            self.rows = shown
            self.endRemoveRows()
        self.rows = shown
        if shown:
            self.dataChanged.emit(self.index(0, 0), self.index(len(shown) - 1, len(self.columns) - 1))

    def retitle(self, place: int, title: str) -> None:
        self.columns[place] = replace(self.columns[place], title=title)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, place, place)

    def filter(self, text: str) -> None:
        self._words = text.casefold().split()
        self.show(self._all)

    def _matches(self, each: RowT) -> bool:
        text = " ".join(column.text(each) for column in self.columns).casefold()
        return all(word in text for word in self._words)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order == Qt.SortOrder.DescendingOrder)
        self.show(self._all)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.title
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(column.tooltip)
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        each = self.rows[index.row()]
        column = self.columns[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.text(each)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(column.text(each))
        return column.icon(each) if role == Qt.ItemDataRole.DecorationRole and column.icon else None


def paint_hint(view: QAbstractItemView, hint: str) -> None:
    """What an empty view says in place of rows."""
    if view.model().rowCount() == 0:
        with QPainter(view.viewport()) as painter:
            painter.setPen(QColor(theme().muted))
            painter.drawText(
                view.viewport().rect().adjusted(12, 2, -12, -2),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                hint,
            )


class Table(QTableView, Generic[RowT]):
    """A view of a `RowsModel`, which it keeps as `source`. If it wraps, its last column takes what width is left."""

    def __init__(
        self, columns: Sequence[Column[RowT]], hint: str = "", sortable: bool = False, wraps: bool = False
    ) -> None:
        super().__init__()
        self.hint = hint
        self.source: RowsModel[RowT] = RowsModel(columns, self)
        self.setModel(self.source)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(wraps)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setStretchLastSection(not wraps)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(sortable)
        for place, column in enumerate(columns):
            self.setColumnWidth(place, self.fontMetrics().horizontalAdvance("n" * column.characters) + 10)
        if wraps:
            header.setSectionResizeMode(len(columns) - 1, QHeaderView.ResizeMode.Stretch)
            self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            # A scroll bar that came and went with the rows' heights would change those heights.
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def _fit_rows_in_view(self) -> None:
        """Qt's own fitting measures every row, which takes seconds for thousands."""
        bar = self.verticalScrollBar()
        is_at_end = 0 < bar.value() == bar.maximum()
        row = max(0, self.rowAt(0))
        has_changed = False
        while row < self.source.rowCount() and self.rowViewportPosition(row) < self.viewport().height():
            height = max(self.sizeHintForRow(row), self.verticalHeader().defaultSectionSize())
            if height != self.rowHeight(row):
                self.setRowHeight(row, height)
                has_changed = True
            row += 1
        if has_changed and is_at_end:
            QTimer.singleShot(0, self, self.scrollToBottom)

    def on_double_click(self, act: Callable[[RowT], object]) -> None:
        self.doubleClicked.connect(lambda index: act(self.source.rows[index.row()]))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wordWrap():
            self._fit_rows_in_view()
        super().paintEvent(event)
        paint_hint(self, self.hint)
