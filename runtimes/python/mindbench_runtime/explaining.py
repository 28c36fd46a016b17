"""An agent's last decision in full, though it was made with short cuts."""

from copy import copy

from .deciding import run_cycle
from .game import Context, Decision
from .state import CycleStart, State, Subject


def explain(state: State, agent: Subject) -> Decision | None:
    if agent.decision is None:
        return None
    tick = agent.decision.tick
    replayed = [context for start in agent.cycle_starts for context in _replay(state, tick, start)]
    return agent.decision._replace(contexts=[*agent.decision.contexts, *replayed])


def _replay(state: State, tick: int, start: CycleStart) -> list[Context]:
    """Runs a cycle again on copies, so that the game is left as it is."""
    then = copy(state)
    then.tick = tick
    then.beat = start.beat
    then.reservations = start.reservations
    then.debug = True
    then.events = []
    then.breakdown = []
    then.keys_for_others = {}
    then.subjects = state.subjects.copy()
    for kept in start.subjects:
        then.subjects[kept.index] = kept.snapshot()
    run_cycle(then, then.subjects[start.subjects[0].index], start.cycle)
    return then.breakdown
