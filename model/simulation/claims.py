"""The world's say on effects: a recipient may be gone, and what agents contend for goes to one of them."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.arrays import NONE
from model.decision.formulas import Use
from model.knowledge.learning import find_out, mark_missing
from model.schema.effects import AddToProperty, Destroy, GiveKey, MoveEffect, Reserve, SetProperty, TakeKey, Transfer
from model.simulation.moving import attempt, one_move
from model.simulation.tick import Tick
from model.world import codebook as c

_SLACK = 1e-9


@dataclass(frozen=True)
class Refusal:
    reason: str
    subject: int
    field: int
    message: str = ""


def settle_claims(tick: Tick, uses: list[Use]) -> dict[tuple[int, int], Refusal]:
    """Serves each actor in turn, granting all the claims of one behavior or none. Refusals are keyed by both."""
    claims: dict[tuple[int, int], list[tuple[Use, int]]] = defaultdict(list)
    refusals = {}
    for use in uses:
        is_aimed = use.behavior != NONE and use.effect.recipients == "one" and use.effect.when != "interruption"
        if is_aimed and isinstance(use.effect, SetProperty | AddToProperty | Destroy | GiveKey | TakeKey):
            absent = ~tick.world.exists[use.recipients]
            for actor, recipient in zip(use.actors[absent].tolist(), use.recipients[absent].tolist(), strict=True):
                refusals[use.behavior, actor] = Refusal("not_there", recipient, c.POSITION)
        if isinstance(use.effect, Transfer | Reserve | MoveEffect) or (is_aimed and isinstance(use.effect, Destroy)):
            for place, actor in enumerate(use.actors.tolist()):
                claims[use.behavior, actor].append((use, place))
    claimants = [claimant for claimant in claims if claimant not in refusals]
    for turn in tick.in_turn(np.array([actor for _behavior, actor in claimants], np.int64)).tolist() if claims else ():
        before: list[tuple[int, int, complex]] = []
        # Moves go last, since one that has been made is not taken back.
        for use, place in sorted(claims[claimants[turn]], key=lambda claim: isinstance(claim[0].effect, MoveEffect)):
            refusal = _CLAIMS[type(use.effect)](tick, use, place, before)
            # Of many things moved at once, each goes or stays by itself.
            if refusal and not (isinstance(use.effect, MoveEffect) and use.effect.recipients != "one"):
                for field, subject, value in reversed(before):
                    tick.world.values[field, subject] = value
                refusals[claimants[turn]] = refusal
                break
        else:
            _confirm(tick, claims[claimants[turn]])
    for (_behavior, actor), refusal in refusals.items():
        _teach(tick, actor, refusal)
    return refusals


def _confirm(tick: Tick, granted: list[tuple[Use, int]]) -> None:
    for use, place in granted:
        if isinstance(use.effect, Destroy) and tick.world.is_entity[use.recipients[place]]:
            tick.doomed[int(use.recipients[place])] = int(use.actors[place])
        elif isinstance(use.effect, Reserve) and use.behavior != NONE:
            find_out(tick.knowing, use.actors[[place]], use.recipients[[place]], [c.RESERVED_BY])


def _teach(tick: Tick, actor: int, refusal: Refusal) -> None:
    actors, subjects = np.array([actor]), np.array([refusal.subject])
    if refusal.reason == "not_there":
        mark_missing(tick.knowing, tick.state.beliefs.contacts.find(actors, subjects))
    elif refusal.reason != "refused":
        find_out(tick.knowing, actors, subjects, [refusal.field])


def _write(tick: Tick, field: int, subject: int, value: float, before: list[tuple[int, int, complex]]) -> None:
    before.append((field, subject, tick.world.values[field, subject]))
    tick.world.values[field, subject] = value


def _transfer(tick: Tick, use: Use, place: int, before: list[tuple[int, int, complex]]) -> Refusal | None:
    """Moves no more than the receiver has room for, so that nothing is lost."""
    effect, world, codebook = use.effect, tick.world, tick.setup.codebook
    assert isinstance(effect, Transfer)
    taken_from, added_to = codebook.field_index[effect.property], codebook.field_index[effect.into or effect.property]
    named = np.array([int(use.operands["source"][place]), use.recipients[place]])
    giver, receiver = int(world.owners(taken_from, named[:1])[0]), int(world.owners(added_to, named[1:])[0])
    if NONE in (giver, receiver):
        return Refusal("not_there", int(named[0 if giver == NONE else 1]), taken_from)
    unbounded = (-math.inf, math.inf)
    available = world.values[taken_from, giver].real - codebook.bounds.get(taken_from, unbounded)[0]
    wanted = max(0.0, float(use.operands["amount"][place]))
    if (available <= _SLACK < wanted) if effect.partial else (available < wanted - _SLACK):
        return Refusal("not_enough", giver, taken_from)
    room = codebook.bounds.get(added_to, unbounded)[1] - world.values[added_to, receiver].real
    amount = min(wanted, available, room)
    _write(tick, taken_from, giver, world.values[taken_from, giver].real - amount, before)
    _write(tick, added_to, receiver, world.values[added_to, receiver].real + amount, before)
    return None


def _reserve(tick: Tick, use: Use, place: int, before: list[tuple[int, int, complex]]) -> Refusal | None:
    world, mind, actor, thing = tick.world, tick.mind, int(use.actors[place]), int(use.recipients[place])
    assert isinstance(use.effect, Reserve)
    if not world.exists[thing]:
        return Refusal("not_there", thing, c.RESERVED_BY)
    if world.values[c.RESERVED_BY, thing] not in (NONE, actor):
        return Refusal("reserved", thing, c.RESERVED_BY)
    _write(tick, c.RESERVED_BY, thing, actor, before)
    # A child reserves on behalf of its outermost goal. A tandem has no end, so it keeps what it reserves.
    holder = (
        use.behavior if use.behavior != NONE and mind.running[use.behavior, actor] and not use.effect.keep else NONE
    )
    while holder != NONE and mind.parent[holder, actor] != NONE:
        holder = int(mind.parent[holder, actor])
    world.reserved_for[thing] = holder
    return None


def _destroy(tick: Tick, use: Use, place: int, _before: list[tuple[int, int, complex]]) -> Refusal | None:
    thing = int(use.recipients[place])
    return (
        Refusal("not_there", thing, c.POSITION)
        if tick.doomed.get(thing, use.actors[place]) != use.actors[place]
        else None
    )


def _move(tick: Tick, use: Use, place: int, _before: list[tuple[int, int, complex]]) -> Refusal | None:
    assert isinstance(use.effect, MoveEffect)
    actor, thing, goal = int(use.actors[place]), int(use.recipients[place]), use.operands["destination"][place]
    amount = float(use.operands["amount"][place]) if "amount" in use.operands else math.nan
    move = one_move(use.effect.way, actor, thing, complex(goal) if np.iscomplexobj(goal) else int(goal), amount)
    message = attempt(tick, move, actor if use.behavior != NONE or use.effect.way == "actor" else NONE)
    return None if message is None else Refusal("refused", thing, c.CONTAINER, message)


_CLAIMS: dict[type, Callable[..., Refusal | None]] = {
    Transfer: _transfer,
    Reserve: _reserve,
    Destroy: _destroy,
    MoveEffect: _move,
}
