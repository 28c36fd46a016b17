"""What agents find out for certain: about themselves, and by trying things."""

from collections.abc import Iterable

import numpy as np

from model.arrays import NONE, Array
from model.knowledge.facts import EXPERIENCE, SELF, Facts
from model.knowledge.policy import TILE_FIELDS, TILE_HEIGHT, TILE_KIND, TILE_SEEN
from model.knowledge.store import Knowing
from model.knowledge.views import is_missing
from model.world import codebook as c
from model.world.ground import Ground


def certain_facts(knowing: Knowing, values: Array, observers: Array, sense: int) -> Facts:
    return Facts.of(values.shape, value=values, tick=knowing.tick, confidence=1.0, observer=observers, sense=sense)


def know_selves(knowing: Knowing) -> None:
    agents = knowing.world.agents
    agents, fields = agents[knowing.has_memory(agents)], knowing.policy.own_fields
    if len(agents):
        facts = certain_facts(knowing, knowing.world.values[fields[:, None], agents], agents, SELF)
        knowing.beliefs.contacts.overwrite(agents, agents, fields, facts)


def find_out(knowing: Knowing, agents: Array, subjects: Array, fields: Iterable[int]) -> None:
    """Teaches each agent the true values of some fields of one subject, or of its faction or the world."""
    world = knowing.world
    for field in sorted(set(fields) - knowing.policy.public - {c.SEEN, c.MISSING, c.GONE}):
        owners = world.owners(field, subjects)
        learning = knowing.has_memory(agents) & (owners != NONE) & (owners != agents)
        if world.codebook.field_owners[field] == "entity":
            # One fact about a stranger would make it a target of which nothing else is known.
            learning &= knowing.beliefs.contacts.find(knowing.memory_owners()[agents], owners) != NONE
        learners, owners = agents[learning], owners[learning]
        facts = certain_facts(knowing, world.values[field, owners][None], learners, EXPERIENCE)
        knowing.beliefs.contacts.overwrite(knowing.memory_owners()[learners], owners, np.array([field]), facts)


def mark_missing(knowing: Knowing, rows: Array) -> None:
    """The fact holds the tick of the sighting that it refutes, so that any newer sighting clears it."""
    memory = knowing.beliefs.contacts
    rows = rows[rows != NONE]
    rows = rows[~is_missing(memory.facts, rows)]
    knowers, subjects = memory.knowers[rows], memory.subjects_at(rows)
    facts = certain_facts(knowing, memory.facts.tick[c.SEEN, rows][None], knowers, EXPERIENCE)
    memory.overwrite(knowers, subjects, np.array([c.MISSING]), facts)
    for knower, subject in zip(knowers.tolist(), subjects.tolist(), strict=True):
        knowing.journal.add("missed", knower, subject=knowing.journal.id_of(subject))


def mark_gone(knowing: Knowing, rows: Array) -> None:
    memory = knowing.beliefs.contacts
    knowers = memory.knowers[rows]
    facts = certain_facts(knowing, np.ones((1, len(rows))), knowers, EXPERIENCE)
    memory.overwrite(knowers, memory.subjects_at(rows), np.array([c.GONE]), facts)


def true_tile_values(ground: Ground, tiles: Array) -> Array:
    values = np.empty((len(TILE_FIELDS), len(tiles)))
    values[TILE_SEEN], values[TILE_KIND], values[TILE_HEIGHT] = 1, ground.kinds.take(tiles), ground.heights.take(tiles)
    return values


def feel_tiles(knowing: Knowing, agents: Array, tiles: Array) -> None:
    """Teaches each agent a tile that it stands on or walked into."""
    landscape, memory = knowing.landscape, knowing.beliefs.tiles
    if landscape is None or (landscape.is_known and not len(memory)):
        return
    learning = knowing.has_memory(agents)
    if landscape.is_known:
        learning &= memory.find(agents, tiles) != NONE
    agents, tiles = agents[learning], tiles[learning]
    facts = certain_facts(knowing, true_tile_values(landscape.truth, tiles), agents, EXPERIENCE)
    memory.overwrite(agents, tiles, np.array(TILE_FIELDS), facts)
