"""Sight and hearing: turning the truth near an agent into facts, imperfectly."""

from functools import lru_cache

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index, groups
from model.formula import tree as t
from model.knowledge.facts import HEARING, SIGHT, Facts
from model.knowledge.learning import feel_tiles, know_selves, look_inside, mark_missing, true_tile_values
from model.knowledge.policy import TILE_FIELDS, TILE_HEIGHT, TILE_KIND
from model.knowledge.store import Knowing
from model.knowledge.views import is_missing
from model.schema.archetypes import Hearing, Sight
from model.schema.constraints import NO_DOMAIN
from model.schema.properties import EnumerationProperty, NumberProperty
from model.schema.things import FLARE, NOISE
from model.world import codebook as c
from model.world.ground import Ground
from model.world.neighbors import pairs_within

_SIGNAL_FIELDS = np.array([c.SEEN, c.POSITION, c.RADIUS, c.TYPE])
_DEEPEST_NESTING = 16


def sense(knowing: Knowing, visibility: float) -> None:
    world = knowing.world
    know_selves(knowing)
    agents, on_map = world.agents, world.on_map
    agents = agents[knowing.has_memory(agents) & on_map[agents]]
    things, signals = np.flatnonzero(on_map & ~world.is_signal), np.flatnonzero(on_map & world.is_signal)
    for index, members in groups(world.archetype[agents]):
        archetype, observers = world.codebook.project.archetypes[index], agents[members]
        if archetype.sight and visibility:
            outside = observers[world.enclosure[observers] == NONE]
            _see_things(knowing, observers, things, archetype.sight, visibility)
            _see_tiles(knowing, outside, archetype.sight, visibility)
            _notice_absence(knowing, observers, archetype.sight)
            _notice_signals(knowing, outside, signals, FLARE, archetype.sight)
        if archetype.hearing:
            _notice_signals(knowing, observers, signals, NOISE, archetype.hearing)
    carriers = agents[world.domain[agents] != NO_DOMAIN]
    look_inside(knowing, carriers, carriers, knowing.policy.visible_fields)
    if knowing.landscape:
        feel_tiles(knowing, agents, knowing.landscape.truth.tiles_at(world.position[agents]))


def _sight_confidence(sight: Sight, offsets: Array, headings: Array | float) -> Array:
    """Confidence on a clear day over open ground; below zero for what is out of view."""
    distances = np.abs(offsets)
    beyond = np.clip((distances - sight.confirm_distance) / max(sight.range - sight.confirm_distance, 1e-9), 0, 1)
    in_view = distances <= sight.range
    if sight.field_of_view < 360:
        turn = np.abs((np.angle(offsets, deg=True) - headings + 180) % 360 - 180)
        in_view &= (turn <= sight.field_of_view / 2) | (distances <= sight.confirm_distance)
    return np.where(in_view, 1 - beyond * (1 - sight.far_confidence), -1.0)


def _see_things(knowing: Knowing, observers: Array, things: Array, sight: Sight, visibility: float) -> None:
    world = knowing.world
    left, right = pairs_within(world.position[observers], world.position[things], sight.range)
    knowers, subjects = observers[left], things[right]
    eyes, places = world.position[knowers], world.position[subjects]
    confidence = _sight_confidence(sight, places - eyes, world.values[c.HEADING].real[knowers])
    around = world.enclosure[knowers]
    is_exposed = (around == world.enclosure[subjects]) | (around == subjects)
    seen = np.flatnonzero((confidence >= 0) & (knowers != subjects) & is_exposed)
    confidence = confidence[seen] * visibility
    if knowing.landscape and not sight.sees_over_terrain:
        clearness = knowing.landscape.truth.clearness(eyes[seen], places[seen])
        seen, confidence = seen[clearness > 0], (confidence * clearness)[clearness > 0]
    knowers, subjects = knowers[seen], subjects[seen]
    _observe(knowing, knowers, subjects, knowing.policy.visible_fields, confidence, SIGHT, sight.position_error)

    if faction_fields := knowing.policy.learnt_fields("faction", only_visible=True):
        factions, best_first = world.faction[subjects], np.argsort(-confidence, kind="stable")
        best_first = best_first[factions[best_first] != NONE]
        best = best_first[np.unique((knowers * len(world) + factions)[best_first], return_index=True)[1]]
        _observe(
            knowing, knowers[best], factions[best], np.array([c.SEEN, *faction_fields]), confidence[best], SIGHT, 0.0
        )


def _notice_signals(knowing: Knowing, observers: Array, signals: Array, type_id: str, organ: Sight | Hearing) -> None:
    """Noises and flares carry over walls, and reveal nothing of their maker."""
    world = knowing.world
    signals = signals[world.type[signals] == world.codebook.code(t.TYPE, type_id)] if len(signals) else signals
    if not len(signals):
        return
    carries = world.carries[signals] * (organ.keenness if isinstance(organ, Hearing) else 1.0)
    if isinstance(organ, Hearing):
        # A noise is heard only at the moment it is made, while a flare burns on.
        carries = np.where(world.born[signals] == knowing.tick, carries, -1.0)
    left, right = pairs_within(world.position[observers], world.position[signals], max(float(carries.max()), 0.0))
    distances = np.abs(world.position[observers[left]] - world.position[signals[right]])
    noticed = distances <= carries[right]
    confidence = 1 - (distances / np.maximum(carries[right], 1e-9))[noticed] * (1 - organ.far_confidence)
    by = HEARING if isinstance(organ, Hearing) else SIGHT
    _observe(
        knowing, observers[left][noticed], signals[right][noticed], _SIGNAL_FIELDS, confidence, by, organ.position_error
    )


def _observe(
    knowing: Knowing, knowers: Array, subjects: Array, fields: Array, confidence: Array, by: int, position_error: float
) -> None:
    if not len(knowers):
        return
    world, policy = knowing.world, knowing.policy
    values, doubt = world.values[fields].take(subjects, axis=1), 1 - confidence
    misperceived = np.zeros(values.shape, bool)
    for place, field in enumerate(fields.tolist()):
        perceived = _misperceive(knowing, field, values[place], knowers, subjects, doubt, position_error)
        if perceived is not None:
            misperceived[place], values[place] = perceived != values[place], perceived
    needed = policy.confidence_needed[fields, None]
    facts = Facts.to_offer(
        values.shape,
        value=values,
        tick=np.where(confidence < needed, NEVER, knowing.tick) if needed.any() else knowing.tick,
        confidence=confidence,
        observer=knowers,
        sense=by,
        misperceived=misperceived,
    )
    knowing.beliefs.contacts.merge(
        knowers, subjects, fields, facts, policy.surest(fields[:, None], world.type).take(subjects, axis=1)
    )


def _misperceive(
    knowing: Knowing, field: int, truth: Array, knowers: Array, subjects: Array, doubt: Array, position_error: float
) -> Array | None:
    """Errors are drawn once for each observer, subject and field, so they shrink with confidence but never flicker."""
    codebook = knowing.world.codebook
    declared = codebook.properties.get(field)

    def luck(aspect: str) -> Array:
        return knowing.dice.lasting(f"{aspect} of {codebook.fields[field]}", knowers, subjects)

    if field == c.POSITION and position_error:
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


@lru_cache(maxsize=2048)
def _tiles_around(ground: Ground, tile: int, reach: float, over_terrain: bool) -> tuple[Array, Array]:
    """The tiles that can be seen from the middle of one, in any direction, and how clearly."""
    (rows, columns), steps = ground.kinds.shape, int(reach / ground.tile_size) + 1
    y, x = divmod(tile, columns)
    ys, xs = (
        np.arange(max(0, y - steps), min(rows, y + steps + 1)),
        np.arange(max(0, x - steps), min(columns, x + steps + 1)),
    )
    tiles = (ys[:, None] * columns + xs).ravel()
    if over_terrain:
        return tiles, np.ones(len(tiles))
    clearness = ground.clearness(ground.centres(np.full(len(tiles), tile)), ground.centres(tiles))
    return tiles[clearness > 0], clearness[clearness > 0]


def _see_tiles(knowing: Knowing, observers: Array, sight: Sight, visibility: float) -> None:
    landscape, memory, world = knowing.landscape, knowing.beliefs.tiles, knowing.world
    if landscape is None or not len(observers) or (landscape.is_known and not len(memory)):
        return
    ground = landscape.truth
    standing = ground.tiles_at(world.position[observers]).tolist()
    around = [_tiles_around(ground, tile, sight.range, sight.sees_over_terrain) for tile in standing]
    knowers = np.repeat(observers, [len(tiles) for tiles, _ in around])
    tiles, clearness = (np.concatenate(column) for column in zip(*around, strict=True))
    confidence = _sight_confidence(
        sight, ground.centres(tiles) - world.position[knowers], world.values[c.HEADING].real[knowers]
    )
    seen = confidence >= 0
    if landscape.is_known:
        # Only false starting beliefs are stored for a known map, and only they can be corrected.
        seen &= memory.find(knowers, tiles) != NONE
    knowers, tiles, confidence = knowers[seen], tiles[seen], (confidence * clearness * visibility)[seen]
    truth = true_tile_values(ground, tiles)
    values = _misperceive_tiles(knowing, truth, knowers, tiles, 1 - confidence)
    facts = Facts.of(
        truth.shape,
        value=values,
        tick=knowing.tick,
        confidence=confidence,
        observer=knowers,
        sense=SIGHT,
        misperceived=values != truth,
    )
    memory.merge(knowers, tiles, np.array(TILE_FIELDS), facts, knowing.policy.tile_surest)


def _misperceive_tiles(knowing: Knowing, truth: Array, knowers: Array, tiles: Array, doubt: Array) -> Array:
    codebook, values, kinds = knowing.world.codebook, truth.copy(), truth[TILE_KIND].astype(np.int64)
    for kind, item in enumerate(codebook.project.terrain_types):
        if item.wrong_guess:
            fooled = knowing.dice.lasting("tile guess", knowers, counter=tiles) < item.wrong_guess * doubt
            values[TILE_KIND, fooled & (kinds == kind)] = codebook.code(t.TERRAIN, item.mistaken_for)
        if item.height_error:
            error = item.height_error * doubt * (2 * knowing.dice.lasting("tile height", knowers, counter=tiles) - 1)
            values[TILE_HEIGHT] += np.where(kinds == kind, np.round(error), 0)
    values[TILE_HEIGHT] = np.clip(values[TILE_HEIGHT], 0, 9)
    return values


def _notice_absence(knowing: Knowing, observers: Array, sight: Sight) -> None:
    world, memory = knowing.world, knowing.beliefs.contacts
    facts, knowers = memory.facts, memory.knowers
    is_observer = np.zeros(len(world), bool)
    is_observer[observers] = True
    rows = np.flatnonzero(is_observer[knowers] & (facts.tick[c.SEEN, :-1] < knowing.tick))
    eyes, believed = world.position[knowers[rows]], facts.value[c.POSITION, rows]
    near = np.abs(believed - eyes) <= min(sight.confirm_distance, sight.range)
    if not near.any():
        return
    near &= ~is_missing(facts, rows) & ~facts.known[c.GONE, rows] & ~world.is_signal[memory.subjects_at(rows)]
    near &= as_index(facts.value[c.STATIONED, rows]) != 1
    # What is believed to be shut away is not expected to be seen.
    near[near] = _believed_enclosure(knowing, rows[near]) == world.enclosure[knowers[rows[near]]]
    if knowing.landscape and not sight.sees_over_terrain:
        near[near] = knowing.landscape.truth.clearness(eyes[near], believed[near]) > 0
    mark_missing(knowing, rows[near])


def _believed_enclosure(knowing: Knowing, rows: Array) -> Array:
    """The nearest container around each contact that its knower believes to be closed and still there."""
    memory, found = knowing.beliefs.contacts, np.full(len(rows), NONE)
    facts, knowers = memory.facts, memory.knowers[rows]
    # Beliefs of different ages can form a ring, hence the bound.
    for _depth in range(_DEEPEST_NESTING):
        boxes = as_index(facts.value[c.CONTAINER, rows])
        if (boxes == NONE).all():
            break
        rows = memory.find(knowers, boxes)
        is_there = ~is_missing(facts, rows) & ~facts.known[c.GONE, rows]
        found = np.where((found == NONE) & is_there & (facts.value[c.CLOSED, rows] != 0), boxes, found)
    return found
