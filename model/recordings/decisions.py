"""One agent's latest decisions in a recording, scored again, with what can be asked about them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from model.decision.decision_pass import WhatIf
from model.decision.playbook import Playbook
from model.errors import MindbenchError
from model.formats.files import FileError
from model.inspection.why_not import answer_from_records, with_flips_for
from model.recordings.lines import MAX_TICKS_BETWEEN_FULL
from model.recordings.recording import Recording, Stretches
from model.recordings.scoring import disagreement, records_of, scored_again
from model.recordings.stretch import Thought
from model.records.contexts import Context, Decision
from model.records.decisions import DecisionRecord
from model.records.questions import Answer, Question
from model.records.run import RunInfo
from model.schema.behaviors import Cycle
from model.schema.project import Project
from model.schema.situations import Situation
from model.situations.deciding import Decided

_MOST_STRETCHES_BACK = 20
_KEPT = 4


class Rescored:
    """A thought under the config that the game ran. What it works out raises MindbenchError if that cannot score it."""

    def __init__(self, config: Project, thought: Thought) -> None:
        self._config = config
        self.thought = thought

    @cached_property
    def _decided(self) -> Decided:
        return scored_again(self._config, self.thought)

    @cached_property
    def records(self) -> dict[Cycle, DecisionRecord]:
        return records_of(self.thought, self._decided)

    @cached_property
    def disagreement(self) -> str:
        return disagreement(self._config, self.thought, self._decided)

    def situation(self, game: str) -> Situation:
        """With no demand yet."""
        moment = self._decided.moment
        notes = f"From {game or 'a game'}, at {round(moment.tick * moment.tick_length, 9):g} s."
        return Situation(id="situation", notes=notes, archetype=self.thought.archetype, moment=moment)

    @property
    def playbook(self) -> Playbook:
        return self._decided.playbook

    def target_called(self, target: str) -> int:
        return self._decided.target_called(target)

    def would_choose(self, context: Context, what_if: WhatIf) -> bool:
        record = records_of(self.thought, scored_again(self._config, self.thought, what_if)).get(context.cycle)
        chosen = ((each.behavior, each.won_on) for each in (record.behaviors if record else ()))
        return (context.behavior.id, context.target) in chosen


@dataclass(frozen=True)
class Latest:
    """As of one tick."""

    last: Thought | None
    by_cycle: dict[Cycle, Rescored]
    """The update cycle when it last ran, and then the fixed cycle if it ran on this tick."""
    fault: FileError | None = None

    def why_none(self, who: str) -> str:
        """Empty if there are records."""
        if self.fault:
            return f"This decision of {who} cannot be read. {self.fault}"
        try:
            if self.records:
                return ""
        except MindbenchError as error:
            return f"This decision of {who} cannot be scored. {error}"
        return f"The game sent no decision of {who} here. It was not watched, or had yet to think."

    @property
    def records(self) -> list[DecisionRecord]:
        return [each.records[cycle] for cycle, each in self.by_cycle.items() if cycle in each.records]

    @property
    def disagreement(self) -> str:
        return next(filter(None, (each.disagreement for each in self.by_cycle.values())), "")

    def answer(self, run: RunInfo, tick: int, question: Question, with_flips: bool = True) -> Answer:
        answer = answer_from_records(run, tick, self.records, question)
        for record in self.records if with_flips else ():
            if context := Decision(record, run.project).context(answer.behavior, answer.target or ""):
                return with_flips_for(answer, self.by_cycle[record.cycle], context)
        return answer


class Decisions:
    """Finds decisions for one thread, and keeps the last few."""

    def __init__(self, recording: Recording, stretches: Stretches) -> None:
        self._recording = recording
        self._stretches = stretches
        self._kept: dict[int, Rescored] = {}

    def latest(self, agent: str, tick: int) -> Latest:
        try:
            return self._latest(agent, tick)
        except FileError as fault:
            return Latest(None, {}, fault)

    def _latest(self, agent: str, tick: int) -> Latest:
        last = None
        by_cycle: dict[Cycle, Rescored] = {}
        for thought in self._back_from(agent, tick):
            last = last or thought
            if "update" in thought.cycles:
                by_cycle["update"] = self._rescored(thought)
                break
        if last and last.tick == tick and "fixed" in last.cycles:
            by_cycle["fixed"] = self._rescored(last)
        return Latest(last, by_cycle)

    def made_on(self, agent: str, tick: int) -> Rescored:
        thought = next(self._back_from(agent, tick), None)
        if thought is None or thought.tick != tick:
            raise MindbenchError("That decision is no longer in the recording.")
        return self._rescored(thought)

    def _back_from(self, agent: str, tick: int) -> Iterator[Thought]:
        """Under the same config, and not from so long ago that the agent must have thought since, unwatched."""
        recording = self._recording
        newest = recording.stretch_number(tick)
        config = recording.seek_points[newest].config
        intervals = (each.think_interval for each in recording.config(config).project.archetypes)
        earliest = tick - math.ceil(max(intervals, default=0) / recording.tick_length) - MAX_TICKS_BETWEEN_FULL
        for number in range(newest, max(-1, newest - _MOST_STRETCHES_BACK), -1):
            if recording.seek_points[number].config != config:
                return
            for thought in self._stretches[number].thoughts_back_from(agent, tick):
                if thought.tick < earliest:
                    return
                yield thought
            if recording.seek_points[number].tick <= earliest:
                return

    def _rescored(self, thought: Thought) -> Rescored:
        found = self._kept.pop(thought.place.offset, None)
        found = found or Rescored(self._recording.config(thought.config).project, thought)
        self._kept = dict(list(self._kept.items())[-_KEPT:]) | {thought.place.offset: found}
        return found
