"""The query builder: the number of · enemies · within 8 m · in view, from menus."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from model.formula import tree as t
from model.formula.queries import MEASURES, Query
from model.wording.phrases import Phrase
from model.wording.query_menus import ANY_POINT, USUAL_DISTANCE, QueryMenus
from widgets.common import Choice, column, holding, label, row, scrolling, tip
from widgets.document import Document
from widgets.forms.condition_rows import ConditionRows, as_formula

_POINT = re.compile(r"point\(([^(),]*), ([^(),]*)\)")


def ask_for_query(
    parent: QWidget, document: Document, menus: QueryMenus, then: Callable[[Phrase], object], query: Query | None = None
) -> None:
    """Opens the builder on a query, or on a new one, and hands over the result unless it is cancelled."""
    dialog = QueryDialog(parent, document, menus, query)
    dialog.chosen.connect(then)
    dialog.open()


def _choice(tooltip: str, picked: Callable[[Any], object], characters: int = 16) -> Choice:
    made = Choice(characters)
    made.setToolTip(tip(tooltip))
    made.on_pick(picked)
    return made


def _tick(text: str, tooltip: str, ticked: Callable[[bool], object]) -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(tip(tooltip))
    made.clicked.connect(lambda: ticked(made.isChecked()))
    return made


def _number_box(text: str, tooltip: str, typed: Callable[[], object]) -> QLineEdit:
    made = QLineEdit(text)
    made.setToolTip(tip(tooltip))
    made.setFixedWidth(made.fontMetrics().horizontalAdvance(f"{text}00".ljust(7, "0")))
    made.textEdited.connect(lambda: typed())
    return made


class QueryDialog(QDialog):
    """Edits a copy of a query, and shows it in words and as text all the while."""

    chosen = Signal(object)
    """The query as a phrase."""

    def __init__(self, parent: QWidget, document: Document, menus: QueryMenus, query: Query | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Query")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        self._menus = menus
        self._given = query
        self.query = query or menus.first()
        self._is_from_a_point = bool(_POINT.fullmatch(self.query.origin))
        member = self.query.member
        self._values = {each.formula: each.label for each in menus.values(member)}
        self._make_controls()
        self.rows = ConditionRows(
            document,
            lambda text: self._change(condition=text),
            partial(menus.scope_inside, member, t.BOOLEAN),
            partial(menus.about, member),
        )
        self.rows.show_text(self.query.condition)
        self.words = label(role="heading", wrap=True)
        self.note = label(role="muted", wrap=True)
        self.fault = label(role="error", wrap=True)
        self.text = label(role="muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setToolTip(tip("The formula that is saved. You could have typed it."))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton(QDialogButtonBox.StandardButton.Ok)
        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)
        form = scrolling(holding(self._lay_out()))
        self.setLayout(column(self.words, form, self.fault, self.note, self.text, buttons, margin=12, spacing=8))
        self.resize(640, 340)
        self._show()

    def _make_controls(self) -> None:
        query = self.query
        point = _POINT.fullmatch(query.origin)
        self.measure = _choice("What the query gives.", lambda name: self._change(measure=name), 22)
        self.side = _choice("Whose side they are on.", lambda pair: self._change(side=pair[0], faction=pair[1]), 18)
        self.value = _choice("The number that is added up or compared.", lambda text: self._change(value=text))
        self.kind = _choice("Only entities of this type, or of one below it.", lambda name: self._change(type=name))
        self.is_near = _tick("Within", "Only those no farther than this.", lambda _on: self._read_distance())
        self.is_near.setChecked(bool(query.within))
        self.distance = _number_box(query.within or USUAL_DISTANCE, "From centre to centre. (m)", self._read_distance)
        self.origin = _choice("The place that distances are measured from.", self._pick_origin)
        self.across = _number_box(point[1] if point else "0", "The point's x. (m)", self._read_point)
        self.down = _number_box(point[2] if point else "0", "The point's y. (m)", self._read_point)
        self.in_view = _tick(
            "In view", "Only those seen right now, and not just remembered.", lambda on: self._change(in_view=on)
        )
        self.with_self = _tick(
            "Counting me", "The agent is one of them, if it fits.", lambda on: self._change(with_self=on)
        )

    def _lay_out(self) -> QFormLayout:
        self._form = QFormLayout()
        self._point = holding(row(label("x"), self.across, label("y"), self.down))
        self._value_row = holding(row(self.value, None))
        self._ticks = holding(row(self.in_view, self.with_self, None, spacing=18))
        self.is_near.setMinimumHeight(self.origin.sizeHint().height())
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow("Find", row(self.measure, self.side, None))
        self._form.addRow("By", self._value_row)
        self._form.addRow("Of type", row(self.kind, None))
        self._form.addRow(self.is_near, row(self.distance, label("m of"), self.origin, self._point, None))
        self._form.addRow("", self._ticks)
        self._form.addRow("Only if", self.rows)
        return self._form

    def _change(self, **choices: Any) -> None:
        self.query = replace(self.query, **choices)
        if not self.query.value:
            self.query = replace(self.query, value=next(iter(self._values)))
        self._show()

    def _typed_distance(self) -> str:
        return as_formula(re.sub(r"(?<=\d)\s*m\s*$", "", self.distance.text()))

    def _read_distance(self) -> None:
        self._change(within=self._typed_distance() if self.is_near.isChecked() else "")

    def _pick_origin(self, origin: str) -> None:
        self._is_from_a_point = origin == ANY_POINT
        if self._is_from_a_point:
            self._read_point()
        else:
            self._change(origin=origin)

    def _read_point(self) -> None:
        self._change(origin=f"point({as_formula(self.across.text())}, {as_formula(self.down.text())})")

    def _offer(self, choice: Choice, options: Mapping[Any, str], current: Any, formula: str) -> None:
        """A typed formula may hold a choice that no menu offers, and keeps it."""
        unlisted = {} if current in options or not formula else {current: self._document.words.formula(formula)}
        choice.show_options({**options, **unlisted}.items(), current)

    def _show(self) -> None:
        query = self.query
        menus = self._menus
        measure = MEASURES[query.measure]
        uses_origin = self.is_near.isChecked() or measure.takes_distance
        self._offer(self.measure, menus.measures(), query.measure, query.measure)
        self._offer(self.side, menus.sides(), (query.side, query.faction), query.side or query.faction)
        self._offer(self.value, self._values, query.value, query.value)
        self._offer(self.kind, menus.types(), query.type, query.type)
        self._offer(self.origin, menus.origins(), ANY_POINT if self._is_from_a_point else query.origin, query.origin)
        self.in_view.setChecked(query.in_view)
        self.with_self.setChecked(query.with_self)
        self.distance.setEnabled(self.is_near.isChecked())
        self.origin.setEnabled(uses_origin)
        self._point.setVisible(self._is_from_a_point and uses_origin)
        self._form.setRowVisible(self._value_row, measure.takes_value)
        self._form.setRowVisible(self._ticks, menus.has_self or query.in_view or query.with_self)
        self._show_result()

    def _show_result(self) -> None:
        text = self.query.text()
        fault = self._fault()
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
        self.ok.setEnabled(not fault)
        self.text.setText(text)
        self.note.setText(self._note())
        self.note.setVisible(bool(self.note.text()))
        if not fault:
            words = self._document.words.formula(text)
            self.words.setText(words[0].upper() + words[1:])

    def _fault(self) -> str:
        within = self._typed_distance()
        if self.is_near.isChecked() and (within.startswith("-") or self._menus.giving(t.NUMBER).fault_in(within)):
            return "Give the distance as a number of metres, such as 8."
        if not self._point.isHidden() and self._menus.giving(t.POINT).fault_in(self.query.origin):
            return "Give the point's x and y as numbers."
        return self._menus.fault_in(self.query.text())

    def _note(self) -> str:
        notes = []
        if not self._menus.has_self and not self._menus.scope.is_constraint:
            notes.append("Self is the world here, which has no side and no position, so name a faction or a point.")
        if MEASURES[self.query.measure].aggregate not in ("count", "sum"):
            notes.append("If none fits, the answer is unknown.")
        return " ".join(notes)

    def _finish(self) -> None:
        self._document.flush()
        if self.ok.isEnabled():
            self.accept()
            # One that is unchanged keeps the text that it was typed as.
            if self._given is None or self.query.text() != self._given.text():
                self.chosen.emit(self._menus.phrase(self.query))
