import pytest

from model.experiments.playing import play_together
from model.formats.project_file import save
from model.schema.sweeps import Sweep, Variation
from tests.app.test_cli import mindbench
from tests.model.experiments.test_many_runs import DUEL, POWERS
from tests.widgets.analyze.test_analyzing import finish
from widgets.analyze import runs_bar
from widgets.forms.metric_key import MetricKeyEditor

SWEEP = ("scenarios", 0, "sweep")


class InThisProcess:
    holdup = ""
    under_way = 0.0

    def carry_out(self, tasks, starts_small=False):
        yield list(enumerate(play_together(list(tasks))))


@pytest.fixture
def page(designer, monkeypatch):
    monkeypatch.setattr(runs_bar, "executor_for", lambda *_where: InThisProcess())
    designer.document.replace(DUEL, None, ("scenarios", 0))
    designer.tab(designer.window.tabs, "Analyze")
    designer.tab(designer.window.analyze.tabs.tabBar(), "Sweep")
    return designer.window.analyze.sweeps


def test_a_spot_on_the_heat_map_and_the_notable_runs_open_with_their_numbers(designer, page):
    d = designer

    def power():
        return d.shown().run.scenario.entities[0].values["power"]

    d.document.set(SWEEP, Sweep(seeds=2, variations=(POWERS,)))
    d.click(page.run)
    finish(d)
    d.pick(page.kind, "Heat map of the level")
    d.pick(page.heat.layer, "Where they died")
    d.pick(page.heat.faction, "Red")
    canvas = page.heat.canvas
    assert canvas.heat_map.amounts.tolist() == [4] and not canvas.grab().isNull()
    d.click_map(canvas, 0.5, 0.5)
    assert (power(), d.shown().tick, d.shown().watched) == (5, 9, "r")
    for title, expected in (("The shortest (0.4 s)", 30), ("A typical run", 5), ("Red wins: last (2 of 6)", 30)):
        d.tab(d.window.tabs, "Analyze")
        d.choose(page.show_me, title)
        assert power() == expected


def test_a_sweep_stops_by_itself_on_the_metric_that_is_picked(designer, page):
    d = designer
    d.document.set(SWEEP, Sweep(seeds=40, stop_within=0.5))
    d.settle()
    d.pick(page.forms.findChild(MetricKeyEditor).box, "health lost by Blue")
    d.click(page.run)
    finish(d)
    assert d.window.analyze.bar.status.text() == "Stopped after 20 seeds, with “health lost by Blue” known to ±0.5."
    assert len(page.runs) == 20 and page.run.isEnabled()


def test_the_bar_warns_of_a_slow_sweep_and_moves_before_any_run_has_finished(designer, page):
    d = designer
    bar = d.window.analyze.bar
    d.document.set(SWEEP, Sweep(seeds=2, variations=(Variation(path="scenarios.test.duration", values="1, 2"),)))
    assert bar.note.isVisible() and "cannot be stepped together" in bar.note.text()
    page.run.click()
    bar.job.produced.emit(([], 1.0, ""))
    assert bar.progress.value() == bar.progress.maximum() / 4 and bar.note.isVisible()
    finish(d)


def test_the_command_line_stops_early_too(tmp_path):
    save(DUEL, file := tmp_path / "duel.mindbench.json")
    done = mindbench("sweep", file, "--seeds", 60, "--stop-within", 0.1, "--workers", 1)
    assert done.returncode == 0 and ": 20 runs" in done.stdout and "Stopped after 20 seeds" in done.stderr
