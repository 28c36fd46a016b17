"""The acting stage: starting what was chosen, one tick of every running step, and the effects that fall due."""

from collections.abc import Iterator

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index, groups
from model.decision.decision_pass import Ending
from model.decision.formulas import Formula, due_at
from model.decision.mind import COMPLETED
from model.decision.playbook import CompiledBehavior, CompiledStep
from model.decision.tandems import is_settled_in_wave
from model.knowledge.learning import teach_fields_read
from model.schema.effects import Moment
from model.schema.steps import Step
from model.simulation.acting.effects import EffectBatch
from model.simulation.acting.intents import MoveIntents
from model.simulation.acting.lifecycle import release
from model.simulation.acting.step_run import StepRun
from model.simulation.acting.steps import run_step
from model.simulation.acting.walking import carry_out
from model.simulation.tick import Tick
from model.world import codebook as c


def act(tick: Tick) -> None:
    _clean_up(tick)
    _begin(tick)
    intents = MoveIntents(len(tick.world))
    batch = EffectBatch(tick)
    finished = [(behavior, _go_on(tick, behavior, agents, intents, batch)) for behavior, agents in _running(tick)]
    _apply(tick, batch)
    for behavior, agents in finished:
        _next_step(tick, behavior, agents)
    carry_out(tick, intents)
    _clean_up(tick)


def _next_step(tick: Tick, behavior: CompiledBehavior, agents: Array) -> None:
    """For agents who have finished a step. After the last one, the behavior is complete."""
    if not len(agents):
        return
    mind = tick.mind
    agents = agents[mind.running[behavior.index, agents]]
    at = (behavior.index, agents)
    mind.had_instant_step[at] |= (mind.step_started[at] == tick.number) & (mind.timer_ended[at] != tick.number)
    mind.step[at] += 1
    mind.step_started[at] = NEVER
    tick.decisions.end(behavior, agents[mind.step[at] >= len(behavior.steps)], COMPLETED, effects_due=False)


def _running(tick: Tick) -> Iterator[tuple[CompiledBehavior, Array]]:
    for index in np.asarray(tick.mind.running.any(axis=1)).nonzero()[0].tolist():
        yield tick.setup.playbook.behaviors[index], tick.mind.running[index].nonzero()[0]


def _apply(tick: Tick, batch: EffectBatch, fallible: list[Ending] | None = None) -> None:
    """Applies effects, and fails each behavior whose claim was refused, or only those among some endings."""
    decisions = tick.decisions
    for (index, actor), refusal in batch.apply().items():
        if fallible is not None and not any(each.behavior.index == index and actor in each.agents for each in fallible):
            continue
        fired = [
            firing.targets[firing.agents == actor] for firing in decisions.firings if firing.behavior.index == index
        ]
        targets = np.concatenate([*fired, tick.mind.target[index, [actor]]])[:1]
        decisions.fail(decisions.playbook.behaviors[index], np.array([actor]), targets, refusal.reason, refusal.message)


def _clean_up(tick: Tick) -> None:
    """Releases what ended behaviors had reserved, and applies the effects of their ending."""
    endings = tick.decisions.endings
    world = tick.world
    batch = EffectBatch(tick)
    if not endings:
        return
    for ending in endings:
        behavior = ending.behavior
        reserved = np.flatnonzero(world.reserved_for == behavior.index)
        if len(reserved):
            release(tick, reserved[np.isin(as_index(world.values[c.RESERVED_BY, reserved]), ending.agents)])
        agents = ending.agents[ending.effects_due]
        targets = ending.targets[ending.effects_due]
        for step, members in groups(ending.steps[ending.effects_due]):
            if step != NONE:
                batch.add(
                    due_at(behavior.steps[step].effects, "interruption"),
                    agents[members],
                    targets[members],
                    behavior.index,
                )
        moment: Moment = "completion" if ending.outcome == COMPLETED else "interruption"
        batch.add(due_at(behavior.effects, moment), agents, targets, behavior.index)
    completed = [ending for ending in endings if ending.outcome == COMPLETED]
    endings.clear()
    _apply(tick, batch, completed)


def _begin(tick: Tick) -> None:
    """The effects of tandems, of behaviors that have just started and of steps that have just been reached."""
    mind = tick.mind
    batch = EffectBatch(tick)
    batch.applications += tick.decisions.key_effects
    for firing in tick.decisions.firings:
        due = due_at(firing.behavior.effects, "start", "each_second", "completion")
        effects = [effect for effect in due if not is_settled_in_wave(effect.part)]
        batch.add(effects, firing.agents, firing.targets, firing.behavior.index, firing.seconds)
    for behavior, agents in _running(tick):
        if not (behavior.effects or any(step.effects for step in behavior.steps)):
            continue
        index = behavior.index
        fresh = agents[~mind.begun[index, agents]]
        batch.add(due_at(behavior.effects, "start"), fresh, mind.target[index, fresh], index)
        arriving = agents[mind.step_started[index, agents] == NEVER] if behavior.steps else agents[:0]
        for step, members in groups(mind.step[index, arriving]):
            some = arriving[members]
            batch.add(due_at(behavior.steps[step].effects, "start"), some, mind.target[index, some], index)
    _apply(tick, batch)
    mind.begun |= mind.running


def _go_on(tick: Tick, behavior: CompiledBehavior, agents: Array, intents: MoveIntents, batch: EffectBatch) -> Array:
    """One tick of a behavior. Returns the agents whose step is finished, unless its effects are then refused."""
    mind = tick.mind
    index = behavior.index
    if behavior.steps:
        done = _take_steps(tick, behavior, agents, intents, batch)
    elif behavior.part.mode == "goal":
        done = agents[:0]
    else:
        done = agents
    if behavior.effects:
        going = agents[mind.running[index, agents]]
        completing = done[mind.step[index, done] + 1 >= len(behavior.steps)]
        batch.add(due_at(behavior.effects, "each_second"), going, mind.target[index, going], index)
        batch.add(due_at(behavior.effects, "completion"), completing, mind.target[index, completing], index)
    return done


def _take_steps(
    tick: Tick, behavior: CompiledBehavior, agents: Array, intents: MoveIntents, batch: EffectBatch
) -> Array:
    """Runs each agent's current step, and returns the agents who finished theirs."""
    mind = tick.mind
    index = behavior.index
    finished = [agents[:0]]
    for number, members in groups(mind.step[index, agents]):
        step = behavior.steps[number]
        on_step = agents[members]
        mind.step_started[index, on_step[mind.step_started[index, on_step] == NEVER]] = tick.number
        for part, alike in step.prepared.by_run.split(tick.world.runs, on_step):
            for view, places in tick.decisions.views_of(on_step[alike]):
                some = on_step[alike][places]
                frame = tick.decisions.frame(view, some, mind.target[index, some].astype(np.int64))
                finished.append(_take_step(StepRun(tick, intents, behavior, step, frame), behavior, step, part, batch))
    return np.concatenate(finished)


def _take_step(run: StepRun, behavior: CompiledBehavior, step: CompiledStep, part: Step, batch: EffectBatch) -> Array:
    tick = run.tick
    agents = run.agents
    targets = run.frame.variables["target"].index
    run_step(run, part)
    if part.give_up_after is not None:
        run.fail(run.time_is_up(run.going, part.give_up_after, run.ticks_spent), "timed_out")
    if "requires" in run.formulas and run.done.any():
        truth = tick.decisions.frame(tick.decisions.truth, agents, targets)
        required = run.formulas["requires"]
        unmet = run.done & ~required.holds(truth)
        run.fail(unmet, "requirement", part.failure_message)
        if unmet.any():
            _teach_requirement(tick, required, agents[unmet], targets[unmet])
    for failure in run.failures:
        tick.decisions.fail(behavior, agents[failure.where], targets[failure.where], failure.reason, failure.message)
    batch.applications += [application.only(run.done) for application in run.applications]
    if step.effects:
        well = ~run.failed
        each_second = due_at(step.effects, "each_second")
        batch.add(each_second, agents[well], targets[well], behavior.index, shares=run.shares[well])
        batch.add(due_at(step.effects, "completion"), agents[run.done], targets[run.done], behavior.index)
    return np.asarray(agents[run.done])


def _teach_requirement(tick: Tick, required: Formula, agents: Array, targets: Array) -> None:
    truth = tick.decisions.frame(tick.decisions.truth, agents, targets)
    compiler = tick.setup.playbook.compiler
    teach_fields_read(tick.knowledge, agents, required.node, lambda node: compiler.formula(node).over(truth))
