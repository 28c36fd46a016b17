"""What the window says is in a designer's words."""

import re

from PySide6.QtWidgets import QLabel

from widgets.forms.cards import Card


def test_no_step_or_effect_in_last_stand_is_summed_up_as_a_formula(designer):
    d = designer
    summaries = []
    d.open("last-stand")
    for place in range(len(d.project.behaviors)):
        d.document.select(("behaviors", place))
        d.settle()
        summaries += [card.summary.text() for card in d.page.findChildren(Card)]
    assert any(
        text.startswith("Keep 0 to my faction's rally radius ÷ 2 m from my faction's rally point") for text in summaries
    )
    assert [text for text in summaries if re.search(r"\w\(|\w\.[a-z]|_", text)] == []


def test_only_one_card_of_the_welcome_page_says_where_to_start(designer):
    texts = [each.text() for each in designer.design.welcome.findChildren(QLabel)]
    assert [text for text in texts if " here" in text] == ["New here? Make your first behavior"]


def test_knowing_the_truth_sends_a_guard_to_a_hidden_thief_and_does_not_have_it_give_chase(designer):
    d = designer
    d.open("heist")
    d.run()
    d.seek(131)
    d.watch("Guard 1")
    said = d.simulate.scores.hindsight.text()
    assert said == "Knowing the truth, it would have chosen Check last sighting → Thief. It does not know of Thief."


def test_an_outcome_names_a_faction_and_reads_a_flag_as_a_state(designer):
    designer.open("heist")
    designer.tab(designer.window.tabs, "Analyze")
    designer.tab(designer.window.analyze.tabs.tabBar(), "Sweep")
    said = " ".join(card.summary.text() for card in designer.window.analyze.sweeps.forms.findChildren(Card))
    assert "and the side Thieves is wiped out" in said and "and I am caught" in said
