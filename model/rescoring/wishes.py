"""What a decision should be, and by how much it is so."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Array


@dataclass(frozen=True, slots=True)
class Wish:
    behavior: str | None
    """None stands for doing nothing."""
    target: str | None = None
    """None stands for any."""
    should: bool = True


class Standing(NamedTuple):
    """How what is wished about stands against its rivals. Each array is (..., cases), and minus infinity is no score.

    Attributes:
        wished: The best score among the contexts that the wish names.
        rival: The best among the others that are eligible and have its rank.
        superior: The best among those that are eligible and have a higher rank.
        threshold: What a score must exceed.
        draw: The share below the best score that still enters the draw, or 0.
    """

    wished: Array
    rival: Array
    superior: Array
    threshold: Array
    draw: Array


@np.errstate(all="ignore")
def margins(standing: Standing, should: Array) -> Array:
    """From -1 to 1: by what share of the larger score a wish holds. At 0 the choice rule breaks a tie."""
    rival = standing.rival
    in_draw = rival - np.abs(rival) * standing.draw
    bar = np.fmax(np.where(should, rival, in_draw), standing.threshold)
    lead = (standing.wished - bar) / np.maximum(np.abs(standing.wished), np.abs(bar))
    is_out = (standing.wished == -np.inf) | (standing.superior > -np.inf)
    # Two zeros are no tie: the score is not above the threshold.
    is_out |= (standing.wished == 0) & (bar == 0)
    lead = np.where(is_out, -1.0, np.nan_to_num(lead, nan=1.0).clip(-1.0, 1.0))
    return np.where(should, lead, -lead)
