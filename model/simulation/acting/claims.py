"""The world's say on effects: a recipient may be gone, and what agents contend for goes to one of them."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from model.arrays import NONE
from model.decision.formulas import EffectApplication
from model.decision.moves import Move
from model.knowledge.learning import find_out, mark_missing
from model.schema import effects as e
from model.simulation.acting.changing import ClaimedChange, claimed_change, note_claims
from model.simulation.acting.moving import MoveRefusal, attempt, one_move
from model.simulation.acting.zones import barred_from_landing
from model.simulation.tick import Tick
from model.world import codebook as c

_SLACK = 1e-9
_NO_MOVE, _ONE_MOVE, _ONE_OF_MANY_MOVES = range(3)


@dataclass(frozen=True)
class ClaimRefusal:
    """Why a claim was refused, and the field of a subject that the actor finds out by it."""

    reason: str
    subject: int
    field: int
    message: str = ""
    move: MoveRefusal | None = None


@dataclass
class _Transaction:
    """The claims of one behavior of one actor while they are being granted."""

    overwritten: list[tuple[int, int, complex]] = field(default_factory=list)
    changes: list[ClaimedChange] = field(default_factory=list)
    on_success: list[Callable[[], object]] = field(default_factory=list)


def _is_aimed(application: EffectApplication) -> bool:
    return (
        application.behavior != NONE
        and application.effect.recipients == "one"
        and application.effect.when != "interruption"
    )


def _is_claim(application: EffectApplication) -> bool:
    if isinstance(application.effect, e.Spawn):
        return application.effect.paid
    return isinstance(application.effect, e.Transfer | e.Reserve | e.MoveEffect) or (
        _is_aimed(application) and isinstance(application.effect, e.Destroy)
    )


def settle_claims(tick: Tick, applications: list[EffectApplication]) -> dict[tuple[int, int], ClaimRefusal]:
    """Serves each actor in turn, granting all the claims of one behavior or none. Refusals are keyed by both."""
    claims: dict[tuple[int, int], list[tuple[EffectApplication, int]]] = defaultdict(list)
    refusals = {}
    tick.restacked.clear()
    for application in applications:
        if _is_aimed(application) and isinstance(
            application.effect, e.SetProperty | e.AddToProperty | e.Destroy | e.ChangeFaction | e.GiveKey | e.TakeKey
        ):
            absent = ~tick.world.exists[application.recipients]
            for actor, recipient in zip(
                application.actors[absent].tolist(), application.recipients[absent].tolist(), strict=True
            ):
                refusals[application.behavior, actor] = ClaimRefusal("not_there", recipient, c.POSITION)
        if _is_claim(application):
            for place, actor in enumerate(application.actors.tolist()):
                claims[application.behavior, actor].append((application, place))
    claimants = [claimant for claimant in claims if claimant not in refusals]
    if claims:
        granted: list[ClaimedChange] = []
        for turn in tick.in_turn(np.array([actor for _behavior, actor in claimants], np.int64)).tolist():
            if refusal := _grant(tick, claims[claimants[turn]], granted):
                refusals[claimants[turn]] = refusal
        note_claims(tick, granted)
    for (_behavior, actor), refusal in refusals.items():
        _teach(tick, actor, refusal)
    return refusals


def _moves(claim: tuple[EffectApplication, int]) -> int:
    effect = claim[0].effect
    if not isinstance(effect, e.MoveEffect):
        return _NO_MOVE
    return _ONE_MOVE if effect.recipients == "one" else _ONE_OF_MANY_MOVES


def _grant(
    tick: Tick, claims: list[tuple[EffectApplication, int]], granted: list[ClaimedChange]
) -> ClaimRefusal | None:
    # Moves go last, since only a copy of the whole state can take one back.
    transaction = _Transaction()
    claims = sorted(claims, key=_moves)
    go_back = tick.save_point() if [*map(_moves, claims)].count(_ONE_MOVE) > 1 else None
    for application, place in claims:
        refusal = _CLAIMS[type(application.effect)](tick, application, place, transaction)
        # Of many things that are moved at once, each goes or stays by itself.
        is_fatal = refusal is not None and _moves((application, place)) != _ONE_OF_MANY_MOVES
        if is_fatal:
            for column, subject, value in reversed(transaction.overwritten):
                tick.world.values[column, subject] = value
            if go_back:
                go_back()
        if refusal and refusal.move:
            refusal.move.announce(tick)
        if is_fatal:
            return refusal
    granted += transaction.changes
    for follow_up in transaction.on_success:
        follow_up()
    return None


def _teach(tick: Tick, actor: int, refusal: ClaimRefusal) -> None:
    actors = np.array([actor])
    subjects = np.array([refusal.subject])
    if refusal.reason == "not_there":
        mark_missing(tick.knowledge, tick.state.beliefs.contacts.find(actors, subjects))
    elif refusal.reason != "refused":
        find_out(tick.knowledge, actors, subjects, [refusal.field])


def _write(tick: Tick, column: int, subject: int, value: float, transaction: _Transaction) -> None:
    transaction.overwritten.append((column, subject, tick.world.values[column, subject]))
    tick.world.values[column, subject] = value


def _bounds(tick: Tick, column: int) -> tuple[float, float]:
    return tick.setup.codebook.bounds.get(column, (-math.inf, math.inf))


def _transfer(tick: Tick, application: EffectApplication, place: int, transaction: _Transaction) -> ClaimRefusal | None:
    """Moves no more than the receiver has room for, so that nothing is lost."""
    effect = application.effect
    world = tick.world
    codebook = tick.setup.codebook
    assert isinstance(effect, e.Transfer)
    taken_from = codebook.field_index[effect.property]
    added_to = codebook.field_index[effect.into or effect.property]
    named = np.array([int(application.operands["source"][place]), application.recipients[place]])
    giver = int(world.owners(taken_from, named[:1], named[1:])[0])
    receiver = int(world.owners(added_to, named[1:])[0])
    if NONE in (giver, receiver):
        return ClaimRefusal("not_there", int(named[0 if giver == NONE else 1]), taken_from)
    available = world.values[taken_from, giver].real - _bounds(tick, taken_from)[0]
    wanted = max(0.0, float(application.operands["amount"][place]))
    is_short = available <= _SLACK < wanted if effect.partial else available < wanted - _SLACK
    if is_short:
        return ClaimRefusal("not_enough", giver, taken_from)
    amount = float(min(wanted, available, _bounds(tick, added_to)[1] - world.values[added_to, receiver].real))
    for column, holder, gain in ((taken_from, giver, -amount), (added_to, receiver, amount)):
        value = world.values[column, holder].real + gain
        if (taken_from, giver) != (added_to, receiver):
            transaction.changes.append(claimed_change(tick, application, place, column, holder, value))
        _write(tick, column, holder, value, transaction)
    if amount > 0 and giver != receiver and world.is_faction(np.array([giver, receiver])).all():
        transaction.on_success.append(partial(_note_tribute, tick, giver, receiver, effect.property, amount))
    return None


def _note_tribute(tick: Tick, giver: int, receiver: int, stock: str, amount: float) -> None:
    tick.world.diplomacy.tribute[receiver, tick.setup.codebook.sides[giver]] += amount
    tick.journal.add("tribute", giver, receiver=tick.journal.id_of(receiver), stock=stock, amount=amount)


def _pay(tick: Tick, application: EffectApplication, place: int, transaction: _Transaction) -> ClaimRefusal | None:
    assert isinstance(application.effect, e.Spawn)
    actor = int(application.actors[place])
    world = tick.world
    payer = int(world.faction[actor])
    if np.count_nonzero(world.is_entity & world.in_runs_of(actor)) >= tick.setup.project.entity_limit:
        return ClaimRefusal("refused", actor, c.POSITION, "There is no room for more entities.")
    for stock, cost in tick.setup.project.cost_of(application.effect.type).items():
        column = tick.setup.codebook.field_index[stock]
        left = world.values[column, payer].real - cost if payer != NONE else -cost
        if cost and left < max(0.0, _bounds(tick, column)[0]) - _SLACK:
            return ClaimRefusal("not_enough", actor, column)
        if cost:
            transaction.changes.append(claimed_change(tick, application, place, column, payer, left))
            _write(tick, column, payer, left, transaction)
    return None


def _reserve(tick: Tick, application: EffectApplication, place: int, transaction: _Transaction) -> ClaimRefusal | None:
    world = tick.world
    mind = tick.mind
    actor = int(application.actors[place])
    thing = int(application.recipients[place])
    assert isinstance(application.effect, e.Reserve)
    if not world.exists[thing]:
        return ClaimRefusal("not_there", thing, c.RESERVED_BY)
    if world.values[c.RESERVED_BY, thing] not in (NONE, actor):
        return ClaimRefusal("reserved", thing, c.RESERVED_BY)
    _write(tick, c.RESERVED_BY, thing, actor, transaction)
    # A child reserves on behalf of its outermost goal. A tandem has no end, so it keeps what it reserves.
    holder = NONE
    if application.behavior != NONE and mind.running[application.behavior, actor] and not application.effect.keep:
        holder = application.behavior
    while holder != NONE and mind.parent[holder, actor] != NONE:
        holder = int(mind.parent[holder, actor])

    def confirm() -> None:
        world.reserved_for[thing] = holder
        if application.behavior != NONE:
            find_out(tick.knowledge, np.array([actor]), np.array([thing]), [c.RESERVED_BY])

    transaction.on_success.append(confirm)
    return None


def _destroy(tick: Tick, application: EffectApplication, place: int, transaction: _Transaction) -> ClaimRefusal | None:
    actor = int(application.actors[place])
    thing = int(application.recipients[place])
    if tick.doomed.get(thing, actor) != actor or not tick.world.exists[thing] or thing in tick.restacked:
        return ClaimRefusal("not_there", thing, c.POSITION)
    if tick.world.is_entity[thing]:
        transaction.on_success.append(partial(tick.doomed.update, {thing: actor}))
    return None


def _barred_by_zone(tick: Tick, move: Move) -> MoveRefusal | None:
    barred = barred_from_landing(tick, move).items()
    return next((MoveRefusal(move, agent, test, frame) for agent, (_zone, test, frame) in barred), None)


def _move(tick: Tick, application: EffectApplication, place: int, _transaction: _Transaction) -> ClaimRefusal | None:
    assert isinstance(application.effect, e.MoveEffect)
    actor = int(application.actors[place])
    thing = int(application.recipients[place])
    goal = application.operands["destination"][place]
    amount = float(application.operands["amount"][place]) if "amount" in application.operands else math.nan
    spot = complex(application.operands["spot"][place]) if "spot" in application.operands else c.UNKNOWN
    destination = complex(goal) if np.iscomplexobj(goal) else int(goal)
    move = one_move(application.effect.way, actor, thing, destination, amount, spot)
    refused = _barred_by_zone(tick, move) or attempt(
        tick, move, actor if application.behavior != NONE or application.effect.way == "actor" else NONE
    )
    return ClaimRefusal("refused", thing, c.CONTAINER, refused.test.message, refused) if refused else None


_CLAIMS: dict[type, Callable[..., ClaimRefusal | None]] = {
    e.Transfer: _transfer,
    e.Spawn: _pay,
    e.Reserve: _reserve,
    e.Destroy: _destroy,
    e.MoveEffect: _move,
}
