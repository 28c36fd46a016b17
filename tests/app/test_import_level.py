import json

import pytest

from app.cli import main
from tests.levels import objects, point, tile_layer, tmx


@pytest.fixture
def mindbench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.set_threshold", lambda _count: None)
    layers = tile_layer("#### .... ....", "Walls") + tile_layer(".... ##.. ....", "Rocks")
    tmx(tmp_path / "levels/room.tmx", f'<group name="Solid">{layers}</group>', objects(point(1, "Rat", 1, 2)))

    def run(line, status=0):
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), "--json"])
        printed = capsys.readouterr()
        assert ended.value.code == status, printed.err
        return printed.err if status else json.loads(printed.out)

    return run


def level_of(file):
    return json.loads(file.read_bytes())["scenarios"][-1]["level"]


def test_it_adds_a_scenario_and_then_updates_it_with_the_mapping_that_it_remembers(mindbench, tmp_path):
    first = mindbench("import-level levels/room.tmx --into example:first-steps --terrain layer:rocks=wall -o a/p.json")
    wanted = {"scenario": "room", "width": 4, "height": 3, "tiles": {"wall": 2}, "entities": 1, "routes": 0}
    assert {key: first[key] for key in wanted} == wanted
    assert [each["place"] for each in first["report"]] == ["layer:Solid/Walls"]
    tmx(tmp_path / "levels/room.tmx", f'<group name="Solid">{tile_layer("###. .... ....", "Rocks")}</group>')
    again = mindbench("import-level levels/room.tmx --into a/p.json -o a/p.json")
    assert (again["scenario"], again["tiles"], again["entities"], again["backup"]) == ("room", {"wall": 3}, 0, None)
    mindbench("import-level levels/room.tmx --into a/p.json -o b/c/p.json")
    paths = [level_of(tmp_path / name)["file"] for name in ("a/p.json", "b/c/p.json")]
    assert paths == ["../levels/room.tmx", "../../levels/room.tmx"]


def test_a_project_that_it_did_not_read_is_kept_as_a_backup(mindbench, tmp_path):
    (tmp_path / "p.json").write_text("mine", encoding="utf-8")
    assert mindbench("import-level levels/room.tmx --terrain layer:Solid=wall -o p.json")["tiles"] == {"wall": 6}
    assert (tmp_path / "p.json.bak").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--terrain layer:Rock=wall", "no 'layer:Rock'"),
        ("--terrain layer:Rocks=wal", "Did you mean 'wall'"),
        ("--terrain Rocks", "Write SOURCE=TYPE"),
        ("--level Two", "no level 'Two'"),
        ("--tile-size nan", "A tile must be from"),
        ("-o levels/room.tmx", "the file being read"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(mindbench, tmp_path, arguments, message):
    assert message in mindbench(f"import-level levels/room.tmx -o p.json {arguments}", 2)
    assert [each.name for each in tmp_path.rglob("*.*")] == ["room.tmx"]


def test_merge_takes_paths_as_written_wherever_version_control_keeps_its_copies(mindbench, tmp_path):
    (tmp_path / "temp").mkdir()
    mindbench("examples --copy .")
    mindbench("import-level levels/room.tmx --into first-steps.mindbench.json -o theirs.json")
    (tmp_path / "theirs.json").rename(tmp_path / "temp/theirs.json")
    mindbench("merge example:first-steps first-steps.mindbench.json temp/theirs.json")
    assert level_of(tmp_path / "first-steps.mindbench.json")["file"] == "levels/room.tmx"


def test_a_copied_example_has_its_level_beside_it(mindbench, tmp_path):
    for _ in range(2):
        mindbench("examples --copy mine")
    before = (tmp_path / "mine/farmyard.mindbench.json").read_bytes()
    mindbench("import-level mine/levels/farmyard.tmx --into mine/farmyard.mindbench.json -o mine/again.json")
    assert ((tmp_path / "mine/again.json").read_bytes(), (tmp_path / "mine/levels/farmyard.png").exists()) == (
        before,
        True,
    )
