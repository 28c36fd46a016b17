"""A scenario as it is authored, drawn on a map."""

from collections.abc import Collection
from functools import lru_cache

from PySide6.QtGui import QColor

from model.schema.base import Path
from model.schema.project import Project, find
from model.schema.scenarios import Placement, Scenario, Terrain
from model.schema.terrain_types import TerrainType
from model.world.ground import Ground
from model.world.layout import starting_points
from model.world.looks import Look, placement_look
from model.world.terrain import ground_of
from widgets.maps.sketch import Sketch
from widgets.theme import tint

_CROWD = 40


@lru_cache(maxsize=2)
def _ground(terrain_types: tuple[TerrainType, ...], terrain: Terrain) -> Ground:
    return ground_of(Project(terrain_types=terrain_types), terrain)


def ground_of_scenario(project: Project, scenario: Scenario) -> Ground | None:
    return _ground(project.terrain_types, scenario.terrain) if scenario.terrain else None


def rectangle(corner: complex, opposite: complex) -> list[complex]:
    return [corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag)]


def draw_scenario(sketch: Sketch, project: Project, scenario: Scenario, chosen: Collection[Path]) -> None:
    """What is chosen is given by paths within the scenario."""
    sketch.is_crowded = len(scenario.entities) > _CROWD
    for place, route in enumerate(scenario.routes):
        is_chosen = ("routes", place) in chosen
        points = [complex(*point) for point in route.points]
        color = QColor(sketch.theme.accent) if is_chosen else tint(sketch.theme.muted, 0.7)
        sketch.line(points + points[: route.closed], color, 2 if is_chosen else 1.2, dashed=True)
        for point in points:
            sketch.ring(point, 4 if is_chosen else 2.5, color, 1.5)
        if points:
            sketch.caption(route.label(), points[0], 4, sketch.theme.muted, int(is_chosen) - 1)
    for setup in scenario.factions:
        if setup.headquarters:
            faction = find(project.factions, setup.faction)
            color_name = faction.color if faction else sketch.theme.muted
            sketch.body(complex(*setup.headquarters), Look(color_name, "square", 0.7), None, outline=color_name)
    _draw_beliefs(sketch, project, scenario)
    contents: dict[str | None, list[Look]] = {}
    for entity in scenario.entities:
        contents.setdefault(entity.inside, []).append(placement_look(project, entity))
    for place, at in starting_points(project, scenario).items():
        entity = scenario.entities[place]
        _draw_entity(sketch, project, entity, at, contents.get(entity.id, []), ("entities", place) in chosen)


def _draw_beliefs(sketch: Sketch, project: Project, scenario: Scenario) -> None:
    for belief in scenario.knowledge:
        if belief.kind == "entity" and belief.position and (subject := find(scenario.entities, belief.subject)):
            believed = complex(*belief.position)
            look = placement_look(project, subject)
            sketch.line([believed, complex(*subject.position)], tint(sketch.theme.error, 0.5), dashed=True)
            sketch.body(believed, look, None, outline=look.color)
            sketch.caption(f"{subject.label()} is believed here", believed, sketch.radius_of(look), sketch.theme.muted)
        if belief.kind == "terrain":
            color = sketch.theme.accent if belief.believed == "as_it_is" else sketch.theme.error
            sketch.region(rectangle(complex(*belief.corner), complex(*belief.opposite_corner)), color, 0.1, True)


def _draw_entity(
    sketch: Sketch, project: Project, entity: Placement, at: complex, contents: list[Look], is_chosen: bool
) -> None:
    has_room = project.has_room(entity)
    look = placement_look(project, entity)
    to_corner = entity.scatter * (1 + 1j)
    if entity.scatter:
        sketch.region(rectangle(at - to_corner, at + to_corner), look.color, 0.16, True)
    if project.setting(entity, "form") == "zone":
        sketch.zone(at, look)
    else:
        opacity = 1 if entity.starts in ("on_map", "briefed") else 0.4
        draw = sketch.room if has_room else sketch.body
        draw(at, look, entity.heading if entity.archetype else None, opacity)
    if not has_room:
        sketch.held(at, look, contents)
    if is_chosen:
        sketch.ring(at, sketch.radius_of(look) + 5, QColor(sketch.theme.accent))
    title = entity.label() + (f" ×{entity.count}" if entity.count > 1 else "")
    sketch.caption(title, at, sketch.radius_of(look) + 2, importance=int(is_chosen))
