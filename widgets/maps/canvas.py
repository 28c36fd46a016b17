"""A pannable, zoomable view of the plane. Views that share a camera move together."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from model.world.ground import Ground
from widgets.maps.art import art_store
from widgets.maps.sketch import Sketch
from widgets.theme import theme


class Camera(QObject):
    """Which part of the plane is in view, and how large."""

    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.centre = 0j
        self.span = 20 + 14j
        """The middle and the size of the area that every view shows all of."""

    def frame(self, ground: Ground | None, points: Iterable[complex]) -> None:
        corners = [*points, *([0j, ground.extent] if ground else [])] or [3 + 3j, 23 + 15j]
        xs = [corner.real for corner in corners]
        ys = [corner.imag for corner in corners]
        low = complex(min(xs), min(ys))
        high = complex(max(xs), max(ys))
        size = high - low + (1 + 1j) * ground.tile_size if ground else (high - low) * 1.2 + 6 + 6j
        self.move((low + high) / 2, size if ground else complex(max(size.real, 20), max(size.imag, 14)))

    def move(self, centre: complex, span: complex) -> None:
        self.centre = centre
        self.span = span
        self.moved.emit()


class Canvas(QWidget):
    """A map seen through a camera. A subclass paints in `draw`. Points are complex numbers, x + yj, in metres."""

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        self.camera = camera
        self._grabbed: complex | None = None
        camera.moved.connect(self.update)
        if store := art_store():
            store.loaded.connect(self.update)
        self.setMinimumSize(200, 150)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def scale(self) -> float:
        """Pixels to a metre."""
        return min(self.width() / self.camera.span.real, self.height() / self.camera.span.imag)

    def to_screen(self, point: complex) -> QPointF:
        offset = (point - self.camera.centre) * self.scale
        return QPointF(self.width() / 2 + offset.real, self.height() / 2 + offset.imag)

    def to_world(self, pixel: QPointF) -> complex:
        return self.camera.centre + complex(pixel.x() - self.width() / 2, pixel.y() - self.height() / 2) / self.scale

    def nearest(self, pixel: QPointF, things: Iterable[tuple[complex, float]]) -> int | None:
        """Which of some discs, given by centre and radius, is under the pointer."""
        point = self.to_world(pixel)
        slack = 9 / self.scale
        hits = [
            (abs(centre - point), place)
            for place, (centre, radius) in enumerate(things)
            if abs(centre - point) <= max(radius, slack)
        ]
        return min(hits)[1] if hits else None

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            sketch = Sketch(painter, self.to_screen(0j), self.scale, self.rect())
            self.draw(sketch)
            sketch.finish()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = self.to_world(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            self.camera.move(self.camera.centre + self._grabbed - self.to_world(event.position()), self.camera.span)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._grabbed = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = 0.998 ** event.angleDelta().y()
        pivot = self.to_world(event.position())
        if 0.5 < abs(self.camera.span * factor) < 1e10:
            self.camera.move(pivot + (self.camera.centre - pivot) * factor, self.camera.span * factor)
