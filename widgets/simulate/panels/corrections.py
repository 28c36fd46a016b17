"""The buttons under Scores that keep the watched agent's decision as a situation."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from model.records.contexts import Context
from model.schema.situations import Expects
from widgets.common import add_action, button, literal, menu_button, row, tip
from widgets.simulate.panels.panel import allow
from widgets.simulate.panels.score_rows import title_of
from widgets.simulate.panels.score_tree import ScoreTree

_TARGETS_OFFERED = 8


class Corrections(QWidget):
    wanted = Signal(object, str, str, object)
    """The record of a decision, what is expected of it, a behavior, and a target or None."""

    def __init__(self, tree: ScoreTree) -> None:
        super().__init__()
        self._tree = tree
        self._winners: list[Context] = []
        self.why_not_kept = ""
        self.why_not_pinned = ""
        """Why the decision cannot become a situation, or an expectation. Each is empty if it can."""
        self.should = menu_button(
            "pin-outline",
            "It should have…",
            "Keep this moment as a situation, with the right choice",
            self._offer_choices,
        )
        self.should_not = menu_button("thumb-down-outline", "", "It should not have…", self._offer_winners)
        self.right = button("thumb-up-outline", "", "That was right", self._approve)
        self._row = row(self.should, self.should_not, self.right, spacing=0)
        self.setLayout(self._row)
        # So that the words, which give way to icons, do not hold the panel open.
        self.setMinimumWidth(self.sizeHint().width())
        for each in (self.should_not, self.right):
            each.setText(each.accessibleName())
        self.spell_out(True)
        self.width_in_words = self.sizeHint().width()
        self.spell_out(False)

    def spell_out(self, has_room: bool) -> None:
        """All three in words, or the last two as icons."""
        styles = Qt.ToolButtonStyle
        self.should.setToolButtonStyle(styles.ToolButtonTextOnly if has_room else styles.ToolButtonTextBesideIcon)
        for each in (self.should_not, self.right):
            each.setToolButtonStyle(styles.ToolButtonTextOnly if has_room else styles.ToolButtonIconOnly)
            each.setAutoRaise(not has_room)
        self._row.setSpacing(4 if has_room else 0)

    def show_winners(self, winners: list[Context], has_scores: bool) -> None:
        """What won or fired, the main choice first."""
        self._winners = winners
        for each, has_use in ((self.should, has_scores), (self.should_not, winners), (self.right, winners)):
            allow(each, self.why_not_kept)
            each.setEnabled(bool(has_use) and not self.why_not_kept)

    def _offer(self, menu: QMenu, text: str, expects: Expects, context: Context, on_its_target: bool) -> None:
        target = context.target if on_its_target else None
        add_action(menu, text, partial(self.wanted.emit, context.decision.record, expects, context.behavior.id, target))

    def _offer_choices(self, menu: QMenu) -> None:
        """The target that was last clicked, and then each behavior."""
        if picked := self._tree.picked_context:
            self._offer(menu, title_of(picked), "should", picked, on_its_target=True)
            menu.addSeparator()
        for scores in self._tree.scores:
            scored = scores.scored
            best = sorted(range(len(scored.targets)), key=lambda place: -scored.score[place])[:_TARGETS_OFFERED]
            contexts = [scores.context(place) for place in best]
            name = scores.behavior.label()
            if len(contexts) < 2:
                add_action(
                    menu, name, partial(self.wanted.emit, scores.decision.record, "should", scored.behavior, None)
                )
                continue
            targets = menu.addMenu(literal(name))
            self._offer(targets, "Any place" if scores.behavior.places else "Any target", "should", contexts[0], False)
            for context in contexts:
                self._offer(targets, context.target_name, "should", context, on_its_target=True)
        menu.addSeparator()
        pins = menu.addMenu("As an expectation of the whole run")
        pins.setEnabled(not self.why_not_pinned)
        pins.menuAction().setToolTip(tip(self.why_not_pinned))
        shown = [picked, *(each.context for each in self._tree.source.rows)]
        for title, context in {title_of(each): each for each in shown if each}.items():
            add_action(pins, title, partial(self._tree.pin_wanted.emit, context))

    def _offer_winners(self, menu: QMenu) -> None:
        for context in self._winners:
            name = context.behavior.label()
            self._offer(menu, f"Not {name} at all", "should_not", context, on_its_target=False)
            if not context.behavior.targets_only_self:
                self._offer(menu, f"Not {title_of(context)}", "should_not", context, on_its_target=True)

    def _approve(self) -> None:
        context = self._winners[0]
        target = None if context.behavior.targets_only_self else context.target
        self.wanted.emit(context.decision.record, "should", context.behavior.id, target)
