"""What can be done to whatever is selected: rename, duplicate, copy, paste, reorder, find usages and delete."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from model.errors import MindbenchError
from model.formats import clipboard
from model.schema import edits
from model.schema.base import Path
from model.schema.paths import exists, get, place_text, put
from model.schema.project import Project
from model.schema.reuse.settling import flatten
from model.schema.reuse.sources import field_of_use
from model.schema.transplant import relisted, transplant
from widgets import keys
from widgets.common import message_box
from widgets.document import Document
from widgets.theme import icon

_ADVICE = {
    "constants": "Numbers that are tied to it keep their values. A formula that names it will be shown under Problems.",
    "shared_considerations": "Each behavior keeps a copy of its own.",
}
_FLATTENING = "Its variants will be flattened: each keeps all that it inherited, and acts as before."
_USES_LISTED = 8
_DRAWN = {"considerations": "behavior", "entities": "scenario", "routes": "scenario", "phases": "handler"}
"""Parts that are selected by themselves, and what holds them."""


@dataclass(frozen=True)
class _Cut:
    text: str
    before: Project
    paths: list[Path]


class ItemCommands(QObject):
    """The actions on the selection, which menus and shortcuts share."""

    usages_wanted = Signal(object)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window = window
        self.document = document
        self._last_cut: _Cut | None = None
        document.replaced.connect(self._forget_cut)
        table: list[tuple[str, str, str, Callable[[Path], object]]] = [
            ("Rename", "rename-box", "F2", lambda path: document.reveal((*path, "name"))),
            ("Duplicate", "content-duplicate", "Ctrl+D", self._duplicate),
            ("Delete", "trash-can-outline", "Del", self._delete),
            ("Cut", "content-cut", "Ctrl+X", self._cut),
            ("Copy", "content-copy", "Ctrl+C", self._copy),
            ("Paste", "content-paste", "Ctrl+V", self._paste),
            ("Move up", "arrow-up", "Alt+Up", partial(self._shift, -1)),
            ("Move down", "arrow-down", "Alt+Down", partial(self._shift, 1)),
            ("Find usages", "magnify", "Shift+F12", self.usages_wanted.emit),
        ]
        self.actions: dict[str, QAction] = {}
        for title, picture, shortcut, run in table:
            self.actions[title] = action = QAction(icon(picture), title, self)
            action.setShortcuts(keys.bindings(shortcut))
            action.setToolTip(f"{title} ({keys.hint(shortcut)})")
            action.triggered.connect(lambda _checked=False, run=run: run(self.selected or ()))

    @property
    def selected(self) -> Path | None:
        path = self.document.selection or ()
        path = path[:4] if len(path) > 3 and path[2] in _DRAWN else path[:2]
        return path if len(path) > 1 and exists(self.document.project, path) else None

    def enable(self, is_on: bool) -> None:
        for title, action in self.actions.items():
            action.setEnabled(is_on and (title == "Paste" or self.selected is not None))

    def _all(self, path: Path) -> list[Path]:
        return sorted({path, *self.document.also_selected})

    def _duplicate(self, path: Path) -> None:
        paths = self._all(path)
        first, *rest = ((*each[:-1], int(each[-1]) + place + 1) for place, each in enumerate(paths))
        self.document.edit(
            "Duplicate",
            path,
            lambda project: reduce(edits.duplicate, reversed(paths), project),
            first,
            also_selected=tuple(rest),
        )

    def _shift(self, by: int, path: Path) -> None:
        self.move(path, int(path[-1]) + by)

    def move(self, path: Path, place: int) -> None:
        pool = path[:-1]
        if 0 <= place < len(get(self.document.project, pool)):
            self.document.select(path)
            self.document.edit(
                "Reorder", pool, lambda project: edits.move(project, pool, int(path[-1]), place), (*pool, place)
            )

    def _copy(self, path: Path) -> None:
        self.document.flush()
        QGuiApplication.clipboard().setText(clipboard.to_text(self.document.project, self._all(path)))

    def _cut(self, path: Path) -> None:
        self._copy(path)
        cut = _Cut(QGuiApplication.clipboard().text(), self.document.project, self._all(path))
        self._delete(path, "Cut")
        if self.document.project is not cut.before:
            self._last_cut = cut

    def _forget_cut(self) -> None:
        self._last_cut = None

    def _paste(self, selected: Path) -> None:
        try:
            source, paths = clipboard.from_text(text := QGuiApplication.clipboard().text())
            kind = paths[0][::2]
            if any(path[::2] != kind for path in paths) or (len(kind) > 1 and kind[1] not in _DRAWN):
                raise MindbenchError("What is on the clipboard is damaged. Copy it again.")
            if len(kind) > 1 and selected[:1] != kind[:1]:
                raise MindbenchError(f"Select the {_DRAWN[str(kind[1])]} to paste it into.")
        except MindbenchError as error:
            message_box(self._window, QMessageBox.Icon.Information, "Nothing was pasted.", str(error)).open()
            return
        self.document.flush()
        pool = kind if len(kind) == 1 else (*selected[:2], kind[1])
        project = transplant(self.document.project, source, paths, selected[:2])
        if (cut := self._last_cut) and cut.text == text and _keeps_ids(self.document.project, pool, cut):
            project = relisted(project, cut.before, cut.paths)
        count = len(get(project, pool))
        first, *rest = added = [(*pool, place) for place in range(count - len(paths), count)]
        self.document.edit(
            "Paste", pool, lambda _before: reduce(_set_apart, added, project), first, also_selected=tuple(rest)
        )

    def _delete(self, path: Path, verb: str = "Delete") -> None:
        selection = self.document.selection or ()
        path = selection[:6] if selection[4:5] == ("transitions",) and len(selection) > 5 else path
        project = self.document.project
        paths = self._all(path)
        name = f"“{get(project, path).label()}”" if len(paths) == 1 else f"{len(paths)} entities"
        if edits.is_built_in(project, path):
            message_box(
                self._window, QMessageBox.Icon.Information, f"{name} is built in, so it cannot be deleted."
            ).open()
            return
        used_at = [field_of_use(project, use.path) for use in edits.usages(project, *paths)]
        variants = [int(use[1]) for use in used_at if use[::2] == ("archetypes", "parent") and verb == "Delete"]
        uses = list(dict.fromkeys(place_text(project, use) for use in used_at))
        # A miss on the map selects the scenario itself, so it must not go on one keystroke.
        if uses or (path[0] == "scenarios" and len(path) == 2):
            more = [f"and {len(uses) - _USES_LISTED} more"] if len(uses) > _USES_LISTED else []
            until = " until it is pasted" if verb == "Cut" else ""
            advice = f"It will be taken out of lists{until}. Any other use will be shown under Problems."
            advice = _ADVICE.get(str(path[0]), advice)
            if variants:
                advice = f"{_FLATTENING} Any other use will be shown under Problems."
            detail = "\n".join([*uses[:_USES_LISTED], *more, "", advice])
            question = (f"{verb} {name}? It is used by:", detail) if uses else (f"{verb} the whole scenario {name}?",)
            box = message_box(self._window, QMessageBox.Icon.Question, *question)
            box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
            if variants:
                box.button(QMessageBox.StandardButton.Yes).setText("Flatten its variants, and delete")
            if box.exec() != QMessageBox.StandardButton.Yes:
                return
        siblings = len(get(project, path[:-1])) - 1
        after = (path[0], min(int(path[1]), siblings - 1)) if len(path) == 2 and siblings else path[:-2]

        def without_them(project: Project) -> Project:
            return reduce(edits.remove, reversed(paths), reduce(flatten, variants, project))

        self.document.edit(f"{verb} {name}", path, without_them, after)


def _keeps_ids(project: Project, pool: Path, cut: _Cut) -> bool:
    """If an id is taken, what is pasted is a copy, and the lists are no concern of it."""
    return edits.taken_ids(project, pool).isdisjoint(get(cut.before, path).id for path in cut.paths)


def _set_apart(project: Project, path: Path) -> Project:
    """A pasted entity that would hide its original steps aside, and a pasted twin says that it is a copy."""
    pasted = get(project, path)
    others = get(project, path[:-1])[: int(path[-1])]
    if any(other.name == pasted.name for other in others):
        project = put(project, (*path, "name"), f"{pasted.label()} copy")
    if path[-2] == "entities" and any(other.position == pasted.position for other in others):
        project = put(project, (*path, "position"), (pasted.position[0] + 1, pasted.position[1] + 1))
    return project
