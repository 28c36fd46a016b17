"""What only C# can get wrong: stale handles, untyped values, threads, overloads and names that clash."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from model.formats.config import build_config
from model.formats.export import runtime_files
from projects import open_project
from tests.building import DATA
from tests.runtimes.conftest import run
from tests.runtimes.test_saves import places_in

SAVED = json.dumps(json.loads((DATA / "save_1/save.json").read_text(encoding="utf-8")), separators=(",", ":"))


@pytest.fixture(scope="module")
def case(csharp_program, tmp_path_factory):
    """Runs one method of Cases.cs, and gives its lines."""
    heist = open_project("example:heist")[0]
    guard = json.dumps(build_config(heist, ["guard"]))
    patched = guard.replace('"chase"', '"pursue"').replace('"thieves"', '"robbers"')
    folder = tmp_path_factory.mktemp("cases")
    for name, text in {"guard": guard, "patched": patched, "all": json.dumps(build_config(heist))}.items():
        (folder / f"{name}.json").write_text(text, encoding="utf-8")
    program = csharp_program(Path(__file__).with_name("csharp") / "Cases.cs")

    shutil.copy(DATA / "save_1/config.json", folder / "saved.json")

    def lines(name, given=()):
        (folder / "given.txt").write_text("\n".join(given), encoding="utf-8")
        done = run("mono", program, name, cwd=folder)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return lines


def test_a_chase_stops_and_starts_again_when_a_newcomer_takes_the_targets_place(case):
    assert case("ChasedNewcomer") == ["True", "Stopped chase thief, Started chase other", "interruption | accepted"]


def test_a_newcomer_inherits_no_report_no_contents_and_no_retry_delay(case):
    assert case("Inheritance") == ["False -1 -1", "-1", "True"]


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("Discarded", "| ObjectDisposedException 'thief' has been discarded"),
        ("Foreign", "| ArgumentException 'thief' belongs to another runtime"),
    ],
)
def test_every_call_refuses_a_stale_subject(case, name, refusal):
    lines = case(name)
    assert len(lines) > 30
    assert [line for line in lines if refusal not in line] == []


def test_a_wrong_value_is_refused_by_name_and_changes_nothing(case):
    *lines, is_unchanged = case("WrongValues")
    for name, answer in (line.split(" | ") for line in lines):
        # Mono puts a null argument's name on the next line.
        assert answer.startswith("ArgumentNull") or (answer.startswith("ArgumentException") and name in answer), name
    assert (len(lines) > 30, is_unchanged) == (True, "True")


def test_what_always_meant_something_is_still_accepted(case):
    assert case("RightValues") == ["True thieves", "False False"]


def test_a_report_from_a_later_tick_is_refused(case):
    refusal = "Receive | ArgumentException The report is from tick 9, and it is only tick 0."
    assert case("LaterReport") == [refusal, refusal, "False"]


def test_a_memory_lasts_as_long_as_its_subjects_present_type_allows(case):
    """Contacts are kept for 25 s, and places for ever."""
    assert case("NewType") == ["250 True"]


def test_four_threads_read_at_once(case):
    assert case("Threads") == ["0"]


def test_only_an_override_answers_a_query(case):
    refusal = "ConfigException The game does not supply the query 'line_of_sight'."
    assert [line.split(" | ")[1] for line in case("Overloads")] == [refusal, refusal, "accepted", "accepted"]


def test_subjects_and_reports_outlast_a_reload(case):
    assert case("Reloading") == [
        "Reload | ConfigException The game does not supply the query 'line_of_sight'.",
        "True",
        "Dropped the behavior 'chase', which the config no longer has. "
        "Dropped the faction 'thieves', which the config no longer has.",
        "True mine 0.5",
        "0.5",
        "Stopped chase thief, Started patrol guard",
        "Phase | ObjectDisposedException 'faction:thieves' has been discarded, so it cannot be the owner.",
    ]


DAMAGE = [
    ('"format":1', '"format":2', "has format 2, and this runtime reads formats up to 1"),
    ("mindbench-save", "mindbench-config", "not a save"),
    (SAVED[900:], "", "not JSON"),
    (SAVED, "[" * 100_000, "not JSON"),
    ('"tick":3', '"tick":"3"', "tick is not a number"),
    ('"tick":3', '"tick":1', "is later than the present tick"),
    ('"target":"gem"', '"target":"jam"', "behaviors.raid.target names 'jam'"),
    ('"health":5', '"wealth":5', "wealth is not among the save's properties"),
    ('"sight"', '"smell"', "names 'smell'"),
]


def test_a_damaged_or_newer_save_is_refused_by_name(case):
    answers = case("Restoring", [SAVED.replace(was, becomes) for was, becomes, _ in DAMAGE])
    for answer, (_, _, named) in zip(answers, DAMAGE, strict=True):
        assert answer.startswith("Restore | MindSaveException")
        assert named in answer


def test_any_damage_to_a_save_is_refused_or_leaves_a_runtime_that_works(case):
    luck = random.Random(0)
    saves = []
    for _ in range(300):
        data = json.loads(SAVED)
        holder, name = luck.choice([*places_in(data)])
        holder[name] = luck.choice([None, True, -1, 7, 0.5, 1e300, "", "gem", "idle", "@1,2", [], [[]], {}])
        saves.append(json.dumps(data))
    assert {answer.split()[2] for answer in case("Restoring", saves)} == {"accepted", "MindSaveException"}


def test_a_save_may_begin_with_a_byte_order_mark(case):
    assert case("Restoring", [SAVED, "\ufeff" + SAVED]) == ["Restore | accepted"] * 2


def test_steady_play_allocates_nothing(case):
    assert case("SteadyPlay") == ["0"]


RELEASED_TYPES = {
    *("Bars", "Behavior", "Config", "ConfigException", "Context", "Cycle", "Domain", "Effect", "EventKind", "Game"),
    *("HostFunction", "MindEvent", "Part", "Reading", "Refusal", "Report", "Runtime", "Sense", "Step", "Subject"),
    *("Value", "Way"),
}


def test_a_game_may_use_any_name_that_the_first_release_left_free(compile_csharp, tmp_path):
    """Each is the game's twice over: in a namespace that it imports, and in none, as in Unity."""
    sources = "".join(file.read_text(encoding="utf-8") for file in runtime_files("csharp"))
    declared = set(re.findall(r"^ +(?:[a-z]+ )*(?:class|struct|enum|interface) ([A-Z]\w+)", sources, re.MULTILINE))
    names = {name for name in declared - RELEASED_TYPES if not re.match("Mind[A-Z]", name)}
    assert {"State", "Frame", "Phase"} <= names
    names |= {"Actor", "Decision", "Internal", "Math", "Array", "Places", "SaveException"}
    classes = " ".join(f"class {name} {{}}" for name in names)
    made = ", ".join(f"new {name}()" for name in names)
    (tmp_path / "Game.cs").write_text(
        f"{classes} namespace Own {{ {classes} }}"
        f"namespace Level {{ using Own; using Mindbench; class Program {{ public object[] All = {{ {made} }};"
        "public Runtime Minds => null; static void Main() {} } }",
        encoding="utf-8",
    )
    compile_csharp(tmp_path / "game.exe", tmp_path / "Game.cs", *runtime_files("csharp"))
