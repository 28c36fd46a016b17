"""The dialog that saves a behavior as a recipe."""

from pathlib import Path as FilePath

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QWidget,
)

from model.errors import MindbenchError
from model.formats.files import is_there, make_folder_for
from model.formats.recipe_file import SUFFIX, save_recipe
from model.recipes.own import askable_numbers, fragment_of, is_aimed_at_enemies, question_title, recipe_of
from model.recipes.recipe import MAX_QUESTIONS
from model.schema.base import Path
from model.schema.edits import slug
from model.schema.paths import get
from model.schema.project import Project
from widgets.common import column, label, message_box, tip
from widgets.forms.lines import format_number


class SaveRecipe(QDialog):
    saved = Signal(str)
    """The recipe's name."""

    def __init__(self, parent: QWidget, project: Project, behavior: Path, folder: FilePath) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save as a recipe")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project = project
        self._behavior = behavior
        self._folder = folder
        fragment = fragment_of(project, behavior)
        self._paths = askable_numbers(fragment)
        self._most = MAX_QUESTIONS - is_aimed_at_enemies(fragment)
        self.name = QLineEdit(fragment.behaviors[0].label())
        self.name.setToolTip(tip("What the gallery calls it."))
        self.about = QLineEdit(fragment.behaviors[0].notes.partition("\n")[0], placeholderText="What it does")
        self.about.setToolTip(tip("One sentence, which the gallery shows and searches."))
        self.numbers = QListWidget()
        self.numbers.setToolTip(tip("What is ticked is asked each time. Its present value is the default."))
        for path in self._paths:
            text = f"{question_title(fragment, path)}  ({format_number(float(get(fragment, path)))})"
            QListWidgetItem(text, self.numbers).setCheckState(Qt.CheckState.Unchecked)
        self._fault = label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.button(QDialogButtonBox.StandardButton.Save)
        lines = QFormLayout()
        lines.addRow("Name", self.name)
        lines.addRow("About", self.about)
        intro = label("It will be in the gallery of every project, and bring along whatever it needs.", "muted", True)
        heading = label(f"Numbers to ask for, up to {self._most}", "heading")
        self.setLayout(column(intro, lines, heading, self.numbers, self._fault, buttons, margin=10))
        self.resize(480, 400)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)
        self.name.textChanged.connect(self._check)
        self.numbers.itemChanged.connect(self._check)
        self._check()

    def _asked(self) -> list[Path]:
        states = (self.numbers.item(place).checkState() for place in range(self.numbers.count()))
        return [path for path, state in zip(self._paths, states, strict=True) if state == Qt.CheckState.Checked]

    def _check(self) -> None:
        fault = ""
        if not self.name.text().strip():
            fault = "Give it a name."
        elif len(self._asked()) > self._most:
            fault = f"Tick at most {self._most}."
        self._show_fault(fault)
        self.save.setEnabled(not fault)

    def _show_fault(self, text: str) -> None:
        self._fault.setText(text)
        self._fault.setVisible(bool(text))

    def _may_replace(self) -> bool:
        box = message_box(self, QMessageBox.Icon.Question, "You have a recipe of that name. Replace it?")
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
        return box.exec() == QMessageBox.StandardButton.Yes

    def _save(self) -> None:
        name = self.name.text().strip()
        # The prefix keeps a recipe called Con or Aux from being a device on Windows.
        file = self._folder / f"my-{slug(name, 'recipe')}{SUFFIX}"
        try:
            if is_there(file) and not self._may_replace():
                return
            make_folder_for(file)
            save_recipe(recipe_of(self._project, self._behavior, name, self.about.text().strip(), self._asked()), file)
        except MindbenchError as error:
            self._show_fault(str(error))
            return
        self.accept()
        self.saved.emit(name)
