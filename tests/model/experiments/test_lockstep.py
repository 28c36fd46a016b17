"""A run in a batch goes just as it does alone."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from model.errors import MindbenchError
from model.experiments.batches import Batch, batches_of, shared_differences
from model.experiments.expectations import ExpectationPlan
from model.experiments.playing import carry_out, play, play_together
from model.experiments.sweeps import SweepPlan
from model.experiments.tasks import Task
from model.formats.project_file import load
from model.schema.numbers import number_paths, resolve, with_numbers
from model.schema.paths import get, put
from model.schema.sweeps import Sweep
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from projects import open_project
from tests.building import agent, at, behavior, do, number, project
from tests.runtimes.generated import HOSTS, generate, generate_with_places

ROOT = Path(__file__).parents[3]
EXAMPLES = sorted(file.name.partition(".")[0] for file in (ROOT / "projects").glob("*.mindbench.json"))
HEIST = open_project("example:heist")[0]


def hosts():
    return HOSTS


def assert_as_alone(tasks, checked):
    """The digest covers every event and the final state."""
    together = play_together(tasks)
    for place in checked:
        assert together[place].error is None
        assert together[place] == carry_out(tasks[place])
    return together


def other_numbers(made, luck, count):
    """Some of the numbers in which runs of one batch may differ, each a little off."""
    paths = [path for path in number_paths(made) if path[2:3] + path[-1:] != ("entities", "amount")]
    numbers = {}
    luck.shuffle(paths)
    while paths and len(numbers) < count:
        value = get(made, path := paths.pop())
        with suppress(MindbenchError, TypeError, ValueError):
            other = value + 1 if isinstance(value, int) else float(value) * 0.7 or 0.3
            if not shared_differences(made, with_numbers(made, {path: other})):
                numbers[path] = other
    return numbers


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_run_is_the_same_in_a_batch_as_alone(name):
    made = open_project(f"example:{name}")[0]
    numbers = other_numbers(made, random.Random(name), 6)
    tasks = [Task(made, made.scenario().id, seed, ticks=40) for seed in (5, 1, 2)]
    tasks[1] = replace(tasks[1], numbers=numbers)
    assert len({result.digest for result in assert_as_alone(tasks, [1])}) > 1


@pytest.mark.parametrize("seed", range(3))
def test_so_is_that_of_a_project_made_by_chance(seed):
    made = generate(seed)
    numbers = other_numbers(made, random.Random(seed), 10)
    tasks = [Task(made, "test", each, hosts, numbers if each % 2 else {}, ticks=22) for each in range(3)]
    assert_as_alone(tasks, [seed])


def test_and_that_of_one_with_places():
    made = generate_with_places(6)
    assert_as_alone([Task(made, "test", each, hosts, ticks=12) for each in range(3)], [1])


def test_runs_that_end_early_keep_their_results_and_leave_the_batch():
    made = load(ROOT / "tests/data/faults/firefight.mindbench.json")
    made = put(made, ("scenarios", 0, "outcomes"), [{"id": "hit", "on": "condition", "condition": "random() < 0.1"}])
    tasks = [Task(made, made.scenario().id, seed, ticks=8) for seed in range(6)]
    times = [result.metrics["time_to_outcome"] for result in assert_as_alone(tasks, range(6))]
    assert None in times and len(set(times)) > 2

    simulation = Simulation(Setup(made, made.scenario(), [1, 2]))
    simulation.step()
    simulation.take_out([0])
    world = simulation.state.world
    assert {event.run for _ in range(20) for event in simulation.step()} == {1}
    assert set(world.runs[world.agents]) == set(world.runs[simulation.state.beliefs.contacts.knowers]) == {1}


def test_runs_never_see_hear_radio_or_count_each_other():
    shout = behavior("shout", effects=[do("noise", carries="50"), do("radio", to="allies", everything=True)])
    counted = "count(e for e in known where e.health > 0)"
    made = project(
        [shout],
        [agent("one", 0, 0, faction="red"), agent("other", 1, 0, faction="red")],
        factions=[{"id": "red"}],
        properties=[number("health", default=5)],
        entity_limit=6,
        scenario={"metrics": [{"id": "counted", "formula": counted}], "events": [at(0.2, "one", do("noise"))]},
    )
    together = assert_as_alone([Task(made, "test", seed, ticks=8) for seed in range(5)], [0, 4])
    assert {result.metrics["counted"] for result in together} == {
        carry_out(Task(made, "test", 0, ticks=8)).metrics["counted"]
    }


def test_expectations_are_settled_as_they_are_alone():
    expectations = [
        {"id": "lucky", "kind": "holds", "formula": "random() < 0.05", "mode": "eventually", "end": 1, "seeds": 6},
        {"id": "calm", "kind": "chooses", "agent": "one", "behavior": "rest", "time": 0.3, "seeds": 6},
    ]
    made = project(
        [behavior("rest", "random()"), behavior("fret", "random()")],
        [agent("one", 0, 0)],
        scenario={"expectations": expectations},
    )
    plan = ExpectationPlan(made)
    together = plan.results(dict(enumerate(play_together(plan.tasks))))
    assert together == plan.results(dict(enumerate(map(carry_out, plan.tasks))))
    assert all(0 < result.seeds_passed < 6 for result in together)


def test_a_run_that_fails_is_reported_and_the_rest_are_kept(monkeypatch):
    step = Simulation.act

    def failing(simulation, is_last=False):
        if 3 in simulation.setup.seeds and simulation.state.tick == 2:
            raise ZeroDivisionError
        return step(simulation, is_last)

    tasks = [Task(HEIST, "gallery", seed, ticks=4) for seed in range(5)]
    sound = play_together(tasks)
    monkeypatch.setattr(Simulation, "act", failing)
    results = play_together(tasks)
    assert "ZeroDivisionError" in results.pop(3).error
    assert results == sound[:3] + sound[4:]


def test_a_batch_that_outgrows_its_memory_is_split_and_gives_the_same():
    tasks = [Task(HEIST, "gallery", seed, ticks=4) for seed in range(4)]
    assert play_together(tasks, budget=1) == play_together(tasks)


def test_progress_moves_before_any_run_has_finished(monkeypatch):
    monkeypatch.setattr("model.experiments.playing.HEARTBEAT", -1)
    reports = []
    play(Batch({place: Task(HEIST, "gallery", place, ticks=4) for place in range(2)}), reports.append)
    assert [report.under_way for report in reports if not report.finished] == [0.5, 1.0, 1.5, 2.0]


def sweep_of(path, values, seeds):
    return SweepPlan(HEIST, HEIST.scenario(), Sweep(seeds=seeds, variations=[{"path": path, "values": values}]))


def test_swept_numbers_share_a_batch_and_one_that_cannot_is_announced():
    shared = sweep_of("archetypes.guard.speed", "1..3:4", 5)
    assert (shared.note, [len(batch.tasks) for batch in batches_of(shared.tasks, 1)]) == ("", [20])
    apart = sweep_of("scenarios.gallery.tick_length", "0.1, 0.2", 5)
    assert "cannot be stepped together" in apart.note and "Tick" in apart.note
    assert [
        {task.numbers[resolve(HEIST, "scenarios.gallery.tick_length")] for task in batch.tasks.values()}
        for batch in batches_of(apart.tasks, 1)
    ] == [{0.1}, {0.2}]


def test_batches_are_even_for_the_workers_and_start_small_for_someone_who_waits():
    tasks = sweep_of("archetypes.guard.speed", "1, 2", 300).tasks
    batches = batches_of(tasks, 2, starts_small=True)
    assert [len(batch.tasks) for batch in batches] == [8, 8, 146, 146, 146, 146]
    assert sorted(place for batch in batches for place in batch.tasks) == list(range(600))
    assert len({tuple(task.numbers.values()) for task in batches[0].tasks.values()}) == 2


def test_a_large_scenario_gets_smaller_batches():
    crowd = project([behavior("rest")], [agent("many", 0, 0, count=200, scatter=30)])
    assert max(len(batch.tasks) for batch in batches_of([Task(crowd, "test", seed) for seed in range(100)], 1)) == 10
