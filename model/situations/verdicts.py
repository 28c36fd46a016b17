"""Whether situations hold, and by what margin."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.places import point_named
from model.records.contexts import Context, Decision
from model.records.decisions import Choice, DecisionRecord
from model.rescoring.rescorer import Rescorer
from model.rescoring.wishes import Wish
from model.schema.project import Project, find
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import positions_of
from model.schema.situations import Situation
from model.situations.naming import choice_words, target_name
from model.situations.scoring import Unscorable, basis_of, lacking, record


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool | None
    """None if it cannot be scored."""
    margin: float = 0.0
    """From -1 to 1: by what share of the larger score it holds. A veto or a rank gives one of the ends."""
    reason: str = ""
    """In sentences. `verdicts` gives it only for what cannot be scored."""


def wish_of(situation: Situation) -> Wish:
    return Wish(situation.behavior, situation.target, situation.expects == "should")


def _fault(project: Project, situation: Situation, made: DecisionRecord | Unscorable) -> str:
    if isinstance(made, Unscorable):
        return made.reason
    if situation.behavior not in positions_of(project.behaviors):
        return lacking("behavior", situation.behavior)
    target = situation.target
    if target and target not in made.names and point_named(target) is None and not situation.moment.entity(target):
        return f"Its target '{target}' is not in it. Choose another."
    return ""


def judge(project: Project, situation: Situation, made: DecisionRecord | Unscorable) -> Verdict:
    """Of a record that was made with this project."""
    if (fault := _fault(project, situation, made)) or isinstance(made, Unscorable):
        return Verdict(None, reason=fault)
    scored = Rescorer([made], [wish_of(situation)]).score(project)
    reason = _account(Decision(made, resolved(project)), situation, scored.winner(0))
    return Verdict(bool(scored.holds[0]), float(scored.margins[0]), reason)


def verdict(project: Project, situation: Situation) -> Verdict:
    return judge(project, situation, record(project, situation))


def context_meant(decision: Decision, situation: Situation) -> Context | None:
    """The best of those that the situation is about."""
    own = (each for each in decision.contexts if each.behavior.id == situation.behavior)
    named = (each for each in own if situation.target in (None, each.target))
    return max(named, key=_nearness, default=None)


def _nearness(context: Context) -> tuple[bool, bool, float, int]:
    zeros = 0 if context.score else sum(factor.response == 0 for factor in context.factors)
    return context.won, context.could_win, context.score, -zeros


def _account(decision: Decision, situation: Situation, best: Choice | None) -> str:
    project = decision.project
    meant = context_meant(decision, situation)

    def scores(context: Context) -> str:
        return f"{choice_words(project, situation, context.behavior.id, context.target)} scores {context.score:.2f}"

    winner = decision.context(best.behavior, best.target) if best else None
    leads = f"{scores(winner)}, and comes first." if winner else "Nothing can be chosen."
    if meant is None:
        return f"{leads} {_absence(decision, situation)}"
    vetoes = f", and is {' and '.join(meant.blocked_by)}" if meant.blocked_by else ""
    if meant.role != "solo":
        return f"{scores(meant)}{vetoes}."
    if meant is not winner:
        return f"{leads} {scores(meant)}{vetoes}."
    rivals = [each for each in decision.contexts if each.role == "solo" and not each.vetoes and each is not meant]
    rivals = [each for each in rivals if situation.target or each.behavior is not meant.behavior]
    runner_up = max(rivals, key=lambda each: each.score, default=None)
    return f"{leads} {scores(runner_up)}." if runner_up else f"{leads} It has no rival."


def _absence(decision: Decision, situation: Situation) -> str:
    behavior = find(decision.project.behaviors, situation.behavior)
    assert behavior is not None
    if behavior.id not in decision.behaviors:
        return f"{decision.archetype.label()} does not consider {behavior.label()} here."
    if situation.target:
        return f"{target_name(situation, situation.target)} is not among the targets of {behavior.label()}."
    return f"{behavior.label()} has no target."


class Packed:
    """Situations with their remembered records, ready to be scored under any numbers."""

    def __init__(self, project: Project) -> None:
        self.basis = basis_of(project)
        self.situations = project.situations
        made = [self.basis.record(each) for each in self.situations]
        self.faults = [_fault(project, *pair) for pair in zip(self.situations, made, strict=True)]
        self.places = [place for place, fault in enumerate(self.faults) if not fault]
        records = [each for place in self.places if isinstance(each := made[place], DecisionRecord)]
        self.rescorer = Rescorer(records, [wish_of(self.situations[place]) for place in self.places])
        self._children = [case for case, made in enumerate(records) if self._is_about_a_child(case, made)]

    def _is_about_a_child(self, case: int, made: DecisionRecord) -> bool:
        behavior = self.situations[self.places[case]].behavior
        return any(each.role == "child" and each.behavior == behavior for each in made.behaviors)

    def verdicts(self, project: Project) -> list[Verdict]:
        found = [Verdict(None, reason=fault) for fault in self.faults]
        if self.places:
            scored = self.rescorer.score(project)
            for place, holds, margin in zip(self.places, scored.holds.tolist(), scored.margins.tolist(), strict=True):
                found[place] = Verdict(holds, margin)
            # A child is scored after the choice, which may break it off and so start its cooldown.
            for case in self._children:
                if scored.winner(case) != self.rescorer.records[case].winner:
                    found[self.places[case]] = verdict(project, self.situations[self.places[case]])
        return found


_latest: list[Packed] = []


def packed_for(project: Project) -> Packed | None:
    """If no edit since `verdicts` was last called can have changed an input."""
    fitting = (each for each in tuple(_latest) if each.situations is project.situations)
    return next((each for each in fitting if each.basis is basis_of(project)), None)


def verdicts_at_once(project: Project) -> Sequence[Verdict] | None:
    """None unless that is quick."""
    if not project.situations:
        return []
    packed = packed_for(project)
    return packed.verdicts(project) if packed else None


def verdicts(project: Project) -> list[Verdict]:
    """For each of the project's situations."""
    if (found := verdicts_at_once(project)) is not None:
        return list(found)
    packed = Packed(project)
    # The window's, and that of a search which goes on beside it.
    _latest[:] = [packed, *_latest[:1]]
    return packed.verdicts(project)


def exact_verdicts(project: Project) -> list[tuple[Situation, Verdict]]:
    """Each scored afresh, and with its reason."""
    return [(situation, verdict(project, situation)) for situation in project.situations]
