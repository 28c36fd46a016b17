"""What a running formula can see: an agent's beliefs, the truth, or what a faction as a whole knows."""

from typing import Any

from .names import CONTAINER, FACTION, GONE, MISSING, NAN, NEVER, NONE, POSITION, SEEN, SENSES, TYPE, index_of
from .parts import Knowledge
from .places import FIRST_PLACE, point_at
from .state import Fact, Row, State, Subject

BELIEFS, TRUTH, COMMAND = range(3)
"""COMMAND is headquarters' memory, with the truth about the faction and its members laid over it."""
EYES = (SENSES.index("self"), SENSES.index("sight"))


def seen_at(row: Row) -> int:
    return seen.tick if (seen := row[SEEN]) else NEVER


def is_missing(row: Row) -> bool:
    """The fact holds the tick of the sighting that it refutes, so that any newer sighting clears it."""
    return bool((missing := row[MISSING]) and missing.value >= seen_at(row))


class Frame:
    """One subject's view of the game while its formulas run. It caches who is known, so make one anew after a change.

    me, agent: whose view it is, and that subject's index.
    view: BELIEFS, TRUTH or COMMAND.
    variables: a subject's index for each name in the formula's scope, starting with `self` and `target`.
    amount, spot: in a move constraint, how many are moved, and where they would be put.
    use_defaults: whether an unknown number or boolean reads as its knowledge type's default.
    """

    def __init__(self, state: State, me: Subject, target: int | None = None, view: int | None = None) -> None:
        if view is None:
            if 0 < me.index < state.first_entity:
                view = COMMAND
            elif me.archetype is None or me.archetype.omniscient:
                view = TRUTH
            else:
                view = BELIEFS
        self.state = state
        self.me = me
        self.agent = me.index
        self.view = view
        self.variables = [me.index, me.index if target is None else target]
        self.amount = NAN
        self.spot: complex = NAN
        self.use_defaults = False
        self._memory = {} if me.thinks_with == NONE else state.subjects[me.thinks_with].memory
        self._fields = state.config.names.fields
        self._known = list[int]()

    def salts(self) -> list[int]:
        return [self._salt(index) for index in self.variables]

    def _salt(self, index: int) -> int:
        """A place is its own salt."""
        if index >= FIRST_PLACE:
            return index
        return 0 if index == NONE else self.state.subjects[index].salt

    def position_of(self, target: int) -> Any:
        """Of an entity or a place."""
        return point_at(target) if target >= FIRST_PLACE else self.read(POSITION, target)

    def _is_exact(self, subject: int) -> bool:
        return self.view == TRUTH or (self.view == COMMAND and self.state.subjects[subject].faction == self.agent)

    def _row(self, subject: int) -> Row | None:
        return (self.me.memory if subject == self.agent else self._memory).get(subject)

    def _fact(self, field: int, subject: int) -> Fact | None:
        return row[field] if (row := self._row(subject)) else None

    def known(self) -> list[int]:
        """The entities known of, in entity order. An agent knows of itself."""
        if not self._known:
            first = self.state.first_entity
            if self.view != TRUTH:
                rows = self._memory.items()
                self._known = [at for at, row in rows if at >= first and not row[GONE] and not self._is_exact(at)]
            if self.view == TRUTH:
                self._known = [each.index for each in self.state.subjects[first:] if each.exists]
            elif self.view == COMMAND:
                self._known += self.me.members
            elif self.me.thinks_with != self.agent and self.agent not in self._known:
                self._known.append(self.agent)
            self._known.sort()
        return self._known

    def read(self, field: int, subject: int) -> Any:
        if subject == NONE:
            return NAN
        if (self.view != BELIEFS and self._is_exact(subject)) or self._fields[field].public:
            held = self.state.subjects[subject]
            if held.exists:
                return held.values[field]
            return 1.0 if field == GONE else NAN
        if (row := self._row(subject)) is None:
            return NAN
        if field in (MISSING, GONE):
            return float(is_missing(row) if field == MISSING else row[GONE] is not None)
        value = fact.value if (fact := row[field]) else NAN
        if field == FACTION and self.view == COMMAND and value == self.agent:
            # An old report cannot bring back a member that was lost.
            return self.state.subjects[subject].values[FACTION]
        return value

    def knowledge_of(self, field: int, subject: int) -> Knowledge:
        config = self.state.config
        return config.knowledge[config.types[index_of(self.read(TYPE, subject))].kinds[field]]

    def age(self, field: int, subject: int) -> float:
        if subject != NONE and (self._is_exact(subject) or self._fields[field].public):
            return 0.0 if self.state.subjects[subject].exists else NAN
        if (row := self._row(subject)) is None or (fact := row[field]) is None:
            return NAN
        is_surest = self.state.config.types[index_of(self.read(TYPE, subject))].surest[field]
        return self.state.since(max(fact.tick, seen_at(row)) if is_surest else fact.tick)

    def confidence(self, field: int, subject: int) -> float:
        age = self.age(field, subject)
        if age != age or self._is_exact(subject) or self._fields[field].public:
            return age + 1
        fact = self._fact(field, subject)
        half_life = self.knowledge_of(field, subject).half_life
        assert fact is not None
        return fact.confidence * (0.5 ** (age / half_life) if half_life else 1.0)

    def in_view(self, subject: int) -> bool:
        if subject != NONE and self._is_exact(subject):
            return self.state.subjects[subject].exists
        if (seen := self._fact(SEEN, subject)) is None:
            return False
        if seen.tick == self.state.tick and seen.sense in EYES and not seen.hops:
            return True
        knower = self.me if subject == self.agent else self.state.subjects[self.me.thinks_with]
        return knower.in_view_until.get(subject, NEVER) > self.state.tick

    def containers(self, subject: int) -> list[int]:
        """From the nearest outward. Beliefs of different ages can form a ring, so it stops at a place it marked."""
        found = list[int]()
        marked = subject
        while (subject := index_of(self.read(CONTAINER, subject))) not in (NONE, marked):
            found.append(subject)
            if len(found).bit_count() == 1:
                marked = subject
        return found

    def ask(self, query: str, gives: str, *points: complex) -> Any:
        if any(point != point for point in points):
            return NAN
        places = ((point.real, point.imag) for point in points)
        return self.state.encode(gives, getattr(self.state.game, query)(self.me.id, self.view == TRUTH, *places))
