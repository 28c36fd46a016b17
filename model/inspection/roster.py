"""All agents at a glance: what each is doing, and how wrong its knowledge is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import NEVER, Array
from model.knowledge.views import is_missing
from model.records.agents import MISPLACED_BEYOND, RosterLine
from model.simulation.engine import Simulation
from model.world import codebook as c


@dataclass(frozen=True)
class BeliefErrors:
    """Its properties are by slot. Contacts that a knower has found missing, or knows to be gone, are left out.

    Shapes:
        owners: (slots,), whose memory each thinks with.
        The other fields: (pairs,).
    """

    owners: Array
    knowers: Array
    counts: Array
    exists: Array
    errors: Array

    def _by_slot(self, column: Array) -> Array:
        return np.asarray(np.bincount(self.knowers, column, len(self.owners))[self.owners])

    @cached_property
    def contacts(self) -> Array:
        return self._by_slot(self.counts)

    @cached_property
    def mistaken(self) -> Array:
        """Contacts that are misplaced, or do not exist."""
        return self._by_slot(self.counts & ~(self.exists & (self.errors <= MISPLACED_BEYOND)))

    @property
    def total_error(self) -> Array:
        """In metres, over the contacts that exist."""
        return self._by_slot(self.errors)

    @property
    def existing(self) -> Array:
        return self._by_slot(self.exists)

    @property
    def mean_error(self) -> Array:
        return np.asarray(self.total_error / np.maximum(self.existing, 1))


def belief_errors(simulation: Simulation) -> BeliefErrors:
    world = simulation.state.world
    memory = simulation.state.beliefs.contacts
    # In order, so that the sums are rounded alike in any batch.
    rows = memory.rows_at(slice(-1))
    knowers = memory.knowers_at(rows)
    subjects = memory.subjects_at(rows)
    facts = memory.facts
    counts = (facts.tick[c.POSITION][rows] != NEVER) & (facts.tick[c.GONE][rows] == NEVER) & (knowers != subjects)
    counts &= ~is_missing(facts, rows) & ~world.is_signal[subjects]
    exists = counts & world.exists[subjects]
    errors = np.abs(facts.value[c.POSITION][rows] - world.position[subjects])
    return BeliefErrors(simulation.tick.knowledge.memory_owners(), knowers, counts, exists, np.where(exists, errors, 0))


def roster(simulation: Simulation) -> list[RosterLine]:
    world = simulation.state.world
    errors = belief_errors(simulation)
    knows_all = simulation.setup.omniscient[world.archetype]
    mean_error = errors.mean_error
    return [
        RosterLine(
            world.ids[slot],
            None if knows_all[slot] else int(errors.contacts[slot]),
            int(errors.mistaken[slot]),
            float(mean_error[slot]),
        )
        for slot in world.agents.tolist()
    ]
