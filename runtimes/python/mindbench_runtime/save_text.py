"""The JSON of a save or a saved report, read so that every fault names its place."""

import json
from typing import Any

from .names import SENSES
from .reading import Part

FORMAT = 1
"""The latest format of save and of report that this runtime reads."""
_LARGEST_TICK = 2**31 - 1


class SaveError(ValueError):
    """A save or a saved report is damaged, or newer than this runtime."""


class Saved(Part):
    """A piece of a save's JSON, with the path that leads to it."""

    noun = "save"

    def fault(self, trouble: str) -> SaveError:
        return SaveError(f"The {self.noun} is damaged: {self.place or 'its top level'} {trouble}.")

    def mapping(self) -> dict[str, Any]:
        members: dict[str, Any] = self._as("an object", dict)
        return members

    def over(self, defaults: dict[str, Any]) -> "Saved":
        """With the members that were left out."""
        return type(self)({**defaults, **self.mapping()}, self.place)

    def whole(self, least: int = -_LARGEST_TICK, most: int = _LARGEST_TICK) -> int:
        number = self.number()
        if number % 1 or not least <= number <= most:
            raise self.fault(f"is not a whole number from {least} to {most}")
        return int(number)

    def serial(self) -> int:
        return self.whole(0, 2**53)

    def text_or_none(self) -> str | None:
        return None if self.data is None else self.text()

    def fixed(self, length: int) -> list["Saved"]:
        items = self.items()
        if len(items) != length:
            raise self.fault(f"does not have {length} items")
        return items

    def check_facts(self, latest_tick: int = _LARGEST_TICK) -> None:
        for group in self.items():
            values, tick, confidence, observer, sense, misperceived, hops = group.fixed(7)
            values.mapping()
            tick.whole(most=latest_tick)
            confidence.number()
            observer.text_or_none()
            sense.one_of(*SENSES)
            misperceived.flag()
            hops.whole(0)


class SavedReport(Saved):
    noun = "report"


def dump(noun: str, members: dict[str, Any]) -> str:
    """In ASCII, so that it survives whatever encoding a game writes it in."""
    data = {"kind": f"mindbench-{noun}", "format": FORMAT, **members}
    return json.dumps(data, allow_nan=False, separators=(",", ":"))


def parse(text: str | bytes, kind: type[Saved] = Saved) -> Saved:
    noun = kind.noun
    try:
        data = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (TypeError, ValueError, RecursionError) as error:
        raise SaveError(f"The {noun} is damaged: it is not JSON ({error}).") from None
    if not isinstance(data, dict) or data.get("kind") != f"mindbench-{noun}":
        raise SaveError(f"This is not a {noun} that a Mindbench runtime wrote.")
    root = kind(data)
    if (found := root["format"].whole(1)) > FORMAT:
        raise SaveError(
            f"The {noun} has format {found}, and this runtime reads formats up to {FORMAT}. It needs a newer runtime."
        )
    return root
