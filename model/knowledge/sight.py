"""What all looking shares, be it at things, at tiles or for what is not there."""

from collections.abc import Callable

import numpy as np

from model.arrays import Array
from model.knowledge.store import KnowledgePass
from model.schema.archetypes import Sight

Sighted = list[tuple[Sight, Array]]
"""Each kind of sight, with the agents who have it."""


def sight_confidence(sight: Sight, offsets: Array, headings: Array | float) -> Array:
    """Confidence on a clear day over open ground; below zero for what is out of view."""
    distances = np.abs(offsets)
    beyond = (distances - sight.confirm_distance) / max(sight.range - sight.confirm_distance, 1e-9)
    beyond = np.minimum(np.maximum(beyond, 0), 1)
    in_view = distances <= sight.range
    if sight.field_of_view < 360:
        turn = np.abs((np.angle(offsets, deg=True) - headings + 180) % 360 - 180)
        in_view &= (turn <= sight.field_of_view / 2) | (distances <= sight.confirm_distance)
    return np.where(in_view, 1 - beyond * (1 - sight.far_confidence), -1.0)


def by_observer(knowledge: KnowledgePass, sighted: Sighted, trait: Callable[[Sight], float]) -> Array:
    """One trait of sight for each slot; unknown for those who are not looking."""
    traits = np.full(len(knowledge.world), np.nan)
    for sight, observers in sighted:
        traits[observers] = trait(sight)
    return traits
