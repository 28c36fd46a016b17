"""One behavior's places as a map shows them: where each is, how it scored, and whether it is ruled out."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from model.arrays import Array
from model.places import point_named
from model.records.contexts import Context, Decision
from model.records.decisions import BehaviorRecord


class PlaceScores:
    """Each array is (places,), in the record's order."""

    def __init__(self, decision: Decision, scored: BehaviorRecord) -> None:
        self.decision = decision
        self.scored = scored
        self.behavior = decision.behaviors[scored.behavior]

    @cached_property
    def points(self) -> Array:
        return np.array([point_named(target) for target in self.scored.targets], complex)

    @cached_property
    def is_ruled_out(self) -> Array:
        is_ruled_out = np.zeros(len(self.scored.targets), bool)
        for veto in self.scored.vetoes:
            is_ruled_out |= veto.applies
        return is_ruled_out

    @cached_property
    def best(self) -> Context | None:
        """The place that was chosen, or else the best that is not ruled out."""
        if self.scored.won_on is not None:
            return self.context(self.scored.targets.index(self.scored.won_on))
        if self.is_ruled_out.all():
            return None
        return self.context(int(np.where(self.is_ruled_out, -np.inf, self.scored.score).argmax()))

    def context(self, number: int) -> Context:
        return Context(self.decision, self.scored, number)

    def values(self, consideration: str | None) -> Array:
        """One consideration's responses, or else the scores."""
        responses = (each.response for each in self.scored.considerations if each.consideration == consideration)
        return np.array(next(responses, self.scored.score), float)

    def at(self, point: complex, within: float) -> Context | None:
        """The nearest place, if it is no farther off than that along either axis."""
        offsets = self.points - point
        gaps = np.maximum(np.abs(offsets.real), np.abs(offsets.imag))
        return self.context(int(gaps.argmin())) if (gaps <= within).any() else None


def place_scores_in(decisions: Iterable[Decision]) -> list[PlaceScores]:
    """For each behavior that is aimed at places."""
    return [
        PlaceScores(decision, scored)
        for decision in decisions
        for scored in decision.record.behaviors
        if decision.behaviors[scored.behavior].places
    ]


def most_telling(every: list[PlaceScores]) -> PlaceScores | None:
    """The one that was chosen, or else the one that came nearest, or else the only one."""
    contenders = [(each.best.won, each.best.score, -number) for number, each in enumerate(every) if each.best]
    if contenders:
        return every[-max(contenders)[-1]]
    return every[0] if len(every) == 1 else None
