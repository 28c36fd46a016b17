import json
import shutil
from pathlib import Path

import pytest

from model.checking.problems import find_problems
from model.formats.config import build_config
from model.formats.project_file import dumps, load, loads, save
from model.merging.changes import changes_between
from model.merging.merge import merge
from model.schema import edits, terrain_edits
from model.schema.project import Project
from model.schema.scenarios import Placement, TimedEvent
from projects import open_project
from tests.building import number
from tests.levels import drawn, imported, objects, places, point, said, tile_layer, tmx
from tests.model.merging.editing import adding, at, edited, path_of, removing, renaming, setting

START = Project(properties=[number("health"), number("ammo")])
ANN = point(1, "Guard", 1, 1, "Ann", health="50", ammo="5")
BOB = point(2, "Guard", 2, 1, "Bob")
ROOM = "#### .... ...."


@pytest.fixture
def file(tmp_path):
    return tmx(tmp_path / "levels/room.tmx", tile_layer(ROOM), objects(ANN, BOB))


@pytest.fixture
def project(file):
    return imported(file, START).project


def painting(tiles, type_id):
    def paint(project):
        terrain = terrain_edits.painted(at(project, "scenarios.room.terrain"), tiles, type_id)
        return setting("scenarios.room.terrain", terrain)(project)

    return paint


def test_with_no_change_it_changes_nothing_even_after_saving(file, project):
    assert imported(file, loads(dumps(project))).project == project


def test_the_level_changes_only_what_the_designer_has_not(file, project):
    mine = edited(
        project,
        setting("scenarios.room.entities.ann.values.health", 99.0),
        setting("scenarios.room.entities.bob.position", (3, 2)),
        adding("scenarios.room.entities", Placement(id="guard", position=(0, 2))),
        painting([(0, 0)], None),
        painting([(0, 2)], "wall"),
        lambda project: setting("scenarios.room.terrain.heights", ("0000", "0020", "0000"))(project),
    )
    ann = point(1, "Guard", 1, 2, "Anna", health="60", ammo="6")
    tmx(file, tile_layer("###. ...# ...."), objects(ann, point(2, "Guard", 0, 1, "Bob"), point(3, "Guard", 3, 0)))
    result = imported(file, mine)
    assert (drawn(result), result.terrain.heights[1]) == (".##. ...# #...", "0020")
    assert places(result) == {"ann": (1, 2), "bob": (3, 2), "guard": (0, 2), "guard_2": (3, 0)}
    assert (result.scenario.entities[0].name, result.scenario.entities[0].values) == ("Anna", {"health": 99, "ammo": 6})
    assert "Bob: Both you and the level changed its position" in said(result)
    assert imported(file, result.project).project == result.project


def test_what_the_designer_deleted_stays_deleted_and_is_no_problem(file, project):
    mine = edited(project, removing("scenarios.room.entities.bob"))
    assert (edits.usages(project, path_of(project, "scenarios.room.entities.bob")), find_problems(mine)) == ([], [])
    twice = imported(file, imported(file, mine).project)
    assert (list(places(twice)), "you deleted it" in said(twice)) == (["ann"], True)


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        (lambda project: project, []),
        (setting("scenarios.room.entities.bob.count", 2), ["bob"]),
        (adding("scenarios.room.events", TimedEvent(id="alarm", actor="ann")), ["ann"]),
    ],
)
def test_what_left_the_level_goes_unless_the_designer_edited_it_or_refers_to_it(file, project, edit, left):
    assert list(places(imported(tmx(file, tile_layer(ROOM)), edit(project)))) == left


def test_changed_ids_are_followed(file, project):
    ids = {"terrain_types.wall": "rock", "types.guard": "sentry", "properties.health": "hp"}
    mine = edited(project, *(renaming(*each) for each in ids.items()), renaming("scenarios.room.entities.ann", "boss"))
    result = imported(tmx(file, tile_layer("##.. .... ...."), objects(point(1, "Guard", 3, 1, "Ann", hp="7"))), mine)
    (boss,) = result.scenario.entities
    assert (drawn(result), boss.id, boss.type, boss.position) == ("rr.. .... ....", "boss", "sentry", (3, 1))
    assert (boss.values, len(result.project.types), len(result.project.terrain_types)) == ({"hp": 7}, 1, 1)


def test_a_choice_is_remembered_and_only_what_is_new_is_guessed(file):
    project = imported(file, START, tile_size=2, terrain={}, left_out={"Guard": True}).project
    tmx(file, tile_layer(ROOM), tile_layer(".... .... ~...", "Water"), objects(ANN, point(3, "Rat", 1, 1)))
    result = imported(file, project)
    assert (drawn(result), places(result)) == (".... .... ~...", {"rat": (2, 2)})


def test_the_designers_work_keeps_its_place_when_the_level_grows_to_the_left_and_changes_scale(file, project):
    mine = edited(
        project, adding("scenarios.room.entities", Placement(id="mine", position=(3, 2))), painting([(1, 2)], "wall")
    )
    moved = objects(point(1, "Guard", 3, 1, "Ann"), point(2, "Guard", 4, 1, "Bob"))
    result = imported(tmx(file, tile_layer("..#### ...... ......"), moved, width=6), mine, tile_size=2)
    assert (drawn(result), places(result)) == ("..#### ...... ...#..", {"ann": (6, 2), "bob": (8, 2), "mine": (10, 4)})


def test_and_when_an_infinite_map_does(file):
    def infinite(*xs):
        members = "".join(f'<chunk x="{x}" y="0" width="1" height="1">1</chunk>' for x in xs)
        return tmx(file, tile_layer("#", data=f'<data encoding="csv">{members}</data>'), infinite=1)

    project = imported(infinite(0, 3)).project
    mine = edited(
        project,
        adding("scenarios.room.entities", Placement(id="mine", position=(1.5, 0.5))),
        painting([(2, 0)], "wall"),
    )
    result = imported(infinite(-2, 0, 3), mine)
    assert (drawn(result), places(result)) == ("#.#.##", {"mine": (3.5, 0.5)})


def test_the_path_is_written_from_wherever_the_project_is_saved_and_moves_with_it(file, project, tmp_path):
    (tmp_path / "deep").mkdir()
    for name, wanted in (("a.json", "levels/room.tmx"), ("deep/b.json", "../levels/room.tmx")):
        save(project, tmp_path / name)
        assert json.loads((tmp_path / name).read_bytes())["scenarios"][0]["level"]["file"] == wanted
        assert load(tmp_path / name) == project
    moved = shutil.move(tmp_path / "a.json", tmp_path / "deep")
    assert load(tmp_path / moved).scenarios[0].level.file == (tmp_path / "deep/levels/room.tmx").as_posix()


def test_nothing_of_it_is_exported_or_listed_as_a_change(file, project):
    assert build_config(project) == build_config(edited(project, setting("scenarios.room.level", None)))
    again = imported(tmx(file, tile_layer(ROOM), objects(ANN, point(2, "Guard", 2, 2, "Bob"))), project).project
    assert [change.text for change in changes_between(project, again)] == ["Room › Bob: position (2, 1) → (2, 2)"]


def test_two_imports_of_different_versions_merge_and_import_again(file, project):
    rat = point(3, "Guard", 0, 2, "Rat")
    ours = imported(tmx(file, tile_layer("#### #... ...."), objects(ANN, BOB, rat)), project).project
    theirs = imported(tmx(file, tile_layer("#### .... ...#"), objects(ANN)), project).project
    merged = merge(project, ours, edited(theirs, renaming("scenarios.room.entities.ann", "boss")))
    assert (merged.conflicts, merged.problems) == ((), ())
    result = imported(tmx(file, tile_layer(ROOM), objects(point(1, "Guard", 3, 2, "Ann"))), merged.project)
    assert (drawn(result), places(result)) == (ROOM, {"boss": (3, 2)})


def test_a_disagreement_between_two_imports_is_one_conflict(file, project):
    sides = [
        imported(tmx(file, tile_layer(ROOM), objects(ANN, point(2, "Guard", x, 2, "Bob"))), project) for x in (0, 3)
    ]
    conflicts = merge(project, *(side.project for side in sides)).conflicts
    assert [conflict.place.path_text for conflict in conflicts] == ["scenarios.room.entities.bob.position"]


def test_the_example_is_up_to_date_with_its_level():
    project = open_project("example:farmyard")[0]
    assert imported(Path(project.scenarios[0].level.file), project).project == project
