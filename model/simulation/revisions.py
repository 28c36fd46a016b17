"""Going on with an edited project: which edits allow that, and carrying a run's state across."""

from collections.abc import Iterator, Sequence

import numpy as np

from model.arrays import NEVER, NONE, Array, as_index
from model.decision.mind import Mind
from model.schema.base import Item, Model
from model.schema.project import Project, find
from model.schema.scenarios import Scenario
from model.simulation.setup import Setup, State
from model.world import codebook as c

_ONGOING = ("visibility", "routes", "events", "outcomes")
_COSMETIC = frozenset(
    {
        "name",
        "notes",
        "protected",
        "color",
        "icon",
        "picture",
        "bar",
        "bar_full_at",
        "payload",
        "unit",
        "drawn_at",
        "situations",
        "scenarios",
    }
)
_STARTING = ("seed", "tick_length", "values", "factions", "terrain", "entities", "knowledge")


def _fields(items: Sequence[Item], *names: str) -> list[tuple[object, ...]]:
    return [(item.id, *(getattr(item, name, None) for name in names)) for item in items]


def _foundations(project: Project, scenario: Scenario) -> Iterator[tuple[str, object]]:
    """What a run's state is laid out by, or was filled from."""
    yield "the scenario's start", [getattr(scenario, name) for name in _STARTING]
    yield "the list of routes", _fields(scenario.routes)
    yield "the properties", _fields(project.properties, "kind", "owner", "options", "default", "public")
    changeable = ("name", "notes", "icon", "picture", "rules", "cost", "build_time")
    yield (
        "the entity types",
        [{name: value for name, value in vars(item).items() if name not in changeable} for item in project.types],
    )
    yield (
        "the factions",
        _fields(project.factions, "name", "color", "default_stance", "stances", "values", "emergency_plan"),
    )
    yield "the archetypes", _fields(project.archetypes, "omniscient", "emergency_plan")
    yield "the list of constraints", _fields(project.constraints)
    yield "the list of terrain types", _fields(project.terrain_types)
    yield "the list of requests", _fields(project.requests)
    yield "the list of detectors", _fields(project.detectors, "kind")
    yield "the list of emergency plans", _fields(project.emergency_plans)
    yield "the list of phases", [_fields(handler.phases) for handler in project.handlers]


def why_restart(setup: Setup, project: Project) -> str | None:
    """What was changed that a run cannot go on with, if anything was."""
    scenario = find(project.scenarios, setup.scenario.id)
    if scenario is None:
        return "the scenario's id"
    pairs = zip(_foundations(setup.project, setup.scenario), _foundations(project, scenario), strict=True)
    return next((what for (what, old), (_what, new) in pairs if old != new), None)


def _acts_alike(old: object, new: object) -> bool:
    if old is new:
        return True
    if isinstance(old, Model) and type(old) is type(new):
        return all(_acts_alike(value, getattr(new, name)) for name, value in vars(old).items() if name not in _COSMETIC)
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_acts_alike, old, new))
    return old == new


def runs_alike(old: Setup, new: Setup) -> bool:
    """Whether the two differ only in names, colours and the like, given that no restart is needed."""
    scenarios = [tuple(getattr(each.scenario, name) for name in _ONGOING) for each in (old, new)]
    return _acts_alike(old.project, new.project) and _acts_alike(*scenarios)


def _sources(old: Sequence[object], new: Sequence[object]) -> Array:
    """For each new thing, its old position or none."""
    places = {name: place for place, name in enumerate(old)}
    return np.array([places.get(name, NONE) for name in new], np.int64)


def _rule_ids(setup: Setup) -> list[tuple[int, str]]:
    return [(rule.type, rule.part.id) for rule in setup.rules]


def carry_over(state: State, old: Setup, new: Setup) -> None:
    """Behaviors, keys and rules are matched by id. A behavior whose steps changed shape starts afresh."""
    mind = state.mind
    world = state.world
    before = [item.id for item in old.project.behaviors]
    after = [item.id for item in new.project.behaviors]
    _stop_reshaped(state, old.project, new.project)
    keys = _sources([key.id for key in old.project.keys], [key.id for key in new.project.keys])
    renumbered = np.append(_sources(after, before), NONE)
    mind.rearrange(_sources(before, after), keys, renumbered)
    mind.make_room_for_places(new.playbook)
    world.reserved_for = renumbered[world.reserved_for]
    recent = state.recent_changes
    recent.streaks = recent.streaks.with_behaviors(renumbered)
    recent.last_tick = recent.last_tick.with_behaviors(renumbered)
    rules = _sources(_rule_ids(old), _rule_ids(new))
    world.rules_held = np.vstack([world.rules_held, np.zeros(len(world), bool)])[rules]
    world.codebook = new.codebook
    mind.awake[:] = True


def _stop_reshaped(state: State, old: Project, new: Project) -> None:
    def shape(project: Project, behavior_id: str) -> object:
        found = find(project.behaviors, behavior_id)
        if found is None:
            return None
        return found.mode, found.cycle, found.layers, found.places is None, [step.kind for step in found.steps]

    mind: Mind = state.mind
    stopping = np.zeros(mind.running.shape, bool)
    for index in np.flatnonzero(mind.running.any(axis=1)).tolist():
        if shape(old, old.behaviors[index].id) != shape(new, old.behaviors[index].id):
            stopping[index] = mind.running[index]
    agents = np.arange(len(state.world))
    while (orphans := mind.running & ~stopping & (mind.parent != NONE) & stopping[mind.parent, agents]).any():
        stopping |= orphans
    if not stopping.any():
        return
    mind.running[stopping] = False
    mind.step[stopping] = 0
    mind.step_started[stopping] = NEVER
    mind.solo[(mind.solo != NONE) & stopping[mind.solo, agents]] = NONE
    world = state.world
    freed = (world.reserved_for != NONE) & stopping[world.reserved_for, as_index(world.values[c.RESERVED_BY])]
    world.values[c.RESERVED_BY, freed] = NONE
    world.reserved_for[freed] = NONE
