"""What the live link and a recording cost a game, as ratios to the same game with neither."""

import json
import os
import shutil
import socket
import socketserver
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from benchmarks import dotnet
from benchmarks.figures import Figure
from model.formats.config import build_config
from model.formats.export import RUNTIME_SOURCES, runtime_files
from projects import open_project

CROWD = 500
RECORDED = 20
_HERE = Path(__file__).parent


class _Listener(socketserver.ThreadingTCPServer):
    """Watches one guard. It only counts what comes, so that it takes little of the machine from the game."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.thoughts = 0
        self.gaps = 0

    def finish_request(self, request: object, _address: object) -> None:
        peer = cast(socket.socket, request)
        with suppress(OSError):
            peer.sendall(b'{"kind":"watch","agents":["guard_0"]}\n')
            while True:
                time.sleep(0.05)
                if not (received := peer.recv(2**24)):
                    return
                self.thoughts += received.count(b'{"kind":"thought"')
                self.gaps += received.count(b'{"kind":"gap"')
                peer.sendall(b'{"kind":"alive"}\n')


def _ratios(command: list[str | Path], guards: int, ticks: int, *ways: str) -> tuple[float, list[float]]:
    """A plain tick's milliseconds, and each way's ratio to it: the median over spans of 10 ticks."""
    environment = os.environ | {"PYTHONPATH": str(RUNTIME_SOURCES / "python")}
    arguments = [*command, str(guards), str(ticks), "plain", *ways]
    output = subprocess.check_output(arguments, env=environment, encoding="utf-8")
    times = [[*map(float, line.split())] for line in output.splitlines()]
    plain, *others = [[sum(own[at : at + 10]) for at in range(0, ticks, 10)] for own in times]
    ratios = [statistics.median(span / base for span, base in zip(own, plain, strict=True)) for own in others]
    return statistics.median(plain) / 10, ratios


def _costs(language: str, command: list[str | Path], ticks: int, folder: Path) -> Iterator[Figure]:
    with _Listener() as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        port = listener.server_address[1]
        plain, (closed, linked) = _ratios(command, CROWD, ticks, f"closed={port}", f"link={port}")
        listener.shutdown()
    if listener.gaps or listener.thoughts < ticks / 4:
        raise SystemExit(f"{language}: the link had {listener.gaps} gaps, and only {listener.thoughts} thoughts.")
    yield Figure(
        f"{language}, {CROWD} agents, link off", closed, "× plain", 1.03, detail=f"plain: {plain:.2f} ms a tick"
    )
    yield Figure(f"{language}, {CROWD} agents, linked, one watched", linked, "× plain", 1.2)

    file = folder / "recording.jsonl"
    _plain, (recording,) = _ratios(command, RECORDED, 400, f"record={file}")
    recorded = file.read_bytes()
    yield Figure(f"{language}, {RECORDED} agents, all recorded", recording, "× plain")
    yield Figure(f"{language}, a recorded decision", len(recorded) / recorded.count(b'{"kind":"thought"'), "bytes")


def link() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = folder / "heist.json"
        config.write_text(json.dumps(build_config(open_project("example:heist")[0], ["guard"])), encoding="utf-8")
        yield from _costs("Python", [sys.executable, _HERE / "linked_guards.py", config], 40, folder)
        sources = [_HERE / "LinkedGuards.cs", *runtime_files("csharp")]
        if shutil.which("mcs") and shutil.which("mono"):
            subprocess.run(["mcs", "-optimize", f"-out:{folder / 'guards.exe'}", *map(str, sources)], check=True)
            yield from _costs("C# on Mono", ["mono", folder / "guards.exe", config], 400, folder)
        else:
            print("C# is not measured on Mono: there is no mcs and mono.")
        if dotnet.has_sdk():
            yield from _costs("C# on .NET 8", ["dotnet", dotnet.build(folder / "net", sources), config], 1000, folder)
        else:
            print("C# is not measured on .NET: there is no .NET 8 SDK.")
