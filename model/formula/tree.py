"""The typed tree that a checked formula becomes, and the names that a formula may use."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

NUMBER = "number"
BOOLEAN = "boolean"
POINT = "point"
ENTITY = "entity"
FACTION = "faction"
WORLD = "world"
ROUTE = "route"
TYPE = "type"
BEHAVIOR = "behavior"
KEY = "key"
TERRAIN = "terrain"
STANCE = "stance"
FAILURE = "failure"
REQUEST = "request"
ANSWER = "answer"

# What a place may ask for, beside an exact type.
SCORABLE = "scorable"
PLACE = "place"
SUBJECT = "subject"
ANYTHING = "anything"

THIS_BEHAVIOR = "this behavior"
THIS_FORMULA = "this formula"
"""Parameters that the engine fills in. The space keeps them apart from any that an author declares."""

STANCES = ("neutral", "ally", "enemy")
ANSWERS = ("not_asked", "pending", "accepted", "refused", "expired")
FAILURES = (
    "nothing",
    "not_there",
    "no_route",
    "unknown_place",
    "reserved",
    "not_enough",
    "requirement",
    "timed_out",
    "target_gone",
    "child_failed",
    "cannot_start",
    "no_headquarters",
    "refused",
    "stuck",
    "cornered",
)

_OPTION = "option:"
_WORDS = {
    BOOLEAN: "true or false",
    ENTITY: "an entity",
    WORLD: "the world",
    ANSWER: "an answer",
    TYPE: "an entity type",
    TERRAIN: "a terrain type",
    SCORABLE: "a number, or true or false",
    PLACE: "an entity or a point",
    SUBJECT: "an entity, a faction or the world",
    "text": "quoted text",
    "none": "none",
}


def option_type(property_id: str) -> str:
    return _OPTION + property_id


def describe_type(type_: str) -> str:
    if type_.startswith(_OPTION):
        return f"an option of '{type_.removeprefix(_OPTION)}'"
    return _WORDS.get(type_, f"a {type_}")


@dataclass(frozen=True)
class Node:
    """An operation with its result's type and its operands.

    A constant, field or variable has its number or name in `value`.
    """

    op: str
    type: str
    args: tuple["Node", ...] = ()
    value: float | str | None = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def bound(self, arguments: Mapping[str, float | str | None]) -> "Node":
        """The tree with constants in place of its parameters."""
        if self.op == "parameter" and self.value in arguments:
            return Node("constant", self.type, value=arguments[str(self.value)])
        return replace(self, args=tuple(arg.bound(arguments) for arg in self.args))


PLACE_TARGET = Node("variable", POINT, value="target")
"""The target of a behavior that is aimed at places."""


def merged(versions: Sequence[Node]) -> Node:
    """One tree for versions of a formula that differ in their numbers. There it has an operand for each."""
    first = versions[0]
    if all(each == first for each in versions[1:]):
        return first
    if all((each.op, each.value, len(each.args)) == (first.op, first.value, len(first.args)) for each in versions):
        return replace(first, args=tuple(map(merged, zip(*(each.args for each in versions), strict=True))))
    return Node("by_version", first.type, tuple(versions))


@dataclass(frozen=True)
class FieldKind:
    owner: str
    type: str


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The names that one project gives to all its formulas."""

    fields: Mapping[str, FieldKind] = field(default_factory=dict)
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each type whose values are written in quotes, the values that exist."""
    hosts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each host function, the types that it takes and then the one that it gives."""
    handler_parameters: tuple[tuple[str, ...], ...] = ()
    on_places: frozenset[int] = frozenset()
    """The positions of the behaviors that are aimed at places."""
    constants: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Scope:
    """What one formula may refer to beyond the vocabulary, and what it must give."""

    result: str = ANYTHING
    variables: tuple[str, ...] = ("self", "target")
    parameters: tuple[tuple[str, str], ...] = ()
    in_behavior: bool = False
    factions: tuple[str, ...] = ()
    """The variables that stand for a faction and not an entity."""
    on_places: bool = False
    """Whether the target is a point."""

    @property
    def is_constraint(self) -> bool:
        return "mover" in self.variables


def key_uses(node: Node, sense: int = 1) -> Iterator[tuple[str, int]]:
    """Each key that a condition tests: 1 if holding it helps, -1 if it hinders, 0 if it could do either."""
    if node.op == "has_key" and node.args[0].op == "constant":
        yield str(node.args[0].value), sense
    inner = {"and": sense, "or": sense, "not": -sense}.get(node.op, 0)
    for arg in node.args:
        yield from key_uses(arg, inner)
