"""A behavior's places on a map: a square for each, which is larger and brighter the better it is."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPen

from model.checking.preview import is_yes_or_no
from model.records.contexts import Context, Factor
from model.records.place_scores import PlaceScores
from model.schema.behaviors import Behavior
from model.schema.project import Project, find
from model.wording.names import number_text
from widgets.maps.sketch import Sketch
from widgets.theme import tint

_RAMP = np.array([(91, 76, 168), (33, 160, 150), (250, 204, 21)])
"""From worst to best. It grows lighter all the way, so it reads in any colour vision."""
_SHADES = 32
_WIDEST = 1.5
"""In metres. Places that are farther apart do not get larger squares."""


@lru_cache(maxsize=_SHADES + 1)
def _shade(step: int) -> QColor:
    stops = np.linspace(0, _SHADES, len(_RAMP))
    red, green, blue = (int(np.interp(step, stops, channel)) for channel in _RAMP.T)
    return QColor(red, green, blue, 215)


@dataclass(frozen=True)
class PlaceLayer:
    """Places, coloured by one consideration or else by their scores."""

    scores: PlaceScores
    consideration: str | None = None

    @property
    def _side(self) -> float:
        places = self.scores.behavior.places
        assert places is not None
        return min(places.spacing, _WIDEST if places.pattern == "grid" else 1.0)

    def at(self, point: complex) -> Context | None:
        return self.scores.at(point, self._side / 2)

    def draw(self, sketch: Sketch, picked: str | None = None) -> None:
        """Scores are spread over all the colours, since those of neighbours differ little. A zero has none."""
        scores = self.scores
        part = find(scores.behavior.considerations, self.consideration)
        values = scores.values(self.consideration)
        is_coloured = np.ones(len(values), bool) if part else values > 0
        low = 0.0
        high = 1.0
        if part is None and is_coloured.any():
            high = float(values.max())
            low = float(values[is_coloured].min())
        shares = (values - low) / (high - low) if high > low else np.ones(len(values))
        self._draw_squares(sketch, scores.points[is_coloured].tolist(), shares[is_coloured].tolist())
        self._draw_crosses(sketch, scores.points[scores.is_ruled_out].tolist())
        radius = max(self._side * sketch.scale * 0.62, 5)
        if scores.best and scores.best.point is not None:
            sketch.ring(scores.best.point, radius, QColor(sketch.theme.text), 2)
        if picked in scores.scored.targets:
            at = scores.points[scores.scored.targets.index(picked)]
            sketch.ring(at, radius + 2, QColor(sketch.theme.accent), 2, dashed=True)

        words: list[tuple[str | None, str]] = [
            (None, f"{scores.behavior.label()}: {part.label() if part else 'score'}")
        ]
        if not len(values):
            words = [(None, f"{scores.behavior.label()} has no places")]
        if is_coloured.any() and high > low:
            words.append((_shade(0).name(), f"{low:.2f}"))
        if is_coloured.any():
            words.append((_shade(_SHADES).name(), f"{high:.2f}"))
        if scores.is_ruled_out.any():
            words.append((None, "× ruled out"))
        sketch.legend.add_line(words)

    def _draw_squares(self, sketch: Sketch, points: list[complex], shares: list[float]) -> None:
        for point, share in zip(points, shares, strict=True):
            half = max(self._side * sketch.scale * (0.24 + 0.22 * share), 1)
            middle = sketch.pixel(point)
            box = QRectF(middle.x() - half, middle.y() - half, 2 * half, 2 * half)
            sketch.painter.fillRect(box, _shade(round(share * _SHADES)))

    def _draw_crosses(self, sketch: Sketch, points: list[complex]) -> None:
        arm = min(max(self._side * sketch.scale * 0.14, 1), 4)
        lines = [
            QLineF(-arm, -slant, arm, slant).translated(sketch.pixel(point))
            for point in points
            for slant in (arm, -arm)
        ]
        sketch.painter.setPen(QPen(tint(sketch.theme.text, 0.6), 1.1))
        sketch.painter.drawLines(lines)


def _reading(project: Project, factor: Factor) -> str:
    if factor.used_fallback:
        return "unknown"
    if is_yes_or_no(project, factor.input):
        return "yes" if factor.raw else "no"
    return f"{number_text(factor.raw)} {factor.input.unit}".strip()


def breakdown_text(context: Context) -> str:
    project = context.decision.project
    lines = [f"{context.behavior.label()} → {context.target_name}: {context.score:.3f}"]
    lines += [
        f"{each.consideration.label()}: {_reading(project, each)} → {each.response:.2f}" for each in context.factors
    ]
    lines.append(f"Weight: {number_text(context.weight + context.attraction)}")
    if context.momentum != 1:
        lines.append(f"Momentum: ×{context.momentum:g}")
    lines += [f"Ruled out: {reason}" for reason in context.blocked_by]
    return "\n".join(lines)


def colourings(behavior: Behavior) -> list[tuple[str | None, str]]:
    """What its places can be coloured by."""
    return [(None, "Score"), *((each.id, each.label()) for each in behavior.considerations)]
