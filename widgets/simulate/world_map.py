"""A map of the true world, or of the world as one knower has it."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from model.records.contexts import Context
from model.records.run import Change
from model.records.snapshot import AgentView, Marker, Snapshot
from widgets.common import tip
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.places import PlaceLayer, breakdown_text
from widgets.maps.sketch import Sketch
from widgets.simulate.map_drawing import draw_agent_view, draw_truth, on_show


class WorldMap(Canvas):
    picked = Signal(str)
    place_picked = Signal(object)
    """With its context."""
    changed = Signal(object)
    change_wanted = Signal(object, object)
    """A subject and a knower, either of which may be None."""

    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self.snapshot: Snapshot | None = None
        self.agent_view: AgentView | None = None
        self._held: tuple[Marker, QPointF] | None = None
        self._carried_to: complex | None = None
        self._pressed_at: QPointF | None = None
        self.places: PlaceLayer | None = None
        self.allows_dragging = True

    def show_snapshot(self, snapshot: Snapshot | None, agent_view: AgentView | None) -> None:
        """With no view of an agent, it shows the truth."""
        self.snapshot = snapshot
        self.agent_view = agent_view
        self.update()

    def show_places(self, places: PlaceLayer | None) -> None:
        self.places = places
        self.update()

    def place_at(self, pixel: QPointF) -> Context | None:
        return self.places.at(self.to_world(pixel)) if self.places else None

    def marker_at(self, pixel: QPointF) -> Marker | None:
        """An agent, if one is there, before a thing, and a thing before the room that it is in."""
        if self.snapshot is None:
            return None
        shown = [(marker, marker.position) for marker in (*self.snapshot.headquarters, *on_show(self.snapshot.markers))]
        if self.knower and self.agent_view:
            shown = [(contact.marker, complex(*contact.belief.believed)) for contact in self.agent_view.contacts]
        for some in (
            [pair for pair in shown if pair[0].heading is not None and not pair[0].has_room],
            [pair for pair in shown if not (pair[0].is_zone or pair[0].has_room)],
            [pair for pair in shown if not pair[0].is_zone],
        ):
            if (hit := self.nearest(pixel, [(at, marker.look.radius) for marker, at in some])) is not None:
                return some[hit][0]
        return None

    @property
    def knower(self) -> str | None:
        """Whose beliefs are shown, unless the truth is."""
        return self.agent_view.id if self.agent_view and not self.agent_view.omniscient else None

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def describe(self, pixel: QPointF) -> str:
        """It spells out a badge, and a label that had no room."""
        marker = self.marker_at(pixel)
        if marker is None:
            place = self.place_at(pixel)
            return f"{breakdown_text(place)}\nClick to ask why." if place else ""
        return f"{marker.title}: {marker.behavior.label()}" if marker.behavior and not self.knower else marker.title

    def mousePressEvent(self, event: QMouseEvent) -> None:
        marker = self.marker_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        self._held = (marker, event.position()) if marker else None
        self._carried_to = None
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        if marker is None:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            super().mouseMoveEvent(event)
            return
        marker, pressed_at = self._held
        is_movable = self.allows_dragging and not marker.id.startswith("faction:")
        if is_movable and (event.position() - pressed_at).manhattanLength() > 8:
            self._carried_to = self.to_world(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held = self._held
        point = self._carried_to
        self._held = None
        self._carried_to = None
        if held and point is not None:
            self.changed.emit(Change(held[0].id, "position", (round(point.real, 2), round(point.imag, 2)), self.knower))
        elif held:
            self.picked.emit(held[0].id)
        elif self._is_click(event) and (place := self.place_at(event.position())):
            self.place_picked.emit(place)
        super().mouseReleaseEvent(event)

    def _is_click(self, release: QMouseEvent) -> bool:
        return self._pressed_at is not None and (release.position() - self._pressed_at).manhattanLength() <= 4

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        marker = self.marker_at(QPointF(event.pos()))
        self.change_wanted.emit(marker.id if marker else None, self.knower)

    def draw(self, sketch: Sketch) -> None:
        if self.snapshot is None:
            return
        if self.agent_view is None or self.agent_view.omniscient:
            draw_truth(sketch, self.snapshot, self.places)
            if self.agent_view:
                sketch.notice(f"{self.agent_view.name} is omniscient, so it believes the truth.", at_top=True)
        else:
            draw_agent_view(sketch, self.snapshot, self.agent_view, self.places)
            if self.snapshot.why_no_records and self.agent_view is self.snapshot.agent_view:
                sketch.notice(f"There is no record here of what {self.agent_view.name} believed.", at_top=True)
        if self._held and self._carried_to is not None:
            sketch.body(self._carried_to, self._held[0].look, self._held[0].heading, outline=sketch.theme.accent)
