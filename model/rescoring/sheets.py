"""The contexts of many decision records, packed into one sheet of arrays for each archetype and behavior."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.decision.curves import normalize, respond
from model.decision.utility import compensate, evened, utility
from model.records.decisions import SOFT_VETOES, BehaviorRecord, DecisionRecord
from model.rescoring.wishes import Wish
from model.schema.behaviors import Behavior, Consideration

_FROM_THE_PROJECT = SOFT_VETOES | {"disabled"}


@dataclass(frozen=True, eq=False)
class Sheet:
    """One behavior's contexts in the records of one archetype, less those that a lock, a cooldown or the like vetoes.

    The contexts of one record lie together, and are a *row*.

    Attributes:
        cases: (rows,), each row's record.
        columns: (rows,), the behavior's position in that record.
        starts: (rows,), each row's first context.
        rows: (contexts,), each context's row. The other arrays have this shape too.
        raws: By consideration. NaN where a record lacks it.
        is_wished: Where the record's wish names the context.
    """

    archetype: str
    behavior: str
    cases: Array
    columns: Array
    starts: Array
    rows: Array
    targets: list[str]
    raws: dict[str, Array]
    attraction: Array
    is_running: Array
    is_wished: Array

    def factor(self, consideration: Consideration, count: int, rule: str) -> Array:
        raw = self.raws.get(consideration.id)
        if raw is None:
            return np.zeros(len(self.rows))
        return compensate(respond(consideration.curve, normalize(consideration, raw)), count, rule)

    def factor_of_each(self, versions: Sequence[Consideration], count: int, rule: str) -> Array:
        """(versions, contexts), for versions of one consideration. What they have in common is worked out once."""
        first = versions[0]
        raw = self.raws.get(first.id)
        if raw is None:
            return np.zeros((len(versions), len(self.rows)))
        if all(each.curve is first.curve for each in versions):
            responses = respond(first.curve, np.array([normalize(each, raw) for each in versions]))
        elif all((each.low, each.high) == (first.low, first.high) for each in versions):
            x = normalize(first, raw)
            responses = np.array([respond(each.curve, x) for each in versions])
        else:
            responses = np.array([respond(each.curve, normalize(each, raw)) for each in versions])
        return compensate(responses, count, rule)

    def factors(self, behavior: Behavior, rule: str) -> list[Array]:
        return [self.factor(each, len(behavior.considerations), rule) for each in behavior.considerations]

    def scores(self, behavior: Behavior, weight: Array | float, factors: Sequence[Array], momentum: float) -> Array:
        """(trials, contexts). The weight and each factor may have a row for each trial."""
        total = utility(weight, factors, self.attraction, np.where(self.is_running, momentum, 1.0))
        return evened(total) if behavior.places else total

    def best(self, scores: Array, among: Array) -> Array:
        """(..., rows), from scores of (..., contexts). Minus infinity for a row that has none among those."""
        return np.asarray(np.maximum.reduceat(np.where(among, scores, -np.inf), self.starts, axis=-1))


class _Row(NamedTuple):
    case: int
    column: int
    record: BehaviorRecord
    wish: Wish | None


def pack(records: Sequence[DecisionRecord], wishes: Sequence[Wish | None]) -> list[Sheet]:
    rows: dict[tuple[str, str], list[_Row]] = {}
    for case, (record, wish) in enumerate(zip(records, wishes, strict=True)):
        for column, each in enumerate(record.behaviors):
            if each.targets:
                rows.setdefault((record.archetype, each.behavior), []).append(_Row(case, column, each, wish))
    sheets = (_sheet(archetype, behavior, some) for (archetype, behavior), some in rows.items())
    return [sheet for sheet in sheets if len(sheet.rows)]


def _sheet(archetype: str, behavior: str, rows: list[_Row]) -> Sheet:
    ends = np.cumsum([len(row.record.targets) for row in rows]).tolist()
    is_open = np.ones(ends[-1], bool)
    is_wished = np.zeros(ends[-1], bool)
    owners = np.zeros(ends[-1], np.int64)
    raws: dict[str, Array] = {}
    for place, (row, end) in enumerate(zip(rows, ends, strict=True)):
        span = slice(end - len(row.record.targets), end)
        owners[span] = place
        is_wished[span] = _named_by(row.wish, row.record)
        for veto in row.record.vetoes:
            if veto.kind not in _FROM_THE_PROJECT and any(veto.applies):
                is_open[span] &= ~np.array(veto.applies)
        for each in row.record.considerations:
            if each.consideration not in raws:
                raws[each.consideration] = np.full(ends[-1], np.nan)
            raws[each.consideration][span] = [np.inf if value is None else value for value in each.raw]

    (kept, starts, contexts) = np.unique(owners[is_open], return_index=True, return_inverse=True)
    targets = [target for row in rows for target in row.record.targets]
    return Sheet(
        archetype=archetype,
        behavior=behavior,
        cases=np.array([row.case for row in rows])[kept],
        columns=np.array([row.column for row in rows])[kept],
        starts=starts,
        rows=contexts,
        targets=[targets[place] for place in np.flatnonzero(is_open).tolist()],
        raws={name: raw[is_open] for name, raw in raws.items()},
        attraction=np.array([value for row in rows for value in row.record.attraction])[is_open],
        is_running=np.array([value for row in rows for value in row.record.is_running])[is_open],
        is_wished=is_wished[is_open],
    )


def _named_by(wish: Wish | None, record: BehaviorRecord) -> bool | list[bool]:
    if wish is None or wish.behavior != record.behavior:
        return False
    return wish.target is None or [target == wish.target for target in record.targets]
