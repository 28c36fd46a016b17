"""The run source that has a game's recording behind it."""

from collections import ChainMap
from dataclasses import replace

from model.inspection.snapshot import EVENTS_SHOWN
from model.recordings.beliefs import beliefs_in, contacts_in
from model.recordings.curves import ScoreSampler, graph_of
from model.recordings.decisions import Decisions, Latest
from model.recordings.doings import keys_in, progress_in
from model.recordings.drawing import Drawing
from model.recordings.looks import with_looks_of
from model.recordings.recording import Recording, Stretches
from model.recordings.scene import Scene, Subject
from model.recordings.stretch import Thought
from model.records.agents import RosterLine
from model.records.beliefs import ComparedBelief
from model.records.decisions import DecisionRecord
from model.records.questions import Answer
from model.records.run import RunInfo
from model.records.snapshot import AgentView, Contact, Marker, Snapshot
from model.records.source import Abilities, Reply, ViewRequest
from model.records.timeline import Timeline
from model.schema.project import Project, find
from model.schema.scenarios import Scenario
from model.schema.situations import Situation
from model.wording.names import Names

_SAMPLING_SECONDS = 0.05
_GAP_CAUSES = {
    "slow_reader": "they could not be sent or written fast enough",
    "too_long": "a line would have been too long",
    "fault": "it could not describe them",
}

_Knowledge = tuple[list[ComparedBelief], list[Contact]]


class RecordingSource:
    """It shows what has been read of a recording, which must have a whole tick. Reading on is its owner's job."""

    abilities = Abilities(
        can_seek=True,
        can_be_edited=False,
        tells_truth=True,
        why_not_editable="This needs a simulation. What a game has played cannot be changed or played again.",
    )

    def __init__(self, recording: Recording, with_score_lines: bool = True) -> None:
        self.recording = recording
        self._stretches = Stretches(recording)
        self.decisions = Decisions(recording, self._stretches)
        self._with_score_lines = with_score_lines
        self._drawn: tuple[int, Project | None, Drawing] | None = None
        self._known: dict[int, _Knowledge] = {}
        """By the place of a thought."""
        self._sampler: ScoreSampler | None = None

    def restarted(self) -> "RecordingSource":
        return self

    def situation_of(self, decision: DecisionRecord) -> Situation:
        return self.decisions.made_on(decision.agent, decision.tick).situation(self.recording.game)

    def serve(self, request: ViewRequest) -> Reply:
        recording = self.recording
        recording.require_a_tick()
        last_tick = recording.last_tick
        tick = min(max(request.tick, recording.first_tick), last_tick)
        number = recording.stretch_number(tick)
        drawing = self._drawing(recording.seek_points[number].config, request.project)
        # Before the scene, which a stretch would otherwise have to take back to the tick of the thought.
        for agent in filter(None, (request.watched, request.second)):
            self._knowledge(self.decisions.latest(agent, tick).last, drawing)
        scene = self._stretches[number].scene_at(tick).copy()
        is_at_rest = not request.is_playing or tick != request.tick
        snapshot = self._overview(scene, drawing, tick, last_tick)
        snapshot = self._with_views(replace(snapshot, is_at_rest=is_at_rest), scene, drawing, request)
        has_more = False
        if snapshot.watched and snapshot.timeline and self._with_score_lines:
            if self._sampler is None or self._sampler.agent != snapshot.watched:
                self._sampler = ScoreSampler(recording, self._stretches, snapshot.watched)
            has_more = not self._sampler.read_on(number, _SAMPLING_SECONDS)
            timeline = replace(snapshot.timeline, score_lines=self._sampler.lines(drawing.project))
            snapshot = replace(snapshot, timeline=timeline)
        return Reply(snapshot, is_nearest=tick != request.tick, has_more=has_more)

    def _drawing(self, config_number: int, like: Project | None) -> Drawing:
        if self._drawn is None or self._drawn[0] != config_number or self._drawn[1] is not like:
            config = self.recording.config(config_number)
            project = with_looks_of(config.project, like) if like else config.project
            self._drawn = config_number, like, Drawing(project, config.lineage, self.recording.terrain)
            self._known = {}
        return self._drawn[2]

    def _overview(self, scene: Scene, drawing: Drawing, tick: int, last_tick: int) -> Snapshot:
        """All that is about no agent in particular."""
        recording = self.recording
        overview = recording.overview
        project = drawing.project
        present = {"world:": "World"} | {f"faction:{each.id}": each.label() for each in project.factions}
        present |= {name: each.name for name, each in scene.entities.items()}
        names = Names(project, ChainMap(present, overview.names))
        scenario = Scenario(id="game", name=recording.game or "Game", tick_length=recording.tick_length)
        kept = overview.events_until(tick)
        spans = overview.spans
        marks = overview.marks
        return Snapshot(
            run=RunInfo(
                project=project,
                scenario=scenario,
                seed=recording.seed,
                duration_ticks=last_tick,
                ground=drawing.ground,
                first_project=project,
                first_tick=recording.first_tick,
                is_from_game=True,
            ),
            tick=tick,
            reached=last_tick,
            names=names,
            markers=[drawing.marker(name, each, scene) for name, each in scene.entities.items()],
            headquarters=drawing.headquarters(scene, names),
            knowers=[(name, names.knower(name)) for name in scene.agents],
            roster=[RosterLine(name, None, 0, 0.0) for name in scene.agents],
            events=kept.log[max(0, kept.count - EVENTS_SHOWN) : kept.count],
            kept_events=kept,
            warnings=self._warnings(tick),
            sides=drawing.sides(scene, overview.sides),
            timeline=Timeline(spans, len(spans), marks, len(marks), last_tick, names),
            bars=drawing.bars,
        )

    def _warnings(self, tick: int) -> list[str]:
        warnings = []
        if gap := self.recording.gap_at(tick):
            cause = f", as {_GAP_CAUSES[gap.cause]}" if gap.cause in _GAP_CAUSES else ""
            warnings.append(f"The game left out ticks {gap.first} to {gap.last}{cause}. This is the last before them.")
        if tick < self.recording.overview.events_since:
            warnings.append("Events this early are not listed, to save memory.")
        return warnings

    def _with_views(self, snapshot: Snapshot, scene: Scene, drawing: Drawing, request: ViewRequest) -> Snapshot:
        agents = scene.agents
        watched = request.watched if request.watched in agents else next(iter(agents), None)
        markers = {each.id: each for each in (*snapshot.markers, *snapshot.headquarters)}
        selected = request.selected if request.selected in markers else watched
        if selected:
            color = markers[selected].look.color
            inspected = drawing.inspected(selected, scene.subjects[selected], snapshot.names, color)
            snapshot = replace(snapshot, inspected=inspected)
        if request.graph:
            graph = graph_of(self.recording, drawing.project, snapshot.names, snapshot.markers, request.graph, selected)
            snapshot = replace(snapshot, graph=graph)
        if request.second and request.second in agents:
            last = self.decisions.latest(request.second, snapshot.tick).last
            second_view = self._view(markers[request.second], agents[request.second], last, drawing)
            snapshot = replace(snapshot, second_view=second_view)
        if watched is None:
            return snapshot
        latest = self.decisions.latest(watched, snapshot.tick)
        view = self._view(markers[watched], agents[watched], latest.last, drawing)
        snapshot = replace(
            snapshot,
            agent_view=view,
            markers=[view.own if view.own and each.id == watched else each for each in snapshot.markers],
            keys=keys_in(latest.last.moment, drawing.project, snapshot.tick) if latest.last else [],
            progress=progress_in(watched, agents[watched].mind, drawing.lineage, snapshot.names),
        )
        return _with_decisions(snapshot, latest, request)

    def _knowledge(self, thought: Thought | None, drawing: Drawing) -> _Knowledge:
        if thought is None:
            return [], []
        if thought.place.offset not in self._known:
            scene = self._stretches[self.recording.stretch_number(thought.tick)].scene_at(thought.tick)
            beliefs = beliefs_in(thought.moment, scene, drawing.project)
            self._known = dict(list(self._known.items())[-2:])
            self._known[thought.place.offset] = beliefs, contacts_in(thought.moment, beliefs, scene, drawing)
        return self._known[thought.place.offset]

    def _view(self, own: Marker, agent: Subject, thought: Thought | None, drawing: Drawing) -> AgentView:
        archetype = find(drawing.project.archetypes, agent.archetype)
        is_omniscient = archetype is not None and archetype.omniscient
        beliefs, contacts = self._knowledge(None if is_omniscient else thought, drawing)
        for belief in (each.belief for each in contacts):
            if belief.subject == own.target and belief.status != "accurate":
                own = replace(own, intent=complex(*belief.believed))
        return AgentView(
            id=own.id,
            name=own.name,
            omniscient=is_omniscient,
            own=own,
            beliefs=beliefs,
            contacts=contacts,
            ground=drawing.ground,
            tile_confidence=None,
        )


def _with_decisions(snapshot: Snapshot, latest: Latest, request: ViewRequest) -> Snapshot:
    question = request.question
    if why_none := latest.why_none(snapshot.names.subject(snapshot.watched)):
        answer = Answer(question.behavior, [why_none]) if question else None
        return replace(snapshot, why_no_records=why_none, answer=answer)
    flags = [f"The game disagrees with the workbench. {latest.disagreement}"] if latest.disagreement else []
    answer = latest.answer(snapshot.run, snapshot.tick, question, snapshot.is_at_rest) if question else None
    return replace(snapshot, records=latest.records, answer=answer, warnings=[*flags, *snapshot.warnings])
