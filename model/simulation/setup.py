"""What stays the same throughout a run, and what changes from tick to tick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Columns, to_ticks
from model.chance import salt_of
from model.decision.formulas import Formula, Prepared
from model.decision.hosts import HostFunctions
from model.decision.mind import Mind
from model.decision.playbook import Playbook
from model.emergency.plans import Plans
from model.emergency.sampling import DetectorState
from model.formula import tree as t
from model.knowledge.policy import KnowledgePolicy
from model.knowledge.store import Beliefs
from model.records.outcomes import Ending
from model.schema.checks import Problem, ProjectHasErrors, require_no_errors
from model.schema.effects import Effect
from model.schema.entity_types import Rule
from model.schema.outcomes import Outcome
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.scenarios import Route, Scenario, TimedEvent
from model.simulation.footprint import memory_fault
from model.world.changes import RecentChanges
from model.world.codebook import Codebook
from model.world.entities import World
from model.world.events import Warnings
from model.world.populate import Groups
from model.world.terrain import Landscape
from model.world.versions import ByRun, Versions


@dataclass(frozen=True)
class CompiledRule:
    part: Rule
    type: int
    condition: Formula
    fields_read: frozenset[int]
    effects: tuple[Prepared[Effect], ...]


@dataclass(frozen=True)
class CompiledEvent:
    part: TimedEvent
    timings: ByRun[TimedEvent]
    effects: tuple[Prepared[Effect], ...]

    def due_runs(self, tick: int, tick_length: float) -> Array | None:
        """(runs,): in which it happens on this tick. None if in none."""
        is_due = [_is_due(each, tick, tick_length) for each in self.timings.values]
        return np.array(is_due)[self.timings.of_runs] if any(is_due) else None


def _is_due(event: TimedEvent, tick: int, tick_length: float) -> bool:
    """On the first tick at or after each of its times, and at most once a tick."""
    before = (tick - 1 + 1e-6) * tick_length - event.time
    now = (tick + 1e-6) * tick_length - event.time
    if now < 0:
        return False
    return before < 0 or (event.every is not None and before // event.every < now // event.every)


class Setup:
    """A project, a scenario and a seed, compiled: all that stays the same throughout a run.

    With several seeds it is a batch: a run for each, all stepped together. Each run may then have its own version
    of the project, of which the first is the project itself.

    Raises ProjectHasErrors if the project cannot run.

    Shapes:
        omniscient, keeps_apart: (archetypes + 1,), and last for entities that have none.
        behavior_salts: (behaviors + 1,), which stand for their ids, and last for no behavior.
        routes: (points,) for each route, as a loop.
    """

    def __init__(
        self,
        project: Project,
        scenario: Scenario,
        seed: int | Sequence[int] | None = None,
        host_functions: HostFunctions | None = None,
        versions: Sequence[Project] = (),
    ) -> None:
        project = resolved(project)
        self.project = project
        self.scenario = scenario
        seed = scenario.seed if seed is None else seed
        self.seeds = tuple(seed) if isinstance(seed, Sequence) else (seed,)
        self.seed = self.seeds[0]
        self.tick_length = scenario.tick_length
        self.scenario_index = project.scenarios.index(scenario)
        by_identity = {id(each): resolved(each) for each in versions[1:]} | {id(each): project for each in versions[:1]}
        own_versions = Versions([by_identity[id(each)] for each in versions] or [project] * len(self.seeds))
        for version in own_versions.projects:
            _require_runnable(version, self.scenario_index)
        self.duration_ticks = int(to_ticks(scenario.duration, scenario.tick_length))
        self.codebook = Codebook(project, scenario, own_versions)
        self.playbook = Playbook(self.codebook, scenario.tick_length, host_functions or {})
        self.policy = KnowledgePolicy(self.codebook, scenario.tick_length)
        self.landscape = Landscape(project, scenario.terrain) if scenario.terrain else None
        self.routes = tuple(_circuit(route) for route in scenario.routes)

        compiler = self.playbook.compiler
        self.behavior_salts = np.array([*(salt_of(item.id) >> 1 for item in project.behaviors), 0])
        self.plans = Plans(compiler)
        self.requests = tuple(
            (compiler.prepare(("requests", index), item), compiler.effects(("requests", index)))
            for index, item in enumerate(project.requests)
        )
        self.rules = tuple(self._rules())
        self.outcomes = tuple(self._outcomes())
        self.events = tuple(
            CompiledEvent(
                event,
                compiler.by_run(("scenarios", self.scenario_index, "events", place)),
                compiler.effects(("scenarios", self.scenario_index, "events", place)),
            )
            for place, event in enumerate(scenario.events)
        )
        prepared = [
            compiler.prepare(("knowledge_types", place), kind) for place, kind in enumerate(project.knowledge_types)
        ]
        self.forget_when = {place: item.formulas["forget_when"] for place, item in enumerate(prepared) if item.formulas}
        measures = (getattr(each, "formula", "") for each in (*scenario.expectations, *scenario.metrics))
        is_measured = any("time_unseen" in formula for formula in measures)
        self.notes_ground_in_view = is_measured or compiler.expressions.has_compiled("time_unseen")

        self.makings = own_versions.each(lambda own: own, lambda own: (own.types, own.properties))
        """The version of the project by which things are spawned."""
        archetypes = project.archetypes
        self.omniscient = np.array([*(item.omniscient for item in archetypes), False])
        self.keeps_apart = np.array([*(item.keeps_apart for item in archetypes), False])

    def _rules(self) -> Iterator[CompiledRule]:
        compiler = self.playbook.compiler
        for index, entity_type in enumerate(self.project.types):
            for place, rule in enumerate(entity_type.rules):
                path = ("types", index, "rules", place)
                condition = compiler.prepare(path, rule).formulas["condition"]
                yield CompiledRule(
                    part=rule,
                    type=self.codebook.code(t.TYPE, entity_type.id),
                    condition=condition,
                    fields_read=frozenset(self.codebook.field_index[name] for name in _fields_read(condition.node)),
                    effects=compiler.effects(path),
                )

    def _outcomes(self) -> Iterator[tuple[Outcome, Formula | None]]:
        """Each with its condition. The last side standing has none."""
        for place, outcome in enumerate(self.scenario.outcomes):
            if outcome.on == "condition":
                path = ("scenarios", self.scenario_index, "outcomes", place)
                yield outcome, self.playbook.compiler.prepare(path, outcome).formulas["condition"]
            else:
                yield outcome, None

    def time_of(self, tick: int) -> float:
        return round(tick * self.tick_length, 9)


def _require_runnable(project: Project, scenario: int) -> None:
    require_no_errors(project)
    if fault := memory_fault(project, project.scenarios[scenario]):
        raise ProjectHasErrors(project, [Problem("error", ("scenarios", scenario), fault)])


def _fields_read(node: t.Node) -> set[str]:
    return {str(each.value) for each in node.walk() if each.op == "field"}


def _circuit(route: Route) -> Array:
    """A route's points as a loop. An open route leads back the way it came."""
    points = [complex(*point) for point in route.points]
    return np.array(points if route.closed else points + points[-2:0:-1], complex)


class State(Columns):
    """Everything that changes from tick to tick. A copy of it is a checkpoint, from which a run can be resumed.

    Its arrays are in its parts: the truth in `World`, what is believed in `Beliefs`, what agents are doing in `Mind`,
    and the detectors' baselines in `DetectorState`. All name a subject by the same slot.
    """

    def __init__(self, setup: Setup) -> None:
        self.tick = 0
        self.world = World(setup.codebook, len(setup.rules))
        self.beliefs = Beliefs(len(setup.codebook.fields))
        self.mind = Mind(len(setup.project.behaviors), len(setup.project.keys), len(setup.routes))
        self.mind.make_room_for_places(setup.playbook)
        self.detector_state = DetectorState()
        self.recent_changes = RecentChanges()
        self.had_agents = np.zeros((len(setup.seeds), len(setup.project.factions)), bool)
        """By run and faction, whether it has had an agent."""
        self.took_the_field = self.had_agents.copy()
        """Likewise, on the map."""
        self.endings: dict[int, Ending] = {}
        """By run, the first outcome that held. The engine can go on past it, and whoever plays a run stops there."""
        self.groups: Groups = {}
        self.warned: Warnings = {}
        self.speech: dict[tuple[str, int], str] = {}
        """By behavior and agent, the latest text with blanks that it began to say, as it was filled in."""

    @property
    def ending(self) -> Ending | None:
        """That of a run which is alone."""
        return self.endings.get(0)
