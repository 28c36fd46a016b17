"""Rows of cells, from the text that a spreadsheet saves or copies."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from model.errors import MindbenchError
from model.formats.files import FileError, as_text, read_bytes
from model.formats.results import inert
from model.table.notation import plain

SAVE_AS = "In the spreadsheet, choose Save As and the type CSV UTF-8."
_SEPARATORS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How .xlsx and .ods files begin, and how .xls files do."""


@dataclass(frozen=True)
class Grid:
    """The cells of a file. A row's number, as a spreadsheet shows it, is its position plus one."""

    rows: list[list[str]]
    separator: str
    header: int
    """The position of the row that names the columns."""

    @cached_property
    def titles(self) -> list[str]:
        return _titles(self.rows[self.header])


def _titles(row: Sequence[str]) -> list[str]:
    return [plain(cell).casefold() for cell in row]


def _split(text: str, separator: str) -> tuple[list[list[str]], bool]:
    """The rows, and whether they reach the end. A quotation mark that is left open would swallow the rows after it."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return rows, False
    return rows, True


def _find(text: str, wanted: Collection[str], path: Path) -> Grid | None:
    """The separator is the one under which some row names the wanted columns."""
    for separator in _SEPARATORS:
        rows, is_whole = _split(text, separator)
        header = next((place for place, row in enumerate(rows) if set(_titles(row)).issuperset(wanted)), None)
        if header is None:
            continue
        if not is_whole:
            raise FileError(path, f"Row {len(rows) + 1} has a quotation mark that is not closed where its cell ends.")
        return Grid(rows, separator, header)
    return None


def _from_one_column(text: str, wanted: Collection[str], path: Path) -> Grid | None:
    """A spreadsheet that expects another separator takes each line for one cell, and saves it so."""
    for separator in _SEPARATORS:
        rows, is_whole = _split(text, separator)
        if is_whole and not any(cell for row in rows for cell in row[1:]):
            return _find("\n".join("".join(row) for row in rows), wanted, path)
    return None


def read_grid(path: Path, wanted: Collection[str]) -> Grid:
    data = read_bytes(path)
    if data.startswith(_WORKBOOKS):
        raise FileError(path, f"This is a workbook, not a CSV file. {SAVE_AS}")
    text = as_text(data, path, SAVE_AS)
    first, _, rest = text.partition("\n")
    # Excel takes this line as advice, and does not count it as a row.
    if first.strip('" ').casefold().startswith("sep="):
        text = rest
    grid = _from_one_column(text, wanted, path) or _find(text, wanted, path)
    if grid is None:
        names = " and ".join(f"'{name}'" for name in wanted)
        raise FileError(path, f"No row names the columns {names}. Keep the header that the table was written with.")
    return grid


@dataclass(frozen=True)
class Written:
    """A number that has been written out. As mere text, -1 would be guarded as if it were a formula."""

    text: str

    def __str__(self) -> str:
        return self.text


def block_text(rows: Iterable[Sequence[object]]) -> str:
    """For the clipboard. Text that begins like a formula stays text."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def block_from(text: str) -> list[list[str]]:
    """From the clipboard. Every row has the same length."""
    rows, is_whole = _split(text.replace("\r\n", "\n").replace("\r", "\n"), "\t")
    if not is_whole:
        raise MindbenchError("What is on the clipboard is not a block of cells.")
    while rows and not any(rows[-1]):
        rows.pop()
    if not rows:
        raise MindbenchError("There is nothing on the clipboard. Copy some cells first.")
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]
