"""One run as a piece of work that can be sent to any process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from model.decision.hosts import HostFunctions
from model.experiments.footprints import Footprint, HeatGrid
from model.experiments.metrics import Metrics
from model.experiments.run_checks import ExpectationFailure
from model.schema.base import Path
from model.schema.project import Project

Hosts = Callable[[], HostFunctions]


@dataclass(frozen=True)
class Task:
    project: Project
    scenario: str
    seed: int
    hosts: Hosts | None = None
    numbers: Mapping[Path, float] = field(default_factory=dict)
    ticks: int | None = None
    expectations: tuple[int, ...] = ()
    """With any, they are checked and nothing is measured."""
    grid: HeatGrid | None = None
    """With one, the run leaves a footprint on it. Tasks that are carried out together have the same."""


@dataclass(frozen=True)
class TaskResult:
    digest: str | None = None
    metrics: Metrics = field(default_factory=dict)
    failures: Mapping[int, ExpectationFailure | None] = field(default_factory=dict)
    error: str | None = None
    """Why the run did not finish."""
    warnings: tuple[str, ...] = ()
    footprint: Footprint | None = None


Finished = list[tuple[int, TaskResult]]
"""Results, each with the position of its task."""
HEARTBEAT = 0.1
"""The seconds between an executor's reports."""
