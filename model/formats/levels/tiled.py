"""Reading a Tiled map, with the tilesets and templates that it names."""

import cmath
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from model.formats.files import FileError
from model.formats.levels.documents import checked, read_document
from model.formats.levels.level import (
    Area,
    ArtLayer,
    Keys,
    Level,
    LevelObject,
    LevelValue,
    Remark,
    Sprite,
    TileBudget,
    TileGrid,
    check_extent,
)
from model.formats.levels.named_files import named_file
from model.formats.levels.tiled_shapes import Layer, MapObject, Template, TiledMap, Tileset, as_json
from model.formats.levels.tiled_tiles import tile_grid
from model.formats.levels.tiled_tilesets import OpenTileset, TileKind, Tilesets, in_tiles, values_of

COLLISION_SHAPES = "tiles:with collision shapes"
_CORNERS_OF_AN_ELLIPSE = 32
_OPEN_IF_TRUE = re.compile(r"walk|passable|travers", re.IGNORECASE)


def read_tiled(data: Mapping[str, Any], file: Path) -> Level:
    orientation = data.get("orientation", "orthogonal")
    if orientation != "orthogonal":
        message = f"The map's orientation is {orientation!s:.40}. Only an orthogonal map fits our grid of squares."
        raise FileError(file, message)
    return _Reader(checked(TiledMap, data, file), file).level()


@dataclass(frozen=True)
class _Nesting:
    """A layer's place among groups, and what it takes from them."""

    names: tuple[str, ...] = ()
    offset: complex = 0j
    opacity: float = 1.0
    """0 if it is hidden."""

    def within(self, layer: Layer) -> "_Nesting":
        opacity = self.opacity * min(max(layer.opacity, 0), 1) if layer.visible else 0
        return _Nesting((*self.names, layer.name), self.offset + complex(layer.offsetx, layer.offsety), opacity)

    @property
    def title(self) -> str:
        return "/".join(self.names)

    @property
    def aliases(self) -> tuple[str, ...]:
        """The layer's own name, and those of the groups that it is in."""
        paths = ("/".join(self.names[:depth]) for depth in range(2, len(self.names)))
        return tuple(f"layer:{name}" for name in (*self.names, *paths))


class _Reader:
    def __init__(self, tiled: TiledMap, file: Path) -> None:
        self._map = tiled
        self._file = file
        self._tile = complex(tiled.tilewidth, tiled.tileheight)
        self._budget = TileBudget(file)
        self._keys = Keys()
        self._documents: dict[Path, dict[str, Any]] = {}
        self._external: dict[Path, Tileset] = {}
        self._templates: dict[str, tuple[MapObject, Tilesets]] = {}
        self._tilesets = Tilesets([self._open(each, file) for each in tiled.tilesets])
        self._grids: list[TileGrid] = []
        self._areas: list[Area] = []
        self._objects: list[LevelObject] = []
        self._art: list[ArtLayer] = []
        self._remarks: list[Remark] = []

    def level(self) -> Level:
        if not self._map.infinite:
            check_extent(self._file, self._map.width, self._map.height)
        if self._map.tilewidth != self._map.tileheight:
            message = (
                f"They are {self._map.tilewidth} × {self._map.tileheight} pixels. Ours are square, so the level is "
                "stretched to make them so."
            )
            self._remarks.append(Remark("note", "Tiles", message))
        if self._map.properties:
            names = ", ".join(each.name for each in self._map.properties)
            self._remarks.append(Remark("left_out", "The map's own properties", names))
        self._read_layers(self._map.layers, _Nesting())
        # A property that no tile of this map has can still be asked for, as when one command serves many levels.
        present = {area.source for area in self._areas}
        defined = {source: None for kind in self._tilesets.described() for source in _sources_of(kind)}
        unused = [_tile_area(source, None, []) for source in defined if source not in present]
        origin, size = self._extent()
        return Level(
            file=self._file,
            title=self._file.stem,
            origin=origin,
            size=size,
            tile_pixels=self._tile,
            areas=(*self._areas, *unused),
            objects=tuple(self._objects),
            art=tuple(self._art),
            remarks=tuple(self._remarks),
            files_read=(self._file, *self._documents),
        )

    def _extent(self) -> tuple[complex, complex]:
        """An infinite map's declared size means nothing. It reaches as far as its tiles and objects do."""
        corners = []
        if self._map.infinite:
            for grid in self._grids:
                if grid.values.size:
                    corner = complex(math.ceil(grid.corner.real - 0.5), math.ceil(grid.corner.imag - 0.5))
                    corners += [corner, corner + complex(*grid.values.shape[::-1])]
            for each in self._objects:
                tile = complex(math.floor(each.centre.real), math.floor(each.centre.imag))
                corners += [tile, tile + 1 + 1j, *each.outline]
        corners = corners or [0j, complex(max(self._map.width, 1), max(self._map.height, 1))]
        xs = [corner.real for corner in corners]
        ys = [corner.imag for corner in corners]
        origin = complex(math.floor(min(xs)), math.floor(min(ys)))
        size = complex(math.ceil(max(xs)), math.ceil(max(ys))) - origin
        check_extent(self._file, size.real, size.imag)
        return origin, size

    def _document(self, holder: Path, written: str, noun: str) -> tuple[Path, dict[str, Any]]:
        file = named_file(holder, written, noun)
        if file not in self._documents:
            self._documents[file] = as_json(read_document(file), file)
        if self._documents[file].get("type", noun) != noun:
            raise FileError(file, f"{holder.name} names this as a {noun}, but it is not one.")
        return file, self._documents[file]

    def _open(self, tileset: Tileset, holder: Path) -> OpenTileset:
        if not tileset.source:
            return OpenTileset(tileset.firstgid, tileset, holder)
        file, data = self._document(holder, tileset.source, "tileset")
        if file not in self._external:
            self._external[file] = checked(Tileset, data, file)
        return OpenTileset(tileset.firstgid, self._external[file], file)

    def _template(self, written: str) -> tuple[MapObject, Tilesets]:
        if written not in self._templates:
            file, data = self._document(self._file, written, "template")
            template = checked(Template, data, file)
            tilesets = [self._open(template.tileset, file)] if template.tileset else []
            self._templates[written] = template.object, Tilesets(tilesets)
        return self._templates[written]

    def _read_layers(self, layers: list[Layer], outer: _Nesting) -> None:
        for layer in layers:
            nesting = outer.within(layer)
            if layer.type == "group":
                self._read_layers(layer.layers, nesting)
            elif layer.type == "tilelayer":
                self._read_tiles(layer, nesting)
            elif layer.type == "objectgroup":
                self._read_objects(layer, nesting)
            elif layer.type == "imagelayer":
                self._read_image(layer, nesting)
            else:
                message = f"Its type, '{layer.type}', is unknown."
                self._remarks.append(Remark("left_out", f"Layer '{nesting.title}'", message))

    def _read_image(self, layer: Layer, nesting: _Nesting) -> None:
        self._remarks.append(Remark("left_out", f"Layer '{nesting.title}'", "It is an image, so it is only art."))
        if layer.image and nesting.opacity:
            sprite = Sprite(holder=self._file, image=layer.image, see_through=layer.transparentcolor)
            stamp = (1, in_tiles(nesting.offset, self._tile))
            self._art.append(ArtLayer(sprites={1: sprite}, stamps=(stamp,), opacity=nesting.opacity))

    def _read_tiles(self, layer: Layer, nesting: _Nesting) -> None:
        sized = layer.model_copy(
            update={"width": layer.width or self._map.width, "height": layer.height or self._map.height}
        )
        grid = tile_grid(sized, self._map.infinite, self._budget, self._file)
        grid = replace(grid, corner=grid.corner + in_tiles(nesting.offset, self._tile))
        self._grids.append(grid)
        kinds = {gid: kind for gid in grid.counts if (kind := self._tilesets.kind(gid))}
        numbers_by_source = {source: list(grid.counts) for source in self._layer_sources(layer)}
        for gid, kind in kinds.items():
            for source in _sources_of(kind):
                numbers_by_source.setdefault(source, []).append(gid)
        self._areas.append(replace(_layer_area(layer, nesting), grid=grid, numbers=tuple(grid.counts)))
        self._areas += [_tile_area(source, grid, numbers) for source, numbers in numbers_by_source.items()]
        if nesting.opacity:
            sprites = {gid: sprite for gid, kind in kinds.items() if (sprite := kind.sprite(gid, self._tile))}
            self._art.append(ArtLayer(sprites=sprites, grid=grid, opacity=nesting.opacity))

    def _layer_sources(self, layer: Layer) -> list[str]:
        """A property of a layer holds for all that is on it."""
        return list(_property_sources(values_of(layer.properties, self._file)))

    def _read_objects(self, layer: Layer, nesting: _Nesting) -> None:
        found = []
        texts = 0
        for given in layer.objects:
            whole, kind = self._with_template(given)
            if whole.text is None:
                found.append(self._object(whole, kind, nesting))
            else:
                texts += 1
        if texts:
            message = f"Text objects are not imported, and it has {texts:,}."
            self._remarks.append(Remark("left_out", f"Layer '{nesting.title}'", message))
        self._objects += found
        shapes = [each for each in found if each.outline]
        self._areas.append(replace(_layer_area(layer, nesting), objects=tuple(shapes)))
        for source in self._layer_sources(layer):
            self._areas.append(replace(_tile_area(source, None, []), objects=tuple(shapes)))
        by_class: dict[str, list[LevelObject]] = {}
        for each in shapes:
            if each.has_class:
                by_class.setdefault(each.object_class, []).append(each)
        self._areas += [Area(source=f"class:{name}", clues=(name,), objects=(*of,)) for name, of in by_class.items()]

    def _with_template(self, given: MapObject) -> tuple[MapObject, TileKind | None]:
        """What an object sets itself comes before what its template does."""
        if not given.template:
            return given, self._tilesets.kind(given.gid)
        template, tilesets = self._template(given.template)
        own = {name: getattr(given, name) for name in ("id", "x", "y", *given.model_fields_set)}
        own["properties"] = [*template.properties, *given.properties]
        own["object_class"] = given.object_class or template.object_class
        kind = self._tilesets.kind(given.gid) if given.gid else tilesets.kind(template.gid)
        return template.model_copy(update=own), kind

    def _object(self, given: MapObject, kind: TileKind | None, nesting: _Nesting) -> LevelObject:
        size = complex(given.width, given.height)
        corner = 0j
        object_class = given.object_class
        values = values_of(given.properties, self._file)
        if given.gid:
            size = size or (kind.pixels if kind else self._tile)
            anchor = kind.anchor if kind else 1j
            corner = -complex(anchor.real * size.real, anchor.imag * size.imag)
        if kind:
            corner += kind.drawing_offset
            values = kind.values | values
        if kind and kind.tile:
            object_class = object_class or kind.tile.tile_class
        position = complex(given.x, given.y) + nesting.offset
        turn = cmath.rect(1, math.radians(given.rotation))

        def placed(point: complex) -> complex:
            # Rounded, so that a quarter turn leaves a corner on the grid.
            tiles = in_tiles(position + point * turn, self._tile)
            return complex(round(tiles.real, 9), round(tiles.imag, 9))

        line = given.polygon or given.polyline
        if line:
            outline = [complex(point.x, point.y) for point in line]
            centre = sum(outline) / len(outline)
        else:
            outline = [corner + point for point in _outline(given, size)]
            centre = corner + size / 2
        stand_in = "" if line else re.sub(r"[\W_]*\d+$", "", given.name[:200])
        return LevelObject(
            key=self._keys.unique(str(given.id or f"{nesting.title}/{given.name}")),
            name=given.name,
            object_class=object_class or stand_in or nesting.names[-1] or "Object",
            has_class=bool(object_class),
            centre=placed(centre),
            size=in_tiles(size, self._tile),
            rotation=given.rotation,
            outline=tuple(map(placed, outline)),
            is_path=bool(line),
            is_closed=bool(given.polygon),
            properties=values,
        )


def _outline(given: MapObject, size: complex) -> list[complex]:
    """Of a rectangle, an ellipse or a capsule, from its top left corner."""
    if not (size.real and size.imag):
        return []
    if not (given.ellipse or given.capsule):
        return [0j, complex(size.real), size, size.imag * 1j]
    radii = size / 2 if given.ellipse else min(size.real, size.imag) / 2 * (1 + 1j)
    straight = size / 2 - radii
    ways = (cmath.rect(1, math.tau * (step + 0.5) / _CORNERS_OF_AN_ELLIPSE) for step in range(_CORNERS_OF_AN_ELLIPSE))
    return [
        size / 2
        + complex(way.real * radii.real, way.imag * radii.imag)
        + complex(math.copysign(straight.real, way.real), math.copysign(straight.imag, way.imag))
        for way in ways
    ]


def _layer_area(layer: Layer, nesting: _Nesting) -> Area:
    clues = (layer.name, layer.layer_class, *reversed(nesting.names[:-1]))
    return Area(source=f"layer:{nesting.title}", aliases=nesting.aliases, clues=tuple(filter(None, clues)))


def _tile_area(source: str, grid: TileGrid | None, numbers: list[int]) -> Area:
    name, has_value, value = source.partition(":")[2].partition("=")
    clue = value or name
    if value == "false":
        clue = "impassable"
    return Area(
        source=source,
        aliases=(f"property:{name}", f"value:{value}") if has_value and value != "false" else (),
        clues=() if source == COLLISION_SHAPES else (clue,),
        grid=grid,
        numbers=tuple(dict.fromkeys(numbers)),
    )


def _sources_of(kind: TileKind) -> Iterator[str]:
    if tile := kind.tile:
        if tile.objectgroup and tile.objectgroup.objects:
            yield COLLISION_SHAPES
        if tile.tile_class:
            yield f"class:{tile.tile_class}"
        yield from _property_sources(kind.values)


def _property_sources(values: Mapping[str, LevelValue]) -> Iterator[str]:
    for name, value in values.items():
        text = f"{value:g}" if isinstance(value, float) else value
        # Before properties had types, yes and no were written as text.
        if value is False or str(text).lower() in ("false", "no", "0"):
            if _OPEN_IF_TRUE.match(name.removeprefix("is").removeprefix("can").lstrip("_ ")):
                yield f"property:{name}=false"
        elif value is True or str(text).lower() in ("true", "yes", "1", ""):
            yield f"property:{name}"
        elif isinstance(text, str):
            yield f"property:{name}={text}"
