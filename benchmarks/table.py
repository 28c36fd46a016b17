"""The balance table, with many behaviors and archetypes."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.main_window import MainWindow
from benchmarks import workloads
from benchmarks.figures import Figure
from benchmarks.window import wait, window_for
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.table.views import VIEWS
from widgets.design.table.grid import Grid
from widgets.design.table.page import TABLE, TablePage
from widgets.jobs import Job

_EDITS = 15
_EDITED = {"Behaviors": (3, 0), "Considerations": (3, 1), "Archetypes": (14, 4), "All numbers": (0, 0)}
"""A cell in each view: a weight, a shared range, a variant's weight and a constant."""


def many_variants(behaviors: int, archetypes: int) -> Project:
    """Every archetype can do every behavior. Three in four are variants, each with 20 overrides.

    One weight in ten is tied to a constant, and one behavior in three shares a consideration.
    """
    data = workloads.one_large_set(behaviors).model_dump(mode="json")
    data["constants"] = [{"id": "usual_weight"}]
    shared = data["behaviors"][0]["considerations"][-1]
    data["shared_considerations"] = [{name: value for name, value in shared.items() if name != "shared"}]
    for place, behavior in enumerate(data["behaviors"]):
        if place % 10 == 9:
            behavior["ties"] = {"weight": "usual_weight"}
        if place % 3 == 0:
            behavior["considerations"][-1]["shared"] = shared["id"]
    first = data["archetypes"][0]
    for place in range(len(data["archetypes"]), archetypes):
        archetype = first | {"id": f"archetype_{place}", "name": f"Archetype {place}"}
        if place % 4:
            overridden = data["behaviors"][place % 20 :: behaviors // 20]
            overrides = [{"behavior": each["id"], "weight": 2.0} for each in overridden]
            archetype |= {"parent": data["archetypes"][place - 1]["id"], "overrides": overrides}
        data["archetypes"].append(archetype)
    return resolved(Project.model_validate(data))


def _shown(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds until it is drawn: by the clock, and of this thread's own processor time."""
    started = time.perf_counter()
    used = time.thread_time()
    work()
    QApplication.processEvents()
    return (time.perf_counter() - started) * 1000, (time.thread_time() - used) * 1000


def _typed(grid: Grid, text: str) -> tuple[float, float]:
    """From Enter on."""
    before = grid.source.project
    QTest.keyClicks(grid, text[0])
    assert grid.line
    QTest.keyClicks(grid.line, text[1:])
    QApplication.processEvents()
    times = _shown(partial(QTest.keyClick, grid.line, Qt.Key.Key_Return))
    if grid.source.project is before:
        raise SystemExit(f"Typing {text} changed nothing. {grid.note.text()}")
    return times


def _figure(work: str, times: list[tuple[float, float]], at_most: float | None) -> Figure:
    clock, processor = (statistics.median(each) for each in zip(*times, strict=True))
    return Figure(work, clock, "ms", at_most, detail=f"{processor:.0f} ms of processor time")


def _wait_for_background(window: MainWindow) -> None:
    """Such as the search for problems that the last edits set off."""
    wait(1.2)
    while any(job.is_occupied for job in window.findChildren(Job)):
        wait(0.1)


def _measured(behaviors: int, archetypes: int, has_targets: bool) -> Iterator[Figure]:
    size = f"{behaviors:,} × {archetypes}"
    to_open = 1000 if has_targets else None
    to_edit = 16 if has_targets else None
    with window_for(many_variants(behaviors, archetypes)) as (window, path):
        window.files.open_source(path)
        _wait_for_background(window)
        yield _figure(f"{size}: opening the table", [_shown(partial(window.document.select, TABLE))], to_open)
        page = window.design.page
        assert isinstance(page, TablePage)
        for place, view in enumerate(VIEWS):
            if view.title not in _EDITED:
                continue
            if place:
                _wait_for_background(window)
                times = [_shown(partial(page.tabs.setCurrentIndex, place))]
                yield _figure(f"{size}, {view.title}: opening", times, to_open)
            spot = _EDITED[view.title]
            times = []
            for _edit in range(_EDITS):
                page.grid.select(spot, spot)
                times.append(_typed(page.grid, "+1"))
            yield _figure(f"{size}, {view.title}: an edit", times, to_edit)
            yield _figure(f"{size}, {view.title}: undoing it", [_shown(window.document.undo) for _ in range(3)], None)
            if view.title != "All numbers":
                page.grid.selectColumn(spot[1])
                yield _figure(f"{size}, {view.title}: a whole column", [_typed(page.grid, "+1")], None)


def table() -> Iterator[Figure]:
    return _measured(500, 40, has_targets=True)


def large_table() -> Iterator[Figure]:
    return _measured(5000, 40, has_targets=False)
