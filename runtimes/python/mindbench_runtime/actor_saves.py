"""An actor's part of a save, which names everything by id."""

from typing import Any

from .actor_learning import find_out
from .actor_state import Message, Role, Run, Stage
from .names import NAN, NEVER, NONE, RESERVED_BY
from .places import FIRST_PLACE, point_of
from .save_text import Saved
from .state import Subject


def saved(stage: Stage) -> dict[str, Any]:
    factions = stage.config.names.of["faction"]
    roles = [
        (entity, role) for entity, role in stage.roles_in_order() if stage.is_known(entity) and not _is_blank(role)
    ]
    return {
        "spawned": stage.spawned,
        "peaceful_until": {factions[faction]: tick for faction, tick in sorted(stage.peaceful_until.items()) if tick},
        "signals": _ids(stage, stage.signals),
        "messages": [[each.arrives, _ids(stage, each.listeners), each.report] for each in stage.messages],
        "entities": {entity.id: _saved_role(stage, role) for entity, role in roles},
    }


def _is_blank(role: Role) -> bool:
    return not (role.runs or role.next_points or role.rules_held or role.was_walking)


def _ids(stage: Stage, subjects: list[Subject]) -> list[str]:
    return [each.id for each in subjects if stage.is_known(each)]


def _saved_role(stage: Stage, role: Role) -> dict[str, Any]:
    return {
        "runs": {run.behavior.id: _saved_run(stage, run) for _index, run in sorted(role.runs.items())},
        "routes": {route: [point, role.points_passed.get(route, 0)] for route, point in role.next_points.items()},
        "rules_held": sorted(role.rules_held),
        "was_walking": role.was_walking,
    }


def _saved_run(stage: Stage, run: Run) -> dict[str, Any]:
    steps = run.behavior.steps
    return {
        "started": run.started,
        "target": stage.state.id_of(stage.target_of(run)),
        "lag": run.lag,
        "has_begun": run.has_begun,
        "step": run.step,
        "kind": steps[run.step].kind if run.step < len(steps) else None,
        "step_started": run.step_started,
        "had_instant_step": run.had_instant_step,
        "aim": [run.aim.real, run.aim.imag] if run.aim == run.aim else None,
        "tally": run.tally,
        "is_settled": run.is_settled,
        "reserved": _ids(stage, run.reserved),
    }


def restore(stage: Stage, data: Any) -> list[str]:
    """Into a new stage. Gives sentences on what could not go on as it was. Raises SaveError."""
    root = Saved(data, "actor")
    factions = stage.config.names.of["faction"]
    stage.spawned = root["spawned"].whole(0)
    for name, tick in root["peaceful_until"].members().items():
        if name in factions:
            stage.peaceful_until[factions.index(name)] = tick.whole()
    stage.signals = [each for each in _subjects(stage, root["signals"]) if each.index >= stage.state.first_entity]
    stage.messages = [_message(stage, item) for item in root["messages"].items()]
    sentences = set[str]()
    for name, part in root["entities"].members().items():
        if entity := stage.state.by_id.get(name):
            _restore_role(stage, entity, part, sentences)
    return sorted(sentences)


def _subjects(stage: Stage, ids: Saved) -> list[Subject]:
    """Without those that have been discarded, or that a changed config has taken away."""
    return [subject for item in ids.items() if (subject := stage.state.by_id.get(item.text()))]


def _message(stage: Stage, part: Saved) -> Message:
    arrives, listeners, report = part.fixed(3)
    for told in report.members().values():
        told["added"].serial()
        told["facts"].check_facts(arrives.whole())
    return Message(arrives.whole(), _subjects(stage, listeners), report.data)


def _restore_role(stage: Stage, entity: Subject, part: Saved, sentences: set[str]) -> None:
    role = stage.role(entity)
    role.was_walking = part["was_walking"].flag()
    role.rules_held = {item.text() for item in part["rules_held"].items()} & {rule.id for rule in stage.script.rules}
    for route, place in part["routes"].members().items():
        role.next_points[route], role.points_passed[route] = (item.whole(0) for item in place.fixed(2))
    for name, saved_run in part["runs"].members().items():
        if name not in stage.config.names.of["behavior"]:
            _free(stage, entity, _subjects(stage, saved_run["reserved"]))
            continue
        run = _run(stage, entity, name, saved_run)
        role.runs[run.behavior.index] = run
        if not _take_up_step(run, saved_run):
            sentences.add(f"Dropped the step under way in '{name}', which has changed.")


def _free(stage: Stage, holder: Subject, things: list[Subject]) -> None:
    """What was reserved for a behavior that the config no longer has."""
    for thing in things:
        if thing.values[RESERVED_BY] == holder.index:
            stage.runtime.set(thing.id, reserved_by=None)
            find_out(stage, holder, thing, RESERVED_BY)


def _run(stage: Stage, agent: Subject, behavior: str, part: Saved) -> Run:
    state = stage.state
    name = part["target"].text_or_none()
    target = state.target(name) if name and (name in state.by_id or point_of(name)) else NONE
    if not 0 <= part["lag"].number() < 2:
        raise part["lag"].fault("is not from 0 to 2")
    return Run(
        agent=agent,
        behavior=stage.config.behavior(behavior),
        started=part["started"].whole(),
        target=target,
        lag=part["lag"].number(),
        aimed_at=state.subjects[target] if 0 <= target < FIRST_PLACE else None,
        has_begun=part["has_begun"].flag(),
        had_instant_step=part["had_instant_step"].flag(),
        reserved=_subjects(stage, part["reserved"]),
    )


def _take_up_step(run: Run, part: Saved) -> bool:
    """If another kind of step has its place, or none, the run is left at its first step."""
    step = part["step"].whole(0)
    kind = part["kind"].text_or_none()
    started = part["step_started"].whole(NEVER)
    aim = complex(*(item.number() for item in part["aim"].fixed(2))) if part.has("aim") else NAN
    tally = part["tally"].whole(0)
    is_settled = part["is_settled"].flag()
    steps = run.behavior.steps
    if step >= len(steps) or steps[step].kind != kind:
        return kind is None
    run.step = step
    run.step_started = started
    run.aim = aim
    run.tally = tally
    run.is_settled = is_settled
    return True
