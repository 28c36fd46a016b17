"""What each kind of step does in one tick. Agents go by their beliefs; the world decides whether they succeed."""

import cmath
import math
from collections.abc import Callable
from typing import Any

from .actor_learning import brief, debrief, find_out
from .actor_motion import heading_of
from .actor_state import as_point
from .actor_stepping import SLACK, Stepping
from .frame import TRUTH, Frame
from .hooks import Line
from .names import HEADING, NAN, NONE, POSITION, RADIUS, STATIONED, index_of
from .speech import filled_in

_NOTICED = 0.25
"""In metres. On arriving, a walker notices an entity that is this much farther off than it thought, and steps up."""
_FLIGHT_HORIZON = 8.0
"""In metres: how far ahead the goal lies of one who flees without end."""
_WANDER_SHRINK = 0.85
"""After each spot that it cannot get to, a wanderer looks nearer to the middle, so that a small pen will do."""


def _move_to(now: Stepping) -> None:
    formula = now.settings["place"]
    within = now.settings.get("within")
    if within is None:
        # A place was scored for that very spot, and an arm's length away may be out of cover.
        within = 0.0 if (formula["op"], formula["type"]) == ("variable", "point") else now.reach
    if formula["type"] != "point":
        _move_to_entity(now, within)
    elif now.go_to_point(now.place(), within):
        now.finish()


def _move_to_entity(now: Stepping, gap: float) -> None:
    stage = now.stage
    index = index_of(now.value("place"))
    believed = now.frame.read(POSITION, index)
    if believed != believed:
        now.fail("unknown_place")
        return
    sought = stage.state.subjects[index]
    radius = now.frame.read(RADIUS, index)
    within = gap + now.agent.values[RADIUS] + (radius if radius == radius else 0.0)
    true_distance = abs(sought.values[POSITION] - now.here) if stage.is_on_map(sought) else math.inf
    is_noticed = true_distance <= within + now.stride + _NOTICED >= abs(believed - now.here)
    goal = sought.values[POSITION] if is_noticed else believed
    in_view = now.frame.in_view(index)
    has_arrived = now.approach(goal, within)
    # What is in view and a stride away is caught now. Otherwise anything that kept moving could never be reached.
    is_caught = now.is_going and in_view and is_noticed and abs(goal - now.here) - within <= now.stride
    if not (has_arrived or is_caught):
        if now.run.is_settled:
            now.fail("no_route")
    elif now.is_hidden(goal, Frame(stage.state, now.agent, view=TRUTH)):
        now.motion.walk(now.run, goal, 0.0, now.speed)
        if now.run.is_settled:
            now.fail("no_route")
    elif is_noticed or true_distance <= within + SLACK:
        now.finish()
    else:
        now.fail("not_there")
        if in_view:
            find_out(stage, now.agent, sought, POSITION)
        else:
            stage.runtime.miss(now.agent.id, sought.id)


def _away_from(now: Stepping, threat: complex) -> complex:
    """The direction straight away. From the very spot, any will do."""
    offset = now.here - threat
    return offset / abs(offset) if offset else cmath.rect(1, math.tau * now.stage.roll("flee", now.agent))


def _flee(now: Stepping) -> None:
    threat = now.place()
    to_go = now.value("distance") - abs(threat - now.here)
    if to_go <= 0:
        now.finish()
    elif now.can_walk():
        ahead = max(to_go if to_go == to_go else _FLIGHT_HORIZON, now.stride)
        now.motion.walk(now.run, now.here + _away_from(now, threat) * ahead, 0.0, now.speed, threat)


def _keep_range(now: Stepping) -> None:
    point = now.place()
    nearest = max(now.value("nearest", 0.0), 0.0)
    distance = abs(point - now.here)
    if not distance < nearest - SLACK:
        now.approach(point, max(now.value("farthest", math.inf), nearest))
    elif now.can_walk():
        now.motion.walk(now.run, point + _away_from(now, point) * nearest, 0.0, now.speed, point)
    if now.is_going and distance > 0:
        now.motion.turn(now.run, heading_of(point - now.here))
    now.finish_after(now.value("duration"))


def _patrol(now: Stepping) -> None:
    """An agent keeps its place on each route, whatever it does in between."""
    stage = now.stage
    assert stage.hooks.route
    route = stage.state.decode("route", now.value("route"))
    points = [] if route is None else [complex(*point) for point in stage.hooks.route(route) or ()]
    if not points:
        now.fail("unknown_place")
        return
    role = stage.role(now.agent)
    heading_for = role.next_points[route] if route in role.next_points else _joining_point(points, now.here)
    is_counting = not now.settings["repeat"]

    def pass_point() -> None:
        role.next_points[route] = (role.next_points[route] + 1) % len(points)
        if is_counting:
            role.points_passed[route] = role.points_passed.get(route, 0) + 1

    role.next_points[route] = heading_for % len(points)
    if abs(points[role.next_points[route]] - now.here) <= now.arms_length + SLACK:
        now.run.is_settled = False
        pass_point()
    if is_counting and role.points_passed.get(route, 0) >= len(points):
        role.points_passed[route] = 0
        now.finish()
    elif now.go_to_point(points[role.next_points[route]], now.arms_length, route):
        pass_point()


def _joining_point(points: list[complex], here: complex) -> int:
    """The first point for one who is on the leg that leads to it, and otherwise the nearest."""
    distances = [abs(point - here) for point in points]
    if distances[0] + distances[-1] <= abs(points[0] - points[-1]) * 1.1 + 1:
        return 0
    return min(range(len(points)), key=distances.__getitem__)


def _wander(now: Stepping) -> None:
    run = now.run
    centre = now.place()
    if run.aim != run.aim:
        far = math.sqrt(now.stage.roll("wander far", now.agent)) * _WANDER_SHRINK**run.tally
        way = math.tau * now.stage.roll("wander way", now.agent)
        run.aim = centre + cmath.rect(far, way) * now.value("radius", 0.0)
    has_arrived = now.go_to_point(run.aim, now.arms_length)
    if has_arrived:
        run.aim = NAN
        run.tally = 0
    if "duration" in now.step.operands:
        now.finish_after(now.value("duration"))
    elif has_arrived:
        now.finish()


def _face(now: Stepping) -> None:
    if offset := now.place() - now.here:
        now.motion.turn(now.run, heading_of(offset))
    now.finish()


def _wait(now: Stepping) -> None:
    if turn := now.settings["turn"]:
        now.motion.turn(now.run, now.agent.values[HEADING] + turn * now.stage.state.tick_length)
    now.finish_after(now.value("duration", 0.0))


def _say(now: Stepping) -> None:
    if now.ticks_spent == 1:
        text = filled_in(now.step.text, now.frame) if now.step.text else now.settings["text"]
        now.stage.news.add(now.agent, now.stage.hooks.say, Line(now.agent.id, text))
    now.finish_after(now.value("duration", 0.0))


def _move_thing(now: Stepping) -> None:
    state = now.stage.state
    thing = index_of(now.value("thing"))
    cells = {name: now.value(name) for name in ("destination", "amount", "spot") if name in now.step.operands}
    if thing == NONE or any(cell != cell for cell in cells.values()):
        now.fail("unknown_place")
        return
    operands: dict[str, Any] = {name: state.decode(now.step.operands[name].type, cell) for name, cell in cells.items()}
    now.finish_with("move", state.subjects[thing], operands)


def _build(now: Stepping) -> None:
    """The site is chosen once, so that it stays put while the agent works."""
    run = now.run
    stage = now.stage
    if now.ticks_spent == 1 or run.aim != run.aim:
        run.aim = now.place()
    kind = stage.config.code("type", now.settings["type"])
    # Once the game has brought it as near as it can, it stays at work.
    if not (run.is_settled or now.go_to_point(run.aim, now.arms_length + stage.config.types[kind].radius)):
        return
    run.tally += 1
    if now.time_is_up(stage.script.build_times[kind], run.tally):
        faction = stage.state.decode("faction", now.agent.faction)
        now.finish_with("spawn", now.agent, {"place": as_point(run.aim), "faction": faction})


def _deploy(now: Stepping) -> None:
    point = now.place()
    if now.is_going and now.agent.values[STATIONED] == 1:
        now.stage.write(now.agent, POSITION, point)
        _station(now, False)
    now.finish()


def _return_to_base(now: Stepping) -> None:
    if now.agent.faction == NONE:
        now.fail("no_headquarters")
    elif now.agent.values[STATIONED] == 1:
        now.finish()
    if now.is_inside:
        now.fail("no_route")
    if now.go_to_point(now.place(), now.arms_length):
        _station(now, True)
        now.finish()


def _station(now: Stepping, is_stationed: bool) -> None:
    stage = now.stage
    stage.write(now.agent, STATIONED, float(is_stationed))
    stage.settle()
    (debrief if is_stationed else brief)(stage, now.agent)
    stage.news.add(now.agent, stage.hooks.station, now.agent.id, is_stationed)


STEPS: dict[str, Callable[[Stepping], None]] = {
    "move_to": _move_to,
    "flee": _flee,
    "keep_range": _keep_range,
    "patrol": _patrol,
    "wander": _wander,
    "face": _face,
    "wait": _wait,
    "say": _say,
    "move_thing": _move_thing,
    "build": _build,
    "deploy": _deploy,
    "return_to_base": _return_to_base,
}
