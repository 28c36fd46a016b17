"""Values and facts as plain data that names everything by id, as saves and reports hold them."""

import math
from typing import Any

from .names import MISSING, NAN, NONE, SENSES
from .state import Fact, Row, State, Subject

Groups = list[list[Any]]
"""Facts grouped by how they were learnt: [values, tick, confidence, observer, sense, misperceived, hops]."""


class Unfit(ValueError):
    """A value is not one of its field's type. The message goes on from the name of its place."""


def plain_value(state: State, kind: str, cell: Any) -> Any:
    """Unknown is None, and none is False."""
    if cell != cell:
        return None
    if kind == "point":
        return [cell.real, cell.imag]
    value = state.decode(kind, cell)
    return False if value is None else value


def plain_row(state: State, row: Row) -> Groups:
    groups: dict[tuple[Any, ...], dict[str, Any]] = {}
    for at, (field, fact) in enumerate(zip(state.config.names.fields, row, strict=True)):
        if fact:
            kind = "number" if at == MISSING else field.type
            groups.setdefault(fact[1:], {})[field.id] = plain_value(state, kind, fact.value)
    return [
        [values, tick, confidence, state.id_of(observer), SENSES[sense], misperceived, hops]
        for (tick, confidence, observer, sense, misperceived, hops), values in groups.items()
    ]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= 1.7976931348623157e308


class PlainReader:
    """Reads plain data that may have been written under another config, and leaves out what does not fit.

    added: how many entities had been added when it was written. Later ones are not those that it means.
    lost: the kind and id of each thing that it named and the config lacks.
    """

    def __init__(self, state: State, added: float = math.inf) -> None:
        self.state = state
        self.added = added
        self.lost = set[tuple[str, str]]()

    def subject(self, subject_id: str) -> Subject | None:
        found = self.state.by_id.get(subject_id)
        return found if found and found.serial <= self.added else None

    def field(self, name: str) -> int | None:
        return self.state.config.names.field_codes.get(name)

    def unfit(self, field: str) -> None:
        """A report does not say what type its fields had, so a misfit is taken for a change of config."""

    def code(self, kind: str, name: str) -> int:
        names = self.state.config.names.of[kind]
        if name in names:
            return names.index(name)
        noun, _, field = kind.partition(":")
        self.lost.add((noun, f"{field}.{name}" if field else name))
        return NONE

    def _mention(self, subject_id: str) -> int:
        found = self.subject(subject_id)
        if found is None:
            return NONE
        found.is_mentioned = True
        return found.index

    def cell(self, field: str, kind: str, value: Any) -> Any:
        """None for one that is to be left out."""
        if value is None:
            return NAN
        if kind == "route" and value is not False and value in self.state.routes:
            return float(self.state.routes.index(value))
        if kind == "point":
            if type(value) in (list, tuple) and len(value) == 2 and all(map(_is_number, value)):
                return complex(*value)
        elif kind in ("number", "boolean"):
            if _is_number(value) if kind == "number" else type(value) is bool:
                return float(value)
        elif value is False:
            return float(NONE)
        elif isinstance(value, str):
            return self._named(kind, value)
        self.unfit(field)
        return None

    def _named(self, kind: str, name: str) -> float | None:
        if kind == "route":
            return float(self.state.encode(kind, name))
        if kind == "entity":
            return float(self._mention(name))
        code = self.code(kind, name)
        return None if code == NONE and kind.startswith("option:") else float(code)

    def row(self, groups: Groups) -> Row:
        fields = self.state.config.names.fields
        row: Row = [None] * len(fields)
        for values, tick, confidence, observer, sense, misperceived, hops in groups:
            by = NONE if observer is None else self._mention(observer)
            origin = int(tick), float(confidence), by, SENSES.index(sense), bool(misperceived), int(hops)
            for name, value in values.items():
                if (field := self.field(name)) is None:
                    continue
                cell = self.cell(name, "number" if field == MISSING else fields[field].type, value)
                if cell is not None:
                    row[field] = Fact(cell, *origin)
        return row
