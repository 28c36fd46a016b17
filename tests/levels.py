"""Short ways to write small levels, and to import them."""

import json
from dataclasses import replace

from model.formats.levels.importer import first_plan, import_level, scenario_for
from model.formats.levels.reading import read_level
from model.schema.paths import changed
from model.schema.project import Project


def numbers(picture):
    """A wall is 1, water is 2, and a full stop is empty."""
    return [".#~".index(each) for each in "".join(picture.split())]


def tile_layer(picture, name="Walls", attributes="", data=None):
    rows = picture.split()
    data = data or f'<data encoding="csv">{",".join(map(str, numbers(picture)))}</data>'
    return f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {attributes}>{data}</layer>'


def objects(*members, name="Things", attributes=""):
    return f'<objectgroup name="{name}" {attributes}>{"".join(members)}</objectgroup>'


def point(number, kind, x, y, name="", **values):
    """At a place in tiles. A value is text, or a type and text."""
    typed = {key: value if isinstance(value, tuple) else ("string", value) for key, value in values.items()}
    listed = "".join(f'<property name="{key}" type="{of}" value="{value}"/>' for key, (of, value) in typed.items())
    return (
        f'<object id="{number}" name="{name}" type="{kind}" x="{x * 16}" y="{y * 16}">'
        f"<properties>{listed}</properties><point/></object>"
    )


def tmx(file, *parts, **attributes):
    given = {"orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, **attributes}
    head = " ".join(f'{key}="{value}"' for key, value in given.items())
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>\n{"".join(parts)}\n</map>\n', "utf-8")
    return file


def write_json(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(data), encoding="utf-8")
    return file


def imported(file, project=None, name="", tile_size=None, **mapping):
    project = project or Project()
    level = read_level(file, name)
    plan = first_plan(project, level, scenario_for(project, level))
    plan = replace(plan, link=changed(plan.link, **mapping), tile_size=tile_size or plan.tile_size)
    return import_level(project, plan)


def drawn(result):
    """The terrain, as a level's picture is written here. Any other type is its first letter."""
    marks = {"wall": "#", "water": "~"}
    legend = {ord(symbol): marks.get(type_id, type_id[0]) for symbol, type_id in result.terrain.legend.items()}
    return " ".join(result.terrain.rows).translate(legend)


def places(result):
    return {entity.id: entity.position for entity in result.scenario.entities}


def said(result):
    return "\n".join(f"{remark.place}: {remark.message}" for remark in result.report)
