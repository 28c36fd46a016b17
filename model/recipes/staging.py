"""Putting on the map whoever and whatever a new behavior needs, and is not there yet."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.recipes.bodies import CHARACTER, body_of, is_a, placements, with_body
from model.recipes.recipe import AGENT
from model.recipes.sides import enemies_of, home_side
from model.schema import edits
from model.schema.base import Path, Point
from model.schema.paths import changed, get, put
from model.schema.project import Project, find
from model.schema.properties import RouteProperty
from model.schema.scenarios import Placement, Route, Scenario, TypeBelief
from model.world.terrain import Landscape

THEM = "them"
"""In a recipe's scenario, the side of those whom the behavior is against."""
_MOST_ROUTES = 12
_ALONE = Placement(id="agent", archetype=AGENT, position=(11, 10))
_FOE = Placement(id="foe", archetype=AGENT, faction=THEM, position=(18, 10), heading=180)
_FRIEND = Placement(id="friend", archetype=AGENT, position=(11, 15))


@dataclass(frozen=True)
class Cast:
    """Who a behavior is about."""

    archetype: str
    has_enemies: bool = False
    has_allies: bool = False
    whom: str | None = None
    """The type that it is aimed at in place of a stance, and the archetype that has that type, if any."""
    mind_of_whom: str | None = None


def _demonstration(fragment: Project, cast: Cast) -> Scenario:
    """A recipe with no scenario gets the least one: the agent, whom it is about, and a thing of each type."""
    if fragment.scenarios:
        return fragment.scenarios[0]
    entities = [_ALONE]
    if cast.has_enemies or cast.whom:
        entities.append(_FOE)
    if cast.has_allies:
        entities.append(_FRIEND)
    parents = {kind.parent for kind in fragment.types}
    things = [kind for kind in fragment.types if kind.id != cast.whom and kind.id not in parents]
    for place, kind in enumerate(things):
        entities.append(Placement(id=kind.id, name=kind.label(), type=kind.id, position=(8 + 2 * place, 6)))
    return Scenario(id="trial", entities=tuple(entities))


def _main_scenario(project: Project, archetype: str) -> Path:
    own = (path[:2] for path, entity in placements(project) if entity.archetype == archetype)
    return next(own, ("scenarios", 0))


def staged(project: Project, fragment: Project, cast: Cast) -> Project:
    shown = _demonstration(fragment, cast)
    if not project.scenarios:
        empty = Scenario(id="main", name="Main", events=tuple(each for each in shown.events if each.actor is None))
        is_a_fight = cast.has_enemies and len(project.factions) > 1
        empty = changed(empty, terrain=shown.terrain, outcomes=shown.outcomes if is_a_fight else ())
        project = edits.append(_with_terrain_types(project, fragment), ("scenarios",), empty)
    path = _main_scenario(project, cast.archetype)
    scenario: Scenario = get(project, path)
    own = next((entity for entity in scenario.entities if entity.archetype == cast.archetype), None)
    origin = complex(*shown.entities[0].position) if shown.entities else 0j
    shift = complex(*own.position) - origin if own else 0j
    if own is None and scenario.entities:
        # A newcomer stands a little apart from the first who is there, and in sight.
        shift = complex(*scenario.entities[0].position) + 6 - 2j - origin
    for entity in _lacking(project, scenario, shown, cast):
        position = _free_point(project, scenario, complex(*entity.position) + shift, cast.archetype)
        project = _with_entity(project, path, changed(entity, position=position))
    return _with_routes(project, fragment, shown, cast.archetype)


def _with_terrain_types(project: Project, fragment: Project) -> Project:
    """Those of the recipe's own map, such as the walls to take cover behind."""
    for kind in fragment.terrain_types:
        if find(project.terrain_types, kind.id) is None:
            project = edits.append(project, ("terrain_types",), kind)
    return project


def briefed(project: Project, fragment: Project, archetype: str) -> Project:
    """Everyone starts out knowing of the types that they know of in the recipe's scenario."""
    beliefs = [each for shown in fragment.scenarios[:1] for each in shown.knowledge if isinstance(each, TypeBelief)]
    if not (beliefs and project.scenarios):
        return project
    types = [belief.type for belief in beliefs if find(fragment.types, belief.type)]
    if len(types) < len(beliefs):
        for mind in project.archetypes:
            project = with_body(project, mind.id)
        bodies = (entity.type for _path, entity in placements(project) if entity.archetype and entity.type)
        types += [CHARACTER.id if is_a(project, body, CHARACTER.id) else body for body in bodies]
    pool = (*_main_scenario(project, archetype), "knowledge")
    for type_id in types:
        known = (each.type for each in get(project, pool) if isinstance(each, TypeBelief))
        if not any(is_a(project, type_id, each) for each in known):
            project = edits.append(project, pool, TypeBelief(type=type_id))
    return project


def _has_type(project: Project, scenario: Scenario, type_id: str | None) -> bool:
    return any(is_a(project, entity.type, type_id) for entity in scenario.entities)


def _lacking(project: Project, scenario: Scenario, shown: Scenario, cast: Cast) -> Iterator[Placement]:
    """Those of the recipe's scenario that have no counterpart in this one."""
    home = home_side(project, cast.archetype) if cast.has_enemies or cast.has_allies else None
    rivals = enemies_of(project, home) if home and cast.has_enemies else []
    is_placed = any(entity.archetype == cast.archetype for entity in scenario.entities)
    routes = {item.id for item in project.properties if isinstance(item, RouteProperty)}
    for entity in shown.entities:
        values = {name: value for name, value in entity.values.items() if find(project.properties, name)}
        entity = changed(entity, values={name: value for name, value in values.items() if name not in routes})
        if entity.archetype is None:
            if find(project.types, entity.type) and not _has_type(project, scenario, entity.type):
                yield changed(entity, faction=home.id if home and entity.faction else None)
        elif entity.faction != THEM:
            if not is_placed:
                yield _as_agent(project, entity, cast.archetype, home.id if home else None)
        elif rivals and scenario.sides().isdisjoint(side.id for side in rivals):
            yield _as_agent(project, entity, cast.archetype, rivals[0].id)
    if cast.whom and not _has_type(project, scenario, cast.whom) and cast.mind_of_whom != cast.archetype:
        kind = find(project.types, cast.whom)
        assert kind is not None
        foe = next((entity for entity in shown.entities if entity.faction == THEM), _FOE)
        yield changed(foe, values={}, name=kind.label(), archetype=cast.mind_of_whom, type=kind.id, faction=None)


def _as_agent(project: Project, entity: Placement, archetype: str, faction: str | None) -> Placement:
    labels = (item.label() for item in (find(project.factions, faction), find(project.archetypes, archetype)) if item)
    return changed(
        entity, name=" ".join(labels), archetype=archetype, type=body_of(project, archetype), faction=faction
    )


def _with_entity(project: Project, scenario: Path, entity: Placement) -> Project:
    pool = (*scenario, "entities")
    names = {each.label() for each in get(project, pool)}
    lettered = (f"{entity.label()} {letter}" for letter in "BCDEFGH")
    name = next((each for each in (entity.label(), *lettered) if each not in names), entity.label())
    entity_id = edits.unique_id(edits.slug(name, "entity"), edits.taken_ids(project, pool))
    return edits.append(project, pool, changed(entity, id=entity_id, name=name))


def _free_point(project: Project, scenario: Scenario, point: complex, archetype: str) -> Point:
    """The nearest that is on the map, and in no wall."""
    if scenario.terrain:
        mind = [item.id for item in project.archetypes].index(archetype)
        point = complex(Landscape(project, scenario.terrain).standing_places(np.array([point]), np.array([mind]))[0])
        size = scenario.terrain.tile_size
        point = complex(point.real // size + 0.5, point.imag // size + 0.5) * size
    return round(point.real, 3), round(point.imag, 3)


def _with_routes(project: Project, fragment: Project, shown: Scenario, archetype: str) -> Project:
    """Each agent that lacks a route gets the recipe's, drawn around where it stands. A crowd shares a few."""
    names = [item.id for item in fragment.properties if isinstance(item, RouteProperty)]
    if not (names and shown.routes and shown.entities):
        return project
    for index, scenario in enumerate(project.scenarios):
        entities = list(scenario.entities)
        lacking = [
            at for at, each in enumerate(entities) if each.archetype == archetype and not each.values.get(names[0])
        ]
        pool = ("scenarios", index, "routes")
        drawn: list[str] = []
        for number, place in enumerate(lacking):
            entity = entities[place]
            if number < _MOST_ROUTES:
                shift = complex(*entity.position) - complex(*shown.entities[0].position)
                corners = (complex(*each) + shift for each in shown.routes[0].points)
                points = tuple(_free_point(project, scenario, each, archetype) for each in corners)
                route = edits.new_part(project, pool, Route, name=f"{entity.label()} route", points=points)
                project = edits.append(project, pool, route)
                drawn.append(vars(route)["id"])
            entities[place] = changed(entity, values={**entity.values, names[0]: drawn[number % _MOST_ROUTES]})
        project = put(project, ("scenarios", index, "entities"), tuple(entities))
    return project
