"""Reading each emergency plan's status out of a simulation."""

import math

import numpy as np

from model.arrays import NONE
from model.decision.mind import OWN
from model.decision.playbook import HAS_RESIGNED
from model.emergency.detectors import DetectorReading
from model.records.plans import Gauge, GaugeState, PlanStanding, PlanStatus
from model.schema.emergencies import Handler
from model.simulation.engine import Simulation


def plan_owners(simulation: Simulation) -> list[int]:
    return np.flatnonzero(simulation.setup.plans.of_slots(simulation.state.world) != NONE).tolist()


def plan_statuses(simulation: Simulation, owners: list[int]) -> list[PlanStatus]:
    plans = simulation.setup.plans.of_slots(simulation.state.world)
    return [_status(simulation, owner, int(plans[owner])) for owner in owners if plans[owner] != NONE]


def _status(simulation: Simulation, owner: int, plan: int) -> PlanStatus:
    setup = simulation.setup
    state = simulation.state
    number = int(state.mind.phase[OWN, owner])
    phase = setup.plans.phases[number] if number >= 0 else None
    standing: PlanStanding = "emergency" if state.mind.alarmed[OWN, owner] else "normal"
    return PlanStatus(
        owner=state.world.ids[owner],
        owner_name=state.world.names[owner],
        plan=setup.project.emergency_plans[plan].id,
        standing="resigned" if number == HAS_RESIGNED else standing,
        reason=state.detector_state.reasons.get((owner, state.world.ids[owner])),
        handler=phase.handler.id if phase else None,
        phase=phase.part.id if phase else None,
        phase_seconds=setup.time_of(state.tick - int(state.mind.phase_started[OWN, owner])) if phase else None,
        gauges=[gauge for reading in simulation.tick.readings for gauge in _gauges(simulation, reading, owner)],
        variables=_recorded(simulation, owner, phase.handler) if phase else {},
    )


def _recorded(simulation: Simulation, owner: int, handler: Handler) -> dict[str, object]:
    world = simulation.state.world
    codebook = simulation.setup.codebook
    variables = {}
    for name in (record.property for phase in handler.phases for record in phase.records):
        field = codebook.field_index[name]
        holder = int(world.owners(field, np.array([owner]))[0])
        variables[name] = None if holder == NONE else codebook.decode(field, world.values[field, holder], world.ids)
    return variables


def _gauges(simulation: Simulation, reading: DetectorReading, owner: int) -> list[Gauge]:
    column = reading.owners == owner
    if not column.any():
        return []
    kind = reading.detector.kind
    values = reading.values[:, column]
    peaks = reading.peaks[:, column]
    rows = zip(kind.gauge_names(), values, peaks, kind.thresholds(peaks), kind.tripped(values, peaks), strict=True)
    return [
        Gauge(
            detector=reading.detector.part.id,
            name=name,
            value=_finite(value[0]),
            peak=_finite(peak[0]) if kind.fires_when_low else None,
            threshold=_finite(line[0]),
            tripped=bool(trips[0]),
            state=_detector_state(simulation, reading, owner),
        )
        for name, value, peak, line, trips in rows
    ]


def _detector_state(simulation: Simulation, reading: DetectorReading, owner: int) -> GaugeState:
    mind = simulation.state.mind
    if mind.alarmed[OWN, owner]:
        return "asleep"
    cooldown = simulation.setup.playbook.ticks(reading.detector.part.cooldown)
    return "cooling down" if simulation.state.tick - mind.calm_since[owner] < cooldown else "watching"


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
