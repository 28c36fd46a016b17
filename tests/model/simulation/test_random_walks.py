"""Walks on seeded random maps."""

import random
from pathlib import Path

import numpy as np
import pytest

from model.formats.project_file import dumps, loads
from model.simulation.digest import state_digest
from model.simulation.engine import Simulation
from model.simulation.runner import run
from model.simulation.setup import Setup
from model.world import terrain as landscapes
from model.world.routing import search
from model.world.routing.cost_map import CostMap
from model.world.routing.goals import Goal
from tests.building import ROOT, WALL, Play, agent, behavior, do, project, thing

TYPES = [WALL, {"id": "water", "cost": None}, {"id": "mud", "cost": 3}]
LEGEND = {"#": "wall", "~": "water", "m": "mud"}
MOVING_AI = Path(ROOT.parent, "shared", "levels", "movingai")


def random_rows(chance, side, walls=22):
    return ["".join(chance.choices(".#~m", [100 - walls - 12, walls, 6, 6], k=side)) for _ in range(side)]


def free_point(chance, rows, size=1):
    x, y = chance.choice([(x, y) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile == "."])
    return (x + chance.uniform(0.01, 0.99)) * size, (y + chance.uniform(0.01, 0.99)) * size


def random_walks(seed):
    """Each walker has one step of some kind, which it takes once."""
    chance = random.Random(seed)
    size = chance.choice([0.5, 1, 1, 2])
    rows = random_rows(chance, 12, walls=8 if size < 1 else 22)
    somewhere = lambda: (chance.uniform(0, 12 * size), chance.uniform(0, 12 * size))  # noqa: E731
    steps = {
        "fetch": do("move_to", place='best(1 for e in known where is_a(e, "prize"))'),
        "go": do("move_to", place=f"point{somewhere()}", within=chance.choice([0, 0.3, 3])),
        "flee": do("flee", place=f"point{somewhere()}", distance=chance.choice(["6", "99", ""])),
        "patrol": do("patrol", route="self.beat", repeat=False),
        "wander": do("wander", place="self.home", radius="4"),
        "build": do("build", type="hut", place=f"point{somewhere()}"),
        "return": do("return_to_base", place=f"point{somewhere()}"),
    }
    done = do("say", text="done", duration="0")
    behaviors = [
        behavior(name, steps=[step, done], cooldown={"duration": 999}, retry_delay=999) for name, step in steps.items()
    ]
    walkers = [
        agent(f"{name}er", *free_point(chance, rows, size), archetype=name, faction="red", values={"beat": "round"})
        | {"radius": chance.choice([0.2, 0.4, 0.4, 0.7])}
        for name in steps
    ]
    scenario = {
        "tick_length": chance.choice([0.1, 0.25]),
        "terrain": {"rows": rows, "legend": LEGEND, "tile_size": size, "known": chance.random() < 0.6},
        "routes": [{"id": "round", "points": [somewhere() for _ in range(3)]}],
        "knowledge": [do("entity", subject="prize")],
    }
    made = project(
        behaviors,
        [*walkers, thing("prize", *somewhere(), type="prize")],
        minds={
            name: {"does": [name], "speed": chance.choice([3, 5]) * size, "sight": {"range": 3 * size}}
            for name in steps
        },
        scenario=scenario,
        terrain_types=TYPES,
        types=[{"id": "prize"}, {"id": "hut"}],
        factions=[{"id": "red"}],
        properties=[{"id": "beat", "kind": "route"}],
    )
    return made, rows, size


@pytest.mark.parametrize("seed", range(12))
def test_every_walk_ends_and_nobody_is_ever_inside_a_wall(seed):
    made, rows, size = random_walks(seed)
    simulation = Simulation(Setup(made, made.scenario()))
    world = simulation.state.world
    walking = {world.ids[slot] for slot in world.agents}
    for _ in range(1200):
        before = world.position.copy()
        for event in simulation.step():
            if event.kind in ("said", "failed"):
                walking.discard(event.entity)
            if (event.kind, event.entity) == ("said", "fetcher"):
                fetcher, prize = world.ids.index("fetcher"), world.ids.index("prize")
                # Others may have jostled it since it arrived.
                is_alone = (np.abs(before[world.agents] - before[fetcher]) < 2).sum() == 1
                gap = abs(before[fetcher] - before[prize]) - world.radius[fetcher] - world.radius[prize]
                assert gap <= 0.3 + 1e-6 or not is_alone
        assert {rows[int(at.imag / size)][int(at.real / size)] for at in world.position[world.agents]} <= {".", "m"}
        if not walking:
            break
    assert walking == set()


def explorers(side):
    rows = random_rows(random.Random(side), side, walls=12)
    rows = [f"..{row[2:-2]}.." for row in rows]
    walk = behavior("cross", steps=[do("move_to", place=f"point({side} - self.home.x, {side} - self.home.y)")])
    entities = [agent(f"scout{y}", 0.5, y + 0.5) for y in (3, side // 2)]
    scenario = {"terrain": {"rows": rows, "legend": LEGEND, "known": False}}
    return project([walk], entities, {"speed": 8, "sight": {"range": 5}}, scenario=scenario, terrain_types=TYPES)


def test_what_is_cached_or_searched_in_part_changes_no_run(monkeypatch):
    made = explorers(80)
    usual = Play(made).to(70)
    assert usual.place("scout3").real > 20

    monkeypatch.setattr(landscapes, "SEARCH_BUDGET", 0)
    monkeypatch.setattr(landscapes, "GRAPH_BUDGET", 0)
    monkeypatch.setattr(search, "_SMALL_MAP", 10**9)
    assert state_digest(Play(made).to(70).history.now.state) == state_digest(usual.history.now.state)


def test_the_caches_keep_to_their_bound(monkeypatch):
    monkeypatch.setattr(landscapes, "SEARCH_BUDGET", 2_000_000)
    setup = Setup(made := explorers(80), made.scenario())
    run(setup, 60)
    assert 500_000 < setup.landscape.cache.nbytes <= 2_000_000


def test_a_few_changed_tiles_cost_only_the_steps_beside_them(monkeypatch):
    made = explorers(80)
    landscape = Setup(made, made.scenario()).landscape
    ((gait, _members),) = landscape.gaits(np.array([0]), np.array([0.4]), np.array([0.5 + 0.5j]))
    believed = landscapes.replace(landscape.truth, kinds=landscape.truth.kinds.copy())
    goal = Goal(79.5 + 79.5j, 0.3)
    first = landscape.planner(believed, gait, 1).steer(0.5 + 0.5j, goal)

    kinds = believed.kinds.copy()
    kinds.put(believed.tiles_at(np.array([first.aim])), 0)
    counts = []
    step_costs = CostMap.step_costs
    monkeypatch.setattr(CostMap, "step_costs", lambda self, cells: counts.append(len(cells)) or step_costs(self, cells))
    second = landscape.planner(landscapes.replace(believed, kinds=kinds), gait, 1).steer(0.5 + 0.5j, goal)
    assert second.aim != first.aim and max(counts) == 9


def measuring(rows, start, ends, **fields):
    entities = [agent("me", *start), *(thing(f"end{place}", *end) for place, end in enumerate(ends))]
    scenario = {"terrain": {"rows": rows, "legend": LEGEND, **fields}}
    lengths = behavior("near", {"formula": "path_length(target)", "fallback": -1}, on="others")
    mind = {"omniscient": True, "movement_class": "foot"}
    classes = [{"id": "foot", "climb_cost": 2}]
    made = project([lengths], entities, mind, scenario=scenario, terrain_types=TYPES, movement_classes=classes)
    return [each["considerations"][0]["raw"] for each in Play(made).of()["contexts"]]


def test_one_search_measures_many_targets_as_a_search_for_each_would(monkeypatch):
    chance = random.Random(3)
    rows = random_rows(chance, 30)
    heights = ["".join(chance.choices("0012", k=30)) for _ in rows]
    start, *ends = (free_point(chance, rows) for _ in range(7))
    singly = [measuring(rows, start, [end], heights=heights)[0] for end in ends]

    searches = []
    cheapest_sums = search.cheapest_sums
    monkeypatch.setattr(search, "cheapest_sums", lambda *asked: searches.append(asked) or cheapest_sums(*asked))
    assert measuring(rows, start, ends, heights=heights) == singly and max(singly) > 20
    assert len(searches) == 1


def test_a_map_of_the_largest_size_is_saved_and_measured():
    rows = ["." * 1024] * 500 + ["#" * 20 + "." * 1004] + ["." * 1024] * 523
    assert measuring(rows, (0.5, 499.5), [(0.5, 501.5)]) == [42]
    made = project(scenario={"terrain": {"rows": rows, "legend": {"#": "wall"}}})
    assert loads(dumps(made)) == made


@pytest.mark.skipif(
    not MOVING_AI.is_dir(), reason="The MovingAI maze is other people's work, and is not in the project."
)
def test_path_lengths_are_the_published_ones():
    lines = (MOVING_AI / "maze512-32-9.map").read_text(encoding="ascii").splitlines()
    rows = ["".join("." if tile == "." else "#" for tile in line) for line in lines[4:]]
    routes = (MOVING_AI / "maze512-32-9.map.scen").read_text(encoding="ascii").splitlines()[1::2000]
    for route in routes:
        x, y, to_x, to_y, length = map(float, route.split()[4:])
        assert measuring(rows, (x + 0.5, y + 0.5), [(to_x + 0.5, to_y + 0.5)]) == [pytest.approx(length, abs=1e-4)]
