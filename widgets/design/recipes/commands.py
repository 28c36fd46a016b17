"""Adding a behavior from the gallery, and saving one to it."""

from pathlib import Path as FilePath

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from model.recipes.applying import Applied, add_blank, archetype_at
from model.recipes.recipe import New
from model.schema.base import Path
from projects.library import bundled_recipes
from widgets.design.recipes.gallery import RecipeGallery
from widgets.design.recipes.saving import SaveRecipe
from widgets.document import Document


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
        document.replaced.connect(self._let_go)
        document.selected.connect(self._follow_selection)

    def _let_go(self) -> None:
        self._in_hand = None

    def _follow_selection(self) -> None:
        document = self._document
        self._in_hand = archetype_at(document.project, document.selection or (), self._in_hand) or self._in_hand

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

    def _add_blank(self, archetype: str | New) -> None:
        applied = add_blank(self._document.project, archetype)
        self._add("behavior", applied)
        self._document.reveal((*applied.path, "name"))

    def save_as_recipe(self, behavior: Path) -> None:
        self._document.flush()
        dialog = SaveRecipe(self._window, self._document.project, behavior[:2], self._folder)
        dialog.saved.connect(lambda name: self.done.emit(f"“{name}” is now in the gallery, under My recipes."))
        dialog.open()
