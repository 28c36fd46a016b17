"""A sweep's results as they come in, and when there are enough of them.

Runs that are stepped together finish shortest first, so those that have finished are no fair sample. The first seeds
are, once all of them have finished: they were picked before anything ran.
"""

from model.experiments.heat_maps import HeatSum
from model.experiments.notable_runs import ending_reader
from model.experiments.sweeps import Estimate, SweepPlan, SweepRun, estimate
from model.experiments.tasks import Finished, TaskResult
from model.experiments.win_rates import rates

FEWEST_SEEDS = 20
"""An interval from fewer may be narrow by chance."""


class SweepProgress:
    """It stops at the same seed, with the same runs, in whatever order they finish."""

    def __init__(self, plan: SweepPlan) -> None:
        self.plan = plan
        self.heat = HeatSum(plan.grid) if plan.grid else None
        self.stopped_at: int | None = None
        """How many seeds were enough, if it stopped by itself."""
        self._seeds = plan.sweep.seeds
        self._runs: list[SweepRun | None] = [None] * len(plan.tasks)
        self._starts = range(0, len(plan.tasks), self._seeds)
        self._complete = dict.fromkeys(self._starts, 0)
        """For each set of values, by the position of its first run, how many seeds have finished without a gap."""
        self._next_look = self._seeds if plan.sweep.stop_within is None else FEWEST_SEEDS
        self._unmapped: dict[int, TaskResult] = {}
        self._ending_of = ending_reader(plan)

    @property
    def runs(self) -> list[SweepRun]:
        """In the plan's order."""
        return [run for run in self._runs if run]

    @property
    def fair_runs(self) -> list[SweepRun]:
        """For each set of values, the seeds before the first that has not finished."""
        return [run for start, count in self._complete.items() for run in self._first(start, count)]

    def caveat(self) -> str:
        """What a reader of the figures should know, if anything."""
        complete = sum(self._complete.values())
        if len(self.runs) > complete:
            return "Short runs finish first, so these figures may lean toward them."
        if self.plan.aim and complete == len(self._runs) and not self._are_enough(self._seeds):
            return f"The seeds ran out before {self.plan.aim} was known to ±{self.plan.sweep.stop_within:g}."
        return ""

    def run_at(self, place: int) -> SweepRun | None:
        return self._runs[place]

    def _first(self, start: int, count: int) -> list[SweepRun]:
        return [run for run in self._runs[start : start + count] if run]

    def take(self, finished: Finished) -> str:
        """Returns why no more runs are needed, once that is so."""
        if self.stopped_at is None and finished:
            for place, result in finished:
                self._note(place, result)
            self._look()
            # A run beyond the next look may yet be dropped, and could not be taken out of the sum.
            self._map(self._next_look)
        if self.stopped_at is None:
            return ""
        return f"Stopped after {self.stopped_at} seeds, with {self.plan.aim} known to ±{self.plan.sweep.stop_within:g}."

    def finish(self) -> None:
        """When no more will come."""
        self._map(self.stopped_at or self._seeds)
        self._unmapped = {}

    def _note(self, place: int, result: TaskResult) -> None:
        self._runs[place] = self.plan.run(place, result)
        if result.footprint:
            self._unmapped[place] = result
        start = place - place % self._seeds
        while self._complete[start] < self._seeds and self._runs[start + self._complete[start]]:
            self._complete[start] += 1

    def _look(self) -> None:
        """At counts of seeds that are fixed beforehand. After the last seed there is nothing left to stop."""
        while self._next_look < self._seeds and self._next_look <= min(self._complete.values()):
            count = self._next_look
            if self._are_enough(count):
                self.stopped_at = count
                self._complete = dict.fromkeys(self._starts, count)
                self._runs = [run if place % self._seeds < count else None for place, run in enumerate(self._runs)]
                return
            self._next_look += 10 * max(1, count // 200)

    def _are_enough(self, seeds: int) -> bool:
        return all(self._is_narrow(self._first(start, seeds)) for start in self._starts)

    def _is_narrow(self, runs: list[SweepRun]) -> bool:
        metric = self.plan.sweep.stop_metric
        if metric:
            estimates = [estimate(run.metrics.get(metric) for run in runs)]
        else:
            estimates = [each.share for each in rates(self.plan, runs)]
        return bool(estimates) and all(map(self._is_within_margin, estimates))

    def _is_within_margin(self, found: Estimate) -> bool:
        if found.count < FEWEST_SEEDS or found.low is None or found.high is None:
            return False
        return (found.high - found.low) / 2 <= (self.plan.sweep.stop_within or 0)

    def _map(self, seeds: int) -> None:
        due = {place: self._unmapped.pop(place) for place in list(self._unmapped) if place % self._seeds < seeds}
        if self.heat:
            self.heat.add(
                (place, self._ending_of(each.metrics), each.footprint) for place, each in due.items() if each.footprint
            )
