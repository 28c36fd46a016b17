"""What a runtime asks of its actor, if it has one."""

from collections.abc import Sequence
from typing import Any, Protocol

from .game import Effect
from .parts import BaseConfig


class ActorLink(Protocol):
    def apply(self, effects: Sequence[Effect]) -> None:
        """Carries out effects of a phase or a request, in place of the game."""

    def check(self, config: BaseConfig) -> None:
        """Before a reload. Raises ConfigError if it could not act under that config."""

    def saved(self) -> dict[str, Any]:
        """Its part of a save."""

    def resume(self) -> list[str]:
        """After a reload, from that part. Gives sentences on what could not go on as it was."""
