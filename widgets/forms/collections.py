"""Editors for lists and maps of plain values."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QMenu, QWidget

from model.formula import tree as t
from model.schema import edits
from model.schema.base import Hint, Path, Value
from model.schema.curves import PointsCurve
from model.schema.language import NAMED_TYPES
from model.schema.paths import get, put
from model.schema.project import Project
from model.schema.references import choices_in, pool_of_field, pool_of_type, value_types
from model.schema.specs import Spec
from model.wording.names import Names
from model.world.looks import starting_values
from widgets.common import add_action, button, column, empty_out, holding, label, menu_button, row
from widgets.document import Document
from widgets.forms.editor import FieldEditor
from widgets.forms.pager import Pager
from widgets.forms.simple import ChoiceEditor, FlagEditor, NumberEditor, PointEditor, ReferenceEditor, TextEditor
from widgets.picker import Entry, PickerDialog

_BY_SHAPE = {"number": NumberEditor, "choice": ChoiceEditor, "point": PointEditor, "text": TextEditor}
_LONGEST_MENU = 40


def order_buttons(
    document: Document,
    path: Path,
    count: int,
    sideways: bool = False,
    on_move: Callable[[int], None] | None = None,
    among: Sequence[int] = (),
) -> list[QWidget]:
    """Earlier, later and remove, for the member of a list at a path. `on_move` is told where it is about to go.

    Where only some of the list are shown together, it moves `among` the places of those.
    """
    pool = path[:-1]
    place = int(path[-1])
    places = among or range(count)

    def move(by: int) -> None:
        goal = places[places.index(place) + by]
        if on_move:
            on_move(goal)
        follow = (*pool, goal) if sideways else None
        document.edit("Reorder", path, lambda project: edits.move(project, pool, place, goal), select=follow)

    earlier = button("arrow-left" if sideways else "arrow-up", "", "Move earlier", partial(move, -1))
    later = button("arrow-right" if sideways else "arrow-down", "", "Move later", partial(move, 1))
    earlier.setEnabled(place > places[0])
    later.setEnabled(place < places[-1])
    return [
        earlier,
        later,
        button(
            "close", "", "Remove", lambda: document.edit("Remove", pool, lambda project: edits.remove(project, path))
        ),
    ]


def default_argument(project: Project, formula_type: str, where: Path = ("inputs",)) -> Value:
    """What a new value of a formula type starts as."""
    plain: dict[str, Value] = {t.NUMBER: 0.0, t.BOOLEAN: False}
    if formula_type in plain:
        return plain[formula_type]
    pool = pool_of_type(project, formula_type, where)
    return next(iter(choices_in(project, pool)), None) if pool else None


class _Members(FieldEditor):
    """A row for each member, and a button that adds one. The rows are built again when the members change.

    A long list has rows for one page of its members.
    """

    def build(self) -> None:
        self._rows = column(spacing=2)
        self._editors: list[FieldEditor] = []
        self._built_for: object = None
        self.adder = self.make_adder()
        self.pager = Pager()
        self.pager.turned.connect(self.refresh)
        self.setLayout(column(self.pager, self._rows, row(self.adder, None), spacing=2))

    def make_adder(self) -> QWidget:
        return menu_button("plus", "Add", self.spec.description, self._fill)

    def _fill(self, menu: QMenu) -> None:
        additions = self.additions()
        if len(additions) > _LONGEST_MENU:
            add_action(menu, f"Search all {len(additions):,}…", partial(self._pick_from, additions))
        for text, add in additions[:_LONGEST_MENU]:
            add_action(menu, text, partial(self._add, add))
        if not additions:
            menu.addAction("Nothing left to add. Make more in the Project panel.").setEnabled(False)

    def _pick_from(self, additions: list[tuple[str, Callable[[], object]]]) -> None:
        entries = [Entry(text, "", add) for text, add in additions]
        dialog = PickerDialog(self, f"Add to {self.spec.title.lower()}", entries)
        dialog.chosen.connect(self._add)
        dialog.open()

    def _add(self, add: Callable[[], object]) -> None:
        self.pager.follow(len(self.value))
        add()

    def additions(self) -> list[tuple[str, Callable[[], object]]]:
        raise NotImplementedError

    def member_titles(self) -> list[str]:
        """What a search looks through, one for each member."""
        raise NotImplementedError

    def structure(self) -> object:
        return len(self.value)

    def make_rows(self, places: list[int]) -> list[tuple[list[QWidget], FieldEditor | None]]:
        raise NotImplementedError

    def refresh(self) -> None:
        places = self.pager.places(self.member_titles())
        wanted = (self.structure(), places)
        if wanted != self._built_for:
            self._built_for = wanted
            self._editors = []
            empty_out(self._rows)
            for widgets, editor in self.make_rows(places):
                layout = row(*widgets, spacing=3)
                if editor:
                    layout.setStretchFactor(editor, 1)
                    self._editors.append(editor)
                self._rows.addWidget(holding(layout))
        self.refresh_rows()

    def refresh_rows(self) -> None:
        for editor in self._editors:
            editor.refresh()


class PlainListEditor(_Members):
    """References, options or points, in order."""

    def make_adder(self) -> QWidget:
        return (
            super().make_adder()
            if self.spec.hint.refers_to
            else button("plus", "Add", self.spec.description, partial(self._add, self._add_next))
        )

    def _append(self, member: object) -> None:
        self.document.edit(
            f"Add to {self.spec.title.lower()}", self.path, lambda project: edits.append(project, self.path, member)
        )

    def _add_next(self) -> None:
        if self.spec.hint.editor == "options":
            self._append(edits.unique_id("option", self.value))
        elif isinstance(self.holder, PointsCurve):
            (x1, y1), (x2, y2) = max(pairwise(self.value), key=lambda pair: pair[1][0] - pair[0][0])
            self.commit(tuple(sorted([*self.value, ((x1 + x2) / 2, (y1 + y2) / 2)])))
        else:
            x, y = self.value[-1] if self.value else (-2.0, 0.0)
            self._append((x + 2, y))

    def _pool(self) -> Path:
        return pool_of_field(self.spec.hint.refers_to, self.path[:-1])

    def additions(self) -> list[tuple[str, Callable[[], object]]]:
        choices = choices_in(self.document.project, self._pool())
        present = set(self.value)
        return [(text, partial(self._append, name)) for name, text in choices.items() if name not in present]

    def refresh_rows(self) -> None:
        choices = choices_in(self.document.project, self._pool()) if self.spec.hint.refers_to else None
        for editor in self._editors:
            if isinstance(editor, ReferenceEditor):
                editor.choices = choices
        super().refresh_rows()

    def member_titles(self) -> list[str]:
        choices = choices_in(self.document.project, self._pool()) if self.spec.hint.refers_to else {}
        return [choices.get(member) or str(member) for member in self.value]

    def make_rows(self, places: list[int]) -> list[tuple[list[QWidget], FieldEditor | None]]:
        assert self.spec.element is not None
        kind = ReferenceEditor if self.spec.hint.refers_to else _BY_SHAPE[self.spec.element.shape]
        editors = [kind(self.document, (*self.path, place), self.spec.element) for place in places]
        buttons = partial(order_buttons, self.document, count=len(self.value), on_move=self.pager.follow)
        return [([editor, *buttons(editor.path)], editor) for editor in editors]


class MapEditor(_Members):
    """Property values, an input's arguments, or a setting for each member of a collection."""

    @property
    def _holds_arguments(self) -> bool:
        return self.spec.hint.editor == "arguments"

    def _types(self) -> dict[str, str]:
        return {} if self.spec.hint.keyed_by else value_types(self.document.project, self.holder, self.spec)

    def _titles(self) -> dict[str, str]:
        if self._holds_arguments:
            return {key: key for key in self._types()}
        titles = choices_in(self.document.project, (self.spec.hint.keyed_by or "properties",))
        types = self._types()
        return {
            key: title
            for key, title in titles.items()
            if self.spec.hint.keyed_by or self._can_be_set(types.get(key)) or self._is_as_recorded(key, types)
        }

    def _is_as_recorded(self, key: str, types: dict[str, str]) -> bool:
        """A situation keeps the id of an entity or a route, though it has no scenario to choose another from."""
        is_named = isinstance(self.value.get(key), str)
        return is_named and self.path[0] == "situations" and types.get(key) in (t.ENTITY, t.ROUTE)

    def member_titles(self) -> list[str]:
        titles = self._titles()
        return [titles.get(key, key) for key in self.value]

    def _can_be_set(self, kind: str | None) -> bool:
        return kind is not None and (kind not in (t.ENTITY, t.ROUTE) or self.path[0] == "scenarios")

    def structure(self) -> object:
        types = self._types()
        return [(key, type(value), types.get(key)) for key, value in self.value.items()], self._titles()

    def _first_value(self, key: str) -> object:
        project = self.document.project
        element = self.spec.element
        if self.spec.hint.starts_unset:
            return None
        if self.spec.hint.keyed_by and element:
            return element.choices[0] if element.choices else 1.0
        if self._holds_arguments:
            return default_argument(project, self._types()[key])
        usual = starting_values(project, self.spec.hint.owner, getattr(self.holder, "type", None))[key]
        return default_argument(project, self._types()[key], self.path) if usual is None else usual

    def additions(self) -> list[tuple[str, Callable[[], object]]]:
        def add(key: str) -> None:
            self.document.edit(
                "Add a value", self.path, lambda project: put(project, (*self.path, key), self._first_value(key))
            )

        return [(title, partial(add, key)) for key, title in self._titles().items() if key not in self.value]

    def _remove(self, key: str) -> None:
        self.document.edit(
            "Remove a value",
            self.path,
            lambda project: put(
                project, self.path, {name: value for name, value in get(project, self.path).items() if name != key}
            ),
        )

    def _editor(self, key: str) -> FieldEditor | None:
        """None for a value that does not fit its key, which can only be removed."""
        element = self.spec.element
        path = (*self.path, key)
        value = self.value[key]
        assert element is not None
        if self.spec.hint.keyed_by:
            return _BY_SHAPE[element.shape](self.document, path, element)
        kind = self._types().get(key, "")
        spec: Spec = replace(element, hint=Hint(), optional=kind in (t.POINT, t.ENTITY, t.ROUTE, *NAMED_TYPES))
        for formula_type, python_type, editor in (
            (t.NUMBER, float, NumberEditor),
            (t.BOOLEAN, bool, FlagEditor),
            (t.POINT, tuple | None, PointEditor),
        ):
            if kind == formula_type:
                return editor(self.document, path, spec) if isinstance(value, python_type) else None
        if (pool := pool_of_type(self.document.project, kind, self.path)) is None:
            return None
        chooser = ReferenceEditor(self.document, path, spec)
        chooser.pool = pool
        return chooser

    def make_rows(self, places: list[int]) -> list[tuple[list[QWidget], FieldEditor | None]]:
        titles = self._titles()
        every_key = list(self.value)
        keys = [every_key[place] for place in places]
        rows = list[tuple[list[QWidget], FieldEditor | None]]()
        width = min(
            120, max((self.fontMetrics().horizontalAdvance(titles.get(key, key)) for key in keys), default=0) + 4
        )
        for key in keys:
            editor = self._editor(key)
            title = label(titles.get(key, key), wrap=True)
            title.setFixedWidth(width)
            remover = (
                [] if self._holds_arguments and editor else [button("close", "", "Remove", partial(self._remove, key))]
            )
            rows.append(([title, editor or self._fixed_value(key), *remover], editor))
        return rows

    def _fixed_value(self, key: str) -> QWidget:
        """In place of an editor: what a situation recorded, by its name, or else a value that does not fit."""
        types = self._types()
        if not self._is_as_recorded(key, types):
            return label(str(self.value[key]), "error")
        project = self.document.project
        moment = get(project, self.path[:2]).moment
        names = Names(project, {each.entity: each.label() for each in moment.entities})
        return label(names.value(self.value[key], types[key]), "muted")

    def refresh(self) -> None:
        super().refresh()
        self.adder.setVisible(not self._holds_arguments or bool(self.additions()))
