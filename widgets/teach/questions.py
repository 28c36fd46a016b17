"""Decisions from the scenarios, one at a time, each with a picture and choices. An answer becomes a situation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QPushButton, QWidget

from model.errors import MindbenchError
from model.places import place_name
from model.records.decisions import Choice
from model.schema.project import Project, find
from model.schema.situations import Expects
from model.situations.facts import facts_of
from model.situations.naming import added, expecting
from model.tuning.close_calls import CloseCall, close_calls
from model.tuning.sampling import ChangedDecision, SampledDecision
from model.tuning.words import counted
from widgets.changes.parts import wrapping
from widgets.common import column, empty_out, literal, row, side_by_side, tip
from widgets.document import Document
from widgets.situations.picture import MomentPicture
from widgets.teach.sampler import Sampler
from widgets.teach.work_bar import Tell, WorkBar


class _Answer(NamedTuple):
    text: str
    expects: Expects
    behavior: str
    target: str | None


def _words(project: Project, decision: SampledDecision, choice: Choice | None) -> str:
    if choice is None:
        return "Nothing"
    behavior = find(project.behaviors, choice.behavior)
    name = behavior.label() if behavior else choice.behavior
    if choice.target == decision.record.agent:
        return name
    return f"{name} → {decision.record.names.get(choice.target) or place_name(choice.target)}"


def _wanting(text: str, choice: Choice, rivals: Iterable[Choice | None]) -> _Answer:
    """Where the question is which behavior, any target will do for it."""
    is_about_target = any(each and each != choice and each.behavior == choice.behavior for each in rivals)
    return _Answer(text, "should", choice.behavior, choice.target if is_about_target else None)


class Question(QWidget):
    """One decision. `answered` is called once an answer has been kept."""

    def __init__(self, document: Document, answered: Callable[[], object]) -> None:
        super().__init__()
        self._document = document
        self._answered = answered
        self.text = wrapping("", "heading")
        self.picture = MomentPicture()
        self.facts = wrapping("")
        self.buttons: list[QPushButton] = []
        self._answers = column()
        layout = column(self.text, self.picture, self.facts, self._answers)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def ask(self, decision: SampledDecision, answers: Sequence[_Answer], marked: Sequence[str]) -> None:
        empty_out(self._answers)
        self.buttons = []
        try:
            situation = decision.situation
        except MindbenchError as error:
            self.text.setText(str(error))
            self.picture.hide()
            self.facts.setText("")
            return
        self.text.setText(f"{decision.when}. What should {decision.who} do?")
        self.picture.show()
        self.picture.show_moment(self._document.project, situation, marked)
        self.facts.setText("\n".join(facts_of(self._document.project, situation.moment, marked)))
        for answer in answers:
            made = QPushButton(literal(answer.text), autoDefault=False)
            made.setToolTip(tip("Keep this as a situation."))
            made.clicked.connect(partial(self._keep, decision, answer))
            self._answers.addWidget(made)
            self.buttons.append(made)

    def _keep(self, decision: SampledDecision, answer: _Answer) -> None:
        def add(project: Project) -> Project:
            return added(
                project, expecting(project, decision.situation, answer.expects, answer.behavior, answer.target)
            )

        if self._document.edit("Keep a situation", ("situations",), add):
            self._answered()


def _close_button(dialog: QDialog) -> QPushButton:
    made = QPushButton("Close", autoDefault=False)
    made.clicked.connect(dialog.reject)
    return made


class AskDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, sampler: Sampler) -> None:
        super().__init__(parent)
        self.setWindowTitle("Ask me")
        self._document = document
        self._calls: list[CloseCall] = []
        self._asked = 0
        self._kept = 0
        self.question = Question(document, self._take_answer)
        self.note = wrapping("Looking for close calls…")
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.skip = QPushButton("Either is fine", autoDefault=False)
        self.skip.setToolTip(tip("Go on to the next, and keep nothing."))
        self.skip.clicked.connect(self._ask_next)
        self.work = WorkBar()
        bottom = row(self.work, self.skip, _close_button(self))
        bottom.setStretch(0, 1)
        layout = column(self.question, self.note, bottom, margin=12, spacing=10)
        for place in (0, 1):
            layout.setStretch(place, 1)
        self.setLayout(layout)
        self.resize(680, min(560, parent.window().height()))
        self.question.hide()
        self.skip.hide()
        project = document.project
        hosts = document.host_functions

        def work(tell: Tell) -> Iterator[object]:
            yield close_calls(sampler.sample(project, hosts, tell))

        self.work.produced.connect(self._take_calls)
        self.work.ended.connect(self._begin)
        self.finished.connect(self._finish)
        self.work.start(work)

    def _finish(self) -> None:
        self.work.shut_down()
        self.deleteLater()

    def _take_calls(self, calls: list[CloseCall]) -> None:
        self._calls = calls

    def _begin(self, reason: str) -> None:
        if self._calls:
            self._ask_next()
        else:
            self.note.setText(reason or "There are no close calls to ask about: one behavior always leads by far.")

    def _take_answer(self) -> None:
        self._kept += 1
        self._ask_next()

    def _ask_next(self) -> None:
        has_more = self._asked < len(self._calls)
        self.question.setVisible(has_more)
        self.skip.setVisible(has_more)
        self.note.setVisible(not has_more)
        kept = f"{counted(self._kept, 'situation')} kept."
        if not has_more:
            self.note.setText(f"That was the last close call. {kept} Teach mends those that are red.")
            self.work.status.setText("")
            return
        call = self._calls[self._asked]
        self._asked += 1
        self.work.status.setText(f"{self._asked} of {len(self._calls)}. {kept}")
        answers = []
        # By name, so that their order does not tell which the agent chose.
        for choice in sorted(call.choices, key=lambda each: each.behavior):
            text = _words(self._document.project, call.decision, choice)
            answers.append(_wanting(text, choice, call.choices))
        self.question.ask(call.decision, answers, [each.target for each in call.choices])


class ChangedDecisionsDialog(QDialog):
    """The other decisions that a proposal changes."""

    def __init__(self, parent: QWidget, document: Document, changed: Sequence[ChangedDecision]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Other decisions")
        self._project = document.project
        self._changed = list(changed)
        self.rows = QListWidget()
        self.rows.setWordWrap(True)
        self.rows.setSpacing(2)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for decision, before, after in changed:
            (old, new) = (_words(self._project, decision, each) for each in (before, after))
            self.rows.addItem(f"{decision.who}, {decision.when}\n{new}, instead of {old}")
        self.question = Question(document, self._take_answer)
        self.note = wrapping("Keep a choice, and Teach must respect it.", "muted")
        bottom = row(self.note, _close_button(self))
        bottom.setStretch(0, 1)
        layout = column(side_by_side(self.rows, self.question, 300, 520), bottom, margin=12, spacing=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(860, min(560, parent.screen().availableSize().height()))
        self.finished.connect(self.deleteLater)
        self.rows.currentRowChanged.connect(self._show)
        self.rows.setCurrentRow(0)

    def _show(self, place: int) -> None:
        (decision, before, after) = self._changed[place]
        answers = []
        for title, choice, other in (("As now", before, after), ("As proposed", after, before)):
            text = f"{title}: {_words(self._project, decision, choice)}"
            if choice:
                answers.append(_wanting(text, choice, [other]))
            elif other:
                answers.append(_Answer(text, "should_not", other.behavior, None))
        self.question.ask(decision, answers, [each.target for each in (before, after) if each])

    def _take_answer(self) -> None:
        item = self.rows.currentItem()
        item.setText(f"Kept. {item.text()}")
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        for each in self.question.buttons:
            each.setEnabled(False)
        self.note.setText("Kept. Teach looks again when you close this.")
