"""What each kind of step does in one tick. Agents go by their beliefs; the world decides whether they succeed."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from model.arrays import NONE, as_index, known_or_zero
from model.decision.formulas import EffectApplication
from model.knowledge import sharing
from model.schema import steps as s
from model.schema.effects import MoveEffect, Spawn
from model.simulation.acting import walking_steps
from model.simulation.acting.speaking import begin_to_say
from model.simulation.acting.step_run import StepRun
from model.simulation.acting.walking_steps import arms_length, go_to_point
from model.world import codebook as c
from model.world.looks import look_of

StepT = TypeVar("StepT", bound=s.BaseStep)
_RUNNERS: dict[type, Callable[[StepRun, Any], None]] = {
    s.MoveTo: walking_steps.move_to,
    s.Flee: walking_steps.flee,
    s.KeepRange: walking_steps.keep_range,
    s.Patrol: walking_steps.patrol,
    s.Wander: walking_steps.wander,
}
_BY_ACTOR = MoveEffect(way="actor")


def run_step(run: StepRun, step: s.Step) -> None:
    _RUNNERS[type(step)](run, step)


def _runs(kind: type[StepT]) -> Callable[[Callable[[StepRun, StepT], None]], None]:
    return lambda runner: _RUNNERS.update({kind: runner})


@_runs(s.Face)
def _face(run: StepRun, _step: s.Face) -> None:
    offsets = run.place() - run.here
    run.turn(run.going & (offsets != 0), np.angle(offsets, deg=True))
    run.finish(run.going)


@_runs(s.Wait)
def _wait(run: StepRun, step: s.Wait) -> None:
    if step.turn:
        run.turn(
            run.going,
            run.tick.world.values[c.HEADING, run.agents].real + step.turn * run.tick.setup.tick_length,
        )
    run.finish_after(known_or_zero(run.value("duration")))


@_runs(s.Say)
def _say(run: StepRun, step: s.Say) -> None:
    begin_to_say(run, step.text)
    run.finish_after(known_or_zero(run.value("duration")))


@_runs(s.MoveThing)
def _move_thing(run: StepRun, _step: s.MoveThing) -> None:
    things = as_index(run.value("thing"))
    operands = {name: run.value(name) for name in ("destination", "amount", "spot") if name in run.formulas}
    run.fail(
        (things == NONE) | np.isnan(sum(operands.values())), "unknown_place", "It does not know what to move, or where."
    )
    run.finish(run.going)
    run.applications.append(EffectApplication(_BY_ACTOR, run.behavior, run.agents, things, operands))


@_runs(s.Build)
def _build(run: StepRun, step: s.Build) -> None:
    """The site is chosen once, so that it stays put while the agent works."""
    mind = run.tick.mind
    setup = run.tick.setup
    world = run.tick.world
    is_new = run.ticks_spent == 1
    sites = np.where(is_new, run.value("place"), mind.aim[run.at])
    mind.aim[run.at] = sites
    run.fail(np.isnan(sites), "unknown_place")
    size = look_of(setup.project, step.type, None, False).radius
    at_work = go_to_point(run, sites, arms_length(run) + size, step.pace)
    worked = np.where(is_new, 0, mind.tally[run.at]) + at_work
    mind.tally[run.at] = worked
    run.finish(run.time_is_up(at_work, setup.project.inherited(step.type, "build_time") or 0, worked))
    effect = Spawn(type=step.type, archetype=step.archetype, starts=step.starts, paid=True)
    operands = {"place": sites, "faction": world.faction[run.agents]}
    run.applications.append(EffectApplication(effect, run.behavior, run.agents, run.agents, operands))


@_runs(s.Deploy)
def _deploy(run: StepRun, _step: s.Deploy) -> None:
    world = run.tick.world
    points = run.place()
    if landscape := run.tick.setup.landscape:
        points = landscape.standing_places(points, world.archetype[run.agents])
    leaving = run.going & world.stationed[run.agents]
    world.values[c.POSITION, run.agents[leaving]] = points[leaving]
    world.values[c.STATIONED, run.agents[leaving]] = 0
    for agent in run.agents[leaving].tolist():
        sharing.brief(run.tick.knowledge, agent)
    run.finish(run.going)
    if leaving.any():
        run.tick.refresh(run.agents[leaving])


@_runs(s.ReturnToBase)
def _return_to_base(run: StepRun, step: s.ReturnToBase) -> None:
    world = run.tick.world
    run.fail(world.faction[run.agents] == NONE, "no_headquarters")
    run.finish(world.stationed[run.agents])
    run.fail(world.outermost[run.agents] != NONE, "no_route", "It is inside something, and must get out first.")
    arrived = go_to_point(run, run.place(), arms_length(run), step.pace)
    world.values[c.STATIONED, run.agents[arrived]] = 1
    for agent in run.agents[arrived].tolist():
        sharing.debrief(run.tick.knowledge, agent)
    run.finish(arrived)
    if arrived.any():
        run.tick.refresh(run.agents[arrived])
