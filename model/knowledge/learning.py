"""What agents find out for certain: about themselves, and by trying things."""

from collections.abc import Callable, Iterable

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index, equal_pairs
from model.formula.tree import Node
from model.knowledge.facts import EXPERIENCE, SELF, SIGHT, Facts
from model.knowledge.policy import TILE_FIELDS, TILE_HEIGHT, TILE_KIND, TILE_SEEN
from model.knowledge.store import KnowledgePass
from model.knowledge.views import is_missing, seen_now
from model.world import codebook as c
from model.world.ground import Ground


def certain_facts(knowledge: KnowledgePass, values: Array, observers: Array, sense: Array | int) -> Facts:
    return Facts.of(values.shape, value=values, tick=knowledge.tick, confidence=1.0, observer=observers, sense=sense)


def know_selves(knowledge: KnowledgePass, changed: Array | int | None = None) -> None:
    """Only in the runs of the subjects that changed, if they are given."""
    agents = knowledge.world.agents
    if changed is not None and knowledge.world.codebook.run_count > 1:
        agents = agents[knowledge.world.in_runs_of(changed)[agents]]
    agents = agents[knowledge.has_memory(agents)]
    fields = knowledge.policy.own_fields
    if len(agents):
        facts = certain_facts(knowledge, knowledge.world.values[fields[:, None], agents], agents, SELF)
        knowledge.beliefs.contacts.overwrite(agents, agents, fields, facts)


def find_out(knowledge: KnowledgePass, agents: Array, subjects: Array, fields: Iterable[int]) -> None:
    """Teaches each agent the true values of some fields of one subject, or of its faction or the world."""
    world = knowledge.world
    # A faction learns into its headquarters' memory.
    can_learn = knowledge.has_memory(agents) | world.is_faction(agents)
    for field in sorted(set(fields) - knowledge.policy.public - {c.SEEN, c.MISSING, c.GONE}):
        owners = world.owners(field, subjects, agents)
        learning = can_learn & (owners != NONE) & (owners != agents)
        if world.codebook.field_owners[field] == "entity":
            # One fact about a stranger would make it a target of which nothing else is known.
            learning &= knowledge.beliefs.contacts.find(knowledge.memory_owners()[agents], owners) != NONE
        learners = agents[learning]
        owners = owners[learning]
        facts = certain_facts(knowledge, world.values[field, owners][None], learners, EXPERIENCE)
        knowledge.beliefs.contacts.overwrite(knowledge.memory_owners()[learners], owners, np.array([field]), facts)


def notice(knowledge: KnowledgePass, agent: int, entity: int) -> None:
    """Teaches an agent what can be seen of an entity that it has run into, unless it knows of that one already."""
    agents = np.array([agent])
    entities = np.array([entity])
    memory = knowledge.beliefs.contacts
    if knowledge.has_memory(agents)[0] and memory.find(agents, entities)[0] == NONE:
        fields = knowledge.policy.visible_fields
        facts = certain_facts(knowledge, knowledge.world.values[fields[:, None], entities], agents, EXPERIENCE)
        memory.overwrite(agents, entities, fields, facts)


def look_inside(knowledge: KnowledgePass, agents: Array, boxes: Array, fields: Array) -> None:
    """Teaches each agent what lies directly in one entity, and that whatever else it believed there is missing."""
    world = knowledge.world
    memory = knowledge.beliefs.contacts
    kept = knowledge.has_memory(agents) & (boxes != NONE)
    if not kept.any():
        return
    agents = agents[kept]
    boxes = boxes[kept]
    holder = np.where(world.exists, as_index(world.values[c.CONTAINER]), NONE)
    inside = np.flatnonzero(holder != NONE)
    left, right = equal_pairs(boxes, holder[inside])
    knowers = agents[left]
    subjects = inside[right]
    # What is in sight stays in sight.
    by = np.where(seen_now(memory.facts, memory.find(knowers, subjects), knowledge.tick), SIGHT, EXPERIENCE)
    memory.overwrite(
        knowers, subjects, fields, certain_facts(knowledge, world.values[fields[:, None], subjects], knowers, by)
    )
    looked_into = np.full(len(world), NONE - 1)
    looked_into[agents] = boxes
    believed = memory.facts.value[c.CONTAINER, :-1]
    rows = memory.in_order(np.flatnonzero(believed == looked_into[memory.knowers]))
    is_elsewhere = holder[memory.subjects_at(rows)] != believed[rows]
    mark_missing(knowledge, rows[is_elsewhere & (memory.facts.tick[c.GONE, rows] == NEVER)])


def teach_fields_read(
    knowledge: KnowledgePass, agents: Array, formula: Node, value_of: Callable[[Node], Array]
) -> None:
    """Teaches the fields that a formula names, and the contents that it ranges over. Other aggregates teach nothing."""
    index = knowledge.world.codebook.field_index
    pending = [formula]
    while pending:
        node = pending.pop()
        if node.op == "field":
            find_out(knowledge, agents, as_index(value_of(node.args[0])), [index[str(node.value)]])
        if not node.op.endswith("_over"):
            pending += node.args
        elif node.args[0].args:
            _teach_contents(knowledge, agents, node, as_index(value_of(node.args[0].args[0])))


def _teach_contents(knowledge: KnowledgePass, agents: Array, aggregate: Node, boxes: Array) -> None:
    """Shows each agent what an aggregate ranges over in one container, with the fields that it reads."""
    world = knowledge.world
    policy = knowledge.policy
    named = {world.codebook.field_index[str(part.value)] for part in aggregate.walk() if part.op == "field"}
    read = named & set(policy.own_fields.tolist())
    fields = np.union1d(policy.visible_fields, np.array(list(read), int))
    look_inside(knowledge, agents, boxes, fields)
    if aggregate.args[0].op != "deep_contents":
        return
    while len(boxes):
        holders = np.where(world.exists, as_index(world.values[c.CONTAINER]), NONE)
        inside = np.flatnonzero(holders != NONE)
        outer, inner = equal_pairs(boxes, holders[inside])
        boxes = inside[inner]
        agents = agents[outer]
        for place in np.flatnonzero(world.domain[boxes]):
            look_inside(knowledge, agents[[place]], boxes[[place]], fields)


def mark_missing(knowledge: KnowledgePass, rows: Array) -> None:
    """The fact holds the tick of the sighting that it refutes, so that any newer sighting clears it."""
    memory = knowledge.beliefs.contacts
    rows = rows[rows != NONE]
    rows = rows[~is_missing(memory.facts, rows)]
    if not len(rows):
        return
    knowers = memory.knowers_at(rows)
    subjects = memory.subjects_at(rows)
    facts = certain_facts(knowledge, memory.facts.tick[c.SEEN, rows][None], knowers, EXPERIENCE)
    memory.overwrite(knowers, subjects, np.array([c.MISSING]), facts)
    for knower, subject in zip(knowers.tolist(), subjects.tolist(), strict=True):
        knowledge.journal.add("missed", knower, subject=knowledge.journal.id_of(subject))


def mark_gone(knowledge: KnowledgePass, rows: Array) -> None:
    memory = knowledge.beliefs.contacts
    knowers = memory.knowers_at(rows)
    facts = certain_facts(knowledge, np.ones((1, len(rows))), knowers, EXPERIENCE)
    memory.overwrite(knowers, memory.subjects_at(rows), np.array([c.GONE]), facts)


def true_tile_values(ground: Ground, tiles: Array) -> Array:
    values = np.empty((len(TILE_FIELDS), len(tiles)))
    values[TILE_SEEN] = 1
    values[TILE_KIND] = ground.kinds.take(tiles)
    values[TILE_HEIGHT] = ground.heights.take(tiles)
    return values


def feel_tiles(knowledge: KnowledgePass, agents: Array, tiles: Array) -> None:
    """Teaches each agent a tile that it stands on or walked into."""
    landscape = knowledge.landscape
    memory = knowledge.beliefs.tiles
    if landscape is None or (landscape.is_known and not len(memory)):
        return
    learning = knowledge.has_memory(agents)
    if landscape.is_known:
        learning &= memory.find(agents, tiles) != NONE
    agents = agents[learning]
    tiles = tiles[learning]
    facts = certain_facts(knowledge, true_tile_values(landscape.truth, tiles), agents, EXPERIENCE)
    memory.overwrite(agents, tiles, np.array(TILE_FIELDS), facts)
