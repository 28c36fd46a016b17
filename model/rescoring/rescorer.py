"""Who wins each of many recorded decisions under another project's numbers, and whether each wish then holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import NONE, Array
from model.decision.choice import Contender, choose, lowest_in_draw
from model.records.decisions import Choice, DecisionRecord
from model.rescoring.sheets import Sheet, pack
from model.rescoring.wishes import Standing, Wish, margins
from model.schema.archetypes import Selection
from model.schema.behaviors import Behavior
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import behaviors_for, positions_of


@dataclass(frozen=True, eq=False)
class ScoredSheet:
    """A sheet under one version of its behavior. `scores` is (contexts,), and the other arrays are (rows,).

    Attributes:
        best: The best context. A tie goes to the running one, and then to the first.
        wished: The best score among the contexts that the wish names.
        others: The best among the rest.
        is_stale: Where the record lacks one of the behavior's considerations.
    """

    sheet: Sheet
    behavior: Behavior
    momentum: float
    rule: str
    scores: Array
    best: Array
    wished: Array
    others: Array
    is_stale: Array


class Rescorer:
    """Decision records, packed once and scored under any number of projects. A *case* is one record with its wish.

    Weights, ranks, ranges, curves, what is enabled, the selection and the combining rule come from the project. Inputs,
    attraction, locks, cooldowns and what is running stay as recorded. Only behaviors that changed are scored again.

    Attributes:
        competes: (cases, columns), the behaviors that a wish is measured against. A column is a position in a record.
        wished_columns: (cases,), that of the behavior that the wish names, or none.
        should: (cases,).
    """

    def __init__(self, records: Sequence[DecisionRecord], wishes: Sequence[Wish | None] | None = None) -> None:
        self.records = list(records)
        self.wishes = [None] * len(records) if wishes is None else list(wishes)
        self.sheets = pack(self.records, self.wishes)
        shape = (len(records), max([1, *(len(record.behaviors) for record in records)]))
        self.is_solo = np.zeros(shape, bool)
        self.is_busy = np.zeros(len(records), bool)
        self.wished_columns = np.full(len(records), NONE)
        for case, (record, wish) in enumerate(zip(self.records, self.wishes, strict=True)):
            for column, each in enumerate(record.behaviors):
                self.is_solo[case, column] = each.role == "solo"
                self.is_busy[case] |= any(veto.kind == "busy" for veto in each.vetoes)
                if wish and wish.behavior == each.behavior and self.wished_columns[case] == NONE:
                    self.wished_columns[case] = column
        self.should = np.array([wish is None or wish.should for wish in self.wishes], bool)
        self.is_about_nothing = np.array([wish is not None and wish.behavior is None for wish in self.wishes], bool)
        self.is_wished_column = np.arange(shape[1]) == self.wished_columns[:, None]
        # A tandem or a child has no rivals but its own other targets.
        self.is_alone = (self.is_wished_column & ~self.is_solo).any(axis=1)
        self.competes = np.where(self.is_alone[:, None], self.is_wished_column, self.is_solo)
        archetypes = np.array([record.archetype for record in records])
        self.cases_of = {str(name): np.flatnonzero(archetypes == name) for name in np.unique(archetypes)}
        self._latest: dict[Sheet, ScoredSheet] = {}

    @np.errstate(all="ignore")
    def score(self, project: Project) -> "Rescored":
        project = resolved(project)
        policies = {each.id: each.selection for each in project.archetypes}
        positions = positions_of(project.behaviors)
        behaviors = {name: behaviors_for(project, name) for name in self.cases_of}
        scored = []
        for sheet in self.sheets:
            if sheet.archetype in policies and sheet.behavior in positions:
                behavior = behaviors[sheet.archetype][positions[sheet.behavior]]
                if behavior.enabled:
                    scored.append(self._scored(sheet, behavior, policies[sheet.archetype].momentum, project.combine))
        return Rescored(self, scored, policies)

    def _scored(self, sheet: Sheet, behavior: Behavior, momentum: float, rule: str) -> ScoredSheet:
        known = self._latest.get(sheet)
        if known and (known.behavior, known.momentum, known.rule) == (behavior, momentum, rule):
            return known
        scores = sheet.scores(behavior, behavior.weight, sheet.factors(behavior, rule), momentum)[0]
        wished = sheet.best(scores, sheet.is_wished)
        others = sheet.best(scores, ~sheet.is_wished)
        claims = (scores == np.maximum(wished, others)[sheet.rows]) * (1 + sheet.is_running)
        is_stale = np.zeros(len(sheet.starts), bool)
        for each in behavior.considerations:
            is_stale |= np.isnan(sheet.raws[each.id][sheet.starts]) if each.id in sheet.raws else True
        known = ScoredSheet(
            sheet=sheet,
            behavior=behavior,
            momentum=momentum,
            rule=rule,
            scores=scores,
            best=np.lexsort((-claims, sheet.rows))[sheet.starts],
            wished=wished,
            others=others,
            is_stale=is_stale,
        )
        self._latest[sheet] = known
        return known


class Rescored:
    """All cases under one project. Under a draw, the winner is the best score.

    Attributes:
        wished: (cases,), the best score among the contexts that the wish names; minus infinity if all are vetoed.
        others: (cases, columns), the best score among each behavior's other contexts.
        is_stale: (cases,), where the project has a consideration that the record lacks, so that the result is void.
    """

    def __init__(self, rescorer: Rescorer, sheets: list[ScoredSheet], policies: dict[str, Selection]) -> None:
        self.rescorer = rescorer
        self.sheets = sheets
        shape = rescorer.is_solo.shape
        self.others = np.full(shape, -np.inf)
        self.ranks = np.zeros(shape, np.int64)
        self.is_stale = np.zeros(shape[0], bool)
        self._wished = np.full(shape, -np.inf)
        self._sheet_at = np.zeros(shape, np.int64)
        self._best = np.zeros(shape, np.int64)
        self._is_running = np.zeros(shape, bool)
        self._best_is_wished = np.zeros(shape, bool)
        self._is_committed = np.zeros(shape, bool)
        for place, each in enumerate(sheets):
            self._enter(place, each)
        self._is_committed |= rescorer.is_busy[:, None]
        self._is_committed &= self._is_running & rescorer.is_solo
        self.wished = self._wished.max(axis=1)

        self._threshold = np.zeros(shape[0])
        self._draw = np.zeros(shape[0])
        self._policies = {name: policies[name] for name in rescorer.cases_of if name in policies}
        for name, policy in self._policies.items():
            self._threshold[rescorer.cases_of[name]] = policy.threshold
            self._draw[rescorer.cases_of[name]] = 1 - lowest_in_draw(np.ones(()), policy)
        self._threshold[self._is_committed.any(axis=1)] = -np.inf
        self._threshold[rescorer.is_alone] = 0.0
        self._draw[rescorer.is_alone] = 0.0
        rank = np.where(rescorer.is_wished_column, self.ranks, 0).sum(axis=1, keepdims=True)
        is_any = rescorer.is_about_nothing[:, None]
        self.is_peer = rescorer.competes & ((self.ranks == rank) | is_any)
        self.is_superior = rescorer.competes & (self.ranks > rank) & ~is_any

    def _enter(self, place: int, scored: ScoredSheet) -> None:
        sheet = scored.sheet
        cells = (sheet.cases, sheet.columns)
        self._wished[cells] = scored.wished
        self.others[cells] = scored.others
        self.ranks[cells] = scored.behavior.rank
        self.is_stale[sheet.cases] |= scored.is_stale
        self._sheet_at[cells] = place
        self._best[cells] = scored.best
        self._is_running[cells] = sheet.is_running[scored.best]
        self._best_is_wished[cells] = sheet.is_wished[scored.best]
        self._is_committed[cells] = not scored.behavior.interruptible

    def standing(self, wished: Array, rival: Array, superior: Array) -> Standing:
        """From the best scores of what is wished, of its peers and of its superiors, each (..., cases)."""
        threshold = self._threshold
        is_any = self.rescorer.is_about_nothing
        return Standing(
            wished=np.where(is_any, rival, wished),
            rival=np.where((rival > threshold) & ~is_any, rival, -np.inf),
            superior=np.where(superior > threshold, superior, -np.inf),
            threshold=threshold,
            draw=self._draw,
        )

    def margins_of(self, standing: Standing) -> Array:
        # To do nothing is not to do anything.
        return margins(standing, self.rescorer.should ^ self.rescorer.is_about_nothing)

    @cached_property
    def now(self) -> Standing:
        rival = self.others.max(axis=1, where=self.is_peer, initial=-np.inf)
        superior = self.others.max(axis=1, where=self.is_superior, initial=-np.inf)
        return self.standing(self.wished, rival, superior)

    @cached_property
    def margins(self) -> Array:
        """(cases,), from -1 to 1. It is above 0 where the wish holds with room to spare."""
        return self.margins_of(self.now)

    @cached_property
    def holds(self) -> Array:
        """(cases,). A case with no wish does not hold."""
        rescorer = self.rescorer
        cases = np.arange(len(self.wished))
        columns = np.where(rescorer.is_alone, rescorer.wished_columns, self.winning_columns)
        is_chosen = (columns != NONE) & self._best_is_wished[cases, columns]
        is_chosen &= ~rescorer.is_alone | (self.wished > 0)
        is_chosen = np.where(rescorer.is_about_nothing, columns == NONE, is_chosen)
        is_drawn = (self._draw > 0) & ~rescorer.is_about_nothing & (self.margins <= 0)
        is_drawn &= self.wished > self._threshold
        return np.asarray(np.where(rescorer.should, is_chosen, ~is_chosen & ~is_drawn))

    @cached_property
    def winning_columns(self) -> Array:
        """(cases,), the winner's position in its record, or none."""
        scores = np.maximum(self._wished, self.others)
        columns = np.full(len(scores), NONE)
        for name, policy in self._policies.items():
            cases = self.rescorer.cases_of[name]
            ranks = self.ranks[cases]
            allowed = self.rescorer.is_solo[cases] & (scores[cases] > -np.inf)
            contenders = [
                Contender(
                    scores[cases], rank, allowed & (ranks == rank), self._is_running[cases], self._is_committed[cases]
                )
                for rank in np.unique(ranks).tolist()
            ]
            # The rule looks for one running context, which must not be a copy under another rank.
            contenders = [each._replace(is_running=each.is_running & each.allowed) for each in contenders]
            columns[cases] = choose(contenders, policy).column
        return columns

    @cached_property
    def winning_contexts(self) -> Array:
        """(cases,), a number that is the same for the same winner under any project."""
        columns = self.winning_columns
        contexts = self._best[np.arange(len(columns)), columns]
        return np.where(columns == NONE, NONE, contexts * self._best.shape[1] + columns)

    def winner(self, case: int) -> Choice | None:
        column = self.winning_columns[case]
        if column == NONE:
            return None
        sheet = self.sheets[self._sheet_at[case, column]].sheet
        return Choice(sheet.behavior, sheet.targets[self._best[case, column]])
