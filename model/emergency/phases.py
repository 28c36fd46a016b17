"""The emergency stage of a tick: detectors start handlers, and handlers move from phase to phase."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from model.arrays import NEVER, NONE, Array, groups, where_true
from model.decision.decision_pass import DecisionPass
from model.decision.formulas import Formula, Prepared
from model.decision.mind import FACTIONS, OWN
from model.decision.playbook import HAS_RESIGNED
from model.decision.timing import in_ticks, latest_beat, snapped
from model.emergency.detectors import DetectorReading, read
from model.emergency.plans import CompiledPhase, CompiledPlan, PhaseAction, Plans
from model.emergency.sampling import DetectorState
from model.formula.frame import Frame
from model.schema.detectors import Detector
from model.schema.effects import Effect
from model.schema.emergencies import Record
from model.world.entities import World


class PlanHost(Protocol):
    """How plans see and change the world. Both go by what each owner knows."""

    def frames(self, owners: Array) -> list[tuple[Frame, Array]]: ...
    def apply(self, effects: Sequence[Prepared[Effect]], owners: Array) -> None: ...
    def record(self, record: Prepared[Record], owners: Array) -> None: ...


class Emergencies:
    """The emergency stage of one tick: `run` reads detectors, starts handlers, runs routines and follows transitions.

    An owner is a faction or an agent that has a plan. Its methods take `owners` as slots, of shape (owners,).
    """

    def __init__(
        self, plans: Plans, detector_state: DetectorState, world: World, decisions: DecisionPass, host: PlanHost
    ) -> None:
        self._plans = plans
        self._detector_state = detector_state
        self._world = world
        self._decisions = decisions
        self._host = host
        self._mind = decisions.mind
        self._journal = decisions.journal
        self._tick = decisions.tick
        self._entered: dict[int, Array] = {}
        """For each phase, who has entered it on this tick."""

    def run(self) -> list[DetectorReading]:
        plans = self._plans.of_slots(self._world)
        owners = where_true((plans != NONE) & (self._mind.phase != HAS_RESIGNED).all(axis=0))
        readings = self._read(owners, plans[owners])
        for plan, members in groups(plans[owners]):
            self._raise_alarms(self._plans.plans[plan], owners[members], readings)
        active = owners[self._mind.phase[OWN, owners] >= 0]
        for phase, members in groups(self._mind.phase[OWN, active]):
            self._run_routines(self._plans.phases[phase], active[members])
        while len(active):
            active = self._take_transitions(active)
        self._tell_members()
        return list(readings.values())

    def _read(self, owners: Array, plans: Array) -> dict[int, DetectorReading]:
        """Sleeping detectors are read too, so that their gauges go on."""
        readings = {}
        frames = dict[bytes, list[tuple[Frame, Array]]]()
        for detector in self._plans.detectors:
            some = owners[self._plans.watched_by[detector.index, plans]]
            if not len(some):
                continue
            key = some.tobytes()
            if key not in frames:
                frames[key] = self._host.frames(some)
            readings[detector.index] = read(self._decisions, self._detector_state, detector, some, frames[key])
        self._detector_state.marks = {
            key: marks for key, marks in self._detector_state.marks.items() if key[0] in readings
        }
        return readings

    def _values(self, formula: Formula | None, owners: Array, if_empty: float) -> Array:
        values = np.full(len(owners), if_empty)
        if formula is None or not len(owners):
            return values
        for frame, members in self._host.frames(owners):
            values[members] = formula.over(frame)
        return values

    def _raise_alarms(self, plan: CompiledPlan, owners: Array, readings: dict[int, DetectorReading]) -> None:
        for detector in plan.detectors:
            reading = readings[detector.index]
            calm_for = self._tick - self._mind.calm_since[owners]
            is_awake = ~self._mind.alarmed[OWN, owners] & (
                calm_for >= self._decisions.playbook.ticks(detector.part.cooldown)
            )
            firing = owners[is_awake & reading.fires(self._world.runs)[reading.owners.searchsorted(owners)]]
            if len(firing):
                for handler in plan.handlers:
                    chooses = self._values(handler.chosen_when, firing, 1.0) == 1
                    self._begin(handler.first_phase, firing[chooses], reading)
                    firing = firing[~chooses]
            if len(firing):
                self._warn_of_no_handler(detector.part, firing)

    def _warn_of_no_handler(self, detector: Detector, owners: Array) -> None:
        topic = f"no handler {detector.id}"
        for owner in self._journal.unwarned(topic, owners):
            name = self._world.names[owner]
            message = f"The detector '{detector.label()}' fired, but {name} has no handler whose condition holds."
            self._journal.warn_once(topic, np.array([owner]), message)

    def _begin(self, phase: CompiledPhase, owners: Array, reading: DetectorReading) -> None:
        detector = reading.detector.part
        for owner, column in zip(owners.tolist(), reading.owners.searchsorted(owners).tolist(), strict=True):
            why = reading.detector.kind.reason(reading.values[:, column].tolist(), reading.peaks[:, column].tolist())
            self._detector_state.reasons[owner, self._world.ids[owner]] = f"{detector.label()}: {why}"
            self._journal.add("emergency", owner, detector=detector.id, handler=phase.handler.id, reason=why)
            if owner < self._world.codebook.first_entity:
                self._world.diplomacy.start_afresh(owner)
        self._mind.alarmed[OWN, owners] = True
        self._mind.phase_lag[owners] = 0
        self._enter(phase, owners, "")

    def _enter(self, phase: CompiledPhase, owners: Array, transition: str) -> None:
        if not len(owners):
            return
        self._entered[phase.index] = np.concatenate([self._entered.get(phase.index, owners[:0]), owners])
        self._set_phase(owners, phase.index)
        for owner in owners.tolist():
            self._journal.add("phase", owner, handler=phase.handler.id, phase=phase.part.id, transition=transition)
        for record in phase.records:
            self._host.record(record, owners)
        self._host.apply(phase.effects, owners)
        for routine in phase.routines:
            if routine.prepared.part.on_entry:
                self._host.apply(routine.effects, owners)
        if phase.part.counts_as_normal:
            self._recover(phase, owners)

    def _set_phase(self, owners: Array, phase: int) -> None:
        self._mind.phase[OWN, owners] = phase
        self._mind.phase_started[OWN, owners] = self._tick
        self._mind.awake[owners] = True
        self._mind.awake[np.isin(self._world.faction, owners)] = True

    def _recover(self, phase: CompiledPhase, owners: Array) -> None:
        owners = owners[self._mind.alarmed[OWN, owners]]
        self._mind.alarmed[OWN, owners] = False
        self._mind.calm_since[owners] = self._tick
        self._detector_state.forget(owners)
        for owner in owners.tolist():
            del self._detector_state.reasons[owner, self._world.ids[owner]]
            self._journal.add("recovered", owner, handler=phase.handler.id)

    def _lengths(self, formula: Formula | None, owners: Array) -> Array:
        return in_ticks(self._values(formula, owners, 0.0), self._decisions.playbook.tick_length)

    def _spent(self, owners: Array) -> Array:
        """In ticks, since the moment at which the phase was due to begin."""
        return np.asarray(self._tick - self._mind.phase_started[OWN, owners] + self._mind.phase_lag[owners])

    def _run_routines(self, phase: CompiledPhase, owners: Array) -> None:
        spent = self._spent(owners)
        for routine in phase.routines:
            beats = latest_beat(spent, np.maximum(self._lengths(routine.prepared.formulas["every"], owners), 1))
            self._host.apply(routine.effects, owners[(beats > 0) & (snapped(spent - beats) < 1)])

    def _take_transitions(self, owners: Array) -> Array:
        """Returns those who have entered another phase, whose transitions are then open at once."""
        moved = [owners[:0]]
        for index, members in list(groups(self._mind.phase[OWN, owners])):
            phase = self._plans.phases[index]
            waiting = owners[members]
            for transition in phase.transitions:
                formulas = transition.prepared.formulas
                lags = snapped(self._spent(waiting) - self._lengths(formulas.get("after"), waiting))
                is_open = lags >= 0
                is_open[is_open] = self._values(formulas.get("condition"), waiting[is_open], 1.0) == 1
                if is_open.any():
                    # One that was held up by its condition is not late.
                    self._mind.phase_lag[waiting[is_open]] = np.where(lags < 1, lags, 0)[is_open]
                    moved.append(self._follow(phase, transition, waiting[is_open]))
                    waiting = waiting[~is_open]
        return np.sort(np.concatenate(moved))

    def _follow(self, phase: CompiledPhase, transition: PhaseAction, owners: Array) -> Array:
        part = transition.prepared.part
        if part.leads_to == "phase":
            owners = self._not_looping(phase, transition, owners)
        self._host.apply(transition.effects, owners)
        if part.leads_to == "phase":
            self._enter(self._plans.phases[transition.leads_to], owners, part.name)
            return owners
        if part.leads_to == "resigned":
            self._resign(phase, owners, part.name)
        else:
            self._recover(phase, owners)
            self._set_phase(owners, NONE)
            if phase.part.counts_as_normal:
                for owner in owners.tolist():
                    self._journal.add("settled", owner, handler=phase.handler.id)
        return owners[:0]

    def _not_looping(self, phase: CompiledPhase, transition: PhaseAction, owners: Array) -> Array:
        """Nobody enters a phase twice on one tick, so a loop of instant transitions goes round once a tick."""
        loops = np.isin(owners, self._entered.get(transition.leads_to, ()))
        if loops.any():
            message = (
                f"The handler '{phase.handler.label()}' went round a loop of instant transitions, "
                f"and was held in '{phase.part.label()}' until the next tick."
            )
            self._journal.warn_once(f"loop {phase.handler.id}", owners[loops], message)
        return np.asarray(owners[~loops])

    def _resign(self, phase: CompiledPhase, owners: Array, transition: str) -> None:
        self._set_phase(owners, HAS_RESIGNED)
        self._mind.alarmed[OWN, owners] = False
        self._world.diplomacy.resigned[owners[owners < self._world.codebook.first_entity]] = True
        for owner in owners.tolist():
            self._journal.add("resigned", owner, handler=phase.handler.id, transition=transition)

    def _tell_members(self) -> None:
        mind = self._mind
        factions = self._world.faction
        for column, blank in ((mind.phase, NONE), (mind.phase_started, NEVER), (mind.alarmed, False)):
            column[FACTIONS] = np.where(factions == NONE, blank, column[OWN, factions])
