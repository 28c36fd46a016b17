"""Facts as columns, and the total order that decides which of two facts is kept."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from model.arrays import NEVER, NONE, Array, Columns, broadcast
from model.records.beliefs import Hop
from model.world.codebook import UNKNOWN

SENSES = ("self", "sight", "hearing", "experience", "start", "planted")
SELF, SIGHT, HEARING, EXPERIENCE, START, PLANTED = range(len(SENSES))


_BLANKS: dict[str, tuple[Any, Any]] = {
    "value": (UNKNOWN, complex),
    "tick": (NEVER, np.int32),
    "confidence": (0.0, float),
    "observer": (NONE, np.int32),
    "sense": (0, np.int8),
    "misperceived": (False, bool),
    "hops": (0, np.int16),
    "path": (None, object),
}
COLUMNS = tuple(_BLANKS)


class Facts(Columns):
    """A table of facts: each is one value, with when, how and by whom it was found out.

    Its arrays all have one shape, usually (fields, rows). A fact that is not known has the tick NEVER.
    """

    value: Array
    tick: Array
    """When it was first observed. Passing it on makes it no newer."""
    confidence: Array
    """As it was then."""
    observer: Array
    """The slot of whoever first observed it."""
    sense: Array
    """An index into SENSES."""
    misperceived: Array
    hops: Array
    """How many times it has been passed on."""
    path: Array
    """None for a first-hand fact, else a tuple of hops that all facts from one message share."""

    @classmethod
    def of(cls, shape: tuple[int, ...], **columns: Any) -> "Facts":
        facts = cls()
        for name, (blank, dtype) in _BLANKS.items():
            column = np.empty(shape, dtype)
            column[...] = columns.get(name, blank)
            setattr(facts, name, column)
        return facts

    @classmethod
    def to_offer(cls, shape: tuple[int, ...], **columns: Any) -> "Facts":
        """The same, only for reading, which takes no room for what many facts share."""
        facts = cls()
        for name, (blank, dtype) in _BLANKS.items():
            setattr(facts, name, broadcast(np.asarray(columns.get(name, blank), dtype), shape))
        return facts

    @classmethod
    def side_by_side(cls, tables: Sequence["Facts"]) -> "Facts":
        facts = cls()
        for name in _BLANKS:
            setattr(facts, name, np.concatenate([getattr(table, name) for table in tables], axis=1))
        return facts

    @property
    def known(self) -> Array:
        return np.asarray(self.tick != NEVER)

    def mapped(self, change: Callable[[Array], Array]) -> "Facts":
        facts = Facts()
        vars(facts).update({name: change(column) for name, column in vars(self).items()})
        return facts

    def rows(self, which: Array | slice) -> "Facts":
        return self.mapped(lambda column: np.array(column[:, which], order="C"))

    def erase(self, where: Array | tuple[Array | slice, ...]) -> None:
        for name, (blank, _dtype) in _BLANKS.items():
            getattr(self, name)[where] = blank

    def relay(self, hop: Hop) -> None:
        """Makes them as a listener gets them: as old as they were, with one more hop."""
        known = self.known
        is_relayed = known & (self.hops > 0)
        if is_relayed.any():
            longer = cache(lambda path: (*path, hop))
            self.path[is_relayed] = np.frompyfunc(longer, 1, 1)(self.path[is_relayed])
        first_hop = np.empty((), object)
        first_hop[()] = (hop,)
        self.path[known & ~is_relayed] = first_hop
        self.hops += known


def same_value(first: Array, second: Array) -> Array:
    return np.asarray((np.abs(first - second) <= 1e-9) | (np.isnan(first) & np.isnan(second)))


def outranks(offered: Facts, held: Facts, cells: Array, surest: Array) -> Array:
    """Where each offered fact beats the one at a flat position in the held table.

    The order is total, which makes merging commutative, associative and idempotent.
    """
    tick = held.tick.take(cells)
    newer = offered.tick > tick
    as_new = offered.tick == tick
    if not as_new.any() and not surest.any():
        return np.asarray(newer)
    confidence = held.confidence.take(cells)
    surer = offered.confidence > confidence
    as_sure = offered.confidence == confidence
    known = offered.known
    better = known & ((tick == NEVER) | (surest & (surer | (as_sure & newer))) | (~surest & (newer | (as_new & surer))))
    tied = known & as_new & as_sure
    if tied.any():
        tied_cells = cells[tied]
        better[tied] = _breaks_tie(
            offered.mapped(lambda column: column[tied]), held.mapped(lambda column: column.take(tied_cells))
        )
    return np.asarray(better)


def _breaks_tie(offered: Facts, held: Facts) -> Array:
    def keys(facts: Facts) -> list[Array]:
        value = [np.nan_to_num(part, nan=-np.inf) for part in (facts.value.real, facts.value.imag)]
        return [-facts.observer, *value, -facts.hops, facts.sense, facts.misperceived]

    better = np.zeros(len(offered.tick), bool)
    undecided = np.ones(len(offered.tick), bool)
    for mine, theirs in zip(keys(offered), keys(held), strict=True):
        better |= undecided & (mine > theirs)
        undecided &= mine == theirs
    for place in np.flatnonzero(undecided & (offered.hops > 0)):
        better[place] = offered.path[place] < held.path[place]
    return better
