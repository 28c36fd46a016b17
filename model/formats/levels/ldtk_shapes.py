"""The parts of LDtk's files that are read."""

from typing import Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from model.formats.levels.documents import Count, Name, Pixels, Shape, Side


class _Shape(Shape):
    model_config = ConfigDict(alias_generator=to_camel)


class IntGridValue(_Shape):
    value: Count | None = None
    identifier: Name | None = None
    color: str | None = None


class LayerDefinition(_Shape):
    uid: int
    int_grid_values: list[IntGridValue] = Field(default_factory=list)


class FieldDefinition(_Shape):
    uid: int
    editor_display_mode: str = ""


class EntityDefinition(_Shape):
    uid: int
    color: str | None = None
    field_defs: list[FieldDefinition] = Field(default_factory=list)


class EnumTag(_Shape):
    enum_value_id: Name
    tile_ids: list[Count]


class TilesetDefinition(_Shape):
    uid: int
    tile_grid_size: Side
    enum_tags: list[EnumTag] = Field(default_factory=list)


class Definitions(_Shape):
    layers: list[LayerDefinition] = Field(default_factory=list)
    entities: list[EntityDefinition] = Field(default_factory=list)
    tilesets: list[TilesetDefinition] = Field(default_factory=list)


class GridPoint(_Shape):
    cx: Pixels
    cy: Pixels


class FieldInstance(_Shape):
    name: Name = Field(alias="__identifier")
    type: str = Field(alias="__type")
    value: Any = Field(default=None, alias="__value")
    def_uid: int | None = None


class EntityInstance(_Shape):
    name: Name = Field(alias="__identifier")
    pivot: tuple[Pixels, Pixels] = Field(default=(0, 0), alias="__pivot")
    iid: Name = ""
    def_uid: int | None = None
    px: tuple[Pixels, Pixels]
    width: Pixels = 0
    height: Pixels = 0
    field_instances: list[FieldInstance] = Field(default_factory=list)


class TileInstance(_Shape):
    px: tuple[Pixels, Pixels]
    src: tuple[Pixels, Pixels] = (0, 0)
    flips: Count = Field(default=0, alias="f")
    tile_id: Count = Field(default=0, alias="t")
    opacity: Pixels = Field(default=1, alias="a")


class OldCell(_Shape):
    """Before version 0.8, an IntGrid listed only its filled cells, and counted its values from 0."""

    coord_id: Count
    v: int = Field(ge=0, lt=2**31)


class LayerInstance(_Shape):
    name: Name = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid_size: Side = Field(alias="__gridSize")
    opacity: Pixels = Field(default=1, alias="__opacity")
    offset_x: Pixels = Field(default=0, alias="__pxTotalOffsetX")
    offset_y: Pixels = Field(default=0, alias="__pxTotalOffsetY")
    tileset_uid: int | None = Field(default=None, alias="__tilesetDefUid")
    image: str | None = Field(default=None, alias="__tilesetRelPath")
    layer_def_uid: int | None = None
    visible: bool = True
    int_grid_csv: list[Count] | None = Field(default=None, fail_fast=True)
    int_grid: list[OldCell] | None = None
    auto_layer_tiles: list[TileInstance] = Field(default_factory=list, fail_fast=True)
    grid_tiles: list[TileInstance] = Field(default_factory=list, fail_fast=True)
    entity_instances: list[EntityInstance] = Field(default_factory=list)


class BackgroundPlace(_Shape):
    crop_rect: tuple[Pixels, Pixels, Pixels, Pixels]
    scale: tuple[Pixels, Pixels]
    top_left_px: tuple[Pixels, Pixels]


class LdtkLevel(_Shape):
    px_wid: Side
    px_hei: Side
    bg_rel_path: str | None = None
    background: BackgroundPlace | None = Field(default=None, alias="__bgPos")
    field_instances: list[FieldInstance] = Field(default_factory=list)
    layer_instances: list[LayerInstance]


class ListedLevel(_Shape):
    """A level in the project's list. The rest of it is checked only if it is the one that is wanted."""

    model_config = ConfigDict(extra="allow")
    identifier: Name
    iid: Name = ""
    external_rel_path: str | None = None


class World(_Shape):
    identifier: Name
    levels: list[ListedLevel]


class LdtkProject(_Shape):
    defs: Definitions
    default_grid_size: Side = 16
    levels: list[ListedLevel] = Field(default_factory=list)
    worlds: list[World] = Field(default_factory=list)
