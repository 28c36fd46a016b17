"""A factor is the same however many are computed at once, though many at once take a short cut."""

import numpy as np
import pytest

from model.decision.utility import factor_for, utility
from model.schema.behaviors import Consideration
from tests.runtimes.samples import CURVES


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve["kind"])
@pytest.mark.parametrize(("low", "high", "outside"), [(0.1, 0.7, "clamp"), (0.7, 0.1, "clamp"), (0.1, 0.7, "wrap")])
def test_many_factors_are_exactly_those_of_each_row_alone(curve, low, high, outside):
    consideration = Consideration(id="near", input="distance", low=low, high=high, outside=outside, curve=curve)
    raw = np.random.default_rng(1).uniform(-0.2, 3, (80, 80))
    raw[0, :4] = [low, high, np.nan, np.nextafter(high, 0)]
    together = factor_for(consideration, raw, 3, "compensated")
    assert together.tolist() == [factor_for(consideration, row, 3, "compensated").tolist() for row in raw]


def test_a_large_product_leaves_its_factors_as_they_were():
    factors = [np.full((80, 80), 0.5), np.full((80, 1), 0.5), np.full((2, 80, 80), 0.5)]
    assert utility(8.0, factors).tolist() == np.ones((2, 80, 80)).tolist()
    assert all((factor == 0.5).all() for factor in factors)
