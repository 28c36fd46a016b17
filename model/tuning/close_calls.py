"""Ask me: the close calls in a sample of decisions, in an order that keeps them varied."""

from dataclasses import dataclass
from itertools import zip_longest

from model.records.decisions import Choice
from model.tuning.sampling import Sample, SampledDecision

_MOST_CHOICES = 3
_CLOSE = 0.5
"""A choice is offered if it has at least this share of the best score."""
_ALIKE = 0.1
"""Decisions are much the same if no response in them differs by more."""
_MOST_OF_A_KIND = 10


@dataclass(frozen=True, eq=False)
class CloseCall:
    decision: SampledDecision
    choices: list[Choice]
    """Two or three behaviors, each on its best target, the best first."""
    lead: float
    """Of the first over the second, as a share of its score."""
    responses: list[float]


def _close_call(decision: SampledDecision) -> CloseCall | None:
    options = []
    for each in decision.record.behaviors:
        columns = [at for at in range(len(each.targets)) if not any(veto.applies[at] for veto in each.vetoes)]
        if each.role == "solo" and columns:
            best = max(columns, key=each.score.__getitem__)
            responses = [item.response[best] for item in each.considerations]
            options.append((each.score[best], Choice(each.behavior, each.targets[best]), responses))
    options.sort(key=lambda option: -option[0])
    near = [option for option in options[:_MOST_CHOICES] if option[0] > 0 and option[0] >= _CLOSE * options[0][0]]
    if len(near) < 2:
        return None
    rivals = sorted(near[:2], key=lambda option: option[1].behavior)
    return CloseCall(
        decision=decision,
        choices=[choice for _score, choice, _responses in near],
        lead=1 - near[1][0] / near[0][0],
        responses=[response for _score, _choice, responses in rivals for response in responses],
    )


def _are_alike(one: CloseCall, other: CloseCall) -> bool:
    return all(abs(first - second) <= _ALIKE for first, second in zip(one.responses, other.responses, strict=True))


def close_calls(sample: Sample) -> list[CloseCall]:
    """Each archetype and pair of behaviors takes its turn, the closest first. None is much like an earlier one."""
    found = filter(None, map(_close_call, sample.decisions))
    others = set(sample.others)
    kinds: dict[object, list[CloseCall]] = {}
    # Those that were answered come first, so that their like are not asked again.
    for call in sorted(found, key=lambda each: (each.decision in others, each.lead)):
        rivals = frozenset(choice.behavior for choice in call.choices[:2])
        kept = kinds.setdefault((call.decision.record.archetype, rivals), [])
        if not any(_are_alike(call, each) for each in kept):
            kept.append(call)
    unasked = ([call for call in kept if call.decision in others][:_MOST_OF_A_KIND] for kept in kinds.values())
    return [call for turn in zip_longest(*unasked) for call in turn if call]
