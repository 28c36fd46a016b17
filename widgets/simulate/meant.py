"""Whether an edit during a run is meant for the watched agent's variant, or for its parent."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from model.schema.archetypes import Archetype
from model.schema.base import Path
from model.schema.project import find
from model.schema.reuse.variants import positions_of
from widgets.common import literal, message_box
from widgets.document import Document


class Meant(QObject):
    """The answer for each variant. It is asked once, and kept until another project is opened."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._means_parent: dict[str, bool] = {}
        document.replaced.connect(self._means_parent.clear)

    def _pair(self, archetype_id: str | None) -> tuple[Archetype, Archetype] | None:
        archetypes = self._document.project.archetypes
        variant = find(archetypes, archetype_id)
        parent = find(archetypes, variant.parent) if variant else None
        return (variant, parent) if variant and parent else None

    def options(self, archetype_id: str | None) -> dict[bool, str]:
        """By whether the parent is meant. There are none for an archetype that is no variant."""
        pair = self._pair(archetype_id)
        return {False: f"Only {pair[0].label()}", True: f"{pair[1].label()} and its variants"} if pair else {}

    def question(self, archetype_id: str | None) -> str:
        """Empty once it is answered."""
        pair = self._pair(archetype_id)
        if pair is None or archetype_id in self._means_parent:
            return ""
        return f"{pair[0].label()} is a variant of {pair[1].label()}. Which do you want to change?"

    def means_parent(self, archetype_id: str | None) -> bool:
        return self._means_parent.get(archetype_id or "", False)

    def answer(self, archetype_id: str | None, means_parent: bool) -> None:
        self._means_parent[archetype_id or ""] = means_parent
        self.changed.emit()

    def ask(self, window: QWidget, archetype_id: str | None) -> bool:
        """In a dialog, if it must be asked at all. False if that was cancelled."""
        if not (question := self.question(archetype_id)):
            return True
        box = message_box(window, QMessageBox.Icon.Question, question, "You can change your answer in Tune.")
        for means_parent, title in self.options(archetype_id).items():
            choice = box.addButton(literal(title), QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _checked=False, chosen=means_parent: self.answer(archetype_id, chosen))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.exec()
        return not self.question(archetype_id)

    def path_of(self, archetype_id: str | None, behavior_id: str) -> Path | None:
        """Where edits to a behavior go: through the archetype that is meant, if that may have numbers of its own."""
        project = self._document.project
        place = positions_of(project.behaviors).get(behavior_id)
        if place is None:
            return None
        pair = self._pair(archetype_id)
        meant = pair[1] if pair and self.means_parent(archetype_id) else find(project.archetypes, archetype_id)
        if meant and (meant.parent or any(each.behavior == behavior_id for each in meant.overrides)):
            return ("archetypes", positions_of(project.archetypes)[meant.id], "behaviors", place)
        return ("behaviors", place)
