"""Stating goals, watching the search for them, and applying what it found."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from model.errors import MindbenchError
from model.experiments.balancing.plan import BalancePlan, Progress
from model.experiments.balancing.result import BalanceResult
from model.experiments.executors import executor_for
from widgets.analyze.runs_bar import RunsBar
from widgets.balance.search_plot import LEGEND, SearchPlot
from widgets.changes.change_list import ChangeList
from widgets.common import Choice, ElidedLabel, button, column, holding, label, row, scrolling, side_by_side, tip
from widgets.document import Document
from widgets.forms.scenario_fields import ScenarioFields
from widgets.jobs import Job

_ADVICE = (
    "Add a goal, such as that one side wins half of the runs. Add a number that may change, and how far. "
    "Then choose Search. Nothing changes until you apply what it finds."
)


class BalancePage(QWidget):
    """A scenario's goals and ranges, beside the search. It runs on the workers that the bar beneath it names."""

    def __init__(self, document: Document, bar: RunsBar) -> None:
        super().__init__()
        self._document = document
        self._bar = bar
        self.plan: BalancePlan | None = None
        self.progress: Progress | None = None
        self._message = _ADVICE
        """What is said while there is no result."""
        self.job = Job(self)
        self.scenario = Choice(16)
        self.goal = Choice(16)
        self.number = Choice(16)
        for choice, tooltip in (
            (self.scenario, "The scenario to balance."),
            (self.goal, "The goal that is plotted."),
            (self.number, "The number that runs across."),
        ):
            choice.setToolTip(tip(tooltip))
            choice.on_pick(lambda _value: self._refresh())
        self.forms = ScenarioFields(document, ["balance", "outcomes", "metrics"])
        self.search = button("scale-balance", "Search", "Look for values that reach the goals", self._start)
        self.cancel = button("stop", "Cancel", "Stop the search. Nothing is changed.", self._cancel)
        self.apply = button("check", "Apply", "Make these changes, as one step to undo", self._apply)
        self.meter = QProgressBar(textVisible=False)
        self.meter.setFixedWidth(220)
        self.status = ElidedLabel()
        self.headline = label(role="heading", wrap=True)
        self.summary = label(wrap=True)
        self.plot = SearchPlot()
        self.changes = ChangeList("Nothing needs to change.", can_go=False, can_revert=False)
        self._lay_out()
        self.job.produced.connect(self._take)
        self.job.ended.connect(self._end)
        document.changed.connect(self._refresh)
        document.replaced.connect(lambda: self._forget(_ADVICE))

    def _lay_out(self) -> None:
        head = row(self.scenario, self.search)
        head.setStretch(0, 1)
        running = row(self.meter, self.cancel, self.status)
        running.setStretch(2, 1)
        self._running = holding(running)
        legend = ElidedLabel("muted")
        legend.setText(LEGEND)
        plotted = column(row(self.goal, self.number, None), self.plot, legend)
        plotted.setStretchFactor(self.plot, 1)
        self._plotted = holding(plotted)
        self._proposal = holding(column(self.changes, row(self.apply, None)))
        words = scrolling(holding(column(self.headline, self.summary, None, margin=8)))
        told = side_by_side(words, self._proposal, 540, 360)
        told.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        right = column(self._running, told, self._plotted, margin=6)
        right.setStretchFactor(told, 2)
        right.setStretchFactor(self._plotted, 4)
        left = holding(column(head, self.forms, margin=6))
        left.setMinimumWidth(380)
        self.setLayout(column(side_by_side(left, holding(right), 430, 930)))

    @property
    def result(self) -> BalanceResult | None:
        return self.progress.result if self.progress else None

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    def _forget(self, message: str) -> None:
        self.job.cancel()
        self.plan = None
        self.progress = None
        self._message = message
        self.changes.clear("")
        self._refresh()

    def _cancel(self) -> None:
        self._forget("Cancelled. Nothing was confirmed, so there is nothing to apply.")

    def _start(self) -> None:
        self._document.flush()
        project = self._document.project
        try:
            scenario = project.scenario(self.scenario.current)
            plan = BalancePlan(project, scenario, scenario.balance, self._document.plugin)
        except MindbenchError as error:
            self._forget(str(error))
            return
        executor = executor_for(self._bar.workers.value(), self._bar.scheduler.text().strip())

        self._forget(f"The dots guide the search, and are too rough to go by. Fresh seeds will confirm it. {plan.note}")
        self.plan = plan
        self.meter.setRange(0, plan.budget)
        self.meter.setValue(0)
        self.status.setText("Starting…")
        self.job.start(lambda: plan.carry_out(executor))
        self._refresh()

    def _take(self, progress: Progress) -> None:
        assert self.plan
        is_new_stage = self.progress is None or progress.stage != self.progress.stage
        self.progress = progress
        self.meter.setValue(max(self.meter.value(), int(progress.finished + progress.under_way)))
        self.status.setText(progress.holdup or f"{progress.finished} of at most {self.plan.budget} runs")
        if progress.result:
            self.changes.compare(self.plan.project, progress.result.project)
        if is_new_stage:
            self._refresh()

    def _end(self, error_text: str) -> None:
        if error_text:
            self._forget(error_text)
        self._refresh()

    def _apply(self) -> None:
        if result := self.result:
            try:
                self._document.flush()
                balanced = result.applied_to(self._document.project)
            except MindbenchError as error:
                self._forget(f"This no longer fits the project, so search again. {error}")
                return
            self._document.rework("Balance", lambda _project: balanced)

    def _result_text(self, plan: BalancePlan, result: BalanceResult) -> str:
        lines = [*(each.text for each in result.confirmations), result.basis, *result.remarks]
        lines += [f"Warning: {warning}" for warning in result.warnings]
        if self.scenario.current != plan.scenario.id:
            lines.insert(0, f"This is of the scenario “{plan.scenario.label()}”.")
        if result.changes and self._document.project == result.project:
            lines.append("It is applied.")
        elif self._document.project != plan.project:
            lines.append("The project has changed since, so these figures may no longer hold.")
        return "\n".join(lines)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        scenarios = {each.id: each.label() for each in self._document.project.scenarios}
        shown = self.scenario.current if self.scenario.current in scenarios else next(iter(scenarios), None)
        self.scenario.show_options(scenarios.items(), shown)
        self.forms.show_scenario(shown)
        self.search.setEnabled(not self.job.is_running)
        self._running.setVisible(self.job.is_running)
        plan = self.plan
        progress = self.progress
        result = self.result
        self._plotted.setVisible(progress is not None)
        self.headline.setVisible(progress is not None)
        self._proposal.setVisible(bool(result and result.changes))
        self.summary.setText(self._result_text(plan, result) if plan and result else self._message)
        if plan is None or progress is None:
            return
        self.headline.setText(result.headline if result else f"{progress.stage}…")
        self.apply.setEnabled(result is not None and self._document.project != result.project)
        for choice, titles in ((self.goal, [aim.title for aim in plan.aims]), (self.number, plan.titles)):
            choice.show_options(enumerate(titles), min(choice.current or 0, len(titles) - 1))
            choice.setVisible(len(titles) > 1)
        self.plot.show_search(plan, progress, self.goal.current or 0, self.number.current or 0)
