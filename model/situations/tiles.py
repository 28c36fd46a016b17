"""A believed map as a moment keeps it: packing, unpacking and painting it."""

import math
import re
import string
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from model.arrays import Array
from model.errors import MindbenchError
from model.schema.archetypes import Archetype
from model.schema.moments import MOST_TILES, BelievedMap, TileKind
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.terrain import Terrain
from model.schema.terrain_types import MovementClass, TerrainType
from model.world.ground import OPEN, UNEXPLORED, Ground
from model.world.terrain import Landscape

MOST_CHARACTERS = 4000
_HEIGHTS = {letter: float(height) for height, letter in enumerate("abcdefghij")} | {"?": np.nan}
_RUN = re.compile(r"(\d{0,6})(\D)")
_DAMAGED = "Its map is damaged"


def _packed(symbols: Array) -> str:
    runs = ((symbol, len(list(run))) for symbol, run in groupby(symbols.ravel().tolist()))
    return "".join(f"{count}{symbol}" if count > 1 else symbol for symbol, count in runs)


def _unpacked(text: str, meanings: dict[str, float], width: int) -> Array:
    runs = _RUN.findall(text)
    counts = [int(count or 1) for count, _symbol in runs]
    if not 0 < sum(counts) <= MOST_TILES or sum(counts) % width:
        raise MindbenchError(f"{_DAMAGED}: {sum(counts)} tiles do not make a map that is {width} wide.")
    if strays := {symbol for _count, symbol in runs} - meanings.keys():
        raise MindbenchError(f"{_DAMAGED}: {min(strays)!r} stands for nothing.")
    return np.repeat([meanings[symbol] for _count, symbol in runs], counts).reshape(-1, width)


def _tile_kind(project: Project, archetype: Archetype, item: TerrainType, symbol: str) -> TileKind:
    mover = find(project.movement_classes, archetype.movement_class)
    return TileKind(
        symbol=symbol,
        terrain_type=item.id,
        opacity=item.opacity,
        cost=item.costs.get(mover.id, item.cost) if mover else item.cost,
        shunned=archetype.shuns.get(item.id, 1.0),
    )


def frozen_map(project: Project, archetype: Archetype, ground: Ground) -> BelievedMap | None:
    """With what each kind of tile means to this archetype. None if it is too large to keep."""
    kinds = [kind for kind in np.unique(ground.kinds).tolist() if kind >= 0]
    if ground.kinds.size > MOST_TILES or len(kinds) > len(string.ascii_letters):
        return None
    heights = np.where(np.isnan(ground.heights), 10, ground.heights)
    if not np.isin(heights, range(len(_HEIGHTS))).all():
        return None
    mover = find(project.movement_classes, archetype.movement_class)
    symbols = np.array([*"." * len(project.terrain_types), "?", "."])
    legend = []
    for kind, symbol in zip(kinds, string.ascii_letters, strict=False):
        symbols[kind] = symbol
        legend.append(_tile_kind(project, archetype, project.terrain_types[kind], symbol))
    frozen = BelievedMap(
        width=ground.kinds.shape[1],
        tile_size=ground.tile_size,
        tiles=_packed(symbols[ground.kinds]),
        heights="" if ground.is_flat else _packed(np.array([*_HEIGHTS])[heights.astype(int)]),
        legend=tuple(legend),
        unknown_cost=mover.unknown_cost if mover else 1.0,
        climb_cost=mover.climb_cost if mover else 0.0,
    )
    return frozen if len(frozen.tiles) + len(frozen.heights) <= MOST_CHARACTERS else None


def tile_kinds(believed: BelievedMap) -> Array:
    """(rows, columns): positions in its legend, or OPEN or UNEXPLORED."""
    meanings: dict[str, float] = {each.symbol: place for place, each in enumerate(believed.legend)}
    return _unpacked(believed.tiles, meanings | {".": OPEN, "?": UNEXPLORED}, believed.width).astype(np.int16)


def painted(
    project: Project, archetype: Archetype, believed: BelievedMap, point: complex, terrain_type: TerrainType | None
) -> BelievedMap:
    """With the tile under a point made of this, or with none, of open ground. Off the map, nothing changes."""
    kinds = tile_kinds(believed)
    row = math.floor(point.imag / believed.tile_size)
    column = math.floor(point.real / believed.tile_size)
    if not (0 <= row < len(kinds) and 0 <= column < believed.width):
        return believed
    legend = believed.legend
    symbols = np.array([*(each.symbol for each in legend), "?", "."])[kinds]
    symbols[row, column] = "."
    if terrain_type:
        if all(each.terrain_type != terrain_type.id for each in legend):
            free = sorted(set(string.ascii_letters) - {each.symbol for each in legend}, key=str.swapcase)
            if not free:
                raise MindbenchError("This map has as many kinds of tile as a situation can keep.")
            legend = (*legend, _tile_kind(project, archetype, terrain_type, free[0]))
        symbols[row, column] = next(each.symbol for each in legend if each.terrain_type == terrain_type.id)
    heights = believed.heights
    if heights and kinds[row, column] == UNEXPLORED:
        levels = _unpacked(heights, _HEIGHTS, believed.width)
        levels[row : row + 1, column] = 0
        heights = _packed(np.array([*_HEIGHTS])[np.nan_to_num(levels, nan=10).astype(int)])
    return changed(believed, tiles=_packed(symbols), heights=heights, legend=legend)


@lru_cache(maxsize=16)
def landscape_of(believed: BelievedMap) -> Landscape:
    """One whose truth is what was believed, for a project that has only this one walker and these kinds of tile."""
    named = {f"kind_{place}": each for place, each in enumerate(believed.legend)}
    shuns = {name: each.shunned for name, each in named.items() if each.shunned != 1}
    project = Project(
        archetypes=(Archetype(id="agent", movement_class="own", shuns=shuns),),
        movement_classes=(MovementClass(id="own", unknown_cost=believed.unknown_cost, climb_cost=believed.climb_cost),),
        terrain_types=tuple(TerrainType(id=name, opacity=each.opacity, cost=each.cost) for name, each in named.items()),
    )
    kinds = tile_kinds(believed)
    heights = np.where(kinds == UNEXPLORED, np.nan, 0.0)
    if believed.heights:
        heights = _unpacked(believed.heights, _HEIGHTS, believed.width)
    if heights.shape != kinds.shape:
        raise MindbenchError(f"{_DAMAGED}: it has {kinds.size} tiles, but {heights.size} heights.")
    landscape = Landscape(project, Terrain(tile_size=believed.tile_size, rows=(".",)))
    landscape.truth = replace(landscape.truth, kinds=kinds, heights=heights)
    return landscape
