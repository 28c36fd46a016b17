"""When an agent's update cycle is due, and whose runs when only so many may."""

from .state import State, Subject
from .timing import latest_beat, snapped


def think_ticks(state: State, agent: Subject) -> float:
    assert agent.archetype is not None
    return max(1, state.length(agent.archetype.think_interval))


def beat_of(state: State, agent: Subject) -> float:
    """The latest moment at which its think interval came round. It is due if that is later than the tick before."""
    return snapped(latest_beat(state.tick - agent.think_offset, think_ticks(state, agent)) + agent.think_offset)


class Turns:
    """One tick's turns to run the update cycle. They go first come, first served, so nobody is starved."""

    def __init__(self, state: State, agents: list[Subject], limit: int | None) -> None:
        self._state = state
        self._spare = limit
        self._granted = set[int]()
        if limit is None:
            return
        waiting = [agent for agent in agents if agent.awake or beat_of(state, agent) > state.tick - 1]
        for agent in waiting:
            if agent.due_since is None:
                agent.due_since = state.tick
        for agent in sorted(waiting, key=lambda each: (each.due_since, each.turn, each.index)):
            if not self.grant(agent):
                agent.awake = True

    def grant(self, agent: Subject) -> bool:
        """For an agent that is due or awake. One that wakes in mid-tick gets a turn if there is one to spare."""
        if self._spare is None or agent.index in self._granted:
            return True
        if self._spare == 0:
            if agent.due_since is None:
                agent.due_since = self._state.tick
            return False
        self._spare -= 1
        self._granted.add(agent.index)
        self._state.turns += 1
        agent.turn = self._state.turns
        return True
