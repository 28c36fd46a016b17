"""Caching by identity, for parts so large that hashing them would cost more than the cache saves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Generic, TypeVar

PartT = TypeVar("PartT")
ResultT = TypeVar("ResultT")


@dataclass(frozen=True, eq=False)
class _Key(Generic[PartT]):
    part: PartT

    def __hash__(self) -> int:
        return id(self.part)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and other.part is self.part


def cached_by_identity(function: Callable[[PartT], ResultT], size: int = 8) -> Callable[[PartT], ResultT]:
    """Remembers the results for the last few immutable parts that a function was given."""

    @lru_cache(maxsize=size)
    def by_key(key: _Key[PartT]) -> ResultT:
        return function(key.part)

    @wraps(function)
    def cached(part: PartT) -> ResultT:
        return by_key(_Key(part))

    return cached
