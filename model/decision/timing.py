"""Time between ticks, by which repeated acts keep their pace at any tick length.

A *moment* is a time counted in ticks, which need not be whole. What falls due at a moment happens on the first tick at
or after it. The *lag* is how much too late that is, and whatever is timed next is that much shorter.
"""

import math

import numpy as np

from model.arrays import FOREVER, Array

_SLACK = 1e-6


def snapped(moments: Array | float) -> Array:
    """Whole where only rounding kept them from it, as with 0.3 / 0.1."""
    if isinstance(moments, float) and math.isfinite(moments):
        nearest = float(round(moments))
        return np.array(nearest if abs(moments - nearest) < _SLACK else moments)
    whole = np.rint(moments)
    return np.where(np.abs(moments - whole) < _SLACK, whole, moments)


def in_ticks(seconds: Array | float, tick_length: float) -> Array:
    """The length of a time, not rounded. An unknown time never passes."""
    return snapped(np.maximum(np.fmin(seconds / tick_length, FOREVER // 2), 0))


def capped(lags: Array) -> Array:
    """No more than one whole tick is ever made up, so that each duration stays within a tick of its length."""
    return np.where(lags < 2, lags, 1 + lags % 1)


def latest_beat(now: Array | float, period: Array | float) -> Array:
    """The latest multiple of a period. It is due if it is later than the tick before."""
    return snapped(np.floor((now + _SLACK) / period) * period)
