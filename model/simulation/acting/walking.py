"""Carrying out the tick's intents to walk and turn, all at once and against the true terrain."""

import numpy as np

from model.arrays import NONE, Array, directions, where_true
from model.knowledge.learning import feel_tiles, notice
from model.simulation.acting.intents import MoveIntents
from model.simulation.acting.moving import teach_refusal
from model.simulation.acting.progress import note_progress
from model.simulation.acting.zones import ZoneRefusals, turned_back
from model.simulation.tick import Tick
from model.world import codebook as c
from model.world.neighbors import neighbors
from model.world.routing.cost_map import CostMap

_SIDESTEP = np.exp(0.5j)
"""Agents push each other a little sideways, so that two who meet head on get past."""
_MAX_STRIDES = 200


def carry_out(tick: Tick, intents: MoveIntents) -> None:
    world = tick.world
    setup = tick.setup
    turning = where_true(~np.isnan(intents.heading))
    world.values[c.HEADING, turning] = intents.heading[turning]
    walkers = where_true(intents.pace > 0)
    walkers = walkers[world.outermost[walkers] == NONE]
    archetypes = world.archetype[walkers]
    strides = np.zeros(len(world))
    strides[walkers] = world.speeds(walkers) * intents.pace[walkers] * setup.tick_length
    if setup.landscape and len(walkers):
        strides[walkers] /= setup.landscape.effort(world.position[walkers], archetypes, intents.direction[walkers])
    note_progress(tick, intents, strides)
    offsets = intents.direction[walkers] * np.minimum(strides[walkers], intents.farthest[walkers])
    for agent, (zone, test, frame) in _shift(tick, walkers, offsets).items():
        details = {"thing": world.ids[agent], "destination": world.ids[zone], "way": "walking"}
        tick.journal.add("refused", agent, check=test.check, message=test.message, **details)
        notice(tick.knowledge, agent, zone)
        teach_refusal(tick, agent, test, frame)
        walking = int(intents.behavior[agent])
        agents = np.array([agent])
        if tick.mind.running[walking, agent]:
            tick.decisions.fail(
                setup.playbook.behaviors[walking], agents, tick.mind.target[walking, agents], "refused", test.message
            )
    _keep_apart(tick)
    world.settle()


def _shift(tick: Tick, agents: Array, offsets: Array) -> ZoneRefusals:
    """Moves agents as far as terrain lets them. Those whom a zone refuses stay where they were."""
    starts = tick.world.position[agents]
    _slide(tick, agents, offsets)
    refused = turned_back(tick, agents, starts, tick.world.position[agents])
    if refused:
        staying = np.isin(agents, list(refused))
        tick.world.position[agents[staying]] = starts[staying]
    return refused


def _slide(tick: Tick, agents: Array, offsets: Array) -> None:
    """Moves one axis at a time in short strides, which slides along walls and never tunnels or cuts between corners."""
    world = tick.world
    landscape = tick.setup.landscape
    if landscape is None:
        world.position[agents] += offsets
        return
    longest = 0.9 * landscape.truth.tile_size
    for gait, members in landscape.gaits(world.archetype[agents], world.radius[agents], world.position[agents]):
        movers = agents[members]
        lengths = np.abs(offsets[members])
        counts = np.minimum(np.maximum(np.ceil(lengths / longest), 1), _MAX_STRIDES)
        stride = directions(offsets[members]) * np.minimum(lengths / counts, longest)
        # A wide body that starts too near a wall may move clear of it, but its middle still stays out of walls.
        bodies = [landscape.true_costs(each) for each in dict.fromkeys((gait, gait._replace(width=1)))]
        here = world.position[movers]
        corners = here + stride.real
        ends = corners + 1j * stride.imag
        if counts.max() == 1 and all(body.passable(np.array([corners, ends])).all() for body in bodies):
            # As on most ticks, nobody bumps into anything.
            world.position[movers] = ends
            continue
        for number, along in enumerate((stride.real + 0j, 1j * stride.imag) * int(counts.max())):
            tried = here + (along if number < 2 else along * (number < 2 * counts))
            is_stopped = np.zeros(len(movers), bool)
            for body in bodies:
                is_stopped |= _is_stopped(body, here, tried)
            if is_stopped.any():
                bumping, tiles = landscape.truth.tiles_under(tried[is_stopped], gait.width)
                feel_tiles(tick.knowledge, movers[is_stopped][bumping], tiles)
            here = np.where(is_stopped, here, tried)
        world.position[movers] = here


def _is_stopped(body: CostMap, here: Array, tried: Array) -> Array:
    """One who is already where it cannot stand is let through, so that it can get out."""
    is_blocked = ~body.passable(tried)
    return is_blocked & body.passable(here) if is_blocked.any() else is_blocked


def _keep_apart(tick: Tick) -> None:
    world = tick.world
    setup = tick.setup
    solid = where_true(setup.keeps_apart[world.archetype] & world.on_map & (world.outermost == NONE))
    if len(solid) < 2:
        return
    radii = world.radius
    classes = setup.codebook.movement_classes[world.archetype]
    left, right = neighbors(world, solid, solid, 2 * float(radii[solid].max()))
    apart = world.position[left] - world.position[right]
    overlap = radii[left] + radii[right] - np.abs(apart)
    touching = (left != right) & (overlap > 1e-6) & (classes[left] == classes[right])
    if not touching.any():
        return
    left = left[touching]
    right = right[touching]
    ways = directions(apart[touching])
    if (ways == 0).any():
        ways = np.where(ways == 0, np.exp(2j * np.pi * tick.knowledge.dice.roll("apart", left, right)), ways)
    pushes = np.zeros(len(world), complex)
    np.add.at(pushes, left, ways * _SIDESTEP * overlap[touching] / 2)
    pushed = solid[(pushes[solid] != 0) & (world.speeds(solid) > 0)]
    pushes = directions(pushes[pushed]) * np.minimum(np.abs(pushes[pushed]), radii[pushed])
    _shift(tick, pushed[pushes != 0], pushes[pushes != 0])
