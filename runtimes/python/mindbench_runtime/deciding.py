"""One agent's decisions: for each cycle that is due, tandem waves and then one solo winner."""

import math
from itertools import accumulate

from . import goals
from .candidates import settle_reservations
from .chance import roll
from .effects import evaluate
from .frame import Frame
from .lifecycle import drop_old_delays, end, fail, rest, start, starting_lag
from .names import CYCLES, FIXED, GONE, NEVER, NONE, UPDATE
from .parts import Archetype, Behavior, Lineup
from .places import FIRST_PLACE
from .scoring import Context, Scorer, is_context, targets_of
from .state import RESIGNED, Event, State, Subject
from .timing import latest_beat


def settle_places(state: State) -> None:
    """Before anyone decides, whoever was too late for a place fails."""
    for late in settle_reservations(state):
        holder = state.subjects[late.holder]
        # A goal that failed has taken its children with it.
        if holder.doing(late.behavior).running:
            fail(state, holder, state.config.behaviors[late.behavior], late.place, "reserved")


def decide(state: State, agent: Subject, archetype: Archetype) -> None:
    config = state.config
    frame = Frame(state, agent)
    has_resigned = RESIGNED in agent.phases
    phases = tuple(phase if phase >= 0 and config.phases[phase].changes_sets else NONE for phase in agent.phases)
    lineups = config.idle if has_resigned else archetype.lineups[phases]
    drop_old_delays(state, agent)
    if agent.changed_sides:
        _drop_former_orders(state, agent)
    think_ticks = max(1, state.length(archetype.think_interval))
    beat = latest_beat(state.tick, think_ticks)
    for cycle in (FIXED, UPDATE):
        lineup = lineups[cycle]
        is_due = cycle == FIXED or beat > state.tick - 1
        # Before targets are checked, so that a goal whose last child destroyed the target still completes.
        if is_due or agent.awake:
            goals.advance(state, agent, lineup)
        for index in sorted(at for at, doing in agent.doings.items() if doing.running and doing.cycle == cycle):
            doing = agent.doing(index)
            if doing.running and doing.target < FIRST_PLACE and frame.read(GONE, doing.target) != 0:
                fail(state, agent, config.behaviors[index], doing.target, "target_gone")
        if is_due or agent.awake:
            state.beat = beat if cycle == UPDATE and think_ticks > 1 and not agent.awake else None
            may_wake = cycle == FIXED and bool(lineup.tandems) and think_ticks > 1 and not state.first_rules
            held_before = _keys_held(state, agent) if may_wake else None
            _open_cycle(state, agent, cycle)
            _run_tandems(frame, lineup, cycle)
            if held_before is not None:
                # Otherwise a new key could be gone before the update cycle next ran.
                agent.awake |= bool(_keys_held(state, agent) - held_before)
            choice = _select(frame, archetype, lineup, cycle)
            if cycle == UPDATE:
                choice = _unless_stalled(frame, archetype, choice, has_resigned)
            _commit(state, agent, choice, cycle)
            goals.run_children(frame, lineup, cycle)
            agent.awake &= cycle != UPDATE


def _drop_former_orders(state: State, agent: Subject) -> None:
    agent.changed_sides = False
    for cycle in (FIXED, UPDATE):
        _commit(state, agent, None, cycle)


def _keys_held(state: State, agent: Subject) -> set[int]:
    return {key for key in range(len(state.config.keys)) if agent.holds(key, state.tick)}


def _open_cycle(state: State, agent: Subject, cycle: int) -> None:
    for key in agent.keys_through_run[cycle]:
        agent.keys_until[key] = max(agent.keys_until.get(key, NEVER), state.tick + 1)
    agent.keys_until_run[cycle].clear()
    agent.keys_through_run[cycle].clear()


def _best_for_tandem(frame: Frame, tandem: Behavior, cycle: int, is_late: bool) -> int:
    scorer = Scorer(frame, tandem, cycle)
    best = NONE
    best_score = 0.0
    for target in targets_of(frame, tandem):
        if context := scorer.score(target, above=best_score):
            if context.score <= 0:
                context.blocked_by.append("threshold")
            if is_late:
                context.blocked_by.append("limit")
            if not context.blocked_by and context.score > best_score:
                best = target
                best_score = context.score
    return best


def _run_tandems(frame: Frame, lineup: Lineup, cycle: int) -> None:
    state = frame.state
    waves = 0
    waiting = dict(zip(lineup.tandems, lineup.stages, strict=True))
    for stage in sorted(set(lineup.stages)):
        while True:
            is_late = waves >= state.config.recheck_limit
            tried = [
                (each, _best_for_tandem(frame, each, cycle, is_late)) for each in waiting if waiting[each] <= stage
            ]
            wave = sorted((pair for pair in tried if pair[1] != NONE), key=lambda pair: pair[0].id)
            if not wave:
                break
            waves += 1
            _fire(state, frame.me, wave, cycle)
            for tandem, _target in wave:
                del waiting[tandem]


def _fire(state: State, agent: Subject, wave: list[tuple[Behavior, int]], cycle: int) -> None:
    own = []
    for tandem, target in wave:
        for plan in (plan for plan in tandem.effects if plan.is_settled_in_wave):
            for effect in evaluate(state, plan, agent, target):
                if effect.recipient == agent.id:
                    own.append(plan)
                else:
                    state.keys_for_others.setdefault((agent.index, tandem.index), []).append(effect)
        state.events.append(Event("fired", agent.id, tandem.id, state.id_of(target), CYCLES[cycle]))
    for tandem, target in wave:
        lag = starting_lag(state, agent, tandem, target)
        agent.doing(tandem.index).lag = lag
        rest(state, agent, tandem, target, "completed", state.tick - lag)
    # Taking first, so that the result is the same in any list order.
    for plan in sorted(own, key=lambda plan: plan.kind == "give_key"):
        if plan.kind == "give_key":
            state.give_key(agent, plan.key, state.tick, agent.keys_until_run[cycle])
        else:
            agent.take_key(plan.key)


_Choice = tuple[Behavior, int] | None
_Candidate = tuple[Behavior, int, Context]
"""An eligible context, with its behavior and its target."""


def _score_running(
    frame: Frame, lineup: Lineup, cycle: int
) -> tuple[dict[tuple[Behavior, int], Context | None], list[Behavior]]:
    """The contexts of the solos that are running, and those of the solos that may not be interrupted."""
    agent = frame.me
    goal_is_busy = any(agent.doing(child.index).running for child in lineup.managed if not child.interruptible)
    running = {}
    committed = []
    for behavior in lineup.solos:
        doing = agent.doing(behavior.index)
        if not (doing.running and is_context(frame, behavior, doing.target)):
            continue
        context = Scorer(frame, behavior, cycle).score(doing.target)
        running[behavior, doing.target] = context
        if context and not context.blocked_by and (not behavior.interruptible or (behavior.layers and goal_is_busy)):
            committed.append(behavior)
    return running, committed


def _near_best(frame: Frame, archetype: Archetype, lineup: Lineup, cycle: int) -> list[_Candidate]:
    """The eligible contexts of the highest rank that score best, or near enough to enter the draw."""
    debug = frame.state.debug
    running, committed = _score_running(frame, lineup, cycle)
    eligible: list[_Candidate] = []
    best = -math.inf
    floor = -math.inf
    for behavior in lineup.solos:
        # The solos come highest rank first.
        is_outranked = bool(eligible) and eligible[0][0].rank > behavior.rank
        if is_outranked and not debug:
            break
        scorer = Scorer(frame, behavior, cycle)
        for target in targets_of(frame, behavior):
            if (behavior, target) in running:
                context = running[behavior, target]
            elif committed and not debug:
                continue
            else:
                context = scorer.score(target, archetype.threshold, floor)
            if context is None:
                continue
            if context.score <= archetype.threshold and not (context.is_running and behavior in committed):
                context.blocked_by.append("threshold")
            if committed and not context.is_running:
                context.blocked_by.append("busy")
            if is_outranked:
                context.blocked_by.append("rank")
            if not context.blocked_by:
                eligible.append((behavior, target, context))
                best = max(best, context.score)
                floor = best - abs(best) * archetype.fraction
    return [entry for entry in eligible if entry[2].score >= floor]


def _select(frame: Frame, archetype: Archetype, lineup: Lineup, cycle: int) -> _Choice:
    """What is running stays if it is among the best. Otherwise the first of them wins, or lots are drawn."""
    state = frame.state
    near = _near_best(frame, archetype, lineup, cycle)
    if not near:
        return None
    winner = next((entry for entry in near if entry[2].is_running), near[0])
    if archetype.draws and not winner[2].is_running:
        tickets = list(accumulate(max(entry[2].score, 1e-300) for entry in near))
        drawn = roll(state.seed, state.tick, f"draw {cycle}", [frame.me.salt]) * tickets[-1]
        winner = next((entry for entry, ticket in zip(near, tickets, strict=True) if ticket > drawn), winner)
    return winner[:2]


def _unless_stalled(frame: Frame, archetype: Archetype, choice: _Choice, has_resigned: bool) -> _Choice:
    agent = frame.me
    stalls = choice is None and not has_resigned
    if stalls and not agent.stalled:
        frame.state.events.append(Event("stalled", agent.id))
    agent.stalled = stalls
    if stalls and archetype.stall_behavior != NONE:
        behavior = archetype.behaviors[archetype.stall_behavior]
        context = Scorer(frame, behavior, UPDATE).score(agent.index)
        return (behavior, agent.index) if context and not context.blocked_by else None
    return choice


def _commit(state: State, agent: Subject, choice: _Choice, cycle: int) -> None:
    current = agent.solos[cycle]
    if choice and choice[0].index == current and choice[1] == agent.doing(current).target:
        return
    if current != NONE:
        end(state, agent, state.config.behaviors[current], "interrupted")
    if choice:
        start(state, agent, *choice, cycle)
