"""What acts from above the agents: emergency plans, and factions answering requests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array
from model.decision.formulas import Prepared
from model.emergency.phases import Emergencies
from model.formula import tree as t
from model.formula.frame import Frame
from model.schema.effects import Effect
from model.schema.emergencies import Record
from model.simulation.acting.effects import EffectBatch
from model.simulation.tick import Tick
from model.world.diplomacy import ACCEPTED, EXPIRED, PENDING, REFUSED


@dataclass(frozen=True)
class _WorldPlanHost:
    """The `PlanHost` of a simulation: it carries out what plans ask for in the simulated world."""

    tick: Tick

    def frames(self, owners: Array) -> list[tuple[Frame, Array]]:
        return self.tick.frames_of(owners)

    def apply(self, effects: Sequence[Prepared[Effect]], owners: Array, targets: Array | None = None) -> None:
        """One by one, so that each effect sees what those before it did."""
        observer = self.tick.observer
        for effect in effects:
            batch = EffectBatch(self.tick)
            batch.add([effect], owners, owners if targets is None else targets, on_beliefs=True)
            if observer:
                observer.before_plan_effect(effect, batch.applications)
            batch.apply()
            if observer:
                observer.after_plan_change()

    def record(self, record: Prepared[Record], owners: Array) -> None:
        observer = self.tick.observer
        if observer:
            observer.before_plan_record(record, owners)
        self._write(record, owners)
        if observer:
            observer.after_plan_change()

    def _write(self, record: Prepared[Record], owners: Array) -> None:
        world = self.tick.world
        codebook = self.tick.setup.codebook
        field = codebook.field_index[record.part.property]
        kind = codebook.field_types[field]
        condition = record.formulas.get("condition")
        for frame, _members in self.frames(owners):
            holders = world.owners(field, frame.agents)
            values = record.formulas["value"].over(frame)
            if kind in (t.ENTITY, t.FACTION, t.ROUTE):
                values = np.fmax(values, NONE)
            wanted = np.broadcast_to(condition.holds(frame) if condition else True, holders.shape)
            possible = (holders != NONE) & (~np.isnan(values) | (kind == t.POINT))
            world.values[field, holders[wanted & possible]] = values[wanted & possible]
            skipped = wanted & ~possible
            if skipped.any():
                has_none = world.in_runs_of(frame.agents[holders == NONE])[frame.agents]
                self._warn(field, frame.agents[skipped & has_none], "the plan's owner has no such property")
                self._warn(field, frame.agents[skipped & ~has_none], "its value is unknown")
        if kind == t.NUMBER:
            world.hold_in_range(field)
        self.tick.refresh(owners)

    def _warn(self, field: int, owners: Array, cause: str) -> None:
        message = f"A phase did not record '{self.tick.setup.codebook.properties[field].label()}', because {cause}."
        self.tick.journal.warn_once(message, owners, message, is_personal=False)


def run_emergencies(tick: Tick) -> None:
    if not tick.setup.plans.plans:
        return
    host = _WorldPlanHost(tick)
    tick.readings = Emergencies(tick.setup.plans, tick.state.detector_state, tick.world, tick.decisions, host).run()


def answer_requests(tick: Tick) -> None:
    diplomacy = tick.world.diplomacy
    ticks = tick.setup.playbook.ticks
    is_pending = diplomacy.answers == PENDING
    if not np.count_nonzero(is_pending):
        return
    for index, asker, side in np.argwhere(is_pending).tolist():
        asked = int(tick.world.worlds_of(asker)) + side
        request, effects = tick.setup.requests[index]
        waited = tick.number - diplomacy.asked_at[index, asker, side]
        parties = (np.array([asked]), np.array([asker]))
        answer = PENDING
        if waited >= ticks(request.part.answer_after) and not diplomacy.resigned[[asker, asked]].any():
            frame = tick.decisions.frame(next(tick.views_of(parties[0]))[0], *parties)
            if request.formulas["refuse_when"].holds(frame).all():
                answer = REFUSED
            elif request.formulas["accept_when"].holds(frame).all():
                answer = ACCEPTED
        if answer == PENDING and waited >= ticks(request.part.expires_after):
            answer = EXPIRED
        if answer != PENDING:
            diplomacy.answers[index, asker, side] = answer
            details = {"request": request.part.id, "asker": tick.journal.id_of(asker), "answer": t.ANSWERS[answer]}
            tick.journal.add("answered", asked, **details)
        if answer == ACCEPTED:
            _WorldPlanHost(tick).apply(effects, *parties)
