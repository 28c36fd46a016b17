"""What the live link and a recording cost a game, as ratios to the same game with neither."""

import json
import os
import shutil
import socket
import socketserver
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
SPANS = 20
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
    """A plain tick's milliseconds of processor time, and each way's ratio to it. `ticks` is a span's length."""
    environment = os.environ | {"PYTHONPATH": str(RUNTIME_SOURCES / "python")}
    arguments = [*command, str(guards), str(SPANS), str(ticks), "plain", *ways]
    plain, *others = map(float, subprocess.check_output(arguments, env=environment, encoding="utf-8").split())
    return plain, [each / plain for each in others]


def _costs(language: str, command: list[str | Path], ticks: int, folder: Path) -> Iterator[Figure]:
    with _Listener() as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        port = listener.server_address[1]
        plain, (closed, linked) = _ratios(command, CROWD, ticks, f"closed={port}", f"link={port}")
        listener.shutdown()
    if listener.gaps or listener.thoughts < SPANS * ticks / 4:
        raise SystemExit(f"{language}: the link had {listener.gaps} gaps, and only {listener.thoughts} thoughts.")
    crowd = f"{language}, {CROWD} agents"
    yield Figure(f"{crowd}, link off", closed, "× plain", 1.03, detail=f"plain: {plain:.2f} ms a tick")
    yield Figure(f"{crowd}, linked, one watched", linked, "× plain", 1.2)

    file = folder / "recording.jsonl"
    plain, (recording,) = _ratios(command, RECORDED, max(ticks, 10), f"record={file}")
    recorded = file.read_bytes()
    if b'{"kind":"gap"' in recorded:
        raise SystemExit(f"{language}: the recording has a gap.")
    yield Figure(f"{language}, {RECORDED} agents, all recorded", plain * (recording - 1), "ms", detail="more a tick")
    yield Figure(f"{language}, a recorded decision", len(recorded) / recorded.count(b'{"kind":"thought"'), "bytes")


def link() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = folder / "heist.json"
        config.write_text(json.dumps(build_config(open_project("example:heist")[0], ["guard"])), encoding="utf-8")
        yield from _costs("Python", [sys.executable, _HERE / "linked_guards.py", config], 2, folder)
        sources = [_HERE / "LinkedGuards.cs", *runtime_files("csharp")]
        if shutil.which("mcs") and shutil.which("mono"):
            subprocess.run(["mcs", "-optimize", f"-out:{folder / 'guards.exe'}", *map(str, sources)], check=True)
            yield from _costs("C# on Mono", ["mono", folder / "guards.exe", config], 50, folder)
        else:
            print("C# is not measured on Mono: there is no mcs and mono.")
        if dotnet.has_sdk():
            yield from _costs("C# on .NET 8", ["dotnet", dotnet.build(folder / "net", sources), config], 100, folder)
        else:
            print("C# is not measured on .NET: there is no .NET 8 SDK.")
