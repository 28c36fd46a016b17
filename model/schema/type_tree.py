"""What entity types inherit, worked out once for each list of types."""

from typing import Any

from model.schema.entity_types import BUILT_IN_TYPES, EntityType
from model.schema.identity import cached_by_identity


class TypeTree:
    def __init__(self, own: tuple[EntityType, ...]) -> None:
        self._types = {item.id: item for item in (*BUILT_IN_TYPES, *own)}
        self._lineages: dict[str | None, tuple[EntityType, ...]] = {}
        self._settings: dict[tuple[str | None, str], Any] = {}

    def lineage(self, type_id: str | None) -> tuple[EntityType, ...]:
        if type_id not in self._lineages:
            found: dict[str, EntityType] = {}
            onward = type_id
            while onward in self._types and onward not in found:
                found[onward] = self._types[onward]
                onward = self._types[onward].parent
            self._lineages[type_id] = tuple(found.values())
        return self._lineages[type_id]

    def inherited(self, type_id: str | None, attribute: str) -> Any:
        if (type_id, attribute) not in self._settings:
            settings = (getattr(item, attribute) for item in self.lineage(type_id))
            self._settings[type_id, attribute] = next((value for value in settings if value is not None), None)
        return self._settings[type_id, attribute]


@cached_by_identity
def family_of(types: tuple[EntityType, ...]) -> TypeTree:
    return TypeTree(types)
