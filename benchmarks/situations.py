"""Checking many situations after an edit."""

import gc
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.figures import Figure, milliseconds
from model.formats.project_file import dumps
from model.schema.curves import LogisticCurve
from model.schema.paths import changed, put
from model.schema.project import Project
from model.schema.reuse.settling import settle
from model.simulation.engine import Simulation
from model.simulation.setup import Setup
from model.situations.capturing import capture
from model.situations.naming import added
from model.situations.verdicts import verdicts
from projects import open_project

_COUNT = 200


def _with_situations(project: Project) -> Project:
    """Each decision of its first scenario, until there are enough."""
    simulation = Simulation(Setup(project, project.scenario()))
    world = simulation.state.world
    while len(project.situations) < _COUNT:
        simulation.think()
        for agent in world.agents.tolist():
            if simulation.state.mind.decided[0, agent] == simulation.state.tick:
                project = added(project, capture(simulation, world.ids[agent]))
        simulation.act()
    return changed(project, situations=project.situations[:_COUNT])


def _edits(project: Project) -> Iterator[Project]:
    """Every weight, rank, range, curve and momentum in turn, but for those of tandems that can change an input."""
    for place, behavior in enumerate(project.behaviors):
        path = ("behaviors", place)
        yield put(project, (*path, "weight"), behavior.weight * 1.1)
        if behavior.mode == "tandem":
            continue
        yield put(project, (*path, "rank"), behavior.rank + 1)
        for index, consideration in enumerate(behavior.considerations):
            yield put(project, (*path, "considerations", index, "high"), consideration.high + 0.5)
            yield put(project, (*path, "considerations", index, "curve"), LogisticCurve())
    for place, archetype in enumerate(project.archetypes):
        yield put(project, ("archetypes", place, "selection", "momentum"), archetype.selection.momentum + 0.1)


def situations() -> Iterator[Figure]:
    for name in ("squad", "village", "heist"):
        bare = changed(open_project(f"example:{name}")[0], situations=())
        project = _with_situations(bare)
        afresh = milliseconds(partial(verdicts, project))
        edits = [settle(project, edited) for edited in _edits(project)]
        # The window collects garbage between edits, and not in the middle of one.
        gc.collect()
        times = [milliseconds(partial(verdicts, edited)) for edited in edits]
        detail = (
            f"median of {len(times)} edits {median(times):.1f} ms; {afresh / max(times):.0f} times faster than afresh"
        )
        yield Figure(
            f"{name}: {_COUNT} situations after an edit, at worst", max(times), "ms", at_most=16, detail=detail
        )
        yield Figure(f"{name}: {_COUNT} situations afresh", afresh, "ms")
        yield Figure(f"{name}: a situation in the file", (len(dumps(project)) - len(dumps(bare))) / _COUNT, "bytes")
