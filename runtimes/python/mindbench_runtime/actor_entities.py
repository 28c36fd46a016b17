"""Entities coming into the world and leaving it."""

from .actor_claims import release
from .actor_deeds import Deed
from .actor_learning import brief, tell_onlookers
from .actor_state import Stage
from .chance import salt_of
from .hooks import Spawn
from .memory import know_self
from .names import CONTAINER, RESERVED_BY
from .state import Subject

_DISCARD_EVERY = 50
"""In ticks. The workbench frees places at the same times, so that newcomers are in the same order."""


def _new_id(stage: Stage, kind: str, maker: Subject) -> str:
    """It is hashed, so that it neither grows with each generation nor gives away who made a noise."""
    while True:
        stage.spawns_by_maker[maker] += 1
        entity = f"{kind}#{salt_of(f'{maker.id} {stage.state.tick} {stage.spawns_by_maker[maker]}') >> 24:010x}"
        if entity not in stage.state.by_id:
            return entity


def _add(stage: Stage, deed: Deed, kind: str, archetype: str | None = None, expires: int | None = None) -> Subject:
    entity = _new_id(stage, kind, deed.actor)
    stage.spawned += 1
    faction = deed.operands.get("faction")
    is_stationed = bool(archetype and faction and deed.settings.get("starts") == "stationed")
    place = deed.operands["place"]
    stage.runtime.add(entity, kind, archetype, expires, faction=faction, position=place, stationed=is_stationed)
    label = stage.config.names.labels["type"][stage.config.code("type", kind)]
    stage.runtime.set_name(entity, f"{label} +{stage.spawned}")
    added = stage.state.subject(entity)
    stage.news.add(added, stage.hooks.spawn, Spawn(entity, kind, place, deed.actor.id, deed.operands.get("carries")))
    return added


def spawn(stage: Stage, deed: Deed) -> None:
    kind = deed.settings["type"]
    entity = _add(stage, deed, kind, deed.settings.get("archetype"))
    know_self(stage.state, entity)
    if deed.settings.get("starts") == "briefed":
        brief(stage, entity)


def signal(stage: Stage, deed: Deed) -> None:
    """A noise or a flare is born when the senses are next used."""
    expires = stage.state.tick + 1 + max(1, stage.state.ticks(deed.operands["duration"]))
    entity = _add(stage, deed, deed.kind, expires=expires)
    stage.signals.append(entity)


def remove_destroyed(stage: Stage) -> None:
    """At the end of a tick, with the noises and flares that have run out."""
    tick = stage.state.tick
    doomed = sorted((each for each in stage.doomed if each.exists), key=lambda each: each.index)
    stage.doomed.clear()
    for entity in doomed:
        tell_onlookers(stage, entity)
    for entity in doomed:
        _let_go(stage, entity)
    stage.settle()
    expired = [each for each in stage.signals if each.exists and each.expires <= tick + 1 and each not in doomed]
    for entity in (*doomed, *expired):
        stage.runtime.remove(entity.id)
        stage.news.add(entity, stage.hooks.destroy, entity.id)
    if tick % _DISCARD_EVERY == 0:
        for entity in stage.signals:
            if entity.expires <= tick and stage.is_known(entity):
                stage.runtime.discard(entity.id)
        stage.signals = [each for each in stage.signals if stage.is_known(each)]


def _let_go(stage: Stage, holder: Subject) -> None:
    """What it held falls into whatever held it, and what it had reserved is free."""
    for thing in stage.entities():
        if thing.values[CONTAINER] == holder.index:
            stage.write(thing, CONTAINER, holder.values[CONTAINER])
        if thing.values[RESERVED_BY] == holder.index:
            release(stage, thing, knowingly=False)
