"""One behavior against its targets. Unless the debug switch is on, work stops as soon as a context cannot matter."""

import math
from collections.abc import Iterator

from .candidates import candidates, is_candidate, is_reserved, side_of
from .frame import Frame
from .game import Context as Context
from .game import Reading as Reading
from .names import CYCLES, NAN, NEVER
from .parts import Behavior, Consideration
from .places import FIRST_PLACE

_ROUNDING = 1 + 1e-10
"""Covers the difference between multiplying cheapest first and in the authored order, and the evening of places."""


def _read(frame: Frame, consideration: Consideration, count: int) -> Reading:
    config = frame.state.config
    raw = consideration.formula.run(frame)
    if raw != raw and consideration.fallback is not None:
        raw = consideration.fallback
    elif raw != raw:
        frame.use_defaults = True
        raw = consideration.formula.run(frame)
        frame.use_defaults = False
        raw = raw if raw == raw else config.knowledge[config.contacts].default
    x = (raw - consideration.low) / (consideration.high - consideration.low or NAN)
    if x == x and consideration.outside != "extend":
        x = x % 1 if consideration.outside == "wrap" else min(max(x, 0.0), 1.0)
    response = consideration.curve(x) if x == x else 0.0
    if config.combine == "product" or count == 1:
        return Reading(raw, x, response, response)
    if config.combine == "geometric_mean":
        return Reading(raw, x, response, response ** (1 / count))
    return Reading(raw, x, response, response + (1 - response) * (1 - 1 / count) * response)


def is_context(frame: Frame, behavior: Behavior, target: int) -> bool:
    if behavior.places:
        return is_candidate(frame, behavior, behavior.places, target)
    if not behavior.targets_others:
        return behavior.targets_self and target == frame.agent
    return target in frame.known() and (behavior.targets_self or target != frame.agent)


def targets_of(frame: Frame, behavior: Behavior) -> Iterator[int]:
    if behavior.places:
        yield from candidates(frame, behavior, behavior.places)
        return
    for target in frame.known() if behavior.targets_others else (frame.agent,):
        if behavior.targets_self or target != frame.agent:
            yield target


class Scorer:
    """Scores one behavior for one agent, target by target. It reuses readings, so nothing may change meanwhile."""

    def __init__(self, frame: Frame, behavior: Behavior, cycle: int) -> None:
        self._frame = frame
        self._behavior = behavior
        self._cycle = CYCLES[cycle]
        self._doing = frame.me.doing(behavior.index)
        self._same_for_all: dict[int, Reading] = {}

    def _vetoes(self, target: int, is_running: bool) -> list[str]:
        behavior = self._behavior
        delays = self._frame.me.delays
        state = self._frame.state
        moment = state.tick if state.beat is None else state.beat
        vetoes = [] if behavior.enabled else ["disabled"]
        if not is_running and self._doing.ready > moment:
            vetoes.append("cooldown")
        if not is_running and delays:
            for kind in ("cooldown", "retry"):
                if delays.get((kind, behavior.index, target), NEVER) > moment:
                    vetoes.append(kind)
        if not is_running and state.reservations and behavior.places and target >= FIRST_PLACE:
            frame = self._frame
            if is_reserved(state.reservations, frame.agent, side_of(frame), target, behavior.places.reserve):
                vetoes.append("reserved")
        return vetoes

    def score(self, target: int, above: float = -math.inf, at_least: float = -math.inf) -> Context | None:
        """Without the debug switch, None for a context that is ruled out or sure to miss one of the two bounds."""
        frame = self._frame
        behavior = self._behavior
        state = self._frame.state
        is_running = self._doing.running and self._doing.target == target
        short_circuits = not state.debug
        frame.variables[1] = target
        vetoes = self._vetoes(target, is_running)
        attraction = 0.0
        for lock in behavior.locks:
            if vetoes and short_circuits:
                return None
            if lock.condition is None or lock.condition.run(frame) == 1:
                held = (state.config.keys[key].attractiveness for key in lock.keys if frame.me.holds(key, state.tick))
                attraction += lock.attractiveness + sum(held)
            elif not (lock.only_to_start and is_running) and "lock" not in vetoes:
                vetoes.append("lock")
        if vetoes and short_circuits:
            return None
        assert frame.me.archetype is not None
        base = (behavior.weight + attraction) * (frame.me.archetype.momentum if is_running else 1.0)
        ceiling = max(base, 0.0) * _ROUNDING
        readings = self._same_for_all.copy()
        for place in behavior.cheapest_first:
            if short_circuits and (ceiling <= above or ceiling < at_least):
                return None
            if place not in readings:
                readings[place] = _read(frame, behavior.considerations[place], len(behavior.considerations))
                if not behavior.considerations[place].reads_target:
                    self._same_for_all[place] = readings[place]
            ceiling *= readings[place].compensated
        authored = [readings[place] for place in range(len(readings))]
        score = base * math.prod(reading.compensated for reading in authored)
        if target >= FIRST_PLACE:
            # To 36 bits, so that places which mirror each other tie, as they do in the workbench.
            spread = score * (2**17 + 1)
            score = spread - (spread - score)
        context = Context(
            frame.me.id, self._cycle, behavior.id, state.target_id(target), score, is_running, vetoes, authored
        )
        if state.debug:
            state.breakdown.append(context)
        return context
