"""The smallest change to one input, or to the weight, that would make a context win."""

import math
from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from model.arrays import Array
from model.checking.preview import is_yes_or_no
from model.decision.choice import Contender, choose
from model.decision.decision_pass import WhatIf
from model.decision.playbook import Playbook
from model.decision.utility import factors_for, utility
from model.records.contexts import Context, Factor
from model.records.questions import Flip
from model.schema.archetypes import Selection

_TRIES = 801
_Rescore: TypeAlias = Callable[[Array, Context], Array | float]
"""A context's score for each of the values that are being tried."""


class Rethinker(Protocol):
    """Whatever can make one decision again."""

    @property
    def playbook(self) -> Playbook: ...

    def target_called(self, target: str) -> int: ...

    def would_choose(self, context: Context, what_if: WhatIf) -> bool: ...


def flips_for(rethinker: Rethinker, context: Context) -> list[Flip]:
    """Inputs first, by the share of their range that they must move."""
    search = _Search(rethinker, context)
    found = []
    with np.errstate(all="ignore"):
        for factor in {each.consideration.reads: each for each in context.factors}.values():
            if flip := search.by_input(factor):
                span = abs(factor.consideration.high - factor.consideration.low) or 1.0
                found.append((abs(flip.value - flip.now) / span, flip))
        by_weight = search.by_weight()
    by_input = [flip for _share, flip in sorted(found, key=lambda pair: pair[0])]
    return [*by_input, by_weight] if by_weight else by_input


def _rounded(value: float, way: float, digits: int) -> float:
    """Away from the present value, and so onto the winning side."""
    step = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1) if value else 10.0**-digits
    steps = math.floor(value / step + 1e-9) + 1 if way > 0 else math.ceil(value / step - 1e-9) - 1
    return float(f"{steps * step:.12g}")


class _Search:
    """Tries many values on the record's own numbers, and confirms the one that it offers by deciding again."""

    def __init__(self, rethinker: Rethinker, context: Context) -> None:
        self._rethinker = rethinker
        self._context = context
        self._project = context.decision.project
        self._compiled = next(each for each in rethinker.playbook.behaviors if each.part.id == context.behavior.id)
        decision = context.decision
        if context.role == "solo":
            self._policy = decision.archetype.selection
            rivals = [each for each in decision.contexts if each.role == "solo"]
        else:
            # A tandem competes only with itself on other targets, and any score above zero will do.
            self._policy = Selection()
            rivals = [each for each in decision.contexts if each.behavior is context.behavior]
        self._rivals = [each for each in rivals if each is not context and each.could_win]

    def _wins(self, values: Array, rescore: _Rescore) -> Array:
        """For each value. The context goes last, so that a tie is no win."""
        contenders = [
            Contender(np.broadcast_to(np.reshape(rescore(values, each), (-1, 1)), (len(values), 1)), each.rank)
            for each in (*self._rivals, self._context)
        ]
        return np.asarray(choose(contenders, self._policy).contender == len(self._rivals))

    def _works(self, value: float, rescore: _Rescore, suppose: Callable[[float], WhatIf]) -> bool:
        wins = bool(self._wins(np.array([value]), rescore)[0])
        return wins and self._rethinker.would_choose(self._context, suppose(value))

    def _nearest(self, now: float, tries: Array, rescore: _Rescore, suppose: Callable[[float], WhatIf]) -> float | None:
        """Closes in on the nearest value that wins, and gives the roundest one beyond it that is confirmed."""
        winning = tries[self._wins(tries, rescore) & (tries != now)]
        if not len(winning):
            return None
        near = now
        far = float(winning[np.abs(winning - now).argmin()])
        for _ in range(3):
            between = np.linspace(near, far, _TRIES)[1:]
            first = int(self._wins(between, rescore).argmax())
            near = float(between[first - 1]) if first else near
            far = float(between[first])
        offers = (_rounded(far, far - near, 3), _rounded(far, far - near, 5), far)
        return next((value for value in offers if self._works(value, rescore, suppose)), None)

    def _differs_by_target(self, factor: Factor) -> bool:
        formula = next(
            each for each in self._compiled.considerations if each.part.id == factor.consideration.id
        ).formula
        return any(
            node.op == "random" or (node.op, node.value) == ("variable", "target") for node in formula.node.walk()
        )

    def by_input(self, factor: Factor) -> Flip | None:
        part = factor.consideration
        only_on = self._context.target if self._differs_by_target(factor) else None

        def rescore(values: Array, each: Context) -> Array | float:
            reads_it = any(item.reads == part.reads for item in each.behavior.considerations)
            if not reads_it or only_on not in (None, each.target):
                return each.score
            raws = (
                values if item.consideration.reads == part.reads else np.array(item.raw or 0.0) for item in each.factors
            )
            factors = factors_for(each.behavior, raws, self._project.combine)
            return utility(each.weight, factors, each.attraction, each.momentum)

        def suppose(value: float) -> WhatIf:
            target = None if only_on is None else self._rethinker.target_called(only_on)
            return WhatIf(value, input=part.reads, target=target)

        now = factor.raw or 0.0
        name = factor.input.label()
        if is_yes_or_no(self._project, factor.input):
            other = float(not now)
            if not self._works(other, rescore, suppose):
                return None
            return Flip(part.id, now, other, f"It wins if “{name}” is {'so' if other else 'not so'}.")
        value = self._nearest(now, np.linspace(part.low, part.high, _TRIES), rescore, suppose)
        if value is None:
            return None
        way = "rises" if value > now else "falls"
        unit = f" {factor.input.unit}".rstrip()
        return Flip(part.id, now, value, f"It wins if “{name}” {way} from {now:.3g} to {value:g}{unit}.")

    def by_weight(self) -> Flip | None:
        def rescore(weights: Array, each: Context) -> Array | float:
            if each.behavior is not self._context.behavior:
                return each.score
            factors = [np.array(item.compensated) for item in each.factors]
            return utility(weights, factors, each.attraction, each.momentum)

        now = self._context.weight
        tries = now + np.geomspace(1e-6, 1e6, _TRIES)
        value = self._nearest(now, tries, rescore, lambda weight: WhatIf(weight, self._compiled.index))
        if value is None:
            return None
        return Flip(None, now, value, f"It wins if its weight rises from {now:g} to {value:g}.")
