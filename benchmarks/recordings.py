"""Opening an hour of a game with 20 agents, seeking in it, and scoring it again."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.figures import Figure, milliseconds
from model.formats.config import build_config
from model.formats.export import RUNTIME_SOURCES
from model.recordings.lines import MAX_TICKS_BETWEEN_FULL
from model.recordings.recording import Recording
from model.recordings.review import Review
from model.recordings.source import RecordingSource
from model.records.source import ViewRequest
from model.simulation.history import MEMORY_BUDGET
from projects import open_project

_GUARDS = 20
_TICKS = 36_000
_SEEKS = 40
_TICK = re.compile(rb'(?<="tick":)(\d+)')


def _play(path: Path) -> None:
    """Up to the next full tick."""
    config = path.with_name("config.json")
    config.write_text(json.dumps(build_config(open_project("example:heist")[0], ["guard"])), encoding="utf-8")
    arguments = (Path(__file__).with_name("ring_game.py"), config, path, _GUARDS, MAX_TICKS_BETWEEN_FULL)
    environment = os.environ | {"PYTHONPATH": str(RUNTIME_SOURCES / "python")}
    subprocess.run([sys.executable, *map(str, arguments)], env=environment, check=True)


def write_hour(path: Path) -> None:
    """The same ticks again and again under later numbers, since playing an hour would take far longer than reading."""
    _play(path)
    hello, *played, end = path.read_bytes().splitlines(keepends=True)
    pieces = _TICK.split(b"".join(played))
    ticks = [int(piece) for piece in pieces[1::2]]
    with path.open("wb") as file:
        file.write(hello)
        for start in range(0, _TICKS, MAX_TICKS_BETWEEN_FULL):
            pieces[1::2] = [b"%d" % (start + tick) for tick in ticks]
            file.write(b"".join(pieces))
        file.write(end)


def _resident() -> float:
    return float(psutil.Process().memory_info().rss / 2**20)


def recordings() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hour.jsonl")
        write_hour(path)
        before = _resident()
        recording = Recording(path)
        source = RecordingSource(recording)
        first = milliseconds(lambda: (recording.read_on(0), source.serve(ViewRequest())))
        yield Figure("An hour of 20 agents: its first tick is shown", first, "ms", at_most=1000)
        whole = milliseconds(recording.read_on) / 1000
        assert recording.tick_count == _TICKS and recording.has_ended
        size = f"{recording.file.size / 2**20:.0f} MiB, {recording.thought_count:,} decisions"
        yield Figure("An hour of 20 agents: all of it is read", whole, "s", detail=size)
        while source.serve(ViewRequest()).has_more:
            pass

        def seek_within(last: int) -> float:
            ticks = Random(1).sample(range(last), _SEEKS)
            return median(milliseconds(partial(source.serve, ViewRequest(tick=tick))) for tick in ticks)

        early = seek_within(_TICKS // 10)
        anywhere = seek_within(_TICKS)
        detail = f"median {anywhere:.0f} ms"
        yield Figure("A seek anywhere, against in its first tenth", anywhere / early, "x", at_most=2, detail=detail)
        yield Figure("Memory that it takes", _resident() - before, "MiB", at_most=MEMORY_BUDGET / 2**20)
        review = Review(recording)
        started = time.perf_counter()
        review.go_on(2)
        yield Figure("Scoring a decision again", 1000 * (time.perf_counter() - started) / review.looked_at, "ms")
