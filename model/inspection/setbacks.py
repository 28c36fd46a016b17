"""Agents that get nowhere: those that are stuck, and those that fail in the same way again and again."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from model.decision.mind import COMPLETED
from model.simulation.engine import Simulation
from model.wording.names import shown_name
from model.world.entities import World
from model.world.events import Event

STUCK_REASONS = ("stuck", "cornered")
RETRIES_WORTH_TELLING = 3


def name_in(world: World, target_id: str) -> str:
    """Of an entity or a place, as the window has it."""
    return shown_name(target_id, world.target_name(world.target_called(target_id)))


class Attempt(NamedTuple):
    """What an agent tried, by ids."""

    agent: str
    behavior: str
    target: str | None


@dataclass
class Streak:
    """Failures of one attempt for one reason, with no success between them."""

    attempt: Attempt
    reason: str
    message: str
    agent_name: str
    target_name: str | None
    """None if the agent is its own target."""
    first_tick: int
    count: int = 0

    @property
    def is_stuck(self) -> bool:
        return self.reason in STUCK_REASONS


class Setbacks:
    """Follows the failures of a run. For each agent, behavior and reason it keeps the first streak worth telling of."""

    def __init__(self) -> None:
        self.streaks: dict[tuple[str, str, str], Streak] = {}
        self._open: dict[Attempt, dict[str, Streak]] = {}
        self._open_by_behavior: Counter[str] = Counter()

    def note(self, simulation: Simulation, events: list[Event]) -> None:
        """At the end of a tick."""
        # A target that is gone is not tried again.
        failures = [each for each in events if each.kind == "failed" and each.details["reason"] != "target_gone"]
        if self._open:
            for attempt in _successes(simulation, events, self._open_by_behavior) - set(map(_attempt_of, failures)):
                if self._open.pop(attempt, None):
                    self._open_by_behavior[attempt.behavior] -= 1
        for event in failures:
            self._count(simulation, event)

    def _count(self, simulation: Simulation, event: Event) -> None:
        world = simulation.state.world
        attempt = _attempt_of(event)
        reason = event.details["reason"]
        if attempt not in self._open:
            self._open[attempt] = {}
            self._open_by_behavior[attempt.behavior] += 1
        by_reason = self._open[attempt]
        if reason not in by_reason:
            is_on_another = attempt.target not in (None, attempt.agent)
            by_reason[reason] = Streak(
                attempt=attempt,
                reason=reason,
                message=event.details["message"],
                agent_name=name_in(world, attempt.agent),
                target_name=name_in(world, attempt.target or "") if is_on_another else None,
                first_tick=event.tick,
            )
        streak = by_reason[reason]
        streak.count += 1
        if streak.is_stuck or streak.count >= RETRIES_WORTH_TELLING:
            self.streaks.setdefault((attempt.agent, attempt.behavior, reason), streak)


def _attempt_of(event: Event) -> Attempt:
    return Attempt(event.entity or "", event.details["behavior"], event.details["target"])


def _successes(simulation: Simulation, events: list[Event], behaviors: Counter[str]) -> set[Attempt]:
    """What fired on this tick, and what completed among some behaviors."""
    mind = simulation.state.mind
    id_of = simulation.tick.journal.id_of
    found = {_attempt_of(each) for each in events if each.kind == "fired"}
    ended = mind.last_ran == simulation.state.tick
    # A goal may have started again already, but only completing clears the last failure.
    completed = ended & (mind.failure == 0) & ((mind.outcome == COMPLETED) | mind.running)
    for index in completed.any(axis=1).nonzero()[0].tolist():
        behavior = simulation.setup.project.behaviors[index].id
        if behaviors[behavior]:
            for agent in completed[index].nonzero()[0].tolist():
                found.add(Attempt(id_of(agent) or "", behavior, id_of(int(mind.target[index, agent]))))
    return found
