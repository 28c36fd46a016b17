"""A consideration's curve, large and in the input's own units, with handles to drag."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent

from model.arrays import Array
from model.checking.preview import is_yes_or_no, reading_label
from model.decision.curves import normalize, respond
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.curves import Curve, PointsCurve
from model.schema.paths import changed, get
from model.schema.project import find
from model.wording.names import number_text
from widgets.common import tip
from widgets.design.curve_handles import Handle, dragged, handles_of
from widgets.document import Document
from widgets.plots import Plot
from widgets.situations.dots import SituationDots
from widgets.theme import theme, tint

_X = np.linspace(0, 1, 401)
_EDGES = np.linspace(0, 1, 31)
_HANDLE_PIXELS = 13
_GRAB_PIXELS = 14
_ADVICE = "Drag a handle to shape the curve."


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Both ends of a range and round numbers between them, each with its share of the range."""
    ends = [(0.0, number_text(low)), (1.0, number_text(high))]
    span = abs(high - low)
    if not 1e-9 < span < 1e15:
        return ends
    decade = 10 ** math.floor(math.log10(span / 5))
    step = next(decade * size for size in (1, 2, 5, 10, 20) if span / (decade * size) <= 6)
    first = math.ceil(min(low, high) / step)
    inner = [(((first + count) * step - low) / (high - low), f"{(first + count) * step:.8g}") for count in range(7)]
    return ends + [(share, text) for share, text in inner if 0.1 <= share <= 0.9]


class CurvePlot(Plot):
    """Plots one consideration's curve, and turns drags of its handles into edits."""

    released = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.path: Path = ()
        self.handles: list[Handle] = []
        self._drag: tuple[Curve, Handle] | None = None
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        self.getAxis("left").setTicks([[(y, f"{y:g}") for y in (0, 0.25, 0.5, 0.75, 1)]])
        self._line = pg.PlotCurveItem(antialias=True)
        self._dots = pg.ScatterPlotItem(size=_HANDLE_PIXELS, antialias=True)
        self.bars = pg.BarGraphItem(x=(_EDGES[1:] + _EDGES[:-1]) / 2, width=0.9 / (len(_EDGES) - 1), height=0)
        self._caption = pg.TextItem(anchor=(0.5, 0))
        self._caption.setZValue(1)
        self.getPlotItem().vb.sigResized.connect(self._fit_range)
        self._counted: object = None
        self.addItem(self.bars)
        self.addItem(self._caption, ignoreBounds=True)
        self._now = pg.InfiniteLine()
        self._now.hide()
        self.addItem(self._now, ignoreBounds=True)
        self.addItem(self._line)
        self.addItem(self._dots)
        self.situation_dots = SituationDots(document)
        self.addItem(self.situation_dots, ignoreBounds=True)
        document.verdicts.changed.connect(self._show_situations)
        self.setMinimumSize(240, 130)
        self.setToolTip(tip(_ADVICE))
        document.interrupted.connect(self._let_go)

    @property
    def _curve(self) -> Curve:
        curve: Curve = get(self.document.project, (*self.path, "curve"))
        return curve

    def show_consideration(self, path: Path, color: str) -> None:
        self.path = path
        look = theme()
        shown: Consideration = get(self.document.project, path)
        self.handles = handles_of(shown.curve)
        self._line.setData(
            _X, respond(shown.curve, _X), pen=pg.mkPen(color, width=2.5), fillLevel=0, brush=tint(color, 0.15)
        )
        self._dots.setData(
            [each.x for each in self.handles],
            [each.y for each in self.handles],
            pen=pg.mkPen(look.text, width=2),
            brush=pg.mkBrush(look.base),
        )
        self.situation_dots.show_for(path)
        read = find(self.document.project.inputs, shown.input)
        title = (reading_label(read, shown.reads) + (f" ({read.unit})" if read.unit else "")) if read else "Input"
        self.dress(title, "Response")
        survey = self.document.observed.survey
        if (
            described := (read, shown.id, shown.arguments, shown.low, shown.high, shown.outside, id(survey), look)
        ) != self._counted:
            self._counted = described
            ticks = _ticks(shown.low, shown.high)
            is_flag = (
                read is not None and (shown.low, shown.high) == (0, 1) and is_yes_or_no(self.document.project, read)
            )
            self.getAxis("bottom").setTicks([[(0, "No"), (1, "Yes")] if is_flag else ticks])
            self._show_histogram(shown, survey.values_of(self.document.project, path) if survey else np.zeros(0))

    def _show_situations(self) -> None:
        if self.isVisible():
            self.situation_dots.show_for(self.path)

    def _show_histogram(self, shown: Consideration, values: Array) -> None:
        with np.errstate(all="ignore"):
            counts = np.histogram(np.nan_to_num(np.clip(normalize(shown, values), 0, 1)), _EDGES)[0]
        self.bars.setOpts(
            height=counts / max(counts.max(), 1) * 0.6, brush=tint(theme().muted, 0.35), pen=pg.mkPen(None)
        )
        beyond = ((values < min(shown.low, shown.high)) | (values > max(shown.low, shown.high))).sum() / max(
            len(values), 1
        )
        remark = f"; {beyond:.0%} outside" if beyond >= 0.005 else ""
        self._caption.setText(f"Bars: the last run{remark}" if len(values) else "", theme().muted)
        self._caption.setVisible(bool(len(values)))
        self._caption.fill = pg.mkBrush(theme().base)
        self._fit_range()

    def mark(self, x: float | None) -> None:
        """Shows where the input is now."""
        self._now.setVisible(x is not None)
        self._now.setPen(pg.mkPen(theme().text, style=Qt.PenStyle.DashLine))
        self._now.setValue(x or 0.0)

    def _fit_range(self) -> None:
        """Leaves a handle's room above and below, however low the plot is, and a line for the caption."""
        caption = self._caption.textItem.boundingRect().height() if self._caption.toPlainText() else 0
        height = max(self.getPlotItem().vb.height() - 2 * _HANDLE_PIXELS - caption, 40)
        padding = max(0.04, _HANDLE_PIXELS * 0.7 / height)
        top = 1 + padding + caption / height
        self.setYRange(-padding, top, padding=0)
        self._caption.setPos(0.5, top)

    def sizeHint(self) -> QSize:
        return QSize(380, 270)

    def _handle_at(self, event: QMouseEvent) -> int | None:
        gaps = [
            ((self.pixel_of(each.x, each.y) - event.position()).manhattanLength(), place)
            for place, each in enumerate(self.handles)
        ]
        return min(gaps)[1] if gaps and min(gaps)[0] <= _GRAB_PIXELS else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.flush()
        place = self._handle_at(event)
        self._drag = None if place is None else (self._curve, self.handles[place])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            self.document.set((*self.path, "curve"), dragged(*self._drag, *self.value_at(event)), gesture=self._drag)
        else:
            self.setToolTip(tip(self.situation_dots.words_at(event.position(), self.pixel_of) or _ADVICE))
            self.viewport().setCursor(
                Qt.CursorShape.ArrowCursor if self._handle_at(event) is None else Qt.CursorShape.OpenHandCursor
            )

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._let_go()
        self.released.emit()

    @property
    def is_dragged(self) -> bool:
        return self._drag is not None

    def _let_go(self) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        curve = self._curve
        place = self._handle_at(event)
        if not isinstance(curve, PointsCurve):
            return
        points = dict(curve.points)
        if place is None:
            x, y = (round(min(max(value, 0.0), 1.0), 2) for value in self.value_at(event))
            points[x] = y
        elif len(points) > 2:
            del points[curve.points[place][0]]
        self.document.set((*self.path, "curve"), changed(curve, points=tuple(sorted(points.items()))))
