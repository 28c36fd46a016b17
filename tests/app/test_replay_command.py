import pytest

from model.formats.project_file import load, save
from tests.app.test_situation_commands import run  # noqa: F401
from tests.model.recordings.games import hunt, record_hunt


@pytest.fixture
def command(run, tmp_path):  # noqa: F811
    save(hunt(selection={"momentum": 1}), tmp_path / "p.json")
    save(hunt(rest=0.85, selection={"momentum": 1}), tmp_path / "edited.json")
    record_hunt(tmp_path / "game.jsonl", made=hunt(selection={"momentum": 1}, think_interval=0.2), name="Hunt")
    return run


def test_a_recording_is_summed_up_and_scored_again(command, tmp_path):
    status, said = command("replay game.jsonl --json")
    counts = [said[name] for name in ("ticks", "agents", "decisions", "disagreements", "unscored", "cut_short")]
    assert (status, counts) == (0, [10, 1, 5, 0, 0, False])
    said = command("replay game.jsonl --project edited.json --json")[1]
    assert (said["disagreements"], said["findings"][0]["tick"]) == (2, 6)
    file = tmp_path / "game.jsonl"
    file.write_bytes(file.read_bytes()[:-30])
    status, text = command("replay game.jsonl --project edited.json")
    assert status == 0 and "Hunt: 9 ticks" in text and "cut short" in text and "Would choose rest" in text


def test_one_tick_is_shown_as_explain_shows_it(command):
    said = command("replay game.jsonl --tick 7 --agent me --why-not rest --json")[1]
    simulated = command("explain p.json --agent me --why-not rest --json")[1]
    (agent,) = said["agents"]
    assert said.keys() == simulated.keys() and agent.keys() == simulated["agents"][0].keys()
    assert (agent["decided_tick"], agent["winner"]["target"], agent["beliefs"][0]["true"]) == (6, "prey", [6, 0])
    assert said["flips"][-1]["value"] == 1.21
    assert "me: chase → prey" in command("replay game.jsonl --tick 7")[1]


def test_a_game_s_decision_is_pinned_and_taught(command, tmp_path):
    said = command("pin p.json --from game.jsonl --tick 9 --agent me -o p.json --json")[1]
    assert (said["id"], said["holds"], said["tick"]) == ("me_should_chase_prey", True, 8)
    wish = "--tick 6 --agent me --should-not chase --target prey"
    assert not command(f"pin p.json --from game.jsonl {wish} -o p.json --json")[1]["holds"]
    assert load(tmp_path / "p.json").situations[1].notes == "From Hunt, at 0.6 s."
    assert command("tune p.json -o p.json")[0] == command("test p.json --situations")[0] == 0


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("replay p.json", "p.json, line 1: This is not a recording"),
        ("replay lost.jsonl", "There is no such file"),
        ("replay .", "This is a folder"),
        ("replay game.jsonl --tick 10", "Its ticks run from 0 to 9"),
        ("replay game.jsonl --agent me", "go with --tick"),
        ("replay game.jsonl --tick 1 --agent prey", "There is no agent 'prey'"),
        ("pin p.json --from game.jsonl --seed 1 --tick 1 --agent me -o p.json", "does not go with"),
        ("pin p.json --from game.jsonl --tick 1 --agent me -o game.jsonl", "This is the file being read"),
        ("pin example:heist --from game.jsonl --tick 1 --agent me -o out.json", "no archetype with the game's id"),
    ],
)
def test_a_wrong_call_is_named(command, line, told):
    status, text = command(line)
    assert status == 2 and told in text
