"""One tick as plain data, which a window can draw while the run moves on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from model.arrays import Array
from model.records.agents import HeldKey, Progress, RosterLine
from model.records.beliefs import ComparedBelief
from model.records.contexts import Context, Decision
from model.records.decisions import DecisionRecord
from model.records.event_search import KeptEvents
from model.records.hits import Fall, Hit, hits_since
from model.records.outcomes import Ending, Side
from model.records.plans import PlanStatus
from model.records.questions import Answer, MoveTrialResult
from model.records.run import RunInfo
from model.records.timeline import Timeline
from model.records.values import Graph, Inspected
from model.schema.behaviors import Behavior
from model.schema.properties import NumberProperty
from model.wording.names import Names
from model.world.events import Event
from model.world.ground import Ground
from model.world.looks import Look

_REFUSAL_SECONDS = 2.0
HIT_SECONDS = 0.9

Shares: TypeAlias = tuple[float | None, ...]
"""How full each of a snapshot's bars is, from 0 to 1. None where an entity has no such bar, or it is not known."""


@dataclass(frozen=True, slots=True)
class Marker:
    """An entity or a headquarters, as a map draws it."""

    id: str
    name: str
    position: complex
    look: Look
    heading: float | None = None
    """Only agents have one."""
    behavior: Behavior | None = None
    badge: str = ""
    """The letters that stand for its behavior."""
    target: str | None = None
    intent: complex | None = None
    """Where the agent believes its target to be."""
    speech: str = ""
    stalled: bool = False
    stationed: bool = False
    carries: float = 0.0
    sight: Array | None = None
    """The outline of what it can see."""
    container: str | None = None
    amount: float = 1
    holds: bool = False
    has_room: bool = False
    closed: bool = False
    is_zone: bool = False
    is_flare: bool = False
    bars: Shares = ()

    @property
    def title(self) -> str:
        return self.name if self.amount == 1 else f"{self.name} ×{self.amount:.0f}"


@dataclass(frozen=True)
class Contact:
    """Something that a knower believes to be somewhere."""

    belief: ComparedBelief
    marker: Marker
    """The subject as it truly is, or last was."""
    bars: Shares = ()
    """As they are believed."""


@dataclass(frozen=True)
class AgentView:
    """The world as one agent or headquarters has it."""

    id: str
    name: str
    omniscient: bool
    own: Marker | None
    beliefs: list[ComparedBelief]
    contacts: list[Contact]
    ground: Ground | None
    tile_confidence: Array | None
    """(rows, columns). None if it has the true terrain."""

    @property
    def is_agent(self) -> bool:
        return self.own is not None


@dataclass(frozen=True)
class Snapshot:
    """One tick of a run. It holds no function and no part of the engine, so anything can be its source.

    The second group of fields is about the watched knower, and is empty if there is none.
    """

    run: RunInfo
    tick: int
    reached: int
    """The farthest tick that has been played."""
    names: Names
    markers: list[Marker]
    headquarters: list[Marker] = field(default_factory=list)
    knowers: list[tuple[str, str]] = field(default_factory=list)
    """The id and the name of each agent and headquarters."""
    roster: list[RosterLine] = field(default_factory=list)
    plans: list[PlanStatus] = field(default_factory=list)
    """Of the watched knower first, then of its faction, then of those in trouble and of the rest."""
    events: list[Event] = field(default_factory=list)
    """The latest, oldest first."""
    kept_events: KeptEvents = field(default_factory=KeptEvents)
    talk: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sides: list[Side] = field(default_factory=list)
    ending: Ending | None = None
    """Set on the tick on which an outcome ended the run. There is no later one."""
    timeline: Timeline | None = None
    trial_result: MoveTrialResult | None = None
    bars: list[NumberProperty] = field(default_factory=list)
    """The properties that are shown over heads."""
    falls: list[Fall] = field(default_factory=list)
    """The latest, oldest first."""
    inspected: Inspected | None = None
    graph: Graph | None = None
    second_view: AgentView | None = None
    is_at_rest: bool = True
    """False on the way to another tick, when what is slow to work out is left out."""

    agent_view: AgentView | None = None
    records: list[DecisionRecord] = field(default_factory=list)
    """Its latest decision in the update cycle, which may be from an earlier tick, then this tick's in the fixed."""
    why_no_records: str = ""
    """For an agent whose decision a game did not send, or that cannot be scored."""
    keys: list[HeldKey] = field(default_factory=list)
    progress: list[Progress] = field(default_factory=list)
    answer: Answer | None = None

    @property
    def watched(self) -> str | None:
        return self.agent_view.id if self.agent_view else None

    @property
    def watches_agent(self) -> bool:
        return self.agent_view is not None and self.agent_view.is_agent

    @cached_property
    def decisions(self) -> list[Decision]:
        return [Decision(record, self.run.project) for record in self.records]

    @property
    def update_decision(self) -> Decision | None:
        return next((each for each in self.decisions if each.record.cycle == "update"), None)

    @property
    def contexts(self) -> list[Context]:
        return [context for decision in self.decisions for context in decision.contexts]

    @cached_property
    def asked_context(self) -> Context | None:
        """The one that the answer is about."""
        if self.answer is None or self.answer.target is None:
            return None
        found = (each.context(self.answer.behavior, self.answer.target) for each in self.decisions)
        return next(filter(None, found), None)

    @property
    def main_property(self) -> str | None:
        """That of the first bar."""
        return self.bars[0].id if self.bars else None

    @cached_property
    def hits(self) -> list[Hit]:
        """Those that are fresh, newest first."""
        return hits_since(self.events, self.tick - max(1, HIT_SECONDS / self.run.tick_length), self.main_property)

    @cached_property
    def refusals(self) -> dict[str | None, Event]:
        """Each entity's latest refusal, while it is fresh."""
        since = self.tick - max(1, _REFUSAL_SECONDS / self.run.tick_length)
        return {event.entity: event for event in self.events if event.kind == "refused" and event.tick >= since}
