"""The window with a game on the live link: how soon an edit reaches it, and what a flood does to the window."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer

from app.main_window import DESIGN, MainWindow
from benchmarks.figures import Figure
from benchmarks.window import wait, window_for
from model.formats.config import build_config
from model.formats.export import RUNTIME_SOURCES
from model.link.address import Address
from model.schema.paths import changed
from model.schema.project import Project
from projects import open_project

_EDITS = 20
_FLOOD_SECONDS = 10
_GAME = """
import sys, time
from mindbench_runtime import Game, Runtime, load

class OpenGround(Game):
    def line_of_sight(self, agent, truly, start, end):
        return True

runtime = Runtime(load(sys.argv[1]), OpenGround())
for number in range(int(sys.argv[3])):
    runtime.add(f"guard_{number}", "guard", "guard", faction="guards", position=(number % 30, number // 30))
runtime.connect("127.0.0.1", int(sys.argv[2]), name="Game")
config = runtime.config
while True:
    runtime.think()
    runtime.next_tick()
    if runtime.config is not config:
        config = runtime.config
        print(flush=True)
    time.sleep(1 / 60)
"""
_FLOOD = """
import itertools, json, socket, sys

with open(sys.argv[1], encoding="utf-8") as file:
    hello = {"kind": "hello", "stream": 1, "game": "Flood", "tick_length": 0.1, "config": json.load(file)}
peer = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
peer.sendall(json.dumps(hello).encode() + b"\\n")
guards = [f"guard_{number}" for number in range(int(sys.argv[3]))]
for tick in itertools.count():
    positions = {each: {"position": [tick % 30, at]} for at, each in enumerate(guards)}
    line = {"kind": "tick", "tick": tick, "set": positions}
    if tick % 100 == 0:
        line |= {"full": True, "added": [[each, "guard"] for each in guards]}
    peer.sendall(json.dumps(line, separators=(",", ":")).encode() + b"\\n")
"""


@contextmanager
def _linked(project: Project, program: str, guards: int) -> Iterator[tuple[MainWindow, "subprocess.Popen[bytes]"]]:
    """With the game on show in Simulate."""
    with window_for(project) as (window, path), tempfile.TemporaryDirectory() as folder:
        window.files.open_source(path)
        config = Path(folder, "config.json")
        config.write_text(json.dumps(build_config(window.document.project)), encoding="utf-8")
        window.link.listen(Address(port=0))
        assert window.link.address
        command = [sys.executable, "-c", program, str(config), str(window.link.address.port), str(guards)]
        environment = os.environ | {"PYTHONPATH": str(RUNTIME_SOURCES / "python")}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as game:
            try:
                while not window.link_bar.status.isVisible():
                    assert game.poll() is None, "The game has died."
                    wait(0.1)
                window.link_bar.status.click()
                wait(1)
                yield window, game
            finally:
                game.kill()


def _with_behaviors(project: Project, count: int) -> Project:
    own = project.behaviors
    copies = (changed(own[number % len(own)], id=f"copy_{number}") for number in range(count - len(own)))
    return changed(project, behaviors=(*own, *copies))


def _clocks() -> tuple[float, float]:
    return time.perf_counter() * 1000, time.process_time() * 1000


def _delays(project: Project) -> list[tuple[float, float]]:
    """From an edit in Design until the game's own thread has reloaded: by the clock, and in the window's CPU time."""
    reloads = list[tuple[float, float]]()
    with _linked(project, _GAME, 20) as (window, game):
        threading.Thread(target=lambda: reloads.extend(_clocks() for _ in game.stdout or ())).start()
        window.link_bar.tuning.click()
        window.document.select(("behaviors", 0))
        window.tabs.setCurrentIndex(DESIGN)
        wait(1)
        delays = []
        for number in range(_EDITS):
            reloads.clear()
            edited = _clocks()
            window.document.set(("behaviors", 0, "weight"), 0.31 + number / 100)
            while not reloads:
                assert _clocks()[0] - edited[0] < 60_000, "The edit never came."
                wait(0.01)
            delays.append((reloads[0][0] - edited[0], reloads[0][1] - edited[1]))
            wait(0.5)
    return delays


def live_tuning() -> Iterator[Figure]:
    heist = open_project("example:heist")[0]
    for project in (heist, _with_behaviors(heist, 10 * len(heist.behaviors))):
        delays, work = zip(*_delays(project), strict=True)
        yield Figure(
            f"An edit reaches the game, {len(project.behaviors)} behaviors",
            statistics.median(delays),
            "ms",
            at_most=250,
            detail=f"median of {_EDITS}; slowest {max(delays):.0f}; window's CPU time {statistics.median(work):.0f}",
        )


def flood() -> Iterator[Figure]:
    with _linked(open_project("example:heist")[0], _FLOOD, 20) as (window, _game):
        beats = list[float]()
        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(time.perf_counter()))
        before = psutil.Process().memory_info().rss
        timer.start()
        wait(_FLOOD_SECONDS)
        timer.stop()
        grown = (psutil.Process().memory_info().rss - before) / 2**20
        ticks = window.link.games[0].recording.last_tick + 1
    pauses = [(later - earlier) * 1000 for earlier, later in pairwise(beats)]
    detail = f"{ticks:,} ticks of 20 agents read; memory grew by {grown:.0f} MiB"
    yield Figure(f"The window's longest pause in a flood of {_FLOOD_SECONDS} s", max(pauses), "ms", detail=detail)
