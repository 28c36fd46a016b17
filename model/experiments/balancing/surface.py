"""A metric's mean as a smooth function of the numbers, fitted to noisy trials by Gaussian process regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array

_REACHES = (0.03, 0.06, 0.12, 0.25, 0.5, 1.0, 2.0, 6.0)
"""How far along a range a trial may say something about its neighbours. The likeliest is taken for each number."""
_SHARED_LUCK = 0.3
"""The part of a trial's error that is taken to come with its seeds, and so to be shared by its whole round."""


@dataclass(frozen=True)
class Sample:
    """The values that one trial gave, at a point whose ranges are scaled from 0 to 1."""

    point: Array
    round: int
    values: Sequence[float]


class Surface:
    """Shapes: _points (samples, axes); _reach (axes,); _means, _weights (samples,); _noise (samples, samples)."""

    def __init__(self, samples: Sequence[Sample], is_share: bool) -> None:
        self._points = np.array([each.point for each in samples])
        means = np.array([np.mean(each.values) for each in samples])
        counts = np.array([len(each.values) for each in samples])
        squares = np.array([np.var(each.values) for each in samples]) * counts
        pooled = squares.sum() / max(1, (counts - 1).sum())
        self.deviation = float(np.sqrt(pooled))
        """Of one run from another, at the same point."""
        self.is_exact = bool(counts.max() > 1) and all(len(set(each.values)) == 1 for each in samples)
        """Whether luck has made no difference so far."""
        self._is_share = is_share
        self._level = float(means.mean())
        self._size = float(max(means.std(), self.deviation / 2)) or 1e-9
        self._means = (means - self._level) / self._size
        # A few runs that happen to agree are not exact, so each variance is drawn towards that of all.
        errors = np.sqrt((squares + 4 * pooled) / (counts + 3) / counts) / self._size
        rounds = np.array([each.round for each in samples])
        shared = _SHARED_LUCK * np.outer(errors, errors) * (rounds[:, None] == rounds)
        self._noise = shared + np.diag((1 - _SHARED_LUCK) * errors**2 + 1e-6)
        self._fit(self._likeliest_reach())

    def _likeness(self, points: Array) -> Array:
        """Matérn's kernel, which allows sharper bends than the Gaussian."""
        from scipy.spatial.distance import cdist

        gaps = np.sqrt(3) * cdist(points / self._reach, self._points / self._reach)
        likeness: Array = (1 + gaps) * np.exp(-gaps)
        return likeness

    def _fit(self, reach: Array) -> float:
        """Returns how unlikely the samples are with that reach, which is taken to be near half the range."""
        from scipy.linalg import cho_solve, cholesky

        self._reach = reach
        self._factor = cholesky(self._likeness(self._points) + self._noise, lower=True)
        self._weights = cho_solve((self._factor, True), self._means)
        doubt = (np.log(reach / 0.5) ** 2).sum() / 4
        return float(self._means @ self._weights / 2 + np.log(np.diag(self._factor)).sum() + doubt)

    def _likeliest_reach(self) -> Array:
        count = self._points.shape[1]
        reach: Array = min((np.full(count, each) for each in _REACHES), key=self._fit)
        for axis in range(count):
            reach = min((np.where(np.arange(count) == axis, each, reach) for each in _REACHES), key=self._fit)
        return reach

    def at(self, points: Array) -> tuple[Array, Array]:
        """The mean that is expected at each point, and the standard error of that."""
        from scipy.linalg import solve_triangular

        likeness = self._likeness(points)
        means = self._level + self._size * (likeness @ self._weights)
        explained = (solve_triangular(self._factor, likeness.T, lower=True) ** 2).sum(axis=0)
        errors = self._size * np.sqrt(np.maximum(1 - explained, 0))
        return (np.clip(means, 0, 1) if self._is_share else means), errors
