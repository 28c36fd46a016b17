"""One agent's decisions: for each cycle that is due, tandem waves and then one solo winner."""

import math
from itertools import accumulate

from . import goals
from .candidates import settle_reservations
from .chance import roll
from .effects import evaluate
from .frame import Frame
from .game import Decision
from .lifecycle import drop_old_delays, end, fail, rest, start, starting_lag
from .names import CYCLES, DISCARDED, FIXED, GONE, NEVER, NONE, UPDATE
from .parts import Archetype, Behavior, Lineup
from .places import FIRST_PLACE
from .scoring import Context, Scorer, is_context, targets_of
from .state import RESIGNED, CycleStart, Event, State, Subject
from .turns import Turns, beat_of, think_ticks


def settle_places(state: State) -> None:
    """Before anyone decides, whoever was too late for a place fails."""
    for late in settle_reservations(state):
        holder = state.subjects[late.holder]
        # A goal that failed has taken its children with it.
        if holder.doing(late.behavior).running:
            fail(state, holder, state.config.behaviors[late.behavior], late.place, "reserved")


def decide(state: State, agent: Subject, turns: Turns) -> bool:
    """Returns whether its update cycle ran."""
    drop_old_delays(state, agent)
    if agent.changed_sides:
        _drop_former_orders(state, agent)
    lineups = _lineups(state, agent)
    beat = beat_of(state, agent)
    first_context = len(state.breakdown)
    starts = []

    def thinks() -> bool:
        """Whether its update cycle is to run. Each stage can wake it, so this is asked anew."""
        return (beat > state.tick - 1 or agent.awake) and turns.grant(agent)

    # Goals go on before targets are checked, so that one whose last child destroyed the target still completes.
    goals.advance(state, agent, lineups[FIXED])
    _check_targets(state, agent, FIXED)
    state.beat = None
    if not lineups[FIXED].is_empty and thinks():
        starts += _note_start(state, agent, FIXED)
    run_cycle(state, agent, FIXED)
    if thinks():
        goals.advance(state, agent, lineups[UPDATE])
    _check_targets(state, agent, UPDATE)
    if not thinks():
        return False
    if think_ticks(state, agent) > 1 and not agent.awake:
        state.beat = beat
    starts += _note_start(state, agent, UPDATE)
    run_cycle(state, agent, UPDATE)
    _note_thought(state, agent, starts, state.breakdown[first_context:])
    return True


def _lineups(state: State, agent: Subject) -> list[Lineup]:
    config = state.config
    if RESIGNED in agent.phases or agent.archetype is None:
        return config.idle
    phases = tuple(phase if phase >= 0 and config.phases[phase].changes_sets else NONE for phase in agent.phases)
    return agent.archetype.lineups[phases]


def _check_targets(state: State, agent: Subject, cycle: int) -> None:
    for index in sorted(at for at, doing in agent.doings.items() if doing.running and doing.cycle == cycle):
        doing = agent.doing(index)
        if not doing.running or doing.target >= FIRST_PLACE:
            continue
        if doing.target == DISCARDED or Frame(state, agent).read(GONE, doing.target) != 0:
            fail(state, agent, state.config.behaviors[index], doing.target, "target_gone")


def _note_start(state: State, agent: Subject, cycle: int) -> list[CycleStart]:
    """Nothing if it is scored in full anyway."""
    if state.debug:
        return []
    subjects = [agent.snapshot()]
    if agent.thinks_with not in (NONE, agent.index):
        subjects.append(state.subjects[agent.thinks_with].snapshot())
    return [CycleStart(cycle, state.beat, state.reservations, subjects)]


def _note_thought(state: State, agent: Subject, starts: list[CycleStart], contexts: list[Context]) -> None:
    agent.awake = False
    agent.due_since = None
    agent.thought_at = state.tick
    agent.cycle_starts = starts
    solo = agent.solos[UPDATE]
    if solo == NONE:
        agent.decision = Decision(state.tick, None, None, contexts)
    else:
        agent.decision = Decision(
            state.tick, state.config.behaviors[solo].id, state.aim_of(agent.doing(solo)), contexts
        )


def run_cycle(state: State, agent: Subject, cycle: int) -> None:
    archetype = agent.archetype
    assert archetype is not None
    lineup = _lineups(state, agent)[cycle]
    if cycle == FIXED and lineup.is_empty:
        _open_cycle(state, agent, cycle)
        _commit(state, agent, None, cycle)
        return
    frame = Frame(state, agent)
    may_wake = cycle == FIXED and bool(lineup.tandems) and think_ticks(state, agent) > 1 and not state.first_rules
    held_before = _keys_held(state, agent) if may_wake else None
    _open_cycle(state, agent, cycle)
    _run_tandems(frame, lineup, cycle)
    if held_before is not None:
        # Otherwise a new key could be gone before the update cycle next ran.
        agent.awake |= bool(_keys_held(state, agent) - held_before)
    choice = _select(frame, archetype, lineup, cycle)
    if cycle == UPDATE:
        choice = _unless_stalled(frame, archetype, choice, RESIGNED in agent.phases)
    _commit(state, agent, choice, cycle)
    goals.run_children(frame, lineup, cycle)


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
