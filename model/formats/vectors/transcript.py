"""A tick of the engine, written down as the calls that a game would make to a runtime."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from model.arrays import Array, groups
from model.decision.cycles import CycleResult
from model.decision.formulas import EffectApplication, Prepared
from model.decision.moves import Move, MoveTest
from model.decision.playbook import CYCLES, FIXED, CompiledBehavior
from model.formats.vectors import outcomes
from model.formats.vectors.answers import Answers, AnswerSheet
from model.formats.vectors.changes import Line, StateDiff
from model.formats.vectors.checks import Checks, Start
from model.formula import tree as t
from model.formula.frame import Frame
from model.knowledge.facts import SENSES, Facts
from model.knowledge.views import TruthView
from model.schema.effects import Effect
from model.schema.emergencies import Record
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.world.events import Event


class Transcript(TickObserver):
    """Observes a simulation, and holds the lines of its latest tick.

    The engine plays both parts: the game and the runtime. What it does as the game becomes a call. What it does as the
    runtime, such as merging, forgetting and deciding, is left for the runtime under test to work out, and is checked.
    """

    def __init__(self, simulation: Simulation, answers: Answers) -> None:
        self.lines: list[Line] = []
        self.is_full = False
        """Whether the next tick's checks are to be full ones."""
        self._tick = simulation.tick
        self._world = simulation.state.world
        self._answers = answers
        self._changes = StateDiff(simulation.state, simulation.setup.policy)
        self._results: list[CycleResult] = []
        self._starts: list[Start] = []
        self._is_runtimes_turn = False
        self._is_merging = False
        self._has_handed_over = False
        self._move_checks: list[tuple[Line | None, AnswerSheet]] = []
        """Those under way, each with its line if it gets one, and the sheet to go back to."""

    def _catch_up(self) -> None:
        """Tells the runtime whatever has changed since it last heard."""
        self.lines += self._changes.all()

    # The stages of a tick.

    def tick_starts(self, simulation: Simulation) -> None:
        self._tick = simulation.tick
        self.lines = []
        self._results = []
        self._starts = []

    def after_sensing(self, simulation: Simulation) -> None:
        self._catch_up()
        self.lines.append({"do": "think", "answers": self._answers.new_sheet()})
        self._is_runtimes_turn = True

    def after_forgetting(self, simulation: Simulation) -> None:
        self._changes.accept_memory()

    def cycle_decided(self, result: CycleResult) -> None:
        self._results.append(result)

    def after_deciding(self, simulation: Simulation) -> None:
        self._changes.accept_diplomacy()
        checks = Checks(self._tick, self._changes, self._answers, self.is_full)
        self.lines += checks.lines(self._results, self._starts)
        # What the game asks itself as it acts belongs to no line.
        self._answers.new_sheet()
        self._is_runtimes_turn = False

    def tick_ends(self, simulation: Simulation, events: list[Event]) -> None:
        self._catch_up()
        self.lines.append({"do": "next_tick"})

    # Knowledge.

    def terrain_asked(
        self, query: str, on_truth: bool, agents: Array, points: tuple[Array, ...], answers: Array
    ) -> None:
        self._answers.note_terrain(self._tick, query, on_truth, agents, points, answers)

    def before_merge(self, knowers: Array, subjects: Array, fields: Array, offered: Facts) -> None:
        self._is_merging = bool(offered.known.any())
        if not self._is_merging:
            return
        self._catch_up()
        if offered.hops.any():
            for listener, rows in groups(knowers):
                self.lines.append(self._reception(listener, subjects[rows], offered.rows(rows)))
        else:
            self.lines.append(self._observation(knowers, subjects, fields, offered))

    def after_merge(self) -> None:
        if self._is_merging:
            self._changes.accept_memory()

    def _reception(self, listener: int, subjects: Array, offered: Facts) -> Line:
        ids = self._world.ids
        report = {ids[subject]: self._changes.facts(offered, row) for row, subject in enumerate(subjects.tolist())}
        return {"do": "receive", "listener": ids[listener], "report": report}

    def _observation(self, knowers: Array, subjects: Array, fields: Array, offered: Facts) -> Line:
        ids = self._world.ids
        names = self._world.codebook.fields
        errors: list[Line] = [{} for _ in knowers]
        for place, row in np.argwhere(offered.misperceived).tolist():
            errors[row][names[fields[place]]] = self._changes.value(fields[place], offered.value[place, row])
        columns = zip(knowers, subjects, offered.confidence[0].tolist(), errors, strict=True)
        looks = [[ids[knower], ids[subject], confidence, wrong] for knower, subject, confidence, wrong in columns]
        return {"do": "observe", "sense": SENSES[offered.sense[0, 0]], "looks": looks}

    # The effects of phases and requests, which a runtime hands to the game in the middle of its thinking.

    def before_plan_effect(self, effect: Prepared[Effect], applications: list[EffectApplication]) -> None:
        self._hand_over(outcomes.effects_of(self._tick, effect, applications))

    def before_plan_record(self, record: Prepared[Record], owners: Array) -> None:
        self._hand_over(outcomes.record_as_effects(self._tick, record, owners))

    def _hand_over(self, effects: list[list[Any]]) -> None:
        self._changes.accept_diplomacy()
        self._is_runtimes_turn = False
        self._has_handed_over = bool(effects)
        if effects:
            self.lines.append({"do": "apply", "effects": effects})

    def after_plan_change(self) -> None:
        self._is_runtimes_turn = True
        if self._has_handed_over:
            self._catch_up()
            self.lines.append({"do": "resume"})

    def before_faction_change(self, entity: int, faction: int) -> None:
        self._catch_up()
        name = outcomes.decoded(self._tick, t.FACTION, np.array(faction))
        self.lines.append({"do": "change_faction", "entity": self._world.ids[entity], "faction": name})

    # Keys and behaviors.

    def key_given(self, key: int, agents: Array, cycle: int) -> None:
        # A key that left its holder asleep came from the holder's own behavior, or made no difference.
        is_own = ~self._tick.mind.awake[agents] | (cycle == FIXED)
        cycles = [CYCLES[cycle] if own else None for own in is_own]
        self._call("give_key", agents, key=[self._tick.setup.project.keys[key].id] * len(agents), cycle=cycles)

    def key_taken(self, key: int, agents: Array) -> None:
        self._call("take_key", agents, key=[self._tick.setup.project.keys[key].id] * len(agents))

    def target_replaced(self, agent: int, former: int, target: int) -> None:
        ids = self._world.ids
        self._call("replace_target", np.array([agent]), former=[ids[former]], target=[ids[target]])

    def behavior_starts(self, behavior: CompiledBehavior, agents: Array, targets: Array, cycle: int) -> None:
        for agent, target in zip(agents.tolist(), targets.tolist(), strict=True):
            self._starts.append(Start(behavior, agent, target, cycle))

    def behavior_ends(self, behavior: CompiledBehavior, agents: Array) -> None:
        # Without a cooldown, nothing in a runtime depends on the very moment.
        cools = self._tick.setup.playbook.cooldowns(behavior, self._world.archetype[agents]).any()
        timing = {"spare": self._spare(behavior, agents)} if cools else {}
        self._call("end", agents, behavior=[behavior.part.id] * len(agents), **timing)

    def behavior_fails(self, behavior: CompiledBehavior, agents: Array, targets: Array, reason: str) -> None:
        count = len(agents)
        target_ids = [self._tick.journal.id_of(target) for target in targets.tolist()]
        spare = self._spare(behavior, agents)
        ids = [behavior.part.id] * count
        self._call("end", agents, behavior=ids, failure=[reason] * count, target=target_ids, spare=spare)

    def _spare(self, behavior: CompiledBehavior, agents: Array) -> list[float]:
        return [ticks * self._tick.setup.tick_length for ticks in self._tick.decisions.spare(behavior, agents).tolist()]

    def _call(self, do: str, agents: Array, **arguments: Sequence[str | float | None]) -> None:
        """One call by the game for each agent. Each argument has a value for each agent."""
        if self._is_runtimes_turn or not len(agents):
            return
        self.lines += self._changes.of_roster()
        for at, agent in enumerate(agents.tolist()):
            own = {name: values[at] for name, values in arguments.items()}
            self.lines.append({"do": do, "agent": self._world.ids[agent], **own})

    # Moves.

    def before_move_check(self, frame: Frame, move: Move, is_zone: bool) -> None:
        sheet = self._answers.sheet
        is_one_true_move = isinstance(frame.view, TruthView) and frame.shape == (1,)
        # A frame that has results from an earlier check would not ask all its questions again.
        if self._is_runtimes_turn or self._move_checks or not is_one_true_move or frame.results:
            self._move_checks.append((None, sheet))
            return
        self._catch_up()
        self._move_checks.append((self._refusal_line(frame, move, is_zone), sheet))
        self._answers.new_sheet()
        if is_zone:
            # The engine stops at the first refusal, but a runtime may want the answers for every condition.
            list(self._tick.setup.playbook.move_checker.zone_tests(frame, move))

    def after_move_check(self, refusal: MoveTest | None) -> None:
        line, outer_sheet = self._move_checks.pop()
        if line:
            expected = [refusal.check, refusal.message] if refusal else None
            self.lines.append({**line, "expect": expected, "answers": self._answers.sheet})
        self._answers.sheet = outer_sheet

    def _refusal_line(self, frame: Frame, move: Move, is_zone: bool) -> Line:
        line: Line = {"do": "refusal", "way": "walk" if is_zone else move.way}
        for party in ("thing", "destination", "mover"):
            line[party] = self._tick.journal.id_of(int(frame.variables[party].index.item()))
        if not is_zone:
            line["amount"] = outcomes.finite(move.amount.item())
            point = outcomes.decoded(self._tick, t.POINT, move.point.item())
            if line["destination"] is None:
                line["destination"] = point
            elif point:
                line["spot"] = point
        return line
