"""Steps, effects, gates and shapes in words, held to what they do."""

from typing import get_args

import numpy as np
import pytest

from model.checking.gates import gate_of, limit_of, softened, turned_round, with_limit
from model.checking.shapes import meaning_of, shapes_for
from model.decision.curves import normalize, respond
from model.schema.behaviors import Consideration
from model.schema.curves import LinearCurve, NormalCurve, StepCurve
from model.schema.effects import Effect
from model.schema.steps import Step
from model.wording.plain_words import PlainWords
from model.wording.sentences import sentence_of
from tests.building import behavior, do, number, project

MADE = project(
    properties=[{**number("health"), "name": "Health"}],
    inputs=[
        {"id": "gap", "name": "Gap", "formula": "distance(target)", "unit": "m"},
        {"id": "seen", "name": "Target is in view", "formula": "in_view(target)"},
    ],
)


def read_out(part):
    pieces = sentence_of(PlainWords(MADE), MADE, part, ("behaviors", 0, "effects", 0))
    assert {piece.field for piece in pieces} <= {"", *type(part).model_fields}
    return "".join(piece.text for piece in pieces)


def responses(part, *raws):
    return respond(part.curve, normalize(part, np.array(raws, float))).tolist()


@pytest.mark.parametrize("kind", [each for union in (Step, Effect) for each in get_args(get_args(union)[0])])
def test_every_kind_has_a_sentence(kind):
    text = read_out(kind())
    assert text[0].isupper()
    assert not set(text) & set("{}[]_")


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"amount": "-20", "chance": "0.6"}, "With a chance of 60%, take 20 from the target's Health"),
        ({"amount": "2", "who": "self", "when": "each_second"}, "Each second, add 2 to my Health"),
        ({"amount": "-(self.health / 2)"}, "Take my health ÷ 2 from the target's Health"),
        ({"amount": "-1 + self.health"}, "Add -1 + my health to the target's Health"),
        (
            {"recipients": "everyone", "condition": "is_ally(recipient)"},
            "Add 1 to the Health of everyone, if recipient is an ally",
        ),
    ],
)
def test_an_amount_reads_as_given_or_taken(fields, text):
    effect = project([behavior("act", effects=[do("add", property="health", **fields)])]).behaviors[0].effects[0]
    assert read_out(effect) == text


@pytest.mark.parametrize(
    ("low", "high", "above", "text", "opens"),
    [
        (0, 10, 1, "Gap at least 5 m", [0, 1, 1]),
        (0, 10, 0, "Gap below 5 m", [1, 0, 0]),
        (10, 0, 1, "Gap at most 5 m", [1, 1, 0]),
        (10, 0, 0, "Gap above 5 m", [0, 0, 1]),
    ],
)
def test_a_limit_does_what_its_chip_says(low, high, above, text, opens):
    part = Consideration(
        id="c", name="Gap", input="gap", low=low, high=high, curve=StepCurve(below=1 - above, above=above)
    )
    assert (gate_of(MADE, part).text, responses(part, 4, 5, 6)) == (text, opens)
    assert responses(turned_round(MADE, part), 4, 5, 6) == [1 - each for each in opens]
    assert gate_of(MADE, softened(MADE, part)) is None
    for limit in (-3, 0, 0.7, 10, 40):
        moved = with_limit(part, limit)
        assert (limit_of(moved), responses(moved, limit - 0.1, limit, limit + 0.1)) == (limit, opens)


@pytest.mark.parametrize(
    ("name", "turned"),
    [("Target is in view", "Target is not in view"), ("In view", "Not in view"), ("Has ammo", "Has no ammo")],
)
def test_a_gate_turned_round_says_so_and_turns_back(name, turned):
    part = Consideration(id="c", name=name, input="seen")
    other = turned_round(MADE, part)
    assert (gate_of(MADE, other).text, responses(other, 0, 1)) == (turned, [1, 0])
    assert turned_round(MADE, other) == part


@pytest.mark.parametrize(("low", "high"), [(0, 10), (10, 0)])
def test_a_shape_favours_the_end_that_it_names(low, high):
    for name, curve in shapes_for("m", is_reversed=low > high).items():
        part = Consideration(id="c", low=low, high=high, curve=curve)
        near, far = responses(part, 1, 9)
        assert meaning_of(part, "m", False) == name
        if "middle" not in name:
            names_near = "close" in name or "below" in name
            assert (near > far) == (names_near != ("unless" in name)), name


def test_a_reshaped_curve_is_named_by_the_way_it_goes():
    curves = (LinearCurve(slope=-0.7, y_shift=0.9), NormalCurve(x_shift=0.2), LinearCurve(slope=0))
    meanings = [meaning_of(Consideration(id="c", curve=curve), "s", False) for curve in curves]
    assert meanings == ["The shorter the better", "Best in between", "Always the same"]
