"""A behavior, read and edited as a sentence."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from tests.building import Play, agent, behavior, do, number, project, thing
from widgets.forms.editor import FieldEditor

SHOOT = ("behaviors", 0)


def begin(d, *responses, **fields):
    entities = [agent("me"), thing("near", 2, type="crate"), thing("far", 9, type="crate"), thing("rock", 1)]
    made = project(
        [behavior("shoot", *responses, on="others", **fields)],
        entities,
        properties=[{**number("health", maximum=100), "name": "Health"}],
        types=[{"id": "crate", "name": "Crate"}],
    )
    d.document.replace(made, None, SHOOT)
    d.settle()


def chip_texts(d):
    return [chip.accessibleName() for chip in d.page.considerations.chips.chips.values()]


def scores(d):
    play = Play(d.project)
    return [play.context("shoot", target)["score"] for target in ("near", "far", "rock")]


def shown_fields(d):
    return {each.path[-1] for each in d.page.more.findChildren(FieldEditor) if each.isVisible()}


def test_a_chip_is_added_turned_round_softened_and_removed(designer):
    d = designer
    begin(d)
    editor = d.page.considerations
    d.choose(editor.chips.adder, "Of type Crate")
    assert (chip_texts(d), editor.cards, scores(d)) == (["Of type Crate"], {}, [1, 1, 0])
    d.choose(editor.chips.chips[0], "Turn round: Not of type Crate")
    assert (chip_texts(d), scores(d)) == (["Not of type Crate"], [0, 0, 1])
    d.choose(editor.chips.chips[0], "Make it a preference")
    assert (chip_texts(d), list(editor.cards), scores(d)) == ([], [0], [0.5, 0.5, 1])
    d.document.undo()
    d.settle()
    chip = editor.chips.chips[0]
    d.click(chip, chip.cross.center())
    assert d.page.value.considerations == ()
    assert not editor.plot.isVisible()


def test_a_limit_is_typed_in_the_inputs_own_unit(designer):
    d = designer
    begin(d)
    editor = d.page.considerations
    d.choose(editor.chips.adder, "A number is below…", "Distance to target")
    d.type(d.field("threshold").box, "1.5")
    assert (chip_texts(d), scores(d)) == (["Distance to target below 1.5 m"], [0, 0, 1])
    d.type(d.field("threshold").box, "40")
    assert (chip_texts(d), scores(d)) == (["Distance to target below 40 m"], [1, 1, 1])
    d.choose(editor.settings.shape.box, "The farther the better")
    assert (chip_texts(d), list(editor.cards)) == ([], [0])


def test_a_shot_is_written_in_its_sentence(designer):
    d = designer
    begin(d)
    d.choose(d.field("steps").adder, "Wait")
    d.say(d.card("steps", 0), "duration", typing="0.5")
    d.choose(d.field(*SHOOT, "effects").adder, "Take from a property")
    card = d.card("effects", 0)
    d.say(card, "property", "Health")
    d.say(card, "amount", typing="20")
    d.click(card.dice)
    QTest.keyClicks(card.summary.box, "60%")
    QTest.keyClick(card.summary.box, Qt.Key.Key_Return)
    assert card.number.text() + card.summary.text() == "2. With a chance of 60%, take 20 from the target's Health"
    shoot = d.page.value
    assert (shoot.steps[0].duration, shoot.effects[0].amount, shoot.effects[0].chance) == ("0.5", "-20", "0.6")
    d.say(card, "who", "The agent itself")
    assert card.summary.text().endswith("take 20 from my Health")
    assert d.document.undo_stack.count() == 8


def test_typing_over_a_word_can_be_cancelled_is_saved_unfinished_and_may_be_refused(designer):
    d = designer
    begin(d, steps=[do("move_to", within=2)])
    card = d.card("steps", 0)
    d.say(card, "within")
    QTest.keyClicks(card.summary.box, "7")
    QTest.keyClick(card.summary.box, Qt.Key.Key_Escape)
    assert (card.summary.box, d.document.is_modified) == (None, False)
    d.say(card, "within", typing="-3")
    assert "Not changed" in card.note.problems[0].message
    d.say(card, "within")
    QTest.keyClicks(card.summary.box, "4")
    d.document.flush()
    assert d.page.value.steps[0].within == 4


def test_a_property_is_made_from_the_sentence_that_needs_it(designer):
    d = designer
    begin(d, effects=[do("add")])
    d.say(d.card("effects", 0), "property", "New number…")
    d.dialog().setTextValue("Fear")
    d.dialog().accept()
    assert d.card("effects", 0).summary.text() == "Add 1 to the target's Fear"
    assert d.document.undo_stack.count() == 1


def test_more_shows_what_is_in_use_and_the_rest_on_a_click(designer):
    d = designer
    begin(d, rank=2, cooldown={"duration": 3})
    assert shown_fields(d) == {"rank", "duration"}
    d.type(d.field("rank").box, "0")
    assert "rank" in shown_fields(d)
    d.click(d.page.more.toggle)
    assert {"locks", "cycle", "mode", "enabled", "payload", "id", "notes"} < shown_fields(d)
    d.click(d.page.more.toggle)
    assert shown_fields(d) == {"duration"}
    d.document.reveal((*SHOOT, "retry_delay"))
    assert "retry_delay" in shown_fields(d)


def test_a_card_moves_past_the_next_card_and_not_just_past_a_chip(designer):
    d = designer
    begin(d, "distance(target)", "in_view(target)", "age(target)")
    d.click(d.button(d.page.considerations, "Move later"))
    assert [card.accessibleName() for card in d.page.considerations.cards.values()] == ["c2", "c0"]


def test_momentum_is_folded_on_the_archetype_and_reached_from_the_behavior(designer):
    d = designer
    begin(d)
    d.document.select(("archetypes", 0))
    d.settle()
    assert not any(each.path[-1] == "momentum" for each in d.page.findChildren(FieldEditor))
    d.document.select(SHOOT)
    d.settle()
    d.click(d.page.more.toggle)
    d.choose(d.page.more.momentum, "mind: ×1.25")
    assert d.field("momentum").box.text() == "1.25"


@pytest.mark.parametrize("size", [(960, 540), (1920, 1080)])
def test_the_page_fills_its_width_and_never_scrolls_sideways(designer, size):
    d = designer
    d.open("heist", *SHOOT)
    d.window.resize(*size)
    d.click(d.page.more.toggle)
    d.settle()
    editor = d.page.considerations
    assert editor.plot.isVisible() == (size[0] > 960)
    d.click(editor.cards[2])
    editor.settings.more.set_open(True)
    d.unfold("steps", 0)
    assert editor.plot.isVisible()
    assert d.page.findChild(QScrollArea).horizontalScrollBar().maximum() == 0
    assert d.page.considerations.width() > d.page.width() - 50
