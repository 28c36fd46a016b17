"""A sample of the decisions in a project's scenarios, against which a change is measured."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from model.decision.cycles import CycleResult
from model.decision.hosts import HostFunctions
from model.inspection.rethinking import AgentCycle
from model.records.decisions import Choice, DecisionRecord
from model.rescoring.rescorer import Rescored, Rescorer
from model.schema.project import Project
from model.schema.situations import Situation
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.setup import Setup, State
from model.situations.capturing import capture

SAMPLE_SIZE = 600
_TICKS = 400
"""Shared among the scenarios, from the start of each."""
_LEAST_TICKS = 50
_CHECKPOINT_EVERY = 10


@dataclass(frozen=True, eq=False)
class SampledDecision:
    record: DecisionRecord
    setup: Setup
    checkpoint: State
    """From shortly before."""

    @property
    def who(self) -> str:
        return self.record.names.get(self.record.agent, self.record.agent)

    @property
    def when(self) -> str:
        return f"{self.setup.scenario.label()}, {self.record.tick * self.setup.tick_length:g} s"

    @cached_property
    def situation(self) -> Situation:
        """The moment, found by playing a few ticks again. It asks for what was chosen."""
        simulation = Simulation(self.setup, self.checkpoint)
        while simulation.state.tick < self.record.tick:
            simulation.step()
        simulation.think()
        return capture(simulation, self.record.agent, self.record.cycle)

    def is_kept_in(self, project: Project) -> bool:
        own = (self.record.agent, self.record.tick, self.setup.seed)
        return any((each.moment.agent, each.moment.tick, each.moment.seed) == own for each in project.situations)


class ChangedDecision(NamedTuple):
    decision: SampledDecision
    before: Choice | None
    after: Choice | None


class Sample:
    """Decisions that were made under a project. `others` are those that are not among its situations."""

    def __init__(self, project: Project, decisions: list[SampledDecision]) -> None:
        self.project = project
        self.decisions = decisions
        self.others = [each for each in decisions if not each.is_kept_in(project)]
        self._rescorer = Rescorer([each.record for each in self.others])

    @cached_property
    def now(self) -> Rescored:
        return self._rescorer.score(self.project)

    def changed_by(self, project: Project) -> list[ChangedDecision]:
        """Those whose best choice is another, under other numbers."""
        before = self.now
        after = self._rescorer.score(project)
        cases = np.flatnonzero(after.winning_contexts != before.winning_contexts).tolist()
        return [ChangedDecision(self.others[case], before.winner(case), after.winner(case)) for case in cases]


class _Choices(TickObserver):
    """The tick's cycles in which there was something to choose among."""

    def __init__(self) -> None:
        self.results: list[CycleResult] = []

    def tick_starts(self, simulation: Simulation) -> None:
        self.results = []

    def cycle_decided(self, result: CycleResult) -> None:
        if result.solos:
            self.results.append(result)


def take_sample(
    project: Project, hosts: HostFunctions | None = None, progress: Callable[[float], None] = lambda _share: None
) -> Sample:
    """Spread evenly over each scenario's start, on its own seed. `progress` hears the share done, and may raise."""
    decisions: list[SampledDecision] = []
    count = len(project.scenarios)
    for place, scenario in enumerate(project.scenarios):
        setup = Setup(project, scenario, None, hosts)
        ticks = max(min(setup.duration_ticks, max(_TICKS // count, _LEAST_TICKS)), 1)
        choices = _Choices()
        simulation = Simulation(setup, observer=choices)
        chance = random.Random(setup.seed)
        checkpoint = None
        earlier = len(decisions)
        for tick in range(ticks):
            progress((place + tick / ticks) / count)
            if checkpoint is None or tick % _CHECKPOINT_EVERY == 0:
                checkpoint = simulation.state.copy()
            simulation.think()
            if simulation.state.endings:
                break
            owed = earlier + SAMPLE_SIZE * (tick + 1) // (ticks * count) - len(decisions)
            records = _some_of(simulation, choices.results, owed, chance)
            decisions += (SampledDecision(each, setup, checkpoint) for each in records)
            simulation.act()
    return Sample(project, decisions)


@np.errstate(all="ignore")
def _some_of(
    simulation: Simulation, results: list[CycleResult], most: int, chance: random.Random
) -> list[DecisionRecord]:
    rows = [(result, row) for result in results for row in range(len(result.agents))]
    chosen = chance.sample(rows, min(most, len(rows)))
    return [AgentCycle(simulation, simulation.tick.decisions, result, row).record() for result, row in chosen]
