"""A stand-in for a port of the runtime to another engine, which may get the stream wrong."""

import json
import os
import socket
import time
from contextlib import suppress
from functools import cache

import pytest

from model.formats.config import build_config
from projects import open_project
from tests.runtimes.linking import PATIENCE

only_with_everything = pytest.mark.skipif(not os.environ.get("MINDBENCH_TEST_EVERYTHING"), reason="It is slow.")


@cache
def heist_config():
    return json.loads(json.dumps(build_config(open_project("example:heist")[0], ["guard"])))


def line(kind, **members):
    return json.dumps({"kind": kind, **members}, separators=(",", ":")).encode() + b"\n"


def hello(**members):
    return line("hello", **{"stream": 1, "game": "Port", "tick_length": 0.1, "config": heist_config(), **members})


def ticks(first, stop, agents=("guard",)):
    """The first, and one in ten, is full."""
    made = []
    for tick in range(first, stop):
        everything = {"full": True, "added": [[each, "guard"] for each in agents]}
        positions = {each: {"position": [tick % 7, place]} for place, each in enumerate(agents)}
        made.append(line("tick", tick=tick, **everything if tick == first or tick % 10 == 0 else {}, set=positions))
    return b"".join(made)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


class Caller:
    def __init__(self, port, lines):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._lines = self.socket.makefile("rb")
        self.send(*lines)

    def send(self, *lines):
        self.socket.sendall(b"".join(lines))

    def hear(self, kind):
        """The next line of a kind, or None if the workbench hangs up first."""
        deadline = time.monotonic() + PATIENCE
        for text in self._lines:
            assert time.monotonic() < deadline
            if (heard := json.loads(text))["kind"] == kind:
                return heard
        return None

    def hang_up(self):
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_fault):
        self._lines.close()
        self.socket.close()
