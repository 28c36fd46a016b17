"""Playing runs to see whether their expectations hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.decision.formulas import Prepared
from model.inspection.breakpoints import is_of
from model.inspection.decision_finder import DecisionFinder
from model.inspection.run_info import names_in
from model.inspection.why_not import why_not
from model.places import id_at, place_name, points_of
from model.records.outcomes import Ending
from model.records.questions import Question
from model.schema.expectations import Chooses, Ends, Expectation, Happens, Holds
from model.simulation.engine import Simulation
from model.simulation.history import History
from model.simulation.setup import Setup
from model.world.events import Event


@dataclass(frozen=True)
class ExpectationFailure:
    seed: int
    tick: int
    message: str
    agent: str | None = None
    question: Question | None = None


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
        first_failures: dict[int, int] = {}
        self._checks = [
            RunChecks(self.simulation, run, self._prepared, self._spans, first_failures)
            for run in range(len(setup.seeds))
        ]
        self._playing = set(range(len(setup.seeds)))

    def play(self) -> Iterator[dict[int, "RunChecks"]]:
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


class RunChecks:
    """One run's expectations, by position. Each is settled as early as it can be, and as None if it passes."""

    def __init__(
        self,
        simulation: Simulation,
        run: int,
        prepared: Mapping[int, Prepared[Expectation]],
        spans: Mapping[int, range],
        first_failures: dict[int, int],
    ) -> None:
        """The runs of a batch share `first_failures`: for each expectation, the first run so far that it failed in."""
        self._simulation = simulation
        self._setup = simulation.setup
        self._seed = simulation.setup.seeds[run]
        self._spans = spans
        self._first_failures = first_failures
        self.run = run
        self.open = {place: each.part for place, each in prepared.items()}
        self.settled: dict[int, ExpectationFailure | None] = {}
        self.warnings: list[str] = []

    def after_deciding(self, due: list[int], telling: Mapping[int, dict[int, int]], events: list[Event]) -> None:
        for place in due:
            expected = self.open.get(place)
            if isinstance(expected, Chooses):
                self._settle(place, self._choice(place, expected))
            elif isinstance(expected, Holds):
                self._condition(place, expected, telling[place].get(self.run))
            elif isinstance(expected, Ends):
                self._outcome(place, expected)
        if ending := self._simulation.state.endings.get(self.run):
            self._close(ending, events)

    def after_acting(self, due: list[int], events: list[Event]) -> None:
        self.warnings += [each.details["message"] for each in events if each.kind == "warning"]
        for place in due:
            if isinstance(expected := self.open.get(place), Happens):
                self._events(place, expected, self._simulation.state.tick - 1, events)

    def _members(self, group: str, member: int | None = None) -> Array:
        slots = np.array(self._simulation.state.groups[group])
        slots = slots[self._simulation.state.world.runs[slots] == self.run]
        return np.asarray(slots[member - 1 : member] if member else slots)

    def _outcome(self, place: int, expected: Ends) -> None:
        ending = self._simulation.state.endings.get(self.run)
        tick = self._simulation.state.tick
        if ending is None and tick < self._spans[place][-1]:
            return
        is_so = False
        message = f"The run had no outcome by {self._at(tick)}."
        if ending:
            is_so = expected.outcome in (None, ending.outcome) and expected.winner in (None, ending.winner)
            message = self._how_it_ended(ending)
        passes = is_so == (expected.mode == "eventually")
        self._settle(place, None if passes else ExpectationFailure(self._seed, tick, message))

    def _how_it_ended(self, ending: Ending) -> str:
        names = names_in(self._simulation, self.run)
        return f"The run ended at {self._at(ending.tick)}. {names.ending(ending.outcome, ending.winner)}."

    def _close(self, ending: Ending, events: list[Event]) -> None:
        """An outcome has ended the run. What had to happen has not, and what had to last has lasted."""
        self.warnings += [each.details["message"] for each in events if each.kind == "warning"]
        for place, expected in list(self.open.items()):
            if isinstance(expected, Happens) and ending.tick in self._spans[place] and expected.mode != "always":
                self._events(place, expected, ending.tick, events)
            if place in self.open:
                is_owed = isinstance(expected, Chooses) or expected.mode == "eventually"
                message = f"{self._how_it_ended(ending)} That was before this came about."
                self._settle(place, ExpectationFailure(self._seed, ending.tick, message) if is_owed else None)

    def _settle(self, place: int, failure: ExpectationFailure | None) -> None:
        self.settled[place] = failure
        del self.open[place]
        if failure:
            self._first_failures[place] = min(self.run, self._first_failures.get(place, self.run))

    def _at(self, tick: int) -> str:
        return f"{self._setup.time_of(tick):g} s"

    def _choice(self, place: int, expected: Chooses) -> ExpectationFailure | None:
        world = self._simulation.state.world
        mind = self._simulation.state.mind
        tick = self._simulation.state.tick
        index = [each.id for each in self._setup.project.behaviors].index(expected.behavior)
        agents = self._members(expected.agent, expected.member)
        agents = agents[np.isin(agents, world.agents)]
        aims = [*mind.target[index, agents][mind.running[index, agents]].tolist()]
        aims += (
            aim
            for each in self._simulation.tick.decisions.firings
            if each.behavior.index == index
            for aim in each.targets[np.isin(each.agents, agents)]
        )
        targets = self._members(expected.target, expected.target_member).tolist() if expected.target else None
        wanted = world.ids[targets[0]] if targets and len(targets) == 1 else None
        if expected.place:
            wanted = id_at(complex(*expected.place))
            offsets = points_of(np.array(aims, np.int64)) - complex(*expected.place)
            aims = [aim for aim, offset in zip(aims, offsets, strict=True) if abs(offset) <= expected.within + 1e-6]
        if any(targets is None or aim in targets for aim in aims):
            return None
        if not len(agents):
            return ExpectationFailure(
                self._seed, tick, f"At {self._at(tick)}, '{expected.agent}' is not an agent that exists."
            )
        question = Question(expected.behavior, wanted)
        where = f" at {place_name(wanted)}" if expected.place and wanted else ""
        label = self._setup.project.behaviors[index].label()
        return self._explained(
            place,
            tick,
            f"At {self._at(tick)}, {world.names[agents[0]]} did not choose “{label}”{where}.",
            world.ids[agents[0]],
            question,
        )

    def _explained(self, place: int, tick: int, message: str, agent: str, question: Question) -> ExpectationFailure:
        """Asking why takes a run of its own, and only the first seed's failure is ever shown."""
        if self._first_failures.get(place, self.run) < self.run:
            return ExpectationFailure(self._seed, tick, message, agent, question)
        setup = self._setup
        history = History(Setup(setup.project, setup.scenario, self._seed, setup.playbook.host_functions))
        history.seek(tick)
        world = history.now.state.world
        for slot in (slot for slot in world.agents.tolist() if world.ids[slot] == agent):
            message = " ".join(
                [message, *why_not(history, slot, DecisionFinder(history).latest([slot])[slot], question).sentences]
            )
        return ExpectationFailure(self._seed, tick, message, agent, question)

    def _condition(self, place: int, expected: Holds, telling: int | None) -> None:
        tick = self._simulation.state.tick
        world = self._simulation.state.world
        if telling is not None and expected.mode != "eventually":
            whose = f" for {world.names[telling]}" if expected.agent else ""
            message = (
                f"At {self._at(tick)}, {expected.formula} "
                f"{'did not hold' if expected.mode == 'always' else 'held'}{whose}."
            )
            self._settle(place, ExpectationFailure(self._seed, tick, message, world.ids[telling]))
        elif telling is not None or tick == self._spans[place][-1]:
            missed = ExpectationFailure(self._seed, tick, f"{expected.formula} never held {self._between(place)}.")
            self._settle(place, missed if expected.mode == "eventually" and telling is None else None)

    def _between(self, place: int) -> str:
        return f"from {self._at(self._spans[place][0])} to {self._at(self._spans[place][-1])}"

    def _events(self, place: int, expected: Happens, tick: int, events: list[Event]) -> None:
        found = next((each for each in events if _matches(expected, each)), None)
        is_last = tick == self._spans[place][-1]
        if found and expected.mode == "never":
            names = names_in(self._simulation, self.run)
            self._settle(
                place,
                ExpectationFailure(
                    self._seed,
                    tick,
                    f"At {self._at(tick)}, {names.actor(found)} {names.event(found)}.",
                    found.entity,
                ),
            )
        elif not found and (expected.mode == "always" or (expected.mode == "eventually" and is_last)):
            self._settle(place, self._never_happened(place, expected, tick))
        elif is_last or (found and expected.mode == "eventually"):
            self._settle(place, None)

    def _never_happened(self, place: int, expected: Happens, tick: int) -> ExpectationFailure:
        what = f"“{expected.event}” event"
        about = ", ".join(filter(None, [expected.agent, expected.faction, expected.behavior, expected.detail]))
        if about:
            what += f" ({about})"
        when = f"at {self._at(tick)}" if expected.mode == "always" else self._between(place)
        message = f"There was no {what} {when}."
        agent = self._simulation.state.world.ids[self._members(expected.agent)[0]] if expected.agent else None
        if agent and expected.behavior and expected.event not in ("failed", "changed", "unlucky"):
            return self._explained(place, tick, f"{message} At the end:", agent, Question(expected.behavior))
        return ExpectationFailure(self._seed, tick, message, agent)


def _matches(expected: Happens, event: Event) -> bool:
    if event.kind != expected.event or not is_of(event.entity, expected.agent):
        return False
    faction = event.details["faction"] if event.kind == "changed_faction" else event.entity
    return (
        (expected.faction is None or faction == f"faction:{expected.faction}")
        and (expected.behavior is None or event.details.get("behavior", expected.behavior) == expected.behavior)
        and (not expected.detail or expected.detail in event.details.values())
    )
