"""Constants: named numbers that formulas read, and that other numbers can be tied to."""

from typing import Any

from model.formula.check import RESERVED_NAMES
from model.formula.syntax import KEYWORDS
from model.schema.base import EMPTY, LINK, Item, Number, field

NOT_FOR_CONSTANTS = KEYWORDS | RESERVED_NAMES | {"mover", "thing", "container", "destination", "amount", "spot"}
"""Words that mean something else in some formula or other."""


class Constant(Item):
    """A named number. Formulas read it by its id, and weights, ranges and cooldowns can be tied to it."""

    noun = "Constant"
    value: Number = field(1.0, "Value", "Every formula that names it, and every number tied to it, uses this.")
    unit: str = field("", "Unit", "Such as m or s. It is shown beside the value, and changes nothing.")

    def errors(self) -> list[tuple[str, str]]:
        if self.id in NOT_FOR_CONSTANTS:
            return [("id", f"'{self.id}' already has a meaning in formulas. Choose another id.")]
        return []


def ties_field() -> Any:
    return field(
        EMPTY,
        "Tied to constants",
        "For each number that follows a constant, such as weight or cooldown.duration, the constant's id.",
        refers_to="constants",
        editor=LINK,
        since=2,
    )
