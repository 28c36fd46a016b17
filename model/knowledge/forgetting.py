"""Dropping what has grown too old, or what a knowledge type's formula says to forget."""

from collections.abc import Callable, Mapping

from model.arrays import FOREVER, NEVER, Array, where_true
from model.knowledge.policy import TILE_SEEN
from model.knowledge.store import KnowledgePass
from model.world.codebook import SEEN

ShouldForget = Callable[[Array, Array], Array]
"""Given knowers and subjects, whether each pair is to be forgotten."""


def forget_expired(knowledge: KnowledgePass, formulas: Mapping[int, ShouldForget]) -> None:
    """The formulas are keyed by knowledge type."""
    _forget_contacts(knowledge, formulas)
    _forget_tiles(knowledge)


def _forget_contacts(knowledge: KnowledgePass, formulas: Mapping[int, ShouldForget]) -> None:
    world = knowledge.world
    policy = knowledge.policy
    memory = knowledge.beliefs.contacts
    if not len(memory):
        return
    knowers = memory.knowers
    subjects = memory.subjects
    types = world.type[subjects]
    unwanted = world.expires[subjects] <= knowledge.tick
    for kind, should_forget in formulas.items():
        is_contact = (subjects >= world.codebook.first_entity) & (memory.facts.tick[SEEN, :-1] < knowledge.tick)
        rows = where_true((policy.kind_of_type[types] == kind) & is_contact)
        if len(rows):
            unwanted[rows] |= should_forget(knowers[rows], subjects[rows])
    rows, expired = policy.expiring(memory.facts, types, knowledge.tick)
    if len(rows):
        fields, places = expired.nonzero()
        memory.facts.erase((fields, rows[places]))
        unwanted[rows] |= (memory.facts.tick[:, rows] == NEVER).all(axis=0)
    forget_rows(knowledge, where_true(unwanted))


def _forget_tiles(knowledge: KnowledgePass) -> None:
    policy = knowledge.policy
    tiles = knowledge.beliefs.tiles
    if policy.lifetime[policy.terrain_kind] != FOREVER:
        tiles.drop(where_true(policy.expired_tiles(tiles.facts, knowledge.tick)[TILE_SEEN]))


def forget_rows(knowledge: KnowledgePass, rows: Array) -> None:
    memory = knowledge.beliefs.contacts
    if not len(rows):
        return
    is_signal = knowledge.world.is_signal
    rows = memory.in_order(rows)
    for knower, subject in zip(memory.knowers_at(rows).tolist(), memory.subjects_at(rows).tolist(), strict=True):
        if not is_signal[subject]:
            knowledge.journal.add("forgot", knower, subject=knowledge.journal.id_of(subject))
    memory.drop(rows)
