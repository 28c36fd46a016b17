"""Scoring a game's decisions again: a spoilt runtime is found out, and a sound one never flagged."""

import os

import pytest
from mindbench_runtime import Game, scoring

from model.formats.project_file import dumps, loads
from model.formats.vectors.recorder import Recorder
from model.recordings.explain import RecordedTick
from model.recordings.recording import read_recording
from model.situations.naming import added
from model.situations.verdicts import verdict
from projects import EXAMPLES, open_project
from tests.building import behavior, project
from tests.model.recordings.games import hunt, play, record_hunt, recording_game, reviewed, rewrite, shown
from tests.runtimes.conftest import checker, compile_csharp, csharp_library, run  # noqa: F401
from tests.runtimes.generated import HOSTS, generate, generate_with_places
from tests.runtimes.streams import record_vectors

EVERYTHING = bool(os.environ.get("MINDBENCH_TEST_EVERYTHING"))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_example_is_flagged_in_either_language(file, checker, name):  # noqa: F811
    example = open_project(f"example:{name}")[0]
    is_crowd = sum(each.count for each in example.scenario().entities if each.archetype) > 20
    ticks = 1 if is_crowd else 12 if EVERYTHING else 2
    vectors = file.with_name("vectors.jsonl")
    vectors.write_text("".join(Recorder(example, example.scenario()).lines(ticks)), encoding="utf-8")
    csharp = file.with_name("csharp.jsonl")
    assert run("mono", checker, "--record", csharp, vectors).returncode == 0
    for recording in (record_vectors(vectors.read_text(encoding="utf-8"), file), csharp):
        review = reviewed(recording)
        assert (review.findings, review.unscored, review.fault) == ([], 0, None)
        assert review.looked_at == review.recording.thought_count > 0


@pytest.mark.parametrize(
    ("made", "ticks"), [(lambda: generate(2), 1), (lambda: generate_with_places(0), 8)], ids=["limit", "reservations"]
)
def test_tandems_at_the_limit_and_a_teammate_with_two_places_are_not_flagged(file, made, ticks):
    made = made()
    review = reviewed(record_vectors("".join(Recorder(made, made.scenario(), hosts=HOSTS).lines(ticks)), file))
    assert (review.findings, review.unscored, review.fault) == ([], 0, None) and review.looked_at > ticks


def test_a_runtime_that_misreads_an_input_is_flagged_at_that_input(file, monkeypatch):
    sound = scoring._read

    def spoilt(frame, consideration, count):
        reading = sound(frame, consideration, count)
        return reading._replace(raw=reading.raw * 2, response=1.0, compensated=1.0) if reading.raw > 0.65 else reading

    monkeypatch.setattr(scoring, "_read", spoilt)
    review = reviewed(record_hunt(file))
    (finding,) = review.findings
    assert (finding.tick, finding.agent, finding.count, review.found) == (7, "me", 3, 3)
    assert finding.text == "chase → prey: the input of “c0” is 1.4 in the game, and 0.7 in the workbench."
    assert shown(file, 6).warnings == [] and finding.text in shown(file, 7).warnings[0]


def test_a_runtime_whose_curves_are_slightly_off_is_flagged_at_the_score(file, monkeypatch):
    sound = scoring._read

    def spoilt(*arguments):
        reading = sound(*arguments)
        return reading._replace(compensated=reading.compensated * 1.0001)

    monkeypatch.setattr(scoring, "_read", spoilt)
    first = reviewed(record_hunt(file)).findings[0]
    assert (first.tick, first.text) == (0, "rest: the score is 0.50005 in the game, and 0.5 in the workbench.")


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda cycle: cycle.update(winner=["chase", "prey"]), "the game chose chase → prey, and the workbench rest"),
        (lambda cycle: cycle["scores"].pop(0), "The game did not score chase → prey"),
        (lambda cycle: cycle["scores"][1].update(blocked=["lock"]), "the veto is lock in the game, and none in"),
    ],
)
def test_a_wrong_choice_target_or_veto_is_flagged(file, spoil, told):
    rewrite(record_hunt(file, 1), lambda lines: spoil(lines[2]["whole"]["cycles"][0]))
    assert told in reviewed(file).findings[0].text


@pytest.mark.parametrize("seed", [-5, 2**64 - 1])
def test_luck_is_the_game_s_with_any_seed(file, seed):
    made = project([behavior("gamble", "random()"), behavior("rest", 0.5)])
    review = reviewed(record_hunt(file, made=made, seed=seed))
    assert (review.looked_at, review.found, review.unscored) == (10, 0, 0)
    kept = added(made, RecordedTick(read_recording(file), 4).pinned(made, "me", "should", None, None))
    again = loads(dumps(kept))
    assert again.situations[0].moment.seed == seed and verdict(again, again.situations[0]).holds


class Mesh(Game):
    def candidate_places(self, agent, truly, behavior, centre, settings):
        return [(7.25, 2), (1, 1)]


def test_places_that_the_game_supplied_are_scored_and_kept(file):
    made = project([behavior("go", "target.position.x / 10", places={})])
    assert reviewed(record_hunt(file, 3, made, game=Mesh())).summary.endswith(
        "agrees with the workbench on 3 decisions."
    )
    kept = added(made, RecordedTick(read_recording(file), 2).pinned(made, "me", "should", None, None))
    again = loads(dumps(kept))
    assert again.situations[0].target == "@7.25,2" and verdict(again, again.situations[0]).holds


def test_a_game_that_spreads_its_thinking_is_not_flagged(file):
    with recording_game(file, hunt(think_interval=0.3)) as runtime:
        for number in range(3):
            runtime.add(f"other_{number}", archetype="mind", position=(number, 3), think_offset=number)
        for _ in range(15):
            runtime.think(max_agents=1)
            runtime.next_tick()
        play(runtime, 6)
    review = reviewed(file)
    assert review.looked_at > 15 and (review.found, review.unscored) == (0, 0)


def test_an_edited_project_lists_the_decisions_that_it_would_change(file):
    record_hunt(file, made=hunt(rest=0.55, selection={"momentum": 1}))
    assert reviewed(file, hunt(rest=0.55, selection={"momentum": 1})).found == 0
    review = reviewed(file, hunt(rest=0.85, selection={"momentum": 1}))
    (finding,) = review.findings
    assert (finding.tick, finding.count, finding.text) == (6, 3, "Would choose rest, in place of chase → prey.")
    assert review.summary == "The project would change 3 of 10 decisions."


def test_a_question_that_the_game_was_never_asked_is_not_guessed(file):
    edited = project([behavior("chase", "line_of_sight(self, target)", on="others"), behavior("rest", 0.5)])
    review = reviewed(record_hunt(file), edited)
    assert (review.found, review.unscored) == (0, 10) and "line_of_sight()" in review.summary
