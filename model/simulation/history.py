"""A run that can be looked at on any tick: checkpoints and events, with the rest recomputed on demand."""

from bisect import bisect_left, bisect_right

from model.simulation.engine import Simulation
from model.simulation.setup import Setup, State
from model.world.events import Event

CHECKPOINT_BUDGET = 256 * 2**20
_TALK = frozenset({"said", "asked", "answered", "tribute", "emergency", "recovered", "resigned"})


class History:
    def __init__(self, setup: Setup, budget: int = CHECKPOINT_BUDGET) -> None:
        self.setup, self._budget, self._spacing = setup, budget, 25
        self.now = Simulation(setup)
        """The simulation, in mid-tick."""
        self._checkpoints: list[State] = [self.now.state.copy()]
        self._events: list[Event] = []
        self._talk: list[Event] = []
        self.reached = 0
        """The farthest tick so far."""
        self.now.think()

    @property
    def tick(self) -> int:
        return self.now.state.tick

    def advance(self) -> None:
        events = self.now.act()
        if self.tick > self.reached:
            self._events += events
            self._talk += (event for event in events if event.kind in _TALK)
            self.reached = self.tick
            if self.tick % self._spacing == 0:
                self._keep_checkpoint()
        self.now.think()

    def seek(self, tick: int) -> None:
        if tick < self.tick or self._checkpoint_before(tick).tick > self.tick:
            self.now = self._resumed(tick)
        while self.tick < tick:
            self.advance()

    def replay(self, tick: int) -> Simulation:
        """The simulation in the middle of a tick that has been reached. The present does not move."""
        if tick == self.tick:
            return self.now
        simulation = self._resumed(tick)
        while simulation.state.tick < tick:
            simulation.act()
            simulation.think()
        return simulation

    def events(self, most: int | None = None) -> list[Event]:
        """The latest events, up to the decisions of the present tick."""
        end = bisect_left(self._events, self.tick, key=lambda event: event.tick)
        return self._events[0 if most is None else max(0, end - most) : end] + self.now.tick.journal.events

    def talk(self, most: int) -> list[Event]:
        """The same, of what is said and of what passes between factions."""
        end = bisect_left(self._talk, self.tick, key=lambda event: event.tick)
        return self._talk[max(0, end - most) : end] + [
            each for each in self.now.tick.journal.events if each.kind in _TALK
        ]

    def _checkpoint_before(self, tick: int) -> State:
        return self._checkpoints[bisect_right(self._checkpoints, tick, key=lambda state: state.tick) - 1]

    def _resumed(self, tick: int) -> Simulation:
        simulation = Simulation(self.setup, self._checkpoint_before(tick))
        simulation.think()
        return simulation

    def _keep_checkpoint(self) -> None:
        state = self.now.state.copy()
        self._checkpoints.append(state)
        if len(self._checkpoints) * sum(array.nbytes for array in state.arrays()) > self._budget:
            self._spacing *= 2
            self._checkpoints = [kept for kept in self._checkpoints if kept.tick % self._spacing == 0]
