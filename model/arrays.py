"""Small helpers for state that is kept as columns.

Every value in the engine is a number. NaN means unknown, booleans are 0 and 1, references are indexes with -1 for
none, and a point is the complex number x + iy, so that it fits in one cell.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

NONE = -1
NEVER = -(2**30)
"""The tick of something that has not happened."""
FOREVER = 2**30
"""The tick at which something lasting ends."""

_BYTES_AN_ARRAY = 150
_FEW_CELLS = 1000
_FEW_LABELS = 100


class Columns:
    """A bundle of arrays and small containers that can be copied and hashed as a whole.

    A run's digest hashes the arrays in the order that they were first assigned in, so reordering them changes it.
    """

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        mutable = (np.ndarray, list, set, dict, Columns)
        vars(twin).update(
            {name: held.copy() if isinstance(held, mutable) else held for name, held in vars(self).items()}
        )
        return twin

    def restore(self, twin: Self) -> None:
        """Takes over a copy's contents in place, so that whoever holds this bundle or its lists sees them."""
        for name, value in vars(twin).items():
            held = getattr(self, name)
            if isinstance(held, Columns):
                held.restore(value)
            elif isinstance(held, list):
                held[:] = value
            elif isinstance(held, dict | set):
                held.clear()
                held.update(value)
            else:
                setattr(self, name, value)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return sum(array.nbytes + _BYTES_AN_ARRAY for array in self.arrays())

    def arrays(self) -> Iterator[Array]:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                yield value
            elif isinstance(value, Columns):
                yield from value.arrays()


def where_true(mask: Array) -> Array:
    """Where a mask of one axis is true. On a few agents, `np.flatnonzero` takes several times as long."""
    return mask.nonzero()[0]


def as_index(references: Array) -> Array:
    """Reference cells as integers, with none in place of unknown."""
    return np.asarray(np.fmax(references.real, NONE)).astype(np.int64)


def broadcast(values: Array, shape: tuple[int, ...]) -> Array:
    """Broadcasts, only for reading. NumPy's own function takes longer than most sums on a few agents do."""
    if values.shape == shape:
        return values
    if math.prod(shape) > _FEW_CELLS:
        return np.broadcast_to(values, shape)
    filled = np.empty(shape, values.dtype)
    filled[...] = values
    return filled


def groups(labels: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct label, in ascending order, with the positions that hold it."""
    if len(labels) <= _FEW_LABELS:
        distinct = sorted(set(labels.tolist()))
        if len(distinct) == 1:
            yield distinct[0], np.arange(len(labels))
            return
        for label in distinct:
            yield label, (labels == label).nonzero()[0]
        return
    order = labels.argsort(kind="stable")
    in_order = labels[order]
    edges = [0, *(np.flatnonzero(in_order[1:] != in_order[:-1]) + 1).tolist(), len(labels)]
    for first, end in pairwise(edges):
        yield in_order.item(first), order[first:end]


def ranks(labels: Array) -> Array:
    """For each label, how many equal ones come before it."""
    order = labels.argsort(kind="stable")
    in_order = labels[order]
    found = np.empty(len(labels), np.int64)
    found[order] = np.arange(len(labels)) - in_order.searchsorted(in_order)
    return found


def spans(firsts: Array, counts: Array) -> tuple[Array, Array]:
    """Ranges laid end to end: for each number in them, the position of its range, and the number itself."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (firsts + counts - counts.cumsum()).repeat(counts)


def equal_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """The positions in each array of the pairs that are equal, in ascending order."""
    if len(first) * len(second) <= _FEW_CELLS:
        left, right = np.nonzero(first[:, None] == second)
        return left, right
    order = second.argsort(kind="stable")
    in_order = second[order]
    starts = in_order.searchsorted(first)
    left, places = spans(starts, in_order.searchsorted(first, "right") - starts)
    return left, order[places]


def known_or_zero(values: Array) -> Array:
    return np.where(np.isnan(values), 0.0, values)


def directions(offsets: Array) -> Array:
    """Offsets scaled to length one; a zero offset stays zero."""
    return np.asarray(offsets / np.maximum(np.abs(offsets), 1e-12))


def no_longer_than(offsets: Array, lengths: Array) -> Array:
    """Offsets, each cut down to a length if it is longer."""
    return np.asarray(offsets * np.minimum(lengths / np.maximum(np.abs(offsets), 1e-12), 1))


def to_ticks(seconds: Array | float, tick_length: float) -> Array:
    """The whole ticks needed for a time to pass. The slack keeps 0.3 / 0.1 from rounding up to 4."""
    return np.asarray(np.minimum(np.maximum(np.ceil(seconds / tick_length - 1e-9), 0), FOREVER // 2)).astype(np.int64)


def extended(column: Array, length: int, blank: object, axis: int = 0) -> Array:
    """A column made longer along one axis, with blanks in the new places."""
    shape = list(column.shape)
    shape[axis] = length - shape[axis]
    return np.concatenate([column, np.full(shape, blank, column.dtype)], axis=axis)
