"""Merging reports into memories, and telling what each listener gained, kept and discarded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import NEVER, Array, ranks, spans
from model.knowledge.facts import Facts, same_value
from model.knowledge.memory import Memory
from model.knowledge.policy import TILE_FIELDS, TILE_KIND
from model.knowledge.store import KnowledgePass, Report
from model.world import codebook as c

FACTS_LISTED = 60
"""How many facts of one merge its event describes one by one. All are counted."""

_UNLISTED = (c.SEEN, c.HEADING, c.RADIUS, c.HOME, c.STATIONED, c.MISSING, c.CONTAINER, c.AMOUNT, c.CLOSED)
_COUNTS = ("gained", "refreshed", "kept", "discarded")
_OUTCOMES = ("expired", "kept", "gained", "replaced")


@dataclass(frozen=True)
class _Merge:
    """What became of the facts that are told of. A row is one subject of one listener's report.

    Shapes:
        fields: (fields,).
        listeners, subjects: (rows,), the first as positions, in ascending order.
        The rest: (fields, rows).
    """

    fields: Array
    listeners: Array
    subjects: Array
    arrived: Array
    is_fresh: Array
    sent: Array
    was_known: Array
    held: Array
    taken: Array

    def tallies(self, count: int, is_old: Array) -> list[dict[str, int]]:
        """Discarded counts the values that lost, on either side, and those that arrived too old."""
        lost = np.where(self.was_known, ~same_value(self.sent, self.held), ~self.taken)
        outcomes = (self.taken & ~is_old, self.taken & is_old, self.was_known & ~self.taken, lost)
        sums = [np.bincount(self.listeners, (self.arrived & each).sum(axis=0), count) for each in outcomes]
        return [dict(zip(_COUNTS, own, strict=True)) for own in np.array(sums, np.int64).T.tolist()]


def _rows_heard(subjects: list[Array], reports: Array) -> tuple[Array, Array]:
    """With the reports' subjects laid end to end: for each row that is heard, its listener's position and its own."""
    sizes = np.array([len(each) for each in subjects])
    return spans((sizes.cumsum() - sizes)[reports], sizes[reports])


def _held(memory: Memory, fields: Array, knowers: Array, subjects: Array) -> tuple[Array, Array]:
    at = (fields[:, None], memory.find(knowers, subjects))
    return memory.facts.tick[at] != NEVER, memory.facts.value[at]


def _merge_contacts(knowledge: KnowledgePass, knowers: Array, reports: list[Report], which: Array) -> _Merge:
    world = knowledge.world
    policy = knowledge.policy
    subjects = np.concatenate([report.subjects for report in reports])
    sent = Facts.side_by_side([report.facts for report in reports])
    arrived = sent.known
    types = world.type[subjects]
    old_rows, expired = policy.expiring(sent, types, knowledge.tick)
    fields, places = expired.nonzero()
    sent.tick[fields, old_rows[places]] = NEVER

    listeners, rows = _rows_heard([report.subjects for report in reports], which)
    is_news = (subjects[rows] != knowers[listeners]) & (world.expires[subjects[rows]] > knowledge.tick)
    listeners = listeners[is_news]
    rows = rows[is_news]
    listed = np.delete(policy.all_fields, _UNLISTED)
    was_known, held = _held(knowledge.beliefs.contacts, listed, knowers[listeners], subjects[rows])
    offered = sent.mapped(lambda column: column.take(rows, axis=1))
    surest = policy.surest(policy.all_fields[:, None], types).take(rows, axis=1)
    taken = knowledge.merge_contacts(knowers[listeners], subjects[rows], policy.all_fields, offered, surest)
    return _Merge(
        fields=listed,
        listeners=listeners,
        subjects=subjects[rows],
        arrived=arrived[listed].take(rows, axis=1),
        is_fresh=offered.tick[listed] != NEVER,
        sent=offered.value[listed],
        was_known=was_known,
        held=held,
        taken=taken[listed],
    )


def _merge_tiles(knowledge: KnowledgePass, knowers: Array, reports: list[Report], which: Array) -> list[dict[str, int]]:
    if not any(len(report.tiles) for report in reports):
        return [dict.fromkeys(_COUNTS, 0) for _ in knowers]
    memory = knowledge.beliefs.tiles
    listeners, rows = _rows_heard([report.tiles for report in reports], which)
    tiles = np.concatenate([report.tiles for report in reports])[rows]
    offered = Facts.side_by_side([report.tile_facts for report in reports]).rows(rows)
    listed = np.array([TILE_KIND])
    arrived = offered.known[listed]
    offered.tick[knowledge.policy.expired_tiles(offered, knowledge.tick)] = NEVER
    was_known, held = _held(memory, listed, knowers[listeners], tiles)
    taken = memory.merge(knowers[listeners], tiles, np.array(TILE_FIELDS), offered, knowledge.policy.tile_surest)
    merge = _Merge(
        fields=listed,
        listeners=listeners,
        subjects=tiles,
        arrived=arrived,
        is_fresh=offered.known[listed],
        sent=offered.value[listed],
        was_known=was_known,
        held=held,
        taken=taken[listed],
    )
    return merge.tallies(len(knowers), is_old=was_known)


def _described(knowledge: KnowledgePass, merge: _Merge, is_old: Array, count: int) -> list[list[dict[str, Any]]]:
    """For each listener, the first facts in which the report and the memory differed."""
    codebook = knowledge.world.codebook
    ids = knowledge.world.ids
    rows, places = (merge.arrived & ~is_old).T.nonzero()
    is_listed = ranks(merge.listeners[rows]) < FACTS_LISTED
    at = (places[is_listed], rows[is_listed])
    fields = merge.fields[at[0]]
    columns = (
        merge.listeners[at[1]].tolist(),
        merge.subjects[at[1]].tolist(),
        fields.tolist(),
        np.where(merge.taken[at], 2 + merge.was_known[at], merge.is_fresh[at]).tolist(),
        codebook.decode_all(fields, merge.held[at], ids),
        codebook.decode_all(fields, merge.sent[at], ids),
    )
    found: list[list[dict[str, Any]]] = [[] for _ in range(count)]
    for listener, subject, field, outcome, had, received in zip(*columns, strict=True):
        found[listener].append(
            {
                "subject": ids[subject],
                "field": codebook.fields[field],
                "outcome": _OUTCOMES[outcome],
                "had": had,
                "received": received,
            }
        )
    return found


def receive(knowledge: KnowledgePass, knowers: Array, reports: Sequence[Report]) -> list[dict[str, Any]]:
    """Merges a report into each of some distinct memories, and gives the details of an event for each."""
    distinct = {id(report): report for report in reports}
    places = {key: place for place, key in enumerate(distinct)}
    which = np.array([places[id(report)] for report in reports])
    merge = _merge_contacts(knowledge, knowers, list(distinct.values()), which)
    tiles = _merge_tiles(knowledge, knowers, list(distinct.values()), which)
    is_old = merge.was_known & same_value(merge.sent, merge.held)
    columns = (merge.tallies(len(knowers), is_old), tiles, _described(knowledge, merge, is_old, len(knowers)))
    return [{**tally, "tiles": of_tiles, "facts": facts} for tally, of_tiles, facts in zip(*columns, strict=True)]
