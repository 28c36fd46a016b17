"""Whether a breakpoint is hit."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.inspection.run_info import names_in
from model.schema.breakpoints import Breakpoint
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.world.events import Event

_KINDS = {
    "choice": ("chose", "began", "fired"),
    "stall": ("stalled",),
    "refusal": ("refused",),
    "emergency": ("emergency",),
}


def is_of(entity: str | None, group: str | None) -> bool:
    """Whether an id in a run is that of a scenario's entity, or of a member of its group. None stands for anyone."""
    return group is None or (entity or "").partition("#")[0] == group


def members_of(simulation: Simulation, group: str | None) -> Array:
    """A scenario's entity or group; with none, every agent, or the world if there are none."""
    world = simulation.state.world
    slots = np.array(simulation.state.groups[group]) if group else world.agents
    return np.asarray(slots[world.exists[slots]]) if group or len(slots) else world.codebook.worlds


class Hit(NamedTuple):
    entity: str | None
    text: str


class Breakpoints:
    """Those of one setup. A condition hits when it comes true for an agent, and not while it stays true."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        path = ("scenarios", setup.scenario_index, "breakpoints")
        listed = enumerate(setup.scenario.breakpoints)
        self._points = [setup.playbook.compiler.prepare((*path, place), each) for place, each in listed if each.enabled]

    @np.errstate(all="ignore")
    def holding(self, simulation: Simulation) -> set[tuple[int, int]]:
        """Each condition that holds now, and for whom."""
        decisions = simulation.tick.decisions
        found = set[tuple[int, int]]()
        for place, point in enumerate(self._points):
            if point.part.on == "condition" and len(slots := members_of(simulation, point.part.agent)):
                holds = point.formulas["formula"].over(decisions.frame(decisions.truth, slots)) == 1
                found.update((place, slot) for slot in slots[holds].tolist())
        return found

    def hit(self, simulation: Simulation, events: Iterable[Event], held: set[tuple[int, int]]) -> Hit | None:
        """The first, given the new events and what held a tick ago."""
        if not self._points:
            return None
        world = simulation.state.world
        for event in events:
            if any(_is_hit(point.part, event) for point in self._points):
                names = names_in(simulation)
                return Hit(event.entity, f"{names.actor(event)} {names.event(event)}")
        for place, slot in sorted(self.holding(simulation) - held):
            return Hit(world.ids[slot], f"{self._points[place].part.formula} came true for {world.names[slot]}")
        return None


def _is_hit(point: Breakpoint, event: Event) -> bool:
    if event.kind not in _KINDS.get(point.on, ()) or not is_of(event.entity, point.agent):
        return False
    if point.on == "choice":
        return event.details["behavior"] == point.behavior or (point.behavior is None and event.kind == "chose")
    return True
