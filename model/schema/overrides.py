"""An archetype's own numbers for a behavior. What is left empty is as its parent, or else the behavior, has it."""

from model.schema.base import FAR, Map, Model, Number, Whole, field, seconds
from model.schema.constants import ties_field
from model.schema.curves import Curve

_INHERITED = "Inherited"


class ConsiderationOverride(Model):
    """An archetype's own range or curve for one consideration."""

    noun = "Override"
    identified_by = "consideration"
    consideration: str = field("", "Consideration", "The consideration that is changed.", refers_to="considerations")
    low: Number | None = field(None, "From", "The input value at the left edge of the curve.", unset=_INHERITED)
    high: Number | None = field(None, "To", "The input value at the right edge of the curve.", unset=_INHERITED)
    curve: Curve | None = field(None, "Curve", "How the input turns into a response.", unset=_INHERITED)
    ties: Map[str] = ties_field()

    def label(self) -> str:
        return self.consideration


class BehaviorOverride(Model):
    """An archetype's own numbers for one behavior, which stays the same behavior in every other way."""

    noun = "Override"
    identified_by = "behavior"
    behavior: str = field("", "Behavior", "The behavior that is changed.", refers_to="behaviors")
    weight: Number | None = field(
        None, "Weight", "The score when every consideration gives 1.", ge=-FAR, le=FAR, unset=_INHERITED
    )
    rank: Whole | None = field(
        None, "Rank", "A higher rank wins, whatever the scores.", ge=-1000, le=1000, unset=_INHERITED
    )
    cooldown: Number | None = seconds(None, "Cooldown", "How long it rests after completing.", unset=_INHERITED)
    considerations: tuple[ConsiderationOverride, ...] = field((), "Considerations", "Its own ranges and curves.")
    ties: Map[str] = ties_field()

    def label(self) -> str:
        return self.behavior
