"""The marks that maps are made of. Places are in metres; line widths and text stay the same size at any zoom."""

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPolygonF

from model.arrays import Array
from model.schema.terrain_types import TerrainType
from model.world.ground import Ground
from model.world.looks import Look
from widgets.maps.art import Backdrop
from widgets.maps.captions import Caption, Captions
from widgets.maps.legend import Legend
from widgets.maps.symbols import icon_image, picture_image
from widgets.theme import theme, tint

_OUTLINES = {
    "square": [0.85 * corner for corner in (1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j)],
    "diamond": [1.2 * corner for corner in (1, 1j, -1, -1j)],
    "triangle": [1.35, cmath.rect(1.15, 2.3), -0.35, cmath.rect(1.15, -2.3)],
    "star": [cmath.rect(0.55 if step % 2 else 1.3, (step - 2.5) * math.pi / 5) for step in range(10)],
}
_SMALLEST_RADIUS = 3.5
_LAMP = "#ffe9b0"
_SMALLEST_SYMBOL = 6
"""In a body of a smaller radius, an icon could not be made out."""
_READABLE_RADIUS = 9
_WIDEST_BAR = 60
_ART_OPACITY = 0.7
_TERRAIN_OVER_ART = 0.4
_MOST_GAUGES = 120
"""Past so many bars and badges in view, the rest are not kept apart."""
_MOST_LIFTS = 4


@lru_cache(maxsize=256)
def readable(color: str, behind: str) -> str:
    """The same hue, light enough for a thin mark on a dark ground, or dark enough for one on a light ground."""
    ink = QColor(color)
    is_dark = QColor(behind).lightness() < 128
    lightness = max(0.66, ink.lightnessF()) if is_dark else min(0.62, ink.lightnessF())
    return QColor.fromHslF(ink.hslHueF(), ink.hslSaturationF(), lightness).name()


@lru_cache(maxsize=2048)
def _bar_image(width: int, height: int, filled: int, color: str, track: str, edge: str) -> QImage:
    """With an edge of one pixel all round. For a crowd, one image each is much quicker than three rectangles."""
    image = QImage(width + 2, height + 2, QImage.Format.Format_RGB32)
    image.fill(QColor(edge))
    with QPainter(image) as painter:
        painter.fillRect(1, 1, width, height, QColor(track))
        painter.fillRect(1, 1, filled, height, QColor(readable(color, track)))
    return image


@lru_cache(maxsize=256)
def _solid(edge: str, fill: str, opacity: float) -> tuple[QPen, QBrush]:
    """Making these anew for each of a crowd takes longer than drawing with them."""
    return QPen(tint(edge, 0.75 * opacity), 1), QBrush(tint(fill, opacity))


class Sketch:
    """One painting of a map. Captions are collected as it goes, and placed last so that they do not overlap."""

    def __init__(self, painter: QPainter, origin: QPointF, scale: float, area: QRect) -> None:
        self.painter = painter
        self.scale = scale
        self.area = QRectF(area)
        self.theme = theme()
        self._origin = origin
        self.is_crowded = False
        """In a crowd, small bodies are not enlarged to show their icons."""
        self.captions = Captions(self.area)
        self.legend = Legend(painter, self.area, self.captions, self._bar)
        self._corner = complex(origin.x(), origin.y())
        """The origin again, since Python's own numbers are quicker to add."""
        self._far = complex(area.width() + _WIDEST_BAR, area.height() + _WIDEST_BAR)
        """Beyond this pixel, no part of a bar is in view."""
        self._pictures: dict[tuple[str, int], QImage | None] = {}

    def pixel(self, point: complex) -> QPointF:
        return QPointF(self._origin.x() + point.real * self.scale, self._origin.y() + point.imag * self.scale)

    def polygon(self, points: Iterable[complex]) -> QPolygonF:
        return QPolygonF([self.pixel(point) for point in points])

    def _style(
        self, line: QColor | None, width: float = 1, fill: QColor | QBrush | None = None, dashed: bool = False
    ) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(line, width, style) if line else QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(fill or Qt.BrushStyle.NoBrush)

    def _bounds(self, ground: Ground | None) -> QRectF:
        return QRectF(self.pixel(0j), self.pixel(ground.extent)) if ground else self.area

    def tiles(self, ground: Ground, colors: Array) -> None:
        """Paints an RGBA colour on each tile."""
        pixels = np.ascontiguousarray(colors, np.uint8)
        rows, columns = ground.kinds.shape
        self.painter.drawImage(
            self._bounds(ground), QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
        )

    def ground(self, ground: Ground | None, terrain_types: Sequence[TerrainType], art: Backdrop | None = None) -> None:
        """Over a level's art, terrain is only a tint. What is unexplored hides the art."""
        self.painter.fillRect(self._bounds(ground), QColor(self.theme.floor))
        if art:
            self._backdrop(art, self._bounds(ground))
        if ground:
            fills = [tint(item.color, _TERRAIN_OVER_ART if art else 1) for item in terrain_types]
            fills += [tint(self.theme.fog, 1 if art else 0.9), QColor(0, 0, 0, 0)]
            self.tiles(ground, np.array([fill.getRgb() for fill in fills])[ground.kinds])
            if not ground.is_flat:
                shade = np.full((*ground.kinds.shape, 4), (150, 100, 40, 0))
                shade[..., 3] = np.minimum(np.nan_to_num(ground.heights) * 40, 200)
                self.tiles(ground, shade)
            present = set(np.unique(ground.kinds).tolist())
            self.legend.terrain_types = [item for kind, item in enumerate(terrain_types) if kind in present]
        self._grid(ground)

    def _backdrop(self, art: Backdrop, bounds: QRectF) -> None:
        """Faded toward the floor, so that what stands on it can be read in either theme."""
        place = QRectF(self.pixel(art.corner), self.pixel(art.far_corner))
        self.painter.save()
        self.painter.setClipRect(bounds.intersected(self.area))
        self.painter.setOpacity(_ART_OPACITY)
        # Enlarged pixel art should stay sharp.
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < art.image.width())
        self.painter.drawImage(place, art.image)
        self.painter.restore()

    def _grid(self, ground: Ground | None) -> None:
        spacing = (ground.tile_size if ground else 1.0) * self.scale
        while spacing < 12:
            spacing *= 5
        area = self._bounds(ground).intersected(self.area)
        self._style(tint(self.theme.muted, 0.13))
        for x in np.arange(
            area.left() + (self._origin.x() - area.left()) % spacing, area.right() + 0.5, spacing
        ).tolist():
            self.painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        for y in np.arange(
            area.top() + (self._origin.y() - area.top()) % spacing, area.bottom() + 0.5, spacing
        ).tolist():
            self.painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))

    def hatch(self, ground: Ground, where: Array, color: QColor, pattern: Qt.BrushStyle) -> None:
        # One rectangle for each run of tiles in a row.
        edges = np.diff(np.pad(where, ((0, 0), (1, 1))).astype(np.int8), axis=1)
        brush = QBrush(color, pattern)
        for (y, first), (_, end) in zip(
            np.argwhere(edges == 1).tolist(), np.argwhere(edges == -1).tolist(), strict=True
        ):
            corners = (
                self.pixel(complex(first, y) * ground.tile_size),
                self.pixel(complex(end, y + 1) * ground.tile_size),
            )
            self.painter.fillRect(QRectF(*corners), brush)

    def fog(self, ground: Ground | None, clearing: Array | None) -> None:
        path = QPainterPath()
        path.addRect(self.area.adjusted(-1, -1, 1, 1))
        lit = QPainterPath()
        is_light = QColor(self.theme.floor).lightness() > 128
        if clearing is not None:
            lit.addPolygon(self.polygon(clearing.tolist()))
        path.addPath(lit)
        self.painter.save()
        self.painter.setClipRect(self._bounds(ground))
        self.painter.fillPath(path, tint(self.theme.fog, 0.2 if is_light else 0.33))
        if not is_light:
            # A dark floor is the very colour of a wall under fog, so what is in sight is lit as by a lamp.
            self.painter.fillPath(lit, tint(_LAMP, 0.24))
        self.painter.restore()

    def region(self, outline: Iterable[complex], color: str, opacity: float, dashed: bool = False) -> None:
        self._style(tint(color, min(1, opacity * 3)), 1, tint(color, opacity), dashed)
        self.painter.drawPolygon(self.polygon(outline))

    def radius_of(self, look: Look) -> float:
        is_enlarged = (look.icon or look.picture) and not self.is_crowded
        return max(look.radius * self.scale, _READABLE_RADIUS if is_enlarged else _SMALLEST_RADIUS)

    def body(
        self, at: complex, look: Look, heading: float | None, opacity: float = 1, outline: str | None = None
    ) -> None:
        """With an outline colour it is drawn hollow."""
        centre = self.pixel(at)
        radius = self.radius_of(look)
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        if not self.area.intersects(box):
            return
        if radius < 15:
            self.captions.keep_clear(box)
        if outline:
            self._style(QColor(outline), 1.8, tint(self.theme.base, 0.6))
        else:
            pen, brush = _solid(self.theme.text, look.color, opacity)
            self.painter.setPen(pen)
            self.painter.setBrush(brush)
        facing = cmath.rect(1, math.radians(heading or 0))
        symbol = self._symbol(look, radius) if radius >= _SMALLEST_SYMBOL and not outline else None
        if symbol is not None:
            self._token(box, look, symbol, None if heading is None else facing, opacity)
            return
        if look.shape == "circle":
            self.painter.drawEllipse(centre, radius, radius)
        else:
            turn = (facing if look.shape == "triangle" else 1) * radius / self.scale
            self.painter.drawPolygon(self.polygon(at + corner * turn for corner in _OUTLINES[look.shape]))
        if heading is not None and look.shape != "triangle":
            self.painter.drawLine(centre, self.pixel(at + facing * radius / self.scale))

    def _symbol(self, look: Look, radius: float) -> QImage | None:
        """Its picture, or failing that its icon."""
        if not (look.icon or look.picture):
            return None
        side = round(1.5 * radius * self.painter.deviceTransform().m11())
        if look.picture:
            if (look.picture, side) not in self._pictures:
                self._pictures[look.picture, side] = picture_image(look.picture, side)
            if (picture := self._pictures[look.picture, side]) is not None:
                return picture
        return icon_image(look.icon, look.color, side) if look.icon else None

    def _token(self, box: QRectF, look: Look, symbol: QImage, facing: complex | None, opacity: float) -> None:
        """A symbol on a plate in the present style, with a point on the side that it faces."""
        radius = box.width() / 2
        centre = box.center()
        if facing is not None:
            corners = [facing * corner for corner in (radius + 4.5, radius * (0.8 + 0.45j), radius * (0.8 - 0.45j))]
            self.painter.drawPolygon(QPolygonF([centre + QPointF(each.real, each.imag) for each in corners]))
        rounding = radius / 3 if look.shape == "square" else radius
        self.painter.drawRoundedRect(box, rounding, rounding)
        size = QSizeF(symbol.size()).scaled(box.size() * 0.75, Qt.AspectRatioMode.KeepAspectRatio)
        self.painter.setOpacity(opacity)
        self.painter.drawImage(QRectF(centre - QPointF(size.width(), size.height()) / 2, size), symbol)
        self.painter.setOpacity(1)

    def bars(self, at: complex, look: Look, shares: Sequence[float | None], opacity: float = 1) -> None:
        """Over a body. The first is thick and has the body's colour.

        A tiny body in a crowd has only the first, and only while it is not full.
        """
        radius = self.radius_of(look)
        head = self._corner + at * self.scale - radius * 1j
        if not (-_WIDEST_BAR < head.real < self._far.real and 0 < head.imag < self._far.imag):
            return
        if self.is_crowded and radius < _SMALLEST_SYMBOL:
            if shares and shares[0] is not None and shares[0] < 1:
                self._bar(head - 6 - 4j, 12, 2, shares[0], look.color)
            return
        width = round(min(max(2.4 * radius, 26), _WIDEST_BAR))
        heights = [3 if place else 6 for place, share in enumerate(shares) if share is not None]
        if not heights:
            return
        box = QRectF(head.real - width / 2, head.imag - 3 - sum(heights), width, sum(heights))
        if len(self.captions.gauges) < _MOST_GAUGES:
            box = self._lifted_clear(box)
            self.captions.gauges.append(box)
        if box.bottom() < head.imag - 4:
            self._style(tint(look.color, opacity), 1.2)
            self.painter.drawLine(QPointF(head.real, head.imag), QPointF(head.real, box.bottom()))
        top = complex(box.left(), box.bottom())
        self.painter.setOpacity(opacity)
        for place, share in reversed(list(enumerate(shares))):
            if share is not None:
                height = 2 if place else 5
                top -= (height + 1) * 1j
                self._bar(top, width, height, share, self.theme.muted if place else look.color)
        self.painter.setOpacity(1)

    def _lifted_clear(self, box: QRectF) -> QRectF:
        """In a huddle, bars are stacked."""
        for _lift in range(_MOST_LIFTS):
            tops = [other.top() for other in self.captions.gauges if other.intersects(box)]
            if not tops or min(tops) < box.height():
                break
            box.moveBottom(min(tops) - 2)
        return box

    def _bar(self, corner: complex, width: int, height: int, share: float, color: str) -> None:
        """In pixels. What is filled is rounded up, so that only nothing at all looks empty."""
        image = _bar_image(width, height, math.ceil(width * share), color, self.theme.base, self.theme.fog)
        self.painter.drawImage(math.floor(corner.real) - 1, math.floor(corner.imag) - 1, image)

    def badge(self, at: complex, look: Look, letters: str) -> None:
        """At a body's lower right, or else its lower left. With bars or badges on both, it is left out."""
        centre = self.pixel(at)
        radius = self.radius_of(look)
        font = QFont(self.painter.font())
        font.setPixelSize(9)
        width = QFontMetricsF(font).horizontalAdvance(letters) + 5
        sides = [QRectF(x, 0.6 * radius - 5, width, 11).translated(centre) for x in (radius - 2, 2 - radius - width)]
        box = next(filter(self.captions.is_free, sides), None)
        if box is None or not self.area.intersects(box):
            return
        if len(self.captions.gauges) < _MOST_GAUGES:
            self.captions.gauges.append(box)
        self.painter.save()
        self.painter.setFont(font)
        self._style(QColor(self.theme.muted), 1, QColor(self.theme.base))
        self.painter.drawRoundedRect(box, 3, 3)
        self._style(QColor(self.theme.text))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letters)
        self.painter.restore()

    def cross(self, at: complex, color: str) -> None:
        centre = self.pixel(at)
        arm = 3 if self.is_crowded else 5
        for ink, width in ((QColor(self.theme.base), 5), (QColor(readable(color, self.theme.floor)), 3)):
            self._style(ink, width)
            for way in (QPointF(arm, arm), QPointF(arm, -arm)):
                self.painter.drawLine(centre - way, centre + way)
        self.captions.keep_clear(QRectF(centre.x() - arm, centre.y() - arm, 2 * arm, 2 * arm))

    def rising_text(self, text: str, at: complex, height: float, color: QColor) -> None:
        """Bold, and a number of pixels above a point, or above the bars there. With no room, it is left out."""
        font = QFont(self.painter.font())
        font.setBold(True)
        font.setPixelSize(14)
        path = QPainterPath()
        path.addText(self.pixel(at) - QPointF(QFontMetricsF(font).horizontalAdvance(text) / 2, height + 4), font, text)
        for _lift in range(_MOST_LIFTS):
            tops = [other.top() for other in self.captions.gauges if other.intersects(path.boundingRect())]
            if tops:
                path.translate(0, min(tops) - 2 - path.boundingRect().bottom())
        box = path.boundingRect()
        if not any(map(box.intersects, self.captions.texts)):
            self.captions.texts.append(box)
            self.painter.strokePath(path, QPen(QColor(self.theme.base), 3.5, j=Qt.PenJoinStyle.RoundJoin))
            self.painter.fillPath(path, color)

    def flare(self, at: complex, look: Look) -> None:
        """As large at any zoom, since it is meant to be seen from afar."""
        for radius in (16, 24):
            self.ring(at, radius, tint(look.color, 12 / radius), 2)
        self.body(at, Look(look.color, look.shape, 8 / self.scale), None)
        self.caption("Flare", at, 14, look.color, 2)

    def zone(self, at: complex, look: Look) -> None:
        self.region(
            (at + cmath.rect(look.radius, step * math.pi / 24) for step in range(48)),
            look.color,
            0.14,
            look.radius * self.scale < 5000,
        )

    def room(self, at: complex, look: Look, heading: float | None, opacity: float = 1) -> None:
        """A container with room is pale, so that its contents show, and round, since that is the space that it has."""
        radius = self.radius_of(look)
        self._style(tint(look.color, opacity), 2, tint(look.color, 0.25 * opacity))
        self.painter.drawEllipse(self.pixel(at), radius, radius)
        if heading is not None:
            self.body(at, look, heading, 0.35 * opacity)

    def held(self, at: complex, around: Look, looks: Sequence[Look]) -> None:
        """What an entity holds, in miniature along its lower edge."""
        size = max(3.5, self.scale * 0.16)
        for place, look in enumerate(looks[:5]):
            offset = complex((place - (min(len(looks), 5) - 1) / 2) * size * 2.1, self.radius_of(around) + size * 0.2)
            self.body(at + offset / self.scale, Look(look.color, look.shape, size / self.scale), None)

    def ring(self, at: complex, radius: float, color: QColor, width: float = 2, dashed: bool = False) -> None:
        """The radius is in pixels."""
        self._style(color, width, dashed=dashed and radius < 5000)
        self.painter.drawEllipse(self.pixel(at), radius, radius)

    def line(self, points: Iterable[complex], color: QColor, width: float = 1.5, dashed: bool = False) -> None:
        outline = self.polygon(points)
        # Dashing a line that runs far off screen takes Qt minutes.
        self._style(
            color,
            width,
            dashed=dashed and max(outline.boundingRect().width(), outline.boundingRect().height()) < 20_000,
        )
        self.painter.drawPolyline(outline)

    def arrow(self, start: complex, end: complex, color: QColor, width: float, gap: float) -> None:
        """It stops a number of pixels short of its end."""
        if abs(end - start) * self.scale > gap + 8:
            way = (end - start) / abs(end - start) / self.scale
            point = end - way * gap
            self.line([start, point - way * 5], color, width)
            self._style(None, fill=color)
            self.painter.drawPolygon(self.polygon([point, point - way * (9 + 4j), point - way * (9 - 4j)]))

    def caption(
        self,
        text: str,
        at: complex,
        clearance: float,
        color: str | None = None,
        importance: int = 0,
        border: str | None = None,
    ) -> None:
        """Text beside a point. With too little room, the least important captions are left out."""
        self.captions.add(
            Caption(
                text=" ".join(text.split()),
                at=self.pixel(at),
                clearance=clearance,
                color=color or self.theme.text,
                importance=importance,
                border=border,
            )
        )

    def notice(self, text: str, at_top: bool = False) -> None:
        flags = (
            Qt.AlignmentFlag.AlignHCenter
            | Qt.TextFlag.TextWordWrap
            | (Qt.AlignmentFlag.AlignTop if at_top else Qt.AlignmentFlag.AlignVCenter)
        )
        box = self.painter.boundingRect(self.area.adjusted(16, 8, -16, -8), flags, text)
        self._style(None, fill=tint(self.theme.window, 0.9))
        self.painter.drawRoundedRect(box.adjusted(-8, -4, 8, 4), 4, 4)
        self._style(QColor(self.theme.muted))
        self.painter.drawText(box, flags, text)

    def finish(self) -> None:
        font = self.painter.font()
        font.setPointSizeF(max(7.5, font.pointSizeF() - 1))
        self.painter.setFont(font)
        self.legend.draw()
        self.captions.draw(self.painter)
