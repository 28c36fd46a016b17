"""Who is behind a death that a rule carries out, such as 'at no health, destroy self'."""

import numpy as np

from model.arrays import NONE, Array
from model.formula import tree as t
from model.schema.effects import Destroy, SetProperty
from model.simulation.setup import CompiledRule
from model.simulation.tick import Tick
from model.world.changes import Blow, Changes


def trace_blows(tick: Tick, rule: CompiledRule, entities: Array) -> None:
    """For entities that a rule has just begun to hold for, finds whose change to what it reads made it hold.

    A rule that only sets something, such as 'is down', passes the blow on to a later rule that reads that.
    """
    effects = [effect.part for effect in rule.effects]
    index = tick.setup.codebook.field_index
    marks = frozenset(index[effect.property] for effect in effects if isinstance(effect, SetProperty))
    destroys = any(isinstance(effect, Destroy) for effect in effects)
    if not (marks or destroys):
        return
    recent = tick.state.recent_changes
    # What other rules did on the last tick is only seen by this one now.
    by_rules = recent.last_tick.only(recent.last_tick.behaviors == NONE)
    changes = Changes.joined([by_rules, *tick.changes])
    changes = changes.only(np.isin(changes.fields, list(rule.fields_read)) & np.isin(changes.subjects, entities))
    for entity in entities.tolist():
        key = (entity, tick.world.ids[entity])
        blow = _last_blow(tick, changes.only(changes.subjects == entity))
        if blow is None and key in recent.marked:
            fields, earlier = recent.marked[key]
            blow = earlier if fields & rule.fields_read else None
        if blow and destroys:
            tick.blows[entity] = blow
        elif blow:
            recent.marked[key] = (marks, blow)


def _last_blow(tick: Tick, changes: Changes) -> Blow | None:
    """The last change by another entity that went the way that its property did, so that a healer is not blamed."""
    codebook = tick.setup.codebook
    amounts = changes.amounts
    for row in reversed(range(len(changes))):
        field, subject, doer, behavior = changes.causes[:, row].tolist()
        if doer == subject or doer < codebook.first_entity:
            continue
        if codebook.field_types[field] != t.NUMBER or amounts[row] * amounts[changes.fields == field].sum() > 0:
            return Blow(tick.world.ids[doer], None if behavior == NONE else tick.setup.project.behaviors[behavior].id)
    return None


def fatal_blow(tick: Tick, entity: int) -> Blow:
    """For an entity that is doomed. It has no doer if the entity itself, a faction or the world ended it."""
    destroyer = tick.doomed[entity]
    tick.state.recent_changes.marked.pop((entity, tick.world.ids[entity]), None)
    if entity in tick.blows:
        return tick.blows[entity]
    is_another = destroyer != entity and destroyer >= tick.setup.codebook.first_entity
    return Blow(tick.world.ids[destroyer]) if is_another else Blow()
