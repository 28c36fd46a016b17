"""Starting an import, from the File menu or from a scenario's page."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from model.schema.scenarios import Scenario
from widgets.document import Document
from widgets.maps.art import ArtStore

_PATTERNS = "*.tmx *.tmj *.json *.ldtk *.ldtkl *.png *.bmp *.gif *.tga *.webp *.tif *.tiff"


def ask_for_level(parent: QWidget, folder: Path | None) -> Path | None:
    kinds = f"Tiled, LDtk and pictures ({_PATTERNS});;All files (*)"
    dialog = QFileDialog(parent, "Import a level", str(folder or ""), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def import_into(parent: QWidget, document: Document, scenario: Scenario | None) -> None:
    """It asks for a file, unless the scenario remembers one."""
    # The readers are slow to import, and would hold up every start of the window.
    from widgets.levels.dialog import LevelDialog

    window = parent.window()
    file = Path(scenario.level.file) if scenario and scenario.level else ask_for_level(window, document.folder)
    if file:
        LevelDialog(window, document, file, scenario.id if scenario else None).open()


class LevelCommands(QObject):
    """The File menu's commands for levels. It also keeps the open project's art."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self.art = ArtStore(self)
        document.replaced.connect(self._forget_art)

    def _forget_art(self) -> None:
        self.art.start_afresh(self._document.folder)

    def imported_scenario(self) -> Scenario | None:
        """The selected one if it came from a level, or else the first that did."""
        scenarios = self._document.project.scenarios
        selection = self._document.selection or ()
        place = int(selection[1]) if selection[:1] == ("scenarios",) and len(selection) > 1 else 0
        return next((each for each in (*scenarios[place : place + 1], *scenarios) if each.level), None)

    def import_level(self) -> None:
        import_into(self._window, self._document, None)

    def import_again(self) -> None:
        import_into(self._window, self._document, self.imported_scenario())
