"""Why no change of numbers makes the situations hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from model.checking.gates import gate_of
from model.schema.situations import Situation
from model.situations.verdicts import context_meant, verdict
from model.tuning.lessons import Lesson
from model.tuning.search import Solution
from model.tuning.telling_apart import Offer, offer_for
from model.tuning.tunables import tunables_of
from model.tuning.words import listed, number_name

Kind: TypeAlias = Literal["unscorable", "locked_number", "only", "lock", "rank", "gate", "contradiction", "other"]


@dataclass(frozen=True)
class Obstacle:
    kind: Kind
    situations: tuple[Situation, ...]
    message: str
    offer: Offer | None = None


def obstacles_to(lesson: Lesson) -> list[Obstacle] | Solution:
    """For a lesson on which the search has failed. Taking the situations a few at a time may yet solve it."""
    alone = (lesson.of([case]) for case in lesson.failing())
    hopeless = [each for each in alone if each.any_solution() is None]
    if hopeless:
        return [_limit_on(each) or _rule_against(each) for each in hopeless]
    found = _contradiction(lesson)
    if isinstance(found, Solution):
        return found
    few = lesson.of(found)
    return [_limit_on(few) or _contradiction_in(few)]


def _contradiction(lesson: Lesson) -> list[int] | Solution:
    """Situations that cannot all hold, though they can without any one of them."""
    chosen = lesson.failing()[:1]
    while solution := lesson.of(chosen).any_solution():
        broken = lesson.failing(solution.project)
        if not broken:
            return solution
        # A pair is the smallest set, and the likeliest.
        pairs = ([chosen[-1], case] for case in broken[:5])
        if pair := next((each for each in pairs if lesson.of(each).any_solution() is None), None):
            return pair
        chosen.append(broken[0])
    for case in chosen[:-1]:
        rest = [each for each in chosen if each != case]
        if lesson.of(rest).any_solution() is None:
            chosen = rest
    return chosen


def _names(lesson: Lesson) -> str:
    return listed(f"“{each.label()}”" for each in lesson.situations)


def _limit_on(lesson: Lesson) -> Obstacle | None:
    """One that the designer has put on the search."""
    situations = tuple(lesson.situations)
    is_any_protected = any(each.is_protected for each in lesson.tunables)
    if is_any_protected and (solution := lesson.any_solution(ignores_protection=True)):
        locked = [
            f"“{number_name(lesson.project, each).rstrip(':')}”" for each in solution.changes if each.is_protected
        ]
        if locked:
            verb = "is" if len(locked) == 1 else "are"
            message = f"{_names(lesson)} could hold if {listed(locked)} changed, which {verb} locked."
            return Obstacle("locked_number", situations, message)
    if lesson.only and (solution := replace(lesson, tunables=tunables_of(lesson.project)).any_solution()):
        numbers = listed(f"“{number_name(lesson.project, each).rstrip(':')}”" for each in solution.changes)
        message = f"{_names(lesson)} could hold if {numbers} changed, but the search is confined to other numbers."
        return Obstacle("only", situations, message)
    return None


def _rule_against(lesson: Lesson) -> Obstacle:
    (kind, cause) = next(_causes(lesson))
    return Obstacle(kind, tuple(lesson.situations), f"{_names(lesson)} cannot hold. {cause}")


def _causes(lesson: Lesson) -> Iterator[tuple[Kind, str]]:
    """Of one situation, the firmest first."""
    project = lesson.project
    situation = lesson.situations[0]
    decision = lesson.decision(0)
    meant = context_meant(decision, situation)
    if meant is not None:
        name = meant.behavior.label()
        rivals = [each for each in decision.contexts if each.role == "solo" and each.behavior is not meant.behavior]
        if situation.expects == "should":
            for lock, is_open in meant.locks:
                if not is_open and "lock" in meant.vetoes:
                    yield "lock", f"{name} is ruled out by its lock “{lock.label()}”, and no number opens a lock."
            for factor in meant.factors:
                if factor.response == 0 and (gate := gate_of(project, factor.consideration)):
                    yield "gate", f"{name} is chosen only if “{gate.text}”, which is not so here. That stays a rule."
            if "rank" in meant.vetoes and decision.winner and meant.could_win:
                yield "rank", _outranks(decision.winner.behavior.label(), name)
        elif any("rank" in each.vetoes and each.could_win for each in rivals):
            yield "rank", _outranks(name, "everything else here")
    yield "other", f"{verdict(project, situation).reason} No weight, range or curve changes that."


def _outranks(higher: str, lower: str) -> str:
    return f"{higher} has a higher rank than {lower}, so it wins whatever the scores. Give them one rank."


def _contradiction_in(lesson: Lesson) -> Obstacle:
    count = "both" if len(lesson.situations) == 2 else "all"
    message = f"{_names(lesson)} contradict each other: no numbers were found that make {count} hold."
    offer = offer_for(lesson)
    advice = offer.text if offer else "No input was found that tells them apart. Change or delete one of them."
    return Obstacle("contradiction", tuple(lesson.situations), f"{message} {advice}", offer)
