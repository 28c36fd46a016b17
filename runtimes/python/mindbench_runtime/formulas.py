"""A formula's tree to a function of a frame."""

import math
import operator
from collections.abc import Callable
from typing import Any

from . import moves
from .chance import roll
from .curves import power
from .frame import Frame
from .names import CONTAINER, FACTION, GONE, HEADING, MISSING, NAN, NEVER, NONE, POSITION, Names, index_of
from .parts import PAIR as PAIR
from .parts import Formula as Formula
from .reading import Part
from .state import Subject

Run = Callable[[Frame], Any]
NEVER_RAN = 1e6


def _finite(operation: Callable[..., Any]) -> Callable[..., Any]:
    def run(_frame: Frame, *values: Any) -> Any:
        try:
            result = operation(*values)
            return result if abs(result) <= (1e12 if type(result) is complex else 1.7976931348623157e308) else NAN
        except (ArithmeticError, ValueError):
            return NAN

    return run


def _angle(frame: Frame, entity: float, point: complex) -> float:
    offset = point - frame.read(POSITION, int(entity))
    bearing = math.degrees(math.atan2(offset.imag, offset.real))
    return float(abs((bearing - frame.read(HEADING, int(entity)) + 180) % 360 - 180))


def _own_faction(frame: Frame) -> int:
    return index_of(frame.read(FACTION, frame.agent))


def _stance(frame: Frame, holder: float, toward: float) -> float:
    return frame.state.stances.get((int(holder), int(toward)), 0.0)


def _can_afford(frame: Frame, built: float) -> float:
    answer = 1.0
    for stock, needed in frame.state.config.types[int(built)].cost.items():
        held = frame.read(stock, _own_faction(frame))
        if needed and held < needed:
            return 0.0
        answer = NAN if needed and held != held else answer
    return answer


def _since_ran(frame: Frame, behavior: float) -> float:
    doing = frame.me.doing(int(behavior))
    if doing.running:
        return 0.0
    return NEVER_RAN if doing.last_ran == NEVER else frame.state.since(doing.last_ran)


def _running_for(frame: Frame, behavior: float) -> float:
    doing = frame.me.doing(int(behavior))
    return frame.state.since(doing.started) if doing.running else 0.0


def _acting_on(frame: Frame, entity: float) -> float:
    """A solo that has just completed counts until its cycle picks another, so that repeating it is no break."""
    for doing in frame.me.doings.values():
        has_completed = doing.outcome == "completed" and doing.last_ran >= frame.state.tick - 1
        is_undecided = doing.parent == NONE and frame.me.solos[doing.cycle] == NONE
        if doing.target == entity and (doing.running or (has_completed and is_undecided)):
            return 1.0
    return 0.0


def _phase_holder(frame: Frame) -> Subject:
    """Only an agent keeps a copy of its faction's phase."""
    me = frame.me
    return me if me.archetype or me.faction == NONE else frame.state.subjects[me.faction]


def _phase_time(frame: Frame) -> float:
    holder = _phase_holder(frame)
    began = (tick for phase, tick in zip(holder.phases, holder.phases_started, strict=True) if phase >= 0)
    return frame.state.since(next(began, frame.state.tick))


def _can_move(with_reach: bool) -> Callable[..., float]:
    def run(frame: Frame, thing: float, goal: Any, amount: float, spot: complex = NAN) -> float:
        return float(moves.refusal(frame, "actor", frame.agent, int(thing), goal, amount, with_reach, spot) is None)

    return run


def _query(name: str, gives: str) -> Callable[..., Any]:
    return lambda frame, *points: frame.ask(name, gives, *points)


_STRICT: dict[str, tuple[int, Callable[..., Any]]] = {
    "add": (2, _finite(operator.add)),
    "subtract": (2, _finite(operator.sub)),
    "multiply": (2, _finite(operator.mul)),
    "divide": (2, _finite(lambda a, b: a * (1 / b) if type(a) is complex else a / b)),
    "power": (2, _finite(power)),
    "negate": (1, lambda _, a: -a),
    "less": (2, lambda _, a, b: float(a < b)),
    "at_most": (2, lambda _, a, b: float(a <= b)),
    "greater": (2, lambda _, a, b: float(a > b)),
    "at_least": (2, lambda _, a, b: float(a >= b)),
    "equal": (2, lambda _, a, b: float(a == b)),
    "unequal": (2, lambda _, a, b: float(a != b)),
    "not": (1, lambda _, a: 1.0 - a),
    "x": (1, lambda _, point: point.real),
    "y": (1, lambda _, point: point.imag),
    "min": (2, lambda _, a, b: min(a, b)),
    "max": (2, lambda _, a, b: max(a, b)),
    "abs": (1, lambda _, a: abs(a)),
    "clamp": (3, lambda _, a, low, high: min(max(a, low), high)),
    "mod": (2, _finite(operator.mod)),
    "remainder": (2, _finite(math.fmod)),
    "floor": (1, lambda _, a: float(math.floor(a))),
    "ceil": (1, lambda _, a: float(math.ceil(a))),
    "sqrt": (1, _finite(math.sqrt)),
    "log": (1, _finite(math.log)),
    "exp": (1, _finite(math.exp)),
    "point": (2, _finite(complex)),
    "distance": (2, lambda _, a, b: abs(a - b)),
    "angle": (1, lambda frame, point: _angle(frame, frame.agent, point)),
    "flank_angle": (2, _angle),
    "line_of_sight": (2, _query("line_of_sight", "boolean")),
    "path_length": (2, _query("path_length", "number")),
    "terrain_at": (1, _query("terrain_at", "terrain")),
    "height_at": (1, _query("height_at", "number")),
    "nearest_unexplored": (1, _query("nearest_unexplored", "point")),
    "time_unseen": (1, _query("time_unseen", "number")),
    "explored": (0, _query("explored", "number")),
    "is_a": (2, lambda frame, kind, ancestor: float(ancestor in frame.state.config.types[int(kind)].lineage)),
    "stance": (2, _stance),
    "is_ally": (2, lambda frame, a, b: float(_stance(frame, a, b) == 1)),
    "is_enemy": (2, lambda frame, a, b: float(_stance(frame, a, b) == 2)),
    "is_inside": (2, lambda frame, inner, outer: float(outer in frame.containers(int(inner)))),
    "is_wiped_out": (1, lambda frame, faction: float(frame.state.is_wiped_out(int(faction)))),
    "in_play": (1, lambda frame, faction: float(frame.state.in_play(int(faction)))),
    "answer": (2, lambda frame, request, asked: frame.state.answers.get((request, _own_faction(frame), asked), 0.0)),
    "tribute_from": (1, lambda frame, giver: frame.state.tribute.get((giver, _own_faction(frame)), 0.0)),
    "can_afford": (1, _can_afford),
    "in_emergency": (0, lambda frame: float(any(_phase_holder(frame).alarmed))),
    "phase_time": (0, _phase_time),
    "has_key": (1, lambda frame, key: float(frame.me.holds(int(key), frame.state.tick))),
    "since_ran": (1, _since_ran),
    "running_for": (1, _running_for),
    "last_failure": (1, lambda frame, behavior: float(frame.me.doing(int(behavior)).failure)),
    "acting_on": (1, _acting_on),
    "can_move": (3, _can_move(with_reach=True)),
    "could_move": (3, _can_move(with_reach=False)),
    "can_move_at": (4, _can_move(with_reach=True)),
    "could_move_at": (4, _can_move(with_reach=False)),
    "spot": (0, lambda frame: frame.spot),
}
"""With an unknown operand these are unknown. Each has its number of operands."""

_Pairs = list[tuple[Any, int]]
"""For each member that an aggregate ranges over, its value and its index."""


def _known(pairs: _Pairs) -> list[Any]:
    return [value for value, _member in pairs if value == value]


def _mean(pairs: _Pairs) -> Any:
    values = _known(pairs)
    if not values:
        return NAN
    total = sum(values, 0.0)
    return total * (1 / len(values)) if type(total) is complex else total / len(values)


def _decided_by(decisive: float) -> Callable[[_Pairs], float]:
    def reduce(pairs: _Pairs) -> float:
        values = _known(pairs)
        if decisive in values:
            return decisive
        return NAN if len(values) < len(pairs) else 1.0 - decisive

    return reduce


_AGGREGATES: dict[str, Callable[[_Pairs], Any]] = {
    "count_over": lambda pairs: float(_known(pairs).count(1)),
    "sum_over": lambda pairs: sum(_known(pairs), 0.0),
    "mean_over": _mean,
    "centroid_over": _mean,
    "min_over": lambda pairs: min(_known(pairs), default=NAN),
    "max_over": lambda pairs: max(_known(pairs), default=NAN),
    "any_over": _decided_by(1.0),
    "all_over": _decided_by(0.0),
    "best_over": lambda pairs: float(
        max((pair for pair in pairs if pair[0] == pair[0]), key=operator.itemgetter(0), default=(0, NAN))[1]
    ),
}
_SOURCES = ("known", "known_and_self", "factions", "contents", "deep_contents")
"""What an aggregate can range over."""
_OPERAND_COUNTS = {
    **dict.fromkeys(("constant", "time", "world", "variable"), 0),
    **dict.fromkeys(("field", "age", "confidence", "in_view", "knows_of", "is_known", "cost", "random"), 1),
    **{"and": 2, "or": 2, "if": 3},
    **dict.fromkeys(_AGGREGATES, 3),
    **{name: count for name, (count, _run) in _STRICT.items()},
}


class Compiler:
    """Turns each node of a formula's tree into a function of a frame, which calls those of its operands."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def formula(self, part: Part, scope: tuple[str, ...] = PAIR) -> Formula:
        """The scope names a frame's variables, in order."""
        return Formula(self._compile(part, scope), part["type"].text())

    def optional(self, part: Part, scope: tuple[str, ...] = PAIR) -> Formula | None:
        return None if part.data is None else self.formula(part, scope)

    def _compile(self, part: Part, scope: tuple[str, ...]) -> Run:
        op = part["op"].one_of(*_OPERAND_COUNTS, "host")
        kind = part["type"].text()
        args = part["args"].items() if part.has("args") else []
        if len(args) != _OPERAND_COUNTS.get(op, len(args)):
            raise part.fault(f"gives '{op}' the wrong number of operands")
        if op in _AGGREGATES:
            return self._aggregate(_AGGREGATES[op], args, scope, part["value"].text())
        if op == "random":
            purpose = f"{args[0]['value'].text()}#{part['value'].number()}"
            return lambda frame: roll(frame.state.seed, frame.state.tick, purpose, frame.salts())
        runs = [self._compile(arg, scope) for arg in args]
        if op in _STRICT:
            return _strict(_STRICT[op][1], runs)
        match op:
            case "constant":
                cell = self._names.cell(kind, part["value"])
                return lambda _frame: cell
            case "time":
                return lambda frame: frame.state.since(0)
            case "world":
                return lambda _frame: 0.0
            case "variable" if kind == "number":
                return lambda frame: frame.amount
            case "variable" if kind == "point":
                place = part["value"].among(scope)
                return lambda frame: frame.position_of(frame.variables[place])
            case "variable":
                place = part["value"].among(scope)
                return lambda frame: float(frame.variables[place])
            case "host":
                name = part["value"].one_of(*self._names.of["host"])
                kinds = [arg["type"].text() for arg in args]
                return _strict(lambda frame, *cells: frame.state.call_host(name, kind, kinds, cells), runs)
            case "and" | "or":
                return _logic(float(op == "or"), *runs)
            case "if":
                return _conditional(*runs)
        return self._about(op, kind, part, runs[0])

    def _about(self, op: str, kind: str, part: Part, whose: Run) -> Run:
        match op:
            case "is_known":
                return lambda frame: float((value := whose(frame)) == value)
            case "in_view":
                return lambda frame: float(frame.in_view(index_of(whose(frame))))
            case "knows_of":
                return lambda frame: float(frame.read(GONE, index_of(whose(frame))) == 0)
        field = part["value"].among(self._names.field_ids)
        match op:
            case "cost":
                return _strict(lambda frame, built: frame.state.config.types[int(built)].cost.get(field, 0.0), [whose])
            case "age":
                return lambda frame: frame.age(field, index_of(whose(frame)))
            case "confidence":
                return lambda frame: frame.confidence(field, index_of(whose(frame)))

        def read(frame: Frame) -> Any:
            subject = index_of(whose(frame))
            value = frame.read(field, subject)
            if value != value and frame.use_defaults and kind in ("number", "boolean"):
                default = frame.knowledge_of(field, subject).default
                return default if kind == "number" else float(default != 0)
            return value

        return read

    def _aggregate(self, reduce: Callable[[_Pairs], Any], args: list[Part], scope: tuple[str, ...], name: str) -> Run:
        source = args[0]["op"].one_of(*_SOURCES)
        holders = [self._compile(arg, scope) for arg in args[0]["args"].items()] if "contents" in source else []
        if "contents" in source and len(holders) != 1:
            raise args[0].fault(f"gives '{source}' the wrong number of operands")
        body = self._compile(args[1], (*scope, name))
        condition = self._compile(args[2], (*scope, name))

        def members(frame: Frame) -> list[int]:
            if source == "factions":
                return frame.state.factions
            if source == "known":
                return [member for member in frame.known() if member != frame.agent]
            if source == "known_and_self":
                return frame.known()
            box = index_of(holders[0](frame))
            if box == NONE:
                return []
            return [
                member
                for member in frame.known()
                if (frame.read(CONTAINER, member) == box if source == "contents" else box in frame.containers(member))
                and frame.read(MISSING, member) != 1
            ]

        def aggregate(frame: Frame) -> Any:
            pairs = []
            for member in members(frame):
                frame.variables.append(member)
                if condition(frame) == 1:
                    pairs.append((body(frame), member))
                frame.variables.pop()
            result = reduce(pairs)
            # Infinity times zero is NaN, so an overflow becomes unknown.
            return result + result * 0

        return aggregate


def _strict(operation: Callable[..., Any], runs: list[Run]) -> Run:
    if len(runs) == 2:
        first, second = runs
        return lambda frame: operation(frame, a, b) if (a := first(frame)) == a and (b := second(frame)) == b else NAN

    def run(frame: Frame) -> Any:
        values = [each(frame) for each in runs]
        return NAN if any(value != value for value in values) else operation(frame, *values)

    return run


def _conditional(test: Run, yes: Run, no: Run) -> Run:
    def run(frame: Frame) -> Any:
        holds = test(frame)
        if holds == 1:
            return yes(frame)
        return no(frame) if holds == 0 else NAN

    return run


def _logic(decisive: float, first: Run, second: Run) -> Run:
    def run(frame: Frame) -> float:
        if (a := first(frame)) == decisive or (b := second(frame)) == decisive:
            return decisive
        return 1.0 - decisive if a == a and b == b else NAN

    return run
