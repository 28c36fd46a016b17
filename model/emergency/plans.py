"""A project's detectors, handlers and plans, compiled once for a run."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from model.arrays import NONE, Array
from model.decision.formulas import Formula, FormulaCompiler, Prepared
from model.emergency.detectors import CompiledDetector, compile_detector
from model.schema.base import Path
from model.schema.effects import Effect
from model.schema.emergencies import Handler, Phase, Record
from model.schema.paths import get
from model.world.entities import World


@dataclass(frozen=True)
class PhaseAction:
    """A routine or a transition, with its effects."""

    prepared: Prepared[Any]
    effects: tuple[Prepared[Effect], ...]
    leads_to: int = NONE


@dataclass(frozen=True)
class CompiledPhase:
    index: int
    part: Phase
    handler: Handler
    records: tuple[Prepared[Record], ...]
    effects: tuple[Prepared[Effect], ...]
    routines: tuple[PhaseAction, ...]
    transitions: tuple[PhaseAction, ...]


@dataclass(frozen=True)
class CompiledHandler:
    chosen_when: Formula | None
    first_phase: CompiledPhase


@dataclass(frozen=True)
class CompiledPlan:
    detectors: tuple[CompiledDetector, ...]
    handlers: tuple[CompiledHandler, ...]


class Plans:
    """Every emergency plan of a project. The phases of all handlers are numbered in one list, `phases`."""

    def __init__(self, compiler: FormulaCompiler) -> None:
        self._compiler = compiler
        project = compiler.project
        self.detectors = tuple(compile_detector(compiler, index) for index in range(len(project.detectors)))
        firsts = [0, *accumulate(len(handler.phases) for handler in project.handlers)]
        self.phases = tuple(
            self._phase(("handlers", index, "phases", place), handler, firsts[index])
            for index, handler in enumerate(project.handlers)
            for place in range(len(handler.phases))
        )
        handlers = {
            item.id: CompiledHandler(
                compiler.prepare(("handlers", index), item).formulas.get("chosen_when"), self.phases[firsts[index]]
            )
            for index, item in enumerate(project.handlers)
        }
        detectors = {item.part.id: item for item in self.detectors}
        self.plans = tuple(
            CompiledPlan(
                tuple(detectors[name] for name in plan.detectors), tuple(handlers[name] for name in plan.handlers)
            )
            for plan in project.emergency_plans
        )
        numbers: dict[str | None, int] = {plan.id: index for index, plan in enumerate(project.emergency_plans)}
        self._of_archetypes = np.array([*(numbers.get(item.emergency_plan, NONE) for item in project.archetypes), NONE])
        self._of_factions = np.array([numbers.get(item.emergency_plan, NONE) for item in project.factions], np.int64)
        self.watched_by = np.array([[item in plan.detectors for plan in self.plans] for item in self.detectors], bool)
        """(detectors, plans): whether the plan lists the detector."""

    def of_slots(self, world: World) -> Array:
        """(slots,): each slot's plan, or NONE."""
        plans = np.where(world.exists, self._of_archetypes[world.archetype], NONE)
        factions = world.codebook.factions
        of_factions = self._of_factions[None].repeat(world.codebook.run_count, axis=0).ravel()
        plans[factions] = np.where(world.diplomacy.takes_part[factions], of_factions, NONE)
        return plans

    def _prepared(self, pool: Path) -> list[Prepared[Any]]:
        members = enumerate(get(self._compiler.project, pool))
        return [self._compiler.prepare((*pool, place), part) for place, part in members]

    def _phase(self, path: Path, handler: Handler, first: int) -> CompiledPhase:
        """First is the index of the handler's first phase."""
        numbers: dict[str | None, int] = {phase.id: first + place for place, phase in enumerate(handler.phases)}

        def actions(name: str) -> tuple[PhaseAction, ...]:
            return tuple(
                PhaseAction(
                    prepared=item,
                    effects=self._compiler.effects((*path, name, place)),
                    leads_to=numbers.get(vars(item.part).get("phase"), NONE),
                )
                for place, item in enumerate(self._prepared((*path, name)))
            )

        place = int(path[-1])
        return CompiledPhase(
            index=first + place,
            part=handler.phases[place],
            handler=handler,
            records=tuple(self._prepared((*path, "records"))),
            effects=self._compiler.effects(path),
            routines=actions("routines"),
            transitions=actions("transitions"),
        )
