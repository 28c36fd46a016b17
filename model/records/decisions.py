"""One agent's whole decision as plain data. It names everything by id, and survives JSON."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal, TypeAlias

from pydantic import TypeAdapter

from model.records.beliefs import ComparedBelief
from model.schema.behaviors import Cycle

Role: TypeAlias = Literal["solo", "tandem", "child"]
"""Solos compete, tandems fire beside them, and a child is started by its goal."""
VetoKind: TypeAlias = Literal["lock", "disabled", "cooldown", "retry", "reserved", "threshold", "busy", "rank", "limit"]
SOFT_VETOES: frozenset[VetoKind] = frozenset({"threshold", "rank"})
"""Those that another score can lift."""


@dataclass(frozen=True, slots=True)
class Choice:
    behavior: str
    target: str


@dataclass(frozen=True, slots=True)
class ConsiderationRecord:
    """From input to factor, with an entry for each target. None stands for a number that is not finite."""

    consideration: str
    raw: list[float | None]
    normalized: list[float | None]
    response: list[float]
    compensated: list[float]
    used_fallback: list[bool]


@dataclass(frozen=True, slots=True)
class VetoRecord:
    """One reason for ruling out, with an entry for each target."""

    kind: VetoKind
    applies: list[bool]
    lock: str | None = None
    until: list[int | None] | None = None
    """For a cooldown or a retry delay, the tick on which it ends."""


@dataclass(frozen=True, slots=True)
class BehaviorRecord:
    """One behavior against every target that the agent knew of, which may be none.

    A crowd has thousands of contexts, so each number is a list with an entry for each target, and not each target a
    record. A score is (weight + attraction) × momentum × the compensated responses.
    """

    behavior: str
    role: Role
    weight: float
    rank: int
    targets: list[str]
    """Entities, or places with ids such as "@9.5,4"."""
    score: list[float]
    attraction: list[float]
    momentum: list[float]
    is_running: list[bool]
    considerations: list[ConsiderationRecord]
    vetoes: list[VetoRecord]
    """Every lock is here, open or not. The others are here only if they rule some target out."""
    won_on: str | None = None
    """The target on which a solo won, or a tandem fired."""
    wave: int | None = None
    """The wave in which a tandem fired."""


@dataclass(frozen=True, slots=True)
class Hindsight:
    """What an agent would have chosen had it known the truth, where that, or the place that it goes to, differs."""

    winner: Choice | None
    beliefs: list[ComparedBelief]
    """The mistaken or missing beliefs that the two choices depend on, the weightiest first."""
    place: list[float] | None = None
    """Where it would have gone, if it would have chosen the same."""


@dataclass(frozen=True, slots=True)
class DecisionRecord:
    """What one agent made of one cycle on one tick. `model.records.contexts` reads it beside the project."""

    agent: str
    archetype: str
    tick: int
    cycle: Cycle
    behaviors: list[BehaviorRecord]
    """Solos in the order that breaks ties, then tandems, then the children of goals."""
    names: dict[str, str] = field(default_factory=dict)
    """What the agent and the entities among its targets were called. A spawned entity's name is in no project."""
    hindsight: Hindsight | None = None

    @property
    def winner(self) -> Choice | None:
        """None for a stall."""
        for each in self.behaviors:
            if each.role == "solo" and each.won_on is not None:
                return Choice(each.behavior, each.won_on)
        return None

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode("utf-8")

    @staticmethod
    def from_json(text: str | bytes) -> "DecisionRecord":
        """Raises pydantic's ValidationError for what is no record."""
        return _adapter().validate_json(text)


@cache
def _adapter() -> TypeAdapter[DecisionRecord]:
    return TypeAdapter(DecisionRecord)
