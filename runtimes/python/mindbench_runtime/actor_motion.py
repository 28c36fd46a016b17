"""How each agent means to walk and turn on this tick. The game is told once the tick's effects have been applied."""

import cmath
import math
from dataclasses import dataclass

from .actor_state import Run, Stage, as_point
from .hooks import Walk
from .names import FAILURES, NAN, NONE, POSITION
from .state import Subject

_WANDER_TRIES = 20


@dataclass(slots=True)
class _Intent:
    """An agent has one movement. The fixed cycle outranks the update cycle; otherwise the first walk wins."""

    cycle: int = NONE
    run: Run | None = None
    """None unless it walks."""
    step: int = 0
    goal: complex = NAN
    within: float = 0.0
    speed: float = 0.0
    threat: complex = NAN
    route: str | None = None
    heading: float | None = None


def heading_of(offset: complex) -> float:
    return math.degrees(cmath.phase(offset))


class Motion:
    """One tick's walks and turns."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._intents: dict[Subject, _Intent] = {}

    def walk(
        self, run: Run, goal: complex, within: float, speed: float, threat: complex = NAN, route: str | None = None
    ) -> None:
        agent = run.agent
        cycle = agent.doing(run.behavior.index).cycle
        if cycle > self._intents.get(agent, _Intent()).cycle:
            self._intents[agent] = _Intent(cycle, run, run.step, goal, within, speed, threat, route)

    def turn(self, run: Run, heading: float) -> None:
        intent = self._intents.setdefault(run.agent, _Intent())
        if run.agent.doing(run.behavior.index).cycle >= intent.cycle and heading == heading:
            intent.heading = (heading + 180) % 360 - 180

    def carry_out(self) -> None:
        hooks = self._stage.hooks
        for agent, role in self._stage.roles_in_order():
            intent = self._intents.get(agent)
            was_walking = role.was_walking
            role.was_walking = bool(intent and intent.run)
            if not agent.exists:
                continue
            if intent and intent.run and hooks.walk:
                self._heed(hooks.walk(self._walk_of(agent, intent)), intent, intent.run)
            elif was_walking and hooks.stop:
                hooks.stop(agent.id)
            if intent and intent.heading is not None and agent.exists and hooks.face:
                hooks.face(agent.id, intent.heading)

    def _walk_of(self, agent: Subject, intent: _Intent) -> Walk:
        start = agent.values[POSITION]
        offset = intent.goal - start
        stride = intent.speed * self._stage.state.tick_length
        length = min(stride, max(abs(offset) - intent.within, 0.0))
        return Walk(
            agent=agent.id,
            start=as_point(start),
            goal=as_point(intent.goal),
            within=intent.within,
            speed=intent.speed,
            stride=stride,
            straight=as_point(start + offset / abs(offset) * length if offset else start),
            heading=heading_of(offset),
            threat=as_point(intent.threat) if intent.threat == intent.threat else None,
        )

    def _heed(self, answer: str | None, intent: _Intent, run: Run) -> None:
        if answer is not None and answer not in ("arrived", *FAILURES[1:]):
            raise ValueError(f"The hook 'walk' answered {answer!r}, which is not None, 'arrived' or a failure.")
        if answer is None or run.step != intent.step or not run.agent.doing(run.behavior.index).running:
            return
        if answer == "arrived":
            run.is_settled = True
            return
        if run.behavior.steps[run.step].kind == "wander" and answer in ("no_route", "stuck"):
            # It picks another spot.
            run.aim = NAN
            run.tally += answer == "no_route"
            if run.tally < _WANDER_TRIES:
                return
        if intent.route is not None and answer != "refused":
            # A point that it failed to get to is left out of this round, or the patrol would fail there for ever.
            self._stage.role(run.agent).next_points[intent.route] += 1
        self._stage.end(run.agent, run.behavior, answer)
