"""Restoring what an agent is doing, and stopping what a changed config no longer lets it go on with."""

from .game import Effect
from .names import CYCLES, DISCARDED, FAILURES, NEVER, NONE, UPDATE
from .parts import Archetype, Behavior
from .places import FIRST_PLACE
from .save_reader import SaveReader
from .save_text import Saved
from .saving import RECORD_DEFAULTS
from .state import Doing, Subject


def restore_mind(reader: SaveReader, agent: Subject, part: Saved) -> None:
    agent.think_offset = part["think_offset"].whole(0)
    agent.awake = part["awake"].flag()
    agent.due_since = None if part["due_since"].data is None else part["due_since"].whole()
    agent.turn = part["turn"].serial()
    agent.thought_at = part["thought_at"].whole()
    agent.stalled = part["stalled"].flag()
    agent.changed_sides = part["changed_sides"].flag()
    agent.solos = [reader.named("behavior", solo) for solo in part["solos"].fixed(len(CYCLES))]
    for behavior, target in (stop.fixed(2) for stop in part["stops"].items()):
        agent.stops.append((behavior.text(), target.text_or_none()))
    if part["archetype"].data is None and any(solo.data is not None for solo in part["solos"].items()):
        raise part.fault("is running a behavior, and has no archetype")
    _restore_behaviors(reader, agent, part["behaviors"])
    _check_solos(reader, agent, part)
    _restore_delays(reader, agent, part)
    _restore_keys(reader, agent, part)
    state = reader.state
    if agent.stops or agent.doings or agent.delays or agent.failures:
        state.enlist(agent)
    state.retired |= {behavior for behavior, _ in agent.stops if behavior not in state.config.names.of["behavior"]}


def _doing(reader: SaveReader, record: Saved) -> Doing:
    lost_target = record["lost_target"].text_or_none()
    return Doing(
        running=record["running"].flag(),
        target=reader.target(record["target"]) if lost_target is None else DISCARDED,
        lost_target=lost_target,
        cycle=record["cycle"].among(CYCLES),
        parent=reader.named("behavior", record["parent"]),
        outcome=record["outcome"].one_of("pending", "completed", "interrupted", "failed"),
        failure=record["failure"].among(FAILURES),
        started=record["started"].whole(),
        last_ran=record["last_ran"].whole(),
        layer=record["layer"].whole(0),
        layer_started=record["layer_started"].whole(),
        ready=record["ready"].number(),
        lag=record["lag"].number(),
    )


def _restore_behaviors(reader: SaveReader, agent: Subject, part: Saved) -> None:
    config = reader.state.config
    running = {}
    parents = {}
    stopping = set[str]()
    for name, written in part.members().items():
        record = written.over(RECORD_DEFAULTS)
        doing = _doing(reader, record)
        if (index := reader.code("behavior", name)) != NONE:
            agent.doings[index] = doing
        if not doing.running:
            continue
        if record["target"].data is None and doing.lost_target is None:
            raise record.fault("is running with no target")
        running[name] = doing
        parents[name] = record["parent"].data
        mode = record["mode"].one_of("solo", "goal", "tandem")
        is_orphan = parents[name] is not None and doing.parent == NONE
        if index == NONE or agent.archetype is None or is_orphan:
            stopping.add(name)
        elif mode != config.behaviors[index].mode or not _can_go_on(agent, agent.archetype, index, doing):
            reader.changed.add(("behavior", name))
            stopping.add(name)
    while children := {name for name, parent in parents.items() if parent in stopping} - stopping:
        stopping |= children
    for name in sorted(stopping):
        doing = running[name]
        doing.running = False
        doing.outcome = "interrupted"
        doing.last_ran = reader.state.tick
        agent.solos = [NONE if solo == reader.code("behavior", name) else solo for solo in agent.solos]
        agent.stops.append((name, reader.state.aim_of(doing)))
        agent.awake = True


def _check_solos(reader: SaveReader, agent: Subject, part: Saved) -> None:
    """Otherwise an agent could run something for ever, or never start it again."""
    for index in sorted({*agent.doings, *agent.solos} - {NONE}):
        doing = agent.doing(index)
        is_chosen = doing.running and doing.parent == NONE
        if (is_chosen and agent.solos[doing.cycle] != index) or (index in agent.solos and not doing.running):
            raise part.fault(f"has solos that do not match the record of '{reader.state.config.behaviors[index].id}'")


def _can_go_on(agent: Subject, archetype: Archetype, index: int, doing: Doing) -> bool:
    behavior = archetype.behaviors[index]
    if doing.layer >= max(len(behavior.layers), 1) or not _can_aim(agent, behavior, doing.target):
        return False
    if doing.parent != NONE:
        return any(index in layer.children for layer in archetype.behaviors[doing.parent].layers)
    if doing.cycle == UPDATE and index == archetype.stall_behavior:
        return True
    return any(behavior in lineups[doing.cycle].solos for lineups in archetype.lineups.values())


def _can_aim(agent: Subject, behavior: Behavior, target: int) -> bool:
    if target >= FIRST_PLACE:
        return behavior.places is not None
    # When it stalls, an agent aims anything at itself.
    return behavior.places is None or target == agent.index


def _restore_delays(reader: SaveReader, agent: Subject, part: Saved) -> None:
    for kind, behavior, target, until in (each.fixed(4) for each in part["delays"].items()):
        key = kind.one_of("cooldown", "retry"), reader.code("behavior", behavior.text()), reader.target(target)
        if key[1] != NONE:
            agent.delays[key] = until.number()
    for behavior, target, count, until in (each.fixed(4) for each in part["failures"].items()):
        if (index := reader.code("behavior", behavior.text())) != NONE:
            agent.failures[index, reader.target(target)] = count.whole(0), until.number()


def _restore_keys(reader: SaveReader, agent: Subject, part: Saved) -> None:
    state = reader.state
    for name, held in part["keys"].members().items():
        until, until_run, through_run = held.fixed(3)
        if (key := reader.code("key", name)) == NONE:
            continue
        if until.number() != NEVER:
            agent.keys_until[key] = until.number()
        for cycle in until_run.all_among(CYCLES):
            agent.keys_until_run[cycle].add(key)
        for cycle in through_run.all_among(CYCLES):
            agent.keys_through_run[cycle].add(key)
    for tandem, kind, key_name, recipient in (each.fixed(4) for each in part["keys_for_others"].items()):
        index = reader.code("behavior", tandem.text())
        wanted = kind.one_of("give_key", "take_key"), reader.code("key", key_name.text())
        if index == NONE or reader.index(recipient.text(), recipient) == NONE:
            continue
        plans = state.config.behaviors[index].effects
        if plan := next((each for each in plans if each.is_settled_in_wave and (each.kind, each.key) == wanted), None):
            effect = Effect(plan.kind, agent.id, recipient.text(), {}, plan.settings)
            state.keys_for_others.setdefault((agent.index, index), []).append(effect)
