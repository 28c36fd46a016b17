"""The effects by which factions deal with each other: stances, requests and chat."""

import numpy as np

from model.arrays import NONE, Array, as_index, to_ticks
from model.decision.formulas import EffectApplication
from model.formula import tree as t
from model.schema import effects as e
from model.schema.speech import RECIPIENT
from model.simulation.tick import Tick
from model.wording.speech import filled_in
from model.world.diplomacy import PENDING

_WORST_FIRST = ("enemy", "neutral", "ally")


def _pairs(first: Array, second: Array) -> list[tuple[int, int]]:
    """Each pair of two different factions, once."""
    possible = (first != NONE) & (second != NONE) & (first != second)
    return list(dict.fromkeys(zip(first[possible].tolist(), second[possible].tolist(), strict=True)))


def change_stance(tick: Tick, effect: e.ChangeStance, application: EffectApplication) -> None:
    world = tick.world
    is_bound = world.diplomacy.peaceful_until > tick.number
    holders = world.factions_of(application.recipients)
    others = as_index(application.operands["toward"])
    # One that may not worsen its own stance cannot declare a change that worsens the other side's either.
    declarers = np.where(world.factions_of(application.actors) == others, others, holders)
    is_free = ~is_bound[declarers] | (not effect.mutual)
    pairs = _pairs(holders, others)
    may_worsen = set(_pairs(holders[is_free], others[is_free]))
    if effect.mutual:
        pairs += [pair[::-1] for pair in pairs]
        may_worsen |= {pair[::-1] for pair in may_worsen}
    for holder, other in pairs:
        at = (holder, world.codebook.sides[other])
        gain = _WORST_FIRST.index(effect.stance) - _WORST_FIRST.index(t.STANCES[int(world.stances[at])])
        if gain > 0 or (gain < 0 and (holder, other) in may_worsen and not is_bound[holder]):
            world.stances[at] = t.STANCES.index(effect.stance)
            tick.journal.add("stance", holder, toward=tick.journal.id_of(other), stance=effect.stance)


def keep_the_peace(tick: Tick, _effect: e.KeepThePeace, application: EffectApplication) -> None:
    until = tick.number + to_ticks(application.operands["duration"], tick.setup.tick_length)
    np.maximum.at(tick.world.diplomacy.peaceful_until, tick.world.factions_of(application.recipients), until)


def ask(tick: Tick, effect: e.Ask, application: EffectApplication) -> None:
    """A request that is still pending is not made again."""
    diplomacy = tick.world.diplomacy
    request = tick.setup.codebook.code(t.REQUEST, effect.request)
    for asker, asked in _pairs(
        tick.world.factions_of(application.actors), tick.world.factions_of(application.recipients)
    ):
        at = (request, asker, tick.setup.codebook.sides[asked])
        if diplomacy.answers[at] != PENDING:
            diplomacy.answers[at] = PENDING
            diplomacy.asked_at[at] = tick.number
            tick.journal.add("asked", asker, request=effect.request, asked=tick.journal.id_of(asked))


def chat(tick: Tick, effect: e.Chat, application: EffectApplication) -> None:
    world = tick.world
    for place, (actor, recipient) in enumerate(
        zip(application.actors.tolist(), application.recipients.tolist(), strict=True)
    ):
        if application.text:
            text = filled_in(application.text.node, application.operands["text"][place], world)
        else:
            text = effect.text.replace(RECIPIENT, world.names[recipient])
        listener = world.ids[recipient] if effect.to == "recipient" else None
        tick.journal.add("said", actor, text=text, channel=effect.to, listener=listener)
