"""Small games on the Python runtime, which record."""

import json
from contextlib import contextmanager

from mindbench_runtime import Config, Runtime

from model.formats.config import build_config
from model.recordings.recording import read_recording
from model.recordings.review import Review
from model.recordings.source import RecordingSource
from model.records.source import ViewRequest
from tests.building import DATA, behavior, number, project

HEIST = DATA / "recording_1" / "heist.jsonl"
MESH = DATA / "recording_1" / "mesh.jsonl"


def hunt(rest=0.5, **mind):
    """Chasing scores a tenth of the prey's x."""
    behaviors = [behavior("chase", "target.position.x / 10", on="others"), behavior("rest", rest)]
    return project(behaviors, mind=mind, properties=[number("health", default=100)])


@contextmanager
def recording_game(path, made=None, game=None, seed=0, **options):
    runtime = Runtime(Config(build_config(made or hunt())), game, seed=seed)
    runtime.add("me", archetype="mind", position=(0, 0))
    runtime.add("prey", position=(0, 0))
    runtime.record(path, **options)
    try:
        yield runtime
    finally:
        runtime.close()


def play(runtime, ticks, sees=True):
    """The prey is at an x of the tick's last digit."""
    for _ in range(ticks):
        runtime.set("prey", position=(runtime.tick % 10, 0))
        if sees:
            runtime.observe("me", "prey")
        runtime.think()
        runtime.next_tick()


def record_hunt(path, ticks=10, made=None, **options):
    with recording_game(path, made, **options) as runtime:
        play(runtime, ticks)
    return path


def rewrite(path, change):
    """The change is given the lines, parsed, to edit in place."""
    lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    change(lines)
    path.write_bytes(b"".join(json.dumps(line, separators=(",", ":")).encode() + b"\n" for line in lines))


def shown(path, tick, watched="me", **request):
    return RecordingSource(read_recording(path)).serve(ViewRequest(tick=tick, watched=watched, **request)).snapshot


def reviewed(path, edited=None):
    review = Review(read_recording(path), edited)
    review.go_on()
    return review
