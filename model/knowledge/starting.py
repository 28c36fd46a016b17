"""What a scenario says is believed before the first tick."""

from collections.abc import Mapping

import numpy as np

from model.arrays import Array, equal_pairs, to_ticks
from model.formula import tree as t
from model.knowledge.facts import START, Facts, same_value
from model.knowledge.learning import true_tile_values
from model.knowledge.policy import TILE_FIELDS, TILE_KIND
from model.knowledge.sharing import brief
from model.knowledge.store import KnowledgePass
from model.schema.base import Value
from model.schema.scenarios import Belief, EntityBelief, FactionBelief, Scenario, TerrainBelief, TypeBelief
from model.world import codebook as c
from model.world.ground import OPEN
from model.world.populate import Groups, cells_of


def plant_starting_knowledge(knowledge: KnowledgePass, scenario: Scenario, groups: Groups) -> None:
    """Later entries override earlier ones, so a false belief can be laid over a true one."""
    world = knowledge.world
    codebook = knowledge.world.codebook
    for belief in scenario.knowledge:
        knowers = _holders(knowledge, belief, groups)
        if isinstance(belief, TerrainBelief):
            _plant_tiles(knowledge, belief, knowers)
        elif isinstance(belief, EntityBelief):
            claims = dict(belief.values)
            if belief.position:
                claims["position"] = belief.position
            _plant(knowledge, belief, knowers, np.array(groups[belief.subject]), claims, groups)
        elif isinstance(belief, TypeBelief):
            of_type = codebook.ancestry[world.type, codebook.code(t.TYPE, belief.type)] & world.is_entity
            _plant(knowledge, belief, knowers, np.flatnonzero(of_type), {}, groups)
        else:
            side = codebook.code(t.FACTION, belief.subject) if isinstance(belief, FactionBelief) else 0
            _plant(knowledge, belief, knowers, codebook.worlds + side, belief.values, groups)
    for placement in scenario.entities:
        if placement.starts == "briefed":
            for agent in groups[placement.id]:
                brief(knowledge, agent)


def _holders(knowledge: KnowledgePass, belief: Belief, groups: Groups) -> Array:
    world = knowledge.world
    agents = world.agents
    headquarters = world.codebook.factions
    if belief.holder == "agent":
        agents = np.array(groups[belief.agent or ""])
        headquarters = headquarters[:0]
    elif belief.holder != "everyone":
        headquarters = world.codebook.worlds + world.codebook.code(t.FACTION, belief.faction)
        agents = agents[np.isin(world.faction[agents], headquarters) & (belief.holder == "members")]
    return np.union1d(knowledge.memory_owners()[agents[knowledge.has_memory(agents)]], headquarters)


def _facts(knowledge: KnowledgePass, belief: Belief, values: Array, truth: Array, knowers: Array) -> Facts:
    # At least a tick old, so that what is seen on tick 0 is newer.
    tick = -max(1, int(to_ticks(belief.age, knowledge.policy.tick_length)))
    wrong = ~same_value(values, truth)
    return Facts.of(
        values.shape,
        value=values,
        tick=tick,
        confidence=belief.confidence,
        observer=knowers,
        sense=START,
        misperceived=wrong,
    )


def _plant(
    knowledge: KnowledgePass,
    belief: Belief,
    knowers: Array,
    subjects: Array,
    claims: Mapping[str, Value],
    groups: Groups,
) -> None:
    policy = knowledge.policy
    codebook = knowledge.world.codebook
    claimed = {codebook.field_index[name]: value for name, value in claims.items()}
    if belief.kind in ("entity", "type"):
        usual = policy.visible_fields.tolist()
    else:
        usual = [c.SEEN, *policy.learnt_fields(belief.kind)]
    fields = np.array(sorted({*usual, *claimed} - policy.public))
    left, right = equal_pairs(knowledge.world.runs[knowers], knowledge.world.runs[subjects])
    is_other = knowers[left] != subjects[right]
    knowers = knowers[left[is_other]]
    subjects = subjects[right[is_other]]
    truth = knowledge.world.values[fields[:, None], subjects]
    values = truth.copy()
    for field, value in claimed.items():
        values[fields == field] = cells_of(knowledge.world, field, value, groups, knowers)
    knowledge.beliefs.contacts.overwrite(knowers, subjects, fields, _facts(knowledge, belief, values, truth, knowers))


def _plant_tiles(knowledge: KnowledgePass, belief: TerrainBelief, knowers: Array) -> None:
    if knowledge.landscape is None:
        return
    ground = knowledge.landscape.truth
    centres = ground.centres(np.arange(ground.kinds.size))
    (left, right), (top, bottom) = map(sorted, zip(belief.corner, belief.opposite_corner, strict=True))
    inside = (centres.real >= left) & (centres.real <= right) & (centres.imag >= top) & (centres.imag <= bottom)
    knowers, tiles = (column.ravel() for column in np.meshgrid(knowers, np.flatnonzero(inside), indexing="ij"))
    truth = true_tile_values(ground, tiles)
    values = truth.copy()
    if belief.believed != "as_it_is":
        is_open = belief.believed == "open_ground"
        values[TILE_KIND] = OPEN if is_open else knowledge.world.codebook.code(t.TERRAIN, belief.terrain_type)
    knowledge.beliefs.tiles.overwrite(
        knowers, tiles, np.array(TILE_FIELDS), _facts(knowledge, belief, values, truth, knowers)
    )
