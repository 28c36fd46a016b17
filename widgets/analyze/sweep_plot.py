"""A sweep's runs, plotted in one of five ways. Every dot is a run, and can be clicked."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextOption

from model.experiments.comparison import comparison_text, interval_text
from model.experiments.sweeps import SweepRun, estimate, grouped, paired
from model.experiments.win_rates import Rate
from model.wording.names import number_text
from widgets.common import tip
from widgets.plots import Plot
from widgets.theme import theme, tint

_GRAB_PIXELS = 12
_MOST_TICKS = 12
_MOST_LABELS = 150
_MOST_DOTS = 400
"""More could not be told apart, and would slow the window."""
_MOST_COUNTS = 30
_HINT_WIDTH = 280

Dot = tuple[float, float, SweepRun]


def _thinned(dots: list[Dot]) -> list[Dot]:
    """Evenly through the list, with both its ends."""
    if len(dots) <= _MOST_DOTS:
        return dots
    return [dots[place] for place in np.linspace(0, len(dots) - 1, _MOST_DOTS).astype(int).tolist()]


class SweepPlot(Plot):
    """Each way of plotting returns a sentence about what it shows."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.points: list[Dot] = []
        self.left_out = 0
        """How many dots there was no room for."""
        self._reach: float = _GRAB_PIXELS
        self.setMinimumSize(300, 200)
        self.setToolTip(tip("Click a run to open it in Simulate."))

    def reset(self, across: str = "", up: str = "") -> None:
        self.getPlotItem().clear()
        self.dress(across, up)
        self.points = []
        self.left_out = 0
        self._reach = _GRAB_PIXELS
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks(None)
            self.showAxis(side)
        self.showGrid(True, True)
        self.enableAutoRange()

    def show_hint(self, hint: str) -> None:
        """In place of a plot, since axes with no runs on them would measure nothing."""
        self.reset()
        for side in ("bottom", "left"):
            self.hideAxis(side)
        words = pg.TextItem(hint, theme().muted, anchor=(0.5, 0.5))
        words.setTextWidth(_HINT_WIDTH)
        words.textItem.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignCenter))
        self.addItem(words)
        self.setRange(xRange=(-1, 1), yRange=(-1, 1))

    def _scatter(self, points: list[Dot], color: str = "", size: int = 8) -> None:
        self.points = _thinned(points)
        self.left_out = len(points) - len(self.points)
        color = color or theme().accent
        self.addItem(
            pg.ScatterPlotItem(
                [x for x, _, _ in self.points],
                [y for _, y, _ in self.points],
                size=size,
                pen=pg.mkPen(color),
                brush=tint(color, 0.35),
            )
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        gaps = [(self.pixel_of(x, y) - event.position()).manhattanLength() for x, y, _run in self.points]
        if gaps and min(gaps) <= self._reach:
            self.picked.emit(self.points[gaps.index(min(gaps))][2])

    def wins(self, shares: Sequence[Rate]) -> str:
        self.reset("Share of runs (%)")
        self.showGrid(True, False)
        look = theme()
        points = []
        for place, rate in enumerate(shares):
            color = rate.color or look.muted
            width = 100 * len(rate.runs) / rate.share.count
            bar = pg.BarGraphItem(x0=[0], x1=[width], y=[-place], height=0.6, brush=tint(color, 0.55), pen=color)
            self.addItem(bar)
            if rate.share.low is not None and rate.share.high is not None:
                ends = [100 * rate.share.low, 100 * rate.share.high]
                margins = {"left": width - ends[0], "right": ends[1] - width}
                pen = pg.mkPen(look.text, width=2)
                self.addItem(pg.ErrorBarItem(x=np.array([width]), y=np.array([-place]), beam=0.12, pen=pen, **margins))
            step = 100 / rate.share.count
            points += [((number + 0.5) * step, -place - 0.18, run) for number, run in enumerate(rate.runs)]
        self._scatter(points, look.text, size=5)
        self.getAxis("left").setTicks([[(-place, rate.title) for place, rate in enumerate(shares)]])
        self.setRange(xRange=(0, 100), yRange=(0.5 - len(shares), 0.5), padding=0.02)
        return "Each line is a 95% confidence interval. Each dot is a run: click one to watch it."

    def distribution(self, runs: Sequence[SweepRun], metric: str, title: str) -> str:
        self.reset(title, "Runs")
        known = sorted(
            ((value, run) for run in runs if (value := run.metrics.get(metric)) is not None), key=lambda pair: pair[0]
        )
        values = np.array([value for value, _run in known], float)
        if len(known):
            low = values[0] - 0.5 * (values[0] == values[-1])
            high = values[-1] + 0.5 * (values[0] == values[-1])
            counts, edges = np.histogram(
                values,
                min(30, max(5, int(len(values) ** 0.5) * 2)),
                (low, max(high, np.nextafter(low, np.inf) + abs(low) * 1e-9)),
            )
            self.addItem(
                pg.BarGraphItem(
                    x0=edges[:-1],
                    x1=edges[1:],
                    height=counts,
                    brush=tint(theme().accent, 0.15),
                    pen=pg.mkPen(theme().line),
                )
            )
            heights = np.concatenate([np.arange(count) + 0.5 for count in counts])
            self._scatter([(value, height, run) for (value, run), height in zip(known, heights.tolist(), strict=True)])
        mean = interval_text(estimate(values.tolist()))
        return f"Mean {mean}, in the {len(known)} of {len(runs)} runs that have a value."

    def against(self, runs: Sequence[SweepRun], metric: str, title: str, parameter: tuple[str, str]) -> str:
        self.reset(parameter[1], title)
        name = parameter[0]
        look = theme()
        estimates = {
            key[0]: estimate(run.metrics.get(metric) for run in some)
            for key, some in sorted(grouped(runs, [name]).items())
        }
        shown = {x: each for x, each in estimates.items() if each.mean is not None}
        if shown:
            xs = np.array(list(shown))
            means = np.array([each.mean for each in shown.values()], float)
            bounds = np.array([(each.low, each.high) for each in shown.values()], float)
            below, above = np.nan_to_num(np.abs(bounds.T - means))
            gap = float(np.diff(xs).min()) if len(xs) > 1 else 1.0
            known = ((run.values[name], value, run) for run in runs if (value := run.metrics.get(metric)) is not None)
            # Spread sideways by seed, so that equal values do not hide each other.
            self._scatter([(x + (run.seed * 0.618 % 1 - 0.5) * gap * 0.25, y, run) for x, y, run in known])
            if len(xs) <= _MOST_TICKS:
                # Other numbers on the axis would make the spread look like values that were tried.
                self.getAxis("bottom").setTicks([[(x, f"{x:g}") for x in shown]])
            self.addItem(
                pg.ErrorBarItem(
                    x=xs, y=means, top=above, bottom=below, beam=gap * 0.1, pen=pg.mkPen(look.text, width=2)
                )
            )
            self.addItem(
                pg.PlotDataItem(
                    xs,
                    means,
                    pen=pg.mkPen(look.text, width=2),
                    symbol="s",
                    symbolSize=7,
                    symbolBrush=look.text,
                    antialias=True,
                )
            )
        return "The line joins the means, and its bars are their 95% confidence intervals. Each dot is a run."

    def heat_map(
        self, runs: Sequence[SweepRun], metric: str, title: str, across: tuple[str, str], up: tuple[str, str]
    ) -> str:
        self.reset(across[1], up[1])
        cells = {
            key: (mean, some[0])
            for key, some in grouped(runs, [across[0], up[0]]).items()
            if (mean := estimate(run.metrics.get(metric) for run in some).mean) is not None
        }
        xs, ys = (sorted({key[axis] for key in cells}) for axis in (0, 1))
        if cells:
            grid = np.full((len(xs), len(ys)), np.nan)
            for (x, y), (mean, run) in cells.items():
                grid[xs.index(x), ys.index(y)] = mean
                self.points.append((xs.index(x), ys.index(y), run))
            low = float(np.nanmin(grid))
            high = float(np.nanmax(grid))
            self._reach = np.inf
            image = pg.ImageItem(grid, levels=(low, high if high > low else low + 1), axisOrder="col-major")
            image.setColorMap(pg.colormap.get("viridis"))
            image.setRect(QRectF(-0.5, -0.5, len(xs), len(ys)))
            self.addItem(image)
            # The grid would strike through the numbers, so lines go between the cells instead.
            self.showGrid(False, False)
            if len(cells) <= _MOST_LABELS:
                for angle, count in ((90, len(xs)), (0, len(ys))):
                    for place in range(1, count):
                        self.addItem(pg.InfiniteLine(place - 0.5, angle, pg.mkPen(theme().base, width=2)))
                for x, y, _run in self.points:
                    mean = float(grid[int(x), int(y)])
                    text = pg.TextItem(number_text(mean), "k" if mean > (low + high) / 2 else "w", anchor=(0.5, 0.5))
                    text.setPos(x, y)
                    self.addItem(text)
            for side, values in (("bottom", xs), ("left", ys)):
                self.getAxis(side).setTicks([[(place, f"{value:g}") for place, value in enumerate(values)]])
        return (
            f"The mean of “{title}” over the seeds, from dark for the least to yellow for the most. A click opens a "
            "cell's first run."
        )

    def before_and_after(self, before: Sequence[SweepRun], after: Sequence[SweepRun], metric: str, title: str) -> str:
        self.reset(f"Before: {title}", f"After: {title}")
        pairs = paired(before, after, metric)
        if not pairs:
            return "The two sweeps have no run in common, with the same seed and values, that has this metric."
        self.addItem(
            pg.InfiniteLine((0, 0), 45, pen=pg.mkPen(theme().muted, style=Qt.PenStyle.DashLine)), ignoreBounds=True
        )
        self._scatter(list({(old, new): (old, new, run) for old, new, run in reversed(pairs)}.values())[::-1])
        for spot, count in Counter((old, new) for old, new, _run in pairs).most_common(_MOST_COUNTS):
            if count > 1:
                text = pg.TextItem(f"×{count}", theme().text, anchor=(-0.1, 0.1))
                text.setPos(*spot)
                self.addItem(text, ignoreBounds=True)
        values = [value for old, new, _run in pairs for value in (old, new)]
        self.setRange(xRange=(min(values), max(values)), yRange=(min(values), max(values)), padding=0.08)
        return comparison_text(pairs)
