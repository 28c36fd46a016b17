"""The situations that bear on a curve, as marks along it."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from model.decision.curves import normalize, respond
from model.schema.base import Path
from model.schema.paths import exists, get
from model.situations.bearing import bearings
from widgets.document import Document
from widgets.theme import theme

_NEAR_PIXELS = 10
_MOST_NAMED = 6


class SituationDots(pg.ScatterPlotItem):  # type: ignore[misc]
    """A dot for each that holds, and a cross for each that fails."""

    def __init__(self, document: Document) -> None:
        super().__init__(antialias=True)
        self._document = document
        self._path: Path = ()
        self._drawn_for: tuple[object, object] = (None, None)
        """The project and the theme. One edit asks twice: for the curve, and for the verdicts."""
        self._marks: list[tuple[bool, float, str]] = []
        """Whether each holds, its input and its name."""

    @np.errstate(all="ignore")
    def show_for(self, path: Path) -> None:
        """The path is a consideration's. A value beyond its range is drawn at the edge."""
        project = self._document.project
        if path == self._path and self._drawn_for[0] is project and self._drawn_for[1] == theme():
            return
        found = bearings(project, path) if path and exists(project, path) else []
        self._drawn_for = (None if found is None else project, theme())
        # While they are being scored, the last marks stay, and do not flicker.
        if found is not None or path != self._path:
            marks = ((each.holds, each.raw, project.situations[each.situation].label()) for each in found or ())
            # Those that fail go on top.
            self._marks = sorted(marks, key=lambda mark: not mark[0])
            self._path = path
        if not self._marks:
            self.clear()
            return
        holding, raws, _names = zip(*self._marks, strict=True)
        consideration = get(project, path)
        x = np.nan_to_num(normalize(consideration, np.array(raws)))
        looks = {True: ("o", 9, pg.mkBrush(theme().good)), False: ("x", 14, pg.mkBrush(theme().error))}
        symbols, sizes, brushes = map(list, zip(*(looks[holds] for holds in holding), strict=True))
        y = respond(consideration.curve, x)
        self.setData(x.clip(0, 1), y, symbol=symbols, size=sizes, brush=brushes, pen=pg.mkPen(theme().base))

    def words_at(self, pixel: QPointF, pixel_of: Callable[[float, float], QPointF]) -> str:
        """A line for each situation whose mark is there, those that fail first."""
        lines = [
            f"{'Holds' if holds else 'Fails'}: {name}"
            for (holds, _raw, name), x, y in zip(self._marks, *self.getData(), strict=True)
            if (pixel_of(x, y) - pixel).manhattanLength() <= _NEAR_PIXELS
        ][::-1]
        more = [f"and {len(lines) - _MOST_NAMED} more"] if len(lines) > _MOST_NAMED else []
        return "\n".join([*lines[:_MOST_NAMED], *more])
