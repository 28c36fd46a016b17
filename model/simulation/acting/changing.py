"""Noting what effects do to properties, and telling it as `changed` events."""

from dataclasses import replace

import numpy as np

from model.arrays import NONE, Array, groups
from model.decision.formulas import EffectApplication
from model.formula import tree as t
from model.knowledge.facts import same_value
from model.simulation.tick import Tick
from model.world.changes import Changes

_SUM_SECONDS = 2.0
_SUM_TICKS = 20
"""A steady change is told once in so many seconds, or ticks if those are longer."""
_NO_BOUNDS = (-1e300, 1e300)
ClaimedChange = tuple[tuple[int, ...], float, float]
"""One write by a claim: its causes and when it is due again, as in `Changes`, and the value before and after."""


def _due(tick: Tick, application: EffectApplication) -> int:
    """A tandem pays out an amount each second only when its agent thinks, so its changes come with gaps."""
    is_tandem = application.behavior != NONE and tick.setup.project.behaviors[application.behavior].mode == "tandem"
    has_gaps = is_tandem and application.effect.when == "each_second"
    return tick.number + (_ticks_a_sum(tick) if has_gaps else 1)


def _ticks_a_sum(tick: Tick) -> int:
    return max(_SUM_TICKS, round(_SUM_SECONDS / tick.setup.tick_length))


def note_set(tick: Tick, application: EffectApplication, field: int) -> None:
    """Call it just before the write."""
    _note(tick, application, field, application.operands["value"], is_set=True)


def note_added(tick: Tick, application: EffectApplication, field: int) -> None:
    """Likewise."""
    news = tick.world.values[field, application.recipients] + application.operands["amount"]
    _note(tick, application, field, news, is_set=False)


def _note(tick: Tick, application: EffectApplication, field: int, news: Array, is_set: bool) -> None:
    count = len(application.recipients)
    causes = np.empty((4, count), np.int64)
    causes[0] = field
    causes[1] = application.recipients
    causes[2] = application.actors
    causes[3] = application.behavior
    values = np.array([tick.world.values[field, application.recipients], news], complex)
    tick.writes.append((Changes(causes, values, np.full(count, _due(tick, application))), is_set))


def claimed_change(
    tick: Tick, application: EffectApplication, place: int, field: int, subject: int, new: float
) -> ClaimedChange:
    """Call it just before the write."""
    head = (field, subject, int(application.actors[place]), application.behavior, _due(tick, application))
    return head, tick.world.values[field, subject].real, new


def note_claims(tick: Tick, rows: list[ClaimedChange]) -> None:
    """Claims keep within range by themselves."""
    if rows:
        heads, olds, news = zip(*rows, strict=True)
        columns = np.array(heads, np.int64).T
        tick.changes.append(_real_ones(Changes(columns[:4], np.array([olds, news], complex), columns[4])))


def settle_writes(tick: Tick) -> None:
    """Once a batch has been applied and held in range, works out what each of its writes truly did."""
    if not tick.writes:
        return
    writes = Changes.joined([part for part, _is_set in tick.writes])
    is_set = np.repeat([is_set for _part, is_set in tick.writes], [len(part) for part, _is_set in tick.writes])
    tick.writes = []
    values = np.array([writes.values[0], tick.world.values[writes.fields, writes.subjects]])
    order = np.arange(len(writes))
    cells = writes.cells()
    shared = _repeated(cells)
    if len(shared):
        crowded = np.flatnonzero(np.isin(cells, shared))
        for _cell, members in groups(cells[crowded]):
            rows = crowded[members]
            field = int(writes.fields[rows[0]])
            turns, steps = _one_after_another(tick, field, writes.only(rows), is_set[rows])
            order[rows] = rows[turns]
            values[0, rows[turns]] = steps[:-1]
            values[1, rows[turns[:-1]]] = steps[1:-1]
    settled = replace(writes, values=values)
    tick.changes.append(_real_ones(settled.only(order) if len(shared) else settled))


def _repeated(cells: Array) -> Array:
    in_order = np.sort(cells)
    return np.asarray(in_order[1:][in_order[1:] == in_order[:-1]])


def _one_after_another(tick: Tick, field: int, writes: Changes, is_set: Array) -> tuple[Array, Array]:
    """An order for several writes to one cell, and the values that it goes through, from before the first."""
    codebook = tick.setup.codebook
    start = writes.values[0, 0]
    turns = np.arange(len(writes))
    if codebook.field_types[field] != t.NUMBER:
        return turns, np.append(start, writes.values[1])
    low, high = codebook.bounds.get(field, _NO_BOUNDS)
    amounts = writes.amounts
    if is_set.any():
        steps = [start.real]
        for row in turns.tolist():
            steps.append(writes.values[1, row].real if is_set[row] else steps[-1] + amounts[row])
        return turns, np.clip(steps, low, high)
    # Blows and heals add up before the range applies, so they are told in the order that it cuts least.
    is_blow = amounts < 0
    heals_first = start.real + amounts[is_blow].sum() < low
    turns = np.lexsort((tick.in_turn(writes.doers).argsort(), is_blow if heals_first else ~is_blow))
    return turns, np.clip(np.cumsum(np.append(start.real, amounts[turns])), low, high)


def _real_ones(changes: Changes) -> Changes:
    is_idle = same_value(changes.values[0], changes.values[1])
    return changes.only(~is_idle) if is_idle.any() else changes


def tell_last_changes(tick: Tick, is_over: Array) -> None:
    """In mid-tick, for the slots of runs that have just ended. The other runs go on as if nothing had been told."""
    recent = tick.state.recent_changes
    changes = Changes.joined(tick.changes)
    others = recent.take_out(~is_over)
    tick.changes = [changes.only(is_over[changes.subjects])]
    tell_changes(tick, is_last=True)
    tick.changes = [changes.only(~is_over[changes.subjects])]
    recent.put_back(others)


def tell_changes(tick: Tick, is_last: bool) -> None:
    """At the end of a tick. A new change is told at once, and its repeats on the ticks that follow are summed up."""
    recent = tick.state.recent_changes
    changes = Changes.joined(tick.changes)
    recent.last_tick = changes
    if not len(changes) and not len(recent.streaks):
        return
    if tick.observer and len(changes):
        tick.observer.properties_changed(changes)
    if np.array_equal(changes.causes, recent.streaks.causes):
        # The usual tick of a steady change, which needs no sorting.
        is_repeat = np.ones(len(changes), bool)
        sums = recent.streaks.amounts + changes.amounts
        olds = np.where(_are_numbers(tick, changes), changes.values[1] - sums, recent.streaks.values[0])
        recent.streaks = replace(changes, values=np.array([olds, changes.values[1]]))
        recent.untold = recent.untold + 1
    else:
        behavior_count = len(tick.setup.playbook.behaviors)
        is_repeat = np.isin(changes.keys(behavior_count), recent.streaks.keys(behavior_count))
        _add_to_streaks(tick, changes, is_repeat)

    streaks = recent.streaks
    has_ended = streaks.due <= tick.number
    if tick.doomed:
        has_ended |= np.isin(streaks.subjects, list(tick.doomed)) | np.isin(streaks.doers, list(tick.doomed))
    is_time = is_last or (tick.number + 1) % _ticks_a_sum(tick) == 0
    is_told = (has_ended | is_time) & (recent.untold > 0)
    if is_told.any():
        _tell(tick, _chained(tick, streaks.only(is_told)), recent.untold[is_told].tolist())
        streaks = replace(streaks, values=np.where(is_told, streaks.values[1], streaks.values))
    if not is_repeat.all():
        fresh = changes.only(~is_repeat)
        _tell(tick, fresh, [1] * len(fresh))
    recent.streaks = streaks.only(~has_ended) if has_ended.any() else streaks
    recent.untold = np.where(is_told, 0, recent.untold)[~has_ended]


def _are_numbers(tick: Tick, changes: Changes) -> Array:
    return np.array([kind == t.NUMBER for kind in tick.setup.codebook.field_types])[changes.fields]


def _add_to_streaks(tick: Tick, changes: Changes, is_repeat: Array) -> None:
    """Streaks stay in the order of their latest changes. A change that is no repeat starts one, with nothing untold."""
    recent = tick.state.recent_changes
    untold_part = replace(changes, values=np.where(is_repeat, changes.values, changes.values[1]))
    both = Changes.joined([recent.streaks, untold_part])
    keys = both.keys(len(tick.setup.playbook.behaviors))
    _keys, first, streak = np.unique(keys, return_index=True, return_inverse=True)
    last = np.zeros_like(first)
    np.maximum.at(last, streak, np.arange(len(both)))
    latest = both.only(last)
    news = latest.values[1]
    olds = np.where(_are_numbers(tick, latest), news - np.bincount(streak, both.amounts), both.values[0, first])
    order = np.argsort(last)
    recent.streaks = replace(latest, values=np.array([olds, news])).only(order)
    recent.untold = np.bincount(streak, np.append(recent.untold, is_repeat)).astype(np.int64)[order]


def _chained(tick: Tick, sums: Changes) -> Changes:
    """Sums for one number are told one after another, and lead up to its latest value."""
    values = sums.values.copy()
    numbers = np.flatnonzero(_are_numbers(tick, sums))
    cells = sums.cells()
    is_shared = np.isin(cells, _repeated(cells))
    amounts = sums.amounts
    next_old: dict[int, float] = {}
    for row in numbers[is_shared[numbers]][::-1].tolist():
        values[1, row] = next_old.get(cells[row], values[1, row].real)
        values[0, row] = next_old[cells[row]] = values[1, row].real - amounts[row]
    for field, members in groups(sums.fields[numbers]):
        rows = numbers[members]
        values[:, rows] = np.clip(_tidied(values[:, rows].real), *tick.setup.codebook.bounds.get(field, _NO_BOUNDS))
    return replace(sums, values=values)


def _tidied(numbers: Array) -> Array:
    """Without the dust that adding up leaves. Rounding would overflow the largest, which have none."""
    return np.where(np.abs(numbers) < 1e9, numbers.round(9), numbers)


def _tell(tick: Tick, changes: Changes, counts: list[int]) -> None:
    codebook = tick.setup.codebook
    ids = tick.world.ids
    behaviors = tick.setup.project.behaviors
    for causes, values, count in zip(changes.causes.T.tolist(), changes.values.T.tolist(), counts, strict=True):
        field, subject, doer, behavior = causes
        if codebook.field_types[field] == t.NUMBER:
            old = values[0].real
            new = values[1].real
        else:
            old, new = (codebook.decode(field, value, ids) for value in values)
        if old != new:
            tick.journal.add(
                "changed",
                doer,
                subject=ids[subject],
                property=codebook.fields[field],
                old=old,
                new=new,
                behavior=None if behavior == NONE else behaviors[behavior].id,
                times=count,
            )
