"""What an actor keeps from tick to tick, and the few things that all its parts do to the world."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .actor_news import News
from .actor_script import Script
from .chance import roll
from .frame import TRUTH, Frame
from .hooks import Hooks, Point
from .memory import know_self
from .names import NAN, NEVER, NONE, STATIONED
from .needs import answers
from .parts import Behavior
from .places import FIRST_PLACE
from .runtime import Report, Runtime
from .state import Subject
from .timing import capped


@dataclass(slots=True, eq=False)
class Run:
    """One agent's way through the steps of one behavior."""

    agent: Subject
    behavior: Behavior
    started: int
    target: int
    lag: float
    """In ticks, how much of its next timed step has gone by already."""
    aimed_at: Subject | None = None
    """The target, unless that is a place. Another entity can take its index once it is discarded."""
    has_begun: bool = False
    step: int = 0
    step_started: int = NEVER
    timer_ended: int = NEVER
    had_instant_step: bool = False
    aim: complex = NAN
    """A building site, or where a wanderer is going."""
    tally: int = 0
    """Ticks of building, or a wanderer's tries."""
    is_settled: bool = False
    """The game has said that the walk can get no nearer."""
    reserved: list[Subject] = field(default_factory=list)


@dataclass(slots=True)
class Role:
    """All that the actor keeps on one entity."""

    runs: dict[int, Run] = field(default_factory=dict)
    next_points: dict[str, int] = field(default_factory=dict)
    """By route, as is `points_passed`."""
    points_passed: dict[str, int] = field(default_factory=dict)
    rules_held: set[str] = field(default_factory=set)
    was_walking: bool = False


class Message(NamedTuple):
    """A radio message on its way."""

    arrives: int
    listeners: list[Subject]
    report: Report


def as_point(cell: complex) -> Point:
    return cell.real, cell.imag


class Stage:
    """An actor's state, with the runtime and the config that it is for. A reload makes a new one.

    peaceful_until: by faction, the tick until which its stances only improve.
    signals: the noises and flares that it has made and not yet discarded.
    doomed: each entity that leaves at the end of this tick, and who destroyed it.
    """

    def __init__(self, runtime: Runtime, hooks: Hooks) -> None:
        self.runtime = runtime
        self.state = runtime.state
        self.config = runtime.config
        self.hooks = hooks
        self.script = Script(runtime.config, hooks)
        self.news = News(runtime.state)
        self.game_has_walls = answers(runtime.state.game, "line_of_sight")
        self.roles: dict[Subject, Role] = {}
        self.peaceful_until: dict[int, int] = {}
        self.messages: list[Message] = []
        self.signals: list[Subject] = []
        self.spawned = 0
        self.doomed: dict[Subject, Subject] = {}
        self.spawns_by_maker = Counter[Subject]()
        self._before: dict[tuple[Subject, int], Any] = {}

    def role(self, entity: Subject) -> Role:
        if entity not in self.roles:
            self.roles[entity] = Role()
        return self.roles[entity]

    def roles_in_order(self) -> list[tuple[Subject, Role]]:
        """That of their entities, which a save keeps."""
        return sorted(self.roles.items(), key=lambda pair: pair[0].index)

    def run_of(self, agent: Subject, behavior: int) -> Run | None:
        return self.roles[agent].runs.get(behavior) if agent in self.roles else None

    def is_known(self, subject: Subject) -> bool:
        """False once it is discarded."""
        return self.state.by_id.get(subject.id) is subject

    def target_of(self, run: Run) -> int:
        return NONE if run.target < 0 or (run.aimed_at and not self.is_known(run.aimed_at)) else run.target

    def is_entity(self, subject: Subject) -> bool:
        return subject.exists and subject.index >= self.state.first_entity

    def entities(self) -> list[Subject]:
        return [each for each in self.state.subjects[self.state.first_entity :] if each.exists]

    def is_on_map(self, subject: Subject) -> bool:
        if not self.is_entity(subject) or subject.values[STATIONED] == 1:
            return False
        around = Frame(self.state, subject, view=TRUTH).containers(subject.index)
        return not around or self.state.subjects[around[-1]].values[STATIONED] != 1

    def holder(self, field: int, subject: Subject | None) -> Subject | None:
        """Who holds a field on behalf of a subject: itself, its faction or the world."""
        owner = self.config.names.fields[field].owner
        if owner == "world":
            return self.state.subjects[0]
        if subject is None:
            return None
        if owner == "faction":
            return None if subject.faction == NONE else self.state.subjects[subject.faction]
        return subject if self.is_entity(subject) else None

    def roll(self, purpose: str, *subjects: Subject) -> float:
        return roll(self.state.seed, self.state.tick, purpose, [each.salt for each in subjects])

    def write(self, subject: Subject, field: int, cell: Any) -> None:
        """It is not held in range until `settle`, so that a blow and a heal add up whatever their order."""
        self._before.setdefault((subject, field), subject.values[field])
        subject.values[field] = cell

    def settle(self) -> None:
        """Holds what was written in range, and tells the runtime and the game of what has truly changed."""
        written = self._before
        self._before = {}
        for (subject, index), before in written.items():
            declared = self.config.names.fields[index]
            cell = subject.values[index]
            if declared.type == "number":
                low, high = self.script.bounds(index)
                cell = min(max(cell, low), high)
            subject.values[index] = before
            # The hook `move` may have discarded the subject, or the entity that a value names.
            if declared.type == "entity" and cell >= 0 and not self.is_known(self.state.subjects[int(cell)]):
                cell = float(NONE)
            if cell != before and (cell == cell or before == before) and self.is_known(subject):
                self.runtime.set(subject.id, **{declared.id: self.state.decode(declared.type, cell)})
                know_self(self.state, subject)
                self.news.add(subject, self.hooks.changed, subject.id, declared.id)

    def end(self, agent: Subject, behavior: Behavior, failure: str | None = None, target: int = NONE) -> None:
        """Tells the runtime that a behavior is over, with the time that it had to spare."""
        if not agent.exists:
            return
        state = self.state
        if 0 <= target < FIRST_PLACE and not self.is_known(state.subjects[target]):
            target = NONE
        run = self.run_of(agent, behavior.index)
        if run and agent.doing(behavior.index).running:
            # Only a step whose time is up has used its last tick. Any other is over as the tick begins.
            spare = run.lag + (run.had_instant_step or run.timer_ended != state.tick)
        else:
            spare = agent.doing(behavior.index).lag + 1
        self.runtime.end(agent.id, behavior.id, failure, state.id_of(target), capped(spare) * state.tick_length)
        if failure:
            self.news.add(agent, self.hooks.failed, agent.id, behavior.id, failure)
