"""How a level lies on a scenario's map, and how that changes from one import to the next."""

from dataclasses import dataclass

from model.schema.base import Point
from model.schema.scenarios import Scenario


@dataclass(frozen=True)
class Frame:
    origin: complex
    """The point of the level, in its tiles, that lies at (0, 0)."""
    tile_size: float
    """In metres."""

    def metres(self, tiles: complex) -> Point:
        point = (tiles - self.origin) * self.tile_size
        return round(point.real, 6) + 0.0, round(point.imag, 6) + 0.0

    def tiles(self, metres: Point) -> complex:
        return complex(*metres) / self.tile_size + self.origin


def present_frame(scenario: Scenario) -> Frame:
    """That of its last import, unless the designer has changed the size of the terrain's tiles since."""
    assert scenario.level
    last = scenario.level.last_import
    stretch = scenario.terrain.tile_size / last.terrain.tile_size if scenario.terrain else 1
    return Frame(complex(*last.origin), round(last.tile_size * stretch, 9))


@dataclass(frozen=True)
class Shift:
    """Carries what stood on the map at the last import to the same place in the level now."""

    old: Frame
    new: Frame

    @property
    def moves_things(self) -> bool:
        return self.old != self.new

    def point(self, metres: Point) -> Point:
        return self.new.metres(self.old.tiles(metres)) if self.moves_things else metres
