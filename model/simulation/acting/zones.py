"""Zones: areas whose destination constraint says who may walk in."""

import numpy as np

from model.arrays import NONE, Array
from model.decision.moves import Move, MoveTest
from model.formula.frame import Frame
from model.simulation.acting.moving import one_move, true_frame
from model.simulation.tick import Tick
from model.world.routing.cost_map import Circles
from model.world.routing.detours import enters

ZoneRefusals = dict[int, tuple[int, MoveTest, Frame]]


def _zones_around(tick: Tick, agents: Array, among: Array | bool = True) -> Array:
    """(zones, agents): those in each agent's run that have a say in who comes in, and then none."""
    world = tick.world
    zones = np.flatnonzero(world.is_zone & (world.constraints[-1] != NONE) & among)
    return np.asarray(world.by_run(zones)[world.runs[agents]].T)


def turned_back(tick: Tick, agents: Array, starts: Array, ends: Array) -> ZoneRefusals:
    """For each agent whose way would cross into a zone that refuses it: the zone, and the test that did."""
    world = tick.world
    refused = ZoneRefusals()
    if not world.is_zone.any():
        return refused
    for zones in _zones_around(tick, agents, world.on_map):
        centres = world.position[zones]
        radii = world.radius[zones]
        entering = (zones != NONE) & (np.abs(starts - centres) >= radii) & enters(starts, ends, centres, radii)
        for agent, zone in zip(agents[entering].tolist(), zones[entering].tolist(), strict=True):
            move = one_move("actor", agent, agent, zone, np.nan)
            frame = true_frame(tick, move)
            if failed := tick.decisions.check_zone(frame, move):
                refused.setdefault(agent, (zone, failed, frame))
    return refused


def believed_barred(tick: Tick, frame: Frame) -> dict[int, Circles]:
    """By position among a frame's agents: the zones that each is outside of, and believes would keep it out."""
    world = tick.world
    barred: dict[int, Circles] = {}
    if not world.is_zone.any():
        return barred
    view = frame.view
    agents = frame.agents
    move_checker = tick.setup.playbook.move_checker
    unknown = np.full(len(agents), np.nan)
    for zones in _zones_around(tick, agents):
        believed = view.locate(agents, zones)
        centres = view.read("position", believed)
        radii = view.read("radius", believed)
        is_there = (view.read("gone", believed) == 0) & (view.read("missing", believed) == 0)
        is_outside = is_there & (np.abs(world.position[agents] - centres) >= radii)
        if not is_outside.any():
            continue
        move = Move("actor", agents, agents, zones, unknown + 0j, unknown)
        judged = move_checker.frame_for(frame, move)
        refuses = np.zeros(len(agents), bool)
        # A condition that it cannot tell the answer to is worth a try.
        for test in move_checker.zone_tests(judged, move):
            if test.condition:
                refuses |= test.applies & (test.condition.formula.over(judged) == 0)
        for place in np.flatnonzero(is_outside & refuses).tolist():
            barred[place] = (*barred.get(place, ()), (complex(centres[place]), float(radii[place])))
    return barred


def barred_from_landing(tick: Tick, move: Move) -> ZoneRefusals:
    """An agent that puts itself down at a point enters a zone as if it had walked."""
    if move.mover[0] != move.thing[0] or np.isnan(move.point[0]):
        return {}
    return turned_back(tick, move.mover, tick.world.position[move.mover], move.point)
