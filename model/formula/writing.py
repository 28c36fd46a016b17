"""A typed tree back to formula text, which checks to a tree that computes the same."""

from collections.abc import Callable, Iterator

from model.formula import tree as t
from model.formula.functions import FUNCTIONS
from model.formula.syntax import quoted
from model.formula.tree import Node

_IF, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(10)
"""How tightly each binds, as in the grammar."""
_INFIX = {
    "or": ("or", _OR),
    "and": ("and", _AND),
    "equal": ("==", _COMPARISON),
    "unequal": ("!=", _COMPARISON),
    "less": ("<", _COMPARISON),
    "at_most": ("<=", _COMPARISON),
    "greater": (">", _COMPARISON),
    "at_least": (">=", _COMPARISON),
    "add": ("+", _SUM),
    "subtract": ("-", _SUM),
    "multiply": ("*", _PRODUCT),
    "divide": ("/", _PRODUCT),
}
_WORDS = ("time", "world", "spot", "known", "known_and_self", "factions")
_STANDS_FOR = {t.POINT: "position", t.FACTION: "faction", t.TYPE: "type"}
_SELF = Node("variable", t.ENTITY, value="self")
_TRUE = Node("constant", t.BOOLEAN, value=1.0)
_Piece = tuple[str, int]
"""Text, and how tightly it binds."""


def written(node: Node, parameter_for: Callable[[Node], str] | None = None) -> str:
    """A quoted name takes its type from a neighbour. Where it has none, it was a parameter, which the caller names."""
    return _Writer(parameter_for).text(node)


def _is_quoted(node: Node) -> bool:
    return node.op == "constant" and node.type not in (t.NUMBER, t.BOOLEAN)


def _leaves(node: Node) -> list[Node]:
    """The operands of a list that the checker joined two at a time, or else just the node's own two."""

    def below(each: Node) -> Iterator[Node]:
        if each.op == node.op:
            for arg in each.args:
                yield from below(arg)
        else:
            yield each

    def is_balanced(each: Node, count: int) -> bool:
        if each.op != node.op or count == 1:
            return each.op != node.op and count == 1
        return is_balanced(each.args[0], count // 2) and is_balanced(each.args[1], count - count // 2)

    leaves = list(below(node))
    return leaves if is_balanced(node, len(leaves)) else list(node.args)


class _Writer:
    def __init__(self, parameter_for: Callable[[Node], str] | None) -> None:
        self._parameter_for = parameter_for

    def text(self, node: Node, at_least: int = _IF) -> str:
        text, binding = self._piece(node)
        return text if binding >= at_least else f"({text})"

    def _typed(self, node: Node, at_least: int = _IF) -> str:
        """For a place that gives a quoted name no type."""
        return self._parameter_for(node) if self._parameter_for and _is_quoted(node) else self.text(node, at_least)

    def _pair(self, first: Node, second: Node, at_least: int) -> tuple[str, str]:
        write = self._typed if _is_quoted(second) else self.text
        return write(first, at_least), self.text(second, at_least)

    def _piece(self, node: Node) -> _Piece:
        args = node.args
        if node.op == "constant":
            text = _constant(node)
            return text, _SIGNED if text.startswith("-") else _ATOM
        if node.op == "or" and (member := self._member(node)):
            return member, _COMPARISON
        if node.op in _INFIX:
            sign, binding = _INFIX[node.op]
            if binding == _COMPARISON:
                return f" {sign} ".join(self._pair(args[0], args[1], _SUM)), binding
            return f"{self.text(args[0], binding)} {sign} {self.text(args[1], binding + 1)}", binding
        if node.op == "power":
            return f"{self.text(args[0], _ATOM)} ^ {self.text(args[1], _SIGNED)}", _POWER
        if node.op == "negate":
            return f"-{self.text(args[0], _SIGNED)}", _SIGNED
        if node.op == "not":
            return f"not {self.text(args[0], _NOT)}", _NOT
        if node.op == "if":
            yes, no = self._pair(args[1], args[2], _IF)
            return f"if {self.text(args[0])} then {yes} else {no}", _IF
        return self._atom(node), _ATOM

    def _member(self, node: Node) -> str:
        """An 'in' list. Written out with 'or', it could be too long, and would roll its luck once for each member."""
        tests = _leaves(node)
        if any(each.op != "equal" or each.args[0] != tests[0].args[0] for each in tests):
            return ""
        return f"{self._typed(tests[0].args[0], _SUM)} in [{', '.join(self.text(each.args[1]) for each in tests)}]"

    def _atom(self, node: Node) -> str:
        op = node.op
        args = node.args
        if op in _WORDS:
            return op
        if op == "variable":
            # An input must suit an entity as its target too.
            return "target.position" if node == t.PLACE_TARGET else str(node.value)
        if op == "field":
            return self._field(node)
        if op in ("x", "y"):
            return f"{self.text(args[0], _ATOM)}.{op}"
        if op.endswith("_over"):
            return self._aggregate(node)
        name, given = self._call(node)
        return f"{name}({', '.join(given)})"

    def _field(self, node: Node) -> str:
        return f"{self._typed(node.args[0], _ATOM)}.{node.value}"

    def _aggregate(self, node: Node) -> str:
        members, value, kept = node.args
        body = str(node.value) if node.op == "count_over" and value == _TRUE else self.text(value)
        condition = "" if kept == _TRUE else f" where {self.text(kept)}"
        return f"{node.op.removesuffix('_over')}({body} for {node.value} in {self.text(members)}{condition})"

    def _call(self, node: Node) -> tuple[str, list[str]]:
        op = node.op
        args = node.args
        if op == "host":
            return str(node.value), [self.text(arg) for arg in args]
        if op == "random":
            return op, []
        if op == "cost":
            return op, [self.text(args[0]), f"faction.{node.value}"]
        if op in ("age", "confidence"):
            is_of_entity = node.value == "seen" and args[0].op != "field"
            return op, [self.text(args[0]) if is_of_entity else self._field(node)]
        if op in ("is_known", "knows_of"):
            return "is_known", [self._typed(args[0])]
        if op.startswith(("can_move", "could_move")):
            thing, destination, amount, *spot = args
            is_all = amount == Node("field", t.NUMBER, (thing,), "amount")
            given = (thing, destination, *spot) if is_all else (thing, destination, *spot, amount)
            return op.removesuffix("_at"), [self.text(each) for each in given]
        if op in ("min", "max"):
            return op, [self.text(each) for each in _leaves(node)]
        if op not in FUNCTIONS:
            return op, [self.text(arg) for arg in args]
        words = [self._argument(arg) for arg in args]
        is_implied = FUNCTIONS[op].first_is_optional and words[0] == self.text(_SELF)
        return op, words[1:] if is_implied else words

    def _argument(self, node: Node) -> str:
        """An entity stands for its position, its faction or its type."""
        if node == t.PLACE_TARGET:
            return "target"
        if node.op == "field" and node.value == _STANDS_FOR.get(node.type) and node.args[0].op == "variable":
            return self.text(node.args[0])
        return self.text(node)


def _constant(node: Node) -> str:
    if node.type == t.BOOLEAN:
        return "true" if node.value else "false"
    if isinstance(node.value, str):
        return quoted(node.value)
    return "none" if node.value is None else repr(float(node.value)).removesuffix(".0")
