"""A real game in a process of its own, and a stand-in for the workbench on a loopback port that the system picks."""

import json
import os
import queue
import select
import socket
import subprocess
import threading
import time
from contextlib import suppress

from model.formats.export import RUNTIME_SOURCES

PATIENCE = 30
"""Seconds after which a game counts as blocked, or what is awaited as never coming."""


def wait_for(condition):
    """Gives what the condition gave."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class RunningGame:
    """linked_game.py or LinkedGame.cs. Its attributes are as of its last answer."""

    def __init__(self, command):
        environment = os.environ | {"PYTHONPATH": str(RUNTIME_SOURCES / "python"), "PYTHONUTF8": "1"}
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self.process = subprocess.Popen([*map(str, command)], env=environment, encoding="utf-8", **pipes)
        self._answers = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.do("nothing")

    def _read(self):
        for line in self.process.stdout:
            self._answers.put(line)
        self._answers.put(None)

    def tell(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)

    def do(self, *words):
        self.tell(*words)
        answer = self._answers.get(timeout=PATIENCE)
        assert answer, "The game has died."
        tick, self.running, self.link_status, self.recording_status = answer.rstrip("\n").split("\t")
        self.tick = int(tick)
        return self

    def connect(self, workbench, token="", can_pause=True):
        return self.do("connect", workbench.port, token, can_pause)

    def until(self, condition, doing=("frames", 1)):
        """Plays frame after frame. Gives what the condition gave."""
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, self.link_status
            time.sleep(0.02)
            self.do(*doing)
        return found

    def stop(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        with suppress(OSError):
            self.process.stdin.close()


class Caller:
    """One game's connection. `lines` grows while `reads` is set, and the heartbeat goes on while `beats` is."""

    def __init__(self, peer):
        self.lines = []
        self.has_hung_up = False
        self.reads = threading.Event()
        self.reads.set()
        self.beats = True
        self._peer = peer
        self._sending = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._beat, daemon=True).start()

    def _read(self):
        with suppress(OSError), self._peer, self._peer.makefile("rb") as lines:
            while self.reads.wait() and (line := lines.readline()).endswith(b"\n"):
                self.lines.append(json.loads(line))
        self.has_hung_up = True

    def _beat(self):
        while self.beats and not self.has_hung_up:
            self.say("alive")
            time.sleep(1)

    def send(self, data):
        with suppress(OSError), self._sending:
            self._peer.sendall(data)

    def say(self, kind, **members):
        self.send(json.dumps({"kind": kind, **members}).encode() + b"\n")

    def heard(self, kind, **members):
        return [line for line in self.lines if line["kind"] == kind and members.items() <= line.items()]

    def hang_up(self):
        with suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)
        self.reads.set()


class Workbench:
    """It holds its port from the start, so until it listens a game is turned away, and reaches nobody else."""

    def __init__(self):
        self._server = socket.socket()
        self._server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        self._server.bind(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        self.handle = self._server.fileno()
        self._callers = []

    def listen(self):
        self._server.listen()
        return self

    def next_caller(self):
        """None if nobody is waiting."""
        if not select.select([self._server], [], [], 0)[0]:
            return None
        peer, _address = self._server.accept()
        self._callers.append(Caller(peer))
        return self._callers[-1]

    def greet(self, game):
        """The next connection, once a tick has come over it."""
        caller = game.until(self.next_caller)
        game.until(lambda: caller.heard("tick"))
        return caller

    def stop(self):
        for caller in self._callers:
            caller.hang_up()
        self._server.close()
