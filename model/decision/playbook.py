"""A project's behaviors and archetypes, compiled once for a run."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from model.arrays import NONE, Array, to_ticks
from model.decision.formulas import Formula, FormulaCompiler, Prepared
from model.decision.hosts import HostFunctions
from model.decision.moves import MoveChecker
from model.decision.ordering import behaviors_of, order_tandems
from model.decision.timing import in_ticks
from model.formula import tree as t
from model.formula.frame import Compiled
from model.schema.archetypes import Archetype
from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration, Input, Lock
from model.schema.effects import Effect
from model.schema.paths import changed
from model.schema.project import Project
from model.schema.reuse.variants import behaviors_for
from model.schema.steps import Step
from model.world.codebook import Codebook
from model.world.versions import ByRun

CYCLES = ("update", "fixed")
UPDATE, FIXED = range(len(CYCLES))
HAS_RESIGNED = -2
"""Stands in place of a phase."""


@dataclass(frozen=True)
class CompiledConsideration:
    part: Consideration
    input: Input
    formula: Formula
    fault_test: Compiled | None
    latest: dict[object, Array] = field(default_factory=dict, init=False, compare=False)
    """At most one factor, by the raw values that gave it."""


@dataclass(frozen=True)
class CompiledLock:
    part: Lock
    condition: Formula | None
    keys: tuple[int, ...]
    """The keys that it asks to be held."""


@dataclass(frozen=True)
class CompiledStep:
    prepared: Prepared[Step]
    effects: tuple[Prepared[Effect], ...]


@dataclass(frozen=True)
class CompiledBehavior:
    index: int
    part: Behavior
    considerations: tuple[CompiledConsideration, ...]
    locks: tuple[CompiledLock, ...]
    steps: tuple[CompiledStep, ...]
    effects: tuple[Prepared[Effect], ...]
    layers: tuple[tuple[int, ...], ...]
    around: Formula | None = None
    """The middle of its places, if it is aimed at places."""

    @property
    def children(self) -> list[int]:
        return [child for layer in self.layers for child in layer]


@dataclass(frozen=True)
class CycleBehaviors:
    """What one archetype considers in one cycle."""

    solos: tuple[CompiledBehavior, ...]
    tandems: tuple[CompiledBehavior, ...]
    tandem_stages: tuple[int, ...]
    managed: tuple[CompiledBehavior, ...]
    """The children of its goals."""
    goals: tuple[CompiledBehavior, ...]
    """Every goal that can run, each before its own children."""

    @property
    def most_places(self) -> int:
        """About how many places any one of its behaviors is scored on."""
        aims = (each.part.places for each in (*self.solos, *self.tandems, *self.managed))
        return max((places.count() for places in aims if places), default=0)


@dataclass(frozen=True)
class CompiledArchetype:
    part: Archetype
    cycles: tuple[CycleBehaviors, ...]
    think_ticks: float
    """At least 1, and not always whole."""
    stall_behavior: CompiledBehavior | None
    """Aimed at the agent itself, whatever it usually targets."""
    has_resigned: bool = False


def _with_numbers_of(behavior: CompiledBehavior, part: Behavior) -> CompiledBehavior:
    """For an archetype's overrides or a run's own version. The formulas serve all, so nothing is compiled again."""
    if part is behavior.part:
        return behavior
    considerations = zip(behavior.considerations, part.considerations, strict=True)
    return replace(
        behavior,
        part=part,
        considerations=tuple(replace(each, part=own) for each, own in considerations),
        locks=tuple(replace(each, part=own) for each, own in zip(behavior.locks, part.locks, strict=True)),
    )


def _what_decides(archetype: CompiledArchetype) -> list[object]:
    """Versions of an archetype that agree in this can be scored in one block."""
    behaviors = [each for cycle in archetype.cycles for each in (*cycle.solos, *cycle.tandems, *cycle.managed)]
    if archetype.stall_behavior:
        behaviors.append(archetype.stall_behavior)
    numbers = [{**vars(each.part), "steps": (), "effects": ()} for each in behaviors]
    return [archetype.think_ticks, archetype.part.selection, numbers]


class Playbook:
    """A project's behaviors and archetypes, with their formulas compiled. It stays the same throughout a run.

    `behaviors`, `archetypes` and `phases` are in the project's order, so a behavior's index is its row in the arrays
    of `Mind`. Each compiled thing keeps, as its `part`, the part of the project that it was made from.
    An archetype's cycles hold the behaviors with its own weights, ranges and so on, under the same indexes.
    """

    def __init__(self, codebook: Codebook, tick_length: float, host_functions: HostFunctions) -> None:
        self.project = codebook.project
        self.tick_length = tick_length
        self.compiler = FormulaCompiler(codebook)
        self.codebook = codebook
        self.move_checker = MoveChecker(self.compiler)
        self.host_functions = host_functions
        self._inputs = {item.id: place for place, item in enumerate(self.project.inputs)}
        self._index = {item.id: place for place, item in enumerate(self.project.behaviors)}
        self.behaviors = tuple(self._behavior(index, item) for index, item in enumerate(self.project.behaviors))
        aims = (item.places for item in self.project.behaviors)
        self.reserved_radii = np.array([(places.reserve or 0.0) if places else 0.0 for places in aims])
        """(behaviors,): how much room each reserves round its place."""
        self._as_each_has_them: dict[tuple[int, str], tuple[CompiledBehavior, ...]] = {}
        self._cooldowns = codebook.versions.each(self._cooldowns_by_archetype)
        self._cooldown_table = np.array(self._cooldowns.values, float)
        self.phases = tuple(phase for handler in self.project.handlers for phase in handler.phases)
        self._in_phases: dict[tuple[int, int, int], ByRun[CompiledArchetype]] = {}
        self.archetypes = tuple(self.during(index, NONE, NONE) for index in range(len(self.project.archetypes)))
        self.is_omniscient = np.array([*(item.omniscient for item in self.project.archetypes), True])
        """By archetype. What has none, the last, goes by the truth as well."""

    def during(self, archetype: int, own_phase: int, faction_phase: int) -> CompiledArchetype:
        """An archetype with the sets that phases give it. The agent's own phase has the last word."""
        return self.by_run_during(archetype, own_phase, faction_phase).values[0]

    def by_run_during(self, archetype: int, own_phase: int, faction_phase: int) -> ByRun[CompiledArchetype]:
        """The same, with each run's own numbers."""
        key = (archetype, own_phase, faction_phase)
        if key not in self._in_phases:
            self._in_phases[key] = self.codebook.versions.each(partial(self._in_phase, *key), _what_decides)
        return self._in_phases[key]

    def _in_phase(self, archetype: int, own_phase: int, faction_phase: int, version: Project) -> CompiledArchetype:
        part = version.archetypes[archetype]
        for phase in (self.phases[index] for index in (faction_phase, own_phase) if index >= 0):
            kept = part.sets if phase.sets_are == "added" else ()
            part = changed(part, sets=(*kept, *phase.sets))
        has_resigned = HAS_RESIGNED in (own_phase, faction_phase)
        if has_resigned:
            part = changed(part, sets=(), stall_behavior=None)
        return replace(self._archetype(part, self._with_own_numbers(version, part)), has_resigned=has_resigned)

    def cooldowns(self, behavior: CompiledBehavior, archetypes: Array, runs: Array | int = 0) -> Array:
        """In seconds, for agents of some archetypes in some runs."""
        return np.asarray(self._cooldown_table[self._cooldowns.of_runs[runs], archetypes, behavior.index])

    def ticks(self, seconds: float) -> int:
        return int(to_ticks(seconds, self.tick_length))

    def length(self, seconds: float) -> float:
        """In ticks, and not rounded."""
        return float(in_ticks(seconds, self.tick_length))

    def _with_own_numbers(self, version: Project, archetype: Archetype) -> tuple[CompiledBehavior, ...]:
        key = (id(version), archetype.id)
        if key not in self._as_each_has_them:
            parts = behaviors_for(version, archetype.id)
            is_plain = parts is self.project.behaviors
            self._as_each_has_them[key] = (
                self.behaviors if is_plain else tuple(map(_with_numbers_of, self.behaviors, parts))
            )
        return self._as_each_has_them[key]

    def _cooldowns_by_archetype(self, version: Project) -> list[list[float]]:
        """(archetypes + 1, behaviors), and last for entities that have none."""
        rows = [*(behaviors_for(version, item.id) for item in version.archetypes), version.behaviors]
        return [[behavior.cooldown.duration for behavior in row] for row in rows]

    def _behavior(self, index: int, behavior: Behavior) -> CompiledBehavior:
        path = ("behaviors", index)
        compiler = self.compiler
        steps = []
        if behavior.mode == "solo":
            steps = [((*path, "steps", place), step) for place, step in enumerate(behavior.steps)]
        layers = []
        if behavior.mode == "goal":
            layers = [tuple(self._index[child] for child in layer.children) for layer in behavior.layers]
        around = None
        if behavior.places:
            around = compiler.prepare((*path, "places"), behavior.places).formulas["around"]
        return CompiledBehavior(
            index=index,
            part=behavior,
            considerations=tuple(
                self._consideration((*path, "considerations", place), item)
                for place, item in enumerate(behavior.considerations)
            ),
            locks=tuple(self._lock((*path, "locks", place), item) for place, item in enumerate(behavior.locks)),
            steps=tuple(CompiledStep(compiler.prepare(where, step), compiler.effects(where)) for where, step in steps),
            effects=compiler.effects(path),
            layers=tuple(layers),
            around=around,
        )

    def _consideration(self, path: Path, consideration: Consideration) -> CompiledConsideration:
        place = self._inputs[consideration.input]
        node = self.compiler.node(("inputs", place), "formula", path)
        assert node is not None
        formula = self.compiler.formula(node)
        fault_test = self.compiler.expressions.fault_test(node)
        return CompiledConsideration(consideration, self.project.inputs[place], formula, fault_test)

    def _lock(self, path: Path, lock: Lock) -> CompiledLock:
        condition = self.compiler.prepare(path, lock).formulas.get("condition")
        wanted = {key for key, sense in t.key_uses(condition.node) if sense > 0} if condition else set()
        return CompiledLock(lock, condition, tuple(sorted(self.codebook.code(t.KEY, key) for key in wanted)))

    def _descendants(
        self, roots: list[CompiledBehavior], behaviors: tuple[CompiledBehavior, ...]
    ) -> list[CompiledBehavior]:
        """Each child once, and after every goal that contains it."""
        depths: dict[int, int] = {}
        generation = roots
        depth = 0
        while generation:
            generation = [
                behaviors[child] for child in dict.fromkeys(child for goal in generation for child in goal.children)
            ]
            depth += 1
            depths.update(dict.fromkeys((child.index for child in generation), depth))
        return [behaviors[index] for index in sorted(depths, key=depths.__getitem__)]

    def _archetype(self, archetype: Archetype, behaviors: tuple[CompiledBehavior, ...]) -> CompiledArchetype:
        in_sets = [behaviors[self._index[name]] for name in behaviors_of(self.project, archetype)]
        in_sets = [item for item in in_sets if item.part.has_targets]
        stall = self._index.get(archetype.stall_behavior or "", NONE)
        fallback = [] if stall == NONE else [behaviors[stall]]
        children = {child.index for child in self._descendants(in_sets + fallback, behaviors)}
        cycles = []
        for cycle in CYCLES:
            free = [item for item in in_sets if item.part.cycle == cycle and item.index not in children]
            solos = [item for item in free if item.part.mode != "tandem"]
            tandems = [item for item in free if item.part.mode == "tandem"]
            roots = solos + (fallback if cycle == "update" else [])
            managed = self._descendants(roots, behaviors)
            goals = {item.index: item for item in roots + managed if item.part.mode == "goal"}
            stages = order_tandems(self.project, [item.part for item in tandems]).stages
            cycles.append(
                CycleBehaviors(
                    solos=tuple(solos),
                    tandems=tuple(tandems),
                    tandem_stages=stages,
                    managed=tuple(managed),
                    goals=tuple(goals.values()),
                )
            )
        aim = {"targets_self": True, "targets_others": False, "places": None}
        on_self = [replace(item, part=changed(item.part, **aim)) for item in fallback]
        return CompiledArchetype(
            part=archetype,
            cycles=tuple(cycles),
            think_ticks=max(1.0, self.length(archetype.think_interval)),
            stall_behavior=next(iter(on_self), None),
        )
