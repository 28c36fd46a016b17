"""Spelling any text as an identifier that Python and every C# compiler accept."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable

_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_AFTER_THE_FIRST = (*_LETTERS, "Nd", "Mn", "Mc")
_LONGEST = 100
"""C# refuses a name of more than 1,023 bytes."""


def _is_portable(character: str, categories: Collection[str]) -> bool:
    """Mono knows an old Unicode, and C# only its first plane. Python reads look-alikes such as ² as other letters."""
    return (
        ord(character) <= 0xFFFF
        and unicodedata.ucd_3_2_0.category(character) in categories
        and unicodedata.category(character) in categories
        and unicodedata.normalize("NFKC", character) == character
        and f"a{character}".isidentifier()
    )


def _words(text: str) -> list[str]:
    spelt = []
    for character in unicodedata.normalize("NFKC", text):
        if _is_portable(character, _AFTER_THE_FIRST):
            spelt.append(character)
        elif character.isascii() or character.isspace():
            spelt.append(" ")
        else:
            spelt.append(f" u{ord(character):04x} ")
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", "".join(spelt)).split()


def _capitals(text: str) -> str:
    """Some scripts, such as Georgian, got their capitals too lately."""
    capitals = text.upper()
    return capitals if all(_is_portable(each, _AFTER_THE_FIRST) for each in capitals) else text


def _started_well(name: str) -> str:
    name = unicodedata.normalize("NFKC", name[:_LONGEST])
    return name if name and _is_portable(name[0], _LETTERS) else f"_{name}"


def upper_snake_case(text: str) -> str:
    """No keyword of Python's is in capitals."""
    return _started_well("_".join(map(_capitals, _words(text))))


def pascal_case(text: str) -> str:
    """No keyword of C#'s begins with a capital."""
    return _started_well("".join(_capitals(word[0]) + word[1:] for word in _words(text)))


def identifiers(ids: Iterable[str], spell: Callable[[str], str], taken: Collection[str] = ()) -> dict[str, str]:
    """A different name for each id.

    Ids that would share a name all get a checksum. Were they numbered, deleting one would hand its name to another.
    """
    names = {each: spell(each) for each in ids}
    while True:
        uses = Counter([*names.values(), *taken])
        clashing = [each for each, name in names.items() if uses[name] > 1]
        if not clashing:
            return names
        for each in clashing:
            checksum = zlib.crc32(f"{each} {names[each]}".encode(errors="surrogatepass"))
            names[each] = f"{names[each].rstrip('_')}_{checksum:08X}"
