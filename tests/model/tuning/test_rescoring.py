"""Recorded decisions, scored again, against the engine."""

import pytest

from model.inspection.rethinking import rethink
from model.records.decisions import Choice
from model.rescoring.rescorer import Rescorer
from model.rescoring.wishes import Wish
from model.schema.paths import put
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from projects import open_project
from tests.building import behavior, project, tandem


def records_of(made, ticks=1):
    simulation = Simulation(Setup(made, made.scenario()))
    records = []
    for tick in range(ticks):
        simulation.think()
        if tick % 7 == 0:
            records += [each.record() for each in rethink(simulation, simulation.state.world.agents.tolist()).values()]
        simulation.act()
    return records


@pytest.mark.parametrize("name", ["squad", "heist", "warehouse"])
def test_the_same_project_gives_the_same_winners(name):
    made = open_project(f"example:{name}")[0]
    best_only = [each.id for each in made.archetypes if each.selection.pick == "best"]
    records = [each for each in records_of(made, 60) if each.archetype in best_only]
    wishes = [Wish(each.winner.behavior, each.winner.target) if each.winner else Wish(None) for each in records]
    result = Rescorer(records, wishes).score(made)
    assert len(records) > 5
    assert [result.winner(case) for case in range(len(records))] == [each.winner for each in records]
    assert result.holds.all()
    assert (result.margins >= 0).all()


def test_a_wish_follows_weights_ranks_and_the_threshold():
    made = project([behavior("eat", 0.8), behavior("nap", 0.4), tandem("hum", 0.1)])
    wishes = [Wish("nap"), Wish("eat", should=False), Wish(None), Wish("hum"), Wish("gone")]
    rescorer = Rescorer(records_of(made) * 5, wishes)
    assert rescorer.score(made).margins.tolist() == [-0.5, -0.5, -1, 1, -1]
    assert rescorer.score(made).holds.tolist() == [False, False, False, True, False]

    heavier = rescorer.score(put(made, ("behaviors", 1, "weight"), 4.0))
    assert heavier.margins[:2].tolist() == [0.5, 0.5]
    assert heavier.winner(0) == Choice("nap", "me")
    assert rescorer.score(put(made, ("behaviors", 1, "rank"), 1)).margins[:2].tolist() == [1, 1]
    choosy = put(made, ("archetypes", 0, "selection", "threshold"), 0.9)
    assert rescorer.score(choosy).holds.tolist() == [False, True, True, True, False]


def test_under_a_draw_should_not_means_outside_it():
    made = project([behavior("eat", 1), behavior("nap", 0.9)], mind={"selection": {"pick": "draw"}})
    rescorer = Rescorer(records_of(made) * 2, [Wish("eat"), Wish("nap", should=False)])
    assert rescorer.score(made).holds.tolist() == [True, False]
    assert rescorer.score(put(made, ("behaviors", 1, "weight"), 0.8)).holds.tolist() == [True, True]
