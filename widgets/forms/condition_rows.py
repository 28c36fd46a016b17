"""A condition as rows of field, operator and value in all / any / not groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from model.formula import tree as t
from model.formula.check import check
from model.formula.queries import as_query, queries_in
from model.formula.rows import IS_FALSE, IS_TRUE, Group, Row, to_rows, to_text
from model.formula.syntax import FormulaError
from model.schema.language import vocabulary_of
from model.wording.phrases import Phrase
from model.wording.prose import OPERATOR_WORDS
from widgets.common import Choice, add_action, button, column, empty_out, holding, menu_button, row, tip
from widgets.document import Document
from widgets.forms.lines import Line, parse_number
from widgets.forms.phrase_menu import Queries, QueryChip, fill_with_phrases

_MODES = {"all": "All of", "any": "Any of", "not": "None of"}
_EQUALITY = {sign: OPERATOR_WORDS[sign] for sign in ("==", "!=")}
_TRUTH = {IS_TRUE: "is true", IS_FALSE: "is false"}
_LONGEST_LABEL = 34

Member = Row | Group
Place = tuple[int, ...]


def _member_at(group: Member, place: Place) -> Member:
    return _member_at(group.members[place[0]], place[1:]) if place and isinstance(group, Group) else group


def _with(group: Group, place: Place, member: Member | None) -> Group:
    """The group with one member replaced, or removed. A group that is left empty goes too."""
    if not place:
        return member if isinstance(member, Group) else Group()
    inner = group.members[place[0]]
    if len(place) > 1 and isinstance(inner, Group):
        member = changed if (changed := _with(inner, place[1:], member)).members else None
    return replace(
        group, members=(*group.members[: place[0]], *([member] if member else []), *group.members[place[0] + 1 :])
    )


class ConditionRows(QWidget):
    """Shows a condition's text as rows, and hands the new text to `commit` after each edit.

    `phrases` lists the formulas of a type that the menus offer. With `queries`, they offer to build a query too.
    """

    def __init__(
        self,
        document: Document,
        commit: Callable[[str], object],
        scope: Callable[[], t.Scope],
        phrases: Callable[[str], list[Phrase]],
        queries: Queries | None = None,
    ) -> None:
        super().__init__()
        self._document = document
        self._commit = commit
        self._scope = scope
        self._phrases = phrases
        self._queries = queries
        self._group: Group | None = None
        self._labels: dict[str, str] = {}
        self._body = column(spacing=3)
        self.setLayout(self._body)

    @property
    def can_show(self) -> bool:
        """False for text that does not parse."""
        return self._group is not None

    def show_text(self, text: str) -> None:
        # Text cannot tell a group of one from its member, so the rows on screen are kept while they still fit.
        if self._group is None or to_text(self._group) != text:
            try:
                self._group = to_rows(text)
            except FormulaError:
                self._group = None
        self._rebuild()

    def _rebuild(self) -> None:
        self._document.flush()
        empty_out(self._body)
        if self._group is not None:
            named = self._phrases(t.ANYTHING) if self._group.members else []
            self._labels = {phrase.formula: phrase.label for phrase in named}
            self._body.addWidget(self._group_widget(self._group, ()))

    def _type_of(self, formula: str) -> str:
        scope = replace(self._scope(), result=t.ANYTHING)
        return check(formula, vocabulary_of(self._document.project), scope).node.type

    def _change(self, place: Place, change: Callable[[Member], Member | None]) -> None:
        self._document.flush()
        group = self._group or Group()
        self._group = _with(group, place, change(_member_at(group, place)))
        self._commit(to_text(self._group))
        self._rebuild()

    def _set(self, place: Place, name: str, value: str) -> None:
        self._change(place, lambda member: replace(member, **{name: value}))  # type: ignore[arg-type]

    def _row_for(self, phrase: Phrase) -> Row:
        kind = self._type_of(phrase.formula)
        if kind == t.BOOLEAN:
            return Row(phrase.formula)
        if kind == t.NUMBER:
            return Row(phrase.formula, "<", f"{(phrase.low + phrase.high) / 2:g}")
        if as_query(phrase.formula):
            return Row(phrase.formula, "!=", "none")
        return Row(phrase.formula, "==", self._phrases(kind)[0].formula)

    def _fill_with_fields(self, menu: QMenu, pick: Callable[[Row], object]) -> None:
        fields = [
            phrase for phrase in self._phrases(t.ANYTHING) if self._type_of(phrase.formula) not in (t.POINT, t.WORLD)
        ]
        if self._queries:
            self._queries.offer(menu, t.ANYTHING, lambda phrase: pick(self._row_for(phrase)))
        fill_with_phrases(menu, fields, lambda phrase: pick(self._row_for(phrase)))

    def _fill_with_additions(self, place: Place, menu: QMenu) -> None:
        def add(member: Member) -> None:
            self._change(
                place,
                lambda group: replace(group, members=(*group.members, member)) if isinstance(group, Group) else group,
            )

        self._fill_with_fields(menu, add)
        menu.addSeparator()
        for mode in ("all", "any", "not"):
            add_action(menu, f"Group: {_MODES[mode].lower()}", partial(add, Group(mode)))

    def _group_widget(self, group: Group, place: Place) -> QWidget:
        mode = Choice(7)
        mode.setToolTip(tip("How many of the rows must hold."))
        mode.show_options(_MODES.items(), group.mode)
        mode.on_pick(partial(self._set, place, "mode"))
        add = menu_button("plus", "Condition", "Add a row or a group", partial(self._fill_with_additions, place))
        members = [
            self._group_widget(member, (*place, number))
            if isinstance(member, Group)
            else self._row_widget(member, (*place, number))
            for number, member in enumerate(group.members)
        ]
        frame = QFrame()
        frame.setProperty("role", "card" if place else "")
        frame.setLayout(
            column(
                row(mode, add, None, *([self._remover(place)] if place else [])),
                *members,
                margin=5 if place else 0,
                spacing=3,
            )
        )
        mode.setVisible(bool(place or group.members))
        return frame

    def _remover(self, place: Place) -> QWidget:
        return button("close", "", "Remove", lambda: self._change(place, lambda _member: None))

    def _row_widget(self, shown: Row, place: Place) -> QWidget:
        kind = self._type_of(shown.field)
        operator = Choice(8)
        operator.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        operator.setToolTip(tip("How the two are compared."))
        if shown.operator in _TRUTH:
            operators = _TRUTH
        elif kind == t.NUMBER or shown.operator not in _EQUALITY:
            operators = OPERATOR_WORDS
        else:
            operators = _EQUALITY
        operator.show_options(operators.items(), shown.operator)
        operator.on_pick(partial(self._set, place, "operator"))
        widgets = [self._field_widget(shown, place), operator]
        if shown.operator not in _TRUTH:
            widgets += self._value_widgets(shown, place, kind)
        layout = row(*widgets, self._remover(place), None, spacing=3)
        for position, widget in enumerate(widgets):
            layout.setStretch(position, 100 if position == 0 or isinstance(widget, QueryChip) else 0)
        return holding(layout)

    def _field_widget(self, shown: Row, place: Place) -> QWidget:
        def replace_field(phrase: Phrase) -> None:
            is_alike = self._type_of(phrase.formula) == self._type_of(shown.field)
            new = replace(shown, field=phrase.formula) if is_alike else self._row_for(phrase)
            self._change(place, lambda _old: new)

        def fill(menu: QMenu) -> None:
            if self._queries:
                self._queries.offer_edits(menu, shown.field, partial(self._set, place, "field"))
            self._fill_with_fields(menu, lambda new: self._change(place, lambda _old: new))

        if self._queries and as_query(shown.field):
            return self._queries.chip(shown.field, t.ANYTHING, replace_field)
        text = self._labels.get(shown.field, shown.field)
        if queries_in(shown.field):
            text = self._document.words.formula(shown.field)
        short = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
        field = menu_button("", short, shown.field, fill)
        field.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        field.setMaximumWidth(300)
        return field

    def _value_widgets(self, shown: Row, place: Place, kind: str) -> list[QWidget]:
        def pick(phrase: Phrase) -> None:
            self._set(place, "value", phrase.formula)

        def fill(menu: QMenu) -> None:
            if self._queries:
                self._queries.offer_edits(menu, shown.value, partial(self._set, place, "value"))
                self._queries.offer(menu, kind, pick)
            if kind == t.NUMBER and as_query(shown.value):
                add_action(menu, "A plain number", partial(self._set, place, "value", "1"))
            fill_with_phrases(menu, self._phrases(kind), pick)

        picker = menu_button("format-list-bulleted", "", "Choose from a list", fill)
        if self._queries and as_query(shown.value):
            return [self._queries.chip(shown.value, kind, pick), picker]
        value = Line(self._document, lambda typed: self._set(place, "value", as_formula(typed) or shown.value))
        value.setToolTip(tip("What it is compared with."))
        value.setMinimumWidth(50)
        value.setMaximumWidth(70 if as_query(shown.field) and len(shown.value) < 7 else 130)
        value.show_text(shown.value)
        return [value, picker]


def as_formula(typed: str) -> str:
    """A number typed with the system's decimal comma becomes one that formulas can read."""
    try:
        return f"{parse_number(typed):.12g}"
    except ValueError:
        return typed.strip()
