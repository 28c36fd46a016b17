"""The project: one immutable value that holds everything a designer authors."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from model.errors import MindbenchError, suggestion
from model.schema.archetypes import Archetype
from model.schema.base import Item, Model, Whole, field
from model.schema.behaviors import Behavior, BehaviorSet, Input, Key, SharedConsideration
from model.schema.constants import Constant
from model.schema.constraints import Constraint, open_world_field
from model.schema.detectors import Detector
from model.schema.emergencies import EmergencyPlan, Handler, Request
from model.schema.entity_types import BUILT_IN_TYPES, EntityType
from model.schema.factions import Faction
from model.schema.hosts import HostFunction
from model.schema.knowledge_types import BUILT_IN_KNOWLEDGE, KnowledgeType
from model.schema.properties import Property
from model.schema.scenarios import MAX_ENTITIES, Placement, Scenario
from model.schema.situations import Situation
from model.schema.terrain_types import MovementClass, TerrainType
from model.schema.type_tree import family_of

Format: TypeAlias = Literal[2]
"""The format that projects are saved in. Raising it takes a function in `model.formats.migrations`."""
FORMAT: Format = get_args(Format)[0]
MAX_PROPERTIES = 1000
MAX_TYPES = 1000
MAX_FACTIONS = 500
ItemT = TypeVar("ItemT", bound=Item)


class Project(Model):
    noun = "Project"
    format: Format = FORMAT
    schema_address: SkipJsonSchema[str | None] = Field(default=None, exclude=True)
    """The file's "$schema", by which a text editor checks it. It is only kept, and never fetched."""
    name: str = field("Untitled", "Name", "What the project is called.")
    notes: str = field("", "Notes", "What the project is about.", editor="notes")
    combine: Literal["compensated", "product", "geometric_mean"] = field(
        "compensated",
        "Combine responses by",
        "Compensation and the geometric mean keep a behavior with many considerations from scoring low for that alone.",
    )
    recheck_limit: Whole = field(32, "Recheck limit", "The most waves of tandems in one cycle.", ge=1, le=1000)
    entity_limit: Whole = field(
        5000, "Spawn limit", "Spawning stops when this many entities exist.", ge=1, le=MAX_ENTITIES
    )
    contain_constraint: str | None = open_world_field(
        "As the container", "What may be taken from the ground, or moved along it. Walking is not a move."
    )
    destination_constraint: str | None = open_world_field(
        "As the destination", "What may be put down on the ground, or get out onto it, and where."
    )
    archetypes: tuple[Archetype, ...] = field((), "Archetypes", "How a kind of agent thinks, senses and moves.")
    behavior_sets: tuple[BehaviorSet, ...] = field((), "Behavior sets", "Groups of behaviors that archetypes share.")
    behaviors: tuple[Behavior, ...] = field((), "Behaviors", "The things that agents may choose to do.")
    shared_considerations: tuple[SharedConsideration, ...] = field(
        (), "Shared considerations", "Considerations that are defined once, and used by many behaviors.", since=2
    )
    constants: tuple[Constant, ...] = field(
        (), "Constants", "Named numbers that formulas read, and that other numbers can be tied to.", since=2
    )
    inputs: tuple[Input, ...] = field((), "Inputs", "What considerations can look at.")
    keys: tuple[Key, ...] = field((), "Keys", "Tokens that agents hold and that locks ask for.")
    constraints: tuple[Constraint, ...] = field(
        (),
        "Constraints",
        "Conditions on moves. Put them on a type or an entity, under Holding and moving, "
        "or on the open world, in the project's settings.",
    )
    emergency_plans: tuple[EmergencyPlan, ...] = field(
        (), "Emergency plans", "Detectors and handlers that belong together. Give one to a faction or an archetype."
    )
    detectors: tuple[Detector, ...] = field((), "Detectors", "What notices that things have gone badly wrong.")
    handlers: tuple[Handler, ...] = field((), "Handlers", "What takes over in an emergency, phase by phase.")
    requests: tuple[Request, ...] = field(
        (), "Requests", "What one faction can ask of another, and how that one makes up its mind."
    )
    host_functions: tuple[HostFunction, ...] = field(
        (), "Host functions", "Functions that formulas call by id, and that the game or a plugin file defines."
    )
    properties: tuple[Property, ...] = field(
        (), "Properties", "Your own fields, such as health or hunger.", max_length=MAX_PROPERTIES
    )
    types: tuple[EntityType, ...] = field(
        (), "Entity types", "The kinds of agent, place and item in the world.", max_length=MAX_TYPES
    )
    factions: tuple[Faction, ...] = field(
        (), "Factions", "The sides, with their stances and stocks.", max_length=MAX_FACTIONS
    )
    terrain_types: tuple[TerrainType, ...] = field((), "Terrain types", "Walls, forest, water and the like.")
    movement_classes: tuple[MovementClass, ...] = field((), "Movement classes", "Foot, wheels, air and the like.")
    knowledge_types: tuple[KnowledgeType, ...] = field(
        BUILT_IN_KNOWLEDGE, "Knowledge types", "How facts are remembered, merged and forgotten."
    )
    scenarios: tuple[Scenario, ...] = field((), "Scenarios", "Maps and line-ups to try the agents in.")
    situations: tuple[Situation, ...] = field(
        (), "Situations", "Moments of decision that are kept, with what the agent should choose in them.", since=2
    )

    def label(self) -> str:
        return self.name

    def items(self, collection: str) -> tuple[Item, ...]:
        """A collection, followed by those of its built-in items that the project does not define itself."""
        own: tuple[Item, ...] = getattr(self, collection)
        return own + tuple(item for item in BUILT_IN.get(collection, ()) if find(own, item.id) is None)

    def all_types(self) -> tuple[EntityType, ...]:
        return tuple(item for item in self.items("types") if isinstance(item, EntityType))

    def all_knowledge_types(self) -> tuple[KnowledgeType, ...]:
        return tuple(item for item in self.items("knowledge_types") if isinstance(item, KnowledgeType))

    def lineage(self, type_id: str | None) -> tuple[EntityType, ...]:
        """A type and then its ancestors. It ends at a missing parent or at a cycle."""
        return family_of(self.types).lineage(type_id)

    def inherited(self, type_id: str | None, attribute: str) -> Any:
        """The nearest setting of an attribute along a type's ancestors, or None."""
        return family_of(self.types).inherited(type_id, attribute)

    def setting(self, entity: Placement, attribute: str) -> Any:
        """An entity's own setting, or else its type's."""
        own = getattr(entity, attribute, None)
        return self.inherited(entity.type, attribute) if own is None else own

    def cost_of(self, type_id: str) -> dict[str, float]:
        """What building one takes from each stock."""
        entries = (entry for item in reversed(self.lineage(type_id)) for entry in item.cost.items())
        return {stock: amount for stock, amount in entries if isinstance(amount, float)}

    def stacks(self, entity: Placement) -> bool:
        is_plain = entity.archetype is None and self.setting(entity, "domain") in (None, "nothing")
        return is_plain and self.setting(entity, "form") == "stack"

    def has_room(self, entity: Placement) -> bool:
        """Whether the things in it have positions of their own."""
        return self.setting(entity, "space") == "room" and self.setting(entity, "domain") not in (None, "nothing")

    def scenario(self, id_or_name: str | None = None) -> Scenario:
        if not self.scenarios:
            raise MindbenchError("The project has no scenario to run.")
        if id_or_name is None:
            return self.scenarios[0]
        return self.scenarios[pick([(item.id, item.name) for item in self.scenarios], id_or_name, "scenario")]


BUILT_IN: dict[str, tuple[Item, ...]] = {"types": BUILT_IN_TYPES, "knowledge_types": BUILT_IN_KNOWLEDGE}
COLLECTIONS = (
    "archetypes",
    "behavior_sets",
    "behaviors",
    "shared_considerations",
    "constants",
    "inputs",
    "keys",
    "constraints",
    "emergency_plans",
    "detectors",
    "handlers",
    "requests",
    "host_functions",
    "properties",
    "types",
    "factions",
    "terrain_types",
    "movement_classes",
    "knowledge_types",
    "scenarios",
    "situations",
)


def find(items: Sequence[ItemT], item_id: str | None) -> ItemT | None:
    return next((item for item in items if item.id == item_id), None)


def pick(ids_and_names: Sequence[tuple[str, str]], wanted: str, noun: str) -> int:
    """The position of the thing with this id, or else with this name if no other has it."""
    for column in (0, 1):
        matches = [place for place, pair in enumerate(ids_and_names) if pair[column] == wanted]
        if len(matches) == 1 or (matches and column == 0):
            return matches[0]
        if matches:
            ids = ", ".join(ids_and_names[place][0] for place in matches)
            raise MindbenchError(f"More than one {noun} is called '{wanted}'. Use an id: {ids}.")
    ids = ", ".join(pair[0] for pair in ids_and_names[:12]) + (", …" if len(ids_and_names) > 12 else "")
    hint = suggestion(wanted, [word for pair in ids_and_names for word in pair]) or (
        f" There are: {ids}." if ids else ""
    )
    raise MindbenchError(f"There is no {noun} '{wanted}'.{hint}")
