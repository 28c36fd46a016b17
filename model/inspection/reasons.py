"""Why a context won or lost, in sentences, from its decision record alone."""

import math
from collections.abc import Iterator

from model.checking.preview import is_yes_or_no
from model.records.contexts import Context, Decision, Factor
from model.records.decisions import VetoKind
from model.records.run import RunInfo
from model.wording.names import number_text
from model.wording.plain_words import PlainWords

_OUTCOMES = {"solo": "won", "tandem": "fired", "child": "is running"}
_TOLD_IN_ORDER: tuple[VetoKind, ...] = ("disabled", "cooldown", "retry", "reserved", "busy", "rank", "limit")


def closest_context(decision: Decision, behavior: str, target: str | None) -> Context | None:
    """With no target, the one of the behavior's contexts that came closest to winning."""
    contexts = (each for each in decision.contexts if each.behavior.id == behavior and target in (None, each.target))
    return max(contexts, key=_closeness, default=None)


def _closeness(context: Context) -> tuple[object, ...]:
    """A zero on an early consideration, such as "is an enemy", marks the least likely target."""
    passed = [factor.response > 0 for factor in context.factors]
    return context.won, context.score, sum(passed), passed, math.prod(each.compensated or 1 for each in context.factors)


def is_taken(context: Context) -> bool:
    return context.won or (context.role == "child" and context.is_running)


def reasons_for(run: RunInfo, context: Context) -> Iterator[str]:
    title = f"“{context.behavior.label()}” on {context.target_name}"
    if is_taken(context):
        yield f"{title} {_OUTCOMES[context.role]}, with {context.score:.3f}."
        return
    yield f"{title} scored {context.score:.3f}."
    yield from _vetoes(run, context)
    if context.role == "child":
        goals = [each.label() for each in run.project.behaviors if context.behavior.id in each.children()]
        yield f"It does not compete: it runs only when its goal, “{'” or “'.join(goals)}”, reaches its layer."
    elif not context.vetoes:
        yield from _defeat(context)


def _vetoes(run: RunInfo, context: Context) -> Iterator[str]:
    for lock, is_open in context.locks:
        if not is_open:
            yield f"It is locked by “{lock.label()}”, which needs: {PlainWords(run.project).formula(lock.condition)}."
    is_too_low = "threshold" in context.vetoes
    zeros = [each for each in context.factors if is_too_low and each.response == 0]
    for factor in zeros:
        name = factor.consideration.label()
        read = ", which" if name == factor.input.label() else f": “{factor.input.label()}”"
        yield f"It is zeroed by “{name}”{read} {_state(run, factor)}."
    yield from (_veto_text(run, context, kind) for kind in _TOLD_IN_ORDER if kind in context.vetoes)
    if is_too_low and not zeros:
        yield "That is not above the threshold."


def _state(run: RunInfo, factor: Factor) -> str:
    value = f"{number_text(factor.raw)} {factor.input.unit}".strip()
    if is_yes_or_no(run.project, factor.input):
        value = "so" if factor.raw else "not so"
    return f"is unknown, and counts as {value}" if factor.used_fallback else f"is {value}"


def _veto_text(run: RunInfo, context: Context, kind: VetoKind) -> str:
    decision = context.decision
    rival = f"“{decision.winner.behavior.label()}”" if decision.winner else "another"
    until = run.time_text(context.waits_until(kind) or 0)
    return {
        "disabled": "It is disabled.",
        "cooldown": f"It is cooling down until {until}.",
        "retry": f"It failed on this target, and waits to retry until {until}.",
        "reserved": "A teammate has reserved that place, or one too near it.",
        "busy": f"{decision.name_of(decision.record.agent)} is busy with {rival}, which cannot be interrupted.",
        "rank": f"It is outranked: {rival} is eligible, and has a higher rank.",
        "limit": "The recheck limit was reached before its turn.",
    }[kind]


def _defeat(context: Context) -> Iterator[str]:
    """For a context that nothing ruled out. A tandem can lose only to itself on another target."""
    decision = context.decision
    winner = decision.winner
    if context.role != "solo":
        winner = next((each for each in decision.contexts if each.won and each.behavior is context.behavior), None)
    if winner is None:
        return
    rival = f"“{winner.behavior.label()}” on {winner.target_name}"
    lead = winner.score - context.score
    if lead > 0:
        boost = f", counting momentum of ×{winner.momentum:g}" if winner.momentum != 1 else ""
        yield f"It was beaten by {number_text(lead, 3)}: {rival} scored {winner.score:.3f}{boost}."
        weakest = min(context.factors, key=lambda factor: factor.response, default=None)
        if weakest and weakest.response < 1:
            yield f"Its weakest consideration is “{weakest.consideration.label()}”, at {weakest.response:.2f}."
    elif decision.archetype.selection.pick == "draw" and context.role == "solo":
        yield f"It lost the draw to {rival}, which scored {winner.score:.3f}."
    else:
        yield f"It tied with {rival}, which {'was already running' if winner.is_running else 'comes first'}."
