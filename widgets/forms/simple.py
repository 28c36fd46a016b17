"""Editors for single values."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QColorDialog, QMenu, QWidget

from model.schema import edits
from model.schema.base import Item, Path
from model.schema.constraints import Constraint
from model.schema.paths import get, put
from model.schema.references import choices_in, pool_of_field
from model.schema.reuse.sources import tie_at
from model.schema.reuse.variants import descendants
from model.world.layout import is_in_room, offset_in, put_inside, starting_points
from widgets.common import Choice, add_action, button, label, menu_button, row
from widgets.forms.editor import FieldEditor
from widgets.forms.lines import Line, NumberLine, Paragraph
from widgets.forms.renaming import edit_minding_luck
from widgets.forms.source_mark import SourceMark
from widgets.theme import swatch

_NEW = "new…"
_COLOR_NAMES = ("Blue", "Red", "Green", "Yellow", "Cyan", "Purple", "Orange", "Teal", "Violet", "Grey")


def words_for(choice: str) -> str:
    return choice.replace("_", " ").capitalize()


class TextEditor(FieldEditor):
    def build(self) -> None:
        self.box = (
            Paragraph(self.document, self.commit)
            if self.spec.hint.editor == "notes"
            else Line(self.document, self._typed)
        )
        self.setLayout(row(self.box))

    def _typed(self, text: str) -> None:
        name = self.path[-1]
        owner = self.path[:-1]
        if name == "id":
            rename = partial(edits.rename, path=owner, new=text.strip())
            edit_minding_luck(self, self.document, "Change id", self.path, rename)
        elif name == "name" and isinstance(self.holder, Item):
            edit_minding_luck(self, self.document, "Rename", self.path, partial(edits.retitle, path=owner, name=text))
        elif self.spec.hint.editor == "options":
            self.document.edit("Rename option", self.path, lambda project: edits.rename(project, self.path, text))
        else:
            self.commit(text)

    def refresh(self) -> None:
        self.box.show_text(self.value)


class NumberEditor(FieldEditor):
    def build(self) -> None:
        self.box = NumberLine(self.document, self.path, self.commit, self.spec.hint.unset if self.spec.optional else "")
        beside: list[QWidget] = [label(self.spec.hint.unit, "muted")] if self.spec.hint.unit else []
        self._number = row(self.box, *beside, None)
        self._row = row(self._number)
        self.mark: SourceMark | None = None
        if path := self.marked_path():
            self.mark = SourceMark(self.document, path, self, self.box)
            self._row.addWidget(self.mark, alignment=Qt.AlignmentFlag.AlignLeft)
        self._row.addStretch(1)
        self.setLayout(self._row)

    def sizeHint(self) -> QSize:
        """As wide as on one line, so that it gets that room back when there is any."""
        size = super().sizeHint()
        if self.mark:
            size.setWidth(self._number.sizeHint().width() + self._row.spacing() + self.mark.sizeHint().width())
        return size

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._place_mark()

    def _place_mark(self) -> None:
        """A constant's name goes beneath the number where it would be cut off beside it."""
        is_named = self.mark is not None and self.mark.link.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly
        is_beneath = is_named and self.width() < self.sizeHint().width()
        self._row.setDirection(QBoxLayout.Direction.TopToBottom if is_beneath else QBoxLayout.Direction.LeftToRight)

    def marked_path(self) -> Path | None:
        """The number that its mark is about, if that can be tied to a constant."""
        return self.path if tie_at(self.document.project, self.path) else None

    def refresh(self) -> None:
        self.box.show_number(self.value)
        if self.mark:
            self.mark.refresh()
            self._place_mark()


class FlagEditor(FieldEditor):
    def build(self) -> None:
        self.box = QCheckBox()
        self.box.setMinimumHeight(self.fontMetrics().height() + 8)
        self.box.clicked.connect(self.commit)
        self.setLayout(row(self.box, None))

    def refresh(self) -> None:
        self.box.setChecked(self.value is True)


class ChoiceEditor(FieldEditor):
    def build(self) -> None:
        self.box = Choice()
        self.box.setMaximumWidth(280)
        self.box.on_pick(self.commit)
        self._row = row(self.box, None, spacing=0)
        self._row.setStretch(0, 100)
        self.setLayout(self._row)

    def options(self) -> dict[str, str]:
        return {choice: words_for(choice) for choice in self.spec.choices}

    def refresh(self) -> None:
        options: dict[object, str] = {None: self.spec.hint.unset or "None"} if self.spec.optional else {}
        options.update(self.options().items())
        if self.value not in options:
            options[self.value] = f"{self.value} (missing)" if self.value else "Choose…"
        self.box.show_options(options.items(), self.value)


class ReferenceEditor(ChoiceEditor):
    pool: Path | None = None
    """Set where the pool follows from something other than the field."""
    choices: dict[str, str] | None = None
    """Set by a list of references, which looks them up once for all its rows."""

    def _pool(self) -> Path:
        return self.pool or pool_of_field(self.spec.hint.refers_to, self.path[:-1])

    def build(self) -> None:
        super().build()
        self._jump = button("arrow-right-thin", "", "Go to it", self._go)
        self._row.insertWidget(1, self._jump)

    def options(self) -> dict[str, str]:
        can_make = self.spec.hint.refers_to == "constraints"
        project = self.document.project
        choices = self.choices or choices_in(project, self._pool())
        if self.path[::2] == ("archetypes", "parent"):
            below = (int(self.path[1]), *descendants(project, int(self.path[1])))
            circular = {project.archetypes[place].id for place in below} - {self.value}
            choices = {name: title for name, title in choices.items() if name not in circular}
        return choices | ({_NEW: "New constraint…"} if can_make else {})

    def commit(self, value: object) -> None:
        if self.spec.name == "inside":
            holder_id = None if value is None else str(value)
            self.document.edit(
                "Change inside", self.path, lambda project: put_inside(project, self.path[:-1], holder_id)
            )
            return
        if value != _NEW:
            super().commit(value)
            return
        self.document.flush()
        pool = self._pool()
        place = len(self.document.project.constraints)
        made = edits.new_part(self.document.project, pool, Constraint)
        self.document.edit(
            "Add constraint",
            self.path,
            lambda project: put(edits.append(project, pool, made), self.path, vars(made)["id"]),
            select=(*pool, place),
        )

    def _place(self) -> int | None:
        pool = self._pool()
        ids = [item.id for item in getattr(self.document.project, str(pool[0]))] if len(pool) == 1 else []
        return ids.index(self.value) if self.value in ids else None

    def _go(self) -> None:
        if (place := self._place()) is not None:
            self.document.reveal((*self._pool(), place))

    def refresh(self) -> None:
        super().refresh()
        self._jump.setVisible(self._place() is not None)


class ColorEditor(FieldEditor):
    def build(self) -> None:
        self.box = menu_button("palette", "Colour", self.spec.description, self._fill)
        self.setLayout(row(self.box, None))

    def _fill(self, menu: QMenu) -> None:
        if self.spec.optional:
            add_action(menu, self.spec.hint.unset, lambda: self.commit(None))
        for name, color in zip(_COLOR_NAMES, edits.PALETTE, strict=True):
            add_action(menu, name, partial(self.commit, color), picture=swatch(color))
        add_action(menu, "Other…", self._ask)

    def _ask(self) -> None:
        color = QColorDialog.getColor(QColor(self.value or "#999999"), self)
        if color.isValid():
            self.commit(color.name())

    def refresh(self) -> None:
        self.box.setIcon(swatch(self.value) if self.value else QIcon())
        self.box.setText(
            dict(zip(edits.PALETTE, _COLOR_NAMES, strict=True)).get(self.value, self.value or self.spec.hint.unset)
        )


class PointEditor(FieldEditor):
    def build(self) -> None:
        empty = "none" if self.spec.optional else ""
        self.boxes = (
            NumberLine(self.document, self.path, lambda x: self._set(0, x), empty),
            NumberLine(self.document, self.path, lambda y: self._set(1, y), empty),
        )
        self._note = label(role="muted")
        self.setLayout(row(*self.boxes, self._note, None))

    def _set(self, axis: int, number: float | None) -> None:
        point: list[float | None] = list(self.value or (0.0, 0.0))
        point[axis] = number
        self.commit(None if number is None else tuple(point))

    def refresh(self) -> None:
        for box, number in zip(self.boxes, self.value or (None, None), strict=True):
            box.show_number(number)
        self._note.setText(self.spec.hint.unit if self.value else self.spec.hint.unset)


class PlacementPositionEditor(PointEditor):
    """In a room it shows where the entity starts, and typing moves it within that room."""

    def _in_room(self) -> complex | None:
        project = self.document.project
        if not is_in_room(project, self.path[:-1]):
            return None
        return starting_points(project, get(project, self.path[:2])).get(int(self.path[3]))

    @property
    def value(self) -> Any:
        point = self._in_room()
        return super().value if point is None else (round(point.real, 6), round(point.imag, 6))

    def commit(self, value: Any) -> None:
        if self._in_room() is None:
            super().commit(value)
            return
        project = self.document.project
        offset = offset_in(project, get(project, self.path[:2]), vars(self.holder)["inside"], complex(*value))
        self.document.set((*self.path[:-1], "offset"), offset)
        self.refresh()
