"""Expectations: what must be chosen, hold or happen in a run of a scenario."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from model.formula import tree as t
from model.schema.base import Item, Number, Point, Whole, field, length, share

MAX_SEED = 2**31 - 1
EventKind: TypeAlias = Literal[
    "chose", "began", "fired", "stalled", "failed", "said", "missed", "forgot", "radioed", "received", "briefed",
    "debriefed", "spawned", "destroyed", "noise", "flare", "moved", "refused", "stance", "asked", "answered", "tribute",
    "emergency", "phase", "recovered", "resigned", "warning", "changed_faction", "changed", "outcome", "unlucky",
]  # fmt: skip
_SEEDS = "Seeds"
_PLACE = "At a place"


def _time(default: float | None, title: str, description: str, **options: Any) -> Any:
    return field(default, title, description, unit="s", ge=0, le=1e6, **options)


def _member(title: str) -> Any:
    return field(None, title, "Which one of a group, from 1.", ge=1, le=20_000, unset="Any", section="In a group")


class BaseExpectation(Item):
    kind: str
    seeds: Whole = field(
        1, "Seeds", "How many runs to try it in, on one seed after another.", ge=1, le=10_000, section=_SEEDS
    )
    share: Number = share(1.0, "In at least", "The share of those runs in which it must hold, 0 to 1.", section=_SEEDS)
    first_seed: Whole | None = field(
        None, "First seed", "Where the seeds start.", ge=0, le=MAX_SEED, unset="The scenario's", section=_SEEDS
    )


class Chooses(BaseExpectation):
    noun = "A choice at a time"
    kind: Literal["chooses"] = "chooses"
    time: Number = _time(0.0, "At", "The moment at which it must be doing this.")
    agent: str = field("", "Agent", "Who decides.", refers_to="entities")
    behavior: str = field("", "Chooses", "What must be running, or must fire.", refers_to="behaviors")
    target: str | None = field(None, "On", "Its target.", refers_to="entities", unset="Any target")
    place: Point | None = field(
        None, "Place", "For a behavior that is aimed at places.", unit="m", unset="Any place", section=_PLACE, since=2
    )
    within: Number = length(
        0.5, "Within", "How far from there the chosen place may be.", needs="place", section=_PLACE, since=2
    )
    member: Whole | None = _member("Agent's number")
    target_member: Whole | None = _member("Target's number")

    def errors(self) -> list[tuple[str, str]]:
        return [("place", "Expect a target or a place, not both.")] if self.place and self.target else []


class Spanned(BaseExpectation):
    mode: Literal["eventually", "always", "never"] = field(
        "eventually", "Expect it", "On some tick of the span, on every one, or on none."
    )
    start: Number = _time(0.0, "From", "The start of the span.")
    end: Number | None = _time(None, "Until", "The end of the span.", unset="The end")

    def errors(self) -> list[tuple[str, str]]:
        return [("end", "The span ends before it starts.")] if self.end is not None and self.end < self.start else []


class Holds(Spanned):
    noun = "A condition"
    kind: Literal["holds"] = "holds"
    agent: str | None = field(
        None,
        "Self",
        "Of a group, all must meet it always, or any one eventually.",
        refers_to="entities",
        unset="The world",
    )
    formula: str = field("false", "Condition", "It is checked on the truth.", formula=t.BOOLEAN)


class Happens(Spanned):
    noun = "An event"
    kind: Literal["happens"] = "happens"
    event: EventKind = field("chose", "Event", "What happens.")
    agent: str | None = field(None, "To", "The entity or group that it is about.", refers_to="entities", unset="Anyone")
    faction: str | None = field(
        None,
        "Or to",
        "The faction that it is about, or that an entity joins.",
        refers_to="factions",
        unset="Any faction",
    )
    behavior: str | None = field(
        None,
        "Behavior",
        "The behavior that it is about.",
        refers_to="behaviors",
        unset="Any",
        shown_when=("event", ("chose", "began", "fired", "failed", "changed", "unlucky")),
    )
    detail: str = field(
        "", "With", "An id or a text that the event must carry, such as a phase, a property or what is said."
    )

    def errors(self) -> list[tuple[str, str]]:
        if self.agent and self.faction and self.event != "changed_faction":
            return [*super().errors(), ("faction", "An event is about an entity or a faction, not both.")]
        return super().errors()


class Ends(BaseExpectation):
    noun = "An outcome"
    since = 2
    kind: Literal["ends"] = "ends"
    mode: Literal["eventually", "never"] = field("eventually", "Expect it", "The run must end this way, or must not.")
    outcome: str | None = field(None, "Outcome", "How the run ends.", refers_to="outcomes", unset="Any outcome")
    winner: str | None = field(None, "Won by", "The faction that wins.", refers_to="factions", unset="Anyone or nobody")
    end: Number | None = _time(None, "By", "An outcome after this does not count.", unset="The end")


Expectation: TypeAlias = Annotated[Chooses | Holds | Happens | Ends, Field(discriminator="kind")]
