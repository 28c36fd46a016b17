"""What an agent is in the middle of, and which keys it holds."""

import math
from dataclasses import replace

import numpy as np

from model.arrays import FOREVER, NEVER, NONE
from model.decision.formulas import Text
from model.decision.mind import COMPLETED, FAILED, INTERRUPTED
from model.decision.playbook import CYCLES, CompiledBehavior
from model.records.agents import HeldKey, Progress, Standing
from model.schema.identity import cached_by_identity
from model.schema.steps import Say
from model.simulation.engine import Simulation
from model.wording.names import shown_name
from model.wording.plain_words import PlainWords
from model.wording.speech import filled_in
from model.world.events import Journal

_OUTCOMES: dict[int, Standing] = {COMPLETED: "done", FAILED: "failed", INTERRUPTED: "failed"}


def keys_of(simulation: Simulation, agent: int) -> list[HeldKey]:
    mind = simulation.state.mind
    tick = simulation.state.tick
    held = []
    for index, key in enumerate(simulation.setup.project.keys):
        if mind.holds(index, agent, tick):
            until = math.ceil(mind.key_until[index, agent])
            left = simulation.setup.time_of(until - tick) if key.lifetime == "timed" else None
            lasts = "until taken" if until == FOREVER else "one cycle"
            if left is not None:
                lasts = f"{left:.1f} s left"
            held.append(HeldKey(key.id, key.label(), left, lasts))
    return held


def progress_of(simulation: Simulation, agent: int) -> list[Progress]:
    behaviors = simulation.setup.playbook.behaviors
    solos = simulation.state.mind.solo[:, agent].tolist()
    return [
        _running(simulation, behaviors[index], agent, f" ({cycle} cycle)" if cycle == "fixed" else "")
        for cycle, index in zip(CYCLES, solos, strict=True)
        if index != NONE
    ]


_words_of = cached_by_identity(PlainWords)


def _running(simulation: Simulation, behavior: CompiledBehavior, agent: int, remark: str = "") -> Progress:
    mind = simulation.state.mind
    part = behavior.part
    words = _words_of(simulation.setup.project)
    current = int(mind.step[behavior.index, agent])
    target = int(mind.target[behavior.index, agent])

    def standing(place: int) -> Standing:
        if place == current:
            return "running"
        return "done" if place < current else "to come"

    parts = [
        Progress(words.part(step.prepared.part, ("behaviors",)), standing(place))
        for place, step in enumerate(behavior.steps)
    ]
    for place, children in enumerate(behavior.layers):
        label = f"Layer {place + 1}: {part.layers[place].finish} must finish"
        parts.append(
            Progress(
                label, standing(place), tuple(_child(simulation, child, agent, place - current) for child in children)
            )
        )
    world = simulation.state.world
    name = shown_name(simulation.tick.journal.target_id(target), world.target_name(target))
    whom = "" if target == agent else f" → {name}"
    return Progress(f"{part.label()}{whom}{remark}", "running", tuple(parts), part.id)


def _child(simulation: Simulation, index: int, agent: int, layers_ahead: int) -> Progress:
    mind = simulation.state.mind
    child = simulation.setup.playbook.behaviors[index]
    if mind.running[index, agent] and layers_ahead <= 0:
        return _running(simulation, child, agent)
    standing = "to come" if layers_ahead > 0 else _OUTCOMES.get(int(mind.outcome[index, agent]), "waiting")
    return Progress(child.part.label(), "done" if layers_ahead < 0 else standing, (), child.part.id)


def speech_of(simulation: Simulation) -> dict[int, str]:
    """What each agent is saying on this tick."""
    mind = simulation.state.mind
    speech = {}
    for index, agent in np.argwhere(mind.running).tolist():
        behavior = simulation.setup.playbook.behaviors[index]
        if not behavior.steps:
            continue
        step = behavior.steps[mind.step[index, agent]].prepared
        if step.text:
            speech[agent] = _with_shown_names(_filled_speech(simulation, behavior, step.text, agent), simulation)
        elif isinstance(step.part, Say) and step.part.text:
            speech[agent] = step.part.text
    return speech


def _with_shown_names(said: str, simulation: Simulation) -> str:
    """What is said goes into the trace, so it has the trace's names for spawned entities."""
    if " +" not in said:
        return said
    world = simulation.state.world
    for subject_id, name in zip(world.ids, world.names, strict=True):
        said = said.replace(name, shown_name(subject_id, name))
    return said


@np.errstate(all="ignore")
def _filled_speech(simulation: Simulation, behavior: CompiledBehavior, text: Text, agent: int) -> str:
    """What it began to say, or else what it is about to."""
    state = simulation.state
    has_begun = state.mind.step_started[behavior.index, agent] != NEVER
    if has_begun and (behavior.part.id, agent) in state.speech:
        return state.speech[behavior.part.id, agent]
    # With a journal of its own, so that looking leaves no trace in the run.
    decisions = replace(simulation.tick.decisions, journal=Journal(state.tick, state.world, {}))
    agents = np.array([agent])
    view, _members = next(decisions.views_of(agents))
    frame = decisions.frame(view, agents, state.mind.target[behavior.index, agents].astype(np.int64))
    return filled_in(text.node, text.values(frame)[0], state.world)
