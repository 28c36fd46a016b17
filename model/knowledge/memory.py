"""Every memory in one table, with a row for each known (knower, subject) pair."""

from operator import itemgetter

import numpy as np

from model.arrays import NONE, Array, Columns
from model.knowledge.facts import COLUMNS, Facts, outranks

_SHIFT = 32
_FEW_PAIRS = 2000
_FIRST_HAND_COLUMNS = tuple(name for name in COLUMNS if name not in ("hops", "path"))
_LAST_KEY = np.iinfo(np.int64).max


def _keys(knowers: Array | int, subjects: Array | int) -> Array:
    return np.asarray((np.asarray(knowers, np.int64) << _SHIFT) + subjects)


def _store(held: Facts, cells: Array, facts: Facts) -> None:
    is_first_hand = not (facts.hops.any() or held.hops[cells].any())
    for name in _FIRST_HAND_COLUMNS if is_first_hand else COLUMNS:
        getattr(held, name)[cells] = getattr(facts, name)


class Memory(Columns):
    """What every knower remembers: a row of facts for each (knower, subject) pair that is known.

    A knower is an agent or a headquarters, by slot. A subject is a slot, or in the memory of terrain a tile. Rows are
    sorted by knower, then subject. A last, blank row answers for row -1, which is any unknown pair.

    Shapes:
        keys: (pairs + 1,), the knower in the high half and the subject in the low.
        facts: (fields, pairs + 1).
        knowers, subjects: (pairs,).
    """

    def __init__(self, field_count: int) -> None:
        self.keys: Array = np.array([_LAST_KEY])
        self.facts = Facts.of((field_count, 1))
        self.edits = 0
        """It grows with each change, so that what was worked out from the facts can be told to be stale."""

    def __len__(self) -> int:
        return len(self.keys) - 1

    @property
    def knowers(self) -> Array:
        return np.asarray(self.keys[:-1] >> _SHIFT)

    @property
    def subjects(self) -> Array:
        return self.subjects_at(np.arange(len(self)))

    def subjects_at(self, rows: Array) -> Array:
        return np.where(rows == NONE, NONE, self.keys[rows] & (2**_SHIFT - 1))

    def find(self, knowers: Array, subjects: Array) -> Array:
        keys = _keys(knowers, subjects)
        rows = self.keys.searchsorted(keys)
        return np.where(self.keys[rows] == keys, rows, NONE)

    def span(self, knowers: Array | int) -> tuple[Array, Array]:
        """Each knower's first row, and the row after its last."""
        return self.keys.searchsorted(_keys(knowers, 0)), self.keys.searchsorted(_keys(knowers + 1, 0))

    def rows_of(self, knower: int) -> Array:
        first, end = self.span(knower)
        return np.arange(int(first), int(end))

    def merge(self, knowers: Array, subjects: Array, fields: Array, offered: Facts, surest: Array) -> Array:
        """Keeps the better of each offered and held fact, and tells which offers were taken. Pairs must be distinct."""
        taken = np.zeros(offered.tick.shape, bool)
        useful = np.asarray(offered.known.any(axis=0))
        if not useful.all():
            some = np.broadcast_to(surest, taken.shape)[:, useful]
            taken[:, useful] = self.merge(knowers[useful], subjects[useful], fields, offered.rows(useful), some)
            return taken
        rows = self._rows_for(knowers, subjects)
        if len(rows) > _FEW_PAIRS and (np.diff(rows) > 0).all():
            return self._merge_by_field(rows, fields, offered, surest)
        cells = self._cells(fields, rows)
        taken = outranks(offered, self.facts, cells, surest)
        places = ... if taken.all() else taken.nonzero()
        _store(self.facts.mapped(np.ndarray.ravel), cells[places], offered.mapped(itemgetter(places)))
        return taken

    def _merge_by_field(self, rows: Array, fields: Array, offered: Facts, surest: Array) -> Array:
        """The quick way for many ascending rows: most fields are taken whole, and a mask copies whole runs."""
        taken = np.zeros(offered.tick.shape, bool)
        is_offered = np.zeros(len(self.keys), bool)
        is_offered[rows] = True
        for place, field in enumerate(fields.tolist()):
            held = self.facts.mapped(itemgetter(field))
            offer = offered.mapped(itemgetter(place))
            better = outranks(offer, held, rows, surest[place])
            taken[place] = better
            if better.all():
                _store(held, is_offered, offer)
            else:
                places = better.nonzero()
                _store(held, rows[places], offer.mapped(itemgetter(places)))
        return taken

    def overwrite(self, knowers: Array, subjects: Array, fields: Array, facts: Facts) -> None:
        """For what is found out for certain, which outranks even a fact from earlier in the same tick."""
        cells = self._cells(fields, self._rows_for(knowers, subjects))
        _store(self.facts.mapped(np.ndarray.ravel), cells, facts)

    def drop(self, rows: Array) -> None:
        if len(rows):
            self.edits += 1
            kept = np.ones(len(self.keys), bool)
            kept[rows] = False
            self.keys = self.keys[kept]
            self.facts = self.facts.rows(kept)

    def _cells(self, fields: Array, rows: Array) -> Array:
        """Flat positions in the table, of shape (fields, rows)."""
        return np.asarray(fields[:, None] * len(self.keys) + rows)

    def _rows_for(self, knowers: Array, subjects: Array) -> Array:
        """For writing. It adds a row for each new pair."""
        self.edits += 1
        keys = _keys(knowers, subjects)
        rows = self.keys.searchsorted(keys)
        is_new = self.keys[rows] != keys
        if is_new.any():
            merged = np.sort(np.concatenate([self.keys, np.unique(keys[is_new])]))
            old_rows = self.keys.searchsorted(merged)
            old_rows[self.keys[old_rows] != merged] = NONE
            self.keys = merged
            self.facts = self.facts.mapped(lambda column: column.take(old_rows, axis=1))
            rows = merged.searchsorted(keys)
        return np.asarray(rows)
