"""Forms for whole models. No kind of model needs code here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLayout, QVBoxLayout, QWidget

from model.decision.curves import respond
from model.formula.tree import BOOLEAN
from model.schema import edits
from model.schema.base import Model, Path
from model.schema.checks import Problem
from model.schema.constraints import MOVES
from model.schema.curves import PointsCurve
from model.schema.paths import get, put
from model.schema.reuse.sources import setting_at
from model.schema.specs import Spec, specs_of
from widgets.common import (
    Choice,
    column,
    discard,
    empty_out,
    holding,
    label,
    row,
    set_role,
    tip,
)
from widgets.document import Document
from widgets.fix_button import FixButton
from widgets.forms import simple
from widgets.forms.cards import CardList
from widgets.forms.collections import MapEditor, PlainListEditor
from widgets.forms.conditions import ConditionEditor
from widgets.forms.editor import Editor, FieldEditor
from widgets.forms.fold import Fold, is_pointed_at
from widgets.forms.formulas import FormulaEditor
from widgets.forms.metric_key import MetricKeyEditor
from widgets.forms.number_path import NumberPathEditor
from widgets.forms.source_mark import RevertButton
from widgets.forms.speech import SpeechEditor
from widgets.forms.symbols import IconEditor, PictureEditor

_MORE = "More"
_RARE = frozenset({"id", "notes", "recipients", "pace", "verbatim"})
"""Fields that a compact form folds away."""
_SELDOM_USED = ("Choosing", MOVES)
"""Sections that start folded unless something in them is set."""
_FIRST = ("name", "id", "when", "property", "key", "type", "place", "text")
_LAST = ("chance", "condition", "effects", "notes")


def editor_class(spec: Spec) -> type[FieldEditor] | None:
    """None for a field that is drawn on the map."""
    if spec.hint.editor in ("map", "link"):
        return None
    if spec.hint.editor == "number_path":
        return NumberPathEditor
    if spec.hint.editor == "metric_key":
        return MetricKeyEditor
    if spec.hint.editor == "placement":
        return simple.PlacementPositionEditor
    if spec.hint.editor == "icon":
        return IconEditor
    if spec.hint.editor == "picture":
        return PictureEditor
    if spec.hint.has_blanks:
        return SpeechEditor
    if spec.hint.formula:
        return ConditionEditor if spec.hint.formula == BOOLEAN else FormulaEditor
    if spec.shape == "list":
        return CardListEditor if spec.element and spec.element.classes else PlainListEditor
    if spec.shape == "text":
        if spec.hint.refers_to:
            return simple.ReferenceEditor
        return simple.ColorEditor if spec.hint.editor == "color" else simple.TextEditor
    by_shape: dict[str, type[FieldEditor]] = {
        "number": simple.NumberEditor,
        "whole": simple.NumberEditor,
        "flag": simple.FlagEditor,
        "choice": simple.ChoiceEditor,
        "point": simple.PointEditor,
        "map": MapEditor,
        "model": NestedEditor,
    }
    return by_shape[spec.shape]


def spec_at(document: Document, path: Path) -> Spec | None:
    """The description of whatever holds the value at a path."""
    if path and isinstance(path[-1], int):
        return spec.element if (spec := spec_at(document, path[:-1])) else None
    return specs_of(type(get(document.project, path[:-1])))[str(path[-1])] if path else None


@dataclass(frozen=True)
class _Row:
    editor: FieldEditor
    cell: QWidget
    problem: QLabel


def _title(text: str, narrow: bool = False) -> QLabel:
    """Titles share a least width, so that forms stacked on each other line up."""
    title = label(text)
    title.setMinimumWidth(0 if narrow else title.fontMetrics().horizontalAdvance("Movement class"))
    return title


class _FormLayout(QFormLayout):
    def setGeometry(self, rect: QRect) -> None:
        """Qt may reuse row heights that it worked out for another width. Asking about a third makes it start anew."""
        self.heightForWidth(rect.width() + 1)
        super().setGeometry(rect)


class Fields(Editor):
    """A label and an editor for some fields of one model, with each problem under its field."""

    def __init__(
        self,
        document: Document,
        path: Path,
        names: Sequence[str],
        special: Mapping[str, FieldEditor] | None = None,
        narrow: bool = False,
        wraps: bool = True,
    ) -> None:
        super().__init__(document, path)
        self._form = _FormLayout(self)
        self._rows = list[_Row]()
        self._reverts: list[RevertButton] = []
        self._fixes: dict[str, FixButton] = {}
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if wraps:
            self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        specs = specs_of(type(self.value))
        for spec in (specs[name] for name in names):
            if (kind := editor_class(spec)) is None:
                continue
            editor = (special or {}).get(spec.name) or kind(document, (*path, spec.name), spec)
            # A special editor may have its own title and unit.
            spec = editor.spec
            problem = label(role="error", wrap=True)
            title = _title(spec.title, narrow)
            cell = holding(column(self._with_revert(editor), problem, spacing=1))
            if editor.spans_form:
                title.deleteLater()
                self._form.addRow(cell)
            else:
                for widget in (editor, title):
                    widget.setToolTip(tip(spec.description + (f" ({spec.hint.unit})" if spec.hint.unit else "")))
                self._form.addRow(title, cell)
            self._rows.append(_Row(editor, cell, problem))

    def _with_revert(self, editor: FieldEditor) -> QWidget | QLayout:
        """For any setting that a variant can override. A number has the button among its own marks."""
        if isinstance(editor, simple.NumberEditor) or setting_at(self.document.project, editor.path) is None:
            return editor
        self._reverts.append(RevertButton(self.document, editor.path))
        line = row(self._reverts[-1], editor, spacing=2)
        line.setAlignment(self._reverts[-1], Qt.AlignmentFlag.AlignTop)
        return line

    def set_title_width(self, width: int) -> None:
        for each in self._rows:
            if title := self._form.labelForField(each.cell):
                title.setMinimumWidth(width)

    def refresh(self) -> None:
        document = self.document
        model = self.value
        problems = [*([document.refusal] if document.refusal else []), *document.problems]
        for revert in self._reverts:
            revert.refresh()
        for each in self._rows:
            editor = each.editor
            applies = editor.spec.applies_to(model) and not (
                editor.spec.hint.editor == "arguments" and not _has_arguments(editor)
            )
            if self._form.isRowVisible(each.cell) != applies:
                self._form.setRowVisible(each.cell, applies)
            editor.refresh()
            here = [
                found
                for found in problems
                if (found.path if editor.shows_inner_problems else found.path[: len(editor.path)]) == editor.path
            ]
            each.problem.setText("\n".join(found.message for found in here))
            each.problem.setVisible(bool(here))
            if here:
                set_role(each.problem, here[0].severity)
            self._offer_fix(each, next((found for found in here if found.fixes), None))

    def _offer_fix(self, shown: _Row, problem: Problem | None) -> None:
        offered = self._fixes.get(shown.editor.spec.name)
        if problem == (offered.problem if offered else None):
            return
        if offered:
            discard(self._fixes.pop(shown.editor.spec.name))
        if problem and (layout := shown.cell.layout()):
            self._fixes[shown.editor.spec.name] = FixButton(self.document, problem)
            layout.addWidget(self._fixes[shown.editor.spec.name])


def _has_arguments(editor: FieldEditor) -> bool:
    return bool(editor.value) or (isinstance(editor, MapEditor) and bool(editor.additions()))


class ModelForm(Editor):
    """Every field of the model at a path, under the schema's headings, and a choice of kind if it has any."""

    def __init__(self, document: Document, path: Path, omit: Sequence[str] = (), compact: bool = False) -> None:
        super().__init__(document, path)
        self._omit = omit
        self._compact = compact
        self._built_for: type | None = None
        self._parts: list[tuple[Editor | Fold, list[str]]] = []
        self._column: QVBoxLayout = column(spacing=4)
        spec = spec_at(document, path)
        self._classes = spec.classes if spec else ()
        self.kind = Choice(14)
        self.kind.setToolTip(tip("What kind it is. Settings that both kinds have are kept."))
        self.kind.on_pick(self._convert)
        chooser = holding(row(_title("Curve" if path[-1:] == ("curve",) else "Kind"), self.kind, None))
        self.setLayout(column(chooser, self._column, spacing=4))
        chooser.setVisible(len(self._classes) > 1 and "kind" not in omit)

    def _convert(self, part_class: type[Model]) -> None:
        self.document.edit(
            "Change kind",
            self.path,
            lambda project: put(project, self.path, _converted(get(project, self.path), part_class)),
        )

    def _section_of(self, spec: Spec) -> str:
        is_rare = spec.name in _RARE and self._compact
        return _MORE if is_rare else spec.hint.section

    def _uses(self, names: Sequence[str]) -> bool:
        specs = specs_of(type(self.value))
        return any(getattr(self.value, name) != specs[name].default for name in names)

    def _rebuild(self) -> None:
        empty_out(self._column)
        specs = [spec for spec in specs_of(type(self.value)).values() if spec.name not in self._omit]
        specs.sort(
            key=lambda spec: _FIRST.index(spec.name) if spec.name in _FIRST else len(_FIRST) + (spec.name in _LAST)
        )
        sections: dict[str, list[str]] = {"": []}
        for spec in specs:
            section = self._section_of(spec)
            sections.setdefault(_MORE if section and self._compact else section, []).append(spec.name)
        self._parts = []
        for title, names in sections.items():
            make = partial(Fields, self.document, self.path, names)
            part = Fold(title, make) if title else make()
            self._column.addWidget(part)
            self._parts.append((part, names))
            if isinstance(part, Fold):
                part.header.addStretch()
                part.set_open(not self._compact and (title not in _SELDOM_USED or self._uses(names)))

    def refresh(self) -> None:
        if type(self.value) is not self._built_for:
            self._built_for = type(self.value)
            self._rebuild()
        self.kind.show_options(((option, option.noun) for option in self._classes), self._built_for)
        for part, names in self._parts:
            if (
                isinstance(part, Fold)
                and not part.is_open
                and any(is_pointed_at(self.document, (*self.path, name)) for name in names)
            ):
                part.set_open(True)
            part.refresh()


def _converted(part: Any, part_class: type[Model]) -> Model:
    """A curve keeps its shape when it is turned into points."""
    if part_class is PointsCurve and not isinstance(part, PointsCurve):
        x = np.linspace(0, 1, 5)
        return PointsCurve(points=tuple(zip(x.tolist(), respond(part, x).round(3).tolist(), strict=True)))
    return edits.converted(part, part_class)


class NestedEditor(FieldEditor):
    """A model inside another. One that is optional has a tick box."""

    spans_form = True
    shows_inner_problems = True

    def build(self) -> None:
        self._form: ModelForm | None = None
        self._column = column(spacing=2)
        self.box = QCheckBox(self.spec.title)
        self.box.setToolTip(tip(self.spec.description))
        self.box.clicked.connect(lambda wanted: self.commit(self.spec.classes[0]() if wanted else None))
        self._column.setContentsMargins(22 if self.spec.optional else 0, 0, 0, 0)
        self.setLayout(column(self.box, self._column, spacing=2))
        self.box.setVisible(self.spec.optional)

    def refresh(self) -> None:
        self.box.setChecked(self.value is not None)
        if self.value is None and self._form:
            discard(self._form)
            self._form = None
        elif self.value is not None:
            if self._form is None:
                self._form = ModelForm(self.document, self.path)
                self._column.addWidget(self._form)
            self._form.refresh()


class CardListEditor(CardList):
    def form_for(self, path: Path) -> Editor:
        # Only a behavior has moments for its effects to wait for.
        omit = ("kind",) if path[0] == "behaviors" else ("kind", "when")
        # A step's card lists its effects, whether or not the form is open.
        listed = ("effects",) if path[-2] == "steps" else ()
        return ModelForm(self.document, path, (*omit, *listed), compact=True)
