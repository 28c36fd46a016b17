"""What the tests of frozen projects compare."""

import hashlib
import json

from model.formats.config import build_config
from model.inspection.explain import explain
from model.simulation.history import History
from model.simulation.setup import Setup

PLUGIN = {"is_big": lambda size: size > 2}
DECISIONS = {"chose", "began", "failed", "stalled", "refused", "moved", "emergency", "phase", "recovered", "resigned"}
NAMED = ("tick", "kind", "entity", "behavior", "target", "check", "thing", "detector", "phase")


def outcome(project, scenario, ticks):
    history = History(Setup(project, project.scenario(scenario), None, PLUGIN))
    history.seek(ticks)
    events = (event.as_json() for event in history.events() if event.kind in DECISIONS)
    return {
        "decisions": [" ".join(str(event[name]) for name in NAMED if event.get(name) is not None) for event in events],
        "scores": {
            f"{agent['id']} {context['behavior']} {context['target']}": round(context["score"], 6)
            for agent in explain(history, None)["agents"][:2]
            for context in agent["contexts"]
        },
    }


def is_within(saved, reopened):
    """Later formats may add fields, but lose and change none."""
    if isinstance(saved, dict):
        return all(key in reopened and is_within(value, reopened[key]) for key, value in saved.items())
    if isinstance(saved, list):
        return len(saved) == len(reopened) and all(map(is_within, saved, reopened))
    return saved == reopened


def config_digest(project):
    """With the config's format. Numbers are rounded, since a spline's vary with the platform."""
    config = json.loads(json.dumps(build_config(project)), parse_float=lambda text: round(float(text), 9) + 0.0)
    return config["format"], hashlib.sha256(json.dumps(config).encode("ascii")).hexdigest()


def fields_of(schema):
    """For each kind of part in a JSON Schema, its fields with their defaults and choices."""
    kinds = {"": schema, **schema["$defs"]}
    return {
        f"{kind}.{name}": {key: field[key] for key in ("default", "enum") if key in field}
        for kind, definition in kinds.items()
        for name, field in definition.get("properties", {}).items()
    }
