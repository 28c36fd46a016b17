"""A run played again to collect what is not kept: detectors' readings, inputs' values, and its diagnostics."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array, to_ticks
from model.decision.cycles import CycleResult
from model.decision.hosts import HostFunctions
from model.decision.mind import OWN
from model.emergency.detector_kinds import kind_of
from model.inspection.diagnostics import Diagnostic, Diagnostics
from model.inspection.run_info import compile_again, describe
from model.inspection.tally import Tallying
from model.records.run import RunInfo
from model.records.tally import Tally
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.detectors import Detector
from model.schema.paths import get
from model.schema.project import Project, find
from model.simulation.engine import Simulation
from model.simulation.interventions import Script
from model.simulation.observer import ObserverGroup, TickObserver
from model.simulation.setup import Setup

MOST_OWNERS = 40
_SAMPLES_KEPT = 20_000
_SAMPLES_A_BLOCK = 64
_SECONDS_BETWEEN_RESULTS = 0.25

_Entry = tuple[int, Array, Array, bool]
"""A tick, each gauge's value and peak, and whether the owner was in an emergency."""


@dataclass(frozen=True)
class DetectorHistory:
    """One detector's readings of one owner: a row for each gauge, and a column for each tick."""

    owner_name: str
    entries: tuple[_Entry, ...]

    @cached_property
    def ticks(self) -> Array:
        return np.array([entry[0] for entry in self.entries])

    @cached_property
    def values(self) -> Array:
        return np.array([entry[1] for entry in self.entries]).T

    @cached_property
    def peaks(self) -> Array:
        return np.array([entry[2] for entry in self.entries]).T

    @cached_property
    def emergencies(self) -> list[tuple[int, int]]:
        """Each one's first column, and the column on which it had ended."""
        edges = np.diff([0, *(int(entry[3]) for entry in self.entries), 0])
        return list(zip(np.flatnonzero(edges == 1).tolist(), np.flatnonzero(edges == -1).tolist(), strict=True))

    def would_fire(self, detector: Detector, tick_length: float) -> list[int]:
        """The first tick on which these settings fire, and again after each recovery, where baselines began anew."""
        firing = np.flatnonzero(kind_of(detector).fires(self.values, self.peaks))
        cooldown = to_ticks(detector.cooldown, tick_length)
        ends = [end for _start, end in self.emergencies]
        stretches = zip([0, *(end + max(1, int(cooldown)) for end in ends)], [*ends, len(self.entries)], strict=True)
        inside = (firing[(firing >= first) & (firing <= last)] for first, last in stretches)
        return [int(self.ticks[columns[0]]) for columns in inside if len(columns)]


@dataclass(frozen=True)
class Survey:
    run: RunInfo
    ticks_done: int
    ticks: int
    traces: dict[str, dict[str, DetectorHistory]]
    """By detector and owner."""
    samples: dict[tuple[str, str], Array]
    """Raw values, by behavior and consideration, spread evenly over the run."""
    diagnostics: list[Diagnostic]
    tally: Tally

    def values_of(self, project: Project, consideration: Path) -> Array:
        """From any consideration that then read what this one reads now."""
        wanted = _what_it_reads(project, get(project, consideration))
        own = get(project, consideration[:2]).id
        for behavior in sorted(self.run.project.behaviors, key=lambda behavior: behavior.id != own):
            for each in behavior.considerations:
                if (behavior.id, each.id) in self.samples and _what_it_reads(self.run.project, each) == wanted:
                    return self.samples[behavior.id, each.id]
        return np.zeros(0)


def _what_it_reads(project: Project, consideration: Consideration) -> object:
    read = find(project.inputs, consideration.input)
    return read and read.formula, consideration.arguments


class _Sampler:
    """Keeps every nth block of values, and doubles n whenever it holds too many."""

    def __init__(self) -> None:
        self.blocks: list[Array] = []
        self._offered = 0
        self._stride = 1
        self._held = 0

    def offer(self, raw: Array, counts: Array) -> None:
        if self._offered % self._stride == 0:
            values = np.broadcast_to(raw, counts.shape)[counts]
            if len(values) > _SAMPLES_A_BLOCK:
                values = np.sort(values)[(np.arange(_SAMPLES_A_BLOCK) * 2 + 1) * len(values) // (2 * _SAMPLES_A_BLOCK)]
            self.blocks.append(values)
            self._held += len(values) + 1
            if self._held > _SAMPLES_KEPT:
                self.blocks = self.blocks[::2]
                self._stride = self._stride * 2
                self._held = self._held // 2
        self._offered += 1


class _InputSamples(TickObserver):
    """Samples the raw value of every consideration."""

    def __init__(self) -> None:
        self._samplers: dict[tuple[str, str], _Sampler] = defaultdict(_Sampler)

    def cycle_decided(self, result: CycleResult) -> None:
        for scores in (*result.solos, *result.managed, *(attempt.scores for attempt in result.tandems)):
            behavior = scores.behavior.part
            for part, reading in zip(behavior.considerations, scores.readings, strict=True):
                self._samplers[behavior.id, part.id].offer(reading.raw, scores.is_context & ~reading.was_unknown)

    def so_far(self) -> dict[tuple[str, str], Array]:
        return {key: np.concatenate(sampler.blocks) for key, sampler in self._samplers.items()}


class _DetectorReadings(TickObserver):
    """Keeps every detector's readings of its first owners."""

    def __init__(self) -> None:
        self._entries: dict[str, dict[tuple[str, str], list[_Entry]]] = defaultdict(dict)
        """By detector, and by the owner's id and name."""

    def after_deciding(self, simulation: Simulation) -> None:
        state = simulation.state
        alarmed = state.mind.alarmed[OWN]
        for reading in simulation.tick.readings:
            by_owner = self._entries[reading.detector.part.id]
            for column, owner in enumerate(reading.owners[:MOST_OWNERS].tolist()):
                entry = (state.tick, reading.values[:, column], reading.peaks[:, column], bool(alarmed[owner]))
                by_owner.setdefault((state.world.ids[owner], state.world.names[owner]), []).append(entry)

    def so_far(self) -> dict[str, dict[str, DetectorHistory]]:
        return {
            detector: {owner: DetectorHistory(name, tuple(entries)) for (owner, name), entries in by_owner.items()}
            for detector, by_owner in self._entries.items()
        }


def survey_scenario(project: Project, scenario: str, seed: int | None, hosts: HostFunctions) -> Iterator[Survey]:
    """Of a whole run, with nothing done by hand."""
    setup = Setup(project, project.scenario(scenario), seed, hosts)
    return survey(setup, setup.duration_ticks)


def survey_again(run: RunInfo, ticks: int, hosts: HostFunctions) -> Iterator[Survey]:
    """Of a run that was played, with all that was done to it."""
    setup, script = compile_again(run, hosts)
    return survey(setup, ticks, script)


def survey(setup: Setup, ticks: int, script: Script = ()) -> Iterator[Survey]:
    """Gives what it has so far every moment, and last of all the whole."""
    diagnostics = Diagnostics()
    samples = _InputSamples()
    readings = _DetectorReadings()
    tallying = Tallying()
    simulation = Simulation(setup, script=script, observer=ObserverGroup(diagnostics, samples, readings, tallying))
    given_at = time.perf_counter()
    for tick in range(ticks + 1):
        simulation.think()
        if simulation.state.ending:
            ticks = tick
        if tick == ticks or time.perf_counter() - given_at > _SECONDS_BETWEEN_RESULTS:
            yield Survey(
                run=describe(simulation.setup, setup, script),
                ticks_done=tick,
                ticks=ticks,
                traces=readings.so_far(),
                samples=samples.so_far(),
                diagnostics=diagnostics.findings(setup.tick_length),
                tally=tallying.so_far(simulation),
            )
            given_at = time.perf_counter()
        if tick == ticks:
            return
        simulation.act()
