from PySide6.QtTest import QTest

from tests.building import behavior, project
from tests.widgets.designer import LEFT


def with_strays(d):
    made = project(
        [behavior(name) for name in ("used", "a", "b")], mind={"does": ["used"]}, minds={"other": {"does": []}}
    )
    d.document.replace(made.model_copy(update={"terrain_types": ()}), None, ("behaviors", 0))
    d.settle()


def test_a_fix_is_one_click_and_one_undo_step(designer):
    d = designer
    with_strays(d)
    before = d.project
    fix = d.button(d.design.problems, "Add it to the set “mind”")
    d.click(fix)
    assert d.project.behavior_sets[0].behaviors == ("used", "a")
    assert d.document.undo_stack.undoText() == "Add it to the set “mind”"
    d.document.undo()
    assert d.project == before


def test_another_fix_is_chosen_from_under_the_field(designer):
    d = designer
    with_strays(d)
    d.document.select(("behavior_sets", 1))
    d.document.set(("archetypes", 1, "sets"), ())
    d.document.check()
    d.settle()
    d.choose(d.button(d.page, "Other fixes"), "Give it to “mind”")
    assert d.project.archetypes[0].sets == ("mind", "other")


def test_a_fix_for_a_problem_that_has_just_gone_does_nothing(designer):
    d = designer
    with_strays(d)
    fix = d.button(d.design.problems, "Add it to the set “mind”")
    d.document.set(("behavior_sets", 1, "behaviors"), ("a",))
    edited = d.project
    QTest.mouseClick(fix, LEFT)
    assert d.project == edited
