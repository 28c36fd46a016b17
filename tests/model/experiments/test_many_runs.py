"""What many runs make possible: heat maps, stopping early, comparing and picking runs."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from model.errors import MindbenchError
from model.experiments.comparison import compare, comparison_text
from model.experiments.footprints import CHOSE, DIED, WENT
from model.experiments.notable_runs import EndedAs, typical
from model.experiments.pace import Pace
from model.experiments.playing import carry_out, play_together
from model.experiments.sweep_progress import SweepProgress
from model.experiments.sweeps import SweepPlan, SweepRun
from model.schema.edits import rename
from model.schema.paths import put
from model.schema.sweeps import Sweep, Variation
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.wording.names import wins_text
from projects import open_project
from tests.model.experiments.test_outcomes import LAST_SIDE, duel

DUEL = duel(LAST_SIDE)
POWERS = Variation(path="scenarios.test.entities.r.values.power", values="30, 5, 9")


def mapped(made, sweep, ticks=None):
    plan = SweepPlan(made, made.scenarios[0], sweep, ticks, with_heat_maps=True)
    results = play_together(plan.tasks)
    progress = SweepProgress(plan)
    progress.take(list(enumerate(results)))
    return plan, results, progress.heat


def plain(footprint):
    return [each.tolist() for each in vars(footprint.counts).values()], footprint.agents


def test_a_heat_map_counts_deaths_by_faction_and_ending_and_leads_to_one():
    plan, results, heat = mapped(DUEL, Sweep(seeds=2, variations=(POWERS,)))
    deaths = heat.heat_map(DIED, ending=EndedAs(LAST_SIDE["id"], "red"))
    assert (deaths.runs, deaths.middles.tolist(), deaths.amounts.tolist()) == (2, [2.5 + 0.5j], [2])
    assert heat.example(deaths, deaths.square_at(2.2 + 0.1j)) == (0, 3, "b") and deaths.square_at(5) is None
    reds = heat.heat_map(DIED, faction=0)
    assert reds.amounts.tolist() == [4] and heat.example(reds, 0) == (2, 9, "r")
    assert [plain(each.footprint) for each in results] == [plain(carry_out(task).footprint) for task in plan.tasks]


@pytest.mark.parametrize(("name", "ticks"), [("heist", 70), ("zombies", 20)])
def test_a_footprint_is_the_same_in_any_batch_and_true_to_the_run(name, ticks):
    made = open_project(f"example:{name}")[0]
    plan, results, heat = mapped(made, Sweep(seeds=3), ticks)
    alone = carry_out(plan.tasks[2])
    assert plain(alone.footprint) == plain(results[2].footprint)

    only = SweepProgress(plan)
    only.take([(2, alone)])
    simulation = Simulation(Setup(made, plan.scenario, plan.tasks[2].seed))
    world = simulation.state.world
    visits = Counter()
    chosen = Counter()
    firsts = {}
    for tick in range(ticks):
        simulation.think()
        for slot in world.agents[world.on_map[world.agents]]:
            offset = (world.position[slot] - plan.grid.corner) / plan.grid.square
            square = (int(offset.imag), int(offset.real))
            visits[square] += 1
            firsts.setdefault(square, (2, tick, world.ids[slot]))
        chosen.update(each.details["behavior"] for each in simulation.act() if each.kind in ("chose", "began", "fired"))
    went = only.heat.heat_map(WENT)
    squares = list(zip(went.rows.tolist(), went.columns.tolist(), strict=True))
    assert dict(zip(squares, went.amounts.tolist(), strict=True)) == visits
    assert {square: only.heat.example(went, place) for place, square in enumerate(squares)} == firsts
    for place, behavior in enumerate(made.behaviors):
        count = only.heat.heat_map(CHOSE, behavior=place).amounts.sum()
        # The trace does not tell of a solo that starts again straight away.
        assert count == chosen[behavior.id] if behavior.mode == "tandem" else count >= chosen[behavior.id]
    assert heat.heat_map(WENT).amounts.sum() > went.amounts.sum()


def test_only_a_plan_that_asks_leaves_footprints_and_they_change_no_result():
    plan, results, _heat = mapped(DUEL, Sweep(seeds=1))
    assert carry_out(SweepPlan(DUEL, plan.scenario, plan.sweep).tasks[0]) == replace(results[0], footprint=None)


def coin_tosses(sweep):
    plan = SweepPlan(DUEL, DUEL.scenarios[0], sweep, with_heat_maps=True)
    result = carry_out(plan.tasks[0])
    tosses = np.random.default_rng(1).integers(2, size=len(plan.tasks)).tolist()
    return plan, [
        (place, replace(result, metrics={**result.metrics, "won.red": toss, "won.blue": 1 - toss}))
        for place, toss in enumerate(tosses)
    ]


def test_a_sweep_stops_at_the_same_seed_even_if_all_of_one_sides_wins_come_in_first():
    plan, finished = coin_tosses(Sweep(seeds=150, variations=(POWERS,), stop_within=0.1))
    kept = []
    for order in (finished, sorted(finished, key=lambda pair: pair[1].metrics["won.red"])):
        progress = SweepProgress(plan)
        reason = next(filter(None, (progress.take(order[at : at + 7]) for at in range(0, len(order), 7))))
        progress.finish()
        assert reason == "Stopped after 100 seeds, with every win rate known to ±0.1." and not progress.caveat()
        assert progress.heat.heat_map(DIED).amounts.tolist() == [300]
        kept.append(progress.runs)
    assert kept[0] == kept[1] and len(kept[0]) == 300


def test_figures_with_gaps_in_their_seeds_or_that_stay_too_wide_say_so():
    plan, finished = coin_tosses(Sweep(seeds=30, stop_within=0.01))
    progress = SweepProgress(plan)
    progress.take(finished[:3] + finished[4:])
    assert "Short runs finish first" in progress.caveat() and len(progress.fair_runs) == 3
    assert not progress.take(finished[3:4])
    assert progress.caveat() == "The seeds ran out before every win rate was known to ±0.01."


@pytest.mark.parametrize(
    ("margin", "key", "message"), [(3.0, "", "stop at 0.03"), (0.0, "", "±0"), (0.1, "nope", "no metric 'nope'")]
)
def test_a_stop_that_makes_no_sense_is_refused(margin, key, message):
    with pytest.raises(MindbenchError, match=message):
        SweepPlan(DUEL, DUEL.scenarios[0], Sweep(stop_within=margin, stop_metric=key))


def test_the_metric_to_stop_on_follows_a_rename():
    made = put(DUEL, ("scenarios", 0, "sweep"), Sweep(stop_within=1.0, stop_metric="lost.health.red"))
    made = rename(rename(made, ("factions", 0), "reds"), ("properties", 0), "life")
    assert rename(made, ("factions", 1), "health").scenarios[0].sweep.stop_metric == "lost.life.reds"


def pairs_of(before, after):
    pairs = enumerate(zip(before, after, strict=True))
    return [(old, new, SweepRun(seed, {}, "d", {}, None)) for seed, (old, new) in pairs]


def test_shares_take_the_exact_test_and_other_numbers_the_paired_t_test():
    shares = pairs_of([0] * 9 + [1] * 21, [1] * 9 + [0] + [1] * 20)
    assert compare(shares).chance == pytest.approx(stats.binomtest(9, 10).pvalue)
    assert "from 70% to 97%. That is more than luck" in comparison_text(shares)
    # Student's interval would call this one clear.
    assert "may be luck alone" in comparison_text(pairs_of([0] * 5 + [1] * 5, [1] * 10))
    dice = random.Random(1)
    before = [dice.gauss(10, 5) for _ in range(30)]
    after = [each + dice.gauss(0.5, 1) for each in before]
    numbers = pairs_of(before, after)
    assert compare(numbers).chance == pytest.approx(stats.ttest_rel(before, after).pvalue)
    # More values on the same seeds are no more evidence.
    assert compare(numbers * 5).chance == pytest.approx(compare(numbers).chance)


def test_a_typical_run_is_ordinary_in_every_metric():
    rows = [(1, 500, None), (5, 900, None), (6, 510, None), (9, 100, None), (5, 500, 3)]
    runs = [SweepRun(seed, {}, "d", dict(zip("abc", row, strict=True)), None) for seed, row in enumerate(rows)]
    assert typical(runs).seed == 2


def test_the_time_left_goes_by_the_recent_pace():
    pace = Pace(1000)
    for seconds, done in ((0, 0), (5, 1), (30, 100), (40, 400)):
        pace.note(seconds, done)
    assert pace.text() == "30 a second, about 20 s left"


def test_a_win_reads_rightly_for_any_name():
    names = ("Red", "Team 2", "Thieves", "Police", "Boss")
    assert [*map(wins_text, names)] == ["Red wins", "Team 2 wins", "Thieves won", "Police won", "Boss won"]
