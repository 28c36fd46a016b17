"""Applying effects. A batch computes every operand first, so that all its effects see the same state."""

import math
from collections.abc import Callable, Iterable
from itertools import groupby

from . import actor_entities
from .actor_claims import Denial, release, settle_claims
from .actor_deeds import Deed, deed_of, field_named
from .actor_learning import find_out, mark_gone, radio
from .actor_state import Stage
from .effects import evaluate
from .hooks import Line
from .memory import know_self
from .names import CLOSED, CYCLES, DOMAINS, FACTION, FOREVER, NONE, RESERVED_BY, STANCES
from .parts import Behavior, EffectPlan
from .state import Subject

_INDIVISIBLE = ("spawn", "noise", "flare", "radio", "move", "chat", "ask")
_LAST_ONE_WINS = ("set", "change_faction")
_WORST_FIRST = ("enemy", "neutral", "ally")


class Batch:
    """Effects that happen at the same moment: `add` evaluates them, and `apply` then carries them all out."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.deeds: list[Deed] = []

    def add(
        self,
        plans: Iterable[EffectPlan],
        when: str,
        actor: Subject,
        behavior: Behavior,
        target: int,
        ticks: int = 1,
        share: float = 1.0,
    ) -> None:
        """Those that are due at a moment. An amount each second is for so many ticks, times a share of them."""
        stage = self._stage
        for plan in plans:
            if plan.when != when:
                continue
            scale = self._scale(plan, ticks, share) if when == "each_second" else 1.0
            if scale is None:
                continue
            for effect in evaluate(stage.state, plan, actor, target):
                if plan.kind in ("add", "transfer"):
                    effect = effect._replace(operands={**effect.operands, "amount": effect.operands["amount"] * scale})
                self.deeds.append(deed_of(stage, effect, behavior, target))

    def _scale(self, plan: EffectPlan, ticks: int, share: float) -> float | None:
        """What cannot be divided, or has a chance, waits for a whole second of the clock. Until then this is None."""
        state = self._stage.state
        seconds = ticks * state.tick_length
        if plan.chance is None and plan.kind not in _INDIVISIBLE:
            return seconds * share
        now = state.since(0) + 1e-9
        return math.floor(now) - math.floor(now - seconds) or None

    def apply(self) -> list[Denial]:
        """A refused claim cancels the actor's other effects of the same behavior."""
        stage = self._stage
        if not self.deeds:
            return []
        deeds = sorted(self.deeds, key=self._order)
        denials = settle_claims(stage, deeds)
        granted = [deed for deed in deeds if (deed.actor, deed.behavior) not in denials]
        # The hook `move` may have discarded some.
        granted = [deed for deed in granted if stage.is_known(deed.actor) and stage.is_known(deed.recipient)]
        for _effect, same in groupby(granted, lambda deed: (deed.rank, deed.actor)):
            _apply_to_all(stage, list(same))
        stage.settle()
        return list(denials.values())

    def _order(self, deed: Deed) -> tuple[int, float]:
        return deed.rank, self._stage.roll("turn", deed.actor) if deed.kind in _LAST_ONE_WINS else deed.actor.index


def _apply_to_all(stage: Stage, deeds: list[Deed]) -> None:
    """One actor's effect, with a deed for each recipient."""
    first = deeds[0]
    if first.kind == "radio":
        radio(stage, first.actor, {deed.recipient.id for deed in deeds}, first.settings)
    elif first.kind == "group":
        _group(stage, [deed for deed in deeds if stage.is_entity(deed.recipient)])
    elif first.kind in _APPLIERS:
        for deed in deeds:
            _APPLIERS[deed.kind](stage, deed)


def _set(stage: Stage, deed: Deed) -> None:
    field = field_named(stage, deed)
    if holder := stage.holder(field, deed.recipient):
        stage.write(holder, field, stage.state.encode(stage.config.names.fields[field].type, deed.operands["value"]))


def _add(stage: Stage, deed: Deed) -> None:
    field = field_named(stage, deed)
    if holder := stage.holder(field, deed.recipient):
        stage.write(holder, field, holder.values[field] + deed.operands["amount"])


def _destroy(stage: Stage, deed: Deed) -> None:
    if stage.is_entity(deed.recipient):
        stage.doomed[deed.recipient] = deed.actor
        if deed.is_for_one:
            mark_gone(stage, deed.actor, deed.recipient)


def _change_faction(stage: Stage, deed: Deed) -> None:
    entity = deed.recipient
    if not stage.is_entity(entity) or entity.expires != FOREVER:
        return
    former = entity.faction
    stage.runtime.change_faction(entity.id, deed.operands["faction"])
    know_self(stage.state, entity)
    if deed.is_for_one:
        find_out(stage, deed.actor, entity, FACTION)
    if entity.faction != former:
        stage.news.add(entity, stage.hooks.changed, entity.id, "faction")


def _release(stage: Stage, deed: Deed) -> None:
    thing = deed.recipient
    if stage.is_entity(thing) and (deed.behavior is None or thing.values[RESERVED_BY] == deed.actor.index):
        release(stage, thing, knowingly=deed.behavior is not None)


def _give_key(stage: Stage, deed: Deed) -> None:
    cycle = None
    if deed.behavior and deed.recipient is deed.actor:
        cycle = CYCLES[deed.actor.doing(deed.behavior.index).cycle]
    if deed.recipient.exists:
        stage.runtime.give_key(deed.recipient.id, deed.settings["key"], cycle)


def _take_key(stage: Stage, deed: Deed) -> None:
    stage.runtime.take_key(deed.recipient.id, deed.settings["key"])


def _open_or_close(stage: Stage, deed: Deed) -> None:
    if DOMAINS[deed.recipient.domain] in ("open_container", "closed_container"):
        stage.write(deed.recipient, CLOSED, float(deed.settings["closed"]))
        if deed.is_for_one:
            find_out(stage, deed.actor, deed.recipient, CLOSED)


def _forget(stage: Stage, deed: Deed) -> None:
    if deed.recipient is not deed.actor and deed.actor.thinks_with != NONE:
        stage.runtime.forget(stage.state.subjects[deed.actor.thinks_with].id, deed.recipient.id)


def _learn(stage: Stage, deed: Deed) -> None:
    find_out(stage, deed.actor, deed.recipient, field_named(stage, deed))


def _is_bound(stage: Stage, faction: int) -> bool:
    return stage.peaceful_until.get(faction, 0) > stage.state.tick


def _change_stance(stage: Stage, deed: Deed) -> None:
    names = stage.config.names.of["faction"]
    holder = deed.recipient.faction
    other = int(stage.state.encode("faction", deed.operands["toward"]))
    if NONE in (holder, other) or holder == other:
        return
    stance = deed.settings["stance"]
    pairs = [(holder, other), (other, holder)] if deed.settings["mutual"] else [(holder, other)]
    # One that may not worsen its own stance cannot declare a change that worsens the other side's either.
    declarer = other if deed.actor.faction == other else holder
    may_worsen = not (deed.settings["mutual"] and _is_bound(stage, declarer))
    for side, toward in pairs:
        gain = _WORST_FIRST.index(stance) - _WORST_FIRST.index(STANCES[int(stage.state.stances[side, toward])])
        if gain > 0 or (gain < 0 and may_worsen and not _is_bound(stage, side)):
            stage.runtime.set_stance(names[side], names[toward], stance)


def _keep_the_peace(stage: Stage, deed: Deed) -> None:
    faction = deed.recipient.faction
    if faction != NONE:
        until = stage.state.tick + stage.state.ticks(deed.operands["duration"])
        stage.peaceful_until[faction] = max(until, stage.peaceful_until.get(faction, 0))


def _ask(stage: Stage, deed: Deed) -> None:
    names = stage.config.names.of["faction"]
    if NONE not in (deed.actor.faction, deed.recipient.faction):
        stage.runtime.ask(deed.settings["request"], names[deed.actor.faction], names[deed.recipient.faction])


def _chat(stage: Stage, deed: Deed) -> None:
    text = deed.operands.get("text", deed.settings["text"].replace("{recipient}", deed.recipient.name))
    to = deed.settings["to"]
    line = Line(deed.actor.id, text, to, deed.recipient.id if to == "recipient" else None)
    stage.news.add(deed.actor, stage.hooks.say, line)


def _group(stage: Stage, deeds: list[Deed]) -> None:
    """Those that a chain of short links joins share a number, from 1 for the largest group."""
    within = max([0.0, *(deed.operands["within"] for deed in deeds)])
    left = {deed.recipient: complex(*deed.operands["place"]) for deed in deeds}
    groups = []
    while left:
        first = next(iter(left))
        members = [(first, left.pop(first))]
        for _member, point in members:
            near = [each for each, place in left.items() if abs(place - point) <= within]
            members.extend((each, left.pop(each)) for each in near)
        groups.append(members)
    for number, members in enumerate(sorted(groups, key=len, reverse=True), 1):
        middle = sum(point for _member, point in members) / len(members)
        for member, _point in members:
            stage.write(member, field_named(stage, deeds[0]), float(number))
            if deeds[0].settings.get("center"):
                stage.write(member, field_named(stage, deeds[0], "center"), middle)


_APPLIERS: dict[str, Callable[[Stage, Deed], None]] = {
    "set": _set,
    "add": _add,
    "spawn": actor_entities.spawn,
    "noise": actor_entities.signal,
    "flare": actor_entities.signal,
    "destroy": _destroy,
    "change_faction": _change_faction,
    "release": _release,
    "give_key": _give_key,
    "take_key": _take_key,
    "open_or_close": _open_or_close,
    "forget": _forget,
    "learn": _learn,
    "stance": _change_stance,
    "keep_the_peace": _keep_the_peace,
    "ask": _ask,
    "chat": _chat,
}
"""A transfer, a reservation and a move are carried out as they are granted."""
