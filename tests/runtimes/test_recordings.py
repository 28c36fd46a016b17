"""What a runtime records is enough for the workbench to decide again, and is the same in both languages."""

import copy
import json
from functools import cache

import pytest
from mindbench_runtime.conformance import difference

from model.formats.vectors.recorder import Recorder
from model.schema.moments import Moment
from model.situations.deciding import decide_moment
from projects import open_project
from tests.runtimes.conftest import run
from tests.runtimes.generated import HOSTS, generate, generate_with_places
from tests.runtimes.samples import sample_project
from tests.runtimes.streams import lines_in, of_kind, record_vectors, scenes_in, thoughts_in

GAMES = {
    "heist": (lambda: open_project("example:heist")[0], 30),
    "generated": (lambda: generate(1), 12),
    "generated with places": (lambda: generate_with_places(2), 6),
    "places": (lambda: sample_project("places"), 12),
    "stacks": (lambda: sample_project("stacks"), 12),
    "retries": (lambda: sample_project("retries"), 25),
    "variants": (lambda: sample_project("variants"), 12),
}
MOST_DECIDED_AGAIN = 8


@cache
def project_and_vectors(game):
    make, ticks = GAMES[game]
    project = make()
    return project, "".join(Recorder(project, project.scenario(), hosts=HOSTS).lines(ticks))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    return cache(lambda game: lines_in(record_vectors(project_and_vectors(game)[1], folder / f"{game}.jsonl")))


def by_context(behavior, targets, score, raw):
    return {(behavior, target): [score[at], *(each[at] for each in raw)] for at, target in enumerate(targets)}


def assert_decided_alike(project, thought):
    decided = decide_moment(project, thought["archetype"], Moment.model_validate(thought["moment"]))
    records = {record.cycle: record for record, _gaps in decided.cycles}
    for cycle in thought["cycles"]:
        record = records[cycle["cycle"]]
        assert cycle["winner"] == (record.winner and [record.winner.behavior, record.winner.target])
        again = {}
        for each in record.behaviors:
            again |= by_context(each.behavior, each.targets, each.score, [c.raw for c in each.considerations])
        own = {}
        for each in cycle["scores"]:
            own |= by_context(each["behavior"], each["targets"], each["score"], each["raw"])
        assert own.keys() >= again.keys()
        for context, numbers in again.items():
            assert own[context] == pytest.approx(numbers, abs=1e-6), (thought["moment"]["tick"], context)


@pytest.mark.parametrize("game", GAMES)
def test_the_workbench_decides_a_recorded_moment_as_the_game_did(recorded, game):
    thoughts = list(thoughts_in(recorded(game)))
    assert len(thoughts) >= 10
    for thought in thoughts[:: len(thoughts) // MOST_DECIDED_AGAIN + 1]:
        assert_decided_alike(project_and_vectors(game)[0], thought)


@pytest.mark.parametrize("game", GAMES)
def test_a_recording_has_every_event_and_what_each_agent_is_doing(recorded, game):
    lines = recorded(game)
    decided = [
        line for line in map(json.loads, project_and_vectors(game)[1].splitlines()) if line.get("do") == "decided"
    ]
    for tick, scene, expected in zip(of_kind("tick", lines), scenes_in(lines), decided, strict=True):
        assert sorted((event[:5] for event in tick.get("events", ())), key=str) == sorted(expected["events"], key=str)
        for agent, (running, _keys, phase) in expected["minds"].items():
            mind = scene.get(agent, {}).get("mind", {})
            assert (mind.get("running", {}), mind.get("phase")) == (running, phase)


def with_sorted_answers(lines):
    """The thoughts. Each runtime puts its questions in its own order."""
    thoughts = copy.deepcopy(list(thoughts_in(lines)))
    for thought in thoughts:
        for sheet in thought["moment"].get("answers", ()):
            sheet["rows"].sort(key=roughly)
    return thoughts


def roughly(value):
    if isinstance(value, list):
        return str([roughly(item) for item in value])
    return f"{value + 0.0:.6f}" if isinstance(value, int | float) else str(value)


@pytest.mark.parametrize("game", GAMES)
def test_both_languages_record_the_same(recorded, checker, tmp_path, game):
    vectors = tmp_path / "vectors.jsonl"
    vectors.write_text(project_and_vectors(game)[1], encoding="utf-8")
    done = run("mono", checker, "--record", tmp_path / "csharp.jsonl", vectors)
    assert done.returncode == 0, done.stderr
    python = recorded(game)
    csharp = lines_in(tmp_path / "csharp.jsonl")
    assert [line["kind"] for line in python] == [line["kind"] for line in csharp]
    # A number that differs in its last bit may be a change in one language and not in the other.
    assert difference(with_sorted_answers(python), with_sorted_answers(csharp)) is None
    others = [[line for line in lines if line["kind"] != "thought"] for lines in (python, csharp)]
    assert difference(*others) is None
