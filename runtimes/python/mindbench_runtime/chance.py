"""Random numbers as a pure function of seed, tick, purpose and entities."""

import hashlib
from collections.abc import Iterable

_MASK = 2**64 - 1


def salt_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8"), digest_size=8).digest(), "little")


def roll(seed: int, tick: int, purpose: str, salts: Iterable[int]) -> float:
    bits = salt_of(f"{seed}:{purpose}@{tick}")
    for salt in salts:
        bits = (bits + 0x9E3779B97F4A7C15 + salt) & _MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        bits ^= bits >> 31
    return (bits >> 11) / 2.0**53
