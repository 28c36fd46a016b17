"""A tick of a game's stream as the events of a trace."""

from collections.abc import Iterator, Mapping
from typing import Any

from model.decision.decision_pass import FAILURE_TEXTS
from model.recordings.lines import GameEvent, TickLine
from model.recordings.scene import Lineage, Scene, Subject
from model.schema.entity_types import FLARE, NOISE
from model.world.events import Event


def is_signal(subject: Subject) -> bool:
    return subject.word("type") in (NOISE, FLARE)


def events_of(line: TickLine, scene: Scene, gone: Mapping[str, Subject], lineage: Lineage) -> Iterator[Event]:
    """The scene has taken the line in. A kind that is not known is passed over."""
    for name, subject in gone.items():
        if not is_signal(subject):
            yield Event(line.tick, "removed", name, {})
    told = (*line.reported, *line.events)
    stopped = {each[1:4] for each in told if each[0] == "stopped"}
    for each in told:
        # Doing the same thing again straight away is not news.
        if each[0] == "started" and each[1:4] in stopped:
            continue
        if found := _as_traced(each, scene, lineage):
            yield Event(line.tick, found[0], each[1], found[1])


def _as_traced(told: GameEvent, scene: Scene, lineage: Lineage) -> tuple[str, dict[str, Any]] | None:
    kind, agent, name, target, detail, reason = (each or "" for each in (*told, None, None, None, None)[:6])
    choice = {"behavior": name, "target": target or None}
    if kind == "started":
        doer = scene.subjects.get(agent)
        goal = lineage.goal_of(name, doer.mind) if doer else None
        return ("began", choice | {"goal": goal}) if goal else ("chose", choice | {"cycle": detail})
    if kind == "stopped" and detail == "failed":
        return "failed", choice | {"reason": reason, "message": FAILURE_TEXTS.get(reason, "")}
    handler, _dot, phase = name.partition(".")
    details: dict[str, dict[str, Any]] = {
        "fired": choice | {"cycle": detail, "in_game": True},
        "stalled": {},
        "emergency": {"detector": name, "handler": detail, "in_game": True},
        "phase": {"handler": handler, "phase": phase},
        "recovered": {"handler": name},
        "resigned": {"handler": name},
        "answered": {"request": name, "asker": target, "answer": detail},
    }
    return (kind, details[kind]) if kind in details else None
