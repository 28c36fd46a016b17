"""Writing one agent's part of a cycle down as a decision record."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import NONE, Array
from model.decision.cycles import CycleResult
from model.decision.decision_pass import DecisionPass
from model.decision.scoring import BehaviorScores, Veto
from model.decision.tandems import TandemAttempt
from model.records.decisions import BehaviorRecord, Choice, ConsiderationRecord, DecisionRecord, Role, VetoRecord
from model.schema.behaviors import Cycle

CYCLE_NAMES: tuple[Cycle, ...] = ("update", "fixed")


class RecordedCycle:
    """One agent's row of a cycle's result, with the mind that the cycle left behind. `names` are by slot."""

    def __init__(self, decisions: DecisionPass, names: Sequence[str], result: CycleResult, row: int) -> None:
        self._decisions = decisions
        self._names = names
        self.mind = decisions.mind
        self.result = result
        self.row = row

    @property
    def agent(self) -> int:
        return int(self.result.agents[self.row])

    @property
    def winner(self) -> Choice | None:
        behavior = int(self.result.choice.behaviors[self.row])
        if behavior == NONE:
            return None
        target = int(self.result.choice.targets[self.row])
        return Choice(self._decisions.playbook.project.behaviors[behavior].id, self._id_of(target))

    def chose(self, choice: Choice) -> bool:
        """Whether that won as a solo, or fired as a tandem."""
        fired = (Choice(each.scores.behavior.part.id, self._fired_on(each) or "") for each in self.result.tandems)
        return choice == self.winner or choice in fired

    def record(self) -> DecisionRecord:
        behaviors = list(self._behaviors())
        named = {self._id_of(self.agent)}.union(*(each.targets for each in behaviors))
        ids = map(self._id_of, range(len(self._names)))
        return DecisionRecord(
            agent=self._id_of(self.agent),
            archetype=self.result.archetype.part.id,
            tick=self._decisions.tick,
            cycle=CYCLE_NAMES[self.result.cycle],
            behaviors=behaviors,
            names={entity: name for entity, name in zip(ids, self._names, strict=True) if entity in named},
        )

    def _id_of(self, target: int) -> str:
        return self._decisions.journal.target_id(target)

    def _fired_on(self, attempt: TandemAttempt) -> str | None:
        return self._id_of(attempt.targets[self.row]) if attempt.fired[self.row] else None

    def _behaviors(self) -> Iterator[BehaviorRecord]:
        winner = self.winner
        for scores in self.result.solos:
            has_won = winner is not None and winner.behavior == scores.behavior.part.id
            yield self._behavior(scores, "solo", winner.target if winner and has_won else None)
        # A tandem is scored in each wave. The wave that counts is the one in which it fired, or else the last.
        telling: dict[int, TandemAttempt] = {}
        for attempt in self.result.tandems:
            earlier = telling.get(attempt.scores.behavior.index)
            if earlier is None or not earlier.fired[self.row]:
                telling[attempt.scores.behavior.index] = attempt
        for attempt in telling.values():
            wave = int(attempt.waves[self.row]) if attempt.fired[self.row] else None
            yield self._behavior(attempt.scores, "tandem", self._fired_on(attempt), wave)
        for scores in self.result.managed:
            yield self._behavior(scores, "child")

    def _behavior(
        self, scores: BehaviorScores, role: Role, won_on: str | None = None, wave: int | None = None
    ) -> BehaviorRecord:
        cells = _Cells(self.row, scores.is_context[self.row].nonzero()[0])
        targets = scores.targets[self.row, cells.columns].tolist()
        considerations = [
            ConsiderationRecord(
                consideration=each.consideration.id,
                raw=cells.finite(each.raw),
                normalized=cells.finite(each.normalized),
                response=cells.numbers(each.response),
                compensated=cells.numbers(each.compensated),
                used_fallback=cells.of(each.was_unknown),
            )
            for each in scores.readings
        ]
        vetoes = (self._veto(scores, veto, cells.of(veto.applies), targets) for veto in scores.vetoes)
        return BehaviorRecord(
            behavior=scores.behavior.part.id,
            role=role,
            weight=scores.behavior.part.weight,
            rank=scores.behavior.part.rank,
            targets=[self._id_of(target) for target in targets],
            score=cells.numbers(scores.score),
            attraction=cells.numbers(scores.attraction),
            momentum=cells.numbers(scores.momentum),
            is_running=cells.of(scores.is_running),
            considerations=considerations,
            vetoes=[veto for veto in vetoes if veto.lock or any(veto.applies)],
            won_on=won_on,
            wave=wave,
        )

    def _veto(self, scores: BehaviorScores, veto: Veto, applies: list[bool], targets: list[int]) -> VetoRecord:
        if veto.kind == "lock":
            return VetoRecord("lock", applies, lock=scores.behavior.locks[veto.lock].part.id)
        if veto.kind not in ("cooldown", "retry") or not any(applies):
            return VetoRecord(veto.kind, applies)
        index = scores.behavior.index
        delays = self.mind.delays
        is_own = (delays["behavior"] == index) & (delays["agent"] == self.agent)
        delays = np.sort(delays[is_own & (delays["is_retry"] == (veto.kind == "retry"))], order="until")
        by_target = dict(zip(delays["target"].tolist(), map(math.ceil, delays["until"].tolist()), strict=True))
        for_all = math.ceil(self.mind.ready[index, self.agent])
        ends = [
            by_target.get(target, for_all) if waits else None for target, waits in zip(targets, applies, strict=True)
        ]
        return VetoRecord(veto.kind, applies, until=ends)


@dataclass(frozen=True)
class _Cells:
    """One agent's contexts, to be picked out of arrays that broadcast to (agents, targets)."""

    row: int
    columns: Array

    def of(self, values: Array) -> list[Any]:
        if values.size == 1:
            return [values.item()] * len(self.columns)
        values = np.atleast_2d(values)
        line = values[self.row if len(values) > 1 else 0]
        picked: list[Any] = line[self.columns].tolist() if len(line) > 1 else line.tolist() * len(self.columns)
        return picked

    def numbers(self, values: Array) -> list[float]:
        return self.of(np.asarray(values, float))

    def finite(self, values: Array) -> list[float | None]:
        return [number if math.isfinite(number) else None for number in self.numbers(values)]
