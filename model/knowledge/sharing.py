"""Passing knowledge on: briefing, debriefing and radio."""

from typing import Any

import numpy as np

from model.arrays import NONE, Array, as_index, groups, ranks, to_ticks
from model.formula.tree import STANCES
from model.knowledge.facts import EXPERIENCE, Facts
from model.knowledge.learning import certain_facts, know_selves
from model.knowledge.policy import TILE_FIELDS
from model.knowledge.receiving import receive
from model.knowledge.store import KnowledgePass, Message, Report
from model.records.beliefs import Hop
from model.schema.effects import Radio
from model.world import codebook as c

_NO_TILES = np.zeros(0, np.int64)
_NO_TILE_FACTS = Facts.of((len(TILE_FIELDS), 0))


def _facts_told(knowledge: KnowledgePass, knower: int, about: Array | None) -> tuple[Array, Facts]:
    world = knowledge.world
    if knowledge.omniscient_archetypes[world.archetype[knower]]:
        subjects = np.flatnonzero(world.is_entity & world.in_runs_of(knower))
        if about is not None:
            subjects = np.intersect1d(subjects, about)
        facts = certain_facts(knowledge, world.values[:, subjects], np.array(knower), EXPERIENCE)
        facts.erase(~np.isin(knowledge.policy.all_fields, knowledge.policy.own_fields))
        return subjects, facts
    contacts = knowledge.beliefs.contacts
    rows = contacts.rows_of(knower)
    if about is not None:
        rows = rows[(contacts.subjects_at(rows)[:, None] == about).any(axis=1)]
    return contacts.subjects_at(rows), contacts.copy_of(rows)


def _report(
    knowledge: KnowledgePass, knower: int, hop: Hop, kinds: list[int] | None = None, about: Array | None = None
) -> Report:
    policy = knowledge.policy
    subjects, facts = _facts_told(knowledge, knower, about)
    if kinds is not None:
        is_told = np.zeros(len(policy.kinds), bool)
        is_told[kinds] = True
        types = as_index(knowledge.world.values[c.TYPE, subjects])
        facts.erase(~is_told[policy.kinds_of(policy.all_fields[:, None], types)])
    facts.relay(hop)
    tiles = knowledge.beliefs.tiles
    if not len(tiles) or (kinds is not None and policy.terrain_kind not in kinds):
        return Report(subjects, facts, _NO_TILES, _NO_TILE_FACTS)
    rows = tiles.rows_of(knower)
    tile_facts = tiles.copy_of(rows)
    tile_facts.relay(hop)
    return Report(subjects, facts, tiles.subjects_at(rows), tile_facts)


def brief(knowledge: KnowledgePass, agent: int) -> None:
    """Gives an agent a copy of its headquarters' memory."""
    headquarters = int(knowledge.world.faction[agent])
    sender = knowledge.world.ids[headquarters]
    merged: dict[str, Any] = {}
    if knowledge.has_memory(np.array([agent]))[0]:
        report = _report(knowledge, headquarters, Hop("briefing", sender, knowledge.tick))
        (merged,) = receive(knowledge, np.array([agent]), [report])
    knowledge.journal.add("briefed", agent, sender=sender, **merged)


def debrief(knowledge: KnowledgePass, agent: int) -> None:
    """Merges the memory of an agent that has just been stationed into its headquarters', and empties it."""
    headquarters = int(knowledge.world.faction[agent])
    know_selves(knowledge, agent)
    report = _report(knowledge, agent, Hop("debriefing", knowledge.world.ids[agent], knowledge.tick))
    (merged,) = receive(knowledge, np.array([headquarters]), [report])
    knowledge.journal.add("debriefed", agent, listener=knowledge.world.ids[headquarters], **merged)
    knowledge.beliefs.clear(np.array([agent]))
    know_selves(knowledge, agent)


def send(knowledge: KnowledgePass, senders: Array, about: Array, radio: Radio) -> None:
    """Each sender tells of all the subjects that it is paired with."""
    world = knowledge.world
    agents = world.agents
    hearers = world.by_run(agents[knowledge.has_memory(agents) & world.on_map[agents]])
    sides = world.codebook.sides[world.faction[hearers]]
    owners = knowledge.memory_owners()
    for sender, members in groups(senders):
        run = world.runs[sender]
        faction = int(world.values[c.FACTION, sender].real)
        is_allied = (world.stances[faction, sides[run]] == STANCES.index("ally")) & (hearers[run] != NONE)
        allies = hearers[run][is_allied & (hearers[run] != sender) & (radio.to != "headquarters")]
        _send(knowledge, sender, int(owners[sender]), faction, allies, about[members], radio)


def _send(
    knowledge: KnowledgePass, sender: int, owner: int, faction: int, listeners: Array, about: Array, radio: Radio
) -> None:
    world = knowledge.world
    if radio.to != "allies" and faction not in (NONE, owner):
        listeners = np.append(listeners, faction)
    if radio.range is not None:
        # A headquarters with no position is never out of range.
        listeners = listeners[~(np.abs(world.position[listeners] - world.position[sender]) > radio.range)]
    lost = np.zeros(len(listeners), bool)
    if radio.loss:
        lost = knowledge.dice.roll("radio loss", np.array([sender]), listeners) < radio.loss
    reached = listeners[~lost]
    ids = world.ids
    heard_by, lost_to = ([ids[each] for each in slots.tolist()] for slots in (reached, listeners[lost]))
    knowledge.journal.add("radioed", sender, to=heard_by, lost=lost_to)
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
    deliveries = [
        (message, each) for message in due for each in message.listeners[world.exists[message.listeners]].tolist()
    ]
    if not deliveries:
        return
    owners = knowledge.memory_owners()[[listener for _message, listener in deliveries]]
    merges: dict[int, dict[str, Any]] = {}
    # Every memory takes in its first message at once, then its second, and so on.
    for _turn, places in groups(ranks(owners)):
        reports = [deliveries[place][0].report for place in places.tolist()]
        merges.update(zip(places.tolist(), receive(knowledge, owners[places], reports), strict=True))
    for place, (message, listener) in enumerate(deliveries):
        knowledge.journal.add("received", listener, sender=world.ids[message.sender], **merges[place])
