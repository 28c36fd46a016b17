"""Teach and Ask me, with the mouse."""

from model.schema.paths import get, put
from model.schema.protection import is_protected, with_protection
from model.situations.verdicts import verdicts
from tests.model.tuning.teaching import EAT, diner, household, wishing
from widgets.changes.parts import CurvePicture
from widgets.simulate.panels.corrections import Corrections
from widgets.situations.count import SituationCount
from widgets.teach.questions import ChangedDecisionsDialog
from widgets.teach.sampler import Sampler


def opened(d, made, name="Teach"):
    d.document.replace(made, None, ("situations",))
    d.settle()
    d.click(d.button(d.page, name))
    return finished(d, d.dialog())


def finished(d, dialog):
    d.qtbot.waitUntil(lambda: not dialog.work.is_busy, timeout=60_000)
    d.settle()
    return dialog


def holds(d):
    return [each.holds for each in verdicts(d.project)]


def test_a_proposal_is_applied_in_one_undo_step(designer):
    made = wishing(household("self.hunger"), ("bo", "should", "nap"))
    dialog = opened(designer, made)
    assert len(dialog.cards) == 3 and "other decisions" in dialog.cards[0].effect.text()
    designer.click(dialog.cards[1].apply)
    assert holds(designer) == [True]
    designer.document.undo()
    assert designer.project == made


def test_the_tutorial_goes_round_the_loop(designer):
    d = designer
    d.open("shooter")
    d.run()
    d.seek(34)
    assert d.simulate.scores.tree.source.rows[0].context.behavior.id == "take_cover"
    d.choose(d.window.findChild(Corrections).should, "Shoot", "Any target")
    count = d.window.findChild(SituationCount)
    d.qtbot.waitUntil(lambda: count.holds is False, timeout=60_000)
    d.click(count)
    d.click(d.button(d.page, "Teach"))
    dialog = d.dialog()
    d.qtbot.waitUntil(lambda: bool(dialog.cards), timeout=60_000)
    d.settle()
    (first, _second, _third) = dialog.cards
    assert first.proposal.changes[0].text == "Take cover › Is hurt: end of range 70 → 56"
    assert len(first.findChildren(CurvePicture)) == 2
    d.click(first.apply)
    d.run()
    assert d.simulate.scores.tree.source.rows[0].context.behavior.id == "shoot"


def test_locking_or_confining_makes_it_look_again(designer):
    d = designer
    dialog = opened(d, wishing(diner(scenario={"duration": 0.3}), ("me", "should", "nap")))
    d.click(d.button(dialog.cards[0], "Lock this number, and look again"))
    assert is_protected(d.project, EAT)
    assert [each.proposal.changes[0].path_text for each in finished(d, dialog).cards] == ["behaviors.nap.weight"]
    d.choose(dialog.scope, "eat")
    assert "locked" in finished(d, dialog).obstacles[0].message.text() and not dialog.cards
    d.choose(dialog.locked, "Unlock eat › Weight")
    d.click(finished(d, dialog).cards[0].apply)
    assert get(d.project, EAT) == 0.76


def test_a_lock_does_not_play_the_scenarios_again_but_another_weight_does():
    sampler = Sampler()
    made = diner(scenario={"duration": 0.3})
    versions = (made, with_protection(made, EAT, True), put(made, EAT, 2.0))
    (first, locked, other) = (sampler.sample(each, {}, lambda *_: None).decisions for each in versions)
    assert locked is first and other is not first


def test_a_changed_decision_is_kept_and_then_respected(designer):
    d = designer
    dialog = opened(d, wishing(household("self.hunger"), ("al", "should", "eat")))
    d.click(dialog.cards[0].browse)
    browser = dialog.findChild(ChangedDecisionsDialog)
    assert browser.rows.count() == len(dialog.cards[0].proposal.changed)
    assert browser.question.buttons[0].text() == "As now: nap"
    d.click(browser.question.buttons[0])
    browser.reject()
    assert "contradict" in finished(d, dialog).obstacles[0].message.text()
    d.click(dialog.obstacles[0].go)
    assert d.document.selection == ("situations", 0)


def test_the_input_that_tells_a_contradiction_apart_is_added(designer):
    dialog = opened(designer, wishing(household(), ("al", "should", "nap"), ("cy", "should", "eat")))
    designer.click(dialog.obstacles[0].add)
    assert finished(designer, dialog).headline.text() == "Every situation holds already."
    assert holds(designer) == [True, True]
    dialog.reject()


def test_it_can_be_cancelled(designer):
    d = designer
    made = wishing(household("self.hunger", scenario={"duration": 60}), ("bo", "should", "nap"))
    d.document.replace(made, None, ("situations",))
    d.settle()
    d.click(d.button(d.page, "Teach"))
    dialog = d.dialog()
    d.qtbot.waitUntil(lambda: bool(dialog.cards), timeout=60_000)
    d.click(dialog.work.cancel)
    assert not dialog.work.is_busy and "Cancelled" in dialog.work.status.text()
    d.click(dialog.cards[0].apply)
    assert holds(d) == [True]


def test_each_answer_to_ask_me_becomes_a_situation(designer):
    d = designer
    dialog = opened(d, household("self.hunger"), "Ask me")
    assert "What should bo do?" in dialog.question.text.text()
    assert dialog.question.facts.text() == "bo: hunger 0.6"
    d.click(dialog.question.buttons[1])
    d.click(dialog.skip)
    d.click(dialog.question.buttons[0])
    assert [each.name for each in d.project.situations] == ["bo should nap", "cy should eat"]
    assert holds(d) == [False, True] and "2 situations kept" in dialog.note.text()
    dialog.reject()


def test_ask_me_is_within_reach_before_there_is_any_situation(designer):
    d = designer
    d.document.replace(household("self.hunger"), None, EAT[:2])
    d.settle()
    tree = d.design.outline.tree
    row = d.design.outline.groups["situations"]
    tree.scrollToItem(row)
    d.click(tree.viewport(), tree.visualItemRect(row).center())
    assert tree.selectedItems() == [row]
    d.click(d.button(d.page, "Ask me"))
    dialog = finished(d, d.dialog())
    assert dialog.question.buttons
    dialog.reject()


def test_a_number_is_locked_from_its_mark(designer):
    d = designer
    d.document.replace(diner(), None, EAT[:2])
    d.settle()
    d.choose(d.field("weight").mark.link, "Lock")
    assert is_protected(d.project, EAT) and "Locked" in d.field("weight").mark.link.toolTip()
    d.choose(d.field("weight").mark.link, "Unlock")
    assert d.project == diner()
