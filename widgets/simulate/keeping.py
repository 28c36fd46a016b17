"""Adding a decision of the run that is on show to the project, as a situation."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from model.recordings.matching import is_made_from
from model.records.decisions import DecisionRecord
from model.records.snapshot import Snapshot
from model.schema.project import Project, find
from model.schema.situations import Expects, Situation
from model.situations.naming import added, expecting
from widgets.document import Document
from widgets.simulate.player import Player

_NAMED_IN_A_MOMENT = ("archetypes", "behaviors", "keys", "handlers", "properties", "types", "factions", "terrain_types")


def _has_all_of(project: Project, earlier: Project) -> bool:
    return all(
        {item.id for item in earlier.items(name)} <= {item.id for item in project.items(name)}
        for name in _NAMED_IN_A_MOMENT
    )


def _obstacle(project: Project, snapshot: Snapshot, archetype: str, behavior: str) -> str:
    if not snapshot.run.is_from_game:
        is_stale = not _has_all_of(project, snapshot.run.project)
        return "This run knows something by an id that has changed since. Restart it first." if is_stale else ""
    for noun, item_id in (("archetype", archetype), ("behavior", behavior)):
        if find(project.items(f"{noun}s"), item_id) is None:
            return f"The open project has no {noun} with the game's id, '{item_id}'."
    return ""


class SituationKeeper(QObject):
    said = Signal(str)

    def __init__(self, parent: QObject, document: Document, player: Player) -> None:
        super().__init__(parent)
        self._document = document
        self._player = player
        player.kept.connect(self._add)

    def lacks_project_of(self, snapshot: Snapshot) -> bool:
        return snapshot.run.is_from_game and not is_made_from(snapshot.run.project, self._document.project)

    def keep(self, decision: DecisionRecord, expects: Expects, behavior: str, target: str | None) -> None:
        snapshot = self._player.snapshot
        if snapshot is None:
            return
        project = self._document.project
        if obstacle := _obstacle(project, snapshot, decision.archetype, behavior):
            self.said.emit(f"Not kept. {obstacle}")
        else:
            self._player.keep(decision, partial(expecting, project, expects=expects, behavior=behavior, target=target))

    def _add(self, situation: Situation | str) -> None:
        if isinstance(situation, str):
            self.said.emit(situation)
        elif self._document.edit("Keep a situation", (), lambda project: added(project, situation)):
            self.said.emit(f"Kept as a situation: {situation.label()}.")
