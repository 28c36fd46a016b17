"""When a goal counts as reached, and how it is said."""

from collections.abc import Iterable
from dataclasses import dataclass

from model.experiments.sweeps import Estimate
from model.wording.names import number_text

NEAR = 0.1
"""The furthest from a single value that luck may excuse: ten points of a share, or a tenth of any other value."""
CLOSE = 0.01
"""As near as this, in the same terms, needs no excuse."""
WIDEST = 0.2
"""The most that an interval may reach to either side, in the same terms, and still confirm a goal."""


def is_share_key(metric: str) -> bool:
    return metric.startswith(("won.", "outcome."))


@dataclass(frozen=True)
class Aim:
    """A goal that has been checked. For a single value, low and high are the same."""

    metric: str
    title: str
    low: float
    high: float
    is_share: bool = False

    @property
    def is_single(self) -> bool:
        return self.low == self.high

    def fits_a_share(self, values: Iterable[float | None]) -> bool:
        """A scenario's own metric is known for a share only by its values."""
        known = {value for value in values if value is not None}
        return self.is_share or (bool(known) and known <= {0, 1} and self.low >= 0 and self.high <= 1)

    def scale_at(self, end: float) -> float:
        """What NEAR and CLOSE are fractions of."""
        return 1.0 if self.is_share else abs(end) or self.high - self.low or 1.0

    def is_met(self, found: Estimate, runs: int) -> bool:
        return 2 * found.count >= runs and self.is_near(found) and self.is_sure(found)

    def holds_interval(self, found: Estimate) -> bool:
        return found.low is not None and found.high is not None and self.low <= found.low and found.high <= self.high

    def is_sure(self, found: Estimate) -> bool:
        """Whether the interval is narrow enough to mean something. That of a few runs would hold any goal."""
        if found.low is None or found.high is None:
            return False
        scale = max(self.scale_at(self.low), self.scale_at(self.high))
        return self.holds_interval(found) or (found.high - found.low) / 2 <= WIDEST * scale

    def is_near(self, found: Estimate) -> bool:
        if found.mean is None:
            return False
        if not self.is_single:
            return self.low <= found.mean <= self.high
        gap = round(abs(found.mean - self.low) / self.scale_at(self.low), 9)
        is_in_interval = found.low is not None and found.high is not None and found.low <= self.low <= found.high
        return gap <= CLOSE or (gap <= NEAR and is_in_interval)

    def value_text(self, value: float | None) -> str:
        return f"{value:.0%}" if self.is_share and value is not None else number_text(value)

    @property
    def text(self) -> str:
        """Such as '50%' or '20 to 40'."""
        ends = dict.fromkeys((self.low, self.high))
        return " to ".join(f"{100 * end:.6g}%" if self.is_share else f"{end:.12g}" for end in ends)

    def estimate_text(self, found: Estimate) -> str:
        if found.mean is None:
            return "no value"
        if found.low is None or found.low == found.high:
            return self.value_text(found.mean)
        return f"{self.value_text(found.mean)} ({self.value_text(found.low)} to {self.value_text(found.high)})"
