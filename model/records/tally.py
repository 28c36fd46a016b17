"""How much of a run each behavior took up, and how often it won."""

from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """Counts by the ids of an archetype and a behavior. The archetype None stands for all agents."""

    lived: Counter[str | None]
    """Ticks, summed over agents."""
    running: Counter[tuple[str | None, str]]
    wins: Counter[tuple[str | None, str]]
    behaviors: frozenset[str]
    """Those that the project had."""

    def share_of_time(self, behavior: str, archetype: str | None = None) -> float | None:
        if behavior not in self.behaviors or not self.lived[archetype]:
            return None
        return self.running[archetype, behavior] / self.lived[archetype]

    def wins_of(self, behavior: str, archetype: str | None = None) -> int | None:
        if behavior not in self.behaviors or not self.lived[archetype]:
            return None
        return self.wins[archetype, behavior]
