"""The dock of one panel. Its title bar holds the tabs of its group and its own tools."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMenu, QStackedWidget, QTabBar, QWidget

from widgets.common import button, column, label, menu_button, row
from widgets.simulate.panels.panel import Panel

_LEAST_HEIGHT = 20
_WIDEST_DEMAND = 600
_SPACING = 2
_INDENT = 10


class _TitleBar(QWidget):
    """Tabs, tools and buttons on one line. Where the tools would crowd out the tabs, they take a second."""

    def __init__(self, tabs: QTabBar, plus: QWidget, tools: QWidget | None, buttons: Sequence[QWidget]) -> None:
        super().__init__()
        self._tabs = tabs
        self._tools = tools
        self._buttons = [plus, *buttons]
        self._is_folded = False
        self._least = QSize(0, 0)
        """Kept, since Qt asks for it thousands of times."""
        first_line = row(tabs, plus, *buttons, spacing=_SPACING)
        self._middle = row()
        self._middle.setContentsMargins(_INDENT, 0, 0, 0)
        first_line.insertLayout(2, self._middle, 1)
        self._middle.addStretch(0)
        self._lines = column(first_line, spacing=1)
        self.setLayout(self._lines)
        if tools:
            self._middle.addWidget(tools, 1)
        self._measure()

    def minimumSizeHint(self) -> QSize:
        return self._least

    def _buttons_width(self) -> int:
        return _INDENT + sum(each.sizeHint().width() + 2 * _SPACING for each in self._buttons if not each.isHidden())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place_tools()
            self._measure()
        return super().event(event)

    def _measure(self) -> None:
        tools = self._tools.minimumSizeHint().width() if self._tools else 0
        least = QSize(max(tools, self._tabs.minimumWidth() + self._buttons_width()), self.sizeHint().height())
        if least != self._least:
            self._least = least
            self.updateGeometry()

    def _place_tools(self) -> None:
        if self._tools is None:
            return
        # A lone tab may be cut short, since there is no other to find.
        tabs = self._tabs.sizeHint().width() if self._tabs.count() > 1 else self._tabs.minimumWidth()
        must_fold = tabs + self._tools.minimumSizeHint().width() + self._buttons_width() > self.width()
        if must_fold != self._is_folded:
            self._is_folded = must_fold
            old, new = (self._middle, self._lines) if must_fold else (self._lines, self._middle)
            old.removeWidget(self._tools)
            new.addWidget(self._tools, 1)


class PanelDock(QDockWidget):
    closed = Signal()
    tab_picked = Signal(str)

    def __init__(self, title: str, panel: Panel, offer_panels: Callable[[QMenu], object]) -> None:
        super().__init__(title)
        self.setObjectName(title)
        self.setAllowedAreas(Qt.DockWidgetArea.AllDockWidgetAreas & ~Qt.DockWidgetArea.TopDockWidgetArea)
        self._pages = QStackedWidget()
        self._pages.addWidget(panel)
        self.reason = label(role="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages.addWidget(self.reason)
        # In a small window a panel gives way, and the maps do not.
        self._pages.setMinimumSize(min(panel.minimumSizeHint().width(), _WIDEST_DEMAND), _LEAST_HEIGHT)
        self.setWidget(self._pages)
        self._group: list[tuple[str, str]] = []
        self.tabs = QTabBar()
        self.tabs.setProperty("role", "panels")
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setMinimumWidth(70)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.currentChanged.connect(self._pick)
        self.plus = menu_button("plus", "", "More panels", offer_panels)
        close = button("close", "", f"Close {title}", self.close)
        grip = button("drag", "", "")
        # The dock gets the mouse there, and is dragged.
        grip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        grip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTitleBarWidget(_TitleBar(self.tabs, self.plus, panel.tools, [grip, close]))
        self.show_tabs([self], has_plus=False)

    def show_tabs(self, docks: Sequence[QDockWidget], has_plus: bool) -> None:
        """The docks that share its place, itself among them."""
        self.plus.setVisible(has_plus)
        group = [(each.objectName(), each.windowTitle()) for each in docks]
        if group == self._group:
            return
        self._group = group
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for _name, title in group:
            self.tabs.addTab(title)
        self.tabs.blockSignals(False)
        self._mark_own_tab()

    def _mark_own_tab(self) -> None:
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex([name for name, _title in self._group].index(self.objectName()))
        self.tabs.blockSignals(False)

    def _pick(self, place: int) -> None:
        self._mark_own_tab()
        self.tab_picked.emit(self._group[place][0])

    def show_blank(self, is_blank: bool, reason: str = "") -> None:
        """Hiding a panel would collapse its dock, so a blank page takes its place while it is of no use."""
        self.reason.setText(reason)
        self._pages.setCurrentIndex(is_blank)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()
