"""The parts of Tiled's files that are read, in the shape of its JSON. Its XML is put into that shape first."""

from pathlib import Path
from typing import Annotated, Any, TypeAlias
from xml.etree.ElementTree import Element

from pydantic import AliasChoices, BeforeValidator, Field

from model.formats.files import FileError
from model.formats.levels.documents import Count, Name, Pixels, Shape, Side

_MAX_DEPTH = 64
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
# Tiled 1.9 wrote "class" where earlier and later versions write "type".
_CLASS = AliasChoices("class", "type")


def _listed_by(key: str, value_key: str | None = None) -> BeforeValidator:
    """Before version 1.2, Tiled wrote some lists as objects."""

    def listed(given: Any) -> Any:
        if not isinstance(given, dict):
            return given or []
        if value_key:
            return [{key: name, value_key: member} for name, member in given.items()]
        return [{key: name, **member} if isinstance(member, dict) else member for name, member in given.items()]

    return BeforeValidator(listed)


class Property(Shape):
    name: Name = ""
    type: str = ""
    value: Any = None


Properties: TypeAlias = Annotated[list[Property], _listed_by("name", "value")]


class Corner(Shape):
    x: Pixels = 0
    y: Pixels = 0


class MapObject(Shape):
    id: Count = 0
    name: Name = ""
    object_class: Name = Field(default="", validation_alias=_CLASS)
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Count = 0
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Corner] | None = None
    polyline: list[Corner] | None = None
    text: Any = None
    properties: Properties = Field(default_factory=list)


class Chunk(Shape):
    x: int = Field(default=0, gt=-(2**31), lt=2**31)
    y: int = Field(default=0, gt=-(2**31), lt=2**31)
    width: Count
    height: Count
    data: Any = None


class Layer(Shape):
    type: str
    name: Name = ""
    layer_class: Name = Field(default="", validation_alias="class")
    visible: bool = True
    opacity: Pixels = 1
    offsetx: Pixels = 0
    offsety: Pixels = 0
    properties: Properties = Field(default_factory=list)
    width: Count = 0
    height: Count = 0
    encoding: str = ""
    compression: str = ""
    data: Any = None
    chunks: list[Chunk] | None = None
    objects: list[MapObject] = Field(default_factory=list)
    layers: list["Layer"] = Field(default_factory=list)
    image: str = ""
    transparentcolor: str | None = None


class Shapes(Shape):
    objects: list[Any] = Field(default_factory=list)


class Tile(Shape):
    id: Count
    tile_class: Name = Field(default="", validation_alias=_CLASS)
    properties: Properties = Field(default_factory=list)
    objectgroup: Shapes | None = None
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0


class Tileset(Shape):
    firstgid: Count = 1
    source: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    spacing: Count = 0
    margin: Count = 0
    columns: Count = 0
    image: str = ""
    imagewidth: Count = 0
    transparentcolor: str | None = None
    objectalignment: str = ""
    tilerendersize: str = "tile"
    tileoffset: Corner | None = None
    tiles: Annotated[list[Tile], _listed_by("id")] = Field(default_factory=list)
    tileproperties: dict[int, Properties] = Field(default_factory=dict)


class Template(Shape):
    tileset: Tileset | None = None
    object: MapObject


class TiledMap(Shape):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Count
    height: Count
    tilewidth: Side
    tileheight: Side
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[Layer]
    properties: Properties = Field(default_factory=list)


def as_json(document: Element | dict[str, Any], file: Path) -> dict[str, Any]:
    """A map, a tileset or a template. Its "type" says which."""
    if isinstance(document, dict):
        return document
    return {**_converted(document, file, 0), "type": document.tag}


def _converted(element: Element, file: Path, depth: int) -> dict[str, Any]:
    if depth > _MAX_DEPTH:
        raise FileError(file, f"The XML nests more than {_MAX_DEPTH} deep. Use fewer groups within groups.")
    data: dict[str, Any] = dict(element.attrib)
    if element.tag == "map":
        data["layers"] = []
    for child in element:
        if child.tag == "data":
            data |= _tile_data(child)
        elif child.tag == "image":
            data["image"] = child.get("source", "")
            data["imagewidth"] = child.get("width", 0)
            data["imageheight"] = child.get("height", 0)
            data["transparentcolor"] = child.get("trans")
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            data[child.tag] = [{"x": x, "y": y} for x, _comma, y in pairs]
        elif child.tag in ("ellipse", "capsule", "text"):
            data[child.tag] = True
        else:
            _add_part(data, element.tag, child, _converted(child, file, depth + 1))
    return data


def _add_part(data: dict[str, Any], holder: str, child: Element, part: dict[str, Any]) -> None:
    if child.tag == "properties":
        data["properties"] = part.get("properties", [])
    elif child.tag == "property":
        # Text of several lines stands inside the element, and so do the members of a class or a list.
        part.setdefault("value", child.text or "")
        if part.get("type") == "class":
            part["value"] = part.get("properties", [])
        data.setdefault("properties", []).append(part)
    elif child.tag in _LAYER_TYPES and holder in ("map", "group"):
        data.setdefault("layers", []).append({**part, "type": _LAYER_TYPES[child.tag]})
    elif child.tag in ("tileset", "tile", "object") and holder != "template":
        members = data.setdefault(f"{child.tag}s", [])
        if isinstance(members, list):
            members.append(part)
    elif child.tag in ("tileset", "object", "objectgroup", "tileoffset"):
        data[child.tag] = part


def _tile_data(element: Element) -> dict[str, Any]:
    def contents(holder: Element) -> str | list[str]:
        if element.get("encoding"):
            return holder.text or ""
        return [tile.get("gid", "0") for tile in holder.findall("tile")]

    chunks = [{**chunk.attrib, "data": contents(chunk)} for chunk in element.findall("chunk")]
    return {**element.attrib, "data": contents(element), "chunks": chunks or None}
