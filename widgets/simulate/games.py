"""The games that Simulate can show beside the project's scenarios: an opened recording, and any that are live."""

import itertools
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from model.recordings.recording import Recording
from model.recordings.source import RecordingSource
from widgets.simulate.player import Player


@dataclass
class _Entry:
    key: str
    """Stands for it among the scenarios' ids, none of which has a colon."""
    title: str


class GameRuns(QObject):
    """Whoever adds a recording reads it, and says when it has grown."""

    listed_changed = Signal()
    shown_changed = Signal()
    source_wanted = Signal(object, int)
    """With the tick to show."""
    grown = Signal()
    """Of the one that is shown."""

    def __init__(self, parent: QObject, player: Player) -> None:
        super().__init__(parent)
        self.shown: Recording | None = None
        self._player = player
        self._entries: dict[Recording, _Entry] = {}
        self._numbers = itertools.count(1)

    @property
    def options(self) -> list[tuple[str, str]]:
        return [(entry.key, entry.title) for entry in self._entries.values()]

    @property
    def shown_key(self) -> str | None:
        return self._entries[self.shown].key if self.shown else None

    def with_key(self, key: str) -> Recording | None:
        return next((recording for recording, entry in self._entries.items() if entry.key == key), None)

    def add(self, recording: Recording, title: str) -> None:
        """Once it has a whole tick. Adding it again gives it another title."""
        self._entries.setdefault(recording, _Entry(f"game:{next(self._numbers)}", title)).title = title
        self.listed_changed.emit()

    def remove(self, recording: Recording) -> None:
        if recording is self.shown:
            self.leave()
        if self._entries.pop(recording, None):
            self.listed_changed.emit()

    def show(self, recording: Recording, tick: int = 0) -> None:
        self.shown = recording
        self.source_wanted.emit(RecordingSource(recording), tick)
        self.shown_changed.emit()

    def leave(self) -> None:
        """For the project's scenarios."""
        if self.shown:
            self.shown = None
            self.shown_changed.emit()

    def grew(self, recording: Recording) -> None:
        if recording is self.shown:
            self._player.refresh()
            self.grown.emit()
