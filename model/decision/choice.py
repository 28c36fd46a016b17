"""The choice rule: which context wins. The engine, preview, why-not, lints and diagnostics all ask here.

A context must score above the threshold. Of those that do, only the highest rank counts. Of those, the best score wins,
or one is drawn from near the best. A tie goes to what is already running, and then to the first.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from model.arrays import NONE, Array
from model.schema.archetypes import Selection

_YES = np.ones((), bool)
_NO = np.zeros((), bool)


class Contender(NamedTuple):
    """One behavior's contexts in many cases at once. A case is an agent, or a set of inputs that is being tried.

    Attributes:
        score: (cases, targets).
        rank: One for all cases, or (cases,).
        allowed: Where no lock, cooldown or the like rules it out. Like the rest, it broadcasts to the score.
        is_running: Where the agent is already doing it.
        is_committed: Where it goes on whatever it scores, if anywhere.
    """

    score: Array
    rank: int | Array = 0
    allowed: Array = _YES
    is_running: Array = _NO
    is_committed: Array | None = None


class Ruling(NamedTuple):
    """Who won each case, and whom the rule itself vetoed.

    Attributes:
        contender: (cases,), the winner's position among the contenders, or none.
        column: (cases,), its position among that contender's targets, or none.
        too_low: For each contender, where it is not above the threshold.
        outranked: For each contender, (cases, 1). The list is empty if all have one rank.
    """

    contender: Array
    column: Array
    too_low: list[Array]
    outranked: list[Array]


def lowest_in_draw(best: Array, policy: Selection) -> Array:
    """The least score that can still win, given the best."""
    if policy.pick == "draw":
        return np.asarray(best - np.abs(best) * policy.fraction)
    return best


def choose(contenders: Sequence[Contender], policy: Selection, luck: Array | None = None) -> Ruling:
    """It needs a contender. Luck is a number in [0, 1) for each case; without it, a draw goes to the best."""
    too_low = [_too_low(each, policy.threshold) for each in contenders]
    eligible = [each.allowed & ~low for each, low in zip(contenders, too_low, strict=True)]
    outranked = _outranked(contenders, eligible)
    for place, lost in enumerate(outranked):
        eligible[place] = eligible[place] & ~lost

    scores = np.concatenate([each.score for each in contenders], axis=1)
    np.putmask(scores, ~np.concatenate(eligible, axis=1), -np.inf)
    edges = [0, *accumulate(each.score.shape[1] for each in contenders)]
    running = np.zeros(scores.shape, bool)
    for each, (first, end) in zip(contenders, pairwise(edges), strict=True):
        if np.count_nonzero(each.is_running):
            running[:, first:end] = each.is_running
    columns = _winning_columns(scores, running, policy, luck)

    starts = np.array(edges)
    winners = starts.searchsorted(columns, side="right") - 1
    return Ruling(winners, np.where(columns == NONE, NONE, columns - starts[winners]), too_low, outranked)


def _too_low(contender: Contender, threshold: float) -> Array:
    too_low: Array = contender.score <= threshold
    return too_low if contender.is_committed is None else too_low & ~contender.is_committed


def _outranked(contenders: Sequence[Contender], eligible: list[Array]) -> list[Array]:
    ranks = [each.rank for each in contenders]
    if all(isinstance(rank, int) for rank in ranks) and len(set(ranks)) == 1:
        return []
    present = [np.where(allowed.any(axis=1), rank, -np.inf) for allowed, rank in zip(eligible, ranks, strict=True)]
    top = reduce(np.maximum, present)
    return [(top > rank)[:, None] for rank in ranks]


def _winning_columns(scores: Array, running: Array, policy: Selection, luck: Array | None) -> Array:
    """Among all contenders' contexts side by side, of which those that are ruled out score minus infinity."""
    cases = np.arange(len(scores))
    columns = scores.argmax(axis=1)
    best = scores[cases, columns]
    floor = best
    if policy.pick == "draw" and luck is not None:
        floor = lowest_in_draw(best, policy)
        tickets = np.cumsum(np.where(scores >= floor[:, None], np.maximum(scores, 1e-300), 0.0), axis=1)
        drawn = luck * tickets[:, -1]
        columns = (tickets > drawn[:, None]).argmax(axis=1)
    current = running.argmax(axis=1)
    keeps = running[cases, current] & (scores[cases, current] >= floor)
    return np.where(best > -np.inf, np.where(keeps, current, columns), NONE)
