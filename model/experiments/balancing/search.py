"""Which values to try in each round, and which to confirm. It knows nothing of projects, and has no luck of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.errors import MindbenchError
from model.experiments.balancing.forecast import Forecast, Trial
from model.experiments.balancing.goals import Aim
from model.experiments.balancing.space import Axis, Space, Values
from model.experiments.metrics import Metrics

_SHARES = (0.25, 0.22, 0.28)
"""Of the budget, for each round of the search. The rest confirms. Rounds are few, since each has a fixed cost."""
_SHARES_OF_FEW = (0.45, 0.3)
_FEW_RUNS = 80
_MOST_TRIALS = 40
_MOST_REFUSALS = 60


@dataclass(frozen=True)
class Round:
    """Each set of values is played on the same seeds, which no other round has. They count from 0."""

    points: Sequence[Values]
    seeds: range
    is_confirming: bool = False

    @property
    def size(self) -> int:
        return len(self.points) * len(self.seeds)


class Search:
    """Ask for `next_round`, play it, and `take` its runs, until the round that confirms.

    The first round is spread over the ranges. Each later one keeps to where the goals may still be met.
    """

    def __init__(
        self, axes: Sequence[Axis], aims: Sequence[Aim], budget: int, allows: Callable[[Values], bool]
    ) -> None:
        self.space = Space(axes)
        self.aims = list(aims)
        self.trials: list[Trial] = []
        self.runs = 0
        self.rounds = 0
        self._sizes = [int(budget * share) for share in (_SHARES if budget >= _FEW_RUNS else _SHARES_OF_FEW)]
        self.round_count = len(self._sizes)
        """Without the one that confirms."""
        self._confirming_runs = budget - sum(self._sizes)
        self._budget = budget
        self._allows = allows
        self._checked: dict[Values, bool] = {}
        self._next_seed = 0
        # A little more than half, so that the ends of the ranges are among them.
        self._everywhere = self.space.around(tuple((axis.low + axis.high) / 2 for axis in axes), 0.52)

    def next_round(self) -> Round:
        if self.rounds == self.round_count:
            return self._round([self._answer()], self._budget - self.runs, is_confirming=True)
        runs = self._sizes[self.rounds]
        most = min(runs // 2, _MOST_TRIALS)
        points = self._narrowed(most) if self.rounds else self._first_points(most)
        return self._round(points, runs)

    def take(self, played: Round, runs: Sequence[Metrics]) -> None:
        """The runs go by values, then by seed."""
        count = len(played.seeds)
        for place, values in enumerate(played.points):
            self.trials.append(Trial(values, self.rounds, runs[place * count : (place + 1) * count]))
        self.rounds += 1
        self.runs += played.size
        self._next_seed = played.seeds.stop

    def aims_as_seen(self) -> list[Aim]:
        """With those marked as shares whose runs all gave 0 or 1."""
        runs = [run for trial in self.trials for run in trial.runs]
        return [replace(aim, is_share=aim.fits_a_share(run.get(aim.metric) for run in runs)) for aim in self.aims]

    def seems_out_of_reach(self) -> bool:
        """Whether nothing that is allowed meets the goals, even with the benefit of the doubt."""
        forecast = self._forecast()
        if forecast.is_exact:
            return True
        hope = self._best(self._everywhere, forecast.misses(self._everywhere, -2))
        return hope is None or bool(forecast.misses(np.array([hope]), -2)[0] > 0.5)

    def _round(self, points: Sequence[Values], runs: int, is_confirming: bool = False) -> Round:
        return Round(points, range(self._next_seed, self._next_seed + runs // len(points)), is_confirming)

    def _forecast(self) -> Forecast:
        return Forecast(self.space, self.aims_as_seen(), self.trials, self._confirming_runs)

    def _is_allowed(self, values: Values) -> bool:
        if values not in self._checked:
            self._checked[values] = self._allows(values)
        return self._checked[values]

    def _gaps(self, points: Array, others: Sequence[Values]) -> Array:
        """From each point to the nearest of the others."""
        from scipy.spatial.distance import cdist

        gaps: Array = cdist(self.space.scaled(points), self.space.scaled(others)).min(axis=1)
        return gaps

    def _best(self, points: Array, costs: Array) -> Values | None:
        """The cheapest that is allowed. Checking is slow, so one that is refused rules out its neighbours too."""
        costs = costs.copy()
        refusals = 0
        while refusals < _MOST_REFUSALS and np.isfinite(costs).any():
            values = tuple(points[np.argmin(costs)].tolist())
            refusals += values not in self._checked
            if self._is_allowed(values):
                return values
            allowed = [each for each, is_allowed in self._checked.items() if is_allowed]
            radius = self._gaps(np.array([values]), allowed)[0] / 3 if allowed else 0.02
            costs[self._gaps(points, [values]) <= radius] = np.inf
        return None

    def _spread(self, chosen: list[Values], points: Array, count: int) -> list[Values]:
        """Adds the points that are furthest from those chosen, one at a time."""
        while len(chosen) < count and len(points):
            gaps = self._gaps(points, chosen or [self.space.start])
            furthest = self._best(points, np.where(gaps > 0, -gaps, np.inf))
            if furthest is None:
                break
            chosen = [*chosen, furthest]
        return chosen

    def _first_points(self, most: int) -> list[Values]:
        start = self.space.start
        count = min(most, 4 + 6 * len(start))
        points = self._spread([start] if self._is_allowed(start) else [], self._everywhere, count)
        if not points:
            raise MindbenchError("No values were found within the ranges that are allowed.")
        return points

    def _choice(self, forecast: Forecast, caution: float) -> tuple[Values, Array]:
        """The least change that is expected to meet the goals, and all the points that were weighed."""
        tried = np.array([trial.values for trial in self.trials])
        points = np.concatenate([tried, self._everywhere])
        best = self.trials[0].values
        for radius in (0.1, 0.02, 0.02):
            best = self._best(points, forecast.misses(points, caution) + self.space.effort(points)) or best
            points = np.concatenate([points, self.space.around(best, radius)])
        start = self.space.start
        return (start if self._is_allowed(start) and forecast.seems_met(start) else best), points

    def _narrowed(self, most: int) -> list[Values]:
        forecast = self._forecast()
        centre, points = self._choice(forecast, 0.0)
        is_last = self.rounds == self.round_count - 1
        doubt = -1 if is_last else -2
        hopes = forecast.misses(points, doubt)
        count = 2 + 3 * len(centre)
        if forecast.is_exact:
            # More seeds would tell nothing, so the runs go to more values.
            count = most
        elif is_last and forecast.misses(np.array([centre]), -1)[0] == 0:
            # The slope is known by now. What is left to learn is the level, and that takes many seeds.
            return [centre]
        best_hope = np.array([self._best(points, hopes) or centre])
        is_hopeful = hopes <= forecast.misses(best_hope, doubt)[0] + 0.1
        is_near = self._gaps(points, [centre]) <= (0.1 if is_last else 0.25)
        count = min(count, most)
        chosen = self._spread([centre], points[is_hopeful & is_near], count - 1)
        return self._spread(chosen, points[is_hopeful], count)

    def _answer(self) -> Values:
        forecast = self._forecast()
        if not forecast.is_exact:
            return self._choice(forecast, 0.5)[0]
        # Without luck a metric may jump, and the surface would promise values in between that nothing gives.
        points = np.array([trial.values for trial in self.trials])
        aims = self.aims_as_seen()
        is_met = np.array([all(aim.is_near(each.estimate(aim.metric)) for aim in aims) for each in self.trials])
        costs = self.space.effort(points) + forecast.misses(points)
        if is_met.any():
            costs = np.where(is_met, self.space.effort(points), np.inf)
        return self.trials[int(np.argmin(costs))].values
