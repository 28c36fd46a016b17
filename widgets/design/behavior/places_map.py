"""A scenario's start with one behavior's places on it. Entities and the edge of the area can be dragged."""

import cmath

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from model.inspection.place_preview import PlacePreview, Subject, bare_points
from model.schema.base import Path
from model.schema.paths import exists, get
from model.schema.places import Places
from model.schema.project import find
from model.schema.scenarios import Placement, Scenario
from model.world.looks import placement_look
from widgets.common import tip
from widgets.design.scenario.drawing import draw_scenario, ground_of_scenario
from widgets.document import Document
from widgets.maps.art import backdrop_of
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.places import PlaceLayer, breakdown_text
from widgets.maps.sketch import Sketch
from widgets.theme import tint

_GRIP = 6
"""In pixels, how near the pointer must be to the edge of the area."""


class PlacesMap(Canvas):
    """Its path is the behavior's."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(Camera(document))
        self.camera.setParent(self)
        self.document = document
        self.path = path
        self.consideration: str | None = None
        self.preview: PlacePreview | None = None
        self._obstacle = ""
        self._subject: Subject | None = None
        self._needs_fit = True
        self._dragged: Path | None = None
        self._gesture: object = None
        self._grip = 0j
        self.setMinimumHeight(270)
        self.setMouseTracking(True)
        document.interrupted.connect(self._let_go)

    @property
    def _places(self) -> Places | None:
        project = self.document.project
        places: Places | None = get(project, self.path).places if exists(project, self.path) else None
        return places

    @property
    def _scenario(self) -> Scenario | None:
        return find(self.document.project.scenarios, self._subject.scenario) if self._subject else None

    @property
    def _agent(self) -> Placement | None:
        return find(self._scenario.entities, self._subject.placement) if self._scenario and self._subject else None

    @property
    def centre(self) -> complex:
        if self.preview and not cmath.isnan(self.preview.centre):
            return self.preview.centre
        return complex(*self._agent.position) if self._agent else 0.5 + 0.5j

    @property
    def layer(self) -> PlaceLayer | None:
        return PlaceLayer(self.preview.scores, self.consideration) if self.preview else None

    def show_subject(self, subject: Subject | None) -> None:
        if subject != self._subject:
            self._subject = subject
            self.preview = None
            self._needs_fit = True
            self.fit()
        self.update()

    def show_preview(self, preview: PlacePreview | str) -> None:
        """Or what stands in the way of one."""
        self.preview = None if isinstance(preview, str) else preview
        self._obstacle = preview if isinstance(preview, str) else ""
        if self.preview and cmath.isnan(self.preview.centre):
            self._obstacle = "The agent does not know the middle of the area, so it has no places."
        if self._needs_fit or (self._dragged is None and not self._shows_area()):
            self._needs_fit = False
            self.fit()
        self.update()

    def colour_by(self, consideration: str | None) -> None:
        self.consideration = consideration
        self.update()

    def _corners(self) -> list[complex]:
        """Of the area, as far as it is on the map."""
        reach = self._places.radius * (1 + 1j) if self._places else 0j
        corners = np.array([self.centre - reach, self.centre + reach])
        ground = ground_of_scenario(self.document.project, self._scenario) if self._scenario else None
        return list(map(complex, ground.held_inside(corners) if ground else corners))

    def _shows_area(self) -> bool:
        return all(self.rect().contains(self.to_screen(corner).toPoint()) for corner in self._corners())

    def fit(self) -> None:
        """The area, the agent, and the nearest agent of another side, which is who there is to drag."""
        points = self._corners()
        if self._scenario and (agent := self._agent):
            here = complex(*agent.position)
            others = (each for each in self._scenario.entities if each.faction not in (None, agent.faction))
            spots = (complex(*each.position) for each in others)
            points += [here, min(spots, key=lambda spot: abs(spot - here), default=here)]
        low = complex(min(each.real for each in points), min(each.imag for each in points))
        high = complex(max(each.real for each in points), max(each.imag for each in points))
        self.camera.move((low + high) / 2, (high - low) * 1.12 + 2 + 2j)

    def draw(self, sketch: Sketch) -> None:
        places = self._places
        if places is None:
            return
        project = self.document.project
        scenario = self._scenario
        if scenario:
            sketch.ground(ground_of_scenario(project, scenario), project.terrain_types, backdrop_of(scenario))
        else:
            sketch.ground(None, ())
        if self.layer and not self._obstacle:
            self.layer.draw(sketch)
        else:
            for point in bare_points(places, self.centre).tolist():
                sketch.ring(point, 1.5, tint(sketch.theme.accent, 0.8), 1.5)
        if self.preview and self.preview.left_out and not self._obstacle:
            sketch.legend.add_line([(None, f"Left out, as 0 at the start: {', '.join(self.preview.left_out)}")])
        for radius in filter(None, (places.radius, places.inner)):
            sketch.ring(self.centre, radius * sketch.scale, QColor(sketch.theme.accent), 1.3, dashed=True)
        if scenario and self._agent:
            draw_scenario(sketch, project, scenario, {("entities", scenario.entities.index(self._agent))})
        if self._obstacle:
            sketch.notice(self._obstacle, at_top=True)

    def describe(self, pixel: QPointF) -> str:
        context = self.layer.at(self.to_world(pixel)) if self.layer else None
        return breakdown_text(context) if context else ""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def _handle_at(self, pixel: QPointF) -> Path | None:
        """The path of an entity's position, or of a radius."""
        project = self.document.project
        if scenario := self._scenario:
            loose = [(number, each) for number, each in enumerate(scenario.entities) if not each.inside]
            loose = [(number, each) for number, each in loose if project.setting(each, "form") != "zone"]
            discs = [(complex(*each.position), placement_look(project, each).radius) for _number, each in loose]
            if (hit := self.nearest(pixel, discs)) is not None:
                return ("scenarios", project.scenarios.index(scenario), "entities", loose[hit][0], "position")
        distance = abs(self.to_world(pixel) - self.centre)
        for name in ("radius", "inner"):
            radius = getattr(self._places, name, 0)
            if radius and abs(distance - radius) * self.scale <= _GRIP:
                return (*self.path, "places", name)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.flush()
        self._dragged = self._handle_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        self._gesture = object()
        if self._dragged is None:
            super().mousePressEvent(event)
        elif self._dragged[-1] == "position":
            self._grip = complex(*get(self.document.project, self._dragged)) - self.to_world(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_world(event.position())
        places = self._places
        if self._dragged is None or places is None:
            is_on_handle = self._handle_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_on_handle else Qt.CursorShape.ArrowCursor)
            super().mouseMoveEvent(event)
        elif self._dragged[-1] == "position":
            point += self._grip
            self.document.set(self._dragged, (round(point.real, 1) + 0.0, round(point.imag, 1) + 0.0), self._gesture)
        else:
            metres = round(abs(point - self.centre), 1)
            metres = max(metres, places.inner, 0.1) if self._dragged[-1] == "radius" else min(metres, places.radius)
            self.document.set(self._dragged, metres, self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()
        super().mouseReleaseEvent(event)

    def _let_go(self) -> None:
        self._dragged = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Until the map is clicked, the wheel scrolls the page."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()
