"""The window, and starting up. With no display, it is drawn off screen."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.interpreter import tune_interpreter
from app.main_window import SIMULATE, MainWindow
from benchmarks import workloads
from benchmarks.figures import Figure, milliseconds
from model.formats.project_file import save
from model.schema.project import Project
from widgets.design.curve_plot import CurvePlot

_START_AND_LEAVE = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
run = QApplication.exec
QApplication.exec = lambda self: (QTimer.singleShot(0, lambda: (self.processEvents(), os._exit(0))), run())[1]
from app.cli import main
main()
"""

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


@contextmanager
def window_for(project: Project) -> Iterator[tuple[MainWindow, str]]:
    application = QApplication.instance() or QApplication([])
    collector = tune_interpreter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "project.mindbench.json")
        save(project, path)
        window = MainWindow(QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat))
        window.showNormal()
        window.resize(1366, 768)
        application.processEvents()
        yield window, str(path)
        window.document.undo_stack.setClean()
        window.close()
    collector.stop()


def playing() -> Iterator[Figure]:
    with window_for(workloads.crowd_with_bars(200)) as (window, path):
        window.files.open_source(path)
        window.tabs.setCurrentIndex(SIMULATE)
        player = window.simulate.player
        beats = []
        shown = []
        wait(2)
        player.set_playing(True)
        wait(1)
        player.shown.connect(lambda snapshot: shown.append(snapshot.run.time_of(snapshot.tick)))
        heartbeat = QTimer(interval=1000 // 60, timerType=Qt.TimerType.PreciseTimer)
        heartbeat.timeout.connect(lambda: beats.append(time.perf_counter()))
        heartbeat.start()
        wait(5)
        heartbeat.stop()
        player.set_playing(False)
    work = "Playing 200 agents"
    detail = f"at {(shown[-1] - shown[0]) / 5:.2f} of real time"
    yield Figure(f"{work}: frames that the window is free for", len(beats) / 5, "a second", at_least=30)
    yield Figure(f"{work}: new ticks drawn", len(shown) / 5, "a second", detail=detail)
    yield Figure(f"{work}: the longest pause", max(b - a for a, b in pairwise(beats)) * 1000, "ms", 100)


def editing() -> Iterator[Figure]:
    with window_for(workloads.many_behaviors(500)) as (window, path):

        def open_it() -> None:
            window.files.open_source(path)
            QApplication.processEvents()

        yield Figure("Opening 500 behaviors", milliseconds(open_it) / 1000, "s", 2)
        window.document.select(("behaviors", 250, "considerations", 0))
        wait(2)
        plot = next(each for each in window.findChildren(CurvePlot) if each.isVisible())
        before = window.document.project
        start = plot.pixel_of(plot.handles[0].x, plot.handles[0].y).toPoint()

        def move(step: int) -> None:
            QTest.mouseMove(plot.viewport(), start + QPoint(step, round(30 * math.sin(step / 5))))
            QApplication.processEvents()

        QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
        times = [milliseconds(partial(move, step)) for step in range(1, 60)]
        QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
        if window.document.project is before:
            raise SystemExit("The drag did not change the curve.")
        yield Figure(
            "Dragging a curve among them", statistics.median(times), "ms", 16, detail=f"at worst {max(times):.0f}"
        )


def lists() -> Iterator[Figure]:
    with window_for(workloads.one_large_set(1500)) as (window, path):
        window.files.open_source(path)
        wait(3)
        process = psutil.Process()
        before = process.memory_info().rss

        def select_it() -> None:
            window.document.select(("behavior_sets", 0))
            QApplication.processEvents()

        yield Figure("Selecting a set of 1,500 behaviors", milliseconds(select_it) / 1000, "s", 0.5)
        yield Figure("The memory that it takes", (process.memory_info().rss - before) / 1e6, "MB", 50)


def starting() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        fresh = os.environ | dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"), folder)
        # An installed program keeps its compiled modules, even where this machine is set up not to write them.
        fresh |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        for work, arguments, target in (
            ("From start to a usable window", ["-c", _START_AND_LEAVE], 2),
            ("mindbench check example:heist", ["-m", "app", "check", "example:heist"], 1),
        ):
            run = partial(subprocess.run, [sys.executable, *arguments], env=fresh, check=True, capture_output=True)
            run()
            yield Figure(work, statistics.median(milliseconds(run) for _ in range(5)) / 1000, "s", target)
