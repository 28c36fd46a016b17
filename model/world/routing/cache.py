"""What a run keeps of its searches, within a bound in bytes."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

ValueT = TypeVar("ValueT")
_BYTES_AN_ENTRY = 500


class ByteCache:
    """It drops what was used least lately. Nothing in it refers back to it, so what is dropped is freed at once."""

    def __init__(self, budget: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(budget, getsizeof=lambda entry: entry[1])

    @property
    def nbytes(self) -> int:
        return int(self._entries.currsize)

    def get(self, key: Hashable) -> Any:
        """None if it is not there."""
        entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Hashable, value: object, nbytes: int = 0) -> None:
        if nbytes + _BYTES_AN_ENTRY <= self._entries.maxsize:
            self._entries[key] = (value, nbytes + _BYTES_AN_ENTRY)

    def fetch(self, key: Hashable, make: Callable[[], ValueT]) -> ValueT:
        """What is kept, or else what is made now. A large value tells its size in `nbytes`."""
        entry = self._entries.get(key)
        if entry:
            kept: ValueT = entry[0]
            return kept
        value = make()
        self.put(key, value, getattr(value, "nbytes", 0))
        return value
