"""Adding a behavior from the gallery, and saving one to it."""

from pathlib import Path as FilePath

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from model.recipes.applying import Applied, add_blank, archetype_at
from model.recipes.recipe import New
from model.schema.base import Path
from model.schema.paths import exists
from projects.library import bundled_recipes
from widgets.design.recipes.gallery import RecipeGallery
from widgets.design.recipes.saving import SaveRecipe
from widgets.document import Document
from widgets.theme import icon


class RecipeCommands(QObject):
    """Keeps track of the archetype in hand: the one that was last selected, or had the last selected part."""

    done = Signal(str)

    def __init__(self, window: QWidget, document: Document, folder: FilePath) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._folder = folder
        """Where the designer's own recipes are, for all projects."""
        self._in_hand: str | None = None
        self.save_action = QAction(icon("star-outline"), "Save as a recipe…", self)
        self.save_action.setToolTip("Put the selected behavior in the gallery, for all your projects")
        self.save_action.setEnabled(False)
        self.save_action.triggered.connect(self._save_as_recipe)
        document.replaced.connect(self._let_go)
        document.selected.connect(self._follow_selection)

    def _let_go(self) -> None:
        self._in_hand = None

    def _follow_selection(self) -> None:
        selection = self._document.selection or ()
        self._in_hand = archetype_at(self._document.project, selection, self._in_hand) or self._in_hand
        self.save_action.setEnabled(self._selected_behavior() is not None)

    def _selected_behavior(self) -> Path | None:
        path = (self._document.selection or ())[:2]
        is_one = len(path) == 2 and path[0] == "behaviors" and exists(self._document.project, path)
        return path if is_one else None

    def open_gallery(self) -> None:
        self._document.flush()
        self._follow_selection()
        project = self._document.project
        ids = [mind.id for mind in project.archetypes]
        in_hand = self._in_hand if self._in_hand in ids else next(iter(ids), None)
        gallery = RecipeGallery(self._window, project, bundled_recipes(), self._folder, in_hand)
        gallery.chosen.connect(self._add)
        gallery.blank_wanted.connect(self._add_blank)
        gallery.open()

    def _add(self, name: str, applied: Applied) -> None:
        self._in_hand = applied.archetype
        self._document.edit(f"Add {name}", ("behaviors",), lambda _project: applied.project, select=applied.path)
        self._document.reveal(applied.path)

    def _add_blank(self, archetype: str | New | None) -> None:
        applied = add_blank(self._document.project, archetype)
        self._add("behavior", applied)
        self._document.reveal((*applied.path, "name"))

    def _save_as_recipe(self) -> None:
        self._document.flush()
        behavior = self._selected_behavior()
        if behavior is None:
            return
        dialog = SaveRecipe(self._window, self._document.project, behavior, self._folder)
        dialog.saved.connect(lambda name: self.done.emit(f"“{name}” is now in the gallery, under My recipes."))
        dialog.open()
