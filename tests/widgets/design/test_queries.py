from PySide6.QtWidgets import QDialog

from tests.building import Play, behavior, do
from tests.model.formula.test_queries import field
from widgets.forms.phrase_menu import BUILD_A_QUERY, QueryChip


def start(d, made, *selection):
    d.document.replace(made, None, selection)
    d.settle()


def chips(within):
    return [each for each in within.findChildren(QueryChip) if each.isVisible()]


def type_in(d, line, text):
    line.selectAll()
    d.qtbot.keyClicks(line, text)


def test_an_input_is_built_from_menus_and_edited_again(designer):
    d = designer
    start(d, field(behavior("look", "time")), "inputs", 0)
    editor = d.field("formula")
    d.choose(editor.picker, BUILD_A_QUERY)
    dialog = d.dialog()
    d.tick(dialog.in_view)
    d.choose(d.button(dialog, "Condition"), "Its properties", "Its health")
    d.click(dialog.ok)
    text = "count(e for e in known where is_enemy(e) and distance(e) <= 8 and in_view(e) and e.health < 50)"
    (chip,) = chips(editor)
    assert d.project.inputs[0].formula == text
    assert chip.words.text() == "The number of enemies in view within 8 m (where its health is below 50)"
    assert not editor.box.isVisible()
    d.click(editor.switch)
    assert editor.box.isVisible() and editor.box.text() == text

    d.click(chip)
    dialog = d.dialog()
    assert (dialog.side.currentText(), dialog.distance.text(), dialog.in_view.isChecked()) == ("enemies", "8", True)
    type_in(d, dialog.distance, "near")
    assert not dialog.ok.isEnabled() and "number of metres" in dialog.fault.text()
    type_in(d, dialog.distance, "12 m")
    d.pick(dialog.origin, "the target")
    d.click(dialog.ok)
    assert d.project.inputs[0].formula == text.replace("distance(e) <= 8", "distance(target, e) <= 12")
    d.document.undo()
    assert d.project.inputs[0].formula == text


def test_an_outcome_with_no_self_names_a_faction_and_a_point(designer):
    d = designer
    start(d, field(behavior("look"), outcomes=[{"id": "over"}]), "scenarios", 0, "outcomes", 0, "condition")
    d.document.revealed.emit()
    d.settle()
    d.choose(d.button(d.field("condition"), "Condition"), BUILD_A_QUERY)
    dialog = d.dialog()
    d.pick(dialog.measure, "Whether there are any")
    d.pick(dialog.side, "members of Blue team")
    d.tick(dialog.is_near)
    type_in(d, dialog.across, "16")
    d.click(dialog.ok)
    assert [chip.words.text() for chip in chips(d.page)] == ["There are members of Blue team within 8 m of (16, 0)"]
    assert len(Play(d.project).to(1).events("outcome")) == 1


def test_a_lock_compares_two_queries(designer):
    d = designer
    made = field(behavior("flee", lock="count(x for x in known where is_enemy(x) and in_view(x)) > 9"))
    start(d, made, "behaviors", 0, "locks", 0, "condition")
    editor = d.field("locks", 0, "condition")
    d.choose(d.button(editor, "Choose from a list"), BUILD_A_QUERY)
    d.pick(d.dialog().side, "allies")
    d.click(d.dialog().ok)
    d.click(chips(editor)[0])
    d.tick(d.dialog().in_view)
    d.click(d.dialog().ok)
    assert d.project.behaviors[0].locks[0].condition == (
        "count(x for x in known where is_enemy(x)) > count(e for e in known where is_ally(e) and distance(e) <= 8)"
    )


def test_a_step_goes_to_the_weakest_and_a_query_within_an_amount_is_edited_alone(designer):
    d = designer
    hurt = do("add", property="health", amount="-5 * count(e for e in known)")
    start(d, field(behavior("hunt", steps=[do("move_to")], effects=[hurt])), "behaviors", 0, "steps", 0, "place")
    d.choose(d.field("steps", 0, "place").picker, BUILD_A_QUERY)
    assert d.dialog().measure.findText("The number of") == -1
    d.pick(d.dialog().measure, "The weakest of")
    d.click(d.dialog().ok)
    assert d.project.behaviors[0].steps[0].place == "best(-e.health for e in known where is_enemy(e))"
    assert "the enemy with the least health" in d.card("steps", 0).summary.text()

    d.document.reveal(("behaviors", 0, "effects", 0, "amount"))
    d.settle()
    d.click(chips(d.field("effects", 0, "amount"))[0])
    d.pick(d.dialog().kind, "Wolf")
    d.click(d.dialog().ok)
    assert d.project.behaviors[0].effects[0].amount == '-5 * count(e for e in known where is_a(e, "wolf"))'
    assert not any(each.isVisible() for each in d.window.findChildren(QDialog))


def test_a_consideration_counts_nearby_enemies_with_nothing_typed_and_its_input_keeps_its_name_true(designer):
    d = designer
    start(d, field(behavior("flee")), "behaviors", 0)
    d.click(d.page.considerations.adder)
    adding = d.dialog()
    d.click(adding.builder)
    building = adding.findChild(QDialog)
    d.tick(building.in_view)
    d.click(building.ok)
    d.click(adding.add)
    (read,) = d.project.inputs
    assert (read.name, read.low, read.high) == ("Number of enemies in view within 8 m", 0, 5)
    assert Play(d.project).context("flee")["considerations"][0]["raw"] == 2

    d.document.select(("inputs", 0))
    d.settle()
    d.click(chips(d.page)[0])
    d.pick(d.dialog().side, "allies")
    d.click(d.dialog().ok)
    assert d.project.inputs[0].name == "Number of allies in view within 8 m"
