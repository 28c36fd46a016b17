"""Where the panels of Simulate start out, and which of them are on show."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QMenu

from model.records.snapshot import Snapshot
from widgets.common import add_action
from widgets.simulate.map_room import MapRoom
from widgets.simulate.maps import MapPair
from widgets.simulate.panel_dock import PanelDock
from widgets.simulate.panels.inspector import InspectorPanel
from widgets.simulate.panels.panel import Panel

_Area = Qt.DockWidgetArea
_BESIDE_THE_MAPS = ("Inspector", "Scores")
"""From the top down."""
_UNDER_SCORES = ("Why not", "Tune")
_LEFT_OF_THE_MAPS = "Contents"
_WAITING = {
    "Why not": "Why a behavior was not chosen, and what would make it win",
    "Tune": "Reshape a curve while the run stands still",
    "Doing": "Progress through steps and goals, keys held, and tandems that fired",
    "Matrix": "Every behavior against every target, as a heat map",
    "Emergency": "Each detector's gauge, and the live phase",
    "Chat": "What is said, asked and given",
    "Merges": "What briefings and radio messages did to a memory",
    "Contents": "What holds what",
    "Move tester": "Check a move without making it",
    "Breakpoints": "Pause the run when something happens",
    "Diagnostics": "Who is stuck or dithers, and what never mattered",
    "Review": "A game's decisions that the workbench, or the open project, would make differently",
}
"""The panels that wait under "+" until there is a use for them, and what each is for."""
_CONTENTS_FOR_UP_TO = 40
_SCORES_WIDTH = 400
_INSPECTOR_SHARE = 0.4
"""At most, of the height that it shares with Scores."""
_SETTINGS = "layout/Simulate 2"
"""The first release saved its layout, which left the maps little room, as layout/Simulate."""


def _panels_in_use(snapshot: Snapshot) -> set[str]:
    project = snapshot.run.project
    is_anything_held = any(marker.container for marker in snapshot.markers)
    uses = {
        "Doing": bool(project.keys) or any(each.mode == "tandem" or each.layers for each in project.behaviors),
        "Emergency": bool(snapshot.plans),
        "Chat": bool(snapshot.talk),
        "Merges": any("facts" in event.details for event in snapshot.events),
        # The tree takes room from the maps, and that of a crowd is too long to read.
        "Contents": is_anything_held and len(snapshot.markers) <= _CONTENTS_FOR_UP_TO,
        "Move tester": (is_anything_held and not snapshot.run.is_from_game) or bool(snapshot.refusals),
        "Review": snapshot.run.is_from_game,
        "Breakpoints": bool(snapshot.run.scenario.breakpoints),
    }
    return {title for title, is_used in uses.items() if is_used}


class PanelLayout(QObject):
    """Docks the panels around the maps. Those with no place of their own are tabs under the maps."""

    def __init__(self, window: QMainWindow, maps: MapPair, panels: Mapping[str, Panel]) -> None:
        super().__init__(window)
        self._window = window
        self._in_use: set[str] = set()
        self._closed: set[str] = set()
        """Those that the user closed, which do not come up by themselves."""
        self._room = MapRoom(window, maps)
        self._retitling = QTimer(self, singleShot=True)
        self._retitling.timeout.connect(self._show_tabs)
        self.docks = {title: PanelDock(title, panel, self._offer_panels) for title, panel in panels.items()}
        for title, each in self.docks.items():
            each.closed.connect(partial(self._note_closed, title))
            each.toggleViewAction().triggered.connect(partial(self._on_toggled, title))
            each.tab_picked.connect(self.bring_up)
            for signal in (each.visibilityChanged, each.dockLocationChanged, each.windowTitleChanged):
                signal.connect(self._show_tabs_soon)
        self._inspector = next(panel for panel in panels.values() if isinstance(panel, InspectorPanel))
        self._fitted: tuple[int, int] | None = None
        self._fitting = QTimer(self, singleShot=True)
        self._fitting.timeout.connect(self._fit_inspector)
        self.docks["Scores"].installEventFilter(self)
        self._arrange()
        self._first_state = window.saveState()

    def _arrange(self) -> None:
        window = self._window
        docks = self.docks
        # The theme flattens Qt's own tabs for these docks, which would take a second line.
        window.setProperty("role", "panels")
        # Docks are squeezed to fit the window as it is now, and do not grow back when it does.
        window.resize(1366, 690)
        for title in _BESIDE_THE_MAPS:
            window.addDockWidget(_Area.RightDockWidgetArea, docks[title])
        window.addDockWidget(_Area.LeftDockWidgetArea, docks[_LEFT_OF_THE_MAPS])
        placed = {*_BESIDE_THE_MAPS, *_UNDER_SCORES, _LEFT_OF_THE_MAPS}
        groups = ([title for title in docks if title not in placed], _UNDER_SCORES)
        for first, *others in groups:
            window.addDockWidget(_Area.BottomDockWidgetArea, docks[first])
            for title in others:
                window.tabifyDockWidget(docks[first], docks[title])
            docks[first].raise_()
        self._size_the_sides()
        self._hide_unused()

    def _size_the_sides(self) -> None:
        docks = self.docks
        self._window.resizeDocks([docks["Contents"], docks["Scores"]], [165, _SCORES_WIDTH], Qt.Orientation.Horizontal)
        self._window.resizeDocks([docks["Inspector"], docks["Scores"]], [80, 340], Qt.Orientation.Vertical)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fitting.start(0)
        return False

    def _fit_inspector(self) -> None:
        """While it is above Scores, it gets whole rows. A height set by dragging holds until the room changes."""
        inspector = self.docks["Inspector"]
        scores = self.docks["Scores"]
        are_docked = all(each.isVisible() and not each.isFloating() for each in (inspector, scores))
        if not are_docked or inspector.x() != scores.x():
            return
        shared = inspector.height() + scores.height()
        title = inspector.height() - self._inspector.height()
        wanted = title + self._inspector.height_within(int(shared * _INSPECTOR_SHARE) - title)
        if (shared, wanted) != self._fitted:
            self._fitted = (shared, wanted)
            self._window.resizeDocks([inspector, scores], [wanted, shared - wanted], Qt.Orientation.Vertical)

    def bring_up(self, title: str) -> None:
        wanted = self.docks[title]
        is_first_under_scores = title in _UNDER_SCORES and all(self.docks[each].isHidden() for each in _UNDER_SCORES)
        self._closed.discard(title)
        wanted.show()
        wanted.raise_()
        if is_first_under_scores:
            self._line_up_with_scores(wanted)
        self._show_tabs_soon()

    def _line_up_with_scores(self, dock: PanelDock) -> None:
        if self._window.dockWidgetArea(dock) != _Area.BottomDockWidgetArea or dock.isFloating():
            return
        width = self.docks["Scores"].width()
        neighbours = [each for each in self._room.docks_below() if each is not dock][:1]
        widths = [self._window.width() - width for _each in neighbours]
        self._window.resizeDocks([*neighbours, dock], [*widths, width], Qt.Orientation.Horizontal)

    def follow(self, snapshot: Snapshot) -> None:
        """Gives a tab to each panel that the run now has a use for. The tab in front stays there."""
        self._fitting.start(0)
        newly_used = _panels_in_use(snapshot) - self._in_use
        if not newly_used:
            return
        self._in_use |= newly_used
        in_front = self._room.docks_below()
        for title in newly_used - self._closed:
            self.docks[title].show()
        for each in in_front:
            each.raise_()
        self._show_tabs_soon()

    def forget_project(self) -> None:
        self._in_use = set()
        self._hide_unused()

    def _hide_unused(self) -> None:
        for title in _WAITING:
            self.docks[title].setVisible(title in self._in_use - self._closed)
        self._show_tabs_soon()

    def _note_closed(self, title: str) -> None:
        self._closed.add(title)
        self._show_tabs_soon()

    def _on_toggled(self, title: str) -> None:
        if not self.docks[title].isHidden():
            self.bring_up(title)

    def _offer_panels(self, menu: QMenu) -> None:
        for title, each in self.docks.items():
            if each.isHidden():
                add_action(menu, title, partial(self.bring_up, title), _WAITING.get(title, ""))
        if menu.isEmpty():
            menu.addAction("Every panel is open").setEnabled(False)

    def _show_tabs_soon(self) -> None:
        """Qt signals a change before its layout has taken it in."""
        self._retitling.start(0)

    def _show_tabs(self) -> None:
        opened = [each for each in self.docks.values() if not each.isHidden()]
        below = self._room.docks_below()
        for each in opened:
            group = [each, *self._window.tabifiedDockWidgets(each)]
            has_plus = not below or below[0] in group
            each.show_tabs([other for other in opened if other in group], has_plus)
        self._room.share_out_soon()

    def show_blank(self, is_blank: bool, reasons: Mapping[str, str]) -> None:
        """A panel that has a reason, by its title, shows that in any case."""
        for title, each in self.docks.items():
            each.show_blank(is_blank or title in reasons, reasons.get(title, ""))

    def save(self, settings: QSettings) -> None:
        # Docks that were never on screen have no sizes to save.
        if self._room.has_been_shown:
            settings.setValue(f"{_SETTINGS}/docks", self._window.saveState())
        settings.setValue(f"{_SETTINGS}/closed", "|".join(sorted(self._closed)))
        settings.setValue(f"{_SETTINGS}/percent", self._room.percent_below)

    def restore(self, settings: QSettings) -> None:
        if isinstance(state := settings.value(f"{_SETTINGS}/docks"), QByteArray):
            self._window.restoreState(state)
        self._closed = set(str(settings.value(f"{_SETTINGS}/closed", "")).split("|")) & self.docks.keys()
        if (percent := str(settings.value(f"{_SETTINGS}/percent", ""))).isdecimal():
            self._room.percent_below = int(percent)
        self._hide_unused()

    def reset(self) -> None:
        self._window.restoreState(self._first_state)
        self._size_the_sides()
        self._fitted = None
        self._fitting.start(0)
        self._closed = set()
        self._room.percent_below = MapRoom.percent_below
        self._hide_unused()
