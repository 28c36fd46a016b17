"""Asks a run source for snapshots, off the interface thread, and hands each one to the window."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from model.records.decisions import DecisionRecord
from model.records.questions import MoveTrial, Question
from model.records.run import Change
from model.records.snapshot import Snapshot
from model.records.source import Abilities, Reply, RunSource, ViewRequest
from model.records.values import GraphRequest
from model.schema.project import Project
from model.schema.situations import Situation
from widgets.jobs import fault_text

_FRAME_MS = 33
_ALL_ABILITIES = Abilities(can_seek=True, can_be_edited=True, tells_truth=True)


class Player(QObject):
    """It keeps the latest view that was asked for. While the source is busy, further wishes replace that one."""

    shown = Signal(object)
    failed = Signal(str)
    playing_changed = Signal()
    stepped = Signal(int)
    """By so many ticks, just before it goes there."""
    kept = Signal(object)
    """A situation that was asked for, or why there is none."""
    _served = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.held_back = ""
        """Why edits are not in the run."""
        self.remark = ""
        """A breakpoint that was hit, or a change that was refused."""
        self.speed = 1.0
        self.live_edge: int | None = None
        """The latest tick of a game that is still running. Playing waits there for more."""
        self._wanted = ViewRequest()
        self.is_busy = False
        self._is_ending = False
        self._is_shut_down = False
        self._clock = 0.0
        self._owed = 0.0
        self.source: RunSource | None = None
        self._thread = ThreadPoolExecutor(1, "simulation")
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._on_frame)
        self._served.connect(self._on_served)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def abilities(self) -> Abilities:
        return self.source.abilities if self.source else _ALL_ABILITIES

    @property
    def tick(self) -> int:
        """The tick that is shown, or is about to be."""
        return self._wanted.tick

    def load(self, source: RunSource | None, project: Project, tick: int = 0) -> None:
        self.snapshot = None
        self.remark = ""
        self.source = source
        self._want(project=project, tick=tick, changes=())

    def restart(self, tick: int = 0) -> None:
        """From the start, with the project as it is now and with nothing done by hand."""
        if self.source and self._wanted.project:
            self.set_playing(False)
            self.load(self.source.restarted(), self._wanted.project, tick)

    def refresh(self) -> None:
        """For a run that has grown."""
        self._want()

    def revise(self, project: Project) -> None:
        if project is not self._wanted.project:
            self._want(project=project)

    def change(self, change: Change) -> None:
        self.remark = ""
        self._want(changes=(*self._wanted.changes, change))

    def ask(self, question: Question | None) -> None:
        self._want(question=question)

    def watch(self, knower: str | None) -> None:
        self._want(watched=knower, selected=None)

    def select(self, entity: str) -> None:
        """An agent or a headquarters is watched. A thing is only inspected."""
        if self.snapshot and entity in dict(self.snapshot.knowers):
            self.watch(entity)
        else:
            self._want(selected=entity)

    def graph(self, request: GraphRequest | None) -> None:
        self._want(graph=request)

    def watch_if_it_knows(self, entity: str | None) -> None:
        if self.snapshot and entity in dict(self.snapshot.knowers):
            self.watch(entity)

    def compare_with(self, knower: str | None) -> None:
        self._want(second=knower)

    def try_move(self, trial: MoveTrial | None) -> None:
        self._want(trial=trial)

    def keep(self, decision: DecisionRecord, finish: Callable[[Situation], Situation]) -> None:
        """Asks the source for a decision's moment."""

        def work(source: RunSource) -> None:
            try:
                self.kept.emit(finish(source.situation_of(decision)))
            except Exception as error:
                self.kept.emit(fault_text(error))

        if self.source and not self._is_shut_down:
            self._thread.submit(work, self.source)

    def seek(self, tick: int) -> None:
        self.remark = ""
        earliest = 0 if self.abilities.can_seek else self.tick
        self._want(tick=max(earliest, tick))

    def step(self, ticks: int) -> None:
        self._timer.stop()
        self.playing_changed.emit()
        self.stepped.emit(ticks)
        self.seek(self.tick + ticks)

    def catch_up(self) -> None:
        if self.live_edge is not None:
            self.seek(self.live_edge)
            self.set_playing(True)

    def set_speed(self, speed: float) -> None:
        self.speed = speed

    def set_playing(self, playing: bool) -> None:
        self._clock = time.perf_counter()
        self._owed = 0.0
        if playing and self.source:
            self._timer.start()
        else:
            self._timer.stop()
            is_behind = self.snapshot is not None and self.snapshot.tick < self.tick - 1
            self._want(tick=self.snapshot.tick if self.snapshot and is_behind else self.tick)
        self.playing_changed.emit()

    def shut_down(self) -> None:
        self._timer.stop()
        self.source = None
        self._is_shut_down = True
        self._thread.shutdown()

    def _on_frame(self) -> None:
        if self.snapshot is None:
            return
        now = time.perf_counter()
        run = self.snapshot.run
        # A run that cannot keep up slows down, and does not build up a debt.
        self._owed = min(
            self._owed + (now - self._clock) * self.speed / run.tick_length, 1 + 0.1 * self.speed / run.tick_length
        )
        self._clock = now
        if self._owed >= 1 and not self.is_busy:
            tick = self.tick + int(self._owed)
            self._owed = self._owed % 1
            self._is_ending = self.live_edge is None and self.tick < run.duration_ticks <= tick
            if self.live_edge is None:
                self.seek(run.duration_ticks if self._is_ending else tick)
            elif self.tick < self.live_edge:
                self.seek(min(tick, self.live_edge))

    def _want(self, **changes: object) -> None:
        self._wanted = replace(self._wanted, **changes, is_playing=self.is_playing)  # type: ignore[arg-type]
        self._dispatch()

    def _dispatch(self) -> None:
        if self.source and not (self.is_busy or self._is_shut_down):
            self.is_busy = True
            self._thread.submit(self._serve, self.source, self._wanted)

    def _serve(self, source: RunSource, request: ViewRequest) -> None:
        result: Reply | str
        try:
            result = source.serve(request)
        except Exception as error:
            result = fault_text(error)
        self._served.emit(source, request, result)

    def _on_served(self, source: RunSource, request: ViewRequest, result: Reply | str) -> None:
        self.is_busy = False
        if source is not self.source:
            self._dispatch()
        elif isinstance(result, str):
            self.snapshot = None
            self._timer.stop()
            self.playing_changed.emit()
            self.failed.emit(result)
            if request.project is not self._wanted.project:
                self._dispatch()
        else:
            self._on_reply(request, result)

    def _on_reply(self, request: ViewRequest, reply: Reply) -> None:
        self.snapshot = snapshot = reply.snapshot
        self.held_back = reply.held_back
        has_arrived = snapshot.tick == request.tick or snapshot.ending is not None or reply.is_nearest
        is_current = request is self._wanted
        if reply.is_nearest and self.tick == request.tick:
            self._wanted = replace(self._wanted, tick=snapshot.tick)
        if has_arrived or request.is_playing:
            self._wanted = replace(self._wanted, changes=self._wanted.changes[len(request.changes) :])
        self.remark = reply.refusal or (f"Paused on a breakpoint: {reply.pause}." if reply.pause else self.remark)
        wants_more = self.tick > snapshot.tick or (self.is_playing and self.tick == snapshot.tick)
        is_past_the_end = snapshot.ending is not None and wants_more
        is_past_the_end |= reply.is_nearest and request.tick > snapshot.tick == self.tick and self.is_playing
        if reply.pause or is_past_the_end or (self._is_ending and has_arrived and self.is_playing):
            self._is_ending = False
            self._timer.stop()
            self._want(tick=snapshot.tick, watched=snapshot.watched)
            self.playing_changed.emit()
        elif not (is_current and has_arrived) or reply.has_more:
            self._dispatch()
        self.shown.emit(snapshot)
