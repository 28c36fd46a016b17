"""A scenario's grid of tiles."""

from typing import Self

from pydantic import model_validator

from model.schema.base import EMPTY, Flag, Map, Model, Number, field

OPEN_GROUND = "."
MAX_TILES_ACROSS = 1024


class Terrain(Model):
    """A grid whose top left corner is at (0, 0), with y running down. Nothing can leave it."""

    tile_size: Number = field(1.0, "Tile size", "The side of one tile.", unit="m", ge=0.01, le=1e6)
    known: Flag = field(True, "Known to all", "Everyone starts with the true map. Otherwise it must be explored.")
    legend: Map[str] = field(
        EMPTY, "Legend", "The terrain type for each character.", refers_to="terrain_types", editor="map"
    )
    rows: tuple[str, ...] = field(
        (OPEN_GROUND * 30,) * 20,
        "Tiles",
        "A character for each tile; a full stop is open ground.",
        min_length=1,
        max_length=MAX_TILES_ACROSS,
        editor="map",
    )
    heights: tuple[str, ...] = field((), "Heights", "A digit for each tile, or no rows for flat ground.", editor="map")

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        width = len(self.rows[0])
        if not 0 < width <= MAX_TILES_ACROSS:
            raise ValueError(f"a row has from 1 to {MAX_TILES_ACROSS} tiles, not {width}; use fewer, larger tiles")
        if OPEN_GROUND in self.legend or any(len(symbol) != 1 for symbol in self.legend):
            raise ValueError(f"each legend entry is one character, other than '{OPEN_GROUND}'")
        if self.heights and len(self.heights) != len(self.rows):
            raise ValueError("heights need as many rows as tiles have")
        for name, rows, allowed in (
            ("rows", self.rows, {OPEN_GROUND, *self.legend}),
            ("heights", self.heights, set("0123456789")),
        ):
            for number, row in enumerate(rows, 1):
                if len(row) != width:
                    raise ValueError(f"row {number} of '{name}' has {len(row)} tiles, but the first has {width}")
                if strays := set(row) - allowed:
                    raise ValueError(f"row {number} of '{name}' has {min(strays)!r}, which stands for nothing")
        return self
