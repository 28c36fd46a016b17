"""Parts of a project that cannot matter: what never wins, ranges that are never reached, and what nothing uses."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from model.arrays import NONE
from model.checking.membership import strays
from model.checking.preview import competitors
from model.decision.choice import Contender, choose, lowest_in_draw
from model.decision.curves import normalize, respond
from model.decision.utility import compensate, utility
from model.formula.intervals import ANY, Interval, interval_of
from model.schema.archetypes import Selection
from model.schema.base import Path
from model.schema.behaviors import Behavior, Consideration, Input
from model.schema.checks import Fix, Problem
from model.schema.curves import PointsCurve
from model.schema.edits import is_built_in
from model.schema.language import check_field, vocabulary_of
from model.schema.paths import changed, get, put
from model.schema.project import COLLECTIONS, Project
from model.schema.properties import NumberProperty
from model.schema.references import Reference
from model.schema.specs import specs_of

_MARGIN = 1e-3
"""Curves are sampled, so a warning needs this much room."""
_ADVICE = {
    "archetypes": "No scenario has an agent of this archetype.",
    "detectors": "It is in no emergency plan.",
    "handlers": "It is in no emergency plan.",
    "emergency_plans": "No faction or archetype has this plan.",
}


def lint(project: Project, uses: list[Reference]) -> Iterator[Problem]:
    spans = _input_spans(project)
    yield from _unreached_ranges(project, spans)
    yield from _losers(project, spans)
    yield from strays(project, uses)
    yield from _unused(project, uses)


def _input_spans(project: Project) -> dict[str, Interval]:
    numbers = (item for item in project.properties if isinstance(item, NumberProperty) and item.bounded)
    fields = {item.id: (item.minimum, item.maximum) for item in numbers}
    vocabulary = vocabulary_of(project)
    spans = {}
    for read in project.inputs:
        checked = check_field(vocabulary, ("inputs",), read, specs_of(Input)["formula"])
        low, high = interval_of(checked.node, fields) if checked and not checked.errors else ANY
        spans[read.id] = (low, high) if low <= high else ANY
    return spans


def _unreached_ranges(project: Project, spans: dict[str, Interval]) -> Iterator[Problem]:
    for index, behavior in enumerate(project.behaviors):
        for place, item in enumerate(behavior.considerations):
            low, high = spans.get(item.input, ANY)
            if low < high:
                for name, end in (("low", item.low), ("high", item.high)):
                    if max(low - end, end - high) > abs(item.high - item.low) * 0.01:
                        bound = f"below {low:g}" if end < low else f"above {high:g}"
                        message = (
                            f"The input never goes {bound}, so it cannot reach {end:g} and part of the curve is unused."
                        )
                        path = ("behaviors", index, "considerations", place)
                        yield Problem("warning", (*path, name), message, (range_fix(path, item, (low, high)),))


def range_fix(path: Path, item: Consideration, span: Interval) -> Fix:
    """Cuts a range down to what the input can give. One that lies wholly outside that is moved into it."""
    least = max(min(item.low, item.high), span[0])
    most = min(max(item.low, item.high), span[1])
    if least >= most:
        width = abs(item.high - item.low)
        least = span[0] if math.isfinite(span[0]) else span[1] - width
        most = span[1] if math.isfinite(span[1]) else span[0] + width
    low, high = (least, most) if item.low <= item.high else (most, least)

    def apply(project: Project) -> Project:
        return put(project, path, changed(get(project, path), low=low, high=high))

    return Fix(f"Make the range {low:g} to {high:g}", apply)


@lru_cache(maxsize=4096)
@np.errstate(all="ignore")
def _responses(item: Consideration, span: Interval) -> Interval:
    """The least and the most that it can give. Only the most takes the input's span into account."""
    if item.outside == "extend":
        return 0.0, 1.0
    curve = item.curve
    ends = np.array([0.0, 1.0])
    if isinstance(curve, PointsCurve) and curve.smooth:
        # A spline never overshoots its points, and straight lines spare importing SciPy.
        curve = changed(curve, smooth=False)
    elif item.outside == "clamp":
        ends = normalize(item, np.clip(span, -1e300, 1e300))
    whole, reached = (respond(curve, np.linspace(first, last, 1001)) for first, last in ((0, 1), ends))
    return (0.0, 0.0) if item.low == item.high else (float(whole.min()), float(reached.max()))


def _score_range(project: Project, behavior: Behavior, spans: dict[str, Interval]) -> Interval:
    """The least and the most that it can score, without attraction or momentum."""
    responses = [np.array(_responses(each, spans.get(each.input, ANY))) for each in behavior.considerations]
    ends = utility(behavior.weight, [compensate(each, len(responses), project.combine) for each in responses])
    return float(ends.min()), float(ends.max())


def _is_always_on_offer(behavior: Behavior) -> bool:
    is_on_self = behavior.targets_self and not behavior.places
    return behavior.enabled and is_on_self and not behavior.locks and not behavior.cooldown.duration


def _losers(project: Project, spans: dict[str, Interval]) -> Iterator[Problem]:
    """Those that lose in every archetype that has them. Attraction and phases' sets get the benefit of the doubt."""
    stand_ins = {read.id: (*spans[read.id], read.fallback or 0.0) for read in project.inputs}
    widened = {name: (min(values), max(values)) for name, values in stand_ins.items()}
    ranges = {behavior.id: _score_range(project, behavior, widened) for behavior in project.behaviors}
    usual = {behavior.id: behavior for behavior in project.behaviors}
    reasons: dict[str, list[str | None]] = {}
    for archetype in project.archetypes:
        for cycle in ("update", "fixed"):
            rivals = competitors(project, archetype, cycle)
            overridden = (each for each in rivals if each is not usual[each.id])
            in_force = ranges | {each.id: _score_range(project, each, widened) for each in overridden}
            for behavior, reason in _why_each_loses(project, rivals, archetype.selection, in_force):
                reasons.setdefault(behavior.id, []).append(reason)

    sets = {name for handler in project.handlers for phase in handler.phases for name in phase.sets}
    elsewhere = {name for each in project.behavior_sets if each.id in sets for name in each.behaviors}
    elsewhere |= {archetype.stall_behavior or "" for archetype in project.archetypes}
    for index, behavior in enumerate(project.behaviors):
        found = reasons.get(behavior.id, [None])
        if behavior.id not in elsewhere and all(found):
            yield Problem("warning", ("behaviors", index, "weight"), f"It can never win: {found[0]}.")


def _default_winner(behaviors: list[Behavior], policy: Selection, ranges: dict[str, Interval]) -> Behavior | None:
    """Of those that are always on offer, the one that wins when each scores its least."""
    steady = [each for each in behaviors if _is_always_on_offer(each)]
    if not steady:
        return None
    place = choose([Contender(np.array([[ranges[each.id][0]]]), each.rank) for each in steady], policy).contender[0]
    return None if place == NONE else steady[place]


def _why_each_loses(
    project: Project, behaviors: list[Behavior], policy: Selection, ranges: dict[str, Interval]
) -> Iterator[tuple[Behavior, str | None]]:
    """Each behavior at its best meets the default winner at its worst. None for one that can win."""
    if not behaviors:
        return
    ceilings = [_ceiling(each, ranges[each.id][1], policy) for each in behaviors]
    contenders = [Contender(np.array(ceilings)[:, None], np.array([each.rank for each in behaviors]))]
    rival = _default_winner(behaviors, policy, ranges)
    floor = -math.inf
    if rival:
        floor = float(lowest_in_draw(np.array(ranges[rival.id][0] * min(1, policy.momentum)), policy))
        contenders.append(Contender(np.full((len(behaviors), 1), floor), rival.rank, is_committed=np.array(True)))
    ruling = choose(contenders, policy)

    keys_attract = any(key.attractiveness > 0 for key in project.keys)
    for place, behavior in enumerate(behaviors):
        best = f"its best score, {ranges[behavior.id][1]:.3g},"
        if rival and ruling.outranked[0][place, 0]:
            yield behavior, f"“{rival.label()}” outranks it, and is always eligible"
        elif ruling.contender[place] == 0 or any(keys_attract or lock.attractiveness > 0 for lock in behavior.locks):
            yield behavior, None
        elif rival and not ruling.too_low[0][place, 0]:
            yield behavior, f"{best} is below the least that “{rival.label()}” scores, {floor:.3g}"
        else:
            yield behavior, f"{best} is not above the threshold, {policy.threshold:g}"


def _ceiling(behavior: Behavior, best: float, policy: Selection) -> float:
    """A best score with room for sampling, which cannot lift it over a threshold that the weight itself misses."""
    if policy.threshold >= max(behavior.weight, 0):
        return min(best + _MARGIN, policy.threshold)
    return best + _MARGIN


def _unused(project: Project, uses: list[Reference]) -> Iterator[Problem]:
    users: dict[tuple[str | int, str], set[object]] = {}
    for use in (each for each in uses if each.path[0] != "situations"):
        users.setdefault((use.pool[0], use.name), set()).update([use.path[:2]] if len(use.pool) == 1 else [])
    for collection in (
        name for name in COLLECTIONS if name not in ("scenarios", "situations", "behaviors", "behavior_sets")
    ):
        for index, item in enumerate(getattr(project, collection)):
            path = (collection, index)
            if not users.get((collection, item.id), set()) - {path} and not is_built_in(project, path):
                yield Problem("warning", (*path, "name"), f"Unused. {_ADVICE.get(collection, 'Nothing refers to it.')}")
