"""Setting up a sweep, and looking at its runs."""

import re

from PySide6.QtCore import QEvent, QLocale, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from model.errors import MindbenchError
from model.experiments.heat_maps import Moment
from model.experiments.sweep_progress import SweepProgress
from model.experiments.sweeps import SweepPlan, SweepRun, foreseen_note
from model.experiments.tasks import TaskResult
from model.experiments.win_rates import Rate, rates, telling_metrics
from model.schema.edits import add_last_side_standing
from model.schema.project import Project, find
from model.schema.sweeps import Sweep
from model.wording.names import number_text
from widgets.analyze.heat_view import HeatView
from widgets.analyze.runs_bar import RunsBar
from widgets.analyze.show_me import offer_runs
from widgets.analyze.sweep_plot import SweepPlot
from widgets.common import Choice, button, column, holding, label, menu_button, row, side_by_side, tip
from widgets.document import Document
from widgets.forms.scenario_fields import ScenarioFields
from widgets.tables import Column, Table

WIN_RATE_SEEDS = 100
"""Enough to know a win rate to within ten points."""
_ADVICE = "Choose how many seeds, and perhaps numbers to vary. Then choose Run."
_AWAITED = "Each run is plotted here as it finishes."


def _refuse_lone_commas(sweep: Sweep) -> None:
    """Where every other box takes 0,5 for a half, this one must not quietly take it for 0 and 5."""
    if QLocale().decimalPoint() != ",":
        return
    for variation in sweep.variations:
        if re.fullmatch(r"[+-]?\d+,\d+", text := variation.values.strip()):
            one = text.replace(",", ".")
            two = text.replace(",", "; ")
            raise MindbenchError(f"'{text}' could be one number or two. Write {one} for one, or {two} for two.")


class SweepPage(QWidget):
    """A scenario's sweep: its form, a plot of its results and a table of its runs."""

    run_opened = Signal(str, object, int, object)
    """A scenario, one of its runs, the tick to go to, and the agent to select or none."""
    save_wanted = Signal(object, object)

    def __init__(self, document: Document, bar: RunsBar) -> None:
        super().__init__()
        self._document = document
        self._bar = bar
        self.plan: SweepPlan | None = None
        self.runs: list[SweepRun] = []
        self._progress: SweepProgress | None = None
        self._shares: list[Rate] = []
        self._metrics: dict[str, str] = {}
        self._caveat = ""
        self._before: list[SweepRun] = []
        self._planned_from: Project | None = None
        """The plan's own project may have an outcome more, since a win rate needs one."""
        self._is_win_rate = False
        """Whether the runs are those of Win rate, and not of the scenario's own sweep."""
        self._picked_kind: str | None = None
        self._picked_metric: str | None = None
        self.scenario = Choice(16)
        self.kind = Choice(17)
        self.measure = Choice(18)
        self.axes = (Choice(12), Choice(12))
        tips = (
            "The scenario to run.",
            "How the runs are plotted.",
            "What is measured.",
            "The number that runs across.",
            "The number that runs up.",
        )
        self.kind.on_pick(self._pick_kind)
        self.measure.on_pick(self._pick_metric)
        for choice, tooltip in zip((self.scenario, self.kind, self.measure, *self.axes), tips, strict=True):
            choice.setToolTip(tip(tooltip))
            choice.setMinimumWidth(80)
            choice.on_pick(lambda _value: self._refresh())
        self.forms = ScenarioFields(document, ["sweep", "outcomes", "metrics"])
        self.plot = SweepPlot()
        self.heat = HeatView()
        self.heat.picked.connect(self._open_moment)
        self.heat.hide()
        self.headline = label(role="title", wrap=True)
        self.headline.setToolTip(tip("The share of runs. The true share is within the brackets, with 95% confidence."))
        self.other_rates = label(wrap=True)
        self.summary = label(wrap=True)
        self.win_rate = button(
            "trophy-outline",
            "Win rate",
            f"Run {WIN_RATE_SEEDS} seeds with nothing varied, to see how often each side wins",
            lambda: self.find_win_rate(self.scenario.current),
        )
        self.run = button("play", "Run", "Run every seed with every combination of values", self._run)
        self.show_me = menu_button(
            "eye-outline",
            "Show me",
            "Watch a typical run, the shortest, the longest or one of each outcome",
            self._offer_runs,
        )
        self.keep = button(
            "pin-outline", "Keep as before", "Keep these runs, to compare with the same ones after an edit", self._keep
        )
        self.save = button(
            "content-save-outline",
            "Save…",
            "Save the runs as CSV or JSON",
            lambda: self.save_wanted.emit(self.plan, self.runs),
        )
        columns: list[Column[SweepRun]] = [
            Column("Seed", 8, lambda run: str(run.seed), order=lambda run: run.seed),
            Column(
                "Values",
                36,
                lambda run: ", ".join(f"{value:g}" for value in run.values.values()),
                order=lambda run: list(run.values.values()),
            ),
            Column(
                "Metric",
                30,
                text=lambda run: run.error or number_text(run.metrics.get(self.measure.current)),
                tooltip="Double-click to open the run.",
                order=lambda run: run.metrics.get(self.measure.current) or 0,
            ),
        ]
        self.table = Table(columns, sortable=True)
        self.table.on_double_click(self._open)
        self.plot.picked.connect(self._open)
        head = row(self.scenario, self.run, self.win_rate)
        head.setStretch(0, 1)
        pictures = column(self.plot, self.heat, self.summary)
        pictures.setStretch(0, 1)
        pictures.setStretch(1, 1)
        results = side_by_side(holding(pictures), self.table, 480, 140)
        results.setOrientation(Qt.Orientation.Vertical)
        top = row(self.headline, None, self.show_me, self.keep, self.save)
        top.setStretch(0, 100)
        choices = row(self.kind, self.measure, *self.axes, None)
        right = column(top, self.other_rates, choices, results, margin=6)
        right.setStretchFactor(results, 1)
        self.setLayout(column(side_by_side(holding(column(head, self.forms, margin=6)), holding(right), 430, 930)))
        bar.busy_changed.connect(self.run.setDisabled)
        bar.busy_changed.connect(self.win_rate.setDisabled)
        bar.busy_changed.connect(self._allow_keeping)
        document.changed.connect(self._refresh)
        document.replaced.connect(self._forget)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    def hideEvent(self, _event: QHideEvent) -> None:
        if not self._bar.job.is_running:
            self._bar.show_note("")

    def _forget(self) -> None:
        self.plan = None
        self._progress = None
        self.runs = []
        self._shares = []
        self._metrics = {}
        self._before = []
        self._picked_metric = None

    def _pick_kind(self, kind: str) -> None:
        self._picked_kind = kind

    def _pick_metric(self, metric: str) -> None:
        """The plot of who wins is of no one metric, so it gives way to one that shows this."""
        self._picked_metric = metric
        if self._picked_kind == "wins":
            self._picked_kind = None

    def _keep(self) -> None:
        self._picked_kind = self.kind.current
        self._before = self._progress.fair_runs if self._progress else []
        kept = "Kept."
        if len(self._before) < len(self.runs):
            kept = f"Kept the {len(self._before)} runs before the first seed that did not finish."
        advice = "Now make your edit and run again, to see before against after."
        self.summary.setText(f"{kept} {advice}" if self._before else "The first seed did not finish. Run it again.")

    def _open(self, run: SweepRun, tick: int = 0, agent: str | None = None) -> None:
        if self.plan:
            self.run_opened.emit(self.plan.scenario.id, run, tick, agent)

    def _open_moment(self, moment: Moment) -> None:
        if self._progress and (run := self._progress.run_at(moment.run)):
            self._open(run, moment.tick, moment.agent)

    def _offer_runs(self, menu: QMenu) -> None:
        if self.plan:
            offer_runs(menu, self.plan, self.runs, self._open)

    def find_win_rate(self, scenario: str) -> None:
        """Runs a scenario as it is, on many seeds. Its own sweep stays as it was set up."""
        self._bar.stop()
        self.scenario.show_options([(each.id, each.label()) for each in self._document.project.scenarios], scenario)
        self._picked_metric = None
        self._run(Sweep(seeds=WIN_RATE_SEEDS))

    def _run(self, instead: Sweep | None = None) -> None:
        self._document.flush()
        project = self._document.project
        try:
            scenario = project.scenario(self.scenario.current)
            played = project
            if instead is not None and not scenario.outcomes:
                played = add_last_side_standing(project, ("scenarios", project.scenarios.index(scenario)))
                scenario = played.scenario(scenario.id)
            sweep = instead or scenario.sweep
            _refuse_lone_commas(sweep)
            plan = SweepPlan(played, scenario, sweep, hosts=self._document.plugin, with_heat_maps=True)
        except MindbenchError as error:
            self.summary.setText(str(error))
            return

        progress = SweepProgress(plan)

        def show(_outcomes: dict[int, TaskResult]) -> None:
            if not self._bar.job.is_running:
                progress.finish()
            self.show_progress(progress)

        self._before = self._before if self.plan and self.plan.scenario.id == scenario.id else []
        self._planned_from = project
        self._is_win_rate = instead is not None
        if self._picked_kind != "level":
            self._picked_kind = None
        self._bar.start(plan.tasks, show, progress.take, plan.note, may_stop_early=bool(plan.aim))

    def show_progress(self, progress: SweepProgress) -> None:
        """What takes a pass over all the runs is worked out here, and not on every edit."""
        self._progress = progress
        self.plan = progress.plan
        self.runs = progress.runs
        shares = rates(self.plan, self.runs)
        # Two factions may merely share a map: nobody won, and nobody asked who does.
        is_contest = self.plan.scenario.outcomes or any(each.key and each.runs for each in shares)
        self._shares = shares if is_contest else []
        self._metrics = telling_metrics(self.plan, self.runs, shares)
        self._caveat = progress.caveat()
        self._refresh()

    def _offer_choices(self, shares: list[Rate]) -> None:
        def offer(choice: Choice, options: dict[str, str], *liked: str | None) -> None:
            """It shows the first that it has of those that are liked, or else its first."""
            choice.show_options(options.items(), next((each for each in (*liked, *options) if each in options), None))

        parameters = self.plan.parameters if self.plan else {}
        kinds = {"distribution": "Distribution", "against": "Against a number", "heat_map": "Heat map over two"}
        kinds = dict(list(kinds.items())[: len(parameters) + 1])
        if self._before:
            kinds["paired"] = "Before against after"
        fullest = list(kinds)[-1]
        leader = next((each.key for each in shares if each.key), None)
        if shares:
            kinds = {"wins": "Who wins", **kinds}
        kinds["level"] = "Heat map of the level"
        is_about_wins = bool(shares) and self._picked_metric is None
        scenarios = {each.id: each.label() for each in self._document.project.scenarios}
        offer(self.scenario, scenarios, self.scenario.current)
        offer(self.kind, kinds, self._picked_kind, "wins" if is_about_wins and fullest == "distribution" else fullest)
        offer(self.measure, self._metrics, self._picked_metric, leader)
        offer(self.axes[0], parameters, self.axes[0].current)
        others = {name: title for name, title in parameters.items() if name != self.axes[0].current}
        offer(self.axes[1], others, self.axes[1].current)
        chosen = find(self._document.project.scenarios, self.scenario.current)
        self.win_rate.setVisible(chosen is not None and (bool(chosen.outcomes) or len(chosen.sides()) > 1))
        for widget, is_shown in (
            (self.kind, bool(self.runs)),
            (self.measure, self.kind.current != "level" and bool(self.runs)),
            (self.table, self.kind.current != "level" and bool(self.runs)),
            (self.plot, self.kind.current != "level" or not self.runs),
            (self.heat, self.kind.current == "level" and bool(self.runs)),
            (self.axes[0], self.kind.current in ("against", "heat_map") and bool(self.runs)),
            (self.axes[1], self.kind.current == "heat_map" and bool(self.runs)),
        ):
            widget.setVisible(is_shown)
        for each in (self.show_me, self.save):
            each.setEnabled(bool(self.runs))
        self._allow_keeping(self._bar.job.is_running)

    def _allow_keeping(self, is_busy: bool) -> None:
        """Half a sweep would be kept without a word."""
        self.keep.setEnabled(bool(self.runs) and not is_busy)

    def _foresee(self) -> None:
        project = self._document.project
        scenario = find(project.scenarios, self.scenario.current)
        if not self._bar.job.is_running:
            self._bar.show_note(foreseen_note(project, scenario.sweep) if scenario else "")

    def _compare(self, fair_runs: list[SweepRun], metric: str, title: str) -> str:
        said = self.plot.before_and_after(self._before, fair_runs, metric, title)
        if len(fair_runs) == len(self.runs):
            return said
        waiting = "Short runs finish first, so a run is compared only once all earlier seeds have finished."
        return f"{said} {waiting}" if fair_runs else waiting

    def _show_headline(self, shares: list[Rate]) -> None:
        is_awaited = self._is_win_rate and self._bar.job.is_running and not self.runs
        self.headline.setVisible(bool(shares) or is_awaited)
        self.other_rates.setVisible(bool(shares))
        if self.plan is None or not shares:
            self.headline.setText("Playing the first runs…" if is_awaited else "")
            return
        count = shares[0].share.count
        basis = f"From {count} run{'' if count == 1 else 's'}"
        if len(self.runs) < len(self.plan.tasks) and not (self._progress and self._progress.stopped_at):
            basis += f" of {len(self.plan.tasks)}"
        basis += ", over all the values tried." if self.plan.parameters else ", with nothing varied."
        if self.plan.project is not self._planned_from:
            basis += " The scenario has no outcomes, so the last side left on the map counts as the winner."
        elif not self.plan.scenario.outcomes:
            basis += " The scenario has no outcomes, so a side wins if it alone has agents at the end."
        self.headline.setText(shares[0].text)
        self.other_rates.setText(" ".join([*(f"{each.text}." for each in shares[1:]), basis]))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        shares = self._shares
        self._offer_choices(shares)
        self._show_headline(shares)
        self.forms.show_scenario(self.scenario.current)
        self._foresee()
        self.table.source.show(self.runs)
        self.table.source.retitle(1, ", ".join(self.plan.parameters.values() if self.plan else ()) or "Values")
        self.table.setColumnHidden(1, not (self.plan and self.plan.parameters))
        self.table.source.retitle(2, self.measure.currentText() or "Metric")
        if self.plan is None or self._progress is None or not self.runs:
            self.plot.show_hint(_AWAITED if self._bar.job.is_running else _ADVICE)
            self.summary.clear()
            return
        metric = self.measure.current
        parameters = self.plan.parameters
        common = (self.runs, metric, self.plan.metrics[metric])
        across, up = ((axis.current, parameters.get(axis.current, "")) for axis in self.axes)
        match self.kind.current:
            case "wins":
                said = self.plot.wins(shares)
            case "against":
                said = self.plot.against(*common, across)
            case "heat_map":
                said = self.plot.heat_map(*common, across, up)
            case "paired":
                said = self._compare(self._progress.fair_runs, metric, self.plan.metrics[metric])
            case "level" if self._progress.heat:
                said = self.heat.show_sum(self.plan, self._progress.heat)
            case _:
                said = self.plot.distribution(*common)
        if self.plot.isVisible() and self.plot.left_out:
            said += f" Only {len(self.plot.points)} have a dot."
        if self._caveat and self.kind.current != "paired":
            said += f" {self._caveat}"
        if self._planned_from is not self._document.project:
            said += " The project has changed since, so a run may open differently."
        self.summary.setText(said)
