"""Lists of models as cards, each with a summary in plain words."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QMenu

from model.experiments.metrics import metric_titles
from model.schema import edits
from model.schema import effects as e
from model.schema.balance import MetricGoal
from model.schema.base import Model, Path
from model.schema.behaviors import Behavior
from model.schema.constraints import Condition
from model.schema.paths import changed, get
from model.schema.project import Project
from model.schema.specs import specs_of
from model.schema.templates import CONDITION_TEMPLATES, Template, add_template
from model.wording.plain_words import PlainWords
from model.wording.sentences import has_sentence
from widgets.common import (
    add_action,
    button,
    column,
    empty_out,
    holding,
    label,
    menu_button,
    row,
    scroll_to,
    tip,
)
from widgets.forms.collections import order_buttons
from widgets.forms.editor import Editor, FieldEditor
from widgets.forms.fold import Fold, is_pointed_at
from widgets.forms.problem_note import ProblemNote
from widgets.forms.sentence_editor import SentenceEditor
from widgets.theme import severity_icon

_COMMON_EFFECTS = (e.AddToProperty, e.SetProperty, e.Transfer, e.Destroy, e.Spawn, e.MakeNoise)


class Card(QFrame):
    """One member of a list in words, above its form."""

    def __init__(self, members: "CardList", place: int) -> None:
        super().__init__()
        self.document = members.document
        self.path = (*members.path, place)
        self.setProperty("role", "card")
        self.fold = Fold("", partial(members.form_for, self.path), "Show or hide all its settings")
        self.summary: QLabel | SentenceEditor
        self._alert = QLabel()
        self._column = column(self.fold, margin=3, spacing=2)
        self.setLayout(self._column)
        self._build(members)
        for widget in (self._alert, *order_buttons(self.document, self.path, len(members.value))):
            self.fold.header.addWidget(widget, alignment=Qt.AlignmentFlag.AlignTop)

    def _build(self, _members: "CardList") -> None:
        self.summary = label(wrap=True)
        # A long word must not widen the page.
        self.summary.setMinimumWidth(1)
        self.summary.mousePressEvent = lambda _event: self.fold.toggle.click()  # type: ignore[method-assign]
        self.fold.header.setAlignment(self.fold.toggle, Qt.AlignmentFlag.AlignTop)
        self.fold.header.addWidget(self.summary, 1)

    def refresh(self) -> None:
        self._show_summary()
        inside = [found for found in self.document.problems if found.path[: len(self.path)] == self.path]
        self._alert.setVisible(bool(inside))
        if inside:
            self._alert.setPixmap(severity_icon(inside[0].severity).pixmap(16))
            self._alert.setMargin(3)
            self._alert.setToolTip(tip(inside[0].message))
        self.fold.refresh()

    def _show_summary(self) -> None:
        assert isinstance(self.summary, QLabel)
        part = get(self.document.project, self.path)
        if isinstance(part, MetricGoal):
            titles = metric_titles(self.document.project, get(self.document.project, self.path[:2]))
            part = changed(part, metric=titles.get(part.metric, part.metric))
        self.summary.setText(_summary(self.document.words, part, self.path))

    def open_if_pointed_at(self) -> None:
        if is_pointed_at(self.document, self.path):
            self.fold.set_open(True)


class SentenceCard(Card):
    """A step or an effect, which can be edited in its sentence. A step's own effects stand beneath it."""

    summary: SentenceEditor

    def _build(self, members: "CardList") -> None:
        self.number = label(role="muted")
        self.summary = SentenceEditor(self.document, self.path)
        self.summary.form_wanted.connect(self._open_at)
        self.number.setFixedHeight(self.summary.sizeHint().height())
        self.dice = button("dice-5-outline", "", "Give it a chance", self._give_chance)
        self.fold.header.setAlignment(self.fold.toggle, Qt.AlignmentFlag.AlignTop)
        self.fold.header.addWidget(self.number, alignment=Qt.AlignmentFlag.AlignTop)
        self.fold.header.addWidget(self.summary, 1)
        self.fold.header.addWidget(self.dice, alignment=Qt.AlignmentFlag.AlignTop)
        self.note = ProblemNote(self.document, self._is_folded_away)
        self.note.setContentsMargins(26, 0, 0, 2)
        self._column.addWidget(self.note)
        self.effects: CardList | None = None
        if spec := specs_of(type(members.value[self.path[-1]])).get("effects"):
            self.effects = type(members)(self.document, (*self.path, "effects"), spec)
            self.effects.setContentsMargins(24, 0, 0, 0)
            self._column.addWidget(self.effects)
        self.fold.toggled.connect(self._show_what_is_beneath)

    def _is_folded_away(self, path: Path) -> bool:
        depth = len(self.path)
        return not self.fold.is_open and path[:depth] == self.path and path[depth : depth + 1] != ("effects",)

    def _open_at(self, field: str) -> None:
        self.fold.set_open(bool(field) or not self.fold.is_open)
        if field:
            self.document.reveal((*self.path, field))

    def _give_chance(self) -> None:
        self.document.set((*self.path, "chance"), "0.5")
        self.summary.edit(next(piece for piece in self.summary.pieces if piece.field == "chance"))

    def _show_summary(self) -> None:
        part = get(self.document.project, self.path)
        number = _number_of(self.document.project, self.path)
        self.number.setText(f"{number}. " if number else "")
        self.dice.setVisible(isinstance(part, e.BaseEffect) and not part.chance.strip())
        self.summary.refresh()
        self._show_what_is_beneath()

    def _show_what_is_beneath(self) -> None:
        self.note.refresh()
        if self.effects:
            self.effects.header.setVisible(self.fold.is_open)
            self.effects.setVisible(self.fold.is_open or bool(self.effects.value))
            self.effects.refresh()

    def open_if_pointed_at(self) -> None:
        if not is_pointed_at(self.document, (*self.path, "effects")):
            super().open_if_pointed_at()


def _number_of(project: Project, path: Path) -> int | None:
    """A behavior's steps are counted, and after them the effects that come at its end."""
    if path[0] != "behaviors" or len(path) > 4:
        return None
    behavior: Behavior = get(project, path[:2])
    place = int(path[-1])
    if path[2] == "steps":
        return place + 1
    if behavior.effects[place].when != "completion":
        return None
    before = {"solo": behavior.steps, "goal": behavior.layers, "tandem": ()}[behavior.mode]
    return len(before) + sum(effect.when == "completion" for effect in behavior.effects[: place + 1])


def _before_condition(fields: dict[str, object]) -> str:
    """A constraint refuses unless its condition holds, and the rest act when it does."""
    return "unless" if "message" in fields else "when"


def _summary(words: PlainWords, part: Model, path: Path) -> str:
    text = words.part(part, path)
    fields = vars(part)
    if path[-2] == "layers":
        text = f"{int(path[-1]) + 1}. {text}"
    if fields.get("condition") and specs_of(type(part))["condition"].applies_to(part):
        text += f"  —  {_before_condition(fields)} {words.formula(fields['condition'])}"
    if effects := fields.get("effects"):
        noun = "effect" if len(effects) == 1 else "effects"
        text += f"  (+{len(effects)} {noun})"
    return " ".join(text.split())


class CardList(FieldEditor):
    """An ordered list of models, each on a card that unfolds to its form."""

    spans_form = True
    shows_inner_problems = True

    def form_for(self, path: Path) -> Editor:
        """Left to a subclass, since forms hold lists of cards in their turn."""
        raise NotImplementedError

    def build(self) -> None:
        assert self.spec.element is not None
        self._classes = self.spec.element.classes
        self._members: tuple[Model, ...] = ()
        self._pointed: Path | None = None
        self.cards: list[Card] = []
        self._column = column(spacing=3)
        if len(self._classes) > 1 or self._classes == (Condition,):
            self.adder = menu_button("plus", "Add", self.spec.description, self._fill)
        else:
            self.adder = button("plus", "Add", self.spec.description, partial(self._add, self._classes[0]))
        self._hint = label(self.spec.description, "muted", wrap=True)
        header = row(label(self.spec.title, "heading"), self.adder, self._hint, None)
        header.setStretch(2, 100)
        header.setContentsMargins(0, 6, 0, 0)
        self.header = holding(header)
        self.setLayout(column(self.header, self._column, spacing=3))

    def _fill(self, menu: QMenu) -> None:
        classes = list(self._classes)
        if e.AddToProperty in classes:
            add_action(menu, "Take from a property", self._add_loss)
            for common in _COMMON_EFFECTS:
                add_action(menu, common.noun, partial(self._add, common))
                classes.remove(common)
            menu.addSeparator()
        for part_class in classes:
            add_action(menu, part_class.noun, partial(self._add, part_class))
        if self._classes == (Condition,):
            for template in CONDITION_TEMPLATES:
                add_action(menu, template.title, partial(self._add_template, template), template.message)

    def _add_template(self, template: Template) -> None:
        self.document.edit("Add condition", self.path, lambda project: add_template(project, self.path, template))
        self.cards[-1].fold.set_open(True)

    def _add_loss(self) -> None:
        loss = e.AddToProperty(amount="-10")
        self.document.edit("Add effect", self.path, lambda project: edits.append(project, self.path, loss))
        self._show_newest()

    def _add(self, part_class: type[Model]) -> None:
        self.document.edit(
            f"Add {part_class.noun.lower()}",
            self.path,
            lambda project: edits.add_new(project, self.path, part_class),
        )
        self._show_newest()

    def _show_newest(self) -> None:
        # A behavior's page is read as a whole, and its sentences hold all that a new part needs.
        self.cards[-1].fold.set_open(self.path[0] != "behaviors" or not isinstance(self.cards[-1], SentenceCard))
        QTimer.singleShot(30, self.cards[-1], partial(scroll_to, self.cards[-1]))

    def refresh(self) -> None:
        members = self.value
        is_reordered = any(
            new is not old and any(new is other for other in self._members)
            for new, old in zip(members, self._members, strict=False)
        )
        if len(members) != len(self.cards) or is_reordered:
            unfolded = [member for member, card in zip(self._members, self.cards, strict=True) if card.fold.is_open]
            empty_out(self._column)
            self.cards = [
                (SentenceCard if has_sentence(member) else Card)(self, place) for place, member in enumerate(members)
            ]
            for member, card in zip(members, self.cards, strict=True):
                self._column.addWidget(card)
                card.fold.set_open(any(member is other for other in unfolded))
        self._members = members
        self._hint.setVisible(not members)
        for card in self.cards:
            if self._pointed != self.document.selection:
                card.open_if_pointed_at()
            card.refresh()
        self._pointed = self.document.selection
