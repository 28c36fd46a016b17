"""Guessing what a level's layers and classes stand for in a project."""

from collections import Counter
from collections.abc import Collection, Sequence

from model.formats.levels.level import Area, Level
from model.formats.levels.names import ItemT, id_for, named, singular, title_for, words_of
from model.formats.levels.tiled import COLLISION_SHAPES
from model.schema.edits import PALETTE, unique_id
from model.schema.levels import LevelLink
from model.schema.paths import changed
from model.schema.project import Project, find
from model.schema.scenarios import Placement
from model.schema.terrain_types import WALL, TerrainType

WATER = TerrainType(id="water", name="Water", color="#5b9bd5", cost=None)
READY_TERRAIN = (WALL, WATER)
"""These are made where a mapping names one that the project lacks."""

_WALL_WORDS = "wall collision collide collider collidable solid block blocked blocking blocker obstacle impassable"
_WORDS_FOR = {
    WALL.id: {*map(singular, _WALL_WORDS.split()), singular("unwalkable")},
    WATER.id: set(map(singular, ("water", "river", "lake", "sea", "ocean"))),
}
_ONLY_LOOKS = {*map(singular, ("top", "shadow", "deco", "decor", "decoration", "bg", "background", "no", "non", "not"))}
_SPAWN_WORDS = {*map(singular, ("spawn", "spawner", "start", "point", "pos", "position"))}
_SAME_COLOR = 24
"""How far apart two colours' channels may be, out of 255."""


def with_guesses(link: LevelLink, project: Project, level: Level) -> LevelLink:
    """A mapping with guesses for whatever the level has gained since it was last imported."""
    seen = set(link.last_import.seen)
    terrain = _terrain(project, level, seen) | dict(link.terrain)
    types = dict(link.types)
    archetypes = dict(link.archetypes)
    factions = dict(link.factions)
    for name in level.classes:
        if seen_class(name) in seen or all(each.is_path for each in level.classes[name]):
            continue
        like = _entity_for(project, name, level.classes[name][0].has_class)
        for mapping, value in ((types, like.type), (archetypes, like.archetype), (factions, like.faction)):
            if value:
                mapping.setdefault(name, value)
    return changed(link, terrain=terrain, types=types, archetypes=archetypes, factions=factions)


def seen_class(name: str) -> str:
    """How a class is listed among what an import has seen, beside the sources."""
    return f"object:{name}"


def new_terrain_type(project: Project, area: Area) -> TerrainType:
    """One that is named after a source. It is as good as open ground until the designer says otherwise."""
    name = area.source.partition(":")[2].rpartition("=")[2]
    wanted = id_for(name, "terrain")
    if area.source.startswith("value:#"):
        wanted = f"colour_{name[1:]}"
        name = f"Colour {name}"
    taken = [item.id for item in (*project.terrain_types, *READY_TERRAIN)]
    type_id = unique_id(wanted, taken)
    color = area.color or PALETTE[sum(type_id.encode()) % len(PALETTE)]
    return TerrainType(id=type_id, name=title_for(name), color=color)


def new_type_id(project: Project, object_class: str) -> str:
    return unique_id(id_for(object_class, "type"), [item.id for item in project.all_types()])


def _terrain(project: Project, level: Level, seen: Collection[str]) -> dict[str, str | None]:
    areas = [area for area in level.areas if area.count]
    colors = [area for area in areas if area.source.startswith("value:#")]
    guesses: dict[str, str | None] = dict(_by_color(project, colors))
    for area in areas:
        if type_id := _by_name(project, _clues(project, area)):
            guesses[area.source] = type_id
    wall = _ready(project, WALL)
    if wall not in guesses.values():
        values = [area for area in areas if area.source.startswith("value:") and area.source[-1].isdigit()]
        for area in areas:
            if area.source == COLLISION_SHAPES or (values == [area] and not colors):
                guesses.setdefault(area.source, wall)
    return {source: type_id for source, type_id in guesses.items() if source not in seen}


def _clues(project: Project, area: Area) -> Sequence[str]:
    """An object of the class Wall is terrain, but a SecretWall is not, nor what the project has an entity type for."""
    if not (area.source.startswith("class:") and area.objects):
        return area.clues
    plain = (clue for clue in area.clues if len(words_of(clue)) == 1 or named(project.terrain_types, clue))
    return [clue for clue in plain if not named(project.types, clue)]


def _ready(project: Project, ready: TerrainType) -> str:
    return (named(project.terrain_types, ready.id) or ready).id


def _by_name(project: Project, clues: Sequence[str]) -> str | None:
    for clue in clues:
        if own := named(project.terrain_types, clue):
            return own.id
        words = set(map(singular, words_of(clue)))
        if words & _ONLY_LOOKS:
            return None
        if own := _by_a_word(project.terrain_types, words_of(clue)):
            return own.id
        for ready in READY_TERRAIN:
            if words & _WORDS_FOR[ready.id]:
                return _ready(project, ready)
    return None


def _by_a_word(items: Sequence[ItemT], words: Sequence[str]) -> ItemT | None:
    return next(filter(None, (named(items, word) for word in words)), None)


def _channels(color: str | None) -> list[int]:
    return list(bytes.fromhex((color or "#000000")[1:]))


def _by_color(project: Project, areas: Sequence[Area]) -> dict[str, str]:
    """White is open ground, and black is wall. Any other colour is the type that has it, or a new one."""
    guesses = {}
    for area in areas:
        channels = _channels(area.color)
        gaps = {
            item.id: max(abs(ours - theirs) for ours, theirs in zip(_channels(item.color), channels, strict=True))
            for item in project.terrain_types
        }
        if gaps and min(gaps.values()) <= _SAME_COLOR:
            guesses[area.source] = min(gaps, key=gaps.__getitem__)
        elif max(channels) <= 3 * _SAME_COLOR:
            guesses[area.source] = _ready(project, WALL)
        elif min(channels) < 255 - _SAME_COLOR:
            guesses[area.source] = new_terrain_type(project, area).id
    return guesses


def _entity_for(project: Project, object_class: str, is_a_true_class: bool) -> Placement:
    """RedSoldier and soldier_spawn are soldiers, but GuardPost is no guard."""
    words = [word for word in words_of(object_class) if singular(word) not in _SPAWN_WORDS and not word.isdigit()]
    faction = _by_a_word(project.factions, words)
    names = [object_class, " ".join(words)]
    if faction:
        names.append(" ".join(word for word in words if not named([faction], word)))
    kind = _by_a_word(project.all_types(), names)
    archetype = _by_a_word(project.archetypes, names)
    if not (kind or archetype) and words:
        kind = named(project.all_types(), words[-1])
        archetype = named(project.archetypes, words[-1])
    like = Placement(
        id="like", type=kind and kind.id, archetype=archetype and archetype.id, faction=faction and faction.id
    )
    if kind or archetype:
        return _as_placed_elsewhere(project, like)
    return changed(like, type=new_type_id(project, object_class) if is_a_true_class else None)


def _as_placed_elsewhere(project: Project, like: Placement) -> Placement:
    """Fills in what such entities mostly have in the project's scenarios."""
    given = {name: value for name in ("type", "archetype") if (value := getattr(like, name))}
    placed = Counter(
        (entity.type, entity.archetype, entity.faction)
        for scenario in project.scenarios
        for entity in scenario.entities
        if all(getattr(entity, name) == value for name, value in given.items())
    )
    if not placed:
        return like
    kind, archetype, faction = placed.most_common(1)[0][0]
    return changed(
        like,
        type=kind if find(project.all_types(), kind) else None,
        archetype=archetype if find(project.archetypes, archetype) else None,
        faction=like.faction or (faction if find(project.factions, faction) else None),
    )
