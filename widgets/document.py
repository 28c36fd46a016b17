"""The open project, with its undo stack, its selection and its problems."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path as FilePath

from pydantic import ValidationError
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from model.checking.problems import find_problems
from model.checking.reuse import sharing_offers
from model.decision.hosts import HostFunctions
from model.errors import MindbenchError
from model.formats import project_file
from model.formats.plugin import Plugin
from model.merging.places import address_of, locate
from model.schema.base import Path
from model.schema.checks import Problem
from model.schema.multi_edit import apply_to_others
from model.schema.paths import exists, place_text, put
from model.schema.project import Project
from model.schema.reuse.settling import settle
from model.schema.reuse.sources import is_through_archetype
from model.schema.reuse.values import put_in_force
from model.wording.plain_words import PlainWords
from widgets.common import literal
from widgets.jobs import Job, fault_text
from widgets.maps.symbols import find_pictures_from, symbol_problems
from widgets.observations import Observations
from widgets.situations.watch import VerdictWatch

_CHECK_DELAY_MS = 120
_LONGEST_CHECK_DELAY_MS = 1000
OVERVIEW: Path = ("overview",)
"""The selection that stands for the graph of the whole project."""


def _check_delay_ms(project: Project) -> int:
    """A check cannot be stopped, and slows the window while it lasts. So a long one waits for a pause in the edits."""
    return min(max(_CHECK_DELAY_MS, 2 * len(project.behaviors)), _LONGEST_CHECK_DELAY_MS)


def _problems_of(project: Project, folder: FilePath | None) -> list[Problem]:
    """A fault in a check must not keep a project from opening, or pass for a clean bill."""
    try:
        return [*find_problems(project), *symbol_problems(project, folder), *sharing_offers(project)]
    except Exception as error:
        return [Problem("warning", (), f"The project could not be checked. {fault_text(error)}")]


@dataclass(frozen=True)
class _UndoState:
    """What undo and redo put back."""

    project: Project
    selection: Path | None
    also_selected: tuple[Path, ...] = ()
    moves_base: bool = False
    base: Project | None = None


class _Edit(QUndoCommand):
    """Projects are immutable, so an edit is just the one before and the one after."""

    def __init__(
        self, title: str, show: Callable[[_UndoState], None], before: _UndoState, after: _UndoState, gesture: object
    ) -> None:
        super().__init__(literal(title))
        self._show = show
        self._before = before
        self.after = after
        self.gesture = gesture

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other.gesture is not self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._show(self.after)

    def undo(self) -> None:
        self._show(self._before)


class Document(QObject):
    """The open project, and the only way to change it.

    An editor calls `edit` or `set`, which puts a new immutable project on the undo stack and emits `changed`.
    Editors then refresh from `project`. Problems are found again in the background, a moment later.
    """

    changed = Signal()
    replaced = Signal()
    """Another project was opened."""
    saved = Signal()
    base_changed = Signal()
    """Other than by opening or saving."""
    selected = Signal()
    revealed = Signal()
    """The user asked to be taken to the selection."""
    problems_changed = Signal()
    interrupted = Signal()
    """The project is about to change in a way that is no part of a drag, so what a drag holds may have gone."""
    flushing = Signal()
    """Editors commit what has been typed into them."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.file: FilePath | None = None
        self.base: Project | None = self.project
        """What the unsaved edits began from: the project as opened, saved or merged with. None if that is unknown."""
        self.selection: Path | None = None
        self.also_selected: tuple[Path, ...] = ()
        """Further selected entities. An edit to the selected one is made to these too."""
        self.problems: list[Problem] = []
        self.offers: list[Problem] = []
        """Listed after the problems, and not counted with them."""
        self.refusal: Problem | None = None
        """Why the last edit was not made."""
        self.plugin: Plugin | None = None
        self.host_functions: HostFunctions = {}
        """From the plugin that the user named for this project. It is never saved or remembered."""
        self.snap = 0.0
        """The side, in tiles, of the grid that things on a map snap to."""
        self.observed = Observations(self)
        self.verdicts = VerdictWatch(self)
        self.undo_stack = QUndoStack(self)
        self._words = self.project, PlainWords(self.project)
        self._is_flushing = False
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MS)
        self._check_timer.timeout.connect(self._check_in_background)
        self._checking = Job(self)
        self._checking.produced.connect(self._show_problems)

    @property
    def is_modified(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def words(self) -> PlainWords:
        if self._words[0] is not self.project:
            self._words = self.project, self._words[1].following(self.project)
        return self._words[1]

    @property
    def folder(self) -> FilePath | None:
        return self.file.absolute().parent if self.file else None

    @property
    def title(self) -> str:
        return self.file.name if self.file else self.project.name

    def replace(
        self,
        project: Project,
        file: FilePath | None,
        selection: Path | None,
        unsaved: bool = False,
        base: Project | None = None,
    ) -> None:
        """Unsaved work comes with its base, if it has one."""
        self.flush()
        self.project = project
        self.base = base if unsaved else project
        self.file = file
        self.selection = selection
        self.refusal = None
        self.host_functions = {}
        self.plugin = None
        self.also_selected = ()
        self._checking.cancel()
        self.observed.clear()
        self.undo_stack.clear()
        if unsaved:
            self.undo_stack.resetClean()
        else:
            self.undo_stack.setClean()
        find_pictures_from(self.folder)
        self._take_problems(_problems_of(project, self.folder))
        self.verdicts.follow(project)
        self.replaced.emit()
        self.changed.emit()
        self.selected.emit()
        self.problems_changed.emit()

    def set_snap(self, size: float) -> None:
        self.snap = size

    def use_plugin(self, plugin: Plugin) -> None:
        self.host_functions = plugin()
        self.plugin = plugin
        self.changed.emit()

    def save(self, file: FilePath) -> None:
        self.flush()
        project_file.save(self.project, file)
        self.file = file
        self.base = self.project
        self.undo_stack.setClean()
        find_pictures_from(self.folder)
        if any(item.picture for item in self.project.types):
            self._check_timer.start()
        self.saved.emit()

    def set_base(self, base: Project | None) -> None:
        self.base = base
        self.base_changed.emit()

    def flush(self) -> None:
        if not self._is_flushing:
            self._is_flushing = True
            try:
                self.flushing.emit()
            finally:
                self._is_flushing = False

    def edit(
        self,
        title: str,
        path: Path,
        change: Callable[[Project], Project],
        select: Path | None = None,
        gesture: object = None,
        also_selected: tuple[Path, ...] = (),
    ) -> bool:
        """Makes one undoable edit, or notes at a path why it cannot be made. Edits of one gesture undo as one."""

        def change_all(project: Project) -> Project:
            if self.also_selected and self.selection:
                return apply_to_others(project, change(project), self.selection[:4], self.also_selected, path)
            return change(project)

        self.flush()
        project = self._attempt(path, change_all)
        if project is None:
            return False
        if project != self.project:
            before = _UndoState(self.project, self.selection, self.also_selected)
            after = replace(before, project=project) if select is None else _UndoState(project, select, also_selected)
            if gesture is None:
                self.interrupted.emit()
            self.undo_stack.push(_Edit(title, self._show, before, after, gesture))
        return True

    def rework(self, title: str, change: Callable[[Project], Project], base: Project | None = None) -> None:
        """An edit that may move anything, such as a merge. The selection stays with its item, wherever that goes.

        A new base is undone with the edit, so that the file's changes cannot be undone and then saved over unasked.
        """
        self.flush()
        project = self._attempt((), change)
        if project is None:
            return
        if project == self.project:
            if base is not None:
                self.set_base(base)
            return
        selection = self.selection
        if selection and exists(self.project, selection[:2]):
            selection = locate(project, address_of(self.project, selection[:2])) or ()
        moves_base = base is not None
        before = _UndoState(self.project, self.selection, self.also_selected, moves_base, self.base)
        after = _UndoState(project, selection, moves_base=moves_base, base=base)
        self.interrupted.emit()
        self.undo_stack.push(_Edit(title, self._show, before, after, None))

    def _attempt(self, path: Path, change: Callable[[Project], Project]) -> Project | None:
        try:
            return settle(self.project, change(self.project))
        except ValidationError as error:
            self.refuse(path, project_file.explain_invalid(error.errors()[0]))
        except MindbenchError as error:
            self.refuse(path, str(error))
        return None

    def set(self, path: Path, value: object, gesture: object = None) -> bool:
        named = path if exists(self.project, path) else path[:-1]
        title = f"Change {place_text(self.project, named).rpartition(' › ')[2].lower()}"
        put_there = put_in_force if is_through_archetype(path) else put
        return self.edit(title, path, lambda project: put_there(project, path, value), gesture=gesture)

    def refuse(self, path: Path, message: str) -> None:
        self.refusal = Problem("error", path, f"Not changed. {message}")
        self.problems_changed.emit()

    def undo(self) -> None:
        self.flush()
        self.interrupted.emit()
        self.undo_stack.undo()

    def redo(self) -> None:
        self.flush()
        self.interrupted.emit()
        self.undo_stack.redo()

    def select(self, path: Path | None, also_selected: tuple[Path, ...] = ()) -> None:
        self.flush()
        if (path, also_selected) != (self.selection, self.also_selected):
            self.selection = path
            self.also_selected = also_selected
            self.refusal = None
            self.selected.emit()

    def reveal(self, path: Path) -> None:
        self.select(path)
        self.revealed.emit()

    def check(self) -> None:
        self._check_timer.stop()
        self._checking.cancel()
        self._show_problems(_problems_of(self.project, self.folder))

    def _check_in_background(self) -> None:
        project = self.project
        folder = self.folder
        self._checking.start(lambda: iter([_problems_of(project, folder)]))

    def _take_problems(self, found: list[Problem]) -> None:
        self.problems = [each for each in found if each.severity != "offer"]
        self.offers = [each for each in found if each.severity == "offer"]

    def _show_problems(self, problems: list[Problem]) -> None:
        self._take_problems(problems)
        self.problems_changed.emit()

    def _show(self, state: _UndoState) -> None:
        moved = (state.selection, state.also_selected) != (self.selection, self.also_selected)
        self.also_selected = state.also_selected
        self._checking.cancel()
        self.project = state.project
        self.selection = state.selection
        self.refusal = None
        # Until they are found again, keep only the problems whose place still exists.
        self.problems = [problem for problem in self.problems if exists(self.project, problem.path)]
        self.verdicts.follow(self.project)
        self.changed.emit()
        if moved:
            self.selected.emit()
        if state.moves_base:
            self.set_base(state.base)
        self._check_timer.start(_check_delay_ms(self.project))
