"""Name and type checking. It carries on past a fault, so that renaming still finds every mention."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from model.errors import suggestion
from model.formula import advice, format_1
from model.formula import tree as t
from model.formula.aggregates import AGGREGATES, MEMBER
from model.formula.functions import FUNCTIONS, SPECIAL_FORMS
from model.formula.syntax import FormulaError, Syntax, parse
from model.formula.tree import Node, Scope, Vocabulary, describe_type

MAX_AGGREGATE_DEPTH = 2
MAX_OPERATIONS = 20_000

_BROKEN = Node("constant", "broken")
_TRUE = Node("constant", t.BOOLEAN, value=1.0)
_SELF = Node("variable", t.ENTITY, value="self")
_GLOBALS = {
    "true": _TRUE,
    "false": Node("constant", t.BOOLEAN, value=0.0),
    "none": Node("constant", "none"),
    "time": Node("time", t.NUMBER),
    "world": Node("world", t.WORLD),
    "faction": Node("field", t.FACTION, (_SELF,), "faction"),
}
RESERVED_NAMES = frozenset({*_GLOBALS, "self", "target", "recipient", "known", "factions"})
_SOURCES = {"known": t.ENTITY, "known_and_self": t.ENTITY, "factions": t.FACTION}
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power"}
_ORDERINGS = {"<": "less", "<=": "at_most", ">": "greater", ">=": "at_least"}
_ACCEPTED = {
    t.SCORABLE: (t.NUMBER, t.BOOLEAN),
    t.PLACE: (t.ENTITY, t.POINT),
    t.SUBJECT: (t.ENTITY, t.FACTION, t.WORLD),
}
_STANDS_FOR = {t.POINT: "position", t.FACTION: "faction", t.TYPE: "type"}
"""The field that is meant when an entity is given where another type is needed."""
_LITERALS = ("text", "none")


@dataclass(frozen=True)
class Mention:
    """A place in the text that names something in the project. The kind is a type, 'field', 'parameter',
    'host' or 'constant'.
    """

    kind: str
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Checked:
    """A formula's typed tree, with its faults and the names that it mentions."""

    node: Node
    errors: tuple[FormulaError, ...]
    mentions: tuple[Mention, ...]


@lru_cache(maxsize=16384)
def check(text: str, vocabulary: Vocabulary, scope: Scope) -> Checked:
    try:
        syntax = parse(text)
    except FormulaError as error:
        return Checked(_BROKEN, (error.with_traceback(None),), ())
    checker = _Checker(vocabulary, scope)
    node = checker.expect(syntax, scope.result)
    if _is_too_large(node):
        node = checker.fail(
            syntax, f"Written out, this has more than {MAX_OPERATIONS:,} operations. Reduce its 'in' lists or nesting."
        )
    return Checked(node, tuple(checker.errors), tuple(checker.mentions))


def _is_too_large(node: Node) -> bool:
    """'in' and can_move repeat an operand, so nesting them doubles the tree at each level."""
    pending = [node]
    for _ in range(MAX_OPERATIONS):
        pending += pending.pop().args
        if not pending:
            return False
    return True


class _Checker:
    """Turns one formula's syntax tree into a typed tree, collecting errors and mentions on the way."""

    def __init__(self, vocabulary: Vocabulary, scope: Scope) -> None:
        self.vocabulary = vocabulary
        self.scope = scope
        self.variables = {name: t.NUMBER if name == "amount" else t.ENTITY for name in scope.variables}
        self.variables |= dict.fromkeys(scope.factions, t.FACTION)
        if scope.on_places:
            self.variables["target"] = t.POINT
        self.errors: list[FormulaError] = []
        self.mentions: list[Mention] = []
        self.rolls = 0

    def fail(self, where: Syntax, message: str) -> Node:
        self.errors.append(FormulaError(message, where.start, where.end))
        return _BROKEN

    def mention(self, kind: str, where: Syntax) -> None:
        self.mentions.append(Mention(kind, where.word, where.start, where.end))

    def infer(self, syntax: Syntax) -> Node:
        node: Node = getattr(self, f"_{syntax.kind}")(syntax)
        return node

    def expect(self, syntax: Syntax, wanted: str) -> Node:
        if syntax.kind == "brackets":
            return self.expect(syntax.parts[0], wanted)
        if syntax.kind == "conditional" and wanted not in (*_ACCEPTED, t.ANYTHING):
            test, yes, no = syntax.parts
            return Node("if", wanted, (self.expect(test, t.BOOLEAN), self.expect(yes, wanted), self.expect(no, wanted)))
        return self.convert(self.infer(syntax), syntax, wanted)

    def convert(self, node: Node, syntax: Syntax, wanted: str) -> Node:
        while syntax.kind == "brackets":
            syntax = syntax.parts[0]
        if "broken" in (node.type, wanted) or node.type == wanted or node.type in _ACCEPTED.get(wanted, ()):
            return node
        if wanted == t.ANYTHING and node.type not in _LITERALS:
            return node
        if node.type == "none" and wanted in (t.ENTITY, t.FACTION, t.ROUTE, t.TYPE, t.TERRAIN, t.POINT):
            return Node("constant", wanted)
        if node.type == "text" and wanted in self.vocabulary.names:
            self.mention(wanted, syntax)
            choices = self.vocabulary.names[wanted]
            if syntax.word not in choices:
                hint = suggestion(syntax.word, choices)
                return self.fail(syntax, f"'{syntax.word}' is not {describe_type(wanted)}.{hint}")
            return Node("constant", wanted, value=syntax.word)
        if node.type == t.ENTITY and wanted in _STANDS_FOR:
            return Node("field", wanted, (node,), _STANDS_FOR[wanted])
        if node == t.PLACE_TARGET:
            return self.fail(syntax, f"The target is a place here, but {describe_type(wanted)} is needed.")
        needed = "a value" if wanted == t.ANYTHING else describe_type(wanted)
        return self.fail(syntax, f"This is {describe_type(node.type)}, but {needed} is needed.")

    def alike(self, first: Syntax, *others: Syntax) -> tuple[Node, ...]:
        """Operands of one type, which quoted names and 'none' take from their neighbours."""
        pieces = (first, *others)
        nodes = [self.infer(piece) for piece in pieces]
        shared = next((node.type for node in nodes if node.type not in _LITERALS), t.ANYTHING)
        return tuple(self.convert(node, piece, shared) for node, piece in zip(nodes, pieces, strict=True))

    def _brackets(self, syntax: Syntax) -> Node:
        return self.infer(syntax.parts[0])

    def _number(self, syntax: Syntax) -> Node:
        return Node("constant", t.NUMBER, value=float(syntax.word))

    def _text(self, syntax: Syntax) -> Node:
        return Node("constant", "text", value=syntax.word)

    def _name(self, syntax: Syntax) -> Node:
        name = syntax.word
        parameters = dict(self.scope.parameters)
        if name in self.variables:
            return Node("variable", self.variables[name], value=name)
        if name in _GLOBALS:
            return _GLOBALS[name]
        # Not a variable, since a saved formula may give this name to the members of an aggregate.
        if name == "spot" and self.scope.is_constraint:
            return Node("spot", t.POINT)
        if name in parameters:
            self.mention("parameter", syntax)
            return Node("parameter", parameters[name], value=name)
        if name in self.vocabulary.constants:
            self.mention("constant", syntax)
            return Node("constant", t.NUMBER, value=self.vocabulary.constants[name])
        if name in self.vocabulary.fields:
            owner = self.vocabulary.fields[name].owner
            hint = f" Say whose it is, as in {'self' if owner == t.ENTITY else owner}.{name}."
        elif any(name in names for names in self.vocabulary.names.values()):
            hint = f' Put it in quotes: "{name}".'
        elif name in FUNCTIONS:
            hint = f" It is a function: {FUNCTIONS[name].usage}."
        else:
            hint = suggestion(name, [*self.variables, *_GLOBALS, *parameters, *self.vocabulary.constants])
        return self.fail(syntax, f"'{name}' means nothing here.{hint}")

    def _field(self, syntax: Syntax) -> Node:
        owner = self.infer(syntax.parts[0])
        name = syntax.parts[1]
        if owner.type == t.POINT and name.word in ("x", "y"):
            return Node(name.word, t.NUMBER, (owner,))
        if owner == t.PLACE_TARGET and name.word == "position":
            return owner
        self.mention("field", name)
        if owner == t.PLACE_TARGET:
            return self.fail(name, f"The target is a place here, which has no '{name.word}'.")
        kind = self.vocabulary.fields.get(name.word)
        if kind is None:
            return self.fail(
                name, f"There is no property '{name.word}'.{suggestion(name.word, self.vocabulary.fields)}"
            )
        if owner.type not in (kind.owner, "broken"):
            owners = f"{describe_type(kind.owner)}, not to {describe_type(owner.type)}"
            return self.fail(name, f"'{name.word}' belongs to {owners}.")
        return Node("field", kind.type, (owner,), name.word)

    def _minus(self, syntax: Syntax) -> Node:
        return Node("negate", t.NUMBER, (self.expect(syntax.parts[1], t.NUMBER),))

    def _logic(self, op: str, syntax: Syntax) -> Node:
        return Node(op, t.BOOLEAN, tuple(self.expect(part, t.BOOLEAN) for part in syntax.parts))

    def _negation(self, syntax: Syntax) -> Node:
        return self._logic("not", syntax)

    def _both(self, syntax: Syntax) -> Node:
        return self._logic("and", syntax)

    def _either(self, syntax: Syntax) -> Node:
        return self._logic("or", syntax)

    def _conditional(self, syntax: Syntax) -> Node:
        test = self.expect(syntax.parts[0], t.BOOLEAN)
        branches = self.alike(*syntax.parts[1:])
        return Node("if", branches[0].type, (test, *branches))

    def _member(self, syntax: Syntax) -> Node:
        sought, *choices = self.alike(*syntax.parts)
        return _balanced("or", t.BOOLEAN, [Node("equal", t.BOOLEAN, (sought, choice)) for choice in choices])

    def _binary(self, syntax: Syntax) -> Node:
        left = syntax.parts[0]
        sign = syntax.parts[1].word
        right = syntax.parts[2]
        if sign in ("==", "!="):
            return Node("equal" if sign == "==" else "unequal", t.BOOLEAN, self.alike(left, right))
        first = self.infer(left)
        if first.type == t.POINT and sign in "+-*/":
            return Node(_ARITHMETIC[sign], t.POINT, (first, self.expect(right, t.POINT if sign in "+-" else t.NUMBER)))
        operands = (self.convert(first, left, t.NUMBER), self.expect(right, t.NUMBER))
        if sign in _ORDERINGS:
            return Node(_ORDERINGS[sign], t.BOOLEAN, operands)
        return Node(_ARITHMETIC[sign], t.NUMBER, operands)

    def _call(self, syntax: Syntax) -> Node:
        word = syntax.parts[0]
        given = syntax.parts[1:]
        name = word.word
        if name in ("can_move", "could_move"):
            return self._move_question(name, syntax)
        if name in self.vocabulary.hosts and name not in format_1.CALLS:
            self.mention("host", word)
            *wanted, gives = self.vocabulary.hosts[name]
            if len(given) != len(wanted):
                return self.fail(syntax, f"'{name}' takes {', '.join(map(describe_type, wanted)) or 'no arguments'}.")
            return Node("host", gives, tuple(map(self.expect, given, wanted)), name)
        if name in SPECIAL_FORMS:
            return self._special_form(name, syntax)
        if name in ("min", "max") and len(given) > 2:
            return _balanced(name, t.NUMBER, [self.expect(part, t.NUMBER) for part in given])
        function = FUNCTIONS.get(name)
        if function is None:
            for part in given:
                self.infer(part)
            if name in AGGREGATES:
                return self.fail(syntax, f"Write it like this: {AGGREGATES[name].usage}.")
            names = [*FUNCTIONS, *SPECIAL_FORMS, *AGGREGATES, *self.vocabulary.hosts]
            hint = advice.for_function(name) or suggestion(name, names)
            return self.fail(word, f"There is no function '{name}'.{hint}")
        takes = function.takes
        implied = []
        if function.first_is_optional and len(given) == len(takes) - 1:
            implied = [self._implied(takes[0], syntax)]
            takes = takes[1:]
        if len(given) != len(takes):
            return self.fail(syntax, f"'{name}' has the wrong number of arguments. Write it like {function.usage}.")
        return Node(name, function.gives, (*implied, *map(self.expect, given, takes)))

    def _move_question(self, name: str, syntax: Syntax) -> Node:
        given = syntax.parts[1:]
        if self.scope.is_constraint:
            return self.fail(syntax, "A constraint cannot ask about another move.")
        usage = f"Write it like {name}(thing, destination), and then a point in it, an amount, or both in that order."
        if len(given) not in (2, 3, 4):
            return self.fail(syntax, usage)
        thing = self.expect(given[0], t.ENTITY)
        destination = self.expect(given[1], t.PLACE)
        extras = [(self.infer(part), part) for part in given[2:]]
        spot = None
        if extras and extras[0][0].type in (t.POINT, t.ENTITY):
            spot = self.convert(*extras.pop(0), t.POINT)
        if len(extras) > 1:
            return self.fail(syntax, usage)
        amount = self.convert(*extras[0], t.NUMBER) if extras else Node("field", t.NUMBER, (thing,), "amount")
        if spot is None:
            return Node(name, t.BOOLEAN, (thing, destination, amount))
        return Node(f"{name}_at", t.BOOLEAN, (thing, self.convert(destination, given[1], t.ENTITY), amount, spot))

    def _implied(self, wanted: str, call: Syntax) -> Node:
        if wanted != t.BEHAVIOR:
            return self.convert(_SELF, call, wanted)
        if not self.scope.in_behavior:
            return self.fail(call, "This formula is not part of a behavior, so name one in quotes.")
        return Node("parameter", t.BEHAVIOR, value=t.THIS_BEHAVIOR)

    def _special_form(self, name: str, syntax: Syntax) -> Node:
        given = syntax.parts[1:]
        if len(given) != {"random": 0, "cost": 2}.get(name, 1):
            usage = SPECIAL_FORMS[name][0]
            return self.fail(syntax, f"'{name}' has the wrong number of arguments. Write it like {usage}.")
        if name == "random":
            self.rolls += 1
            return Node("random", t.NUMBER, (Node("parameter", "text", value=t.THIS_FORMULA),), float(self.rolls))
        if name == "cost":
            built = self.expect(given[0], t.TYPE)
            stock = self.expect(given[1], t.NUMBER)
            if stock.type != "broken" and (stock.op != "field" or stock.args[0].type != t.FACTION):
                return self.fail(given[1], "Name one of a faction's stocks, as in faction.wood.")
            return Node(name, t.NUMBER, (built,), stock.value)
        if name == "in_view":
            return Node(name, t.BOOLEAN, (self.expect(given[0], t.ENTITY),))
        about = self.expect(given[0], t.ANYTHING)
        if name == "is_known":
            return Node("knows_of" if about.type == t.ENTITY and about.op != "field" else name, t.BOOLEAN, (about,))
        if about.op == "field":
            return replace(about, op=name, type=t.NUMBER)
        if about.type == t.ENTITY:
            return Node(name, t.NUMBER, (about,), "seen")
        if about.type == "broken":
            return about
        return self.fail(given[0], f"'{name}' needs an entity or one of its fields, as in {name}(target.position).")

    def _aggregate(self, syntax: Syntax) -> Node:
        word, body, variable, source, *condition = syntax.parts
        aggregate = AGGREGATES.get(word.word)
        if aggregate is None:
            return self.fail(word, f"'{word.word}' cannot be used with 'for'.{suggestion(word.word, AGGREGATES)}")
        if source.kind == "call" and source.parts[0].word in ("contents", "deep_contents") and len(source.parts) == 2:
            members = Node(source.parts[0].word, t.ENTITY, (self.expect(source.parts[1], t.ENTITY),))
        elif source.kind == "name" and source.word in _SOURCES:
            members = Node(source.word, _SOURCES[source.word])
        else:
            return self.fail(
                source, "After 'in', write known, known_and_self, factions, contents(x) or deep_contents(x)."
            )
        name = variable.word
        member_type = members.type
        if name in self.variables or name in RESERVED_NAMES or name in dict(self.scope.parameters):
            return self.fail(variable, f"The name '{name}' is already in use; pick another.")
        if len(self.variables) - len(self.scope.variables) >= MAX_AGGREGATE_DEPTH:
            return self.fail(syntax, f"'for' may nest at most {MAX_AGGREGATE_DEPTH} deep.")
        self.variables[name] = member_type
        value = self.expect(body, aggregate.takes)
        kept = self.expect(condition[0], t.BOOLEAN) if condition else _TRUE
        del self.variables[name]
        if word.word == "count" and value.type != t.BOOLEAN:
            value = _TRUE
        gives = member_type if aggregate.gives == MEMBER else aggregate.gives
        return Node(f"{word.word}_over", gives, (members, value, kept), name)


def _balanced(op: str, type_: str, nodes: list[Node]) -> Node:
    """Many operands joined two at a time, in a shallow tree so that a long list cannot exhaust the stack."""
    if len(nodes) <= 2:
        return reduce(lambda a, b: Node(op, type_, (a, b)), nodes)
    half = len(nodes) // 2
    return Node(op, type_, (_balanced(op, type_, nodes[:half]), _balanced(op, type_, nodes[half:])))
