import json

import pytest
from PIL import Image

from model.checking.problems import find_problems
from model.errors import MindbenchError
from model.formats.levels.art import draw_art
from model.formats.levels.reading import read_level
from model.formats.project_file import dumps, loads
from model.schema.project import Project
from tests.building import ROOT
from tests.levels import drawn, imported, numbers, places, said, tile_layer, tmx, write_json

REAL_LEVELS = ROOT.parent / "shared" / "levels"
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
DEFINITIONS = {
    "layers": [
        {"uid": 1, "intGridValues": [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "water"}]},
        {"uid": 2, "intGridValues": [{"value": 1, "identifier": None}]},
    ],
    "entities": [{"uid": 3, "color": "#AA0000", "fieldDefs": [{"uid": 4, "editorDisplayMode": "PointPathLoop"}]}],
    "tilesets": [{"uid": 5, "tileGridSize": 16, "enumTags": [{"enumValueId": "Solid", "tileIds": [7]}]}],
}


def layer(name, kind, grid=16, **fields):
    return {
        "__identifier": name,
        "__type": kind,
        "__gridSize": grid,
        "__cWid": 48 // grid,
        "__cHei": 32 // grid,
    } | fields


def int_grid(picture, name="Ground", uid=1, grid=16):
    return layer(name, "IntGrid", grid, layerDefUid=uid, intGridCsv=numbers(picture))


def level(name, *layers):
    return {"identifier": name, "iid": f"iid-{name}", "pxWid": 48, "pxHei": 32, "layerInstances": layers}


def ldtk(folder, *levels, **fields):
    return write_json(folder / "game.ldtk", {"defs": DEFINITIONS, "levels": levels, **fields})


def test_values_are_guessed_by_name_and_the_finest_mapped_grid_is_the_maps(tmp_path):
    fine = int_grid("...... ...... ...... .....#", "Detail", 2, 8)
    file = ldtk(tmp_path, level("One", fine, int_grid("#~. ..."), layer("Things", "Entities")))
    assert drawn(imported(file)) == "#~. ..."
    result = imported(file, tile_size=2, terrain={"value:walls": "wall", "value:1": "water"})
    assert (drawn(result), result.terrain.tile_size) == ("##.... ##.... ...... .....~", 1)


def test_a_lone_unnamed_value_and_a_tagged_tile_are_walls(tmp_path):
    assert drawn(imported(ldtk(tmp_path, level("One", int_grid("#.. ..#", uid=2))))) == "#.. ..#"
    tiles = [{"px": [0, 0], "t": 7}, {"px": [16, 0], "t": 8}]
    auto = layer("Rocks", "AutoLayer", autoLayerTiles=tiles, __tilesetDefUid=5, __pxTotalOffsetY=16)
    assert drawn(imported(ldtk(tmp_path, level("One", auto)))) == "... #.."


def test_entities_have_their_pivots_fields_references_and_routes(tmp_path):
    fields = [
        {"__identifier": name, "__type": kind, "__value": value, "defUid": 4}
        for name, kind, value in (
            ("patrol", "Array<Point>", [{"cx": 0, "cy": 0}, {"cx": 1, "cy": 1}]),
            ("Post", "Point", {"cx": 1, "cy": 0}),
            ("Mood", "LocalEnum.Mood", "Angry"),
            ("friend", "EntityRef", {"entityIid": "b"}),
            ("foe", "EntityRef", {"entityIid": "in another level"}),
            ("unset", "Int", None),
        )
    ]
    orc = {"__identifier": "Orc", "defUid": 3, "px": [16, 16], "width": 16, "height": 16}
    orcs = [orc | {"iid": "a", "__pivot": [0.5, 1], "fieldInstances": fields}, orc | {"iid": "b", "__pivot": [0, 0]}]
    kinds = {"beat": "route", "post": "point", "friend": "entity", "foe": "entity"}
    properties = [{"id": name, "kind": kind} for name, kind in kinds.items()]
    project = Project(properties=[*properties, {"id": "mood", "kind": "enumeration", "options": ["calm", "angry"]}])
    things = layer("Things", "Entities", entityInstances=orcs, __pxTotalOffsetX=16)
    result = imported(ldtk(tmp_path, level("One", things)), project)
    assert places(result) == {"orc": (2, 0.5), "orc_2": (2.5, 1.5)}
    wanted = {"beat": "orc_patrol", "post": (2.5, 0.5), "mood": "angry", "friend": "orc_2"}
    assert result.scenario.entities[0].values == wanted
    assert [(each.points, each.closed) for each in result.scenario.routes] == [(((1.5, 0.5), (2.5, 1.5)), True)]
    assert (result.project.types[0].color, "Orc › foe" in said(result)) == ("#aa0000", True)


def test_levels_are_chosen_across_worlds_and_separate_files(tmp_path):
    separate = write_json(tmp_path / "game/Cave.ldtkl", level("Cave", int_grid("### ...")))
    listed = level("Cave") | {"layerInstances": None, "externalRelPath": "game/Cave.ldtkl"}
    worlds = [
        {"identifier": "Up", "levels": [level("Start", int_grid("#.. ..."))]},
        {"identifier": "Down", "levels": [level("Start", int_grid("##. ...")) | {"iid": "other"}, listed]},
    ]
    file = ldtk(tmp_path, worlds=worlds)
    assert [drawn(imported(file, name=name)) for name in ("", "Down/Start", "cave")] == [
        "#.. ...",
        "##. ...",
        "### ...",
    ]
    assert drawn(imported(separate)) == "### ..."
    separate.unlink()
    for name, message in (
        ("Start", "Up/Start, Down/Start"),
        ("Caev", "no level 'Caev'"),
        ("Cave", "ldtkl' is missing"),
    ):
        with pytest.raises(MindbenchError, match=message):
            read_level(file, name)


def picture(file, pixels, width):
    image = Image.new("RGBA", (width, len(pixels) // width))
    image.putdata(pixels)
    image.save(file)
    return file


def test_each_colour_of_a_picture_is_a_terrain_type(tmp_path):
    file = picture(tmp_path / "map.PNG", [(0, 0, 0, 255), WHITE, (9, 9, 9, 0), RED, GREEN, GREEN], 3)
    result = imported(file, Project(terrain_types=[{"id": "forest", "color": "#05f505"}]))
    assert (drawn(result), result.tile_counts) == ("#.. cff", {"colour_ff0000": 1, "forest": 2, "wall": 1})


def test_a_large_picture_of_squares_is_read_by_its_squares_and_others_are_refused(tmp_path):
    small = Image.open(picture(tmp_path / "map.png", [(0, 0, 0, 255), WHITE, WHITE], 3))
    small.resize((1200, 400), Image.Resampling.NEAREST).save(tmp_path / "squares.png")
    small.resize((900, 2), Image.Resampling.BILINEAR).save(tmp_path / "smooth.png")
    Image.new("1", (1100, 1)).save(tmp_path / "wide.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "squares.png").read_bytes()[:200])
    assert drawn(imported(tmp_path / "squares.png")) == "#.."
    for name, message in (("smooth", "colours"), ("wide", "1,100 × 1 tiles"), ("cut", "cut off")):
        with pytest.raises(MindbenchError, match=message):
            read_level(tmp_path / f"{name}.png")


def test_art_is_drawn_with_its_flips_and_a_missing_image_loses_only_itself(tmp_path):
    picture(tmp_path / "set.png", [RED, GREEN, BLUE, WHITE], 2)
    picture(tmp_path / "tall.png", [GREEN] * 8, 2)
    sheet = '<tileset firstgid="{}" tilewidth="2" tileheight="2" columns="1"><image source="{}"/></tileset>'.format
    tall = '<tileset firstgid="9"><tile id="3"><image source="tall.png" width="2" height="4"/></tile></tileset>'
    gids = f"1,{1 | 1 << 31},{1 | 1 << 29},0, 5,0,0,12"
    layers = tile_layer(".... ....", data=f'<data encoding="csv">{gids}</data>') + tile_layer(
        "#### ####", "Hidden", 'visible="0"'
    )
    file = tmx(
        tmp_path / "a.tmx", sheet(1, "SET.png"), sheet(5, "gone.png"), tall, layers, height=2, tilewidth=2, tileheight=2
    )
    *_, art = draw_art(read_level(file))
    assert [art.image.getpixel((x, 0)) for x in range(8)] == [RED, GREEN, GREEN, RED, RED, BLUE, GREEN, GREEN]
    assert (art.image.getpixel((0, 2))[3], len(art.troubles), "gone.png" in art.troubles[0]) == (0, 1, True)


def test_ldtk_art_has_its_top_layer_last(tmp_path):
    picture(tmp_path / "set.png", ([RED] * 8 + [GREEN] * 8 + [BLUE] * 16) * 16, 32)
    sheet = {"__tilesetDefUid": 5, "__tilesetRelPath": "set.png"}
    top = layer("Top", "Tiles", gridTiles=[{"px": [0, 0], "src": [0, 0], "f": 1}], **sheet)
    floor = layer("Floor", "Tiles", gridTiles=[{"px": [x, 0], "src": [16, 0]} for x in (0, 16)], **sheet)
    *_, art = draw_art(read_level(ldtk(tmp_path, level("One", top, floor))))
    assert [art.image.getpixel((x, 0)) for x in (0, 8, 16)] == [GREEN, RED, BLUE]


@pytest.mark.skipif(not REAL_LEVELS.is_dir(), reason="Other people's levels are not kept in this repository.")
def test_real_levels_import_with_the_counts_that_plain_parsing_gives():
    counted = 0
    for name, facts in json.loads((REAL_LEVELS / "facts.json").read_text(encoding="utf-8")).items():
        if not name.startswith(("tiled/", "ldtk/")):
            continue
        for each in facts.get("levels", [facts]):
            file = REAL_LEVELS / name
            title = each.get("name", "")
            result = imported(file, name=title)
            assert [problem for problem in find_problems(result.project) if problem.severity == "error"] == []
            wanted = sum(layer.get("objects", 0) - layer.get("shapes", {}).get("text", 0) for layer in each["layers"])
            # A route is an object in Tiled, but only a field of one in LDtk.
            routes = len(result.scenario.routes) if name.startswith("tiled/") else 0
            assert len(result.scenario.entities) + routes == wanted, name
            for filled in (layer for layer in each["layers"] if "non_empty" in layer):
                counts = imported(file, name=title, terrain={f"layer:{filled['name']}": "wall"}).tile_counts
                assert counts == {"wall": filled["non_empty"]}, (name, filled["name"])
                counted += 1
    assert counted > 50


def test_half_a_character_in_a_name_can_still_be_saved(tmp_path):
    result = imported(ldtk(tmp_path, level("One\ud800", int_grid("#.. ..."))))
    assert loads(dumps(result.project).encode().decode()).scenarios[0].name == "One?"
