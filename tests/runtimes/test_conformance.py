import json
import os
import re
from functools import cache

import pytest
from mindbench_runtime import memory, scoring
from mindbench_runtime.conformance import Mismatch, Replay

from model.formats.vectors.recorder import Recorder
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from projects import EXAMPLES, open_project
from tests.model.simulation import captures
from tests.model.simulation.speakers import chatterbox
from tests.model.simulation.stores import lottery, restless_diner
from tests.runtimes.conftest import run
from tests.runtimes.generated import HOSTS, generate, generated_vectors

EVERYTHING = bool(os.environ.get("MINDBENCH_TEST_EVERYTHING"))
SCENARIOS = [(name, each.id) for name in EXAMPLES for each in open_project(f"example:{name}")[0].scenarios]


@cache
def example_vectors(name, scenario, ticks):
    project = open_project(f"example:{name}")[0]
    return "".join(Recorder(project, project.scenario(scenario)).lines(ticks))


@pytest.mark.parametrize(("name", "scenario"), SCENARIOS)
def test_a_runtime_passes_the_vectors_of_an_example(play, name, scenario):
    ticks = 400 if EVERYTHING else 40
    if name == "last-stand":
        ticks = 60 if EVERYTHING else 4
    if name == "squad":
        # Every thought of every soldier scores hundreds of places.
        ticks = 80 if EVERYTHING else 10
    status, output = play(example_vectors(name, scenario, ticks))
    assert (status, output.count("checks passed")) == (0, 2), output


@pytest.mark.parametrize("seed", range(4))
def test_a_runtime_decides_as_the_engine_on_a_generated_project(play, seed):
    status, output = play(generated_vectors(seed))
    assert (status, output.count("checks passed")) == (0, 2), output


def test_a_runtime_has_the_engines_luck_in_a_constraint_with_no_container(play):
    made = lottery()
    status, output = play("".join(Recorder(made, made.scenario()).lines(30)))
    assert (status, output.count("checks passed")) == (0, 2), output


STORIES = {
    "count lost": captures.siege(captures.DETECTORS["count_lost"]),
    "forgotten loss": captures.siege(**captures.MEMORIES["forgets_at_once"]),
    "old report": captures.old_report(),
    "defection": captures.defection(),
    "speech": chatterbox(),
    "briefed": captures.recruiting("briefed"),
    "stationed": captures.recruiting("stationed"),
}


@pytest.mark.parametrize("story", STORIES)
def test_a_runtime_follows_a_story_of_format_2(play, story):
    made = STORIES[story]
    status, output = play("".join(Recorder(made, made.scenario()).lines(9)))
    assert (status, output.count("checks passed")) == (0, 2), output


def test_a_runtime_judges_spots_and_the_open_world_as_the_engine_does(play):
    made = restless_diner()
    vectors = "".join(Recorder(made, made.scenario()).lines(60))
    assert all(text in vectors for text in ('"spot":[', "Too far.", "outside the destination", "no room for positions"))
    status, output = play(vectors)
    assert (status, output.count("checks passed")) == (0, 2), output


def test_the_vectors_leave_merging_moves_and_phases_to_the_runtime():
    lines = [json.loads(line) for seed in range(4) for line in generated_vectors(seed).splitlines()[1:]]
    assert {"observe", "receive", "memory", "refusal", "apply", "give_key", "end"} <= {line["do"] for line in lines}
    events = {event[0] for line in lines for event in line.get("events", ())}
    assert {"started", "stopped", "fired", "emergency", "phase", "recovered", "answered"} <= events


def test_recording_does_not_change_a_run():
    made = generate(1)
    recorder = Recorder(made, made.scenario(), 1, HOSTS)
    plain = Simulation(Setup(made, made.scenario(), 1, HOSTS))
    for _text in list(recorder.lines(10))[1:]:
        plain.step()
    recorded, expected = (each.state for each in (recorder.simulation, plain))
    assert recorded.world.values.tobytes() == expected.world.values.tobytes()
    assert recorded.mind.last_ran.tolist() == expected.mind.last_ran.tolist()


@pytest.mark.parametrize(
    ("was", "becomes", "caught_by"),
    [
        ('"momentum":1.25', '"momentum":1.2500001', "score of"),
        ('"max_age":1.0', '"max_age":0.1', "Tick"),
        ('"confidence_needed":0.8', '"confidence_needed":0.0', "memory of"),
    ],
)
def test_a_spoiled_config_fails_the_vectors(play, was, becomes, caught_by):
    vectors = generated_vectors(1)
    config = json.dumps(json.loads(vectors.partition("\n")[0])["config"], separators=(",", ":"))
    assert was in config
    status, output = play(vectors, config.replace(was, becomes))
    assert (status, caught_by in output) == (1, True), output


def test_vectors_that_were_cut_short_do_not_pass(play):
    status, output = play("".join(generated_vectors(0).splitlines(keepends=True)[:3]))
    assert (status, "number of ticks" in output) == (1, True)


@pytest.mark.parametrize(
    ("module", "name", "spoiled"),
    [(memory, "outranks", lambda *_: True), (memory, "drop_expired", lambda *_: None), (scoring, "_ROUNDING", 0.5)],
)
def test_a_spoiled_runtime_fails_the_vectors(monkeypatch, module, name, spoiled):
    monkeypatch.setattr(module, name, spoiled)
    with pytest.raises(Mismatch):
        for seed in range(4):
            Replay(generated_vectors(seed).splitlines(), debug=False).play()


def test_short_circuiting_reads_fewer_inputs(monkeypatch):
    reads = []
    read = scoring._read
    monkeypatch.setattr(scoring, "_read", lambda frame, *rest: reads.append(frame.state.debug) or read(frame, *rest))
    for debug in (True, False):
        Replay(example_vectors("heist", "gallery", 40).splitlines(), debug).play()
    assert 0 < reads.count(False) < reads.count(True) / 2


@pytest.mark.parametrize("seed", range(2))
def test_think_in_csharp_allocates_nothing_once_warm(checker, tmp_path, seed):
    (tmp_path / "vectors.jsonl").write_text(generated_vectors(seed), encoding="utf-8")
    output = run("mono", checker, tmp_path / "vectors.jsonl").stdout
    with_breakdown, without = map(int, re.findall(r"last allocated on tick (\d+)", output))
    assert without < 20 < with_breakdown


@pytest.mark.parametrize(("name", "ticks"), [("heist", 40), ("zombies", 130)])
def test_think_in_csharp_allocates_nothing_for_a_late_first_use_or_a_spawned_agent(checker, tmp_path, name, ticks):
    (tmp_path / "vectors.jsonl").write_text(example_vectors(name, None, ticks), encoding="utf-8")
    assert run("mono", checker, tmp_path / "vectors.jsonl").stdout.strip().endswith("last allocated on tick 0")
