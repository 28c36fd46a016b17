"""The run source that has a simulation behind it."""

import time
from dataclasses import replace

from model.decision.hosts import HostFunctions
from model.errors import MindbenchError
from model.inspection.breakpoints import Breakpoints, Hit
from model.inspection.decision_finder import DecisionFinder
from model.inspection.snapshot import take_snapshot
from model.records.decisions import DecisionRecord
from model.records.run import Change
from model.records.source import Abilities, Reply, ViewRequest
from model.schema.checks import ProjectHasErrors
from model.schema.project import Project
from model.schema.situations import Situation
from model.simulation.history import History, NeedsRestart
from model.simulation.setup import Setup
from model.situations.capturing import capture

_SLICE_SECONDS = 0.03
_SEEK_SLICE_SECONDS = 0.2
"""Longer, or a far seek spends most of its time drawing the ticks on the way."""


class SimulationSource:
    """One scenario with one seed; None is the scenario's own. Nothing is compiled until the first request."""

    abilities = Abilities(can_seek=True, can_be_edited=True, tells_truth=True)

    def __init__(self, scenario: str, seed: int | None, host_functions: HostFunctions) -> None:
        self.scenario = scenario
        self.seed = seed
        self.host_functions = host_functions
        self._playback: _Playback | None = None

    def restarted(self) -> "SimulationSource":
        return SimulationSource(self.scenario, self.seed, self.host_functions)

    def situation_of(self, decision: DecisionRecord) -> Situation:
        if self._playback is None:
            raise MindbenchError("The run has stopped, so that moment cannot be kept.")
        return self._playback.situation_of(decision)

    def serve(self, request: ViewRequest) -> Reply:
        """Works toward the tick for a moment, so that a long way there shows its progress and can be given up."""
        project = request.project
        assert project is not None
        playback = self._playback
        # Until this request has been served, so that a run which fails halfway is not gone on with.
        self._playback = None
        if playback is None or (project is not playback.project and playback.is_untouched):
            playback = _Playback(Setup(project, project.scenario(self.scenario), self.seed, self.host_functions))
        reply = playback.serve(request, project)
        self._playback = playback
        return reply


class _Playback:
    def __init__(self, setup: Setup) -> None:
        self.project = setup.project
        self._history = History(setup)
        self._finder = DecisionFinder(self._history)
        self._breakpoints = Breakpoints(setup)
        self._held_back = ""

    @property
    def is_untouched(self) -> bool:
        return not self._history.reached and not self._history.script

    @property
    def _is_over(self) -> bool:
        """Whether an outcome has ended the run on the present tick."""
        return self._history.now.state.ending is not None

    def situation_of(self, decision: DecisionRecord) -> Situation:
        return capture(self._history.replay(decision.tick), decision.agent, decision.cycle)

    def serve(self, request: ViewRequest, project: Project) -> Reply:
        hit = self._approach(request)
        has_arrived = self._history.tick == request.tick or self._is_over
        refusal = ""
        if request.is_playing or has_arrived:
            self._revise(project)
            refusal = self._change(request.changes)
        if hit and hit.entity in self._history.now.state.world.ids:
            request = replace(request, watched=hit.entity)
        is_at_rest = hit is not None or self._is_over or (has_arrived and not request.is_playing)
        snapshot = take_snapshot(self._history, self._finder, request, is_at_rest)
        return Reply(snapshot, self._held_back, refusal, hit.text if hit else "")

    def _approach(self, request: ViewRequest) -> Hit | None:
        history = self._history
        deadline = time.perf_counter() + (_SLICE_SECONDS if request.is_playing else _SEEK_SLICE_SECONDS)
        if not request.is_playing or request.tick < history.tick:
            self._keep_decision(request.watched)
            history.seek(min(request.tick, history.reached))
        while history.tick < request.tick and not self._is_over:
            self._keep_decision(request.watched)
            if not request.is_playing:
                history.advance()
            elif hit := self._advance_to_breakpoint():
                return hit
            if time.perf_counter() > deadline:
                break
        return None

    def _advance_to_breakpoint(self) -> Hit | None:
        """Goes on by one tick, and tells whether that hit a breakpoint."""
        history = self._history
        if self._breakpoints.setup is not history.latest_setup:
            self._breakpoints = Breakpoints(history.latest_setup)
        events = history.now.tick.journal.events
        seen = len(events)
        held = self._breakpoints.holding(history.now)
        history.advance()
        return self._breakpoints.hit(history.now, [*events[seen:], *history.now.tick.journal.events], held)

    def _revise(self, project: Project) -> None:
        if project is self.project:
            return
        self.project = project
        self._held_back = ""
        try:
            self._history.revise(project)
            self._finder.forget()
        except NeedsRestart as error:
            self._held_back = f"{error} Until then the run goes on without your latest edits."
        except ProjectHasErrors:
            self._held_back = "The project has errors, so the run goes on without your latest edits."

    def _change(self, changes: tuple[Change, ...]) -> str:
        for change in changes:
            try:
                self._history.change(change)
            except MindbenchError as error:
                return f"Not changed. {error}"
            self._finder.forget()
        return ""

    def _keep_decision(self, watched: str | None) -> None:
        """Keeps a decision that the next snapshot may need, which is cheaper than replaying to it."""
        world = self._history.now.state.world
        for agent in world.agents.tolist():
            if world.ids[agent] == watched:
                self._finder.keep(agent)
