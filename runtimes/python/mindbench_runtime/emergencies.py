"""What acts from above the agents: requests between factions, detectors, and handlers going from phase to phase.

Owners go through each stage together, so that what one does is seen by the others exactly as in the workbench.
"""

from collections.abc import Callable

from . import detectors
from .effects import Effect, evaluate
from .frame import Frame
from .memory import know_self
from .names import ANSWERS, NEVER, NONE
from .parts import Detector, EffectPlan, Formula, Handler, Phase, Record, Transition
from .state import FACTIONS, OWN, RESIGNED, Event, State, Subject
from .timing import latest_beat, snapped

PENDING, ACCEPTED, REFUSED, EXPIRED = range(1, 5)
Owners = list[Subject]


def _grouped(owners: Owners, label: Callable[[Subject], int]) -> list[tuple[int, Owners]]:
    return [(each, [owner for owner in owners if label(owner) == each]) for each in sorted(set(map(label, owners)))]


class Emergencies:
    """One tick's work on requests, detectors and phases. An owner is a faction or an agent that runs a plan."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._config = state.config
        self._entered: set[tuple[int, int]] = set()

    def answer_requests(self) -> None:
        state = self._state
        for key in sorted(key for key, answer in state.answers.items() if answer == PENDING):
            request = self._config.requests[key[0]]
            asker = state.subjects[key[1]]
            asked = state.subjects[key[2]]
            waited = state.tick - state.asked_at[key]
            answer = PENDING
            if waited >= state.ticks(request.answer_after) and RESIGNED not in (asker.phases[OWN], asked.phases[OWN]):
                frame = Frame(state, asked, asker.index)
                if request.refuse_when.run(frame) == 1:
                    answer = REFUSED
                elif request.accept_when.run(frame) == 1:
                    answer = ACCEPTED
            if answer == PENDING and waited >= state.ticks(request.expires_after):
                answer = EXPIRED
            if answer != PENDING:
                state.answers[key] = float(answer)
                state.events.append(Event("answered", asked.id, request.id, asker.id, ANSWERS[answer]))
            if answer == ACCEPTED:
                self._apply(request.effects, [asked], asker)

    def run(self) -> None:
        state = self._state
        owners = [
            each
            for each in state.minds
            if each.plan != NONE and each.exists and (each.archetype or each.takes_part) and RESIGNED not in each.phases
        ]
        # Sleeping detectors are read too, so that their gauges go on.
        state.gauges = {
            (owner.id, detector.id): detectors.read(Frame(state, owner), detector)
            for owner in owners
            for detector in dict.fromkeys(self._config.plans[owner.plan][0])
        }
        for plan, members in _grouped(owners, lambda owner: owner.plan):
            for detector in self._config.plans[plan][0]:
                self._raise_alarm(detector, self._config.plans[plan][1], members)
        active = [owner for owner in owners if owner.phases[OWN] >= 0]
        for phase, members in _grouped(active, lambda owner: owner.phases[OWN]):
            for routine in self._config.phases[phase].routines:
                due = [owner for owner in members if owner.exists and self._is_due(routine.every, owner)]
                self._apply(routine.effects, due)
        while active:
            active = self._take_transitions(active)
        for subject in state.minds:
            faction = None if subject.faction == NONE else state.subjects[subject.faction]
            subject.phases[FACTIONS] = faction.phases[OWN] if faction else NONE
            subject.phases_started[FACTIONS] = faction.phases_started[OWN] if faction else NEVER
            subject.alarmed[FACTIONS] = faction.alarmed[OWN] if faction else False

    def _value(self, formula: Formula | None, owner: Subject, if_empty: float) -> float:
        return float(formula.run(Frame(self._state, owner))) if formula else if_empty

    def _is_due(self, every: Formula, owner: Subject) -> bool:
        spent = self._spent(owner)
        beat = latest_beat(spent, max(1, self._state.length(self._value(every, owner, 0.0))))
        return beat > 0 and snapped(spent - beat) < 1

    def _spent(self, owner: Subject) -> float:
        """In ticks, since the moment at which the phase was due to begin."""
        return self._state.tick - owner.phases_started[OWN] + owner.phase_lag

    def _hand_over(self, effects: list[Effect]) -> None:
        if not effects:
            return
        (self._state.actor or self._state.game).apply(effects)
        for subject in self._state.minds:
            know_self(self._state, subject)

    def _kept(self, owners: Owners) -> Owners:
        """The game may discard an owner as it applies an effect, and give its index to a newcomer."""
        return [owner for owner in owners if self._state.by_id.get(owner.id) is owner]

    def _apply(self, plans: list[EffectPlan], owners: Owners, target: Subject | None = None) -> None:
        """One by one, so that each effect sees what those before it did."""
        for plan in plans:
            owners = self._kept(owners)
            self._hand_over(
                [e for owner in owners for e in evaluate(self._state, plan, owner, (target or owner).index)]
            )

    def _record(self, record: Record, owners: Owners) -> None:
        state = self._state
        field = self._config.names.fields[record.field]
        effects = []
        for owner in self._kept(owners):
            itself = owner.index if owner.archetype else NONE
            holder = state.id_of({"world": 0, "faction": owner.faction, "entity": itself}[field.owner])
            cell = record.value.run(Frame(state, owner))
            is_possible = cell == cell or field.type in ("point", "entity", "faction", "route")
            if holder and is_possible and self._value(record.condition, owner, 1.0) == 1:
                effects.append(
                    Effect("set", owner.id, holder, {"value": state.decode(field.type, cell)}, record.settings)
                )
        self._hand_over(effects)

    def _raise_alarm(self, detector: Detector, handlers: list[Handler], owners: Owners) -> None:
        state = self._state
        firing = [
            owner
            for owner in owners
            if owner.exists
            and not owner.alarmed[OWN]
            and state.tick - owner.calm_since >= state.ticks(detector.cooldown)
            and detectors.fires(detector, state.gauges[owner.id, detector.id])
        ]
        for handler in handlers:
            choosing = [owner for owner in self._kept(firing) if self._value(handler.chosen_when, owner, 1.0) == 1]
            firing = [owner for owner in firing if owner not in choosing]
            for owner in choosing:
                owner.alarmed[OWN] = True
                owner.phase_lag = 0.0
                state.events.append(Event("emergency", owner.id, detector.id, None, handler.id))
                # A new emergency must not mistake the answers and gifts of an earlier one for its own.
                state.answers = {k: a for k, a in state.answers.items() if k[1] != owner.index or a == PENDING}
                state.tribute = {pair: given for pair, given in state.tribute.items() if pair[1] != owner.index}
            self._enter(handler.phases[0], choosing)

    def _enter(self, index: int, owners: Owners) -> None:
        phase = self._config.phases[index]
        for owner in self._kept(owners):
            self._entered.add((index, owner.index))
            self._set_phase(owner, index)
            self._state.events.append(Event("phase", owner.id, self._config.phase_ids[index]))
        for record in phase.records:
            self._record(record, owners)
        self._apply(phase.effects, owners)
        for routine in phase.routines:
            if routine.on_entry:
                self._apply(routine.effects, owners)
        if phase.counts_as_normal:
            for owner in owners:
                self._recover(phase, owner)

    def _set_phase(self, owner: Subject, phase: int) -> None:
        owner.phases[OWN] = phase
        owner.phases_started[OWN] = self._state.tick
        for subject in self._state.minds:
            subject.awake |= owner.index in (subject.index, subject.faction)

    def _recover(self, phase: Phase, owner: Subject) -> None:
        if owner.alarmed[OWN]:
            owner.alarmed[OWN] = False
            owner.calm_since = self._state.tick
            owner.forget_detectors()
            self._state.events.append(Event("recovered", owner.id, phase.handler))

    def _leaves_by(self, transition: Transition, owner: Subject) -> bool:
        """If it does, its lag is that with which the next phase begins."""
        lag = snapped(self._spent(owner) - self._state.length(self._value(transition.after, owner, 0.0)))
        if lag < 0 or self._value(transition.condition, owner, 1) != 1:
            return False
        # One that was held up by its condition is not late.
        owner.phase_lag = lag if lag < 1 else 0.0
        return True

    def _take_transitions(self, owners: Owners) -> Owners:
        """Returns those who have entered another phase, whose transitions are then open at once."""
        moved = []
        # One that the game has taken out since is in no phase.
        active = [owner for owner in owners if owner.phases[OWN] >= 0]
        for index, waiting in _grouped(active, lambda owner: owner.phases[OWN]):
            phase = self._config.phases[index]
            for transition in phase.transitions:
                leaving = [owner for owner in self._kept(waiting) if self._leaves_by(transition, owner)]
                waiting = [owner for owner in waiting if owner not in leaving]
                # Nobody enters a phase twice on one tick, so a loop of instant transitions goes round once a tick.
                leaving = [owner for owner in leaving if (transition.phase, owner.index) not in self._entered]
                self._apply(transition.effects, leaving)
                if transition.leads_to == "phase":
                    self._enter(transition.phase, leaving)
                    moved += leaving
                else:
                    self._finish(phase, leaving, resigns=transition.leads_to == "resigned")
        return sorted(moved, key=lambda owner: owner.index)

    def _finish(self, phase: Phase, owners: Owners, resigns: bool) -> None:
        for owner in self._kept(owners):
            if resigns:
                owner.alarmed[OWN] = False
                self._state.events.append(Event("resigned", owner.id, phase.handler))
            self._recover(phase, owner)
            self._set_phase(owner, RESIGNED if resigns else NONE)
