"""The Design workspace: the project tree, the page of whatever is selected, and the problems."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMessageBox, QScrollArea, QStackedWidget

from model.schema import edits
from model.schema.base import Path
from model.schema.paths import exists, get, place_text
from widgets.common import discard, dock, message_box
from widgets.design.detector_page import DetectorPage
from widgets.design.handler_page import HandlerPage
from widgets.design.outline import Outline
from widgets.design.pages import BehaviorPage, ItemPage
from widgets.design.problems import ProblemList
from widgets.design.scenario_page import ScenarioPage
from widgets.design.welcome import Welcome
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.theme import icon

_PAGES: dict[object, type[Editor]] = {
    "behaviors": BehaviorPage,
    "scenarios": ScenarioPage,
    "detectors": DetectorPage,
    "handlers": HandlerPage,
}
_USES_LISTED = 8


class DesignWorkspace(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.document = document
        self.page: Editor | None = None
        self.item_actions = [
            self._action("Rename", "rename-box", "F2", self._rename),
            self._action("Duplicate", "content-copy", "Ctrl+D", self._duplicate),
            self._action("Delete", "trash-can-outline", "Del", self._delete),
        ]
        self.welcome, self.outline, self.problems = (
            Welcome(),
            Outline(document, self.item_actions),
            ProblemList(document),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        self.setCentralWidget(self._stack)
        tree_dock, self._problem_dock = dock("Project", self.outline), dock("Problems", self.problems)
        self.setCorner(Qt.Corner.BottomLeftCorner, Qt.DockWidgetArea.LeftDockWidgetArea)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, tree_dock)
        self.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self._problem_dock)
        self.resizeDocks([tree_dock], [235], Qt.Orientation.Horizontal)
        self.resizeDocks([self._problem_dock], [72], Qt.Orientation.Vertical)
        self._scroll_timer = QTimer(self, singleShot=True, interval=30)
        self._scroll_timer.timeout.connect(self._scroll_to_selection)
        for signal in (document.changed, document.selected, document.problems_changed):
            signal.connect(self.refresh)
        document.replaced.connect(self._close_page)
        document.revealed.connect(self._on_revealed)
        self.refresh()

    def _action(self, title: str, icon_name: str, shortcut: str, run: Callable[[Path], None]) -> QAction:
        action = QAction(icon(icon_name), title, self, shortcut=QKeySequence(shortcut))
        action.setToolTip(
            f"{title} the selected item ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        action.triggered.connect(lambda: run(path) if (path := self._selected_item()) else None)
        return action

    def _selected_item(self) -> Path | None:
        """The innermost selected thing that is drawn as one: an item, a consideration, an entity or a route."""
        path = self.document.selection or ()
        path = path[:4] if len(path) > 3 and path[2] in ("considerations", "entities", "routes", "phases") else path[:2]
        return path if len(path) > 1 and exists(self.document.project, path) else None

    def _rename(self, path: Path) -> None:
        self.document.reveal((*path, "name"))

    def _duplicate(self, path: Path) -> None:
        self.document.edit(
            "Duplicate", path, lambda project: edits.duplicate(project, path), select=(*path[:-1], int(path[-1]) + 1)
        )

    def _delete(self, path: Path) -> None:
        project = self.document.project
        name = get(project, path).label()
        if edits.is_built_in(project, path):
            message_box(self, QMessageBox.Icon.Information, f"“{name}” is built in, so it cannot be deleted.").open()
            return
        uses = list(dict.fromkeys(place_text(project, use.path) for use in edits.usages(project, path)))
        if uses:
            listed = "\n".join(
                [*uses[:_USES_LISTED], *([f"and {len(uses) - _USES_LISTED} more"] if len(uses) > _USES_LISTED else [])]
            )
            advice = "It will be taken out of lists. Any other use will be shown under Problems."
            box = message_box(
                self, QMessageBox.Icon.Question, f"Delete “{name}”? It is used by:", f"{listed}\n\n{advice}"
            )
            box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
            if box.exec() != QMessageBox.StandardButton.Yes:
                return
        siblings = len(get(project, path[:-1])) - 1
        after = (path[0], min(int(path[1]), siblings - 1)) if len(path) == 2 and siblings else path[:-2]
        self.document.edit(f"Delete {name}", path, lambda project: edits.remove(project, path), select=after)

    def _close_page(self) -> None:
        if self.page:
            self._stack.removeWidget(self.page)
            discard(self.page)
            self.page = None

    def refresh(self) -> None:
        document, selection = self.document, self.document.selection
        path = (
            None
            if selection is None
            else selection[:2]
            if len(selection) > 1 and exists(document.project, selection[:2])
            else ()
        )
        if path != (self.page.path if self.page else None):
            self._close_page()
            if path is not None:
                self.page = _PAGES.get(path[0] if path else None, ItemPage)(document, path)
                self._stack.addWidget(self.page)
        if self.page:
            self.page.refresh()
        self._stack.setCurrentWidget(self.page or self.welcome)
        self._problem_dock.setWindowTitle(f"Problems ({len(document.problems)})" if document.problems else "Problems")
        self._enable_actions()

    def _enable_actions(self) -> None:
        for action in self.item_actions:
            action.setEnabled(self.isVisible() and self._selected_item() is not None)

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
        for area in self.page.findChildren(QScrollArea):
            if area.isAncestorOf(editor):
                if (content := area.widget()) and editor.height() > area.viewport().height():
                    area.verticalScrollBar().setValue(editor.mapTo(content, QPoint()).y() - 8)
                else:
                    area.ensureWidgetVisible(editor, 0, 80)
        if isinstance(line := getattr(editor, "box", None), QLineEdit) and line.isVisible():
            line.setFocus()
            line.selectAll()
