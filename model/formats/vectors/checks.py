"""The lines that check a runtime once it has thought: its memories, decisions, operands and effects."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from model.decision.cycles import CycleResult
from model.decision.formulas import evaluate
from model.decision.playbook import CYCLES, UPDATE, CompiledBehavior
from model.decision.tandems import is_settled_in_wave
from model.formats.vectors import outcomes
from model.formats.vectors.answers import Answers
from model.formats.vectors.changes import Line, StateDiff
from model.formula.frame import Frame
from model.schema.effects import Effect
from model.simulation.tick import Tick
from model.wording.speech import filled_in

_MEMORY_EVENTS = ("forgot", "received", "briefed", "missed")


class Start(NamedTuple):
    behavior: CompiledBehavior
    agent: int
    target: int
    cycle: int


class Checks:
    """The checks of one tick, made in mid-tick. Full ones hold every memory and every raw input."""

    def __init__(self, tick: Tick, changes: StateDiff, answers: Answers, is_full: bool) -> None:
        self._tick = tick
        self._ids = tick.world.ids
        self._changes = changes
        self._answers = answers
        self._is_full = is_full

    def lines(self, results: list[CycleResult], starts: list[Start]) -> Iterator[Line]:
        yield from self._memories()
        yield self._decisions(results, starts)
        for start in starts:
            yield from self._started(start.behavior, start.agent, start.target)
        for firing in self._tick.decisions.firings:
            for agent, target in zip(firing.agents.tolist(), firing.targets.tolist(), strict=True):
                yield self._effects(firing.behavior, agent, target, "fired", None)

    def _memories(self) -> Iterator[Line]:
        tick = self._tick
        ids = self._ids
        memory = tick.state.beliefs.contacts
        has_news = {event.entity for event in tick.journal.events if event.kind in _MEMORY_EVENTS}
        for knower in (*tick.setup.codebook.factions.tolist(), *tick.world.agents.tolist()):
            if self._is_full or ids[knower] in has_news:
                rows = memory.rows_of(knower)
                pairs = zip(memory.subjects_at(rows).tolist(), rows.tolist(), strict=True)
                subjects = {ids[subject]: self._changes.facts(memory.facts, row) for subject, row in pairs}
                yield {"do": "memory", "knower": ids[knower], "subjects": subjects}

    def _decisions(self, results: list[CycleResult], starts: list[Start]) -> Line:
        tick = self._tick
        ids = self._ids
        started = [
            [
                "started",
                ids[start.agent],
                start.behavior.part.id,
                tick.journal.target_id(start.target),
                CYCLES[start.cycle],
            ]
            for start in starts
        ]
        return {
            "do": "decided",
            "decisions": sum(len(result.agents) for result in results if result.cycle == UPDATE),
            "gauges": outcomes.gauges_of(tick),
            "scores": [each for result in results for each in outcomes.scores_of(tick, result, self._is_full)],
            "events": [*outcomes.events_of(tick), *started],
            "minds": outcomes.minds_of(tick),
        }

    def _started(self, behavior: CompiledBehavior, agent: int, target: int) -> Iterator[Line]:
        """The effects at every moment of a behavior and its steps, and each step's operands."""
        for step, effects in ((None, behavior.effects), *enumerate(each.effects for each in behavior.steps)):
            for when in dict.fromkeys(effect.part.when for effect in effects):
                yield self._effects(behavior, agent, target, when, step)
        for step in range(len(behavior.steps)):
            yield self._operands(behavior, agent, target, step)

    def _operands(self, behavior: CompiledBehavior, agent: int, target: int, step: int) -> Line:
        sheet = self._answers.new_sheet()
        expected = {}
        for name, formula in behavior.steps[step].prepared.formulas.items():
            frame = self._frame(agent, target, on_truth=name == "requires")
            expected[name] = outcomes.decoded(self._tick, formula.node.type, formula.over(frame)[0])
        if text := behavior.steps[step].prepared.text:
            values = text.values(self._frame(agent, target, on_truth=False))
            expected["text"] = filled_in(text.node, values[0], self._tick.world)
        return {**self._about("operands", behavior, agent, target, step), "expect": expected, "answers": sheet}

    def _effects(self, behavior: CompiledBehavior, agent: int, target: int, when: str, step: int | None) -> Line:
        sheet = self._answers.new_sheet()
        expected = self._keys_for_others(behavior, agent) if when == "fired" else []
        effects = behavior.effects if step is None else behavior.steps[step].effects
        for effect in effects:
            if _is_due(effect.part, when):
                frame = self._frame(agent, target, on_truth=effect.part.recipients == "everyone")
                expected += outcomes.effects_of(self._tick, effect, [evaluate(effect, frame, behavior.index)])
        about = self._about("effects", behavior, agent, target, step)
        return {**about, "when": when, "expect": expected, "answers": sheet}

    def _keys_for_others(self, tandem: CompiledBehavior, agent: int) -> list[list[Any]]:
        """These were evaluated in the tandem's wave."""
        found = []
        for application in self._tick.decisions.key_effects:
            if application.behavior == tandem.index:
                own = application.only(application.actors == agent)
                effect = next(each for each in tandem.effects if each.part is application.effect)
                found += outcomes.effects_of(self._tick, effect, [own])
        return found

    def _frame(self, agent: int, target: int, on_truth: bool) -> Frame:
        decisions = self._tick.decisions
        agents = np.array([agent])
        view = decisions.truth if on_truth else next(decisions.views_of(agents))[0]
        return decisions.frame(view, agents, np.array([target]))

    def _about(self, do: str, behavior: CompiledBehavior, agent: int, target: int, step: int | None) -> Line:
        id_of = self._tick.journal.target_id
        return {"do": do, "agent": id_of(agent), "behavior": behavior.part.id, "target": id_of(target), "step": step}


def _is_due(effect: Effect, when: str) -> bool:
    if when == "fired":
        return effect.when != "interruption" and not is_settled_in_wave(effect)
    return effect.when == when
