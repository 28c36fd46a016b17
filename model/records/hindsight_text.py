"""What an agent would have chosen had it known the truth, in a designer's words."""

from model.records.beliefs import ComparedBelief
from model.records.contexts import Decision
from model.wording.names import Names


def hindsight_text(decision: Decision, names: Names) -> str:
    """Empty if the truth would have changed nothing."""
    hindsight = decision.record.hindsight
    if hindsight is None:
        return ""
    choice = "found nothing to do"
    if hindsight.place:
        choice = f"chosen the same, but gone to {names.value(hindsight.place, 'point')}"
    elif winner := hindsight.winner:
        choice = f"chosen {names.choice(decision.record.agent, winner.behavior, winner.target)}"
    beliefs = [belief for belief in hindsight.beliefs if not belief.is_slight] or hindsight.beliefs
    # A fourth belief takes no more room than saying that there is one.
    told = beliefs if len(beliefs) <= 4 else beliefs[:3]
    sentences = [f"Knowing the truth, it would have {choice}.", *(_mistake_text(belief, names) for belief in told)]
    if len(told) < len(beliefs):
        sentences.append(f"There are {len(beliefs) - len(told)} more such beliefs.")
    return " ".join(sentences)


def _mistake_text(belief: ComparedBelief, names: Names) -> str:
    subject = names.subject(belief.subject)
    fact = f"{subject}'s {names.field(belief.field)}"
    if belief.status == "unknown":
        return f"It does not know of {subject}." if belief.field == "position" else f"It does not know {fact}."
    if belief.status == "ghost":
        return f"It believes in {subject}, which does not exist."
    if belief.status == "accurate":
        return f"What it knows of {fact} is {belief.age:.1f} s old."
    if belief.is_slight and belief.age:
        return f"What it knows of {fact} is {belief.age:.1f} s old, and slightly off."
    believed = names.value(belief.believed, belief.formula_type)
    return f"It believes {fact} is {believed}, but it is {names.value(belief.true, belief.formula_type)}."
