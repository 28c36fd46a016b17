"""Random numbers as a pure function of (seed, tick, entity, purpose).

Nothing is drawn from a stream, so adding an agent or a behavior leaves the luck of all the others as it was.
"""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from model.arrays import NONE, Array
from model.places import FIRST_PLACE

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=8192)
def salt_of(text: str) -> int:
    """A 64-bit number for an id or a purpose that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8"), digest_size=8).digest(), "little")


@lru_cache(maxsize=256)
def _salts_of_purpose(seeds: tuple[int, ...], purpose: str) -> Array:
    """(runs,). Runs that differ in their numbers have seeds in common."""
    salts = {seed: salt_of.__wrapped__(f"{seed}:{purpose}") for seed in set(seeds)}
    return np.array([salts[seed] for seed in seeds], np.uint64)


def _scramble(bits: Array) -> Array:
    """The SplitMix64 finalizer."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


@dataclass(frozen=True)
class Dice:
    """The luck of one tick.

    Each method takes arrays of slots that broadcast together, and gives a number for each combination. The first of
    them says whose run, and so whose seed, it is.
    """

    seeds: tuple[int, ...]
    tick: int
    salts: Array
    """(slots,): the salt of each subject's id. That of none is zero."""
    runs: Array
    """(slots,): each subject's run."""

    def roll(self, purpose: str, *entities: Array) -> Array:
        """Numbers in [0, 1) that are new each tick."""
        return self.lasting(f"{purpose}@{self.tick}", *entities)

    def lasting(self, purpose: str, *entities: Array, counter: Array | None = None) -> Array:
        """Numbers in [0, 1) that stay the same for the whole run."""
        bits = _salts_of_purpose(self.seeds, purpose)
        if len(bits) > 1:
            bits = bits[np.atleast_1d(self.runs[entities[0]])]
        for indexes in entities:
            bits = _scramble(bits + _GOLDEN + self._salts_of(indexes))
        if counter is not None:
            bits = _scramble(bits + _GOLDEN * (counter.astype(np.uint64) + np.uint64(1)))
        return np.asarray((bits >> np.uint64(11)) / 2.0**53)

    def _salts_of(self, indexes: Array) -> Array:
        """A place is its own salt."""
        salts = self.salts.take(indexes, mode="clip") * (indexes != NONE)
        return np.where(indexes >= FIRST_PLACE, indexes.astype(np.uint64), salts)
