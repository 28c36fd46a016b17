"""New, Open, Save, Import and Export. A failure shows one message and leaves the open project as it was."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QLocale, QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.disk_watch import DiskWatch
from app.reports import count_text
from model.errors import MindbenchError
from model.experiments.sweeps import SweepPlan, SweepRun
from model.formats.curvature.importer import import_curvature
from model.formats.plugin import Plugin
from model.formats.project_file import SUFFIX, load
from model.formats.results import save_sweep
from model.formats.table_file import save_table
from model.recordings.file import is_recording
from model.recordings.lines import SUFFIX as RECORDING_SUFFIX
from model.schema.checks import require_no_errors
from model.schema.edits import slug
from model.schema.project import Project
from projects import open_project
from projects.library import project_from_kit
from widgets.common import message_box
from widgets.design.table.apply_dialog import ApplyDialog
from widgets.document import Document
from widgets.export_dialog import ExportChoices, ExportDialog
from widgets.plugin_watch import load_stoppably

_PROJECTS = f"Mindbench projects (*{SUFFIX});;All files (*)"
_RECORDINGS = f"Recordings (*{RECORDING_SUFFIX});;All files (*)"
_RECENT_KEPT = 8
Button = QMessageBox.StandardButton


class FileCommands(QObject):
    """The File menu's commands on the open document, and the list of recent files."""

    done = Signal(str)
    """Says what was done."""
    recent_changed = Signal()
    recording_chosen = Signal(Path)

    def __init__(self, window: QWidget, document: Document, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._settings = settings
        self.watch = DiskWatch(document)
        self.watch.done.connect(self.done)
        document.replaced.connect(self._note_as_recent)
        document.saved.connect(self._note_as_recent)

    def recent(self) -> list[Path]:
        listed = self._settings.value("recent", [])
        return [
            Path(each) for each in (listed if isinstance(listed, list) else [listed]) if each and isinstance(each, str)
        ]

    def _note_as_recent(self) -> None:
        if self._document.file:
            files = dict.fromkeys([self._document.file.absolute(), *self.recent()])
            self._settings.setValue("recent", [*map(str, files)][:_RECENT_KEPT])
            self.recent_changed.emit()

    @contextlib.contextmanager
    def _reporting(self, headline: str) -> Iterator[None]:
        try:
            yield
        except MindbenchError as error:
            message_box(self._window, QMessageBox.Icon.Warning, headline, str(error)).open()

    def _folder(self) -> Path:
        file = self._document.file
        return file.parent if file else Path(str(self._settings.value("folder", Path.home())))

    def _ask_for_file(self, title: str, kinds: str, suggested: str = "", suffix: str = "") -> Path | None:
        """With a suggested name it asks where to write."""
        dialog = QFileDialog(self._window, title, str(self._folder()), kinds)
        if suggested:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(suffix.removeprefix("."))
            dialog.selectFile(suggested + suffix)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if chosen:
            self._settings.setValue("folder", str(chosen.parent))
        return chosen

    def _stem(self) -> str:
        file = self._document.file
        return (
            file.name.removesuffix(SUFFIX).removesuffix(".json")
            if file
            else slug(self._document.project.name, "project")
        )

    def may_discard(self) -> bool:
        self._document.flush()
        if not self._document.is_modified:
            return True
        box = message_box(self._window, QMessageBox.Icon.Question, f"Save the changes to “{self._document.title}”?")
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        answer = box.exec()
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _show(self, project: Project, file: Path | None, unsaved: bool = False) -> None:
        self._document.replace(project, file, ("behaviors", 0) if project.behaviors else (), unsaved)

    def new(self, kit: str) -> bool:
        if not self.may_discard():
            return False
        project = project_from_kit(kit)
        self._document.replace(project, None, ("scenarios", 0) if project.scenarios else None)
        return True

    def open(self) -> None:
        if path := self._ask_for_file("Open a project", _PROJECTS):
            self.open_source(str(path))

    def open_recording(self) -> None:
        if path := self._ask_for_file("Open a game's recording", _RECORDINGS):
            self.recording_chosen.emit(path)

    def refuse_recording(self, reason: str) -> None:
        message_box(self._window, QMessageBox.Icon.Warning, "The recording cannot be opened.", reason).open()

    def open_source(self, source: str) -> bool:
        """True if a project was opened. A recording opens beside the project, and takes a while."""
        if is_recording(Path(source)):
            self.recording_chosen.emit(Path(source))
            return False
        with self._reporting("The project cannot be opened."):
            open_project(source)
            # Read again afterwards, since saving the changes may write this very file.
            if self.may_discard():
                self._show(*open_project(source))
                return True
        return False

    def save(self) -> bool:
        file = self._document.file
        if file is None:
            return self.save_as()
        return self._may_replace_file() and self._save_to(file)

    def _may_replace_file(self) -> bool:
        # The file may change again while the merge is asking about conflicts.
        while self.watch.look():
            detail = "Merging keeps those changes as well as yours. Saving over the file loses them."
            box = message_box(self._window, QMessageBox.Icon.Warning, "Something else has changed the file.", detail)
            box.setStandardButtons(Button.Yes | Button.Save | Button.Cancel)
            box.button(Button.Yes).setText("Merge and save")
            box.button(Button.Save).setText("Save over it")
            box.setDefaultButton(Button.Yes)
            answer = box.exec()
            if answer != Button.Yes:
                return answer == Button.Save
            if not self.watch.merge():
                return False
        return True

    def save_as(self) -> bool:
        self._document.flush()
        path = self._ask_for_file("Save the project", _PROJECTS, self._stem(), SUFFIX)
        if path is None:
            return False
        file = self._document.file
        if file and os.path.realpath(file) == os.path.realpath(path):
            return self.save()
        return self._save_to(path)

    def choose_to_compare(self) -> tuple[str, Project] | None:
        """Another project, and what to call it."""
        if path := self._ask_for_file("Compare with a project", _PROJECTS):
            with self._reporting("The project cannot be opened."):
                return path.name, load(path)
        return None

    def _save_to(self, path: Path) -> bool:
        with self._reporting("The project was not saved. Your changes are still open."):
            self._document.save(path)
            self.done.emit(f"Saved {path}")
            return True
        return False

    def import_curvature(self) -> None:
        path = self._ask_for_file("Import a Curvature project", "Curvature projects (*.xml);;All files (*)")
        if path is None:
            return
        with self._reporting("The file cannot be imported."):
            project, remarks = import_curvature(path)
            if self.may_discard():
                self._show(project, None, unsaved=True)
                lines = [f"{remark.severity.capitalize()}: {remark.place}: {remark.message}" for remark in remarks]
                problems = [line for line in lines if line.startswith("Problem")]
                counts = (
                    f"{count_text(len(problems), 'problem')} and {count_text(len(lines) - len(problems), 'note')} "
                    "are in the details."
                )
                box = message_box(
                    self._window,
                    QMessageBox.Icon.Information,
                    f"Imported “{project.name}”.",
                    "\n\n".join([*problems[:4], counts]),
                )
                box.setDetailedText("\n\n".join(lines))
                box.open()

    def choose_plugin(self) -> None:
        if path := self._ask_for_file("Run a Python file for its host functions", "Python files (*.py)"):
            self.use_plugin(path)

    def use_plugin(self, path: Path) -> None:
        with self._reporting("The plugin cannot be used."):
            self._document.use_plugin(load_stoppably(self._window, Plugin.read(path)))
            functions = self._document.host_functions
            missing = [item.id for item in self._document.project.host_functions if item.id not in functions]
            self.done.emit(f"Using {path.name}." + (f" It does not define: {', '.join(missing)}." if missing else ""))

    def save_sweep(self, plan: SweepPlan, runs: list[SweepRun]) -> None:
        if path := self._ask_for_file("Save the sweep", "CSV or JSON (*.csv *.json)", f"{self._stem()}-sweep", ".csv"):
            with self._reporting("The sweep was not saved."):
                save_sweep(plan, runs, path, semicolons=QLocale().decimalPoint() == ",")
                self.done.emit(f"Saved {path}")

    def save_table(self) -> None:
        self._document.flush()
        if path := self._ask_for_file("Save the balance table", "CSV (*.csv)", f"{self._stem()}-numbers", ".csv"):
            with self._reporting("The table was not saved."):
                save_table(self._document.project, path, semicolons=QLocale().decimalPoint() == ",")
                self.done.emit(f"Saved {path}")

    def apply_table(self) -> None:
        self._document.flush()
        if path := self._ask_for_file("Apply a balance table", "CSV (*.csv *.tsv *.txt);;All files (*)"):
            dialog = ApplyDialog(self._window, self._document, path)
            dialog.applied.connect(self.done)
            dialog.open()

    def export(self) -> None:
        self._document.flush()
        with self._reporting("Nothing was exported."):
            require_no_errors(self._document.project)
            file = self._document.file
            # A path has slashes, which would make groups of a settings key.
            name = str(file.absolute()) if file else self._stem()
            key = f"exports/{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"
            usual = ExportChoices(str(self._folder() / f"{self._stem()}.config.json"))
            dialog = ExportDialog(self._window, self._document.project, usual.recalled(self._settings.value(key)))

            def remember(choices: ExportChoices) -> None:
                self._settings.setValue(key, choices.as_text())
                self.done.emit(f"Exported {choices.file}")

            dialog.exported.connect(remember)
            dialog.open()
