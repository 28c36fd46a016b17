"""Goals and ranges as they were authored or typed, checked against the project."""

import math
from collections.abc import Mapping

from model.errors import MindbenchError, suggestion
from model.experiments.balancing.goals import Aim, is_share_key
from model.experiments.balancing.space import Axis
from model.schema.balance import MetricGoal, NumberRange
from model.schema.base import FAR, Path
from model.schema.numbers import parse_number, resolve, with_numbers
from model.schema.paths import place_text
from model.schema.project import Project
from model.schema.protection import is_protected
from model.schema.reuse.values import source_of, value_at


def _typed_number(text: str, are_percents: bool) -> float:
    number = parse_number(text.replace("−", "-").strip().removesuffix("%"))
    if not abs(number) <= FAR:
        raise ValueError(text)
    return float(f"{number / 100:.12g}") if are_percents else number


def _typed_ends(text: str) -> list[float]:
    """Of '20..40', '0.5' or '45..55%'. There are none if it is not written so."""
    if "..." in text:
        return []
    try:
        return [_typed_number(each, "%" in text) for each in text.split("..")]
    except ValueError:
        return []


def typed_goal(text: str) -> MetricGoal:
    metric, _, value = text.partition("=")
    ends = _typed_ends(value)
    if len(ends) not in (1, 2):
        raise MindbenchError(f"'{text}' is not a goal. Write one like won.red=0.5 or time_to_outcome=20..40.")
    return MetricGoal(metric=metric.strip(), value=ends[0], up_to=ends[1] if len(ends) == 2 else None)


def typed_range(text: str) -> NumberRange:
    path, _, value = text.partition("=")
    ends = _typed_ends(value)
    if len(ends) != 2:
        raise MindbenchError(f"'{text}' is not a number with a range. Write one like behaviors.chase.weight=0.5..2.")
    return NumberRange(path=path.strip(), low=ends[0], high=ends[1])


def aim_of(goal: MetricGoal, titles: Mapping[str, str]) -> Aim:
    if not goal.metric:
        raise MindbenchError("Choose the metric of each goal.")
    if goal.metric not in titles:
        hint = suggestion(goal.metric, titles) or f" Choose from: {', '.join(titles)}."
        raise MindbenchError(f"This scenario has no metric '{goal.metric}'.{hint}")
    title = titles[goal.metric]
    high = goal.value if goal.up_to is None else goal.up_to
    if high < goal.value:
        raise MindbenchError(f"The goal for “{title}” runs from {goal.value:g} down to {high:g}. Put the lower first.")
    is_share = is_share_key(goal.metric)
    if is_share and (goal.value < 0 or high > 1):
        raise MindbenchError(f"“{title}” is a share of the runs, from 0 to 1. For half of them, write 0.5.")
    return Aim(metric=goal.metric, title=title, low=goal.value, high=high, is_share=is_share)


def can_be(project: Project, numbers: Mapping[Path, float]) -> bool:
    try:
        with_numbers(project, numbers)
    except MindbenchError:
        return False
    return True


def changeable_path(project: Project, text: str) -> Path:
    if not text:
        raise MindbenchError("Choose each number to change.")
    path = resolve(project, text)
    if constant := source_of(project, path).constant:
        raise MindbenchError(
            f"“{place_text(project, path)}” is tied to the constant '{constant}'. "
            f"Change constants.{constant}.value instead, or untie it first."
        )
    if is_protected(project, path):
        raise MindbenchError(
            f"“{place_text(project, path)}” is locked, or moves a number that is. Unlock it, or choose another."
        )
    return path


def axis_of(project: Project, path: Path, wanted: NumberRange) -> Axis:
    title = place_text(project, path)
    low = wanted.low
    high = wanted.high
    if low >= high:
        raise MindbenchError(f"“{title}” goes from {low:g} to {high:g}. The second must be above the first.")
    for end in (low, high):
        with_numbers(project, {path: end})
    if high - low < 1e-9 * max(1, abs(low)):
        raise MindbenchError(f"The range of “{title}” is too narrow to search.")
    # Asking covers a constant too, which must stay whole if a whole number is tied to it.
    is_whole = low.is_integer() and high.is_integer() and not can_be(project, {path: low + 0.5})
    now = value_at(project, path)
    start = math.floor((low + high) / 2) if now is None else now
    return Axis(low=low, high=high, start=float(min(max(start, low), high)), is_whole=is_whole)


def range_around(project: Project, text: str) -> NumberRange:
    """From half a number to twice it, as far as its field allows. Zero is taken for the least that makes sense."""
    try:
        path = resolve(project, text)
    except MindbenchError:
        return NumberRange(path=text)
    now = float(value_at(project, path) or 0)
    nearer = (now / 2, float(math.ceil(now / 2)))
    further = (now * 2 or 1.0, math.copysign(max(1, abs(now)), now))
    ends = [next((end for end in each if can_be(project, {path: end})), now) for each in (nearer, further)]
    return NumberRange(path=text, low=max(-FAR, min(ends)), high=min(FAR, max(ends)))
