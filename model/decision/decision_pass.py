"""What one tick's decisions work with, and the starting and ending of behaviors."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index
from model.chance import Dice
from model.decision.formulas import EffectApplication
from model.decision.hosts import call_host
from model.decision.mind import COMPLETED, FAILED, INTERRUPTED, PENDING, Mind, MindView
from model.decision.moves import Move, MoveTest, first_refusal
from model.decision.observer import DecisionObserver
from model.decision.playbook import UPDATE, CompiledBehavior, Playbook
from model.decision.timing import capped, in_ticks, snapped
from model.formula.frame import Frame, Subjects, View
from model.formula.tree import FAILURES
from model.world.codebook import UNKNOWN
from model.world.events import Journal

_MOST_GROWTHS = 100
"""So that the power stays finite."""

FAILURE_TEXTS = {
    "not_there": "It was not there.",
    "no_route": "It knows of no way there.",
    "stuck": "It is stuck, and gets no nearer.",
    "cornered": "It is cornered, and knows of no way farther off.",
    "unknown_place": "It does not know where to go.",
    "reserved": "Someone else had reserved it.",
    "not_enough": "There was not enough.",
    "requirement": "What the step requires did not hold.",
    "timed_out": "It took too long.",
    "target_gone": "Its target is gone or forgotten.",
    "child_failed": "A part of the goal failed.",
    "cannot_start": "Its goal waited, but it had no eligible target.",
    "refused": "The move was refused.",
    "no_headquarters": "It has no faction, and so no headquarters.",
}


@dataclass(frozen=True)
class Ending:
    """Behaviors that have ended and that the acting stage must still clean up after."""

    behavior: CompiledBehavior
    agents: Array
    targets: Array
    steps: Array
    """The step that was under way for each agent, or none."""
    effects_due: Array
    outcome: int


@dataclass(frozen=True)
class Firing:
    """A tandem that fired on this tick. Each array has the shape (agents,)."""

    behavior: CompiledBehavior
    agents: Array
    targets: Array
    seconds: Array
    """The time that each firing stands for, by which effects per second are scaled."""


@dataclass(frozen=True)
class WhatIf:
    """A what-if for deciding again: another weight for one behavior, or another value for one input."""

    value: float
    behavior: int = NONE
    input: object = None
    """The input's id and arguments."""
    target: int | None = None
    """None if the input reads the same for every target."""


@dataclass
class DecisionPass:
    """What one tick's decisions work with, and what they leave for the acting stage.

    It sees the world only through views, and changes only the mind. Its methods take `agents` and `targets` as slots,
    each of shape (agents,).
    """

    playbook: Playbook
    mind: Mind
    beliefs: View
    truth: View
    """Only omniscient agents are ever pointed at this."""
    archetypes: Array
    """(slots,): each slot's archetype, or none."""
    dice: Dice
    journal: Journal
    endings: list[Ending] = field(default_factory=list)
    firings: list[Firing] = field(default_factory=list)
    key_effects: list[EffectApplication] = field(default_factory=list)
    """Keys that tandems give to others or take from them, which wait for the acting stage."""
    what_if: WhatIf | None = None
    has_decided: bool = field(default=False, init=False)
    observer: DecisionObserver | None = field(default=None, init=False)
    """Not an argument, so that a copy made with `replace`, to decide again, is not taken for the run itself."""

    @property
    def tick(self) -> int:
        return self.dice.tick

    def frame(self, view: View, agents: Array, targets: Array | Subjects | None = None) -> Frame:
        mind = MindView(self.mind, self.tick, self.playbook.tick_length)
        if targets is None:
            return Frame.of(view, mind, self, self.dice, agents)
        return Frame.of(view, mind, self, self.dice, agents, target=targets)

    def can_move(
        self,
        frame: Frame,
        things: Array,
        destinations: Array,
        amounts: Array,
        spots: Array | None = None,
        *,
        with_reach: bool,
    ) -> Array:
        if np.iscomplexobj(destinations):
            into = np.array(NONE)
            points = destinations
        else:
            into = as_index(destinations)
            points = np.array(UNKNOWN) if spots is None else spots
        move = Move(
            way="actor", mover=frame.agents, thing=as_index(things), destination=into, point=points, amount=amounts
        )
        refused = np.zeros((), bool)
        for test in self.check_move(self.playbook.move_checker.frame_for(frame, move), move):
            if with_reach or not test.is_about_distance:
                refused = refused | test.refuses
        operands = things + destinations + amounts + (0 if spots is None else spots)
        return np.where(np.isnan(operands), np.nan, ~refused)

    def check_move(self, frame: Frame, move: Move) -> list[MoveTest]:
        """Every test of a move, in a frame from `MoveChecker.frame_for`."""
        if self.observer:
            self.observer.before_move_check(frame, move, is_zone=False)
        tests = list(self.playbook.move_checker.tests(frame, move))
        if self.observer:
            self.observer.after_move_check(first_refusal(tests))
        return tests

    def check_zone(self, frame: Frame, move: Move) -> MoveTest | None:
        """The test, if any, by which the zone that is a move's destination keeps the mover out."""
        if self.observer:
            self.observer.before_move_check(frame, move, is_zone=True)
        refusal = first_refusal(self.playbook.move_checker.zone_tests(frame, move))
        if self.observer:
            self.observer.after_move_check(refusal)
        return refusal

    def call_host(self, frame: Frame, name: str, arguments: list[Array]) -> Array:
        declared = next(item for item in self.playbook.project.host_functions if item.id == name)
        return call_host(declared, self.playbook.host_functions, self.playbook.codebook, self.journal, frame, arguments)

    def supplied_places(self, behavior: CompiledBehavior) -> Array | None:
        """(agents, places), sorted, if a game gave them. In a simulation nothing does."""
        return None

    def views_of(self, agents: Array) -> Iterator[tuple[View, Array]]:
        """Each view, with the positions of the agents who think with it."""
        knows_all = self.playbook.is_omniscient[self.archetypes[agents]]
        for view, members in ((self.beliefs, ~knows_all), (self.truth, knows_all)):
            if len(places := members.nonzero()[0]):
                yield view, places

    def start(
        self, behavior: CompiledBehavior, agents: Array, targets: Array, beats: Array, cycle: int, parent: int = NONE
    ) -> None:
        """`beats` are as in `Block`."""
        if self.observer:
            self.observer.behavior_starts(behavior, agents, targets, cycle)
        mind = self.mind
        at = (behavior.index, agents)
        mind.lag[at] = mind.starting_lags(behavior.index, agents, targets, self.tick, beats)
        mind.had_instant_step[at] = False
        mind.running[at] = True
        mind.begun[at] = False
        mind.outcome[at] = PENDING
        mind.target[at] = targets
        mind.cycle[at] = cycle
        mind.parent[at] = parent
        mind.started[at] = self.tick
        mind.step[at] = 0
        mind.step_started[at] = NEVER
        if parent == NONE:
            mind.solo[cycle, agents] = behavior.index
            mind.last_solo[cycle, agents] = behavior.index

    def end(self, behavior: CompiledBehavior, agents: Array, outcome: int, effects_due: bool = True) -> None:
        if self.observer:
            self.observer.behavior_ends(behavior, agents)
        self._end(behavior, agents, outcome, effects_due)

    def _end(self, behavior: CompiledBehavior, agents: Array, outcome: int, effects_due: bool = True) -> None:
        mind = self.mind
        index = behavior.index
        agents = agents[mind.running[index, agents]]
        if not len(agents):
            return
        for child in dict.fromkeys(behavior.children):
            self._end(self.playbook.behaviors[child], agents[mind.parent[child, agents] == index], INTERRUPTED)
        at = (index, agents)
        steps = np.where((mind.step_started[at] != NEVER) & bool(behavior.steps), mind.step[at], NONE)
        self.endings.append(
            Ending(
                behavior=behavior,
                agents=agents,
                targets=mind.target[at],
                steps=steps,
                effects_due=mind.begun[at] & effects_due,
                outcome=outcome,
            )
        )
        mind.running[at] = False
        mind.outcome[at] = outcome
        cycles = mind.cycle[at]
        is_root = mind.parent[at] == NONE
        mind.solo[cycles[is_root], agents[is_root]] = NONE
        mind.awake[agents[cycles == UPDATE]] = True
        if outcome == COMPLETED and behavior.part.retry_growth > 1:
            mind.take_failures(index, agents, mind.target[at])
        self.rest(behavior, agents, mind.target[at], outcome, self._ending_moments(behavior, agents, outcome))

    def spare(self, behavior: CompiledBehavior, agents: Array) -> Array:
        """In ticks, how long before the end of this one a behavior that ends in the acting stage was really over."""
        mind = self.mind
        at = (behavior.index, agents)
        # Only a step whose time is up has used its last tick. Any other is over as the tick begins.
        has_idle_tick = mind.had_instant_step[at] | (mind.timer_ended[at] != self.tick)
        return capped(mind.lag[at] + has_idle_tick)

    def _ending_moments(self, behavior: CompiledBehavior, agents: Array, outcome: int) -> Array:
        if outcome != INTERRUPTED and self.has_decided:
            return self.tick + 1 - self.spare(behavior, agents)
        if outcome != INTERRUPTED and behavior.part.mode == "goal":
            return np.asarray(self.tick - self.mind.lag[behavior.index, agents] % 1)
        return np.full(len(agents), float(self.tick))

    def rest(self, behavior: CompiledBehavior, agents: Array, targets: Array, outcome: int, moments: Array) -> None:
        """Notes that a behavior ran until these moments, and starts its cooldown."""
        mind = self.mind
        cooldown = behavior.part.cooldown
        mind.last_ran[behavior.index, agents] = self.tick
        mind.ready[behavior.index, agents] = snapped(moments)
        if outcome == COMPLETED:
            mind.failure[behavior.index, agents] = 0
        if outcome != COMPLETED and not cooldown.after_interruption:
            return
        seconds = self.playbook.cooldowns(behavior, self.archetypes[agents], self.dice.runs[agents])
        cools = seconds > 0
        if not cools.any():
            return
        until = snapped(moments + in_ticks(seconds, self.playbook.tick_length))[cools]
        if cooldown.per_target:
            mind.delay(behavior.index, agents[cools], targets[cools], until, is_retry=False)
        else:
            mind.ready[behavior.index, agents[cools]] = until

    def _delay_retry(self, behavior: CompiledBehavior, agents: Array, targets: Array) -> None:
        part = behavior.part
        moments = self._ending_moments(behavior, agents, FAILED)
        if part.retry_growth == 1:
            until = snapped(moments + self.playbook.length(part.retry_delay))
            self.mind.delay(behavior.index, agents, targets, until, is_retry=True)
            return
        earlier = self.mind.take_failures(behavior.index, agents, targets)
        grown = part.retry_delay * part.retry_growth ** np.minimum(earlier, _MOST_GROWTHS)
        seconds = np.minimum(grown, max(part.retry_limit, part.retry_delay))
        until = snapped(moments + in_ticks(seconds, self.playbook.tick_length))
        kept_for = self.playbook.length(part.retry_limit)
        self.mind.delay(behavior.index, agents, targets, until, is_retry=True, failures=earlier + 1, kept_for=kept_for)

    def fail(self, behavior: CompiledBehavior, agents: Array, targets: Array, reason: str, message: str = "") -> None:
        if not len(agents):
            return
        if self.observer:
            self.observer.behavior_fails(behavior, agents, targets, reason)
        self._end(behavior, agents, FAILED)
        self.mind.failure[behavior.index, agents] = FAILURES.index(reason)
        # A target that was only forgotten is worth another try the moment it is seen again.
        if reason != "target_gone":
            self._delay_retry(behavior, agents, targets)
        for agent, target in zip(agents.tolist(), targets.tolist(), strict=True):
            self.journal.add(
                "failed",
                agent,
                behavior=behavior.part.id,
                target=self.journal.id_of(target),
                reason=reason,
                message=message or FAILURE_TEXTS[reason],
            )
