"""What a search found, and what fresh seeds made of it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from model.experiments.balancing.goals import Aim
from model.experiments.balancing.reading import changeable_path
from model.experiments.sweeps import Estimate
from model.schema.numbers import with_numbers
from model.schema.project import Project


@dataclass(frozen=True)
class NumberChange:
    path: str
    title: str
    old: float | None
    new: float

    @property
    def text(self) -> str:
        old = "none" if self.old is None else f"{self.old:.12g}"
        return f"{self.title}: {old} → {self.new:.12g}"


@dataclass(frozen=True)
class Confirmation:
    """One goal, measured on seeds that the search never saw."""

    aim: Aim
    found: Estimate
    runs: int

    @property
    def is_met(self) -> bool:
        return self.aim.is_met(self.found, self.runs)

    @property
    def text(self) -> str:
        aim = self.aim
        found = self.found
        verdict = "is met" if self.is_met else "is missed"
        if aim.is_near(found) and not aim.is_sure(found):
            verdict = "may be met, but that takes more runs to tell"
        text = f"{aim.title}: {aim.estimate_text(found)}. The goal of {aim.text} {verdict}."
        if 0 < found.count < self.runs:
            text += f" It had a value in {found.count} of {self.runs} runs"
            text += "." if 2 * found.count >= self.runs else ", and needs one in half of them."
        if self.is_met and not aim.is_single and not aim.holds_interval(found):
            text += " The interval reaches outside the goal."
        return text


@dataclass(frozen=True, kw_only=True)
class BalanceResult:
    project: Project
    """With the changes."""
    changes: Sequence[NumberChange]
    confirmations: Sequence[Confirmation]
    first_seed: int
    """Of those that confirmed."""
    runs: int
    is_reached: bool
    is_out_of_reach: bool
    """Otherwise, a goal that was missed may have been missed by luck."""
    errors: Sequence[str]
    """One for each run that failed."""
    remarks: Sequence[str]
    warnings: Sequence[str]

    @property
    def headline(self) -> str:
        goals = "goal" if len(self.confirmations) == 1 else "goals"
        verb = "is" if len(self.confirmations) == 1 else "are"
        if self.is_reached:
            return f"The {goals} {verb} reached." if self.changes else f"The {goals} {verb} met already."
        if self.is_out_of_reach:
            return f"The {goals} {verb} out of reach in these ranges. This is the nearest found."
        return "Fresh seeds did not confirm it. This is the nearest found."

    @property
    def basis(self) -> str:
        count = self.confirmations[0].runs
        total = f"It took {self.runs} runs in all."
        return f"From {count} runs on seeds that the search never saw, with 95% intervals. {total}"

    def applied_to(self, project: Project) -> Project:
        """For a project that may have been edited since."""
        return with_numbers(project, {changeable_path(project, each.path): each.new for each in self.changes})

    def as_json(self) -> dict[str, Any]:
        return {
            "reached": self.is_reached,
            "out_of_reach": self.is_out_of_reach,
            "changes": [{"path": each.path, "old": each.old, "new": each.new} for each in self.changes],
            "runs": self.runs,
            "failed_runs": len(self.errors),
            "confirmed": {each.aim.metric: asdict(each.found) | {"met": each.is_met} for each in self.confirmations},
            "confirmed_on": {"first_seed": self.first_seed, "seeds": self.confirmations[0].runs},
            "remarks": list(self.remarks),
        }
