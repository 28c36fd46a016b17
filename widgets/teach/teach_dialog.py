"""Teach: up to three proposals that make the situations hold, or why there is none."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from model.experiments.executors import executor_for
from model.experiments.expectations import ExpectationResult
from model.schema.base import Path
from model.schema.paths import place_text
from model.schema.protection import protected_numbers, with_protection
from model.schema.situations import Situation
from model.tuning.breakage import broken_expectations, has_expectations
from model.tuning.obstacles import Obstacle
from model.tuning.teaching import Proposal, Teaching, teach
from model.tuning.telling_apart import Offer
from model.tuning.words import NumberChange, counted
from widgets.changes.parts import wrapping
from widgets.common import add_action, column, discard, holding, label, literal, menu_button, row, scrolling
from widgets.document import Document
from widgets.teach.cards import ObstacleCard, ProposalCard
from widgets.teach.questions import ChangedDecisionsDialog
from widgets.teach.sampler import Sampler
from widgets.teach.work_bar import Tell, WorkBar

_MOST_OBSTACLES = 20


class _Breakage(NamedTuple):
    proposal: Proposal
    broken: list[ExpectationResult]


class TeachDialog(QDialog):
    """It looks at once, and again whenever the project changes. Proposals come first, and what they cost follows."""

    def __init__(self, parent: QWidget, document: Document, sampler: Sampler) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach")
        self._document = document
        self._sampler = sampler
        self._only: list[str] = []
        """The behaviors that the search is confined to, if any."""
        self._browser: QDialog | None = None
        self._project = document.project
        self.cards: list[ProposalCard] = []
        self.obstacles: list[ObstacleCard] = []
        self.headline = wrapping("")
        self.scope = menu_button("filter-outline", "Any behavior", "Confine the search to some.", self._fill_scope)
        self.locked = menu_button("lock", "Locked", "The numbers that Teach leaves alone.", self._fill_locked)
        self._rows = column(spacing=8)
        self.work = WorkBar()
        close = QPushButton("Close")
        close.clicked.connect(self.reject)
        top = row(self.headline, label("May change", "muted"), self.scope, self.locked)
        bottom = row(self.work, close)
        for each in (top, bottom):
            each.setStretch(0, 1)
        self._list = holding(column(self._rows, None))
        self._area = scrolling(self._list)
        self.setLayout(column(top, self._area, bottom, margin=12, spacing=10))
        self._tallest = parent.window().height() - 40
        self.resize(720, 200)
        self._area.verticalScrollBar().rangeChanged.connect(self._grow, Qt.ConnectionType.QueuedConnection)
        self.work.produced.connect(self._take)
        self.work.ended.connect(self._end)
        document.changed.connect(self._follow)
        self.finished.connect(self._finish)
        self._start()

    def _finish(self) -> None:
        self._document.changed.disconnect(self._follow)
        self.work.shut_down()
        self.deleteLater()

    def _grow(self) -> None:
        """It starts small, and takes the height that its cards need, as far as the window has it."""
        viewport = self._area.viewport()
        needed = self._list.heightForWidth(viewport.width()) + self.height() - self._area.height()
        self.resize(self.width(), max(self.height(), min(needed, self._tallest)))

    def _follow(self) -> None:
        if self._document.project is not self._project and self._browser is None:
            self._start()

    def _start(self) -> None:
        project = self._project = self._document.project
        only = [f"behaviors.{each}" for each in self._only]
        hosts = self._document.host_functions
        plugin = self._document.plugin
        sampler = self._sampler

        def work(tell: Tell) -> Iterator[object]:
            teaching = teach(project, only, pulse=lambda: tell("Trying numbers…", None))
            yield teaching
            if not teaching.proposals:
                return
            teaching = teaching.measured(sampler.sample(project, hosts, tell))
            yield teaching
            if has_expectations(project):
                versions = [each.project for each in teaching.proposals]
                progress = partial(tell, "Running the expectations…")
                found = broken_expectations(project, versions, plugin, executor_for(None, None), progress)
                yield from map(_Breakage, teaching.proposals, found)

        for card in (*self.cards, *self.obstacles):
            discard(card)
        self.cards = []
        self.obstacles = []
        locked = len(list(protected_numbers(project)))
        self.locked.setText(f"{locked} locked")
        self.locked.setVisible(locked > 0)
        self.headline.setText("Looking for the smallest change…")
        self.work.start(work)

    def _end(self, reason: str) -> None:
        if reason and self.cards:
            self.work.status.setText(f"{reason} What else these change is not all known.")
        elif reason:
            self.headline.setText(reason)

    def _take(self, result: Teaching | _Breakage) -> None:
        if isinstance(result, _Breakage):
            next(each for each in self.cards if each.proposal is result.proposal).show_broken(result.broken)
            return
        self.headline.setText(self._summary(result))
        if not self.obstacles:
            self.obstacles = [self._obstacle_card(each) for each in result.obstacles[:_MOST_OBSTACLES]]
        # Cards that stay are kept, since the pointer may be on one.
        known = {each.proposal.solution: each for each in self.cards}
        self.cards = [
            known.pop(each.solution) if each.solution in known else self._proposal_card(each)
            for each in result.proposals
        ]
        for card in known.values():
            discard(card)
        for card, proposal in zip(self.cards, result.proposals, strict=True):
            self._rows.addWidget(card)
            card.show_proposal(proposal)

    def _summary(self, teaching: Teaching) -> str:
        if teaching.proposals:
            rest = "the other situations" if teaching.obstacles else "every situation"
            if len(teaching.proposals) == 1:
                return f"The smallest change that makes {rest} hold."
            return f"{len(teaching.proposals)} ways to make {rest} hold, the smallest first."
        if teaching.obstacles:
            return "No change of numbers makes every situation hold."
        if self._project.situations:
            return "Every situation holds already."
        return "There is nothing to teach yet. Choose “It should have…” under Scores, or “Ask me”."

    def _proposal_card(self, proposal: Proposal) -> ProposalCard:
        card = ProposalCard(self._project, proposal)
        card.apply.clicked.connect(lambda: self._apply(card.proposal))
        card.browse.clicked.connect(lambda: self._browse(card.proposal))
        card.lock_wanted.connect(self._lock)
        return card

    def _obstacle_card(self, obstacle: Obstacle) -> ObstacleCard:
        card = ObstacleCard(obstacle)
        card.go.clicked.connect(lambda: self._go_to(obstacle.situations[0]))
        if offer := obstacle.offer:
            card.add.clicked.connect(lambda: self._add(offer))
        self._rows.addWidget(card)
        return card

    def _apply(self, proposal: Proposal) -> None:
        self.accept()
        self._document.edit("Teach", (), lambda _project: proposal.project)

    def _lock(self, change: NumberChange) -> None:
        self._document.edit("Lock a number", (), partial(with_protection, path=change.use, is_wanted=True))

    def _fill_locked(self, menu: QMenu) -> None:
        for path in protected_numbers(self._project):
            add_action(menu, f"Unlock {place_text(self._project, path)}", partial(self._unlock, path))

    def _unlock(self, path: Path) -> None:
        self._document.edit("Unlock a number", (), partial(with_protection, path=path, is_wanted=False))

    def _add(self, offer: Offer) -> None:
        self._document.edit("Add a consideration", (), lambda _project: offer.project)

    def _go_to(self, situation: Situation) -> None:
        self.reject()
        self._document.reveal(("situations", self._project.situations.index(situation)))

    def _browse(self, proposal: Proposal) -> None:
        self._browser = ChangedDecisionsDialog(self, self._document, proposal.changed)
        self._browser.finished.connect(self._end_browsing)
        self._browser.open()

    def _end_browsing(self) -> None:
        self._browser = None
        self._follow()

    def _fill_scope(self, menu: QMenu) -> None:
        anything = add_action(menu, "Any behavior", partial(self._confine, []))
        anything.setCheckable(True)
        anything.setChecked(not self._only)
        menu.addSeparator()
        for each in self._project.behaviors:
            toggled = sorted(set(self._only) ^ {each.id})
            action = add_action(menu, each.label(), partial(self._confine, toggled))
            action.setCheckable(True)
            action.setChecked(each.id in self._only)

    def _confine(self, behaviors: list[str]) -> None:
        self._only = behaviors
        names = [each.label() for each in self._project.behaviors if each.id in behaviors]
        text = names[0][:30] if len(names) == 1 else counted(len(names), "behavior")
        self.scope.setText(literal(text) if names else "Any behavior")
        self._start()
