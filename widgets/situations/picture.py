"""A situation as its agent believes it: the map, who is where, and what the choice is aimed at."""

import cmath
import contextlib
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from model.errors import MindbenchError
from model.places import point_named
from model.schema.moments import BelievedEntity, BelievedMap
from model.schema.project import Project, find
from model.schema.situations import Situation
from model.situations.tiles import tile_kinds
from model.world.looks import look_of
from widgets.maps.symbols import icon_image
from widgets.theme import theme, tint

_LEAST_METRES = 8.0
_GRAB_PIXELS = 14
_MOST_NAMES = 12
_RADIUS = 8.0


@lru_cache(maxsize=32)
def _tile_image(believed: BelievedMap, colors: tuple[str, ...]) -> QImage:
    """The colours are the legend's, and then those of unexplored and of open ground."""
    pixels = np.array([QColor(each).rgba() for each in colors], np.uint32)[tile_kinds(believed)]
    return QImage(pixels.tobytes(), believed.width, len(pixels), QImage.Format.Format_ARGB32).copy()


class Drawing:
    """One situation, fitted into a rectangle. The marked targets are entities or places, by id."""

    def __init__(self, project: Project, situation: Situation, marked: Iterable[str], box: QRectF) -> None:
        self._project = project
        self._moment = situation.moment
        self._box = box
        self._is_large = box.height() > 100
        self.points = {
            each.entity: complex(*each.position) for each in self._moment.entities if each.position and each.is_known
        }
        found = {target: self.points.get(target, point_named(target)) for target in marked}
        self._marked = {target: point for target, point in found.items() if point is not None}
        shown = np.array([*self.points.values(), *self._marked.values()] or [0j])
        low = complex(shown.real.min(), shown.imag.min())
        high = complex(shown.real.max(), shown.imag.max())
        margin = 56 if self._is_large else 10
        self.middle = (low + high) / 2
        self.scale = min(
            max(box.width() - 2 * margin, 1) / max((high - low).real, _LEAST_METRES),
            max(box.height() - margin, 1) / max((high - low).imag, _LEAST_METRES),
        )

    def pixel(self, point: complex) -> QPointF:
        offset = (point - self.middle) * self.scale
        return self._box.center() + QPointF(offset.real, offset.imag)

    def point(self, pixel: QPointF) -> complex:
        offset = pixel - self._box.center()
        return self.middle + complex(offset.x(), offset.y()) / self.scale

    def paint(self, painter: QPainter, picked: str | None = None) -> None:
        painter.save()
        painter.setClipRect(self._box)
        painter.fillRect(self._box, QColor(theme().floor))
        if isinstance(self._moment.map, BelievedMap):
            # The verdict says what is wrong with a damaged one.
            with contextlib.suppress(MindbenchError):
                self._paint_map(painter, self._moment.map)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for point in self._marked.values():
            self._paint_aim(painter, point)
        for entity in sorted(self._moment.entities, key=lambda each: each.entity == self._moment.agent):
            if entity.entity in self.points:
                self._paint_entity(painter, entity)
        if self._is_large:
            self._paint_names(painter, picked)
        painter.setPen(QColor(theme().line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self._box)
        painter.restore()

    def _paint_map(self, painter: QPainter, believed: BelievedMap) -> None:
        look = theme()
        kinds = (find(self._project.terrain_types, each.terrain_type) for each in believed.legend)
        image = _tile_image(believed, (*(each.color if each else look.muted for each in kinds), look.fog, look.floor))
        extent = complex(image.width(), image.height()) * believed.tile_size
        painter.fillRect(self._box, QColor(look.window))
        painter.drawImage(QRectF(self.pixel(0j), self.pixel(extent)), image)

    def _paint_aim(self, painter: QPainter, point: complex) -> None:
        color = QColor(theme().accent)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(color, 1.5, Qt.PenStyle.DashLine))
        painter.drawLine(self.pixel(self.points.get(self._moment.agent, point)), self.pixel(point))
        painter.setPen(QPen(color, 2 if self._is_large else 1))
        radius = 13 if self._is_large else 4
        painter.drawEllipse(self.pixel(point), radius, radius)

    def _paint_entity(self, painter: QPainter, entity: BelievedEntity) -> None:
        is_agent = entity.entity == self._moment.agent
        look = look_of(self._project, entity.type, entity.faction, thinks=is_agent or entity.faction is not None)
        centre = self.pixel(self.points[entity.entity])
        radius = _RADIUS if self._is_large else 2.5
        body = QRectF(centre - QPointF(radius, radius), centre + QPointF(radius, radius))
        text = QColor(theme().text)
        painter.setOpacity(1.0 if entity.in_view or is_agent else 0.5)
        painter.setPen(QPen(text, 2 if self._is_large else 1) if is_agent else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.color))
        if is_agent:
            nose = cmath.rect(radius * 1.9, math.radians(entity.heading))
            painter.drawLine(centre, centre + QPointF(nose.real, nose.imag))
        if look.shape == "circle":
            painter.drawEllipse(body)
        else:
            painter.drawRect(body)
        if self._is_large and look.icon and (image := icon_image(look.icon, look.color, 24)):
            painter.drawImage(body.adjusted(2, 2, -2, -2), image)
        painter.setOpacity(1.0)

    def _paint_names(self, painter: QPainter, picked: str | None) -> None:
        """Each on the first side where it hides nothing. Of those that find none, only the telling ones are written."""
        telling = {self._moment.agent, picked, *self._marked}
        corner = QPointF(_RADIUS, _RADIUS)
        taken = [QRectF(self.pixel(point) - corner, self.pixel(point) + corner) for point in self.points.values()]
        named = (each for each in self._moment.entities if each.entity in telling or len(self.points) <= _MOST_NAMES)
        for entity in sorted(named, key=lambda each: each.entity not in telling):
            if entity.entity not in self.points:
                continue
            font = painter.font()
            font.setBold(entity.entity == picked)
            painter.setFont(font)
            name = painter.fontMetrics().elidedText(" ".join(entity.label().split()), Qt.TextElideMode.ElideRight, 160)
            size = QSizeF(painter.fontMetrics().horizontalAdvance(name) + 6, painter.fontMetrics().height())
            sides = _boxes_round(self.pixel(self.points[entity.entity]), size)
            free = [box for box in sides if self._box.contains(box) and not any(map(box.intersects, taken))]
            if free or entity.entity in telling:
                box = (free or sides)[0]
                taken.append(box)
                painter.fillRect(box, tint(theme().floor, 0.8))
                painter.setPen(QColor(theme().text if entity.in_view or entity.entity in telling else theme().muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


def _boxes_round(centre: QPointF, size: QSizeF) -> list[QRectF]:
    """Below, above, to the right and to the left of an entity."""
    across = _RADIUS + 2 + size.width() / 2
    down = _RADIUS + 2 + size.height() / 2
    box = QRectF(centre - QPointF(size.width(), size.height()) / 2, size)
    return [box.translated(*offset) for offset in ((0, down), (0, -down), (across, 0), (-across, 0))]


class MomentPicture(QWidget):
    """The situation need not be in the project. What the agent does not have in view is faint."""

    picked = Signal(str)
    dragged = Signal(str, object, object)
    """An entity, the point that it was dragged to, and an object that stands for this one drag."""
    painted = Signal(object, object)
    """In place of those, while it `is_painting`: a point under the pointer, and an object for this one stroke."""

    def __init__(self) -> None:
        super().__init__()
        self.picked_entity: str | None = None
        self.is_painting = False
        self._stroke: object = None
        self._shown: tuple[Project, Situation, tuple[str, ...]] | None = None
        self._drag: tuple[str, Drawing, QPointF] | None = None
        self.setMinimumSize(200, 150)

    def sizeHint(self) -> QSize:
        return QSize(360, 230)

    def show_moment(self, project: Project, situation: Situation, marked: Iterable[str] = ()) -> None:
        self._shown = project, situation, tuple(marked)
        self.update()

    def drawing(self) -> Drawing | None:
        if self._shown is None:
            return None
        drawing = Drawing(*self._shown, QRectF(self.rect()))
        if self._drag:
            # The frame stays still under the pointer.
            drawing.middle = self._drag[1].middle
            drawing.scale = self._drag[1].scale
        return drawing

    def paintEvent(self, _event: QPaintEvent) -> None:
        if drawing := self.drawing():
            with QPainter(self) as painter:
                drawing.paint(painter, self.picked_entity)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (drawing := self.drawing()) is None or not drawing.points:
            return
        if self.is_painting:
            self._stroke = object()
            self.mouseMoveEvent(event)
            return
        pointer = drawing.point(event.position())
        gap, entity = min((abs(point - pointer), entity) for entity, point in drawing.points.items())
        if gap * drawing.scale <= _GRAB_PIXELS:
            self._drag = entity, drawing, event.position()
            self.picked.emit(entity)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke and (drawing := self.drawing()):
            self.painted.emit(drawing.point(event.position()), self._stroke)
        # A click that slips must not edit the moment.
        if self._drag and (event.position() - self._drag[2]).manhattanLength() > 4:
            point = self._drag[1].point(event.position())
            self.dragged.emit(self._drag[0], (round(point.real, 1), round(point.imag, 1)), self._drag)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._drag = None
        self._stroke = None
        self.update()
