"""Balancing a project: the search's rounds as batches of real runs."""

import contextlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from model.errors import MindbenchError
from model.experiments.balancing.forecast import Trial
from model.experiments.balancing.goals import Aim
from model.experiments.balancing.reading import aim_of, axis_of, changeable_path
from model.experiments.balancing.result import BalanceResult, Confirmation, NumberChange
from model.experiments.balancing.search import Round, Search
from model.experiments.balancing.space import Values
from model.experiments.batches import shared_differences
from model.experiments.executors import Executor, workers_kept
from model.experiments.metrics import metric_titles
from model.experiments.sweeps import estimate
from model.experiments.tasks import Hosts, Task, TaskResult
from model.schema.balance import Balance
from model.schema.base import Path
from model.schema.checks import require_no_errors
from model.schema.expectations import MAX_SEED
from model.schema.numbers import with_numbers
from model.schema.paths import path_text, place_text
from model.schema.project import Project
from model.schema.reuse.values import source_of, value_at
from model.schema.scenarios import Scenario
from model.schema.situations import Situation
from model.situations.verdicts import verdict

MOST_NUMBERS = 6


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a search has come. Its trials guide it, and are not results. The last of all has the result."""

    stage: str
    finished: int
    under_way: float
    holdup: str
    aims: Sequence[Aim]
    trials: Sequence[Trial]
    trying: Sequence[Values]
    result: BalanceResult | None = None


def _home(project: Project, path: Path) -> Path:
    source = source_of(project, path)
    return path if source.is_inherited else source.home


class BalancePlan:
    """Everything is checked before anything runs."""

    def __init__(self, project: Project, scenario: Scenario, balance: Balance, hosts: Hosts | None = None) -> None:
        require_no_errors(project)
        if not balance.goals:
            raise MindbenchError("Add a goal, such as how often one side should win.")
        if not 0 < len(balance.ranges) <= MOST_NUMBERS:
            raise MindbenchError(f"Choose from 1 to {MOST_NUMBERS} numbers to change.")
        self.project = project
        self.scenario = scenario
        self.budget = balance.budget
        self._hosts = hosts
        metrics = metric_titles(project, scenario)
        self.aims = [aim_of(goal, metrics) for goal in balance.goals]
        if len({aim.metric for aim in self.aims}) < len(self.aims):
            raise MindbenchError("One metric has two goals. Give it one, which may be a range.")
        self.paths = [changeable_path(project, each.path) for each in balance.ranges]
        if len({_home(project, path) for path in self.paths}) < len(self.paths):
            raise MindbenchError("One number is listed twice. Give it one range.")
        self.titles = [place_text(project, path) for path in self.paths]
        self.axes = [axis_of(project, *pair) for pair in zip(self.paths, balance.ranges, strict=True)]
        self._present = [value_at(project, path) for path in self.paths]
        self._refusals: dict[str, None] = {}
        self.note = " ".join(self._notes())
        """What the user should know before waiting for it."""

    def _notes(self) -> Iterator[str]:
        project = self.project
        for path, title, axis, now in zip(self.paths, self.titles, self.axes, self._present, strict=True):
            versions = [with_numbers(project, {path: end}) for end in (axis.low, axis.high)]
            if len({shared_differences(project, version) for version in versions}) > 1:
                yield f"Runs that differ in “{title}” cannot be stepped together, so this search is slower."
            if now is not None and now != axis.start:
                yield f"“{title}” is {now:g} now, which is outside its range, so it will change."

    def _numbers(self, values: Values) -> dict[Path, float]:
        """Only those that change, since setting a variant's number even to what it is would override it."""
        return {path: new for path, old, new in zip(self.paths, self._present, values, strict=True) if new != old}

    @cached_property
    def _true_situations(self) -> list[Situation]:
        """They are scored one by one, since the quicker way for all at once keeps a cache that the window is using."""
        return [each for each in self.project.situations if verdict(self.project, each).holds]

    def _objection(self, values: Values) -> str:
        try:
            version = with_numbers(self.project, self._numbers(values))
            require_no_errors(version)
        except MindbenchError as error:
            return str(error)
        situations = self._true_situations
        for place, situation in enumerate(situations):
            if not verdict(version, situation).holds:
                # It is the likeliest to break next time too.
                situations.insert(0, situations.pop(place))
                return f"They would break the situation “{situation.label()}”."
        return ""

    def _allows(self, values: Values) -> bool:
        if objection := self._objection(values):
            self._refusals[objection] = None
        return not objection

    def _seed(self, step: int) -> int:
        return (self.scenario.seed + step) % (MAX_SEED + 1)

    def _tasks(self, playing: Round) -> list[Task]:
        return [
            Task(
                project=self.project, scenario=self.scenario.id, seed=self._seed(step), hosts=self._hosts, numbers=each
            )
            for each in map(self._numbers, playing.points)
            for step in playing.seeds
        ]

    def carry_out(self, executor: Executor) -> Generator[Progress, None, None]:
        """Reports several times a second. Closing it stops the runs, and leaves nothing, as nothing was confirmed."""
        search = Search(self.axes, self.aims, self.budget, self._allows)
        played: list[TaskResult] = []
        with workers_kept(executor):
            while True:
                playing = self._next_round(search)
                results = yield from self._play(search, playing, executor)
                played += results
                if playing.is_confirming:
                    break
                if all(each.error for each in played):
                    raise MindbenchError(f"Every run of the first round failed. {played[0].error}")
                search.take(playing, [each.metrics for each in results])
        yield Progress(
            stage="Done",
            finished=len(played),
            under_way=0.0,
            holdup="",
            aims=search.aims_as_seen(),
            trials=tuple(search.trials),
            trying=playing.points,
            result=self._result(search, playing, played),
        )

    def _next_round(self, search: Search) -> Round:
        try:
            return search.next_round()
        except MindbenchError as error:
            raise MindbenchError(" ".join([str(error), *list(self._refusals)[:1]])) from None

    def _play(self, search: Search, playing: Round, executor: Executor) -> Generator[Progress, None, list[TaskResult]]:
        stage = f"Searching, round {search.rounds + 1} of {search.round_count}"
        aims = search.aims_as_seen()
        trials = tuple(search.trials)
        results: dict[int, TaskResult] = {}
        with contextlib.closing(executor.carry_out(self._tasks(playing))) as reports:
            for finished in reports:
                results.update(finished)
                yield Progress(
                    stage="Confirming on fresh seeds" if playing.is_confirming else stage,
                    finished=search.runs + len(results),
                    under_way=executor.under_way,
                    holdup=executor.holdup,
                    aims=aims,
                    trials=trials,
                    trying=playing.points,
                )
        return [results[place] for place in range(playing.size)]

    def _result(self, search: Search, confirming: Round, played: Sequence[TaskResult]) -> BalanceResult:
        values = confirming.points[0]
        fresh = played[-confirming.size :]
        confirmations = [
            Confirmation(aim, estimate(each.metrics.get(aim.metric) for each in fresh), len(fresh))
            for aim in search.aims_as_seen()
        ]
        are_met = all(each.is_met for each in confirmations)
        has_failed = any(each.error for each in fresh)
        is_far = any(not each.aim.is_near(each.found) or 2 * each.found.count < each.runs for each in confirmations)
        is_out_of_reach = is_far and not has_failed and search.seems_out_of_reach()
        errors = [each.error for each in played if each.error]
        remarks = [f"{len(errors)} of {len(played)} runs failed: {errors[0]}"] if errors else []
        if untrue := len(self.project.situations) - len(self._true_situations):
            remarks.append(f"Situations that did not hold before were left out: {untrue} of them.")
        if not are_met:
            remarks += self._advice(values, is_out_of_reach)
        numbers = self._numbers(values)
        changes = [
            NumberChange(path=path_text(self.project, path), title=title, old=old, new=int(new) if is_whole else new)
            for path, title, old, new, is_whole in zip(
                self.paths, self.titles, self._present, values, (axis.is_whole for axis in self.axes), strict=True
            )
            if path in numbers
        ]
        return BalanceResult(
            project=with_numbers(self.project, numbers),
            changes=changes,
            confirmations=confirmations,
            first_seed=self._seed(confirming.seeds.start),
            runs=len(played),
            is_reached=are_met and not has_failed,
            is_out_of_reach=is_out_of_reach,
            errors=errors,
            remarks=remarks,
            warnings=list(dict.fromkeys(warning for each in played for warning in each.warnings)),
        )

    def _advice(self, values: Values, is_out_of_reach: bool) -> Iterator[str]:
        for title, axis, value in zip(self.titles, self.axes, values, strict=True):
            if value != axis.start and min(value - axis.low, axis.high - value) <= (axis.high - axis.low) / 50:
                yield f"“{title}” is at the end of its range, so try a wider one."
        for refusal in list(self._refusals)[:3]:
            yield f"Some values were ruled out. {refusal}"
        if not is_out_of_reach:
            yield "More runs, or narrower ranges, may get there."
