"""Reshaping a curve while the run stands still."""

from functools import partial

from model.records.snapshot import Snapshot
from model.schema.paths import get
from model.wording.sources import origins
from widgets.common import Choice, ElidedLabel, button, column, discard, holding, label, literal, row, tip
from widgets.design.curve_plot import CurvePlot
from widgets.document import Document
from widgets.forms.form import Fields
from widgets.simulate.meant import Meant
from widgets.simulate.panels.panel import Panel


class TunePanel(Panel):
    """Its edits are ordinary edits of the project, which the paused tick shows at once."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._chosen: tuple[str, str | None] = ("", None)
        self.archetype: str | None = None
        self.meant = Meant(document)
        self.question = label(role="banner", wrap=True)
        self.answers = {is_parent: button("", "…", "", partial(self._answer, is_parent)) for is_parent in (False, True)}
        self.whose = Choice()
        self.whose.setToolTip(tip("Whose numbers are changed here."))
        self.whose.on_pick(self._answer)
        self._asking = holding(column(self.question, row(*self.answers.values(), None), None))
        self._note = ElidedLabel("muted")
        self.weight: Fields | None = None
        self.choice = Choice()
        self.plot = CurvePlot(document)
        self.plot.setMinimumHeight(60)
        self._slot = row()
        self._hint = label(
            "Click a consideration in Scores, to drag its curve here while the run stands still.", "muted", True
        )
        self.choice.setToolTip(tip("The consideration whose curve is shown."))
        self.choice.on_pick(lambda consideration: self.show_curve(self._chosen[0], consideration))
        head = row(self.choice, self._slot)
        head.setStretch(0, 1)
        foot = row(self.whose, self._note)
        foot.setStretch(1, 1)
        layout = column(head, self._hint, self.plot, foot, spacing=3)
        layout.setStretch(2, 1)
        self._editing = holding(layout)
        self.setLayout(column(self._asking, self._editing, margin=4))
        self.meant.changed.connect(self._follow)
        document.changed.connect(self._follow)
        self._follow()

    def show_curve(self, behavior: str, consideration: str | None) -> None:
        self._chosen = behavior, consideration
        self._follow()

    def watch(self, archetype: str | None) -> None:
        """Says what the watched agent is."""
        if archetype != self.archetype:
            self.archetype = archetype
            self._follow()

    def _answer(self, means_parent: bool) -> None:
        self.meant.answer(self.archetype, means_parent)

    def _show_question(self, has_behavior: bool) -> None:
        options = self.meant.options(self.archetype) if has_behavior else {}
        question = self.meant.question(self.archetype) if has_behavior else ""
        self.question.setText(question)
        for means_parent, title in options.items():
            self.answers[means_parent].setText(literal(title))
            self.answers[means_parent].setAccessibleName(title)
        self._asking.setVisible(bool(question))
        self._editing.setVisible(not question)
        self.whose.show_options(options.items(), self.meant.means_parent(self.archetype))
        self.whose.setVisible(bool(options))

    def _show_origins(self, consideration: str | None) -> None:
        """As the agent has them, so that it shows when an edit to the parent does not reach it."""
        found = origins(self._document.project, self.archetype, self._chosen[0])
        shown = [each for each in found if each.consideration == consideration or each.path[-1] == "weight"]
        self._note.setText(". ".join(map(str, shown)))
        self._note.setVisible(bool(shown or self.meant.options(self.archetype)))

    def _follow(self) -> None:
        path = self.meant.path_of(self.archetype, self._chosen[0])
        self._show_question(path is not None)
        if path != (self.weight.path if self.weight else None):
            if self.weight:
                discard(self.weight)
            self.weight = Fields(self._document, path, ["weight"], narrow=True) if path else None
            if self.weight:
                self._slot.addWidget(self.weight)
        behavior = get(self._document.project, path) if path else None
        names = [each.id for each in behavior.considerations] if behavior else []
        for widget, is_shown in ((self._hint, not names), (self.plot, names), (self.choice, names)):
            widget.setVisible(bool(is_shown))
        if self.weight:
            self.weight.refresh()
        place = names.index(self._chosen[1]) if self._chosen[1] in names else 0
        self._show_origins(names[place] if names else "")
        if path and behavior and names:
            self.choice.show_options(
                [(each.id, f"{behavior.label()}: {each.label()}") for each in behavior.considerations], names[place]
            )
            self.plot.show_consideration((*path, "considerations", place), behavior.color)
            self.refill()

    def fill(self, snapshot: Snapshot) -> None:
        context = snapshot.asked_context
        shown = get(self._document.project, self.plot.path).id if self.plot.isVisibleTo(self) else None
        factors = context.factors if context and context.behavior.id == self._chosen[0] else []
        self.plot.mark(next((each.normalized for each in factors if each.consideration.id == shown), None))
