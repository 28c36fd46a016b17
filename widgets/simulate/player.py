"""Runs the simulation off the interface thread, and hands the window a snapshot of each tick that it shows."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal

from model.analysis.move_trial import Trial
from model.analysis.snapshot import Snapshot, take_snapshot
from model.analysis.thoughts import Inspector
from model.decision.hosts import HostFunctions
from model.schema.project import Project
from model.simulation.history import History
from model.simulation.setup import Setup
from widgets.jobs import fault_text

_FRAME_MS = 33
_SLICE_SECONDS = 0.03


@dataclass(frozen=True, eq=False)
class Run:
    project: Project
    scenario: str
    seed: int | None
    host_functions: HostFunctions


@dataclass(frozen=True)
class _Request:
    run: Run | None = None
    tick: int = 0
    watched: str | None = None
    second: str | None = None
    trial: Trial | None = None


class _Worker:
    """Touched only by the worker thread."""

    def __init__(self) -> None:
        self._run: Run | None = None

    def serve(self, request: _Request) -> Snapshot:
        """Works toward the tick for a moment, so that a long way there shows its progress and can be given up."""
        run = request.run
        assert run is not None
        if run is not self._run:
            self._run, self._history = (
                None,
                History(Setup(run.project, run.project.scenario(run.scenario), run.seed, run.host_functions)),
            )
            self._run, self._inspector = run, Inspector(self._history)
        history, deadline = self._history, time.perf_counter() + _SLICE_SECONDS
        try:
            self._note_thought(request.watched)
            history.seek(min(request.tick, max(history.reached, history.tick + 1)))
            while history.tick < request.tick and time.perf_counter() < deadline:
                self._note_thought(request.watched)
                history.advance()
            return take_snapshot(history, self._inspector, request.watched, request.second, request.trial)
        except Exception:
            self._run = None
            raise

    def _note_thought(self, watched: str | None) -> None:
        """Keeps a thought that the next snapshot may need, which is cheaper than replaying to it."""
        state = self._history.now.state
        for agent in state.world.agents.tolist():
            if state.world.ids[agent] == watched:
                self._inspector.note(agent)


class Player(QObject):
    shown = Signal(object)
    failed = Signal(str)
    playing_changed = Signal()
    _served = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.speed = 1.0
        self._wanted = _Request()
        self.is_busy = False
        self._clock, self._owed = 0.0, 0.0
        self._worker, self._thread = _Worker(), ThreadPoolExecutor(1, "simulation")
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._on_frame)
        self._served.connect(self._on_served)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def run(self) -> Run | None:
        return self._wanted.run

    @property
    def tick(self) -> int:
        """The tick that is shown, or is about to be."""
        return self._wanted.tick

    def load(self, run: Run | None, tick: int = 0) -> None:
        self.snapshot = None
        self._want(run=run, tick=tick)

    def watch(self, knower: str | None) -> None:
        self._want(watched=knower)

    def compare_with(self, knower: str | None) -> None:
        self._want(second=knower)

    def try_move(self, trial: Trial | None) -> None:
        self._want(trial=trial)

    def seek(self, tick: int) -> None:
        self._want(tick=max(0, tick))

    def step(self, ticks: int) -> None:
        self._timer.stop()
        self.playing_changed.emit()
        self.seek(self.tick + ticks)

    def set_playing(self, playing: bool) -> None:
        self._clock, self._owed = time.perf_counter(), 0.0
        if playing and self.run:
            self._timer.start()
        else:
            self._timer.stop()
            if self.snapshot and self.snapshot.tick < self.tick - 1:
                self.seek(self.snapshot.tick)
        self.playing_changed.emit()

    def shut_down(self) -> None:
        self._timer.stop()
        self._wanted = _Request()
        self._thread.shutdown()

    def _on_frame(self) -> None:
        if self.snapshot is None:
            return
        now, setup = time.perf_counter(), self.snapshot.setup
        # A run that cannot keep up slows down, and does not build up a debt.
        self._owed = min(
            self._owed + (now - self._clock) * self.speed / setup.tick_length, 1 + 0.1 * self.speed / setup.tick_length
        )
        self._clock = now
        if self._owed >= 1 and not self.is_busy:
            tick, self._owed = self.tick + int(self._owed), self._owed % 1
            if self.tick < setup.duration_ticks <= tick:
                tick = setup.duration_ticks
                self.set_playing(False)
            self.seek(tick)

    def _want(self, **changes: object) -> None:
        self._wanted = replace(self._wanted, **changes)  # type: ignore[arg-type]
        self._dispatch()

    def _dispatch(self) -> None:
        if not self.is_busy and self._wanted.run:
            self.is_busy = True
            self._thread.submit(self._serve, self._wanted)

    def _serve(self, request: _Request) -> None:
        result: Snapshot | str
        try:
            result = self._worker.serve(request)
        except Exception as error:
            result = fault_text(error)
        self._served.emit(request, result)

    def _on_served(self, request: _Request, result: Snapshot | str) -> None:
        self.is_busy = False
        if request.run is not self._wanted.run:
            self._dispatch()
        elif isinstance(result, str):
            self.snapshot = None
            self.set_playing(False)
            self.failed.emit(result)
        else:
            self.snapshot = result
            if request != self._wanted or result.tick != request.tick:
                self._dispatch()
            self.shown.emit(result)
