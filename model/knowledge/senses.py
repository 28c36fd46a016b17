"""Sight and hearing: turning the truth near an agent into facts, imperfectly."""

from operator import attrgetter

import numpy as np

from model.arrays import NEVER, NONE, Array, groups, where_true
from model.formula import tree as t
from model.knowledge.absence import notice_absence
from model.knowledge.facts import HEARING, SIGHT, Facts
from model.knowledge.learning import feel_tiles, know_selves, look_inside
from model.knowledge.sight import Sighted, by_observer, sight_confidence
from model.knowledge.store import KnowledgePass
from model.knowledge.tile_sight import see_tiles
from model.schema.archetypes import Hearing, Sight
from model.schema.constraints import NO_DOMAIN
from model.schema.entity_types import FLARE, NOISE
from model.schema.properties import EnumerationProperty, NumberProperty
from model.world import codebook as c
from model.world.entities import World
from model.world.neighbors import neighbors

_SIGNAL_FIELDS = np.array([c.SEEN, c.POSITION, c.RADIUS, c.TYPE])


def sense(knowledge: KnowledgePass, visibility: float) -> None:
    world = knowledge.world
    know_selves(knowledge)
    agents = world.agents
    on_map = world.on_map
    agents = agents[knowledge.has_memory(agents) & on_map[agents]]
    things = where_true(on_map & ~world.is_signal)
    signals = where_true(on_map & world.is_signal)
    kinds = [
        (senses, agents[members][alike])
        for index, members in groups(world.archetype[agents])
        for senses, alike in knowledge.policy.senses[index].split(world.runs, agents[members])
    ]
    sighted = [(kind.sight, observers) for kind, observers in kinds if kind.sight and visibility]
    if sighted:
        _see_things(knowledge, sighted, things, visibility)
        notice_absence(knowledge, sighted)
    for sight, observers in sighted:
        outside = observers[world.enclosure[observers] == NONE]
        see_tiles(knowledge, outside, sight, visibility)
        _notice_signals(knowledge, outside, signals, FLARE, sight)
    for kind, observers in kinds:
        if kind.hearing:
            _notice_signals(knowledge, observers, signals, NOISE, kind.hearing)
    carriers = agents[world.domain[agents] != NO_DOMAIN]
    look_inside(knowledge, carriers, carriers, knowledge.policy.visible_fields)
    if knowledge.landscape:
        feel_tiles(knowledge, agents, knowledge.landscape.truth.tiles_at(world.position[agents]))


def _in_view(world: World, sight: Sight, observers: Array, things: Array) -> tuple[Array, Array, Array]:
    """Each observer and thing that it would see over open ground, with the confidence."""
    knowers, subjects = neighbors(world, observers, things, sight.range)
    offsets = world.position[subjects] - world.position[knowers]
    confidence = sight_confidence(sight, offsets, world.values[c.HEADING].real[knowers])
    around = world.enclosure[knowers]
    is_exposed = (around == world.enclosure[subjects]) | (around == subjects)
    seen = ((confidence >= 0) & (knowers != subjects) & is_exposed).nonzero()[0]
    return knowers[seen], subjects[seen], confidence[seen]


def _see_things(knowledge: KnowledgePass, sighted: Sighted, things: Array, visibility: float) -> None:
    """All archetypes share one pass over the terrain and one merge, which cost much the same for few as for many."""
    world = knowledge.world
    found = [_in_view(world, sight, observers, things) for sight, observers in sighted]
    knowers, subjects, confidence = (np.concatenate(column) for column in zip(*found, strict=True))
    # In the memory's own order, which it merges fastest.
    seen = knowers.argsort(kind="stable")
    confidence = confidence * visibility
    if knowledge.landscape:
        low = (by_observer(knowledge, sighted, attrgetter("sees_over_terrain"))[knowers] == 0).nonzero()[0]
        clearness = np.ones(len(knowers))
        clearness[low] = knowledge.landscape.truth.clearness(
            world.position[knowers[low]], world.position[subjects[low]]
        )
        seen = seen[clearness[seen] > 0]
        confidence = confidence * clearness
    knowers = knowers[seen]
    subjects = subjects[seen]
    confidence = confidence[seen]
    errors = by_observer(knowledge, sighted, attrgetter("position_error"))[knowers]
    _observe(knowledge, knowers, subjects, knowledge.policy.visible_fields, confidence, SIGHT, errors)
    _see_factions(knowledge, knowers, subjects, confidence)


def _see_factions(knowledge: KnowledgePass, knowers: Array, subjects: Array, confidence: Array) -> None:
    """A faction's visible properties are seen as surely as the best seen of its members."""
    world = knowledge.world
    visible = knowledge.policy.learnt_fields("faction", only_visible=True)
    if not visible:
        return
    factions = world.faction[subjects]
    best_first = np.argsort(-confidence, kind="stable")
    best_first = best_first[factions[best_first] != NONE]
    best = best_first[np.unique((knowers * len(world) + factions)[best_first], return_index=True)[1]]
    _observe(knowledge, knowers[best], factions[best], np.array([c.SEEN, *visible]), confidence[best], SIGHT, 0.0)


def _notice_signals(
    knowledge: KnowledgePass, observers: Array, signals: Array, type_id: str, organ: Sight | Hearing
) -> None:
    """Noises and flares carry over walls, unless those muffle the noise, and reveal nothing of their maker."""
    world = knowledge.world
    if len(signals):
        signals = signals[world.type[signals] == world.codebook.code(t.TYPE, type_id)]
    if isinstance(organ, Hearing):
        # A noise is heard only at the moment it is made, while a flare burns on.
        signals = signals[world.born[signals] == knowledge.tick]
    if not len(signals):
        return
    carries = world.carries * (organ.keenness if isinstance(organ, Hearing) else 1.0)
    knowers, subjects = neighbors(world, observers, signals, max(float(carries[signals].max()), 0.0))
    distances = np.abs(world.position[knowers] - world.position[subjects])
    reaches = carries[subjects]
    if isinstance(organ, Hearing):
        near = distances <= reaches
        reaches[near] *= _loudness(knowledge, subjects[near], knowers[near])
    noticed = distances <= reaches
    confidence = 1 - (distances / np.maximum(reaches, 1e-9))[noticed] * (1 - organ.far_confidence)
    by = HEARING if isinstance(organ, Hearing) else SIGHT
    _observe(knowledge, knowers[noticed], subjects[noticed], _SIGNAL_FIELDS, confidence, by, organ.position_error)


def _loudness(knowledge: KnowledgePass, noises: Array, listeners: Array) -> Array | float:
    world = knowledge.world
    muffling = [kind.muffling for kind in world.codebook.project.terrain_types]
    if not (knowledge.landscape and any(muffling)):
        return 1.0
    by_kind = np.array([*muffling, 0.0, 0.0])
    return knowledge.landscape.truth.loudness(world.position[noises], world.position[listeners], by_kind)


def _observe(
    knowledge: KnowledgePass,
    knowers: Array,
    subjects: Array,
    fields: Array,
    confidence: Array,
    by: int,
    position_error: Array | float,
) -> None:
    if not len(knowers):
        return
    world = knowledge.world
    policy = knowledge.policy
    values = world.values[fields].take(subjects, axis=1)
    doubt = 1 - confidence
    misperceived = np.zeros(values.shape, bool)
    for place, field in enumerate(fields.tolist()):
        if field != c.POSITION and field not in world.codebook.properties:
            continue
        perceived = _misperceive(knowledge, field, values[place], knowers, subjects, doubt, position_error)
        if perceived is not None:
            misperceived[place] = perceived != values[place]
            values[place] = perceived
    needed = policy.confidence_needed[fields, None]
    facts = Facts.to_offer(
        values.shape,
        value=values,
        tick=np.where(confidence < needed, NEVER, knowledge.tick) if needed.any() else knowledge.tick,
        confidence=confidence,
        observer=knowers,
        sense=by,
        misperceived=misperceived,
    )
    knowledge.merge_contacts(
        knowers, subjects, fields, facts, policy.surest(fields[:, None], world.type).take(subjects, axis=1)
    )


def _misperceive(
    knowledge: KnowledgePass,
    field: int,
    truth: Array,
    knowers: Array,
    subjects: Array,
    doubt: Array,
    position_error: Array | float,
) -> Array | None:
    """Errors are drawn once for each observer, subject and field, so they shrink with confidence but never flicker."""
    codebook = knowledge.world.codebook
    declared = codebook.properties.get(field)

    def luck(aspect: str) -> Array:
        return knowledge.dice.lasting(f"{aspect} of {codebook.fields[field]}", knowers, subjects)

    if field == c.POSITION and np.count_nonzero(position_error):
        return np.asarray(
            truth + position_error * doubt * np.sqrt(luck("error")) * np.exp(2j * np.pi * luck("bearing"))
        )
    if isinstance(declared, NumberProperty) and declared.noise:
        noisy = truth.real + declared.noise * doubt * (2 * luck("error") - 1)
        return np.asarray(np.clip(noisy, *codebook.bounds.get(field, (-np.inf, np.inf))))
    if isinstance(declared, EnumerationProperty) and declared.wrong_guess and len(declared.options) > 1:
        count = len(declared.options)
        guess = (truth.real + 1 + np.floor(luck("guess") * (count - 1))) % count
        return np.where(luck("error") < declared.wrong_guess * doubt, guess, truth.real)
    return None
