"""The quick ways to tell whether a line is clear, for one line or for many, agree."""

import numpy as np
import pytest

from model.world.ground import Ground
from model.world.routing.cost_map import CostMap, Gait


def grazing_lines(chance, ground, count):
    """Half of the coordinates are of tiles' middles and edges, or all but, so that lines graze corners and edges."""
    y, x = (chance.uniform(-1, side + 1, (2, count)) for side in ground.kinds.shape)
    x, y = (np.where(chance.random(each.shape) < 0.5, each, np.round(each * 2) / 2) for each in (x, y))
    return (x + 1j * y + chance.choice([0, 0, 1e-12j, -1e-12], x.shape)) * ground.tile_size


@pytest.mark.parametrize("has_hills", [False, True])
@pytest.mark.parametrize(("rows", "columns", "tile_size"), [(7, 19, 1.0), (17, 6, 0.5), (12, 12, 0.3)])
def test_many_lines_are_as_clear_as_each_alone(rows, columns, tile_size, has_hills):
    chance = np.random.default_rng(rows)
    kinds = chance.choice([-1, -2, 0, 1], (rows, columns), p=[0.7, 0.05, 0.15, 0.1])
    heights = chance.choice([0, 1, 3, np.nan], kinds.shape, p=[0.8, 0.1, 0.05, 0.05]) * has_hills
    ground = Ground(kinds, heights, tile_size, np.array([1.0, 0.6, 0.0, 0.0]))
    starts, ends = grazing_lines(chance, ground, 12_000)
    is_clear = ground.is_clear(starts, ends)
    assert 0.1 < is_clear.mean() < 0.9
    assert (is_clear == (ground.clearness(starts, ends) > 0)).all()


@pytest.mark.parametrize(("rows", "columns", "tile_size"), [(7, 19, 1.0), (17, 6, 0.5), (12, 12, 0.3)])
def test_a_line_that_is_walked_alone_is_as_clear_as_among_many(rows, columns, tile_size):
    chance = np.random.default_rng(rows)
    kinds = chance.choice([-1, -2, 0, 1], (rows, columns), p=[0.8, 0.05, 0.1, 0.05])
    ground = Ground(kinds, np.zeros(kinds.shape), tile_size, np.array([1.0, 0.6, 0.0, 0.0]))
    starts, ends = grazing_lines(chance, ground, 2000)
    together = ground.clearness(starts, ends)
    alone = [ground.clearness(starts[[line]], ends[[line]]).item() for line in range(len(starts))]
    assert 0.1 < (together == 1).mean() < 0.9
    assert alone == together.tolist()


@pytest.mark.parametrize(("tile_size", "width"), [(1.0, 1), (0.3, 1), (0.7, 2)])
def test_a_straight_way_is_open_alone_as_it_is_among_many(tile_size, width):
    chance = np.random.default_rng(width)
    kinds = chance.choice([-1, 0], (14, 17), p=[0.97, 0.03])
    ground = Ground(kinds, np.zeros(kinds.shape), tile_size, np.array([1.0, 0.0, 0.0]))
    costs = CostMap(ground, Gait((np.inf, 1.0, 1.0), width=width))
    starts, ends = chance.choice(np.flatnonzero(costs.costs < np.inf), (2, 1500))
    together = costs.are_open_lines(starts, ends)
    assert 0.1 < together.mean() < 0.9
    assert [costs.is_open_line(*pair) for pair in zip(starts.tolist(), ends.tolist(), strict=True)] == together.tolist()
