"""Scores folds a behavior's many targets, and every one of them can still be reached."""

from tests.building import agent, behavior, project, thing
from tests.widgets.designer import cells


def click_row(designer, *places):
    tree = designer.simulate.scores.tree
    index = tree.rootIndex()
    for place in places:
        index = tree.model().index(place % tree.model().rowCount(index), 0, index)
    tree.scrollTo(index)
    designer.click(tree.viewport(), tree.visualRect(index).center())
    designer.shown()


def titles(designer, *places):
    """Of the rows under one, which must be unfolded."""
    tree = designer.simulate.scores.tree
    index = tree.rootIndex()
    for place in places:
        index = tree.model().index(place % tree.model().rowCount(index), 0, index)
        assert tree.isExpanded(index)
    return [row[0] for row in cells(tree.model(), index)]


def test_the_last_of_hundreds_of_contexts_is_reached(designer):
    things = [thing(f"thing_{place}", place + 1) for place in range(150)]
    made = project(
        [behavior("visit", "1 / distance(target)", on="others")], [agent("me"), *things], mind={"omniscient": True}
    )
    designer.window.document.replace(made, None, None)
    last = designer.run().contexts[-1]
    assert titles(designer) == ["visit → thing_0"]
    click_row(designer, 0)
    assert titles(designer, 0)[-2:] == ["→ thing_10", "139 more…"]
    click_row(designer, 0, -1)
    assert titles(designer, 0)[-1] == "39 more…"
    designer.simulate.matrix.picked.emit(last)
    designer.shown()
    assert len([title for title in titles(designer, 0) if title.startswith("→")]) == 149
    assert titles(designer, 0)[-1] == "→ thing_149" and titles(designer, 0, -1)[1] == "Weight"


def test_targets_fold_by_reason_stay_unfolded_and_are_pinned_from_a_button(designer):
    d = designer
    made = project(
        [behavior("hit", "is_enemy(target)", on="others"), behavior("rest", 0.1)],
        [agent("me"), *(thing(f"rock_{place}", place + 1) for place in range(3))],
        mind={"omniscient": True},
    )
    d.document.replace(made, None, None)
    d.run()
    assert titles(d) == ["rest", "hit"]
    click_row(d, 1)
    assert titles(d, 1) == ["3 are not an enemy"]
    click_row(d, 1, 0)
    click_row(d, 1, 0, 2)
    d.seek(3)
    assert titles(d, 1, 0) == ["→ rock_0", "→ rock_1", "→ rock_2"]
    assert titles(d, 1, 0, 2)[-1].startswith("Ruled out: zeroed by")
    d.choose(d.simulate.scores.corrections.should, "As an expectation of the whole run", "hit → rock_2")
    (pinned,) = d.project.scenarios[0].expectations
    assert (pinned.behavior, pinned.target, pinned.time) == ("hit", "rock_2", 0.3)
    d.click(d.simulate.scores.why_not)
    assert d.simulate.why_not.answer.isVisible() and "zeroed by" in d.simulate.why_not.answer.text()
