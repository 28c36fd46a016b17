"""How far from the goals any point is expected to be, given the trials so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.experiments.balancing.goals import CLOSE, NEAR, Aim
from model.experiments.balancing.space import Space, Values
from model.experiments.balancing.surface import Sample, Surface
from model.experiments.metrics import Metrics
from model.experiments.sweeps import Estimate, estimate

_HAS_A_VALUE = Aim(metric="", title="", low=0.5, high=1.0, is_share=True)


@dataclass(frozen=True)
class Trial:
    """One set of values, played on the seeds of one round. A run that failed has no metrics."""

    values: Values
    round: int
    runs: Sequence[Metrics]

    def estimate(self, metric: str) -> Estimate:
        return estimate(run.get(metric) for run in self.runs)


class Forecast:
    """A miss is counted in units of NEAR, so that goals of all sizes weigh the same."""

    def __init__(self, space: Space, aims: Sequence[Aim], trials: Sequence[Trial], confirming_runs: int) -> None:
        self._space = space
        self._confirming_runs = confirming_runs
        self._fits: list[tuple[Aim, Surface]] = []
        for aim in aims:
            known = []
            presence = []
            for trial in trials:
                point = space.scaled(trial.values)
                values = [run.get(aim.metric) for run in trial.runs]
                presence.append(Sample(point, trial.round, [float(value is not None) for value in values]))
                if found := [value for value in values if value is not None]:
                    known.append(Sample(point, trial.round, found))
            if known:
                self._fits.append((aim, Surface(known, aim.is_share)))
            # A mean of the few runs that had a value reaches no goal, so the search keeps to where most have one.
            if not all(all(each.values) for each in presence):
                self._fits.append((_HAS_A_VALUE, Surface(presence, is_share=True)))
        self.is_exact = all(surface.is_exact for _aim, surface in self._fits)

    def _inner_ends(self, aim: Aim, surface: Surface) -> tuple[float, float]:
        """Far enough inside a range that fresh seeds should land in it too."""
        luck = 4 * surface.deviation / math.sqrt(self._confirming_runs)
        low, high = (min((aim.high - aim.low) / 2, max(luck, CLOSE * aim.scale_at(end))) for end in (aim.low, aim.high))
        if aim.is_share and aim.low == 0:
            low = 0
        if aim.is_share and aim.high == 1:
            high = 0
        return aim.low + low, aim.high - high

    def misses(self, points: Array, caution: float = 0.0) -> Array:
        """Caution is in standard errors. Below 0, it gives each point the benefit of the doubt."""
        squares = np.zeros(len(points))
        for aim, surface in self._fits:
            means, errors = surface.at(self._space.scaled(points))
            low, high = self._inner_ends(aim, surface)
            under = (low - means + caution * errors) / aim.scale_at(aim.low)
            over = (means - high + caution * errors) / aim.scale_at(aim.high)
            miss = np.maximum(np.maximum(under, over), 0) / NEAR
            if not aim.is_single and caution >= 0:
                # However narrowly a range is missed, it is worth a change.
                miss += (means < aim.low) | (means > aim.high)
            squares += miss**2
        return np.sqrt(squares)

    def seems_met(self, values: Values) -> bool:
        """Whether the trials give no reason to think that any goal is missed there."""
        for aim, surface in self._fits:
            means, errors = surface.at(self._space.scaled([values]))
            scale = aim.scale_at(aim.low)
            slack = min(max(2 * errors[0], CLOSE * scale), 0.6 * NEAR * scale) if aim.is_single else 1e-6 * scale
            if not aim.low - slack <= means[0] <= aim.high + slack:
                return False
        return True
