"""The search for the fewest numbers that make every case hold. It has no luck and no clock, so it repeats exactly.

Every single number is tried over all its values. The most promising are then each joined by every second number, and
so on. If that leads nowhere, a greedy walk goes on, in which a case counts for more the longer it fails. The walk
also counts every rival that is in the way, since lowering one of two gains no margin until the other follows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.rescoring.rescorer import Rescorer
from model.schema.project import Project
from model.tuning.trials import Version
from model.tuning.tunables import Changes, Tunable
from model.tuning.values import coarse_values, movement, rounder_values, usual_step, values_between

DEFAULT_MARGIN = 0.05
_WIDTHS = (5, 3, 2)
"""How many versions with one change, two and three are taken further."""
_REFINED = 8
_KEPT = 8
_WALK = 24
_PATIENCE = 6
_FAILURE = 0.2
_HURDLE = 0.2


@dataclass(frozen=True, eq=False)
class Solution:
    changes: Changes
    project: Project
    has_margin: bool

    @property
    def size(self) -> tuple[bool, int, float]:
        """What makes one solution smaller than another, in order."""
        moved = sum(movement(each, value) for each, value in self.changes.items())
        return not self.has_margin, len(self.changes), round(moved, 6)


class _Move(NamedTuple):
    """One value for one number. The best sorts first, by `order`."""

    loss: float
    movement: float
    tunable: Tunable
    value: float
    is_solved: bool
    gain: float
    """How far it mends the cases that fail, whatever it breaks."""

    @property
    def order(self) -> tuple[bool, float, float]:
        return not self.is_solved, self.loss, self.movement


class Search:
    """`pulse` is called often, and may raise to give the search up."""

    def __init__(
        self,
        project: Project,
        rescorer: Rescorer,
        tunables: Sequence[Tunable],
        margin: float = DEFAULT_MARGIN,
        pulse: Callable[[], None] = lambda: None,
    ) -> None:
        self._project = project
        self._rescorer = rescorer
        self._tunables = tunables
        self._pulse = pulse
        self.start = self._version({})
        is_failing = ~self.start.scored.holds
        self._wanted = np.where(is_failing, margin - 1e-9, 0.0)
        # Margins cannot tell who wins a tie. Until a version shows otherwise, it goes as is wished.
        self._may_tie = is_failing | (self.start.scored.margins == 0)
        self._stress = np.ones(len(is_failing))
        self._counts_every_rival = False
        self._found: dict[frozenset[Tunable], Solution] = {}

    def solutions(self, is_any_enough: bool = False) -> list[Solution]:
        """The smallest first. None holds another's numbers and more, unless that gains it the margin."""
        if self.start.scored.holds.all():
            return []
        versions = [self.start]
        for width in (*_WIDTHS, 0):
            had_some = bool(self._found)
            versions = self._deepen(versions, width)
            # The margin is worth one more number, and no more.
            if had_some or any(each.has_margin or is_any_enough for each in self._found.values()):
                break
        if not self._found:
            self._walk()
        if not is_any_enough:
            for each in self._ranked()[:_KEPT]:
                self._tighten(each.changes)
            rounded = map(self._round, self._ranked()[:_KEPT])
            self._found = {frozenset(each.changes): each for each in rounded}
        return self._ranked()[:_KEPT]

    def _ranked(self) -> list[Solution]:
        kept: list[Solution] = []
        for each in sorted(self._found.values(), key=lambda solution: solution.size):
            if not any(other.changes.keys() <= each.changes.keys() for other in kept):
                kept.append(each)
        return kept

    def _version(self, changes: Changes) -> Version:
        return Version(self._project, self._rescorer, changes)

    def _solution(self, version: Version) -> Solution:
        return Solution(version.changes, version.project, bool((version.scored.margins >= self._wanted).all()))

    def _visit(self, changes: Changes) -> Version:
        """Scores a version by the choice rule itself, and keeps it if it is a solution."""
        version = self._version(changes)
        scored = version.scored
        self._may_tie &= scored.holds | (scored.margins != 0)
        if scored.holds.all():
            solution = self._solution(version)
            known = self._found.get(frozenset(version.changes))
            if known is None or solution.size < known.size:
                self._found[frozenset(version.changes)] = solution
        return version

    def _deepen(self, versions: Sequence[Version], width: int) -> list[Version]:
        """Adds a number to each version. It gives those that are worth going on from."""
        best: list[tuple[_Move, Changes]] = []
        boldest: list[tuple[_Move, Changes]] = []
        for version in versions:
            for move, bold in self._moves_from(version):
                best.append((move, {**version.changes, move.tunable: move.value}))
                boldest.append((bold, {**version.changes, bold.tunable: bold.value}))
        best.sort(key=lambda pair: pair[0].order)
        boldest.sort(key=lambda pair: (-pair[0].gain, pair[0].loss, pair[0].movement))
        for move, changes in best[: 2 * _KEPT]:
            if move.is_solved:
                self._visit(changes)
        # A change that mends much and breaks something may need only a second number to mend that.
        chosen = _varied([each for _, each in best], width) + _varied([each for _, each in boldest], width // 2)
        return [self._visit(each) for place, each in enumerate(chosen) if each not in chosen[:place]]

    def _moves_from(self, version: Version) -> list[tuple[_Move, _Move]]:
        """For each number that bears on a case that falls short: its best value, and the one that mends most."""
        scored = version.scored
        is_short = ~scored.holds | (scored.margins < self._wanted)
        behaviors = version.bearing_on(is_short)
        tried = []
        for each in self._tunables:
            if any((use.archetype, use.behavior) in behaviors for use in each.uses):
                tried.append(self._try(version, each, coarse_values(each)))
        tried = sorted(filter(None, tried), key=lambda moves: _best(moves).order)
        tried[:_REFINED] = [self._refine(version, moves) for moves in tried[:_REFINED]]
        pairs = [(_best(moves), max(moves, key=lambda each: (each.gain, -each.movement))) for moves in tried]
        return [pair for pair in pairs if pair[0].value != _value_in(version, pair[0].tunable) or pair[1].gain > 0]

    def _try(self, version: Version, tunable: Tunable, values: Sequence[float]) -> list[_Move]:
        self._pulse()
        present = _value_in(version, tunable)
        trials = version.trying(tunable, sorted({*values, present}))
        holds = (trials.margins > 0) | ((trials.margins == 0) & self._may_tie)
        faults = np.maximum(self._wanted - trials.margins, 0.0) + ~holds * (_FAILURE + _HURDLE * trials.hurdles)
        if self._counts_every_rival:
            faults += trials.behind_lesser_rivals(self._wanted)
        faults *= self._stress
        losses = _rounded(faults.sum(axis=1))
        unmended = faults[:, ~version.scored.holds].sum(axis=1)
        gains = _rounded(unmended[trials.values.index(present)] - unmended)
        rows = zip(trials.values, losses, holds.all(axis=1).tolist(), gains, strict=True)
        return [
            _Move(loss, movement(tunable, value), tunable, value, is_solved, gain)
            for value, loss, is_solved, gain in rows
        ]

    def _refine(self, version: Version, moves: list[_Move]) -> list[_Move]:
        """Looks between the neighbours of the best value. It takes more digits only while those are needed."""
        for _ in range(2):
            best = _best(moves)
            place = moves.index(best)
            least_step = usual_step(best.tunable, best.value) if best.loss == 0 else 0.0
            low = moves[max(place - 1, 0)].value
            high = moves[min(place + 1, len(moves) - 1)].value
            finer = self._try(version, best.tunable, values_between(low, high, least_step))
            moves = sorted({each.value: each for each in (*moves, *finer)}.values(), key=lambda each: each.value)
            if _best(moves).is_solved:
                break
        return moves

    def _walk(self) -> None:
        self._counts_every_rival = True
        version = self.start
        fewest = len(self._stress) + 1
        waited = 0
        for _ in range(_WALK):
            moves = [move for move, _bold in self._moves_from(version)]
            if not moves:
                break
            move = min(moves, key=lambda each: each.order)
            version = self._visit({**version.changes, move.tunable: move.value})
            is_failing = ~version.scored.holds
            waited = 0 if is_failing.sum() < fewest else waited + 1
            fewest = min(fewest, int(is_failing.sum()))
            if self._found or waited > _PATIENCE:
                break
            self._stress[is_failing] *= 2
        self._stress[:] = 1.0

    def _tighten(self, changes: Changes) -> None:
        """Moves each number back as far as the others allow, which may be all the way."""
        if len(changes) == 1:
            return
        version = self._version(changes)
        for tunable in changes:
            moves = self._try(version, tunable, coarse_values(tunable))
            best = _best(self._refine(version, moves))
            tighter = self._visit({**version.changes, tunable: best.value})
            if tighter.scored.holds.all():
                version = tighter

    def _round(self, solution: Solution) -> Solution:
        """Gives up digits that cost no margin. A number is found finely while others still fall short."""
        version = self._version(solution.changes)
        least = np.minimum(self._wanted, version.scored.margins)
        for tunable, value in solution.changes.items():
            for rounder in version.trying(tunable, [*rounder_values(tunable, value), value]).values[:-1]:
                tried = self._version({**version.changes, tunable: rounder})
                if tried.scored.holds.all() and (tried.scored.margins >= least).all():
                    version = tried
                    break
        return self._solution(version)


def _rounded(losses: Array) -> list[float]:
    """So that a gain too small to matter does not pay for a long move. Only no loss at all is 0."""
    return list(np.ceil(losses * 200 - 1e-9) / 200)


def _best(moves: Sequence[_Move]) -> _Move:
    return min(moves, key=lambda each: each.order)


def _value_in(version: Version, tunable: Tunable) -> float:
    return version.changes.get(tunable, tunable.value)


def parts_changed(changes: Changes) -> frozenset[tuple[object, ...]]:
    """The weights and considerations. Two numbers of one consideration often do much the same."""
    return frozenset(each.uses[0].path[:6] for each, value in changes.items() if value != each.value)


def _varied(ranked: Sequence[Changes], count: int) -> list[Changes]:
    """The first few that change different parts, and then the first of the rest."""
    firsts: dict[object, Changes] = {}
    for each in ranked:
        firsts.setdefault(parts_changed(each), each)
    chosen = list(firsts.values())[: max(count - 1, 1)]
    return (chosen + [each for each in ranked[: 2 * count] if each not in chosen])[:count]
