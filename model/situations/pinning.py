"""Keeping an agent's latest decision in a run, with the agent and the target as someone typed them."""

from model.arrays import NEVER
from model.decision.playbook import FIXED, UPDATE
from model.errors import MindbenchError
from model.places import id_at, typed_point
from model.schema.project import Project, find, pick
from model.schema.situations import Expects, Situation
from model.simulation.history import History
from model.situations.capturing import capture
from model.situations.naming import expecting


def pinned(history: History, agent: str, expects: Expects, behavior: str | None, target: str | None) -> Situation:
    """With no behavior, it is about what the agent chose."""
    project = history.setup.project
    state = history.now.state
    world = state.world
    agents = world.agents.tolist()
    slot = agents[pick([(world.ids[each], world.names[each]) for each in agents], agent, "agent")]
    part = find(project.behaviors, behavior)
    is_fixed = part is not None and part.cycle == "fixed" and state.mind.decided[FIXED, slot] != NEVER
    tick = int(state.mind.decided[FIXED if is_fixed else UPDATE, slot])
    if tick == NEVER:
        raise MindbenchError(f"{world.names[slot]} has not yet decided anything by tick {state.tick}.")
    simulation = history.replay(tick)
    situation = capture(simulation, world.ids[slot], expects=expects, behavior=behavior)
    if situation.behavior is None and (fixed := capture(simulation, world.ids[slot], "fixed")).behavior:
        situation = fixed
    if situation.behavior is None:
        raise MindbenchError(f"{world.names[slot]} chose nothing on tick {tick}. Name a behavior, with --should.")
    return situation if target is None else aimed_at(project, situation, target)


def aimed_at(project: Project, situation: Situation, target: str) -> Situation:
    """The target is the id or the name of an entity in its moment, or a place such as "9.5,4"."""
    known = [(each.entity, each.name) for each in situation.moment.entities]
    if target not in (name for _id, name in known) and (point := typed_point(target)) is not None:
        target_id = id_at(point)
        if target_id is None:
            raise MindbenchError("That place is too far out to be a target.")
    else:
        target_id = known[pick(known, target, "known entity")][0]
    return expecting(project, situation, situation.expects, situation.behavior, target_id)
