"""One tick of one step of one agent, and the things that any step can do."""

from typing import Any

from .actor_deeds import Deed
from .actor_motion import Motion
from .actor_state import Run, Stage
from .frame import Frame
from .names import CONTAINER, NAN, NONE, POSITION, RADIUS, STATIONED
from .state import Subject
from .timing import capped, snapped

SLACK = 1e-6


class Stepping:
    """A step's function in `actor_steps` reads operands from it, and tells it to walk, finish or fail.

    ticks_spent: counting this one.
    share: the time that this tick stands for, in ticks. Over a timed step they add up to just its duration.
    deed: an effect that the step itself has when it is done, which the world may still refuse.
    """

    def __init__(self, stage: Stage, motion: Motion, run: Run) -> None:
        self.stage = stage
        self.motion = motion
        self.run = run
        self.agent = run.agent
        self.step = run.behavior.steps[run.step]
        self.settings = self.step.settings
        self.frame = Frame(stage.state, run.agent, run.target)
        self.here: complex = run.agent.values[POSITION]
        self.ticks_spent = stage.state.tick + 1 - run.step_started
        self.share = 1.0
        self.is_done = False
        self.failure: str | None = None
        self.deed: Deed | None = None

    @property
    def is_going(self) -> bool:
        return not (self.is_done or self.failure)

    @property
    def reach(self) -> float:
        return self.agent.archetype.reach if self.agent.archetype else 0.0

    @property
    def arms_length(self) -> float:
        return float(self.reach + self.agent.values[RADIUS])

    @property
    def speed(self) -> float:
        archetype = self.agent.archetype
        return float(self.stage.script.speeds[archetype.id] * self.settings["pace"]) if archetype else 0.0

    @property
    def stride(self) -> float:
        return self.speed * self.stage.state.tick_length

    @property
    def is_inside(self) -> bool:
        return bool(self.agent.values[CONTAINER] != NONE)

    def value(self, name: str, if_unknown: float = NAN) -> Any:
        """An operand as the agent believes it. An empty formula is unknown."""
        cell = self.step.operands[name].run(self.frame) if name in self.step.operands else NAN
        return cell if cell == cell else if_unknown

    def place(self) -> complex:
        """The step's point. The step fails if the agent does not know it."""
        point: complex = self.value("place")
        if point != point:
            self.fail("unknown_place")
        return point

    def finish(self) -> None:
        self.is_done = not self.failure

    def finish_with(self, kind: str, recipient: Subject, operands: dict[str, Any]) -> None:
        run = self.run
        rank = self.stage.script.ranks[id(self.settings)]
        self.deed = Deed(kind, self.agent, recipient, operands, self.settings, run.behavior, run.target, rank)
        self.finish()

    def fail(self, reason: str) -> None:
        self.failure = self.failure or reason
        self.is_done = False

    def finish_after(self, seconds: float) -> None:
        """Never, for an unknown time."""
        if seconds > 0 and self.ticks_spent == 1:
            self.share += self.run.lag
        if self.is_going and self.time_is_up(seconds, self.ticks_spent):
            self.finish()
            if seconds > 0:
                self.share = max(self.share - self.run.lag, 0.0)

    def time_is_up(self, seconds: float, ticks: int) -> bool:
        """Whether it has had that long, after so many ticks. If so its lag is updated, and the step must end."""
        length = self.stage.state.length(seconds)
        lag = snapped(ticks + self.run.lag - length)
        if lag >= 0 and length > 0:
            self.run.lag = capped(lag)
            self.run.timer_ended = self.stage.state.tick
        return lag >= 0

    def can_walk(self, must_move: bool = True) -> bool:
        """The step fails for one who is not out on the map."""
        if not self.is_going:
            return False
        if self.agent.values[STATIONED] == 1 or (self.is_inside and must_move):
            self.fail("no_route")
        elif self.here != self.here:
            raise ValueError(f"'{self.agent.id}' cannot walk, because it has no position. Set one.")
        return self.is_going

    def is_hidden(self, point: complex, frame: Frame | None = None) -> bool:
        """Behind a wall, if the game can tell."""
        if not self.stage.game_has_walls:
            return False
        return bool((frame or self.frame).ask("line_of_sight", "boolean", self.here, point) == 0)

    def approach(self, goal: complex, within: float, route: str | None = None) -> bool:
        """Whether it is near enough to a goal, and in sight of it. If not, it walks on."""
        is_near = abs(goal - self.here) <= within + SLACK
        if not self.can_walk(must_move=not is_near):
            return False
        if is_near and not self.is_hidden(goal):
            return True
        self.motion.walk(self.run, goal, 0.0 if is_near else within, self.speed, route=route)
        return False

    def go_to_point(self, goal: complex, within: float, route: str | None = None) -> bool:
        """A point in a wall or under someone else is reached by getting as near as the game allows."""
        is_settled = self.run.is_settled
        self.run.is_settled = False
        return self.is_going and (is_settled or self.approach(goal, within, route))
