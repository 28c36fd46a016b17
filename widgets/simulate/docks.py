"""Where the panels of Simulate start out."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from widgets.common import dock

_Area = Qt.DockWidgetArea
_GROUPS = (
    (_Area.RightDockWidgetArea, ("Scores",)),
    (_Area.RightDockWidgetArea, ("Doing", "Why not", "Tune")),
    (
        _Area.BottomDockWidgetArea,
        (
            "Knowledge",
            "Matrix",
            "Agents",
            "Events",
            "Emergency",
            "Chat",
            "Merges",
            "Move tester",
            "Breakpoints",
            "Health",
        ),
    ),
    (_Area.LeftDockWidgetArea, ("Contents",)),
)
"""The panels of one group are tabs of each other. The timeline goes under the group at the bottom."""


def _with_blank_page(panel: QWidget) -> QStackedWidget:
    """Hiding a panel would collapse its dock, so a blank page takes its place while nothing can run."""
    stack = QStackedWidget()
    for page in (panel, QWidget()):
        stack.addWidget(page)
    return stack


def dock_panels(window: QMainWindow, panels: Mapping[str, QWidget]) -> dict[str, QDockWidget]:
    docks = {title: dock(title, _with_blank_page(panel)) for title, panel in panels.items()}
    window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
    window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
    for side, (first, *others) in _GROUPS:
        if side == _Area.BottomDockWidgetArea:
            window.addDockWidget(side, docks["Timeline"])
        window.addDockWidget(side, docks[first])
        if side == _Area.BottomDockWidgetArea:
            # Before the tabs are made, since a dock that has tabs cannot be split.
            window.splitDockWidget(docks[first], docks["Timeline"], Qt.Orientation.Vertical)
        for title in others:
            window.tabifyDockWidget(docks[first], docks[title])
        docks[first].raise_()
    window.resizeDocks([docks["Contents"], docks["Scores"]], [165, 420], Qt.Orientation.Horizontal)
    window.resizeDocks(
        [docks[title] for title in ("Scores", "Doing", "Knowledge", "Timeline")],
        [420, 260, 200, 150],
        Qt.Orientation.Vertical,
    )
    return docks


def show_blank(docks: Mapping[str, QDockWidget], is_blank: bool) -> None:
    for each in docks.values():
        if isinstance(stack := each.widget(), QStackedWidget):
            stack.setCurrentIndex(is_blank)
