"""Every expectation with pass or fail, beside the forms that edit them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from model.errors import MindbenchError
from model.experiments.expectations import ExpectationPlan, ExpectationResult
from model.experiments.tasks import TaskResult
from model.schema.project import Project, find
from widgets.analyze.runs_bar import RunsBar
from widgets.common import Choice, ElidedLabel, button, column, holding, label, row, side_by_side, tip
from widgets.document import Document
from widgets.forms.scenario_fields import ScenarioFields
from widgets.tables import Column, Table
from widgets.theme import icon

_VERDICTS = {
    True: ("Pass", "check", "#2f9e5b"),
    False: ("Fail", "close", "#e0564c"),
    None: ("", "circle-small", "#7a8699"),
}


class ExpectationsPage(QWidget):
    """Checks the project's expectations, lists the results, and opens a failure in Simulate."""

    failure_opened = Signal(object)

    def __init__(self, document: Document, bar: RunsBar) -> None:
        super().__init__()
        self._document = document
        self._bar = bar
        self._checked: tuple[Project, list[ExpectationResult]] | None = None
        columns: list[Column[ExpectationResult]] = [
            Column(
                "Result", 8, lambda each: _VERDICTS[each.passed][0], icon=lambda each: icon(*_VERDICTS[each.passed][1:])
            ),
            Column("Scenario", 20, lambda each: each.scenario.label()),
            Column("Expectation", 42, lambda each: each.expectation.label()),
            Column("Why", 20, lambda each: each.message if each.passed is not None else ""),
        ]
        self.table = Table(
            columns,
            "There are no expectations yet. Add one on the right, or right-click a decision in Simulate's Scores.",
            True,
        )
        self.run = button("play", "Check all", "Run every scenario that has expectations", self._check)
        self.go = button("bug-outline", "Debug", "Go to the tick on which it failed", self._open)
        self.tally = ElidedLabel("heading")
        self.detail = label(wrap=True)
        self.scenario = Choice(16)
        self.scenario.setToolTip(tip("The scenario whose expectations are edited."))
        self.forms = ScenarioFields(document, ["expectations"])
        self.scenario.on_pick(self.forms.show_scenario)
        head = row(self.run, self.tally)
        foot = row(self.detail, self.go)
        head.setStretch(1, 1)
        foot.setStretch(0, 1)
        left = column(head, self.table, foot, margin=6)
        right = column(self.scenario, self.forms, margin=6)
        self.setLayout(column(side_by_side(holding(left), holding(right), 860, 500)))
        self.table.clicked.connect(self._on_picked)
        self.table.doubleClicked.connect(self._open)
        bar.busy_changed.connect(self._allow_checking)
        document.changed.connect(self._refresh)
        document.replaced.connect(self._forget)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _forget(self) -> None:
        self._checked = None

    def _allow_checking(self, is_busy: bool) -> None:
        self.run.setEnabled(bool(self.table.source.rows) and not is_busy)

    def _check(self) -> None:
        self._document.flush()
        project = self._document.project
        try:
            examination = ExpectationPlan(project, self._document.plugin)
        except MindbenchError as error:
            self.detail.setText(str(error))
            return

        def show(outcomes: dict[int, TaskResult]) -> None:
            self._checked = project, examination.results(outcomes)
            self._refresh()

        self._bar.start(examination.tasks, show)

    @property
    def _current(self) -> ExpectationResult | None:
        rows = self.table.source.rows
        picked = [rows[index.row()] for index in self.table.selectionModel().selectedRows()]
        return next(iter(picked or [each for each in rows if each.passed is False]), None)

    def _open(self) -> None:
        if (result := self._current) and result.failure:
            self.failure_opened.emit(result)

    def _on_picked(self) -> None:
        project = self._document.project
        if (result := self._current) and (scenario := find(project.scenarios, result.scenario.id)):
            self.scenario.show_options([(each.id, each.label()) for each in project.scenarios], scenario.id)
            place = [each.id for each in scenario.expectations].index(result.expectation.id)
            self._document.select(("scenarios", project.scenarios.index(scenario), "expectations", place))
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        project = self._document.project
        (then, results) = self._checked or (None, [])
        known = {(each.scenario.id, each.expectation): each for each in results}
        rows = [
            known.get((scenario.id, each), ExpectationResult(scenario, each, None))
            for scenario in project.scenarios
            for each in scenario.expectations
        ]
        self.table.source.show(rows)
        self._allow_checking(self._bar.job.is_running)
        verdicts = [each.passed for each in rows]
        stale = "" if then is project else " The project has changed since."
        self.tally.setText(
            f"{verdicts.count(True)} passed, {verdicts.count(False)} failed.{stale}"
            if verdicts.count(None) < len(rows)
            else ""
        )
        current = self._current
        self.detail.setText(current.message if current and current.passed is not None else "")
        self.go.setVisible(bool(current and current.failure))
        shown = find(project.scenarios, self.scenario.current) or next(iter(project.scenarios), None)
        self.scenario.show_options([(each.id, each.label()) for each in project.scenarios], shown.id if shown else None)
        self.forms.show_scenario(shown.id if shown else None)
