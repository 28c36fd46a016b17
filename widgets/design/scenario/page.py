"""The scenario editor: tools, the map, and forms beside it."""

from functools import partial

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QMenu, QSpinBox, QTabWidget, QToolButton

from model.schema import terrain_edits
from model.schema.base import Path
from model.schema.edits import add_last_side_standing
from model.schema.multi_edit import differing_fields
from model.schema.paths import changed, exists, get, put
from model.schema.project import Project, find
from model.schema.scenarios import MAX_ENTITIES, MAX_TILES_ACROSS, Placement, Terrain
from model.schema.terrain_types import WALL
from widgets.common import (
    Choice,
    ElidedLabel,
    add_action,
    button,
    column,
    discard,
    holding,
    label,
    menu_button,
    row,
    scrolling,
    side_by_side,
    tip,
)
from widgets.design.scenario.map_editor import ScenarioMap, Tool
from widgets.design.scenario.palette import Palette
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.editor import Editor
from widgets.forms.form import Fields, ModelForm
from widgets.forms.lines import NumberLine
from widgets.levels.bar import LevelBar
from widgets.maps.canvas import Camera
from widgets.theme import swatch

_HINTS = {
    "select": "Drag things, or a box around several. Right-drag pans, and the wheel zooms.",
    "scatter": "Press at the middle, and drag outward. Press Esc when you are done.",
    "zone": "Press at the middle, and drag outward. To keep some out, set its “As the destination”.",
    "place": "Click to place. Press Esc when you are done.",
    "paint": "Drag on the grid to paint {terrain}. Press Esc when you are done.",
    "height": "Drag to set the height to level {level}. Press Esc when you are done.",
    "route": "Click to add points; double-click for the last. Give it to an agent under Property values.",
}
_TABS = {
    "entities": 0,
    "routes": 0,
    "knowledge": 2,
    "events": 3,
    **dict.fromkeys(("expectations", "metrics", "sweep", "balance", "breakpoints"), 4),
}


class TerrainSize(Editor):
    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.boxes = [NumberLine(document, path, partial(self._resize, axis)) for axis in (0, 1)]
        self.setToolTip(tip("The number of tiles across and down."))
        self.setLayout(row(label("Tiles"), self.boxes[0], label("×"), self.boxes[1], None))
        self.setContentsMargins(22, 0, 0, 0)

    def _resize(self, axis: int, count: float | None) -> None:
        if count is None or count != int(count) or not 1 <= count <= MAX_TILES_ACROSS:
            self.document.refuse(self.path, f"A side has from 1 to {MAX_TILES_ACROSS} tiles.")
            return
        size = [len(self.value.rows[0]), len(self.value.rows)]
        size[axis] = int(count)
        self.document.set(self.path, terrain_edits.resized(self.value, *size))

    def refresh(self) -> None:
        self.setVisible(self.value is not None)
        if self.value:
            self.boxes[0].show_number(len(self.value.rows[0]))
            self.boxes[1].show_number(len(self.value.rows))


class LastSideButton(Editor):
    """Adds the commonest outcome with one click, while the scenario lacks it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        tooltip = "Add an outcome: the run ends when only one side has agents left on the map, and that side wins"
        self.setLayout(row(button("flag-checkered", "The last side standing wins", tooltip, self._add), None))
        self.setContentsMargins(22, 0, 0, 0)

    def _add(self) -> None:
        self.document.edit("Add an outcome", self.path, partial(add_last_side_standing, scenario=self.path))

    def refresh(self) -> None:
        has_it = any(each.on == "last_side_standing" for each in self.value.outcomes)
        self.setVisible(len(self.document.project.factions) > 1 and not has_it)


class ScenarioPage(Editor):
    """One scenario: the toolbar, the palette, the map, and the form of what is selected on it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.map = ScenarioMap(document, path, Camera(self))
        self.tools: dict[str, QToolButton] = {
            "select": button("cursor-default-outline", "Select", "Select and drag", lambda: self.map.use(Tool())),
            "scatter": button(
                "dots-hexagon", "Scatter", "Scatter many of what is chosen in the palette", self._scatter
            ),
            "zone": button(
                "circle-double",
                "Zone",
                "Draw an area that can refuse entry",
                lambda: self.map.use(Tool("zone", Placement(id="new", name="Zone"))),
            ),
            "paint": menu_button("brush", "Terrain", "Paint walls and other terrain", self._fill_with_terrain),
            "route": button(
                "vector-polyline", "Route", "Draw a new route to patrol", lambda: self.map.use(Tool("route"))
            ),
        }
        for tool in self.tools.values():
            tool.setCheckable(True)
            tool.clicked.connect(self._show_tool)
        self.brush = Choice(8)
        self.hint = ElidedLabel("muted")
        self.brush.setToolTip(tip("The size of the brush, in tiles."))
        self.brush.show_options([(size, f"Brush {size}×{size}") for size in (1, 3, 5)], 1)
        self.brush.on_pick(self.map.set_brush_size)
        fit = button("fit-to-screen-outline", "", "Show the whole map", self.map.fit)
        self.snap = Choice(8)
        self.count = QSpinBox(prefix="× ", minimum=2, maximum=MAX_ENTITIES, value=10)
        self.palette_list = Palette()
        self.snap.setToolTip(tip("What is placed or dragged goes to the middle of a square of this size."))
        self.snap.show_options([(0.0, "No snap"), (0.5, "Snap ½ tile"), (1.0, "Snap to tile")], document.snap)
        self.snap.on_pick(document.set_snap)
        self.count.setToolTip(tip("How many to scatter."))
        self.count.valueChanged.connect(self.map.set_scatter_count)
        self.palette_list.picked.connect(self._use_palette)
        self.palette_list.dropped.connect(self._drop)
        middle = row(self.palette_list, self.map)
        foot = row(self.hint, self.brush, self.count, self.snap)
        middle.setStretch(1, 1)
        foot.setStretch(0, 1)
        toolbar = FlowLayout(spacing=4)
        for tool in (*self.tools.values(), fit):
            toolbar.addWidget(tool)
        left = column(toolbar, middle, foot, margin=6)
        left.setStretch(1, 1)

        self.chooser = Choice()
        self.chooser.setToolTip(tip("Everything on the map."))
        self.chooser.on_pick(lambda chosen: document.select(chosen or path))
        self._chosen: Path | None = None
        self._form: ModelForm | None = None
        self._slot = column()
        self._many = label(role="banner", wrap=True)
        settings = ["name", "id", "notes", "seed", "duration", "tick_length", "visibility", "terrain"]
        pages: dict[str, list[Editor]] = {
            "Scenario": [
                LevelBar(document, path),
                Fields(document, path, settings),
                TerrainSize(document, (*path, "terrain")),
                Fields(document, path, ["outcomes"]),
                LastSideButton(document, path),
                Fields(document, path, ["values", "factions"]),
            ],
            "Knowledge": [Fields(document, path, ["knowledge"])],
            "Events": [Fields(document, path, ["events"])],
            "Tests": [Fields(document, path, ["expectations", "metrics", "sweep", "balance", "breakpoints"])],
        }
        self._parts = [part for parts in pages.values() for part in parts]
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(holding(column(self.chooser, self._many, self._slot, None, margin=8))), "Selected")
        for title, parts in pages.items():
            self.tabs.addTab(scrolling(holding(column(*parts, None, margin=8))), title)
        self.tabs.setCurrentIndex(1)
        self.tabs.setMinimumWidth(370)
        splitter = side_by_side(holding(left), self.tabs, 700, 420)
        splitter.setStretchFactor(0, 1)
        self.setLayout(column(splitter))
        self._followed: Path | None = None
        self._extent = self._imported_extent()
        self.map.tool_changed.connect(self._show_tool)
        self.map.fit()
        self._show_tool()

    def _imported_extent(self) -> complex | None:
        ground = self.map.ground
        return ground.extent if ground and self.value.level else None

    def _show_tool(self) -> None:
        kind = self.map.tool.kind
        for name, tool in self.tools.items():
            tool.setChecked(name == kind or (name, kind) == ("paint", "height"))
        self.brush.setVisible(kind in ("paint", "height"))
        self.count.setVisible(kind == "scatter")
        self.snap.setVisible(kind not in ("paint", "height"))
        if kind not in ("place", "scatter"):
            self.palette_list.clearSelection()
        terrain = self.map.tool.terrain_type
        self.hint.setText(
            _HINTS[kind].format(terrain=terrain.label() if terrain else "open ground", level=self.map.tool.level)
        )
        self.map.update()

    def _use_palette(self) -> None:
        self.map.use(Tool("scatter" if self.map.tool.kind == "scatter" else "place", self.palette_list.current))

    def _scatter(self) -> None:
        self.palette_list.setCurrentRow(max(0, self.palette_list.currentRow()))
        self.map.use(Tool("scatter", self.palette_list.current))

    def _drop(self, where: QPoint) -> None:
        if self.map.rect().contains(pixel := self.map.mapFromGlobal(where)):
            self.map.place(self.map.to_world(QPointF(pixel)))
            self.map.use(Tool())

    def _fill_with_terrain(self, menu: QMenu) -> None:
        kinds = self.document.project.terrain_types
        for kind in kinds if find(kinds, WALL.id) else (WALL, *kinds):
            add_action(
                menu,
                kind.label(),
                partial(self._use_brush, Tool("paint", terrain_type=kind)),
                picture=swatch(kind.color),
            )
        add_action(menu, "Open ground", partial(self._use_brush, Tool("paint")))
        heights = menu.addMenu("Height")
        for level in range(10):
            add_action(heights, f"Level {level}", partial(self._use_brush, Tool("height", level=level)))

    def _use_brush(self, tool: Tool) -> None:
        if self.value.terrain is None:
            before = self.value
            self.document.edit("Add terrain", self.path, self._with_terrain)
            self.map.use(tool)
            if (before.entities, before.routes) != (self.value.entities, self.value.routes):
                self.hint.setText("Terrain starts at (0, 0), so everything was moved onto it together.")
                self.map.fit()
        else:
            self.map.use(tool)

    def _with_terrain(self, project: Project) -> Project:
        """A grid starts at (0, 0), so whatever lies left of that or above it moves onto it, all together."""
        scenario = get(project, self.path)
        points = [entity.position for entity in scenario.entities] + [
            point for route in scenario.routes for point in route.points
        ]
        dx, dy = (
            2 - int(least) if (least := min((point[axis] for point in points), default=0)) < 0 else 0 for axis in (0, 1)
        )
        size = (
            min(MAX_TILES_ACROSS, max([usual, *(int(point[axis] + shift) + 3 for point in points)]))
            for axis, usual, shift in ((0, 30, dx), (1, 20, dy))
        )
        entities = tuple(
            changed(each, position=(round(each.position[0] + dx, 9), round(each.position[1] + dy, 9)))
            for each in scenario.entities
        )
        routes = tuple(
            changed(each, points=tuple((round(x + dx, 9), round(y + dy, 9)) for x, y in each.points))
            for each in scenario.routes
        )
        return put(
            project,
            self.path,
            changed(scenario, terrain=terrain_edits.resized(Terrain(), *size), entities=entities, routes=routes),
        )

    def refresh(self) -> None:
        document = self.document
        scenario = self.value
        selection = document.selection or ()
        chosen = (
            selection[:4]
            if len(selection) > 3 and _TABS.get(str(selection[2])) == 0 and exists(document.project, selection[:4])
            else None
        )
        if chosen != self._chosen:
            if self._form:
                discard(self._form)
            self._chosen = chosen
            self._form = ModelForm(document, chosen) if chosen else None
            if self._form:
                self._slot.addWidget(self._form)
        if selection != self._followed and len(selection) > 2:
            self.tabs.setCurrentIndex(_TABS.get(str(selection[2]), 1))
        self._followed = selection
        options: list[tuple[Path | None, str]] = [(None, "Click something on the map, or pick it here")]
        for name, suffix in (("entities", ""), ("routes", " (route)")):
            options += [
                ((*self.path, name, place), item.label() + suffix) for place, item in enumerate(getattr(scenario, name))
            ]
        self.chooser.show_options(options, chosen)
        others = document.also_selected
        note = f"{len(others) + 1} are selected, and the first is shown. A change is made to all."
        if chosen and others and (mixed := differing_fields(document.project, [chosen, *others])):
            note += f" They differ in: {', '.join(mixed)}."
        self._many.setText(note)
        self._many.setVisible(bool(document.also_selected))
        self.palette_list.show_project(document.project)
        if (extent := self._imported_extent()) != self._extent:
            self._extent = extent
            self.map.fit()
        for part in (*([self._form] if self._form else []), *self._parts):
            part.refresh()
        self.map.update()
