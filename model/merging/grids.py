"""Terrain as arrays, so that versions can be compared tile by tile whatever characters their legends use."""

import string
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from model.merging.places import Place
from model.merging.words import Words, listed
from model.schema.scenarios import OPEN_GROUND, Terrain

Grid: TypeAlias = NDArray[np.int64]
"""Shaped (2, rows, columns): the code of each tile's type, and then its height. Flat open ground is all 0."""
Mask: TypeAlias = NDArray[np.bool_]
"""Shaped (rows, columns)."""
Shape: TypeAlias = tuple[int, int]
"""Rows and columns."""

TYPES, HEIGHTS = range(2)
LAYER_FIELDS = ("rows", "heights")
GRID_FIELDS = ("legend", *LAYER_FIELDS)


class TileCodes:
    """A number for each terrain type in some versions of a terrain."""

    def __init__(self, *terrains: Terrain, types: Iterable[str] = ()) -> None:
        """Further types may be given, that none of the terrains has."""
        self._legends = [terrain.legend for terrain in terrains] or [{}]
        listed_types = (each for legend in self._legends for each in legend.values())
        self.types: list[str | None] = [None, *sorted({*listed_types, *types})]

    def grid(self, terrain: Terrain) -> Grid:
        characters = _characters(terrain.rows)
        grid = np.zeros((2, *characters.shape), np.int64)
        for symbol, type_id in terrain.legend.items():
            grid[TYPES][characters == ord(symbol)] = self.types.index(type_id)
        if terrain.heights:
            grid[HEIGHTS] = _characters(terrain.heights) - ord("0")
        return grid

    def fields(self, grid: Grid, also_listed: frozenset[str] = frozenset()) -> dict[str, Any]:
        """A terrain's legend, rows and heights. A type keeps the character it had, unless another has that."""
        wanted = {self.types[code] for code in np.unique(grid[TYPES])} | also_listed
        legend: dict[str, str] = {}
        # The first version has first pick. The others are sorted, so that it does not matter which is whose.
        later = sorted(entry for each in self._legends[1:] for entry in each.items())
        for symbol, type_id in (*self._legends[0].items(), *later):
            if type_id in wanted and symbol not in legend and type_id not in legend.values():
                legend[symbol] = type_id
        for type_id in sorted(each for each in wanted if each is not None and each not in legend.values()):
            symbols = chain(type_id, string.ascii_letters, map(chr, count(0xC0)))
            legend[next(each for each in symbols if each.isalnum() and each not in legend)] = type_id
        symbol_of: dict[str | None, str] = {type_id: symbol for symbol, type_id in legend.items()}
        characters = np.array([ord(symbol_of.get(type_id, OPEN_GROUND)) for type_id in self.types])
        heights = _rows(grid[HEIGHTS] + ord("0")) if grid[HEIGHTS].any() else ()
        return {"legend": legend, "rows": _rows(characters[grid[TYPES]]), "heights": heights}

    def values(self, grid: Grid, layer: int, tiles: Mask) -> dict[str, str | int | None]:
        """Each tile's type or height, by 'x,y'."""
        ys, xs = np.nonzero(tiles)
        found = grid[layer][tiles].tolist()
        values = [self.types[code] for code in found] if layer == TYPES else found
        return {f"{x},{y}": value for x, y, value in zip(xs.tolist(), ys.tolist(), values, strict=True)}

    def text(self, grid: Grid, layer: int, tiles: Mask, words: Words) -> str:
        """What some tiles hold, the most common first."""
        counts = Counter(grid[layer][tiles].tolist()).most_common()
        names = [self._name(layer, code, words) for code, _count in counts]
        if len(names) == 1:
            return names[0]
        return listed([f"{name} ({number:,})" for name, (_code, number) in zip(names, counts, strict=True)])

    def _name(self, layer: int, code: int, words: Words) -> str:
        if layer == HEIGHTS:
            return f"level {code}"
        type_id = self.types[code]
        return "open ground" if type_id is None else words.name("terrain_types", type_id, Place())


def _characters(rows: tuple[str, ...]) -> Grid:
    return np.frombuffer("".join(rows).encode("utf-32-le"), "<u4").reshape(len(rows), -1).astype(np.int64)


def _rows(characters: Grid) -> tuple[str, ...]:
    return tuple(row.tobytes().decode("utf-32-le") for row in characters.astype("<u4"))


def shape_of(grid: Grid) -> Shape:
    return grid.shape[1], grid.shape[2]


def size_text(shape: Shape) -> str:
    return f"{shape[1]} × {shape[0]} tiles"


def fitted(grid: Grid, shape: Shape) -> Grid:
    """Cut, or grown with open ground, at the right and at the bottom, as resizing does."""
    return laid_over(grid, np.zeros((2, *shape), np.int64))


def laid_over(grid: Grid, beneath: Grid) -> Grid:
    """A grid of the size of the one beneath, which shows where the upper one does not reach."""
    rows = min(grid.shape[1], beneath.shape[1])
    columns = min(grid.shape[2], beneath.shape[2])
    result = beneath.copy()
    result[:, :rows, :columns] = grid[:, :rows, :columns]
    return result


def area_text(tiles: Mask) -> str:
    ys, xs = np.nonzero(tiles)
    if len(xs) == 1:
        return f"the tile at ({xs[0]}, {ys[0]})"
    return f"{len(xs):,} tiles from ({xs.min()}, {ys.min()}) to ({xs.max()}, {ys.max()})"
