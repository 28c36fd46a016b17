"""A search as it goes: one metric against one number, with the goal behind it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from model.experiments.balancing.plan import BalancePlan, Progress
from model.experiments.sweeps import Estimate
from widgets.common import tip
from widgets.plots import Plot
from widgets.theme import theme, tint

LEGEND = "Green: the goal · Dots: tried · Dotted lines: being played · Star: fresh seeds"


class SearchPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[float, float]] = []
        """Each trial's number and mean, as drawn."""
        self.setMinimumSize(260, 130)
        self.setToolTip(tip("Each dot is one set of values that was tried, and a larger one had more runs."))

    def show_search(self, plan: BalancePlan, progress: Progress, goal: int, number: int) -> None:
        look = theme()
        aim = progress.aims[goal]
        axis = plan.axes[number]
        factor = 100 if aim.is_share else 1
        self.getPlotItem().clear()
        self.dress(plan.titles[number], f"{aim.title} (%)" if aim.is_share else aim.title)
        ends = [factor * aim.low, factor * aim.high]
        self.addItem(
            pg.LinearRegionItem(
                ends, "horizontal", brush=tint(look.good, 0.15), pen=pg.mkPen(look.good, width=2), movable=False
            )
        )
        heights = [*ends, 0, 100] if aim.is_share else list(ends)
        self.points = []
        sizes = []
        for trial in progress.trials:
            found = trial.estimate(aim.metric)
            if found.mean is not None:
                self.points.append((trial.values[number], factor * found.mean))
                sizes.append(min(16.0, 4 + found.count**0.5))
        heights += [height for _value, height in self.points]
        self.addItem(
            pg.ScatterPlotItem(
                pos=self.points, size=sizes or 1, pen=pg.mkPen(look.accent), brush=tint(look.accent, 0.35)
            )
        )
        if progress.result is None:
            for values in progress.trying:
                self.addItem(pg.InfiniteLine(values[number], pen=pg.mkPen(look.muted, style=Qt.PenStyle.DotLine)))
        else:
            heights += self._mark(progress.trying[0][number], progress.result.confirmations[goal].found, factor)
        self.setRange(xRange=(axis.low, axis.high), yRange=(min(heights), max(heights)), padding=0.06)

    def _mark(self, value: float, found: Estimate, factor: int) -> list[float]:
        """Returns the heights that it takes up."""
        if found.mean is None:
            return []
        color = theme().text
        heights = [factor * each for each in (found.low, found.mean, found.high) if each is not None]
        self.addItem(pg.PlotCurveItem(np.full(len(heights), value), np.array(heights), pen=pg.mkPen(color, width=2)))
        self.addItem(pg.ScatterPlotItem([value], [factor * found.mean], symbol="star", size=18, pen=None, brush=color))
        return heights
