"""Seeing the terrain, imperfectly."""

import numpy as np

from model.arrays import NONE, Array, groups
from model.formula import tree as t
from model.knowledge.facts import SIGHT, Facts
from model.knowledge.learning import true_tile_values
from model.knowledge.policy import TILE_FIELDS, TILE_HEIGHT, TILE_KIND
from model.knowledge.sight import sight_confidence
from model.knowledge.sightings import SECONDS_REMEMBERED, Sightings
from model.knowledge.store import KnowledgePass
from model.schema.archetypes import Sight
from model.schema.project import Project
from model.world import codebook as c
from model.world.ground import Ground
from model.world.terrain import Landscape

_SQUARES_IN_RANGE = 25
"""On an open plain the squares of ground are a metre wide, or wider so that sight reaches across no more than these."""
_TIDY_EVERY = 100


def _seen_from(landscape: Landscape, tile: int, sight: Sight) -> tuple[Array, Array]:
    key = ("seen", tile, sight.range, sight.sees_over_terrain)
    found: tuple[Array, Array] | None = landscape.cache.get(key)
    if found is None:
        found = _tiles_around(landscape.truth, tile, sight.range, sight.sees_over_terrain)
        landscape.cache.put(key, found, sum(column.nbytes for column in found))
    return found


def _tiles_around(ground: Ground, tile: int, reach: float, over_terrain: bool) -> tuple[Array, Array]:
    """The tiles that can be seen from the middle of one, in any direction, and how clearly."""
    rows, columns = ground.kinds.shape
    steps = int(reach / ground.tile_size) + 1
    y, x = divmod(tile, columns)
    ys = np.arange(max(0, y - steps), min(rows, y + steps + 1))
    xs = np.arange(max(0, x - steps), min(columns, x + steps + 1))
    tiles = (ys[:, None] * columns + xs).ravel()
    if over_terrain:
        return tiles, np.ones(len(tiles))
    clearness = ground.clearness(ground.centres(np.full(len(tiles), tile)), ground.centres(tiles))
    return tiles[clearness > 0], clearness[clearness > 0]


def see_tiles(knowledge: KnowledgePass, observers: Array, sight: Sight, visibility: float) -> None:
    landscape = knowledge.landscape
    memory = knowledge.beliefs.tiles
    world = knowledge.world
    if landscape is None or not len(observers) or (landscape.is_known and not len(memory)):
        return
    ground = landscape.truth
    standing = ground.tiles_at(world.position[observers]).tolist()
    around = [_seen_from(landscape, tile, sight) for tile in standing]
    knowers = np.repeat(observers, [len(tiles) for tiles, _ in around])
    tiles, clearness = (np.concatenate(column) for column in zip(*around, strict=True))
    confidence = sight_confidence(
        sight, ground.centres(tiles) - world.position[knowers], world.values[c.HEADING].real[knowers]
    )
    seen = confidence >= 0
    if landscape.is_known:
        # Only false starting beliefs are stored for a known map, and only they can be corrected.
        seen &= memory.find(knowers, tiles) != NONE
    knowers = knowers[seen]
    tiles = tiles[seen]
    confidence = (confidence * clearness * visibility)[seen]
    truth = true_tile_values(ground, tiles)
    values = _misperceive_tiles(knowledge, truth, knowers, tiles, 1 - confidence)
    facts = Facts.of(
        truth.shape,
        value=values,
        tick=knowledge.tick,
        confidence=confidence,
        observer=knowers,
        sense=SIGHT,
        misperceived=values != truth,
    )
    memory.merge(knowers, tiles, np.array(TILE_FIELDS), facts, knowledge.policy.tile_surest)


def square_on_a_plain(project: Project) -> float:
    farthest = max((each.sight.range for each in project.archetypes if each.sight), default=0.0)
    return max(1.0, farthest / _SQUARES_IN_RANGE)


def note_ground_in_view(knowledge: KnowledgePass, visibility: float) -> None:
    """Brings `Beliefs.sightings` up to date. A square is in view if its middle is, or if the agent stands on it."""
    world = knowledge.world
    landscape = knowledge.landscape
    if knowledge.beliefs.sightings is None:
        square = landscape.truth.tile_size if landscape else square_on_a_plain(world.codebook.project)
        knowledge.beliefs.sightings = Sightings(square)
    sightings = knowledge.beliefs.sightings
    if knowledge.tick % _TIDY_EVERY == 0:
        sightings.drop_before(knowledge.tick - 1 - SECONDS_REMEMBERED / knowledge.policy.tick_length)

    agents = world.agents
    agents = agents[knowledge.has_memory(agents) & world.on_map[agents] & (world.enclosure[agents] == NONE)]
    sightings.note(agents, world.position[agents], knowledge.tick)
    for index, members in groups(world.archetype[agents]):
        for (sight, _hearing), alike in knowledge.policy.senses[index].split(world.runs, agents[members]):
            if sight and visibility:
                knowers, points = _squares_around(knowledge, agents[members][alike], sight, sightings.square)
                headings = world.values[c.HEADING].real[knowers]
                seen = sight_confidence(sight, points - world.position[knowers], headings) >= 0
                sightings.note(knowers[seen], points[seen], knowledge.tick)


def _squares_around(knowledge: KnowledgePass, observers: Array, sight: Sight, square: float) -> tuple[Array, Array]:
    """Pairs of an observer and the middle of a square that nothing hides from it."""
    eyes = knowledge.world.position[observers]
    if landscape := knowledge.landscape:
        around = [_seen_from(landscape, tile, sight)[0] for tile in landscape.truth.tiles_at(eyes).tolist()]
        return np.repeat(observers, [len(tiles) for tiles in around]), landscape.truth.centres(np.concatenate(around))
    reach = min(int(sight.range / square), _SQUARES_IN_RANGE) + 1
    steps = np.arange(-reach, reach + 1) + 0.5
    corners = np.floor(eyes.real / square) + 1j * np.floor(eyes.imag / square)
    points = (corners[:, None] + (steps + 1j * steps[:, None]).ravel()) * square
    return np.repeat(observers, points.shape[1]), points.ravel()


def _misperceive_tiles(knowledge: KnowledgePass, truth: Array, knowers: Array, tiles: Array, doubt: Array) -> Array:
    codebook = knowledge.world.codebook
    values = truth.copy()
    kinds = truth[TILE_KIND].astype(np.int64)
    for kind, item in enumerate(codebook.project.terrain_types):
        if item.wrong_guess:
            fooled = knowledge.dice.lasting("tile guess", knowers, counter=tiles) < item.wrong_guess * doubt
            values[TILE_KIND, fooled & (kinds == kind)] = codebook.code(t.TERRAIN, item.mistaken_for)
        if item.height_error:
            error = item.height_error * doubt * (2 * knowledge.dice.lasting("tile height", knowers, counter=tiles) - 1)
            values[TILE_HEIGHT] += np.where(kinds == kind, np.round(error), 0)
    values[TILE_HEIGHT] = np.clip(values[TILE_HEIGHT], 0, 9)
    return values
