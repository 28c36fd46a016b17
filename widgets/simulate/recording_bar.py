"""Opening a recording's file, and the strip under the maps that says how that stands."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QProgressBar

from model.recordings.recording import Recording
from widgets.jobs import Job
from widgets.notice import Notice
from widgets.simulate.games import GameRuns

_SLICE_SECONDS = 0.3


def _reading(recording: Recording) -> Iterator[float]:
    """Gives the share that has been read."""
    while not recording.read_on(_SLICE_SECONDS):
        yield recording.bytes_read / max(1, recording.file.size)
    recording.require_a_tick()


class RecordingBar(Notice):
    """One file is open at a time. It is shown as soon as it has a tick, while the rest is read."""

    opened = Signal()
    failed = Signal(str)
    project_wanted = Signal()

    def __init__(self, games: GameRuns) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self._games = games
        self._in_hand: Recording | None = None
        """The one that the job was last given."""
        self._is_read = False
        self._lacks_project = False
        self._job = Job(self)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(120)
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(1, self.progress)
        self._job.produced.connect(self._on_progress)
        self._job.ended.connect(self._on_ended)
        games.shown_changed.connect(self._show_state)

    @property
    def is_reading(self) -> bool:
        return self._job.is_running

    def open(self, path: Path) -> None:
        self._read(Recording(path.absolute(), title=path.name))

    def show_whether_project_is_lacking(self, is_lacking: bool) -> None:
        if is_lacking != self._lacks_project:
            self._lacks_project = is_lacking
            self._show_state()

    def _read(self, recording: Recording) -> None:
        self._in_hand = recording
        self._job.start(lambda: _reading(recording))
        self._show_state()

    def _stop(self) -> None:
        self._job.cancel()
        self._show_growth()

    def _on_progress(self, share: float) -> None:
        self.progress.setValue(int(100 * share))
        self._show_growth()

    def _on_ended(self, trouble: str) -> None:
        if trouble:
            self._show_state()
            self.failed.emit(trouble)
        else:
            self._show_growth(is_read=True)

    def _show_growth(self, is_read: bool = False) -> None:
        recording = self._in_hand
        if recording is None or not recording.tick_count:
            return
        self._is_read = is_read
        if recording is self.recording:
            self._games.grew(recording)
        else:
            former = self.recording
            self.recording = recording
            self._games.add(recording, f"Recording: {recording.file.path.stem}")
            self._games.show(recording)
            if former:
                self._games.remove(former)
            self.opened.emit()
        self._show_state()

    def _show_state(self) -> None:
        recording = self.recording
        sentences: list[str] = []
        choices: dict[str, Callable[[], object]] = {}
        if recording and recording is self._games.shown:
            if news := self._news(recording):
                sentences.append(news)
            if self.is_reading:
                choices["Stop"] = self._stop
            elif news and not recording.fault:
                choices["Look for more" if self._is_read else "Read on"] = lambda: self._read(recording)
        if self._games.shown and self._lacks_project:
            sentences.append("To correct the game's decisions, open the project that its config came from.")
            choices["Open the project…"] = self.project_wanted.emit
        self.progress.setVisible("Stop" in choices)
        self.say(" ".join(sentences), choices)
        self.setVisible(bool(sentences))

    def _news(self, recording: Recording) -> str:
        so_far = f"{recording.last_tick * recording.tick_length:.1f} s"
        if self.is_reading:
            return f"Reading the recording: {so_far} so far."
        if recording.fault:
            return f"The recording is shown up to {so_far}. {recording.fault}"
        if not self._is_read:
            return f"The recording has been read only up to {so_far}."
        if recording.is_cut_short:
            return f"The file was cut short, or the game is still writing it. Its last whole tick is at {so_far}."
        return ""
