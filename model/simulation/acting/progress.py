"""Noticing that a walker is getting nowhere, so that every walk ends."""

import numpy as np

from model.arrays import NONE, Array, where_true
from model.simulation.acting.intents import MoveIntents
from model.simulation.tick import Tick

_GAIN = 0.05
"""In metres: the least that counts as getting nearer."""
_MOVED = 0.5
"""In metres. When both the goal and the walker have moved this far, as in a chase, the walk is measured afresh."""
_SETBACK = 1.5
"""In tiles. When the way ahead grows by this much, the walker has found a longer one, or been pushed back."""
_MOST_SETBACKS = 20
"""Without learning a tile or getting nearer than ever. A walker that forgets each dead end would go on for ever."""
_FAIR_TRY = 2.5
"""In tiles. The way ahead is counted in whole tiles, so a slow walker must be given time to cross one."""


def _tile_size(tick: Tick) -> float:
    return tick.setup.landscape.truth.tile_size if tick.setup.landscape else 0.4


def note_progress(tick: Tick, intents: MoveIntents, strides: Array) -> None:
    """For all who mean to walk on this tick. The strides are in metres, by slot."""
    agents = where_true(intents.behavior != NONE)
    if not len(agents):
        return
    walks = tick.mind.walk.take(agents)
    here = tick.world.position[agents]
    remaining = intents.remaining[agents]
    first_row, end_row = tick.state.beliefs.tiles.span(agents)
    tiles_known = end_row - first_row

    is_new = intents.is_first[agents] | (walks["behavior"] != intents.behavior[agents]) | (walks["next"] != tick.number)
    is_new |= (np.abs(intents.goal[agents] - walks["goal"]) > _MOVED) & (np.abs(here - walks["start"]) > _MOVED)
    walks["goal"][is_new] = intents.goal[agents[is_new]]
    walks["start"][is_new] = here[is_new]

    is_fresh = is_new | (tiles_known > walks["tiles_known"]) | (remaining < walks["record"] - _GAIN)
    walks["record"][is_fresh] = remaining[is_fresh]
    walks["tiles_known"] = np.where(is_new, tiles_known, np.maximum(walks["tiles_known"], tiles_known))
    is_setback = (remaining > walks["best"] + _SETBACK * _tile_size(tick)) & (walks["setbacks"] < _MOST_SETBACKS)
    walks["setbacks"] = np.where(is_fresh, 0, walks["setbacks"] + is_setback)

    gets_on = is_fresh | is_setback | (remaining < walks["best"] - _GAIN)
    walks["best"][gets_on] = remaining[gets_on]
    walks["since"][gets_on] = tick.number
    # One who cannot move at all has had its try.
    walks["tried"] = np.where(gets_on, 0, walks["tried"]) + np.where(strides[agents] > 0, strides[agents], np.inf)
    walks["behavior"] = intents.behavior[agents]
    walks["next"] = tick.number + 1
    tick.mind.walk.put(agents, walks)


def seconds_held_up(tick: Tick, behavior: int, agents: Array) -> Array:
    """For how long each has been trying to walk for this behavior without getting on."""
    walks = tick.mind.walk.take(agents)
    is_walking = (walks["behavior"] == behavior) & (walks["next"] == tick.number)
    has_tried = walks["tried"] >= _FAIR_TRY * _tile_size(tick)
    return np.asarray((tick.number - 1 - walks["since"]) * tick.setup.tick_length * (is_walking & has_tried))
