"""The balance table as a CSV file, a number a row, and that file read back as edits."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any

from model.errors import MindbenchError
from model.formats.files import FileError, write_text
from model.formats.json_text import composed
from model.formats.project_file import SUFFIX, refuse_to_replace_a_project
from model.formats.results import csv_text
from model.formats.spreadsheet import Grid, read_grid
from model.schema.base import Path
from model.schema.numbers import resolve
from model.schema.project import Project
from model.schema.specs import specs_of
from model.table.cells import Cell, cell_at, field_of, origin_text, unit_of
from model.table.editing import Edit, Refused, with_edits
from model.table.entry import read_value
from model.table.listing import Namer, Names, listed_numbers, number_properties
from model.table.notation import NotANumber, Notation, is_same, number_text, plain

_HEADER = ("path", "list", "item", "name", "value", "unit", "source", "was")
_READ = ("path", "value", "was", "name")
_ASCII_UNITS = {"×": "x", "°": "deg"}
"""Excel's plain CSV is not UTF-8. If our own words are ASCII, that matters only where a name is not."""
_MOST_UNKNOWN = 200
"""Finding what an unknown path may have meant is slow."""
_TOTALS = ("total", "sum", "average")
_DATE_SERIALS = (43_000, 50_000)
"""The days from 2017 to 2036, as a spreadsheet counts them."""


def _name_text(names: Names) -> str:
    return " > ".join(names.titles[2:] or names.titles)


def table_text(project: Project, semicolons: bool = False) -> str:
    namer = Namer(project)
    rows: list[tuple[object, ...]] = [_HEADER]
    for path in listed_numbers(project, inherited_weights=True):
        number = cell_at(project, path).number
        if number is None:
            continue
        names = namer.names(path)
        unit = unit_of(project, *field_of(path, project)[1:])
        value = int(number) if number.is_integer() and abs(number) < 1e15 else number
        where = names.titles[:2] if len(path) > 1 else ("Project", project.name)
        source = origin_text(project, path)
        rows.append((names.path_text, *where, _name_text(names), value, _ASCII_UNITS.get(unit, unit), source, value))
    return csv_text(rows, semicolons)


def save_table(project: Project, file: FilePath, semicolons: bool = False) -> None:
    if file.name.lower().endswith((SUFFIX, ".json", ".xlsx", ".xls", ".ods")):
        raise FileError(file, "The table is written as CSV. Name a .csv file, which any spreadsheet opens.")
    refuse_to_replace_a_project(file)
    write_text(file, table_text(project, semicolons))


@dataclass(frozen=True)
class Applied:
    """A table applied to a project."""

    project: Project
    changes: list[dict[str, Any]]
    """Each `{path, old, new}`, for the rows that were edits."""
    replaced: list[str]
    """Sentences on numbers that were edited both in the file and, since it was written, in the project."""
    kept: list[str]
    """Sentences on numbers that were edited only in the project, and that keep their values."""


class TableFaults(MindbenchError):
    def __init__(self, file: FilePath, faults: list[str]) -> None:
        count = "a fault" if len(faults) == 1 else f"{len(faults):,} faults"
        super().__init__("\n  ".join([f"{file}: Nothing was applied, because the table has {count}.", *faults]))
        self.faults = faults


@dataclass(frozen=True)
class _Line:
    """A row of the file, with the cells that are read. Those of columns that it lacks are empty."""

    number: int
    cells: list[str]
    path: str
    value: str
    was: str
    name: str


@dataclass(frozen=True)
class _Entry:
    """A row that has been understood."""

    line: _Line
    value: Edit
    was: float | None


def apply_table(project: Project, file: FilePath, overwrite: bool = False) -> Applied:
    """Only the rows that were edited count, unless `overwrite`. Raises `TableFaults` with all that is wrong."""
    return _Reader(project, file).apply(overwrite)


def _is_like_a_path(text: str) -> bool:
    first, dot, _rest = text.casefold().partition(".")
    spec = specs_of(Project).get(first)
    return spec is not None and (bool(dot) or spec.shape in ("number", "whole"))


def _is_misspelt(line: _Line) -> bool:
    """Whether it was meant for a path, though it does not begin like one."""
    return bool(line.value) and re.fullmatch(r"\S+\.\S+\.\S+", line.path) is not None and not line.path.endswith("json")


def _lines(grid: Grid, file: FilePath) -> list[_Line]:
    titles = grid.titles
    for title in ("path", "value"):
        if titles.count(title) > 1:
            raise FileError(file, f"Row {grid.header + 1} names two columns '{title}'. Rename the one not to be read.")
    places = {title: titles.index(title) for title in _READ if titles.count(title) == 1}
    lines = []
    for position, cells in enumerate(grid.rows):
        texts = {title: plain("".join(cells[place : place + 1])) for title, place in places.items()}
        line = _Line(position + 1, cells, **(dict.fromkeys(_READ, "") | texts))
        # Sorting can leave rows above the header, so a title is known by having no path.
        has_number = position > grid.header and any(map(str.isdecimal, line.value))
        if _is_like_a_path(line.path) or _is_misspelt(line) or (has_number and line.path.casefold() not in _TOTALS):
            lines.append(line)
    return lines


class _Reader:
    """One reading of one file. Faults are gathered, so that all can be mended at once."""

    def __init__(self, project: Project, file: FilePath) -> None:
        self._project = project
        self._file = file
        self._grid = read_grid(file, ("path", "value"))
        self._lines = _lines(self._grid, file)
        self._namer = Namer(project)
        self._paths = self._known_paths()
        self._folded: dict[str, list[Path]] = defaultdict(list)
        for text, path in self._paths.items():
            self._folded[text.casefold()].append(path)
        cells = (text for line in self._lines for text in (line.value, line.was))
        self._notation = Notation.of(cells, "." if self._grid.separator == "," else None)
        self._faults: list[tuple[int, str]] = []
        self._unknown = 0

    def _known_paths(self) -> dict[str, Path]:
        project = self._project
        paths = listed_numbers(project, inherited_weights=True)
        for name, owner in (("values", "entity"), ("cost", "faction")):
            keys = [item.id for item in number_properties(project, owner)]
            paths += [("types", place, name, key) for place in range(len(project.types)) for key in keys]
        return {self._namer.names(path).path_text: path for path in paths}

    def apply(self, overwrite: bool) -> Applied:
        if not self._lines:
            raise FileError(self._file, "The table has no rows below its header.")
        edits: dict[Path, _Entry] = {}
        replaced = []
        kept = []
        for path, entry in self._entries().items():
            cell = cell_at(self._project, path)
            if isinstance(entry.value, float) and cell.number is not None and is_same(entry.value, cell.number):
                continue
            if not _is_unedited(entry):
                edits[path] = entry
                if entry.was is not None and cell.number is not None and not is_same(entry.was, cell.number):
                    replaced.append(self._drift_text(path, entry.was, cell, "The file's edit replaces that."))
            elif cell.origin == "inherited" or cell.link == "constant":
                # It follows a number that has changed, and that one has a row of its own.
                continue
            elif overwrite:
                edits[path] = entry
            elif entry.was is not None:
                kept.append(self._drift_text(path, entry.was, cell, "Its row was not edited, so it stays so."))
        edited = self._edited(edits)
        return Applied(edited, self._changes(edited, list(edits)), replaced, kept)

    def _drift_text(self, path: Path, was: float, cell: Cell, outcome: str) -> str:
        now = cell.text if cell.number is None else number_text(cell.number)
        path_text = self._namer.names(path).path_text
        return f"{path_text} was {number_text(was)} when the table was written, and has become {now}. {outcome}"

    def _edited(self, edits: dict[Path, _Entry]) -> Project:
        edited = self._project
        for path, entry in edits.items():
            self._check_edit(path, entry)
        try:
            edited = with_edits(edited, {path: entry.value for path, entry in edits.items()})
        except Refused as refused:
            for path, reason in refused.reasons.items():
                self._note(edits[path].line, reason)
        if self._faults:
            raise TableFaults(self._file, [text for _number, text in sorted(self._faults)])
        return edited

    def _changes(self, edited: Project, paths: list[Path]) -> list[dict[str, Any]]:
        changes = []
        for path in paths:
            old = cell_at(self._project, path)
            new = cell_at(edited, path)
            if old != new:
                changes.append({"path": self._namer.names(path).path_text, "old": old.number, "new": new.number})
        return changes

    def _note(self, line: _Line, message: str) -> None:
        place = f"Row {line.number}, {line.path:.200}" if line.path else f"Row {line.number}"
        self._faults.append((line.number, f"{place}: {message}"))

    def _entries(self) -> dict[Path, _Entry]:
        entries: dict[Path, _Entry] = {}
        for line in self._lines:
            if self._unknown == _MOST_UNKNOWN:
                self._note(line, "The rows from here on were not read. The table seems to be another project's.")
                break
            try:
                path = self._path_of(line)
                entry = self._entry(path, line)
            except MindbenchError as error:
                self._note(line, str(error))
                continue
            first = entries.setdefault(path, entry)
            if first.value != entry.value:
                other = f"row {first.line.number} gives it {first.line.value}"
                self._note(line, f"This gives it {line.value}, and {other}. Keep one of the two.")
        return entries

    def _path_of(self, line: _Line) -> Path:
        if not line.path:
            raise MindbenchError(f"It has the value {line.value:.40} but no path. Give it one, or delete the row.")
        text = composed(line.path)
        if text in self._paths:
            return self._paths[text]
        alike = self._folded.get(text.casefold(), [])
        if len(alike) == 1:
            return alike[0]
        try:
            return resolve(self._project, text.lower() if text.isupper() else text)
        except MindbenchError:
            self._unknown += 1
            raise

    def _entry(self, path: Path, line: _Line) -> _Entry:
        self._refuse_split_value(line)
        if not line.value:
            raise MindbenchError("It has no value. Type one, or delete the row to leave the number as it is.")
        present = cell_at(self._project, path).number
        try:
            was = self._notation.read(line.was, present=present)
        except NotANumber:
            was = None
        value = read_value(self._project, path, line.value, self._notation, present if was is None else was)
        return _Entry(line, value, was)

    def _refuse_split_value(self, line: _Line) -> None:
        """1,5 typed into a file that commas part is two cells, and the first of them is a good number."""
        titles = self._grid.titles
        after = titles.index("value") + 1
        rest = "".join(line.cells[after : after + 1]).strip()
        if self._grid.separator != "," or not rest[:1].isdecimal() or not re.fullmatch(r"[+-]?[\d.]+", line.value):
            return
        if len(line.cells) > len(titles) or titles[after] == "unit":
            raise MindbenchError(
                f"A comma parts '{line.value},{rest}' into two cells. Write it with no comma, as in 1.5 or 1500."
            )

    def _check_edit(self, path: Path, entry: _Entry) -> None:
        """For edits that can be made, and that are hardly what was meant."""
        line = entry.line
        names = self._namer.names(path)
        is_by_position = any(word.isdecimal() for word in names.ids)
        if is_by_position and line.name and line.name.casefold() != plain(_name_text(names)).casefold():
            self._note(
                line,
                f"The row is for '{line.name}', but its path now leads to '{_name_text(names)}'. "
                "Write the table again, or empty the row's name to apply it all the same.",
            )
        present = cell_at(self._project, path).number
        could_be_a_date = present is not None and 1 < present < 32 and not present.is_integer()
        if could_be_a_date and line.value.isdecimal() and _DATE_SERIALS[0] < int(line.value) < _DATE_SERIALS[1]:
            self._note(
                line,
                f"'{line.value}' looks like a date that a spreadsheet made of {present:g}. Type the number again, "
                f"as {line.value}.0 if that is what you mean.",
            )


def _is_unedited(entry: _Entry) -> bool:
    return isinstance(entry.value, float) and entry.was is not None and is_same(entry.value, entry.was)
