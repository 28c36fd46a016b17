"""The dialog that adding a behavior opens."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path as FilePath

from PySide6.QtCore import QFile, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QWidget

from model.formats.recipe_file import load_folder
from model.recipes.applying import Applied, apply
from model.recipes.fitting import Choices
from model.recipes.recipe import Recipe
from model.schema.project import Project
from widgets.common import button, column, discard, holding, label, message_box, row, scrolling, size_within, tip
from widgets.design.recipes.questions import RecipeForm, archetype_chooser
from widgets.design.recipes.tiles import RecipeTiles


class RecipeGallery(QDialog):
    """The recipes on the left, and the chosen one's questions on the right."""

    chosen = Signal(str, object)
    """The recipe's name, and what came of applying it."""
    blank_wanted = Signal(object)
    """The archetype that is to have it, if any."""

    def __init__(
        self, parent: QWidget, project: Project, bundled: Mapping[str, Recipe], folder: FilePath, in_hand: str | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a behavior")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project = project
        self._bundled = bundled
        self._folder = folder
        self._recipes: dict[str, Recipe] = {}
        self.form: RecipeForm | None = None
        self.tiles = RecipeTiles()
        self.archetype = archetype_chooser(project, in_hand)
        self.unread = label(role="banner", wrap=True)
        self._slot = column()
        self.remove = button("trash-can-outline", "Remove", "Remove this recipe of your own", self._remove)
        show = button("folder-outline", "Show the file", "To share a recipe, copy its file", self._show_folder)
        self._own_tools = holding(row(self.remove, show, None))

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        self.add.setDefault(True)
        self.blank = button("file-outline", "Start blank", "Add a behavior with nothing in it", self._start_blank)
        self.add.setToolTip(tip("What comes of it is ordinary parts, which you can change. One Undo takes all back."))
        whose = row(label("For", "heading"), self.archetype)
        whose.setStretch(1, 1)
        right = column(whose, scrolling(holding(column(self._slot, self._own_tools, None, margin=2))), spacing=8)
        sides = row(column(self.tiles, self.unread), right, spacing=12)
        sides.setStretch(0, 8)
        sides.setStretch(1, 5)
        self.setLayout(column(sides, row(self.blank, None, buttons), margin=10))
        size_within(self, parent, 1020, 600)

        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)
        self.tiles.picked.connect(self._finish)
        self.tiles.moved.connect(self._show_recipe)
        self.archetype.changed.connect(self._try_again)
        self._read_recipes()
        self.tiles.setFocus()

    def _read_recipes(self) -> None:
        own, faults = load_folder(self._folder)
        recipes = {**self._bundled, **{str(path): recipe for path, recipe in own.items()}}
        self._recipes = {key: recipe for key, recipe in recipes.items() if recipe.adds == "behavior"}
        self.unread.setText("\n".join(["These recipes cannot be read:", *faults[:3]]))
        self.unread.setVisible(bool(faults))
        self.tiles.show_recipes(self._recipes)

    def _show_recipe(self) -> None:
        if self.form:
            discard(self.form)
            self.form = None
        key = self.tiles.current
        self._own_tools.setVisible(key is not None and key not in self._bundled)
        if key is not None:
            recipe = self._recipes[key]
            self.form = RecipeForm(self._project, recipe, partial(self._attempt, recipe), lambda: self.archetype.answer)
            self.form.tried.connect(self._enable_add)
            self._slot.addWidget(self.form)
        self._enable_add()

    def _attempt(self, recipe: Recipe, choices: Choices) -> Applied:
        return apply(self._project, recipe, choices, self._bundled)

    def _try_again(self) -> None:
        if self.form:
            self.form.try_out()

    def _enable_add(self) -> None:
        self.add.setEnabled(self.form is not None and self.form.applied is not None)

    def _finish(self) -> None:
        if self.form and self.form.applied and self.tiles.current:
            self.accept()
            self.chosen.emit(self._recipes[self.tiles.current].name, self.form.applied)

    def _start_blank(self) -> None:
        """A blank behavior needs no archetype, so none is made that the designer has not asked for."""
        is_wanted = self._project.archetypes or self.archetype.name.isModified()
        self.accept()
        self.blank_wanted.emit(self.archetype.answer if is_wanted else None)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._folder)))

    def _remove(self) -> None:
        key = self.tiles.current
        if key is None:
            return
        question = f"Remove the recipe “{self._recipes[key].name}”?"
        box = message_box(self, QMessageBox.Icon.Question, question, "Behaviors that were made from it stay.")
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
        if box.exec() != QMessageBox.StandardButton.Yes:
            return
        file = QFile(key)
        if not file.remove():
            message_box(self, QMessageBox.Icon.Warning, "It was not removed.", f"{key}: {file.errorString()}").open()
        self._read_recipes()
