"""What can be typed or pasted into cells: a number, a sum such as *1.1, a constant's name, or the word inherit."""

import operator
import re
from collections.abc import Callable, Mapping

from model.errors import MindbenchError, suggestion
from model.schema.base import Path
from model.schema.project import Project
from model.table.cells import cell_at, field_of, options_at, unit_of
from model.table.editing import Edit, Option, Refused, Revert, Tie, with_edits
from model.table.notation import NotANumber, Notation, plain

INHERIT = "inherit"
_SUM = re.compile(r"([*×/÷+]=?|-=|x(?=\s*[\d.,]))\s*(.+)|(-)\s*(.+%)")
"""A bare -5 is the number, since weights and slopes may be negative."""
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    **dict.fromkeys("*×x", operator.mul),
    **dict.fromkeys("/÷", operator.truediv),
    "+": operator.add,
    "-": operator.sub,
}


def _option(options: dict[str, bool | str], word: str) -> Edit:
    by_word = {plain(text).casefold(): value for text, value in options.items()}
    if True in options.values():
        by_word |= {"true": True, "1": True, "false": False, "0": False}
    if word in by_word:
        return Option(by_word[word])
    if word == INHERIT:
        return Revert()
    raise MindbenchError(f"It must be one of: {', '.join(options)}.")


def read_value(project: Project, path: Path, text: str, notation: Notation, present: float | None) -> Edit:
    """For a cell of a file or of the clipboard, where +5 is five."""
    word = plain(text).removeprefix("=").strip().casefold()
    if options := options_at(project, path):
        return _option(options, word)
    _path, holder, spec = field_of(path, project)
    try:
        return notation.read(text, unit_of(project, holder, spec), present)
    except NotANumber:
        if word == INHERIT:
            return Revert()
        for name in ("id", "name"):
            named = [each for each in project.constants if getattr(each, name).casefold() == word]
            if word and len(named) == 1:
                return Tie(named[0].id)
        raise


def _read_typed(project: Project, path: Path, text: str, notation: Notation) -> Edit:
    text = plain(text)
    present = cell_at(project, path).number
    match = _SUM.fullmatch(text)
    if match is None or options_at(project, path):
        try:
            return read_value(project, path, text.removeprefix("="), notation, present)
        except NotANumber as error:
            hint = suggestion(text.removeprefix("="), [each.id for each in project.constants])
            raise NotANumber(f"{error}{hint}") from None
    if present is None:
        raise NotANumber("There is no number here to work from. Type one.")
    sign = (match[1] or match[3])[0]
    operand_text = match[2] or match[4]
    operand = notation.read(operand_text)
    if sign in "+-" and operand_text.endswith("%"):
        operand *= present
    if sign in "/÷" and operand == 0:
        raise NotANumber("A number cannot be divided by zero.")
    result = _OPERATORS[sign](present, operand)
    if abs(result) == float("inf"):
        raise NotANumber("The result is too large.")
    is_whole = field_of(path, project)[2].shape == "whole"
    # Twelve digits, so that 3 × 1.1 is 3.3.
    return float(round(result)) if is_whole else float(f"{result:.12g}")


def with_typed(project: Project, paths: list[Path], text: str, notation: Notation) -> Project:
    """Raises `Refused`."""
    return _with_all(project, paths, lambda path: _read_typed(project, path, text, notation))


def with_pasted(project: Project, texts: Mapping[Path, str], notation: Notation) -> Project:
    """An empty cell leaves its number alone. Raises `Refused`."""
    paths = [path for path, text in texts.items() if plain(text) not in ("", cell_at(project, path).text)]
    return _with_all(
        project, paths, lambda path: read_value(project, path, texts[path], notation, cell_at(project, path).number)
    )


def _with_all(project: Project, paths: list[Path], read: Callable[[Path], Edit]) -> Project:
    """The cells that can be read are tried even if others cannot, so that all faults are told at once."""
    edits = {}
    reasons = {}
    for path in paths:
        try:
            edits[path] = read(path)
        except MindbenchError as error:
            reasons[path] = str(error)
    try:
        project = with_edits(project, edits)
    except Refused as refused:
        reasons.update(refused.reasons)
    if reasons:
        raise Refused(reasons)
    return project
