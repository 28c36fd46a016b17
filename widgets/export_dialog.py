"""Choosing what to export and where, beside a preview of the config."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from model.errors import MindbenchError
from model.formats import json_text
from model.formats.config import build_config
from model.formats.export import RUNTIMES, backups_text, export, names_file
from model.formats.files import is_there
from model.schema.project import Project
from widgets.common import Choice, column, holding, label, message_box, row, side_by_side, size_within

_LANGUAGES = ((None, "None: the config only"), ("python", "Python"), ("csharp", "C#"), ("unity", "Unity package"))
_NAMES = ((None, "None"), ("python", "Python"), ("csharp", "C#"))
_SUPPLIES = {"properties": "Properties", "host_functions": "Host functions", "queries": "Queries"}


@dataclass(frozen=True)
class ExportChoices:
    """What was chosen for an export, so that the next one can start from it."""

    file: str
    runtime: str | None = None
    left_out: tuple[str, ...] = ()
    """Archetypes. Those made later are exported without being asked for."""
    names: str | None = None
    """The language of the typed names."""

    def as_text(self) -> str:
        return json.dumps(asdict(self))

    def recalled(self, text: object) -> "ExportChoices":
        """What the text says, or these choices if it is no use."""
        try:
            said = json.loads(str(text))
            runtime = said["runtime"] if said["runtime"] in RUNTIMES else None
            names = said.get("names") if said.get("names") in dict(_NAMES) else None
            return ExportChoices(str(said["file"]), runtime, tuple(said["left_out"]), names)
        except (ValueError, TypeError, KeyError):
            return self


class ExportDialog(QDialog):
    """Previews the config for the chosen archetypes, and writes it with a runtime if one is wanted."""

    exported = Signal(ExportChoices)

    def __init__(self, parent: QWidget, project: Project, choices: ExportChoices) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the game config")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = parent
        self._project = project
        self._folder = Path(choices.file).absolute().parent
        self.archetypes = QListWidget()
        self.runtime = Choice()
        self.names = Choice()
        self.names.setToolTip("Every id as a constant, so that after a rename the game's code no longer compiles.")
        self.file = QLineEdit(choices.file)
        for archetype in project.archetypes:
            item = QListWidgetItem(archetype.label(), self.archetypes)
            item.setCheckState(Qt.CheckState.Unchecked if archetype.id in choices.left_out else Qt.CheckState.Checked)
        self.runtime.show_options(_LANGUAGES, choices.runtime)
        self.names.show_options(_NAMES, choices.names)
        self.preview = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.summary = label(wrap=True)
        self.note = label(wrap=True)
        self.browse = QPushButton("Browse…")
        self.confirm = QPushButton("Export")
        cancel = QPushButton("Cancel")
        self.confirm.setDefault(True)

        code = (label("Runtime to write too"), self.runtime, label("Typed names for the game's code"), self.names)
        options = column(label("Archetypes"), self.archetypes, self.summary, *code)
        both = side_by_side(holding(options), holding(column(label("Preview"), self.preview)), 280, 560)
        destination = row(label("Write to"), self.file, self.browse)
        buttons = row(None, cancel, self.confirm)
        layout = column(both, destination, self.note, buttons, margin=12, spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        size_within(self, parent, 880, 600)

        self.archetypes.itemChanged.connect(self._show_config)
        self.runtime.currentIndexChanged.connect(self._show_destination)
        self.names.currentIndexChanged.connect(self._show_destination)
        self.file.textChanged.connect(self._show_destination)
        self.browse.clicked.connect(self._browse)
        self.confirm.clicked.connect(self._export)
        cancel.clicked.connect(self.reject)
        self._show_config()

    def _left_out(self) -> tuple[str, ...]:
        states = (self.archetypes.item(place).checkState() for place in range(self.archetypes.count()))
        pairs = zip(self._project.archetypes, states, strict=True)
        return tuple(archetype.id for archetype, state in pairs if state != Qt.CheckState.Checked)

    def _chosen(self) -> list[str] | None:
        """None for all."""
        left_out = self._left_out()
        return [item.id for item in self._project.archetypes if item.id not in left_out] if left_out else None

    def _path(self) -> Path:
        """A bare name goes into the folder that was offered, since a window has no working folder that shows."""
        text = self.file.text().strip()
        return Path.home() / text[2:] if text.startswith(("~/", "~\\")) else self._folder / text

    def _show_config(self) -> None:
        config = build_config(self._project, self._chosen())
        self.preview.setPlainText(json_text.dump(config))
        lines = [f"{title}: {', '.join(config['game_supplies'][name]) or 'none'}" for name, title in _SUPPLIES.items()]
        if spawned := [item["id"] for item in config["archetypes"] if item["id"] in self._left_out()]:
            lines.append(f"\nKept, because something spawns them: {', '.join(spawned)}")
        self.summary.setText("\n".join(["The game must supply", *lines]))
        self._show_destination()

    def _lacking(self) -> str:
        """What must still be chosen before exporting, if anything."""
        if self._chosen() == []:
            return "Choose an archetype."
        if not self.file.text().strip():
            return "Name a file."
        return ""

    def _show_destination(self) -> None:
        lacking = self._lacking()
        notes = ["The file that is there will be replaced."] if is_there(self._path()) else []
        if self.runtime.current:
            notes.append(f"The runtime goes into the folder {RUNTIMES[self.runtime.current]}, beside it.")
        if self.names.current:
            notes.append(f"The typed names go into {names_file(self.names.current, self._path()).name}.")
        self.note.setText(lacking or " ".join(notes))
        self.confirm.setEnabled(not lacking)

    def _browse(self) -> None:
        dialog = QFileDialog(self, self.windowTitle(), str(self._path().parent), "Game config (*.json)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("json")
        dialog.selectFile(self._path().name)
        if dialog.exec():
            self.file.setText(dialog.selectedFiles()[0])
        dialog.deleteLater()

    def _export(self) -> None:
        try:
            exported = export(self._project, self._path(), self._chosen(), self.runtime.current, self.names.current)
        except MindbenchError as error:
            self.note.setText(f"The config was not exported. {error}")
            return
        self.exported.emit(ExportChoices(str(self._path()), self.runtime.current, self._left_out(), self.names.current))
        if exported.backups:
            detail = backups_text(exported.backups)
            message_box(self._window, QMessageBox.Icon.Information, "The config was exported.", detail).open()
        self.accept()
