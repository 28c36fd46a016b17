"""One tick of a recording for the command line: as `explain` gives a simulation's, or kept as a situation."""

from dataclasses import asdict, replace
from typing import Any

from model.errors import MindbenchError
from model.inspection.explain import agent_as_json, target_meant
from model.recordings.recording import Recording
from model.recordings.source import RecordingSource
from model.records.questions import Question
from model.records.snapshot import Snapshot
from model.records.source import ViewRequest
from model.schema.project import Project, find, pick
from model.schema.situations import Expects, Situation
from model.situations.naming import expecting
from model.situations.pinning import aimed_at


class RecordedTick:
    """Agents, behaviors and targets are given by id or name."""

    def __init__(self, recording: Recording, tick: int) -> None:
        if not recording.first_tick <= tick <= recording.last_tick:
            span = f"from {recording.first_tick} to {recording.last_tick}"
            if recording.fault and tick > recording.last_tick:
                raise recording.fault
            raise recording.file.error(f"It has no tick {tick}. Its ticks run {span}.")
        self._source = RecordingSource(recording, with_score_lines=False)
        self._request = ViewRequest(tick=tick)
        self._scene = self._seen_by(None)

    def _seen_by(self, agent: str | None, question: Question | None = None) -> Snapshot:
        return self._source.serve(replace(self._request, watched=agent, question=question)).snapshot

    def _agent(self, typed: str) -> str:
        return self._scene.knowers[pick(self._scene.knowers, typed, "agent")][0]

    def _question(self, behavior: str, target: str | None) -> Question:
        behaviors = self._scene.run.project.behaviors
        behavior = behaviors[pick([(item.id, item.name) for item in behaviors], behavior, "behavior")].id
        entities = [(marker.id, marker.name) for marker in self._scene.markers]
        return Question(behavior, None if target is None else target_meant(target, entities))

    def explain(self, agent: str | None, behavior: str | None, target: str | None) -> dict[str, Any]:
        """An agent whose decision was not recorded is left out, with a warning."""
        scene = self._scene
        question = None if behavior is None else self._question(behavior, target)
        agents = [each for each, _name in scene.knowers] if agent is None else [self._agent(agent)]
        seen = [self._seen_by(each, question) for each in agents]
        warnings = (warning for each in seen for warning in (*each.warnings, each.why_no_records))
        return {
            "scenario": None,
            "seed": scene.run.seed,
            "tick": scene.tick,
            "time": scene.run.time_of(scene.tick),
            "warnings": list(dict.fromkeys(filter(None, warnings))),
            "agents": [_as_json(each) for each in seen if each.records],
            "headquarters": [],
            **(_why_not(seen, question) if question else {}),
            "plans": [],
        }

    def pinned(
        self, project: Project, agent: str, expects: Expects, behavior: str | None, target: str | None
    ) -> Situation:
        """With no behavior, it is about what the game chose."""
        agent = self._agent(agent)
        latest = self._source.decisions.latest(agent, self._scene.tick)
        who = self._scene.names.subject(agent)
        if why_none := latest.why_none(who):
            raise MindbenchError(why_none)
        part = find(project.behaviors, behavior)
        rescored = latest.by_cycle.get(part.cycle if part else "update") or next(iter(latest.by_cycle.values()))
        chosen_target = None
        if behavior is None:
            cycles = ((each, each.thought.cycles[cycle].winner) for cycle, each in latest.by_cycle.items())
            rescored, winner = next(((each, winner) for each, winner in cycles if winner), (rescored, None))
            if winner is None:
                tick = rescored.thought.tick
                raise MindbenchError(f"{who} chose nothing on tick {tick}. Name a behavior, with --should.")
            behavior, chosen_target = winner
        for noun, item_id in (("archetype", rescored.thought.archetype), ("behavior", behavior)):
            if find(project.items(f"{noun}s"), item_id) is None:
                raise MindbenchError(f"The project has no {noun} with the game's id, '{item_id}'.")
        situation = rescored.situation(self._source.recording.game)
        situation = expecting(project, situation, expects, behavior, chosen_target)
        return situation if target is None else aimed_at(project, situation, target)


def _as_json(snapshot: Snapshot) -> dict[str, Any]:
    view = snapshot.agent_view
    assert view is not None
    return agent_as_json(
        view.id,
        snapshot.names,
        snapshot.run.tick_length,
        decisions=snapshot.decisions,
        beliefs=view.beliefs,
        keys=snapshot.keys,
        progress=snapshot.progress,
    )


def _why_not(seen: list[Snapshot], question: Question) -> dict[str, Any]:
    """Of several agents, those who do not consider the behavior are left out, unless none does."""
    considering = [each for each in seen if any(question.behavior in one.behaviors for one in each.decisions)]
    sentences = []
    flips = []
    for snapshot in considering or seen:
        answer = snapshot.answer
        assert answer is not None
        prefix = f"{snapshot.names.subject(snapshot.watched)}: " if len(seen) > 1 else ""
        sentences += [prefix + sentence for sentence in answer.sentences]
        about = {"agent": snapshot.watched, "behavior": answer.behavior, "target": answer.target}
        flips += [about | asdict(flip) for flip in answer.flips]
    return {"why_not": sentences or ["There is no agent to ask about."], "flips": flips}
