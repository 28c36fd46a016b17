"""A project's knowledge types as tables: how each fact is merged, how it fades and when it expires."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array, to_ticks, where_true
from model.formula import tree as t
from model.knowledge.facts import Facts
from model.schema.archetypes import Hearing, Sight
from model.schema.knowledge_types import CONTACTS, TERRAIN
from model.schema.project import Project
from model.world import codebook as c

TILE_FIELDS = range(3)
TILE_SEEN, TILE_KIND, TILE_HEIGHT = TILE_FIELDS

_RIDERS = [c.TYPE, c.MISSING, c.GONE]
"""Facts that last as long as anything else is known of their subject, and no longer."""


class Senses(NamedTuple):
    sight: Sight | None
    hearing: Hearing | None


def _senses(archetype: int, project: Project) -> Senses:
    return Senses(project.archetypes[archetype].sight, project.archetypes[archetype].hearing)


class KnowledgePolicy:
    """The rules of remembering, as tables. A kind is a knowledge type, by index, and a type is an entity type.

    Shapes:
        lifetime (in ticks), half_life (in seconds), default: (kinds,).
        kind_of_type: (types + 1,), and last for subjects that have no type.
        all_fields, confidence_needed: (fields,).
        own_fields, visible_fields: the indexes of the fields that an agent knows of itself, and can see of others.
        tile_surest: (tile fields, 1).
    """

    def __init__(self, codebook: c.Codebook, tick_length: float) -> None:
        project = codebook.project
        self.codebook = codebook
        self.tick_length = tick_length
        self.kinds = project.all_knowledge_types()
        self.kind_index = {kind.id: index for index, kind in enumerate(self.kinds)}
        self.terrain_kind = self.kind_index[TERRAIN]
        self.lifetime = np.array(
            [
                FOREVER if kind.max_age is None else max(1, int(to_ticks(kind.max_age, tick_length)))
                for kind in self.kinds
            ]
        )
        self.half_life = np.array([kind.half_life or math.inf for kind in self.kinds])
        self.default = np.array([kind.default for kind in self.kinds])
        self._prefers_surest = np.array([kind.merge == "surest" for kind in self.kinds])
        type_ids = (*codebook.names[t.TYPE], None)
        self.kind_of_type = np.array(
            [self.kind_index[project.inherited(item, "knowledge") or CONTACTS] for item in type_ids]
        )

        self.all_fields = np.arange(len(codebook.fields))
        self._own_kind = np.full(len(codebook.fields), NONE)
        self._is_fixed = np.isin(self.all_fields, [c.TYPE, c.RADIUS])
        self._is_news = np.isin(self.all_fields, [c.SEEN, c.MISSING, c.GONE])
        self.confidence_needed = np.zeros(len(codebook.fields))
        for field, item in codebook.properties.items():
            self._own_kind[field] = self.kind_index.get(item.knowledge or "", NONE)
            self._is_fixed[field] = item.fixed
            self.confidence_needed[field] = item.confidence_needed
        fields = self.all_fields[:, None]
        types = np.arange(len(type_ids))
        self._surest = self._is_fixed[fields] | (
            self._prefers_surest[self.kinds_of(fields, types)] & ~self._is_news[fields]
        )
        self._ages_alone = where_true(~self._surest.all(axis=1))
        self._lifetimes = self.lifetime[self.kinds_of(fields, types)]
        self._shortest_lifetime = self._lifetimes.min(axis=0)
        self.public = frozenset(field for field, item in codebook.properties.items() if item.is_public)
        self.tile_surest = np.array([False, *[self._prefers_surest[self.terrain_kind]] * 2])[:, None]

        self.senses = [codebook.versions.each(partial(_senses, index)) for index in range(len(project.archetypes))]
        """By archetype."""
        self.own_fields = np.array([*range(c.MISSING), *self.learnt_fields("entity")])
        self.visible_fields = np.array([*range(c.HOME), c.STATIONED, *self.learnt_fields("entity", only_visible=True)])

    def learnt_fields(self, owner: str, only_visible: bool = False) -> list[int]:
        owned = [(field, item) for field, item in self.codebook.properties.items() if item.owner == owner]
        return [field for field, item in owned if not item.is_public and (item.visible or not only_visible)]

    def kinds_of(self, fields: Array | int, types: Array) -> Array:
        """The knowledge type of each field of subjects of some entity types. The two broadcast together."""
        own = self._own_kind[fields]
        return np.where(own == NONE, self.kind_of_type[types], own)

    def surest(self, fields: Array | int, types: Array) -> Array:
        """Where facts compare by confidence first, and age from their subject's latest sighting."""
        return np.asarray(self._surest[fields, types])

    def expiring(self, facts: Facts, types: Array, tick: int) -> tuple[Array, Array]:
        """Of facts about entities of these types: some rows, and which of their facts have reached their maximum age.

        No fact in another row has.
        """
        ticks = facts.tick[:, : len(types)]
        # A fact that goes by confidence lasts as long as the latest sighting does, so only the others need a look.
        # Counted from just after NEVER, an unknown one's tick wraps round to be the latest.
        since = ticks[self._ages_alone]
        since -= NEVER + 1
        since = since.view(np.uint32).min(axis=0)
        oldest = np.minimum(since.astype(np.int64) + (NEVER + 1), ticks[c.SEEN])
        rows = where_true(oldest <= tick - self._shortest_lifetime[types])
        ticks = ticks[:, rows]
        known = ticks != NEVER
        if not len(rows):
            return rows, known
        lifetime = self._lifetimes[:, types[rows]]
        old = known & (tick - ticks >= lifetime)
        old &= ~self._surest[:, types[rows]] | (tick - ticks[c.SEEN] >= lifetime)
        remaining = known & ~old
        remaining[_RIDERS] = False
        old[_RIDERS] = known[_RIDERS] & old.any(axis=0) & ~remaining.any(axis=0)
        return rows, old

    def expired_tiles(self, facts: Facts, tick: int) -> Array:
        return np.asarray(facts.known & (tick - facts.tick[TILE_SEEN] >= self.lifetime[self.terrain_kind]))

    def aged_from(self, facts: Facts, field: int, rows: Array, surest: Array) -> Array:
        """The tick from which each fact's age counts."""
        observed = facts.tick[field][rows]
        since: Array = np.where(surest & (observed != NEVER), np.maximum(observed, facts.tick[c.SEEN][rows]), observed)
        return since
