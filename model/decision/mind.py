"""What every agent is doing, has done and holds, as columns whose last axis is the agent."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import FOREVER, NEVER, NONE, Array, Columns, extended
from model.decision.playbook import CYCLES, Playbook
from model.decision.timing import capped, snapped

NEVER_RAN = 1e6
"""What since_ran() gives for a behavior that has not run: longer than any cooldown curve."""
OWN, FACTIONS = range(2)
PENDING, COMPLETED, INTERRUPTED, FAILED = range(4)

DELAY = np.dtype(
    [
        ("behavior", "i8"),
        ("agent", "i8"),
        ("target", "i8"),
        ("is_retry", "?"),
        ("until", "f8"),
        ("failures", "i8"),
        ("kept_until", "f8"),
    ]
)
"""A retry delay that grows counts its `failures` in a row, and is kept for a while after it ends to remember them."""

WALK = np.dtype(
    [
        ("behavior", "i4"),
        ("next", "i4"),  # The tick on which the walk goes on, if it does.
        ("goal", "c16"),  # Where the goal was when the walk was last measured afresh,
        ("start", "c16"),  # and where the walker was.
        ("record", "f8"),  # The least that it has had left to go,
        ("best", "f8"),  # and the least since the last setback.
        ("since", "i4"),  # When it last got on,
        ("tried", "f8"),  # and how many metres it has tried to walk since.
        ("setbacks", "i4"),
        ("tiles_known", "i4"),
    ]
)
"""How an agent's present walk is getting on. `model.simulation.acting.progress` keeps it."""


class Mind(Columns):
    """What every agent is doing, has done and holds. The last axis of each array is the slot.

    Times are ticks, or where they need not be whole, the moments and lags that `timing.py` explains.

    Shapes:
        running, begun, target, cycle, parent, outcome, started, step, step_started, aim, tally, last_ran,
            ready, lag, timer_ended, had_instant_step, failure: (behaviors, slots).
        solo, last_solo, decided: (cycles, slots).
        stalled, awake, changed_sides, phase_lag, calm_since: (slots,).
        walk: (slots,), of WALK records.
        next_point, points_passed: (routes, slots).
        phase, phase_started, alarmed: (2, slots), with the rows OWN and FACTIONS.
        key_until: (keys, slots).
        key_until_run, key_through_run: (cycles, keys, slots).
        delays: (delays,), of DELAY records.
    """

    def __init__(self, behaviors: int, keys: int, routes: int) -> None:
        self._blanks: dict[str, Any] = {}

        def column(name: str, rows: tuple[int, ...], blank: Any, dtype: Any = np.int32) -> Array:
            self._blanks[name] = blank
            return np.full((*rows, 0), blank, dtype)

        each_behavior = (behaviors,)
        each_cycle = (len(CYCLES),)
        self.running = column("running", each_behavior, False, bool)
        self.begun = column("begun", each_behavior, False, bool)
        """Whether a running behavior's start effects have applied."""
        self.target = column("target", each_behavior, NONE)
        self.cycle = column("cycle", each_behavior, 0, np.int8)
        self.parent = column("parent", each_behavior, NONE)
        """The goal that started it, or none."""
        self.outcome = column("outcome", each_behavior, PENDING, np.int8)
        self.started = column("started", each_behavior, NEVER)
        self.step = column("step", each_behavior, 0)
        """The current step, or a goal's current layer."""
        self.step_started = column("step_started", each_behavior, NEVER)
        self.aim = column("aim", each_behavior, np.nan, complex)
        """The point that the current step has chosen to wander to or build at, or the distance to flee to."""
        self.tally = column("tally", each_behavior, 0)
        """What the current step counts: ticks of work, or spots found unreachable."""
        self.last_ran = column("last_ran", each_behavior, NEVER)
        self.ready = column("ready", each_behavior, NEVER, float)
        """The moment at which its cooldown ends; with none, that at which it last ended."""
        self.lag = column("lag", each_behavior, 0, float)
        self.timer_ended = column("timer_ended", each_behavior, NEVER)
        """The latest tick on which the time of one of its steps was up."""
        self.had_instant_step = column("had_instant_step", each_behavior, False, bool)
        """Whether a step of this run was done at once, and so filled a tick while taking no time."""
        self.failure = column("failure", each_behavior, 0, np.int8)
        self._by_behavior = frozenset(self._blanks)

        self.solo = column("solo", each_cycle, NONE)
        self.last_solo = column("last_solo", each_cycle, NONE)
        self.decided = column("decided", each_cycle, NEVER)
        """When the cycle last ran."""
        self.stalled = column("stalled", (), False, bool)
        self.awake = column("awake", (), True, bool)
        """Whether the update cycle runs on the next tick, whatever the think interval."""
        self.changed_sides = column("changed_sides", (), False, bool)
        """Whether its faction has changed since it last thought."""

        self.walk = column("walk", (), np.zeros((), WALK), WALK)
        self.next_point = column("next_point", (routes,), NONE)
        """The point that it is heading for on each route that it has patrolled."""
        self.points_passed = column("points_passed", (routes,), 0)
        """In the present round of a patrol that does not repeat."""

        self.phase = column("phase", (2,), NONE)
        """The phase of its own handler, then that of its faction's, numbered through all handlers."""
        self.phase_started = column("phase_started", (2,), NEVER)
        self.phase_lag = column("phase_lag", (), 0, float)
        self.alarmed = column("alarmed", (2,), False, bool)
        """Whether it, and whether its faction, is in an emergency."""
        self.calm_since = column("calm_since", (), NEVER)

        self.key_until = column("key_until", (keys,), NEVER, float)
        self.key_until_run = column("key_until_run", (*each_cycle, keys), False, bool)
        """One-cycle keys that go when their cycle next runs."""
        self.key_through_run = column("key_through_run", (*each_cycle, keys), False, bool)
        """One-cycle keys that go after their cycle has next run."""
        self.delays: Array = np.zeros(0, DELAY)
        """Cooldowns and retry delays that hold for one target only."""

    def make_room_for_places(self, playbook: Playbook) -> None:
        """A place takes a wider number than a slot does."""
        if any(behavior.around for behavior in playbook.behaviors):
            self.target = self.target.astype(np.int64)

    def columns(self) -> Iterator[tuple[str, Array]]:
        """Each array whose last axis is the slot, with its name."""
        return ((name, getattr(self, name)) for name in self._blanks)

    def reset(self, slots: Array, slot_count: int) -> None:
        """Makes room for new subjects and wipes their slots."""
        for name, blank in self._blanks.items():
            column = getattr(self, name)
            if column.shape[-1] < slot_count:
                column = extended(column, slot_count, blank, axis=-1)
            column[..., slots] = blank
            setattr(self, name, column)

    def rearrange(self, behaviors: Array, keys: Array, renumbered: Array) -> None:
        """For another list of behaviors and of keys, each given by old positions; none for a new one.

        `renumbered` gives each old behavior's new position, and ends with none.
        """
        for name, blank in self._blanks.items():
            if name in self._by_behavior:
                sources = behaviors
            elif name.startswith("key_"):
                sources = keys
            else:
                continue
            column = getattr(self, name)
            with_blank_row = extended(column, column.shape[-2] + 1, blank, axis=-2)
            setattr(self, name, with_blank_row.take(sources, axis=-2))
        for column in (self.parent, self.solo, self.last_solo, self.delays["behavior"]):
            column[...] = renumbered[column]
        self.delays = self.delays[self.delays["behavior"] != NONE]

    def holds(self, keys: Array | int, agents: Array | int, tick: int) -> Array:
        for_a_cycle = self.key_until_run[:, keys, agents] | self.key_through_run[:, keys, agents]
        return np.asarray((self.key_until[keys, agents] > tick) | for_a_cycle.any(axis=0))

    def give_key(
        self, playbook: Playbook, key: int, agents: Array, tick: int, first_tick: int, one_cycle: Array
    ) -> None:
        """`first_tick` is the first whose decisions see it.

        `one_cycle` is the row of key_until_run or key_through_run that a one-cycle key is noted in.
        """
        declared = playbook.project.keys[key]
        if declared.lifetime == "one_cycle":
            one_cycle[key, agents] = True
        elif declared.lifetime == "timed":
            # A key that has only just lapsed goes on from that moment. An older one gives back what rounding added.
            lapsed = self.key_until[key, agents]
            start = np.where(lapsed > tick - 1, lapsed, first_tick - -lapsed % 1)
            start = np.where(lapsed > tick, first_tick, start)
            until = snapped(start + playbook.length(declared.duration))
            self.key_until[key, agents] = np.where(until > first_tick, until, first_tick + 1)
        else:
            self.key_until[key, agents] = FOREVER

    def take_key(self, key: int, agents: Array) -> None:
        self.key_until[key, agents] = NEVER
        self.key_until_run[:, key, agents] = False
        self.key_through_run[:, key, agents] = False

    def is_busy_in(self, cycle: int, agents: Array) -> Array:
        """For whom a cycle has something left to wind up, as after a phase took its behaviors away."""
        keys = self.key_until_run[cycle][:, agents] | self.key_through_run[cycle][:, agents]
        return np.asarray((self.solo[cycle, agents] != NONE) | keys.any(axis=0))

    def open_cycle(self, cycle: int, agents: Array, tick: int) -> None:
        self.decided[cycle, agents] = tick
        if not len(self.key_until):
            return
        through = self.key_through_run[cycle][:, agents]
        until = self.key_until[:, agents]
        self.key_until[:, agents] = np.where(through, np.maximum(until, tick + 1), until)
        self.key_until_run[cycle][:, agents] = False
        self.key_through_run[cycle][:, agents] = False

    def starting_lags(self, behavior: int, agents: Array, targets: Array, tick: int, beats: Array) -> Array:
        """How long ago a behavior that starts now should have started. `beats` are as in `Block`."""
        at = (behavior, agents)
        lags = tick - self.ready[at]
        repeats = (self.last_ran[at] == tick - 1) & (self.outcome[at] == COMPLETED) & (self.target[at] == targets)
        lags = np.where(repeats, capped(lags), lags % 1)
        if len(self.delays):
            waited = np.full(len(agents), np.inf)
            rows, places = self._delays_on(behavior, agents, targets)
            np.minimum.at(waited, places, tick - self.delays["until"][rows])
            lags = np.where(waited < 1, waited, lags)
        return snapped(np.where(np.isnan(beats), lags, tick - beats))

    def _delays_on(self, behavior: int, agents: Array, targets: Array) -> tuple[Array, Array]:
        """The rows of `delays` that are about these contexts, and for each its agent's place among `agents`."""
        rows = np.flatnonzero(self.delays["behavior"] == behavior)
        place_of = np.full(len(self.awake), NONE)
        place_of[agents] = np.arange(len(agents))
        places = place_of[self.delays["agent"][rows]]
        matches = (places != NONE) & (targets[places] == self.delays["target"][rows])
        return rows[matches], places[matches]

    def take_failures(self, behavior: int, agents: Array, targets: Array) -> Array:
        """The failures in a row that retry delays have counted on these contexts, which are then no longer counted."""
        failures = np.zeros(len(agents), np.int64)
        rows, places = self._delays_on(behavior, agents, targets)
        np.maximum.at(failures, places, self.delays["failures"][rows])
        self.delays["failures"][rows] = 0
        self.delays["kept_until"][rows] = self.delays["until"][rows]
        return failures

    def drop_old_delays(self, tick: int) -> None:
        """One that ended since the last tick is still needed for its lag, and a count while the next try goes on."""
        delays = self.delays
        is_retrying = (delays["failures"] > 0) & self.running[delays["behavior"], delays["agent"]]
        self.delays = delays[(delays["kept_until"] > tick - 1) | is_retrying]

    def delay(
        self,
        behavior: int,
        agents: Array,
        targets: Array,
        until: Array,
        is_retry: bool,
        failures: Array | int = 0,
        kept_for: float = 0,
    ) -> None:
        added = np.zeros(len(agents), DELAY)
        added["behavior"] = behavior
        added["agent"] = agents
        added["target"] = targets
        added["until"] = until
        added["is_retry"] = is_retry
        added["failures"] = failures
        added["kept_until"] = until + kept_for
        self.delays = np.concatenate([self.delays, added])


@dataclass(slots=True)
class MindView:
    """The mind as formulas ask about it."""

    mind: Mind
    tick: int
    tick_length: float

    def _seconds_since(self, ticks: Array) -> Array:
        return np.asarray(np.round((self.tick - ticks) * self.tick_length, 9))

    def holds(self, agents: Array, keys: Array) -> Array:
        if not len(self.mind.key_until):
            return np.zeros((), bool)
        return np.asarray(self.mind.holds(keys, agents, self.tick) & (keys != NONE))

    def since_ran(self, agents: Array, behaviors: Array) -> Array:
        last = self.mind.last_ran[behaviors, agents]
        return np.where(
            self.mind.running[behaviors, agents], 0.0, np.where(last == NEVER, NEVER_RAN, self._seconds_since(last))
        )

    def running_for(self, agents: Array, behaviors: Array) -> Array:
        return np.where(
            self.mind.running[behaviors, agents], self._seconds_since(self.mind.started[behaviors, agents]), 0.0
        )

    def last_failure(self, agents: Array, behaviors: Array) -> Array:
        return np.asarray(self.mind.failure[behaviors, agents], float)

    def acting_on(self, agents: Array, entities: Array) -> Array:
        """A solo that has just completed counts until its cycle picks another, so that repeating it is no break."""
        mind = self.mind
        has_completed = (mind.outcome[:, agents] == COMPLETED) & (mind.last_ran[:, agents] >= self.tick - 1)
        is_undecided = (mind.parent[:, agents] == NONE) & (mind.solo[mind.cycle[:, agents], agents] == NONE)
        found = np.zeros((), bool)
        for behavior, counts in enumerate(mind.running[:, agents] | (has_completed & is_undecided)):
            if counts.any():
                found = found | (counts & (mind.target[behavior, agents] == entities))
        return found

    def in_emergency(self, agents: Array) -> Array:
        return np.asarray(self.mind.alarmed[:, agents].any(axis=0), float)

    def phase_time(self, agents: Array) -> Array:
        has_phase = self.mind.phase[:, agents] >= 0
        since = self._seconds_since(self.mind.phase_started[:, agents])
        return np.where(has_phase[OWN], since[OWN], np.where(has_phase[FACTIONS], since[FACTIONS], 0.0))
