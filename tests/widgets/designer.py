"""Drives the window with clicks and keys, as a person would."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QScrollArea

from widgets.design.outline_rows import RARE_SECTIONS, SECTIONS
from widgets.forms.cards import Card
from widgets.forms.editor import FieldEditor
from widgets.forms.fold import Fold

LEFT = Qt.MouseButton.LeftButton


class Designer:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.document = window.document
        self.design = window.design
        self.simulate = window.simulate

    @property
    def project(self):
        return self.document.project

    @property
    def page(self):
        return self.design.page

    def settle(self):
        for _ in range(3):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, name, *selection):
        self.window.commands[name].trigger()
        if selection:
            self.document.select(selection)
        self.settle()

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        QTest.mouseClick(widget, LEFT, pos=QPointF(at or widget.rect().center()).toPoint())
        self.settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start.toPoint())
        for step in range(1, 6):
            QTest.mouseMove(widget, (start + (end - start) * step / 5).toPoint())
        QTest.mouseRelease(widget, LEFT, pos=end.toPoint())
        self.settle()

    def press(self, keys):
        self.window.activateWindow()
        self.settle()
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def button(self, within, name):
        return next(
            each for each in within.findChildren(QAbstractButton) if each.isVisible() and each.accessibleName() == name
        )

    def choose(self, button, *titles, at=None):
        """Opens a button's menu and follows the titles through it."""
        self.click(button, at)
        menu = QApplication.activePopupWidget()
        for title in titles:
            action = next((each for each in menu.actions() if each.text() == title), None)
            assert action, f"no {title!r} in {[each.text() for each in menu.actions()]}"
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu() if title != titles[-1] else None
        self.settle()

    def pick(self, combo, text):
        self.click(combo)
        row = combo.findText(text)
        assert row >= 0, [combo.itemText(place) for place in range(combo.count())]
        combo.view().setCurrentIndex(combo.model().index(row, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, line, text, enter=True):
        self.window.activateWindow()
        self.click(line)
        line.selectAll()
        QTest.keyClick(line, Qt.Key.Key_Delete)
        QTest.keyClicks(line, text)
        if enter:
            QTest.keyClick(line, Qt.Key.Key_Return)
        self.settle()

    def field(self, *ending):
        """The visible editor whose path ends so."""
        found = [
            each
            for each in self.page.findChildren(FieldEditor)
            if each.path[-len(ending) :] == ending and each.isVisible()
        ]
        assert found, f"no editor for {ending}"
        return found[0]

    def card(self, *ending):
        return next(
            each for each in self.page.findChildren(Card) if each.path[-len(ending) :] == ending and each.isVisible()
        )

    def unfold(self, *ending):
        """Opens the form of a card."""
        self.click(self.card(*ending).fold.toggle)

    def open_section(self, title):
        """Unfolds a section of the page, unless it is open."""
        for fold in self.page.findChildren(Fold):
            if fold.isVisible() and fold.toggle.text() == title and not fold.is_open:
                self.click(fold.toggle)

    def say(self, card, field, *titles, typing=None):
        """Clicks a word in a card's sentence, then follows titles through its menu, or types over it."""
        sentence = card.summary
        self.window.activateWindow()
        self.choose(sentence, *titles, at=sentence.box_of(field).center())
        if typing is not None:
            QTest.keyClicks(sentence.box, typing)
            QTest.keyClick(sentence.box, Qt.Key.Key_Return)
            self.settle()

    def tick(self, box):
        self.click(box, QPointF(7, box.height() / 2))

    def new(self, kind, name):
        under = [title for title in RARE_SECTIONS if kind in [each.noun for each in SECTIONS[title]]]
        self.choose(self.design.outline.adder, *under, kind)
        if kind == "Behavior":
            self.click(self.dialog().blank)
        self.type(self.field(*self.document.selection[:2], "name").box, name)

    def tab(self, bar, title):
        self.click(bar, bar.tabRect([bar.tabText(place) for place in range(bar.count())].index(title)).center())

    def panel(self, title):
        """Brings up a panel under the maps, by its tab or else from under the plus."""
        front = next(each for each in self.simulate.docks.values() if not each.plus.visibleRegion().isEmpty())
        if self.simulate.docks[title].isHidden():
            self.choose(front.plus, title)
        else:
            self.tab(front.tabs, title)

    def dialog(self):
        self.settle()
        return next(each for each in self.window.findChildren(QDialog) if each.isVisible())

    def click_item(self, view, text):
        (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly)
        self.click(view.viewport(), view.visualItemRect(item).center())

    def consider(self, what, shape=None):
        self.click(self.page.considerations.adder)
        dialog = self.dialog()
        QTest.keyClicks(dialog.picker.search, what)
        assert dialog.picker.current.text == what
        if shape:
            self.click_item(dialog.gallery, shape)
        self.click(dialog.add)

    def click_map(self, canvas, x, y):
        self.click(canvas, canvas.to_screen(complex(x, y)))

    def run(self):
        self.tab(self.window.tabs, "Simulate")
        return self.shown()

    def shown(self):
        self.qtbot.waitUntil(lambda: not self.simulate.player.is_busy, timeout=120_000)
        self.settle()
        return self.simulate.player.snapshot

    def seek(self, tick):
        self.simulate.transport.playhead.setValue(tick)
        return self.shown()

    def watch(self, name):
        self.pick(self.simulate.maps.right_choice, f"What {name} believes")
        return self.shown()

    def message(self):
        """Reads the open message, and dismisses it."""
        (box,) = [each for each in self.window.findChildren(QMessageBox) if each.isVisible()]
        text = box.text()
        self.click(box.button(QMessageBox.StandardButton.Ok))
        return text

    @contextmanager
    def answering(self, *answers):
        """Answers the modal dialogs that open meanwhile, each with a path or a standard button."""
        left = list(answers)
        timer = QTimer(interval=10)

        def answer():
            dialog = QApplication.activeModalWidget()
            if left and isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(left.pop(0)))
                dialog.accept()
            elif left and isinstance(dialog, QMessageBox):
                QTest.mouseClick(dialog.button(left.pop(0)) or dialog.buttons()[-1], LEFT)

        timer.timeout.connect(answer)
        timer.start()
        yield
        timer.stop()
        self.settle()
        assert left == []


def cells(model, parent=None):
    """The text of every row of an item model, or of those under one row."""
    under = [parent] if parent is not None else []
    return [
        [model.index(row, column, *under).data() for column in range(model.columnCount())]
        for row in range(model.rowCount(*under))
    ]
