"""The museum's map, from Tiled: what is in the way, and the way round it. A tile is a metre, and y runs down."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pygame import Vector2

from .museum_names import TerrainTypes
from .pieces import Piece

Point = Sequence[float] | Vector2
Tile = tuple[int, int]
WALL = "#"
GLASS = "o"
FLOOR = "."
LEGEND = {WALL: TerrainTypes.WALL, GLASS: TerrainTypes.GLASS}
BODY_RADIUS = 0.3
TILE_NUMBER = 0x0FFFFFFF
"""The bits above these say how a tile is flipped."""


def tile_at(point: Point) -> Tile:
    return math.floor(point[0]), math.floor(point[1])


def points_between(start: Point, end: Point) -> list[Vector2]:
    count = int(Vector2(start).distance_to(end) * 5) + 1
    return [Vector2(start).lerp(end, step / count) for step in range(count + 1)]


class Level:
    """A Tiled map with the tile layers `floor`, `wall` and `glass`, and the object layer `things`.

    layers: each tile layer's tile numbers, row by row, with 0 for none.
    rows: the same as characters, which is how the workbench takes a map.
    things: the objects that have a class, by name. routes: the polygons' points, by name.
    """

    def __init__(self, path: Path) -> None:
        tiled = Piece.parse(path.read_bytes())
        layers = {layer["name"].text(): layer for layer in tiled["layers"].items()}
        if lacking := {"floor", "things", *LEGEND.values()} - layers.keys():
            raise ValueError(f"It has no layer '{min(lacking)}'.")
        self.width = tiled["width"].count(least=1)
        self.height = tiled["height"].count(least=1)
        self.layers = {name: self.tiles_of(layers[name]["data"]) for name in ("floor", *LEGEND.values())}
        pairs = zip(self.layers[TerrainTypes.WALL], self.layers[TerrainTypes.GLASS], strict=True)
        cells = "".join(GLASS if glass else WALL if wall else FLOOR for wall, glass in pairs)
        self.rows = [cells[row * self.width :][: self.width] for row in range(self.height)]
        self.things: dict[str, dict[str, Any]] = {}
        self.routes: dict[str, list[tuple[float, float]]] = {}
        size = tiled["tilewidth"].count(least=1)
        for each in layers["things"]["objects"].items():
            name = each["name"].text()
            x = each["x"].number() / size
            y = each["y"].number() / size
            if each.has("polygon"):
                corners = each["polygon"].items()
                self.routes[name] = [(x + at["x"].number() / size, y + at["y"].number() / size) for at in corners]
            elif kind := each["type"].text():
                properties = each["properties"].items() if each.has("properties") else []
                values = {value["name"].text(): value["value"].data for value in properties}
                self.things[name] = dict(values, type=kind, position=(x, y), heading=each["rotation"].number())

    def tiles_of(self, data: Piece) -> list[int]:
        tiles = [tile.count() & TILE_NUMBER for tile in data.items()]
        if len(tiles) != self.width * self.height:
            raise data.fault(f"does not have {self.width} by {self.height} tiles")
        return tiles

    def cell(self, point: Point) -> str:
        x, y = tile_at(point)
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else WALL

    def fits(self, point: Point) -> bool:
        corners = itertools.product((-BODY_RADIUS, BODY_RADIUS), repeat=2)
        return all(self.cell((point[0] + x, point[1] + y)) == FLOOR for x, y in corners)

    def is_in_sight(self, start: Point, end: Point) -> bool:
        return all(self.cell(point) != WALL for point in points_between(start, end))

    def reach(self, start: Point, end: Point) -> Vector2:
        """How far a look or a throw gets before a wall."""
        points = points_between(start, end)
        return [points[0], *itertools.takewhile(lambda point: self.cell(point) != WALL, points)][-1]

    def path(self, start: Point, goal: Point) -> list[Vector2]:
        """The middles of the tiles on a shortest way, and then the goal. It is empty if there is no way."""
        toward_goal: dict[Tile, Tile | None] = {tile_at(goal): None}
        queue = deque(toward_goal)
        while queue and tile_at(start) not in toward_goal:
            x, y = queue.popleft()
            for beside in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if beside not in toward_goal and self.cell(beside) == FLOOR:
                    toward_goal[beside] = (x, y)
                    queue.append(beside)
        if tile_at(start) not in toward_goal:
            return []
        points = []
        tile = tile_at(start)
        while next_tile := toward_goal[tile]:
            points.append(Vector2(next_tile) + Vector2(0.5, 0.5))
            tile = next_tile
        return [*points[:-1], Vector2(goal)]

    def waypoint(self, start: Point, goal: Point) -> Vector2 | None:
        """The farthest point on the way that a body can walk straight to."""
        if all(map(self.fits, points_between(start, goal))):
            return Vector2(goal)
        path = self.path(start, goal)
        if not path:
            return None
        straight = itertools.takewhile(lambda point: all(map(self.fits, points_between(start, point))), path)
        return [path[0], *straight][-1]
