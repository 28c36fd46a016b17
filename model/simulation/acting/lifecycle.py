"""Entities coming into the world and leaving it."""

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index, ranks
from model.chance import salt_of
from model.formula import tree as t
from model.knowledge.learning import find_out, mark_gone
from model.knowledge.sharing import brief
from model.knowledge.views import seen_now
from model.places import entities_among
from model.schema.effects import Start
from model.schema.project import find
from model.schema.scenarios import Placement
from model.simulation.acting.killers import fatal_blow
from model.simulation.tick import Tick
from model.world import codebook as c
from model.world.populate import create

_RECLAIM_EVERY = 50


def new_id(tick: Tick, maker: int, stem: str) -> str:
    """Hashed, so that an id neither grows with each generation nor gives away who made a noise."""
    tick.spawn_counts[maker] += 1
    return f"{stem}#{salt_of(f'{tick.world.ids[maker]} {tick.number} {tick.spawn_counts[maker]}') >> 24:010x}"


def has_room_for(tick: Tick, spawners: Array) -> Array:
    """Which of them may make one more entity before their run is at its limit. It warns of the rest."""
    world = tick.world
    limit = tick.setup.project.entity_limit
    runs = world.runs[spawners]
    fits: Array = world.count_by_run(world.is_entity)[runs] + ranks(runs) < limit
    if not fits.all():
        message = f"Spawning has stopped at the limit of {limit} entities. The limit is a project setting."
        tick.journal.warn_once("spawn limit", spawners[~fits], message)
    return fits


def spawn(
    tick: Tick,
    spawners: Array,
    points: Array,
    type_id: str,
    archetype: str | None,
    faction: str | None,
    announce: str = "spawned",
    starts: Start = "on_map",
) -> Array:
    """The slots of the new entities, which may be fewer than were asked for."""
    world = tick.world
    project = tick.setup.project
    fits = has_room_for(tick, spawners)
    spawners = spawners[fits]
    points = points[fits]
    runs = world.runs[spawners]
    declared = find(project.all_types(), type_id)
    ids = []
    names = []
    for spawner, run in zip(spawners.tolist(), runs.tolist(), strict=True):
        world.spawned[run] += 1
        ids.append(new_id(tick, spawner, type_id))
        names.append(f"{declared.label() if declared else type_id} +{world.spawned[run]}")
    if starts != "on_map" and faction is None and ids:
        for place, name in enumerate(names):
            message = f"{name} could not start {starts}, because it has no faction and so no headquarters."
            tick.journal.warn_once(f"no headquarters {type_id}", spawners[[place]], message)
        starts = "on_map"
    like = Placement(id=type_id, type=type_id, archetype=archetype, faction=faction, starts=starts)
    slots = np.empty(len(ids), np.int64)
    for version, members in tick.setup.makings.split(world.runs, spawners):
        some = np.arange(len(ids))[members].tolist()
        slots[members] = create(
            world, version, runs[members], [ids[at] for at in some], [names[at] for at in some], like
        )
    if tick.setup.landscape:
        points = tick.setup.landscape.truth.held_inside(points)
        if archetype:
            points = tick.setup.landscape.standing_places(points, world.archetype[slots])
    world.values[c.POSITION, slots] = points
    world.values[c.HOME, slots] = points
    world.born[slots] = tick.next_decision
    tick.mind.reset(slots, len(world))
    tick.refresh()
    details = {} if starts == "on_map" else {"starts": starts}
    for spawner, spawned, name, point in zip(spawners.tolist(), ids, names, points.tolist(), strict=True):
        tick.journal.add(announce, spawner, subject=spawned, name=name, at=[point.real, point.imag], **details)
    if starts == "briefed":
        for agent in slots.tolist():
            brief(tick.knowledge, agent)
    return slots


def release(tick: Tick, things: Array, knowingly: bool = True) -> None:
    holders = as_index(tick.world.values[c.RESERVED_BY, things])
    tick.world.values[c.RESERVED_BY, things] = NONE
    tick.world.reserved_for[things] = NONE
    if knowingly:
        find_out(tick.knowledge, holders[holders != NONE], things[holders != NONE], [c.RESERVED_BY])


def remove_destroyed(tick: Tick) -> None:
    world = tick.world
    world.exists[world.expires <= tick.number + 1] = False
    if tick.doomed:
        _remove_doomed(tick)
    if tick.number % _RECLAIM_EVERY == 0:
        _reclaim_slots(tick)


def _remove_doomed(tick: Tick) -> None:
    world = tick.world
    beliefs = tick.state.beliefs
    doomed = np.array(sorted(tick.doomed))
    for slot in doomed.tolist():
        blow = fatal_blow(tick, slot)
        destroyer = tick.journal.id_of(tick.doomed[slot])
        tick.journal.add("destroyed", slot, by=destroyer, killer=blow.doer, killed_with=blow.behavior)
    contacts = beliefs.contacts
    rows = np.flatnonzero(np.isin(contacts.subjects, doomed))
    mark_gone(tick.knowledge, rows[seen_now(contacts.facts, rows, tick.number)])
    world.exists[doomed] = False
    # What a destroyed entity held falls into whatever held that.
    while True:
        container = as_index(world.values[c.CONTAINER])
        orphans = np.isin(container, doomed) & world.exists
        if not orphans.any():
            break
        world.put(np.flatnonzero(orphans), container[container[orphans]], world.position[orphans])
    world.settle(doomed)
    release(tick, np.flatnonzero(np.isin(as_index(world.values[c.RESERVED_BY]), doomed)))
    beliefs.clear(doomed)
    tick.mind.reset(doomed, len(world))
    tick.doomed.clear()


def _reclaim_slots(tick: Tick) -> None:
    """Frees the slots of spawned entities that are gone and that nothing refers to, so that long runs do not grow."""
    world = tick.world
    beliefs = tick.state.beliefs
    mind = tick.mind
    unused = ~world.exists & ~world.free & (world.born != NEVER)
    if not unused.any():
        return
    fields = [field for field, kind in enumerate(tick.setup.codebook.field_types) if kind == t.ENTITY]
    tables = [beliefs.contacts.facts, *(message.report.facts for message in beliefs.in_transit)]
    mentions = [beliefs.contacts.subjects, beliefs.tiles.facts.observer, world.values[fields][:, world.exists]]
    mentions += [entities_among(mind.target[mind.running]), mind.delays["agent"], entities_among(mind.delays["target"])]
    mentions += [column for facts in tables for column in (facts.observer, facts.value[fields])]
    for message in beliefs.in_transit:
        mentions += [
            message.report.subjects,
            message.report.tile_facts.observer,
            message.listeners,
            np.array([message.sender]),
        ]
    for mention in mentions:
        slots = as_index(mention).ravel()
        unused[slots[slots != NONE]] = False
    world.free |= unused
