"""Metrics: the numbers that a run is summed up by."""

from typing import Literal

from model.formula import tree as t
from model.schema.base import Item, field

BUILT_IN_METRICS = {
    "switches": "Switches",
    "stalls": "Stalls",
    "belief_error": "Belief error (m)",
    "time_to_emergency": "Time to emergency (s)",
}


class Metric(Item):
    noun = "Metric"
    agent: str | None = field(
        None, "Self", "Of a group, the mean over its members is taken.", refers_to="entities", unset="The world"
    )
    formula: str = field(
        "time", "Measures", "It is read from the truth on every tick. True counts as 1.", formula=t.SCORABLE
    )
    take: Literal["last", "mean", "least", "most", "first_time"] = field(
        "last", "Take the", "How the ticks become one number. First time is when it first rose above 0."
    )

    def errors(self) -> list[tuple[str, str]]:
        return [("id", f"'{self.id}' is a built-in metric. Choose another id.")] if self.id in BUILT_IN_METRICS else []


_LISTS_IN_KEYS = {
    "time": ("behaviors",),
    "won": ("factions",),
    "survivors": ("factions",),
    "outcome": ("outcomes",),
    "lost": ("properties", "factions"),
    "dealt": ("properties", "factions"),
}


def key_after_rename(key: str, collection: str, old: str | None, new: str) -> str:
    """A metric's key, such as 'lost.health.red', once an item of some list has another id."""
    kind, *ids = key.split(".")
    if not ids:
        return new if (collection, key) == ("metrics", old) else key
    named = dict(enumerate(_LISTS_IN_KEYS.get(kind, ())))
    renamed = (new if (named.get(place), each) == (collection, old) else each for place, each in enumerate(ids))
    return ".".join([kind, *renamed])
