"""The scenario's map, on which entities are placed and dragged, terrain is painted and routes are drawn."""

import math
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent

from model.schema import edits, terrain_edits
from model.schema.base import Path, Point
from model.schema.entity_types import EntityType
from model.schema.paths import changed, get, put
from model.schema.project import Project
from model.schema.scenarios import Placement, Route, Scenario
from model.schema.terrain_types import TerrainType
from model.world.ground import Ground
from model.world.layout import offset_in, starting_points
from model.world.looks import placement_look
from widgets.design.scenario.drawing import draw_scenario, ground_of_scenario, rectangle
from widgets.document import Document
from widgets.maps.art import backdrop_of
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.sketch import Sketch

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


@dataclass(frozen=True)
class Tool:
    """What a press on the map does."""

    kind: str = "select"
    """select, place, scatter, zone, paint, height or route."""
    placement: Placement | None = None
    terrain_type: TerrainType | None = None
    level: int = 0


def _with_zone_type(project: Project) -> tuple[Project, str]:
    if zone := next((kind for kind in project.types if project.inherited(kind.id, "form") == "zone"), None):
        return project, zone.id
    made = edits.new_part(project, ("types",), EntityType, name="Zone", form="zone", radius=3.0, color="#8866dd")
    return edits.append(project, ("types",), made), vars(made)["id"]


class ScenarioMap(Canvas):
    """Draws a scenario as it starts, and turns the mouse into edits by the tool in use."""

    tool_changed = Signal()

    def __init__(self, document: Document, path: Path, camera: Camera) -> None:
        super().__init__(camera)
        self.document = document
        self.path = path
        self.tool = Tool()
        self.brush_size = 1
        self.scatter_count = 10
        self._band: tuple[complex, complex] | None = None
        self._gesture: object = None
        self._dragged: Path | None = None
        self._last = 0j
        self._pressed_at: QPointF | None = None
        self._drawing: int | None = None
        self._hovered: complex | None = None
        self.setMouseTracking(True)
        document.interrupted.connect(self._let_go)

    @property
    def scenario(self) -> Scenario:
        found: Scenario = get(self.document.project, self.path)
        return found

    @property
    def ground(self) -> Ground | None:
        return ground_of_scenario(self.document.project, self.scenario)

    def fit(self) -> None:
        self.camera.frame(self.ground, [complex(*entity.position) for entity in self.scenario.entities])

    def set_brush_size(self, size: int) -> None:
        self.brush_size = size

    def set_scatter_count(self, count: int) -> None:
        self.scatter_count = count

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self._drawing = None
        self.setCursor(Qt.CursorShape.ArrowCursor if tool.kind == "select" else Qt.CursorShape.CrossCursor)
        self.setFocus()
        self.tool_changed.emit()

    def _snapped(self, point: complex) -> Point:
        """To a tenth of a metre, or to the middle of a square of the grid."""
        cell = self.document.snap * (self.scenario.terrain.tile_size if self.scenario.terrain else 1.0)
        x, y = (
            round((math.floor(at / cell) + 0.5) * cell, 6) if cell else round(at, 1) + 0.0
            for at in (point.real, point.imag)
        )
        return x, y

    def _chosen_entities(self) -> list[Path]:
        first = (self.document.selection or ())[:4]
        return [first, *self.document.also_selected] if first[2:3] == ("entities",) and len(first) == 4 else []

    def draw(self, sketch: Sketch) -> None:
        project = self.document.project
        chosen = {path[2:4] for path in (self.document.selection or (), *self.document.also_selected)}
        sketch.ground(self.ground, project.terrain_types, backdrop_of(self.scenario))
        draw_scenario(sketch, project, self.scenario, chosen)
        if self._band and self.tool.kind == "select":
            sketch.region(rectangle(*self._band), sketch.theme.accent, 0.1, True)
        if self._hovered is not None and self.scenario.terrain and self.tool.kind in ("paint", "height"):
            size = self.scenario.terrain.tile_size
            tile = complex(self._hovered.real // size, self._hovered.imag // size)
            corner = (tile - self.brush_size // 2 * (1 + 1j)) * size
            sketch.region(rectangle(corner, corner + self.brush_size * size * (1 + 1j)), sketch.theme.accent, 0.25)
        if not self.scenario.entities and self.tool.kind == "select":
            sketch.notice("Nobody is here yet. Drag something from the palette onto the map.")

    def _grabbable(self) -> list[tuple[Path, complex, float]]:
        scenario = self.scenario
        project = self.document.project
        found: list[tuple[Path, complex, float]] = []
        for place, centre in starting_points(project, scenario).items():
            entity = scenario.entities[place]
            path = (*self.path, "entities", place, "offset" if entity.inside else "position")
            found.append((path, centre, placement_look(project, entity).radius))
        # A tie goes to the first, and a thing in the very middle of a room must not be hidden by it.
        found.sort(key=lambda each: each[0][-1] != "offset")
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
        point = self.to_world(event.position())
        self._last = point
        self._gesture = object() if event.button() == Qt.MouseButton.LeftButton else None
        self._pressed_at = event.position()
        if self._gesture is None:
            super().mousePressEvent(event)
        elif self.tool.kind == "select":
            self._grab(event)
        elif self.tool.kind in ("place", "scatter", "zone"):
            self.place(point)
        elif self.tool.kind == "route":
            self._extend_route(point)
        else:
            self._paint(point, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_world(event.position())
        self._hovered = point
        if self.tool.kind in ("paint", "height"):
            self.update()
        if self._gesture is None:
            super().mouseMoveEvent(event)
        elif self.tool.kind in ("paint", "height"):
            self._paint(self._last, point)
            self._last = point
        # A click that wobbles by a pixel is not a drag.
        elif self._pressed_at is None or (event.position() - self._pressed_at).manhattanLength() > 3:
            self._pressed_at = None
            self._drag_to(point)

    def leaveEvent(self, _event: QEvent) -> None:
        self._hovered = None
        self.update()

    def _drag_to(self, point: complex) -> None:
        if self._dragged:
            value = self._snapped(point + self._last)
            if self._dragged[-1] == "offset":
                room = get(self.document.project, self._dragged[:-1]).inside
                value = offset_in(self.document.project, self.scenario, room, complex(*value))
            self.document.set(self._dragged, value, self._gesture)
        elif self._band:
            self._band = (self._band[0], point)
            self.update()
        elif self.tool.kind in ("scatter", "zone") and (chosen := self._chosen_entities()):
            offset = point - self._last
            is_zone = self.tool.kind == "zone"
            size = abs(offset) if is_zone else max(abs(offset.real), abs(offset.imag))
            self.document.set((*chosen[0], "radius" if is_zone else "scatter"), round(size, 1), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._band:
            area = QRectF(*(QPointF(corner.real, corner.imag) for corner in self._band)).normalized()
            places = (
                place
                for place, each in enumerate(self.scenario.entities)
                if not each.inside and area.contains(QPointF(*each.position))
            )
            self._choose(
                [
                    *(self._chosen_entities() if event.modifiers() & _ADDING else []),
                    *((*self.path, "entities", place) for place in places),
                ]
            )
        self._let_go()
        super().mouseReleaseEvent(event)

    def _let_go(self) -> None:
        self._gesture = None
        self._dragged = None
        self._band = None
        self.update()

    def _choose(self, entities: list[Path]) -> None:
        first, *rest = dict.fromkeys(entities or [self.path])
        self.document.select(first, tuple(rest))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool.kind == "route":
            self.use(Tool())
        elif self.tool.kind in ("select", "paint", "height") and not event.modifiers() & _ADDING:
            # A drag that starts soon after a click arrives as a double-click.
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
            self.use(Tool())
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._choose([(*self.path, "entities", place) for place in range(len(self.scenario.entities))])
        else:
            super().keyPressEvent(event)

    def _grab(self, event: QMouseEvent) -> None:
        things = self._grabbable()
        chosen = self._chosen_entities()
        hit = self.nearest(event.position(), [(centre, radius) for _path, centre, radius in things])
        if hit is None:
            self._band = (self._last, self._last)
            return
        path = things[hit][0]
        if path[2] == "entities" and event.modifiers() & _ADDING:
            self._choose([each for each in chosen if each != path[:4]] if path[:4] in chosen else [*chosen, path[:4]])
            return
        # While something is dragged, the last point is its offset from the pointer.
        self._dragged = path
        self._last = things[hit][1] - self._last
        self._choose([path[:4], *(chosen if path[:4] in chosen else [])])

    def place(self, point: complex) -> None:
        like = self.tool.placement or Placement(id="entity")
        pool = (*self.path, "entities")
        taken = {entity.name for entity in self.scenario.entities}
        taken |= {
            f"{each.name} {number + 1}"
            for each in self.scenario.entities
            if each.count > 1
            for number in range(each.count)
        }
        name = next(name for number in range(1, len(taken) + 2) if (name := f"{like.label()} {number}") not in taken)
        if self.tool.kind == "scatter":
            stems = (like.label(), *(f"{like.label()} {letter}" for letter in ascii_uppercase[1:]))
            name = next((stem for stem in stems if taken.isdisjoint((stem, f"{stem} 1"))), name)
            like = changed(like, count=self.scatter_count, scatter=3.0)

        def place(project: Project) -> Project:
            entity = like
            if self.tool.kind == "zone":
                project, zone = _with_zone_type(project)
                entity = changed(like, type=zone)
            entity_id = edits.unique_id(edits.slug(name, "entity"), edits.taken_ids(project, pool))
            return edits.append(project, pool, changed(entity, id=entity_id, name=name, position=self._snapped(point)))

        self.document.edit("Place entity", pool, place, (*pool, len(self.scenario.entities)), self._gesture)

    def _extend_route(self, point: complex) -> None:
        pool = (*self.path, "routes")
        if self._drawing is None or self._drawing >= len(self.scenario.routes):
            self._drawing = len(self.scenario.routes)
            route = edits.new_part(
                self.document.project, pool, Route, name=f"Route {self._drawing + 1}", points=(self._snapped(point),)
            )
            self.document.edit(
                "Draw route", pool, lambda project: edits.append(project, pool, route), select=(*pool, self._drawing)
            )
        else:
            points = (*pool, self._drawing, "points")
            self.document.edit(
                "Extend route", points, lambda project: edits.append(project, points, self._snapped(point))
            )

    def _paint(self, start: complex, end: complex) -> None:
        terrain = self.scenario.terrain
        kind = self.tool.terrain_type
        if terrain is None:
            return
        along = (
            np.linspace(start, end, min(2000, int(abs(end - start) / terrain.tile_size * 3)) + 2) / terrain.tile_size
        )
        offsets = range(-(self.brush_size // 2), self.brush_size // 2 + 1)
        tiles = {
            (math.floor(point.real) + dx, math.floor(point.imag) + dy)
            for point in along.tolist()
            for dx in offsets
            for dy in offsets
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
