"""A decision record read beside its project, one context at a time, with parts in place of ids."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from model.places import place_name, point_named
from model.records.decisions import SOFT_VETOES, BehaviorRecord, DecisionRecord, Role, VetoKind, VetoRecord
from model.schema.archetypes import Archetype
from model.schema.behaviors import Behavior, Consideration, Cycle, Input, InputKey, Lock
from model.schema.project import Project
from model.schema.reuse.variants import behaviors_for

_REASONS: dict[VetoKind, str] = {
    "disabled": "disabled",
    "cooldown": "cooling down",
    "retry": "waiting to retry",
    "reserved": "reserved by a teammate",
    "busy": "busy with something uninterruptible",
    "rank": "outranked",
    "limit": "past the recheck limit",
}


@dataclass(frozen=True)
class Factor:
    """One consideration of one context."""

    consideration: Consideration
    input: Input
    raw: float | None
    normalized: float | None
    response: float
    compensated: float
    used_fallback: bool


class Decision:
    """A record, and the project that it was made with."""

    def __init__(self, record: DecisionRecord, project: Project) -> None:
        self.record = record
        self.project = project

    @cached_property
    def behaviors(self) -> dict[str, Behavior]:
        """Those that it considered, by id and in the record's order, with its archetype's own numbers."""
        parts = {each.id: each for each in behaviors_for(self.project, self.record.archetype)}
        return {each.behavior: parts[each.behavior] for each in self.record.behaviors}

    @cached_property
    def inputs(self) -> dict[str, Input]:
        return {each.id: each for each in self.project.inputs}

    @property
    def archetype(self) -> Archetype:
        return next(each for each in self.project.archetypes if each.id == self.record.archetype)

    @cached_property
    def contexts(self) -> list["Context"]:
        """In the order that breaks ties."""
        return [Context(self, each, place) for each in self.record.behaviors for place in range(len(each.targets))]

    @property
    def untargeted(self) -> list[Behavior]:
        """The behaviors for which the agent knew of no target."""
        return [self.behaviors[each.behavior] for each in self.record.behaviors if not each.targets]

    @cached_property
    def winner(self) -> "Context | None":
        choice = self.record.winner
        return self.context(choice.behavior, choice.target) if choice else None

    def context(self, behavior: str, target: str) -> "Context | None":
        return next((each for each in self.contexts if each.target == target and each.behavior.id == behavior), None)

    def name_of(self, entity: str) -> str:
        return self.record.names.get(entity) or place_name(entity)


class Context:
    """One behavior on one target. Details are read only when asked for, since a panel shows a few of thousands."""

    def __init__(self, decision: Decision, scored: BehaviorRecord, place: int) -> None:
        self.decision = decision
        self.behavior = decision.behaviors[scored.behavior]
        self.target = scored.targets[place]
        self.score = scored.score[place]
        self.won = scored.won_on == self.target
        self._scored = scored
        self._place = place

    @property
    def target_name(self) -> str:
        return self.decision.name_of(self.target)

    @property
    def point(self) -> complex | None:
        """None unless its target is a place."""
        return point_named(self.target)

    @property
    def cycle(self) -> Cycle:
        return self.decision.record.cycle

    @property
    def role(self) -> Role:
        return self._scored.role

    @property
    def wave(self) -> int | None:
        """For a tandem, the wave in which it fired on this target."""
        return self._scored.wave if self.won else None

    @property
    def weight(self) -> float:
        return self._scored.weight

    @property
    def rank(self) -> int:
        return self._scored.rank

    @property
    def attraction(self) -> float:
        return self._scored.attraction[self._place]

    @property
    def momentum(self) -> float:
        return self._scored.momentum[self._place]

    @property
    def is_running(self) -> bool:
        return self._scored.is_running[self._place]

    @cached_property
    def factors(self) -> list[Factor]:
        parts = {each.id: each for each in self.behavior.considerations}
        return [
            Factor(
                consideration=parts[each.consideration],
                input=self.decision.inputs[parts[each.consideration].input],
                raw=each.raw[self._place],
                normalized=each.normalized[self._place],
                response=each.response[self._place],
                compensated=each.compensated[self._place],
                used_fallback=each.used_fallback[self._place],
            )
            for each in self._scored.considerations
        ]

    @cached_property
    def locks(self) -> list[tuple[Lock, bool]]:
        """Each lock, and whether it lets this context through."""
        return [(self._lock(each), not each.applies[self._place]) for each in self._scored.vetoes if each.lock]

    @cached_property
    def vetoes(self) -> set[VetoKind]:
        """The kinds of reason that rule it out."""
        return {each.kind for each in self._applying()}

    @property
    def could_win(self) -> bool:
        """Whether other scores alone could make it win."""
        return self.vetoes <= SOFT_VETOES

    @cached_property
    def blocked_by(self) -> list[str]:
        """The reasons that rule it out, as phrases."""
        return list(dict.fromkeys(self._reason(each) for each in self._applying()))

    def waits_until(self, kind: VetoKind) -> int | None:
        """The tick on which its cooldown, or its retry delay, ends."""
        ends = (each.until[self._place] for each in self._applying() if each.kind == kind and each.until)
        return max((end for end in ends if end is not None), default=None)

    def _applying(self) -> Iterable[VetoRecord]:
        return (each for each in self._scored.vetoes if each.applies[self._place])

    def _lock(self, veto: VetoRecord) -> Lock:
        return next(each for each in self.behavior.locks if each.id == veto.lock)

    def _reason(self, veto: VetoRecord) -> str:
        if veto.kind == "lock":
            return f"locked by “{self._lock(veto).label()}”"
        if veto.kind != "threshold":
            return _REASONS[veto.kind]
        pairs = zip(self.behavior.considerations, self._scored.considerations, strict=True)
        zeros = [f"“{part.label()}”" for part, scored in pairs if scored.response[self._place] == 0]
        return f"zeroed by {', '.join(zeros)}" if zeros else "not above the threshold"


def recorded_inputs(context: Context) -> tuple[dict[InputKey, float], set[str]]:
    """For a preview: a context's inputs and its rivals', and the behaviors that were ruled out."""
    decision = context.decision
    # Worst first, so that of a rival's places the best has the last word.
    on_places = sorted((each for each in decision.contexts if each.behavior.places), key=lambda each: each.score)
    rivals = [each for each in on_places if each.behavior is not context.behavior]
    rivals += [each for each in decision.contexts if each.target == context.target or each.behavior.targets_only_self]
    values = {factor.consideration.reads: factor.raw or 0.0 for each in (*rivals, context) for factor in each.factors}
    able = {each.behavior.id for each in rivals if each.could_win}
    return values, decision.behaviors.keys() - able
