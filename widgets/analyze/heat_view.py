"""A sweep's runs on the level: where agents went, died or chose a behavior."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from model.arrays import Array
from model.experiments.fight_metrics import factions_in
from model.experiments.footprints import CHOSE, DIED, WENT
from model.experiments.heat_maps import HeatMap, HeatSum
from model.experiments.notable_runs import ending_title
from model.experiments.sweeps import SweepPlan
from widgets.common import Choice, column, row, tip
from widgets.design.scenario.drawing import ground_of_scenario
from widgets.maps.art import backdrop_of
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.sketch import Sketch
from widgets.sharing import offer_picture
from widgets.theme import theme

_LAYERS = {WENT: "Where they went", DIED: "Where they died", CHOSE: "Where they chose"}
_UNITS = {WENT: "s", DIED: "deaths", CHOSE: "choices"}
_RAMP = np.array([(255, 224, 102), (250, 140, 40), (215, 40, 50), (130, 10, 90)])
"""From rare to common on a light floor, and the other way on a dark one. It reads in any colour vision."""
_OPACITIES = (90, 190, 235, 255)
_CLICK_PIXELS = 5


def _colors(shares: Array) -> Array:
    ramp = _RAMP if QColor(theme().floor).lightness() > 128 else _RAMP[::-1]
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in (*ramp.T, _OPACITIES)], axis=-1).astype(np.uint8)


class HeatCanvas(Canvas):
    clicked = Signal(int)
    """With one of the heat map's squares."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Camera(parent))
        self.heat_map: HeatMap | None = None
        self._plan: SweepPlan | None = None
        self._layer = WENT
        self._image = QImage()
        self._painted_in = theme()
        self._corners = (0j, 0j)
        self._pressed_at = QPointF()
        self._follows = True
        """Whether it keeps everything in view, as it does until the user pans or zooms."""
        self.camera.moved.connect(lambda: setattr(self, "_follows", False))
        self.setMouseTracking(True)
        offer_picture(self, "Heat map")

    def show_map(self, plan: SweepPlan, heat_map: HeatMap, layer: int) -> None:
        self._follows |= self._plan is None or self._plan.grid != plan.grid
        self._plan = plan
        self.heat_map = heat_map
        self._layer = layer
        if len(heat_map.amounts):
            self._paint_squares(heat_map)
        if self._follows:
            ground = ground_of_scenario(plan.project, plan.scenario)
            points = [complex(*each.position) for each in plan.scenario.entities]
            if len(heat_map.amounts) and not ground:
                points += self._corners
            self.camera.frame(ground, points)
            self._follows = True
        self.update()

    def _paint_squares(self, heat_map: HeatMap) -> None:
        rows = heat_map.rows - heat_map.rows.min()
        columns = heat_map.columns - heat_map.columns.min()
        height = int(rows.max()) + 1
        width = int(columns.max()) + 1
        pixels = np.zeros((height, width, 4), np.uint8)
        # By the square root, or the spot where someone stands all day would be the only one to show.
        pixels[rows, columns] = _colors(np.sqrt(heat_map.amounts / heat_map.amounts.max()))
        self._image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
        self._painted_in = theme()
        grid = heat_map.grid
        corner = grid.corner + complex(heat_map.columns.min(), heat_map.rows.min()) * grid.square
        self._corners = (corner, corner + complex(width, height) * grid.square)

    def _amount_text(self, amount: float) -> str:
        assert self._plan and self.heat_map
        if self._layer == WENT:
            amount *= self._plan.scenario.tick_length
        each = np.format_float_positional(amount / self.heat_map.runs, 2, fractional=False, trim="-")
        return f"{each} {_UNITS[self._layer]} a run"

    def draw(self, sketch: Sketch) -> None:
        if self._plan is None or self.heat_map is None:
            return
        project = self._plan.project
        scenario = self._plan.scenario
        sketch.ground(ground_of_scenario(project, scenario), project.terrain_types, backdrop_of(scenario))
        if not len(self.heat_map.amounts):
            sketch.notice("That did not happen in any of these runs.")
            return
        if self._painted_in != theme():
            self._paint_squares(self.heat_map)
        sketch.painter.drawImage(QRectF(*map(sketch.pixel, self._corners)), self._image)
        most = int(self.heat_map.amounts.max())
        samples = np.unique(np.maximum([most // 100, most // 4, most], self.heat_map.amounts.min()))
        colors = [f"#{bytes(color[:3]).hex()}" for color in _colors(np.sqrt(samples / most))]
        sketch.legend.add_line(list(zip(colors, map(self._amount_text, samples.tolist()), strict=True)))

    def _square_under(self, pixel: QPointF) -> int | None:
        return self.heat_map.square_at(self.to_world(pixel), _CLICK_PIXELS / self.scale) if self.heat_map else None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.heat_map:
            square = self._square_under(QPointF(event.pos()))
            text = "" if square is None else tip(self._amount_text(int(self.heat_map.amounts[square])))
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at = event.position()
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_on_heat = self._square_under(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_heat else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        has_dragged = (event.position() - self._pressed_at).manhattanLength() > _CLICK_PIXELS
        square = self._square_under(event.position())
        if event.button() == Qt.MouseButton.LeftButton and not has_dragged and square is not None:
            self.clicked.emit(square)


class HeatView(QWidget):
    """The map, under the choices that filter it."""

    picked = Signal(object)
    """With a `Moment`."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[SweepPlan, HeatSum] | None = None
        self.layer = Choice(15)
        self.faction = Choice(12)
        self.behavior = Choice(12)
        self.ending = Choice(18)
        tips = {
            self.layer: "What is counted.",
            self.faction: "Whose agents are counted.",
            self.behavior: "What they were doing, or what they chose.",
            self.ending: "Only the runs that ended in this way.",
        }
        for choice, tooltip in tips.items():
            choice.setToolTip(tip(tooltip))
            choice.setMinimumWidth(80)
            choice.on_pick(lambda _value: self._refresh())
        self.layer.show_options(_LAYERS.items(), WENT)
        self.canvas = HeatCanvas(self)
        self.canvas.clicked.connect(self._pick)
        layout = column(row(*tips), self.canvas)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_sum(self, plan: SweepPlan, heat: HeatSum) -> str:
        """Returns a sentence about what it shows."""
        self._shown = (plan, heat)
        self._refresh()
        over = ", over all the values tried" if plan.parameters else ""
        return f"The mean of the runs{over}. Click a spot to watch a run in which it happened there."

    def _refresh(self) -> None:
        if self._shown is None:
            return
        plan, heat = self._shown
        project = plan.project
        # A tandem fires and is done, so nobody is ever in the middle of one.
        behaviors = [each for each in project.behaviors if each.mode != "tandem" or self.layer.current == CHOSE]
        for choice, anything, options in (
            (self.faction, "Any faction", {each.id: each.label() for each in factions_in(project, plan.scenario)}),
            (self.behavior, "Any behavior", {each.id: each.label() for each in behaviors}),
            (self.ending, "Any outcome", {each: ending_title(plan, each) for each in heat.endings}),
        ):
            current = choice.current if choice.current in options else None
            choice.show_options([(None, anything), *options.items()], current)
        self.faction.setVisible(self.faction.count() > 2)
        self.ending.setVisible(bool(plan.scenario.outcomes) or len(heat.endings) > 1)
        heat_map = heat.heat_map(
            layer=self.layer.current,
            faction={each.id: place for place, each in enumerate(project.factions)}.get(self.faction.current),
            behavior={each.id: place for place, each in enumerate(project.behaviors)}.get(self.behavior.current),
            ending=self.ending.current,
        )
        self.canvas.show_map(plan, heat_map, self.layer.current)

    def _pick(self, square: int) -> None:
        if self._shown and self.canvas.heat_map:
            self.picked.emit(self._shown[1].example(self.canvas.heat_map, square))
