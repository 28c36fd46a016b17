"""Finding pairs of points that are near each other."""

import numpy as np

from model.arrays import Array

_BRUTE_FORCE_PAIRS = 100_000


def pairs_within(first: Array, second: Array, radius: float) -> tuple[Array, Array]:
    """Positions in each array of the pairs no farther apart than a radius, in ascending order."""
    if len(first) * len(second) <= _BRUTE_FORCE_PAIRS:
        left, right = np.nonzero(np.abs(first[:, None] - second[None, :]) <= radius)
        return left, right
    from scipy.spatial import KDTree  # Slow to import, and small scenarios never need it.

    trees = [KDTree(np.column_stack([points.real, points.imag])) for points in (first, second)]
    found = trees[0].sparse_distance_matrix(trees[1], radius, output_type="ndarray")
    keys = np.sort(found["i"].astype(np.int64) * len(second) + found["j"])
    return keys // len(second), keys % len(second)
