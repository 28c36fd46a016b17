"""The workings of one tick, which its stages share."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from model.arrays import Array, groups
from model.chance import Dice
from model.decision.decision_pass import DecisionPass
from model.decision.formulas import EffectApplication, Prepared
from model.decision.observer import DecisionObserver
from model.emergency.detectors import DetectorReading
from model.formula.frame import Frame, View
from model.knowledge.learning import know_selves
from model.knowledge.observer import KnowledgeObserver
from model.knowledge.store import KnowledgePass
from model.knowledge.views import BeliefView, FactionView, TruthView
from model.schema.effects import Effect
from model.schema.emergencies import Record
from model.simulation.setup import Setup, State
from model.world.changes import Blow, Changes
from model.world.events import Journal


class EffectObserver(DecisionObserver, KnowledgeObserver, Protocol):
    """What is told of effects, along with all that the layers below tell."""

    def key_given(self, key: int, agents: Array, cycle: int) -> None:
        """By an effect. The keys that a tandem gives its own agent are part of the decision, and are not told."""

    def key_taken(self, key: int, agents: Array) -> None:
        """By an effect, likewise."""

    def target_replaced(self, agent: int, former: int, target: int) -> None:
        """The agent's running behaviors have gone over from a stack to the one that it joined."""

    def properties_changed(self, changes: Changes) -> None:
        """All that effects changed on this tick, with nothing summed up, before the destroyed are removed."""

    def property_drifted(self, field: int, before: Array) -> None:
        """With the values that it had, of shape (slots,)."""

    def before_faction_change(self, entity: int, faction: int) -> None:
        """By an effect."""

    def before_plan_effect(self, effect: Prepared[Effect], applications: list[EffectApplication]) -> None:
        """An effect of a phase or of an accepted request has been evaluated, and is about to be applied."""

    def before_plan_record(self, record: Prepared[Record], owners: Array) -> None:
        """A phase is about to record a value."""

    def after_plan_change(self) -> None:
        """That effect or record has been carried out."""


class Tick:
    """What the stages of one tick share: the setup, the state, the journal, and the knowledge and decision passes.

    A new one is made for each tick, and nothing in it is needed to resume a run.
    """

    def __init__(self, setup: Setup, state: State, observer: EffectObserver | None = None) -> None:
        self.observer = observer
        self.setup = setup
        self.state = state
        self.number = state.tick
        self.world = state.world
        self.mind = state.mind
        self.journal = Journal(state.tick, state.world, state.warned)
        self.knowledge = self._knowledge()
        self.decisions = DecisionPass(
            playbook=setup.playbook,
            mind=state.mind,
            beliefs=BeliefView(self.knowledge),
            truth=TruthView(self.knowledge),
            archetypes=state.world.archetype,
            dice=self.knowledge.dice,
            journal=self.journal,
        )
        self.decisions.observer = observer
        self.has_sensed = False
        self.doomed: dict[int, int] = {}
        """Each entity that leaves at the end of the tick, and who destroyed it."""
        self.blows: dict[int, Blow] = {}
        """For some of those, who is behind it."""
        self.writes: list[tuple[Changes, bool]] = []
        """What the present batch of effects has written, before ranges apply, and whether it was set or added."""
        self.changes: list[Changes] = []
        """What the finished batches truly changed."""
        self.restacked: set[int] = set()
        """Stacks whose amount has changed since the present batch of effects read it."""
        self.spawn_counts: Counter[int] = Counter()
        self.readings: list[DetectorReading] = []

    @property
    def next_decision(self) -> int:
        """The first tick whose decisions can see a change made now."""
        return self.number + self.decisions.has_decided

    def _knowledge(self) -> KnowledgePass:
        setup = self.setup
        world = self.state.world
        return KnowledgePass(
            world=world,
            beliefs=self.state.beliefs,
            policy=setup.policy,
            landscape=setup.landscape,
            omniscient_archetypes=setup.omniscient,
            dice=Dice(setup.seeds, self.number, world.salts, world.runs),
            journal=self.journal,
            observer=self.observer,
        )

    def refresh(self, changed: Array | int | None = None) -> None:
        """Brings the views up to date after the world has changed.

        In the runs of the subjects that are given, agents also find out about themselves.
        """
        self.knowledge = self._knowledge()
        decisions = self.decisions
        if changed is not None:
            know_selves(self.knowledge, changed)
        decisions.beliefs = BeliefView(self.knowledge)
        decisions.truth = TruthView(self.knowledge)
        decisions.archetypes = self.world.archetype
        decisions.dice = self.knowledge.dice

    def save_point(self) -> Callable[[], None]:
        """Gives a function that puts the state and the journal back as they are now."""
        saved = self.state.copy()
        event_count = len(self.journal.events)

        def go_back() -> None:
            self.state.restore(saved)
            del self.journal.events[event_count:]
            self.refresh()

        return go_back

    def views_of(self, owners: Array) -> Iterator[tuple[View, Array]]:
        """Each view, with the positions of the agents or of the factions that it is for."""
        is_faction = owners < self.setup.codebook.first_entity
        factions = is_faction.nonzero()[0]
        if not len(factions):
            yield from self.decisions.views_of(owners)
            return
        for side, members in groups(self.setup.codebook.sides[owners[factions]]):
            yield FactionView(self.knowledge, side), factions[members]
        agents = np.flatnonzero(~is_faction)
        for view, members in self.decisions.views_of(owners[agents]):
            yield view, agents[members]

    def frames_of(self, owners: Array) -> list[tuple[Frame, Array]]:
        """The same, with a frame in place of each view."""
        return [(self.decisions.frame(view, owners[members]), members) for view, members in self.views_of(owners)]

    def in_turn(self, actors: Array) -> Array:
        """An order for actors that contend for something, which is seeded and new each tick."""
        return np.argsort(self.knowledge.dice.roll("turn", actors), kind="stable")
