"""Which run this is, and what has been done to it by hand."""

from dataclasses import dataclass
from typing import TypeAlias

from model.schema.base import Value
from model.schema.project import Project
from model.schema.scenarios import Scenario
from model.world.ground import Ground


@dataclass(frozen=True)
class Change:
    """Sets one field of a subject: truly, or only in what a knower believes. All are named by id."""

    subject: str
    field: str
    value: Value
    knower: str | None = None


Edits: TypeAlias = tuple[tuple[int, Change | Project], ...]
"""In order of tick: a change made by hand, or the edited project that the run went on with."""


@dataclass(frozen=True, eq=False)
class RunInfo:
    """All that it takes to label a run, or to play it again."""

    project: Project
    """The one that holds on the tick that is shown."""
    scenario: Scenario
    seed: int
    duration_ticks: int
    ground: Ground | None
    """The true terrain. None is an open plain."""
    first_project: Project
    edits: Edits = ()
    first_tick: int = 0
    """A game may begin to record at any time."""
    is_from_game: bool = False
    """A game does not tell where beliefs came from, what detectors read, or what was said."""

    @property
    def tick_length(self) -> float:
        return self.scenario.tick_length

    def time_of(self, tick: int) -> float:
        return round(tick * self.tick_length, 9)

    def time_text(self, tick: int) -> str:
        return f"{self.time_of(tick):.1f} s"
