"""One tick's decisions: for each cycle that is due, tandem waves and then one solo winner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from model.arrays import NEVER, NONE, Array, groups, ranks, where_true
from model.decision import goals
from model.decision.decision_pass import DecisionPass
from model.decision.mind import INTERRUPTED
from model.decision.playbook import CYCLES, FIXED, UPDATE, CompiledArchetype
from model.decision.reservations import Reservations, settle_reservations
from model.decision.scoring import BehaviorScores, Block, score
from model.decision.selection import Winners, select
from model.decision.tandems import TandemAttempt, run_tandems
from model.decision.timing import latest_beat
from model.formula.frame import Subjects, View
from model.places import entities_among, is_place

_CONTEXTS_AT_ONCE = 50_000
"""Smaller blocks lose more to Python than they gain from the processor's cache."""


@dataclass(frozen=True)
class CycleResult:
    """Everything that went into one cycle's decisions for one block of agents."""

    cycle: int
    agents: Array
    tandems: list[TandemAttempt]
    solos: list[BehaviorScores]
    managed: list[BehaviorScores]
    choice: Winners
    archetype: CompiledArchetype
    salts: Array
    """(agents,): they stand for the agents' ids."""


def decide(decisions: DecisionPass, agents: Array, on_cycle: Callable[[CycleResult], None] | None = None) -> None:
    """Runs each cycle that is due, and gives each block's result to `on_cycle`.

    An agent's decision depends on no other's, so deciding for a few gives them the same result as for all.
    """
    mind = decisions.mind
    if len(mind.delays):
        mind.drop_old_delays(decisions.tick)
    reservations = settle_reservations(decisions, agents)
    _drop_former_orders(decisions, agents[mind.changed_sides[agents]])
    for archetype, alike in _by_archetype(decisions, agents):
        view = decisions.truth if archetype.part.omniscient else decisions.beliefs
        for cycle in (FIXED, UPDATE):
            considered = archetype.cycles[cycle]
            some = alike
            if cycle == FIXED and not (considered.solos or considered.tandems):
                some = alike[mind.is_busy_in(FIXED, alike)]
            if not len(some):
                continue
            # Before targets are checked, so that a goal whose last child destroyed the target still completes.
            goals.advance(decisions, considered.goals, _due(decisions, archetype, cycle, some))
            _drop_lost_targets(decisions, view, cycle, some)
            due = _due(decisions, archetype, cycle, some)
            for block in _blocks(decisions, archetype, view, cycle, due, reservations):
                result = _run_cycle(block, cycle)
                if on_cycle:
                    on_cycle(result)


def _drop_former_orders(decisions: DecisionPass, agents: Array) -> None:
    """An agent that has changed sides breaks off what it was doing, even what cannot be interrupted."""
    if not len(agents):
        return
    decisions.mind.changed_sides[agents] = False
    for cycle in (FIXED, UPDATE):
        for index, members in groups(decisions.mind.solo[cycle, agents]):
            if index != NONE:
                decisions.end(decisions.playbook.behaviors[index], agents[members], INTERRUPTED)


def _by_archetype(decisions: DecisionPass, agents: Array) -> Iterator[tuple[CompiledArchetype, Array]]:
    """Agents that have the same behaviors, given the phases that they are in."""
    kinds = np.concatenate([decisions.archetypes[None, agents], decisions.mind.phase[:, agents]])
    width = len(decisions.playbook.phases) + 2
    for _label, members in groups((kinds[0] * width + kinds[1]) * width + kinds[2]):
        some = agents[members]
        by_run = decisions.playbook.by_run_during(*kinds[:, members[0]].tolist())
        for archetype, alike in by_run.split(decisions.dice.runs, some):
            yield archetype, some[alike]


def _due(decisions: DecisionPass, archetype: CompiledArchetype, cycle: int, agents: Array) -> Array:
    if cycle == FIXED or archetype.think_ticks == 1:
        return agents
    is_due = latest_beat(decisions.tick, archetype.think_ticks) > decisions.tick - 1
    return agents if is_due else agents[decisions.mind.awake[agents]]


def _drop_lost_targets(decisions: DecisionPass, view: View, cycle: int, agents: Array) -> None:
    mind = decisions.mind
    behaviors, members = np.nonzero(mind.running[:, agents] & (mind.cycle[:, agents] == cycle))
    if not len(members):
        return
    doers = agents[members]
    targets = mind.target[behaviors, doers].astype(np.int64)
    is_gone = view.read("gone", view.locate(doers, entities_among(targets))) != 0
    if not np.count_nonzero(is_gone):
        return
    lost = where_true(is_gone & ~is_place(targets))
    for index, places in groups(behaviors[lost]):
        some = lost[places][mind.running[index, doers[lost[places]]]]
        decisions.fail(decisions.playbook.behaviors[index], doers[some], targets[some], "target_gone")


def _blocks(
    decisions: DecisionPass,
    archetype: CompiledArchetype,
    view: View,
    cycle: int,
    agents: Array,
    reservations: Reservations | None,
) -> Iterator[Block]:
    if not len(agents):
        return
    known = view.known(agents)
    beats = np.full(len(agents), np.nan)
    if cycle == UPDATE and archetype.think_ticks > 1:
        beats[~decisions.mind.awake[agents]] = latest_beat(decisions.tick, archetype.think_ticks)
    for some in _portions(decisions.dice.runs[agents], known.index, archetype.cycles[cycle].most_places):
        rows = some if len(known.index) == len(agents) else slice(None)
        subjects = Subjects(known.index[rows], known.rows[rows])
        yield Block(decisions, archetype, view, agents[some], subjects, beats[some], reservations)


def _portions(runs: Array, known: Array, places: int) -> Iterator[Array | slice]:
    """Which agents go in each block. A run's are parted as if it were alone, since that orders its events."""
    widest = max(known.shape[1], places)
    if len(runs) * widest <= _CONTEXTS_AT_ONCE:
        yield slice(None)
        return
    widths = np.full(runs.max() + 1, max(1, places))
    np.maximum.at(widths, runs, (known != NONE).sum(axis=1))
    rounds = ranks(runs) // np.maximum(1, _CONTEXTS_AT_ONCE // widths[runs])
    for _round, members in groups(rounds):
        contexts_before = np.cumsum(np.append(0, np.bincount(runs[members]))) * widest
        for _portion, together in groups(contexts_before[runs[members]] // _CONTEXTS_AT_ONCE):
            yield members[together]


def _run_cycle(block: Block, cycle: int) -> CycleResult:
    decisions = block.decisions
    mind = block.decisions.mind
    considered = block.archetype.cycles[cycle]
    last = mind.decided[cycle, block.agents]
    seconds = np.where(last == NEVER, 1, decisions.tick - last) * decisions.playbook.tick_length
    may_wake = cycle == FIXED and bool(considered.tandems) and block.archetype.think_ticks > 1
    held_before = _keys_held(block) if may_wake else None
    mind.open_cycle(cycle, block.agents, decisions.tick)
    tandems = run_tandems(block, cycle, seconds)
    if held_before is not None:
        # Otherwise a new key could be gone before the update cycle next ran.
        mind.awake[block.agents] |= (_keys_held(block) & ~held_before).any(axis=0)
    solos = [score(block, behavior) for behavior in considered.solos]
    choice = select(block, cycle, solos)
    _commit(block, cycle, choice)
    block.forget_results()
    managed = {behavior.index: score(block, behavior) for behavior in considered.managed}
    goals.run_children(block, cycle, managed)
    if cycle == UPDATE:
        mind.awake[block.agents] = False
    return CycleResult(
        cycle=cycle,
        agents=block.agents,
        tandems=tandems,
        solos=solos,
        managed=list(managed.values()),
        choice=choice,
        archetype=block.archetype,
        salts=decisions.dice.salts[block.agents],
    )


def _keys_held(block: Block) -> Array:
    """(keys, agents)."""
    keys = np.arange(len(block.decisions.playbook.project.keys))
    return block.decisions.mind.holds(keys[:, None], block.agents, block.decisions.tick)


def _commit(block: Block, cycle: int, choice: Winners) -> None:
    decisions = block.decisions
    mind = block.decisions.mind
    agents = block.agents
    journal = block.decisions.journal
    stalls = (choice.behaviors == NONE) & (not block.archetype.has_resigned)
    behaviors = choice.behaviors
    targets = choice.targets
    if cycle == UPDATE:
        for agent in agents[stalls & ~mind.stalled[agents]].tolist():
            journal.add("stalled", agent)
        mind.stalled[agents] = stalls
        stall = block.archetype.stall_behavior
        if stall and stalls.any():
            runs = stalls & score(block, stall).eligible()[:, 0]
            behaviors = np.where(runs, stall.index, behaviors)
            targets = np.where(runs, agents, targets)
    if not len(mind.target):
        return
    current = mind.solo[cycle, agents]
    changing = where_true((behaviors != current) | ((behaviors != NONE) & (targets != mind.target[current, agents])))
    if not len(changing):
        return
    for index, members in groups(current[changing]):
        if index != NONE:
            decisions.end(decisions.playbook.behaviors[index], agents[changing[members]], INTERRUPTED)
    for index, members in groups(behaviors[changing]):
        if index == NONE:
            continue
        behavior = decisions.playbook.behaviors[index]
        places = changing[members]
        some = agents[places]
        aims = targets[places]
        # Doing the same thing again straight away is not news.
        again = (mind.last_solo[cycle, some] == index) & (mind.target[index, some] == aims)
        news = ~stalls[places] & ~(again & (mind.last_ran[index, some] >= decisions.tick - 1))
        for agent, target in zip(some[news].tolist(), aims[news].tolist(), strict=True):
            journal.add("chose", agent, behavior=behavior.part.id, target=journal.id_of(target), cycle=CYCLES[cycle])
        decisions.start(behavior, some, aims, block.beats[places], cycle)
