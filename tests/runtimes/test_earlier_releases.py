"""Programs, saves and vectors from earlier releases, which are frozen in tests/data."""

import gzip
import json
import runpy

import pytest
from mindbench_runtime import Config, Runtime

from tests.building import DATA, number
from tests.runtimes import stories
from tests.runtimes.stories import IDLE, config_of


def test_a_game_for_the_first_release_prints_what_it_did(monkeypatch, capsys):
    folder = DATA / "runtime_1"
    monkeypatch.chdir(folder)
    runpy.run_path("every_call.py")
    assert capsys.readouterr().out.splitlines() == (folder / "every_call.txt").read_text(encoding="utf-8").splitlines()


def test_a_property_named_think_offset_is_still_set_by_add():
    runtime = Runtime(Config(config_of([IDLE], 1, properties=[number("think_offset")])))
    runtime.add("me", archetype="mind", think_offset=2.5)
    assert [event.name for event in runtime.think()] == ["idle"]
    assert runtime.believed("me", "me", "think_offset") == 2.5


def test_a_route_that_is_not_text_is_named_when_it_cannot_be_saved():
    runtime = Runtime(Config(config_of([IDLE], properties=[{"id": "beat", "kind": "route"}])))
    runtime.add("me", beat=3)
    with pytest.raises(ValueError, match="The route 3 cannot be saved"):
        runtime.save()


def test_the_frozen_save_goes_on_as_it_did(play):
    folder = DATA / "save_1"
    config, saved, report = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "save", "report")
    )
    told = stories.Story(config)
    for _ in range(saved["tick"]):
        told.next_tick()
    told.restore(saved=saved, reports={"call": report})
    status, output = play(stories.after_raid(told).text())
    assert (status, output.count("checks passed")) == (0, 2), output


@pytest.mark.parametrize("name", ["random_game", "patched_game", "paces", "retries"])
def test_the_frozen_saves_of_both_languages_go_on_as_they_did(play, name):
    status, output = play(gzip.decompress((DATA / f"save_1/{name}.jsonl.gz").read_bytes()).decode("utf-8"))
    assert (status, output.count("checks passed")) == (0, 2), output


@pytest.mark.parametrize("name", sorted(path.name for path in (DATA / "vectors_2").glob("*.jsonl")))
def test_the_frozen_vectors_pass(play, name):
    status, output = play((DATA / "vectors_2" / name).read_text(encoding="utf-8"))
    assert (status, output.count("checks passed")) == (0, 2), output
