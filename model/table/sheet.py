"""What every view of the table is made of, and how its rows are searched and sorted."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from model.schema.base import Path
from model.schema.project import Project
from model.table.cells import Cell

_COMPARISON = re.compile(r"([^\W\d]\w*)?\s*(<=|>=|<|>|=)\s*(-?\d*[.,]?\d+)")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


class Row(NamedTuple):
    title: str
    path: Path
    """What the columns find their cells from."""
    editor: Path
    """Where a double-click on its name goes. Empty for nowhere."""
    words: str = ""
    """More that a search finds it by."""
    color: str = ""


@dataclass(frozen=True)
class Column:
    title: str
    about: str
    cell: Callable[[Project, Row], Cell]
    characters: int = 8
    """Its least starting width."""
    holds_numbers: bool = True
    editor: Path = ()
    """For a column that stands for an item, where a double-click on its name goes."""


@dataclass(frozen=True)
class Sheet:
    """One view's rows and columns. It holds no values, so it stays true while only numbers are edited."""

    noun: str
    """What a row is."""
    rows: Sequence[Row]
    columns: Sequence[Column]
    when_empty: str

    def matching(self, project: Project, search: str) -> list[int]:
        """The rows that have every word, and that meet every comparison, such as weight > 1."""
        search = search.casefold()
        words = _COMPARISON.sub(" ", search).split()
        places = list(range(len(self.rows)))
        for word in words:
            places = [place for place in places if word in self._text_of(self.rows[place])]
        for name, sign, limit in _COMPARISON.findall(search):
            places = self._meeting(project, places, name, _OPERATORS[sign], float(limit.replace(",", ".")))
        return places

    @staticmethod
    def _text_of(row: Row) -> str:
        return f"{row.title} {row.words}".casefold()

    def _meeting(
        self, project: Project, places: list[int], name: str, holds: Callable[[float, float], bool], limit: float
    ) -> list[int]:
        """A name that is no column's is a word of the row's, as where rows are numbers and columns are archetypes."""
        columns = [column for column in self.columns if column.holds_numbers]
        if named := [column for column in columns if name in column.title.casefold()]:
            columns = named
        else:
            places = [place for place in places if name in self._text_of(self.rows[place])]

        def meets(row: Row) -> bool:
            numbers = (column.cell(project, row).number for column in columns)
            return any(number is not None and holds(number, limit) for number in numbers)

        return [place for place in places if meets(self.rows[place])]

    def in_order(self, project: Project, places: list[int], by: Column | None, descending: bool) -> list[int]:
        """By a column, or else by name. Rows with nothing in the column come last either way."""
        if by is None:
            return sorted(places, key=lambda place: _naturally(self.rows[place].title), reverse=descending)
        cells = {place: by.cell(project, self.rows[place]) for place in places}
        numbers = {place: cell.number for place, cell in cells.items() if cell.number is not None}
        texts = {place: _naturally(cell.text) for place, cell in cells.items() if cell.text and place not in numbers}
        return [
            *sorted(numbers, key=numbers.__getitem__, reverse=descending),
            *sorted(texts, key=texts.__getitem__, reverse=descending),
            *(place for place in places if place not in numbers and place not in texts),
        ]


def _naturally(text: str) -> str:
    """So that Wave 2 comes before Wave 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())
