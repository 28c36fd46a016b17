"""A typed tree to a function that computes it for a whole frame of contexts at once.

Callers silence NumPy's floating-point warnings: a division by zero is an ordinary unknown here.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from model.arrays import NONE, Array, as_index, broadcast
from model.formula import tree as t
from model.formula.aggregates import AGGREGATES
from model.formula.frame import Compiled, Frame, Subjects, position_of
from model.formula.functions import CAN_FAULT, FUNCTIONS, OPERATORS, cost, finite
from model.formula.nesting import is_inside
from model.formula.tree import Node

_CELLS_AT_ONCE = 2_000_000


class ExpressionCompiler:
    """Equal subtrees compile to the same function, whose result a frame then computes once."""

    def __init__(self, code_of: Callable[[str, str], int], versions: Array) -> None:
        """`versions` is (runs,): which version of the project each run has."""
        self._code_of = code_of
        self._versions = versions
        self._compiled: dict[Node, Compiled] = {}

    def compile(self, node: Node) -> Compiled:
        if node not in self._compiled:
            self._compiled[node] = self._constant(node) if node.op == "constant" else _shared(self._build(node))
        return self._compiled[node]

    def has_compiled(self, op: str) -> bool:
        return any(node.op == op for node in self._compiled)

    def fault_test(self, node: Node) -> Compiled | None:
        """A function that tells where arithmetic, and not ignorance, made a formula unknown."""
        risks = [(self.compile(risk), [self.compile(arg) for arg in risk.args]) for risk in _risks(node)]

        def faulted(frame: Frame) -> Array:
            found = np.zeros((), bool)
            for result, operands in risks:
                found = found | (np.isnan(result(frame)) & ~np.isnan(sum(operand(frame) for operand in operands)))
            return found

        return faulted if risks else None

    def _constant(self, node: Node) -> Compiled:
        if node.value is None:
            value = np.asarray(complex(math.nan, math.nan) if node.type == t.POINT else float(NONE))
        elif node.type == t.FACTION:
            side = float(self._code_of(node.type, str(node.value)))
            return lambda frame: np.asarray(frame.view.worlds(frame.agents) + side)
        elif isinstance(node.value, str):
            value = np.asarray(float(self._code_of(node.type, node.value)))
        else:
            value = np.asarray(float(node.value))
        return lambda _frame: value

    def _build(self, node: Node) -> Compiled:
        name = str(node.value)
        match node.op:
            case "time":
                return lambda frame: np.asarray(frame.view.time)
            case "world":
                return lambda frame: frame.view.worlds(frame.agents).astype(float)
            case "variable" if node.type == t.NUMBER:
                return lambda frame: frame.numbers[name]
            case "variable" if node.type == t.POINT:
                return lambda frame: position_of(frame.view, frame.variables[name])
            case "spot":
                return lambda frame: frame.numbers["spot"]
            case "host":
                arguments = [self.compile(arg) for arg in node.args]
                return lambda frame: frame.queries.call_host(frame, name, [argument(frame) for argument in arguments])
            case "variable":
                return lambda frame: frame.variables[name].index.astype(float)
            case "random":
                purpose = f"{node.args[0].value}#{name}"
                return lambda frame: frame.dice.roll(purpose, *(held.index for held in frame.variables.values()))
            case "by_version":
                return self._by_version(node)
            case "cost":
                built = self.compile(node.args[0])
                return lambda frame: cost(frame, built(frame), name)
            case "field" | "age" | "confidence" | "in_view" | "knows_of":
                return self._belief(node)
            case op if op.endswith("_over"):
                return self._aggregate(node)
        run = OPERATORS.get(node.op) or FUNCTIONS[node.op].run
        operands = [self.compile(arg) for arg in node.args]
        return lambda frame: run(frame, *[operand(frame) for operand in operands])

    def _by_version(self, node: Node) -> Compiled:
        if all(each.op == "constant" for each in node.args):
            table = np.array([each.value for each in node.args], float)[self._versions]
            return lambda frame: np.asarray(table[frame.dice.runs[frame.agents]])
        choices = [self.compile(each) for each in node.args]

        def choose(frame: Frame) -> Array:
            own = self._versions[frame.dice.runs[frame.agents]]
            return np.select([own == place for place in range(len(choices))], [each(frame) for each in choices])

        return choose

    def _subjects(self, node: Node) -> Callable[[Frame], Subjects]:
        if node.op == "variable":
            return lambda frame: frame.variables[str(node.value)]
        index = self.compile(node)
        return lambda frame: frame.view.locate(frame.agents, as_index(index(frame)))

    def _belief(self, node: Node) -> Compiled:
        whose = self._subjects(node.args[0])
        field_id = str(node.value)
        has_default = node.type in (t.NUMBER, t.BOOLEAN)

        def read(frame: Frame) -> Array:
            values = frame.view.read(field_id, whose(frame))
            if not (frame.use_defaults and has_default):
                return values
            default = frame.view.default(field_id, whose(frame))
            return np.where(np.isnan(values), default if node.type == t.NUMBER else default != 0, values)

        readers: dict[str, Compiled] = {
            "field": read,
            "age": lambda frame: frame.view.age(field_id, whose(frame)),
            "confidence": lambda frame: frame.view.confidence(field_id, whose(frame)),
            "in_view": lambda frame: frame.view.in_view(whose(frame)).astype(float),
            "knows_of": lambda frame: np.asarray(frame.view.read("gone", whose(frame)) == 0, float),
        }
        return readers[node.op]

    def _aggregate(self, node: Node) -> Compiled:
        reduce = AGGREGATES[node.op.removesuffix("_over")].reduce
        source = node.args[0].op
        over_factions = source == "factions"
        name = str(node.value)
        body = self.compile(node.args[1])
        condition = self.compile(node.args[2])
        holder = self.compile(node.args[0].args[0]) if node.args[0].args else None
        inner = [part for arg in node.args for part in arg.walk()]
        nests = any(part.op.endswith("_over") for part in inner)
        used = {"self", *(part.value for part in inner if part.op == "variable")}
        # Asking each member something for every target can be dear. Then only those that pass the filter are asked.
        is_dear = t.PLACE_TARGET in inner or _looks_from_each_target(node)
        filters_first = is_dear and not _varies_by_place(node.args[2]) and not nests

        def aggregate(frame: Frame) -> Array:
            agents = frame.agents
            view = frame.view
            members = view.locate(agents[..., None], view.factions(agents)) if over_factions else view.known(agents)
            if filters_first:
                members = _only(members, condition(frame.ranging_over(name, members)) == 1)
            count = members.index.shape[-1]
            contexts = np.broadcast(agents, *(held.index for key, held in frame.variables.items() if key in used)).size
            width = max(1, _CELLS_AT_ONCE // max(1, contexts * (count if nests else 1)))
            values = []
            kept = []
            for start in range(0, count, width):
                some = members.pick(slice(start, start + width))
                within = frame.ranging_over(name, some)
                belongs = (
                    _lies_in(within, some, as_index(holder(frame))[..., None], source)
                    if holder
                    else (some.index != within.agents) | (source != "known")
                )
                passed = (condition(within) == 1) & (some.index != NONE) & belongs
                value = body(within)
                shape = np.broadcast(value, passed).shape
                values.append(broadcast(value, shape))
                kept.append(broadcast(np.asarray(passed), shape))
            return finite(reduce(np.concatenate(values, axis=-1), np.concatenate(kept, axis=-1), members.index))

        return aggregate


def _looks_from_each_target(aggregate: Node) -> bool:
    """Whether it traces a line for each target and member. One that calls a host function must make all its calls."""
    _source, body, condition = aggregate.args
    operations = {part.op for part in aggregate.walk()}
    return (
        "line_of_sight" in operations
        and "host" not in operations
        and _names_target(body)
        and not _names_target(condition)
    )


def _names_target(node: Node) -> bool:
    return any((part.op, part.value) == ("variable", "target") for part in node.walk())


def _varies_by_place(node: Node) -> bool:
    return any(part == t.PLACE_TARGET or part.op == "random" for part in node.walk())


def _only(members: Subjects, passed: Array) -> Subjects:
    """In the same order, and padded to the length of the longest row."""
    index, rows, passed = np.broadcast_arrays(members.index, members.rows, passed & (members.index != NONE))
    order = np.argsort(~passed, axis=-1, kind="stable")[..., : max(1, passed.sum(axis=-1).max(initial=0))]
    return Subjects(*(np.take_along_axis(np.where(passed, each, NONE), order, axis=-1) for each in (index, rows)))


def _lies_in(frame: Frame, members: Subjects, holders: Array, source: str) -> Array:
    directly = (frame.view.read("container", members) == holders) & (holders != NONE)
    inside = directly if source == "contents" else is_inside(frame, members.index, holders)
    return np.asarray(inside & (frame.view.read("missing", members) != 1))


def _shared(compute: Compiled) -> Compiled:
    def once(frame: Frame) -> Array:
        result = frame.results.get(compute)
        if result is None:
            result = np.asarray(compute(frame))
            frame.results[compute] = result
        return result

    return once


def _risks(node: Node) -> Iterator[Node]:
    if node.op in CAN_FAULT:
        yield node
    if node.op.endswith("_over"):
        return
    for arg in node.args:
        yield from _risks(arg)
