import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QMessageBox

from model.formats.project_file import dumps, load
from model.schema import edits
from model.schema.base import LINK
from model.schema.paths import get, put
from model.schema.project import COLLECTIONS, Project
from model.schema.specs import parts, specs_of
from projects import EXAMPLES
from tests.widgets.designer import LEFT, cells
from widgets.design.behavior.aim import AIM_FIELDS
from widgets.design.new_consideration import SHAPES
from widgets.forms.editor import FieldEditor
from widgets.forms.fold import Fold
from widgets.forms.form import ModelForm

CURVE = ("behaviors", 0, "considerations", 1, "curve")


@pytest.mark.parametrize(
    "shape",
    [
        "Falls",
        "Rises late",
        "Rises early",
        "Switches on",
        "Sweet spot",
        "Rises at both ends",
        "Up, then down",
        "All or nothing",
        "Drawn by hand",
    ],
)
def test_every_handle_shapes_its_curve_and_one_drag_is_one_undo_step(designer, shape):
    d = designer
    d.open("first-steps")
    d.choose(d.page.considerations.settings.shape.box, "More shapes", shape)
    plot = d.page.considerations.plot
    for place, handle in enumerate(list(plot.handles)):
        x = handle.x + (0.06 if handle.x < 0.5 else -0.06)
        y = handle.y + (0.15 if handle.y < 0.5 else -0.15)
        d.drag(plot.viewport(), plot.pixel_of(handle.x, handle.y), plot.pixel_of(x, y))
        assert get(d.project, CURVE) != SHAPES[shape]
        moved = plot.handles[place]
        assert abs(complex(moved.x - x, moved.y - y)) < abs(complex(handle.x - x, handle.y - y)) + 0.02
        d.press("Ctrl+Z")
        assert get(d.project, CURVE) == SHAPES[shape]


def test_double_clicking_adds_and_removes_a_point(designer):
    d = designer
    d.open("first-steps")
    d.click(d.page.considerations.settings.more.toggle)
    d.pick(d.page.considerations.settings.findChild(ModelForm).kind, "Points")
    plot = d.page.considerations.plot
    for count in (6, 5):
        QTest.mouseDClick(plot.viewport(), LEFT, pos=plot.pixel_of(0.8, 0.2).toPoint())
        assert len(get(d.project, CURVE).points) == count


def test_a_value_typed_and_not_left_is_saved(designer, tmp_path):
    d = designer
    d.open("first-steps")
    d.document.save(tmp_path / "p.mindbench.json")
    d.type(d.field("weight").box, "2.5", enter=False)
    d.press("Ctrl+S")
    assert load(tmp_path / "p.mindbench.json").behaviors[0].weight == 2.5


def test_a_value_typed_and_not_left_goes_to_its_own_item_when_another_is_picked(designer):
    d = designer
    d.open("first-steps")
    d.type(d.field("weight").box, "7", enter=False)
    tree = d.design.outline.tree
    d.click(tree.viewport(), tree.visualItemRect(d.design.outline.groups["behaviors"].child(1)).center())
    assert ([behavior.weight for behavior in d.project.behaviors[:2]], d.page.path) == ([7, 0.8], ("behaviors", 1))


def test_a_decimal_comma_on_a_german_system(designer):
    QLocale.setDefault(QLocale("de_DE"))
    designer.open("first-steps")
    designer.type(designer.field("weight").box, "0,5")
    assert (designer.field("weight").box.text(), '"weight": 0.5,' in dumps(designer.project)) == ("0,5", True)


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [("weight", "1,000", "not a number"), ("weight", "nan", "finite"), ("rank", "1.5", "whole number")],
)
def test_a_bad_value_is_refused_beside_its_field(designer, field, typed, words):
    d = designer
    d.open("first-steps")
    d.click(d.page.more.toggle)
    shown = d.field(field).box.text()
    d.type(d.field(field).box, typed)
    assert (d.field(field).box.text(), d.document.is_modified) == (shown, False)
    assert any(words in label.text() and label.isVisible() for label in d.page.findChildren(QLabel))


def test_the_wheel_changes_no_value(designer):
    d = designer
    d.open("heist", "archetypes", 0)
    for widget in (*d.page.findChildren(QComboBox), *d.page.findChildren(QLineEdit)):
        widget.setFocus()
        turn = QWheelEvent(
            QPointF(5, 5),
            QPointF(5, 5),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, turn)
    d.document.flush()
    assert not d.document.is_modified


def test_dragging_an_agent_is_one_undo_step_and_closing_then_asks_to_save(designer):
    d = designer
    d.open("first-steps", "scenarios", 0)
    canvas = d.page.map
    d.drag(canvas, canvas.to_screen(3.5 + 7.5j), canvas.to_screen(6 + 12j))
    assert (d.project.scenarios[0].entities[0].position, d.document.undo_stack.count()) == (
        pytest.approx((6, 12), abs=0.11),
        1,
    )
    with d.answering(QMessageBox.StandardButton.Cancel):
        d.window.close()
    assert d.window.isVisible() and d.window.isWindowModified()
    d.press("Ctrl+Z")
    assert not d.window.isWindowModified()


def test_painting_heights_and_erasing_and_resizing_terrain(designer):
    d = designer
    d.open("first-steps", "scenarios", 0)
    d.choose(d.page.tools["paint"], "Height", "Level 3")
    d.click_map(d.page.map, 1.5, 0.5)
    d.choose(d.page.tools["paint"], "Open ground")
    d.click_map(d.page.map, 6.5, 4.5)
    d.type(next(line for line in d.page.findChildren(QLineEdit) if line.text() == "22"), "9")
    terrain = d.project.scenarios[0].terrain
    assert (terrain.heights[0], terrain.rows[4]) == ("030000000", ".......#.")


def test_changing_an_id_rewrites_formulas_and_undoes_whole(designer):
    d = designer
    d.open("first-steps", "properties", 0)
    before = dumps(d.project)
    d.type(d.field("id").box, "breath")
    assert "self.breath" in dumps(d.project) and '"stamina"' not in dumps(d.project)
    d.press("Ctrl+Z")
    assert dumps(d.project) == before
    d.window.commands["redo"].trigger()
    assert d.field("id").box.text() == "breath"


def test_deleting_says_what_depends_on_it_and_a_problem_jumps_to_its_place(designer):
    d = designer
    d.open("first-steps", "properties", 0)
    d.design.outline.tree.setFocus()
    with d.answering(QMessageBox.StandardButton.Cancel):
        d.press("Del")
    assert len(d.project.properties) == 1
    with d.answering(QMessageBox.StandardButton.Yes):
        d.press("Del")
    problems = d.design.problems
    d.qtbot.waitUntil(lambda: problems.model().rowCount() == 3)
    row = [place for _kind, place, _message, _fix in cells(problems.model())].index(
        "Chase › Steps 1 › Effects of this step 1 › Property"
    )
    problems.scrollTo(problems.model().index(row, 1))
    d.click(problems.viewport(), problems.visualRect(problems.model().index(row, 1)).center())
    assert d.field("behaviors", 0, "steps", 0, "effects", 0, "property").box.currentText() == "stamina (missing)"


def test_steps_are_reordered_and_removed(designer):
    d = designer
    d.open("first-steps")
    d.click(d.button(d.card("steps", 0), "Move later"))
    assert [step.kind for step in d.project.behaviors[0].steps] == ["say", "move_to"]
    d.click(d.button(d.card("steps", 0), "Remove"))
    assert d.card("steps", 0).summary.text().startswith("Move to")


def test_a_condition_switches_between_nested_rows_and_formula_text(designer):
    d = designer
    d.open("zombies", "behaviors", 1, "locks", 0)
    lock = d.field("locks", 0, "condition")
    d.choose(d.button(lock, "Condition"), "Group: none of")
    d.choose(
        [each for each in lock.findChildren(type(lock.switch)) if each.text() == "Condition"][-1],
        "Keys",
        "Holds the key Scent",
    )
    d.click(lock.switch)
    assert lock.box.text() == 'self.health < 45 and not (has_key("scent"))'
    d.type(lock.box, "time > 1 or in_view(target)")
    d.click(lock.switch)
    assert [box.currentText() for box in lock.findChildren(QComboBox)] == ["Any of", "is above", "is true"]


def every_kind_of_part(project, path):
    """Fills each list below a path with one part of every kind, and switches on whatever is optional."""
    for name, spec in specs_of(type(get(project, path))).items():
        if spec.shape == "model" and get(project, (*path, name)) is None:
            needed = {"file": "level.tmx"} if name == "level" else {}
            project = put(project, (*path, name), spec.classes[0](**needed))
        if spec.hint.editor == LINK:
            continue
        for place, kind in enumerate(
            spec.element.classes if spec.shape == "list" and (len(path) < 3 or path[-1] == 0) else ()
        ):
            if not (name == "knowledge_types" or get(project, (*path, name))[place:]):
                project = edits.append(project, (*path, name), edits.new_part(project, (*path, name), kind))
                project = every_kind_of_part(project, (*path, name, place))
    return project


def test_every_field_of_every_kind_of_part_has_an_editor_with_a_tooltip(designer):
    d = designer
    project = every_kind_of_part(Project(), ())
    d.document.replace(project, None, ())
    places = [(), *((name, place) for name in COLLECTIONS for place in range(len(getattr(project, name))))]
    edited = set()
    for selection in [*places, ("scenarios", 0, "entities", 0), ("scenarios", 0, "routes", 0)]:
        d.document.select(selection)
        d.settle()
        if selection[:1] == ("behaviors",):
            d.click(d.page.more.toggle)
            edited |= {(*selection, name) for name in (*AIM_FIELDS, "places") if d.page.aim.box.toolTip()}
        while folded := [fold for fold in d.page.findChildren(Fold) if not fold.is_open]:
            for fold in folded:
                fold.set_open(True)
        edited |= {editor.path for editor in d.page.findChildren(FieldEditor) if editor.toolTip() or editor.spans_form}
    drawn = {
        *COLLECTIONS,
        "considerations",
        "curve",
        "cooldown",
        "entities",
        "routes",
        "legend",
        "rows",
        "heights",
        "phases",
        "drawn_at",
    }
    specs = [(path, spec) for path, part in parts(project) for spec in specs_of(type(part)).values()]
    wanted = {(*path, spec.name) for path, spec in specs if spec.hint.editor != LINK}
    # Effects of rules and events apply at once, so they have no moment to choose.
    wanted = {path for path in wanted if path[-1] != "when" or path[0] == "behaviors"}
    # A level comes from the import dialog, and has no form.
    wanted = {path for path in wanted if path[:3] != ("scenarios", 0, "level")}
    assert len(wanted) > 700
    assert {path for path in wanted - edited if path[-1] not in drawn} == set()
    assert not d.document.is_modified


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_page_of_an_example_fits_a_small_screen_and_changes_nothing(designer, name):
    d = designer
    d.open(name)
    for selection in [
        (),
        *((each, place) for each in COLLECTIONS for place in range(min(2, len(getattr(d.project, each))))),
    ]:
        d.document.select(selection)
        d.settle()
        assert d.window.minimumSizeHint().width() <= 1366 and d.window.minimumSizeHint().height() <= 700
    assert not d.document.is_modified


def test_names_are_never_read_as_markup(designer):
    d = designer
    d.open("first-steps", "archetypes", 0)
    d.type(d.field("name").box, "<b>R&D</b>")
    labels = [label for label in d.window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels and all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    assert "&lt;b&gt;" in d.design.outline.groups["archetypes"].child(0).toolTip(0)
