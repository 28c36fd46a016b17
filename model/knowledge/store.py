"""All that is believed or on its way to being believed, and what the knowledge stages work with."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Columns
from model.chance import Dice
from model.knowledge.facts import Facts
from model.knowledge.memory import Memory
from model.knowledge.observer import KnowledgeObserver
from model.knowledge.policy import TILE_FIELDS, KnowledgePolicy
from model.knowledge.sightings import Sightings
from model.world.entities import World
from model.world.events import Journal
from model.world.terrain import Landscape


@dataclass(frozen=True)
class Report:
    """Facts copied out of one memory. It is never changed, so checkpoints can share it."""

    subjects: Array
    facts: Facts
    tiles: Array
    tile_facts: Facts


@dataclass(frozen=True)
class Message:
    """A report on its way by radio to some listeners, by slot, and the tick on which it arrives."""

    sender: int
    listeners: Array
    arrives: int
    report: Report


class Beliefs(Columns):
    """All that anyone believes, and the radio messages that have yet to arrive.

    Shapes:
        contacts: facts of (fields, pairs + 1), about entities, factions and the world.
        tiles: facts of (tile fields, pairs + 1), about the terrain.
    """

    def __init__(self, field_count: int) -> None:
        self.contacts = Memory(field_count)
        self.tiles = Memory(len(TILE_FIELDS))
        self.in_transit: list[Message] = []
        self.sightings: Sightings | None = None

    def clear(self, knowers: Array) -> None:
        for memory in (self.contacts, self.tiles):
            memory.drop(memory.rows_of_each(knowers))
        if self.sightings:
            self.sightings.clear(knowers)


@dataclass(frozen=True)
class KnowledgePass:
    """What one tick's sensing, learning, sharing and forgetting work with.

    It is the one place where truth and belief meet, and decisions never get one.
    """

    world: World
    beliefs: Beliefs
    policy: KnowledgePolicy
    landscape: Landscape | None
    omniscient_archetypes: Array
    """(archetypes + 1,): the last is for entities that have none."""
    dice: Dice
    journal: Journal
    observer: KnowledgeObserver | None = None

    @property
    def tick(self) -> int:
        return self.dice.tick

    def merge_contacts(self, knowers: Array, subjects: Array, fields: Array, offered: Facts, surest: Array) -> Array:
        """`Memory.merge` on the contacts, which the observer is told of."""
        if self.observer:
            self.observer.before_merge(knowers, subjects, fields, offered)
        taken = self.beliefs.contacts.merge(knowers, subjects, fields, offered, surest)
        if self.observer:
            self.observer.after_merge()
        return taken

    def has_memory(self, subjects: Array) -> Array:
        archetypes = self.world.archetype[subjects]
        return np.asarray((archetypes >= 0) & ~self.omniscient_archetypes[archetypes] & self.world.exists[subjects])

    def time_unseen(self, agents: Array, points: Array) -> Array:
        """Seconds since each agent had each point in view. One who has no memory sees all."""
        sightings = self.beliefs.sightings or Sightings(1.0)
        seconds = sightings.seconds_since(agents, points, self.tick, self.policy.tick_length)
        return np.where(np.isnan(points), np.nan, seconds * self.has_memory(agents))

    def memory_owners(self) -> Array:
        """For each slot, whose memory it thinks with: its own, or its headquarters' while it is stationed."""
        owners = np.arange(len(self.world))
        stationed = self.world.stationed.nonzero()[0]
        if len(stationed):
            owners[stationed] = self.world.faction[stationed]
        return owners
