"""The balance table's page: its views, its filters and its buttons, around the grid."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QTabBar, QToolButton

from model.records.tally import Tally
from model.schema.base import Path
from model.schema.project import Project
from model.table.cells import origin_text
from model.table.views import BEHAVIORS, VIEWS, View
from widgets.common import Choice, add_action, column, label, menu_button, row, tip
from widgets.design.table.commands import CellCommands
from widgets.design.table.grid import Grid
from widgets.design.table.sheet_model import NAMES, Sorting
from widgets.document import Document
from widgets.forms.editor import Editor

TABLE: Path = ("table",)
"""The selection that stands for this page."""

_HOW = "Type over the selected cells: 5, *1.1, +5, -=5, +10% or a constant's id."
_CLIPBOARD = ("Copy", "Copy with names", "Paste")
_SEARCH_TIP = "Shows the rows that have all of these words. A comparison works too, as in: shoot weight > 1"


class TablePage(Editor):
    """It outlives a visit to an editor, so that coming back finds the same view and the same cell."""

    save_wanted = Signal()
    apply_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document, TABLE)
        self._scopes: dict[View, str] = {}
        self._tally: Tally | None = None
        self._is_built = False
        self._same_sheet: dict[int, Project] = {}
        """By identity, the projects that differ only in numbers edited here. Undo among them builds nothing anew."""
        self._edited: list[Path] = []
        self.grid = Grid()
        self.commands = CellCommands(self.grid, document)
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setProperty("role", "panels")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for view in VIEWS:
            self.tabs.addTab(view.title)
        self.scope = Choice(18)
        self.scope.setToolTip(tip("Which rows are shown, and whose values."))
        self.search = QLineEdit(placeholderText="Search, or weight > 1", clearButtonEnabled=True)
        self.search.setToolTip(tip(_SEARCH_TIP))
        self.sorter = menu_button("sort", "Sort", "By the selected column, or by name", self._fill_with_sortings)
        self.files = menu_button("file-table-outline", "CSV", "To a spreadsheet and back", self._fill_with_files)
        self.clipboard = menu_button("content-paste", "Clipboard", "Copy or paste cells", self._fill_with_clipboard)
        self.status = label(role="muted", wrap=True)
        # Its text changes with the cell, and the grid must not move under the pointer.
        self.status.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        tools = row(self.scope, self.search, self.sorter, spacing=4)
        tools.setStretch(1, 1)
        for title, action in self.commands.actions.items():
            if title in _CLIPBOARD:
                continue
            tool = QToolButton(autoRaise=True)
            tool.setDefaultAction(action)
            tool.setAccessibleName(title)
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tools.addWidget(tool)
        top = row(self.tabs, self.clipboard, self.files, spacing=4)
        top.setStretch(0, 1)
        layout = column(top, tools, self.grid, self.status, margin=6, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._connect_signals()

    def _connect_signals(self) -> None:
        self.tabs.currentChanged.connect(self._change_view)
        self.scope.on_pick(self._change_scope)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._enter_grid)
        self.commands.editing.connect(self._expect)
        self.grid.opened.connect(self.document.reveal)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        self.grid.selectionModel().currentChanged.connect(self._show_status)
        self.document.revealed.connect(self._take_focus)
        self.document.flushing.connect(self.grid.commit_typed)
        self.document.observed.survey_changed.connect(self.refresh)

    @property
    def view(self) -> View:
        return VIEWS[self.tabs.currentIndex()]

    def _last_tally(self) -> Tally | None:
        survey = self.document.observed.survey
        return survey.tally if survey and self.view is BEHAVIORS else None

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        source = self.grid.source
        project = self.document.project
        is_same_run = self._is_built and self._last_tally() is self._tally
        if not self.isVisible() or (is_same_run and project is source.project):
            return
        if is_same_run and id(project) in self._same_sheet:
            self.grid.explain({})
            source.follow(source.sheet, project, self.grid.on_screen(), self._edited)
        else:
            self._build(keeps_place=self._is_built)
        self._edited = []
        self._show_status()

    def _expect(self, project: Project, edited: list[Path]) -> None:
        self._same_sheet[id(project)] = project
        self._edited = edited if project != self.document.project else []

    def _build(self, keeps_place: bool) -> None:
        project = self.document.project
        scopes = self.view.scopes(project)
        if self._scopes.get(self.view) not in scopes:
            self._scopes[self.view] = ""
        scope = self._scopes[self.view]
        self.scope.show_options(scopes.items(), scope)
        self.scope.setVisible(len(scopes) > 1)
        self._tally = self._last_tally()
        self._is_built = True
        self._same_sheet = {id(project): project}
        self.grid.show_sheet(self.view.sheet(project, scope, self._tally), project, keeps_place)
        self._show_status()

    def _change_view(self) -> None:
        self.grid.close_line()
        self.grid.source.sorting = None
        self._build(keeps_place=False)

    def _change_scope(self, scope: str) -> None:
        self.grid.close_line()
        self._scopes[self.view] = scope
        self._build(keeps_place=False)

    def _search(self, text: str) -> None:
        self.grid.source.search = text
        self.grid.arrange()
        self._show_status()

    def _take_focus(self) -> None:
        if self.document.selection == TABLE:
            self.grid.setFocus()

    def _enter_grid(self) -> None:
        self.grid.setFocus()
        self.grid.setCurrentIndex(self.grid.source.index(0, 0))

    def _fill_with_sortings(self, menu: QMenu) -> None:
        current = self.grid.currentIndex().column()
        sheet = self.grid.source.sheet
        if current >= 0:
            title = sheet.columns[current].title
            add_action(menu, f"By {title}, highest first", lambda: self.grid.sort_by(Sorting(current, True)))
            add_action(menu, f"By {title}, lowest first", lambda: self.grid.sort_by(Sorting(current, False)))
        add_action(menu, "By name", lambda: self.grid.sort_by(Sorting(NAMES, False)))
        add_action(menu, "As in the project", lambda: self.grid.sort_by(None))

    def _fill_with_clipboard(self, menu: QMenu) -> None:
        menu.addActions([self.commands.actions[title] for title in _CLIPBOARD])

    def _fill_with_files(self, menu: QMenu) -> None:
        add_action(menu, "Save every number as CSV…", self.save_wanted.emit, "Edit its value column in a spreadsheet.")
        add_action(menu, "Apply a CSV file…", self.apply_wanted.emit, "It shows the changes before it makes them.")

    def _show_menu(self, where: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(list(self.commands.actions.values()))
        self._fill_with_sortings(menu.addMenu("Sort"))
        menu.popup(self.grid.viewport().mapToGlobal(where))

    def _run_text(self) -> str:
        survey = self.document.observed.survey
        if self.view is not BEHAVIORS:
            return ""
        if survey is None:
            return "Play a run in Simulate to see each behavior's time and wins."
        run = survey.run
        age = "" if run.project is self.document.project else ", before the latest edits"
        return f"Time and Won: {run.time_text(survey.ticks_done)} of {run.scenario.label()}, seed {run.seed}{age}."

    def _show_status(self) -> None:
        source = self.grid.source
        index = self.grid.currentIndex()
        path = source.cell(index.row(), index.column()).path if index.isValid() else ()
        origin = origin_text(source.project, path) if path else ""
        total = len(source.sheet.rows)
        shown = f"{source.rowCount():,} of {total:,} rows." if source.rowCount() < total else ""
        sentences = (shown, f"{origin}." if origin else _HOW, self._run_text())
        self.status.setText(" ".join(filter(None, sentences)) if total else "")
