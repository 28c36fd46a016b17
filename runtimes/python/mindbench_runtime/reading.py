"""Reading a config so that every fault names its place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self


class ConfigError(ValueError):
    """The config cannot be run, or the game lacks something that it needs."""


@dataclass(frozen=True)
class Part:
    """A piece of a config's JSON, with the path that leads to it."""

    data: Any
    place: str = ""

    def fault(self, trouble: str) -> ValueError:
        return ConfigError(f"The config is damaged: {self.place or 'its top level'} {trouble}.")

    def _as(self, noun: str, *kinds: type) -> Any:
        if type(self.data) not in kinds:
            raise self.fault(f"is not {noun}")
        return self.data

    def __getitem__(self, name: str) -> Self:
        member = type(self)(self._as("an object", dict).get(name), f"{self.place}.{name}".removeprefix("."))
        if name not in self.data:
            raise member.fault("is missing")
        return member

    def has(self, name: str) -> bool:
        return self._as("an object", dict).get(name) is not None

    def members(self) -> dict[str, Self]:
        return {name: self[name] for name in self._as("an object", dict)}

    def items(self) -> list[Self]:
        return [type(self)(item, f"{self.place}[{place}]") for place, item in enumerate(self._as("a list", list))]

    def text(self) -> str:
        return str(self._as("text", str))

    def flag(self) -> bool:
        return bool(self._as("true or false", bool))

    def number(self) -> float:
        if not -math.inf < self._as("a number", int, float) <= 1.7976931348623157e308:
            raise self.fault("is not a number")
        return float(self.data)

    def number_or_none(self) -> float | None:
        return None if self.data is None else self.number()

    def among(self, names: Sequence[str]) -> int:
        if self.text() not in names:
            raise self.fault(f"names '{self.data}', which does not exist")
        return names.index(self.data)

    def among_or_none(self, names: Sequence[str]) -> int:
        return -1 if self.data is None else self.among(names)

    def all_among(self, names: Sequence[str]) -> list[int]:
        return [item.among(names) for item in self.items()]

    def one_of(self, *words: str) -> str:
        return words[self.among(words)]

    def ids(self) -> list[str]:
        return [item["id"].text() for item in self.items()]
