"""Finding pairs of points that are near each other."""

import numpy as np

from model.arrays import NONE, Array
from model.world.entities import World

_BRUTE_FORCE_PAIRS = 100_000
"""In one run."""


def pairs_within(first: Array, second: Array, radius: float) -> tuple[Array, Array]:
    """Positions in each array of the pairs no farther apart than a radius, in ascending order."""
    if len(first) * len(second) <= _BRUTE_FORCE_PAIRS:
        left, right = (np.abs(first[:, None] - second[None, :]) <= radius).nonzero()
        return left, right
    from scipy.spatial import KDTree  # Slow to import, and small scenarios never need it.

    trees = [KDTree(np.column_stack([points.real, points.imag])) for points in (first, second)]
    found = trees[0].sparse_distance_matrix(trees[1], radius * (1 + 1e-9), output_type="ndarray")
    keys = np.sort(found["i"].astype(np.int64) * len(second) + found["j"])
    left, right = np.divmod(keys, len(second))
    # The tree rounds in its own way, and how many points there are must not decide a pair at the very edge.
    is_near = np.abs(first[left] - second[right]) <= radius
    return left[is_near], right[is_near]


def neighbors(world: World, first: Array, second: Array, radius: float) -> tuple[Array, Array]:
    """The slots of the pairs that are in one run and within a radius. Each run's are in ascending order."""
    points = world.position
    if world.codebook.run_count == 1:
        left, right = pairs_within(points[first], points[second], radius)
        return first[left], second[right]
    others = world.by_run(second)
    runs = world.runs[first]
    if world.count_by_run(first).max() * others.shape[1] <= _BRUTE_FORCE_PAIRS:
        spots = np.where(others == NONE, np.nan, points[others])
        offsets = spots.take(runs, axis=0)
        offsets -= points[first, None]
        left, column = np.divmod(np.flatnonzero(np.abs(offsets) <= radius), others.shape[1])
        return first[left], others[runs[left], column]
    lefts = []
    rights = []
    for own, theirs in zip(world.by_run(first), others, strict=True):
        left, right = pairs_within(points[own[own != NONE]], points[theirs[theirs != NONE]], radius)
        lefts.append(own[left])
        rights.append(theirs[right])
    return np.concatenate(lefts), np.concatenate(rights)
