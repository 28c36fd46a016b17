"""Before against after on the same seeds, and whether the difference is more than luck."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from model.experiments.sweeps import Estimate, SweepRun, estimate
from model.wording.names import number_text

_LEVEL = 0.05
_FEWEST_SEEDS = 6
"""With fewer, luck would move them all the same way more than 1 time in 20."""

Pair = tuple[float, float, SweepRun]


@dataclass(frozen=True)
class Comparison:
    change: Estimate
    """Over seeds. Runs on one seed share their luck, so they count as one, with their mean change."""
    is_share: bool
    chance: float
    """How often luck alone would give a difference as large, either way: the p-value."""


def compare(pairs: Sequence[Pair]) -> Comparison:
    """The exact McNemar test where every run gave 0 or 1, and the paired t-test otherwise."""
    from scipy.special import bdtr, stdtr  # Slow to import, and scipy.stats far more so.

    by_seed: dict[int, list[float]] = {}
    for old, new, run in pairs:
        by_seed.setdefault(run.seed, []).append(new - old)
    changes = [statistics.fmean(each) for each in by_seed.values()]
    change = estimate(changes, are_changes=True)
    is_share = {value for old, new, _run in pairs for value in (old, new)} <= {0, 1}
    rose = sum(each > 0 for each in changes)
    fell = sum(each < 0 for each in changes)
    if not rose + fell:
        chance = 1.0
    elif is_share or not change.deviation or change.mean is None:
        # With no spread there is no t, but the signs can still be counted.
        chance = min(1.0, 2 * float(bdtr(min(rose, fell), rose + fell, 0.5)))
    else:
        chance = 2 * float(stdtr(change.count - 1, -abs(change.mean) / change.deviation * change.count**0.5))
    return Comparison(change, is_share, chance)


def _verdict(found: Comparison) -> str:
    if found.change.count < _FEWEST_SEEDS:
        return f"It takes at least {_FEWEST_SEEDS} seeds to tell that from luck."
    if found.chance >= _LEVEL:
        return f"That may be luck alone, which gives as large a difference {found.chance:.0%} of the time."
    odds = "less than 1 time in 1,000" if found.chance < 0.001 else f"about 1 time in {1 / found.chance:.0f}"
    return f"That is more than luck, which gives as large a difference {odds}."


def interval_text(found: Estimate) -> str:
    bounds = "" if found.low is None else f" (95%: {number_text(found.low)} to {number_text(found.high)})"
    return number_text(found.mean) + bounds


def comparison_text(pairs: Sequence[Pair]) -> str:
    rose = sum(new > old for old, new, _run in pairs)
    fell = sum(new < old for old, new, _run in pairs)
    if not rose and not fell:
        return f"It is the same as before in all {len(pairs)} runs."
    found = compare(pairs)
    if found.is_share:
        before = statistics.fmean(old for old, _new, _run in pairs)
        after = statistics.fmean(new for _old, new, _run in pairs)
        change = f"went from {before:.0%} to {after:.0%}"
    else:
        change = f"changed by {interval_text(found.change)}"
    return f"On the same {len(pairs)} runs it {change}. {_verdict(found)} It rose in {rose} and fell in {fell}."
