"""Playing one run to see whether its expectations hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.formula.compile import WORLD_INDEX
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


def selves(simulation: Simulation, group: str | None, member: int | None = None) -> Array:
    """Those of an entity or group that still exist; with none, the world."""
    slots = np.array(simulation.state.groups[group] if group else [WORLD_INDEX])
    if member:
        slots = slots[member - 1 : member]
    return np.asarray(slots[simulation.state.world.exists[slots]])


class ExpectationChecker:
    """Each expectation is settled as early as it can be. Those that pass are settled as None."""

    def __init__(self, setup: Setup, places: Sequence[int]) -> None:
        self._setup = setup
        pool = ("scenarios", setup.scenario_index, "expectations")
        self._open = {
            place: setup.playbook.compiler.prepare((*pool, place), setup.scenario.expectations[place])
            for place in places
        }
        self._spans = {place: span_of(setup, each.part) for place, each in self._open.items()}
        self.settled: dict[int, ExpectationFailure | None] = {}
        self.warnings: list[str] = []

    def run(self) -> dict[int, ExpectationFailure | None]:
        simulation = Simulation(self._setup)
        while self._open:
            simulation.think()
            tick = simulation.state.tick
            due = [(place, each) for place, each in self._open.items() if tick in self._spans[place]]
            for place, prepared in due:
                if isinstance(prepared.part, Chooses):
                    self._settle(place, self._choice(simulation, prepared.part))
                elif isinstance(prepared.part, Holds):
                    self._condition(simulation, place, prepared.part)
                elif isinstance(prepared.part, Ends):
                    self._outcome(simulation, place, prepared.part)
            if simulation.state.ending:
                self._close(simulation, simulation.state.ending)
                break
            events = simulation.act()
            self.warnings += [each.details["message"] for each in events if each.kind == "warning"]
            for place, prepared in due:
                if isinstance(prepared.part, Happens):
                    self._events(simulation, place, prepared.part, tick, events)
        return self.settled

    def _outcome(self, simulation: Simulation, place: int, expected: Ends) -> None:
        ending = simulation.state.ending
        tick = simulation.state.tick
        if ending is None and tick < self._spans[place][-1]:
            return
        is_so = False
        message = f"The run had no outcome by {self._at(tick)}."
        if ending:
            is_so = expected.outcome in (None, ending.outcome) and expected.winner in (None, ending.winner)
            message = self._how_it_ended(simulation, ending)
        passes = is_so == (expected.mode == "eventually")
        self._settle(place, None if passes else ExpectationFailure(self._setup.seed, tick, message))

    def _how_it_ended(self, simulation: Simulation, ending: Ending) -> str:
        return (
            f"The run ended at {self._at(ending.tick)}. {names_in(simulation).ending(ending.outcome, ending.winner)}."
        )

    def _close(self, simulation: Simulation, ending: Ending) -> None:
        """An outcome has ended the run. What had to happen has not, and what had to last has lasted."""
        events = simulation.tick.journal.events
        self.warnings += [each.details["message"] for each in events if each.kind == "warning"]
        for place, prepared in list(self._open.items()):
            expected = prepared.part
            if isinstance(expected, Happens) and ending.tick in self._spans[place] and expected.mode != "always":
                self._events(simulation, place, expected, ending.tick, events)
            if place in self._open:
                is_owed = isinstance(expected, Chooses) or expected.mode == "eventually"
                message = f"{self._how_it_ended(simulation, ending)} That was before this came about."
                self._settle(place, ExpectationFailure(self._setup.seed, ending.tick, message) if is_owed else None)

    def _settle(self, place: int, failure: ExpectationFailure | None) -> None:
        self.settled[place] = failure
        del self._open[place]

    def _at(self, tick: int) -> str:
        return f"{self._setup.time_of(tick):g} s"

    def _choice(self, simulation: Simulation, expected: Chooses) -> ExpectationFailure | None:
        world = simulation.state.world
        mind = simulation.state.mind
        tick = simulation.state.tick
        index = [each.id for each in self._setup.project.behaviors].index(expected.behavior)
        agents = selves(simulation, expected.agent, expected.member)
        groups = simulation.state.groups
        agents = agents[np.isin(agents, world.agents)]
        aims = [*mind.target[index, agents][mind.running[index, agents]].tolist()]
        aims += (
            aim
            for each in simulation.tick.decisions.firings
            if each.behavior.index == index
            for aim in each.targets[np.isin(each.agents, agents)]
        )
        targets = groups[expected.target] if expected.target else None
        if targets and expected.target_member:
            targets = targets[expected.target_member - 1 : expected.target_member]
        wanted = world.ids[targets[0]] if targets and len(targets) == 1 else None
        if expected.place:
            wanted = id_at(complex(*expected.place))
            offsets = points_of(np.array(aims, np.int64)) - complex(*expected.place)
            aims = [aim for aim, offset in zip(aims, offsets, strict=True) if abs(offset) <= expected.within + 1e-6]
        if any(targets is None or aim in targets for aim in aims):
            return None
        if not len(agents):
            return ExpectationFailure(
                self._setup.seed, tick, f"At {self._at(tick)}, '{expected.agent}' is not an agent that exists."
            )
        question = Question(expected.behavior, wanted)
        where = f" at {place_name(wanted)}" if expected.place and wanted else ""
        label = self._setup.project.behaviors[index].label()
        return self._explained(
            tick,
            f"At {self._at(tick)}, {world.names[agents[0]]} did not choose “{label}”{where}.",
            world.ids[agents[0]],
            question,
        )

    def _explained(self, tick: int, message: str, agent: str, question: Question) -> ExpectationFailure:
        history = History(self._setup)
        history.seek(tick)
        world = history.now.state.world
        for slot in (slot for slot in world.agents.tolist() if world.ids[slot] == agent):
            message = " ".join(
                [message, *why_not(history, slot, DecisionFinder(history).latest([slot])[slot], question).sentences]
            )
        return ExpectationFailure(self._setup.seed, tick, message, agent, question)

    @np.errstate(all="ignore")
    def _condition(self, simulation: Simulation, place: int, expected: Holds) -> None:
        slots = selves(simulation, expected.agent)
        decisions = simulation.tick.decisions
        tick = simulation.state.tick
        holds = np.zeros(0, bool)
        if len(slots):
            holds = self._open[place].formulas["formula"].over(decisions.frame(decisions.truth, slots)) == 1
        telling = slots[~holds if expected.mode == "always" else holds]
        world = simulation.state.world
        if len(telling) and expected.mode != "eventually":
            whose = f" for {world.names[telling[0]]}" if expected.agent else ""
            message = (
                f"At {self._at(tick)}, {expected.formula} "
                f"{'did not hold' if expected.mode == 'always' else 'held'}{whose}."
            )
            self._settle(place, ExpectationFailure(self._setup.seed, tick, message, world.ids[telling[0]]))
        elif len(telling) or tick == self._spans[place][-1]:
            missed = ExpectationFailure(
                self._setup.seed, tick, f"{expected.formula} never held {self._between(place)}."
            )
            self._settle(place, missed if expected.mode == "eventually" and not len(telling) else None)

    def _between(self, place: int) -> str:
        return f"from {self._at(self._spans[place][0])} to {self._at(self._spans[place][-1])}"

    def _events(self, simulation: Simulation, place: int, expected: Happens, tick: int, events: list[Event]) -> None:
        found = next((each for each in events if _matches(expected, each)), None)
        is_last = tick == self._spans[place][-1]
        if found and expected.mode == "never":
            names = names_in(simulation)
            self._settle(
                place,
                ExpectationFailure(
                    self._setup.seed,
                    tick,
                    f"At {self._at(tick)}, {names.actor(found)} {names.event(found)}.",
                    found.entity,
                ),
            )
        elif not found and (expected.mode == "always" or (expected.mode == "eventually" and is_last)):
            self._settle(place, self._never_happened(simulation, place, expected, tick))
        elif is_last or (found and expected.mode == "eventually"):
            self._settle(place, None)

    def _never_happened(self, simulation: Simulation, place: int, expected: Happens, tick: int) -> ExpectationFailure:
        what = f"“{expected.event}” event"
        about = ", ".join(filter(None, [expected.agent, expected.faction, expected.behavior, expected.detail]))
        if about:
            what += f" ({about})"
        when = f"at {self._at(tick)}" if expected.mode == "always" else self._between(place)
        message = f"There was no {what} {when}."
        agent = simulation.state.world.ids[simulation.state.groups[expected.agent][0]] if expected.agent else None
        if agent and expected.behavior and expected.event not in ("failed", "changed", "unlucky"):
            return self._explained(tick, f"{message} At the end:", agent, Question(expected.behavior))
        return ExpectationFailure(self._setup.seed, tick, message, agent)


def _matches(expected: Happens, event: Event) -> bool:
    if event.kind != expected.event or not is_of(event.entity, expected.agent):
        return False
    faction = event.details["faction"] if event.kind == "changed_faction" else event.entity
    return (
        (expected.faction is None or faction == f"faction:{expected.faction}")
        and (expected.behavior is None or event.details.get("behavior", expected.behavior) == expected.behavior)
        and (not expected.detail or expected.detail in event.details.values())
    )
