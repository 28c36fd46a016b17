"""An effect on its way to being carried out."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .actor_state import Stage
from .game import Effect
from .names import NONE, index_of
from .parts import Behavior
from .state import Subject


class Deed(NamedTuple):
    """An effect with the behavior that it belongs to, which is None for a rule's, a phase's or a request's."""

    kind: str
    actor: Subject
    recipient: Subject
    operands: Mapping[str, Any]
    settings: Mapping[str, Any]
    behavior: Behavior | None
    target: int
    rank: int

    @property
    def is_for_one(self) -> bool:
        return self.behavior is not None and self.settings.get("recipients", "one") == "one"

    @property
    def is_aimed(self) -> bool:
        """Then its behavior fails if the recipient is gone."""
        return self.is_for_one and self.settings.get("when") != "interruption"


def deed_of(stage: Stage, effect: Effect, behavior: Behavior | None = None, target: int = NONE) -> Deed:
    actor = stage.state.subject(effect.actor)
    recipient = stage.state.subject(effect.recipient)
    rank = stage.script.ranks.get(id(effect.settings), 0)
    return Deed(effect.kind, actor, recipient, effect.operands, effect.settings, behavior, target, rank)


def subject_operand(stage: Stage, deed: Deed, name: str) -> Subject | None:
    """An operand that may be an entity, a faction or the world."""
    kind = "faction" if deed.settings[name]["type"] == "faction" else "entity"
    index = index_of(stage.state.encode(kind, deed.operands[name]))
    return None if index == NONE else stage.state.subjects[index]


def field_named(stage: Stage, deed: Deed, setting: str = "property") -> int:
    return stage.config.code("field", deed.settings.get(setting) or deed.settings["property"])
