"""On a scenario's page: the level that it came from."""

from pathlib import PureWindowsPath

from PySide6.QtWidgets import QCheckBox, QFrame

from model.schema.base import Path
from model.schema.paths import exists, put
from widgets.changes.parts import wrapping
from widgets.common import ElidedLabel, button, column, holding, label, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.levels.commands import import_into
from widgets.maps.art import art_store


class LevelBar(Editor):
    """Its path is the scenario's. Without a level, it only offers to import one."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        tooltip = "Take this scenario's map from Tiled, LDtk or a picture"
        self._offer = holding(row(button("import", "Import a level…", tooltip, self._import), None))
        self.name = ElidedLabel()
        tooltip = "Take in what has changed in the level. What you added, moved or set here is kept"
        self.again = button("refresh", "Import again…", tooltip, self._import)
        self.shows_art = QCheckBox("Show its art")
        self.shows_art.setToolTip(tip("Draw the level's own tiles and pictures under the maps."))
        self.shows_art.clicked.connect(lambda shows: document.set((*path, "level", "shows_art"), shows))
        unlink = button("link-variant-off", "", "Forget the level. The map and its entities stay", self._unlink)
        self.trouble = wrapping("", "muted")
        named = row(label("Level", "heading"), self.name, unlink)
        named.setStretch(1, 1)
        controls = row(self.again, self.shows_art, None, spacing=12)
        self._linked = QFrame()
        self._linked.setLayout(column(named, controls, self.trouble, margin=6, spacing=2))
        self._linked.setProperty("role", "card")
        self.setLayout(column(self._offer, self._linked))
        if store := art_store():
            store.loaded.connect(self._show_trouble)

    def _import(self) -> None:
        import_into(self, self.document, self.value)

    def _unlink(self) -> None:
        self.document.edit("Forget the level", self.path, lambda project: put(project, (*self.path, "level"), None))

    def refresh(self) -> None:
        link = self.value.level
        self._offer.setVisible(link is None)
        self._linked.setVisible(link is not None)
        if link:
            self.name.setText(" › ".join(filter(None, (PureWindowsPath(link.file).name, link.level))))
            self.name.setToolTip(tip(link.file))
            self.shows_art.setChecked(link.shows_art)
            self._show_trouble()

    def _show_trouble(self) -> None:
        store = art_store()
        art = store.art(self.value) if store and exists(self.document.project, self.path) else None
        troubles = art.troubles if art else ()
        self.trouble.setVisible(bool(troubles))
        if art and troubles:
            self.trouble.setText(f"{'Some art is missing' if art.image else 'There is no art'}. {troubles[0]}")
