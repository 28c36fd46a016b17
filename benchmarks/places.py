"""Scoring places."""

import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, yardstick
from model.decision.cycles import CycleResult
from model.schema.project import Project
from model.simulation.engine import Simulation
from model.simulation.observer import TickObserver
from model.simulation.setup import Setup
from model.wording.phrases import ABOUT_A_PLACE

_SIDE = 40
_AGENTS = 20
_ENEMIES = 5


def _terrain(chance: random.Random) -> list[str]:
    """Short walls on about a twelfth of the ground."""
    tiles = [["."] * _SIDE for _ in range(_SIDE)]
    for _ in range(45):
        x = chance.randrange(_SIDE - 3)
        y = chance.randrange(_SIDE - 3)
        is_upright = chance.random() < 0.5
        for step in range(3):
            tiles[y + step * is_upright][x + step * (not is_upright)] = "#"
    return ["".join(row) for row in tiles]


def skirmish() -> Project:
    """Agents with senses and memories seek cover, think on every tick, and walk on as soon as they arrive.

    The enemies wander, so that no line of sight is the same twice.
    """
    chance = random.Random(1)
    rows = _terrain(chance)

    def placed(side: str, count: int, left: int, right: int) -> list[dict[str, Any]]:
        free = [(x + 0.5, y + 0.5) for y in range(8, 32) for x in range(left, right) if rows[y][x] == "."]
        spots = enumerate(chance.sample(free, count))
        return [{"id": f"{side}_{at}", "archetype": side, "faction": side, "position": spot} for at, spot in spots]

    cover = {
        "id": "red",
        "places": {"radius": 6},
        "considerations": [
            {"id": "exposure", "input": "exposure", "low": _ENEMIES + 1, "high": 0},
            {"id": "range", "input": "enemy_distance", "high": 15},
            {"id": "near", "input": "distance", "low": 30, "high": 0},
        ],
        "steps": [{"kind": "move_to"}],
        "cooldown": {"duration": 2, "per_target": True},
    }
    roam = {"id": "blue", "targets_self": True, "targets_others": False, "steps": [{"kind": "wander"}]}
    formulas = {name: ABOUT_A_PLACE[name].formula for name in ("exposure", "enemy_distance")}
    sight = {"range": 60, "sees_over_terrain": True}
    return Project.model_validate(
        {
            "terrain_types": [{"id": "wall", "opacity": 1, "cost": None}],
            "factions": [{"id": side, "default_stance": "enemy"} for side in ("red", "blue")],
            "inputs": [{"id": "distance"}, *({"id": name, "formula": text} for name, text in formulas.items())],
            "behaviors": [cover, roam],
            "behavior_sets": [{"id": side, "behaviors": [side]} for side in ("red", "blue")],
            "archetypes": [{"id": side, "sets": [side], "sight": sight} for side in ("red", "blue")],
            "scenarios": [
                {
                    "id": "skirmish",
                    "terrain": {"rows": rows, "legend": {"#": "wall"}},
                    "entities": placed("red", _AGENTS, 8, 20) + placed("blue", _ENEMIES, 24, 32),
                }
            ],
        }
    )


class _PlaceCount(TickObserver):
    count = 0

    def cycle_decided(self, result: CycleResult) -> None:
        self.count += sum(int(each.is_context.sum()) for each in result.solos if each.behavior.part.places)


def _processor_milliseconds(simulation: Simulation) -> float:
    """Of one tick. The yardstick goes by the processor's time too."""
    started = time.process_time()
    simulation.step()
    return (time.process_time() - started) * 1000


def places() -> Iterator[Figure]:
    project = skirmish()
    ticks = 40

    def started(observer: TickObserver | None = None) -> Simulation:
        return Simulation(Setup(project, project.scenario()), observer=observer)

    def tick() -> float:
        simulation = started()
        return statistics.median(_processor_milliseconds(simulation) for _ in range(ticks))

    with yardstick() as measure:
        rounds = [(tick(), measure(200)) for _ in range(3)]
    ours, plain = map(min, zip(*rounds, strict=True))
    counter = _PlaceCount()
    counted = started(counter)
    for _ in range(ticks):
        counted.step()
    detail = f"{ours:.1f} ms against {plain:.1f}; {counter.count / ticks / _AGENTS:.0f} places each"
    yield Figure("20 agents score places against 5 enemies", ours / plain, "x Y(200)", 3, detail=detail)
