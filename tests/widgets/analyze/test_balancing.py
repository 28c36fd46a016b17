from model.schema.balance import Balance, MetricGoal, NumberRange
from tests.balancing import walker
from widgets.changes.change_list import ChangeCard
from widgets.forms.editor import FieldEditor


def open_balance(d):
    d.document.replace(walker(), None, None)
    d.tab(d.window.tabs, "Analyze")
    d.tab(d.window.analyze.tabs.tabBar(), "Balance")
    d.window.analyze.bar.workers.setValue(1)
    return d.window.analyze.balance


def editor(page, name):
    return next(each for each in page.findChildren(FieldEditor) if each.path[-1] == name and each.isVisible())


def test_goals_are_stated_by_mouse_and_what_is_found_is_applied_as_one_step(designer):
    d = designer
    page = open_balance(d)
    d.click(page.search)
    assert "Add a goal" in page.summary.text() and not page.job.is_running
    d.click(editor(page, "goals").adder)
    d.pick(editor(page, "metric").box, "Distance")
    d.type(editor(page, "value").box, "3")
    d.click(editor(page, "ranges").adder)
    d.click(editor(page, "path").chooser)
    d.type(d.dialog().picker.search, "mind speed")
    assert d.project.scenarios[0].balance.ranges == (NumberRange(path="archetypes.mind.speed", low=0.5, high=2),)
    d.type(editor(page, "high").box, "8")
    d.type(editor(page, "budget").box, "40")
    before = d.project
    d.click(page.search)
    assert page.cancel.isVisible() and not page.search.isEnabled()
    d.qtbot.waitUntil(lambda: not page.job.is_running and not page.changes.is_busy, timeout=120_000)
    d.settle()
    assert page.headline.text() == "The goal is reached." and len(page.plot.points) > 5
    assert d.project is before
    (card,) = page.findChildren(ChangeCard)
    assert "1 m/s → 3.3" in card.text.text() and not card.revert.isVisible()
    d.window.resize(960, 540)
    d.settle()
    for each in (page.headline, page.apply, page.plot.viewport()):
        assert each.visibleRegion().boundingRect() == each.rect()
    d.window.commands["dark"].trigger()
    d.settle()
    assert page.plot.backgroundBrush().color().lightness() < 100
    d.click(page.apply)
    assert 2.9 < d.project.archetypes[0].speed < 3.5 and not page.apply.isEnabled()
    d.document.undo()
    assert d.project == before and page.apply.isEnabled()


def test_cancelling_leaves_nothing_to_apply(designer):
    d = designer
    page = open_balance(d)
    ranges = (NumberRange(path="archetypes.mind.speed", low=1, high=5),)
    d.document.set(("scenarios", 0, "balance"), Balance(goals=(MetricGoal(metric="distance"),), ranges=ranges))
    d.click(page.search)
    d.click(page.cancel)
    d.qtbot.waitUntil(lambda: not page.job.is_occupied, timeout=60_000)
    assert "Cancelled" in page.summary.text() and page.search.isEnabled() and not page.apply.isVisible()
