"""Matching the ids in a save with those of a config that may have changed since."""

from typing import Any

from .names import GONE, NONE
from .plain import PlainReader, Unfit
from .save_text import Saved
from .state import Row, State, Subject


class SaveReader(PlainReader):
    """What a save names and does not hold is damage. What it holds and the config lacks is dropped, and noted.

    changed: as `lost`, for what the config still has, but too different to go on with.
    """

    def __init__(self, state: State, root: Saved) -> None:
        super().__init__(state)
        self.changed = set[tuple[str, str]]()
        fields = state.config.names.fields
        self._declared = {
            name: tuple(each.text() for each in part.fixed(2)) for name, part in root["properties"].members().items()
        }
        self.kept_fields = {
            field.id: at
            for at, field in enumerate(fields)
            if at <= GONE or self._declared.get(field.id) == (field.type, field.owner)
        }
        self._factions = {part["id"].text() for part in root["factions"].items()}

    def sentences(self) -> list[str]:
        lost = [f"Dropped the {kind} '{name}', which the config no longer has." for kind, name in self.lost]
        changed = [f"Dropped the {kind} '{name}', which has changed." for kind, name in self.changed]
        return sorted(lost + changed)

    def subject(self, subject_id: str) -> Subject | None:
        """None for a faction that is gone."""
        if subject_id in self.state.by_id or subject_id in self._factions:
            return self.state.by_id.get(subject_id)
        raise Unfit(f"names '{subject_id}', which it does not hold")

    def field(self, name: str) -> int | None:
        if name in self.kept_fields:
            return self.kept_fields[name]
        if name not in self._declared:
            raise Unfit(f"has the field '{name}', which it does not declare")
        notes = self.changed if name in self.state.config.names.field_codes else self.lost
        notes.add(("property", name))
        return None

    def unfit(self, field: str) -> None:
        raise Unfit(f"has a '{field}' of the wrong type")

    def named(self, kind: str, part: Saved) -> int:
        """NONE for null, and for a name that is gone."""
        return NONE if part.data is None else self.code(kind, part.text())

    def index(self, subject_id: str, part: Saved) -> int:
        try:
            found = self.subject(subject_id)
        except Unfit as error:
            raise part.fault(str(error)) from None
        return found.index if found else NONE

    def target(self, part: Saved) -> int:
        if part.data is None:
            return NONE
        target_id = part.text()
        try:
            return self.state.target(target_id)
        except ValueError:
            return self.index(target_id, part)

    def values(self, part: Saved) -> dict[int, Any]:
        """A field that is new, or cannot keep its value, is left out."""
        fields = self.state.config.names.fields
        values = part.mapping()
        cells = {}
        try:
            for name in {**self.kept_fields, **values}:
                if (field := self.field(name)) is not None:
                    cells[field] = self.cell(name, fields[field].type, values.get(name))
        except Unfit as error:
            raise part.fault(str(error)) from None
        return {field: cell for field, cell in cells.items() if cell is not None}

    def facts(self, part: Saved) -> Row:
        part.check_facts(self.state.tick)
        try:
            return self.row(part.data)
        except Unfit as error:
            raise part.fault(str(error)) from None
