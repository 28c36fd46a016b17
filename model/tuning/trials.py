"""Trying many values of one number at once, on every case."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.rescoring.rescorer import Rescorer, ScoredSheet
from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.paths import get
from model.schema.project import Project
from model.tuning.tunables import Changes, Tunable, Use, with_changes
from model.tuning.values import varied


class Trials(NamedTuple):
    """The values that a number can take, and what each would give.

    Attributes:
        margins: (values, cases).
        hurdles: (values, cases), what stands between a margin of -1 and any better one: the factors of 0 in what
            should be chosen, and the scores of higher ranks. A change that lowers them is a step on the way.
        wished: (values, cases), the best score of what should be chosen.
        rivals: (values, cases, columns), the best of each behavior that it must beat. Minus infinity is none.
    """

    values: list[float]
    margins: Array
    hurdles: Array
    wished: Array
    rivals: Array

    @np.errstate(all="ignore")
    def behind_lesser_rivals(self, wanted: Array) -> Array:
        """(values, cases), how far it falls short of each rival but the best, of which a margin tells nothing."""
        wished = self.wished[..., None]
        leads = np.where(wished > 0, (wished - self.rivals) / np.maximum(wished, np.abs(self.rivals)), -1.0)
        shortfalls = np.where(self.rivals > -np.inf, np.maximum(wanted[:, None] - leads, 0.0), 0.0)
        return np.asarray(shortfalls.sum(axis=2) - shortfalls.max(axis=2))


class Version:
    """The project with some changes, and its cases as they then stand."""

    def __init__(self, start: Project, rescorer: Rescorer, changes: Changes) -> None:
        self.changes = {each: value for each, value in changes.items() if value != each.value}
        self.project = with_changes(start, self.changes) if self.changes else start
        self.scored = rescorer.score(self.project)
        self._rescorer = rescorer
        self._sheets = {(each.sheet.archetype, each.sheet.behavior): each for each in self.scored.sheets}
        self._factors: dict[ScoredSheet, list[Array]] = {}

    def bearing_on(self, cases: Array) -> set[tuple[str, str]]:
        """The archetypes' behaviors whose scores can mend any of some cases, which are given as a mask."""
        scored = self.scored
        wished = scored.wished[:, None]
        is_in_the_way = np.where(
            self._rescorer.should[:, None] ^ self._rescorer.is_about_nothing[:, None],
            (scored.is_superior | (scored.is_peer & (scored.others >= wished * 0.9))) & (scored.others != 0),
            scored.is_superior | scored.is_peer,
        )
        matters = cases[:, None] & (is_in_the_way | self._rescorer.is_wished_column)
        return {name for name, each in self._sheets.items() if matters[each.sheet.cases, each.sheet.columns].any()}

    def _factors_of(self, scored: ScoredSheet) -> list[Array]:
        if scored not in self._factors:
            self._factors[scored] = scored.sheet.factors(scored.behavior, scored.rule)
        return self._factors[scored]

    @cached_property
    def _zeros(self) -> Array:
        """(cases,), the fewest factors of 0 in any context that is wished for."""
        zeros = np.zeros((1, len(self.scored.wished)))
        if (self.scored.wished == 0).any():
            for each in self.scored.sheets:
                _note_zeros(zeros, each, self._factors_of(each))
        return np.asarray(zeros[0])

    def _considerations(self, uses: Sequence[Use], values: Sequence[float]) -> dict[float, Consideration]:
        return _versions_of(get(self.project, uses[0].path[:6]), tuple(use.key for use in uses), tuple(values))

    @np.errstate(all="ignore")
    def trying(self, tunable: Tunable, values: Sequence[float]) -> Trials:
        """Values that would turn a curve round are left out."""
        groups: dict[tuple[str, str, int | None], list[Use]] = {}
        for use in tunable.uses:
            groups.setdefault((use.archetype, use.behavior, use.consideration), []).append(use)
        parts = {name: self._considerations(uses, values) for name, uses in groups.items() if name[2] is not None}
        values = [value for value in values if all(value in each for each in parts.values())]
        if any(name[2] is None for name in groups) and tunable.value:
            values = [value for value in values if value * tunable.value > 0]

        scored = self.scored
        wished = np.tile(scored.wished, (len(values), 1))
        others = np.tile(scored.others, (len(values), 1, 1))
        zeros = np.tile(self._zeros, (len(values), 1))
        for name in dict.fromkeys(name[:2] for name in groups):
            if name not in self._sheets or not values:
                continue
            each = self._sheets[name]
            sheet = each.sheet
            factors = list(self._factors_of(each))
            for place in range(len(factors)):
                if versions := parts.get((*name, place)):
                    factors[place] = sheet.factor_of_each([versions[at] for at in values], len(factors), each.rule)
            weight = np.array(values)[:, None] if (*name, None) in groups else each.behavior.weight
            scores = sheet.scores(each.behavior, weight, factors, each.momentum)
            is_named = each.wished > -np.inf
            wished[:, sheet.cases[is_named]] = sheet.best(scores, sheet.is_wished)[:, is_named]
            others[:, sheet.cases, sheet.columns] = sheet.best(scores, ~sheet.is_wished)
            _note_zeros(zeros, each, factors)

        peers = np.where(scored.is_peer, others, -np.inf)
        superior = others.max(axis=2, where=scored.is_superior, initial=-np.inf)
        standing = scored.standing(wished, peers.max(axis=2), superior)
        outranking = np.where(scored.is_superior & (others > standing.threshold[:, None]), 1 + np.tanh(others), 0.0)
        hurdles = (zeros + outranking.sum(axis=2)) * self._rescorer.should
        must_lead = self._rescorer.should & ~self._rescorer.is_about_nothing
        rivals = np.where(must_lead[:, None], peers, -np.inf)
        return Trials(values, scored.margins_of(standing), hurdles, wished, rivals)


@lru_cache(maxsize=512)
def _versions_of(start: Consideration, keys: tuple[Path, ...], values: tuple[float, ...]) -> dict[float, Consideration]:
    """One consideration, as each value that it allows would make it. A constant may set several of its numbers."""
    parts = dict.fromkeys(values, start)
    for key in keys:
        tried = ((value, varied(part, key, value)) for value, part in parts.items())
        parts = {value: part for value, part in tried if part}
    return parts


def _note_zeros(zeros: Array, scored: ScoredSheet, factors: Sequence[Array]) -> None:
    is_named = scored.wished > -np.inf
    if factors and is_named.any():
        counts = np.atleast_2d(sum(factor == 0 for factor in factors))
        zeros[:, scored.sheet.cases[is_named]] = -scored.sheet.best(-counts, scored.sheet.is_wished)[:, is_named]
