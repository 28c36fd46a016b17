"""Uses the window at random. Input goes in at the top-level window, so focus, grabs and modality are real."""

import random
import shutil
import time
from collections import Counter, deque
from functools import cache

from PySide6.QtCore import QEvent, QPoint, Qt, QThread, QTimer
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDockWidget,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from model.formats.project_file import SUFFIX
from model.schema.base import Item
from model.schema.specs import parts
from projects import EXAMPLES, example_path
from projects.library import KITS
from tests.building import DATA
from widgets.analyze.runs_bar import RunsBar
from widgets.common import scroll_to
from widgets.document import OVERVIEW
from widgets.help.viewer import ManualWindow

Mouse = Qt.MouseButton
Held = Qt.KeyboardModifier
KEYS = [
    *("Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown", "Tab", "Shift+Tab", "Return", "Esc", "Space"),
    *("Backspace", "Del", "F2", ".", ",", "Ctrl+A", "Ctrl+C", "Ctrl+X", "Ctrl+V", "Ctrl+D", "Ctrl+R", "Ctrl+Space"),
    *("Ctrl+Z", "Ctrl+Shift+Z", "Alt+Up", "Alt+Down", "Shift+F12"),
]
TEXTS = [
    *("", " ", "0", "1", "2", "7", "-1", "0.5", "0,25", "1e-9", "1e308", "-1e308", "nan", "99999999999", "1, 2, 3"),
    *("a", "guard", "self", "target", "true", "1 / 0", "distance(target)", "self.", "dist", "((", "'", "a b#1"),
    *("<b>&amp;%1{0}", "игра 遊 🎲", "long " * 30),
]
LAST_TICK = 12
"""A seek beyond this is given up for a nearer one, which keeps the time for the window."""
CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTabBar)


def _takes_input(widget):
    """Standard controls, the insides of lists, and pictures that handle the mouse themselves."""
    return _is_active(type(widget)) or widget.objectName() == "qt_scrollarea_viewport"


@cache
def _is_active(kind):
    handlers = (kind.mousePressEvent, kind.mouseMoveEvent, kind.mouseReleaseEvent)
    return issubclass(kind, CONTROLS) or any(hasattr(handler, "__code__") for handler in handlers)


def _on_show(parent):
    for each in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        # Qt parks a panel whose tab is not in front outside the window.
        if each.isVisible() and not (isinstance(each, QDockWidget) and each.visibleRegion().isEmpty()):
            yield each
            yield from _on_show(each)


class Monkey:
    def __init__(self, window, folder, seed):
        self.window = window
        self.document = window.document
        self.player = window.simulate.player
        self.seed = seed
        self.count = 0
        self.random = random.Random()
        self.done = Counter()
        self.trail = deque(maxlen=25)
        self._level = 0
        self._fence_in(folder)
        self._habits = {
            self.click: 30,
            self.double_click: 4,
            self.right_click: 3,
            self.drag: 10,
            self.hover: 4,
            self.wheel: 3,
            self.key: 12,
            self.type: 12,
            self.command: 4,
            self.undo: 4,
            self.redo: 2,
            self.select: 3,
            self.switch: 2,
            self.transport: 4,
            self.panel: 2,
            self.resize: 0.3,
        }

    def _fence_in(self, folder):
        """It gets a folder of its own, and cannot quit, start many processes or name another machine."""
        folder.mkdir()
        shutil.copy(example_path("first-steps"), folder / f"old{SUFFIX}")
        shutil.copy(DATA / "curvature/broken/text_in_number.xml", folder / "old.xml")
        (folder / "plugin.py").write_text("", encoding="utf-8")
        (folder / "junk.json").write_text("{", encoding="utf-8")
        self._files = [*sorted(folder.iterdir()), folder / f"new{SUFFIX}"]
        self.window._settings.setValue("folder", str(folder))
        self.window.commands["quit"].setEnabled(False)
        # It would type addresses of its own, and listen there.
        self.window.link_bar.more.setEnabled(False)
        for bar in self.window.findChildren(RunsBar):
            bar.workers.setValue(1)
            bar.workers.setEnabled(False)
            bar.scheduler.setEnabled(False)

    def act(self):
        # A generator for each action, so that one that goes differently does not change all the later ones.
        self.count += 1
        self.random = random.Random(f"{self.seed}/{self.count}")
        outer = self._level
        self._level = QThread.currentThread().loopLevel()
        # A modal dialog does not return until it is answered, so the answer has to come from inside it.
        nudge = QTimer(interval=1)
        nudge.timeout.connect(self._act_if_blocked)
        nudge.start()
        try:
            habit = self._choose_habit()
            self.done[habit.__name__] += 1
            self.trail.append(f"{self.count} {habit.__name__}")
            habit()
            self.settle()
        finally:
            nudge.stop()
            self._level = outer

    def _act_if_blocked(self):
        if QThread.currentThread().loopLevel() > self._level:
            self.act()

    def _choose_habit(self):
        popup = QApplication.activePopupWidget()
        dialog = QApplication.activeModalWidget()
        if popup:
            return self.dismiss if self.random.random() < 0.15 else self.pick
        if isinstance(dialog, QFileDialog | QMessageBox | QColorDialog):
            return self.answer
        if dialog:
            return self.random.choice([self.dismiss, self.click, self.click, self.double_click, self.type, self.key])
        return self.random.choices(list(self._habits), list(self._habits.values()))[0]

    def settle(self):
        QApplication.processEvents()
        if self.player.tick > LAST_TICK:
            self.player.step(self.player.tick % LAST_TICK - self.player.tick)
        while self.player.is_busy and not self.player.is_playing:
            time.sleep(0.001)
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def dismiss_all(self):
        while QApplication.activePopupWidget() or QApplication.activeModalWidget():
            self.dismiss()
            self.settle()
        for manual in self.window.findChildren(ManualWindow):
            manual.close()

    def _note(self, what):
        self.trail[-1] += f" {what}"

    def _target(self, kinds=QWidget):
        """A kind first and then one of that kind, or the many buttons would crowd out the one map."""
        within = QApplication.activeModalWidget() or self.window
        found = {}
        for each in _on_show(within):
            if isinstance(each, kinds) and each.isEnabled() and _takes_input(each):
                owner = each.parentWidget() if type(each) is QWidget else each
                found.setdefault(type(owner).__name__, []).append(each)
        if not found:
            return within
        # Plain abstract buttons close and float the panels.
        weights = {kind: 0.2 if kind == "QAbstractButton" else len(found[kind]) ** 0.5 for kind in sorted(found)}
        (kind,) = self.random.choices(list(weights), list(weights.values()))
        widget = self.random.choice(found[kind])
        if widget.visibleRegion().isEmpty():
            scroll_to(widget)
        self._note(f"{kind} {widget.accessibleName()!r}")
        return widget

    def _spot(self, widget):
        area = widget.visibleRegion().boundingRect()
        across = self.random.random()
        down = self.random.random()
        if isinstance(widget, QAbstractButton):
            across = 0.1
        elif isinstance(widget.parentWidget(), QAbstractItemView):
            down **= 2
        inside = area.topLeft() + QPoint(int(area.width() * across), int(area.height() * down))
        spots = self._things_on(widget)
        if spots and self.random.random() < 0.7:
            inside = self.random.choice(spots)
        return widget.mapTo(widget.window(), inside)

    def _things_on(self, widget):
        """Where the entities of a map are, since a blind click would seldom hit one."""
        if not hasattr(widget, "to_screen"):
            return []
        snapshot = getattr(widget, "snapshot", None)
        selection = self.document.selection or ()
        if snapshot:
            places = [marker.position for marker in snapshot.markers]
        elif selection[:1] == ("scenarios",) and len(selection) > 1:
            places = [complex(*each.position) for each in self.document.project.scenarios[selection[1]].entities]
        else:
            return []
        spots = [widget.to_screen(place) for place in places]
        return [spot.toPoint() for spot in spots if widget.rect().toRectF().contains(spot)]

    def _aim(self, kinds=QWidget):
        widget = self._target(kinds)
        widget.activateWindow()
        return widget.window().windowHandle(), self._spot(widget), widget

    def _modifier(self):
        return self.random.choice([Held.NoModifier] * 8 + [Held.ShiftModifier, Held.ControlModifier])

    def click(self):
        handle, spot, _widget = self._aim()
        QTest.mouseClick(handle, Mouse.LeftButton, self._modifier(), spot)

    def double_click(self):
        handle, spot, _widget = self._aim()
        QTest.mouseDClick(handle, Mouse.LeftButton, Held.NoModifier, spot)

    def right_click(self):
        handle, spot, _widget = self._aim()
        QTest.mouseClick(handle, Mouse.RightButton, Held.NoModifier, spot)

    def hover(self):
        handle, spot, _widget = self._aim()
        QTest.mouseMove(handle, spot)

    def wheel(self):
        handle, spot, _widget = self._aim()
        turn = QPoint(0, self.random.choice([-2400, -120, 120, 2400]))
        QTest.wheelEvent(handle, spot, turn, QPoint(), self._modifier())

    def drag(self):
        handle, start, widget = self._aim()
        end = self._spot(widget if self.random.random() < 0.7 else widget.window())
        button = self.random.choice([Mouse.LeftButton] * 5 + [Mouse.RightButton])
        held = self._modifier()
        interruption = self.random.choice([None] * 9 + ["Ctrl+Z", "Del", "Esc"])
        self._note(f"{start.toTuple()} {end.toTuple()} {interruption}")
        QTest.mousePress(handle, button, held, start)
        QTest.mouseMove(self._under_mouse(handle), (start + end) / 2)
        if interruption:
            self._press(interruption)
        QTest.mouseMove(self._under_mouse(handle), end)
        QTest.mouseRelease(self._under_mouse(handle), button, held, end)

    def _under_mouse(self, handle):
        """A dialog may close in the middle of a drag."""
        return handle if isValid(handle) else self.window.windowHandle()

    def _press(self, keys):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or QApplication.activeWindow()
        QTest.keySequence((top or self.window).windowHandle(), QKeySequence(keys))

    def key(self):
        self._note(keys := self.random.choice(KEYS))
        self._press(keys)

    def type(self):
        line = self._target((QLineEdit, QPlainTextEdit))
        if isinstance(line, QLineEdit | QPlainTextEdit):
            self._note(repr(text := self.random.choice(TEXTS)))
            line.activateWindow()
            line.setFocus()
            if self.random.random() < 0.8:
                line.selectAll()
            QTest.sendKeyEvent(QTest.KeyAction.Click, line, Qt.Key.Key_A, text, Held.NoModifier)
            if ending := self.random.choice(["Return", "Return", "Tab", ""]):
                self._press(ending)

    def pick(self):
        popup = QApplication.activePopupWidget()
        if isinstance(popup, QMenu):
            offered = [each for each in popup.actions() if each.isEnabled() and each.isVisible() and each.text()]
            if not offered:
                return self.dismiss()
            popup.setActiveAction(action := self.random.choice(offered))
            self._note(repr(action.text()))
            return QTest.keyClick(popup, Qt.Key.Key_Return)
        view = popup if isinstance(popup, QAbstractItemView) else popup.findChild(QAbstractItemView)
        if view is None or not view.model().rowCount():
            return self.dismiss()
        view.setCurrentIndex(view.model().index(self.random.randrange(view.model().rowCount()), 0))
        self._note(repr(view.currentIndex().data()))
        return QTest.keyClick(view, Qt.Key.Key_Return)

    def dismiss(self):
        (QApplication.activePopupWidget() or QApplication.activeModalWidget()).close()

    def answer(self):
        dialog = QApplication.activeModalWidget()
        self._note(repr(dialog.text()[:40] if isinstance(dialog, QMessageBox) else dialog.windowTitle()))
        if self.random.random() < 0.2:
            dialog.close()
        elif isinstance(dialog, QMessageBox):
            QTest.mouseClick(self.random.choice(dialog.buttons()), Mouse.LeftButton)
        elif isinstance(dialog, QColorDialog):
            dialog.setCurrentColor(QColor(self.random.randrange(2**24)))
            dialog.accept()
        else:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.random.choice(self._files)))
            dialog.accept()

    def command(self):
        """Commands that replace the project are rare, so that edits pile up."""
        rare = {*EXAMPLES, *KITS, "new", "open", "import", "guide", "light", "dark"}
        weights = {action: 0.15 if name in rare else 1 for name, action in self.window.commands.items()}
        weights |= dict.fromkeys(self.window.design.commands.actions.values(), 2)
        offered = [action for action in weights if action.isEnabled()]
        (action,) = self.random.choices(offered, [weights[each] for each in offered])
        self._note(repr(action.text()))
        action.trigger()

    def undo(self):
        for _ in range(self.random.choice([1, 1, 4])):
            self.window.commands["undo"].trigger()

    def redo(self):
        self.window.commands["redo"].trigger()

    def select(self):
        places = {"overview": [OVERVIEW], "project": [()]}
        for path, part in parts(self.document.project):
            if isinstance(part, Item):
                places.setdefault(path[0], []).append(path)
        kinds = [*places, *(kind for kind in ("behaviors", "scenarios") * 2 if kind in places)]
        self._note(path := self.random.choice(places[self.random.choice(kinds)]))
        self.document.reveal(path)

    def switch(self):
        self.window.commands[self.random.choice(["design", "simulate", "simulate", "analyze"])].trigger()

    def transport(self):
        if not self.window.simulate.isVisible():
            self.window.commands["simulate"].trigger()
        elif self.random.random() < 0.5:
            self.window.simulate.transport.playhead.setValue(self.random.randrange(LAST_TICK))
        else:
            self.window.activateWindow()
            self.window.simulate.maps.left.setFocus()
            self._press(self.random.choice(["Space", ".", ".", ",", "Ctrl+R"]))

    def panel(self):
        docks = [each for each in self.window.findChildren(QDockWidget) if each.parentWidget().isVisible()]
        if docks:
            dock = self.random.choice(docks)
            self._note(dock.objectName())
            dock.show()
            dock.raise_()

    def resize(self):
        self.window.resize(*self.random.choice([(1366, 740), (1366, 740), (1000, 600), (400, 300)]))
