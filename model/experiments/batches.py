"""Which runs are stepped together, and how many at a time."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from model.experiments.tasks import Task
from model.knowledge.tile_sight import square_on_a_plain
from model.schema.archetypes import Archetype
from model.schema.base import Model, Path
from model.schema.behaviors import Behavior, Consideration, Layer, Lock, SharedConsideration
from model.schema.detectors import Attrition, CountLost, HeldCondition, Measure
from model.schema.effects import Radio
from model.schema.emergencies import HandlerParameter
from model.schema.entity_types import EntityType
from model.schema.factions import Faction
from model.schema.numbers import with_numbers
from model.schema.project import Project
from model.schema.properties import NumberProperty
from model.schema.reuse.resolving import resolved
from model.schema.scenarios import FactionSetup, Placement, Scenario, TimedEvent
from model.schema.specs import specs_of
from model.schema.steps import BaseStep
from model.simulation.footprint import run_bytes

MEMORY_BUDGET = 2**30
"""In bytes, for the runs of one batch. Each worker has one batch at a time."""
MOST_RUNS = 256
"""Larger batches are no faster."""
_FIRST_RUNS = 8

_READ_BY_RUN: dict[type[Model], tuple[str, ...]] = {
    Project: ("constants",),
    Archetype: ("think_interval", "selection", "speed", "reach", "sight", "hearing", "overrides", "overridden", "ties"),
    Behavior: ("weight", "rank", "cooldown", "ties"),
    Consideration: ("arguments", "low", "high", "curve", "ties"),
    SharedConsideration: ("arguments", "low", "high", "curve", "ties"),
    Lock: ("attractiveness",),
    Layer: ("patience",),
    BaseStep: ("give_up_after", "pace", "within", "turn"),
    Radio: ("range", "delay", "loss"),
    HandlerParameter: ("value",),
    Measure: ("fraction",),
    CountLost: ("fraction", "number"),
    Attrition: ("limit",),
    HeldCondition: ("duration",),
    NumberProperty: ("default", "drift"),
    EntityType: ("values",),
    Faction: ("values",),
    Scenario: ("values",),
    FactionSetup: ("headquarters", "values"),
    Placement: ("position", "heading", "count", "scatter", "radius", "values", "offset", "amount"),
    TimedEvent: ("time", "every"),
}
"""The fields in which the runs of one batch may differ, besides formulas. The rest lay out what the runs share."""


@dataclass(frozen=True)
class Batch:
    """Tasks that are stepped together, by their positions among all tasks."""

    tasks: dict[int, Task]

    def only(self, places: Sequence[int]) -> "Batch":
        return Batch({place: self.tasks[place] for place in places})

    def halves(self) -> list["Batch"]:
        places = list(self.tasks)
        middle = len(places) // 2
        return [self.only(places[:middle]), self.only(places[middle:])]


def _shared_differences(old: object, new: object, path: Path) -> Iterator[tuple[Path, object]]:
    if old is new:
        return
    if isinstance(old, Model) and type(old) is type(new):
        own = {name for kind, names in _READ_BY_RUN.items() if isinstance(old, kind) for name in names}
        for name, spec in specs_of(type(old)).items():
            if name not in own and not spec.hint.formula:
                yield from _shared_differences(getattr(old, name), getattr(new, name), (*path, name))
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from _shared_differences(*pair, (*path, place))
    elif old != new:
        yield path, repr(new)


def shared_differences(project: Project, version: Project) -> tuple[tuple[Path, object], ...]:
    """How a version differs from a project in what all the runs of a batch must have in common."""
    found = list(_shared_differences(resolved(project), resolved(version), ()))
    is_on_a_plain = any(scenario.terrain is None for scenario in project.scenarios)
    if is_on_a_plain and (square := square_on_a_plain(version)) != square_on_a_plain(project):
        found.append((("archetypes",), square))
    return tuple(found)


def _kinds(tasks: Sequence[Task]) -> list[list[int]]:
    """The positions of the tasks that can share a batch."""
    differences: dict[Hashable, Hashable] = {}
    kinds: dict[Hashable, list[int]] = {}
    for place, task in enumerate(tasks):
        version = (id(task.project), *task.numbers.items())
        if version not in differences:
            differences[version] = shared_differences(task.project, with_numbers(task.project, task.numbers))
        key = (id(task.project), task.scenario, id(task.hosts), task.ticks, task.expectations, differences[version])
        kinds.setdefault(key, []).append(place)
    return list(kinds.values())


def largest_batch(task: Task) -> int:
    """By an estimate of a run's start. A batch that outgrows the budget later starts again in two halves."""
    needed = run_bytes(task.project, task.project.scenario(task.scenario))
    return max(1, min(MOST_RUNS, MEMORY_BUDGET // max(1, needed)))


def batches_of(tasks: Sequence[Task], workers: int, starts_small: bool = False) -> list[Batch]:
    """As large as can be while every worker has one, in the order to play them in.

    Every set of values has its first seeds before any has its last, so that whoever stops early has some of each.
    With `starts_small` the first are small, for someone who is waiting to see results.
    """
    kinds = _kinds(tasks)
    batches: list[tuple[float, list[int]]] = []
    workers_each = math.ceil(workers / max(1, len(kinds)))
    for places in kinds:
        first_seed = tasks[places[0]].seed
        places.sort(key=lambda place: (tasks[place].seed < first_seed, tasks[place].seed))
        most = largest_batch(tasks[places[0]])
        sizes = (
            [min(most, _FIRST_RUNS)] * workers_each
            if starts_small and len(places) > 4 * _FIRST_RUNS * workers_each
            else []
        )
        left = len(places) - sum(sizes)
        count = min(left, math.ceil(left / most / workers_each) * workers_each)
        sizes += [left // count + (number < left % count) for number in range(count)]
        done = 0
        for size in sizes:
            batches.append((done / len(places), places[done : done + size]))
            done += size
    batches.sort(key=lambda batch: batch[0])
    return [Batch({place: tasks[place] for place in places}) for _share, places in batches]
