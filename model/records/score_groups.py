"""One behavior's contexts, sorted for reading: the best, its rivals, and those that are ruled out, by reason."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from model.records.contexts import Context, Decision
from model.records.decisions import BehaviorRecord, VetoKind, VetoRecord
from model.schema.project import find
from model.wording.phrases import ABOUT_A_PLACE

_STATES: dict[VetoKind, str] = {
    "disabled": "disabled",
    "cooldown": "cooling down",
    "retry": "waiting to retry",
    "reserved": "reserved by a teammate",
    "busy": "held up by something uninterruptible",
    "rank": "outranked",
    "limit": "past the recheck limit",
    "threshold": "not above the threshold",
}
_PLAIN_TESTS = {"is_enemy(target)": "an enemy", "is_ally(target)": "an ally", "in_view(target)": "in view"}
_PLAIN_TESTS[ABOUT_A_PLACE["hidden"].formula] = "hidden"
_TYPE_TEST = re.compile(r'is_a\(target, *"(\w+)"\)')


@dataclass(frozen=True)
class RuledOut:
    """Targets that are ruled out for one reason."""

    reason: str
    """Names the reason, the same from tick to tick."""
    text: str
    places: list[int]


class BehaviorScores:
    """A target is given by its place in the record. A crowd has thousands, so a context is made only when asked for."""

    def __init__(self, decision: Decision, scored: BehaviorRecord, places: Sequence[int]) -> None:
        """The places are those of the targets to list."""
        self.decision = decision
        self.scored = scored
        self.behavior = decision.behaviors[scored.behavior]
        barred = {place for veto in scored.vetoes for place, applies in enumerate(veto.applies) if applies}
        ranked = sorted(places, key=lambda place: -scored.score[place])
        self.eligible = [place for place in ranked if place not in barred]
        self.barred = [place for place in ranked if place in barred]
        self.best = self._best_place(places)

    def context(self, place: int) -> Context:
        return Context(self.decision, self.scored, place)

    def _best_place(self, places: Sequence[int]) -> int | None:
        """None if there is no target, or if several fail at the very first hurdle and nothing else is left."""
        scored = self.scored
        if scored.won_on is not None and (winner := scored.targets.index(scored.won_on)) in places:
            return winner
        if self.eligible:
            return self.eligible[0]
        if not self.barred:
            return None
        if scored.score[self.barred[0]] > 0 or len(self.barred) == 1:
            return self.barred[0]
        # All score 0. The one that got furthest down the list of considerations is the one that was meant.
        furthest = max(self.barred, key=self._first_zero)
        return furthest if self._first_zero(furthest) > 0 else None

    def _first_zero(self, place: int) -> int:
        """The number of the first consideration that gives 0, or else how many there are."""
        for number, each in enumerate(self.scored.considerations):
            if each.response[place] == 0:
                return number
        return len(self.scored.considerations)

    @property
    def rivals(self) -> list[int]:
        """The other eligible targets, best first."""
        return [place for place in self.eligible if place != self.best]

    @cached_property
    def ruled_out(self) -> list[RuledOut]:
        """All but the best, each under its first reason."""
        groups: dict[str, list[int]] = {}
        for place in self.barred:
            if place != self.best:
                groups.setdefault(self._reason(place), []).append(place)
        return [RuledOut(reason, self._text(places), places) for reason, places in groups.items()]

    def _first_veto(self, place: int) -> VetoRecord:
        return next(each for each in self.scored.vetoes if each.applies[place])

    def _reason(self, place: int) -> str:
        if (zero := self._first_zero(place)) < len(self.scored.considerations):
            return f"zero {self.scored.considerations[zero].consideration}"
        veto = self._first_veto(place)
        return f"{veto.kind} {veto.lock}"

    def _text(self, places: list[int]) -> str:
        are = "1 is" if len(places) == 1 else f"{len(places)} are"
        zero = self._first_zero(places[0])
        if zero == len(self.scored.considerations):
            veto = self._first_veto(places[0])
            lock = find(self.behavior.locks, veto.lock)
            return f"{are} locked by “{lock.label()}”" if lock else f"{are} {_STATES[veto.kind]}"
        record = self.scored.considerations[zero]
        part = next(each for each in self.behavior.considerations if each.id == record.consideration)
        quality = self._quality(self.decision.inputs[part.input].formula)
        answers = {record.raw[place] for place in places}
        is_known = not any(record.used_fallback[place] for place in places)
        # By the answer and not the name, since a falling curve rules out those for which the answer is yes.
        if quality and is_known and answers in ({0}, {1}):
            return f"{are} {quality}" if answers == {1} else f"{are} not {quality}"
        return f"{are} zeroed by “{part.label()}”"

    def _quality(self, formula: str) -> str:
        """What a yes-or-no formula says the target is, such as "a medkit", where that is plain."""
        match = _TYPE_TEST.fullmatch(formula.strip())
        entity_type = find(self.decision.project.types, match[1]) if match else None
        if entity_type is None:
            return _PLAIN_TESTS.get(formula.strip(), "")
        name = entity_type.label()
        if name == name.capitalize():
            name = name.lower()
        return f"an {name}" if name.lower().startswith(tuple("aeiou")) else f"a {name}"
