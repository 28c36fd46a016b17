"""Teach, from a project's situations to proposals that the real scorer has confirmed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from model.records.decisions import DecisionRecord
from model.rescoring.rescorer import Rescorer
from model.schema.checks import require_no_errors
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.situations import Situation
from model.situations.scoring import base_record, basis_of, record
from model.situations.verdicts import verdicts, wish_of
from model.tuning.lessons import Lesson
from model.tuning.obstacles import Obstacle, obstacles_to
from model.tuning.sampling import ChangedDecision, Sample
from model.tuning.search import DEFAULT_MARGIN, Solution, parts_changed
from model.tuning.tunables import tunables_of
from model.tuning.words import NumberChange, counted, describe

MOST_PROPOSALS = 3


@dataclass(frozen=True, eq=False)
class Proposal:
    solution: Solution
    changes: list[NumberChange]
    mended: int
    margin: float
    """The least among the situations that it mends."""
    sampled: int | None = None
    """None until it has been measured on a sample of other decisions."""
    changed: list[ChangedDecision] = field(default_factory=list)

    @property
    def project(self) -> Project:
        return self.solution.project

    @property
    def effect(self) -> str:
        """Such as: Mends 2 situations, and changes 4 of 600 other decisions."""
        text = f"Mends {counted(self.mended, 'situation')}"
        if not self.solution.has_margin:
            text += f", by a margin of only {self.margin:.1%}" if self.margin else ", by winning a tie"
        if self.sampled:
            text += f", and changes {len(self.changed):,} of {counted(self.sampled, 'other decision')}"
        return f"{text}."


@dataclass(frozen=True)
class Teaching:
    """What Teach found. With neither proposals nor obstacles, every situation holds already.

    Situations that cannot be scored are obstacles, and there may still be proposals for the rest.
    """

    candidates: list[Proposal]
    """The smallest first."""
    obstacles: list[Obstacle]

    @property
    def proposals(self) -> list[Proposal]:
        """The few to show."""
        leaders = _leaders([each.solution for each in self.candidates])
        return [each for each in self.candidates if each.solution in leaders]

    def measured(self, sample: Sample) -> "Teaching":
        """With the other decisions that each proposal changes, which also break ties between proposals."""
        measured = [
            replace(each, sampled=len(sample.others), changed=sample.changed_by(each.project))
            for each in self.candidates
        ]
        return replace(self, candidates=sorted(measured, key=lambda each: (each.solution.size, len(each.changed))))


def teach(
    project: Project, only: Sequence[str] = (), margin: float = DEFAULT_MARGIN, pulse: Callable[[], None] = lambda: None
) -> Teaching:
    """`only` confines it to paths of ids. `pulse` is called often, and may raise to give up. Raises MindbenchError."""
    project = resolved(project)
    require_no_errors(project)
    tunables = tunables_of(project, only)
    situations: list[Situation] = []
    records = []
    obstacles = []
    all_made = []
    for each in project.situations:
        pulse()
        all_made.append(base_record(project, each))
    for each, made, found in zip(project.situations, all_made, verdicts(project), strict=True):
        if isinstance(made, DecisionRecord) and found.holds is not None:
            situations.append(each)
            records.append(made)
        else:
            obstacles.append(Obstacle("unscorable", (each,), f"“{each.label()}” cannot be scored. {found.reason}"))
    lesson = Lesson(
        project=project,
        situations=situations,
        records=records,
        tunables=tunables,
        only=only,
        margin=margin,
        pulse=pulse,
    )
    if not records or not lesson.failing():
        return Teaching([], obstacles)

    solutions = lesson.solutions()
    if not solutions:
        why = obstacles_to(lesson)
        if not isinstance(why, Solution):
            return Teaching([], obstacles + why)
        solutions = [why]
    leaders = _leaders(solutions)
    # Other decisions may yet put first one that is as small as the best.
    first = [each for each in solutions if each in leaders or each.size == solutions[0].size]
    rest = [each for each in solutions if each not in first]
    proposals = list(_confirmed(lesson, first)) or list(_confirmed(lesson, rest))
    if not proposals:
        message = (
            "The numbers that mend the scores also change what fires before the choice, or which keys are held, "
            "and then a situation fails. Try locking the numbers of tandems."
        )
        obstacles.append(Obstacle("other", tuple(situations[case] for case in lesson.failing()), message))
    return Teaching(proposals, obstacles)


def _confirmed(lesson: Lesson, solutions: Sequence[Solution]) -> Iterator[Proposal]:
    """Those under which all hold, once the engine has decided afresh each situation that they disturb."""
    failing = lesson.failing()
    taught = {lesson.situations[case].archetype for case in failing}
    wishes = [wish_of(each) for each in lesson.situations]
    for solution in solutions:
        after = solution.project
        records = []
        for each, known, is_disturbed in zip(lesson.situations, lesson.records, _disturbed(lesson, after), strict=True):
            lesson.pulse()
            made = record(after, each) if is_disturbed else known
            if isinstance(made, DecisionRecord):
                records.append(made)
        if len(records) < len(wishes):
            continue
        scored = Rescorer(records, wishes).score(after)
        if scored.holds.all():
            changes = [describe(lesson.project, after, *pair, taught) for pair in solution.changes.items()]
            yield Proposal(solution, changes, len(failing), float(scored.margins[failing].min()))


def _disturbed(lesson: Lesson, after: Project) -> list[bool]:
    """For each situation, whether to decide it afresh. The others would read the very inputs that they did."""
    if not basis_of(lesson.project).serves(after):
        return [True] * len(lesson.records)
    old = lesson.rescorer.score(lesson.project)
    new = lesson.rescorer.score(after)
    is_changed = (new.winning_contexts != old.winning_contexts) | (new.holds != old.holds)
    # A child is scored after the choice, so what it reads may follow even from a draw.
    return list(is_changed | lesson.rescorer.is_alone)


def _leaders(ranked: Sequence[Solution]) -> list[Solution]:
    """The best few, preferring those that change different weights and considerations."""
    firsts: dict[object, Solution] = {}
    for each in ranked:
        firsts.setdefault(parts_changed(each.changes), each)
    return list(dict.fromkeys([*firsts.values(), *ranked]))[:MOST_PROPOSALS]
