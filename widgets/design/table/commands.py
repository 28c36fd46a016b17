"""What can be done to the selected cells. Each is one step to undo, or is refused whole."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence

from model.errors import MindbenchError
from model.formats.spreadsheet import Written, block_from, block_text
from model.schema.base import Path
from model.schema.project import Project
from model.schema.reuse.values import make_constant
from model.table.cells import Cell
from model.table.editing import Edit, Refused, Revert, Tie, can_revert, can_tie, copy_of, with_edits
from model.table.entry import with_pasted, with_typed
from model.table.listing import Namer
from model.table.notation import Notation, number_text, plain
from widgets import keys
from widgets.common import ask_for_name
from widgets.design.table.grid import Grid
from widgets.design.table.sheet_model import Spot
from widgets.document import Document
from widgets.theme import icon


class CellCommands(QObject):
    editing = Signal(object, object)
    """The project that is about to be the document's, and the paths of the numbers that were edited to make it."""

    def __init__(self, grid: Grid, document: Document) -> None:
        super().__init__(grid)
        self._grid = grid
        self._source = grid.source
        self._document = document
        table: list[tuple[str, str, str, str, Callable[[], None]]] = [
            ("Copy", "content-copy", "Ctrl+C", "For here or for a spreadsheet.", self._copy),
            ("Copy with names", "table-headers-eye", "Ctrl+Shift+C", "With the rows' and columns' names.", self._named),
            ("Paste", "content-paste", "Ctrl+V", "A block of cells, or one value over many.", self._paste),
            ("Fill down", "arrow-expand-down", "Ctrl+D", "The top selected cell goes into those below.", self._fill),
            ("Revert", "undo-variant", "Del", "An override goes back to what is inherited.", self._revert),
            ("Make a constant", "alpha-c-box-outline", "", "The selected numbers are tied to it.", self._constant),
        ]
        self.actions: dict[str, QAction] = {}
        for title, picture, shortcut, about, run in table:
            action = QAction(icon(picture), title, self)
            action.setToolTip(f"{title} ({keys.hint(shortcut)}). {about}" if shortcut else f"{title}. {about}")
            action.setShortcuts(keys.bindings(shortcut) if shortcut else list[QKeySequence]())
            action.triggered.connect(lambda _checked=False, run=run: self._run(run))
            self.actions[title] = action
        grid.commands = list(self.actions.values())
        grid.typed.connect(self._type)

    def _run(self, command: Callable[[], None]) -> None:
        self._grid.close_line()
        self._grid.explain({})
        try:
            if not self._grid.selectionModel().hasSelection():
                raise MindbenchError("Select some cells first.")
            command()
        except MindbenchError as error:
            self._grid.explain({}, str(error))

    def _editable(self, spots: list[Spot]) -> dict[Spot, Cell]:
        cells = {spot: self._source.cell(*spot) for spot in spots}
        return {spot: cell for spot, cell in cells.items() if cell.is_editable}

    def _edit(self, verb: str, cells: dict[Spot, Cell], change: Callable[[Project], Project]) -> bool:
        try:
            made = change(self._document.project)
        except Refused as refused:
            at = next(spot for spot, cell in cells.items() if cell.path in refused.reasons)
            count = len(refused.reasons)
            others = f"\n{count:,} cells are refused. Point at each framed one for its reason." if count > 1 else ""
            self._grid.explain(refused.reasons, f"Not changed. {refused.reasons[cells[at].path]}{others}", at)
            # For when it was leaving the page that committed the cell.
            self._document.refuse((), str(refused))
            return False
        self.editing.emit(made, [cell.path for cell in cells.values()])
        title = f"{verb} a number" if len(cells) == 1 else f"{verb} {len(cells):,} numbers"
        return self._document.edit(title, (), lambda _project: made)

    def _type(self, spots: list[Spot], text: str) -> None:
        if not text.strip():
            return
        cells = self._editable(spots)
        paths = [cell.path for cell in cells.values()]
        self._edit("Change", cells, lambda project: with_typed(project, paths, text, Notation(self._source.mark)))

    def _block(self) -> tuple[list[int], list[int], list[list[object]]]:
        """The selection's rows, its columns and its cells. Where it is not a rectangle, the gaps are empty."""
        selected = set(self._grid.selected())
        rows = sorted({row for row, _column in selected})
        columns = sorted({column for _row, column in selected})
        cells = [[self._copied(row, column) if (row, column) in selected else "" for column in columns] for row in rows]
        return rows, columns, cells

    def _copied(self, row: int, column: int) -> object:
        cell = self._source.cell(row, column)
        if cell.number is None:
            return cell.text
        if cell.text:
            return Written(f"{number_text(cell.number, self._source.mark, 4)}%")
        return Written(self._source.text_of(cell, digits=15))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(block_text(self._block()[2]))

    def _named(self) -> None:
        rows, columns, cells = self._block()
        sheet = self._source.sheet
        header = [sheet.noun, *(sheet.columns[column].title for column in columns)]
        named = ([self._source.row(row).title, *line] for row, line in zip(rows, cells, strict=True))
        QGuiApplication.clipboard().setText(block_text([header, *named]))

    def _paste(self) -> None:
        block = block_from(QGuiApplication.clipboard().text())
        texts = self._by_names(block) or self._by_position(block)
        cells = self._editable(list(texts))
        if not cells:
            raise MindbenchError("None of these cells holds a number that can be edited.")
        pasted = {cell.path: texts[spot] for spot, cell in cells.items()}
        notation = Notation.of(pasted.values(), self._source.mark)
        if self._edit("Paste", cells, lambda project: with_pasted(project, pasted, notation)):
            rows, columns = zip(*texts, strict=True)
            self._grid.select((min(rows), min(columns)), (max(rows), max(columns)))

    def _by_names(self, block: list[list[str]]) -> dict[Spot, str]:
        """A block that was copied with its names goes back by them, however its rows have been sorted since."""
        sheet = self._source.sheet
        if plain(block[0][0]) != sheet.noun:
            return {}
        shown = [self._source.row(row).title for row in range(self._source.rowCount())]
        rows = _places([line[0] for line in block[1:]], shown, "row")
        columns = _places(block[0][1:], [column.title for column in sheet.columns], "column")
        return {
            (row, column): text
            for row, line in zip(rows, block[1:], strict=True)
            for column, text in zip(columns, line[1:], strict=True)
        }

    def _by_position(self, block: list[list[str]]) -> dict[Spot, str]:
        """A selection that holds the block a whole number of times is filled with it."""
        selected = self._grid.selected()
        rows = sorted({row for row, _column in selected})
        columns = sorted({column for _row, column in selected})
        height = len(block)
        width = len(block[0])
        if len(rows) % height or len(columns) % width:
            rows = list(range(rows[0], rows[0] + height))
            columns = list(range(columns[0], columns[0] + width))
            selected = list(product(rows, columns))
        if rows[-1] >= self._source.rowCount() or columns[-1] >= self._source.columnCount():
            raise MindbenchError(f"Not changed. The block is {height} down by {width} across, and does not fit here.")
        down = {row: place % height for place, row in enumerate(rows)}
        across = {column: place % width for place, column in enumerate(columns)}
        return {(row, column): block[down[row]][across[column]] for row, column in selected}

    def _fill(self) -> None:
        """With one row selected, from the row above it."""
        selected = self._grid.selected()
        if selected[0][0] == selected[-1][0] > 0:
            selected = [*((row - 1, column) for row, column in selected), *selected]
        tops: dict[int, Edit | None] = {}
        edits: dict[Path, Edit] = {}
        cells = {}
        for spot, cell in self._editable(selected).items():
            if spot[1] not in tops:
                tops[spot[1]] = copy_of(self._document.project, cell.path)
            elif (top := tops[spot[1]]) is not None:
                edits[cell.path] = top
                cells[spot] = cell
        if not edits:
            raise MindbenchError("Select a number and the cells below it that should get it.")
        self._edit("Fill", cells, lambda project: with_edits(project, edits))

    def _revert(self) -> None:
        cells = {spot: self._source.cell(*spot) for spot in self._grid.selected()}
        cells = {
            spot: cell for spot, cell in cells.items() if cell.path and can_revert(self._source.project, cell.path)
        }
        if not cells:
            raise MindbenchError("None of these cells overrides anything, so there is nothing to revert.")
        edits = {cell.path: Revert() for cell in cells.values()}
        self._edit("Revert", cells, lambda project: with_edits(project, edits))

    def _constant(self) -> None:
        project = self._document.project
        cells = self._editable(self._grid.selected())
        paths = [cell.path for cell in cells.values()]
        if not paths or not all(can_tie(project, path) for path in paths):
            raise MindbenchError("A constant can be made of a weight, a range, a cooldown or an archetype's number.")
        if len({cell.number for cell in cells.values()}) > 1:
            raise MindbenchError("A constant is one number, and these differ. Select those that are equal.")
        titles = list(dict.fromkeys(Namer(project).names(paths[0]).titles[1:]))
        name = " ".join(titles).capitalize()
        make = partial(self._make_constant, project, paths)
        ask_for_name(self._grid, "Make a constant", "What is it called?", make, name)

    def _make_constant(self, shown: Project, paths: list[Path], name: str) -> None:
        def make(project: Project) -> Project:
            if project is not shown:
                raise MindbenchError("The project changed meanwhile. Select the numbers again.")
            project = make_constant(project, paths[0], name)
            return with_edits(project, dict.fromkeys(paths[1:], Tie(project.constants[-1].id)))

        self._document.edit("Make a constant", (), make)


def _places(wanted: list[str], titles: list[str], noun: str) -> list[int]:
    """Where each name is among the titles, which must have it once."""
    found: dict[str, list[int]] = {}
    for place, title in enumerate(titles):
        found.setdefault(plain(title), []).append(place)
    for name, count in Counter(map(plain, wanted)).items():
        if name not in found:
            raise MindbenchError(f"Not changed. No {noun} that is shown here is called '{name:.80}'.")
        if count > 1 or len(found[name]) > 1:
            raise MindbenchError(f"Not changed. More than one {noun} is called '{name:.80}'. Paste without the names.")
    return [found[plain(name)][0] for name in wanted]
