"""What an actor asks of its game: all that only a game can do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float]


class Walk(NamedTuple):
    """One tick of an agent's way to a goal. The actor judges when it has arrived."""

    agent: str
    start: Point
    goal: Point
    within: float
    """It need get no nearer to the goal than this."""
    speed: float
    """In metres a second, with the step's pace."""
    stride: float
    """How far that speed takes it in one tick."""
    straight: Point
    """Where it is after this tick, if nothing is in its way."""
    heading: float
    """From the start to the goal, in degrees from +x toward +y."""
    threat: Point | None
    """What it is getting away from. The goal then lies straight away, and any other place as far off will do."""


class Line(NamedTuple):
    """Something said."""

    speaker: str
    text: str
    to: str | None = None
    """None for the step Say. A chat is to everyone, allies or recipient."""
    listener: str | None = None


class Spawn(NamedTuple):
    """A new entity, which the runtime already has."""

    entity: str
    type: str
    position: Point
    maker: str
    carries: float | None = None
    """How far away a noise or a flare can be noticed."""


class Move(NamedTuple):
    """A move that is allowed: into a destination or, with none, to a point in the open."""

    thing: str
    destination: str | None
    point: Point | None
    amount: float


@dataclass(frozen=True)
class Hooks:
    """A game gives those that its config needs. `stop`, `changed` and `failed` are never needed."""

    walk: Callable[[Walk], str | None] | None = None
    """Moves the agent, and sets its position and heading. It may answer "arrived", or a failure such as "no_route"."""
    stop: Callable[[str], object] | None = None
    """An agent that walked on the last tick does not on this one."""
    face: Callable[[str, float], object] | None = None
    """Turns an agent to a heading in degrees, and sets that."""
    route: Callable[[str], Sequence[Sequence[float]] | None] | None = None
    """The points of the route with this name."""
    say: Callable[[Line], object] | None = None
    spawn: Callable[[Spawn], object] | None = None
    destroy: Callable[[str], object] | None = None
    """An entity was destroyed, or a noise or a flare has run out. The runtime has removed it."""
    move: Callable[[Move], str | None] | None = None
    """Sets the thing's container, position and amount. If it joins a stack or is split off, answers with that one."""
    station: Callable[[str, bool], object] | None = None
    """An agent has left the map for its headquarters (True), or has entered it at its new position (False)."""
    changed: Callable[[str, str], object] | None = None
    """An effect or drift has changed this subject's value of this field."""
    failed: Callable[[str, str, str], object] | None = None
    """With the agent, the behavior and the reason, when a step or an effect fails."""
