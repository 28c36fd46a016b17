"""Checking all of a project's expectations, with one run for each scenario and seed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from model.experiments.run_checks import ExpectationFailure
from model.experiments.tasks import Hosts, Task, TaskResult
from model.schema.checks import require_no_errors
from model.schema.expectations import MAX_SEED, Expectation
from model.schema.project import Project
from model.schema.scenarios import Scenario


@dataclass(frozen=True)
class ExpectationResult:
    scenario: Scenario
    expectation: Expectation
    passed: bool | None
    """None until all its runs are in."""
    seeds_passed: int = 0
    failure: ExpectationFailure | None = None
    """The first."""

    @property
    def needed(self) -> int:
        return math.ceil(self.expectation.share * self.expectation.seeds - 1e-9)

    @property
    def message(self) -> str:
        seeds = self.expectation.seeds
        tally = f"It held in {self.seeds_passed} of {seeds} seeds, and needs {self.needed}." if seeds > 1 else ""
        if self.passed is None:
            return "Not checked."
        if self.passed or not self.failure:
            return tally
        if seeds == 1:
            return self.failure.message
        return f"{tally} Seed {self.failure.seed}: {self.failure.message}"


def _seeds(scenario: Scenario, expectation: Expectation) -> list[int]:
    first = scenario.seed if expectation.first_seed is None else expectation.first_seed
    return [(first + step) % (MAX_SEED + 1) for step in range(expectation.seeds)]


class ExpectationPlan:
    """The `tasks` that check a project's expectations, and what their outcomes add up to."""

    def __init__(self, project: Project, hosts: Hosts | None = None, scenario: str | None = None) -> None:
        """Raises ProjectHasErrors."""
        require_no_errors(project)
        self._scenarios = project.scenarios if scenario is None else (project.scenario(scenario),)
        runs: dict[tuple[str, int], list[int]] = {}
        for each in self._scenarios:
            for place, expectation in enumerate(each.expectations):
                for seed in _seeds(each, expectation):
                    runs.setdefault((each.id, seed), []).append(place)
        self.tasks = [
            Task(project, name, seed, hosts, expectations=tuple(places)) for (name, seed), places in runs.items()
        ]
        self._places = {key: place for place, key in enumerate(runs)}

    def results(self, outcomes: Mapping[int, TaskResult]) -> list[ExpectationResult]:
        return [
            self._result(each, place, outcomes) for each in self._scenarios for place in range(len(each.expectations))
        ]

    def _result(self, scenario: Scenario, place: int, outcomes: Mapping[int, TaskResult]) -> ExpectationResult:
        expectation = scenario.expectations[place]
        runs = {seed: outcomes.get(self._places[scenario.id, seed]) for seed in _seeds(scenario, expectation)}
        ended = {seed: run for seed, run in runs.items() if run}
        if len(ended) < len(runs):
            return ExpectationResult(scenario, expectation, None)
        broken = [ExpectationFailure(seed, 0, run.error) for seed, run in ended.items() if run.error]
        failures = broken + [failure for run in ended.values() if (failure := run.failures.get(place))]
        result = ExpectationResult(
            scenario=scenario,
            expectation=expectation,
            passed=None,
            seeds_passed=len(runs) - len(failures),
            failure=next(iter(failures), None),
        )
        return replace(result, passed=not broken and result.seeds_passed >= result.needed)
