"""Applying effects. A batch computes every operand first, so that all its effects see the same state."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from model.arrays import NONE, Array, as_index, groups, to_ticks
from model.decision.formulas import EffectApplication, Prepared, evaluate
from model.decision.playbook import FIXED, UPDATE
from model.formula import tree as t
from model.knowledge import sharing
from model.knowledge.forgetting import forget_rows
from model.knowledge.learning import find_out, mark_gone
from model.schema import effects as e
from model.schema.constraints import CLOSED_CONTAINER, OPEN_CONTAINER
from model.simulation.acting import changing, diplomacy
from model.simulation.acting.capture import change_faction
from model.simulation.acting.claims import ClaimRefusal, settle_claims
from model.simulation.acting.lifecycle import has_room_for, release, spawn
from model.simulation.tick import Tick
from model.world import codebook as c
from model.world.changes import Blow
from model.world.grouping import group_by_place

EffectT = TypeVar("EffectT", bound=e.BaseEffect)
_INDIVISIBLE = (e.Spawn, e.Signal, e.Radio, e.MoveEffect, e.Chat, e.Ask)
_APPLIERS: dict[type, Callable[[Tick, Any, EffectApplication], None]] = {
    e.ChangeFaction: change_faction,
    e.ChangeStance: diplomacy.change_stance,
    e.KeepThePeace: diplomacy.keep_the_peace,
    e.Ask: diplomacy.ask,
    e.Chat: diplomacy.chat,
}


class EffectBatch:
    """Effects that happen at the same moment: `add` evaluates them, and `apply` then carries them all out.

    `add` takes actors and their targets as slots, each of shape (actors,).
    """

    def __init__(self, tick: Tick) -> None:
        self._tick = tick
        self.applications: list[EffectApplication] = []
        self._misses: list[EffectApplication] = []

    def add(
        self,
        effects: Sequence[Prepared[e.Effect]],
        actors: Array,
        targets: Array,
        behavior: int = NONE,
        seconds: Array | float | None = None,
        on_beliefs: bool = False,
        shares: Array | float = 1.0,
    ) -> None:
        """Effects of behaviors and plans read their actor's beliefs; those on everyone, and the rest, the truth.

        An amount each second is for the `seconds` that have passed, a tick by default, times the actor's share of them.
        """
        if not effects or not len(actors):
            return
        decisions = self._tick.decisions
        targets = targets.astype(np.int64)
        elapsed = np.zeros(len(self._tick.world))
        elapsed[actors] = self._tick.setup.tick_length if seconds is None else seconds
        counted = elapsed.copy()
        counted[actors] *= shares
        is_impersonal = behavior == NONE and not on_beliefs
        views = [(decisions.truth, np.arange(len(actors)))] if is_impersonal else self._tick.views_of(actors)
        for view, members in views:
            own_frame = decisions.frame(view, actors[members], targets[members])
            for effect in effects:
                frame = own_frame
                if effect.part.recipients == "everyone":
                    frame = decisions.frame(decisions.truth, actors[members], targets[members])
                application = evaluate(effect, frame, behavior)
                if application.misses and behavior != NONE:
                    self._note_misses(application.misses, elapsed)
                if effect.part.when == "each_second" and behavior != NONE:
                    application = self._at_its_rate(
                        application, elapsed[application.actors], counted[application.actors]
                    )
                if application.skipped is not None and behavior == NONE:
                    source = "A phase or request" if on_beliefs else "A rule or timed event"
                    message = f"{source} skipped '{effect.part.label()}', because a value in it is unknown."
                    self._tick.journal.warn_once(message, application.skipped, message, is_personal=False)
                self.applications += _with_own_numbers(self._tick, effect, application)

    def _whole_seconds(self, seconds: Array) -> Array:
        """How many whole seconds of the clock fell within the last so many."""
        now = self._tick.decisions.truth.time + 1e-9
        return np.asarray(np.floor(now) - np.floor(now - seconds))

    def _at_its_rate(self, application: EffectApplication, seconds: Array, counted: Array) -> EffectApplication:
        """An amount each second is scaled by the time that passed. What cannot be divided waits for a whole second.

        So does what has a chance, or shorter ticks would give it more tries.
        """
        has_chance = application.misses is not None
        if isinstance(application.effect, e.AddToProperty | e.Transfer):
            amounts = application.operands["amount"] * (self._whole_seconds(seconds) if has_chance else counted)
            application = replace(application, operands={**application.operands, "amount": amounts})
        if has_chance or isinstance(application.effect, _INDIVISIBLE):
            return application.only(self._whole_seconds(seconds) > 0)
        return application

    def _note_misses(self, misses: EffectApplication, elapsed: Array) -> None:
        if misses.effect.when == "each_second":
            misses = misses.only(self._whole_seconds(elapsed[misses.actors]) > 0)
        self._misses.append(misses)

    def _tell_misses(self, refusals: Container[tuple[int, int]]) -> None:
        """A shot that was refused for want of a bullet did not miss."""
        tick = self._tick
        for misses in self._misses:
            columns = (misses.actors.tolist(), misses.recipients.tolist(), misses.operands["chance"].real.tolist())
            for actor, recipient, chance in zip(*columns, strict=True):
                if (misses.behavior, actor) not in refusals:
                    tick.journal.add(
                        "unlucky",
                        actor,
                        subject=tick.world.ids[recipient],
                        behavior=tick.setup.project.behaviors[misses.behavior].id,
                        effect=misses.effect.kind,
                        chance=max(chance, 0.0),
                    )

    def apply(self) -> dict[tuple[int, int], ClaimRefusal]:
        """A refused claim cancels the actor's other effects of the same behavior. Returns the refusals."""
        tick = self._tick
        applications = [application for application in self.applications if len(application.actors)]
        refusals = settle_claims(tick, applications) if applications else {}
        self._tell_misses(refusals)
        if not applications:
            return {}
        actors = np.concatenate([application.actors for application in applications])
        if refusals:
            applications = [
                application.only(
                    np.array([(application.behavior, actor) not in refusals for actor in application.actors.tolist()])
                )
                for application in applications
            ]
        for application in applications:
            if type(application.effect) in _APPLIERS and len(application.actors):
                _APPLIERS[type(application.effect)](tick, application.effect, application)
        # Only now, so that a blow and a heal in one tick add up whatever their order.
        writing = [
            application.effect
            for application in applications
            if isinstance(application.effect, e.AddToProperty | e.SetProperty | e.Transfer)
        ]
        for name in {name for effect in writing for name in (effect.property, getattr(effect, "into", None)) if name}:
            field = tick.setup.codebook.field_index[name]
            if tick.setup.codebook.field_types[field] == t.NUMBER:
                tick.world.hold_in_range(field)
        changing.settle_writes(tick)
        tick.refresh(actors)
        return refusals


def _with_own_numbers(
    tick: Tick, effect: Prepared[e.Effect], application: EffectApplication
) -> list[EffectApplication]:
    """An application for each version of an effect, where runs differ in a number such as a radio's range."""
    if len(effect.by_run.values) == 1:
        return [application]
    parts = effect.by_run.split(tick.world.runs, application.actors)
    return [
        replace(application, effect=part).only(np.arange(len(application.actors))[members]) for part, members in parts
    ]


def _applies(*kinds: type[EffectT]) -> Callable[[Callable[[Tick, EffectT, EffectApplication], None]], None]:
    return lambda applier: _APPLIERS.update(dict.fromkeys(kinds, applier))


def _holders(tick: Tick, property_id: str, application: EffectApplication) -> tuple[int, EffectApplication]:
    """The field, and the application with whoever holds that field as its recipients."""
    field = tick.setup.codebook.field_index[property_id]
    owners = tick.world.owners(field, application.recipients)
    return field, replace(application, recipients=owners).only(owners != NONE)


@_applies(e.SetProperty)
def _set(tick: Tick, effect: e.SetProperty, application: EffectApplication) -> None:
    field, application = _holders(tick, effect.property, application)
    order = tick.in_turn(application.actors)
    changing.note_set(tick, application.only(order), field)
    tick.world.values[field, application.recipients[order]] = application.operands["value"][order]


@_applies(e.AddToProperty)
def _add(tick: Tick, effect: e.AddToProperty, application: EffectApplication) -> None:
    field, application = _holders(tick, effect.property, application)
    changing.note_added(tick, application, field)
    np.add.at(tick.world.values[field], application.recipients, application.operands["amount"])


@_applies(e.Destroy)
def _destroy(tick: Tick, effect: e.Destroy, application: EffectApplication) -> None:
    application = application.only(tick.world.is_entity[application.recipients])
    tick.doomed.update(zip(application.recipients.tolist(), application.actors.tolist(), strict=True))
    if application.behavior != NONE:
        behavior = tick.setup.project.behaviors[application.behavior].id
        for victim, actor in zip(application.recipients.tolist(), application.actors.tolist(), strict=True):
            if victim != actor:
                tick.blows[victim] = Blow(tick.world.ids[actor], behavior)
    if effect.recipients == "one" and application.behavior != NONE:
        rows = tick.state.beliefs.contacts.find(application.actors, application.recipients)
        mark_gone(tick.knowledge, rows[(rows != NONE) & (application.actors != application.recipients)])


@_applies(e.Release)
def _release(tick: Tick, _effect: e.Release, application: EffectApplication) -> None:
    is_holder = tick.world.values[c.RESERVED_BY, application.recipients] == application.actors
    release(
        tick, application.recipients[is_holder | (application.behavior == NONE)], knowingly=application.behavior != NONE
    )


@_applies(e.GiveKey)
def _give_key(tick: Tick, effect: e.GiveKey, application: EffectApplication) -> None:
    mind = tick.mind
    key = tick.setup.codebook.code(t.KEY, effect.key)
    is_own = (application.recipients == application.actors) & (application.behavior != NONE)
    cycles = np.full(len(is_own), UPDATE)
    if is_own.any():
        cycles = np.where(is_own, mind.cycle[application.behavior, application.actors], UPDATE)
    is_news = ~is_own & ~mind.holds(key, application.recipients, tick.next_decision)
    is_news |= (cycles == FIXED) & ~mind.holds(key, application.recipients, tick.number)
    mind.awake[application.recipients[is_news]] = True
    for cycle, members in groups(cycles):
        recipients = application.recipients[members]
        mind.give_key(
            tick.setup.playbook, key, recipients, tick.number, tick.next_decision, mind.key_through_run[cycle]
        )
        if tick.observer:
            tick.observer.key_given(key, recipients, cycle)


@_applies(e.TakeKey)
def _take_key(tick: Tick, effect: e.TakeKey, application: EffectApplication) -> None:
    key = tick.setup.codebook.code(t.KEY, effect.key)
    tick.mind.take_key(key, application.recipients)
    if tick.observer:
        tick.observer.key_taken(key, application.recipients)


@_applies(e.Spawn)
def _spawn(tick: Tick, effect: e.Spawn, application: EffectApplication) -> None:
    for side, members in groups(tick.setup.codebook.sides[as_index(application.operands["faction"])]):
        faction_id = tick.setup.codebook.decode(c.FACTION, side, ())
        spawn(
            tick,
            application.actors[members],
            application.operands["place"][members],
            effect.type,
            effect.archetype,
            faction_id,
            starts=effect.starts if effect.archetype else "on_map",
        )


@_applies(e.MakeNoise, e.LightFlare)
def _signal(tick: Tick, effect: e.Signal, application: EffectApplication) -> None:
    application = application.only(has_room_for(tick, application.actors))
    slots = spawn(
        tick, application.actors, application.operands["place"], effect.kind, None, None, announce=effect.kind
    )
    lasts = to_ticks(application.operands["duration"], tick.setup.tick_length)
    # A noise is heard only on the tick of its birth, so it is born when ears next listen.
    tick.world.born[slots] = tick.number + tick.has_sensed
    tick.world.expires[slots] = tick.world.born[slots] + np.maximum(lasts, 1)
    tick.world.carries[slots] = application.operands["carries"]


@_applies(e.OpenOrClose)
def _open_or_close(tick: Tick, effect: e.OpenOrClose, application: EffectApplication) -> None:
    actors = application.actors
    application = application.only(
        np.isin(tick.world.domain[application.recipients], (OPEN_CONTAINER, CLOSED_CONTAINER))
    )
    tick.world.values[c.CLOSED, application.recipients] = effect.closed
    tick.world.settle(actors)
    if application.behavior != NONE and effect.recipients == "one":
        find_out(tick.knowledge, application.actors, application.recipients, [c.CLOSED])


@_applies(e.Radio)
def _radio(tick: Tick, effect: e.Radio, application: EffectApplication) -> None:
    sharing.send(tick.knowledge, application.actors, application.recipients, effect)


@_applies(e.Forget)
def _forget(tick: Tick, _effect: e.Forget, application: EffectApplication) -> None:
    application = application.only(application.recipients != application.actors)
    rows = tick.state.beliefs.contacts.find(tick.knowledge.memory_owners()[application.actors], application.recipients)
    forget_rows(tick.knowledge, np.unique(rows[rows != NONE]))


@_applies(e.Learn)
def _learn(tick: Tick, effect: e.Learn, application: EffectApplication) -> None:
    find_out(
        tick.knowledge, application.actors, application.recipients, [tick.setup.codebook.field_index[effect.property]]
    )


@_applies(e.GroupByPlace)
def _group(tick: Tick, effect: e.GroupByPlace, application: EffectApplication) -> None:
    application = application.only(tick.world.is_entity[application.recipients])
    index = tick.setup.codebook.field_index
    for _actor, members in groups(application.actors):
        entities = application.recipients[members]
        points = application.operands["place"][members]
        numbers = group_by_place(points, max(0.0, float(application.operands["within"][members].max())))
        tick.world.values[index[effect.property], entities] = numbers
        if effect.center:
            totals = np.bincount(numbers, points.real) + 1j * np.bincount(numbers, points.imag)
            tick.world.values[index[effect.center], entities] = totals[numbers] / np.bincount(numbers)[numbers]
    tick.world.hold_in_range(index[effect.property], application.recipients)
