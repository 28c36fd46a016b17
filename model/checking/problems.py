"""Everything that is wrong or doubtful in a project, errors first."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from model.checking.handler_checks import handler_problems
from model.checking.lint import lint
from model.checking.slips import slips
from model.decision.curves import respond, undefined_span
from model.decision.ordering import behaviors_of, keys_tested, order_tandems
from model.errors import MindbenchError
from model.schema.archetypes import Archetype
from model.schema.base import Item, Path
from model.schema.behaviors import Behavior
from model.schema.checks import Problem, structural_problems
from model.schema.curves import Curve, PointsCurve
from model.schema.effects import GiveKey, SetProperty
from model.schema.numbers import parse_values, resolve
from model.schema.paths import changed
from model.schema.project import Project
from model.schema.references import references
from model.schema.reuse.variants import positions_of
from model.schema.scenarios import Placement
from model.schema.specs import parts
from model.schema.steps import Patrol
from model.simulation.footprint import memory_fault
from model.world.layout import starting_points
from model.world.looks import placement_look
from model.world.terrain import Landscape


def find_problems(project: Project) -> list[Problem]:
    uses = list(references(project))
    found = [
        *structural_problems(project, uses),
        *_too_large(project),
        *_curves(project),
        *_keys(project),
        *_tandem_circles(project),
        *_off_the_map(project),
        *_rooms(project),
        *_without_routes(project),
        *_sweeps(project),
        *_balance_ranges(project),
        *handler_problems(project),
        *slips(project, uses),
        *lint(project, uses),
    ]
    return sorted(dict.fromkeys(found), key=lambda problem: problem.severity != "error")


def _too_large(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        if fault := memory_fault(project, scenario):
            yield Problem("error", ("scenarios", index), fault)


@lru_cache(maxsize=4096)
def _faults_of(curve: Curve) -> tuple[tuple[float, float] | None, bool]:
    """The span of x in which it is undefined, and whether it is always zero."""
    # A spline is zero just where its points are, and straight lines spare importing SciPy.
    curve = changed(curve, smooth=False) if isinstance(curve, PointsCurve) else curve
    return undefined_span(curve), not respond(curve, np.linspace(0, 1, 201)).any()


def _curves(project: Project) -> Iterator[Problem]:
    for index, behavior in enumerate(project.behaviors):
        for place, item in enumerate(behavior.considerations):
            path = ("behaviors", index, "considerations", place, "curve")
            span, is_always_zero = _faults_of(item.curve)
            if span:
                low, high = (item.low + x * (item.high - item.low) for x in span)
                yield Problem(
                    "warning", path, f"The curve is undefined from {low:.3g} to {high:.3g}, and gives 0 there."
                )
            elif is_always_zero and item.outside != "extend":
                yield Problem("warning", path, "The curve is always 0, so the behavior can never run.")


def _sweeps(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        for place, variation in enumerate(scenario.sweep.variations):
            name = "path"
            try:
                resolve(project, variation.path)
                name = "values"
                parse_values(variation.values)
            except MindbenchError as error:
                message = str(error) if variation.path else "Choose the number to vary."
                yield Problem("warning", ("scenarios", index, "sweep", "variations", place, name), message)


def _balance_ranges(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        for place, each in enumerate(scenario.balance.ranges):
            try:
                resolve(project, each.path)
            except MindbenchError as error:
                message = str(error) if each.path else "Choose the number to change."
                yield Problem("warning", ("scenarios", index, "balance", "ranges", place, "path"), message)


def _keys(project: Project) -> Iterator[Problem]:
    tests = [
        (("behaviors", index, "locks", place, "condition"), key)
        for index, behavior in enumerate(project.behaviors)
        for place, lock in enumerate(behavior.locks)
        for key, sense in keys_tested(project, behavior.model_copy(update={"locks": (lock,), "considerations": ()}))
        if sense > 0
    ]
    given = {part.key for _path, part in parts(project) if isinstance(part, GiveKey)} if tests else set()
    for path, key in tests:
        if key not in given:
            yield Problem("warning", path, f"The lock needs the key '{key}', which nothing gives.")


def _tandem_circles(project: Project) -> Iterator[Problem]:
    for archetype in project.archetypes:
        listed = _behaviors(project, archetype)
        for cycle in ("update", "fixed"):
            tandems = [behavior for behavior in listed if behavior.mode == "tandem" and behavior.cycle == cycle]
            for name, key in order_tandems(project, tandems).circular:
                message = (
                    f"It depends on '{key}' being absent, but leads to that key being given. "
                    "The tandems involved share a wave."
                )
                yield Problem(
                    "warning", ("behaviors", [item.id for item in project.behaviors].index(name), "locks"), message
                )


def _off_the_map(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        if scenario.terrain is None:
            continue
        landscape = Landscape(project, scenario.terrain)
        points = starting_points(project, scenario)
        for place, entity in enumerate(scenario.entities):
            path = ("scenarios", index, "entities", place, "position")
            point = np.array([points.get(place, complex(*entity.position))])
            if not landscape.truth.contains(point)[0]:
                yield Problem("warning", path, "It starts outside the terrain.")
            elif entity.archetype and not entity.inside and not landscape.is_free(point, entity.archetype)[0]:
                yield Problem("warning", path, "It starts on a tile that it cannot cross.")
        for place, route in enumerate(scenario.routes):
            if not landscape.truth.contains(np.array([complex(*point) for point in route.points], complex)).all():
                yield Problem(
                    "warning", ("scenarios", index, "routes", place, "points"), "The route leaves the terrain."
                )


def _rooms(project: Project) -> Iterator[Problem]:
    for index, scenario in enumerate(project.scenarios):
        by_id: dict[str | None, Placement] = {entity.id: entity for entity in scenario.entities}
        for place, entity in enumerate(scenario.entities):
            path = ("scenarios", index, "entities", place)
            if entity.space == "room" and not project.has_room(entity):
                yield Problem("warning", (*path, "space"), "It holds nothing. Give it a container or an inventory.")
            holder = by_id.get(entity.inside)
            if holder is None or entity.offset == (0, 0):
                continue
            if not project.has_room(holder):
                message = f"'{holder.label()}' has no room, so all that it holds is at its middle."
                yield Problem("warning", (*path, "offset"), message)
            elif abs(complex(*entity.offset)) > placement_look(project, holder).radius + 1e-6:
                yield Problem(
                    "warning", (*path, "offset"), f"This is outside '{holder.label()}'. It starts at the edge."
                )


def _routes_never_set(project: Project) -> dict[str, Item]:
    """Route properties that no effect sets, by the formula with which an agent reads its own."""
    unset: dict[str, Item] = {f"self.{item.id}": item for item in project.properties if item.kind == "route"}
    if not unset:
        return {}
    for _path, part in parts(project):
        if isinstance(part, SetProperty):
            unset.pop(f"self.{part.property}", None)
    return unset


def _without_routes(project: Project) -> Iterator[Problem]:
    """Agents that patrol a property of their own which nothing ever sets."""
    unset = _routes_never_set(project)
    if not unset:
        return
    for archetype in project.archetypes:
        steps = (step for behavior in _behaviors(project, archetype) for step in behavior.steps)
        patrolled = [unset[step.route] for step in steps if isinstance(step, Patrol) and step.route in unset]
        for path, entity in _placements_of(project, archetype):
            for route in patrolled:
                if not entity.values.get(route.id):
                    message = f"It has no route to patrol. Draw one, and add '{route.label()}' to its property values."
                    yield Problem("warning", (*path, "values"), message)


def _behaviors(project: Project, archetype: Archetype) -> list[Behavior]:
    positions = positions_of(project.behaviors)
    return [project.behaviors[positions[name]] for name in behaviors_of(project, archetype) if name in positions]


def _placements_of(project: Project, archetype: Archetype) -> Iterator[tuple[Path, Placement]]:
    for index, scenario in enumerate(project.scenarios):
        for place, entity in enumerate(scenario.entities):
            if entity.archetype == archetype.id:
                yield ("scenarios", index, "entities", place), entity
