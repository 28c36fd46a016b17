"""The starting and ending of behaviors."""

from .names import CYCLES, DISCARDED, FAILURES, NEVER, NONE, UPDATE
from .parts import Behavior
from .state import Event, State, Subject
from .timing import capped, snapped

_MOST_GROWTHS = 100
"""So that the power stays finite."""


def starting_lag(state: State, agent: Subject, behavior: Behavior, target: int) -> float:
    """How long ago a behavior that starts now should have started."""
    if state.beat is not None:
        return snapped(state.tick - state.beat)
    delayed = max(agent.delays.get((kind, behavior.index, target), NEVER) for kind in ("cooldown", "retry"))
    if state.tick - delayed < 1:
        return snapped(state.tick - delayed)
    doing = agent.doing(behavior.index)
    repeats = doing.last_ran == state.tick - 1 and doing.outcome == "completed" and doing.target == target
    lag = state.tick - doing.ready
    return snapped(capped(lag) if repeats else lag % 1)


def reported_moment(
    state: State, agent: Subject, behavior: Behavior, failure: str | None, spare: float | None
) -> float:
    """When a behavior whose end the game reports was really over."""
    tick_end = state.tick + state.has_decided
    if spare is not None:
        return tick_end - capped(snapped(spare / state.tick_length))
    doing = agent.doing(behavior.index)
    is_timed = failure == "timed_out" if failure else any(step.is_timed for step in behavior.steps)
    is_instant = not doing.running or (doing.started == tick_end - 1 and not is_timed)
    return tick_end - capped(doing.lag + is_instant)


def _decided_moment(state: State, agent: Subject, behavior: Behavior, outcome: str) -> float:
    """When a behavior that the runtime itself ends was over."""
    if outcome != "interrupted" and behavior.mode == "goal":
        return state.tick - agent.doing(behavior.index).lag % 1
    return state.tick


def start(state: State, agent: Subject, behavior: Behavior, target: int, cycle: int, parent: int = NONE) -> None:
    doing = agent.doing(behavior.index)
    doing.lag = starting_lag(state, agent, behavior, target)
    doing.running = True
    doing.outcome = "pending"
    doing.started = state.tick
    doing.layer = 0
    doing.layer_started = NEVER
    doing.target = target
    doing.cycle = cycle
    doing.parent = parent
    if parent == NONE:
        agent.solos[cycle] = behavior.index
    state.events.append(Event("started", agent.id, behavior.id, state.id_of(target), CYCLES[cycle]))


def end(state: State, agent: Subject, behavior: Behavior, outcome: str, moment: float | None = None) -> None:
    doing = agent.doing(behavior.index)
    if not doing.running:
        return
    doing.running = False
    doing.outcome = outcome
    if doing.target != DISCARDED:
        doing.lost_target = None
    for child in (child for layer in behavior.layers for child in layer.children):
        if agent.doing(child).parent == behavior.index:
            end(state, agent, state.config.behaviors[child], "interrupted")
    state.events.append(Event("stopped", agent.id, behavior.id, state.aim_of(doing), outcome))
    if doing.parent == NONE:
        agent.solos[doing.cycle] = NONE
    agent.awake |= doing.cycle == UPDATE
    if outcome == "completed":
        agent.failures.pop((behavior.index, doing.target), None)
    if moment is None:
        moment = _decided_moment(state, agent, behavior, outcome)
    rest(state, agent, behavior, doing.target, outcome, moment)


def drop_old_delays(state: State, agent: Subject) -> None:
    """One that ended since the last tick is still needed for its lag, and a count while the next try goes on."""
    agent.delays = {key: until for key, until in agent.delays.items() if until > state.tick - 1}
    for (behavior, target), (_count, kept_until) in list(agent.failures.items()):
        if kept_until <= state.tick - 1 and not agent.doing(behavior).running:
            del agent.failures[behavior, target]


def _delay(agent: Subject, key: tuple[str, int, int], until: float) -> None:
    if key[2] != DISCARDED:
        agent.delays[key] = max(until, agent.delays.get(key, NEVER))


def rest(state: State, agent: Subject, behavior: Behavior, target: int, outcome: str, moment: float) -> None:
    """Notes that a behavior ran until a moment, and starts its cooldown."""
    doing = agent.doing(behavior.index)
    doing.last_ran = state.tick
    doing.ready = state.after(moment, 0)
    if outcome == "completed":
        doing.failure = 0
    cooldown = agent.archetype.behaviors[behavior.index].cooldown if agent.archetype else behavior.cooldown
    if cooldown and (outcome == "completed" or behavior.cools_after_interruption):
        until = state.after(moment, cooldown)
        if behavior.cools_per_target:
            _delay(agent, ("cooldown", behavior.index, target), until)
        else:
            doing.ready = until


def fail(
    state: State, agent: Subject, behavior: Behavior, target: int, reason: str, moment: float | None = None
) -> None:
    if moment is None:
        moment = _decided_moment(state, agent, behavior, "failed")
    end(state, agent, behavior, "failed", moment)
    agent.doing(behavior.index).failure = FAILURES.index(reason)
    # A target that was only forgotten is worth another try the moment it is seen again.
    if reason != "target_gone" and target != DISCARDED:
        _delay_retry(state, agent, behavior, target, moment)


def _delay_retry(state: State, agent: Subject, behavior: Behavior, target: int, moment: float) -> None:
    earlier, _kept_until = agent.failures.get((behavior.index, target), (0, NEVER))
    grown = behavior.retry_delay * behavior.retry_growth ** min(earlier, _MOST_GROWTHS)
    until = state.after(moment, min(grown, max(behavior.retry_limit, behavior.retry_delay)))
    _delay(agent, ("retry", behavior.index, target), until)
    if behavior.retry_growth > 1:
        agent.failures[behavior.index, target] = (earlier + 1, until + state.length(behavior.retry_limit))
