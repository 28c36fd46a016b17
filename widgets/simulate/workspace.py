"""The Simulate workspace: truth and belief side by side, with the scores and knowledge behind each decision."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget, QToolTip, QWidget

from model.analysis.snapshot import Snapshot
from model.schema.project import find
from model.world.events import Event
from widgets.common import Choice, button, column, dock, holding, label, row, tip
from widgets.document import Document
from widgets.maps.canvas import Camera
from widgets.simulate.emergency import ChatPanel, EmergencyPanel
from widgets.simulate.moves import ContainmentPanel, MoveTester
from widgets.simulate.panels import ActivityPanel, EventPanel, KnowledgePanel, MergePanel, Panel, ScorePanel
from widgets.simulate.player import Player, Run
from widgets.simulate.transport import Transport
from widgets.simulate.world_map import WorldMap

_PANEL_SECONDS = 0.1
"""While a run plays, nobody can read numbers that change faster than this."""
_TREE_FOR_UP_TO = 40
_LEGEND = (
    "The lit area is in sight now, and the rest is fog. Contacts fade with age. "
    "A dashed line ties a belief to the truth.\n"
    "Dark tiles are unexplored, dotted ones are guesses, and crossed ones are believed wrongly."
)


def _with_blank_page(panel: Panel) -> QStackedWidget:
    """Hiding a panel would collapse its dock, so a blank page takes its place while nothing can run."""
    stack = QStackedWidget()
    for page in (panel, QWidget()):
        stack.addWidget(page)
    return stack


class SimulateWorkspace(QMainWindow):
    design_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.document, self.player, self.camera = document, Player(self), Camera(self)
        self._scenario: str | None = None
        self._seed: int | None = None
        self._needs_framing, self._panels_filled_at = True, 0.0
        self.transport = Transport(self.player)
        self.addToolBar(self.transport)
        self._build_maps()
        self._build_panels()
        self.transport.scenario_picked.connect(self._pick_scenario)
        self.transport.seed_picked.connect(self._pick_seed)
        self.player.shown.connect(self._show)
        self.player.failed.connect(self._show_obstacle)
        self.player.playing_changed.connect(self._on_playing_changed)
        document.observed.play_wanted.connect(self._play_unseen)
        document.observed.watch_wanted.connect(self.player.watch)
        document.replaced.connect(self._on_replaced)
        document.changed.connect(self._follow_project)
        document.selected.connect(self._follow_selection)

    def _build_maps(self) -> None:
        self.left_map, self.right_map = WorldMap(self.camera), WorldMap(self.camera)
        self.left_choice, self.right_choice = Choice(), Choice()
        self.left_choice.setToolTip(tip("Show the truth, or what a second knower believes."))
        self.right_choice.setToolTip(tip("The agent or headquarters that every panel is about."))
        self.left_choice.on_pick(self.player.compare_with)
        for picked in (self.left_map.picked, self.right_map.picked):
            picked.connect(self.player.watch)
        self.right_choice.on_pick(self.player.watch)
        fit = button("fit-to-screen-outline", "", "Show the whole map. Drag to pan, and scroll to zoom.", self._frame)
        legend = button("help-circle-outline", "", _LEGEND, lambda: self._explain_marks(legend))
        maps = row(
            column(row(self.left_choice, fit), self.left_map, spacing=3),
            column(row(self.right_choice, legend), self.right_map, spacing=3),
        )
        maps.setStretch(0, 1)
        maps.setStretch(1, 1)
        self.warning = label(role="banner", wrap=True)
        self.alarm = label(role="alarm", wrap=True)
        self._maps = holding(both := column(maps, self.alarm, self.warning, margin=4))
        both.setStretch(0, 1)
        self.obstacle = label(wrap=True)
        self.obstacle.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._obstacle_page = holding(
            column(
                None,
                self.obstacle,
                row(None, button("pencil-outline", "Go to Design", "", self.design_wanted.emit), None),
                None,
                margin=20,
            )
        )
        self._stack = QStackedWidget()
        for page in (self._maps, self._obstacle_page):
            self._stack.addWidget(page)
        self.setCentralWidget(self._stack)

    def _explain_marks(self, beside: QWidget) -> None:
        QToolTip.showText(beside.mapToGlobal(beside.rect().bottomLeft()), tip(_LEGEND), beside)

    def _build_panels(self) -> None:
        self.scores, self.activity = ScorePanel(), ActivityPanel()
        self.knowledge, self.events, self.merges = KnowledgePanel(), EventPanel(), MergePanel()
        self.tester, self.contents = MoveTester(), ContainmentPanel()
        self.emergency, self.chat = EmergencyPanel(), ChatPanel()
        self.tester.asked.connect(self.player.try_move)
        self.contents.picked.connect(self._watch_if_it_knows)
        panels: dict[str, Panel] = {
            "Scores": self.scores,
            "Doing": self.activity,
            "Knowledge": self.knowledge,
            "Events": self.events,
            "Emergency": self.emergency,
            "Chat": self.chat,
            "Merges": self.merges,
            "Move tester": self.tester,
            "Contents": self.contents,
        }
        self.docks = docks = {title: dock(title, _with_blank_page(panel)) for title, panel in panels.items()}
        self._panels = list(panels.values())
        self.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.setTabPosition(Qt.DockWidgetArea.BottomDockWidgetArea, QTabWidget.TabPosition.South)
        for title, each in docks.items():
            self.addDockWidget(
                Qt.DockWidgetArea.RightDockWidgetArea
                if title in ("Scores", "Doing")
                else Qt.DockWidgetArea.BottomDockWidgetArea,
                each,
            )
        for title in ("Events", "Emergency", "Chat", "Merges", "Move tester"):
            self.tabifyDockWidget(docks["Knowledge"], docks[title])
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks["Contents"])
        self.resizeDocks([docks["Contents"]], [165], Qt.Orientation.Horizontal)
        docks["Knowledge"].raise_()
        self.resizeDocks([docks["Scores"]], [430], Qt.Orientation.Horizontal)
        self.resizeDocks(
            [docks["Scores"], docks["Doing"], docks["Knowledge"]], [560, 170, 250], Qt.Orientation.Vertical
        )
        self.scores.tree.opened.connect(self.document.reveal)
        self.emergency.opened.connect(self.document.reveal)
        for table in (self.events.table, self.chat.table):
            table.on_double_click(self._go_to_event)

    def _watch_if_it_knows(self, entity: str | None) -> None:
        if self.player.snapshot and entity in dict(self.player.snapshot.knowers):
            self.player.watch(entity)

    def _go_to_event(self, event: Event) -> None:
        self._watch_if_it_knows(event.entity)
        self.player.step(event.tick - self.player.tick)
        self.events.table.clearSelection()
        self.events.table.scrollToTop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_project()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.player.set_playing(False)

    def _play_unseen(self, playing: bool) -> None:
        """For Design, which can show a run's scores."""
        if not self.isVisible():
            if playing:
                self._load_project()
            self.player.set_playing(playing)

    def _on_playing_changed(self) -> None:
        self.document.observed.show_playing(self.player.is_playing)
        self._fill_panels()

    def _on_replaced(self) -> None:
        self._scenario, self._seed, self._needs_framing = None, None, True
        self.player.set_playing(False)
        self.player.load(None)
        self.player.watch(None)
        self.player.compare_with(None)

    def _follow_selection(self) -> None:
        """What is picked in Design is what runs and is watched here."""
        path, scenarios = self.document.selection or (), self.document.project.scenarios
        if len(path) > 1 and path[0] == "scenarios" and int(path[1]) < len(scenarios):
            scenario = scenarios[int(path[1])]
            self._pick_scenario(scenario.id)
            for entity in scenario.entities[int(path[3]) :][:1] if len(path) > 3 and path[2] == "entities" else ():
                if entity.archetype:
                    self.player.watch(entity.id if entity.count == 1 else f"{entity.id}#1")

    def _pick_scenario(self, scenario_id: str) -> None:
        if scenario_id != self._scenario:
            self._scenario, self._seed, self._needs_framing = scenario_id, None, True
            self._follow_project()

    def _pick_seed(self, seed: int) -> None:
        self._seed = seed
        self._follow_project()

    def _follow_project(self) -> None:
        if self.isVisible() or self.player.is_playing:
            self._load_project()

    def _load_project(self) -> None:
        """After an edit the run is played again up to the same tick, so that the change can be seen there."""
        project, old = self.document.project, self.player.run
        scenario = find(project.scenarios, self._scenario) or next(iter(project.scenarios), None)
        self.transport.show_choice(project, scenario, self._seed)
        if scenario is None:
            self.player.load(None)
            self._show_obstacle(
                "There is no scenario to run yet. "
                "In Design, choose New, then Scenario, and place some agents on its map."
            )
            return
        self._scenario = scenario.id
        is_same_run = old is not None and (old.scenario, old.seed) == (scenario.id, self._seed)
        if (
            old is None
            or old.project is not project
            or old.host_functions is not self.document.host_functions
            or not is_same_run
        ):
            self._needs_framing |= (
                old is None or getattr(find(old.project.scenarios, scenario.id), "entities", None) != scenario.entities
            )
            self.player.load(
                Run(project, scenario.id, self._seed, self.document.host_functions),
                self.player.tick if is_same_run else 0,
            )

    def _frame(self) -> None:
        if snapshot := self.player.snapshot:
            landscape = snapshot.setup.landscape
            self.camera.frame(landscape.truth if landscape else None, [marker.position for marker in snapshot.markers])

    def _show_obstacle(self, message: str) -> None:
        self.obstacle.setText(message)
        self.document.observed.show_playing(False, message)
        self._stack.setCurrentWidget(self._obstacle_page)
        self.transport.show_snapshot(None)
        self._blank_panels(True)

    def _blank_panels(self, blank: bool) -> None:
        for each in self.docks.values():
            if isinstance(stack := each.widget(), QStackedWidget):
                stack.setCurrentIndex(blank)

    def _show(self, snapshot: Snapshot) -> None:
        self._stack.setCurrentWidget(self._maps)
        if self._needs_framing:
            self._needs_framing = False
            self._frame()
            # The tree takes room from the maps, so it shows itself only where there is something to hold.
            holds = any(marker.holds for marker in snapshot.markers)
            self.docks["Contents"].setVisible(holds and len(snapshot.markers) <= _TREE_FOR_UP_TO)
            if any(plan.owner.startswith("faction:") for plan in snapshot.plans):
                self.docks["Emergency"].raise_()
        watched, second = snapshot.outlook, snapshot.second_outlook
        options: list[tuple[str | None, str]] = [(knower, f"What {name} believes") for knower, name in snapshot.knowers]
        self.left_choice.show_options([(None, "True world"), *options], second.id if second else None)
        self.right_choice.show_options(
            options or [(None, "There are no agents in this scenario")], watched.id if watched else None
        )
        self.left_map.show_snapshot(snapshot, second)
        self.right_map.show_snapshot(snapshot if watched else None, watched)
        self.transport.show_snapshot(snapshot)
        self.document.observed.show(snapshot)
        if not self.player.is_playing or time.perf_counter() - self._panels_filled_at > _PANEL_SECONDS:
            self._fill_panels()

    def _fill_panels(self) -> None:
        if (snapshot := self.player.snapshot) is None or (self.player.is_playing and not self.isVisible()):
            return
        for title in ("Scores", "Doing"):
            suffix = f": {snapshot.outlook.name}" if snapshot.outlook else ""
            self.docks[title].setWindowTitle(title + suffix.replace("&", "&&"))
        self._blank_panels(False)
        for panel in self._panels:
            panel.show_snapshot(snapshot)
        self.warning.setText("\n".join(snapshot.warnings))
        self.warning.setVisible(bool(snapshot.warnings))
        alarms = [plan.headline(snapshot.names) for plan in snapshot.plans if plan.standing != "normal"]
        self.alarm.setText("\n".join(alarms[:2]) + " There are more in the Emergency panel." * (len(alarms) > 2))
        self.alarm.setVisible(bool(alarms))
        self._panels_filled_at = time.perf_counter()
