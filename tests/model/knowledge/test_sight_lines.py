"""Counting the walls on many lines gives what tracing each of them gives."""

import numpy as np
import pytest

from model.world.ground import Ground


@pytest.mark.parametrize("has_hills", [False, True])
@pytest.mark.parametrize(("rows", "columns", "tile_size"), [(7, 19, 1.0), (17, 6, 0.5), (12, 12, 0.3)])
def test_many_lines_are_as_clear_as_each_alone(rows, columns, tile_size, has_hills):
    chance = np.random.default_rng(rows)
    kinds = chance.choice([-1, -2, 0, 1], (rows, columns), p=[0.7, 0.05, 0.15, 0.1])
    heights = chance.choice([0, 1, 3, np.nan], kinds.shape, p=[0.8, 0.1, 0.05, 0.05]) * has_hills
    ground = Ground(kinds, heights, tile_size, np.array([1.0, 0.6, 0.0, 0.0]))
    x, y = (chance.uniform(-1, side + 1, (2, 12_000)) for side in (columns, rows))
    # Half of the coordinates are of tiles' middles and edges, or all but, so that lines graze corners and edges.
    x, y = (np.where(chance.random(each.shape) < 0.5, each, np.round(each * 2) / 2) for each in (x, y))
    starts, ends = (x + 1j * y + chance.choice([0, 0, 1e-12j, -1e-12], x.shape)) * tile_size
    is_clear = ground.is_clear(starts, ends)
    assert 0.1 < is_clear.mean() < 0.9
    assert (is_clear == (ground.clearness(starts, ends) > 0)).all()
