import json

from model.formats.project_file import load
from projects.library import KITS, project_from_kit
from tests.app.test_cli import as_json, mindbench


def test_new_lists_the_kits_and_writes_one(tmp_path):
    assert as_json("new", "--list") == [{"id": name, "name": name.capitalize()} for name in KITS]
    file = tmp_path / "игра" / "game.mindbench.json"
    assert as_json("new", "--kit", "Shooter", "-o", file) == {"output": str(file)}
    assert load(file) == project_from_kit("shooter")


def test_new_replaces_nothing_and_suggests_a_kit(tmp_path):
    file = tmp_path / "mine.mindbench.json"
    file.write_text(json.dumps({"format": 2, "name": "Mine"}), encoding="utf-8")
    refused = mindbench("new", "-o", file)
    assert (refused.returncode, load(file).name) == (2, "Mine")
    assert "already there" in refused.stderr
    assert "'shooter'" in mindbench("new", "--kit", "shoter", "-o", tmp_path / "other.json").stderr
