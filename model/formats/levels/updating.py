"""Bringing a scenario's entities and routes up to date with its level, while keeping the designer's own work.

Each field is compared with what the last import gave it. If it is still that, it follows the level.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from model.formats.levels.frames import Shift
from model.formats.levels.level import Remark
from model.merging.words import listed
from model.schema.base import Model, Path
from model.schema.levels import ImportedEntity, ImportedRoute, LastImport
from model.schema.paths import changed, get, put
from model.schema.project import Project
from model.schema.references import references
from model.schema.scenarios import Placement, Route, Scenario
from model.schema.specs import specs_of

Imported = ImportedEntity | ImportedRoute
PartT = TypeVar("PartT", bound=Model)
_POOLS: dict[str, type[Placement | Route]] = {"entities": Placement, "routes": Route}
_PLACES = ("position", "points", "headquarters", "corner", "opposite_corner", "values")
"""The fields of a scenario's parts that may hold points on its map."""


class Update:
    """Makes `project` and `report`. The scenario at the path already has its new terrain."""

    def __init__(self, project: Project, path: Path, last: LastImport, new: LastImport, shift: Shift) -> None:
        self.report: list[Remark] = []
        self._shift = shift
        self._gone: dict[tuple[str, str], str] = {}
        """The names of what has left the level and was never edited, by pool and id."""
        scenario: Scenario = get(project, path)
        pools = {name: self._pool(name, scenario, getattr(last, name), getattr(new, name)) for name in _POOLS}
        scenario = changed(
            self._shifted(scenario),
            factions=tuple(map(self._shifted, scenario.factions)),
            knowledge=tuple(map(self._shifted, scenario.knowledge)),
            **pools,
        )
        self.project = self._without_the_gone(put(project, path, scenario), path)

    def _moved(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._moved(entry) for key, entry in value.items()}
        if not (isinstance(value, tuple) and value):
            return value
        return tuple(map(self._moved, value)) if isinstance(value[0], tuple) else self._shift.point(value)

    def _shifted(self, part: PartT) -> PartT:
        if not self._shift.moves_things:
            return part
        return changed(part, **{name: self._moved(getattr(part, name)) for name in _PLACES if hasattr(part, name)})

    def _pool(
        self, pool: str, scenario: Scenario, last: Sequence[Imported], new: Sequence[Imported]
    ) -> tuple[Placement | Route, ...]:
        was = {each.became: each for each in last}
        now = {each.became: each for each in new}
        members = []
        orphans = []
        for ours in getattr(scenario, pool):
            if ours.id not in was:
                members.append(self._shifted(ours))
            elif ours.id in now:
                members.append(self._merged(ours, was.pop(ours.id), now.pop(ours.id)))
            else:
                members.append(self._shifted(ours))
                if ours == _made(pool, was[ours.id]):
                    self._gone[pool, ours.id] = ours.label()
                else:
                    orphans.append(ours.label())
        if orphans:
            self.report.append(Remark("note", listed(orphans), "No longer in the level, but kept for your changes."))
        if deleted := [each.name for each in new if each.became is None]:
            self.report.append(Remark("left_out", listed(deleted), "Still in the level, but you deleted it here."))
        return (*members, *(_made(pool, each) for each in now.values() if each.became))

    def _merged(self, ours: Placement | Route, was: Imported, now: Imported) -> Placement | Route:
        fields: dict[str, Any] = {}
        overruled = []
        for name in _given_fields(now):
            versions = [getattr(each, name) for each in (ours, was, now)]
            if name == "values":
                keys = sorted({key for values in versions for key in values})
                entries = {key: self._chosen(name, *(values.get(key, ...) for values in versions)) for key in keys}
                fields[name] = {key: value for key, (value, _) in entries.items() if value is not ...}
                overruled += [key for key, (_, is_overruled) in entries.items() if is_overruled]
            else:
                fields[name], is_overruled = self._chosen(name, *versions)
                if is_overruled:
                    overruled.append(specs_of(type(ours))[name].title.lower())
        if overruled:
            message = f"Both you and the level changed its {listed(overruled)}. Yours is kept."
            self.report.append(Remark("note", ours.label(), message))
        return changed(ours, **fields)

    def _chosen(self, name: str, ours: Any, was: Any, now: Any) -> tuple[Any, bool]:
        """The value to keep, and whether that passes over a change in the level."""
        if ours == was:
            return now, False
        if name in _PLACES:
            ours = self._moved(ours)
            was = self._moved(was)
        return ours, now not in (ours, was)

    def _without_the_gone(self, project: Project, path: Path) -> Project:
        """What the designer's events, expectations or entities name must stay, or they would break."""
        if not self._gone:
            return project
        scenario = get(project, path)
        users: dict[tuple[str, str], set[tuple[str, str] | None]] = {each: set() for each in self._gone}
        for use in references(project):
            if use.pool[:2] == path and (used := (str(use.pool[-1]), use.name)) in users:
                is_in_a_pool = use.path[2] in _POOLS
                users[used].add((str(use.path[2]), get(project, use.path[:4]).id) if is_in_a_pool else None)
        unused = set(self._gone)
        while needed := {each for each in unused if users[each] - unused}:
            unused -= needed
        if kept := [name for each, name in self._gone.items() if each not in unused]:
            message = "No longer in the level, but kept, since the scenario refers to it."
            self.report.append(Remark("note", listed(kept), message))
        pools = {
            name: tuple(each for each in getattr(scenario, name) if (name, each.id) not in unused) for name in _POOLS
        }
        return put(project, path, changed(scenario, **pools))


def _given_fields(imported: Imported) -> list[str]:
    return [name for name in type(imported).model_fields if name not in ("key", "became")]


def _made(pool: str, imported: Imported) -> Placement | Route:
    fields: dict[str, Any] = {name: getattr(imported, name) for name in _given_fields(imported)}
    return _POOLS[pool](id=imported.became or "", **fields)
