"""Nothing is on show before it has a use, and what is on show fits a small screen."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.widgets.analyze.test_analyzing import finish, open_sweep
from widgets.forms.number_path import NumberPathEditor


def test_the_columns_of_scores_are_titled_only_while_a_behavior_is_unfolded(designer):
    d = designer
    d.open("first-steps")
    d.run()
    d.seek(4)
    tree = d.simulate.scores.tree

    def titles():
        return [tree.model().headerData(place, Qt.Orientation.Horizontal) for place in range(1, 6)]

    folded = ["", "", "", "", "Score"]
    assert titles() == folded
    for wanted in (["Raw", "Norm.", "Curve", "Resp.", "Comp."], folded):
        d.click(tree.viewport(), tree.visualRect(tree.model().index(0, 0)).center())
        d.seek(d.shown().tick + 1)
        assert titles() == wanted


def test_a_sweep_shows_advice_until_it_has_runs_and_they_go_with_their_project(designer):
    d = designer
    page = open_sweep(d, 1)
    d.document.set(("scenarios", 0, "sweep", "variations"), ())
    d.settle()
    results = (page.kind, page.measure, page.table, page.plot.getAxis("left"))
    (hint,) = [each for each in page.plot.getPlotItem().items if isinstance(each, pg.TextItem)]
    assert hint.toPlainText().endswith("Then choose Run.")
    assert not any(each.isVisible() for each in results)
    d.click(page.run)
    finish(d)
    assert all(each.isVisible() for each in results)
    assert page.table.isColumnHidden(1), "nothing was varied"
    assert "took" in d.window.analyze.bar.status.text()
    d.document.replace(d.project, None, ())
    assert d.window.analyze.bar.status.text() == ""


def test_check_all_waits_for_an_expectation(designer):
    d = designer
    d.open("first-steps")
    d.tab(d.window.tabs, "Analyze")
    check = d.window.analyze.expectations.run
    assert check.isEnabled()
    for place in range(len(d.project.scenarios)):
        d.document.set(("scenarios", place, "expectations"), ())
    d.settle()
    assert not check.isEnabled()


def test_the_numbers_to_vary_begin_with_the_weights_and_end_with_the_curves(designer):
    d = designer
    page = open_sweep(d, 1)
    d.click(d.button(page.forms, "Add"))
    d.click(page.forms.findChildren(NumberPathEditor)[-1].chooser)
    entries = d.dialog().picker.table.source.rows
    titles = [each.text for each in entries]
    weights = [f"{each.label()} › Weight" for each in d.project.behaviors]
    assert titles[: len(weights)] == weights and "› Curve ›" in titles[-1]
    assert "Chase › Cooldown" in titles
    assert entries[0].group == "now 1" and "not set" in [each.group for each in entries]


def test_the_menu_of_new_things_fits_a_small_screen(designer):
    designer.click(designer.design.outline.adder)
    assert QApplication.activePopupWidget().sizeHint().height() < 500
