"""Every place that names one item. A click goes there."""

from model.schema import edits
from model.schema.base import Path
from model.schema.paths import exists, get, place_text
from model.schema.reuse.sources import field_of_use
from widgets.document import Document
from widgets.tables import Column, Table

_HINT = "Select an item and choose Find usages in the Edit menu."


class UsageList(Table[tuple[Path, str]]):
    def __init__(self, document: Document) -> None:
        super().__init__([Column("Place", 60, lambda use: use[1])], _HINT)
        self._document = document
        self._sought: tuple[Path, str] | None = None
        self.horizontalHeader().hide()
        self.setMinimumHeight(44)
        self.clicked.connect(self._jump)
        document.problems_changed.connect(self._refresh)
        document.replaced.connect(self._forget)

    def look_for(self, path: Path) -> None:
        item = get(self._document.project, path)
        self._sought = (path[:-1], item.id)
        self.hint = f"Nothing refers to “{item.label()}”."
        self._refresh()

    def _forget(self) -> None:
        self._sought = None
        self.hint = _HINT

    def _refresh(self) -> None:
        project = self._document.project
        (pool, name) = self._sought or ((), "")
        members = get(project, pool) if pool and exists(project, pool) else ()
        paths = [(*pool, place) for place, item in enumerate(members) if item.id == name]
        found = edits.usages(project, *paths) if paths else []
        uses = dict.fromkeys(field_of_use(project, use.path) for use in found)
        self.source.show([(path, place_text(project, path)) for path in uses])

    def _jump(self) -> None:
        path = self.source.rows[self.currentIndex().row()][0]
        if exists(self._document.project, path):
            self._document.reveal(path)
