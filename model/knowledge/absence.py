"""Noticing that something is not where it was believed to be."""

from operator import attrgetter

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index
from model.knowledge.learning import mark_missing
from model.knowledge.sight import Sighted, by_observer
from model.knowledge.store import KnowledgePass
from model.knowledge.views import is_missing
from model.world import codebook as c

_DEEPEST_NESTING = 16


def notice_absence(knowledge: KnowledgePass, sighted: Sighted) -> None:
    world = knowledge.world
    memory = knowledge.beliefs.contacts
    facts = memory.facts
    knowers = memory.knowers
    confirms_within = by_observer(knowledge, sighted, lambda sight: min(sight.confirm_distance, sight.range))
    rows = (facts.tick[c.SEEN, :-1] < knowledge.tick).nonzero()[0]
    eyes = world.position[knowers[rows]]
    believed = facts.value[c.POSITION, rows]
    near = np.abs(believed - eyes) <= confirms_within[knowers[rows]]
    rows = rows[near]
    eyes = eyes[near]
    believed = believed[near]
    near = ~is_missing(facts, rows)
    if not near.any():
        return
    near &= (facts.tick[c.GONE, rows] == NEVER) & ~world.is_signal[memory.subjects_at(rows)]
    near &= as_index(facts.value[c.STATIONED, rows]) != 1
    # What is believed to be shut away is not expected to be seen.
    near[near] = _believed_enclosure(knowledge, rows[near]) == world.enclosure[knowers[rows[near]]]
    if knowledge.landscape:
        low = near & (by_observer(knowledge, sighted, attrgetter("sees_over_terrain"))[knowers[rows]] == 0)
        near[low] = knowledge.landscape.truth.clearness(eyes[low], believed[low]) > 0
    mark_missing(knowledge, memory.in_order(rows[near]))


def _believed_enclosure(knowledge: KnowledgePass, rows: Array) -> Array:
    """The nearest container around each contact that its knower believes to be closed and still there."""
    memory = knowledge.beliefs.contacts
    found = np.full(len(rows), NONE)
    facts = memory.facts
    knowers = memory.knowers_at(rows)
    # Beliefs of different ages can form a ring, hence the bound.
    for _depth in range(_DEEPEST_NESTING):
        boxes = as_index(facts.value[c.CONTAINER, rows])
        if (boxes == NONE).all():
            break
        rows = memory.find(knowers, boxes)
        is_there = ~is_missing(facts, rows) & (facts.tick[c.GONE, rows] == NEVER)
        found = np.where((found == NONE) & is_there & (facts.value[c.CLOSED, rows] != 0), boxes, found)
    return found
