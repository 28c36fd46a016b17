"""The main window: its menus and its workspaces."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QRect, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QMenu, QStackedWidget, QTabBar

from app.file_commands import FileCommands
from app.recovery import Recovery
from model.decision import host_calls
from model.experiments.expectations import ExpectationResult
from model.experiments.sweeps import SweepRun
from model.link.game import LinkedGame
from projects import EXAMPLE_PREFIX, EXAMPLES
from projects.guide import starter
from projects.library import BLANK_KIT, KITS, kit
from widgets.analyze.workspace import AnalyzeWorkspace
from widgets.changes.panel import ChangesPanel
from widgets.common import ElidedLabel, add_action, column, dock, holding, row, tip
from widgets.design.recipes.commands import RecipeCommands
from widgets.design.table.page import TABLE
from widgets.design.workspace import DesignWorkspace
from widgets.document import Document
from widgets.guide import Guide
from widgets.help import context_help
from widgets.jobs import Job
from widgets.levels.commands import LevelCommands
from widgets.link.follower import GameFollower
from widgets.link.link_bar import LinkBar
from widgets.link.live_link import LiveLink
from widgets.plugin_watch import PluginWatch
from widgets.sharing import list_pictures
from widgets.simulate.workspace import SimulateWorkspace
from widgets.situations.count import SituationCount
from widgets.theme import THEMES, apply_palette, apply_style_sheet, icon, theme

Keys = QKeySequence.StandardKey
DESIGN, SIMULATE, ANALYZE = range(3)
_CHANGES_WIDTH = 300


def use_theme(name: str, while_building: bool = False) -> None:
    """With no such theme, whichever the system prefers.

    Under a style sheet, Qt styles a widget again whenever it or an ancestor is given a parent. So a window is built in
    a third of the time with the palette alone.
    """
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if name not in THEMES:
        prefers_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        name = "dark" if prefers_dark else "light"
    apply_palette(application, name)
    if while_building:
        application.setStyleSheet("")
    else:
        apply_style_sheet(application, name)


class MainWindow(QMainWindow):
    """Owns the one document, and switches among Design, Simulate and Analyze, which all show it."""

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        theme_name = str(settings.value("theme", ""))
        use_theme(theme_name, while_building=True)
        document = Document(self)
        self.document = document
        self.files = FileCommands(self, document, settings)
        self.levels = LevelCommands(self, document)
        self.design = DesignWorkspace(document)
        self.simulate = SimulateWorkspace(document)
        self.analyze = AnalyzeWorkspace(document)
        self._workspaces = {"Design": self.design, "Simulate": self.simulate, "Analyze": self.analyze}
        self.tabs = QTabBar()
        self._stack = QStackedWidget()
        self.status = ElidedLabel("muted")
        self.tabs.setProperty("role", "workspaces")
        self.tabs.setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for (title, workspace), picture in zip(
            self._workspaces.items(), ("pencil-outline", "play-circle-outline", "chart-box-outline"), strict=True
        ):
            self.tabs.addTab(icon(picture), title)
            self._stack.addWidget(workspace)
        self.situation_count = SituationCount(document)
        self.link = LiveLink(self, document, Path(settings.fileName()).with_name("link"))
        self.link_bar = LinkBar(self.link, settings)
        self._follower = GameFollower(self.link, self.simulate)
        top = row(self.tabs, self.status, self.situation_count, spacing=12)
        top.setStretch(1, 1)
        self.guide = Guide(document)
        self.recovery = Recovery(self, document, Path(settings.fileName()).with_name("recovery"))
        self.recipes = RecipeCommands(self, document, Path(settings.fileName()).with_name("recipes"))
        notices = column(self.files.watch, PluginWatch(), self.link_bar.notice, spacing=0)
        whole = column(top, notices, self.guide, self._stack, spacing=0)
        whole.setStretch(3, 1)
        self.setCentralWidget(holding(whole))
        # Last, or Listen would start out with the focus, and Space would press it.
        top.addWidget(self.link_bar)
        self.changes = ChangesPanel(document)
        self._changes_dock = dock("What changed?", self.changes)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._changes_dock)
        self._changes_dock.hide()
        self.help = context_help.ContextHelp(self, lambda: self._stack.currentWidget() or self.design)
        self.commands: dict[str, QAction] = {}
        self.setAcceptDrops(True)
        self._build_menus()
        self._connect_signals()
        use_theme(theme_name)
        # Simulate keeps its own layout, in which panels come and go with the project.
        self._plain_layouts = {"Design": self.design, "Analyze": self.analyze}
        self._first_layouts = {title: workspace.saveState() for title, workspace in self._plain_layouts.items()}
        self._restore_layout()
        self._show_state()
        self._show_recent()
        self._show_workspace()

    def _connect_signals(self) -> None:
        document = self.document
        self.tabs.currentChanged.connect(self._show_workspace)
        self.simulate.what_if_wanted.connect(self.design.try_out)
        self.simulate.said.connect(self._show_state)
        self.simulate.transport.win_rate_wanted.connect(self._find_win_rate)
        self.analyze.expectations.failure_opened.connect(self._debug_failure)
        self.analyze.sweeps.run_opened.connect(self._debug_run)
        self.analyze.sweeps.save_wanted.connect(self.files.save_sweep)
        self.design.table_save_wanted.connect(self.files.save_table)
        self.design.table_apply_wanted.connect(self.files.apply_table)
        self.files.done.connect(self._show_state)
        self.link_bar.said.connect(self._show_state)
        self.link_bar.status.game_wanted.connect(self._show_game)
        self.changes.file_wanted.connect(self._compare_with_file)
        self.design.welcome.example_chosen.connect(self.open_example)
        self.design.welcome.file_chosen.connect(self.files.open_source)
        self.design.welcome.guide_wanted.connect(self._begin_guide)
        self.design.welcome.kit_chosen.connect(self._start_from_kit)
        self.design.outline.makers["behaviors"] = self.recipes.open_gallery
        self.design.outline.more_actions["behaviors"] = [self.recipes.save_action]
        self.recipes.done.connect(self._show_state)
        self.files.recent_changed.connect(self._show_recent)
        self.recovery.failed.connect(self.status.setText)
        document.undo_stack.cleanChanged.connect(self._on_edit)
        for signal in (document.revealed, self.simulate.design_wanted):
            signal.connect(self._go_to_design)
        document.replaced.connect(self._on_replaced)
        recordings = self.simulate.recording_bar
        self.files.recording_chosen.connect(recordings.open)
        recordings.opened.connect(partial(self.tabs.setCurrentIndex, SIMULATE))
        recordings.failed.connect(self.files.refuse_recording)
        recordings.project_wanted.connect(self.files.open)
        document.undo_stack.indexChanged.connect(self._on_edit)
        document.replaced.connect(self._on_edit)
        document.problems_changed.connect(self._show_refusal)

    def _command_table(self) -> list[tuple[str, str, str, Keys | str, Callable[[], object]]]:
        """Each command's menu, name, title, shortcut and action, in the order of the menus."""
        files = self.files
        document = self.document
        return [
            ("&File/&New", "new", "Blank project", Keys.New, partial(files.new, BLANK_KIT)),
            *(
                ("&File/&New", name, f"{kit(name).name} kit", "", partial(files.new, name))
                for name in KITS
                if name != BLANK_KIT
            ),
            ("&File", "open", "&Open…", Keys.Open, files.open),
            *(
                (
                    "&File/Open &example",
                    name,
                    name.replace("-", " ").capitalize(),
                    "",
                    partial(self.open_example, name, False),
                )
                for name in EXAMPLES
            ),
            ("&File", "open_recording", "Open a recor&ding…", "", files.open_recording),
            ("&File", "save", "&Save", Keys.Save, files.save),
            ("&File", "save_as", "Save &as…", "Ctrl+Shift+S", files.save_as),
            ("&File", "changes", "&What changed?", "Ctrl+Shift+D", self._show_changes),
            ("&File", "import_level", "Import a &level…", "", self.levels.import_level),
            ("&File", "import_again", "Import the level a&gain…", "", self.levels.import_again),
            ("&File", "import", "&Import from Curvature…", "", files.import_curvature),
            ("&File", "export", "E&xport game config…", "Ctrl+E", files.export),
            ("&File", "plugin", "Use a &plugin…", "", files.choose_plugin),
            ("&File", "quit", "&Quit", "Ctrl+Q", self.close),
            ("&Edit", "undo", "&Undo", Keys.Undo, document.undo),
            ("&Edit", "redo", "&Redo", Keys.Redo, document.redo),
            ("&Edit", "find", "&Go to…", "Ctrl+P", self._go_to),
            ("&View", "design", "&Design", "Ctrl+1", self._go_to_design),
            ("&View", "simulate", "&Simulate", "Ctrl+2", partial(self.tabs.setCurrentIndex, SIMULATE)),
            ("&View", "analyze", "&Analyze", "Ctrl+3", partial(self.tabs.setCurrentIndex, ANALYZE)),
            ("&View", "table", "&Balance table", "Ctrl+T", partial(document.reveal, TABLE)),
            ("&View", "welcome", "&Welcome page", "", self._show_welcome),
            *(("&View/&Theme", name, name.capitalize(), "", partial(self._choose_theme, name)) for name in THEMES),
            ("&View", "reset_layout", "&Reset the layout", "", self._reset_layout),
            ("&Help", "help", "&Help on this", context_help.KEY, self.help.explain),
            ("&Help", "manual", "&Manual", "", self.help.open_manual),
            ("&Help", "guide", "Make a &first behavior", "", self._begin_guide),
        ]

    def _build_menus(self) -> None:
        menus: dict[str, QMenu] = {"&File": self.menuBar().addMenu("&File")}
        for place, name, title, shortcut, run in self._command_table():
            if place not in menus:
                parent, _, leaf = place.rpartition("/")
                menus[place] = (menus[parent] if parent else self.menuBar()).addMenu(leaf)
            if name == "open_recording":
                self._recent_menu = menus[place].addMenu("Open &recent")
            if name == "changes":
                self.picture_menu = menus[place].addMenu("Save a pic&ture of")
                self.picture_menu.aboutToShow.connect(self._list_pictures)
            if name in ("save", "import_level", "quit", "find"):
                menus[place].addSeparator()
            action = menus[place].addAction(title)
            self.commands[name] = action
            action.setShortcuts(
                [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)
            )
            action.triggered.connect(lambda _checked=False, run=run: run())
        menus["&File/&New"].setToolTipsVisible(True)
        for name, action in zip(KITS, menus["&File/&New"].actions(), strict=True):
            action.setIcon(icon(kit(name).icon))
            action.setToolTip(tip(kit(name).about))
        themes = QActionGroup(self)
        for name in THEMES:
            self.commands[name].setCheckable(True)
            themes.addAction(self.commands[name]).setChecked(THEMES[name] is theme())
        menus["&Edit"].addActions(list(self.design.commands.actions.values()))
        menus["&Edit"].addAction(self.recipes.save_action)
        panels = menus["&View"].addMenu("&Panels")
        self._panel_toggles = [
            [each.toggleViewAction() for each in space.findChildren(QDockWidget) if each.objectName() != "Preview"]
            for space in self._workspaces.values()
        ]
        self._panel_toggles[DESIGN].append(self.design.preview_toggle)
        for toggles in self._panel_toggles:
            panels.addActions(toggles)

    def _list_pictures(self) -> None:
        menu = self.picture_menu
        menu.clear()
        if self.simulate.maps.isVisible():
            self.simulate.maps.offer_saving(menu)
        list_pictures(menu, self)
        if menu.isEmpty():
            menu.addAction("No map or plot is on show").setEnabled(False)

    def _start_from_kit(self, name: str) -> None:
        """The page of a blank project is the welcome page itself, so the first step is taken too."""
        if self.files.new(name) and name == BLANK_KIT:
            self.recipes.open_gallery()

    def open_example(self, name: str, play: bool) -> None:
        if self.files.open_source(EXAMPLE_PREFIX + name) and play:
            self.simulate.games.leave()
            self.tabs.setCurrentIndex(SIMULATE)
            self.simulate.player.set_playing(True)

    def _show_game(self, game: LinkedGame) -> None:
        self._follower.show(game)
        self.tabs.setCurrentIndex(SIMULATE)

    def _debug_failure(self, result: ExpectationResult) -> None:
        if failure := result.failure:
            self.simulate.open_run(result.scenario.id, failure.seed, failure.tick, failure.agent, failure.question)
            self.tabs.setCurrentIndex(SIMULATE)

    def _find_win_rate(self, scenario: str) -> None:
        self.tabs.setCurrentIndex(ANALYZE)
        self.analyze.find_win_rate(scenario)

    def _debug_run(self, scenario: str, run: SweepRun, tick: int, agent: str | None) -> None:
        self.simulate.open_run(scenario, run.seed, tick, agent, numbers=run.values)
        self.tabs.setCurrentIndex(SIMULATE)

    def _show_changes(self) -> None:
        self.document.flush()
        panel = self._changes_dock
        if not panel.isVisible():
            # Docked where there is no room, it would push the window off the screen.
            is_cramped = self.width() < self.minimumSizeHint().width() + panel.minimumSizeHint().width() + 10
            panel.setFloating(is_cramped)
            panel.show()
            if is_cramped:
                corner = self.mapToGlobal(QPoint(self.width() - _CHANGES_WIDTH - 16, 120))
                panel.setGeometry(QRect(corner, QSize(_CHANGES_WIDTH, self.height() - 140)))
            else:
                self.resizeDocks([panel], [_CHANGES_WIDTH], Qt.Orientation.Horizontal)
        panel.raise_()

    def _compare_with_file(self) -> None:
        if other := self.files.choose_to_compare():
            self.changes.compare_with(*other)

    def _show_recent(self) -> None:
        files = self.files.recent()
        self.design.welcome.show_recent(files)
        for action in self._recent_menu.actions():
            self._recent_menu.removeAction(action)
            action.deleteLater()
        self._recent_menu.setEnabled(bool(files))
        for file in files:
            add_action(self._recent_menu, str(file), partial(self.files.open_source, str(file)))

    def _begin_guide(self) -> None:
        if self.files.may_discard():
            self.document.replace(starter(), None, ("scenarios", 0))
            self.guide.begin()

    def _on_replaced(self) -> None:
        if self.simulate.games.shown is None:
            self._go_to_design()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if [url.isLocalFile() for url in event.mimeData().urls()] == [True]:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """A project or a recording. It is opened afterwards, or a question about saving would hold up the drag."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, partial(self.files.open_source, event.mimeData().urls()[0].toLocalFile()))

    def _go_to_design(self) -> None:
        self.tabs.setCurrentIndex(DESIGN)

    def _show_welcome(self) -> None:
        self.document.select(None)
        self._go_to_design()

    def _go_to(self) -> None:
        self._go_to_design()
        self.design.go_to()

    def _show_workspace(self) -> None:
        self.document.flush()
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        for place, toggles in enumerate(self._panel_toggles):
            for toggle in toggles:
                toggle.setVisible(place == self.tabs.currentIndex())
        if self.tabs.currentIndex() == SIMULATE:
            self.simulate.maps.left.setFocus()

    def _on_edit(self) -> None:
        self._show_state()

    def _show_state(self, message: str = "") -> None:
        document = self.document
        stack = self.document.undo_stack
        self.setWindowTitle(f"{document.title.replace('[*]', '')}[*] – Mindbench")
        self.setWindowModified(document.is_modified)
        self.status.setText(message)
        self.commands["undo"].setText(f"&Undo {stack.undoText().lower()}".strip())
        self.commands["redo"].setText(f"&Redo {stack.redoText().lower()}".strip())
        self.commands["import_again"].setEnabled(self.levels.imported_scenario() is not None)
        self.commands["undo"].setEnabled(stack.canUndo())
        self.commands["redo"].setEnabled(stack.canRedo())

    def _show_refusal(self) -> None:
        if self.document.refusal:
            self.status.setText(self.document.refusal.message)

    def _choose_theme(self, name: str) -> None:
        self._settings.setValue("theme", name)
        use_theme(name)
        self.situation_count.refresh()
        self.design.refresh()

    def _reset_layout(self) -> None:
        for title, workspace in self._plain_layouts.items():
            workspace.restoreState(self._first_layouts[title])
        self.simulate.panel_layout.reset()
        self.design.refresh()

    def _restore_layout(self) -> None:
        preferred = QSize(1500, 900)
        self.resize(preferred)
        available = self.screen().availableSize()
        if available.boundedTo(preferred) != preferred:
            self.resize(available * 0.9)
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := self._settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for title, workspace in self._plain_layouts.items():
            if isinstance(state := self._settings.value(f"layout/{title}"), QByteArray):
                workspace.restoreState(state)
        self.simulate.panel_layout.restore(self._settings)
        self.design.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        # Refused first, so that a fault while saving does not close the window on unsaved work.
        event.ignore()
        if not self.files.may_discard():
            return
        self._settings.setValue("geometry", self.saveGeometry())
        for title, workspace in self._plain_layouts.items():
            self._settings.setValue(f"layout/{title}", workspace.saveState())
        self.simulate.panel_layout.save(self._settings)
        with host_calls.stopping_all():
            self.simulate.maps.recorder.cancel()
            self.simulate.player.shut_down()
            self.recovery.close()
            for job in self.findChildren(Job):
                job.shut_down()
        self.link.shut_down()
        # The stack signals as it is destroyed, when the window is already half gone.
        self.document.undo_stack.blockSignals(True)
        event.accept()
