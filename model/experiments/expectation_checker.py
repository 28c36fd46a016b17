"""Playing runs to see whether their expectations hold."""

from collections.abc import Iterator, Sequence

import numpy as np

from model.arrays import Array
from model.experiments.run_checks import ExpectationFailure, RunChecks
from model.schema.expectations import Chooses, Ends, Expectation, Happens, Holds
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.world.events import Event


def span_of(setup: Setup, expectation: Expectation) -> range:
    """The ticks that it looks at."""
    ticks = setup.playbook.ticks
    if isinstance(expectation, Chooses):
        first = ticks(expectation.time)
        return range(first, first + 1)
    if isinstance(expectation, Ends):
        last = setup.duration_ticks if expectation.end is None else int(setup.playbook.length(expectation.end))
        return range(last + 1)
    first = ticks(expectation.start)
    if expectation.end is None:
        # An outcome can come as the duration runs out, on a tick that is otherwise not played.
        if isinstance(expectation, Happens) and expectation.event == "outcome":
            return range(first, max(first, setup.duration_ticks) + 1)
        return range(first, max(first + 1, setup.duration_ticks))
    last = int(setup.playbook.length(expectation.end))
    # A span that lies between two ticks looks at the one that is under way.
    return range(min(first, last), last + 1)


def selves(simulation: Simulation, group: str | None) -> Array:
    """Those of an entity or group that still exist, in all runs; with none, the worlds."""
    slots = np.array(simulation.state.groups[group]) if group else simulation.setup.codebook.worlds
    return np.asarray(slots[simulation.state.world.exists[slots]])


class ExpectationChecker:
    """Plays a setup's runs, each for as long as it takes to settle the expectations at some positions."""

    def __init__(self, setup: Setup, places: Sequence[int]) -> None:
        pool = ("scenarios", setup.scenario_index, "expectations")
        self._prepared = {
            place: setup.playbook.compiler.prepare((*pool, place), setup.scenario.expectations[place])
            for place in places
        }
        self._spans = {place: span_of(setup, each.part) for place, each in self._prepared.items()}
        self.ticks = max(span[-1] for span in self._spans.values()) + 1
        """The most that it can take."""
        self.simulation = Simulation(setup)
        self.simulation.is_inspected = False
        first_failures: dict[int, int] = {}
        self._checks = [
            RunChecks(self.simulation, run, self._prepared, self._spans, first_failures)
            for run in range(len(setup.seeds))
        ]
        self._playing = set(range(len(setup.seeds)))

    def play(self) -> Iterator[dict[int, RunChecks]]:
        """Once a tick, the runs that have just settled all their expectations."""
        simulation = self.simulation
        present = set(self._playing)
        while self._playing:
            if present != self._playing:
                simulation.take_out(sorted(present - self._playing))
                present = set(self._playing)
            simulation.think()
            due = [place for place, span in self._spans.items() if simulation.state.tick in span]
            checks = [self._checks[run] for run in sorted(self._playing)]
            telling = {place: self._telling(place) for place in due if any(place in each.open for each in checks)}
            events = _by_run(simulation.tick.journal.events)
            for each in checks:
                each.after_deciding(due, telling, events.get(each.run, []))
            if checks := [each for each in checks if each.run not in simulation.state.endings]:
                events = _by_run(simulation.act())
            for each in checks:
                each.after_acting(due, events.get(each.run, []))
            finished = {run: self._checks[run] for run in sorted(self._playing) if not self._checks[run].open}
            self._playing -= finished.keys()
            yield finished

    def run(self) -> dict[int, ExpectationFailure | None]:
        """For a run that is alone."""
        return next(finished[0] for finished in self.play() if finished).settled

    @np.errstate(all="ignore")
    def _telling(self, place: int) -> dict[int, int]:
        """For an expectation that a formula holds: by run, the first entity that settles it, if one does."""
        prepared = self._prepared[place]
        if not isinstance(prepared.part, Holds) or not len(slots := selves(self.simulation, prepared.part.agent)):
            return {}
        decisions = self.simulation.tick.decisions
        holds = prepared.formulas["formula"].over(decisions.frame(decisions.truth, slots)) == 1
        last_first = slots[~holds if prepared.part.mode == "always" else holds][::-1]
        return dict(zip(self.simulation.state.world.runs[last_first].tolist(), last_first.tolist(), strict=True))


def _by_run(events: list[Event]) -> dict[int, list[Event]]:
    found: dict[int, list[Event]] = {}
    for event in events:
        found.setdefault(event.run, []).append(event)
    return found
