"""The situations that bear on a curve, as marks along it."""

import numpy as np
import pyqtgraph as pg

from model.decision.curves import normalize, respond
from model.schema.base import Path
from model.schema.paths import exists, get
from model.situations.bearing import readings
from widgets.document import Document
from widgets.theme import theme


class SituationDots(pg.ScatterPlotItem):  # type: ignore[misc]
    def __init__(self, document: Document) -> None:
        super().__init__(antialias=True)
        self._document = document

    @np.errstate(all="ignore")
    def show_for(self, path: Path) -> None:
        """The path is a consideration's. A value beyond its range is drawn at the edge."""
        project = self._document.project
        found = list(readings(project, path)) if path and exists(project, path) else []
        if not found:
            self.clear()
            return
        # Those that fail go on top.
        found.sort(key=lambda each: not each.holds)
        consideration = get(project, path)
        x = np.nan_to_num(normalize(consideration, np.array([each.raw for each in found])))
        looks = {True: ("o", 9, pg.mkBrush(theme().good)), False: ("x", 14, pg.mkBrush(theme().error))}
        symbols, sizes, brushes = map(list, zip(*(looks[each.holds] for each in found), strict=True))
        y = respond(consideration.curve, x)
        self.setData(x.clip(0, 1), y, symbol=symbols, size=sizes, brush=brushes, pen=pg.mkPen(theme().base))
