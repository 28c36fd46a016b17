"""One agent's part of a `Mind` as a moment keeps it, and back."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array
from model.decision.mind import FACTIONS, OWN, Mind
from model.decision.playbook import CYCLES, HAS_RESIGNED, Playbook
from model.formula.tree import FAILURES
from model.places import is_place, places_at, points_of
from model.schema.moments import OUTCOMES, Delay, Doing, Emergency, HeldKey, Moment, Reservation
from model.schema.project import Project
from model.situations.frozen_view import FrozenView

_IdOf = Callable[[int], str | None]


def _phases(project: Project) -> list[tuple[str | None, str | None]]:
    """Each as its handler and its own id, numbered as in `Mind.phase`."""
    return [(handler.id, phase.id) for handler in project.handlers for phase in handler.phases]


def _unless_never(time: Array) -> Any:
    return None if time == NEVER else time.item()


def _or_never(time: float | None) -> float:
    return NEVER if time is None else time


def frozen_mind(project: Project, mind: Mind, agent: int, teammates: Array, id_of: _IdOf) -> dict[str, Any]:
    """As fields of a `Moment`."""
    delays = (
        Delay(
            behavior=project.behaviors[each["behavior"]].id,
            target=id_of(int(each["target"])),
            until=float(each["until"]),
            is_retry=bool(each["is_retry"]),
            failures=int(each["failures"]),
        )
        for each in mind.delays[mind.delays["agent"] == agent]
    )
    return {
        "doings": tuple(_doings(project, mind, agent, id_of)),
        "delays": tuple(delays),
        "keys": tuple(_keys(project, mind, agent)),
        "own_emergency": _emergency(project, mind, OWN, agent),
        "faction_emergency": _emergency(project, mind, FACTIONS, agent),
        "is_awake": bool(mind.awake[agent]),
        "changed_sides": bool(mind.changed_sides[agent]),
        "reservations": tuple(_reservations(project, mind, agent, teammates, id_of)),
    }


def _doings(project: Project, mind: Mind, agent: int, id_of: _IdOf) -> Iterator[Doing]:
    for index, behavior in enumerate(project.behaviors):
        at = (index, agent)
        is_goal_running = behavior.mode == "goal" and mind.running[at]
        doing = Doing(
            behavior=behavior.id,
            running=bool(mind.running[at]),
            target=id_of(int(mind.target[at])),
            cycle=CYCLES[mind.cycle[at]],
            goal=None if mind.parent[at] == NONE else project.behaviors[mind.parent[at]].id,
            outcome=OUTCOMES[mind.outcome[at]],
            failure=FAILURES[mind.failure[at]],
            started=_unless_never(mind.started[at]) if mind.running[at] else None,
            layer=int(mind.step[at]) if is_goal_running else 0,
            layer_started=_unless_never(mind.step_started[at]) if is_goal_running else None,
            last_ran=_unless_never(mind.last_ran[at]),
            ready=_unless_never(mind.ready[at]),
            lag=float(mind.lag[at]) if is_goal_running else 0.0,
        )
        if doing != Doing(behavior=behavior.id):
            yield doing


def _keys(project: Project, mind: Mind, agent: int) -> Iterator[HeldKey]:
    for index, key in enumerate(project.keys):
        until = float(mind.key_until[index, agent])
        until_cycle = tuple(np.array(CYCLES)[mind.key_until_run[:, index, agent]].tolist())
        through_cycle = tuple(np.array(CYCLES)[mind.key_through_run[:, index, agent]].tolist())
        if until != NEVER or until_cycle or through_cycle:
            lapses = None if until == FOREVER else max(until, -1.0)
            yield HeldKey(key=key.id, until=lapses, until_cycle=until_cycle, through_cycle=through_cycle)


def _emergency(project: Project, mind: Mind, row: int, agent: int) -> Emergency:
    number = int(mind.phase[row, agent])
    is_on = bool(mind.alarmed[row, agent])
    if number < 0:
        return Emergency(is_on=is_on, has_resigned=number == HAS_RESIGNED)
    handler, phase = _phases(project)[number]
    return Emergency(is_on=is_on, handler=handler, phase=phase, phase_started=int(mind.phase_started[row, agent]))


def _reservations(project: Project, mind: Mind, agent: int, teammates: Array, id_of: _IdOf) -> Iterator[Reservation]:
    """Every place that a teammate is heading for, since its behavior may be made to reserve it later."""
    behaviors, holders = np.nonzero(mind.running & is_place(mind.target))
    came_first = True
    for place in np.lexsort([holders, mind.started[behaviors, holders]]).tolist():
        at = (behaviors[place], holders[place])
        if holders[place] == agent:
            came_first = False
        elif holders[place] in teammates:
            point = complex(points_of(mind.target[at]))
            behavior = project.behaviors[behaviors[place]].id
            holder = id_of(int(holders[place]))
            yield Reservation(behavior=behavior, place=(point.real, point.imag), came_first=came_first, holder=holder)


def thawed_mind(playbook: Playbook, moment: Moment, view: FrozenView) -> Mind:
    """Whatever it held of behaviors, keys and phases that the project no longer has is left out."""
    project = playbook.project
    agent = view.agent
    mind = Mind(len(project.behaviors), len(project.keys), routes=0)
    mind.target = mind.target.astype(np.int64)
    mind.reset(np.arange(len(view.ids)), len(view.ids))
    indexes: dict[str | None, int] = {item.id: index for index, item in enumerate(project.behaviors)}
    for doing in moment.doings:
        if doing.behavior in indexes:
            _thaw_doing(playbook, mind, doing, indexes, view)
    for delay in moment.delays:
        if delay.behavior in indexes:
            targets = np.array([view.target(delay.target)])
            until = np.array([delay.until])
            mind.delay(indexes[delay.behavior], np.array([agent]), targets, until, delay.is_retry, delay.failures)
    held = {each.key: each for each in moment.keys}
    for index, key in enumerate(project.keys):
        if kept := held.get(key.id):
            mind.key_until[index, agent] = FOREVER if kept.until is None else kept.until
            mind.key_until_run[:, index, agent] = [cycle in kept.until_cycle for cycle in CYCLES]
            mind.key_through_run[:, index, agent] = [cycle in kept.through_cycle for cycle in CYCLES]
    phases = _phases(project)
    for row, emergency in ((OWN, moment.own_emergency), (FACTIONS, moment.faction_emergency)):
        mind.alarmed[row, agent] = emergency.is_on
        mind.phase_started[row, agent] = emergency.phase_started
        if emergency.has_resigned:
            mind.phase[row, agent] = HAS_RESIGNED
        elif (emergency.handler, emergency.phase) in phases:
            mind.phase[row, agent] = phases.index((emergency.handler, emergency.phase))
    mind.awake[agent] = moment.is_awake
    mind.changed_sides[agent] = moment.changed_sides
    slots: dict[str, int] = {}
    for spare, reservation in zip(view.teammates.tolist(), moment.reservations, strict=True):
        teammate = slots.setdefault(reservation.holder, spare) if reservation.holder else spare
        if reservation.behavior in indexes:
            at = (indexes[reservation.behavior], teammate)
            mind.running[at] = True
            mind.target[at] = places_at(np.array(complex(*reservation.place)))
            mind.started[at] = NEVER if reservation.came_first else FOREVER
    return mind


def _thaw_doing(playbook: Playbook, mind: Mind, doing: Doing, indexes: dict[str | None, int], view: FrozenView) -> None:
    behavior = playbook.behaviors[indexes[doing.behavior]]
    at = (behavior.index, view.agent)
    cycle = CYCLES.index(doing.cycle)
    target = view.target(doing.target)
    goal = indexes.get(doing.goal, NONE)
    # It cannot be going on if its goal was deleted, or if it has been aimed at another sort of target since.
    still_fits = (doing.goal is None or goal != NONE) and bool(behavior.around or not is_place(np.array(target)))
    mind.running[at] = doing.running and still_fits and behavior.part.mode != "tandem"
    mind.target[at] = target
    mind.cycle[at] = cycle
    mind.parent[at] = goal
    mind.outcome[at] = OUTCOMES.index(doing.outcome)
    mind.failure[at] = FAILURES.index(doing.failure)
    mind.started[at] = doing.started or 0
    mind.step[at] = min(doing.layer, max(0, len(behavior.layers) - 1))
    mind.step_started[at] = _or_never(doing.layer_started)
    mind.last_ran[at] = _or_never(doing.last_ran)
    mind.ready[at] = _or_never(doing.ready)
    mind.lag[at] = doing.lag
    if mind.running[at] and goal == NONE:
        mind.solo[cycle, view.agent] = behavior.index
