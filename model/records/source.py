"""The run source: whatever Simulate shows. It is asked for a view of a tick, and answers with a snapshot."""

from dataclasses import dataclass
from typing import Protocol

from model.records.decisions import DecisionRecord
from model.records.questions import MoveTrial, Question
from model.records.run import Change
from model.records.snapshot import Snapshot
from model.records.values import GraphRequest
from model.schema.project import Project
from model.schema.situations import Situation


@dataclass(frozen=True)
class Abilities:
    """What a source can do. The window disables the rest."""

    can_seek: bool
    """Whether it can go to any tick, and not only onward."""
    can_be_edited: bool
    """Whether it takes changes made by hand, edits to the project and another seed."""
    tells_truth: bool
    """Whether it knows the true world, and so which beliefs are wrong."""
    why_not_editable: str = "This needs a simulation."

    @property
    def edit_refusal(self) -> str:
        """Empty if it can be edited."""
        return "" if self.can_be_edited else self.why_not_editable


@dataclass(frozen=True, eq=False)
class ViewRequest:
    project: Project | None = None
    """As it is now. A run that began with another is revised, if it can be edited."""
    tick: int = 0
    watched: str | None = None
    """The agent or headquarters that the panels are about. None is the first agent."""
    selected: str | None = None
    """A thing for the inspector to show, in place of the watched knower."""
    graph: GraphRequest | None = None
    second: str | None = None
    """Another, whose beliefs are shown in place of the truth."""
    trial: MoveTrial | None = None
    question: Question | None = None
    changes: tuple[Change, ...] = ()
    is_playing: bool = False


@dataclass(frozen=True)
class Reply:
    snapshot: Snapshot
    held_back: str = ""
    """Why the project's latest edits are not in the run, if they are not."""
    refusal: str = ""
    """Why a change was not made."""
    pause: str = ""
    """The breakpoint that was hit."""
    is_nearest: bool = False
    """Whether the run has no such tick as was asked for, and this is its first or its last."""
    has_more: bool = False
    """Whether asking again would fill in more of the same tick."""


class RunSource(Protocol):
    @property
    def abilities(self) -> Abilities: ...

    def serve(self, request: ViewRequest) -> Reply:
        """Called off the interface thread, one request at a time.

        It may answer with a tick on the way to the one that was asked for, and is then asked again.
        """

    def situation_of(self, decision: DecisionRecord) -> Situation:
        """The moment of a decision that it has shown. It is called between requests, and may raise MindbenchError."""

    def restarted(self) -> "RunSource":
        """A source of the same run, with nothing played and nothing done by hand."""
