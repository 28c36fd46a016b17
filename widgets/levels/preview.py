"""The map in the import dialog."""

from PySide6.QtWidgets import QWidget

from model.formats.levels.frames import present_frame
from model.formats.levels.importer import ImportResult
from model.schema.base import Path
from model.world.ground import Ground
from model.world.terrain import ground_of
from widgets.design.scenario.drawing import draw_scenario
from widgets.maps.art import LevelArt
from widgets.maps.canvas import Camera, Canvas
from widgets.maps.sketch import Sketch


class LevelPreview(Canvas):
    """The scenario as it would be after the import."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Camera(parent))
        self._result: ImportResult | None = None
        self._ground: Ground | None = None
        self._art: LevelArt | None = None
        self._chosen: Path = ()

    def show_result(self, result: ImportResult | None) -> None:
        extent = self._ground.extent if self._ground else None
        self._result = result
        self._chosen = ()
        self._ground = ground_of(result.project, result.terrain) if result else None
        if self._ground and self._ground.extent != extent:
            self.camera.frame(self._ground, [])
        self.update()

    def show_art(self, art: LevelArt | None) -> None:
        self._art = art
        self.update()

    def point_out(self, path: Path) -> None:
        """Rings the entity or the route at a path of the proposed project."""
        self._chosen = path[2:4]
        self.update()

    def draw(self, sketch: Sketch) -> None:
        if self._result is None:
            return
        project = self._result.project
        scenario = self._result.scenario
        shows_art = scenario.level and scenario.level.shows_art
        backdrop = self._art.backdrop(present_frame(scenario)) if self._art and shows_art else None
        sketch.ground(self._ground, project.terrain_types, backdrop)
        draw_scenario(sketch, project, scenario, [self._chosen])
