"""A game's scene as the maps and the Inspector show it."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from model.inspection.bars import bar_properties, is_own, share, shares_of
from model.places import point_named
from model.recordings.lines import Told
from model.recordings.scene import Lineage, Scene, Subject
from model.records.outcomes import Side
from model.records.snapshot import Marker, Shares
from model.records.values import Inspected, PropertyValue
from model.schema.base import Value
from model.schema.entity_types import FLARE
from model.schema.project import Project, find
from model.schema.properties import NumberProperty
from model.schema.terrain import Terrain
from model.wording.badges import badges
from model.wording.names import Names, shown_name
from model.world.codebook import DEFAULT_RADIUS
from model.world.looks import Look, look_of
from model.world.terrain import ground_of


def as_json(value: Told) -> object:
    return list(value) if isinstance(value, tuple) else value


class Drawing:
    """What stays the same for as long as one config does."""

    def __init__(self, project: Project, lineage: Lineage, terrain: Terrain | None) -> None:
        self.project = project
        self.lineage = lineage
        self.ground = ground_of(project, terrain) if terrain else None
        self.bars = bar_properties(project)
        self._behaviors = {item.id: item for item in project.behaviors}
        letters = badges(tuple(item.label() for item in project.behaviors))
        self._badges = dict(zip(self._behaviors, letters, strict=True))
        self._types = {item.id for item in project.all_types()}
        self._values_of_type = cache(self._type_values)

    def _type_values(self, type_id: str | None) -> dict[str, Value]:
        return {name: value for kind in self.project.lineage(type_id)[::-1] for name, value in kind.values.items()}

    def _type_of(self, subject: Subject) -> str | None:
        return subject.word("type") if subject.word("type") in self._types else None

    def shares(self, subject: Subject, values: Mapping[str, Told]) -> Shares:
        """The values are its true ones, or those that are believed."""
        numbers = [value if isinstance(value := values.get(item.id), float) else None for item in self.bars]
        return shares_of(self.bars, numbers, bool(subject.archetype), self._values_of_type(self._type_of(subject)))

    def marker(self, name: str, subject: Subject, scene: Scene) -> Marker:
        """An entity that the game has not placed is drawn at the origin."""
        project = self.project
        kind = self._type_of(subject)
        behavior, target = self.lineage.main_doing(subject.mind)
        aimed_at = scene.subjects.get(target or "")
        intent = aimed_at.position if aimed_at else point_named(target)
        holds = project.inherited(kind, "domain") not in (None, "nothing")
        radius = max(0.0, subject.number("radius", DEFAULT_RADIUS))
        return Marker(
            id=name,
            name=shown_name(name, subject.name),
            position=subject.position or 0j,
            look=look_of(project, kind, subject.word("faction"), bool(subject.archetype), radius=radius),
            heading=subject.number("heading", 0.0) if subject.archetype else None,
            behavior=self._behaviors.get(behavior or ""),
            badge=self._badges.get(behavior or "", ""),
            target=None if target == name else target,
            intent=None if target == name else intent,
            stationed=subject.values.get("stationed") is True,
            container=subject.word("container") if subject.word("container") in scene.subjects else None,
            amount=subject.number("amount", 1.0),
            holds=holds,
            has_room=holds and project.inherited(kind, "space") == "room",
            closed=subject.values.get("closed") is True,
            is_zone=project.inherited(kind, "form") == "zone",
            is_flare=kind == FLARE,
            bars=self.shares(subject, subject.values),
        )

    def headquarters(self, scene: Scene, names: Names) -> list[Marker]:
        markers = []
        for faction in self.project.factions:
            name = f"faction:{faction.id}"
            if name in scene.subjects and (position := scene.subjects[name].position) is not None:
                markers.append(Marker(name, names.knower(name), position, Look(faction.color, "square", 0.7)))
        return markers

    def sides(self, scene: Scene, had_agents: set[str]) -> list[Side]:
        counts = Counter(agent.word("faction") for agent in scene.agents.values())
        factions = (each for each in self.project.factions if each.id in had_agents or counts[each.id])
        return [Side(each.id, each.label(), each.color, counts[each.id]) for each in factions]

    def inspected(self, name: str, subject: Subject, names: Names, color: str) -> Inspected:
        words = [names.knower(name)]
        if subject.archetype:
            words.append(names.item("archetypes", subject.archetype))
        elif kind := self._type_of(subject):
            words.append(names.item("types", kind))
        if subject.is_entity and (faction := find(self.project.factions, subject.word("faction"))):
            words.append(faction.label())
        values = sorted(self._property_values(subject, names), key=lambda value: value.is_idle)
        return Inspected(id=name, title=" · ".join(dict.fromkeys(words)), color=color, values=values)

    def _property_values(self, subject: Subject, names: Names) -> list[PropertyValue]:
        values_set = self._values_of_type(self._type_of(subject))
        found = []
        for item in self.project.properties:
            if item.owner != ("entity" if subject.is_entity else "faction"):
                continue
            value = subject.values.get(item.id)
            is_default = value == getattr(item, "default", None)
            fullness = None
            if isinstance(item, NumberProperty) and isinstance(value, float):
                is_default = not is_own(item, value, values_set)
                if item.bounded or item.bar == "always":
                    fullness = share(item, value, values_set)
            is_idle = subject.is_entity and not subject.archetype and is_default
            found.append(PropertyValue(item.label(), names.value(as_json(value), item.formula_type), fullness, is_idle))
        return found
