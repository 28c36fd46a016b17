"""A situation's decision record: made afresh, or remembered from a project that has the same inputs."""

import threading
from collections import deque
from dataclasses import dataclass
from functools import cached_property

from model.errors import MindbenchError
from model.records.decisions import DecisionRecord
from model.schema.base import Model
from model.schema.behaviors import Behavior
from model.schema.identity import cached_by_identity
from model.schema.moments import Moment
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.references import references
from model.schema.reuse.resolving import resolved
from model.schema.reuse.variants import behaviors_for
from model.schema.situations import Situation
from model.situations.deciding import decide_moment, has_errors

_COSMETIC = frozenset({"name", "notes", "color", "ties", "protected"})
_RESCORED = frozenset({"weight", "rank", "low", "high", "curve"})
_AFTER_THE_CHOICE = frozenset({"steps", "effects", "payload"})
_COMPARED_APART = _COSMETIC | {"scenarios", "situations", "constants", "shared_considerations", "behaviors"}
_MOST_REMEMBERED = 5000
ONE_AT_A_TIME = threading.Lock()
"""Compiled formulas and the searches on maps are shared, and are not made for two threads."""


@dataclass(frozen=True)
class Unscorable:
    reason: str


def record(project: Project, situation: Situation) -> DecisionRecord | Unscorable:
    """Of the cycle in which its behavior is considered, by the engine's own scorer."""
    if find(project.archetypes, situation.archetype) is None:
        return Unscorable(lacking("archetype", situation.archetype))
    try:
        with ONE_AT_A_TIME:
            cycles = decide_moment(project, situation.archetype or "", situation.moment).cycles
    except MindbenchError as error:
        return Unscorable(str(error))
    own = (each for each in cycles if any(scored.behavior == situation.behavior for scored in each[0].behaviors))
    made, gaps = next(own, cycles[-1])
    if gaps:
        others = f", and {len(gaps) - 1} more" if len(gaps) > 1 else ""
        return Unscorable(f"A formula now asks for {gaps[0]}{others}, which this situation was never told.")
    return made


def lacking(noun: str, item_id: str | None) -> str:
    return f"Its {noun} '{item_id}' has been deleted. Choose another." if item_id else f"Choose its {noun}."


def base_record(project: Project, situation: Situation) -> DecisionRecord | Unscorable:
    """Like `record`, but remembered. Its inputs and hard vetoes are right, and its scores may be those of before."""
    return basis_of(project).record(situation)


class Basis:
    """The records that serve every project which differs from one only in how it weighs the same inputs."""

    def __init__(self, project: Project) -> None:
        self.project = changed(resolved(project), scenarios=(), situations=())
        self._records: dict[object, tuple[Moment, DecisionRecord | Unscorable]] = {}
        """Each with its moment, so that the identity in its key stays that moment's."""

    @staticmethod
    def _key(situation: Situation) -> object:
        return id(situation.moment), situation.archetype, situation.behavior

    def has(self, situation: Situation) -> bool:
        return self._key(situation) in self._records

    def record(self, situation: Situation) -> DecisionRecord | Unscorable:
        known = self._records.get(self._key(situation))
        if known is None:
            if len(self._records) > _MOST_REMEMBERED:
                self._records.clear()
            known = self._records[self._key(situation)] = situation.moment, record(self.project, situation)
        return known[1]

    @cached_property
    def _constants_in_formulas(self) -> set[str]:
        return {use.name for use in references(self.project) if use.pool == ("constants",) and use.held_as == "formula"}

    @cached_property
    def _has_errors(self) -> bool:
        return has_errors(self.project)

    def serves(self, project: Project) -> bool:
        own = self.project
        project = resolved(project)
        fields = (name for name in vars(own) if name not in _COMPARED_APART)
        but_for = _COSMETIC | {"overrides", "overridden"}
        if not any(each.cycle == "fixed" and each.mode != "tandem" for each in own.behaviors):
            but_for |= {"selection"}
        if not all(_alike(getattr(own, name), getattr(project, name), but_for) for name in fields):
            return False
        if not _alike(own.constants, project.constants, _COSMETIC | {"value"}):
            return False
        constants = zip(own.constants, project.constants, strict=True)
        if any(old.value != new.value and old.id in self._constants_in_formulas for old, new in constants):
            return False
        variants = (
            item.id for pair in zip(own.archetypes, project.archetypes, strict=True) for item in pair if item.overrides
        )
        for archetype in {None, *variants}:
            old, new = (behaviors_for(each, archetype) for each in (own, project))
            if len(old) != len(new) or not all(map(_reads_alike, old, new)):
                return False
        # The error may have been in a number.
        return not self._has_errors


def _reads_alike(old: Behavior, new: Behavior) -> bool:
    """Tandems and the fixed cycle go first, so their numbers can change what the others read."""
    if old.mode == "tandem":
        # It fires on the same target under any weight above 0.
        return _alike(old, new, _COSMETIC | {"weight"} if min(old.weight, new.weight) > 0 else _COSMETIC)
    if old.cycle == "fixed":
        return _alike(old, new, _COSMETIC)
    return _alike(old, new, _COSMETIC | _RESCORED | _AFTER_THE_CHOICE)


def _alike(old: object, new: object, but_for: frozenset[str]) -> bool:
    if old is new:
        return True
    if isinstance(old, Model) and type(old) is type(new):
        return all(
            _alike(value, getattr(new, name), but_for) for name, value in vars(old).items() if name not in but_for
        )
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(_alike(*pair, but_for) for pair in zip(old, new, strict=True))
    return old == new


_recent: deque[Basis] = deque(maxlen=3)


@cached_by_identity
def basis_of(project: Project) -> Basis:
    basis = next((each for each in tuple(_recent) if each.serves(project)), None)
    if basis is None:
        basis = Basis(project)
        _recent.appendleft(basis)
    return basis
