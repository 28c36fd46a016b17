"""Filling the world from a scenario, and making new entities during a run."""

from collections.abc import Mapping

import numpy as np

from model.arrays import NONE, Array, groups, no_longer_than
from model.chance import Dice
from model.formula import tree as t
from model.schema.base import Value
from model.schema.constraints import CONSTRAINT_FIELDS, DOMAINS
from model.schema.project import Project
from model.schema.scenarios import Placement, Scenario
from model.world import codebook as c
from model.world.entities import World
from model.world.looks import placement_look, starting_values
from model.world.terrain import Landscape

Groups = dict[str, list[int]]
"""The slots of each placement's entities, in all runs."""

_SCATTER_TRIES = 20


def populate(world: World, scenario: int, seeds: tuple[int, ...], landscape: Landscape | None) -> Groups:
    """From the scenario at a position in each run's version of the project."""
    codebook = world.codebook
    ids = ["world:", *(f"faction:{item.id}" for item in codebook.project.factions)]
    names = ["World", *(item.label() for item in codebook.project.factions)]
    world.add(np.arange(len(seeds)).repeat(len(ids)), ids * len(seeds), names * len(seeds), None)
    versions = codebook.versions
    counts = versions.each(lambda own: sum(placement.count for placement in own.scenarios[scenario].entities))
    world.make_room(np.arange(len(seeds)).repeat(counts.table()))
    starts = versions.each(
        lambda own: own, lambda own: (own.scenarios[scenario], own.factions, own.types, own.properties)
    )
    everyone: Groups = {}
    for place, runs in groups(starts.of_runs):
        project = starts.values[place]
        placements = project.scenarios[scenario].entities
        placed = {each.id: _place(world, project, runs, each, seeds, landscape).tolist() for each in placements}
        _set_values(world, project, project.scenarios[scenario], runs, placed)
        _lay_out_rooms(world, project.scenarios[scenario], placed)
        everyone = {name: everyone.get(name, []) + slots for name, slots in placed.items()}
    return everyone


def _set_values(world: World, project: Project, scenario: Scenario, runs: Array, groups: Groups) -> None:
    codebook = world.codebook
    worlds = codebook.worlds[runs]
    assign(world, worlds, {**starting_values(project, "world"), **scenario.values, "faction": None}, groups)
    for side, faction in enumerate(project.factions, c.FIRST_FACTION):
        values = {**starting_values(project, "faction"), **faction.values, "faction": faction.id}
        assign(world, worlds + side, values, groups)
        for other_side, other in enumerate(project.factions, c.FIRST_FACTION):
            usual = "ally" if other is faction else faction.default_stance
            world.stances[worlds + side, other_side] = t.STANCES.index(faction.stances.get(other.id, usual))
    for start in scenario.factions:
        slots = worlds + codebook.code(t.FACTION, start.faction)
        world.diplomacy.takes_part[slots] = True
        assign(world, slots, {**start.values, "position": start.headquarters}, groups)
    for placement in scenario.entities:
        assign(world, np.array(groups[placement.id]), {**placement.values, "container": placement.inside}, groups)


def first_members(world: World, group: list[int], askers: Array) -> Array:
    """For each asker, the first of a group's entities in its own run."""
    return np.asarray(world.by_run(np.array(group))[world.runs[askers], 0])


def _lay_out_rooms(world: World, scenario: Scenario, groups: Groups) -> None:
    """Puts what starts inside something in its place. In a room, that place is its home."""
    in_rooms = []
    for placement in scenario.entities:
        if placement.inside and world.has_room[groups[placement.inside][0]]:
            slots = groups[placement.id]
            holders = first_members(world, groups[placement.inside], np.array(slots))
            scattered = world.position[slots] - complex(*placement.position)
            world.offset[slots] = no_longer_than(complex(*placement.offset) + scattered, world.radius[holders])
            in_rooms += slots
    world.settle()
    world.values[c.HOME, in_rooms] = world.position[in_rooms]


def cells_of(world: World, field: int, value: Value, groups: Groups, holders: Array) -> Array | complex:
    """An authored value as the cell of each holder. A faction or an entity is the one in the holder's own run."""
    kind = world.codebook.field_types[field]
    if isinstance(value, str) and kind == t.ENTITY:
        return first_members(world, groups[value], holders)
    if isinstance(value, str) and kind == t.FACTION:
        return np.asarray(world.worlds_of(holders) + world.codebook.code(kind, value))
    return world.codebook.encode(field, value, groups)


def assign(world: World, slots: Array, values: Mapping[str, Value], groups: Groups) -> None:
    cells = np.empty((len(values), len(slots)), complex)
    fields = [world.codebook.field_index[name] for name in values]
    for row, (field, value) in enumerate(zip(fields, values.values(), strict=True)):
        cells[row] = cells_of(world, field, value, groups, slots)
    world.values[np.array(fields, int)[:, None], slots] = cells


def create(world: World, project: Project, runs: Array, ids: list[str], names: list[str], like: Placement) -> Array:
    """New entities with the type, archetype, faction and look of a placement, and their type's values."""
    codebook = world.codebook
    look = placement_look(project, like)
    slots = world.add(runs, ids, names, look)
    world.archetype[slots] = codebook.archetypes.index(like.archetype) if like.archetype else NONE
    world.exists[slots] = like.starts != "absent"
    if like.faction and like.starts != "absent":
        world.diplomacy.takes_part[codebook.worlds[runs] + codebook.code(t.FACTION, like.faction)] = True
    domain = project.setting(like, "domain") or "nothing"
    world.domain[slots] = DOMAINS.index(domain)
    world.has_room[slots] = project.has_room(like)
    world.stackable[slots] = project.stacks(like)
    world.is_zone[slots] = project.setting(like, "form") == "zone"
    for row, name in enumerate(CONSTRAINT_FIELDS):
        if chosen := project.setting(like, name):
            world.constraints[row, slots] = [item.id for item in project.constraints].index(chosen)
    built_in: dict[str, Value] = {
        "seen": True,
        "heading": like.heading,
        "radius": look.radius,
        "type": like.type,
        "faction": like.faction,
        "reserved_by": None,
        "container": None,
        "amount": float(like.amount),
        "closed": domain == "closed_container",
        "stationed": like.starts == "stationed",
        "missing": False,
        "gone": False,
    }
    assign(world, slots, {**built_in, **starting_values(project, "entity", like.type)}, {})
    return slots


def _place(
    world: World,
    project: Project,
    runs: Array,
    placement: Placement,
    seeds: tuple[int, ...],
    landscape: Landscape | None,
) -> Array:
    numbers = range(1, placement.count + 1)
    single = placement.count == 1
    ids = [placement.id] if single else [f"{placement.id}#{number}" for number in numbers]
    names = [placement.label()] if single else [f"{placement.label()} {number}" for number in numbers]
    slots = create(world, project, runs.repeat(len(ids)), ids * len(runs), names * len(runs), placement)
    centre = complex(*placement.position)
    dice = Dice(seeds, 0, world.salts, world.runs)
    points = np.full(len(slots), centre)
    unsettled = np.full(len(slots), placement.scatter > 0)
    for attempt in range(_SCATTER_TRIES):
        if not unsettled.any():
            break
        offsets = dice.lasting(f"scatter x {attempt}", slots) + 1j * dice.lasting(f"scatter y {attempt}", slots)
        tried = centre + (2 * offsets - 1 - 1j) * placement.scatter
        fits = unsettled if landscape is None else unsettled & landscape.is_free(tried, placement.archetype)
        points[fits] = tried[fits]
        unsettled = unsettled & ~fits
    world.values[c.POSITION, slots] = points
    world.values[c.HOME, slots] = points
    return slots
