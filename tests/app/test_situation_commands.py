import json
from xml.etree import ElementTree

import pytest

from app.cli import main
from model.formats.project_file import load, save
from model.schema import edits
from tests.model.situations.test_moments import fight


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """In this process, which saves starting Python again and again."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("app.cli.use_utf8", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _count: None)
    save(fight(), tmp_path / "p.json")

    def command(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        said = capsys.readouterr()
        return stop.value.code, json.loads(said.out) if "--json" in line else said.out + said.err

    return command


def test_pinned_situations_are_tested_and_reach_junit(run, tmp_path):
    status, said = run("pin p.json --tick 2 --agent me -o p.json --json")
    assert (status, said["id"], said["holds"]) == (0, "me_should_hit_foe", True)
    assert run("test p.json --situations") == (0, "pass  Situations: me should hit → foe\n1 passed, 0 failed\n")
    assert not run("pin p.json --tick 2 --agent me --should rest -o p.json --json")[1]["holds"]
    assert run("pin p.json --tick 2 --agent me --should-not hit --target 3,4 -o p.json --json")[1]["holds"]

    status, report = run("test p.json --junit out.xml --json")
    assert (status, report["passed"], report["failed"]) == (1, 2, 1)
    assert {each["kind"] for each in report["results"]} == {"situation"}
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("3", "1")
    assert root.find(".//testcase[failure]").get("name") == "me should rest"
    assert "hit → foe scores" in root.find(".//failure").text

    save(edits.remove(load(tmp_path / "p.json"), ("behaviors", 0)), tmp_path / "p.json")
    status, said = run("test p.json --situations")
    assert status == 1 and "Its behavior 'hit' has been deleted." in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--agent foe", "There is no agent 'foe'"),
        ("--agent me --should hot", "There is no behavior 'hot'"),
        ("--agent me --target nobody", "There is no known entity 'nobody'"),
        ("--agent me --should hit --should-not rest", "not both"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(run, tmp_path, options, cause):
    status, said = run(f"pin p.json --tick 0 {options} -o new.json")
    assert status == 2 and cause in said
    assert not (tmp_path / "new.json").exists()
