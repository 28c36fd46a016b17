"""On a small screen, nothing that matters is cut off."""

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStylePainter

from widgets.common import Choice
from widgets.design.table.page import TABLE


@pytest.mark.parametrize("title", ["Knowledge", "Events", "Agents"])
def test_a_panel_under_the_maps_shows_six_rows_and_the_maps_are_still_taller(designer, title):
    d = designer
    d.open("heist")
    d.run()
    for _ in range(2):
        d.simulate.bring_up(title)
        d.settle()
        table = getattr(d.simulate, title.lower()).table
        assert table.viewport().height() >= 6 * table.verticalHeader().defaultSectionSize()
        assert d.simulate.maps.left.height() > 1.5 * table.height()
        d.window.commands["reset_layout"].trigger()


def test_no_page_makes_a_small_window_grow_and_a_fix_leaves_its_problem_room(designer, qtbot):
    d = designer
    d.open("shooter", "behaviors", 0)
    d.window.showNormal()
    d.window.resize(960, 540)
    d.settle()
    for page in (("scenarios", 0), ("archetypes", 0), TABLE, ("behaviors", 0)):
        d.document.select(page)
        d.settle()
        assert d.window.width() == 960, page
    d.document.set(("behavior_sets", 0, "behaviors"), d.project.behavior_sets[0].behaviors[1:])
    d.document.check()
    problems = d.design.problems
    qtbot.waitUntil(lambda: problems.columnWidth(3) > 0)
    assert problems.columnWidth(2) > problems.width() / 2


def test_a_panel_is_filtered_and_closed_from_its_title_bar(designer):
    d = designer
    panel = designer.simulate.knowledge
    d.open("heist")
    d.run()
    d.seek(34)
    d.type(panel.search, "thief position")
    assert [(belief.subject, belief.field) for belief in panel.table.source.rows] == [("thief", "position")]
    d.click(d.button(d.simulate.docks["Knowledge"].titleBarWidget(), "Close Knowledge"))
    assert not panel.isVisible()


@pytest.mark.parametrize("name", ["Health", "Time since target was seen", "Time since the target was last in my sight"])
def test_the_decision_map_writes_the_titles_of_its_axes_in_full(designer, monkeypatch, name):
    d = designer
    written = []

    class Noting(QPainter):
        def drawText(self, box, flags, text):
            written.append(text)
            assert self.fontMetrics().horizontalAdvance(text) <= box.width()

    d.open("first-steps", "behaviors", 0)
    for place in range(len(d.project.inputs)):
        d.document.set(("inputs", place, "name"), name)
    d.settle()
    monkeypatch.setattr("widgets.design.decision_map.QPainter", Noting)
    d.design.preview.map.grab()
    assert " ".join(written).count(name) == 2


def test_scores_gives_a_long_name_the_room_that_its_raw_value_leaves(designer):
    d = designer
    tree = designer.simulate.scores.tree
    d.open("first-steps")
    d.run()
    d.seek(4)
    tree.expand(tree.model().index(0, 0))
    stem = "i"
    while tree.fontMetrics().horizontalAdvance(stem) < tree.visualRect(tree.model().index(0, 0)).width():
        stem += "i"
    pictures = []
    for ending in ("Fox", "Hen"):
        d.document.set(("behaviors", 0, "considerations", 0, "name"), f"{stem} <b>{ending}")
        d.shown()
        pictures.append(tree.viewport().grab().toImage())
    assert pictures[0] != pictures[1]
    line = tree.model().index(0, 0, tree.model().index(0, 0))
    assert f"{stem} &lt;b&gt;Hen" in line.data(Qt.ItemDataRole.ToolTipRole)


def test_a_problem_under_a_field_takes_no_room_from_the_field(designer):
    d = designer
    d.open("heist", "inputs", 0)
    editor = d.field("formula")
    d.type(editor.box, "nonsense + 1")
    for act in (d.document.check, d.document.undo, d.document.check):
        act()
        d.settle()
        assert editor.height() >= editor.box.height()


def test_the_list_of_completions_stays_open_and_names_each_function_once(designer):
    d = designer
    hidden = []

    class Watcher(QObject):
        def eventFilter(self, _watched, event):
            hidden.append(event.type() == QEvent.Type.Hide)
            return False

    d.open("heist", "inputs", 0)
    box = d.field("formula").box
    d.type(box, "d", enter=False)
    popup = box.completer.popup()
    watcher = Watcher()
    popup.installEventFilter(watcher)
    QTest.keyClicks(popup, "ist")
    popup.removeEventFilter(watcher)
    line = popup.model().index(0, 0).data()
    assert line == "distance(target)   —  From centre to centre, in a straight line."
    assert popup.fontMetrics().horizontalAdvance(line) < popup.viewport().width() and not any(hidden)
    QTest.keyClick(popup, Qt.Key.Key_Tab)
    assert box.text() == "distance("


def test_the_large_dialogs_keep_their_buttons_on_a_small_screen(designer):
    d = designer
    d.open("shooter", "behaviors", 0)
    d.window.showNormal()
    d.window.resize(960, 540)
    d.settle()
    for open_it in (
        d.window.commands["export"].trigger,
        d.page.considerations.adder.click,
        d.window.recipes.open_gallery,
    ):
        open_it()
        dialog = d.dialog()
        assert dialog.width() <= 940 and dialog.height() <= 510, dialog.windowTitle()
        dialog.reject()


def test_a_drop_down_ends_a_text_that_is_too_long_with_an_ellipsis(qtbot, monkeypatch):
    written = []

    class Noting(QStylePainter):
        def drawControl(self, element, option):
            written.append(option.currentText)

    monkeypatch.setattr("widgets.common.QStylePainter", Noting)
    choice = Choice()
    qtbot.addWidget(choice)
    choice.show_options([(1, "What Red Brute 1 believes")], 1)
    for width in (400, 120):
        choice.setFixedWidth(width)
        choice.grab()
    assert written[0] == "What Red Brute 1 believes"
    assert written[-1].startswith("What") and written[-1].endswith("…")
