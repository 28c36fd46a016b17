"""Observing runs for their metrics."""

import statistics
from collections import Counter
from collections.abc import Iterator

import numpy as np

from model.arrays import Array
from model.experiments.expectation_checker import selves
from model.experiments.fight_metrics import FightTally, fight_titles
from model.inspection.roster import belief_errors
from model.schema.metrics import BUILT_IN_METRICS
from model.schema.project import Project
from model.schema.scenarios import Scenario
from model.simulation.engine import Simulation
from model.simulation.observer import ObserverGroup, TickObserver
from model.simulation.runner import Playthrough, RunResult
from model.simulation.setup import Setup
from model.world.events import Event

Metrics = dict[str, float | None]


def metric_titles(project: Project, scenario: Scenario) -> dict[str, str]:
    """Every metric's key, with its name for people."""
    times = {f"time.{each.id}": f"Time in {each.label()} (s)" for each in project.behaviors if each.mode != "tandem"}
    own = {each.id: each.label() for each in scenario.metrics}
    return {**own, **BUILT_IN_METRICS, **times, **fight_titles(project, scenario)}


class MetricCollector(TickObserver):
    """Plays a setup's runs, and measures the scenario's own metrics and the built-in ones.

    Shapes:
        _series: for each of the scenario's own, (runs,) for each tick. NaN where it had no value.
        _error, _beliefs: (runs,).
    """

    def __init__(self, setup: Setup, ticks: int, *others: TickObserver) -> None:
        self._setup = setup
        pool = ("scenarios", setup.scenario_index, "metrics")
        self._authored = [
            setup.playbook.compiler.prepare((*pool, place), each) for place, each in enumerate(setup.scenario.metrics)
        ]
        self._keys = list(metric_titles(setup.project, setup.scenario))
        self._series: list[list[Array]] = [[] for _ in self._authored]
        self._choices: list[Counter[str | None]] = [Counter() for _ in setup.seeds]
        self._error = np.zeros(len(setup.seeds))
        self._beliefs = np.zeros(len(setup.seeds))
        self._first_emergency: dict[int, int] = {}
        simulation = Simulation(setup)
        simulation.is_inspected = False
        self._fight = FightTally(simulation)
        simulation.observer = ObserverGroup(self, self._fight, *others)
        self.playthrough = Playthrough(simulation, ticks, self._count)

    def after_deciding(self, simulation: Simulation) -> None:
        decisions = simulation.tick.decisions
        world = simulation.state.world
        count = len(self._setup.seeds)
        errors = belief_errors(simulation)
        agents = world.agents
        self._error += np.bincount(world.runs[agents], errors.total_error[agents], count)
        self._beliefs += np.bincount(world.runs[agents], errors.existing[agents], count)
        for metric, series in zip(self._authored, self._series, strict=True):
            slots = selves(simulation, metric.part.agent)
            values = metric.formulas["formula"].over(decisions.frame(decisions.truth, slots)) if len(slots) else slots
            is_known = ~np.isnan(values)
            series.append(
                np.bincount(world.runs[slots[is_known]], values[is_known], count) / world.count_by_run(slots[is_known])
            )

    def _count(self, events: list[Event]) -> None:
        for event in events:
            if event.kind == "chose" and event.details["cycle"] == "update":
                self._choices[event.run][event.entity] += 1
            elif event.kind == "emergency":
                self._first_emergency.setdefault(event.run, event.tick)

    def _taken(self, take: str, series: Array) -> float | None:
        ticks = np.flatnonzero(np.isfinite(series))
        values: list[float] = series[ticks].tolist()
        if take == "first_time":
            return next((self._setup.time_of(tick) for tick in ticks[series[ticks] > 0].tolist()), None)
        if not values:
            return None
        if take == "mean":
            return statistics.mean(values)
        return float({"last": values[-1], "least": min(values), "most": max(values)}[take])

    def play(self) -> Iterator[dict[int, tuple[RunResult, Metrics]]]:
        """At least once a tick, the runs that have just finished. Each result is the one that a plain run has."""
        for finished in self.playthrough.play():
            if not finished:
                yield {}
                continue
            tables = [np.array(series).reshape(-1, len(self._setup.seeds)) for series in self._series]
            yield {run: (result, self._metrics(run, result, tables)) for run, result in finished.items()}

    def run(self) -> tuple[RunResult, Metrics]:
        """For a run that is alone."""
        return next(finished[0] for finished in self.play() if finished)

    def _metrics(self, run: int, result: RunResult, tables: list[Array]) -> Metrics:
        emergency = self._first_emergency.get(run)
        metrics = self._fight.metrics(run)
        metrics |= {
            each.part.id: self._taken(each.part.take, table[:, run])
            for each, table in zip(self._authored, tables, strict=True)
        }
        metrics |= {
            "switches": self._choices[run].total() - len(self._choices[run]),
            "stalls": result.event_counts.get("stalled", 0),
            "belief_error": float(self._error[run] / self._beliefs[run]) if self._beliefs[run] else None,
            "time_to_emergency": None if emergency is None else self._setup.time_of(emergency),
            **{f"time.{name}": seconds for name, seconds in result.seconds_per_behavior.items()},
        }
        return {key: metrics[key] for key in self._keys}
