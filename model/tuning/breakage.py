"""The expectations that hold in a project, and would not in a proposed one."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from model.experiments.executors import Executor
from model.experiments.expectations import ExpectationPlan, ExpectationResult
from model.experiments.tasks import Hosts, TaskResult
from model.schema.paths import changed
from model.schema.project import Project


def has_expectations(project: Project) -> bool:
    return any(each.expectations for each in project.scenarios)


def broken_expectations(
    project: Project,
    proposed: Sequence[Project],
    hosts: Hosts | None,
    executor: Executor,
    progress: Callable[[float], None] = lambda _share: None,
) -> Iterator[list[ExpectationResult]]:
    """For each proposed project in turn. `progress` hears the share done, and may raise to give up."""

    def results_of(version: Project, place: int) -> list[ExpectationResult]:
        plan = ExpectationPlan(changed(version, situations=()), hosts)
        outcomes: dict[int, TaskResult] = {}
        with contextlib.closing(executor.carry_out(plan.tasks)) as batches:
            for batch in batches:
                outcomes.update(batch)
                progress((place + (len(outcomes) + executor.under_way) / len(plan.tasks)) / len(proposed))
        return plan.results(outcomes)

    # The project as it is need be run only if something fails in a proposal.
    before: list[ExpectationResult] = []
    for place, version in enumerate(proposed):
        after = results_of(version, place)
        if all(each.passed for each in after):
            yield []
            continue
        before = before or results_of(project, place)
        yield [new for old, new in zip(before, after, strict=True) if old.passed and not new.passed]


def breakage_text(broken: Sequence[ExpectationResult]) -> str:
    if not broken:
        return "No expectation would break."
    return "Would break: " + "; ".join(f"{each.expectation.label()} ({each.scenario.label()})" for each in broken) + "."
