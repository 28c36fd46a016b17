"""What Tiled's tile numbers stand for, and its custom properties."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from model.formats.files import FileError
from model.formats.levels.documents import checked
from model.formats.levels.level import LevelValue, Link, Sprite, tidy
from model.formats.levels.tiled_shapes import Property, Tile, Tileset

_FLIPS_ACROSS = 1 << 31
_FLIPS_DOWN = 1 << 30
_SWAPS_AXES = 1 << 29
_ID_BITS = (1 << 28) - 1
"""The bit above these turns a hexagon, and may be left set on any map."""
_MAX_CLASS_DEPTH = 32
_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def values_of(properties: Sequence[Property], file: Path, depth: int = 0) -> dict[str, LevelValue]:
    """A member of a class is named after its holder, as in stats.health."""
    found: dict[str, LevelValue] = {}
    for each in properties:
        if each.type == "class" or isinstance(each.value, dict):
            if depth == _MAX_CLASS_DEPTH:
                raise FileError(file, f"The property '{each.name}' nests more than {_MAX_CLASS_DEPTH} deep.")
            members = values_of([checked(Property, member, file) for member in _members(each.value)], file, depth + 1)
            found |= {f"{each.name}.{name}": value for name, value in members.items()}
        elif each.value is not None and (value := _value(each, file)) is not None:
            found[each.name] = value
    return found


def _members(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [{"name": name, "value": member} for name, member in value.items()]
    return value if isinstance(value, list) else []


def _value(given: Property, file: Path) -> LevelValue | None:
    if given.type == "list" or isinstance(given.value, list):
        return []
    try:
        if given.type == "bool" or isinstance(given.value, bool):
            return _FLAGS[str(given.value).strip().lower() or "false"]
        if given.type == "object":
            return Link(str(number)) if (number := int(given.value or 0)) else None
        if given.type in ("int", "float") or not isinstance(given.value, str):
            return amount if math.isfinite(amount := float(given.value or 0)) else str(amount)
    except (KeyError, ValueError, OverflowError):
        message = f"The property '{given.name}' is {given.value!r:.40}, which does not fit its type, {given.type}."
        raise FileError(file, message) from None
    return tidy(given.value)


@dataclass(frozen=True, eq=False)
class OpenTileset:
    """A tileset, with the file that its images are named from."""

    first: int
    shape: Tileset
    file: Path

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        found = {tile.id: tile for tile in self.shape.tiles}
        for number, properties in self.shape.tileproperties.items():
            tile = found.get(number) or Tile.model_construct(id=number)
            found[number] = tile.model_copy(update={"properties": properties})
        return found


@dataclass(frozen=True)
class TileKind:
    """One tile of a tileset."""

    tileset: OpenTileset
    number: int

    @property
    def tile(self) -> Tile | None:
        return self.tileset.tiles.get(self.number)

    @property
    def values(self) -> dict[str, LevelValue]:
        return values_of(self.tile.properties, self.tileset.file) if self.tile else {}

    @property
    def pixels(self) -> complex:
        shape = self.tileset.shape
        if (tile := self.tile) and tile.image:
            width = tile.width or tile.imagewidth or shape.tilewidth
            return complex(width, tile.height or tile.imageheight or shape.tileheight)
        return complex(shape.tilewidth, shape.tileheight)

    @property
    def drawing_offset(self) -> complex:
        offset = self.tileset.shape.tileoffset
        return complex(offset.x, offset.y) if offset else 0j

    @property
    def anchor(self) -> complex:
        """The point of a tile object that its position gives, as a share of its size."""
        alignment = self.tileset.shape.objectalignment
        if alignment in ("", "unspecified"):
            return 1j
        across = 0.5 + 0.5 * (("right" in alignment) - ("left" in alignment))
        down = 0.5 + 0.5 * (("bottom" in alignment) - ("top" in alignment))
        return complex(across, down)

    def sprite(self, gid: int, cell: complex) -> Sprite | None:
        """As drawn in a cell of a size in pixels. A larger tile stands on the cell's bottom left corner."""
        shape = self.tileset.shape
        own = self.pixels
        if (tile := self.tile) and tile.image:
            image = tile.image
            corner = complex(tile.x, tile.y)
        elif shape.image and shape.tilewidth:
            image = shape.image
            step = own + complex(shape.spacing, shape.spacing)
            fitting = (shape.imagewidth - shape.margin + shape.spacing) // int(step.real)
            row, column = divmod(self.number, max(1, shape.columns or fitting))
            corner = complex(shape.margin + column * step.real, shape.margin + row * step.imag)
        else:
            return None
        size = complex(own.imag, own.real) if gid & _SWAPS_AXES else own
        if shape.tilerendersize == "grid":
            size = cell
        return Sprite(
            holder=self.tileset.file,
            image=image,
            box=(corner.real, corner.imag, own.real, own.imag),
            size=in_tiles(size, cell),
            offset=in_tiles(self.drawing_offset + (cell.imag - size.imag) * 1j, cell),
            swaps_axes=bool(gid & _SWAPS_AXES),
            flips_across=bool(gid & _FLIPS_ACROSS),
            flips_down=bool(gid & _FLIPS_DOWN),
            see_through=shape.transparentcolor,
        )


def in_tiles(pixels: complex, tile: complex) -> complex:
    return complex(pixels.real / tile.real, pixels.imag / tile.imag)


class Tilesets:
    """Those of a map or of a template. Each has the numbers from its first up to the next one's first."""

    def __init__(self, tilesets: Sequence[OpenTileset]) -> None:
        self._tilesets = sorted(tilesets, key=lambda each: each.first)
        self._firsts = [each.first for each in self._tilesets]

    def kind(self, gid: int) -> TileKind | None:
        number = gid & _ID_BITS
        place = bisect_right(self._firsts, number) - 1
        if not number or place < 0:
            return None
        return TileKind(self._tilesets[place], number - self._firsts[place])

    def described(self) -> Iterator[TileKind]:
        """The tiles that have anything said of them, whether the map uses them or not."""
        for tileset in self._tilesets:
            yield from (TileKind(tileset, number) for number in tileset.tiles)
