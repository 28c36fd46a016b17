"""One run as a piece of work that can be sent to any process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from model.analysis.batch.judging import Failure, Judging
from model.analysis.batch.measuring import Measuring, Metrics
from model.decision.hosts import HostFunctions
from model.errors import MindbenchError
from model.schema.base import Path
from model.schema.numbers import with_numbers
from model.schema.project import Project
from model.simulation.setup import Setup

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
    """With any, they are judged and nothing is measured."""


@dataclass(frozen=True)
class Outcome:
    digest: str | None = None
    metrics: Metrics = field(default_factory=dict)
    failures: Mapping[int, Failure | None] = field(default_factory=dict)
    error: str | None = None
    """Why the run did not finish."""
    warnings: tuple[str, ...] = ()


def carry_out(task: Task) -> Outcome:
    try:
        project = with_numbers(task.project, task.numbers)
        setup = Setup(project, project.scenario(task.scenario), task.seed, task.hosts() if task.hosts else None)
        if task.expectations:
            judging = Judging(setup, task.expectations)
            return Outcome(failures=judging.run(), warnings=tuple(judging.warnings))
        result, metrics = Measuring(setup).run(setup.duration_ticks if task.ticks is None else task.ticks)
        return Outcome(result.digest, metrics, warnings=tuple(result.warnings))
    except MindbenchError as error:
        return Outcome(error=str(error))
    except Exception as error:
        return Outcome(error=f"The run stopped on a fault in Mindbench: {error!r}")
