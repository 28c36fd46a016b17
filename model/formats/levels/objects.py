"""A level's objects as entities and routes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from model.formats.files import FileError
from model.formats.levels.frames import Frame
from model.formats.levels.level import Level, LevelObject, LevelValue, Link, Remark
from model.formats.levels.names import id_for, named, singular, title_for, words_of
from model.schema.base import FAR, Item, Value
from model.schema.levels import ImportedEntity, ImportedRoute, LevelLink
from model.schema.project import Project
from model.schema.properties import BaseProperty, EnumerationProperty
from model.schema.scenarios import MAX_ENTITIES, Scenario

_SETTINGS = {
    "faction": "faction",
    "team": "faction",
    "side": "faction",
    "archetype": "archetype",
    "heading": "heading",
    "facing": "heading",
    "name": "name",
}
"""A level's properties that stand for an entity's own fields, where the project has no property of that name."""
_HEADINGS = {"right": 0, "east": 0, "down": 90, "south": 90, "left": 180, "west": 180, "up": 270, "north": 270}
_FLAGS = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}
_NUMBER = re.compile(r"[+-]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)")


class _Misfit(Exception):
    """A value that its property cannot take."""


class _Namer:
    """Gives each object the id and the name that it had, or else ones that nothing in the scenario has."""

    def __init__(self, present: Sequence[Item], last: Iterable[ImportedEntity | ImportedRoute]) -> None:
        self._last = {each.key: each for each in last}
        self._present = {item.id for item in present}
        self._ids = self._present | {each.became for each in self._last.values() if each.became}
        self._names = {item.name for item in present} | {each.name for each in self._last.values()}
        # Counting on from the last number keeps a crowd of namesakes from taking quadratic time.
        self._numbers: dict[tuple[str, str], count[int]] = defaultdict(lambda: count(2))

    def _free(self, wanted: str, taken: set[str], joint: str) -> str:
        candidate = wanted
        while candidate in taken:
            candidate = f"{wanted}{joint}{next(self._numbers[wanted, joint])}"
        taken.add(candidate)
        return candidate

    def id(self, key: str, title: str, noun: str) -> str | None:
        """None for one that the designer has deleted."""
        if last := self._last.get(key):
            return last.became if last.became in self._present else None
        return self._free(id_for(title, noun), self._ids, "_")

    def name(self, key: str, title: str) -> str:
        last = self._last.get(key)
        if last and (last.name == title or re.sub(r" \d+$", "", last.name) == title):
            return last.name
        return self._free(title, self._names, " ")


class ObjectImport:
    """Works out `entities` and `routes`: what each object of the level gives under a mapping."""

    def __init__(
        self, project: Project, scenario: Scenario, level: Level, link: LevelLink, frame: Frame, report: list[Remark]
    ) -> None:
        self._project = project
        self._level = level
        self._link = link
        self._frame = frame
        self._properties = [item for item in project.properties if item.owner == "entity"]
        self._matches: dict[str, BaseProperty | None] = {}
        self._unmatched: dict[str, dict[str, None]] = {}
        self._misfits: dict[tuple[str, str], list[str]] = {}
        wanted = self._wanted(report)
        things = [each for each in wanted if not each.is_path]
        paths = [each for each in wanted if each.is_path]
        if max(len(things), len(paths)) > MAX_ENTITIES:
            message = f"It has {len(wanted):,} objects, and the limit is {MAX_ENTITIES:,}. Leave some classes out."
            raise FileError(level.file, message)
        self._by_key = {each.key: each for each in level.objects}
        self._by_name = {each.name: each for each in reversed(wanted) if each.name}
        self._ids: dict[str, str | None] = {}
        self._names: dict[str, str] = {}
        self._name_all(things, _Namer(scenario.entities, link.last_import.entities), "entity")
        self._name_all(paths, _Namer(scenario.routes, link.last_import.routes), "route")
        self.routes = tuple(map(self._route, paths))
        self.entities = tuple(map(self._entity, things))
        self._report_properties(report)

    def _wanted(self, report: list[Remark]) -> list[LevelObject]:
        terrain = {each.key for area in self._level.areas if area.source in self._link.terrain for each in area.objects}
        kept = [each for each in self._level.objects if each.key not in terrain and each.owner not in terrain]
        left_out = Counter(each.object_class for each in kept if self._link.left_out.get(each.object_class))
        for name, number in left_out.items():
            report.append(Remark("left_out", name, f"The mapping leaves its objects out: {number:,}."))
        return [each for each in kept if each.object_class not in left_out]

    def _name_all(self, objects: Sequence[LevelObject], namer: _Namer, noun: str) -> None:
        for each in objects:
            title = each.name or title_for(each.object_class)
            if each.owner:
                title = f"{self._names[each.owner]} {title_for(each.name).lower()}"
            self._names[each.key] = namer.name(each.key, title)
            self._ids[each.key] = namer.id(each.key, title, noun)

    def _metres(self, tiles: complex) -> tuple[float, float]:
        point = self._frame.metres(tiles)
        if max(map(abs, point)) > FAR:
            raise FileError(self._level.file, f"An object lies more than {FAR:,.0f} m from the map, which is too far.")
        return point

    def _route(self, path: LevelObject) -> ImportedRoute:
        points = path.outline
        # A polyline that ends where it began is a loop.
        returns = len(points) > 2 and points[0] == points[-1]
        self._unmatched.setdefault(path.object_class, {}).update(dict.fromkeys(path.properties))
        return ImportedRoute(
            key=path.key,
            became=self._ids[path.key],
            name=self._names[path.key],
            closed=path.is_closed or returns,
            points=tuple(map(self._metres, points[:-1] if returns else points)),
        )

    def _entity(self, thing: LevelObject) -> ImportedEntity:
        fields: dict[str, Any] = {
            "type": self._link.types.get(thing.object_class),
            "archetype": self._link.archetypes.get(thing.object_class),
            "faction": self._link.factions.get(thing.object_class),
            "heading": round(thing.rotation % 360, 6),
        }
        if thing.size and self._project.inherited(fields["type"], "form") == "zone":
            fields["radius"] = min(max(abs(thing.size.real), abs(thing.size.imag)) / 2 * self._frame.tile_size, FAR)
        values: dict[str, Value] = {}
        for name, given in thing.properties.items():
            if given == "":
                continue
            declared = self._property(name) or self._only_route_property(given)
            setting = _SETTINGS.get("".join(words_of(name)))
            try:
                if declared:
                    values[declared.id] = self._value(declared, given)
                elif setting and (setting != "name" or given == thing.name):
                    fields |= self._setting(setting, given)
                else:
                    self._unmatched.setdefault(thing.object_class, {})[name] = None
            except _Misfit as misfit:
                self._misfits.setdefault((name, str(misfit)), []).append(self._names[thing.key])
        return ImportedEntity(
            key=thing.key,
            became=self._ids[thing.key],
            name=self._names[thing.key],
            position=self._metres(thing.centre),
            values={name: value for name, value in values.items() if value is not None},
            **fields,
        )

    def _property(self, name: str) -> BaseProperty | None:
        """A member of a class, such as stats.health, also goes by its own name."""
        if name not in self._matches:
            self._matches[name] = named(self._properties, name) or named(self._properties, name.rpartition(".")[2])
        return self._matches[name]

    def _only_route_property(self, given: LevelValue) -> BaseProperty | None:
        """A path can only be meant for it, whatever the level calls it."""
        target = self._by_key.get(given.key) if isinstance(given, Link) else None
        routes = [item for item in self._properties if item.kind == "route"] if target and target.is_path else []
        return routes[0] if len(routes) == 1 else None

    def _setting(self, setting: str, given: LevelValue) -> dict[str, Value]:
        if setting == "faction":
            return {setting: _id_of(self._project.factions, given, "faction")}
        if setting == "archetype":
            return {setting: _id_of(self._project.archetypes, given, "archetype")}
        if setting == "heading":
            return {
                setting: _number(float(_HEADINGS[word]) if (word := str(given).lower()) in _HEADINGS else given) % 360
            }
        return {}

    def _value(self, declared: BaseProperty, given: LevelValue) -> Value:
        if isinstance(given, list):
            raise _Misfit("It is a list or the like, and a property holds one value.")
        if declared.kind == "number":
            return _number(given)
        if declared.kind == "boolean":
            if str(given).lower() not in _FLAGS:
                raise _Misfit(f"{_shown(given)} is not yes or no.")
            return _FLAGS[str(given).lower()]
        if isinstance(declared, EnumerationProperty):
            return _option(declared, given)
        if declared.kind == "faction":
            return _id_of(self._project.factions, given, "faction")
        if declared.kind == "point" and isinstance(given, complex):
            return self._metres(given)
        target = self._by_key.get(given.key) if isinstance(given, Link) else self._by_name.get(str(given))
        if target and declared.kind == "point":
            return self._metres(target.centre)
        if target is None or target.key not in self._ids or target.is_path != (declared.kind == "route"):
            raise _Misfit(f"{_shown(given)} is no {declared.kind} that comes from this level.")
        return self._ids[target.key]

    def _report_properties(self, report: list[Remark]) -> None:
        for object_class, names in self._unmatched.items():
            if names:
                message = f"The project has no properties called: {', '.join(names)}. Add any, and import again."
                report.append(Remark("left_out", object_class, message))
        for (name, cause), owners in self._misfits.items():
            others = f" and {len(owners) - 1:,} more" if len(owners) > 1 else ""
            report.append(Remark("left_out", f"{owners[0]}{others} › {name}", cause))


def _shown(given: LevelValue) -> str:
    if isinstance(given, Link):
        return "What it refers to"
    if isinstance(given, complex):
        return "A point"
    return f"{given:g}" if isinstance(given, float) else f"'{given!s:.60}'"


def _number(given: LevelValue) -> float:
    if isinstance(given, bool | float) or (isinstance(given, str) and _NUMBER.fullmatch(given)):
        return float(given)
    raise _Misfit(f"{_shown(given)} is not a number.")


def _id_of(items: Sequence[Item], given: LevelValue, noun: str) -> str:
    if isinstance(given, str) and (item := named(items, given)):
        return item.id
    raise _Misfit(f"The project has no {noun} {_shown(given)}.")


def _option(declared: EnumerationProperty, given: LevelValue) -> str:
    text = f"{given:g}" if isinstance(given, float) else str(given)
    if text in declared.options:
        return text
    for option in declared.options:
        if words_of(option) and [*map(singular, words_of(option))] == [*map(singular, words_of(text))]:
            return option
    raise _Misfit(f"{_shown(given)} is not an option of '{declared.label()}'.")
