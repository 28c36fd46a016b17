"""Inputs, considerations, keys, locks, behaviors and sets."""

from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from model.formula import tree as t
from model.formula.check import RESERVED_NAMES
from model.formula.syntax import KEYWORDS
from model.schema.base import EMPTY, FAR, LINK, Color, Flag, Id, Item, Map, Model, Number, Value, Whole, field, seconds
from model.schema.constants import ties_field
from model.schema.curves import Curve, LinearCurve
from model.schema.effects import Effect
from model.schema.places import Places
from model.schema.steps import Step

Cycle: TypeAlias = Literal["update", "fixed"]
InputKey: TypeAlias = tuple[str, tuple[tuple[str, Value], ...]]
"""An input and its arguments. Considerations that have both in common read the same value."""
_TIMING = "Timing"


def _protected_field() -> Any:
    about = "The numbers that Teach and Balance must not change, such as weight, low or curve.slope."
    return field((), "Locked numbers", about, editor=LINK, since=2)


class Parameter(Model):
    noun = "Parameter"
    id: Id = field(..., "Id", "The name by which the input's formula reads it.")
    holds: Literal["number", "boolean", "option", "type", "faction", "behavior", "key"] = field(
        "number", "Holds", "What each consideration must fill in."
    )
    options_of: str | None = field(
        None,
        "Option of",
        "The property whose options it chooses from.",
        refers_to="properties",
        shown_when=("holds", ("option",)),
    )

    @property
    def formula_type(self) -> str:
        return t.option_type(self.options_of or "") if self.holds == "option" else self.holds

    def label(self) -> str:
        return f"{self.id} ({self.holds})"

    def errors(self) -> list[tuple[str, str]]:
        if self.id in KEYWORDS | RESERVED_NAMES:
            return [("id", f"'{self.id}' already has a meaning in formulas. Choose another id.")]
        if self.holds == "option" and not self.options_of:
            return [("options_of", "Choose the property whose options this parameter holds.")]
        return []


class Input(Item):
    """Something that considerations can look at."""

    noun = "Input"
    formula: str = field(
        "distance(target)", "Reads", "What it measures. True counts as 1 and false as 0.", formula=t.SCORABLE
    )
    unit: str = field("", "Unit", "Shown on the axis of every curve that uses this input.")
    low: Number = field(0.0, "Usually from", "The low end of the range that a new consideration starts with.")
    high: Number = field(10.0, "Usually to", "The high end of the range that a new consideration starts with.")
    fallback: Number | None = field(
        None, "When unknown", "The value to use when the agent cannot tell.", unset="Knowledge type's default"
    )
    parameters: tuple[Parameter, ...] = field(
        (), "Parameters", "Blanks in the formula that each consideration fills in."
    )


class Consideration(Item):
    """An input, a range and a curve."""

    noun = "Consideration"
    input: str = field("", "Looks at", "The input that it reads.", refers_to="inputs")
    arguments: Map[Value] = field(EMPTY, "With", "A value for each of the input's parameters.", editor="arguments")
    low: Number = field(0.0, "From", "The input value at the left edge of the curve, in the input's unit.")
    high: Number = field(1.0, "To", "The input value at the right edge of the curve, in the input's unit.")
    outside: Literal["clamp", "wrap", "extend"] = field(
        "clamp", "Outside the range", "Stay at the nearer edge, start again from the left, or follow the curve onward."
    )
    curve: Curve = field(LinearCurve(), "Curve", "How the input turns into a response from 0 to 1.")
    ties: Map[str] = ties_field()
    protected: tuple[str, ...] = _protected_field()
    shared: str | None = field(
        None,
        "Shared consideration",
        "The definition that it takes all its other fields from, apart from its id.",
        refers_to="shared_considerations",
        editor=LINK,
        since=2,
    )

    @property
    def reads(self) -> InputKey:
        return self.input, tuple(self.arguments.items())

    def warnings(self) -> list[tuple[str, str]]:
        return [("high", "The range is empty, so the response is always 0.")] if self.low == self.high else []


class SharedConsideration(Consideration):
    """A consideration that is defined once, and used by many behaviors."""

    noun = "Shared consideration"
    shared: SkipJsonSchema[None] = Field(default=None, exclude=True)


class Key(Item):
    """A token that an agent holds and that locks can ask for."""

    noun = "Key"
    lifetime: Literal["one_cycle", "timed", "until_taken"] = field("one_cycle", "Lasts", "How long an agent holds it.")
    duration: Number = seconds(
        5.0, "For", "Giving the key again starts this time anew.", shown_when=("lifetime", ("timed",))
    )
    attractiveness: Number = field(
        0.0, "Attractiveness", "Added to the weight of a behavior whose open lock asks for this key.", ge=-FAR, le=FAR
    )


class Lock(Item):
    """A condition on starting, or on starting and going on."""

    noun = "Lock"
    needed_to: Literal["start", "start_and_go_on"] = field(
        "start",
        "Must be open to",
        "A validation lock guards only the start. An execution lock can also stop the behavior.",
    )
    attractiveness: Number = field(
        0.0, "Attractiveness", "Added to the behavior's weight while the lock is open.", ge=-FAR, le=FAR
    )
    condition: str = field(
        "", "Open when", "An empty lock is open.", formula=t.BOOLEAN, may_be_empty=True, editor="rows"
    )


class Layer(Model):
    noun = "Layer"
    finish: Literal["all", "any", "none"] = field(
        "all", "Must finish", "How many of the children must finish before the next layer starts."
    )
    children: tuple[str, ...] = field((), "Children", "The behaviors that run side by side.", refers_to="behaviors")
    patience: Number | None = seconds(
        2.0, "Wait at most", "A child that still cannot start after this long has failed.", unset="Forever"
    )

    def label(self) -> str:
        need = {"all": "All of", "any": "Any of", "none": "Start"}[self.finish]
        return f"{need}: {', '.join(self.children) or '…'}"


class Cooldown(Model):
    duration: Number = seconds(0.0, "Cooldown", "How long after completing before it may start again.")
    per_target: Flag = field(False, "For each target", "Cool down only for the target that it ran on.")
    after_interruption: Flag = field(False, "After interruption too", "Also cool down when it is cut short.")


class Behavior(Item):
    """Something that an agent may choose to do."""

    noun = "Behavior"
    color: Color = field("#4477aa", "Colour", "Marks this behavior in every view.", editor="color")
    enabled: Flag = field(True, "Enabled", "A disabled behavior is still scored and shown, but never runs.")
    targets_self: Flag = field(False, "Targets self", "Score it with the agent itself as the target.")
    targets_others: Flag = field(True, "Targets others", "Score it against every other entity that the agent knows of.")
    places: Places | None = field(
        None,
        "Targets places",
        "Score it against points on the map, and not against entities. In its formulas the target is then a point.",
        unset="No",
        since=2,
    )
    weight: Number = field(1.0, "Weight", "The score when every consideration gives 1.", ge=-FAR, le=FAR)
    rank: Whole = field(
        0, "Rank", "Any eligible behavior of a higher rank wins, whatever the scores.", ge=-1000, le=1000
    )
    mode: Literal["solo", "tandem", "goal"] = field(
        "solo",
        "Runs as",
        "Solos and goals compete, and one wins. A tandem fires beside them whenever it can. "
        "A goal runs other behaviors.",
    )
    cycle: Cycle = field(
        "update", "Cycle", "Update runs at the archetype's think interval; fixed runs every tick.", section=_TIMING
    )
    interruptible: Flag = field(True, "Interruptible", "A better choice may cut it short.", section=_TIMING)
    cooldown: Cooldown = field(Cooldown(), "Cooldown", "A rest between runs.", section=_TIMING)
    retry_delay: Number = seconds(
        2.0, "Retry after", "How long after a failure before it tries the same target again.", section=_TIMING
    )
    retry_growth: Number = field(
        1.0,
        "Retry delay grows",
        "Each further failure on the same target multiplies the delay by this. At 2 it doubles; at 1 it stays.",
        unit="×",
        ge=1,
        le=100,
        section=_TIMING,
        since=2,
    )
    retry_limit: Number = seconds(
        60.0, "Grows up to", "The longest that a growing retry delay becomes.", section=_TIMING, since=2
    )
    payload: str = field("", "Payload", "Text for the game, such as the name of an animation. It is exported as it is.")
    considerations: tuple[Consideration, ...] = field((), "Considerations", "What the score is made from.")
    locks: tuple[Lock, ...] = field((), "Locks", "Conditions that rule the behavior out while they are closed.")
    steps: tuple[Step, ...] = field((), "Steps", "What the agent does, in order.")
    effects: tuple[Effect, ...] = field((), "Effects", "What changes in the world, and when.")
    layers: tuple[Layer, ...] = field((), "Layers", "For a goal, the behaviors that it runs, layer by layer.")
    ties: Map[str] = ties_field()
    protected: tuple[str, ...] = _protected_field()

    @property
    def has_targets(self) -> bool:
        return self.targets_self or self.targets_others or self.places is not None

    @property
    def targets_only_self(self) -> bool:
        return not self.targets_others and self.places is None

    def children(self) -> Iterator[str]:
        if self.mode != "goal":
            return
        for layer in self.layers:
            yield from layer.children

    def warnings(self) -> list[tuple[str, str]]:
        found = []
        if not self.has_targets:
            found.append(("targets_self", "It targets neither self nor others, so it is ignored."))
        if self.retry_growth > 1 and not 0 < self.retry_delay < self.retry_limit:
            found.append(("retry_growth", "The retry delay can grow only if it is above zero and below its limit."))
        if self.steps and self.mode != "solo":
            found.append(("steps", f"A {self.mode} has no steps of its own, so these are ignored."))
        if self.layers and self.mode != "goal":
            found.append(("layers", "Only a goal has layers, so these are ignored."))
        if self.mode == "goal" and not any(self.children()):
            found.append(("layers", "This goal has no children, so it does nothing."))
        return found


class BehaviorSet(Item):
    noun = "Behavior set"
    behaviors: tuple[str, ...] = field((), "Behaviors", "Earlier behaviors win ties.", refers_to="behaviors")
