"""Settling one run's expectations as it goes, and saying why one failed."""

from collections.abc import Mapping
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
