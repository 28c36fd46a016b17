"""Situations as the search takes them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from model.records.contexts import Decision
from model.records.decisions import DecisionRecord
from model.rescoring.rescorer import Rescorer
from model.schema.project import Project
from model.schema.situations import Situation
from model.situations.scoring import record
from model.situations.verdicts import wish_of
from model.tuning.search import Search, Solution
from model.tuning.tunables import Tunable


@dataclass(frozen=True)
class Lesson:
    """What is to be taught: some situations, each with its record, and the numbers that may change.

    Attributes:
        only: The paths that the search is confined to, if any.
        tunables: Protected ones included.
        pulse: It is called often, and may raise to give up.
    """

    project: Project
    situations: Sequence[Situation]
    records: Sequence[DecisionRecord]
    tunables: Sequence[Tunable]
    only: Sequence[str]
    margin: float
    pulse: Callable[[], None]

    @cached_property
    def rescorer(self) -> Rescorer:
        return Rescorer(self.records, [wish_of(each) for each in self.situations])

    def of(self, cases: Iterable[int]) -> "Lesson":
        """With only some of the situations."""
        cases = sorted(cases)
        return replace(
            self, situations=[self.situations[case] for case in cases], records=[self.records[case] for case in cases]
        )

    def decision(self, case: int) -> Decision:
        """Made afresh, since the scores in `records` may be those of other numbers."""
        made = record(self.project, self.situations[case])
        assert isinstance(made, DecisionRecord)
        return Decision(made, self.project)

    def failing(self, project: Project | None = None) -> list[int]:
        holds = self.rescorer.score(project or self.project).holds
        return [case for case in range(len(holds)) if not holds[case]]

    def _search(self, ignores_protection: bool = False) -> Search:
        free = [each for each in self.tunables if ignores_protection or not each.is_protected]
        return Search(self.project, self.rescorer, free, self.margin, self.pulse)

    def solutions(self) -> list[Solution]:
        return self._search().solutions()

    def any_solution(self, ignores_protection: bool = False) -> Solution | None:
        """It changes nothing if all hold."""
        if not self.failing():
            return Solution({}, self.project, has_margin=True)
        return next(iter(self._search(ignores_protection).solutions(is_any_enough=True)), None)
