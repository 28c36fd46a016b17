"""Every memory in one table, with a row for each known (knower, subject) pair."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Self

import numpy as np

from model.arrays import NONE, Array, Columns, spans
from model.knowledge.facts import COLUMNS, Facts, outranks

_SHIFT = 32
_STRIDE = np.array(2**_SHIFT, np.int64)
_FEW_PAIRS = 2000
_DENSE = 8
"""While one row in so many is written, a pass over all rows costs less than picking those out."""
_FIRST_HAND_COLUMNS = tuple(name for name in COLUMNS if name not in ("hops", "path"))
_LAST_KEY = np.iinfo(np.int64).max


def _keys(knowers: Array | int, subjects: Array | int) -> Array:
    keys: Array = knowers * _STRIDE + subjects
    return keys


def _store(held: Facts, cells: Array, facts: Facts) -> None:
    for name in _FIRST_HAND_COLUMNS:
        getattr(held, name)[cells] = getattr(facts, name)
    # Paths are objects, which are slow to write, and most facts have none.
    is_relayed = (facts.hops | held.hops[cells]) != 0
    if is_relayed.any():
        held.hops[cells[is_relayed]] = np.broadcast_to(facts.hops, cells.shape)[is_relayed]
        held.path[cells[is_relayed]] = np.broadcast_to(facts.path, cells.shape)[is_relayed]


class _Refresh:
    """Stores one look at many rows, field by field. Who saw it and how is mostly as it was, and is then left alone."""

    @staticmethod
    def suits(offered: Facts) -> bool:
        """Whether the facts are first-hand, and all fields of a row were found out by one observer and sense."""
        is_one_look = offered.observer.strides[0] == 0 and offered.sense.strides == offered.hops.strides == (0, 0)
        return is_one_look and offered.hops[0, 0] == 0

    def __init__(self, held: Facts, rows: Array, offered: Facts) -> None:
        self._held = held
        self._rows = rows
        self._sense = offered.sense[0, 0]
        self._is_offered = np.zeros(held.tick.shape[1], bool)
        self._is_offered[rows] = True
        self._observers = np.zeros(held.tick.shape[1], offered.observer.dtype)
        self._observers[rows] = offered.observer[0]

    def store(self, field: int, offer: Facts) -> None:
        held = self._held.mapped(itemgetter(field))
        held.value[self._rows] = offer.value
        held.tick[self._rows] = offer.tick
        held.confidence[self._rows] = offer.confidence
        is_otherwise = (held.observer != self._observers) | (held.sense != self._sense) | (held.hops != 0)
        rows = ((is_otherwise | held.misperceived) & self._is_offered).nonzero()[0]
        held.observer[rows] = self._observers[rows]
        held.sense[rows] = self._sense
        held.hops[rows] = 0
        held.path[rows] = None
        held.misperceived[rows] = False
        held.misperceived[self._rows[offer.misperceived]] = True


class Memory(Columns):
    """What every knower remembers: a row of facts for each (knower, subject) pair that is known.

    A knower is an agent or a headquarters, by slot. A subject is a slot, or in the memory of terrain a tile. A last,
    blank row answers for row -1, which is any unknown pair.

    Rows are in no order, so that adding or dropping one moves few others. An index lists them by knower and then
    subject, and whatever depends on an order goes by that.

    Shapes:
        keys: (pairs + 1,), the knower in the high half and the subject in the low.
        facts: (fields, pairs + 1).
        knowers, subjects: (pairs,).
        _table: (fields, more than pairs), of which `facts` is the start. The rest is blank.
        _index_keys, _index_rows: (pairs + 1,), the keys in ascending order, and their rows.
        _own_rows: (more than knowers,), each knower's row about itself. None until it is asked for.
    """

    def __init__(self, field_count: int) -> None:
        self.keys: Array = np.array([_LAST_KEY])
        self.facts = Facts.of((field_count, 1))
        self._table = self.facts
        self._index_keys = self.keys
        self._index_rows: Array = np.array([NONE])
        self._own_rows: Array | None = None
        self.edits = 0
        """It grows with each change, so that what was worked out from the facts can be told to be stale."""

    def __len__(self) -> int:
        return len(self.keys) - 1

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.keys = self.keys.copy()
        twin.facts = twin._table = self.facts.copy()
        return twin

    def restore(self, twin: Self) -> None:
        edits = self.edits
        vars(self).update(vars(twin))
        self.edits = edits + 1

    def arrays(self) -> Iterator[Array]:
        yield from (self.keys, self._index_keys, self._index_rows)
        yield from self.facts.arrays()

    @property
    def knowers(self) -> Array:
        return np.asarray(self.keys[:-1] >> _SHIFT)

    @property
    def subjects(self) -> Array:
        return np.asarray(self.keys[:-1] & (2**_SHIFT - 1))

    def knowers_at(self, rows: Array) -> Array:
        return np.asarray(self.keys[rows] >> _SHIFT)

    def subjects_at(self, rows: Array) -> Array:
        return np.where(rows == NONE, NONE, self.keys[rows] & (2**_SHIFT - 1))

    def find(self, knowers: Array, subjects: Array) -> Array:
        keys = _keys(knowers, subjects)
        places = self._index_keys.searchsorted(keys)
        return np.where(self._index_keys[places] == keys, self._index_rows[places], NONE)

    def own_rows(self, knowers: Array) -> Array:
        """The same as `find(knowers, knowers)`, which every formula needs."""
        if self._own_rows is None:
            rows = np.flatnonzero(self.knowers == self.subjects)
            owners = self.knowers_at(rows)
            self._own_rows = np.full(owners.max(initial=0) + 2, NONE)
            self._own_rows[owners] = rows
        # Slot 0 is a world, which knows nothing, so it answers for none as well.
        return np.asarray(self._own_rows.take(knowers, mode="clip"))

    def span(self, knowers: Array | int) -> tuple[Array, Array]:
        """Each knower's first place in the index, and the place after its last."""
        return self._index_keys.searchsorted(_keys(knowers, 0)), self._index_keys.searchsorted(_keys(knowers + 1, 0))

    def rows_at(self, places: Array | slice) -> Array:
        """For places in the index, or none."""
        return np.asarray(self._index_rows[places])

    def rows_of(self, knower: int) -> Array:
        first, end = self.span(knower)
        return self._index_rows[int(first) : int(end)]

    def rows_of_each(self, knowers: Array) -> Array:
        """One knower's after another's."""
        first, end = self.span(knowers)
        return self.rows_at(spans(first, end - first)[1])

    def copy_of(self, rows: Array) -> Facts:
        return self._table.mapped(lambda column: column.take(rows, axis=1))

    def in_order(self, rows: Array) -> Array:
        return np.asarray(rows[self.keys[rows].argsort()])

    def merge(self, knowers: Array, subjects: Array, fields: Array, offered: Facts, surest: Array) -> Array:
        """Keeps the better of each offered and held fact, and tells which offers were taken. Pairs must be distinct."""
        taken = np.zeros(offered.tick.shape, bool)
        useful = np.asarray(offered.known.any(axis=0))
        if not useful.all():
            some = np.broadcast_to(surest, taken.shape)[:, useful]
            taken[:, useful] = self.merge(knowers[useful], subjects[useful], fields, offered.rows(useful), some)
            return taken
        rows = self._rows_for(knowers, subjects)
        if len(rows) > _FEW_PAIRS:
            return self._merge_by_field(rows, fields, offered, surest)
        cells = self._cells(fields, rows)
        taken = outranks(offered, self._table, cells, surest)
        places = ... if taken.all() else taken.nonzero()
        _store(self._table.mapped(np.ndarray.ravel), cells[places], offered.mapped(itemgetter(places)))
        return taken

    def _merge_by_field(self, rows: Array, fields: Array, offered: Facts, surest: Array) -> Array:
        """The quick way for many rows, since most fields are taken whole."""
        taken = np.zeros(offered.tick.shape, bool)
        is_dense = len(rows) * _DENSE > len(self)
        refresh = _Refresh(self.facts, rows, offered) if is_dense and _Refresh.suits(offered) else None
        for place, field in enumerate(fields.tolist()):
            held = self._table.mapped(itemgetter(field))
            offer = offered.mapped(itemgetter(place))
            better = outranks(offer, held, rows, surest[place])
            taken[place] = better
            if refresh and better.all():
                refresh.store(field, offer)
            elif better.all():
                _store(held, rows, offer)
            else:
                places = better.nonzero()
                _store(held, rows[places], offer.mapped(itemgetter(places)))
        return taken

    def overwrite(self, knowers: Array, subjects: Array, fields: Array, facts: Facts) -> None:
        """For what is found out for certain, which outranks even a fact from earlier in the same tick."""
        cells = self._cells(fields, self._rows_for(knowers, subjects))
        _store(self._table.mapped(np.ndarray.ravel), cells, facts)

    def drop(self, rows: Array) -> None:
        """The last rows take their places."""
        if not len(rows):
            return
        self.edits += 1
        is_kept = np.ones(len(self.keys), bool)
        is_kept[rows] = False
        count = int(np.count_nonzero(is_kept)) - 1
        gaps = np.flatnonzero(~is_kept[:count])
        movers = np.flatnonzero(is_kept[count:-1]) + count
        for column in self._table.arrays():
            column[:, gaps] = column[:, movers]
        self._table.erase(np.s_[:, count : len(self)])
        self.keys[gaps] = self.keys[movers]

        listed = is_kept[self._index_rows]
        self._index_keys = self._index_keys[listed]
        self._index_rows = self._index_rows[listed]
        self._index_rows[self._index_keys.searchsorted(self.keys[gaps])] = gaps
        self._hold(self.keys[:count])

    def _hold(self, keys: Array) -> None:
        """Makes these the keys of the rows, with room to spare for more."""
        width = len(keys) + 1
        room = self._table.tick.shape[1]
        if not width <= room <= 4 * width:
            larger = Facts.of((len(self._table.tick), width + width // 4))
            for new, old in zip(larger.arrays(), self._table.arrays(), strict=True):
                new[:, : min(width, room)] = old[:, :width]
            self._table = larger
        self.keys = np.append(keys, _LAST_KEY)
        self._own_rows = None
        self.facts = self._table.mapped(itemgetter(np.s_[:, :width]))

    def _cells(self, fields: Array, rows: Array) -> Array:
        """Flat positions in the table, of shape (fields, rows)."""
        return np.asarray(fields[:, None] * self._table.tick.shape[1] + rows)

    def _rows_for(self, knowers: Array, subjects: Array) -> Array:
        """For writing. It adds a row for each new pair."""
        self.edits += 1
        rows = self.find(knowers, subjects)
        is_new = rows == NONE
        if is_new.any():
            keys, which = np.unique(_keys(knowers, subjects)[is_new], return_inverse=True)
            rows[is_new] = len(self) + which
            places = self._index_keys.searchsorted(keys)
            self._index_keys = np.insert(self._index_keys, places, keys)
            self._index_rows = np.insert(self._index_rows, places, len(self) + np.arange(len(keys)))
            self._hold(np.concatenate([self.keys[:-1], keys]))
        return rows
