"""Making a scenario from a level, or bringing one up to date with it."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from model.errors import MindbenchError, suggestion
from model.formats.files import is_there
from model.formats.levels.frames import Frame, Shift, present_frame
from model.formats.levels.guesses import READY_TERRAIN, new_terrain_type, seen_class, with_guesses
from model.formats.levels.level import Level, Remark, tidy
from model.formats.levels.named_files import is_on_another_server
from model.formats.levels.names import id_for, title_for
from model.formats.levels.objects import ObjectImport
from model.formats.levels.terrain import repainted, terrain_of
from model.formats.levels.updating import Update
from model.merging.words import listed
from model.schema.edits import PALETTE, append, unique_id
from model.schema.entity_types import EntityType
from model.schema.levels import LastImport, LevelLink
from model.schema.paths import changed, put
from model.schema.project import MAX_TYPES, Project, find
from model.schema.scenarios import Scenario
from model.schema.terrain import Terrain

TILE_SIZES = (0.01, 1000.0)
"""The least and the most metres that a level's tile may be."""


@dataclass(frozen=True, kw_only=True)
class ImportPlan:
    """What the designer chooses. Types that the mapping names and the project lacks are made."""

    level: Level
    scenario: str | None
    """The id of the one to update. None makes a new one."""
    link: LevelLink
    tile_size: float


@dataclass(frozen=True, kw_only=True)
class ImportResult:
    project: Project
    position: int
    """Of the scenario, in the project's list."""
    report: tuple[Remark, ...]

    @property
    def scenario(self) -> Scenario:
        return self.project.scenarios[self.position]

    @property
    def terrain(self) -> Terrain:
        assert self.scenario.terrain
        return self.scenario.terrain

    @property
    def tile_counts(self) -> dict[str, int]:
        """By terrain type. One that the mapping names is listed even if it has no tiles."""
        assert self.scenario.level
        tiles = "".join(self.terrain.rows)
        counts = dict.fromkeys(filter(None, self.scenario.level.terrain.values()), 0)
        for symbol, type_id in self.terrain.legend.items():
            counts[type_id] = counts.get(type_id, 0) + tiles.count(symbol)
        return dict(sorted(counts.items()))

    @property
    def summary(self) -> str:
        labels = {item.id: item.label().lower() for item in self.project.terrain_types}
        tiles = [f"{count:,} {labels.get(type_id, type_id)}" for type_id, count in self.tile_counts.items() if count]
        entities = len(self.scenario.entities)
        routes = len(self.scenario.routes)
        return (
            f"{len(self.terrain.rows[0])} × {len(self.terrain.rows)} tiles ({listed(tiles) if tiles else 'all open'}), "
            f"{entities:,} {'entity' if entities == 1 else 'entities'}, "
            f"{routes:,} {'route' if routes == 1 else 'routes'}"
        )


def scenarios_from(project: Project, file: Path) -> list[Scenario]:
    """Those that came from a file, or failing that from one of its name that is no longer where it was."""
    place = os.path.normcase(Path(os.path.realpath(file.parent), file.name))
    links = [(each, each.level.file) for each in project.scenarios if each.level]
    same = [each for each, linked in links if os.path.normcase(linked) == place]
    namesakes = ((each, linked) for each, linked in links if Path(linked).name.casefold() == file.name.casefold())
    return same or [
        each for each, linked in namesakes if not (is_on_another_server(linked, file) or is_there(Path(linked)))
    ]


def scenario_for(project: Project, level: Level) -> Scenario | None:
    """The one that importing this level would update."""
    for scenario in scenarios_from(project, level.file):
        assert scenario.level
        key = scenario.level.last_import.level_key
        if (key == level.key) if key and level.key else (scenario.level.level == level.name):
            return scenario
    return None


def first_plan(project: Project, level: Level, scenario: Scenario | None) -> ImportPlan:
    """What the scenario remembers, and guesses for the rest. A new one starts from its file's other levels."""
    link = LevelLink(file=level.file.as_posix())
    tile_size = 1.0
    siblings = [each.level for each in scenarios_from(project, level.file) if each.level]
    if scenario and scenario.level:
        link = scenario.level
        tile_size = present_frame(scenario).tile_size
    elif siblings:
        link = changed(siblings[0], last_import=LastImport(seen=siblings[0].last_import.seen))
        tile_size = siblings[0].last_import.tile_size
    link = changed(link, file=level.file.as_posix(), level=level.name)
    return ImportPlan(
        level=level,
        scenario=scenario.id if scenario else None,
        link=with_guesses(link, project, level),
        tile_size=tile_size,
    )


def sources_called(level: Level, written: str) -> list[str]:
    """The sources that the command line means by a name. Its case matters only where two differ by that alone."""
    kind, _, name = written.partition(":")
    wanted = f"{kind.strip().lower()}:{tidy(name)}"
    for fold in (str, str.casefold):
        exact = [area.source for area in level.areas if fold(area.source) == fold(wanted)]
        aliased = [area.source for area in level.areas if fold(wanted) in map(fold, area.aliases)]
        # A property that is named alone stands for all of its values.
        if found := (exact + aliased if wanted.startswith("property:") else exact or aliased):
            return list(dict.fromkeys(found))
    offered = f" It has: {listed(list(level.sources))}." if level.sources else ""
    raise MindbenchError(f"{level.file}: The level has no '{written}'.{suggestion(wanted, level.sources)}{offered}")


def import_level(project: Project, plan: ImportPlan) -> ImportResult:
    if not TILE_SIZES[0] <= plan.tile_size <= TILE_SIZES[1]:
        raise MindbenchError(f"A tile must be from {TILE_SIZES[0]:g} to {TILE_SIZES[1]:g} metres.")
    level = plan.level
    report = list(level.remarks)
    terrain = terrain_of(level, plan.link.terrain, plan.tile_size, report)
    project, position = _with_scenario(project, plan)
    scenario = project.scenarios[position]
    last = scenario.level.last_import if scenario.level else LastImport()
    link = changed(plan.link, last_import=last)
    frame = Frame(level.origin, plan.tile_size)
    objects = ObjectImport(project, scenario, level, link, frame, report)
    new = LastImport(
        level_key=level.key,
        origin=(level.origin.real, level.origin.imag),
        tile_size=plan.tile_size,
        seen=tuple(sorted(_seen(plan))),
        terrain=terrain,
        entities=objects.entities,
        routes=objects.routes,
    )
    project, link = _with_types(project, link, new, level, report)
    shift = Shift(frame, frame)
    if scenario.level:
        present = present_frame(scenario)
        shift = Shift(replace(present, origin=present.origin + _slide(last, new)), frame)
    if scenario.level and scenario.terrain:
        terrain = repainted(scenario.terrain, last.terrain, terrain, shift, report)
    elif scenario.terrain:
        terrain = changed(terrain, known=scenario.terrain.known)
        report.append(Remark("note", "Terrain", "The level replaces the terrain that the scenario had."))
    if shift.moves_things:
        message = "Its corner or its scale changed. What you placed moved with it, but points in formulas did not."
        report.append(Remark("note", "The map", message))
    path = ("scenarios", position)
    project = put(project, path, changed(scenario, terrain=terrain, level=changed(link, last_import=new)))
    update = Update(project, path, last, new, shift)
    report += [*update.report, *_unmapped(plan)]
    return ImportResult(project=update.project, position=position, report=tuple(dict.fromkeys(report)))


def _seen(plan: ImportPlan) -> set[str]:
    """An empty layer is not counted, so that it is guessed at once something is drawn on it."""
    filled = {area.source for area in plan.level.areas if area.count}
    return {*filled, *map(seen_class, plan.level.classes), *plan.link.last_import.seen}


def _with_scenario(project: Project, plan: ImportPlan) -> tuple[Project, int]:
    ids = [each.id for each in project.scenarios]
    if plan.scenario in ids:
        return project, ids.index(plan.scenario)
    title = tidy(plan.level.title)
    scenario = Scenario(id=unique_id(id_for(title, "level"), ids), name=title_for(title))
    return append(project, ("scenarios",), scenario), len(ids)


def _slide(last: LastImport, new: LastImport) -> complex:
    """How many tiles everything moved, if the level was given more or less room at its left or its top.

    The editors keep no record of that. It shows as a change of size together with most objects moving alike.
    """
    sizes = [(len(each.terrain.rows), len(each.terrain.rows[0])) for each in (last, new)]
    frames = [Frame(complex(*each.origin), each.tile_size) for each in (last, new)]
    before = {each.key: frames[0].tiles(each.position) for each in last.entities}
    moves = [frames[1].tiles(each.position) - before[each.key] for each in new.entities if each.key in before]
    counts = Counter(complex(round(move.real, 3), round(move.imag, 3)) for move in moves)
    if sizes[0] == sizes[1] or not counts:
        return 0j
    move, count = counts.most_common(1)[0]
    growth = complex(sizes[1][1] - sizes[0][1], sizes[1][0] - sizes[0][0])
    fits = all(
        step.is_integer() and (not step or grown) for step, grown in zip(_parts(move), _parts(growth), strict=True)
    )
    return move if fits and count > 1 and 2 * count > len(moves) else 0j


def _parts(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _with_types(
    project: Project, link: LevelLink, new: LastImport, level: Level, report: list[Remark]
) -> tuple[Project, LevelLink]:
    """Makes the types that are needed. The mapping loses any others that the project lacks."""
    for source, type_id in link.terrain.items():
        if type_id is None or find(project.terrain_types, type_id):
            continue
        made = find(READY_TERRAIN, type_id)
        if made is None and source in level.sources:
            made = changed(new_terrain_type(project, level.sources[source][0]), id=type_id)
            report.append(Remark("note", made.label(), "This terrain type is new. Give it a cost and an opacity."))
        if made:
            project = append(project, ("terrain_types",), made)
    used = {each.type for each in new.entities}
    types = {item.id: item for item in project.all_types()}
    added: list[EntityType] = []
    for name, type_id in link.types.items():
        if type_id in used and type_id not in types:
            colors = (each.color for each in level.classes.get(name, ()))
            color = next(filter(None, colors), PALETTE[(len(project.types) + len(added)) % len(PALETTE)])
            types[type_id] = EntityType(id=type_id, name=title_for(name), color=color)
            added.append(types[type_id])
    if len(project.types) + len(added) > MAX_TYPES:
        raise MindbenchError(f"Its classes would take the project past {MAX_TYPES:,} entity types. Leave some out.")
    terrain_ids = {None, *(item.id for item in project.terrain_types)}
    link = changed(
        link,
        terrain={source: type_id for source, type_id in link.terrain.items() if type_id in terrain_ids},
        types={name: type_id for name, type_id in link.types.items() if type_id in types},
    )
    return changed(project, types=(*project.types, *added)), link


def _unmapped(plan: ImportPlan) -> Iterator[Remark]:
    level = plan.level
    mapped = [area for area in level.areas if area.source in plan.link.terrain]
    used = {(id(area.grid), number) for area in mapped for number in area.numbers}
    idle = [
        area.source
        for area in level.areas
        if area.grid and area.count and not any((id(area.grid), number) in used for number in area.numbers)
    ]
    for source in dict.fromkeys(idle):
        if source.startswith(("layer:", "value:")) or not mapped:
            yield Remark("left_out", source, "It is given no terrain type.")
    for source in sorted(plan.link.terrain.keys() - level.sources.keys()):
        yield Remark("note", source, "The mapping names this, but the level does not have it. Was it renamed?")
    if idle and not any(area.count for area in mapped):
        yield Remark("note", "Terrain", "Nothing is given a terrain type, so the whole map is open ground.")
