"""The one scorer: a behavior against all its targets, for a block of agents at once. Nothing short-circuits."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from model.arrays import NONE, Array, broadcast
from model.decision.candidates import candidates, nearest_first
from model.decision.decision_pass import DecisionPass, WhatIf
from model.decision.playbook import CompiledArchetype, CompiledBehavior, CompiledConsideration
from model.decision.reservations import Reservations, teams_of
from model.decision.utility import ConsiderationScores, evened, factor_for, utility
from model.formula.frame import Frame, Subjects, View
from model.records.decisions import VetoKind
from model.schema.knowledge_types import CONTACTS

_MANY_CONTEXTS = 2000
_FEW_CONTEXTS = 200
_NOWHERE = np.zeros((), bool)
_NOT_RUNNING = np.zeros((1, 1), bool)
_NO_BOOST = np.ones((1, 1))


@dataclass
class Veto:
    """One reason that rules contexts out."""

    kind: VetoKind
    applies: Array
    """Broadcasts to (agents, targets)."""
    lock: int = NONE


@dataclass
class BehaviorScores:
    """One behavior, scored against every target of every agent in a block.

    Attributes:
        agents: (agents,), their slots.
        targets: (agents, targets), slots or places. Agents have different numbers of them, so rows are padded.
        is_context: (agents, targets), false for padding, and for targets that the behavior does not take.
        score: (agents, targets). The other arrays broadcast to this.
    """

    behavior: CompiledBehavior
    agents: Array
    targets: Array
    is_context: Array
    is_running: Array
    readings: list[ConsiderationScores]
    attraction: Array
    momentum: Array
    score: Array
    vetoes: list[Veto] = field(default_factory=list)

    def eligible(self) -> Array:
        allowed = self.is_context
        for veto in self.vetoes:
            allowed = allowed & ~veto.applies
        return allowed


class Block:
    """Some agents of one archetype, who are scored together.

    Attributes:
        agents: (agents,), their slots.
        known: (agents, targets), the entities that each knows of; or (1, targets) if all know the same.
        beats: (agents,), the moment of the think interval that each thinks for. NaN if it thinks for another reason.
        moment: (agents, 1), by which a cooldown or a retry delay must have ended.
    """

    def __init__(
        self,
        decisions: DecisionPass,
        archetype: CompiledArchetype,
        view: View,
        agents: Array,
        known: Subjects,
        beats: Array,
        reservations: Reservations | None = None,
    ) -> None:
        self.decisions = decisions
        self.archetype = archetype
        self.view = view
        self.agents = agents
        self.known = known
        self.beats = beats
        self.reservations = reservations
        self.moment = np.fmin(beats, decisions.tick)[:, None]
        is_self = known.index == agents[:, None]
        self._is_known = broadcast(known.index != NONE, is_self.shape)
        self._is_other = self._is_known & ~is_self
        self.forget_results()

    def forget_results(self) -> None:
        """For when keys have changed, and with them what formulas give."""
        self._frames: dict[bool, Frame] = {}

    def contexts(self, behavior: CompiledBehavior) -> tuple[Frame, Array]:
        """A frame of agents by targets, and which of its cells are contexts of this behavior."""
        if behavior.part.places:
            return self._on_places(behavior)
        others = behavior.part.targets_others
        own = behavior.part.targets_self
        if others not in self._frames:
            self._frames[others] = self.decisions.frame(self.view, self.agents[:, None], self.known if others else None)
            if others:
                self._frames[others].wanted = (self._is_known,)
        if not others:
            return self._frames[others], np.full((len(self.agents), 1), own)
        return self._frames[others], self._is_known if own else self._is_other

    def _on_places(self, behavior: CompiledBehavior) -> tuple[Frame, Array]:
        assert behavior.part.places and behavior.around
        mind = self.decisions.mind
        agents = self.agents[:, None]
        alone = self.decisions.frame(self.view, agents)
        current = np.where(mind.running[behavior.index, agents], mind.target[behavior.index, agents], NONE)
        supplied = self.decisions.supplied_places(behavior)
        if supplied is None:
            places = candidates(behavior.part.places, alone, behavior.around.over(alone), current)
        else:
            places = nearest_first(alone, supplied, supplied != NONE)
        frame = self.decisions.frame(self.view, agents, Subjects(places, np.full((1, 1), NONE)))
        frame.wanted = (places != NONE,)
        return frame, places != NONE


def score(block: Block, behavior: CompiledBehavior) -> BehaviorScores:
    decisions = block.decisions
    frame, is_context = block.contexts(behavior)
    targets = broadcast(frame.variables["target"].index, is_context.shape)
    is_running = _NOT_RUNNING
    running = decisions.mind.running[behavior.index, frame.agents]
    if np.count_nonzero(running):
        current_target = np.where(running, decisions.mind.target[behavior.index, frame.agents], NONE)
        is_running = (current_target == targets) & is_context

    weight = behavior.part.weight
    inputs = [_read(decisions, consideration, frame, is_context) for consideration in behavior.considerations]
    if decisions.what_if is not None:
        weight = _suppose(decisions.what_if, behavior, targets, inputs)
    rule = decisions.playbook.project.combine
    considerations = [
        ConsiderationScores(each.part, raw, was_unknown, _factor(each, raw, len(inputs), rule))
        for each, (raw, was_unknown) in zip(behavior.considerations, inputs, strict=True)
    ]

    attraction, vetoes = _try_locks(decisions, behavior, frame, is_running)
    vetoes += _waits(block, behavior, targets, is_running)
    if behavior.part.places and block.reservations:
        teams = teams_of(decisions, block.agents)
        is_taken = block.reservations.bar(block.agents, teams, targets, behavior.part.places.reserve or 0.0)
        vetoes.append(Veto("reserved", is_taken & ~is_running))
    boost = block.archetype.part.selection.momentum
    momentum = np.where(is_running, boost, 1.0) if boost != 1 and is_running is not _NOT_RUNNING else _NO_BOOST
    total = utility(weight, [each.compensated for each in considerations], attraction, momentum)
    if behavior.part.places:
        total = evened(total)
    return BehaviorScores(
        behavior=behavior,
        agents=block.agents,
        targets=targets,
        is_context=is_context,
        is_running=is_running,
        readings=considerations,
        attraction=attraction,
        momentum=momentum,
        score=broadcast(total, is_context.shape),
        vetoes=vetoes,
    )


def _factor(consideration: CompiledConsideration, raw: Array, count: int, rule: str) -> Array:
    """In a small scene most inputs are as they were at the last thought, which is quicker to tell than the factor."""
    if raw.size > _FEW_CONTEXTS:
        return factor_for(consideration.part, raw, count, rule)
    key = (count, raw.shape, raw.tobytes())
    factor = consideration.latest.get(key)
    if factor is None:
        factor = factor_for(consideration.part, raw, count, rule)
        consideration.latest.clear()
        consideration.latest[key] = factor
    return factor


def _suppose(what_if: WhatIf, behavior: CompiledBehavior, targets: Array, inputs: list[tuple[Array, Array]]) -> float:
    """Puts the supposed value into the inputs that it is for, and returns the weight to use."""
    applies = what_if.target is None or targets == what_if.target
    for place, consideration in enumerate(behavior.part.considerations):
        if consideration.reads == what_if.input:
            raw, was_unknown = inputs[place]
            inputs[place] = (np.where(applies, what_if.value, raw), was_unknown)
    return what_if.value if what_if.behavior == behavior.index else behavior.part.weight


def _try_locks(
    decisions: DecisionPass, behavior: CompiledBehavior, frame: Frame, is_running: Array
) -> tuple[Array, list[Veto]]:
    """The attraction of the open locks, and a veto for each lock."""
    keys = decisions.playbook.project.keys
    attraction = np.zeros((1, 1))
    vetoes = []
    for place, lock in enumerate(behavior.locks):
        is_open = lock.condition.holds(frame) if lock.condition else np.ones((), bool)
        held = (decisions.mind.holds(key, frame.agents, decisions.tick) * keys[key].attractiveness for key in lock.keys)
        attraction = attraction + is_open * (lock.part.attractiveness + sum(held))
        stops = ~is_open & ~is_running if lock.part.needed_to == "start" else ~is_open
        vetoes.append(Veto("lock", stops, place))
    return attraction, vetoes


def _waits(block: Block, behavior: CompiledBehavior, targets: Array, is_running: Array) -> Iterator[Veto]:
    """The vetoes of a behavior that is disabled, is cooling down or is waiting to retry."""
    mind = block.decisions.mind
    agents = block.agents[:, None]
    if not behavior.part.enabled:
        yield Veto("disabled", np.ones((), bool))
    if behavior.part.cooldown.duration:
        yield Veto("cooldown", (mind.ready[behavior.index, agents] > block.moment) & ~is_running)
    if not len(mind.delays):
        return
    delays = mind.delays[mind.delays["behavior"] == behavior.index]
    if not len(delays):
        return
    moments = np.full(len(mind.awake), np.inf)
    moments[agents] = block.moment
    delays = delays[delays["until"] > moments[delays["agent"]]]
    for is_retry in (False, True):
        some = delays[delays["is_retry"] == is_retry]
        if len(some):
            # A place fills most of an integer, so it is paired with its agent in a complex number.
            spread = 1j if behavior.part.places else 2**32
            is_delayed = np.isin(agents * spread + targets, some["agent"] * spread + some["target"])
            yield Veto("retry" if is_retry else "cooldown", is_delayed & ~is_running)


def _pooled(raw: Array) -> Array:
    """One row for all, where many agents believe the same of the same targets."""
    is_worth_testing = raw.size > _MANY_CONTEXTS and len(raw) > 1 and (raw[-1] == raw[0]).all()
    return raw[:1] if is_worth_testing and (raw == raw[0]).all() else raw


def _read(
    decisions: DecisionPass, consideration: CompiledConsideration, frame: Frame, is_context: Array
) -> tuple[Array, Array]:
    """An input's raw values, and where a fallback stands in for an unknown one."""
    raw = consideration.formula.run(frame)
    unknown = np.isnan(raw)
    if not np.count_nonzero(unknown):
        return _pooled(raw), _NOWHERE
    _warn_of_fault(decisions, consideration, frame, unknown, is_context)
    if consideration.input.fallback is not None:
        return np.where(unknown, consideration.input.fallback, raw), unknown
    wanted = unknown & is_context
    assumed = consideration.formula.run(frame.with_defaults(wanted)) if wanted.any() else raw
    last_resort = next(kind.default for kind in decisions.playbook.project.all_knowledge_types() if kind.id == CONTACTS)
    return np.where(unknown, np.where(np.isnan(assumed), last_resort, assumed), raw), unknown


def _warn_of_fault(
    decisions: DecisionPass, consideration: CompiledConsideration, frame: Frame, unknown: Array, is_context: Array
) -> None:
    """Where an input is unknown through its own arithmetic, and not for want of knowledge."""
    topic = f"input {consideration.input.id}"
    if consideration.fault_test is None:
        return
    faulty = np.flatnonzero((consideration.fault_test(frame) & unknown & is_context).any(axis=1))
    if len(faulty):
        message = (
            f"The input '{consideration.input.label()}' gave no finite number, as after a division by zero, "
            "so its fallback is used."
        )
        decisions.journal.warn_once(topic, frame.agents[faulty, 0], message)


def best_contexts(scores: BehaviorScores, allowed: Array) -> tuple[Array, Array]:
    """For each agent, whether any context is allowed, and the target of the best one. Ties go to the first."""
    columns = np.where(allowed, scores.score, -np.inf).argmax(axis=1)
    rows = np.arange(len(columns))
    return allowed[rows, columns], scores.targets[rows, columns]
