"""Situations: moments of decision that are kept, with what the agent should or should not choose in them."""

from typing import Any, Literal, TypeAlias

from pydantic import Field, SerializationInfo, field_serializer

from model.schema.base import Item, field
from model.schema.moments import Moment

Expects: TypeAlias = Literal["should", "should_not"]


class Situation(Item):
    noun = "Situation"
    since = 2
    archetype: str | None = field(None, "Archetype", "How the agent thinks.", refers_to="archetypes", unset="Choose…")
    expects: Expects = field("should", "The agent", "Whether choosing the behavior is right or wrong here.")
    behavior: str | None = field(None, "Behavior", "What it is about.", refers_to="behaviors", unset="Choose…")
    target: str | None = field(None, "Target", "One of the moment's entities, or a place such as @9.5,4.", unset="Any")
    # With no title, forms, checks and usages pass over it, so that many situations do not slow editing.
    moment: Moment = Field(default=Moment())

    @field_serializer("moment")
    def _without_defaults(self, moment: Moment, info: SerializationInfo) -> Any:
        """Most of a moment's fields have their defaults, and would swamp the file."""
        return moment.model_dump(mode=info.mode, exclude_defaults=True)
