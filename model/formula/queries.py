"""Queries: aggregates over what is known, as the choices that a designer makes from menus.

A query is stored only as formula text, which is read back into those choices, so the two cannot disagree.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from model.formula import tree as t
from model.formula.syntax import FormulaError, Syntax, parse, quoted


@dataclass(frozen=True)
class Measure:
    """What a query gives, and how that is written."""

    gives: str
    aggregate: str
    body: str
    """What is worked out for each member: the {member} itself, its {distance}, or the query's {value}."""
    ending: str = ""

    @property
    def takes_value(self) -> bool:
        return "{value}" in self.body

    @property
    def takes_distance(self) -> bool:
        return "{distance}" in self.body


MEASURES = {
    "count": Measure(t.NUMBER, "count", "{member}"),
    "any": Measure(t.BOOLEAN, "count", "{member}", " > 0"),
    "none": Measure(t.BOOLEAN, "count", "{member}", " == 0"),
    "nearest": Measure(t.ENTITY, "best", "-{distance}"),
    "farthest": Measure(t.ENTITY, "best", "{distance}"),
    "weakest": Measure(t.ENTITY, "best", "-{value}"),
    "strongest": Measure(t.ENTITY, "best", "{value}"),
    "nearest_distance": Measure(t.NUMBER, "min", "{distance}"),
    "total": Measure(t.NUMBER, "sum", "{value}"),
    "average": Measure(t.NUMBER, "mean", "{value}"),
    "lowest": Measure(t.NUMBER, "min", "{value}"),
    "highest": Measure(t.NUMBER, "max", "{value}"),
    "middle": Measure(t.POINT, "centroid", "{member}"),
}
SIDES = {"enemies": "is_enemy({member})", "allies": "is_ally({member})", "ours": "{member}.faction == faction"}
_LOOSE = ("either", "conditional")
_TIGHT = ("field", "call", "name", "brackets", "aggregate")


@dataclass(frozen=True)
class Query:
    """Such as the number of enemies in view within 8 m. Whatever is empty does not narrow it."""

    measure: str = "count"
    value: str = ""
    """A formula of the member, for a measure that takes one."""
    side: str = ""
    faction: str = ""
    type: str = ""
    within: str = ""
    """A formula for a distance."""
    origin: str = "self"
    """A formula for the place that distances are measured from."""
    in_view: bool = False
    condition: str = ""
    """Whatever else must hold of the member."""
    with_self: bool = False
    member: str = "e"

    def text(self) -> str:
        measure = MEASURES[self.measure]
        member = self.member
        distance = f"distance({member})" if self.origin == "self" else f"distance({self.origin}, {member})"
        value = self.value
        if measure.body.startswith("-") and _kind_of(value) not in _TIGHT:
            value = f"({value})"
        terms = self._terms(distance)
        where = f" where {' and '.join(terms)}" if terms else ""
        pool = "known_and_self" if self.with_self else "known"
        body = measure.body.format(member=member, distance=distance, value=value)
        return f"{measure.aggregate}({body} for {member} in {pool}{where}){measure.ending}"

    def _terms(self, distance: str) -> list[str]:
        member = self.member
        terms = []
        if self.side:
            terms.append(SIDES[self.side].format(member=member))
        if self.faction:
            terms.append(f"{member}.faction == {quoted(self.faction)}")
        if self.type:
            terms.append(f"is_a({member}, {quoted(self.type)})")
        if self.within:
            terms.append(f"{distance} <= {_bracketed_if_loose(self.within)}")
        if self.in_view:
            terms.append(f"in_view({member})")
        if self.condition:
            terms.append(_bracketed_if_loose(self.condition) if terms else self.condition)
        return terms


@dataclass(frozen=True)
class FoundQuery:
    """A query, and where it stands in a formula."""

    query: Query
    start: int
    end: int

    def replaced_in(self, text: str, new: str) -> str:
        is_alone = text[self.start : self.end] == text.strip()
        if not is_alone and _kind_of(new) not in (*_TIGHT, _kind_of(text[self.start : self.end])):
            new = f"({new})"
        return text[: self.start] + new + text[self.end :]


def queries_in(text: str) -> list[FoundQuery]:
    """From left to right. One inside another aggregate may depend on its member, and is left out."""

    def search(piece: Syntax) -> Iterator[FoundQuery]:
        if query := read_query(piece, text):
            yield FoundQuery(query, piece.start, piece.end)
        elif piece.kind != "aggregate":
            for part in piece.parts:
                yield from search(part)

    try:
        return list(search(parse(text)))
    except FormulaError:
        return []


def as_query(text: str) -> Query | None:
    """The query that a formula is, if that is all there is to it."""
    try:
        return read_query(parse(text), text)
    except FormulaError:
        return None


def read_query(piece: Syntax, text: str) -> Query | None:
    if piece.kind == "binary" and piece.parts[2].kind == "number" and float(piece.parts[2].word) == 0:
        counted = read_query(piece.parts[0], text)
        measure = {">": "any", "==": "none"}.get(piece.parts[1].word)
        return replace(counted, measure=measure) if counted and counted.measure == "count" and measure else None
    if piece.kind != "aggregate":
        return None
    name, body, member, pool, *where = piece.parts
    if pool.kind != "name" or pool.word not in ("known", "known_and_self"):
        return None
    reader = _Reader(text, member.word)
    query = reader.head(name.word, body)
    if query is None:
        return None
    terms = [term for condition in where for term in _terms_of(condition)]
    if name.word == "any" and reader.source(body) != "true":
        terms += _terms_of(body)
    return reader.narrowed(replace(query, with_self=pool.word == "known_and_self"), terms)


@dataclass(frozen=True)
class _Reader:
    """Recognises the pieces of one aggregate."""

    text: str
    member: str

    def source(self, piece: Syntax) -> str:
        return self.text[piece.start : piece.end]

    def head(self, aggregate: str, body: Syntax) -> Query | None:
        if aggregate == "any":
            return Query("any", member=self.member)
        sign = ""
        if aggregate == "best" and body.kind == "minus":
            sign = "-"
            body = body.parts[1]
        while body.kind == "brackets":
            body = body.parts[0]
        readings = []
        if self._is_member(body):
            readings.append(("{member}", Query(member=self.member)))
        if origin := self._origin(body):
            readings.append(("{distance}", Query(origin=origin, member=self.member)))
        if self._mentions_member(body) and not self._is_member(body):
            readings.append(("{value}", Query(value=self.source(body), member=self.member)))
        for form, query in readings:
            for name, measure in MEASURES.items():
                if (measure.aggregate, measure.body) == (aggregate, sign + form):
                    return replace(query, measure=name)
        return None

    def narrowed(self, query: Query, terms: list[Syntax]) -> Query:
        others = []
        for term in terms:
            if narrower := self._with_term(query, term):
                query = narrower
            else:
                others.append(self.source(term))
        if len(others) > 1:
            others = [_bracketed_if_loose(each) for each in others]
        return replace(query, condition=" and ".join(others))

    def _with_term(self, query: Query, term: Syntax) -> Query | None:
        """None if no menu that is still free can say it."""
        has_side = query.side or query.faction
        if term.kind == "call" and len(term.parts) > 1 and self._is_member(term.parts[1]):
            name = term.parts[0].word
            others = term.parts[2:]
            if name in ("is_enemy", "is_ally") and not others and not has_side:
                return replace(query, side="enemies" if name == "is_enemy" else "allies")
            if name == "in_view" and not others:
                return replace(query, in_view=True)
            if name == "is_a" and len(others) == 1 and _is_named(others[0]) and not query.type:
                return replace(query, type=others[0].word)
        if term.kind != "binary":
            return None
        left, sign, right = term.parts
        if sign.word == "==" and self.source(left) == f"{self.member}.faction" and not has_side:
            if self.source(right) in ("faction", "self.faction"):
                return replace(query, side="ours")
            if _is_named(right):
                return replace(query, faction=right.word)
        origin = self._origin(left)
        is_bound = sign.word == "<=" and not query.within and not self._mentions_member(right)
        if origin and is_bound and (origin == query.origin or not MEASURES[query.measure].takes_distance):
            return replace(query, within=self.source(right), origin=origin)
        return None

    def _origin(self, piece: Syntax) -> str | None:
        """Where it measures from, if it is the distance to the member."""
        if piece.kind != "call" or piece.parts[0].word != "distance" or len(piece.parts) not in (2, 3):
            return None
        others = [end for end in piece.parts[1:] if not self._is_member(end)]
        if len(others) != len(piece.parts) - 2 or any(map(self._mentions_member, others)):
            return None
        return self.source(others[0]) if others else "self"

    def _is_member(self, piece: Syntax) -> bool:
        return piece.kind == "name" and piece.word == self.member

    def _mentions_member(self, piece: Syntax) -> bool:
        return self._is_member(piece) or any(map(self._mentions_member, piece.parts))


def _is_named(piece: Syntax) -> bool:
    return piece.kind == "text" and bool(piece.word)


def _terms_of(condition: Syntax) -> list[Syntax]:
    if condition.kind == "brackets":
        return _terms_of(condition.parts[0])
    if condition.kind == "both":
        return [term for part in condition.parts for term in _terms_of(part)]
    return [condition]


def _kind_of(text: str) -> str:
    try:
        return parse(text).kind
    except FormulaError:
        return ""


def _bracketed_if_loose(text: str) -> str:
    return f"({text})" if _kind_of(text) in _LOOSE else text
