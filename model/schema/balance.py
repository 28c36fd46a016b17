"""What Balance is asked in a scenario: goals for its metrics, and the numbers that may change to reach them."""

from model.schema.base import FAR, Model, Number, Whole, field
from model.schema.sweeps import MAX_RUNS

LEAST_BUDGET = 20
DEFAULT_BUDGET = 600


class MetricGoal(Model):
    noun = "Goal for a metric"
    since = 2
    order_matters = False
    metric: str = field("", "Metric", "What is measured. The goal is for its mean over many runs.", editor="metric_key")
    value: Number = field(0.5, "Should be", "A share runs from 0 to 1, so half the runs is 0.5.", ge=-FAR, le=FAR)
    up_to: Number | None = field(
        None, "Up to", "With this, anything between the two will do.", ge=-FAR, le=FAR, unset="Just that"
    )

    def label(self) -> str:
        end = "" if self.up_to is None else f" to {self.up_to:g}"
        return f"{self.metric or '…'}: {self.value:g}{end}"

    def warnings(self) -> list[tuple[str, str]]:
        if self.up_to is not None and self.up_to < self.value:
            return [("up_to", "This must not be below Should be.")]
        return [] if self.metric else [("metric", "Choose what is measured.")]


class NumberRange(Model):
    noun = "Number to change"
    since = 2
    order_matters = False
    path: str = field("", "Change", "Any number in the project.", editor="number_path")
    low: Number = field(0.0, "From", "The least that it may become.", ge=-FAR, le=FAR)
    high: Number = field(1.0, "To", "The most that it may become.", ge=-FAR, le=FAR)

    def label(self) -> str:
        return f"{self.path or '…'} from {self.low:g} to {self.high:g}"

    def warnings(self) -> list[tuple[str, str]]:
        return [("high", "This must be above From.")] if self.high <= self.low else []


class Balance(Model):
    since = 2
    goals: tuple[MetricGoal, ...] = field((), "Goals", "What should be true of the runs, all at once.")
    ranges: tuple[NumberRange, ...] = field((), "Numbers to change", "What may change to get there, and how far.")
    budget: Whole = field(
        DEFAULT_BUDGET,
        "Runs",
        "The most runs to make. A quarter of them confirm the answer, so more give narrower intervals.",
        ge=LEAST_BUDGET,
        le=MAX_RUNS,
    )
