"""What a recording's run source shows, held against the simulation that the recording was made from."""

import numpy as np
import pytest
from mindbench_runtime import Config

from model.formats.config import build_config
from model.formats.vectors.recorder import Recorder
from model.inspection.simulation_source import SimulationSource
from model.recordings.recording import read_recording
from model.recordings.source import RecordingSource
from model.records.questions import Question
from model.records.source import ViewRequest
from model.records.values import GraphRequest
from projects import open_project
from tests.model.recordings.games import hunt, play, record_hunt, recording_game, shown
from tests.runtimes.streams import record_vectors


def arrived(source, request):
    while (snapshot := source.serve(request).snapshot).tick != request.tick:
        pass
    return snapshot


def test_it_shows_what_the_simulation_did(tmp_path):
    heist = open_project("example:heist")[0]
    vectors = "".join(Recorder(heist, heist.scenario()).lines(36))
    recorded = RecordingSource(read_recording(record_vectors(vectors, tmp_path / "heist.jsonl")))
    simulated = SimulationSource(heist.scenario().id, None, {})

    def essence(snapshot):
        beliefs = {
            (each.subject, each.field): (each.believed, each.status, each.age, each.confidence)
            for each in snapshot.agent_view.beliefs
            if each.subject == "thief" and each.field in ("position", "faction", "health")
        }
        return (
            {(each.behavior.id, each.target): (round(each.score, 9), each.won) for each in snapshot.contexts},
            {each.id: (each.look, each.badge, each.target, each.container) for each in snapshot.markers},
            beliefs,
            [flip.text for flip in snapshot.answer.flips],
            snapshot.sides,
        )

    for tick in (34, 24, 26):
        request = ViewRequest(heist, tick, "guard_1", question=Question("patrol"))
        expected = arrived(simulated, request)
        found = arrived(recorded, request)
        assert essence(found) == essence(expected) and found.answer.flips
        assert [each.position for each in found.markers] == pytest.approx(
            [each.position for each in expected.markers], abs=0.001
        )


def test_beliefs_stand_beside_what_was_true_when_the_agent_thought(tmp_path):
    file = tmp_path / "game.jsonl"
    with recording_game(file, hunt(think_interval=0.3)) as runtime:
        play(runtime, 5)
        play(runtime, 3, sees=False)
        runtime.remove("prey")
        for _ in range(3):
            runtime.think()
            runtime.next_tick()

    def position(tick):
        belief = next(each for each in shown(file, tick).agent_view.beliefs if each.field == "position")
        return belief.believed, belief.true, belief.status

    assert position(4) == ([3, 0], [3, 0], "accurate")
    assert position(6) == ([4, 0], [6, 0], "stale")
    assert position(9) == ([4, 0], None, "ghost")


def test_an_agent_that_was_not_watched_has_a_lane_and_says_why_it_has_no_scores(tmp_path):
    snapshot = shown(record_hunt(tmp_path / "game.jsonl", watch=[]), 8, question=Question("rest"))
    assert snapshot.records == [] and "not watched" in snapshot.why_no_records in snapshot.answer.reasons
    assert [span.behavior for span in snapshot.timeline.spans] == ["rest", "chase"]


def test_each_tick_is_scored_under_the_config_that_the_game_ran_then(tmp_path):
    file = tmp_path / "game.jsonl"
    with recording_game(file) as runtime:
        play(runtime, 3)
        runtime.reload(Config(build_config(hunt(rest=0.9))))
        play(runtime, 3)
    rests = [shown(file, tick).update_decision.context("rest", "me") for tick in (2, 3)]
    assert [each.factors[0].raw for each in rests] == [0.5, 0.9]
    late = shown(file, 5)
    assert late.names.event(late.timeline.marks[0]) == "The game changed its config" and late.warnings == []


def test_graphs_and_score_lines_cover_the_whole_of_a_long_recording(tmp_path):
    file = tmp_path / "game.jsonl"
    with recording_game(file) as runtime:
        play(runtime, 2000)
        runtime.set("me", health=40)
        play(runtime, 150)
    source = RecordingSource(read_recording(file))
    request = ViewRequest(tick=5, graph=GraphRequest("health"))
    while (reply := source.serve(request)).has_more:
        pass
    assert reply.snapshot.graph.lines[0].values[[1999, 2000]].tolist() == [100, 40]
    lines = reply.snapshot.timeline.score_lines
    assert lines.ticks.tolist() == [*range(100), *range(100, 2101, 100)]
    assert np.allclose(lines.scores["chase"][:5], [0, 0.1, 0.2, 0.3, 0.4])
