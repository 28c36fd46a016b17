"""The Design workspace: the project tree, the page of whatever is selected, and the problems."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QStackedWidget,
)

from model.schema.base import Item, Path
from model.schema.behaviors import InputKey
from model.schema.paths import exists, get, place_text
from model.schema.specs import parts
from widgets.common import discard, dock, literal, scroll_to
from widgets.design.behavior.page import BehaviorPage
from widgets.design.detector_page import DetectorPage
from widgets.design.handler_page import HandlerPage
from widgets.design.item_commands import ItemCommands
from widgets.design.outline import Outline
from widgets.design.overview import OverviewPage
from widgets.design.pages import ItemPage
from widgets.design.preview import Preview
from widgets.design.problems import ProblemList
from widgets.design.reuse.pages import ArchetypePage, ConstantPage, SharedConsiderationPage
from widgets.design.scenario.page import ScenarioPage
from widgets.design.table.page import TABLE, TablePage
from widgets.design.usages import UsageList
from widgets.design.welcome import Welcome
from widgets.document import OVERVIEW, Document
from widgets.forms.editor import Editor
from widgets.picker import Entry, PickerDialog
from widgets.situations.page import SITUATIONS, SituationsPage, add_made_up

_PAGES: dict[object, type[Editor]] = {
    "behaviors": BehaviorPage,
    "archetypes": ArchetypePage,
    "constants": ConstantPage,
    "shared_considerations": SharedConsiderationPage,
    "scenarios": ScenarioPage,
    "situations": SituationsPage,
    "detectors": DetectorPage,
    "handlers": HandlerPage,
    OVERVIEW[0]: OverviewPage,
}
_PREVIEWED = ("behaviors", "archetypes")


class DesignWorkspace(QMainWindow):
    """Shows the page for the document's selection, among the docks that serve every page."""

    table_save_wanted = Signal()
    table_apply_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.document = document
        self.page: Editor | None = None
        self._table: TablePage | None = None
        self.commands = ItemCommands(self, document)
        self.commands.usages_wanted.connect(self._show_usages)
        self.welcome = Welcome()
        self.outline = Outline(document, self.commands)
        self.outline.makers["situations"] = lambda: add_made_up(document)
        self.preview = Preview(document)
        self.problems = ProblemList(document)
        self.usages = UsageList(document)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self.setCentralWidget(self._stack)
        area = Qt.DockWidgetArea
        panels = {
            "Project": (self.outline, area.LeftDockWidgetArea),
            "Problems": (self.problems, area.BottomDockWidgetArea),
            "Usages": (self.usages, area.BottomDockWidgetArea),
            "Preview": (self.preview, area.RightDockWidgetArea),
        }
        self.docks = {title: dock(title, panel) for title, (panel, _area) in panels.items()}
        self.setCorner(Qt.Corner.BottomLeftCorner, area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, area.RightDockWidgetArea)
        for title, (_panel, side) in panels.items():
            self.addDockWidget(side, self.docks[title])
        self.tabifyDockWidget(self.docks["Problems"], self.docks["Usages"])
        self.docks["Usages"].hide()
        self.resizeDocks([self.docks["Project"], self.docks["Preview"]], [236, 250], Qt.Orientation.Horizontal)
        self.resizeDocks([self.docks["Problems"]], [72], Qt.Orientation.Vertical)
        # The preview comes and goes with the page, so only the menu can put it away for good.
        self.docks["Preview"].setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable | QDockWidget.DockWidgetFeature.DockWidgetFloatable
        )
        self.preview_toggle = QAction("Preview", self, checkable=True, checked=True)
        self.preview_toggle.toggled.connect(self.refresh)
        self._scroll_timer = QTimer(self, singleShot=True, interval=30)
        self._scroll_timer.timeout.connect(self._scroll_to_selection)
        for signal in (document.changed, document.selected, document.problems_changed):
            signal.connect(self.refresh)
        document.replaced.connect(self._close_all_pages)
        document.revealed.connect(self._on_revealed)
        self.refresh()

    def _show_usages(self, path: Path) -> None:
        self.usages.look_for(path)
        self.docks["Usages"].show()
        self.docks["Usages"].raise_()
        self.docks["Usages"].setWindowTitle(literal(f"Usages of {get(self.document.project, path).label()}"))
        self.resizeDocks([self.docks["Usages"]], [max(170, self.docks["Usages"].height())], Qt.Orientation.Vertical)

    def try_out(self, archetype: str, values: Mapping[InputKey, float], left_out: Collection[str]) -> None:
        self.preview_toggle.setChecked(True)
        self.preview.try_out(archetype, values, left_out)

    def go_to(self) -> None:
        """Asks for any named thing in the project, however deep, and goes there."""
        project = self.document.project
        entries = [
            Entry(
                part.label(),
                f"{part.noun} in {place_text(project, path[:2])}"
                if len(path) > 2
                else f"{place_text(project, path[:1])} · {part.id}",
                path,
            )
            for path, part in parts(project)
            if isinstance(part, Item)
        ]
        dialog = PickerDialog(self, "Go to", sorted(entries, key=lambda entry: len(entry.value)))
        dialog.chosen.connect(self.document.reveal)
        dialog.open()

    def _close_page(self) -> None:
        if self.page:
            self._stack.removeWidget(self.page)
            if self.page is not self._table:
                discard(self.page)
            self.page = None

    def _close_all_pages(self) -> None:
        self._close_page()
        if self._table:
            discard(self._table)
            self._table = None

    def _page_for(self, path: Path) -> Editor:
        if path != TABLE:
            return _PAGES.get(path[0] if path else None, ItemPage)(self.document, path)
        if self._table is None:
            self._table = TablePage(self.document)
            self._table.save_wanted.connect(self.table_save_wanted)
            self._table.apply_wanted.connect(self.table_apply_wanted)
        return self._table

    def _page_path(self) -> Path | None:
        """The item whose page shows the selection. The empty path is the project's own page."""
        selection = self.document.selection
        if selection is None:
            return None
        if selection[:1] in (*self.outline.pages, SITUATIONS):
            return selection[:1]
        if len(selection) > 1 and exists(self.document.project, selection[:2]):
            return selection[:2]
        return ()

    def refresh(self) -> None:
        document = self.document
        path = self._page_path()
        has_preview = self.preview_toggle.isChecked() and (path or ("",))[0] in _PREVIEWED
        # It goes before the next page comes, or a small window would grow to hold both.
        if not has_preview:
            self.docks["Preview"].hide()
        if path != (self.page.path if self.page else None):
            self._close_page()
            if path is not None:
                self.page = self._page_for(path)
                self._stack.addWidget(self.page)
        if self.page:
            self.page.refresh()
        self._stack.setCurrentWidget(self.page or self.welcome)
        self.docks["Preview"].setVisible(has_preview)
        self.docks["Problems"].setWindowTitle(
            f"Problems ({len(document.problems)})" if document.problems else "Problems"
        )
        self._enable_actions()

    def _enable_actions(self) -> None:
        self.commands.enable(self.isVisible())

    def showEvent(self, _event: QShowEvent) -> None:
        self.document.observed.survey_last_run()
        self._enable_actions()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._enable_actions()

    def _editor_at_selection(self) -> Editor | None:
        selection = self.document.selection or ()
        editors = self.page.findChildren(Editor) if self.page else []
        around = [each for each in editors if each.path == selection[: len(each.path)] and each.isVisibleTo(self)]
        return max(around, key=lambda each: len(each.path), default=None)

    def _on_revealed(self) -> None:
        self.refresh()
        self._scroll_timer.start()

    def _scroll_to_selection(self) -> None:
        editor = self._editor_at_selection()
        if editor is None or self.page is None or len(editor.path) <= 2:
            return
        scroll_to(editor)
        if isinstance(line := getattr(editor, "box", None), QLineEdit | QPlainTextEdit) and line.isVisible():
            line.setFocus()
            line.selectAll()
