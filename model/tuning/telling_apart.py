"""An input that tells contradicting situations apart, as a new consideration."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from model.checking.preview import is_yes_or_no
from model.checking.shapes import FALLING, RISING
from model.records.decisions import DecisionRecord
from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Consideration, Input
from model.schema.paths import get
from model.schema.project import Project
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import positions_of
from model.schema.situations import Situation
from model.situations.scoring import record
from model.situations.verdicts import context_meant
from model.tuning.lessons import Lesson
from model.tuning.tunables import tunables_of

_MOST_CONFIRMED = 6


@dataclass(frozen=True)
class Offer:
    project: Project
    """With the consideration added. The situations then hold, or Teach can make them."""
    path: Path
    """Of the consideration."""
    input: str
    text: str


class _Gap(NamedTuple):
    """Between an input's values where a behavior is unwanted and where it is wanted. These are the nearest two."""

    read: Input
    behavior: int
    unwanted: float
    wanted: float

    @property
    def width(self) -> float:
        return min(abs(self.wanted - self.unwanted) / (abs(self.read.high - self.read.low) or 1.0), 1.0)


def _inputs(project: Project) -> Iterator[Input]:
    """The project's own, and then one for each of the agent's properties that none reads plainly."""
    yield from (each for each in project.inputs if not each.parameters)
    formulas = {each.formula.strip() for each in project.inputs}
    for each in project.properties:
        formula = f"self.{each.id}"
        if each.owner == "entity" and each.kind in ("number", "boolean") and formula not in formulas:
            ends = {"low": vars(each).get("minimum", 0.0), "high": vars(each).get("maximum", 1.0)}
            made: Any = edits.new_part(project, ("inputs",), Input, name=f"My {each.label()}", formula=formula, **ends)
            yield made


def _with_consideration(project: Project, behavior: int, read: Input, **fields: Any) -> Project:
    if read not in project.inputs:
        project = edits.append(project, ("inputs",), read)
    pool: Path = ("behaviors", behavior, "considerations")
    part = edits.new_part(project, pool, Consideration, name=read.label(), input=read.id, **fields)
    return resolved(edits.append(project, pool, part))


def _is_wanted(situation: Situation, behavior: str) -> bool:
    return (situation.behavior == behavior) == (situation.expects == "should")


def _target_in(lesson: Lesson, case: int, behavior: str) -> str | None:
    """The one on which a behavior matters in a situation, if it could be chosen there."""
    situation = lesson.situations[case]
    if situation.behavior != behavior:
        situation = situation.model_copy(update={"behavior": behavior, "target": None})
    meant = context_meant(lesson.decision(case), situation)
    return meant.target if meant else None


def _last_raw(project: Project, situation: Situation, behavior: str, target: str) -> float | None:
    made = record(project, situation)
    if not isinstance(made, DecisionRecord):
        return None
    own = (each for each in made.behaviors if each.behavior == behavior and target in each.targets)
    return next((each.considerations[-1].raw[each.targets.index(target)] for each in own), None)


def _gaps(lesson: Lesson, behavior: str) -> Iterator[_Gap]:
    project = lesson.project
    place = positions_of(project.behaviors)[behavior]
    targets = [_target_in(lesson, case, behavior) for case in range(len(lesson.situations))]
    for read in _inputs(project):
        lesson.pulse()
        trial = _with_consideration(project, place, read)
        sides: dict[bool, list[Any]] = {True: [], False: []}
        for situation, target in zip(lesson.situations, targets, strict=True):
            if target is not None:
                sides[_is_wanted(situation, behavior)].append(_last_raw(trial, situation, behavior, target))
        wanted = sides[True]
        unwanted = sides[False]
        if not wanted or not unwanted or None in (*wanted, *unwanted):
            continue
        if min(wanted) > max(unwanted):
            yield _Gap(read, place, max(unwanted), min(wanted))
        elif max(wanted) < min(unwanted):
            yield _Gap(read, place, min(unwanted), max(wanted))


def _rounded(ends: Sequence[float]) -> list[float]:
    """To as few digits as leave each within a tenth of the gap."""
    slack = abs(ends[1] - ends[0]) / 10
    roundings = ([round(each, digits) + 0.0 for each in ends] for digits in range(12))
    return next((each for each in roundings if abs(each[0] - ends[0]) + abs(each[1] - ends[1]) <= slack), list(ends))


def _offer(project: Project, gap: _Gap) -> Offer:
    (unwanted, wanted) = _rounded([gap.unwanted, gap.wanted])
    (low, high) = sorted((unwanted, wanted))
    curve = RISING if wanted > unwanted else FALLING
    after = _with_consideration(project, gap.behavior, gap.read, low=low, high=high, curve=curve)
    name = project.behaviors[gap.behavior].label()
    values = [f"{each:g} {gap.read.unit}".strip() for each in (wanted, unwanted)]
    if is_yes_or_no(after, gap.read):
        values = ["so" if each else "not so" for each in (wanted, unwanted)]
    pool: Path = ("behaviors", gap.behavior, "considerations")
    text = (
        f"“{gap.read.label()}” tells them apart: it is {values[0]} where {name} is wanted, and {values[1]} where not."
    )
    return Offer(after, (*pool, len(get(after, pool)) - 1), gap.read.id, text)


def offer_for(lesson: Lesson) -> Offer | None:
    """The input that parts them most widely. One with which all hold at once comes before one that needs teaching."""
    behaviors = dict.fromkeys(each.behavior for each in lesson.situations if each.behavior)
    gaps = [gap for behavior in behaviors for gap in _gaps(lesson, behavior)]
    teachable = None
    for gap in sorted(gaps, key=lambda each: -each.width)[:_MOST_CONFIRMED]:
        offer = _offer(lesson.project, gap)
        made = [record(offer.project, each) for each in lesson.situations]
        records = [each for each in made if isinstance(each, DecisionRecord)]
        trial = replace(lesson, project=offer.project, records=records, tunables=tunables_of(offer.project))
        if len(records) < len(made):
            continue
        if not trial.failing():
            return offer
        if teachable is None and trial.any_solution():
            teachable = offer
    return teachable
