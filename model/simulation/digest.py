"""A hash of where a run has got to, which is the same whether or not it shares its columns with others."""

import hashlib
import json
from collections.abc import Iterator

import numpy as np

from model.arrays import NONE, Array, ranks
from model.formula import tree as t
from model.knowledge.memory import Memory
from model.simulation.setup import State

_UNKNOWN = -1.5e300


def _bytes_of(array: Array) -> bytes:
    if array.dtype.hasobject:
        return repr(array.tolist()).encode("utf-8")
    if array.dtype.kind in "fc":
        # NaN has many bit patterns, and they all mean unknown. Zero has two.
        array = np.where(np.isnan(array), _UNKNOWN, array) + 0.0
    return array.tobytes()


def state_digest(state: State) -> str:
    """Of every array, just as it is laid out."""
    digest = hashlib.sha256(json.dumps(state.world.ids).encode("ascii"))
    for array in state.arrays():
        digest.update(_bytes_of(array))
    return digest.hexdigest()


class RunStates:
    """The world, the minds and the memories of each run of a batch, with slots numbered as if the run were alone."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._own_slots = ranks(state.world.runs)
        kinds = state.world.codebook.field_types
        self._references = [field for field, kind in enumerate(kinds) if kind in (t.ENTITY, t.FACTION)]

    def digest(self, run: int) -> bytes:
        world = self._state.world
        slots = np.flatnonzero(world.runs == run)
        digest = hashlib.sha256(json.dumps([world.ids[slot] for slot in slots.tolist()]).encode("ascii"))
        for array in self._arrays(slots):
            digest.update(_bytes_of(array))
        return digest.digest()

    def _renumbered(self, references: Array) -> Array:
        """What is no slot, such as none or unknown, stays as it is."""
        is_slot = (references.real > NONE) & (references.real < len(self._own_slots))
        slots = np.where(is_slot, references.real, 0).astype(np.int64)
        return np.where(is_slot, self._own_slots[slots], references)

    def _values(self, cells: Array) -> Array:
        """Cells is a copy, of (fields, any)."""
        cells[self._references] = self._renumbered(cells[self._references])
        return cells

    def _arrays(self, slots: Array) -> Iterator[Array]:
        state = self._state
        world = state.world
        yield world.exists[slots]
        yield self._values(world.values[:, slots])
        yield world.stances[slots[: world.codebook.side_count]]
        for name, column in state.mind.columns():
            yield self._renumbered(column[..., slots]) if name == "target" else column[..., slots]
        yield from self._remembered(state.beliefs.contacts, slots, is_of_slots=True)
        yield from self._remembered(state.beliefs.tiles, slots, is_of_slots=False)

    def _remembered(self, memory: Memory, knowers: Array, is_of_slots: bool) -> Iterator[Array]:
        first, end = memory.span(knowers)
        rows = memory.rows_of_each(knowers)
        facts = memory.facts
        subjects = memory.subjects_at(rows)
        yield end - first
        yield self._renumbered(subjects) if is_of_slots else subjects
        yield self._values(facts.value[:, rows]) if is_of_slots else facts.value[:, rows]
        yield self._renumbered(facts.observer[:, rows])
        for column in (facts.tick, facts.confidence, facts.sense, facts.misperceived, facts.hops):
            yield column[:, rows]
