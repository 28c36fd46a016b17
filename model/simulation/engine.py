"""The tick. A run is a pure function of project, scenario, seed and interventions."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np

from model.arrays import NONE, Array
from model.decision.cycles import CycleResult, decide
from model.decision.formulas import Formula
from model.formula import tree as t
from model.knowledge import sharing
from model.knowledge.forgetting import forget_expired
from model.knowledge.senses import sense
from model.knowledge.starting import plant_starting_knowledge
from model.knowledge.tile_sight import note_ground_in_view
from model.simulation import interventions
from model.simulation.acting.changing import tell_changes, tell_last_changes
from model.simulation.acting.effects import EffectBatch
from model.simulation.acting.killers import trace_blows
from model.simulation.acting.lifecycle import remove_destroyed
from model.simulation.acting.stage import act
from model.simulation.interventions import Revision, Script
from model.simulation.outcomes import new_endings, note_sides
from model.simulation.plan_host import answer_requests, run_emergencies
from model.simulation.revisions import carry_over
from model.simulation.setup import Setup, State
from model.simulation.tick import EffectObserver, Tick
from model.world.events import Event
from model.world.populate import first_members, populate


class EngineObserver(EffectObserver, Protocol):
    """The stages of a tick, in order, along with all that is told within them. `TickObserver` implements it."""

    def tick_starts(self, simulation: "Simulation") -> None:
        """Nothing has happened on this tick yet."""

    def after_sensing(self, simulation: "Simulation") -> None:
        """Timed events have fired, the senses have been used, and messages have arrived."""

    def after_forgetting(self, simulation: "Simulation") -> None:
        """The memories are ready for plans and decisions."""

    def cycle_decided(self, result: CycleResult) -> None:
        """One block of agents has been through one cycle."""

    def after_deciding(self, simulation: "Simulation") -> None:
        """The simulation is in mid-tick."""

    def tick_ends(self, simulation: "Simulation", events: list[Event]) -> None:
        """With all the tick's events. The clock has not yet moved on."""


class Simulation:
    """One run of a scenario: a `Setup`, which stays the same, and a `State`, which each tick changes.

    Given several seeds it is as many runs, which know nothing of each other and go just as each would alone.

    It rests either between ticks, or in mid-tick: after `think` has made the decisions and before `act` carries them
    out. In mid-tick the world and the memories are just as the decisions saw them, which is what is shown.
    """

    def __init__(
        self,
        setup: Setup,
        checkpoint: State | None = None,
        script: Script = (),
        observer: EngineObserver | None = None,
    ) -> None:
        """The setup is the one that the run began with."""
        self.observer = observer
        """One that is set in mid-tick hears only the end of that tick, and all of each later one."""
        self.state = checkpoint.copy() if checkpoint else State(setup)
        earlier = (
            each.setup for tick, each in reversed(script) if tick < self.state.tick and isinstance(each, Revision)
        )
        setup = next(earlier, setup)
        self.setup = setup
        self.script = script
        self.state.world.codebook = setup.codebook
        if checkpoint is None:
            self.state.groups = populate(self.state.world, setup.scenario_index, setup.seeds, setup.landscape)
            self.state.mind.reset(np.arange(len(self.state.world)), len(self.state.world))
        self.tick = Tick(setup, self.state, observer)
        self.mind_before = self.state.mind
        """In mid-tick, the mind as it was before the decisions, from which they can be made again."""
        self.is_inspected = True
        """If not, `mind_before` is not kept."""

    def step(self) -> list[Event]:
        self.think()
        return self.act()

    @np.errstate(all="ignore")
    def think(self) -> None:
        """The first half of a tick: sense, forget, run the plans, decide, and see whether an outcome holds."""
        observer = self.observer
        if self.tick.observer is not observer:
            self.tick = Tick(self.setup, self.state, observer)
        if observer:
            observer.tick_starts(self)
        if self.state.tick == 0:
            plant_starting_knowledge(self.tick.knowledge, self.setup.scenario, self.state.groups)
        self._intervene()
        tick = self.tick
        _apply_timed_events(tick)
        tick.world.note_members()
        _apply_drift(tick)
        sense(tick.knowledge, self.setup.scenario.visibility)
        if self.setup.notes_ground_in_view:
            note_ground_in_view(tick.knowledge, self.setup.scenario.visibility)
        tick.has_sensed = True
        sharing.deliver(tick.knowledge)
        tick.refresh()
        if observer:
            observer.after_sensing(self)
        formulas = {kind: partial(_should_forget, tick, formula) for kind, formula in self.setup.forget_when.items()}
        forget_expired(tick.knowledge, formulas)
        if observer:
            observer.after_forgetting(self)
        answer_requests(tick)
        run_emergencies(tick)
        if self.is_inspected:
            self.mind_before = tick.mind.copy()
        decide(tick.decisions, tick.world.agents, observer.cycle_decided if observer else None)
        tick.decisions.has_decided = True
        self._judge()
        if observer:
            observer.after_deciding(self)

    def _judge(self) -> None:
        """In mid-tick, so that a run ends on the very state that is shown, measured and checked."""
        state = self.state
        note_sides(self.setup, state)
        endings = new_endings(self.tick)
        if not endings:
            return
        state.endings |= endings
        codebook = self.setup.codebook
        tell_last_changes(self.tick, state.world.in_runs_of(codebook.worlds[list(endings)]))
        for run, ending in endings.items():
            slot = codebook.worlds[run] + codebook.code(t.FACTION, ending.winner) if ending.winner else NONE
            self.tick.journal.add_to_run(run, "outcome", slot, outcome=ending.outcome, winner=ending.winner)

    def would_end(self) -> set[int]:
        """Between ticks: the runs that have an outcome by the next one. The simulation stays as it is."""
        if not self.setup.outcomes:
            return set()
        trial = Simulation(self.setup, self.state)
        trial.think()
        return set(trial.state.endings)

    def take_out(self, runs: Sequence[int]) -> None:
        """Between ticks: ends some runs of a batch, so that they cost no more time."""
        state = self.state
        world = state.world
        is_out = world.in_runs_of(world.codebook.worlds[list(runs)])
        slots = np.flatnonzero(is_out)
        world.exists[slots] = False
        world.diplomacy.take_out(slots[slots < world.codebook.first_entity])
        state.beliefs.clear(slots)
        state.beliefs.in_transit = [message for message in state.beliefs.in_transit if not is_out[message.sender]]
        state.mind.reset(slots, len(world))
        state.recent_changes.take_out(is_out)
        self.tick = Tick(self.setup, state, self.observer)

    def _intervene(self) -> None:
        for intervention in (each for tick, each in self.script if tick == self.state.tick):
            if isinstance(intervention, Revision):
                carry_over(self.state, self.setup, intervention.setup)
                self.setup = intervention.setup
                events = self.tick.journal.events
                self.tick = Tick(self.setup, self.state, self.observer)
                self.tick.journal.events = events
                self.tick.journal.add_to_run(0, "revised", NONE)
            else:
                interventions.apply(self.tick, intervention)
                self.tick.refresh(self.setup.codebook.worlds)

    @np.errstate(all="ignore")
    def act(self, is_last: bool = False) -> list[Event]:
        """Finishes the tick, and returns all its events. The last of a run tells of all that is still being summed."""
        tick = self.tick
        act(tick)
        _apply_rules(tick)
        tell_changes(tick, is_last)
        remove_destroyed(tick)
        if self.observer:
            self.observer.tick_ends(self, tick.journal.events)
        self.state.tick += 1
        self.tick = Tick(self.setup, self.state, self.observer)
        return tick.journal.events


def _should_forget(tick: Tick, formula: Formula, knowers: Array, subjects: Array) -> Array:
    return formula.holds(tick.decisions.frame(tick.decisions.beliefs, knowers, subjects))


def _apply_drift(tick: Tick) -> None:
    if tick.number == 0:
        return
    for field, rates in tick.setup.codebook.drifts.items():
        before = tick.world.values[field].real.copy()
        present = np.flatnonzero(tick.world.exists)
        tick.world.values[field, present] += rates[tick.world.runs[present]] * tick.setup.tick_length
        tick.world.hold_in_range(field)
        if tick.observer:
            tick.observer.property_drifted(field, before)


def _apply_timed_events(tick: Tick) -> None:
    for event in tick.setup.events:
        is_due = event.due_runs(tick.number, tick.setup.tick_length)
        if is_due is None:
            continue
        world = tick.world
        groups = tick.state.groups
        part = event.part
        actors = np.array(groups[part.actor]) if part.actor else world.codebook.worlds
        actors = actors[world.exists[actors] & is_due[world.runs[actors]]]
        targets = first_members(world, groups[part.target], actors) if part.target else actors
        named = world.by_run(actors if part.actor else actors[:0])
        for run in np.flatnonzero(is_due & world.exists[world.codebook.worlds]).tolist():
            tick.journal.add_to_run(run, "event", int(named[run, 0]) if named.size else NONE, event=part.id)
        batch = EffectBatch(tick)
        batch.add(event.effects, actors, targets)
        batch.apply()


def _apply_rules(tick: Tick) -> None:
    world = tick.world
    batch = EffectBatch(tick)
    for place, rule in enumerate(tick.setup.rules):
        entities = np.flatnonzero(tick.setup.codebook.ancestry[world.type, rule.type] & world.is_entity)
        if len(entities):
            holds = rule.condition.over(tick.decisions.frame(tick.decisions.truth, entities)) == 1
            firing = entities[holds & ~(world.rules_held[place, entities] & rule.part.once)]
            newly = entities[holds & ~world.rules_held[place, entities]]
            if len(newly):
                trace_blows(tick, rule, newly)
            world.rules_held[place, entities] = holds
            batch.add(rule.effects, firing, firing)
    batch.apply()
