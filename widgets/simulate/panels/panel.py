"""What the panels of Simulate have in common."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QTreeWidget, QWidget

from model.records.snapshot import Snapshot
from model.wording.names import Names
from widgets.common import tip
from widgets.tables import paint_hint

NO_AGENT = "Click an agent on the map, or pick one above the belief map."


def allow(control: QWidget, why_not: str) -> None:
    """With a reason, it is disabled, and its tooltip says why."""
    if control.property("usual_tip") is None:
        control.setProperty("usual_tip", control.toolTip())
    control.setEnabled(not why_not)
    control.setToolTip(tip(why_not) if why_not else control.property("usual_tip"))


class Panel(QWidget):
    """A view of snapshots. It is handed each one, and nothing behind it."""

    snapshot: Snapshot | None = None
    tools: QWidget | None = None
    """Controls for its dock's title bar, where they save a line on a small screen."""

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.fill(snapshot)

    def fill(self, snapshot: Snapshot) -> None:
        raise NotImplementedError

    @property
    def is_on_show(self) -> bool:
        """A dock behind another's tab still counts as visible to Qt, which only moves it out of the window.

        The visible region would not do: it is empty too where a panel's own children cover it.
        """
        window = self.window()
        return self.isVisible() and window.rect().intersects(self.rect().translated(self.mapTo(window, QPoint())))

    @property
    def names(self) -> Names:
        assert self.snapshot is not None
        return self.snapshot.names

    def time_text(self, tick: int) -> str:
        return f"{self.snapshot.run.time_text(tick)}" if self.snapshot else ""

    def refill(self) -> None:
        if self.snapshot:
            self.fill(self.snapshot)

    def search_box(self, tooltip: str) -> QLineEdit:
        box = QLineEdit(placeholderText="Filter…", clearButtonEnabled=True)
        box.setToolTip(tip(tooltip))
        return box

    def option(self, text: str, tooltip: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tip(tooltip))
        box.toggled.connect(self.refill)
        return box


class HintedTree(QTreeWidget):
    def __init__(self, headers: Iterable[str] = ()) -> None:
        super().__init__()
        self.hint = ""
        self.setHeaderLabels(titles := list(headers))
        self.setHeaderHidden(not titles)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setIndentation(14)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_hint(self, self.hint)
