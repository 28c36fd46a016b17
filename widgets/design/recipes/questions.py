"""A recipe's questions, what it uses of the project, and what it offers to make besides."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from model.errors import MindbenchError
from model.recipes.applying import FIRST_ARCHETYPE, Applied
from model.recipes.bodies import CHARACTER, body_of
from model.recipes.fitting import Choices, default_number, matched_items, scales, stand_ins
from model.recipes.matching import candidates
from model.recipes.recipe import ALLIES, ENEMIES, Answer, New, NumberQuestion, Recipe, WhomQuestion
from model.schema.base import Item
from model.schema.project import Project
from widgets.common import Choice, column, empty_out, holding, label, row, tip
from widgets.forms.lines import format_number, parse_number

_NEW = object()


class PickOrName(QWidget):
    """One of the project's own, or a new one with a name."""

    changed = Signal()

    def __init__(self, options: list[tuple[str, str]], current: str | New, new_name: str) -> None:
        super().__init__()
        self.choice = Choice(9)
        self.choice.show_options([*options, (_NEW, "A new one")], _NEW if isinstance(current, New) else current)
        self.name = QLineEdit(current.name if isinstance(current, New) else "", placeholderText=new_name)
        self.name.setToolTip(tip("What to call the new one."))
        self.setLayout(row(self.choice, self.name))
        self.name.setVisible(isinstance(current, New))
        self.choice.activated.connect(self._on_picked)
        self.name.textEdited.connect(self.changed)

    @property
    def answer(self) -> str | New:
        if self.choice.current is _NEW:
            return New(self.name.text().strip() or self.name.placeholderText())
        return str(self.choice.current)

    def _on_picked(self) -> None:
        self.name.setVisible(self.choice.current is _NEW)
        if self.choice.current is _NEW:
            self.name.setFocus()
            self.name.selectAll()
        self.changed.emit()


def _whom_options(project: Project) -> list[tuple[str, str]]:
    bodies = {CHARACTER.id, *(body_of(project, mind.id) for mind in project.archetypes)}
    return [
        (ENEMIES, "Enemies"),
        (ALLIES, "Allies"),
        *((f"archetypes.{mind.id}", f"Any {mind.label()}") for mind in project.archetypes),
        *((f"types.{kind.id}", f"Any {kind.label()}") for kind in project.types if kind.id not in bodies),
    ]


def archetype_chooser(project: Project, in_hand: str | None) -> PickOrName:
    options = [(mind.id, mind.label()) for mind in project.archetypes]
    name = f"{FIRST_ARCHETYPE.name} {len(options) + 1}" if options else FIRST_ARCHETYPE.name
    chooser = PickOrName(options, in_hand or New(name), name)
    chooser.setToolTip(tip("The kind of agent that gets the behavior."))
    return chooser


class RecipeForm(QWidget):
    """Tries the recipe after every answer, so that `applied` is what Add would give, or None if it cannot be added."""

    tried = Signal()

    def __init__(
        self,
        project: Project,
        recipe: Recipe,
        attempt: Callable[[Choices], Applied],
        archetype: Callable[[], str | New | None],
    ) -> None:
        super().__init__()
        self._project = project
        self._recipe = recipe
        self._attempt = attempt
        self._archetype = archetype
        self._declined: set[str] = set()
        self.applied: Applied | None = None
        self.pickers: dict[str, PickOrName] = {}
        self.numbers: dict[str, QLineEdit] = {}
        self.offers: dict[str, QCheckBox] = {}
        self._offer_list = column(spacing=3)
        self._offer_title = label("So that it works", "heading")
        self.fault = label(role="error", wrap=True)
        self._lines = QFormLayout()
        self._lines.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._add_questions()
        about = label(recipe.about, "muted", True)
        title = label(recipe.name, "title", True)
        self.setLayout(column(title, about, self._lines, self.fault, self._offer_title, self._offer_list, None))
        self.try_out()

    def _add_questions(self) -> None:
        items = {key: (collection, item) for key, collection, item in matched_items(self._recipe)}
        own_items = stand_ins(self._project, self._recipe, Choices())
        for question in self._recipe.asked:
            if isinstance(question, NumberQuestion):
                editor: QWidget = self._number_box(question)
            elif isinstance(question, WhomQuestion):
                whom = PickOrName(_whom_options(self._project), question.default, "Creature")
                editor = self._listed(question.id, whom)
            else:
                editor = self._item_picker(question.id, *items.pop(question.id), own_items[question.id])
            editor.setToolTip(tip(question.about))
            self._lines.addRow(label(question.title), editor)
        if items:
            self._lines.addRow(label("It uses", "heading"))
        for key, (collection, item) in items.items():
            editor = self._item_picker(key, collection, item, own_items[key])
            editor.setToolTip(tip(f"What stands for {item.label()} in this project."))
            self._lines.addRow(label(item.label()), editor)

    def _listed(self, key: str, picker: PickOrName) -> PickOrName:
        self.pickers[key] = picker
        picker.changed.connect(self.try_out)
        return picker

    def _item_picker(self, key: str, collection: str, item: Item, own: Item | New) -> PickOrName:
        options = [(each.id, each.label()) for each in candidates(self._project, collection, item)]
        return self._listed(key, PickOrName(options, own if isinstance(own, New) else own.id, item.label()))

    def _number_box(self, question: NumberQuestion) -> QWidget:
        box = QLineEdit()
        box.setAccessibleName(question.title)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("-000.000") + 16)
        box.textEdited.connect(self.try_out)
        self.numbers[question.id] = box
        return holding(row(box, label(question.unit, "muted"), None))

    def _choices(self) -> Choices:
        """A number that nobody has typed in shows its default, which follows the property that is chosen."""
        answers: dict[str, Answer] = {key: picker.answer for key, picker in self.pickers.items()}
        choices = Choices(self._archetype(), answers, frozenset(self._declined))
        scaled = scales(self._project, self._recipe, choices)
        for question in self._recipe.asked:
            if not isinstance(question, NumberQuestion):
                continue
            box = self.numbers[question.id]
            default = format_number(default_number(question, scaled))
            box.setPlaceholderText(default)
            if not box.isModified():
                box.setText(default)
            elif box.text().strip():
                try:
                    answers[question.id] = parse_number(box.text())
                except ValueError as error:
                    raise MindbenchError(f"{question.title}: {error}") from None
        return choices

    def try_out(self) -> None:
        try:
            self.applied = self._attempt(self._choices())
        except MindbenchError as error:
            self.applied = None
            self.fault.setText(str(error))
        else:
            self.fault.setText("It has this already." if self.applied.project == self._project else "")
            self._show_offers(self.applied)
        self.fault.setVisible(bool(self.fault.text()))
        self.tried.emit()

    def _show_offers(self, applied: Applied) -> None:
        self._offer_title.setVisible(bool(applied.offers))
        shown = [(key, box.accessibleName()) for key, box in self.offers.items()]
        if shown == [(offer.id, offer.text) for offer in applied.offers]:
            return
        empty_out(self._offer_list)
        self.offers = {}
        for offer in applied.offers:
            self._offer_list.addWidget(self._offer_row(offer.id, offer.text))

    def _offer_row(self, offer_id: str, text: str) -> QWidget:
        """A check box's own text cannot wrap."""
        box = QCheckBox()
        box.setChecked(offer_id not in self._declined)
        box.setAccessibleName(text)
        box.toggled.connect(partial(self._set_accepted, offer_id))
        self.offers[offer_id] = box
        words = label(text, wrap=True)
        line = row(column(box, None, margin=1), words, spacing=2)
        line.setStretch(1, 1)
        holder = holding(line)
        holder.setToolTip(tip("Untick it to see to this yourself."))
        return holder

    def _set_accepted(self, offer_id: str, is_accepted: bool) -> None:
        if is_accepted:
            self._declined.discard(offer_id)
        else:
            self._declined.add(offer_id)
        self.try_out()
