"""The timeline's picture: a ruler, the watched agent's score lines, and a lane for each agent."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from model.records.snapshot import Snapshot
from model.records.timeline import BehaviorSpan, ScoreLines, Timeline
from model.world.events import Event
from widgets import keys
from widgets.common import tip
from widgets.theme import theme, tint

RULER = 16
SCORES = 36
LANE = 16
NAMES = 92
GLYPHS = {
    "stalled": "?",
    "refused": "✕",
    "emergency": "!",
    "recovered": "✓",
    "resigned": "■",
    "revised": "✎",
    "intervened": "✎",
}
_KEY = {
    "stalled": "stall",
    "refused": "refusal",
    "radioed": "radio",
    "emergency": "emergency",
    "recovered": "recovery",
    "resigned": "resignation",
    "revised": "edit",
    "intervened": "edit",
}
_NEEDS_NO_LANE = ("revised", "intervened")


class _Index:
    """A timeline sorted into lanes. It takes in only what is new."""

    def __init__(self) -> None:
        self.timeline: Timeline | None = None
        self.spans: dict[str, list[BehaviorSpan]] = {}
        self.marks: dict[str | None, list[Event]] = {}
        self.kinds: set[str] = set()

    def follow(self, timeline: Timeline | None) -> None:
        old = self.timeline
        self.timeline = timeline
        if not (old and timeline and old.spans is timeline.spans and old.marks is timeline.marks):
            old = None
            self.spans = {}
            self.marks = {}
            self.kinds = set()
        if timeline:
            for span in timeline.spans[old.span_count if old else 0 : timeline.span_count]:
                self.spans.setdefault(span.agent, []).append(span)
        if timeline:
            for mark in timeline.marks[old.mark_count if old else 0 : timeline.mark_count]:
                self.kinds.add(mark.kind)
                has_lane = mark.entity in self.spans and mark.kind not in _NEEDS_NO_LANE
                self.marks.setdefault(mark.entity if has_lane else None, []).append(mark)

    def spans_between(self, agent: str, first: float, last: float, least: float) -> Iterator[tuple[BehaviorSpan, int]]:
        """Each stint in a stretch with its end, passing over those that are too short to see."""
        spans = self.spans.get(agent, [])
        end = self.timeline.reached + 1 if self.timeline else 0
        place = max(0, bisect_right(spans, first, key=lambda span: span.tick) - 1)
        while place < len(spans) and spans[place].tick <= last:
            following = max(place + 1, bisect_right(spans, spans[place].tick + least, key=lambda span: span.tick) - 1)
            yield spans[place], spans[following].tick if following < len(spans) else end
            place = following


class Lanes(QAbstractScrollArea):
    sought = Signal(int)
    picked = Signal(str)
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.run = _Index()
        self.baseline = _Index()
        self.difference: int | None = None
        self._zoom: tuple[float, float] | None = None
        self._watched: str | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(RULER + SCORES + LANE)

    @property
    def agents(self) -> list[str]:
        return list({**self.run.spans, **self.baseline.spans})

    @property
    def key(self) -> str:
        """What the marks mean, of the kinds that this run has."""
        entries = (f"{GLYPHS.get(kind, '▴')}\N{NO-BREAK SPACE}{_KEY[kind]}" for kind in _KEY if kind in self.run.kinds)
        return " · ".join(dict.fromkeys(entries))

    @property
    def _lane(self) -> int:
        return LANE + 8 * bool(self.baseline.timeline)

    @property
    def _first_tick(self) -> int:
        return self.snapshot.run.first_tick if self.snapshot else 0

    @property
    def stretch(self) -> tuple[float, float]:
        """The first and the last tick in view."""
        ends = [self.snapshot.run.duration_ticks, self.snapshot.reached] if self.snapshot else []
        return self._zoom or (self._first_tick, max([1, *ends]) + 1)

    def x_of(self, tick: float) -> float:
        first, last = self.stretch
        return NAMES + (tick - first) / (last - first) * (self.viewport().width() - NAMES - 4)

    def _tick_at(self, x: float) -> float:
        first, last = self.stretch
        return first + (x - NAMES) / max(self.viewport().width() - NAMES - 4, 1) * (last - first)

    def _agent_at(self, y: float) -> str | None:
        place = int((y - RULER - SCORES) // self._lane) + self.verticalScrollBar().value()
        return next(iter(self.agents[place:]), None) if y >= RULER + SCORES else None

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        watched = snapshot.watched
        self.run.follow(snapshot.timeline)
        if self._zoom and not self._zoom[0] <= snapshot.tick <= self._zoom[1]:
            width = self._zoom[1] - self._zoom[0]
            self._zoom = (first := max(self._first_tick, snapshot.tick - width * 0.2), first + width)
        self._fit_scroll_bar()
        if watched != self._watched and watched in self.run.spans:
            self._watched = watched
            bar = self.verticalScrollBar()
            place = self.agents.index(watched)
            bar.setValue(min(max(bar.value(), place - bar.pageStep() + 1), place))
        self.viewport().update()

    def _fit_scroll_bar(self) -> None:
        shown = max(1, (self.viewport().height() - RULER - SCORES) // self._lane)
        self.verticalScrollBar().setPageStep(shown)
        self.verticalScrollBar().setRange(0, max(0, len(self.agents) - shown))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if agent := self._agent_at(event.position().y()):
            self.picked.emit(agent)
        if event.position().x() >= NAMES:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(int(min(max(0.0, self._tick_at(event.position().x()) + 0.5), self.stretch[1] - 1)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        (first, last) = self.stretch
        pivot = self._tick_at(event.position().x())
        factor = 0.998 ** event.angleDelta().y()
        self._zoom = None
        if (width := max(10.0, (last - first) * factor)) < self.stretch[1] - self._first_tick:
            start = max(self._first_tick, pivot - (pivot - first) * width / (last - first))
            self._zoom = (start, start + width)
        self.viewport().update()
        self.zoomed.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def describe(self, point: QPointF) -> str:
        if self.snapshot is None:
            return ""
        names = self.snapshot.names
        agent = self._agent_at(point.y())
        tick = self._tick_at(point.x())
        near = [mark for mark in self.run.marks.get(agent, ()) if abs(self.x_of(mark.tick) - point.x()) < 6]
        lines = [f"{names.actor(mark)} {names.event(mark)}".strip() for mark in near[:4]]
        for title, index in (("", self.run), ("Baseline: ", self.baseline)):
            for span, end in index.spans_between(agent or "", tick, tick, 0):
                if span.behavior and tick < end:
                    lines.append(f"{title}{names.choice(agent, span.behavior, span.target)}")
        return (
            "\n".join(lines)
            or f"Drag to go to any tick. {keys.control_key()} and the wheel zoom. "
            "The lines are the selected agent's best scores."
        )

    def paintEvent(self, _event: QPaintEvent) -> None:
        snapshot = self.snapshot
        look = theme()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(look.base))
            if snapshot is None:
                return
            font = painter.font()
            font.setPointSizeF(max(7.0, font.pointSizeF() - 1.5))
            painter.setFont(font)
            colors = {each.id: each.color for each in snapshot.run.project.behaviors}
            bar = self.verticalScrollBar()
            shown = [
                (agent, RULER + SCORES + place * self._lane)
                for place, agent in enumerate(self.agents[bar.value() :][: bar.pageStep() + 1])
            ]
            self._draw_names(painter, snapshot, shown)
            painter.setClipRect(QRectF(NAMES - 4, 0, self.viewport().width(), self.viewport().height()))
            self._draw_ruler(painter, snapshot)
            for agent, top in shown:
                self._draw_lane(painter, self.run, agent, top + 1, LANE - 2, colors)
                self._draw_lane(painter, self.baseline, agent, top + LANE - 1, 6, colors)
                self._draw_marks(painter, agent, top)
            self._draw_marks(painter, None, 0)
            if snapshot.timeline and snapshot.timeline.score_lines:
                self._draw_scores(painter, snapshot.timeline.score_lines, colors)
            for tick, color, style in (
                (self.difference, look.error, Qt.PenStyle.DashLine),
                (snapshot.tick, look.text, Qt.PenStyle.SolidLine),
            ):
                if tick is not None:
                    painter.setPen(QPen(QColor(color), 2, style))
                    painter.drawLine(QLineF(self.x_of(tick), 0, self.x_of(tick), self.viewport().height()))

    def _draw_names(self, painter: QPainter, snapshot: Snapshot, shown: list[tuple[str, int]]) -> None:
        painter.setPen(QColor(theme().muted))
        painter.drawText(QRectF(4, RULER, NAMES, SCORES), Qt.AlignmentFlag.AlignVCenter, "Scores")
        for agent, top in shown:
            if agent == self._watched:
                painter.fillRect(QRectF(0, top, self.viewport().width(), self._lane), tint(theme().accent, 0.2))
            painter.setPen(QColor(theme().text))
            name = painter.fontMetrics().elidedText(
                snapshot.names.subject(agent), Qt.TextElideMode.ElideRight, NAMES - 8
            )
            painter.drawText(
                QRectF(4, top, NAMES, LANE), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name
            )

    def _draw_ruler(self, painter: QPainter, snapshot: Snapshot) -> None:
        (first, last) = self.stretch
        length = snapshot.run.tick_length
        least = (self._tick_at(NAMES + 60) - first) * length
        step = min(each for factor in (1, 2, 5, 10) if (each := factor * 10 ** np.floor(np.log10(least))) >= least)
        for seconds in np.arange(np.ceil(first * length / step) * step, last * length, step).tolist():
            x = self.x_of(seconds / length)
            painter.setPen(tint(theme().muted, 0.25))
            painter.drawLine(QLineF(x, 0, x, self.viewport().height()))
            painter.setPen(QColor(theme().muted))
            if x + 3 + painter.fontMetrics().horizontalAdvance(text := f"{seconds:g} s") <= self.viewport().width():
                painter.drawText(QPointF(x + 3, RULER - 4), text)

    def _draw_lane(
        self, painter: QPainter, index: _Index, agent: str, top: int, height: int, colors: dict[str, str]
    ) -> None:
        first, last = self.stretch
        for span, end in index.spans_between(agent, first, last, self._tick_at(NAMES + 1) - first):
            if span.behavior and index.timeline:
                left = max(self.x_of(span.tick), NAMES - 4)
                box = QRectF(left, top, max(1.0, self.x_of(end) - left - 1), height)
                painter.fillRect(box, tint(colors.get(span.behavior, theme().muted), 0.55))
                if box.width() > 26 and index is self.run:
                    name = index.timeline.names.item("behaviors", span.behavior)
                    name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()) - 4)
                    painter.setPen(QColor(theme().text))
                    painter.drawText(
                        box.adjusted(3, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name
                    )

    def _draw_marks(self, painter: QPainter, agent: str | None, top: int) -> None:
        (first, last) = self.stretch
        marks = self.run.marks.get(agent, [])
        look = theme()
        place = bisect_left(marks, first, key=lambda mark: mark.tick)
        apart = self._tick_at(NAMES + 8) - first
        while place < len(marks) and marks[place].tick <= last:
            end = max(place + 1, bisect_left(marks, marks[place].tick + apart, key=lambda mark: mark.tick))
            mark = next((each for each in marks[place : min(end, place + 50)] if each.kind != "radioed"), marks[place])
            x = self.x_of(mark.tick)
            place = end
            if mark.kind == "radioed":
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(look.text))
                painter.drawPolygon(
                    QPolygonF([QPointF(x - 3, top + LANE), QPointF(x + 3, top + LANE), QPointF(x, top + LANE - 4)])
                )
                continue
            box = QRectF(x - 5, top + 1, 11, LANE - 2)
            painter.fillRect(
                box,
                QColor(
                    {
                        "stalled": look.warning,
                        "recovered": look.good,
                        "revised": look.accent,
                        "intervened": look.accent,
                    }.get(mark.kind, look.error)
                ),
            )
            painter.setPen(QColor(look.base))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, GLYPHS[mark.kind])

    def _draw_scores(self, painter: QPainter, lines: ScoreLines, colors: dict[str, str]) -> None:
        first, end = lines.ticks.searchsorted(self.stretch).tolist()
        shown = slice(max(0, first - 1), end + 1, max(1, (end - first) // 400))
        xs = self.x_of(0) + lines.ticks[shown] * (self.x_of(1) - self.x_of(0))
        top = max([1e-9, *(float(np.nan_to_num(scores[shown]).max(initial=0)) for scores in lines.scores.values())])
        busiest = sorted(lines.scores.items(), key=lambda line: -np.nansum(line[1][shown]))[:12]
        for behavior, scores in busiest:
            known = ~np.isnan(scores[shown])
            ys = RULER + SCORES - 3 - np.clip(scores[shown][known] / top, 0, 1) * (SCORES - 6)
            painter.setPen(QPen(QColor(colors.get(behavior, theme().muted)), 1))
            painter.drawPolyline(QPolygonF([*map(QPointF, xs[known].tolist(), ys.tolist())]))
