"""Conditions as rows of field, operator and value in all / any / not groups.

A condition is stored only as formula text. Rows are another way to look at that text, so the two cannot disagree.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from model.formula.queries import read_query
from model.formula.syntax import FormulaError, Syntax, parse

IS_TRUE = "is true"
IS_FALSE = "is false"
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOOSE = ("either", "both", "negation", "conditional")

Mode: TypeAlias = Literal["all", "any", "not"]


@dataclass(frozen=True)
class Row:
    """One comparison, such as `self.health < 3`, with each side as formula text."""

    field: str
    operator: str = IS_TRUE
    value: str = ""


@dataclass(frozen=True)
class Group:
    """A 'not' group holds when none of its members does."""

    mode: Mode = "all"
    members: tuple["Row | Group", ...] = ()


def to_rows(text: str) -> Group:
    """Raises FormulaError if the text does not parse."""
    if not text.strip():
        return Group()
    found = _read(parse(text), text)
    return found if isinstance(found, Group) else Group("all", (found,))


def to_text(group: Group) -> str:
    """Empty groups are left out; an empty condition is true."""
    members = [(member, _write(member)) for member in group.members]
    members = [(member, text) for member, text in members if text]
    bare = len(members) == 1
    parts = [text if bare or not _is_loose(text, "negation") else f"({text})" for _member, text in members]
    joined = (" and " if group.mode == "all" else " or ").join(parts)
    return f"not ({joined})" if joined and group.mode == "not" else joined


def _write(member: Row | Group) -> str:
    if isinstance(member, Group):
        return to_text(member)
    if member.operator == IS_TRUE:
        return member.field
    if member.operator == IS_FALSE:
        return f"not {_operand(member.field)}"
    return f"{_operand(member.field)} {member.operator} {_operand(member.value)}"


def _is_loose(text: str, tolerated: str = "") -> bool:
    try:
        kind = parse(text).kind
    except FormulaError:
        return False
    return kind in _LOOSE and kind != tolerated


def _operand(text: str) -> str:
    try:
        syntax = parse(text)
    except FormulaError:
        return text
    return f"({text})" if _is_loose(text) or syntax.kind == "member" or _compares(syntax) else text


def _compares(syntax: Syntax) -> bool:
    return syntax.kind == "binary" and syntax.parts[1].word in COMPARISONS


def _read(syntax: Syntax, text: str) -> Row | Group:
    def source(piece: Syntax) -> str:
        return text[piece.start : piece.end]

    if syntax.kind == "brackets":
        return _read(syntax.parts[0], text)
    if syntax.kind in ("both", "either"):
        mode: Mode = "all" if syntax.kind == "both" else "any"
        return Group(mode, tuple(_read(piece, text) for piece in _chain(syntax)))
    if syntax.kind == "negation":
        inner = _read(syntax.parts[0], text)
        if isinstance(inner, Row) and inner.operator == IS_TRUE and syntax.parts[0].kind != "brackets":
            return Row(inner.field, IS_FALSE)
        return Group("not", inner.members if isinstance(inner, Group) and inner.mode == "any" else (inner,))
    if _compares(syntax) and not read_query(syntax, text):
        return Row(source(syntax.parts[0]), syntax.parts[1].word, source(syntax.parts[2]))
    return Row(source(syntax))


def _chain(syntax: Syntax) -> list[Syntax]:
    left, right = syntax.parts
    return [*(_chain(left) if left.kind == syntax.kind else [left]), right]
