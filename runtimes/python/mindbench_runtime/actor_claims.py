"""The world's say on effects: a recipient may be gone, and what agents contend for goes to one of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from .actor_deeds import Deed, field_named, subject_operand
from .actor_learning import find_out, miss
from .actor_moves import Attempt
from .actor_state import Stage
from .names import NONE, RESERVED_BY
from .parts import Behavior
from .state import Subject

Claimant = tuple[Subject, Behavior | None]
_SLACK = 1e-9
_NEED_THEIR_RECIPIENT = ("set", "add", "destroy", "change_faction", "give_key", "take_key")


class Denial(NamedTuple):
    """Why a claim was refused, and the field of a subject that the actor finds out by it."""

    reason: str
    deed: Deed
    subject: Subject | None = None
    field: int = NONE


def settle_claims(stage: Stage, deeds: list[Deed]) -> dict[Claimant, Denial]:
    """Serves each actor in a seeded order, granting all the claims of one behavior or none."""
    claims: dict[Claimant, list[Deed]] = {}
    denials = {}
    for deed in deeds:
        claimant = (deed.actor, deed.behavior)
        if deed.is_aimed and deed.kind in _NEED_THEIR_RECIPIENT and not deed.recipient.exists:
            denials[claimant] = Denial("not_there", deed, deed.recipient)
        if _is_claim(deed):
            claims.setdefault(claimant, []).append(deed)
    for claimant in sorted(claims, key=lambda claimant: stage.roll("turn", claimant[0])):
        if claimant not in denials and (denial := _Transaction(stage).grant(claims[claimant])):
            denials[claimant] = denial
    for denial in denials.values():
        if denial.subject and denial.reason == "not_there":
            miss(stage, denial.deed.actor, denial.subject)
        elif denial.subject:
            find_out(stage, denial.deed.actor, denial.subject, denial.field)
    return denials


def _is_claim(deed: Deed) -> bool:
    if deed.kind == "spawn":
        return bool(deed.settings.get("paid", True))
    return deed.kind in ("transfer", "reserve", "move") or (deed.kind == "destroy" and deed.is_aimed)


def release(stage: Stage, thing: Subject, knowingly: bool = True) -> None:
    held_by = int(thing.values[RESERVED_BY])
    if held_by == NONE:
        return
    holder = stage.state.subjects[held_by]
    stage.write(thing, RESERVED_BY, float(NONE))
    _unlist(stage, holder, thing)
    if knowingly:
        find_out(stage, holder, thing, RESERVED_BY)


def _unlist(stage: Stage, holder: Subject, thing: Subject) -> None:
    """No behavior's end releases it any more."""
    for run in stage.role(holder).runs.values():
        if thing in run.reserved:
            run.reserved.remove(thing)


class _Transaction:
    """The claims of one behavior of one actor while they are being granted."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._overwritten: list[tuple[Subject, int, Any]] = []
        self._on_success: list[Callable[[], object]] = []

    def grant(self, deeds: list[Deed]) -> Denial | None:
        for deed in sorted(deeds, key=lambda deed: deed.kind == "move"):
            if denial := _CLAIMS[deed.kind](self, deed):
                for subject, field, cell in reversed(self._overwritten):
                    self._stage.write(subject, field, cell)
                return denial
        for follow_up in self._on_success:
            follow_up()
        return None

    def _write(self, subject: Subject, field: int, cell: float) -> None:
        self._overwritten.append((subject, field, subject.values[field]))
        self._stage.write(subject, field, cell)

    def transfer(self, deed: Deed) -> Denial | None:
        """Moves no more than the receiver has room for, so that nothing is lost."""
        stage = self._stage
        taken_from = field_named(stage, deed)
        added_to = field_named(stage, deed, "into")
        source = subject_operand(stage, deed, "source")
        giver = stage.holder(taken_from, source)
        receiver = stage.holder(added_to, deed.recipient)
        if giver is None or receiver is None:
            return Denial("not_there", deed, source if giver is None else deed.recipient)
        available = giver.values[taken_from] - stage.script.bounds(taken_from)[0]
        wanted = max(0.0, deed.operands["amount"])
        is_short = available <= _SLACK < wanted if deed.settings["partial"] else available < wanted - _SLACK
        if is_short:
            return Denial("not_enough", deed, giver, taken_from)
        amount = min(wanted, available, stage.script.bounds(added_to)[1] - receiver.values[added_to])
        self._write(giver, taken_from, giver.values[taken_from] - amount)
        self._write(receiver, added_to, receiver.values[added_to] + amount)
        factions = stage.state.factions
        if amount > 0 and giver is not receiver and giver.index in factions and receiver.index in factions:
            names = stage.config.names.of["faction"]
            tribute = partial(stage.runtime.add_tribute, names[giver.index], names[receiver.index], amount)
            self._on_success.append(tribute)
        return None

    def pay(self, deed: Deed) -> Denial | None:
        stage = self._stage
        for field, cost in stage.config.types[stage.config.code("type", deed.settings["type"])].cost.items():
            if not cost:
                continue
            payer = stage.holder(field, deed.actor)
            if payer is None or payer.values[field] - cost < max(0.0, stage.script.bounds(field)[0]) - _SLACK:
                return Denial("not_enough", deed, deed.actor, field)
            self._write(payer, field, payer.values[field] - cost)
        return None

    def reserve(self, deed: Deed) -> Denial | None:
        thing = deed.recipient
        if not thing.exists:
            return Denial("not_there", deed, thing)
        if thing.values[RESERVED_BY] not in (NONE, deed.actor.index):
            return Denial("reserved", deed, thing, RESERVED_BY)
        self._write(thing, RESERVED_BY, float(deed.actor.index))
        self._on_success.append(partial(self._confirm_reservation, deed))
        return None

    def _confirm_reservation(self, deed: Deed) -> None:
        """A child reserves on behalf of its outermost goal. A tandem has no end, so it keeps what it reserves."""
        stage = self._stage
        actor = deed.actor
        _unlist(stage, actor, deed.recipient)
        if deed.behavior is None:
            return
        find_out(stage, actor, deed.recipient, RESERVED_BY)
        outermost = deed.behavior.index
        if deed.settings["keep"] or not actor.doing(outermost).running:
            return
        while actor.doing(outermost).parent != NONE:
            outermost = actor.doing(outermost).parent
        if run := stage.run_of(actor, outermost):
            run.reserved.append(deed.recipient)

    def destroy(self, deed: Deed) -> Denial | None:
        stage = self._stage
        thing = deed.recipient
        if stage.doomed.get(thing, deed.actor) is not deed.actor or not thing.exists:
            return Denial("not_there", deed, thing)
        if stage.is_entity(thing):
            self._on_success.append(partial(stage.doomed.update, {thing: deed.actor}))
        return None

    def move(self, deed: Deed) -> Denial | None:
        """A game cannot take a move back, so all are judged before any is made."""
        attempt = Attempt(self._stage, deed)
        if deed.settings.get("recipients", "one") != "one":
            # Of many things that are moved at once, each goes or stays by itself.
            self._on_success.append(lambda: attempt.carry_out() if attempt.is_allowed() else None)
        elif attempt.is_allowed():
            self._on_success.append(attempt.carry_out)
        else:
            return Denial("refused", deed)
        return None


_CLAIMS: dict[str, Callable[[_Transaction, Deed], Denial | None]] = {
    "transfer": _Transaction.transfer,
    "spawn": _Transaction.pay,
    "reserve": _Transaction.reserve,
    "destroy": _Transaction.destroy,
    "move": _Transaction.move,
}
