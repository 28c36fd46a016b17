"""A level as any editor's reader gives it. Places and sizes are complex numbers in the level's tiles, with y down."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from model.arrays import Array
from model.formats.files import FileError
from model.schema.terrain import MAX_TILES_ACROSS

MAX_TILES = 16 * MAX_TILES_ACROSS**2
"""In all of a level's layers together."""


@dataclass(frozen=True)
class Remark:
    """A line of an import's report."""

    severity: Literal["left_out", "note"]
    place: str
    message: str


@dataclass(frozen=True)
class Link:
    """A property's value that is another object of the level."""

    key: str


LevelValue: TypeAlias = bool | float | str | complex | Link | list[object]
"""A complex number is a point. No property of ours takes a list."""


@dataclass(frozen=True, kw_only=True, eq=False)
class LevelObject:
    """Something placed freely. A path becomes a route, and anything else an entity, unless it is made terrain."""

    key: str
    """It stays the same from one save of the level to the next."""
    name: str
    object_class: str
    """For one with no class, its name or its layer stands in."""
    has_class: bool
    centre: complex
    size: complex = 0j
    rotation: float = 0.0
    outline: tuple[complex, ...] = ()
    """The corners of a shape, or the points of a path."""
    is_path: bool = False
    is_closed: bool = False
    owner: str | None = None
    """The key of the object that this path is a property of."""
    color: str | None = None
    properties: Mapping[str, LevelValue] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TileGrid:
    """One layer's numbers.

    Shapes:
        values: (rows, columns), where 0 is empty.
    """

    values: Array
    corner: complex = 0j
    cell: float = 1.0
    """The side of its cells, where that is not the level's tile."""

    @cached_property
    def counts(self) -> dict[int, int]:
        """How often each number but 0 occurs."""
        numbers, counts = np.unique(self.values[self.values != 0], return_counts=True)
        return dict(zip(numbers.tolist(), counts.tolist(), strict=True))


@dataclass(frozen=True, kw_only=True, eq=False)
class Area:
    """A part of one layer that can be given a terrain type: some numbers of a grid, or some objects."""

    source: str
    """Such as layer:Walls. Areas of several layers may share one."""
    aliases: tuple[str, ...] = ()
    """What else the command line may call it."""
    clues: tuple[str, ...] = ()
    """Names to guess its terrain from, the best first."""
    color: str | None = None
    grid: TileGrid | None = None
    numbers: tuple[int, ...] = ()
    objects: tuple[LevelObject, ...] = ()

    @cached_property
    def count(self) -> int:
        if self.grid is None:
            return len(self.objects)
        return sum(self.grid.counts.get(number, 0) for number in self.numbers)


@dataclass(frozen=True, kw_only=True)
class Sprite:
    """A piece of an image file, and how it is drawn."""

    holder: Path
    """The file that names the image."""
    image: str
    box: tuple[float, float, float, float] | None = None
    """Left, top, width and height in pixels. None is all of it."""
    size: complex | None = None
    """None is its own size, in the level's pixels."""
    offset: complex = 0j
    """Of its top left corner from where it is put."""
    swaps_axes: bool = False
    flips_across: bool = False
    flips_down: bool = False
    opacity: float = 1.0
    see_through: str | None = None
    """A colour that stands for nothing."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ArtLayer:
    """Sprites by number: one in each cell of a grid, and then any that are put freely."""

    sprites: Mapping[int, Sprite]
    grid: TileGrid | None = None
    stamps: tuple[tuple[int, complex], ...] = ()
    opacity: float = 1.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Level:
    """One map. Areas and art are listed from the bottom up, so a later one covers an earlier one."""

    file: Path
    title: str
    name: str = ""
    """Which of its file's levels it is, if the format has several."""
    key: str = ""
    siblings: tuple[str, ...] = ()
    """The names of all the levels in its file."""
    origin: complex = 0j
    """Its top left corner, which only an infinite map has elsewhere than at 0."""
    size: complex
    tile_pixels: complex = 1 + 1j
    areas: tuple[Area, ...] = ()
    objects: tuple[LevelObject, ...] = ()
    art: tuple[ArtLayer, ...] = ()
    remarks: tuple[Remark, ...] = ()
    files_read: tuple[Path, ...] = ()

    @cached_property
    def sources(self) -> dict[str, list[Area]]:
        found: dict[str, list[Area]] = {}
        for area in self.areas:
            found.setdefault(area.source, []).append(area)
        return found

    @cached_property
    def classes(self) -> dict[str, list[LevelObject]]:
        found: dict[str, list[LevelObject]] = {}
        for each in self.objects:
            found.setdefault(each.object_class, []).append(each)
        return found


def tidy(name: str) -> str:
    """A name as a project file holds it. JSON can hold half of a character, which could not be saved."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode()).strip()


def check_extent(file: Path, columns: float, rows: float) -> None:
    if max(columns, rows) > MAX_TILES_ACROSS:
        raise FileError(
            file,
            f"The level is {columns:,.0f} × {rows:,.0f} tiles, and the limit is {MAX_TILES_ACROSS:,} each way. "
            "Split it, or use fewer, larger tiles.",
        )


class TileBudget:
    """Counts a level's tiles before they are unpacked."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._spent = 0

    def spend(self, count: int) -> None:
        self._spent += count
        if self._spent > MAX_TILES:
            message = f"Its layers unpack to more than {MAX_TILES:,} tiles in all, which is the limit. Remove some."
            raise FileError(self._file, message)


class Keys:
    """Old and generated files have objects with no id, or with the same one. These are told apart by their order."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def unique(self, key: str) -> str:
        count = self._counts[key] = self._counts.get(key, 0) + 1
        return key if count == 1 else f"{key}#{count}"
