"""What a scenario remembers of the level that it was imported from."""

from pydantic import Field

from model.schema.base import EMPTY, FAR, Flag, Map, Model, Number, Point, Value, field
from model.schema.terrain import Terrain


class ImportedEntity(Model):
    identified_by = "key"
    key: str = field(..., "Key", "What the level's editor knows the object by.")
    became: str | None = field(None, "Became", "Its entity, unless that was deleted.", refers_to="entities")
    name: str = field("", "Name", "The name that it was given.")
    archetype: str | None = field(None, "Archetype", "The archetype that it was given.", refers_to="archetypes")
    type: str | None = field(None, "Type", "The type that it was given.", refers_to="types")
    faction: str | None = field(None, "Faction", "The faction that it was given.", refers_to="factions")
    position: Point = field((0.0, 0.0), "Position", "Where it was put.", unit="m")
    heading: Number = field(0.0, "Heading", "The way that it was turned.", unit="°", ge=-360, le=360)
    radius: Number | None = field(None, "Radius", "The size that it was given.", unit="m", ge=0, le=FAR)
    values: Map[Value] = field(EMPTY, "Property values", "The values that it was given.", owner="entity")


class ImportedRoute(Model):
    identified_by = "key"
    key: str = field(..., "Key", "What the level's editor knows the line by.")
    became: str | None = field(None, "Became", "Its route, unless that was deleted.", refers_to="routes")
    name: str = field("", "Name", "The name that it was given.")
    closed: Flag = field(False, "Loop", "Whether it was made a loop.")
    points: tuple[Point, ...] = field((), "Points", "The points that it was given.", unit="m")


class LastImport(Model):
    """What the level gave when it was last imported. Whatever differs from this in the scenario is the designer's."""

    level_key: str = field("", "Level key", "What the editor knows the level by, which outlasts a change of name.")
    origin: Point = field((0.0, 0.0), "Origin", "The level's tile that lies at the map's top left corner.")
    tile_size: Number = field(1.0, "Tile size", "The side of one of the level's tiles.", unit="m", ge=0.01, le=1e6)
    seen: tuple[str, ...] = field((), "Seen", "The level's sources and classes. Only new ones are guessed at.")
    terrain: Terrain = field(Terrain(rows=(".",)), "Terrain", "The tiles that it gave.")
    entities: tuple[ImportedEntity, ...] = field((), "Entities", "The entities that it gave.")
    routes: tuple[ImportedRoute, ...] = field((), "Routes", "The routes that it gave.")


class LevelLink(Model):
    noun = "Level"
    file: str = field(
        ..., "File", "The level's file, by its path from the project's folder.", min_length=1, editor="map"
    )
    level: str = field("", "Level in the file", "Which one, where the file holds several.", editor="map")
    shows_art: Flag = field(True, "Show its art", "Draw the level's own tiles and pictures under the maps.")
    terrain: Map[str | None] = field(
        EMPTY,
        "Terrain",
        "The terrain type for each source, such as layer:Walls.",
        refers_to="terrain_types",
        unset="Open ground",
        editor="map",
    )
    types: Map[str] = field(EMPTY, "Types", "The type for each class of object.", refers_to="types", editor="map")
    archetypes: Map[str] = field(
        EMPTY, "Archetypes", "The archetype for each class of object.", refers_to="archetypes", editor="map"
    )
    factions: Map[str] = field(
        EMPTY, "Factions", "The faction for each class of object.", refers_to="factions", editor="map"
    )
    left_out: Map[Flag] = field(EMPTY, "Left out", "Classes of object that are not imported.", editor="map")
    # With no title, it is not authored: forms, checks and usages pass over it. Only renaming and merging look inside.
    last_import: LastImport = Field(default=LastImport())
