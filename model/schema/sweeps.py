"""A scenario's sweep: the numbers to vary, and how many runs to make of each combination."""

from model.schema.base import FAR, Model, Number, Whole, field

MAX_RUNS = 100_000


class Variation(Model):
    noun = "Number to vary"
    order_matters = False
    path: str = field("", "Vary", "Any number in the project.", editor="number_path")
    values: str = field("0..1:3", "Over", "A list such as 1, 2, 4 or 0,5; 1,5, or evenly spaced values such as 0..1:5.")

    def label(self) -> str:
        return f"{self.path} over {self.values}" if self.path else "Choose a number"


class Sweep(Model):
    seeds: Whole = field(20, "Seeds", "How many runs for each set of values.", ge=1, le=MAX_RUNS)
    variations: tuple[Variation, ...] = field((), "Numbers to vary", "Every combination of their values is run.")
    stop_within: Number | None = field(
        None,
        "Stop at ±",
        "Stops before the last seed, once the 95% interval is this narrow for every set of values. "
        "For a win rate, 0.03 is three points, and takes about 1,000 seeds.",
        ge=0,
        le=FAR,
        unset="Run every seed",
        since=2,
    )
    stop_metric: str = field(
        "",
        "Of",
        "The metric whose interval is watched, by its key. With none, it is every win rate.",
        editor="metric_key",
        needs="stop_within",
        since=2,
    )
