"""The mark beside a value that says where it comes from, and ties, unties, locks or reverts it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget
from shiboken6 import isValid

from model.schema.base import Path
from model.schema.paths import exists, get, place_text
from model.schema.project import Project, find
from model.schema.protection import can_protect, is_protected_itself, with_protection
from model.schema.reuse import values
from model.schema.reuse.sources import can_revert, inherited_from, source_of, source_text
from model.wording.sources import constant_text
from widgets.common import add_action, ask_for_name, button, literal, menu_button, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.picker import Entry, PickerDialog
from widgets.theme import icon, theme

_MOST_IN_A_MENU = 20
_LONGEST_NAME = 20
Change = Callable[[Project], Project]


def _unchanged(project: Project) -> Project:
    return project


class ConstantActions:
    """What can be done about constants for one number. `prepare` and `finish` come before and after it is tied."""

    def __init__(
        self, window: QWidget, document: Document, path: Path, prepare: Change = _unchanged, finish: Change = _unchanged
    ) -> None:
        self._window = window
        self._document = document
        self._path = path
        self._prepare = prepare
        self._finish = finish

    def fill(self, menu: QMenu, tied_to: str | None) -> None:
        project = self._document.project
        if constant := find(project.constants, tied_to):
            place: Path = ("constants", project.constants.index(constant))
            add_action(menu, f"Go to “{constant.label()}”", partial(self._document.reveal, place))
            untie = partial(values.untie, path=self._path)
            add_action(menu, "Untie", partial(self._edit, "Untie", untie), "It keeps its value, and stops following.")
        else:
            about = "Give it a name, so that formulas and other numbers can use it."
            add_action(menu, "Make this a constant…", self._ask_for_name, about, icon("link-variant-plus"))
        others = [each for each in project.constants if each is not constant]
        if len(others) > _MOST_IN_A_MENU:
            add_action(menu, "Tie to…", self._ask_for_constant)
        elif others:
            listed = menu.addMenu("Tie to")
            for each in others:
                add_action(listed, f"{each.label()}: {constant_text(each)}", partial(self._tie, each.id), each.notes)

    def _edit(self, title: str, change: Change) -> None:
        self._document.edit(title, self._path, change)

    def _edit_between(self, title: str, change: Change) -> None:
        self._edit(title, lambda project: self._finish(change(self._prepare(project))))

    def _tie(self, constant: str) -> None:
        self._edit_between("Tie to a constant", partial(values.tie, path=self._path, constant_id=constant))

    def _ask_for_constant(self) -> None:
        entries = [Entry(each.label(), constant_text(each), each.id) for each in self._document.project.constants]
        dialog = PickerDialog(self._window, "Tie to a constant", entries)
        dialog.chosen.connect(lambda constant: self._tie(constant))
        dialog.open()

    def _ask_for_name(self) -> None:
        words = place_text(self._document.project, self._path).split(" › ")
        question = "What is it called? Formulas and other numbers can then use it."
        suggested = f"{words[0]} {words[-1].lower()}"
        ask_for_name(self._window, "Make this a constant", question, lambda name: self._make(name), suggested)

    def _make(self, name: str) -> None:
        name = name.strip() or "Constant"
        self._edit_between("Make a constant", partial(values.make_constant, path=self._path, name=name))


class RevertButton(Editor):
    """It shows only while an archetype overrides the value at its path."""

    def __init__(self, document: Document, path: Path, text: str = "") -> None:
        super().__init__(document, path)
        self.button = button("undo-variant", text, "Revert", self._revert)
        self.button.setIcon(icon("undo-variant", theme().warning))
        self.setLayout(row(self.button))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.hide()

    def _revert(self) -> None:
        self.document.edit("Revert", self.path, partial(values.revert, path=self.path))

    def refresh(self) -> None:
        project = self.document.project
        is_override = not self.is_gone and can_revert(project, self.path)
        self.setVisible(is_override)
        if is_override:
            reverted = values.revert(project, self.path)
            old = get(reverted, self.path) if exists(reverted, self.path) else None
            amount = f", {old:g}" if type(old) in (int, float) else ""
            owner = get(project, self.path[:2]).label()
            self.button.setToolTip(tip(f"{owner}'s own. Revert to {inherited_from(project, self.path)}{amount}."))


class SourceMark(Editor):
    """For a number. If nothing is special about that, the mark shows only while it is pointed at or has the focus."""

    def __init__(self, document: Document, path: Path, editor: QWidget, box: QWidget) -> None:
        super().__init__(document, path)
        self.prepare: Change = _unchanged
        self.counts_as_tied: Callable[[], bool] = lambda: True
        self._editor = editor
        self._box = box
        self._shown: object = None
        self.link = menu_button("link-variant-plus", "", "Constants", self._fill)
        self.link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.link.setMinimumWidth(self.link.sizeHint().width())
        self.link.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.revert = RevertButton(document, path) if path[0] == "archetypes" else None
        self.setLayout(row(*([self.revert] if self.revert else []), self.link, spacing=0))
        for widget in (editor, box):
            widget.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # A box that has the focus loses it while it is being destroyed, and an error here would crash Qt.
        if not (isValid(self._box) and isValid(self._editor)):
            return False
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._show_link()
        return False

    def _tied_to(self) -> str | None:
        return source_of(self.document.project, self.path).constant if self.counts_as_tied() else None

    def _fill(self, menu: QMenu) -> None:
        self.document.flush()
        if values.can_tie(self.document.project, self.path):
            ConstantActions(self.window(), self.document, self.path, self.prepare).fill(menu, self._tied_to())
        else:
            menu.addAction("Type a number first.").setEnabled(False)
        if can_protect(self.document.project, self.path):
            menu.addSeparator()
            title = "Unlock" if self._is_locked() else "Lock"
            about = "Teach and Balance leave a locked number alone. You can still change it."
            add_action(menu, title, partial(self._toggle_lock, f"{title} a number"), about, icon("lock-outline"))

    def _is_locked(self) -> bool:
        return is_protected_itself(self.document.project, self.path)

    def _toggle_lock(self, title: str) -> None:
        self.document.edit(title, self.path, partial(with_protection, path=self.path, is_wanted=not self._is_locked()))

    def _show_link(self) -> None:
        if self.is_gone:
            return
        constant = find(self.document.project.constants, self._tied_to())
        is_lit = self._editor.underMouse() or self._box.hasFocus()
        is_locked = self._is_locked()
        if (constant, is_lit, is_locked) == self._shown:
            return
        self._shown = (constant, is_lit, is_locked)
        styles = Qt.ToolButtonStyle
        self.link.setToolButtonStyle(styles.ToolButtonTextBesideIcon if constant else styles.ToolButtonIconOnly)
        if constant:
            name = constant.label()
            self.link.setText(literal(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"))
            self.link.setIcon(icon("link-variant", theme().accent))
            self.link.setToolTip(tip(f"Tied to the constant “{name}”. Changing it here changes it everywhere."))
        else:
            self.link.setIcon(icon("link-variant-plus") if is_lit else QIcon())
            locking = " Or lock it against Teach." if can_protect(self.document.project, self.path) else ""
            self.link.setToolTip(tip(f"Make this a constant, or tie it to one.{locking}"))
        if is_locked:
            self.link.setIcon(icon("lock", theme().accent))
            self.link.setToolTip(tip("Locked: Teach and Balance leave it alone."))

    def refresh(self) -> None:
        if self.is_gone:
            return
        self._show_link()
        if self.revert is None:
            return
        self.revert.refresh()
        project = self.document.project
        source = source_of(project, self.path)
        font = self._box.font()
        font.setBold(source.is_override)
        font.setItalic(source.is_inherited)
        self._box.setFont(font)
        if source.is_inherited:
            origin = source_text(project, self.path) or "As in the behavior"
            self._box.setToolTip(tip(f"{origin}. Type another to override it."))
        else:
            self._box.setToolTip("")
