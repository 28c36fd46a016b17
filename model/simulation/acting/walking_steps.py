"""The steps that are walks. Each says where the walk may end, and `Navigator` finds the way."""

import numpy as np

from model.arrays import NONE, Array, as_index, groups, known_or_zero
from model.formula import tree as t
from model.knowledge.learning import feel_tiles, find_out, mark_missing
from model.schema import steps as s
from model.simulation.acting.navigation import Navigator
from model.simulation.acting.step_run import StepRun
from model.world import codebook as c

_SLACK = 1e-6
_NOTICED = 0.25
"""In metres. On arriving, a walker notices an entity that is this much farther off than it thought, and steps up."""
_FLIGHT_HORIZON = 8
"""In tiles: how far ahead a walker who flees without end plans."""
_WANDER_TRIES = 20
_WANDER_SHRINK = 0.85
"""After each spot that it cannot get to, a wanderer looks nearer to the middle, so that a small pen will do."""
_WANDER_LEASH = 1.25
"""How far from the middle a wanderer's route may lead, as a multiple of the radius."""


def arms_length(run: StepRun) -> Array:
    return np.asarray(run.reach + run.tick.world.radius[run.agents])


def go_to_point(run: StepRun, points: Array, within: Array, pace: float) -> Array:
    """Returns who has arrived. The step fails for those who cannot."""
    walk = Navigator(run, pace).to_point(run.going, points, within)
    run.fail(walk.lost, "no_route")
    return walk.arrived


def move_to(run: StepRun, step: s.MoveTo) -> None:
    within = run.reach if step.within is None else np.full(len(run.agents), step.within)
    if step.within is None and run.formulas["place"].node == t.PLACE_TARGET:
        # It was scored for that very spot, and an arm's length away may be out of cover.
        within = np.zeros(len(run.agents))
    if run.formulas["place"].node.type == t.POINT:
        run.finish(go_to_point(run, run.place(), within, step.pace))
    else:
        _move_to_entity(run, within, step.pace)


def _move_to_entity(run: StepRun, gap: Array, pace: float) -> None:
    world = run.tick.world
    view = run.frame.view
    sought = view.locate(run.agents, as_index(run.value("place")))
    believed = view.read("position", sought)
    run.fail(np.isnan(believed), "unknown_place")
    within = gap + world.radius[run.agents] + known_or_zero(view.read("radius", sought))
    stride = run.stride(pace)
    true_distance = np.where(world.on_map[sought.index], np.abs(world.position[sought.index] - run.here), np.inf)
    is_noticed = np.maximum(np.abs(believed - run.here), true_distance) <= within + stride + _NOTICED
    points = np.where(is_noticed, world.position[sought.index], believed)
    walk = Navigator(run, pace).approach(run.going, points, within)
    run.fail(walk.lost, "no_route")

    # What is in view and a stride away is caught now. Otherwise anything that kept moving could never be reached.
    in_view = view.in_view(sought)
    arrived = walk.arrived | (run.going & in_view & is_noticed & (walk.to_go <= stride))
    if not arrived.any():
        return
    arrived &= ~_finds_wall_between(run, arrived, points)
    run.finish(arrived)
    mistaken = arrived & ~is_noticed & (true_distance > within + _SLACK)
    run.fail(mistaken, "not_there")
    knowledge = run.tick.knowledge
    unseen = mistaken & ~in_view
    mark_missing(knowledge, knowledge.beliefs.contacts.find(run.agents[unseen], sought.index[unseen]))
    find_out(knowledge, run.agents[mistaken & in_view], sought.index[mistaken & in_view], [c.POSITION])


def _finds_wall_between(run: StepRun, where: Array, points: Array) -> Array:
    """Where the true terrain hides a point. The agent learns the tiles on the way there, and so plans anew."""
    hidden = np.zeros(len(where), bool)
    landscape = run.tick.setup.landscape
    if landscape is None:
        return hidden
    hidden[where] = landscape.truth.clearness(run.here[where], points[where]) == 0
    for place in np.flatnonzero(hidden):
        tiles = landscape.truth.tiles_between(complex(run.here[place]), complex(points[place]))
        feel_tiles(run.tick.knowledge, np.full(len(tiles), run.agents[place]), tiles)
    return hidden


def flee(run: StepRun, step: s.Flee) -> None:
    threats = run.place()
    distances = np.abs(threats - run.here)
    wanted = run.value("distance")
    run.finish(distances >= wanted)
    landscape = run.tick.setup.landscape
    if landscape:
        # With no end, it makes for a distance that only grows. Otherwise it would turn back where its way led nearer.
        horizon = _FLIGHT_HORIZON * landscape.truth.tile_size
        so_far = np.where(run.ticks_spent == 1, np.nan, run.tick.mind.aim[run.at].real)
        ahead = np.fmax(so_far, np.ceil(distances / horizon + 0.5) * horizon)
        run.tick.mind.aim[run.at] = np.where(np.isnan(wanted), ahead, so_far)
        wanted = np.where(np.isnan(wanted), ahead, wanted)
    Navigator(run, step.pace).retreat(run.going, threats, wanted)


def keep_range(run: StepRun, step: s.KeepRange) -> None:
    points = run.place()
    nearest = np.fmax(run.value("nearest"), 0)
    farthest = np.maximum(np.nan_to_num(run.value("farthest"), nan=np.inf, posinf=np.inf), nearest)
    distances = np.abs(points - run.here)
    navigator = Navigator(run, step.pace)
    if np.isinf(farthest).any():
        # With no known limit, there is no need to look farther off than it is or must be.
        farthest = np.where(np.isinf(farthest), np.fmax(distances, 2 * nearest), farthest)
    walk = navigator.approach(run.going, points, navigator.as_near_as_others_allow(points, farthest), nearest)
    run.fail(walk.lost & (distances > farthest), "no_route")
    navigator.retreat(walk.lost & (distances < nearest), points, nearest)
    run.turn(run.going & (distances > 0), np.angle(points - run.here, deg=True))
    run.finish_after(run.value("duration"))


def patrol(run: StepRun, step: s.Patrol) -> None:
    """An agent keeps its place on each route, whatever it does in between."""
    mind = run.tick.mind
    routes = as_index(run.value("route"))
    goals = np.full(len(run.agents), c.UNKNOWN)
    lengths = np.zeros(len(run.agents), np.int64)
    for route, members in groups(routes):
        points = run.tick.setup.routes[route] if route != NONE else ()
        if len(points):
            goals[members] = _heading_for(run, step, route, members)
            lengths[members] = len(points)
    run.fail(lengths == 0, "unknown_place", "It has no route to patrol.")
    on_route = run.going
    if not on_route.any():
        return
    at = (routes[on_route], run.agents[on_route])
    if not step.repeat:
        is_round_done = np.zeros(len(run.agents), bool)
        is_round_done[on_route] = mind.points_passed[at] >= lengths[on_route]
        mind.points_passed[routes[is_round_done], run.agents[is_round_done]] = 0
        run.finish(is_round_done)
    passed = go_to_point(run, goals, arms_length(run), step.pace)
    # A point that it failed to get to is left out of this round, or the patrol would fail there for ever.
    is_on_map = ~run.tick.world.stationed[run.agents] & (run.tick.world.outermost[run.agents] == NONE)
    mind.next_point[at] += (passed | (run.failed & is_on_map))[on_route]
    if not step.repeat:
        mind.points_passed[at] += passed[on_route]


def _heading_for(run: StepRun, step: s.Patrol, route: int, members: Array) -> Array:
    """The point that each goes to now. One who is new to the route joins it at the nearest."""
    mind = run.tick.mind
    points = run.tick.setup.routes[route]
    agents = run.agents[members]
    here = run.here[members]
    next_point = mind.next_point[route, agents]
    if (next_point == NONE).any():
        next_point = np.where(next_point == NONE, _joining_point(points, here), next_point)
    passed = np.abs(points[next_point % len(points)] - here) <= arms_length(run)[members] + _SLACK
    next_point = (next_point + passed) % len(points)
    mind.next_point[route, agents] = next_point
    if not step.repeat:
        mind.points_passed[route, agents] += passed
    return np.asarray(points[next_point])


def _joining_point(points: Array, here: Array) -> Array:
    """The first point for one who is on the leg that leads to it, and otherwise the nearest."""
    distances = np.abs(points - here[:, None])
    is_on_last_leg = distances[:, 0] + distances[:, -1] <= abs(points[0] - points[-1]) * 1.1 + 1
    return np.where(is_on_last_leg, 0, distances.argmin(axis=1))


def wander(run: StepRun, step: s.Wander) -> None:
    mind = run.tick.mind
    centres = run.place()
    radii = known_or_zero(run.value("radius"))
    tries = np.where(run.ticks_spent == 1, 0, mind.tally[run.at])
    aims = mind.aim[run.at]
    navigator = Navigator(run, step.pace)
    is_aimless = (run.ticks_spent == 1) | np.isnan(aims) | navigator.is_held_up()
    if is_aimless.any():
        far = run.frame.dice.roll("wander far", run.agents)
        way = run.frame.dice.roll("wander way", run.agents)
        offsets = np.sqrt(far) * np.exp(2j * np.pi * way) * _WANDER_SHRINK**tries
        aims = np.where(is_aimless, centres + offsets * radii, aims)

    landscape = run.tick.setup.landscape
    leash = np.abs(radii) * _WANDER_LEASH + (landscape.truth.tile_size if landscape else 0)
    # One who is outside the area may take any way back into it.
    leash = np.where(np.abs(run.here - centres) > leash, np.inf, leash)
    walk = navigator.to_point(run.going, aims, arms_length(run), leash=(centres, leash))
    mind.aim[run.at] = np.where(walk.arrived | walk.lost, np.nan, aims)
    mind.tally[run.at] = np.where(walk.arrived, 0, tries + walk.lost)
    run.fail(mind.tally[run.at] >= _WANDER_TRIES, "no_route")
    if "duration" in run.formulas:
        run.finish_after(run.value("duration"))
    else:
        run.finish(walk.arrived)
