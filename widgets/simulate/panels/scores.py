"""The watched agent's scores, with what the truth would have changed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from model.records.contexts import Decision
from model.records.decisions import BehaviorRecord
from model.records.hindsight_text import hindsight_text
from model.records.score_groups import BehaviorScores
from model.records.snapshot import Snapshot
from widgets.common import ElidedLabel, button, column, holding, label, row
from widgets.simulate.panels.corrections import Corrections
from widgets.simulate.panels.panel import NO_AGENT, Panel
from widgets.simulate.panels.score_tree import ScoreTree

_TWO_ROWS_FROM = 260
"""The height from which the buttons may take a second row."""


class ScorePanel(Panel):
    why_not_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tree = ScoreTree()
        self.summary = ElidedLabel("muted")
        self.hindsight = label(role="banner", wrap=True)
        self.search = self.search_box("Show only the behaviors or targets that have this text in their names.")
        self.search.textChanged.connect(self.refill)
        self.hide_zeros = self.option("Hide zeros", "They are still scored, only not listed.")
        self.tools = holding(row(self.search, self.hide_zeros))
        self.corrections = Corrections(self.tree)
        self.why_not = button("help", "Why not…", "Ask why a behavior was not chosen", self.why_not_wanted.emit)
        rest = row(self.why_not, self.summary, spacing=4)
        rest.setStretch(1, 1)
        self._foot = row(self.corrections, rest, spacing=4)
        self._foot.setAlignment(self.corrections, Qt.AlignmentFlag.AlignLeft)
        # Below the tree, so that rows do not jump about as the banner comes and goes.
        self.setLayout(column(self.tree, self.hindsight, self._foot, margin=2, spacing=3))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        has_room = self.height() >= _TWO_ROWS_FROM and self.width() >= self.corrections.width_in_words + 4
        self.corrections.spell_out(has_room)
        self._foot.setDirection(QBoxLayout.Direction.TopToBottom if has_room else QBoxLayout.Direction.LeftToRight)
        self._foot.setStretch(1, int(not has_room))

    def fill(self, snapshot: Snapshot) -> None:
        self._list_scores(snapshot)
        summary = ""
        if update := snapshot.update_decision:
            verb = "Decided" if update.record.winner else "Stalled"
            summary = f"{verb} at {snapshot.run.time_text(update.record.tick)}"
        self.summary.setText(summary)
        shown = (each.context for each in self.tree.source.rows)
        self.corrections.show_winners([each for each in shown if each and each.won], bool(self.tree.scores))
        regrets = "\n".join(filter(None, (hindsight_text(each, snapshot.names) for each in snapshot.decisions)))
        self.hindsight.setText(regrets)
        self.hindsight.setVisible(bool(regrets))

    def _list_scores(self, snapshot: Snapshot) -> None:
        records = [(decision, scored) for decision in snapshot.decisions for scored in decision.record.behaviors]
        if not snapshot.decisions:
            self.tree.hint = snapshot.why_no_records or NO_AGENT
        elif records:
            self.tree.hint = "Nothing matches."
        else:
            self.tree.hint = "There is nothing to score. Give its archetype a set with behaviors."
        is_filtered = self.hide_zeros.isChecked() or bool(self.search.text().strip())
        listed = []
        for decision, scored in records:
            places = self._matching(decision, scored)
            if places or not is_filtered:
                listed.append(BehaviorScores(decision, scored, places))
        self.tree.show_scores(listed)

    def _matching(self, decision: Decision, scored: BehaviorRecord) -> Sequence[int]:
        places: Sequence[int] = range(len(scored.targets))
        if self.hide_zeros.isChecked():
            places = [place for place in places if scored.score[place]]
        if wanted := self.search.text().strip().casefold():
            name = decision.behaviors[scored.behavior].label()
            titles = [f"{name} → {decision.name_of(target)}".casefold() for target in scored.targets]
            places = [place for place in places if wanted in titles[place]]
        return places
