"""The cells of the balance table, with a spreadsheet's keys. It reports what is typed, and edits nothing itself."""

from collections.abc import Iterator, Mapping
from itertools import product

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QFrame,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from model.schema.base import Path
from model.schema.project import Project
from model.table.sheet import Sheet
from widgets.common import button, label
from widgets.design.table.drawing import Names, draw_cell, draw_frame, draw_selection
from widgets.design.table.sheet_model import NAMES, SheetModel, Sorting, Spot
from widgets.tables import Index, paint_hint
from widgets.theme import theme

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_NAMES_MEASURED = 20
_NOTE_WIDTH = 340
_GRID_COLOR = "#507a8699"
"""Faint on both themes. Qt's own cannot be seen on the dark one."""


def _place_beside(cell: QRect, size: QSize, room: QRect) -> QPoint:
    """To the right if there is room, since the other cells at fault are mostly in the same column."""
    if cell.right() + size.width() < room.width():
        return QPoint(cell.right() + 2, max(0, min(cell.top(), room.height() - size.height())))
    fits_below = cell.bottom() + size.height() < room.height()
    top = cell.bottom() + 2 if fits_below else cell.top() - size.height()
    return QPoint(max(0, min(cell.left(), room.width() - size.width())), max(0, top))


class _Delegate(QStyledItemDelegate):
    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self._grid = grid
        self.look = theme()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        source = self._grid.source
        cell = source.cell(index.row(), index.column())
        box = option.rect
        state = option.state
        if state & QStyle.StateFlag.State_Selected:
            draw_selection(painter, box, self.look)
        draw_cell(painter, box, cell, source.text_of(cell), self.look)
        if cell.path in source.refusals:
            draw_frame(painter, box, self.look.error)
        elif state & QStyle.StateFlag.State_HasFocus:
            draw_frame(painter, box, self.look.accent)

    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, index: Index) -> QWidget:
        return self._grid.begin_typing(parent, index)

    def setEditorData(self, _editor: QWidget, _index: Index) -> None:
        """The line is filled once, so that a change elsewhere cannot replace what is being typed."""

    def setModelData(self, _editor: QWidget, _model: QAbstractItemModel, _index: Index) -> None:
        self._grid.commit_typed()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, _index: Index) -> None:
        editor.setGeometry(option.rect)

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        self._grid.end_typing(editor)
        super().destroyEditor(editor, index)


class Grid(QTableView):
    typed = Signal(object, str)
    """The cells that were selected, and what was typed over them."""
    opened = Signal(object)
    """The path of something to show in its editor."""

    def __init__(self) -> None:
        super().__init__()
        self.source = SheetModel(self)
        self.commands: list[QAction] = []
        """Their keys mean these here, whatever they mean elsewhere in the window."""
        self.line: QLineEdit | None = None
        self._typed_over: list[Spot] = []
        self._longest_name = 0
        self.corner = button("", " ", "Click to sort by name.", lambda: self.sort_by_turns(NAMES))
        self.corner.setParent(self)
        self.corner.setAutoRaise(True)
        self.corner.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = label(wrap=True)
        self.note.setParent(self.viewport())
        self.note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.note.hide()
        self._just_refused = QTimer(self, singleShot=True, interval=0)
        self._names = Names(self, self.source)
        self._delegate = _Delegate(self)
        self.setVerticalHeader(self._names)
        self.setModel(self.source)
        self.setItemDelegate(self._delegate)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet(f"QTableView {{ gridline-color: {_GRID_COLOR}; }}")
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.AnyKeyPressed | triggers.DoubleClicked | triggers.EditKeyPressed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().sectionDoubleClicked.connect(self._open_or_sort)
        self._names.sectionDoubleClicked.connect(self._open_row)
        self.doubleClicked.connect(self._open_cell)

    def show_sheet(self, sheet: Sheet, project: Project, keeps_place: bool) -> None:
        """If it has the rows and columns that are on show, they stay in their order, and so does the selection."""
        source = self.source
        self.explain({})
        if keeps_place and source.has_shape_of(sheet):
            source.follow(sheet, project, self.on_screen())
            return
        current = self.currentIndex()
        scrolled = self.verticalScrollBar().value()
        source.show(sheet, project)
        self._fit_columns()
        if keeps_place:
            self.setCurrentIndex(source.index(current.row(), current.column()))
        else:
            self.horizontalScrollBar().setValue(0)
        self.verticalScrollBar().setValue(scrolled if keeps_place else 0)

    def _fit_columns(self) -> None:
        metrics = self.fontMetrics()
        digit = metrics.horizontalAdvance("0")
        sheet = self.source.sheet
        for place, column in enumerate(sheet.columns):
            widest = max(metrics.horizontalAdvance(f"▲ {column.title:.28}"), digit * column.characters)
            self.setColumnWidth(place, widest + 14)
        longest = sorted((row.title for row in sheet.rows), key=len)[-_NAMES_MEASURED:]
        self._longest_name = max(metrics.horizontalAdvance(title) for title in (*longest, f"▲ {sheet.noun} "))
        self._fit_names()

    def _fit_names(self) -> None:
        self._names.wanted_width = min(self._longest_name + 22, self.width() // 2)
        self.updateGeometries()
        self.corner.setText(self.source.column_title(NAMES))
        self.corner.setGeometry(0, 0, self._names.wanted_width, self.horizontalHeader().height())
        self.corner.setVisible(bool(self.source.sheet.rows))
        self.corner.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.look = theme()
        super().paintEvent(event)
        sheet = self.source.sheet
        paint_hint(self, "No row matches the search." if sheet.rows else sheet.when_empty)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would draw every cell again, twice for each edit."""
        if self.currentIndex().isValid():
            self.update(self.currentIndex())
        else:
            super().focusInEvent(event)

    def focusOutEvent(self, _event: QFocusEvent) -> None:
        self.update(self.currentIndex())

    def on_screen(self) -> Iterator[Spot]:
        room = self.viewport().rect()
        last_row = self.rowAt(room.bottom())
        last_column = self.columnAt(room.right())
        rows = range(max(0, self.rowAt(0)), self.source.rowCount() if last_row < 0 else last_row + 1)
        columns = range(max(0, self.columnAt(0)), self.source.columnCount() if last_column < 0 else last_column + 1)
        return product(rows, columns)

    def selected(self) -> list[Spot]:
        """Row by row."""
        spots: set[Spot] = set()
        selection = self.selectionModel().selection()
        for block in map(selection.at, range(selection.count())):
            spots.update(product(range(block.top(), block.bottom() + 1), range(block.left(), block.right() + 1)))
        return sorted(spots)

    def select(self, first: Spot, last: Spot) -> None:
        self.setCurrentIndex(self.source.index(*first))
        block = QItemSelection(self.source.index(*first), self.source.index(*last))
        self.selectionModel().select(block, self.selectionModel().SelectionFlag.ClearAndSelect)

    def arrange(self) -> None:
        """Searches and sorts the rows again."""
        self.commit_typed()
        self.source.show(self.source.sheet, self.source.project)
        self.explain({})
        self._fit_names()

    def sort_by(self, sorting: Sorting | None) -> None:
        column = sorting.column if sorting else self.currentIndex().column()
        self.source.sorting = sorting
        self.arrange()
        if self.source.rowCount() and column >= 0:
            self.setCurrentIndex(self.source.index(0, column))

    def sort_by_turns(self, column: int) -> None:
        """Up, then down, then as in the project."""
        turns = {Sorting(column, False): Sorting(column, True), Sorting(column, True): None}
        sorting = self.source.sorting
        self.sort_by(turns[sorting] if sorting in turns else Sorting(column, False))

    def _open_or_sort(self, column: int) -> None:
        if path := self.source.sheet.columns[column].editor:
            self.opened.emit(path)
        else:
            self.sort_by_turns(column)

    def _open_row(self, row: int) -> None:
        if path := self.source.row(row).editor:
            self.opened.emit(path)

    def _open_cell(self, index: Index) -> None:
        if path := self.source.cell(index.row(), index.column()).editor:
            self.opened.emit(path)

    def explain(self, refusals: Mapping[Path, str], message: str = "", at: Spot | None = None) -> None:
        """Frames the cells that were refused, and says why beside one of them. With nothing, clears that."""
        if refusals or self.source.refusals:
            self.source.refusals = refusals
            self.viewport().update()
        self.note.hide()
        if not message:
            return
        index = self.source.index(*at) if at else self.currentIndex()
        self.scrollTo(index)
        box = self.visualRect(index)
        room = self.viewport().rect()
        width = min(_NOTE_WIDTH, room.width())
        self.note.setText(message)
        look = theme()
        self.note.setStyleSheet(f"border: 1px solid {look.error}; background: {look.base}; padding: 4px;")
        self.note.ensurePolished()
        self.note.resize(width, self.note.heightForWidth(width))
        self.note.move(_place_beside(box, self.note.size(), room))
        self.note.show()
        self._just_refused.start()

    def currentChanged(self, current: Index, previous: Index) -> None:
        """Leaving a cell commits it, and a refusal that comes of that must stay."""
        if not self._just_refused.isActive():
            self.explain({})
        super().currentChanged(current, previous)

    def edit(  # type: ignore[override]
        self, index: QModelIndex, trigger: QAbstractItemView.EditTrigger, event: QEvent | None
    ) -> bool:
        """Typing may begin on a cell that holds no number, so long as another selected cell does."""
        if not (index.isValid() and trigger & self.editTriggers()):
            return False
        spots = [(index.row(), index.column()), *self.selected()]
        if not any(self.source.cell(*spot).is_editable for spot in spots):
            return False
        return super().edit(index, trigger, event)  # type: ignore[arg-type]

    def begin_typing(self, parent: QWidget, index: Index) -> QLineEdit:
        self.explain({})
        here = (index.row(), index.column())
        selected = self.selected()
        self._typed_over = selected if here in selected else [here]
        cell = self.source.cell(*here)
        self.line = QLineEdit(self.source.text_of(cell, digits=15), parent)
        self.line.setAlignment(Qt.AlignmentFlag.AlignRight)
        return self.line

    def end_typing(self, line: QWidget) -> None:
        if line is self.line:
            self.line = None

    def commit_typed(self) -> None:
        line = self.line
        if line and line.isModified():
            line.setModified(False)
            self.typed.emit(self._typed_over, line.text())

    def close_line(self) -> None:
        self.commit_typed()
        if self.line:
            self.closeEditor(self.line, QAbstractItemDelegate.EndEditHint.NoHint)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes down a row, and Tab across, unless the value was refused."""
        hints = QAbstractItemDelegate.EndEditHint
        moves = {
            hints.SubmitModelCache: QAbstractItemView.CursorAction.MoveDown,
            hints.EditNextItem: QAbstractItemView.CursorAction.MoveNext,
            hints.EditPreviousItem: QAbstractItemView.CursorAction.MovePrevious,
        }
        super().closeEditor(editor, hints.NoHint)
        if hint in moves and len(self._typed_over) == 1 and self.note.isHidden():
            self.setCurrentIndex(self.moveCursor(moves[hint], Qt.KeyboardModifier.NoModifier))

    def _command_for(self, event: QKeyEvent) -> QAction | None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        pressed = QKeySequence(modifiers.value | event.key())
        return next((action for action in self.commands if pressed in action.shortcuts()), None)

    def event(self, event: QEvent) -> bool:
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and self._command_for(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if command := self._command_for(event):
            command.trigger()
        elif event.key() == Qt.Key.Key_Escape and self.line is None:
            self.explain({})
        elif event.key() in _ENTER and self.line is None:
            self.setCurrentIndex(self.moveCursor(QAbstractItemView.CursorAction.MoveDown, event.modifiers()))
        else:
            super().keyPressEvent(event)
