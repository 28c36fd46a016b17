"""Which number properties are shown as bars, over whom, and how full each is."""

from collections.abc import Iterator, Mapping
from weakref import WeakKeyDictionary

from model.arrays import NONE
from model.decision.formulas import bound_node
from model.formula.intervals import Interval, interval_of
from model.records.beliefs import ComparedBelief
from model.records.snapshot import Shares
from model.schema.base import EMPTY, Value
from model.schema.effects import AddToProperty, SetProperty, Transfer
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.specs import parts
from model.simulation.setup import Setup
from model.world import codebook as c
from model.world.entities import World

MOST_BARS = 3


def bar_properties(project: Project) -> list[NumberProperty]:
    """Those that are always shown come first, so that they are the last to be left out."""
    numbers = [item for item in project.properties if isinstance(item, NumberProperty) and item.owner == "entity"]
    chosen = [item for item in numbers if item.bar == "always"]
    undecided = [item for item in numbers if item.bar == "if_lowered" and item.bounded]
    lowered = set(_lowered(project)) if undecided else set()
    return [*chosen, *(item for item in undecided if item.id in lowered)][:MOST_BARS]


def _lowered(project: Project) -> Iterator[str]:
    """The numbers that some effect may take from, or set below what an entity starts with."""
    numbers = {item.id: item for item in project.properties if isinstance(item, NumberProperty)}
    ranges: dict[str, Interval] = {name: (item.minimum, item.maximum) for name, item in numbers.items() if item.bounded}
    for path, part in parts(project):
        if not isinstance(part, Transfer | AddToProperty | SetProperty) or part.property not in numbers:
            continue
        if isinstance(part, Transfer):
            yield part.property
            continue
        is_added = isinstance(part, AddToProperty)
        node = bound_node(project, path, "amount" if is_added else "value", path, {})
        lowers_below = 0 if is_added else _highest_start(project, numbers[part.property])
        if node and interval_of(node, ranges)[0] < lowers_below:
            yield part.property


def _highest_start(project: Project, item: NumberProperty) -> float:
    placements = (entity for scenario in project.scenarios for entity in scenario.entities)
    starts = [kind.values.get(item.id) for kind in project.types] + [each.values.get(item.id) for each in placements]
    return max([item.default, *(start for start in starts if isinstance(start, float))])


class Bars:
    """The bars of one setup.

    Every entity has every property, so even a medkit has ammunition. An agent has each bar that does not start empty.
    Otherwise a bar is shown only where the value is the entity's own.
    """

    def __init__(self, setup: Setup) -> None:
        project = setup.project
        self.properties = bar_properties(project)
        self._fields = [setup.codebook.field_index[item.id] for item in self.properties]
        self._by_type = {
            place: {name: value for kind in project.lineage(item.id)[::-1] for name, value in kind.values.items()}
            for place, item in enumerate(project.all_types())
        }
        self._by_placement = {entity.id: entity.values for entity in setup.scenario.entities}

    def values_set(self, world: World, slot: int) -> Mapping[str, Value]:
        """The starting values that an entity's type and placement give."""
        by_type = self._by_type.get(int(world.values[c.TYPE, slot].real), EMPTY)
        by_placement = self._by_placement.get(world.ids[slot].partition("#")[0], EMPTY)
        return {**by_type, **by_placement}

    def true_shares(self, world: World, slots: list[int]) -> list[Shares]:
        """For each of some entities."""
        if not self.properties:
            return [()] * len(slots)
        rows = world.values[self._fields][:, slots].real.T.tolist()
        return [self._shares(world, slot, row) for slot, row in zip(slots, rows, strict=True)]

    def believed_shares(
        self, world: World, slots: Mapping[str, int], beliefs: list[ComparedBelief]
    ) -> dict[str, Shares]:
        """By id, for the entities of which one of the values is known."""
        places = {item.id: place for place, item in enumerate(self.properties)}
        rows: dict[str, list[float | None]] = {}
        for belief in beliefs:
            if belief.field in places and belief.believed is not None:
                rows.setdefault(belief.subject, [None] * len(places))[places[belief.field]] = belief.believed
        return {subject: self._shares(world, slots[subject], row) for subject, row in rows.items()}

    def _shares(self, world: World, slot: int, values: list[float | None]) -> Shares:
        return shares_of(self.properties, values, world.archetype[slot] != NONE, self.values_set(world, slot))


def shares_of(
    properties: list[NumberProperty], values: list[float | None], is_agent: bool, values_set: Mapping[str, Value]
) -> Shares:
    shares: list[float | None] = []
    for item, value in zip(properties, values, strict=True):
        is_for_agents = item.bar == "always" or item.default > item.minimum or item.drift != 0
        if value is not None and ((is_agent and is_for_agents) or is_own(item, value, values_set)):
            shares.append(share(item, value, values_set))
        else:
            shares.append(None)
    return tuple(shares)


def is_own(item: NumberProperty, value: float, values_set: Mapping[str, Value]) -> bool:
    """Whether an entity was given this number, or something other than drift has changed it."""
    default = min(max(item.default, item.minimum), item.maximum) if item.bounded else item.default
    return item.id in values_set or (value != default and not item.drift)


def share(item: NumberProperty, value: float, values_set: Mapping[str, Value]) -> float:
    start = values_set.get(item.id)
    return item.share_of(value, start if isinstance(start, float) else item.default)


_KEPT: WeakKeyDictionary[Setup, Bars] = WeakKeyDictionary()


def bars_of(setup: Setup) -> Bars:
    """Finding them reads the whole project, which is too slow to do for each snapshot."""
    if setup not in _KEPT:
        _KEPT[setup] = Bars(setup)
    return _KEPT[setup]
