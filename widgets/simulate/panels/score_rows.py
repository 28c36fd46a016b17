"""The rows of the score breakdown. A row makes those beneath it only when it is unfolded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from model.records.contexts import Context, Factor
from model.records.score_groups import BehaviorScores, RuledOut
from model.wording.sources import origins

RowKey = tuple[str, ...]
"""Names a row, the same from tick to tick."""
FIRST_TARGETS = 10


def title_of(context: Context) -> str:
    """A behavior that only ever aims at the agent itself needs no target named."""
    if context.behavior.targets_only_self:
        return context.behavior.label()
    return f"{context.behavior.label()} → {context.target_name}"


def remark_of(context: Context) -> str:
    roles = {"tandem": f"fired in wave {context.wave}" if context.wave else "tandem", "child": "part of a goal"}
    kinds = [
        *(["fixed cycle"] if context.cycle == "fixed" else []),
        *([roles[context.role]] if context.role in roles else []),
    ]
    return "; ".join([*kinds, *context.blocked_by])


def behavior_key(context: Context) -> RowKey:
    return context.behavior.id, context.cycle


@dataclass(eq=False, kw_only=True)
class Row:
    """As it stands, a line of text with a value at its end, such as a weight."""

    title: str
    value: str = ""
    remark: str = ""
    rules_out: bool = False
    context: Context | None = None
    key: RowKey = ()
    """Empty if nothing folds beneath it."""
    parent: "Row | None" = None
    place: int = 0
    """Among its parent's rows."""

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @cached_property
    def children(self) -> list["Row"]:
        rows = list(self._beneath())
        for place, each in enumerate(rows):
            each.parent = self
            each.place = place
        return rows

    def _beneath(self) -> Iterator["Row"]:
        return _breakdown(self.context) if self.key and self.context else iter(())


@dataclass(eq=False, kw_only=True)
class FactorRow(Row):
    factor: Factor


@dataclass(eq=False, kw_only=True)
class MoreRow(Row):
    """Stands for the rest of its parent's targets."""


@dataclass(eq=False, kw_only=True)
class TargetRow(Row):
    """One context, with the lines that make up its score beneath it."""


@dataclass(eq=False, kw_only=True)
class _TargetList(Row):
    scores: BehaviorScores
    limits: Mapping[RowKey, int] = field(default_factory=dict)
    """How many targets are listed under a row, where the user asked for more."""

    def _targets(self, places: list[int]) -> Iterator[Row]:
        limit = self.limits.get(self.key, FIRST_TARGETS)
        for place in places[:limit]:
            context = self.scores.context(place)
            yield TargetRow(
                title=f"→ {context.target_name}",
                value=f"{context.score:.3f}",
                remark=remark_of(context),
                rules_out=bool(context.vetoes),
                context=context,
                key=(*behavior_key(context), "target", context.target),
            )
        if len(places) > limit:
            yield MoreRow(title=f"{len(places) - limit} more…")


@dataclass(eq=False, kw_only=True)
class GroupRow(_TargetList):
    group: RuledOut

    def _beneath(self) -> Iterator[Row]:
        return self._targets(self.group.places)


@dataclass(eq=False, kw_only=True)
class BehaviorRow(_TargetList):
    """A behavior on its best target. Beneath it come the lines of that score, and then the other targets."""

    @property
    def tally(self) -> str:
        """How many other targets are eligible, and how many are ruled out."""
        scores = self.scores
        rivals = len(scores.eligible) - (scores.best in scores.eligible)
        barred = len(scores.barred) - (scores.best in scores.barred)
        return "  ".join(f"{sign}{count}" for sign, count in (("+", rivals), ("✕ ", barred)) if count)

    def _beneath(self) -> Iterator[Row]:
        yield from super()._beneath()
        yield from self._targets(self.scores.rivals)
        for group in self.scores.ruled_out:
            yield GroupRow(
                title=group.text,
                rules_out=True,
                key=(*self.key, "ruled out", group.reason),
                scores=self.scores,
                limits=self.limits,
                group=group,
            )


def behavior_row(scores: BehaviorScores, limits: Mapping[RowKey, int]) -> BehaviorRow:
    key = (scores.behavior.id, scores.decision.record.cycle)
    row = BehaviorRow(title=scores.behavior.label(), rules_out=True, key=key, scores=scores, limits=limits)
    if scores.best is not None:
        context = scores.context(scores.best)
        row.context = context
        row.title = title_of(context)
        row.value = f"{context.score:.3f}"
        row.remark = remark_of(context)
        row.rules_out = bool(context.vetoes)
    elif scores.barred:
        row.value = f"{0:.3f}"
        row.remark = scores.ruled_out[0].text
    else:
        row.key = ()
        row.remark = "has no places" if scores.behavior.places else "knows of no target"
    return row


def _breakdown(context: Context) -> Iterator[Row]:
    decision = context.decision
    found = origins(decision.project, decision.record.archetype, context.behavior.id)
    of_behavior = {each.path[-1]: f" · {each.text}" for each in found if each.consideration is None}
    for factor in context.factors:
        own = [each for each in found if each.consideration == factor.consideration.id]
        remark = "\n".join(map(str, own))
        yield FactorRow(title=factor.consideration.label(), remark=remark, context=context, factor=factor)
        # That it is shared changes no number, so only its tooltip says so.
        for each in own:
            if each.source.constant or each.source.archetype:
                yield Row(title=f"   ↳ {each.title} · {each.text}", context=context)
    yield Row(title="Weight" + of_behavior.get("weight", ""), value=f"{context.weight:.2f}", context=context)
    if "duration" in of_behavior:
        seconds = f"{context.behavior.cooldown.duration:g} s"
        yield Row(title="Cooldown" + of_behavior["duration"], value=seconds, context=context)
    if context.attraction:
        yield Row(title="Attraction", value=f"{context.attraction:+.2f}", context=context)
    if context.momentum != 1:
        yield Row(title="Momentum", value=f"×{context.momentum:.2f}", context=context)
    if context.rank or "rank" in of_behavior:
        yield Row(title="Rank" + of_behavior.get("rank", ""), value=str(context.rank), context=context)
    for lock, is_open in context.locks:
        state = "open" if is_open else "closed"
        yield Row(title=f"Lock: {lock.label()}", value=state, rules_out=not is_open, context=context)
    for reason in context.blocked_by:
        yield Row(title=f"Ruled out: {reason}", rules_out=True, context=context)
