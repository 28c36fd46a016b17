"""Reading one level of an LDtk project."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from model.arrays import Array
from model.errors import suggestion
from model.formats.files import FileError
from model.formats.levels import ldtk_shapes as s
from model.formats.levels.documents import checked, read_document
from model.formats.levels.level import (
    Area,
    ArtLayer,
    Keys,
    Level,
    LevelObject,
    LevelValue,
    Link,
    Remark,
    Sprite,
    TileBudget,
    TileGrid,
    check_extent,
    tidy,
)
from model.formats.levels.named_files import named_file


def read_ldtk(data: Mapping[str, Any], file: Path, wanted: str, key: str) -> Level:
    """The level with a key, or else with a name, or else the first."""
    project = checked(s.LdtkProject, data, file)
    listed = {level.identifier: level for level in project.levels}
    for world in project.worlds:
        listed |= {f"{world.identifier}/{level.identifier}": level for level in world.levels}
    name = _chosen(listed, tidy(wanted), key, file)
    entry = listed[name]
    body: Any = entry.model_extra
    holder = file
    if entry.external_rel_path and not body.get("layerInstances"):
        holder = named_file(file, entry.external_rel_path, "level file")
        body = read_document(holder)
    level = checked(s.LdtkLevel, body, holder)
    reader = _Reader(project, level, file, holder)
    return Level(
        file=file,
        title=entry.identifier,
        name=name,
        key=entry.iid,
        siblings=tuple(listed),
        size=complex(level.px_wid, level.px_hei) / reader.tile,
        tile_pixels=reader.tile * (1 + 1j),
        areas=tuple(reader.areas),
        objects=tuple(reader.objects),
        art=tuple(reader.art),
        remarks=tuple(reader.remarks),
        files_read=(file, holder),
    )


def _chosen(listed: Mapping[str, s.ListedLevel], wanted: str, key: str, file: Path) -> str:
    if not listed:
        raise FileError(file, "The project has no levels.")
    for name, level in listed.items():
        if key and level.iid == key:
            return name
    if not wanted or wanted in listed:
        return wanted or next(iter(listed))
    matches = [name for name, level in listed.items() if wanted in (level.identifier, level.iid)]
    matches = matches or [name for name in listed if wanted.casefold() in (name.casefold(), *_last_word(name))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise FileError(file, f"More than one level is called '{wanted}'. Use one of: {', '.join(matches)}.")
    names = ", ".join(list(listed)[:12]) + (", …" if len(listed) > 12 else "")
    raise FileError(file, f"There is no level '{wanted}'.{suggestion(wanted, listed)} There are: {names}.")


def _last_word(name: str) -> list[str]:
    return name.casefold().split("/")[-1:]


def _color(text: str | None) -> str | None:
    return text.lower() if text and re.fullmatch(r"#[0-9a-fA-F]{6}", text) else None


class _Reader:
    """Its layers may have grids of several sizes. The commonest is the level's tile."""

    def __init__(self, project: s.LdtkProject, level: s.LdtkLevel, file: Path, holder: Path) -> None:
        self._file = file
        self._holder = holder
        self._budget = TileBudget(holder)
        self._keys = Keys()
        self._values = {each.uid: each.int_grid_values for each in project.defs.layers}
        self._tilesets = {each.uid: each for each in project.defs.tilesets}
        self._colors = {each.uid: _color(each.color) for each in project.defs.entities}
        fields = (field for each in project.defs.entities for field in each.field_defs)
        self._loops = {field.uid for field in fields if field.editor_display_mode == "PointPathLoop"}
        layers = level.layer_instances
        sizes = Counter(layer.grid_size for layer in layers)
        self.tile = max(sizes, key=lambda size: (sizes[size], size), default=project.default_grid_size)
        check_extent(holder, math.ceil(level.px_wid / self.tile), math.ceil(level.px_hei / self.tile))
        self._uses = Counter(name or str(number) for each in layers for number, (name, _) in self._named(each).items())
        self._has_int_grid = any(layer.type == "IntGrid" for layer in layers)
        self.areas: list[Area] = []
        self.objects: list[LevelObject] = []
        self.art: list[ArtLayer] = []
        self.remarks: list[Remark] = []
        if level.field_instances:
            names = ", ".join(each.name for each in level.field_instances)
            self.remarks.append(Remark("left_out", "The level's own fields", names))
        self._read_background(level)
        # LDtk lists the top layer first.
        for layer in reversed(layers):
            if layer.type == "Entities":
                self._read_entities(layer)
            elif layer.type == "IntGrid":
                self._read_int_grid(layer)
            else:
                self._read_tiles(layer)
            self._read_tags(layer)
            self._read_art(layer)

    def _named(self, layer: s.LayerInstance) -> dict[int, tuple[str | None, str | None]]:
        """The name and colour of each of an IntGrid's values."""
        defined = enumerate(self._values.get(layer.layer_def_uid or 0, []), 1)
        return {each.value or place: (each.identifier, _color(each.color)) for place, each in defined}

    def _blank(self, layer: s.LayerInstance) -> Array:
        self._budget.spend(layer.rows * layer.columns)
        return np.zeros((layer.rows, layer.columns), np.uint32)

    def _grid(self, layer: s.LayerInstance, values: Array) -> TileGrid:
        return TileGrid(values, complex(layer.offset_x, layer.offset_y) / self.tile, layer.grid_size / self.tile)

    def _read_int_grid(self, layer: s.LayerInstance) -> None:
        values = self._blank(layer)
        if layer.int_grid_csv is None and layer.int_grid is not None:
            for cell in layer.int_grid:
                if cell.coord_id < values.size:
                    values.flat[cell.coord_id] = cell.v + 1
        elif len(layer.int_grid_csv or ()) == values.size:
            values[:] = np.array(layer.int_grid_csv or (), np.uint32).reshape(values.shape)
        else:
            raise FileError(
                self._holder,
                f"The layer '{layer.name}' should have {layer.columns} × {layer.rows} = {values.size:,} values, "
                f"but has {len(layer.int_grid_csv or ()):,}.",
            )
        grid = self._grid(layer, values)
        self.areas.append(Area(source=f"layer:{layer.name}", grid=grid, numbers=tuple(grid.counts)))
        named = dict.fromkeys(grid.counts, (None, None)) | self._named(layer)
        for number, (name, color) in sorted(named.items()):
            word = name or str(number)
            # The layer is named only where the value alone would be ambiguous.
            full = f"value:{layer.name}/{word}"
            self.areas.append(
                Area(
                    source=full if self._uses[word] > 1 else f"value:{word}",
                    aliases=(full, f"value:{word}", f"value:{number}", f"value:{layer.name}/{number}"),
                    clues=(name, layer.name) if name and len(named) == 1 else (name or layer.name,),
                    color=color,
                    grid=grid,
                    numbers=(number,),
                )
            )

    def _covered(self, layer: s.LayerInstance, tiles: list[s.TileInstance]) -> TileGrid:
        values = self._blank(layer)
        for tile in tiles:
            # A rule may nudge a tile off its cell, so it counts for the cell that its middle is in.
            column, row = (math.floor(pixels / layer.grid_size + 0.5) for pixels in tile.px)
            if 0 <= column < layer.columns and 0 <= row < layer.rows:
                values[row, column] = 1
        return self._grid(layer, values)

    def _read_tiles(self, layer: s.LayerInstance) -> None:
        grid = self._covered(layer, layer.grid_tiles + layer.auto_layer_tiles)
        # Beside an IntGrid, a layer of tiles that is called Walls is only their looks.
        clues = () if self._has_int_grid else (layer.name,)
        self.areas.append(Area(source=f"layer:{layer.name}", clues=clues, grid=grid, numbers=(1,)))

    def _read_tags(self, layer: s.LayerInstance) -> None:
        tileset = self._tilesets.get(layer.tileset_uid or 0)
        if tileset is None:
            return
        for tag in tileset.enum_tags:
            ids = set(tag.tile_ids)
            tiles = [tile for tile in layer.grid_tiles + layer.auto_layer_tiles if tile.tile_id in ids]
            name = tag.enum_value_id
            grid = self._covered(layer, tiles) if tiles else None
            self.areas.append(Area(source=f"property:{name}", clues=(name,), grid=grid, numbers=(1,)))

    def _read_art(self, layer: s.LayerInstance) -> None:
        if not (layer.image and layer.visible):
            return
        tileset = self._tilesets.get(layer.tileset_uid or 0)
        side = tileset.tile_grid_size if tileset else layer.grid_size
        numbers: dict[tuple[tuple[float, float], int, float], int] = {}
        stamps = []
        for tile in layer.auto_layer_tiles + layer.grid_tiles:
            number = numbers.setdefault((tile.src, tile.flips, tile.opacity), len(numbers))
            stamps.append((number, (complex(*tile.px) + complex(layer.offset_x, layer.offset_y)) / self.tile))
        sprites = {
            number: Sprite(
                holder=self._file,
                image=layer.image,
                box=(*corner, side, side),
                size=side / self.tile * (1 + 1j),
                flips_across=bool(flips & 1),
                flips_down=bool(flips & 2),
                opacity=opacity,
            )
            for (corner, flips, opacity), number in numbers.items()
        }
        self.art.append(ArtLayer(sprites=sprites, stamps=tuple(stamps), opacity=layer.opacity))

    def _read_background(self, level: s.LdtkLevel) -> None:
        if level.bg_rel_path and (place := level.background):
            size = complex(place.crop_rect[2] * place.scale[0], place.crop_rect[3] * place.scale[1]) / self.tile
            sprite = Sprite(holder=self._file, image=level.bg_rel_path, box=place.crop_rect, size=size)
            self.art.append(ArtLayer(sprites={1: sprite}, stamps=((1, complex(*place.top_left_px) / self.tile),)))

    def _read_entities(self, layer: s.LayerInstance) -> None:
        by_class: dict[str, list[LevelObject]] = {}
        for entity in layer.entity_instances:
            by_class.setdefault(entity.name, []).append(self._read_entity(entity, layer))
        everything = tuple(each for members in by_class.values() for each in members)
        self.areas.append(Area(source=f"layer:{layer.name}", objects=everything))
        self.areas += [Area(source=f"class:{name}", objects=(*of,)) for name, of in by_class.items()]

    def _read_entity(self, entity: s.EntityInstance, layer: s.LayerInstance) -> LevelObject:
        key = self._keys.unique(entity.iid or f"{layer.name}/{entity.name}")
        size = complex(entity.width, entity.height) / self.tile
        pivot = (complex(*entity.px) + complex(layer.offset_x, layer.offset_y)) / self.tile
        corner = pivot - complex(entity.pivot[0] * size.real, entity.pivot[1] * size.imag)
        centre = corner + size / 2
        values: dict[str, LevelValue] = {}
        paths = []
        for field in entity.field_instances:
            if field.value in (None, []):
                continue
            if field.type != "Array<Point>" or not isinstance(field.value, list):
                values[field.name] = self._value(field, layer)
            elif points := [self._point(each, layer) for each in field.value if each is not None]:
                path = LevelObject(
                    key=f"{key}/{field.name}",
                    name=field.name,
                    object_class=entity.name,
                    has_class=True,
                    centre=points[0],
                    # LDtk draws a path from its entity, so a single point means there and back.
                    outline=(centre, *points) if len(points) == 1 else tuple(points),
                    is_path=True,
                    is_closed=field.def_uid in self._loops,
                    owner=key,
                )
                paths.append(path)
                values[field.name] = Link(path.key)
        name = next((value for field, value in values.items() if field.lower() == "name"), "")
        made = LevelObject(
            key=key,
            name=name if isinstance(name, str) else "",
            object_class=entity.name,
            has_class=True,
            centre=centre,
            size=size,
            outline=(corner, corner + size.real, corner + size, corner + size.imag * 1j),
            color=self._colors.get(entity.def_uid or 0),
            properties=values,
        )
        self.objects += [made, *paths]
        return made

    def _point(self, given: Any, layer: s.LayerInstance) -> complex:
        point = checked(s.GridPoint, given, self._holder)
        pixels = complex(point.cx + 0.5, point.cy + 0.5) * layer.grid_size + complex(layer.offset_x, layer.offset_y)
        return pixels / self.tile

    def _value(self, field: s.FieldInstance, layer: s.LayerInstance) -> LevelValue:
        value = field.value
        if field.type == "Point":
            return self._point(value, layer)
        if field.type == "EntityRef" and isinstance(value, dict):
            return Link(str(value.get("entityIid")))
        if isinstance(value, bool):
            return value
        if isinstance(value, str):
            return tidy(value)
        if isinstance(value, int | float) and abs(value) < 1e300:
            return float(value)
        return []
