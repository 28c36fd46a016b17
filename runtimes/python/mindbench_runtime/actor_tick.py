"""The acting half of a tick: starting what was chosen, one tick of every running step, the effects due, and rules."""

from collections.abc import Mapping, Sequence

from .actor_claims import Denial, release
from .actor_deeds import deed_of
from .actor_effects import Batch
from .actor_entities import remove_destroyed
from .actor_learning import deliver, teach_what_was_read
from .actor_motion import Motion
from .actor_state import Run, Stage
from .actor_stepping import Stepping
from .actor_steps import STEPS
from .effects import evaluate
from .frame import TRUTH, Frame
from .game import Event
from .names import NAN, NEVER, RESERVED_BY
from .places import FIRST_PLACE, point_of


def prepare(stage: Stage) -> None:
    """Before `think`: what the game has ended since the last tick, and the messages that are due."""
    stage.spawns_by_maker.clear()
    _clean_up(stage, {})
    stage.news.tell()
    deliver(stage)


def act(stage: Stage, events: Sequence[Event], thought_before: Mapping[str, int]) -> None:
    """After `think` gave these events. `thought_before` has the tick of each agent's update cycle before that."""
    # The first stop is the one that ended the run, if the behavior has started again since.
    outcomes = {(event.agent, event.name): event.detail for event in reversed(events) if event.kind == "stopped"}
    _clean_up(stage, outcomes)
    _begin(stage, events, thought_before)
    motion = Motion(stage)
    batch = Batch(stage)
    finished = [run for run in _running(stage) if _is_running(run) and _go_on(stage, run, motion, batch)]
    _fail(stage, batch.apply())
    for run in finished:
        _next_step(stage, run)
    stage.news.tell()
    motion.carry_out()
    _clean_up(stage, {})
    _apply_rules(stage)
    stage.news.tell()
    remove_destroyed(stage)
    stage.news.tell()


def _is_running(run: Run) -> bool:
    doing = run.agent.doings.get(run.behavior.index)
    return doing is not None and doing.running and doing.started == run.started


def _running(stage: Stage) -> list[Run]:
    runs = (run for role in stage.roles.values() for run in role.runs.values() if _is_running(run))
    return sorted(runs, key=lambda run: (run.behavior.index, run.step, run.agent.index))


def _fail(stage: Stage, denials: Sequence[Denial]) -> None:
    for denial in denials:
        if denial.deed.behavior:
            stage.end(denial.deed.actor, denial.deed.behavior, denial.reason, denial.deed.target)


def _take_ended(stage: Stage) -> list[Run]:
    """Brings the runs up to date with the runtime, whoever started or ended them, and gives those that are over."""
    ended = [run for _entity, role in stage.roles_in_order() for run in role.runs.values() if not _is_running(run)]
    for run in ended:
        del stage.roles[run.agent].runs[run.behavior.index]
    for entity in [entity for entity in stage.roles if not entity.exists]:
        del stage.roles[entity]
    subjects = stage.state.subjects
    for agent in (each for each in stage.state.minds if each.archetype and each.exists):
        for index, doing in agent.doings.items():
            if not doing.running:
                continue
            runs = stage.role(agent).runs
            if index not in runs:
                runs[index] = Run(agent, stage.config.behaviors[index], doing.started, doing.target, doing.lag)
            runs[index].target = doing.target
            runs[index].aimed_at = subjects[doing.target] if 0 <= doing.target < FIRST_PLACE else None
    return ended


def _clean_up(stage: Stage, outcomes: Mapping[tuple[str, str | None], str | None]) -> None:
    """Releases what ended behaviors had reserved, and applies the effects of their ending."""
    ended = _take_ended(stage)
    for run in ended:
        for thing in run.reserved:
            if thing.exists and thing.values[RESERVED_BY] == run.agent.index:
                release(stage, thing)
    stage.settle()
    batch = Batch(stage)
    completed = set()
    for run in (run for run in ended if run.has_begun and run.agent.exists):
        agent = run.agent
        behavior = run.behavior
        target = stage.target_of(run)
        if run.step_started != NEVER:
            batch.add(behavior.steps[run.step].effects, "interruption", agent, behavior, target)
        if outcomes.get((agent.id, behavior.id), agent.doing(behavior.index).outcome) == "completed":
            completed.add((agent, behavior))
            batch.add(behavior.effects, "completion", agent, behavior, target)
        else:
            batch.add(behavior.effects, "interruption", agent, behavior, target)
    _fail(stage, [each for each in batch.apply() if (each.deed.actor, each.deed.behavior) in completed])


def _begin(stage: Stage, events: Sequence[Event], thought_before: Mapping[str, int]) -> None:
    """The effects of tandems, of behaviors that have just started and of steps that have just been reached."""
    batch = Batch(stage)
    for event in events:
        if event.kind == "fired":
            _fire(stage, event, thought_before, batch)
    runs = _running(stage)
    for run in runs:
        run.target = stage.target_of(run)
        if not run.has_begun:
            batch.add(run.behavior.effects, "start", run.agent, run.behavior, run.target)
        if run.behavior.steps and run.step_started == NEVER:
            batch.add(run.behavior.steps[run.step].effects, "start", run.agent, run.behavior, run.target)
    _fail(stage, batch.apply())
    for run in runs:
        run.has_begun |= _is_running(run)


def _fire(stage: Stage, event: Event, thought_before: Mapping[str, int], batch: Batch) -> None:
    """A firing stands for all the time since its cycle last ran."""
    state = stage.state
    assert event.name and event.target
    agent = state.by_id.get(event.agent)
    # A hook may have taken either away since.
    if not (agent and agent.exists and (event.target in state.by_id or point_of(event.target))):
        return
    tandem = stage.config.behavior(event.name)
    target = state.target(event.target)
    before = thought_before.get(agent.id, NEVER) if event.detail == "update" else NEVER
    ticks = 1 if before == NEVER else state.tick - before
    keys = state.keys_for_others.get((agent.index, tandem.index), ())
    batch.deeds += [deed_of(stage, effect, tandem, target)._replace(rank=-1) for effect in keys]
    plans = [plan for plan in tandem.effects if not plan.is_settled_in_wave]
    for moment in ("start", "each_second", "completion"):
        batch.add(plans, moment, agent, tandem, target, ticks)


def _go_on(stage: Stage, run: Run, motion: Motion, batch: Batch) -> bool:
    """One tick of a behavior. Returns whether its step is finished, unless the effects of that are then refused."""
    behavior = run.behavior
    run.target = stage.target_of(run)
    is_done = _take_step(stage, run, motion, batch) if behavior.steps else behavior.mode != "goal"
    if _is_running(run):
        batch.add(behavior.effects, "each_second", run.agent, behavior, run.target)
    if is_done and run.step + 1 >= len(behavior.steps):
        batch.add(behavior.effects, "completion", run.agent, behavior, run.target)
    return is_done


def _take_step(stage: Stage, run: Run, motion: Motion, batch: Batch) -> bool:
    if run.step_started == NEVER:
        run.step_started = stage.state.tick
    now = Stepping(stage, motion, run)
    step = now.step
    STEPS[step.kind](now)
    patience = step.settings.get("give_up_after")
    if patience is not None and now.is_going and now.time_is_up(patience, now.ticks_spent):
        now.fail("timed_out")
    if now.is_done and "requires" in step.operands:
        truth = Frame(stage.state, run.agent, run.target, TRUTH)
        if step.operands["requires"].run(truth) != 1:
            now.fail("requirement")
            teach_what_was_read(stage, run.agent, step.settings["requires"], truth)
    if now.failure:
        stage.end(run.agent, run.behavior, now.failure)
        return False
    batch.add(step.effects, "each_second", run.agent, run.behavior, run.target, share=now.share)
    if now.is_done:
        batch.deeds += [now.deed] if now.deed else []
        batch.add(step.effects, "completion", run.agent, run.behavior, run.target)
    return now.is_done


def _next_step(stage: Stage, run: Run) -> None:
    """After the last one, the behavior is complete."""
    if not _is_running(run):
        return
    tick = stage.state.tick
    run.had_instant_step |= run.step_started == tick and run.timer_ended != tick
    run.step += 1
    run.step_started = NEVER
    run.aim = NAN
    run.tally = 0
    run.is_settled = False
    if run.step >= len(run.behavior.steps):
        # The effects of its completion went with those of its last step.
        run.has_begun = False
        stage.end(run.agent, run.behavior)


def _apply_rules(stage: Stage) -> None:
    state = stage.state
    batch = Batch(stage)
    entities = stage.entities() if stage.script.rules else []
    for rule in stage.script.rules:
        for entity in (each for each in entities if rule.type in stage.config.types[each.type].lineage):
            held = stage.role(entity).rules_held
            if rule.condition.run(Frame(state, entity, view=TRUTH)) != 1:
                held.discard(rule.id)
            elif not (rule.once and rule.id in held):
                held.add(rule.id)
                for plan in rule.effects:
                    batch.deeds += [deed_of(stage, each) for each in evaluate(state, plan, entity, entity.index, TRUTH)]
    batch.apply()


def apply_drift(stage: Stage) -> None:
    for field, rate in stage.script.drifts.items():
        for subject in stage.state.subjects:
            if subject.exists and subject.values[field] == subject.values[field]:
                stage.write(subject, field, subject.values[field] + rate * stage.state.tick_length)
    stage.settle()
    stage.news.tell()
