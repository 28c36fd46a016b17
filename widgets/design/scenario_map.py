"""The scenario's map, on which entities are placed and dragged, terrain is painted and routes are drawn."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from model.schema import edits, terrain_edits
from model.schema.base import Path, Point
from model.schema.paths import changed, get, put
from model.schema.project import Project, find
from model.schema.scenarios import Placement, Route, Scenario, Terrain
from model.schema.things import TerrainType
from model.world.ground import Ground
from model.world.looks import Look, look_of
from model.world.terrain import ground_of
from widgets.document import Document
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.sketch import Sketch
from widgets.theme import tint

WALL = TerrainType(id="wall", name="Wall", opacity=1, cost=None)


@dataclass(frozen=True)
class Tool:
    kind: str = "select"
    """select, place, paint, height or route."""
    placement: Placement | None = None
    terrain_type: TerrainType | None = None
    level: int = 0


@lru_cache(maxsize=2)
def _ground(terrain_types: tuple[TerrainType, ...], terrain: Terrain) -> Ground:
    return ground_of(Project(terrain_types=terrain_types), terrain)


def _snapped(point: complex) -> Point:
    return round(point.real, 1) + 0.0, round(point.imag, 1) + 0.0


class ScenarioMap(Canvas):
    tool_changed = Signal()

    def __init__(self, document: Document, path: Path, camera: Camera) -> None:
        super().__init__(camera)
        self.document, self.path = document, path
        self.tool = Tool()
        self.brush_size = 1
        self._gesture: object = None
        self._dragged: Path | None = None
        self._last = 0j
        self._pressed_at: QPointF | None = None
        self._drawing: int | None = None

    @property
    def scenario(self) -> Scenario:
        found: Scenario = get(self.document.project, self.path)
        return found

    @property
    def ground(self) -> Ground | None:
        return _ground(self.document.project.terrain_types, self.scenario.terrain) if self.scenario.terrain else None

    def fit(self) -> None:
        self.camera.frame(self.ground, [complex(*entity.position) for entity in self.scenario.entities])

    def use(self, tool: Tool) -> None:
        self.tool, self._drawing = tool, None
        self.setCursor(Qt.CursorShape.ArrowCursor if tool.kind == "select" else Qt.CursorShape.CrossCursor)
        self.setFocus()
        self.tool_changed.emit()

    def _look(self, entity: Placement) -> Look:
        return look_of(
            self.document.project, entity.type, entity.faction, bool(entity.archetype), entity.color, entity.radius
        )

    def draw(self, sketch: Sketch) -> None:
        scenario, selection, accent = self.scenario, (self.document.selection or ())[2:4], QColor(sketch.theme.accent)
        sketch.ground(self.ground, self.document.project.terrain_types)
        for place, route in enumerate(scenario.routes):
            is_chosen, points = selection == ("routes", place), [complex(*point) for point in route.points]
            color = accent if is_chosen else tint(sketch.theme.muted, 0.7)
            sketch.line(points + points[: route.closed], color, 2 if is_chosen else 1.2, dashed=True)
            for point in points:
                sketch.ring(point, 4 if is_chosen else 2.5, color, 1.5)
            if points:
                sketch.caption(route.label(), points[0], 4, sketch.theme.muted, int(is_chosen) - 1)
        for setup in scenario.factions:
            if setup.headquarters:
                sketch.body(
                    complex(*setup.headquarters), Look("#999999", "square", 0.7), None, outline=sketch.theme.muted
                )
        for belief in scenario.knowledge:
            if belief.kind == "entity" and belief.position and (subject := find(scenario.entities, belief.subject)):
                believed, look = complex(*belief.position), self._look(subject)
                sketch.line([believed, complex(*subject.position)], tint(sketch.theme.error, 0.5), dashed=True)
                sketch.body(believed, look, None, outline=look.color)
                sketch.caption(
                    f"{subject.label()} is believed here", believed, sketch.radius_of(look), sketch.theme.muted
                )
            if belief.kind == "terrain":
                (left, top), (right, bottom) = belief.corner, belief.opposite_corner
                sketch.region(
                    [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)],
                    sketch.theme.accent if belief.believed == "as_it_is" else sketch.theme.error,
                    0.1,
                    True,
                )
        contents: dict[str | None, list[Look]] = {}
        for entity in scenario.entities:
            contents.setdefault(entity.inside, []).append(self._look(entity))
        for place, entity in enumerate(scenario.entities):
            if entity.inside:
                continue
            at, look, is_chosen = complex(*entity.position), self._look(entity), selection == ("entities", place)
            if entity.scatter:
                sketch.region(
                    [at + entity.scatter * corner for corner in (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)],
                    look.color,
                    0.08,
                    True,
                )
            if self.document.project.setting(entity, "form") == "zone":
                sketch.zone(at, look)
            else:
                sketch.body(
                    at,
                    look,
                    entity.heading if entity.archetype else None,
                    1 if entity.starts in ("on_map", "briefed") else 0.4,
                )
            sketch.held(at, look, contents.get(entity.id, []))
            if is_chosen:
                sketch.ring(at, sketch.radius_of(look) + 5, accent)
            sketch.caption(
                entity.label() + (f" ×{entity.count}" if entity.count > 1 else ""),
                at,
                sketch.radius_of(look) + 2,
                importance=2 * is_chosen,
            )
        if not scenario.entities and self.tool.kind == "select":
            sketch.notice("Nobody is here yet. Choose Place, then click on the map.")

    def _grabbable(self) -> list[tuple[Path, complex, float]]:
        scenario = self.scenario
        found: list[tuple[Path, complex, float]] = [
            ((*self.path, "entities", place, "position"), complex(*entity.position), self._look(entity).radius)
            for place, entity in enumerate(scenario.entities)
            if not entity.inside
        ]
        for place, route in enumerate(scenario.routes):
            found += [
                ((*self.path, "routes", place, "points", number), complex(*point), 0.0)
                for number, point in enumerate(route.points)
            ]
        for place, belief in enumerate(scenario.knowledge):
            for name in ("position", "corner", "opposite_corner"):
                if point := getattr(belief, name, None):
                    found.append(((*self.path, "knowledge", place, name), complex(*point), 0.0))
        return found

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.flush()
        point = self._last = self.to_world(event.position())
        self._gesture = object() if event.button() == Qt.MouseButton.LeftButton else None
        self._pressed_at = event.position()
        if self._gesture is None:
            super().mousePressEvent(event)
        elif self.tool.kind == "select":
            self._grab(event)
        elif self.tool.kind == "place":
            self._place(point)
        elif self.tool.kind == "route":
            self._extend_route(point)
        else:
            self._paint(point, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_world(event.position())
        if self._dragged:
            # A click that wobbles by a pixel is not a drag.
            if self._pressed_at is None or (event.position() - self._pressed_at).manhattanLength() > 3:
                self._pressed_at = None
                self.document.set(self._dragged, _snapped(point + self._last), self._gesture)
        elif self._gesture and self.tool.kind in ("paint", "height"):
            self._paint(self._last, point)
            self._last = point
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = self._dragged = None
        super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        if self.tool.kind == "route":
            self.use(Tool())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
            self.use(Tool())
        else:
            super().keyPressEvent(event)

    def _grab(self, event: QMouseEvent) -> None:
        things = self._grabbable()
        hit = self.nearest(event.position(), [(centre, radius) for _path, centre, radius in things])
        if hit is None:
            self.document.select(self.path)
            super().mousePressEvent(event)
        else:
            # While something is dragged, the last point is its offset from the pointer.
            self._dragged, self._last = things[hit][0], things[hit][1] - self._last
            self.document.select(self._dragged[:4])

    def _place(self, point: complex) -> None:
        like, pool = self.tool.placement or Placement(id="entity"), (*self.path, "entities")
        taken = {entity.name for entity in self.scenario.entities}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"{like.label()} {number}") not in taken)

        def place(project: Project) -> Project:
            entity_id = edits.unique_id(edits.slug(name, "entity"), edits.taken_ids(project, pool))
            return edits.append(project, pool, changed(like, id=entity_id, name=name, position=_snapped(point)))

        self.document.edit("Place entity", pool, place, select=(*pool, len(self.scenario.entities)))

    def _extend_route(self, point: complex) -> None:
        pool = (*self.path, "routes")
        if self._drawing is None or self._drawing >= len(self.scenario.routes):
            self._drawing = len(self.scenario.routes)
            route = edits.new_part(
                self.document.project, pool, Route, name=f"Route {self._drawing + 1}", points=(_snapped(point),)
            )
            self.document.edit(
                "Draw route", pool, lambda project: edits.append(project, pool, route), select=(*pool, self._drawing)
            )
        else:
            points = (*pool, self._drawing, "points")
            self.document.edit("Extend route", points, lambda project: edits.append(project, points, _snapped(point)))

    def _paint(self, start: complex, end: complex) -> None:
        terrain, kind = self.scenario.terrain, self.tool.terrain_type
        if terrain is None:
            return
        along = (
            np.linspace(start, end, min(2000, int(abs(end - start) / terrain.tile_size * 3)) + 2) / terrain.tile_size
        )
        spread = range(-(self.brush_size // 2), self.brush_size // 2 + 1)
        tiles = {
            (math.floor(point.real) + dx, math.floor(point.imag) + dy)
            for point in along.tolist()
            for dx in spread
            for dy in spread
        }

        def paint(project: Project) -> Project:
            if self.tool.kind == "height":
                return put(project, (*self.path, "terrain"), terrain_edits.raised(terrain, tiles, self.tool.level))
            if kind and kind.id not in edits.taken_ids(project, ("terrain_types",)):
                project = edits.append(project, ("terrain_types",), kind)
            return put(
                project, (*self.path, "terrain"), terrain_edits.painted(terrain, tiles, kind.id if kind else None)
            )

        self.document.edit("Paint terrain", self.path, paint, gesture=self._gesture)
