"""Observing a run for its tally."""

from collections import Counter

import numpy as np

from model.arrays import NONE
from model.records.tally import Tally
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver

_WINS = ("chose", "began", "fired")


class Tallying(TickObserver):
    def __init__(self) -> None:
        self._lived: Counter[str | None] = Counter()
        self._running: Counter[tuple[str | None, str]] = Counter()
        self._wins: Counter[tuple[str | None, str]] = Counter()

    def after_deciding(self, simulation: Simulation) -> None:
        project = simulation.setup.project
        world = simulation.state.world
        kinds = np.where(world.exists, world.archetype, NONE)
        for kind in np.unique(kinds[kinds != NONE]).tolist():
            agents = np.flatnonzero(kinds == kind)
            counts = simulation.state.mind.running[:, agents].sum(axis=1)
            for archetype in (project.archetypes[kind].id, None):
                self._lived[archetype] += len(agents)
                for index in np.flatnonzero(counts).tolist():
                    self._running[archetype, project.behaviors[index].id] += int(counts[index])
        if wins := [event for event in simulation.tick.journal.events if event.kind in _WINS]:
            kind_of: dict[str | None, int] = dict(zip(world.ids, world.archetype.tolist(), strict=True))
            for event in wins:
                for archetype in (project.archetypes[kind_of[event.entity]].id, None):
                    self._wins[archetype, event.details["behavior"]] += 1

    def so_far(self, simulation: Simulation) -> Tally:
        return Tally(
            lived=self._lived.copy(),
            running=self._running.copy(),
            wins=self._wins.copy(),
            behaviors=frozenset(behavior.id for behavior in simulation.setup.project.behaviors),
        )
