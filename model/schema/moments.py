"""A moment: all that one agent's decision went by, frozen as plain data that names everything by id.

Nothing here is checked against the project, so a moment can never stop one from running. A name that the project no
longer has is kept and passed over, and means something again if its item comes back.
"""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from model.formula import tree as t
from model.schema.base import EMPTY, Flag, Map, Model, Number, Point, Value, Whole, field, share
from model.schema.behaviors import Cycle
from model.schema.constraints import Domain, Space, constraint_field, domain_field, space_field
from model.schema.terrain_types import Cost

MOST_TILES = 256 * 256
"""On a larger map, a moment keeps only the answers that the agent got."""
MAP_QUESTIONS = (
    "line_of_sight",
    "path_length",
    "can_stand",
    "terrain_at",
    "height_at",
    "nearest_unexplored",
    "explored",
    "time_unseen",
)
OUTCOMES = ("pending", "completed", "interrupted", "failed")
Tick: TypeAlias = Annotated[Whole, Field(ge=0, le=2**30)]
Stance: TypeAlias = Literal["neutral", "ally", "enemy"]


class Believed(Model):
    """What an agent believes of the world itself. Factions and entities have this and more."""

    values: Map[Value] = field(EMPTY, "Values", "The properties that it knows.", owner="world")
    age: Number = field(0.0, "Age", "How long ago it learnt this.", unit="s", ge=0)
    confidence: Number = share(1.0, "Confidence", "How sure it is, 0 to 1.")
    ages: Map[Number | None] = field(EMPTY, "Other ages", "For fields of another age.", keyed_by="properties")
    confidences: Map[Number | None] = field(
        EMPTY, "Other confidences", "For fields of another confidence.", keyed_by="properties"
    )
    in_view: Flag = field(True, "In view", "Whether the agent sees it now.")


class BelievedFaction(Believed):
    identified_by = "faction"
    values: Map[Value] = field(EMPTY, "Values", "The stocks and values that it knows.", owner="faction")
    faction: str = field(..., "Faction", "The faction that this is about.", refers_to="factions")
    position: Point | None = field(None, "Headquarters", "Where they are believed to be.", unit="m")
    unknown: tuple[str, ...] = field((), "Unknown", "The built-in fields that the agent does not know.")
    stances: Map[Stance] = field(EMPTY, "Stances", "How it stands to each faction.", keyed_by="factions")
    in_play: Flag = field(True, "In play", "Whether it takes part and has not resigned.")
    wiped_out: Flag = field(False, "Wiped out", "Whether it had entities and has none left.")
    answers: Map[Literal["pending", "accepted", "refused", "expired"]] = field(
        EMPTY, "Answers", "What it said to each request of the agent's faction.", keyed_by="requests"
    )
    tribute: Number = field(0.0, "Tribute", "What it has given the agent's faction.")


class BelievedEntity(Believed):
    identified_by = "entity"
    values: Map[Value] = field(EMPTY, "Values", "The properties that it knows.", owner="entity")
    entity: str = field(..., "Entity", "Its id in the run or the game.", min_length=1)
    name: str = field("", "Name", "What it was called.")
    type: str | None = field(None, "Type", "What it is.", refers_to="types")
    faction: str | None = field(None, "Faction", "The side it is on.", refers_to="factions")
    position: Point | None = field(None, "Position", "Where it is.", unit="m")
    heading: Number = field(0.0, "Heading", "The way it faces: 0 is right and 90 is down.", unit="°")
    radius: Number = field(0.4, "Radius", "Its size.", unit="m")
    reserved_by: str | None = field(None, "Reserved by", "The entity that has reserved it.")
    container: str | None = field(None, "Inside", "The entity that holds it.")
    amount: Number = field(1.0, "Amount", "How many are in it.")
    closed: Flag = field(False, "Closed", "Whether it is a closed container.")
    home: Point | None = field(None, "Home", "Where it started.", unit="m")
    stationed: Flag = field(False, "Stationed", "Whether it is at headquarters.")
    missing: Flag = field(False, "Missing", "Whether it was not where it was looked for.")
    gone: Flag = field(False, "Gone", "Whether it is known to exist no more.")
    unknown: tuple[str, ...] = field(
        (), "Unknown", "The built-in fields that the agent does not know. With 'gone', it does not know of it at all."
    )
    is_signal: Flag = field(False, "Signal", "Whether it is a noise or a flare.")
    domain: Domain | None = domain_field("From its type")
    space: Space | None = space_field("From its type")
    mover_constraint: str | None = constraint_field("mover_constraint", "From its type")
    move_constraint: str | None = constraint_field("move_constraint", "From its type")
    contain_constraint: str | None = constraint_field("contain_constraint", "From its type")
    destination_constraint: str | None = constraint_field("destination_constraint", "From its type")

    def label(self) -> str:
        return self.name or self.entity

    @property
    def is_known(self) -> bool:
        return not self.gone and "gone" not in self.unknown


class Doing(Model):
    """What an agent is doing, or last did, with one behavior. Times are in ticks."""

    identified_by = "behavior"
    behavior: str = field(..., "Behavior", "The behavior that this is about.", refers_to="behaviors")
    running: Flag = field(False, "Running", "Whether it is under way.")
    target: str | None = field(None, "Target", "The entity or the place that it is, or was, aimed at.")
    cycle: Cycle = field("update", "Cycle", "The cycle that started it.")
    goal: str | None = field(None, "Goal", "The goal that started it.", refers_to="behaviors")
    outcome: Literal["pending", "completed", "interrupted", "failed"] = field("pending", "Outcome", "How it ended.")
    failure: Literal[t.FAILURES] = field("nothing", "Failure", "Why it last failed.")  # type: ignore[valid-type]
    started: Tick | None = field(None, "Started", "When it last started.")
    layer: Tick = field(0, "Layer", "A goal's present layer.")
    layer_started: Tick | None = field(None, "Layer started", "When that began.")
    last_ran: Tick | None = field(None, "Last ran", "When it last ended.")
    ready: Number | None = field(None, "Ready", "When its cooldown ends.")
    lag: Number = field(0.0, "Lag", "How much of a tick too late it started.")


class Delay(Model):
    """A cooldown or a retry delay for one target."""

    order_matters = False
    behavior: str = field(..., "Behavior", "What must wait.", refers_to="behaviors")
    target: str | None = field(None, "Target", "The entity or the place that it must wait for.")
    until: Number = field(..., "Until", "The tick on which it ends.")
    is_retry: Flag = field(False, "Retry", "Whether it follows a failure.")
    failures: Tick = field(0, "Failures", "How many there were in a row.")


class HeldKey(Model):
    identified_by = "key"
    key: str = field(..., "Key", "The key that is, or was, held.", refers_to="keys")
    until: Number | None = field(None, "Until", "The tick on which it lapses. With none, it is held until taken.")
    until_cycle: tuple[Cycle, ...] = field((), "Until cycle", "It goes when these cycles next run.")
    through_cycle: tuple[Cycle, ...] = field((), "Through cycle", "It goes after these cycles have next run.")


class Emergency(Model):
    """How an agent's own emergency stands, or its faction's."""

    is_on: Flag = field(False, "On", "Whether there is one.")
    has_resigned: Flag = field(False, "Resigned", "Whether it has given up.")
    handler: str | None = field(None, "Handler", "The handler in charge.", refers_to="handlers")
    phase: str | None = field(None, "Phase", "That handler's present phase.")
    phase_started: Tick = field(0, "Phase started", "The tick on which that began.")


class Reservation(Model):
    """A place that a teammate is heading for."""

    behavior: str = field(..., "Behavior", "What the teammate is doing.", refers_to="behaviors")
    place: Point = field(..., "Place", "Where.", unit="m")
    came_first: Flag = field(True, "Came first", "Whether it was chosen before the agent's own.")
    holder: str | None = field(None, "Holder", "The teammate. Its own places never rule each other out.")


class SuppliedPlaces(Model):
    """The places that a game gave for a behavior, as from its navigation mesh."""

    identified_by = "behavior"
    behavior: str = field(..., "Behavior", "What they are the targets of.", refers_to="behaviors")
    places: tuple[Point, ...] = field((), "Places", "They stand in for its grid or its rings.", unit="m")


class TileKind(Model):
    identified_by = "symbol"
    symbol: str = field(..., "Symbol", "The letter that stands for it.", min_length=1, max_length=1)
    terrain_type: str = field(..., "Terrain type", "What it is.", refers_to="terrain_types")
    opacity: Number = share(0.0, "Opacity", "How much it hides.")
    cost: Cost | None = field(1.0, "Cost", "What walking on it costs this agent. With none, it cannot.")
    shunned: Number = field(1.0, "Shunned", "How much the agent minds it. With 0, it never goes there.", ge=0)


class BelievedMap(Model):
    """Tiles go row by row, each run of like ones as a count and a symbol: "3.a" is three open tiles and an "a"."""

    width: Whole = field(..., "Width", "In tiles.", ge=1, le=MOST_TILES)
    tile_size: Number = field(1.0, "Tile size", "The side of one tile.", unit="m", ge=0.01, le=1e6)
    tiles: str = field(..., "Tiles", "A full stop is open ground, and a question mark is unexplored.")
    heights: str = field("", "Heights", "From 'a' for 0 to 'j' for 9, or nothing for flat ground.")
    legend: tuple[TileKind, ...] = field((), "Legend", "What each letter among the tiles stands for.")
    unknown_cost: Cost = field(1.0, "Unknown tile costs", "What the agent assumes when planning.")
    climb_cost: Number = field(0.0, "Climb costs", "Added for each level that it goes up.", ge=0, le=1000)


class Answers(Model):
    """What the map or a host function said. Each row has the arguments, and last the answer."""

    order_matters = False
    question: Literal[MAP_QUESTIONS] | None = field(None, "Question", "If it was put to the map.")  # type: ignore[valid-type]
    host_function: str | None = field(None, "Host function", "If it was put to one.", refers_to="host_functions")
    rows: tuple[Annotated[tuple[Value, ...], Field(min_length=1)], ...] = ()


class Moment(Model):
    """One agent's beliefs, mind and luck as it began to decide."""

    agent: str = field("self", "Agent", "Which of the entities is deciding.", min_length=1)
    tick: Tick = field(0, "Tick", "When it was.")
    tick_length: Number = field(0.1, "Tick length", "The time of one tick.", unit="s", ge=0.001, le=3600)
    seed: Whole = field(1, "Seed", "With the tick and the ids, it gives the agent's luck.")
    luck_ids: Map[str] = field(
        EMPTY, "Luck ids", "The id that each behavior had when it called random().", keyed_by="behaviors"
    )
    properties: tuple[str, ...] | None = field(
        None,
        "Properties",
        "Those that it was asked about: where one has no value, the agent does not know it. "
        "With no list it is made up, and whatever has no value has its starting value.",
        refers_to="properties",
    )
    entities: tuple[BelievedEntity, ...] = field(
        (BelievedEntity(entity="self", position=(0.0, 0.0), home=(0.0, 0.0)),),
        "Entities",
        "The agent and those that it knows of, in the order that breaks ties.",
    )
    factions: tuple[BelievedFaction, ...] = field((), "Factions", "Any that is not here stands as it starts.")
    world: Believed = field(Believed(), "World", "What it believes of the world's properties.")
    doings: tuple[Doing, ...] = field((), "Doings", "Each behavior that it is running or has run.")
    delays: tuple[Delay, ...] = field((), "Delays", "Cooldowns and retry delays for single targets.")
    keys: tuple[HeldKey, ...] = field((), "Keys", "The keys that it holds.")
    own_emergency: Emergency = field(Emergency(), "Own emergency", "By its archetype's plan.")
    faction_emergency: Emergency = field(Emergency(), "Faction's emergency", "By its faction's plan.")
    is_awake: Flag = field(True, "Awake", "Whether it thinks out of turn, and not only because its interval is up.")
    changed_sides: Flag = field(False, "Changed sides", "Whether it has, since it last thought.")
    reservations: tuple[Reservation, ...] = field((), "Reservations", "Its teammates', the oldest first.")
    supplied: tuple[SuppliedPlaces, ...] = field((), "Supplied places", "For the behaviors whose places a game gave.")
    map: BelievedMap | Literal["open_plain", "answers_only"] = Field(default="open_plain")
    answers: tuple[Answers, ...] = field((), "Answers", "From host functions, and from the map where that is not kept.")

    def entity(self, entity_id: str | None) -> BelievedEntity | None:
        return next((each for each in self.entities if each.entity == entity_id), None)
