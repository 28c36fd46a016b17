"""What passes between a runtime and its game: the game's answers, and the runtime's effects, events and scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Effect(NamedTuple):
    """One change for the game to make, to one recipient."""

    kind: str
    actor: str
    recipient: str
    operands: Mapping[str, Any]
    settings: Mapping[str, Any]
    """The effect as the config has it, for its plain fields such as `property` or `key`."""


class Game:
    """What the runtime asks of the game. Subclass it, and add a method for each query that the config lists.

    Each takes the agent, `truly`, and then its points as (x, y). Answer for the true map if `truly`, and else for the
    map as the agent knows it. None means unknown.

        line_of_sight(start, end) -> bool       path_length(start, end) -> float      can_stand(point) -> bool
        terrain_at(point) -> id, "" for none    height_at(point) -> float             explored() -> float
        nearest_unexplored(point) -> point      time_unseen(point) -> seconds

    For behaviors that are aimed at places, it needs `can_stand`, or this, whose None asks for the usual grid or rings:

        candidate_places(behavior, centre, settings) -> points
    """

    def apply(self, effects: Sequence[Effect]) -> None:
        """Carry out effects of a phase or a request, and tell the runtime what changed, before returning."""
        raise NotImplementedError(f"The game must define apply(), to carry out '{effects[0].kind}'.")


class Event(NamedTuple):
    """Something that happened during `think`."""

    kind: str
    """started, stopped, fired, stalled, emergency, phase, recovered, resigned or answered."""
    agent: str
    name: str | None = None
    """The behavior, detector, phase, handler or request."""
    target: str | None = None
    detail: str | None = None
    """The cycle of a start or a firing, the outcome of a stop, the handler of an emergency, or an answer."""


class Reading(NamedTuple):
    """One consideration's way from its input to its share of the score."""

    raw: float
    normalized: float
    response: float
    compensated: float


@dataclass(slots=True)
class Context:
    """A behavior and a target, as scored."""

    agent: str
    cycle: str
    behavior: str
    target: str
    score: float
    is_running: bool
    blocked_by: list[str]
    """Any of disabled, cooldown, retry, reserved, lock, threshold, busy, rank and limit. It is eligible with none."""
    considerations: list[Reading] = field(default_factory=list)


class Decision(NamedTuple):
    """An agent's last thought: its tick, the solo that it was left with, and the contexts of both its cycles."""

    tick: int
    behavior: str | None
    target: str | None
    contexts: list[Context]
