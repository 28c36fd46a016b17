"""What the workbench's minds came up with, in the form that a runtime's results are compared in."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from model.arrays import NONE, Array
from model.decision.cycles import CycleResult
from model.decision.formulas import EffectApplication, Prepared
from model.decision.mind import OWN
from model.decision.playbook import CYCLES, HAS_RESIGNED
from model.decision.scoring import BehaviorScores
from model.formula import tree as t
from model.schema.effects import Effect
from model.schema.emergencies import Record
from model.simulation.tick import Tick
from model.wording.speech import filled_in

_OUTCOMES = ("pending", "completed", "interrupted", "failed")


def finite(number: float) -> float | None:
    return float(number) if np.isfinite(number) else None


def scores_of(tick: Tick, result: CycleResult, with_inputs: bool) -> Iterator[list[Any]]:
    """Agent, cycle and behavior, then each context's target, score, eligibility and perhaps raw inputs."""
    first_tries: dict[int, BehaviorScores] = {
        each.scores.behavior.index: each.scores for each in reversed(result.tandems)
    }
    for scores in (*first_tries.values(), *result.solos, *result.managed):
        shape = scores.is_context.shape
        id_of = tick.journal.target_id
        eligible = np.broadcast_to(scores.eligible(), shape)
        inputs = [np.broadcast_to(reading.raw, shape) for reading in scores.readings]
        for row, agent in enumerate(result.agents.tolist()):
            contexts = [
                [id_of(scores.targets[row, at]), finite(scores.score[row, at]), bool(eligible[row, at])]
                + ([[finite(raw[row, at]) for raw in inputs]] if with_inputs else [])
                for at in np.flatnonzero(scores.is_context[row]).tolist()
            ]
            yield [id_of(agent), CYCLES[result.cycle], scores.behavior.part.id, contexts]


def events_of(tick: Tick) -> Iterator[list[Any]]:
    """All but the starts, which leave no trace of their own."""
    for event in tick.journal.events:
        said = event.details.get
        rest = {
            "fired": [said("behavior"), said("target"), said("cycle")],
            "stalled": [None, None, None],
            "emergency": [said("detector"), None, said("handler")],
            "phase": [f"{said('handler')}.{said('phase')}", None, None],
            "recovered": [said("handler"), None, None],
            "resigned": [said("handler"), None, None],
            "answered": [said("request"), said("asker"), said("answer")],
        }.get(event.kind)
        if rest:
            yield [event.kind, event.entity, *rest]
    for ending in tick.decisions.endings:
        for agent, target in zip(ending.agents.tolist(), ending.targets.tolist(), strict=True):
            name = ending.behavior.part.id
            outcome = _OUTCOMES[ending.outcome]
            yield ["stopped", tick.world.ids[agent], name, tick.journal.id_of(target), outcome]


def minds_of(tick: Tick) -> dict[str, Any]:
    """For each faction and agent: what runs on which target, the keys held, and the phase."""
    project = tick.setup.project
    mind = tick.mind
    ids = tick.world.ids
    phases = dict(enumerate(f"{handler.id}.{phase.id}" for handler in project.handlers for phase in handler.phases))
    return {
        ids[owner]: [
            {
                project.behaviors[at].id: tick.journal.target_id(mind.target[at, owner])
                for at in np.flatnonzero(mind.running[:, owner])
            },
            [key.id for at, key in enumerate(project.keys) if mind.holds(at, owner, tick.number)],
            {**phases, NONE: None, HAS_RESIGNED: "resigned"}[int(mind.phase[OWN, owner])],
        ]
        for owner in (*tick.setup.codebook.factions.tolist(), *tick.world.agents.tolist())
    }


def gauges_of(tick: Tick) -> dict[str, Any]:
    return {
        f"{tick.world.ids[owner]} {reading.detector.part.id}": [
            [finite(value), finite(peak)]
            for value, peak in zip(reading.values[:, at], reading.peaks[:, at], strict=True)
        ]
        for reading in tick.readings
        for at, owner in enumerate(reading.owners.tolist())
    }


def decoded(tick: Tick, kind: str, cell: Array) -> Any:
    return tick.setup.codebook.decode_as(kind, complex(cell), tick.world.ids)


def effects_of(tick: Tick, prepared: Prepared[Effect], applications: Sequence[EffectApplication]) -> list[list[Any]]:
    """Kind, actor, recipient and operands, in entity order."""
    ids = tick.world.ids
    found = []
    for application in applications:
        for at, pair in enumerate(zip(application.actors.tolist(), application.recipients.tolist(), strict=True)):
            operands = {}
            for name, cells in application.operands.items():
                if name == "text" and application.text:
                    operands[name] = filled_in(application.text.node, cells[at], tick.world)
                else:
                    operands[name] = decoded(tick, prepared.formulas[name].node.type, cells[at])
            found.append((pair, operands))
    found.sort(key=lambda each: each[0])
    return [[prepared.part.kind, ids[actor], ids[recipient], operands] for (actor, recipient), operands in found]


def record_as_effects(tick: Tick, record: Prepared[Record], owners: Array) -> list[list[Any]]:
    """What a phase is about to record, as the effects that a runtime hands to the game for it."""
    world = tick.world
    codebook = tick.setup.codebook
    field = codebook.field_index[record.part.property]
    kind = codebook.field_types[field]
    condition = record.formulas.get("condition")
    found = []
    for owner in owners.tolist():
        ((frame, _members),) = tick.frames_of(np.array([owner]))
        holder = world.owners(field, frame.agents)[0]
        cell = record.formulas["value"].over(frame)[0]
        is_possible = holder != NONE and (kind in (t.POINT, t.ENTITY, t.FACTION, t.ROUTE) or not np.isnan(cell))
        if is_possible and (not condition or condition.holds(frame).all()):
            found.append(["set", world.ids[owner], world.ids[holder], {"value": decoded(tick, kind, cell)}])
    return found
