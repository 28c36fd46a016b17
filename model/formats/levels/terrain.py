"""A level's areas as terrain, and the designer's painting laid over that."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from model.arrays import Array
from model.formats.files import FileError
from model.formats.levels.frames import Shift
from model.formats.levels.level import Area, Level, LevelObject, Remark, TileGrid, check_extent
from model.merging import grids
from model.merging.grids import HEIGHTS, TYPES, Grid, TileCodes
from model.schema.paths import changed
from model.schema.terrain import MAX_TILES_ACROSS, Terrain

_LEAST_TILE_SIZE = 0.01


def terrain_of(level: Level, mapping: Mapping[str, str | None], tile_size: float, report: list[Remark]) -> Terrain:
    """Its tiles are the cells of the finest layer that is mapped, so that nothing of that is lost."""
    areas = [area for area in level.areas if area.source in mapping and area.count]
    cell = min((area.grid.cell for area in areas if area.grid), default=1.0)
    shape = (math.ceil(level.size.imag / cell - 1e-9), math.ceil(level.size.real / cell - 1e-9))
    check_extent(level.file, shape[1], shape[0])
    if tile_size * cell < _LEAST_TILE_SIZE:
        raise FileError(level.file, f"Its finest cells would be under {_LEAST_TILE_SIZE} m. Make a tile larger.")
    if cell != 1:
        message = f"The map has the grid of the finest layer that is terrain, so its tiles are {tile_size * cell:g} m."
        report.append(Remark("note", "Tiles", message))
    xs = level.origin.real + (np.arange(shape[1]) + 0.5) * cell
    ys = level.origin.imag + (np.arange(shape[0]) + 0.5) * cell
    type_ids = sorted({type_id for area in areas if (type_id := mapping[area.source])})
    codes = TileCodes(types=type_ids)
    grid = np.zeros((2, *shape), np.int64)
    for area in areas:
        code = codes.types.index(mapping[area.source])
        if area.grid:
            chosen = np.isin(area.grid.values, area.numbers)
            grid[TYPES][_sampled(chosen, area.grid, xs, ys)] = code
            report += _cut_off(area, chosen, area.grid, level)
        missed = sum(not _fill(grid[TYPES], code, _ring(each), xs, ys) for each in area.objects)
        if missed:
            report.append(Remark("left_out", area.source, f"Shapes that lie off the map: {missed:,}."))
    return Terrain(tile_size=round(tile_size * cell, 9), **codes.fields(grid))


def _ring(shape: LevelObject) -> tuple[complex, ...]:
    """An open line goes there and back, which encloses nothing."""
    is_open = shape.is_path and not shape.is_closed
    return shape.outline + shape.outline[::-1] if is_open else shape.outline


def _sampled(chosen: Array, grid: TileGrid, xs: Array, ys: Array) -> Array:
    """What a layer has under the middle of each tile."""
    padded = np.pad(chosen, 1)
    rows = np.clip(np.floor((ys - grid.corner.imag) / grid.cell) + 1, 0, len(padded) - 1).astype(int)
    columns = np.clip(np.floor((xs - grid.corner.real) / grid.cell) + 1, 0, padded.shape[1] - 1).astype(int)
    return np.asarray(padded[np.ix_(rows, columns)])


def _cut_off(area: Area, chosen: Array, grid: TileGrid, level: Level) -> Iterator[Remark]:
    corner = grid.corner - level.origin
    xs = corner.real + np.arange(chosen.shape[1]) * grid.cell
    ys = corner.imag + np.arange(chosen.shape[0]) * grid.cell
    on_map = np.ix_((ys > -grid.cell) & (ys < level.size.imag), (xs > -grid.cell) & (xs < level.size.real))
    if lost := int(chosen.sum() - chosen[on_map].sum()):
        yield Remark("left_out", area.source, f"Tiles that the layer's offset puts off the map: {lost:,}.")


def _fill(tiles: Array, code: int, outline: Sequence[complex], xs: Array, ys: Array) -> bool:
    """Paints the tiles whose middles are in a shape, and says whether there were any.

    A wall that is thinner than a tile may pass between the middles, so it takes the tiles along its edges.
    """
    corners = np.array(outline, complex)
    columns = slice(*np.searchsorted(xs, [corners.real.min(), corners.real.max()]))
    rows = slice(*np.searchsorted(ys, [corners.imag.min(), corners.imag.max()]))
    across = xs[columns]
    down = ys[rows]
    inside = np.zeros((len(down), len(across)), bool)
    for start, end in zip(corners.tolist(), np.roll(corners, 1).tolist(), strict=True):
        crossed = np.flatnonzero((start.imag > down) != (end.imag > down))
        if crossed.size:
            slope = (end.real - start.real) / (end.imag - start.imag)
            inside[crossed] ^= across < (start.real + (down[crossed] - start.imag) * slope)[:, None]
    tiles[rows, columns][inside] = code
    cell = float(xs[1] - xs[0]) if len(xs) > 1 else 1.0
    area = abs(np.sum((corners.conjugate() * np.roll(corners, 1)).imag)) / 2
    length = np.abs(corners - corners[0]).max()
    if inside.any() and area >= 0.7 * cell * length:
        return True
    return _trace(tiles, code, corners, complex(xs[0], ys[0]), cell) or bool(inside.any())


def _trace(tiles: Array, code: int, corners: Array, first_middle: complex, cell: float) -> bool:
    # Drawn in a little, so that an edge on a grid line does not take the tiles beyond it.
    corners = corners + (corners.mean() - corners) * 1e-6
    corners = (corners - first_middle) / cell + (0.5 + 0.5j)
    is_on_map = False
    for start, end in zip(corners.tolist(), np.roll(corners, 1).tolist(), strict=True):
        points = np.linspace(start, end, int(min(abs(end - start) * 4, 10_000)) + 2)
        x = np.floor(points.real)
        y = np.floor(points.imag)
        kept = (x >= 0) & (x < tiles.shape[1]) & (y >= 0) & (y < tiles.shape[0])
        tiles[y[kept].astype(int), x[kept].astype(int)] = code
        is_on_map |= bool(kept.any())
    return is_on_map


def repainted(ours: Terrain, last: Terrain, new: Terrain, shift: Shift, report: list[Remark]) -> Terrain:
    """The new terrain, with the tiles that the designer painted over the last one, and with the heights."""
    codes = TileCodes(ours, last, new)
    our_grid = codes.grid(ours)
    our_shape = grids.shape_of(our_grid)
    last_grid = codes.grid(last)
    is_painted = our_grid != grids.fitted(last_grid, our_shape)
    grid = codes.grid(new)
    if our_shape != grids.shape_of(last_grid):
        grid = grids.fitted(grid, _resized(ours, last_grid, new, grid, shift))
    corner = shift.old.metres(shift.new.origin)
    scale = shift.old.tile_size / shift.new.tile_size * new.tile_size
    # For each new row and column, the one of ours that lay there.
    rows, columns = (
        np.floor((start + (np.arange(count) + 0.5) * scale) / ours.tile_size).astype(int)
        for start, count in zip(corner[::-1], grids.shape_of(grid), strict=True)
    )
    kept_rows = np.flatnonzero((rows >= 0) & (rows < our_shape[0]))
    kept_columns = np.flatnonzero((columns >= 0) & (columns < our_shape[1]))
    there = np.ix_(kept_rows, kept_columns)
    here = np.ix_(rows[kept_rows], columns[kept_columns])
    for layer in (TYPES, HEIGHTS):
        grid[layer][there] = np.where(is_painted[layer][here], our_grid[layer][here], grid[layer][there])
    painted = is_painted.any(axis=0)
    carried = np.zeros(our_shape, bool)
    carried[here] = True
    if count := int((painted & carried).sum()):
        report.append(Remark("note", "Terrain", f"Tiles that you painted are kept: {count:,}."))
    if count := int((painted & ~carried).sum()):
        report.append(Remark("left_out", "Terrain", f"Tiles that you painted where the map no longer is: {count:,}."))
    return changed(ours, tile_size=new.tile_size, **codes.fields(grid))


def _resized(ours: Terrain, last_grid: Grid, new: Terrain, new_grid: Grid, shift: Shift) -> grids.Shape:
    """The designer changed the map's size. That stands, unless the level has changed its own and needs more."""
    far_corner = shift.point((len(ours.rows[0]) * ours.tile_size, len(ours.rows) * ours.tile_size))
    rows, columns = (min(max(1, round(metres / new.tile_size)), MAX_TILES_ACROSS) for metres in far_corner[::-1])
    if last_grid.shape == new_grid.shape:
        return rows, columns
    return max(rows, new_grid.shape[1]), max(columns, new_grid.shape[2])
