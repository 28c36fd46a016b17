"""A run as lanes, marks and score lines, and the first decision in which two runs differ."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from model.arrays import Array
from model.wording.names import Names
from model.world.events import Event

_Doing: TypeAlias = tuple[str | None, str | None, bool]
"""A behavior, its target, and whether the agent exists."""


class BehaviorSpan(NamedTuple):
    """From this tick on, an agent is doing this. A reflex counts for as long as it runs."""

    tick: int
    agent: str
    behavior: str | None
    target: str | None
    exists: bool = True
    cut_short: bool = False
    """Whether what it did before was still running."""


@dataclass(frozen=True)
class ScoreLines:
    ticks: Array
    scores: dict[str, Array]
    """By behavior: its best eligible score at each of those ticks; unknown where it was not scored."""


@dataclass(frozen=True)
class Timeline:
    """The lists are shared with later timelines of the run, and may have grown. Only so many of each belong to this."""

    spans: list[BehaviorSpan]
    span_count: int
    marks: list[Event]
    mark_count: int
    reached: int
    names: Names
    score_lines: ScoreLines | None = None


@dataclass(frozen=True)
class Difference:
    tick: int
    agent: str
    text: str


def first_difference(baseline: Timeline, other: Timeline) -> Difference | None:
    """Within the ticks that both have reached."""
    tick = _parting_tick(baseline, other)
    if tick is None or tick > min(baseline.reached, other.reached):
        return None
    then = _doings_at(baseline, tick)
    now = _doings_at(other, tick)
    agent = next((agent for agent in {**now, **then} if then.get(agent) != now.get(agent)), None)
    if agent is None:
        return None
    was = _doing_text(baseline.names, agent, then.get(agent))
    does = _doing_text(other.names, agent, now.get(agent))
    name = (other if agent in now else baseline).names.subject(agent)
    return Difference(tick, agent, f"{name}: {does}, in place of {was}")


def _doing(span: BehaviorSpan) -> _Doing:
    return span.behavior, span.target, span.exists


def _parting_tick(first: Timeline, second: Timeline) -> int | None:
    for one, other in zip_longest(first.spans[: first.span_count], second.spans[: second.span_count]):
        if one is None or other is None:
            return (one or other).tick
        if (one.tick, one.agent, _doing(one)) != (other.tick, other.agent, _doing(other)):
            return min(one.tick, other.tick)
    return None


def _doings_at(timeline: Timeline, tick: int) -> dict[str, _Doing]:
    return {span.agent: _doing(span) for span in timeline.spans[: timeline.span_count] if span.tick <= tick}


def _doing_text(names: Names, agent: str, doing: _Doing | None) -> str:
    behavior, target, exists = doing or (None, None, False)
    if not exists:
        return "not existing"
    if behavior is None:
        return "nothing"
    return names.choice(agent, behavior, target)
