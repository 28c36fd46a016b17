"""Reading the game's own JSON, so that a fault names its place."""

import json
from typing import Self

from mindbench_runtime.reading import Part


class Piece(Part):
    """A piece of a level or a save. Each way of reading it raises ValueError if it is something else."""

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        try:
            return cls(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"It is not JSON ({error}).") from None

    def fault(self, trouble: str) -> ValueError:
        return ValueError(f"Its {self.place or 'top level'} {trouble}.")

    def count(self, least: int = 0) -> int:
        if self.number() % 1 or self.number() < least:
            raise self.fault(f"is not a whole number from {least} up")
        return int(self.data)
