"""The search, against responses that are known and cost nothing."""

import math
import random

import pytest

from model.experiments.balancing.goals import Aim
from model.experiments.balancing.search import Search
from model.experiments.balancing.space import Axis
from model.experiments.sweeps import estimate

SPEED = Axis(1.0, 4.0, 1.5)
HALF = Aim("wins", "Wins", 0.5, 0.5, is_share=True)


def chance(speed, even_at=2.63, slope=2):
    return 1 / (1 + math.exp(slope * (even_at - speed)))


def wins(even_at=2.63, slope=2):
    return lambda values, luck: {"wins": int(luck.random() < chance(values[0], even_at, slope))}


def searched(axes, aims, respond, seed=0, budget=600, allows=lambda _values: True):
    """The answer, the search and all its rounds."""
    search = Search(axes, aims, budget, allows)
    luck = random.Random(seed)
    rounds = [search.next_round()]
    while not rounds[-1].is_confirming:
        playing = rounds[-1]
        search.take(playing, [respond(values, luck) for values in playing.points for _ in playing.seeds])
        rounds.append(search.next_round())
    return rounds[-1].points[0], search, rounds


@pytest.mark.parametrize("slope", [2, 15])
def test_a_noisy_share_is_brought_within_a_few_points_of_its_goal(slope):
    answers = [searched([SPEED], [HALF], wins(slope=slope), seed)[0][0] for seed in range(30)]
    assert sum(abs(chance(speed, slope=slope) - 0.5) for speed in answers) / 30 < 0.04
    assert all(speed == round(speed, 2) for speed in answers)


@pytest.mark.parametrize("budget", [20, 79, 80, 601])
def test_the_budget_covers_confirming_and_no_round_has_the_seeds_of_another(budget):
    _answer, _search, rounds = searched([SPEED, SPEED], [HALF], wins(), budget=budget)
    assert sum(each.size for each in rounds) == budget
    assert rounds[-1].size >= budget / 4
    seeds = [seed for each in rounds for seed in each.seeds]
    assert len(seeds) == len(set(seeds))


def test_goals_that_hold_change_nothing():
    assert searched([SPEED], [Aim("wins", "", 0.3, 0.7, True)], wins(even_at=1.5))[0] == (1.5,)
    assert [searched([SPEED], [HALF], wins(even_at=1.5), seed)[0] for seed in range(8)].count((1.5,)) >= 6


def test_numbers_that_are_not_needed_stay_as_they_are():
    answer = searched([SPEED] * 3, [HALF], wins())[0]
    assert answer[0] > 2.3 and answer[1:] == (1.5, 1.5)


def test_two_goals_are_met_at_once():
    def respond(values, luck):
        return {**wins(even_at=values[1] + 0.5)(values, luck), "time": luck.gauss(60 / values[1], 5)}

    (first, second), *_ = searched([SPEED] * 2, [HALF, Aim("time", "", 20, 25)], respond)
    assert 20 < 60 / second < 25 and chance(first, second + 0.5) == pytest.approx(0.5, abs=0.1)


def test_a_whole_number_stays_whole():
    answer, search, _rounds = searched([Axis(1.0, 8.0, 1.0, is_whole=True)], [HALF], wins(even_at=5))
    assert answer == (5,) and all(trial.values[0].is_integer() for trial in search.trials)


def test_a_metric_that_jumps_is_not_promised_a_value_in_between():
    def respond(values, _luck):
        return {"time": 40.0 if values[0] < 3 else 10.0}

    assert searched([SPEED], [Aim("time", "", 5, 15)], respond)[0] == (3.0,)
    assert searched([SPEED], [Aim("time", "", 25, 25)], respond)[1].seems_out_of_reach()


def test_a_goal_out_of_reach_gives_the_nearest():
    (answer,), search, _rounds = searched([Axis(1.0, 2.0, 1.5)], [HALF], wins())
    assert answer > 1.9 and search.seems_out_of_reach()
    assert not searched([SPEED], [HALF], wins())[1].seems_out_of_reach()


def test_what_is_not_allowed_is_never_played():
    (answer,), search, _rounds = searched([SPEED], [HALF], wins(), allows=lambda values: values[0] < 2.1)
    assert 1.9 < answer < 2.1 and max(trial.values[0] for trial in search.trials) < 2.1


def test_the_search_keeps_to_where_most_runs_have_a_value():
    def respond(values, luck):
        return {"time": luck.gauss(30, 2) if luck.random() < chance(values[0]) else None}

    assert searched([SPEED], [Aim("time", "", 20, 40)], respond)[0][0] > 2.63
    assert searched([SPEED], [Aim("time", "", 20, 40)], lambda _values, _luck: {})[1].seems_out_of_reach()


@pytest.mark.parametrize(
    ("aim", "values", "is_met"),
    [
        (HALF, [1] * 82 + [0] * 68, True),
        (HALF, [1] * 88 + [0] * 62, False),
        (HALF, [1] * 3 + [0] * 3, False),
        (HALF, [1] * 19 + [0] * 11, False),
        (Aim("time", "", 30, 30), [30.2] * 5, True),
        (Aim("time", "", 30, 30), [31.0] * 5, False),
        (Aim("time", "", 20, 40), [38.0, 41.0] * 9, True),
        (Aim("time", "", 20, 40), [39.5, 41.0] * 9, False),
        (Aim("time", "", 20, 40), [30.0] * 4 + [None] * 5, False),
    ],
)
def test_what_counts_as_met(aim, values, is_met):
    assert aim.is_met(estimate(values), len(values)) == is_met
