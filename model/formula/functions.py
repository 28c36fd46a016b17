"""The operators and functions of the language. Adding a function takes one entry here."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import Array, as_index
from model.formula.frame import Frame
from model.formula.nesting import is_inside
from model.formula.tree import (
    ANSWER,
    BEHAVIOR,
    BOOLEAN,
    ENTITY,
    FACTION,
    FAILURE,
    KEY,
    NUMBER,
    POINT,
    REQUEST,
    STANCE,
    STANCES,
    TERRAIN,
    TYPE,
)

Implementation = Callable[..., Any]


@dataclass(frozen=True)
class Function:
    """A function of the language: its help, its types and its arithmetic."""

    usage: str
    summary: str
    takes: tuple[str, ...]
    gives: str
    run: Implementation
    """Called with the frame, then an array for each argument."""
    first_is_optional: bool = False
    """Left out, the first argument is the agent itself, or the behavior that the formula is in."""


def finite(values: Array) -> Array:
    """Infinity times zero is NaN, so this turns every non-finite value into unknown."""
    return np.asarray(values + values * 0)


def _on_the_plane(points: Array) -> Array:
    """A point too far away to measure to is unknown."""
    return np.where(np.abs(points) <= 1e12, points, np.nan)


def _unless_unknown(answer: Array, *operands: Array) -> Array:
    for operand in operands:
        answer = answer + (operand * 0).real
    return np.asarray(answer)


def _pure(operation: Implementation) -> Implementation:
    return lambda _frame, *values: _unless_unknown(finite(operation(*values)), *values)


def _arithmetic(operation: Implementation) -> Implementation:
    def run(_frame: Frame, *values: Array) -> Array:
        result = operation(*values)
        return _on_the_plane(result) if result.dtype.kind == "c" else finite(result)

    return run


def _comparison(operation: Implementation) -> Implementation:
    def run(_frame: Frame, a: Array, b: Array) -> Array:
        # Most comparisons are with a plain number, which cannot make the answer unknown.
        if b.ndim == 0 and cmath.isfinite(b.item()):
            return _unless_unknown(operation(a, b), a)
        return _unless_unknown(operation(a, b), a, b)

    return run


OPERATORS: dict[str, Implementation] = {
    "add": _arithmetic(np.add),
    "subtract": _arithmetic(np.subtract),
    "multiply": _arithmetic(np.multiply),
    "divide": _arithmetic(np.divide),
    "power": _pure(np.power),
    "negate": lambda _frame, a: -a,
    "less": _comparison(np.less),
    "at_most": _comparison(np.less_equal),
    "greater": _comparison(np.greater),
    "at_least": _comparison(np.greater_equal),
    "equal": _comparison(np.equal),
    "unequal": _comparison(np.not_equal),
    "and": lambda _frame, a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "or": lambda _frame, a, b: np.where((a == 1) | (b == 1), 1.0, a + b),
    "not": lambda _frame, a: 1.0 - a,
    "if": lambda _frame, test, yes, no: _unless_unknown(np.asarray(np.where(test == 1, yes, no)), test),
    "can_move": lambda frame, *move: frame.queries.can_move(frame, *move, with_reach=True),
    "could_move": lambda frame, *move: frame.queries.can_move(frame, *move, with_reach=False),
    "can_move_at": lambda frame, *move: frame.queries.can_move(frame, *move, with_reach=True),
    "could_move_at": lambda frame, *move: frame.queries.can_move(frame, *move, with_reach=False),
    "is_known": lambda _frame, a: 1.0 - np.isnan(a),
    "x": lambda _frame, point: _unless_unknown(np.real(point), point),
    "y": lambda _frame, point: _unless_unknown(np.imag(point), point),
}

CAN_FAULT = frozenset({"divide", "power", "mod", "remainder", "sqrt", "log", "exp"})
"""Operations that can turn known operands into an unknown result."""


def _point(_frame: Frame, x: Array, y: Array) -> Array:
    return _on_the_plane(x + 1j * y)


def _angle(frame: Frame, point: Array) -> Array:
    me = frame.variables["self"]
    bearing = np.angle(point - frame.view.read("position", me), deg=True)
    return np.asarray(np.abs((bearing - frame.view.read("heading", me) + 180) % 360 - 180))


def _flank_angle(frame: Frame, entities: Array, point: Array) -> Array:
    whose = frame.view.locate(frame.agents, as_index(entities))
    bearing = np.angle(point - frame.view.read("position", whose), deg=True)
    return np.asarray(np.abs((bearing - frame.view.read("heading", whose) + 180) % 360 - 180))


def _stance(frame: Frame, holders: Array, toward: Array) -> Array:
    return _unless_unknown(frame.view.stance(as_index(holders), as_index(toward)), holders, toward)


def _has_stance(name: str) -> Implementation:
    def test(frame: Frame, holders: Array, toward: Array) -> Array:
        stance = _stance(frame, holders, toward)
        return _unless_unknown(stance == STANCES.index(name), stance)

    return test


def _is_a(frame: Frame, types: Array, ancestors: Array) -> Array:
    return _unless_unknown(frame.view.is_a(as_index(types), as_index(ancestors)), types, ancestors)


def _is_inside(frame: Frame, inner: Array, outer: Array) -> Array:
    return _unless_unknown(is_inside(frame, as_index(inner), as_index(outer)), inner, outer)


def _own_faction(frame: Frame) -> Array:
    return as_index(frame.view.read("faction", frame.variables["self"]))


def _is_wiped_out(frame: Frame, factions: Array) -> Array:
    return _unless_unknown(frame.view.diplomacy.wiped_out()[as_index(factions)], factions)


def _in_play(frame: Frame, factions: Array) -> Array:
    return _unless_unknown(frame.view.diplomacy.in_play[as_index(factions)], factions)


def _answer(frame: Frame, requests: Array, asked: Array) -> Array:
    diplomacy = frame.view.diplomacy
    answers = diplomacy.answers[as_index(requests), _own_faction(frame), diplomacy.sides[as_index(asked)]]
    return _unless_unknown(answers, requests, asked)


def _tribute_from(frame: Frame, givers: Array) -> Array:
    diplomacy = frame.view.diplomacy
    return _unless_unknown(diplomacy.tribute[_own_faction(frame), diplomacy.sides[as_index(givers)]], givers)


def cost(frame: Frame, types: Array, stock: str) -> Array:
    by_type = frame.view.costs.get(stock)
    return _unless_unknown(np.zeros(()) if by_type is None else by_type[as_index(types)], types)


def _can_afford(frame: Frame, types: Array) -> Array:
    payer = frame.view.locate(frame.agents, _own_faction(frame))
    answer = _unless_unknown(np.ones(()), types)
    for stock in frame.view.costs:
        needed = cost(frame, types, stock)
        enough = OPERATORS["at_least"](frame, frame.view.read(stock, payer), needed)
        answer = OPERATORS["and"](frame, answer, np.where(needed == 0, 1.0, enough))
    return answer


def _on_maps(question: str) -> Implementation:
    return lambda frame, *points: getattr(frame.view.terrain, question)(frame.agents, *points)


def _recalled(question: str) -> Implementation:
    return lambda frame, item: _unless_unknown(getattr(frame.mind, question)(frame.agents, as_index(item)), item)


def _math(usage: str, summary: str, operation: Implementation) -> Function:
    return Function(usage, summary, takes=(NUMBER,) * (usage.count(",") + 1), gives=NUMBER, run=_pure(operation))


_TWO_PLACES = (POINT, POINT)
_TWO_SIDES = (FACTION, FACTION)
_TABLE = [
    _math("min(a, b)", "The smallest of two or more numbers.", np.minimum),
    _math("max(a, b)", "The largest of two or more numbers.", np.maximum),
    _math("abs(a)", "A number without its sign.", np.abs),
    _math("clamp(a, low, high)", "A number held between two bounds.", np.clip),
    _math("mod(a, b)", "What is left of a after whole b's, with the sign of b.", np.mod),
    _math("remainder(a, b)", "What is left of a after whole b's, with the sign of a.", np.fmod),
    _math("floor(a)", "A number rounded down.", np.floor),
    _math("ceil(a)", "A number rounded up.", np.ceil),
    _math("sqrt(a)", "The square root.", np.sqrt),
    _math("log(a)", "The natural logarithm.", np.log),
    _math("exp(a)", "e to a power.", np.exp),
    Function("point(x, y)", "A point on the map.", takes=(NUMBER, NUMBER), gives=POINT, run=_point),
    Function(
        "distance(target)",
        "From centre to centre, in a straight line.",
        takes=_TWO_PLACES,
        gives=NUMBER,
        run=lambda _frame, a, b: np.abs(a - b),
        first_is_optional=True,
    ),
    Function("angle(target)", "Degrees from straight ahead, 0 to 180.", takes=(POINT,), gives=NUMBER, run=_angle),
    Function(
        "flank_angle(target, self)",
        "How far round an entity a point lies: 0 in front of it, 90 beside it, 180 behind it.",
        takes=(ENTITY, POINT),
        gives=NUMBER,
        run=_flank_angle,
    ),
    Function(
        "line_of_sight(target)",
        "Whether no known terrain blocks the view.",
        takes=_TWO_PLACES,
        gives=BOOLEAN,
        run=_on_maps("line_of_sight"),
        first_is_optional=True,
    ),
    Function(
        "path_length(target)",
        "The cost of the best route on the known map; unknown if there is none.",
        takes=_TWO_PLACES,
        gives=NUMBER,
        run=_on_maps("path_length"),
        first_is_optional=True,
    ),
    Function(
        "terrain_at(target)",
        "The believed terrain type.",
        takes=(POINT,),
        gives=TERRAIN,
        run=_on_maps("terrain_at"),
        first_is_optional=True,
    ),
    Function(
        "height_at(target)",
        "The believed ground height.",
        takes=(POINT,),
        gives=NUMBER,
        run=_on_maps("height_at"),
        first_is_optional=True,
    ),
    Function(
        "nearest_unexplored()",
        "The centre of the closest tile that the agent knows nothing of.",
        takes=(POINT,),
        gives=POINT,
        run=_on_maps("nearest_unexplored"),
        first_is_optional=True,
    ),
    Function(
        "explored()",
        "The share of the map that the agent knows, 0 to 1.",
        takes=(),
        gives=NUMBER,
        run=_on_maps("explored"),
    ),
    Function(
        "time_unseen(target)",
        "Seconds since the agent had a spot in view; a million if not in the last ten minutes.",
        takes=(POINT,),
        gives=NUMBER,
        run=_on_maps("time_unseen"),
    ),
    Function(
        'is_a(target, "type")',
        "Whether an entity has a type, or one below it.",
        takes=(TYPE, TYPE),
        gives=BOOLEAN,
        run=_is_a,
    ),
    Function(
        "stance(target)",
        'Either "ally", "neutral" or "enemy".',
        takes=_TWO_SIDES,
        gives=STANCE,
        run=_stance,
        first_is_optional=True,
    ),
    Function(
        "is_ally(target)",
        "Whether the stance is ally.",
        takes=_TWO_SIDES,
        gives=BOOLEAN,
        run=_has_stance("ally"),
        first_is_optional=True,
    ),
    Function(
        "is_enemy(target)",
        "Whether the stance is enemy.",
        takes=_TWO_SIDES,
        gives=BOOLEAN,
        run=_has_stance("enemy"),
        first_is_optional=True,
    ),
    Function(
        "is_inside(target, self)",
        "Whether the first is in the second, at any depth.",
        takes=(ENTITY, ENTITY),
        gives=BOOLEAN,
        run=_is_inside,
    ),
    Function(
        "in_play(faction)",
        "Whether a faction takes part and has not resigned.",
        takes=(FACTION,),
        gives=BOOLEAN,
        run=_in_play,
    ),
    Function(
        "is_wiped_out(faction)",
        "Whether a faction had entities and has none left. Everyone knows this at once.",
        takes=(FACTION,),
        gives=BOOLEAN,
        run=_is_wiped_out,
    ),
    Function(
        'answer("request", target)',
        'What a faction said to ours: "not_asked", "pending", "accepted", "refused" or "expired".',
        takes=(REQUEST, FACTION),
        gives=ANSWER,
        run=_answer,
    ),
    Function(
        "tribute_from(target)",
        "How much a faction has given ours, in all stocks, since our latest emergency began.",
        takes=(FACTION,),
        gives=NUMBER,
        run=_tribute_from,
    ),
    Function(
        'can_afford("type")',
        "Whether the faction's stocks cover a type's cost.",
        takes=(TYPE,),
        gives=BOOLEAN,
        run=_can_afford,
    ),
    Function(
        "in_emergency()",
        "Whether the agent or its faction is in an emergency.",
        takes=(),
        gives=BOOLEAN,
        run=lambda frame: frame.mind.in_emergency(frame.agents),
    ),
    Function(
        "phase_time()",
        "Seconds since the present phase of its own handler, or else of its faction's, began; 0 with none.",
        takes=(),
        gives=NUMBER,
        run=lambda frame: frame.mind.phase_time(frame.agents),
    ),
    Function('has_key("key")', "Whether the agent holds a key.", takes=(KEY,), gives=BOOLEAN, run=_recalled("holds")),
    Function(
        "since_ran()",
        "Seconds since this behavior, or a named one, last ran; a million if it never did.",
        takes=(BEHAVIOR,),
        gives=NUMBER,
        run=_recalled("since_ran"),
        first_is_optional=True,
    ),
    Function(
        "running_for()",
        "Seconds for which this behavior, or a named one, has been running; 0 if it is not.",
        takes=(BEHAVIOR,),
        gives=NUMBER,
        run=_recalled("running_for"),
        first_is_optional=True,
    ),
    Function(
        "acting_on(target)",
        "Whether an entity is the target of a behavior that the agent is running, or has only just completed.",
        takes=(ENTITY,),
        gives=BOOLEAN,
        run=_recalled("acting_on"),
    ),
    Function(
        "last_failure()",
        'Why this behavior, or a named one, last failed; "nothing" after a success.',
        takes=(BEHAVIOR,),
        gives=FAILURE,
        run=_recalled("last_failure"),
        first_is_optional=True,
    ),
]
FUNCTIONS = {function.usage.partition("(")[0]: function for function in _TABLE}

SPECIAL_FORMS = {
    "is_known": ("is_known(target.position)", "Whether a value, or an entity, is known."),
    "age": ("age(target)", "Seconds since an entity, or one field of it, was observed."),
    "confidence": ("confidence(target)", "How sure the agent is of an entity, or of one field, 0 to 1."),
    "in_view": ("in_view(target)", "Whether the agent sees the entity right now."),
    "can_move": (
        "can_move(target, self)",
        "Whether the agent believes that it may move a thing to an entity or a point now. "
        "A point within that entity, an amount, or both may follow.",
    ),
    "could_move": ("could_move(target, self)", "The same, leaving reach aside: whether it could once it is there."),
    "cost": ('cost("type", faction.stock)', "What building a type takes from one stock."),
    "random": ("random()", "A seeded number from 0 to 1, new for each tick, agent and target."),
}
"""Functions that look at how their argument is written, so the checker handles them itself: usage and summary."""
