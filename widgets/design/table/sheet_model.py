"""Qt's model over one sheet of the balance table."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QLocale, QObject, Qt

from model.schema.base import Path
from model.schema.project import Project
from model.table.cells import Cell, about, family_of
from model.table.notation import number_text
from model.table.sheet import Row, Sheet
from widgets.common import tip
from widgets.tables import ROOT, Index

Spot = tuple[int, int]
"""A row and a column, as they are shown."""
NAMES = -1
"""The column of the rows' names, for sorting."""

_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_DISPLAY = Qt.ItemDataRole.DisplayRole
_TOOLTIP = Qt.ItemDataRole.ToolTipRole
_HORIZONTAL = Qt.Orientation.Horizontal
_DIGITS_SHOWN = 6


class Sorting(NamedTuple):
    column: int
    descending: bool


class SheetModel(QAbstractTableModel):
    """Cells are read only as they are needed. Rows are searched and sorted when asked, and never by an edit."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project = Project()
        self.sheet = Sheet("", (), (), "")
        self.search = ""
        self.sorting: Sorting | None = None
        self.refusals: Mapping[Path, str] = {}
        """Why the last edit was not made, by the paths of the numbers at fault."""
        self.mark = QLocale().decimalPoint()
        self._order: list[int] = []
        self._cells: dict[Spot, Cell] = {}

    def show(self, sheet: Sheet, project: Project) -> None:
        self.beginResetModel()
        self._keep_sorting(sheet)
        self.sheet = sheet
        self.project = project
        self.mark = QLocale().decimalPoint()
        self._cells = {}
        self._order = sheet.matching(project, self.search)
        if self.sorting:
            by = None if self.sorting.column == NAMES else sheet.columns[self.sorting.column]
            self._order = sheet.in_order(project, self._order, by, self.sorting.descending)
        self.endResetModel()

    def _keep_sorting(self, sheet: Sheet) -> None:
        """A run brings columns, and so moves the one that is sorted by."""
        if self.sorting is None or self.sorting.column == NAMES or sheet is self.sheet:
            return
        title = self.sheet.columns[self.sorting.column].title
        titles = [column.title for column in sheet.columns]
        self.sorting = Sorting(titles.index(title), self.sorting.descending) if title in titles else None

    def has_shape_of(self, sheet: Sheet) -> bool:
        titles = [column.title for column in self.sheet.columns]
        return sheet.rows == self.sheet.rows and titles == [column.title for column in sheet.columns]

    def follow(self, sheet: Sheet, project: Project, on_screen: Iterable[Spot], edited: Iterable[Path] = ()) -> None:
        """For a sheet of the same shape. Only the cells that differ are drawn again.

        If the numbers that were edited are given, cells that cannot depend on them are not even read again.
        """
        families = set(map(family_of, edited)) or {None}
        before = self._cells
        self.sheet = sheet
        self.project = project
        self._cells = {}
        for spot in on_screen:
            old = before.get(spot)
            if old and old.path and None not in families and family_of(old.path) not in families:
                self._cells[spot] = old
            elif self.cell(*spot) != old:
                index = self.index(*spot)
                self.dataChanged.emit(index, index)

    def row(self, row: int) -> Row:
        return self.sheet.rows[self._order[row]]

    def cell(self, row: int, column: int) -> Cell:
        found = self._cells.get((row, column))
        if found is None:
            found = self.sheet.columns[column].cell(self.project, self.row(row))
            self._cells[row, column] = found
        return found

    def text_of(self, cell: Cell, digits: int = _DIGITS_SHOWN) -> str:
        if cell.text or cell.number is None:
            return cell.text
        return number_text(cell.number, self.mark, max(digits, len(f"{cell.number:.0f}"[:15])))

    def column_title(self, column: int) -> str:
        title = self.sheet.noun if column == NAMES else self.sheet.columns[column].title
        if self.sorting and self.sorting.column == column:
            return f"{'▼' if self.sorting.descending else '▲'} {title}"
        return title

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.columns)

    def flags(self, _index: Index) -> Qt.ItemFlag:
        """The same for all, since Qt asks about every selected cell. The grid knows which can be edited."""
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.column_title(section) if orientation == _HORIZONTAL else self.row(section).title
        if role != _TOOLTIP:
            return None
        if orientation == _HORIZONTAL:
            column = self.sheet.columns[section]
            does = "open it" if column.editor else "sort by it"
            return tip(f"{column.title}\n{column.about}\nClick to select the column. Double-click to {does}.")
        row = self.row(section)
        return tip(f"{row.title}\nDouble-click to open it." if row.editor else row.title)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, Qt.ItemDataRole.AccessibleTextRole):
            return self.text_of(self.cell(index.row(), index.column()))
        if role == _TOOLTIP:
            cell = self.cell(index.row(), index.column())
            return tip(self.refusals.get(cell.path) or about(self.project, cell))
        return None
