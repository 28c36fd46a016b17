"""One tick of one step for all the agents who are on it, and the things that any step can do."""

from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array
from model.decision.formulas import EffectApplication
from model.decision.playbook import CompiledBehavior, CompiledStep
from model.decision.timing import capped, in_ticks, snapped
from model.formula.frame import Frame
from model.simulation.acting.intents import MoveIntents
from model.simulation.tick import Tick
from model.world.codebook import STATIONED


@dataclass(frozen=True)
class StepFailure:
    where: Array
    reason: str
    message: str


class StepRun:
    """One tick of one step, for the agents who are on it and think with the same view.

    A step's function in `steps.py` reads operands from it, and tells it who walks, turns, finishes or fails.

    Shapes:
        agents (slots), here (points), ticks_spent, shares, done, failed: (agents,). So has every `where`, a mask.
        at: indexes these agents' cells in any (behaviors, slots) array of the mind.
    """

    def __init__(
        self, tick: Tick, intents: MoveIntents, behavior: CompiledBehavior, step: CompiledStep, frame: Frame
    ) -> None:
        self.tick = tick
        self.frame = frame
        self.formulas = step.prepared.formulas
        self.intents = intents
        self.agents = frame.agents
        self.behavior = behavior.index
        self.at = (behavior.index, self.agents)
        self.here = tick.world.position[self.agents]
        self.ticks_spent = tick.number + 1 - tick.mind.step_started[self.at]
        """Counting this one."""
        self.shares = np.ones(len(self.agents))
        """The time that this tick stands for, in ticks. Over a timed step they add up to just its duration."""
        self.done = np.zeros(len(self.agents), bool)
        self.failed = np.zeros(len(self.agents), bool)
        self.failures: list[StepFailure] = []
        self.applications: list[EffectApplication] = []
        """Effects that the step itself has, which the world may still refuse."""
        self.cycles = tick.mind.cycle[self.at]

    @property
    def going(self) -> Array:
        return ~(self.done | self.failed)

    @property
    def reach(self) -> Array:
        return self.tick.world.reaches(self.agents)

    def stride(self, pace: float) -> Array:
        """How far each agent can walk in this tick on the ground where it stands, and at most a tile."""
        setup = self.tick.setup
        archetypes = self.tick.world.archetype[self.agents]
        lengths = self.tick.world.speeds(self.agents) * pace * setup.tick_length
        if setup.landscape is None:
            return np.asarray(lengths)
        lengths /= setup.landscape.effort(self.here, archetypes)
        return np.asarray(np.minimum(lengths, setup.landscape.truth.tile_size))

    def value(self, name: str) -> Array:
        """An operand as the agents believe it; unknown if the formula is empty."""
        return self.formulas[name].over(self.frame) if name in self.formulas else np.full(len(self.agents), np.nan)

    def place(self) -> Array:
        """The step's point. The step fails for agents who do not know it."""
        points = self.value("place")
        self.fail(np.isnan(points), "unknown_place")
        return points

    def finish(self, where: Array) -> None:
        self.done |= where & ~self.failed

    def finish_after(self, seconds: Array) -> None:
        """Never, for an unknown time."""
        is_timed = seconds > 0
        self.shares += np.where(is_timed & (self.ticks_spent == 1), self.tick.mind.lag[self.at], 0)
        is_up = self.time_is_up(self.going, seconds, self.ticks_spent)
        self.finish(is_up)
        self.shares = np.maximum(self.shares - np.where(is_timed & is_up, self.tick.mind.lag[self.at], 0), 0)

    def time_is_up(self, where: Array, seconds: Array | float, ticks: Array) -> Array:
        """Who has had that long, after so many ticks. It updates their lag, so the step must then end for them."""
        mind = self.tick.mind
        length = in_ticks(seconds, self.tick.setup.tick_length)
        lags = snapped(ticks + mind.lag[self.at] - length)
        is_up = where & (lags >= 0)
        is_timed = is_up & (length > 0)
        at = (self.behavior, self.agents[is_timed])
        mind.lag[at] = capped(lags[is_timed])
        mind.timer_ended[at] = self.tick.number
        return np.asarray(is_up)

    def fail(self, where: Array, reason: str, message: str = "") -> None:
        if not np.count_nonzero(where):
            return
        where = where & ~self.failed
        if where.any():
            self.failures.append(StepFailure(where, reason, message))
            self.failed |= where
            self.done &= ~where

    def turn(self, where: Array, headings: Array) -> None:
        self.intents.turn(self.agents[where], self.cycles[where], headings[where])

    def able_to_walk(self, where: Array, must_move: Array | bool = True) -> Array:
        """The step fails for those among them who are not out on the map."""
        where = where & self.going
        world = self.tick.world
        is_stationed = world.values[STATIONED][self.agents] == 1
        is_inside = world.outermost[self.agents] != NONE
        if not np.count_nonzero(is_stationed | is_inside):
            return where
        self.fail(where & is_stationed, "no_route", "It is stationed and must deploy first.")
        self.fail(where & is_inside & must_move, "no_route", "It is inside something, and must get out first.")
        return np.asarray(where & ~self.failed)
