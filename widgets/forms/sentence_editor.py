"""Editing a step or an effect in its sentence: a number is typed over, and anything else is picked from a menu."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QMenu

from model.formula import tree as t
from model.schema import edits
from model.schema.base import Model, Path
from model.schema.behaviors import Key
from model.schema.effects import AddToProperty, GroupByPlace, Transfer, plain_number
from model.schema.entity_types import EntityType
from model.schema.language import scope_of, vocabulary_of
from model.schema.paths import exists, get, put
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.references import choices_in, pool_of_field
from model.schema.reuse.sources import source_of
from model.schema.reuse.values import can_tie, value_at
from model.schema.specs import Spec, specs_of
from model.wording.phrases import Phrase, phrases_for
from model.wording.query_menus import QueryMenus
from model.wording.sentences import Piece, choice_words, sentence_of
from widgets.common import add_action, ask_for_name, discard, tip
from widgets.document import Document
from widgets.forms.lines import Line, format_number, parse_number
from widgets.forms.phrase_menu import Queries, fill_with_phrases
from widgets.forms.query_dialog import ask_for_query
from widgets.forms.sentence_line import SentenceLine
from widgets.forms.source_mark import ConstantActions
from widgets.theme import icon

_MADE_ON_THE_SPOT: dict[str, tuple[str, type[Model]]] = {
    "properties": ("number", NumberProperty),
    "keys": ("key", Key),
    "types": ("type", EntityType),
}
_LINK_WIDTH = 22
_LIKELIEST = ("target", "self", "true", "false")


class _Overlay(Line):
    """Lies over a word while it is typed, and goes once that is done."""

    closed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            event.accept()
            self.closed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.closed.emit()


def _as_formula(typed: str, piece: Piece) -> str:
    """What is not a number is taken for a formula."""
    try:
        number = parse_number(typed.strip().removesuffix("%") if piece.shown_as == "percent" else typed)
    except ValueError:
        return f"-({typed})" if piece.shown_as == "negated" and typed.strip() else typed
    if piece.shown_as == "percent":
        number /= 100
    elif piece.shown_as == "negated":
        number = -number
    return f"{number + 0.0:.12g}"


class SentenceEditor(SentenceLine):
    """The sentence of the step or the effect at a path."""

    form_wanted = Signal(str)
    """For a field, or for none in particular."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__()
        self._document = document
        self._path = path
        self.box: _Overlay | None = None
        self.picked.connect(self.edit)

    @property
    def _part(self) -> Model:
        part: Model = get(self._document.project, self._path)
        return part

    def refresh(self) -> None:
        document = self._document
        self.show_pieces(sentence_of(document.words, document.project, self._part, self._path))
        self.tips = {name: f"{spec.title}: {spec.description}" for name, spec in specs_of(type(self._part)).items()}

    def _set(self, field: str, value: object) -> None:
        self._document.set((*self._path, field), value)

    def edit(self, piece: Piece | None) -> None:
        self._document.flush()
        if piece is None:
            self.form_wanted.emit("")
            return
        spec = specs_of(type(self._part))[piece.field]
        value = getattr(self._part, piece.field)
        if spec.hint.formula == t.BOOLEAN:
            self.form_wanted.emit(piece.field)
        elif spec.shape == "number" or (spec.hint.formula and plain_number(value) is not None):
            # The box hides the sentence's own per cent sign.
            sign = "%" if piece.shown_as == "percent" else ""
            self._type_over(piece, spec, format_number(float(piece.text)) + sign)
        elif spec.hint.has_blanks:
            self._type_over(piece, spec, value)
        else:
            self._offer(spec)

    def _type_over(self, piece: Piece, spec: Spec, text: str) -> None:
        self._close_box()
        self.box = box = _Overlay(self._document, partial(self._take_typed, piece, spec))
        box.setParent(self)
        box.setToolTip(tip(self.tips[piece.field]))
        box.show_text(text)
        place = self.box_of(piece.field).adjusted(-2, -2, 2, 2)
        place.setWidth(min(self.width(), max(place.width() + 24, 260 if spec.hint.has_blanks else 64)))
        place.moveRight(min(place.right(), self.width() - 1))
        if spec.hint.formula and can_tie(self._document.project, (*self._path, spec.name)):
            link = box.addAction(icon("link-variant-plus"), Line.ActionPosition.TrailingPosition)
            link.setToolTip(tip("Make this a constant, or tie it to one."))
            link.triggered.connect(lambda: self._offer_constants(piece))
            place.setWidth(place.width() + _LINK_WIDTH)
            place.moveRight(min(place.right(), self.width() - 1))
        box.setGeometry(place)
        box.show()
        box.setFocus()
        box.selectAll()
        box.closed.connect(self._close_box)
        self._document.interrupted.connect(box.closed)

    def _offer_constants(self, piece: Piece) -> None:
        """Where the sentence says 'take 15', the constant is 15 too, and the formula has the minus sign."""
        self._document.flush()
        self._close_box()
        field = (*self._path, piece.field)
        if not can_tie(self._document.project, field):
            return

        def without_sign(project: Project) -> Project:
            return put(project, field, f"{-value_at(project, field):.12g}")

        def with_sign(project: Project) -> Project:
            return put(project, field, f"-{get(project, field)}")

        is_taken = piece.shown_as == "negated" and value_at(self._document.project, field) < 0
        signs = (without_sign, with_sign) if is_taken else ()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        ConstantActions(self.window(), self._document, field, *signs).fill(menu, None)
        menu.popup(self.mapToGlobal(self.box_of(piece.field).bottomLeft()))

    def _close_box(self) -> None:
        box = self.box
        self.box = None
        if box:
            # Or the focus would jump to the next field on the page, and scroll there.
            if box.hasFocus():
                self.setFocus()
            discard(box)

    def _take_typed(self, piece: Piece, spec: Spec, typed: str) -> None:
        if not exists(self._document.project, (*self._path, spec.name)):
            return
        if spec.hint.formula:
            self._set(spec.name, _as_formula(typed, piece))
        elif spec.shape != "number":
            self._set(spec.name, typed)
        else:
            try:
                self._set(spec.name, None if spec.optional and not typed.strip() else parse_number(typed))
            except ValueError as error:
                self._document.refuse((*self._path, spec.name), str(error))

    def _offer(self, spec: Spec) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        if spec.hint.formula:
            self._fill_with_phrases(menu, spec)
        elif spec.hint.refers_to:
            self._fill_with_items(menu, spec)
        else:
            for choice in spec.choices or (False, True):
                add_action(menu, choice_words(spec.name, choice).capitalize(), partial(self._set, spec.name, choice))
        menu.popup(self.mapToGlobal(self.box_of(spec.name).bottomLeft()))

    def _fill_with_phrases(self, menu: QMenu, spec: Spec) -> None:
        project = self._document.project
        scope = scope_of(vocabulary_of(project), self._path, self._part, spec)
        phrases = phrases_for(project, scope)

        def pick(phrase: Phrase) -> None:
            self._set(spec.name, phrase.formula)

        field = (*self._path, spec.name)
        if constant := source_of(project, field).constant:
            ConstantActions(self.window(), self._document, field).fill(menu, constant)
            menu.addSeparator()
        for phrase in phrases:
            if phrase.formula in _LIKELIEST:
                add_action(menu, phrase.label, partial(pick, phrase))
        others = [phrase for phrase in phrases if phrase.formula not in _LIKELIEST]
        fill_with_phrases(menu, others, pick)
        menu.addSeparator()
        menus = partial(QueryMenus.at, project, (*self._path, spec.name), scope)
        queries = Queries(self._document, menus, partial(ask_for_query, self, self._document))
        queries.offer_edits(menu, getattr(self._part, spec.name), partial(self._set, spec.name))
        queries.offer(menu, scope.result, pick)
        if spec.name == "who":
            for many in specs_of(type(self._part))["recipients"].choices[1:]:
                add_action(menu, choice_words("recipients", many).capitalize(), partial(self._set, "recipients", many))
        add_action(menu, "A number or a formula…", partial(self.form_wanted.emit, spec.name))

    def _fill_with_items(self, menu: QMenu, spec: Spec) -> None:
        project = self._document.project
        choices = choices_in(project, pool_of_field(spec.hint.refers_to, self._path))
        if spec.hint.refers_to == "properties" and isinstance(self._part, AddToProperty | Transfer | GroupByPlace):
            choices = {item.id: item.label() for item in project.properties if isinstance(item, NumberProperty)}
        if spec.optional:
            add_action(menu, spec.hint.unset, partial(self._set, spec.name, None))
        for item_id, name in choices.items():
            add_action(menu, name, partial(self._set, spec.name, item_id))
        if spec.hint.refers_to in _MADE_ON_THE_SPOT:
            menu.addSeparator()
            add_action(menu, f"New {_MADE_ON_THE_SPOT[spec.hint.refers_to][0]}…", partial(self._ask_for_name, spec))
        elif not choices:
            menu.addAction("There is none yet. Make one with New, in the Project panel.").setEnabled(False)

    def _ask_for_name(self, spec: Spec) -> None:
        ask_for_name(self, f"New {_MADE_ON_THE_SPOT[spec.hint.refers_to][0]}", "Name", partial(self._make, spec))

    def _make(self, spec: Spec, name: str) -> None:
        pool = (spec.hint.refers_to,)
        noun, part_class = _MADE_ON_THE_SPOT[spec.hint.refers_to]
        field = (*self._path, spec.name)

        def make(project: Project) -> Project:
            made = edits.new_part(project, pool, part_class, name=name.strip() or f"New {noun}")
            return put(edits.append(project, pool, made), field, vars(made)["id"])

        self._document.edit(f"Add {noun}", field, make)
