"""Signs that a run is unwell: agents that get nowhere or dither, and behaviors and considerations that do nothing."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from model.decision.cycles import CycleResult
from model.inspection.relevance import Relevance
from model.inspection.setbacks import Setbacks, Streak, name_in
from model.records.timeline import BehaviorSpan
from model.schema.behaviors import Behavior
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.timeline_log import SpanTracker
from model.world.events import Event

DITHER_SECONDS = 1.5
_AGENTS_NAMED = 20
"""Among those whose behavior fails for the same reason."""


@dataclass(frozen=True)
class Diagnostic:
    kind: Literal["stuck", "retrying", "dithering", "never_won", "never_mattered"]
    message: str
    behavior: str
    consideration: str | None = None
    agent: str | None = None
    tick: int | None = None


class Diagnostics(TickObserver):
    """Observes a run, and then gives its `findings`."""

    def __init__(self) -> None:
        self._scored: dict[str, Behavior] = {}
        self._won: set[str] = set()
        self._mattered: set[tuple[str, str]] = set()
        self._spans = SpanTracker()
        self._recent: dict[str, deque[BehaviorSpan]] = defaultdict(lambda: deque(maxlen=4))
        self._dithers: Counter[frozenset[str]] = Counter()
        self._first_dithers: dict[frozenset[str], tuple[BehaviorSpan, BehaviorSpan, str]] = {}
        self._setbacks = Setbacks()
        self._cut_short: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        """By agent and behavior, the other behaviors that it has interrupted."""

    def cycle_decided(self, result: CycleResult) -> None:
        considered = result.archetype.cycles[result.cycle]
        self._scored.update(
            (each.part.id, each.part) for each in (*considered.solos, *considered.tandems, *considered.managed)
        )
        self._won.update(each.scores.behavior.part.id for each in result.tandems if each.fired.any())
        relevance = Relevance(result)
        for scores in (*result.solos, *result.managed, *(attempt.scores for attempt in result.tandems)):
            behavior = scores.behavior.part
            for place, each in enumerate(behavior.considerations):
                if (behavior.id, each.id) not in self._mattered and relevance.matters(scores, place):
                    self._mattered.add((behavior.id, each.id))

    def after_deciding(self, simulation: Simulation) -> None:
        behaviors = simulation.setup.project.behaviors
        world = simulation.state.world
        self._won.update(behaviors[index].id for index in np.flatnonzero(simulation.state.mind.running.any(axis=1)))
        for span in self._spans.changes(simulation):
            recent = self._recent[span.agent]
            if span.cut_short and span.behavior and recent and recent[-1].behavior not in (None, span.behavior):
                self._cut_short[span.agent, span.behavior][recent[-1].behavior or ""] += 1
            recent.append(span)
            if len(recent) == 4 and _dithers(list(recent), simulation.setup.playbook.ticks(DITHER_SECONDS)):
                pair = frozenset((span.behavior or "", recent[0].behavior or ""))
                self._dithers[pair] += 1
                if pair not in self._first_dithers:
                    self._first_dithers[pair] = (recent[0], recent[1], name_in(world, span.agent))
            if not span.exists:
                del self._recent[span.agent]

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self._setbacks.note(simulation, events)

    def findings(self, tick_length: float) -> list[Diagnostic]:
        return [*self._getting_nowhere(tick_length), *self._dithering(tick_length), *self._idle()]

    def _quoted(self, behavior: str) -> str:
        return f"“{self._scored[behavior].label() if behavior in self._scored else behavior}”"

    def _getting_nowhere(self, tick_length: float) -> Iterator[Diagnostic]:
        alike = defaultdict[tuple[str, str], list[Streak]](list)
        for streak in sorted(self._setbacks.streaks.values(), key=lambda each: (not each.is_stuck, each.first_tick)):
            alike[streak.attempt.behavior, streak.reason].append(streak)
        for streaks in alike.values():
            for count, streak in enumerate(streaks[:_AGENTS_NAMED], 1):
                message = self._streak_text(streak, tick_length)
                if count == _AGENTS_NAMED < len(streaks):
                    message += f" The same goes for {len(streaks) - count} more."
                yield Diagnostic(
                    kind="stuck" if streak.is_stuck else "retrying",
                    message=message,
                    behavior=streak.attempt.behavior,
                    agent=streak.attempt.agent,
                    tick=streak.first_tick,
                )

    def _streak_text(self, streak: Streak, tick_length: float) -> str:
        doing = self._quoted(streak.attempt.behavior)
        if streak.target_name:
            doing += f" on {streak.target_name}"
        when = f"{streak.first_tick * tick_length:.1f} s"
        if streak.is_stuck:
            again = f", and {streak.count} times in all" if streak.count > 1 else ""
            return f"{streak.agent_name} is {streak.reason} in {doing} at {when}{again}. {streak.message}"
        text = f"{streak.agent_name} retries {doing}, which fails {streak.count} times from {when}. {streak.message}"
        for victim, times in self._cut_short[streak.attempt.agent, streak.attempt.behavior].most_common(1):
            if times > 1:
                text += f" It keeps cutting {self._quoted(victim)} short."
        return text

    def _dithering(self, tick_length: float) -> Iterator[Diagnostic]:
        for pair, (first, second, who) in self._first_dithers.items():
            names = [self._quoted(span.behavior or "") for span in (first, second)]
            between = " and ".join(names) if len(pair) > 1 else f"two targets of {names[0]}"
            more = f", and it happens {self._dithers[pair]} times in all" if self._dithers[pair] > 1 else ""
            message = (
                f"{who} dithers between {between} at {second.tick * tick_length:.1f} s{more}. More momentum may help."
            )
            yield Diagnostic("dithering", message, first.behavior or "", None, first.agent, second.tick)

    def _idle(self) -> Iterator[Diagnostic]:
        for behavior in (each for each in self._scored.values() if each.enabled):
            if behavior.id not in self._won:
                yield Diagnostic(
                    "never_won",
                    f"“{behavior.label()}” never {'fired' if behavior.mode == 'tandem' else 'won'}.",
                    behavior.id,
                )
                continue
            for each in (each for each in behavior.considerations if (behavior.id, each.id) not in self._mattered):
                message = f"“{each.label()}” in “{behavior.label()}” never changed a decision."
                yield Diagnostic("never_mattered", message, behavior.id, each.id)


def _dithers(spans: list[BehaviorSpan], brief: int) -> bool:
    """A, B, A, B, where each cut the one before short, and the middle two were brief."""
    first, second, third, fourth = ((each.behavior, each.target) for each in spans)
    is_hasty = (
        all(each.cut_short and each.behavior for each in spans[1:]) and spans[3].tick - spans[1].tick <= 2 * brief
    )
    return is_hasty and (first, second) == (third, fourth)
