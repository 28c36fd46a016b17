"""What a designer asks of a run, and the answers: why not this behavior, and would this move be allowed."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from model.schema.constraints import Way

CheckStatus: TypeAlias = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Question:
    """Why did the agent not choose this?"""

    behavior: str
    target: str | None = None
    """None for whichever came closest."""


@dataclass(frozen=True)
class Flip:
    """A change to one number that makes a context win."""

    consideration: str | None
    """None for the weight."""
    now: float
    value: float
    """With this it wins. It has been confirmed by deciding again."""
    text: str


@dataclass(frozen=True)
class Answer:
    behavior: str
    reasons: list[str]
    target: str | None = None
    """That of the context which the reasons are about, if the behavior had one."""
    flips: list[Flip] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)
    """The behavior's values that are tied, shared or overridden, each with where it comes from."""

    @property
    def sentences(self) -> list[str]:
        return [*self.reasons, *(flip.text for flip in self.flips), *self.origins]


@dataclass(frozen=True)
class MoveTrial:
    """A move to be checked and not made. The destination is an entity, or a point in the open world."""

    mover: str | None
    thing: str
    destination: str | complex
    amount: float | None = None
    way: Way = "actor"
    on_beliefs: bool = False
    spot: complex | None = None
    """A point within a destination that has room."""


@dataclass(frozen=True)
class CheckLine:
    """One condition of a check, with the values that decided it."""

    text: str
    status: CheckStatus
    values: str = ""


@dataclass(frozen=True)
class CheckResult:
    check: str
    status: CheckStatus
    lines: list[CheckLine]


@dataclass(frozen=True)
class MoveTrialResult:
    chain: str
    checks: list[CheckResult]
    refusal: tuple[str, str] | None
    """The first check that failed, and its message."""
    warnings: list[str]
