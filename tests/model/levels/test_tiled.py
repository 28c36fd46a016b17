import base64
import gzip
import os
import struct
import zlib

import pytest

from model.errors import MindbenchError
from model.formats.levels.reading import read_level
from model.formats.levels.tiled_tiles import zstd
from model.schema.project import Project
from tests.building import number
from tests.levels import drawn, imported, numbers, objects, places, point, said, tile_layer, tmx, write_json

ROOM = "###. #... ...#"
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
SOLID = '<tile id="{}"><properties><property name="collides" type="bool" value="{}"/></properties></tile>'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "room.tmx"


def packed(gids, compression=""):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def base64_layer(text, compression):
    return tile_layer(ROOM, data=f'<data encoding="base64" compression="{compression}">\n {text}\n</data>')


@pytest.mark.parametrize("compression", PACKERS)
def test_every_compression_reads_alike_as_xml_and_as_json(file, compression):
    text = packed(numbers(ROOM), compression)
    layer = {"type": "tilelayer", "name": "Walls", "encoding": "base64", "compression": compression, "data": text}
    as_json = {"width": 4, "height": 3, "tilewidth": 8, "tileheight": 8, "layers": [layer]}
    assert drawn(imported(tmx(file, base64_layer(text, compression)))) == ROOM
    assert drawn(imported(write_json(file.with_suffix(".tmj"), as_json))) == ROOM


def test_tiles_as_elements_in_an_old_file_with_a_doctype(file):
    tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in numbers(ROOM))
    text = tmx(file, tile_layer(ROOM, data=f"<data>{tiles}</data>")).read_text(encoding="utf-8")
    file.write_text(text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd">\n<map'), encoding="utf-16")
    assert drawn(imported(file)) == ROOM


def test_a_property_is_found_through_flips_gaps_and_a_path_written_on_windows(file):
    (file.parent / "Sets").mkdir()
    tiles = SOLID.format(0, "false") + SOLID.format(7, "true")
    (file.parent / "Sets/Stone.tsx").write_text(f'<tileset tilecount="2">{tiles}</tileset>', encoding="utf-8")
    gids = [1, 10, 17, 17 | 1 << 31, 17 | 1 << 30, 17 | 1 << 29, 17 | 1 << 28, 8, 0, 0, 0, 0]
    layer = tile_layer(ROOM, "Ground", data=f'<data encoding="base64">{packed(gids)}</data>')
    tmx(file, '<tileset firstgid="1"/><tileset firstgid="10" source="sets\\STONE.tsx"/>', layer)
    assert drawn(imported(file)) == "..## ###. ...."


def test_groups_pass_on_their_offsets_and_a_hidden_layer_still_counts(file):
    inner = tile_layer("#..# .... ....", "Collision", 'visible="0" offsety="16"') + objects(point(1, "Rat", 1, 1))
    result = imported(tmx(file, f'<group name="A" offsetx="16"><group name="B">{inner}</group></group>'))
    assert (drawn(result), places(result)) == (".... .#.. ....", {"rat": (2, 1)})
    assert "offset puts off the map: 1" in said(result)


def test_an_upper_layer_covers_a_lower_one(file):
    tmx(file, tile_layer("~~~~ ~~~~ ....", "Water"), tile_layer(".#.. .#.. ....", "Bridge"), tile_layer("#... " * 3))
    assert drawn(imported(file)) == "#~~~ #~~~ #..."
    assert drawn(imported(file, terrain={"layer:Water": "water", "layer:Bridge": None})) == "~.~~ ~.~~ ...."


def chunks(*corners):
    members = "".join(f'<chunk x="{x}" y="{y}" width="2" height="2">0,0,0,1</chunk>' for x, y in corners)
    return tile_layer(ROOM, data=f'<data encoding="csv">{members}</data>')


def test_an_infinite_map_reaches_as_far_as_its_tiles_and_objects(file):
    empty = tile_layer(ROOM, "Empty", data='<data encoding="csv"/>')
    result = imported(tmx(file, empty, chunks((-4, -2), (-2, 0)), objects(point(1, "Rat", 0.5, -0.5)), infinite=1))
    assert (drawn(result), places(result)) == ("#... .... ..#.", {"rat": (3.5, 0.5)})


def test_an_entity_stands_at_the_middle_of_its_object_however_that_is_anchored_and_turned(file):
    box = 'x="32" y="32" width="32" height="16"'
    tmx(
        file,
        '<tileset firstgid="1"><tile id="0" type="Crate"/></tileset><tileset firstgid="9" objectalignment="topright"/>',
        objects(
            f'<object id="1" name="box" {box}/><object id="2" name="turned" {box} rotation="90"/>',
            f'<object id="3" gid="{1 | 1 << 31}" {box}/><object id="4" name="swung" gid="1" {box} rotation="-90"/>',
            f'<object id="5" class="Hung" gid="9" {box}/><object id="6" {box}><text>Hello</text></object>',
        ),
    )
    result = imported(file, tile_size=2)
    assert places(result) == {"box": (6, 5), "turned": (3, 6), "crate": (6, 3), "swung": (3, 2), "hung": (2, 5)}
    assert [(each.type, each.heading) for each in result.scenario.entities] == [
        (None, 0),
        (None, 90),
        ("crate", 0),
        ("crate", 270),
        ("hung", 0),
    ]
    assert "Text objects" in said(result)


def test_tiles_that_are_not_square_are_stretched_and_objects_stay_on_theirs(file):
    result = imported(tmx(file, tile_layer(ROOM), objects(point(1, "Rat", 1.5, 0.75)), tileheight=8))
    assert (drawn(result), places(result), "16 × 8" in said(result)) == (ROOM, {"rat": (1.5, 1.5)}, True)


def test_a_template_has_its_own_tileset_and_gives_way_to_the_object(file):
    health = '<property name="{}" type="int" value="{}"/>'.format
    (file.parent / "t").mkdir()
    tile = f'<tile id="2" type="Orc"><properties>{health("a", 1)}{health("b", 1)}{health("c", 1)}</properties></tile>'
    (file.parent / "t/orcs.tsx").write_text(f"<tileset>{tile}</tileset>", encoding="utf-8")
    given = {"gid": 3, "width": 16, "height": 16, "properties": [{"name": name, "value": 2} for name in "bc"]}
    write_json(file.parent / "t/orc.tj", {"tileset": {"firstgid": 1, "source": "orcs.tsx"}, "object": given})
    orc = f'<object id="1" template="t/orc.tj" x="16" y="32"><properties>{health("c", 3)}</properties></object>'
    tmx(file, '<tileset firstgid="1"><tile id="2" type="Wrong"/></tileset>', objects(orc))
    (entity,) = imported(file, Project(properties=[*map(number, "abc")])).scenario.entities
    assert (entity.type, entity.position, entity.values) == ("orc", (1.5, 1.5), {"a": 1, "b": 2, "c": 3})


def test_properties_are_matched_by_name_and_the_rest_are_reported(file):
    project = Project(
        properties=[
            *map(number, ("max_health", "armor", "ammo", "loot")),
            {"id": "mood", "kind": "enumeration", "options": ["calm", "very angry"]},
            {"id": "is_boss", "kind": "boolean"},
            {"id": "leader", "kind": "entity"},
            {"id": "beat", "kind": "route"},
        ],
        types=[{"id": "guard"}],
        archetypes=[{"id": "watch", "name": "Guards"}],
        factions=[{"id": "red"}, {"id": "blue"}],
    )
    nested = (
        '<property name="stats" type="class"><properties><property name="armor" type="int" value="4"/></properties>'
        '</property><property name="loot" type="list"><item type="int" value="1"/></property></properties>'
    )
    values = {"maxHealth": ("int", 70), "Mood": "VeryAngry", "isBoss": ("bool", "true"), "ammo": "1,5", "hat": "tall"}
    first = point(1, "RedGuard", 1, 1, "Ann", leader=("object", 2), path=("object", 3), **values)
    line = '<object id="3" name="Beat" x="16" y="16" rotation="90"><polyline points="0,0 16,0 16,-32"/></object>'
    result = imported(
        tmx(file, objects(first.replace("</properties>", nested), point(2, "guard_spawn", 2, 2, team="Blue"), line)),
        project,
    )
    ann, other = result.scenario.entities
    assert [(each.type, each.archetype, each.faction) for each in (ann, other)] == [
        ("guard", "watch", "red"),
        ("guard", "watch", "blue"),
    ]
    wanted = {"max_health": 70, "mood": "very angry", "is_boss": True, "armor": 4, "leader": other.id, "beat": "beat"}
    assert ann.values == wanted
    assert [(each.points, each.closed) for each in result.scenario.routes] == [(((1, 1), (1, 2), (3, 2)), False)]
    assert all(words in said(result) for words in ("called: hat", "'1,5' is not a number", "loot: It is a list"))


def test_shapes_on_a_collision_layer_become_walls_however_thin(file):
    shapes = objects(
        '<object id="1" x="0" y="0" width="32" height="16"/><object id="2" x="66" y="0" width="3" height="48"/>',
        '<object id="3" x="8" y="40"><polyline points="0,0 32,0"/></object>',
        name="Collisions",
    )
    torch = '<object id="4" type="WallTorch" x="16" y="16" width="16" height="16"/>'
    result = imported(tmx(file, shapes, objects(torch), width=5))
    assert (drawn(result), list(places(result)), result.scenario.routes) == ("##..# ....# ###.#", ["wall_torch"], ())


@pytest.mark.parametrize(
    ("part", "attributes", "message"),
    [
        *(("", {"orientation": each}, f"orientation is {each}") for each in ("isometric", "hexagonal", "staggered")),
        ("", {"width": 5000}, "5,000 × 3 tiles"),
        ("", {"tilewidth": 0}, "tilewidth: It should be greater than 0"),
        ('<tileset firstgid="1" source="gone.tsx"/>', {}, "tileset 'gone.tsx' is missing"),
        ('<tileset firstgid="1" source="room.tmx"/>', {}, "as a tileset, but it is not one"),
        (objects('<object template="gone.tx"/>'), {}, "template 'gone.tx' is missing"),
        (objects('<object name="Ann" x="1,5"/>'), {}, "'Things' › objects › 'Ann' › x: It should be a valid number"),
        (objects(point(1, "Rat", 0, 0, size=("int", "big"))), {}, "'size' is 'big'"),
        (tile_layer(ROOM, data='<data encoding="csv">1,0</data>'), {}, "'Walls' should have 4 × 3 = 12 tiles"),
        (tile_layer("#", data='<data encoding="csv">x</data>'), {}, "not a whole number"),
        (tile_layer(ROOM, data='<data encoding="hex">00</data>'), {}, "unknown encoding 'hex'"),
        (base64_layer("AAAA", "lzma"), {}, "unknown compression 'lzma'"),
        (base64_layer("AAAA", "zstd"), {}, "damaged zstd|cut off"),
        (base64_layer(packed(numbers(ROOM), "zlib")[:-8], "zlib"), {}, "cut off"),
        *((base64_layer(packed([0] * 99_999, each), each), {}, "unpacks to more") for each in ("gzip", "zstd")),
        ('<layer width="90000" height="90000"><data encoding="base64">AAAA</data></layer>', {}, "tiles in all"),
        (chunks((0, 0), (2_000_000, 0)), {"infinite": 1}, "2,000,001 × 1 tiles"),
        ("<group>" * 100 + "</group>" * 100, {}, "nests more than"),
        ("\n<<<<<<< HEAD\n", {}, "merge-conflict markers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(file, part, attributes, message):
    with pytest.raises(MindbenchError, match=message):
        read_level(tmx(file, part, **attributes))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<map width="4"><layer', "cut off"),
        ('{"layers": [{"data": [1, 2', "cut off"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>', "XML entities"),
        ("<tileset/>", "tileset, not a map"),
        ('{"format": 2}', "Mindbench project"),
        ("hello", "neither XML nor"),
        ("", "empty"),
    ],
)
def test_a_file_that_is_no_whole_map_is_named_as_what_it_is(file, text, message):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(MindbenchError, match=message):
        read_level(file)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes in folders here.")
def test_a_pipe_is_not_waited_on(file):
    os.mkfifo(file.with_name("pipe.tsx"))
    with pytest.raises(MindbenchError, match="a device or a pipe"):
        read_level(tmx(file, '<tileset firstgid="1" source="pipe.tsx"/>'))


def test_a_path_that_reads_as_a_network_share_is_not_followed(file):
    # With two slashes in front, the test's own folder is spelt as a server and a share would be.
    file.with_name("set.tsx").write_text("<tileset/>", encoding="utf-8")
    if file.drive:
        pytest.skip("Here such a path would really name a server.")
    with pytest.raises(MindbenchError, match="network share"):
        read_level(tmx(file, f'<tileset firstgid="1" source="/{file.with_name("set.tsx")}"/>'))
