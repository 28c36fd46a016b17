"""The little that is kept of every tick, for drawing a whole run at once: who did what, scores and values."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from model.arrays import NONE, Array, extended
from model.chance import salt_of
from model.decision.cycles import CycleResult
from model.decision.playbook import FIXED, UPDATE
from model.records.hits import Fall
from model.records.timeline import BehaviorSpan, ScoreLines
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.property_log import PropertyLog
from model.wording.names import shown_name
from model.world import codebook as c
from model.world.events import Event
from model.world.looks import look_under

MARKED = frozenset({"stalled", "refused", "radioed", "emergency", "recovered", "resigned", "revised", "intervened"})
_BYTES_A_SAMPLE = 400
_BYTES_A_SPAN = 120


class _Sample(NamedTuple):
    tick: int
    behaviors: tuple[str, ...]
    agents: Array
    """By the salts of their ids."""
    scores: Array


class SpanTracker:
    """Notices what changes from one tick's decisions to the next."""

    def __init__(self, so_far: Iterable[BehaviorSpan] = ()) -> None:
        self._resuming = {span.agent: span for span in so_far}
        self._doing = np.zeros((3, 0), np.int64)
        """For each slot: its behavior by the salt of its id, its target, and whether it holds an agent."""

    def changes(self, simulation: Simulation) -> list[BehaviorSpan]:
        world = simulation.state.world
        mind = simulation.state.mind
        behaviors = simulation.setup.project.behaviors
        solos = np.where(mind.solo[FIXED] != NONE, mind.solo[FIXED], mind.solo[UPDATE])
        busy = np.flatnonzero(solos != NONE)
        targets = np.full(len(world), NONE)
        targets[busy] = mind.target[solos[busy], busy]
        is_agent = world.exists & (world.archetype != NONE)
        doing = np.stack([simulation.setup.behavior_salts[solos], targets, is_agent])
        before = extended(self._doing, len(world), 0, axis=1)
        self._doing = doing
        slots = {name: slot for slot, name in enumerate(world.ids)} if self._resuming else {}
        for span in (each for each in self._resuming.values() if each.exists and each.agent in slots):
            behavior = salt_of(span.behavior) >> 1 if span.behavior else 0
            before[:, slots[span.agent]] = behavior, world.target_called(span.target) if span.target else NONE, 1
        self._resuming = {}
        changed = np.flatnonzero((doing != before).any(axis=0) & (is_agent | (before[2] == 1))).tolist()
        was_busy = (simulation.mind_before.solo != NONE).any(axis=0)
        return [
            BehaviorSpan(
                tick=simulation.state.tick,
                agent=world.ids[slot],
                behavior=None if solos[slot] == NONE else behaviors[solos[slot]].id,
                target=simulation.tick.journal.id_of(int(targets[slot])),
                exists=bool(is_agent[slot]),
                cut_short=bool(was_busy[slot]),
            )
            for slot in changed
        ]


class TimelineLog(TickObserver):
    """What the timeline draws: each agent's behavior spans, the events that get a mark, and samples of the best scores.

    It also keeps those who fell, for the map, and samples of the properties, for graphs.
    Its lists only grow, or are replaced, so that another thread may read the part that it was told of.
    """

    def __init__(self) -> None:
        self.spans: list[BehaviorSpan] = []
        self.marks: list[Event] = []
        self.properties = PropertyLog()
        self._falls: list[Fall] = []
        self._samples: list[_Sample] = []
        self._sample_bytes = 0
        self._spacing = 1
        self._floor = 0
        self._tick = 0
        self._tracker = SpanTracker()
        self._lines: tuple[str, int, ScoreLines] | None = None

    @property
    def size(self) -> int:
        return self._sample_bytes + self.properties.size + self._lane_bytes

    @property
    def _lane_bytes(self) -> int:
        return len(self.spans) * _BYTES_A_SPAN + (len(self.marks) + len(self._falls)) * _BYTES_A_SAMPLE

    def tick_starts(self, simulation: Simulation) -> None:
        self._tick = simulation.state.tick

    def cycle_decided(self, result: CycleResult) -> None:
        if result.solos and self._tick % self._spacing == 0:
            best = [np.where(each.eligible(), each.score, 0).max(axis=1) for each in result.solos]
            ids = tuple(each.behavior.part.id for each in result.solos)
            self._samples.append(_Sample(self._tick, ids, result.salts, np.array(best, np.float32)))
            self._sample_bytes += _size_of(self._samples[-1])

    def after_deciding(self, simulation: Simulation) -> None:
        self.spans += self._tracker.changes(simulation)
        just_fallen = self._falls[self._count_falls_before(self._tick - 1) :]
        self.properties.sample(self._tick, simulation.state.world, [fall.id for fall in just_fallen])

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self.marks += (event for event in events if event.kind in MARKED)
        if destroyed := [event for event in events if event.kind == "destroyed"]:
            self._falls += _falls(simulation, destroyed)

    def falls_before(self, tick: int, most: int) -> list[Fall]:
        end = self._count_falls_before(tick)
        return self._falls[max(0, end - most) : end]

    def _count_falls_before(self, tick: int) -> int:
        return bisect_left(self._falls, tick, key=lambda fall: fall.tick)

    def fit_in(self, budget: int) -> None:
        """Score lines and graphs get coarser, and at the last the oldest lanes go. Every tick can still be gone to."""
        self.properties.fit_in(budget // 4)
        if self._sample_bytes > budget // 4:
            self._spacing *= 2
            self._keep([sample for sample in self._samples if sample.tick % self._spacing == 0])
        if self._lane_bytes > budget // 2 and len(self.spans) + len(self.marks) + len(self._falls) > self._floor:
            old = self.spans[: len(self.spans) // 2]
            recent = self.spans[len(self.spans) // 2 :]
            latest = sorted(span for span in {span.agent: span for span in old}.values() if span.exists)
            self.spans = [*latest, *recent]
            self.marks = self.marks[len(self.marks) // 2 :]
            self._falls = self._falls[len(self._falls) // 2 :]
            self._floor = 2 * len(latest)

    def cut_from(self, tick: int) -> None:
        """Forgets a tick and all later ones."""
        self.spans = self.spans[: bisect_left(self.spans, tick, key=lambda span: span.tick)]
        self.marks = self.marks[: bisect_left(self.marks, tick, key=lambda event: event.tick)]
        self._keep(self._samples[: bisect_left(self._samples, tick, key=lambda sample: sample.tick)])
        self._tracker = SpanTracker(self.spans)
        del self._falls[self._count_falls_before(tick) :]
        self.properties.cut_from(tick)

    def _keep(self, samples: list[_Sample]) -> None:
        self._samples = samples
        self._sample_bytes = sum(map(_size_of, samples))
        self._lines = None

    def score_lines(self, agent: str) -> ScoreLines:
        """It goes on from its last answer for the same agent."""
        done = 0
        lines = ScoreLines(np.zeros(0), {})
        if self._lines and self._lines[0] == agent:
            _agent, done, lines = self._lines
        salt = np.uint64(salt_of(agent))
        found = dict[int, dict[str, float]]()
        for sample in self._samples[done:]:
            for column in (sample.agents == salt).nonzero()[0]:
                found.setdefault(sample.tick, {}).update(
                    zip(sample.behaviors, sample.scores[:, column].tolist(), strict=True)
                )
        if found:
            names = dict.fromkeys([*lines.scores, *(name for row in found.values() for name in row)])
            blank = np.full(len(lines.ticks), np.nan)
            scores = {
                name: np.append(lines.scores.get(name, blank), [row.get(name, np.nan) for row in found.values()])
                for name in names
            }
            lines = ScoreLines(np.append(lines.ticks, list(found)), scores)
        self._lines = (agent, len(self._samples), lines)
        return lines


def _falls(simulation: Simulation, destroyed: list[Event]) -> Iterator[Fall]:
    """A thing of no faction, such as a medkit, is used up and does not fall."""
    world = simulation.state.world
    slots: dict[str | None, int] = {name: slot for slot, name in enumerate(world.ids)}

    def color_of(slot: int) -> str | None:
        faction = world.codebook.decode(c.FACTION, world.values[c.FACTION, slot], world.ids)
        look = world.looks[slot]
        return look_under(simulation.setup.project, look, faction).color if look else None

    for event in destroyed:
        slot = slots[event.entity]
        killer = slots.get(event.details.get("killer"))
        color = color_of(slot)
        if color and (world.archetype[slot] != NONE or world.values[c.FACTION, slot] != NONE):
            yield Fall(
                tick=event.tick,
                id=world.ids[slot],
                name=shown_name(world.ids[slot], world.names[slot]),
                position=complex(world.position[slot]),
                color=color,
                killer=None if killer is None else shown_name(world.ids[killer], world.names[killer]),
                killer_color=None if killer is None else color_of(killer),
            )


def _size_of(sample: _Sample) -> int:
    return _BYTES_A_SAMPLE + sample.scores.nbytes + sample.agents.nbytes
