"""Who is left, and whether an outcome holds."""

import numpy as np

from model.arrays import NONE, Array
from model.records.outcomes import Ending, Side
from model.simulation.setup import Setup, State
from model.simulation.tick import Tick
from model.world.codebook import FIRST_FACTION


def survivors(setup: Setup, state: State, on_map_only: bool = False) -> Array:
    """How many agents each faction has, of shape (runs, factions)."""
    agents = state.world.agents
    if on_map_only:
        agents = agents[state.world.on_map[agents]]
    factions = state.world.faction[agents]
    return _by_run(setup, np.bincount(factions[factions != NONE], minlength=setup.codebook.first_entity))


def _by_run(setup: Setup, by_slot: Array) -> Array:
    return by_slot[: setup.codebook.first_entity].reshape(len(setup.seeds), -1)[:, FIRST_FACTION:]


def note_sides(setup: Setup, state: State) -> None:
    """So that losing the last agent can be told from not having one yet."""
    if not state.took_the_field.all():
        state.had_agents |= survivors(setup, state) > 0
        state.took_the_field |= survivors(setup, state, on_map_only=True) > 0


def sides(setup: Setup, state: State) -> list[Side]:
    """Of a run that is alone."""
    counts = survivors(setup, state)[0]
    is_away = (counts > 0) & (survivors(setup, state, on_map_only=True)[0] == 0)
    return [
        Side(faction.id, faction.label(), faction.color, int(counts[place]), bool(is_away[place]))
        for place, faction in enumerate(setup.project.factions)
        if state.had_agents[0, place]
    ]


def new_endings(tick: Tick) -> dict[int, Ending]:
    """For each run that has had none, the first of the scenario's outcomes that holds now."""
    world = tick.world
    found: dict[int, Ending] = {}
    if not tick.setup.outcomes:
        return found
    is_open = world.exists[world.codebook.worlds]
    is_open[list(tick.state.endings)] = False
    for outcome, condition in tick.setup.outcomes:
        is_open[list(found)] = False
        if condition is None:
            standing = _standing(tick, outcome.counts_stationed)
            is_over = is_open & (tick.state.had_agents.sum(axis=1) > 1) & (standing.sum(axis=1) <= 1)
            for run in np.flatnonzero(is_over).tolist():
                winner = tick.setup.project.factions[standing[run].argmax()].id if standing[run].any() else None
                found[run] = Ending(outcome.id, winner, tick.number)
            continue
        slots = np.array(tick.state.groups[outcome.agent]) if outcome.agent else world.codebook.worlds
        slots = slots[world.exists[slots] & is_open[world.runs[slots]]]
        if len(slots):
            holds = condition.over(tick.decisions.frame(tick.decisions.truth, slots)) == 1
            found |= dict.fromkeys(world.runs[slots[holds]].tolist(), Ending(outcome.id, outcome.winner, tick.number))
    return found


def _standing(tick: Tick, counts_stationed: bool) -> Array:
    """(runs, factions): who has agents, and has not resigned or withdrawn. One that has yet to come out has not."""
    state = tick.state
    stands = survivors(tick.setup, state) > 0
    if not counts_stationed:
        stands &= ~state.took_the_field | (survivors(tick.setup, state, on_map_only=True) > 0)
    return np.asarray(stands & ~_by_run(tick.setup, tick.world.diplomacy.resigned))
