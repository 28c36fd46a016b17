"""Numbers as spreadsheets write them and people type them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from model.errors import MindbenchError

_PLAIN = str.maketrans({"−": "-", "–": "-", "’": "'"} | dict.fromkeys("\u200b\u200e\u200f\ufeff"))
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '])\d{{3}}((?P=gap)\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
"""By decimal mark. The other mark, a space or an apostrophe may part the thousands."""
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([./-]) ?\d{{1,2}}\1 ?\d{{0,4}}([ T]\d.*)?|\d{{1,2}}/\d{{1,4}}|\d{{1,2}}(\. ?|[-/]){_MONTH}([-/ ]\d+)?"
    rf"|(\d{{1,2}} )?(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[^\W\d]*([-./ ,]+\d+)*"
    rf"|\d+:\d\d.*|\d+[年月].*",
    re.IGNORECASE,
)
_SHOWN_CHARACTERS = 11
"""As many as a spreadsheet's General format shows, and so saves to a CSV file."""


class NotANumber(MindbenchError):
    """Text that gives no number, or more than one."""


def plain(text: str) -> str:
    """Without odd spaces, and without the apostrophe by which a spreadsheet keeps a cell as text."""
    return " ".join(text.translate(_PLAIN).split()).removeprefix("'").strip()


def _readings(text: str) -> dict[str, float]:
    """What the text comes to under each decimal mark that it fits."""
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    found = {}
    for mark, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(text):
            digits = text.replace(match["gap"], "") if match["gap"] else text
            found[mark] = float(digits.replace(",", "."))
    return found


def _why_not_a_number(text: str) -> str:
    if not text:
        return "There is no number."
    shown = f"'{text:.40}'"
    if _DATE.fullmatch(text):
        return (
            f"{shown} is a date or a time. A spreadsheet makes one of a number whose decimal mark is not its own. "
            "Format the cell as a number, and type it again."
        )
    if text.startswith("##"):
        return f"{shown} is what a spreadsheet shows in a column that is too narrow. Widen it."
    if text.startswith(("#", "Err:")):
        return f"{shown} is a spreadsheet's error. Mend the formula in that cell."
    if text.startswith("="):
        return f"{shown} is a formula. Give its result."
    if text.casefold() in ("true", "false"):
        return f"{shown} is a yes or a no, and a number is needed."
    return f"{shown} is not a number."


def number_text(number: float, mark: str = ".", digits: int = 15) -> str:
    return f"{number + 0.0:.{digits}g}".replace(".", mark)


def is_same(read: float, kept: float) -> bool:
    """Whether a number that has been through a spreadsheet is the one that went in.

    A spreadsheet keeps 15 digits, and Excel saves no more of them than it shows.
    """
    if math.isclose(read, kept, rel_tol=1e-14):
        return True
    size = abs(kept)
    if not 1e-4 <= size < 10**_SHOWN_CHARACTERS:
        return read == float(f"{kept:.5e}")
    return read == round(kept, max(0, _SHOWN_CHARACTERS - 1 - len(str(int(size)))))


@dataclass(frozen=True)
class Notation:
    """What is known of how some cells write their numbers."""

    mark: str | None = "."
    """The decimal mark, if it is known."""
    pads_with_zeros: bool = True
    """Whether 1,500 can be one and a half. A spreadsheet writes that as 1,5 unless it is told otherwise."""
    groups_thousands: bool = False
    """Whether some cell is like 1,234.5, so that 1,500 is fifteen hundred."""

    @classmethod
    def of(cls, cells: Iterable[str], usual_mark: str | None) -> "Notation":
        """From the cells that can be read in only one way."""
        marks: set[str] = set()
        pads_with_zeros = False
        groups_thousands = False
        for text in map(plain, set(cells)):
            if len(found := _readings(text)) == 1:
                marks.update(found)
                pads_with_zeros |= re.search(r",\d\d0$", text) is not None
                groups_thousands |= text.count(",") + text.count(".") > 1
        if len(marks) > 1:
            return cls(None)
        return cls(marks.pop() if marks else usual_mark, pads_with_zeros, groups_thousands)

    def read(self, text: str, unit: str = "", present: float | None = None) -> float:
        """`present` is the number that the cell stands for. Text that can mean just that has not been edited."""
        text = plain(text)
        digits = text.removesuffix(unit).strip()
        is_percent = digits.endswith("%")
        found = _readings(digits.removesuffix("%").strip())
        if not found:
            raise NotANumber(_why_not_a_number(text))
        if not all(map(math.isfinite, found.values())):
            raise NotANumber(f"'{text:.40}' is too large.")
        number = self._one_of(found, digits, present)
        return _from_percent(number, text, unit, present) if is_percent else number

    def _one_of(self, found: dict[str, float], text: str, present: float | None) -> float:
        low = min(found.values(), key=abs)
        high = max(found.values(), key=abs)
        if low == high:
            return low
        is_padded = text.endswith("0")
        if present == high:
            return high
        if present == low and not is_padded:
            return low
        is_decimal = self.mark is not None and self.mark in text
        if is_decimal and (self.mark == "." or self.pads_with_zeros or not is_padded):
            return low
        if self.groups_thousands and not is_decimal:
            return high
        decimal = number_text(low, "," if "," in text else ".")
        if decimal == text.removeprefix("+"):
            decimal += "0"
        raise NotANumber(f"'{text}' could mean two numbers. Write {number_text(high)} or {decimal}.")


def _from_percent(percent: float, text: str, unit: str, present: float | None) -> float:
    """To a spreadsheet 50% is 0.5. For a health of 100, whoever typed it hardly meant that."""
    share = float(f"{percent / 100:.15g}")
    if present is None or is_same(share, present) or (unit in ("", "×") and abs(present) <= 2):
        return share
    raise NotANumber(f"'{text}' is a percentage, and this number is not a share. Write the number itself.")
