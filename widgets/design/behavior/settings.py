"""The form of the chosen consideration."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QSizePolicy

from model.checking.gates import limit_of, with_limit
from model.checking.shapes import meaning_of, shapes_for
from model.decision.curves import equation
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.curves import Curve, PointsCurve, StepCurve
from model.schema.paths import get, put
from model.schema.project import Project, find
from model.schema.reuse.sources import source_of
from model.schema.reuse.values import set_values
from model.schema.specs import Spec, specs_of
from widgets.common import add_action, column, label, literal, menu_button, row
from widgets.design.behavior.card import scale_of
from widgets.design.behavior.reading import rewired
from widgets.design.new_consideration import SHAPES
from widgets.design.reuse.sharing import SharingNote
from widgets.document import Document
from widgets.forms.editor import Editor, FieldEditor
from widgets.forms.fold import Fold
from widgets.forms.form import Fields, ModelForm
from widgets.forms.problem_note import ProblemNote
from widgets.forms.simple import NumberEditor, ReferenceEditor
from widgets.sparkline import curve_icon

_RANGE = ("low", "high")
_RARE = ("outside", "id", "notes")


class InputChooser(ReferenceEditor):
    """Choosing another input also takes over its range and its parameters."""

    def commit(self, value: object) -> None:
        path = self.path[:-1]
        if value != self.value and (read := find(self.document.project.inputs, str(value))):
            self.document.edit(
                "Change input",
                self.path,
                lambda project: put(project, path, rewired(project, get(project, path), read)),
            )


class LimitEditor(NumberEditor):
    """A step curve's threshold, in the input's own unit.

    A threshold is a share of the range, so a limit follows a constant by lying at the end of a range that is tied.
    """

    def build(self) -> None:
        super().build()
        if self.mark:
            self.mark.prepare = self._with_limit_at_the_end
            self.mark.counts_as_tied = self._is_at_the_end

    def marked_path(self) -> Path:
        return (*self.path[:-2], "high")

    def _is_at_the_end(self) -> bool:
        return bool(get(self.document.project, self.path) == 1)

    def _with_limit_at_the_end(self, project: Project) -> Project:
        path = self.path[:-2]
        part = get(project, path)
        limit = limit_of(part)
        # The other end leaves the constant room to move, since a range that turned round would turn the gate round.
        room = 10 * max(abs(limit), 1)
        low = 0.0 if limit > 0 else limit - room
        if part.low > part.high:
            low = limit + room
        values = {(*path, "low"): low, (*path, "high"): limit, self.path: 1.0}
        return set_values(project, values, tied="untie")

    @property
    def value(self) -> Any:
        return limit_of(get(self.document.project, self.path[:-2]))

    def commit(self, value: Any) -> None:
        path = self.path[:-2]
        if self._is_at_the_end() and source_of(self.document.project, self.marked_path()).constant:
            self.document.set(self.marked_path(), value)
            return
        self.document.edit(
            "Change limit", self.path, lambda project: put(project, path, with_limit(get(project, path), value))
        )


class ShapeChooser(Editor):
    """Says what a curve means, and offers others by their meaning. Its path is the consideration's."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.box = menu_button("chart-line", "Shape", "What the curve means. Click for others.", self._fill)
        self.box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.box))

    def _fill(self, menu: QMenu) -> None:
        part: Consideration = self.value
        unit, is_flag = scale_of(self.document.project, part)
        self._offer(menu, shapes_for(unit, is_flag, part.low > part.high))
        menu.addSeparator()
        self._offer(menu.addMenu("More shapes"), SHAPES)

    def _offer(self, menu: QMenu, shapes: dict[str, Curve]) -> None:
        for name, curve in shapes.items():
            add_action(menu, name, partial(self._take, curve), picture=curve_icon(curve))

    def _take(self, curve: Curve) -> None:
        old = self.value.curve
        if isinstance(curve, StepCurve) and isinstance(old, StepCurve):
            curve = curve.model_copy(update={"threshold": old.threshold})
        # The settings are built anew for a step, and this button with them.
        document = self.document
        path = self.path
        document.set((*path, "curve"), curve)
        if isinstance(curve, StepCurve):
            document.reveal((*path, "curve", "threshold"))

    def refresh(self) -> None:
        part: Consideration = self.value
        self.box.setText(literal(meaning_of(part, *scale_of(self.document.project, part))) + "  ▾")
        self.box.setIcon(curve_icon(part.curve))


def _in_unit(spec: Spec, unit: str, **changes: Any) -> Spec:
    return replace(spec, hint=replace(spec.hint, unit=unit), **changes)


def _range_fields(document: Document, path: Path) -> Fields:
    unit, _is_flag = scale_of(document.project, get(document.project, path))
    specs = specs_of(Consideration)
    editors = {name: NumberEditor(document, (*path, name), _in_unit(specs[name], unit)) for name in _RANGE}
    return Fields(document, path, _RANGE, editors)


class _Depth(Editor):
    """The curve's own numbers, and what else is seldom needed."""

    def __init__(self, document: Document, path: Path, has_range: bool) -> None:
        super().__init__(document, path)
        self._equation = label(role="muted", wrap=True)
        self._parts: list[Editor] = [_range_fields(document, path)] if has_range else []
        self._parts.append(ModelForm(document, (*path, "curve"), omit=("threshold",), compact=True))
        rare = Fields(document, path, _RARE)
        self.setLayout(column(*self._parts, self._equation, rare, spacing=4))
        self._parts.append(rare)

    def refresh(self) -> None:
        self._equation.setText(equation(self.value.curve))
        for part in self._parts:
            part.refresh()


class ConsiderationSettings(Editor):
    """What it reads and over what range. It is built for one `layout_key`."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        part: Consideration = self.value
        unit, is_flag = scale_of(document.project, part)
        is_step = isinstance(part.curve, StepCurve)
        self.shape = ShapeChooser(document, path)
        chooser: FieldEditor = InputChooser(document, (*path, "input"), specs_of(Consideration)["input"])
        self.sharing = SharingNote(document, path)
        self._parts: list[Editor | Fold] = [
            self.sharing,
            self.shape,
            Fields(document, path, ["name", "input", "arguments"], {"input": chooser}),
        ]
        if is_step:
            spec = _in_unit(
                specs_of(StepCurve)["threshold"], unit, title="Limit", description="Where the response jumps."
            )
            limit = LimitEditor(document, (*path, "curve", "threshold"), spec)
            self._parts.append(Fields(document, (*path, "curve"), ["threshold"], {"threshold": limit}))
        hides_range = is_step or is_flag
        if not hides_range:
            self._parts.append(_range_fields(document, path))
        self._folded = ("curve", *_RARE, *_RANGE) if hides_range else ("curve", *_RARE)
        self.more = Fold(
            "More", partial(_Depth, document, path, hides_range), "The curve's kind and numbers, id and notes"
        )
        self.more.header.addStretch()
        self.more.header.addWidget(self.sharing.sharer)
        self._hint = label("Double-click the plot to add or remove a point.", "muted", wrap=True)
        self._note = ProblemNote(document, self._has_no_field)
        self.more.toggled.connect(self._note.refresh)
        self.setLayout(column(*self._parts, self._hint, self._note, self.more, spacing=4))
        self._parts.append(self.more)
        self._pointed: Path | None = None
        self._is_roomy = False

    @staticmethod
    def layout_key(document: Document, path: Path) -> object:
        part = get(document.project, path)
        return path, scale_of(document.project, part), isinstance(part.curve, StepCurve)

    def follow_curve(self) -> None:
        """For each move of a drag. Most curves have no number outside the fold."""
        if isinstance(self.value.curve, StepCurve):
            self.refresh()
        else:
            self.more.refresh()

    def use_room(self, is_roomy: bool) -> None:
        """Beside a tall plot, folding would save nothing. It can still be folded by hand."""
        if is_roomy != self._is_roomy:
            self._is_roomy = is_roomy
            self.more.set_open(is_roomy)

    def _is_folded(self, path: Path) -> bool:
        depth = len(self.path)
        is_inside = path[:depth] == self.path and len(path) > depth
        return is_inside and path[depth] in self._folded and path[depth + 1 :] != ("threshold",)

    def _has_no_field(self, path: Path) -> bool:
        return path in (self.path, (*self.path, "curve")) or (self._is_folded(path) and not self.more.is_open)

    def refresh(self) -> None:
        selection = self.document.selection
        if selection != self._pointed and selection and self._is_folded(selection):
            self.more.set_open(True)
        self._pointed = selection
        self._hint.setVisible(isinstance(self.value.curve, PointsCurve))
        self._note.refresh()
        for part in self._parts:
            part.refresh()
