"""Scenarios: a map, who is on it, what they know at first and what happens when."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from model.schema.balance import Balance
from model.schema.base import (
    EMPTY,
    FAR,
    Color,
    Flag,
    Item,
    Map,
    Model,
    Number,
    Point,
    Slug,
    Value,
    Whole,
    field,
    length,
    seconds,
    share,
)
from model.schema.breakpoints import Breakpoint
from model.schema.constraints import MOVES, Domain, Space, constraint_field, domain_field, space_field
from model.schema.effects import Effect
from model.schema.expectations import MAX_SEED, Ends, Expectation
from model.schema.levels import LevelLink
from model.schema.metrics import Metric
from model.schema.outcomes import Outcome
from model.schema.sweeps import Sweep
from model.schema.terrain import MAX_TILES_ACROSS as MAX_TILES_ACROSS
from model.schema.terrain import OPEN_GROUND as OPEN_GROUND
from model.schema.terrain import Terrain as Terrain

MAX_ENTITIES = 20_000


class Placement(Item):
    """One entity, or a scattered group of them."""

    noun = "Entity"
    archetype: str | None = field(None, "Archetype", "How it thinks.", refers_to="archetypes", unset="Does not think")
    type: str | None = field(None, "Type", "What it is.", refers_to="types", unset="None")
    faction: str | None = field(None, "Faction", "The side it is on.", refers_to="factions", unset="None")
    position: Point = field(
        (0.0, 0.0), "Position", "Where it starts, which is also its home.", unit="m", editor="placement"
    )
    heading: Number = field(0.0, "Heading", "The way it faces: 0 is right and 90 is down.", unit="°", ge=-360, le=360)
    count: Whole = field(1, "Count", "How many of it there are.", ge=1, le=MAX_ENTITIES)
    scatter: Number = length(0.0, "Scatter", "Each starts up to this far away on each axis, by the seed.")
    starts: Literal["on_map", "briefed", "stationed", "absent"] = field(
        "on_map",
        "Starts",
        "On the map; there with a copy of headquarters' memory; off it at headquarters; or not existing, for "
        "a false belief.",
    )
    radius: Number | None = length(None, "Radius", "Its size.", unset="From its type")
    color: Color | None = field(
        None, "Colour", "Its colour on the map, if it has no faction.", editor="color", unset="From faction or type"
    )
    values: Map[Value] = field(
        EMPTY, "Property values", "What it starts with, where that differs from its type.", owner="entity"
    )

    inside: str | None = field(
        None,
        "Inside",
        "The entity that holds it at the start.",
        refers_to="entities",
        unset="The open world",
        section=MOVES,
    )
    offset: Point = field(
        (0.0, 0.0),
        "From its middle",
        "Where it lies in what holds it, if that has room. It can be dragged there on the map.",
        unit="m",
        needs="inside",
        section=MOVES,
        since=2,
    )
    amount: Whole = field(
        1, "Amount", "How many are in it, if its type comes as a stack.", ge=1, le=10**9, section=MOVES
    )
    domain: Domain | None = domain_field("From its type")
    space: Space | None = space_field("From its type")
    mover_constraint: str | None = constraint_field("mover_constraint", "From its type")
    move_constraint: str | None = constraint_field("move_constraint", "From its type")
    contain_constraint: str | None = constraint_field("contain_constraint", "From its type")
    destination_constraint: str | None = constraint_field("destination_constraint", "From its type")

    def errors(self) -> list[tuple[str, str]]:
        if self.inside and self.starts == "stationed":
            return [("inside", "What is stationed cannot also be inside something.")]
        if self.starts in ("briefed", "stationed") and not self.faction:
            return [("faction", f"It starts {self.starts}, so it needs a faction, whose headquarters it belongs to.")]
        return []


class Route(Item):
    noun = "Route"
    closed: Flag = field(True, "Loop", "After the last point comes the first. Otherwise the way leads back again.")
    points: tuple[Point, ...] = field((), "Points", "The places along it, in order.", unit="m")

    def warnings(self) -> list[tuple[str, str]]:
        return [] if self.points else [("points", "The route has no points, so patrolling it fails.")]


class FactionSetup(Model):
    noun = "Faction setup"
    identified_by = "faction"
    faction: str = field("", "Faction", "The faction that this is about.", refers_to="factions")
    headquarters: Point | None = field(
        None, "Headquarters", "Where radio must reach to be heard by headquarters.", unit="m", unset="Always in range"
    )
    values: Map[Value] = field(EMPTY, "Stocks and values", "What it starts with in this scenario.", owner="faction")

    def label(self) -> str:
        return self.faction or self.noun


class TimedEvent(Item):
    noun = "Timed event"
    time: Number = seconds(1.0, "At", "When it first happens.")
    every: Number | None = field(
        None, "Repeats every", "The time between repeats.", unit="s", gt=0, le=FAR, unset="Only once"
    )
    actor: str | None = field(
        None, "Self", "The entity that effects call self.", refers_to="entities", unset="The world"
    )
    target: str | None = field(
        None, "Target", "The entity that effects call target.", refers_to="entities", unset="Self"
    )
    effects: tuple[Effect, ...] = field((), "Effects", "What happens. Their formulas read the true world.")

    def warnings(self) -> list[tuple[str, str]]:
        if self.actor is None and any(
            getattr(effect, "place", "") == "recipient" and effect.whom() == "self" for effect in self.effects
        ):
            return [("actor", "The world has no position. Choose an entity here, or give the effect a fixed point.")]
        return []


class BaseBelief(Model):
    order_matters = False
    kind: str
    holder: Literal["everyone", "agent", "members", "headquarters"] = field(
        "everyone",
        "Known by",
        "Everyone, one agent or group, a faction's members with its headquarters, or headquarters alone.",
    )
    agent: str | None = field(None, "Agent", "Who knows it.", refers_to="entities", shown_when=("holder", ("agent",)))
    faction: str | None = field(
        None, "Faction", "Who knows it.", refers_to="factions", shown_when=("holder", ("members", "headquarters"))
    )
    age: Number = field(0.0, "Age", "How old the knowledge is at the start.", unit="s", ge=0, le=1e6)
    confidence: Number = share(1.0, "Confidence", "How sure they are, 0 to 1.")

    def knower(self) -> str:
        names = {"agent": self.agent, "members": self.faction, "headquarters": f"{self.faction or '…'} headquarters"}
        return names.get(self.holder, "Everyone") or "…"

    def errors(self) -> list[tuple[str, str]]:
        needed = {"agent": "agent", "members": "faction", "headquarters": "faction"}.get(self.holder)
        return [(needed, f"Choose the {needed} that knows this.")] if needed and not getattr(self, needed) else []


class EntityBelief(BaseBelief):
    noun = "About an entity"
    kind: Literal["entity"] = "entity"
    subject: str = field("", "About", "The entity or group that is known of.", refers_to="entities")
    position: Point | None = field(
        None, "Believed at", "Where it is thought to be.", unit="m", unset="Its true position"
    )
    values: Map[Value] = field(EMPTY, "Believed values", "What is thought of it, rightly or not.", owner="entity")

    def label(self) -> str:
        return f"{self.knower()} knows of {self.subject or '…'}"


class TypeBelief(BaseBelief):
    noun = "About every entity of a type"
    kind: Literal["type"] = "type"
    type: str = field("", "Type", "Every entity of this type is known of.", refers_to="types")

    def label(self) -> str:
        return f"{self.knower()} knows of every {self.type or '…'}"


class TerrainBelief(BaseBelief):
    noun = "About terrain"
    kind: Literal["terrain"] = "terrain"
    corner: Point = field((0.0, 0.0), "From", "One corner of the area.", unit="m")
    opposite_corner: Point = field((10.0, 10.0), "To", "The opposite corner.", unit="m")
    believed: Literal["as_it_is", "open_ground", "terrain_type"] = field(
        "as_it_is", "Believed to be", "The truth, or a false picture of the area."
    )
    terrain_type: str | None = field(
        None,
        "Terrain type",
        "What it is thought to be.",
        refers_to="terrain_types",
        shown_when=("believed", ("terrain_type",)),
    )

    def label(self) -> str:
        return f"{self.knower()} knows an area{'' if self.believed == 'as_it_is' else ', falsely'}"


class FactionBelief(BaseBelief):
    noun = "About a faction"
    kind: Literal["faction"] = "faction"
    subject: str = field("", "About", "The faction whose learnt properties are known.", refers_to="factions")
    values: Map[Value] = field(EMPTY, "Believed values", "What is thought of it, rightly or not.", owner="faction")

    def label(self) -> str:
        return f"{self.knower()} knows about {self.subject or '…'}"


class WorldBelief(BaseBelief):
    noun = "About the world"
    kind: Literal["world"] = "world"
    values: Map[Value] = field(EMPTY, "Believed values", "What is thought of it, rightly or not.", owner="world")

    def label(self) -> str:
        return f"{self.knower()} knows about the world"


Belief: TypeAlias = Annotated[
    EntityBelief | TypeBelief | TerrainBelief | FactionBelief | WorldBelief, Field(discriminator="kind")
]


class Scenario(Item):
    noun = "Scenario"
    id: Slug = field(..., "Id", "What scripts and the command line call this.")
    seed: Whole = field(1, "Seed", "The same seed always gives the same run.", ge=0, le=MAX_SEED)
    duration: Number = field(60.0, "Duration", "How long a run lasts.", unit="s", ge=0, le=1e6)
    tick_length: Number = field(0.1, "Tick length", "The simulated time of one step.", unit="s", ge=0.001, le=3600)
    visibility: Number = share(1.0, "Visibility", "Multiplies the confidence of sight: 1 is a clear day.")
    values: Map[Value] = field(EMPTY, "World values", "What the world's properties start at.", owner="world")
    factions: tuple[FactionSetup, ...] = field((), "Factions", "Headquarters and stocks in this scenario.")
    terrain: Terrain | None = field(None, "Terrain", "Without terrain the map is an endless open plain.")
    entities: tuple[Placement, ...] = field((), "Entities", "Who and what is there at the start.")
    routes: tuple[Route, ...] = field((), "Routes", "Paths for patrols.")
    knowledge: tuple[Belief, ...] = field((), "Starting knowledge", "What is believed before anything is seen.")
    events: tuple[TimedEvent, ...] = field((), "Timed events", "What happens by the clock.")
    outcomes: tuple[Outcome, ...] = field(
        (), "Outcomes", "The ways in which a run can end early. The first that holds ends it.", since=2
    )
    expectations: tuple[Expectation, ...] = field((), "Expectations", "What must happen here. Analyze checks them.")
    metrics: tuple[Metric, ...] = field((), "Metrics", "Your own measures of a run, for sweeps.")
    sweep: Sweep = field(Sweep(), "Sweep", "What Analyze runs.")
    balance: Balance = field(Balance(), "Balance", "What Analyze searches for.", since=2)
    breakpoints: tuple[Breakpoint, ...] = field(
        (), "Breakpoints", "Moments at which Simulate pauses. They never change a run."
    )
    level: LevelLink | None = field(
        None, "Level", "The file that its map was imported from.", editor="map", unset="None", since=2
    )

    def sides(self) -> set[str]:
        """The factions that start with agents."""
        return {each.faction for each in self.entities if each.faction and each.archetype and each.starts != "absent"}

    def warnings(self) -> list[tuple[str, str]]:
        if len(self.sides()) < 2 and any(each.on == "last_side_standing" for each in self.outcomes):
            return [("outcomes", "The last side standing needs agents of two factions, and fewer start here.")]
        if not self.outcomes and any(isinstance(each, Ends) for each in self.expectations):
            return [("outcomes", "An expectation is about how a run ends, but there are no outcomes to end one.")]
        return []

    def errors(self) -> list[tuple[str, str]]:
        total = sum(placement.count for placement in self.entities)
        return (
            [("entities", f"There are {total} entities; reduce them to {MAX_ENTITIES}.")]
            if total > MAX_ENTITIES
            else []
        )
