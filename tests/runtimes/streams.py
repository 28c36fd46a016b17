"""Reading a stream just as docs/stream.md says, and making one from test vectors."""

import json

from mindbench_runtime.conformance import Replay


def patched(former, change):
    if isinstance(change, dict) and isinstance(former, dict):
        kept = {name: value for name, value in former.items() if name not in change.get("-", ())}
        return kept | {name: patched(former.get(name), value) for name, value in change.items() if name != "-"}
    if isinstance(change, dict) and isinstance(former, list):
        return [patched(item, change[str(at)]) if str(at) in change else item for at, item in enumerate(former)]
    return change


def lines_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def of_kind(kind, lines):
    return [line for line in lines if line["kind"] == kind]


def thoughts_in(lines):
    """Each whole."""
    last = {}
    for line in lines:
        if line.get("full"):
            last = {}
        if line["kind"] == "thought":
            agent = line["agent"]
            last[agent] = line.get("whole") or patched(last[agent], line["change"])
            yield last[agent]


def scenes_in(lines):
    """After each tick, by subject: its archetype, name, values and mind."""
    scene = {}
    for line in of_kind("tick", lines):
        kept = {} if line.get("full") else scene
        scene = {name: dict(each) for name, each in kept.items() if name not in line.get("removed", ())}
        for name, archetype in line.get("added", ()):
            scene[name] = {"archetype": archetype}
        for name, called in line.get("names", {}).items():
            scene.setdefault(name, {})["name"] = called
        for name, values in line.get("set", {}).items():
            scene[name]["values"] = scene.setdefault(name, {}).get("values", {}) | values
        for name, mind in line.get("minds", {}).items():
            scene.setdefault(name, {})["mind"] = mind
        yield scene


def record_vectors(vectors, path, **options):
    """Plays the text of vectors in the Python runtime, which records to the path."""
    replay = Replay(vectors.splitlines(), debug=False)
    replay.runtime.record(path, **options)
    replay.play()
    replay.runtime.close()
    return path
