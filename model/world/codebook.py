"""The numbers that stand for a project's fields, types, options and other names during a run."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from model.arrays import NONE, Array, groups
from model.formula import tree as t
from model.schema.base import Value
from model.schema.language import vocabulary_of
from model.schema.project import Project
from model.schema.properties import BUILT_IN_FIELDS, NumberProperty
from model.schema.scenarios import Scenario
from model.world.versions import Versions

(
    SEEN,
    POSITION,
    HEADING,
    RADIUS,
    TYPE,
    FACTION,
    RESERVED_BY,
    CONTAINER,
    AMOUNT,
    CLOSED,
    HOME,
    STATIONED,
    MISSING,
    GONE,
) = range(len(BUILT_IN_FIELDS))
UNKNOWN = complex(math.nan, math.nan)
FIRST_FACTION = 1
"""A run's world is followed by its factions. After those of all runs come the entities."""
DEFAULT_RADIUS = 0.4
_EMPTY_CELLS: dict[str, complex] = {t.POINT: UNKNOWN, t.ENTITY: NONE, t.FACTION: NONE, t.ROUTE: NONE, t.TYPE: NONE}


class Codebook:
    """Translates between a project's names and values, and the indexes and cells that a run's arrays hold.

    A field is a built-in field, such as the position, or a property. Its index is its row in `World.values`.

    Shapes:
        fields, field_types, field_owners: (fields,).
        worlds: (runs,), their slots.
        factions: (runs × factions,), their slots.
        sides: (first entity + 1,), the slot that each faction has in the first run, and last none.
        movement_classes: (archetypes + 1,).
        speeds, reaches: (runs, archetypes + 1).
        drifts: (runs,) for each field that drifts in some run.
        ancestry: (types + 1, types + 1), whether the first type is the second or descends from it.
        costs: (types + 1,) for each stock.
    """

    def __init__(self, project: Project, scenario: Scenario, versions: Versions | None = None) -> None:
        self.versions = versions or Versions([project])
        run_count = len(self.versions.of_runs)
        vocabulary = vocabulary_of(project)
        self.project = project
        self.properties = dict(enumerate(project.properties, len(BUILT_IN_FIELDS)))
        self.fields = (*BUILT_IN_FIELDS, *(item.id for item in project.properties))
        self.field_index = {name: index for index, name in enumerate(self.fields)}
        self.field_types = tuple(vocabulary.fields[name].type for name in self.fields)
        self.field_owners = tuple(vocabulary.fields[name].owner for name in self.fields)
        self.names = {**vocabulary.names, t.ROUTE: tuple(route.id for route in scenario.routes)}
        self.archetypes = tuple(archetype.id for archetype in project.archetypes)
        class_places = {item.id: place for place, item in enumerate(project.movement_classes)}
        self.movement_classes = np.array(
            [*(class_places.get(item.movement_class or "", NONE) for item in project.archetypes), NONE]
        )
        """By archetype, and last for entities that have none."""
        self.speeds = self.versions.each(lambda own: [*(item.speed for item in own.archetypes), 0.0]).table()
        self.reaches = self.versions.each(lambda own: [*(item.reach for item in own.archetypes), 0.0]).table()
        self.run_count = run_count
        self.side_count = FIRST_FACTION + len(project.factions)
        """How many slots each run's world and factions take."""
        self.first_entity = run_count * self.side_count
        self.sides = np.append(np.arange(self.first_entity) % self.side_count, NONE)
        self.worlds = np.flatnonzero(self.sides == 0)
        self.factions = np.flatnonzero(self.sides > 0)

        types = self.names[t.TYPE]
        # The spare last row and column answer for an entity with no type.
        self.ancestry = np.zeros((len(types) + 1,) * 2, bool)
        places = {type_id: index for index, type_id in enumerate(types)}
        for index, type_id in enumerate(types):
            self.ancestry[index, [places[item.id] for item in project.lineage(type_id)]] = True

        prices = [*map(project.cost_of, types), {}]
        stocks = sorted({stock for price in prices for stock in price})
        self.costs = {stock: np.array([price.get(stock, 0.0) for price in prices]) for stock in stocks}

        numbers = {field: item for field, item in self.properties.items() if isinstance(item, NumberProperty)}
        self.bounds = {field: (item.minimum, item.maximum) for field, item in numbers.items() if item.bounded}
        drifts = self.versions.each(lambda own: [getattr(item, "drift", 0.0) for item in own.properties]).table()
        self.drifts = {field: rates for field, rates in zip(self.properties, drifts.T, strict=True) if rates.any()}

    def code(self, formula_type: str, name: str | None) -> int:
        """A faction's is its side. Its slot is that plus the slot of its world."""
        if name is None:
            return NONE
        return self.names[formula_type].index(name) + (FIRST_FACTION if formula_type == t.FACTION else 0)

    def encode(self, field: int, value: Value, entities: dict[str, list[int]]) -> complex:
        """An authored value as a cell of the first run. A group stands for its first member."""
        kind = self.field_types[field]
        if isinstance(value, tuple):
            return complex(*value)
        if isinstance(value, str):
            return entities[value][0] if kind == t.ENTITY else self.code(kind, value)
        if value is None:
            return _EMPTY_CELLS.get(kind, 0)
        low, high = self.bounds.get(field, (-math.inf, math.inf))
        return min(max(float(value), low), high)

    def decode(self, field: int, cell: complex, ids: Sequence[str]) -> Any:
        """A cell as JSON. Both unknown and none are null."""
        return self.decode_as(self.field_types[field], cell, ids)

    def decode_all(self, fields: Array, cells: Array, ids: Sequence[str]) -> list[Any]:
        """The same for many cells, most of which are unknown or are points."""
        found: list[Any] = [None] * len(cells)
        known = np.flatnonzero(~np.isnan(cells.real))
        for field, members in groups(fields[known]):
            some = cells[known[members]]
            if self.field_types[field] == t.POINT:
                values = np.column_stack([some.real, some.imag]).tolist()
            else:
                decoded = {cell: self.decode(field, cell, ids) for cell in set(some.real.tolist())}
                values = map(decoded.get, some.real.tolist())
            for place, value in zip(known[members].tolist(), values, strict=True):
                found[place] = value
        return found

    def decode_as(self, kind: str, cell: complex, ids: Sequence[str]) -> Any:
        number = float(cell.real)
        if math.isnan(number):
            return None
        if kind == t.POINT:
            return [number, float(cell.imag)]
        if kind in (t.NUMBER, t.BOOLEAN):
            return number if kind == t.NUMBER else bool(number)
        if number == NONE:
            return None
        if kind == t.FACTION:
            return self.names[kind][self.sides[int(number)] - FIRST_FACTION]
        return ids[int(number)] if kind in (t.ENTITY, t.WORLD) else self.names[kind][int(number)]
