"""Entities and headquarters as a map draws them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from model.arrays import NONE, Array
from model.decision.playbook import FIXED, UPDATE
from model.formula.frame import located, position_of
from model.formula.tree import TYPE
from model.inspection.activity import speech_of
from model.inspection.bars import bars_of
from model.records.snapshot import Marker
from model.schema.entity_types import FLARE
from model.simulation.engine import Simulation
from model.wording.badges import badges
from model.wording.names import Names, shown_name
from model.world import codebook as c
from model.world.looks import Look, look_under, symbols_of


def headquarters_markers(simulation: Simulation, names: Names) -> list[Marker]:
    world = simulation.state.world
    setup = simulation.setup
    return [
        Marker(
            id=world.ids[base],
            name=names.knower(world.ids[base]),
            position=complex(world.position[base]),
            look=Look(faction.color, "square", 0.7),
        )
        for base, faction in zip(setup.codebook.factions.tolist(), setup.project.factions, strict=True)
        if not np.isnan(world.position[base])
    ]


def entity_markers(simulation: Simulation, with_sight: Collection[int | None]) -> dict[int, Marker]:
    """By slot, for every entity, those that are gone but may still be believed in too."""
    world = simulation.state.world
    mind = simulation.state.mind
    solos = np.where(mind.solo[FIXED] != NONE, mind.solo[FIXED], mind.solo[UPDATE])
    targets, intents = _aims(simulation, solos)
    is_flare = world.is_signal & (world.type == simulation.setup.codebook.code(TYPE, FLARE))
    speech = speech_of(simulation)
    stationed = world.stationed
    project = simulation.setup.project
    by_slot = dict(
        zip(simulation.setup.codebook.factions.tolist(), (item.id for item in project.factions), strict=True)
    )
    faction_ids = [by_slot.get(faction) for faction in world.faction.tolist()]
    symbols = dict(enumerate(symbols_of(project, item.id) for item in project.all_types()))
    letters = badges(tuple(item.label() for item in project.behaviors))
    types = world.type.tolist()
    slots = [slot for slot in np.flatnonzero(~world.free).tolist() if world.looks[slot]]
    markers = {}
    for slot, bars in zip(slots, bars_of(simulation.setup).true_shares(world, slots), strict=True):
        look = world.looks[slot]
        assert look is not None
        # The type may have been given another icon since the entity appeared.
        icon, picture = symbols.get(types[slot], (None, None))
        if (look.icon, look.picture) != (icon, picture):
            look = replace(look, icon=icon, picture=picture)
        aims = targets[slot] not in (NONE, slot) and not np.isnan(intents[slot])
        markers[slot] = Marker(
            id=world.ids[slot],
            name=shown_name(world.ids[slot], world.names[slot]),
            position=complex(world.position[slot]),
            look=look_under(project, look, faction_ids[slot]),
            heading=float(world.values[c.HEADING, slot].real) if world.archetype[slot] != NONE else None,
            behavior=project.behaviors[solos[slot]] if solos[slot] != NONE else None,
            badge=letters[solos[slot]] if solos[slot] != NONE else "",
            target=simulation.tick.journal.id_of(targets[slot]) if aims else None,
            intent=complex(intents[slot]) if aims else None,
            speech=speech.get(slot, ""),
            stalled=bool(mind.stalled[slot]),
            stationed=bool(stationed[slot]),
            carries=float(world.carries[slot]),
            sight=_sight_outline(simulation, slot) if slot in with_sight and not stationed[slot] else None,
            container=simulation.tick.journal.id_of(int(world.values[c.CONTAINER, slot].real)),
            amount=float(world.values[c.AMOUNT, slot].real),
            holds=bool(world.domain[slot]),
            has_room=bool(world.has_room[slot]),
            closed=bool(world.values[c.CLOSED, slot] == 1),
            is_zone=bool(world.is_zone[slot]),
            is_flare=bool(is_flare[slot]),
            bars=bars,
        )
    return markers


def _aims(simulation: Simulation, solos: Array) -> tuple[Array, Array]:
    """By slot, the target of what is running, and where that target is believed to be."""
    busy = np.flatnonzero(solos != NONE)
    targets = np.full(len(solos), NONE)
    targets[busy] = simulation.state.mind.target[solos[busy], busy]
    believed = np.full(len(solos), c.UNKNOWN)
    for view, members in simulation.tick.decisions.views_of(busy):
        agents = busy[members]
        believed[agents] = position_of(view, located(view, agents, targets[agents]))
    return targets, believed


def _sight_outline(simulation: Simulation, agent: int) -> Array | None:
    world = simulation.state.world
    if world.archetype[agent] == NONE or world.enclosure[agent] != NONE:
        return None
    archetype = simulation.setup.project.archetypes[world.archetype[agent]]
    sight = archetype.sight
    if archetype.omniscient or sight is None:
        return None
    half = sight.field_of_view / 2
    ahead = np.linspace(-half, half, int(half) + 2)
    behind = np.linspace(half, 360 - half, 24 if half < 180 else 0)
    ways = np.exp(1j * np.radians(np.concatenate([ahead, behind]) + world.values[c.HEADING, agent].real))
    lengths = np.repeat([sight.range, min(sight.confirm_distance, sight.range)], [len(ahead), len(behind)])
    eye = complex(world.position[agent])
    landscape = simulation.setup.landscape
    if landscape and not sight.sees_over_terrain:
        lengths = np.minimum(lengths, landscape.truth.sight_lengths(eye, ways, sight.range))
    return np.asarray(eye + ways * lengths)
