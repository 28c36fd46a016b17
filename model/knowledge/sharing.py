"""Passing knowledge on: briefing, debriefing and radio."""

from typing import Any

import numpy as np

from model.arrays import NONE, Array, to_ticks
from model.formula.tree import STANCES
from model.knowledge.facts import EXPERIENCE, Facts, same_value
from model.knowledge.learning import certain_facts, know_selves
from model.knowledge.policy import TILE_FIELDS, TILE_KIND
from model.knowledge.store import KnowledgePass, Message, Report
from model.records.beliefs import Hop
from model.schema.effects import Radio
from model.world import codebook as c

FACTS_LISTED = 60
"""How many facts of one merge its event describes one by one. All are counted."""

_UNLISTED = (c.SEEN, c.HEADING, c.RADIUS, c.HOME, c.STATIONED, c.MISSING, c.CONTAINER, c.AMOUNT, c.CLOSED)


def _report(
    knowledge: KnowledgePass, knower: int, hop: Hop, kinds: list[int] | None = None, about: Array | None = None
) -> Report:
    contacts = knowledge.beliefs.contacts
    tiles = knowledge.beliefs.tiles
    policy = knowledge.policy
    if knowledge.omniscient_archetypes[knowledge.world.archetype[knower]]:
        subjects = np.flatnonzero(knowledge.world.is_entity & knowledge.world.in_runs_of(knower))
        facts = certain_facts(knowledge, knowledge.world.values[:, subjects], np.array(knower), EXPERIENCE)
        facts.erase(~np.isin(policy.all_fields, policy.own_fields))
    else:
        rows = contacts.rows_of(knower)
        subjects = contacts.subjects_at(rows)
        facts = contacts.facts.rows(rows)
    if about is not None:
        chosen = np.isin(subjects, about)
        subjects = subjects[chosen]
        facts = facts.rows(chosen)
    if kinds is not None:
        facts.erase(~np.isin(policy.kinds_of(policy.all_fields[:, None], knowledge.world.type[subjects]), kinds))
    tile_rows = tiles.rows_of(knower) if kinds is None or policy.terrain_kind in kinds else np.zeros(0, np.int64)
    return Report(subjects, facts.relayed(hop), tiles.subjects_at(tile_rows), tiles.facts.rows(tile_rows).relayed(hop))


def _receive(knowledge: KnowledgePass, listener: int, report: Report) -> dict[str, Any]:
    """Merges a report into one memory, and tells what was gained, kept and discarded."""
    world = knowledge.world
    policy = knowledge.policy
    contacts = knowledge.beliefs.contacts
    tiles = knowledge.beliefs.tiles
    news = (report.subjects != listener) & (world.expires[report.subjects] > knowledge.tick)
    subjects = report.subjects[news]
    sent = report.facts.rows(news)
    types = world.type[subjects]
    listeners = np.full(len(subjects), listener)
    offered = sent.copy()
    offered.erase(policy.expired(sent, types, knowledge.tick))
    held = contacts.facts.rows(contacts.find(listeners, subjects))
    taken = knowledge.merge_contacts(
        listeners, subjects, policy.all_fields, offered, policy.surest(policy.all_fields[:, None], types)
    )

    tile_facts = report.tile_facts.copy()
    listeners = np.full(len(report.tiles), listener)
    tile_facts.erase(policy.expired_tiles(tile_facts, knowledge.tick))
    held_tiles = tiles.facts.rows(tiles.find(listeners, report.tiles))
    taken_tiles = tiles.merge(listeners, report.tiles, np.array(TILE_FIELDS), tile_facts, policy.tile_surest)

    listed = ~np.isin(policy.all_fields, _UNLISTED)[:, None]
    only_kinds = (np.array(TILE_FIELDS) == TILE_KIND)[:, None]
    return {
        **_tally(sent, held, taken, listed, is_old=held.known & same_value(sent.value, held.value)),
        "tiles": _tally(report.tile_facts, held_tiles, taken_tiles, only_kinds, is_old=held_tiles.known),
        "facts": _outcomes(knowledge, subjects, sent, offered.known, held, taken, listed),
    }


def _tally(sent: Facts, held: Facts, taken: Array, counted: Array, is_old: Array) -> dict[str, int]:
    """Discarded counts the values that lost, on either side, and those that arrived too old."""
    arrived = sent.known & counted
    lost = np.where(held.known, ~same_value(sent.value, held.value), ~taken)
    outcomes = {"gained": taken & ~is_old, "refreshed": taken & is_old, "kept": held.known & ~taken, "discarded": lost}
    return {name: int((arrived & where).sum()) for name, where in outcomes.items()}


def _outcomes(
    knowledge: KnowledgePass, subjects: Array, sent: Facts, fresh: Array, held: Facts, taken: Array, listed: Array
) -> list[dict[str, Any]]:
    codebook = knowledge.world.codebook
    ids = knowledge.world.ids
    was_known = held.known
    differing = sent.known & listed & ~(was_known & same_value(sent.value, held.value))
    found = []
    for row, field in np.argwhere(differing.T)[:FACTS_LISTED].tolist():
        if taken[field, row]:
            outcome = "replaced" if was_known[field, row] else "gained"
        else:
            outcome = "kept" if fresh[field, row] else "expired"
        had, received = (codebook.decode(field, facts.value[field, row], ids) for facts in (held, sent))
        found.append(
            {
                "subject": ids[subjects[row]],
                "field": codebook.fields[field],
                "outcome": outcome,
                "had": had,
                "received": received,
            }
        )
    return found


def brief(knowledge: KnowledgePass, agent: int) -> None:
    """Gives an agent a copy of its headquarters' memory."""
    headquarters = int(knowledge.world.faction[agent])
    sender = knowledge.world.ids[headquarters]
    merged = {}
    if knowledge.has_memory(np.array([agent]))[0]:
        merged = _receive(knowledge, agent, _report(knowledge, headquarters, Hop("briefing", sender, knowledge.tick)))
    knowledge.journal.add("briefed", agent, sender=sender, **merged)


def debrief(knowledge: KnowledgePass, agent: int) -> None:
    """Merges the memory of an agent that has just been stationed into its headquarters', and empties it."""
    headquarters = int(knowledge.world.faction[agent])
    know_selves(knowledge, agent)
    report = _report(knowledge, agent, Hop("debriefing", knowledge.world.ids[agent], knowledge.tick))
    knowledge.journal.add(
        "debriefed", agent, listener=knowledge.world.ids[headquarters], **_receive(knowledge, headquarters, report)
    )
    knowledge.beliefs.clear(np.array([agent]))
    know_selves(knowledge, agent)


def send(knowledge: KnowledgePass, sender: int, about: Array, radio: Radio) -> None:
    world = knowledge.world
    journal = knowledge.journal
    faction = int(world.faction[sender])
    owner = int(knowledge.memory_owners()[sender])
    listeners = np.zeros(0, np.int64)
    if radio.to != "headquarters":
        agents = world.agents
        agents = agents[world.runs[agents] == world.runs[sender]]
        allied = world.stances[faction, world.codebook.sides[world.faction[agents]]] == STANCES.index("ally")
        listeners = agents[allied & knowledge.has_memory(agents) & world.on_map[agents] & (agents != sender)]
    if radio.to != "allies" and faction not in (NONE, owner):
        listeners = np.append(listeners, faction)
    if radio.range is not None:
        # A headquarters with no position is never out of range.
        listeners = listeners[~(np.abs(world.position[listeners] - world.position[sender]) > radio.range)]
    lost = knowledge.dice.roll("radio loss", np.array([sender]), listeners) < radio.loss
    reached = listeners[~lost]
    ids = world.ids
    journal.add("radioed", sender, to=[ids[each] for each in reached], lost=[ids[each] for each in listeners[lost]])
    if not len(reached):
        return
    kinds = [knowledge.policy.kind_index[kind] for kind in radio.knowledge]
    hop = Hop("radio", ids[sender], knowledge.tick)
    report = _report(knowledge, owner, hop, kinds, None if radio.everything else about)
    arrives = knowledge.tick + max(1, int(to_ticks(radio.delay, knowledge.policy.tick_length)))
    knowledge.beliefs.in_transit.append(Message(sender, reached, arrives, report))


def deliver(knowledge: KnowledgePass) -> None:
    beliefs = knowledge.beliefs
    world = knowledge.world
    due = [message for message in beliefs.in_transit if message.arrives <= knowledge.tick]
    beliefs.in_transit = [message for message in beliefs.in_transit if message.arrives > knowledge.tick]
    for message in due:
        for listener in message.listeners[world.exists[message.listeners]].tolist():
            merged = _receive(knowledge, int(knowledge.memory_owners()[listener]), message.report)
            knowledge.journal.add("received", listener, sender=world.ids[message.sender], **merged)
