"""The balance table, by mouse and keyboard."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from model.schema.project import Project
from tests.model.table.sample import cell, squad
from tests.widgets.designer import LEFT


class Table:
    """Cells go by the names of their rows and columns."""

    def __init__(self, designer):
        self.designer = designer
        designer.press("Ctrl+T")
        self.page = designer.page
        self.grid = self.page.grid
        self.source = self.grid.source

    @property
    def names(self):
        return [self.source.row(row).title for row in range(self.source.rowCount())]

    def place(self, title):
        return [column.title for column in self.source.sheet.columns].index(title)

    def index(self, name, title):
        return self.source.index(self.names.index(name), self.place(title))

    def column(self, title):
        return [self.source.index(row, self.place(title)).data() for row in range(self.source.rowCount())]

    def click(self, name, title, modifier=Qt.KeyboardModifier.NoModifier):
        self.grid.scrollTo(self.index(name, title))
        QTest.mouseClick(self.grid.viewport(), LEFT, modifier, self.grid.visualRect(self.index(name, title)).center())

    def select(self, first, last):
        self.click(*first)
        self.click(*last, Qt.KeyboardModifier.ShiftModifier)

    def click_header(self, header, section, twice=False):
        along = header.sectionViewportPosition(section) + 12
        at = QPoint(along, 8) if header is self.grid.horizontalHeader() else QPoint(20, along)
        QTest.mouseClick(header.viewport(), LEFT, pos=at)
        if twice:
            QTest.mouseDClick(header.viewport(), LEFT, pos=at)
        self.designer.settle()

    def type(self, text, then=Qt.Key.Key_Return):
        self.designer.window.activateWindow()
        self.designer.settle()
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
        if then:
            QTest.keyClick(QApplication.focusWidget(), then)
        self.designer.settle()

    def view(self, title):
        self.designer.tab(self.page.tabs, title)

    @property
    def refusal(self):
        return self.grid.note.text() if self.grid.note.isVisible() else ""


@pytest.fixture
def table(designer):
    designer.document.replace(squad(), None, ())
    return Table(designer)


def test_typing_moves_on_like_a_spreadsheet_and_each_edit_is_one_step(designer, table):
    table.click("Shoot", "Weight")
    table.type("2")
    table.type("-3", Qt.Key.Key_Tab)
    table.type("4", Qt.Key.Key_Down)
    table.type("9", Qt.Key.Key_Escape)
    assert (table.column("Weight"), table.column("Rank")) == (["2", "-3", "-0.25", "1.125"], ["0", "4", "0", "0"])
    table.click_header(table.grid.horizontalHeader(), 0)
    for typed, shown in [
        ("*1.1", ["2.2", "-3.3", "-0.275", "1.2375"]),
        ("+5", ["7", "2", "4.75", "6.125"]),
        ("-=1", ["1", "-4", "-1.25", "0.125"]),
        ("-50%", ["1", "-1.5", "-0.125", "0.5625"]),
        ("0,5", ["0.5"] * 4),
        ("pause", ["3"] * 4),
    ]:
        table.type(typed)
        assert table.column("Weight") == shown
        designer.press("Ctrl+Z")
        assert table.column("Weight") == ["2", "-3", "-0.25", "1.125"]
    table.click("Guard", "Weight")
    table.type("8", then=None)
    designer.document.flush()
    assert designer.project.behaviors[3].weight == 8


def test_a_refusal_is_explained_at_its_cell_and_changes_nothing(designer, table):
    table.select(("Shoot", "Cooldown (s)"), ("Flee", "Cooldown (s)"))
    table.type("-=1")
    assert table.refusal == "Not changed. It cannot be -1. It must be at least 0."
    box = table.grid.visualRect(table.index("Shoot", "Cooldown (s)"))
    assert table.grid.note.pos() - box.topRight() == QPoint(2, 0)
    table.click("Flee", "Weight")
    assert table.refusal == ""
    table.type("/0", Qt.Key.Key_Down)
    assert "divided by zero" in table.refusal
    table.type("1,500")
    assert "two numbers" in table.refusal and table.grid.currentIndex() == table.index("=Rest()", "Weight")
    assert designer.document.undo_stack.count() == 0


def test_sorting_and_searching_hold_still_under_an_edit(designer, table):
    table.click_header(table.grid.horizontalHeader(), 0, twice=True)
    in_order = ["=Rest()", "Flee", "Guard", "Shoot"]
    assert table.names == in_order
    table.click("=Rest()", "Weight")
    table.type("50")
    assert (table.names, table.column("Weight")[0]) == (in_order, "50")
    designer.press("Ctrl+Z")
    designer.press("Ctrl+Shift+Z")
    assert (table.names, table.column("Weight")[0]) == (in_order, "50")
    designer.type(table.page.search, "weight > 1.2")
    assert table.names == ["Shoot", "=Rest()"]
    table.type("0")
    assert table.column("Weight") == ["0", "50"]
    table.click_header(table.grid.verticalHeader(), 1, twice=True)
    assert designer.document.selection == ("behaviors", 2)
    designer.press("Ctrl+T")
    assert designer.page is table.page and table.names == ["Shoot", "=Rest()"]


def test_copy_paste_and_fill_down(designer, table):
    clipboard = QGuiApplication.clipboard()
    table.select(("Flee", "Weight"), ("=Rest()", "Rank"))
    designer.press("Ctrl+C")
    assert clipboard.text() == "0.333333333333333\t0\n-0.25\t0\n"
    designer.press("Ctrl+V")
    assert designer.document.undo_stack.count() == 0
    designer.press("Ctrl+Shift+C")
    assert clipboard.text().splitlines()[::2] == ["Behavior\tWeight\tRank", "'=Rest()\t-0.25\t0"]
    clipboard.setText("Behavior\tRank\r\n'=Rest()\t7\r\nShoot\t8\r\n")
    designer.press("Ctrl+V")
    assert table.column("Rank") == ["8", "0", "7", "0"]
    clipboard.setText("0,5\t1\r\n+2\t\r\n")
    table.click("Flee", "Weight")
    designer.press("Ctrl+V")
    assert (table.column("Weight")[1:3], table.column("Rank")[1:3]) == (["0.5", "2"], ["1", "7"])
    table.click("Guard", "Weight")
    designer.press("Ctrl+V")
    assert "does not fit" in table.refusal
    table.select(("Shoot", "Weight"), ("Guard", "Rank"))
    designer.press("Ctrl+D")
    assert (table.column("Weight"), table.column("Rank")) == (["1.5"] * 4, ["8"] * 4)
    table.click("Guard", "Cooldown (s)")
    designer.press("Ctrl+D")
    assert designer.project.behaviors[3].ties == {"cooldown.duration": "pause"}
    assert designer.document.undo_stack.count() == 4
    QLocale.setDefault(QLocale("de_DE"))
    table.view("Archetypes")
    table.click("Reach (m)", "Rifleman")
    designer.press("Ctrl+C")
    assert clipboard.text() == "0,3\n"


def test_variants_types_and_what_is_shared(designer, table):
    table.view("Archetypes")
    table.select(("Speed (m/s)", "Rifleman"), ("Speed (m/s)", "Veteran"))
    table.type("*2")
    assert cell(designer.project, "archetypes.veteran.speed")[0:5:4] == (4, "inherited")
    table.click("Shoot › Weight", "Veteran")
    table.type("+1")
    designer.pick(table.page.scope, "Only overrides")
    assert table.names == ["Reach (m)", "Shoot › Weight", "Flee › Weight"]
    assert (table.column("Rifleman"), table.column("Veteran")) == (["0.3", "1.5", "0.333333"], ["1", "2.5", "0.1"])
    table.click_header(table.grid.horizontalHeader(), 1)
    designer.press("Del")
    assert table.column("Veteran") == table.column("Rifleman")
    assert (designer.project.archetypes[1].overridden, designer.project.archetypes[1].overrides) == ((), ())
    table.view("Entity types")
    table.click("Soldier", "Health")
    table.type("80")
    table.type("500")
    assert "runs from 0 to 100" in table.refusal and table.column("Health") == ["80", "80"]
    table.click("Soldier", "Brave")
    table.type("TRUE", Qt.Key.Key_Tab)
    table.type("elite")
    table.type("2")
    assert "one of: Raw, Elite" in table.refusal
    assert [dict(each.values) for each in designer.project.types] == [
        {"ammo": 12, "brave": True, "grade": "Elite", "health": 80},
        {},
    ]
    table.view("Considerations")
    table.click("Shoot › Is close", "To")
    table.type("6")
    assert table.column("To") == ["6", "6", "10", "10"]
    table.select(("Flee › Bent", "To"), ("Guard › Near", "To"))
    designer.click(designer.button(table.page, "Make a constant"))
    designer.dialog().setTextValue("Far")
    designer.dialog().accept()
    table.view("Constants")
    table.click("Far", "Value")
    table.type("12")
    table.view("Considerations")
    assert table.column("To") == ["6", "6", "12", "12"]


def test_a_run_brings_time_and_wins(designer, qtbot):
    designer.open("first-steps")
    table = Table(designer)
    assert "Play a run" in table.page.status.text()
    designer.run()
    snapshot = designer.seek(40)
    designer.press("Ctrl+T")
    qtbot.waitUntil(lambda: "4.0 s" in table.page.status.text(), timeout=60_000)
    spans = snapshot.timeline.spans[: snapshot.timeline.span_count]
    lived = 41 * len({span.agent for span in spans})
    ends = [
        min((it.tick for it in spans if it.agent == span.agent and it.tick > span.tick), default=41) for span in spans
    ]
    for place, behavior in enumerate(designer.project.behaviors):
        ticks = [end - span.tick for span, end in zip(spans, ends, strict=True) if span.behavior == behavior.id]
        assert table.source.cell(place, table.place("Time")).number == pytest.approx(100 * sum(ticks) / lived)
        assert table.column("Won")[place] == str(len(ticks))


def test_the_round_trip_shows_its_changes_first(designer, table, tmp_path, qtbot):
    file = tmp_path / "numbers.csv"
    with designer.answering(file):
        designer.choose(table.page.files, "Save every number as CSV…")
    written = file.read_text("utf-8-sig").replace('"Speed",2,"m/s","",', '"Speed",3,"m/s","",')
    file.write_text(written.replace('"Shoot","Weight",1.5', '"Shoot","Weight",1-May'), "utf-8")
    with designer.answering(file):
        designer.choose(table.page.files, "Apply a CSV file…")
    dialog = designer.dialog()
    qtbot.waitUntil(lambda: "'1-May' is a date" in dialog.notes.toPlainText())
    assert not dialog.confirm.isEnabled()
    file.write_text(written.replace('"Shoot","Weight",1.5', '"Shoot","Weight",2'), "utf-8")
    designer.click(dialog.again)
    qtbot.waitUntil(dialog.confirm.isEnabled)
    texts = [each.text for each in dialog.changes.changes]
    assert (texts[0], texts[-1]) == ("Rifleman: speed 2 m/s → 3 m/s", "Shoot: weight 1.5 → 2")
    designer.settle()
    designer.click(designer.button(dialog, "Revert this change"))
    qtbot.waitUntil(dialog.confirm.isEnabled)
    assert designer.project == squad()
    designer.click(dialog.confirm)
    assert (table.column("Weight")[0], designer.project.archetypes) == ("2", squad().archetypes)
    assert designer.document.undo_stack.count() == 1


def test_every_view_of_an_empty_project_says_what_to_do(designer):
    designer.document.replace(Project(), None, None)
    table = Table(designer)
    for title in ("Behaviors", "Considerations", "Archetypes", "Entity types", "Constants"):
        table.view(title)
        assert table.names == [] and table.source.sheet.when_empty
        designer.click(designer.button(table.page, "Fill down"))
        assert table.refusal == "Select some cells first."


def test_a_cell_is_copied_and_pasted_with_the_mouse_alone(designer):
    designer.open("first-steps")
    designer.document.set(("behaviors", 0, "weight"), 1.75)
    table = Table(designer)
    for name, command in zip(table.names[:2], ("Copy", "Paste"), strict=True):
        table.click(name, "Weight")
        designer.choose(table.page.clipboard, command)
    assert designer.project.behaviors[1].weight == 1.75
