"""Constants, shared considerations and variants, with the mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox, QToolButton

from model.checking.gates import limit_of
from model.checking.problems import find_problems
from model.schema.curves import StepCurve
from model.schema.effects import AddToProperty
from model.schema.paths import put
from model.schema.reuse import sharing
from model.schema.reuse.values import make_constant
from model.schema.reuse.variants import behaviors_for
from tests.building import number
from tests.model.schema.reusing import FLEE_RANGE, SHOOT_RANGE, path, set_number, squad, value
from tests.widgets.designer import cells
from widgets.fix_button import FixButton
from widgets.forms.sentence_editor import SentenceEditor

CLOSES = [("behaviors", 0, "considerations", 0), ("behaviors", 1, "considerations", 0)]
VETERANS_WEIGHT = "archetypes.veteran.behaviors.shoot.weight"


def begin(d, made, *selection):
    d.document.replace(made, None, selection)
    d.settle()


def name_it(d, name):
    line = d.dialog().findChild(QLineEdit)
    QTest.keyClicks(line, name)
    QTest.keyClick(line, Qt.Key.Key_Return)
    d.settle()


def test_a_range_becomes_a_constant_that_another_is_tied_to_and_then_untied_from(designer):
    d = designer
    begin(d, squad(), "behaviors", 0)
    d.choose(d.field("high").mark.link, "Make this a constant…")
    name_it(d, "Weapon range")
    d.document.select(("behaviors", 1))
    d.settle()
    d.choose(d.field("high").mark.link, "Tie to", "Weapon range: 10 m")
    assert d.field("high").mark.link.text() == "Weapon range"
    d.type(d.field("high").box, "12")
    assert (d.project.constants[0].value, value(d.project, SHOOT_RANGE)) == (12, 12)
    d.choose(d.field("high").mark.link, "Untie")
    d.document.select(("constants", 0))
    d.settle()
    d.type(d.field("value").box, "6")
    assert (value(d.project, SHOOT_RANGE), value(d.project, FLEE_RANGE)) == (6, 12)
    assert cells(d.page.usages.source) == [["Shoot › Is close › To"]]
    for _step in range(5):
        d.document.undo()
    assert d.project == squad()


def test_the_limit_of_an_only_if_becomes_a_constant_and_stays_where_it_was(designer):
    d = designer
    begin(d, put(squad(), (*CLOSES[0], "curve"), StepCurve(threshold=0.6, below=1, above=0)), *CLOSES[0])
    d.choose(d.field("threshold").mark.link, "Make this a constant…")
    name_it(d, "Weapon range")
    assert (d.project.constants[0].value, d.project.constants[0].unit) == (6, "m")
    d.type(d.field("threshold").box, "4")
    assert (d.project.constants[0].value, limit_of(d.project.behaviors[0].considerations[0])) == (4, 4)
    assert not any("turns it round" in each.message for each in find_problems(d.project))
    d.type(d.field("threshold").box, "-2")
    assert any("“Weapon range” is below 0" in each.message for each in find_problems(d.project))


def test_a_number_in_a_sentence_becomes_a_constant_with_the_sign_that_the_sentence_shows(designer):
    d = designer
    hit = AddToProperty(property="health", amount="-15")
    begin(d, put(squad(properties=[number("health")]), ("behaviors", 0, "effects"), (hit,)), "behaviors", 0)
    sentence = d.card("effects", 0).findChild(SentenceEditor)
    d.click(sentence, sentence.box_of("amount").center())
    d.choose(sentence.box.findChild(QToolButton), "Make this a constant…")
    name_it(d, "Damage")
    assert (d.project.constants[0].value, d.project.behaviors[0].effects[0].amount) == (15, "-damage")


def test_problems_offers_to_share_and_a_use_says_with_whom_until_it_is_detached(designer):
    d = designer
    made = squad()
    begin(d, put(put(made, ("archetypes",), made.archetypes[:2]), ("terrain_types",), ()), "behaviors", 0)
    assert (d.document.problems, len(d.document.offers)) == ([], 1)
    d.click(d.design.problems.findChild(FixButton).button)
    note = d.page.considerations.settings.sharing
    assert note.text.isVisible() and note.text.text().startswith("Shared with “Flee”.")
    plot = d.page.considerations.plot
    d.drag(plot.viewport(), plot.pixel_of(0, 1), plot.pixel_of(0, 0.5))
    assert d.project.behaviors[1].considerations[0].curve.y_shift == pytest.approx(0.5, abs=0.03)
    d.click(note.detacher)
    d.type(d.field("high").box, "3")
    assert (value(d.project, SHOOT_RANGE), value(d.project, FLEE_RANGE)) == (3, 10)
    d.choose(d.page.shared_adder.button, "Is close")
    assert [each.shared for each in d.project.behaviors[0].considerations] == [None, "close"]


def test_a_shared_consideration_is_edited_and_handed_out_on_its_own_page(designer):
    d = designer
    begin(d, sharing.share(squad(), CLOSES), "shared_considerations", 0)
    d.type(d.field("high").box, "7")
    d.choose(d.page.chooser, "Shoot")
    assert (d.project.behaviors[0].considerations, value(d.project, FLEE_RANGE)) == ((), 7)
    assert d.page.users.text() == "Used by “Flee”."


def test_a_new_variant_overrides_and_reverts_its_own_values_and_its_behaviors(designer):
    d = designer
    begin(d, squad(), "archetypes", 0)
    d.click(d.page.brancher)
    d.type(d.field(3, "name").box, "Coward")
    blank = d.project
    assert not d.field("speed").mark.revert.isVisible()
    d.type(d.field("speed").box, "3")
    d.tick(d.field("keeps_apart").box)
    own = d.page.own.body
    d.pick(own.behavior, "Flee")
    d.type(d.field("weight").box, "2")
    d.drag(own.plot.viewport(), own.plot.pixel_of(0, 1), own.plot.pixel_of(0, 0.8))
    flee = behaviors_for(d.project, "coward")[1]
    assert (flee.weight, flee.considerations[0].curve.y_shift) == (2, pytest.approx(0.8, abs=0.03))
    assert d.project.behaviors == blank.behaviors and d.project.archetypes[3].overridden == ("speed", "keeps_apart")
    assert [line[0].id for line in d.design.preview.bars.lines if line[2]] == ["flee"]
    assert "Flee › Weight 2: Coward's own" in d.design.preview.origins.text()
    assert "Revert to Rifleman's, 2." in d.field("speed").mark.revert.button.toolTip().replace("&#x27;", "'")
    d.click(d.field("speed").mark.revert.button)
    d.click(d.button(d.field("keeps_apart").parentWidget(), "Revert"))
    d.click(d.button(own, "Revert the curve"))
    d.click(d.button(d.page.overrides, "Revert Flee › Weight 2"))
    assert d.project == blank


def test_deleting_a_parent_flattens_its_variants(designer):
    d = designer
    begin(d, set_number(set_number(squad(), VETERANS_WEIGHT, 2), "archetypes.veteran.speed", 3), "archetypes", 1)
    with d.answering(QMessageBox.StandardButton.Yes):
        d.design.commands.actions["Delete"].trigger()
    hero = d.project.archetypes[1]
    assert (hero.id, hero.parent, hero.speed, behaviors_for(d.project, "hero")[0].weight) == ("hero", None, 3, 2)


def test_a_run_shows_where_values_come_from_and_asks_once_whose_an_edit_is(designer):
    d = designer
    made = set_number(squad(), VETERANS_WEIGHT, 0.4)
    begin(d, make_constant(made, path(made, SHOOT_RANGE), "Weapon range"), "behaviors", 0)
    d.run()
    d.watch("vet")
    shoot = next(row for row in d.simulate.scores.tree.source.rows if row.title.startswith("Shoot"))
    lines = [(row.title.strip(), row.value) for row in shoot.children]
    assert {("Weight · Veteran's own", "0.40"), ("↳ To 10 m · Tied to Weapon range", "")} <= set(lines)
    d.panel("Why not")
    d.pick(d.simulate.why_not.behavior, "Shoot")
    d.shown()
    assert "Weight 0.4: Veteran's own." in d.simulate.why_not.answer.text()
    d.click(d.simulate.why_not.tune)
    tune = d.simulate.tune
    assert tune.question.text().startswith("Veteran is a variant of Rifleman.") and not tune.plot.isVisible()
    d.click(d.button(tune, "Only Veteran"))
    d.type(tune.weight.findChild(QLineEdit), "3")
    assert d.shown().update_decision.winner.behavior.id == "shoot"
    assert (value(d.project, VETERANS_WEIGHT), d.project.behaviors[0].weight) == (3, 1)
    d.pick(tune.whose, "Rifleman and its variants")
    d.drag(tune.plot.viewport(), tune.plot.pixel_of(0, 1), tune.plot.pixel_of(0, 0.5))
    assert d.project.behaviors[0].considerations[0].curve.y_shift < 0.7
    d.simulate.scores.tree.opened.emit("flee", None)
    assert d.document.selection == ("behaviors", 1)
