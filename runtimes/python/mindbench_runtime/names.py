"""The numbers that stand for a config's fields and names.

Inside the runtime every value is a number. NaN is unknown, a reference is an index with -1 for none, and a point is
the complex number x + iy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .reading import Part

NAN = math.nan
NONE = -1
DISCARDED = -2
"""Stands in place of an entity that has been discarded."""
NEVER = -(2**30)
FOREVER = 2**30
CYCLES = ("update", "fixed")
UPDATE, FIXED = range(2)
STANCES = ("neutral", "ally", "enemy")
ANSWERS = ("not_asked", "pending", "accepted", "refused", "expired")
SENSES = ("self", "sight", "hearing", "experience", "start", "planted")
DOMAINS = ("nothing", "open_container", "closed_container", "inventory")
SPACES = ("no_room", "room")
CONSTRAINTS = ("mover_constraint", "move_constraint", "contain_constraint", "destination_constraint")
FAILURES = (
    *("nothing", "not_there", "no_route", "unknown_place", "reserved", "not_enough", "requirement", "timed_out"),
    *("target_gone", "child_failed", "cannot_start", "no_headquarters", "refused", "stuck", "cornered"),
)
_BUILT_IN = {
    **{"seen": "boolean", "position": "point", "heading": "number", "radius": "number", "type": "type"},
    **{"faction": "faction", "reserved_by": "entity", "container": "entity", "amount": "number"},
    **{"closed": "boolean", "home": "point", "stationed": "boolean", "missing": "boolean", "gone": "boolean"},
}
SEEN, POSITION, HEADING, RADIUS, TYPE, FACTION, RESERVED_BY, CONTAINER, AMOUNT, CLOSED, HOME = range(11)
STATIONED, MISSING, GONE = range(11, 14)


def choice(word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise ValueError(f"'{word}' is not one of: {', '.join(words)}.")
    return words.index(word)


def index_of(cell: float) -> int:
    return int(cell) if cell == cell else NONE


@dataclass(frozen=True)
class Field:
    """A built-in field or a property, and how it is learnt."""

    id: str
    type: str
    owner: str = "entity"
    public: bool = False
    visible: bool = True
    fixed: bool = False
    confidence_needed: float = 0.0
    knowledge: int = NONE


def _labels(items: Part) -> list[str]:
    return [item["name" if item.data.get("name") else "id"].text() for item in items.items()]


class Names:
    """A config's ids. `of` lists them for each kind, and a name's number is its place in that list."""

    def __init__(self, root: Part) -> None:
        lists = {"type": "types", "behavior": "behaviors", "key": "keys", "terrain": "terrain_types"}
        lists |= {"request": "requests", "knowledge": "knowledge_types", "constraint": "constraints"}
        lists |= {"archetype": "archetypes", "host": "host_functions", "plan": "emergency_plans"}
        self.of = {kind: root[name].ids() for kind, name in lists.items()}
        self.of |= {"stance": [*STANCES], "failure": [*FAILURES], "answer": [*ANSWERS]}
        # The world is subject 0, so a faction's number is its subject's.
        self.of["faction"] = ["", *root["factions"].ids()]
        self.labels = {kind: _labels(root[name]) for kind, name in lists.items()}
        """What people call each, in the same order."""
        self.labels["faction"] = ["World", *_labels(root["factions"])]
        self.fields = [
            Field(name, kind, visible=name not in ("home", "missing", "gone"), fixed=name in ("type", "radius"))
            for name, kind in _BUILT_IN.items()
        ]
        self.fields += map(self._property, root["properties"].items())
        self.field_ids = [field.id for field in self.fields]
        self.field_codes = {name: self.field_ids.index(name) for name in self.field_ids}

    def _property(self, part: Part) -> Field:
        kind = part["kind"].one_of("number", "boolean", "enumeration", "point", "faction", "entity", "route")
        owner = part["owner"].one_of("entity", "faction", "world")
        if kind == "enumeration":
            kind = f"option:{part['id'].text()}"
            self.of[kind] = [option.text() for option in part["options"].items()]
        return Field(
            part["id"].text(),
            kind,
            owner,
            part["public"].flag() and owner != "entity",
            part["visible"].flag(),
            part["fixed"].flag(),
            part["confidence_needed"].number(),
            part["knowledge"].among_or_none(self.of["knowledge"]),
        )

    def cell(self, kind: str, part: Part) -> float | complex:
        """A value that the config writes out."""
        if part.data is None:
            return NAN if kind == "point" else float(NONE)
        if kind == "point":
            if len(pair := part.items()) != 2:
                raise part.fault("is not a point")
            return complex(pair[0].number(), pair[1].number())
        if kind in ("number", "boolean"):
            return part.number() if kind == "number" else float(part.flag())
        return float(part.among(self.of.get(kind, ())))
