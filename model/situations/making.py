"""Making a situation up, and editing its moment: "health 40, an enemy at 6 m, cover at 4 m"."""

import cmath
import math
from typing import TypeVar

from model.errors import MindbenchError
from model.schema import edits
from model.schema.base import Value
from model.schema.moments import (
    MOST_TILES,
    Believed,
    BelievedEntity,
    BelievedFaction,
    BelievedMap,
    Doing,
    HeldKey,
    Moment,
)
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.reuse.resolving import resolved
from model.schema.scenarios import Placement
from model.schema.situations import Situation
from model.situations.naming import NEW_NAME
from model.situations.tiles import painted
from model.world.looks import look_of, starting_values

USUAL_DISTANCE = 5.0
_PLAIN_METRES = 20
"""How far the map of an open plain reaches beyond those on it, once it is painted."""
_START = (_PLAIN_METRES + 0.5, _PLAIN_METRES + 0.5)
"""A map begins at (0, 0), so this leaves room on every side."""
_TURN = 0.9
"""In radians, from each added entity to the next, so that none hides another."""
_BelievedT = TypeVar("_BelievedT", bound=Believed)


def _placements(project: Project) -> list[Placement]:
    return [entity for scenario in project.scenarios for entity in scenario.entities]


def made_up(project: Project) -> Situation:
    """An agent like the first in the scenarios, alone on an open plain, with all its starting values."""
    like = next((each for each in _placements(project) if each.archetype), Placement(id="agent"))
    archetype = like.archetype or next((each.id for each in project.archetypes), None)
    agent = _entity(project, "self", "The agent", like.type, like.faction, complex(*_START))
    factions = (
        BelievedFaction(
            faction=item.id, stances={other.id: _stance(project, item.id, other.id) for other in project.factions}
        )
        for item in project.factions
    )
    moment = Moment(entities=(changed(agent, home=_START),), factions=tuple(factions), properties=())
    return Situation(id="new_situation", name=NEW_NAME, archetype=archetype, moment=filled_in(project, moment))


def _stance(project: Project, holder: str, toward: str) -> str:
    faction = find(project.factions, holder)
    assert faction is not None
    return faction.stances.get(toward, "ally" if toward == holder else faction.default_stance)


def _entity(
    project: Project, entity_id: str, name: str, type_id: str | None, faction: str | None, point: complex
) -> BelievedEntity:
    return BelievedEntity(
        entity=entity_id,
        name=name,
        type=type_id,
        faction=faction,
        position=(round(point.real, 9), round(point.imag, 9)),
        radius=look_of(project, type_id, faction, thinks=False).radius,
        values=starting_values(project, "entity", type_id),
    )


def newcomers(project: Project, moment: Moment) -> list[tuple[str, str | None, str | None]]:
    """What could be added to a moment, each as its name, its type and its faction."""
    agent = moment.entity(moment.agent)
    own = agent.faction if agent and find(project.factions, agent.faction) else None
    found: list[tuple[str, str | None, str | None]] = []
    for faction in project.factions:
        like = next((each for each in _placements(project) if each.faction == faction.id and each.archetype), None)
        stance = _stance(project, own, faction.id) if own else "neutral"
        found.append((f"{stance.capitalize()} ({faction.label()})", like.type if like else None, faction.id))
    found += [(item.label(), item.id, None) for item in project.types]
    return [*found, ("Something", None, None)]


def _own_position(moment: Moment) -> complex:
    agent = moment.entity(moment.agent)
    return complex(*agent.position) if agent and agent.position else 0j


def with_entity(project: Project, moment: Moment, name: str, type_id: str | None, faction: str | None) -> Moment:
    """In view, a few metres from the agent."""
    entity_id = edits.unique_id(edits.slug(name), (each.entity for each in moment.entities))
    point = _own_position(moment) + cmath.rect(USUAL_DISTANCE, _TURN * (len(moment.entities) - 1))
    return changed(moment, entities=(*moment.entities, _entity(project, entity_id, name, type_id, faction, point)))


def distance_to(moment: Moment, entity: BelievedEntity) -> float | None:
    return abs(complex(*entity.position) - _own_position(moment)) if entity.position else None


def at_distance(moment: Moment, entity: BelievedEntity, metres: float) -> tuple[float, float]:
    """Its position if it were that far from the agent, in the same direction."""
    origin = _own_position(moment)
    offset = complex(*entity.position) - origin if entity.position else 0j
    point = origin + cmath.rect(metres, cmath.phase(offset))
    return round(point.real, 9), round(point.imag, 9)


def map_with(project: Project, situation: Situation, point: complex, terrain_type: str | None) -> BelievedMap:
    """Its map, with this terrain or else open ground at a point. An open plain becomes a map. Raises MindbenchError."""
    archetype = find(resolved(project).archetypes, situation.archetype)
    if archetype is None:
        raise MindbenchError("Choose its archetype first.")
    believed = situation.moment.map
    if not isinstance(believed, BelievedMap):
        believed = _plain_round(situation.moment)
    return painted(project, archetype, believed, point, find(project.terrain_types, terrain_type))


def _plain_round(moment: Moment) -> BelievedMap:
    coordinates = [number for each in moment.entities for number in each.position or ()] or [0.0]
    side = math.ceil(max(coordinates)) + _PLAIN_METRES
    if min(coordinates) < 0 or side**2 > MOST_TILES:
        limit = math.isqrt(MOST_TILES) - _PLAIN_METRES
        raise MindbenchError(f"To be given a map, it needs every position to be between 0 and {limit} m.")
    return BelievedMap(width=side, tiles=f"{side**2}.")


def doing_only(moment: Moment, behavior: str | None, target: str | None) -> Moment:
    """With the agent running this, and nothing else."""
    doings = {each.behavior: changed(each, running=False) for each in moment.doings}
    if behavior:
        earlier = doings.get(behavior, Doing(behavior=behavior))
        doings[behavior] = changed(
            earlier, running=True, target=target, goal=None, outcome="pending", started=moment.tick
        )
    return changed(moment, doings=tuple(doings.values()))


def holds_key(moment: Moment, key: str) -> bool:
    own = (each for each in moment.keys if each.key == key)
    return any(each.until is None or each.until > moment.tick or each.until_cycle or each.through_cycle for each in own)


def with_key(moment: Moment, key: str, is_held: bool) -> Moment:
    others = tuple(each for each in moment.keys if each.key != key)
    return changed(moment, keys=(*others, HeldKey(key=key)) if is_held else others)


def untold(project: Project, moment: Moment) -> list[str]:
    """The properties that were added after it was kept."""
    if moment.properties is None:
        return []
    return [item.id for item in project.properties if item.id not in moment.properties]


def filled_in(project: Project, moment: Moment) -> Moment:
    """With starting values for those."""
    new = untold(project, moment)

    def filled(subject: _BelievedT, usual: dict[str, Value]) -> _BelievedT:
        return changed(subject, values={**{name: usual[name] for name in new if name in usual}, **subject.values})

    of_factions = starting_values(project, "faction")
    own = {item.id: of_factions | dict(item.values) for item in project.factions}
    listed = {each.faction: each for each in moment.factions}
    factions = {name: BelievedFaction(faction=name) for name in own} | listed
    return changed(
        moment,
        properties=(*(moment.properties or ()), *new),
        world=filled(moment.world, starting_values(project, "world")),
        factions=tuple(filled(each, own.get(name, {})) for name, each in factions.items()),
        entities=tuple(filled(each, starting_values(project, "entity", each.type)) for each in moment.entities),
    )
