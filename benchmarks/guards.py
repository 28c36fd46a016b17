"""What the runtimes cost a frame, with a crowd of heist guards. The games are Guards.cs and guards_game.py."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import dotnet
from benchmarks.figures import Figure
from benchmarks.release import released_source
from model.formats.config import build_config
from model.formats.export import RUNTIME_SOURCES, runtime_files
from projects import open_project

_GAME = Path(__file__).with_name("Guards.cs")


@dataclass(frozen=True)
class _Play:
    """A game that was played alike once or more. The behaviors started and the bytes allocated are of one play.

    milliseconds: [plays, frames]
    """

    milliseconds: NDArray[np.float64]
    starts: int
    allocated: int = 0

    @property
    def frames(self) -> NDArray[np.float64]:
        """A frame's best time is its own cost, without the machine's other work."""
        return np.asarray(self.milliseconds.min(axis=0))

    @property
    def worst(self) -> float:
        return float(np.percentile(self.frames, 99))

    @property
    def mean(self) -> float:
        return float(np.mean(self.frames))

    def figure(self, work: str, at_most: float | None = None) -> Figure:
        detail = f"{self.mean:.2f} on average; {self.starts} behaviors started"
        if len(self.milliseconds) > 1:
            detail += f"; {np.percentile(self.milliseconds, 99):.2f} with every play's frames as they came"
        return Figure(f"{work}, 99th-percentile frame", self.worst, "ms", at_most=at_most, detail=detail)


def _play(command: list[object], environment: dict[str, str] | None = None) -> _Play:
    *plays, totals = subprocess.check_output([*map(str, command)], env=environment, encoding="utf-8").splitlines()
    return _Play(np.loadtxt(plays, ndmin=2), *map(int, totals.split()))


def _play_in_csharp(program: Path, config: Path, count: int, plays: int, props: int = 0) -> _Play:
    return _play(["dotnet", program, config, count, props, plays])


def _play_in_python(config: Path, count: int) -> _Play:
    environment = {**os.environ, "PYTHONPATH": str(RUNTIME_SOURCES / "python")}
    return _play([sys.executable, "-P", _GAME.with_name("guards_game.py"), config, count], environment)


def _in_csharp(folder: Path, config: Path) -> Iterator[Figure]:
    program = dotnet.build(folder / "now", [_GAME, *runtime_files("csharp")])
    with released_source() as release:
        sources = [_GAME, *(release / "runtimes/csharp/MindbenchRuntime").glob("*.cs")]
        released = dotnet.build(folder / "then", sources, is_released=True)
    now = _play_in_csharp(program, config, 500, plays=3)
    then = _play_in_csharp(released, config, 500, plays=3)
    yield now.figure(".NET 8, 500 guards", at_most=2)
    yield Figure(".NET 8, 500 guards, allocated in 20 s", now.allocated, "bytes", at_most=0)
    yield then.figure("The release, 500 guards")
    yield Figure("Against the release, in that frame", then.worst / now.worst, "x as fast")
    yield Figure("Against the release, on average", then.mean / now.mean, "x as fast")
    crowd = _play_in_csharp(program, config, 5000, plays=1)
    yield crowd.figure(".NET 8, 5,000 guards")
    yield Figure(".NET 8, 5,000 guards, allocated in 20 s", crowd.allocated, "bytes", at_most=0)
    among_props = _play_in_csharp(program, config, 500, plays=3, props=5000)
    yield Figure(".NET 8, 500 guards among 5,000 unseen props", among_props.mean / now.mean, "x as long", at_most=1.2)


def guards() -> Iterator[Figure]:
    config = build_config(open_project("example:heist")[0], ["guard"])
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "heist.json")
        file.write_text(json.dumps(config), encoding="utf-8")
        if dotnet.has_sdk():
            yield from _in_csharp(Path(name), file)
        else:
            print("The C# runtime is not measured: there is no dotnet with the .NET 8 SDK.")
        for count in (50, 500):
            yield _play_in_python(file, count).figure(f"Python, {count} guards")
