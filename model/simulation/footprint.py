"""An estimate of the memory that a scenario starts with, to refuse one that would exhaust the machine."""

import math
from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.knowledge.policy import TILE_FIELDS
from model.schema.archetypes import Archetype
from model.schema.project import Project
from model.schema.properties import BUILT_IN_FIELDS
from model.schema.scenarios import MAX_ENTITIES, Belief, EntityBelief, Placement, Scenario, TerrainBelief, TypeBelief
from model.world.codebook import DEFAULT_RADIUS

MAX_BYTES = 8 * 2**30

# Peaks measured over a few ticks, so they include the copies that a tick makes.
_A_FACT = 160
_A_BLANK = 55
"""The room that a memory keeps for a fact that its subject cannot have."""
_A_TOUCH = 125
_A_BEHAVIOR = 240

_Agents = Sequence[tuple[Placement, Archetype]]


def run_bytes(project: Project, scenario: Scenario) -> int:
    """Roughly, for a run in which every agent comes to know of everything."""
    entities = sum(placement.count for placement in scenario.entities)
    omniscient = {item.id for item in project.archetypes if item.omniscient}
    knowers = sum(each.count for each in scenario.entities if each.archetype and each.archetype not in omniscient)
    tiles = _tiles(scenario, math.inf, math.inf) if scenario.terrain and not scenario.terrain.known else 0
    of_entities = sum(each.owner == "entity" for each in project.properties)
    facts = entities * (len(BUILT_IN_FIELDS) + of_entities) + tiles * len(TILE_FIELDS)
    blanks = entities * (len(project.properties) - of_entities)
    return entities * len(project.behaviors) * _A_BEHAVIOR + knowers * (facts * _A_FACT + blanks * _A_BLANK)


def memory_fault(project: Project, scenario: Scenario) -> str | None:
    """What to reduce, if the scenario needs too much."""
    entities = sum(placement.count for placement in scenario.entities)
    if entities > MAX_ENTITIES:
        return None  # An error of its own, and too many to lay out.
    archetypes = {item.id: item for item in project.archetypes}
    agents = [(each, archetypes[each.archetype]) for each in scenario.entities if each.archetype in archetypes]
    knowers = [(placement, archetype) for placement, archetype in agents if not archetype.omniscient]
    a_contact = _A_FACT * (len(BUILT_IN_FIELDS) + len(project.properties))
    a_tile = _A_FACT * len(TILE_FIELDS)
    needs = {
        "the entities or the behaviors": entities * len(project.behaviors) * _A_BEHAVIOR,
        "the starting knowledge, or the agents who have it": sum(
            _holders(belief, knowers)
            * (_subjects(project, scenario, belief) * a_contact + _area(scenario, belief) * a_tile)
            for belief in scenario.knowledge
        ),
        "the range of sight or the terrain, or make the map known to all": _tiles_seen(scenario, knowers) * a_tile,
    }
    # Counting neighbours needs SciPy, so it is left out when even the worst case fits.
    if sum(needs.values()) + entities * (_count(knowers) * a_contact + _count(agents) * _A_TOUCH) > MAX_BYTES:
        needs["the agents or their range of sight, or spread them out"] = _sightings(scenario, knowers) * a_contact
        needs["the agents that start on top of each other, or scatter them"] = _touches(project, agents) * _A_TOUCH
    if (total := sum(needs.values())) <= MAX_BYTES:
        return None
    return (
        f"It would need about {total / 2**30:,.1f} GB of memory, and the limit is "
        f"{MAX_BYTES // 2**30} GB. Reduce {max(needs, key=needs.__getitem__)}."
    )


def _count(agents: _Agents) -> int:
    return sum(placement.count for placement, _archetype in agents)


def _holders(belief: Belief, knowers: _Agents) -> int:
    def holds(placement: Placement) -> bool:
        if belief.holder in ("everyone", "agent"):
            return belief.holder == "everyone" or placement.id == belief.agent
        return placement.faction == belief.faction and (belief.holder == "members" or placement.starts == "briefed")

    return sum(placement.count for placement, _archetype in knowers if holds(placement))


def _subjects(project: Project, scenario: Scenario, belief: Belief) -> int:
    if isinstance(belief, TypeBelief):
        used = {placement.type for placement in scenario.entities}
        kinds = {kind for kind in used if any(item.id == belief.type for item in project.lineage(kind))}
        return sum(placement.count for placement in scenario.entities if placement.type in kinds)
    if isinstance(belief, EntityBelief):
        return sum(placement.count for placement in scenario.entities if placement.id == belief.subject)
    return 0


def _tiles(scenario: Scenario, width: float, height: float) -> int:
    if (terrain := scenario.terrain) is None:
        return 0
    return int(
        min(width / terrain.tile_size, len(terrain.rows[0])) * min(height / terrain.tile_size, len(terrain.rows))
    )


def _area(scenario: Scenario, belief: Belief) -> int:
    if not isinstance(belief, TerrainBelief):
        return 0
    return _tiles(scenario, *(abs(a - b) for a, b in zip(belief.corner, belief.opposite_corner, strict=True)))


def _tiles_seen(scenario: Scenario, knowers: _Agents) -> int:
    if scenario.terrain is None or scenario.terrain.known:
        return 0
    ranges = ((each.count, kind.sight.range) for each, kind in knowers if kind.sight and _is_out(each))
    return sum(count * _tiles(scenario, 2 * reach, 2 * reach) for count, reach in ranges)


def _is_out(placement: Placement) -> bool:
    return placement.starts in ("on_map", "briefed") and not placement.inside


def _sightings(scenario: Scenario, knowers: _Agents) -> int:
    observers: dict[float, list[Placement]] = {}
    for placement, archetype in knowers:
        if archetype.sight and scenario.visibility:
            observers.setdefault(archetype.sight.range, []).append(placement)
    everything = _points(scenario.entities)
    return sum(_pairs(_points(placements), everything, reach) for reach, placements in observers.items())


def _touches(project: Project, agents: _Agents) -> int:
    solid = [placement for placement, archetype in agents if archetype.keeps_apart]
    sizes = {(placement.radius, placement.type) for placement in solid}
    radii = (project.inherited(kind, "radius") if radius is None else radius for radius, kind in sizes)
    largest = max((DEFAULT_RADIUS if radius is None else radius for radius in radii), default=0.0)
    return _pairs(points := _points(solid), points, 2 * largest)


def _points(placements: Sequence[Placement]) -> Array:
    """One typical scattering, so that the estimate does not depend on the seed."""
    out = [placement for placement in placements if _is_out(placement)]
    rows = np.array([(*each.position, each.scatter) for each in out]).reshape(-1, 3)
    rows = rows.repeat([each.count for each in out], axis=0) if out else rows
    return np.asarray(rows[:, :2] + rows[:, 2:] * np.random.default_rng(0).uniform(-1, 1, (len(rows), 2)))


def _pairs(first: Array, second: Array, reach: float) -> int:
    from scipy.spatial import KDTree

    return int(KDTree(first).count_neighbors(KDTree(second), reach)) if len(first) and len(second) else 0
