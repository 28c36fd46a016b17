"""F1: the manual, at the place for whatever is in hand."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

from widgets.help.manual import Topic
from widgets.help.viewer import ManualWindow
from widgets.help.widget_topics import topic_at

KEY = "F1"
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class ContextHelp(QObject):
    """Opens the manual for a window, and for each of its dialogs."""

    def __init__(self, window: QWidget, workspace: Callable[[], QWidget]) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._serve_dialog)

    def explain(self) -> None:
        self._open(topic_at(QApplication.focusWidget(), self._workspace()))

    def open_manual(self) -> None:
        self._open(Topic("window"))

    def _open(self, topic: Topic) -> None:
        # A modal dialog blocks every window but its own children.
        owner = QApplication.activeModalWidget() or self._window
        (owner.findChild(ManualWindow, options=_DIRECT) or ManualWindow(owner)).open_at(topic)

    def _serve_dialog(self, _old: QWidget | None, new: QWidget | None) -> None:
        """The window's own shortcuts do not reach into its dialogs."""
        dialog = new.window() if new else None
        if not isinstance(dialog, QDialog) or isinstance(dialog, QFileDialog | QMessageBox):
            return
        if not dialog.findChild(QShortcut, KEY, _DIRECT):
            shortcut = QShortcut(QKeySequence(KEY), dialog)
            shortcut.setObjectName(KEY)
            shortcut.activated.connect(self.explain)
