"""Response curves as authored. `model.decision.curves` computes them."""

from itertools import pairwise
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, field_validator

from model.schema.base import Flag, Model, Number, Point, field


def _exponent(default: float, title: str) -> Any:
    return field(default, title, "How sharply the curve bends: k in its equation.")


class ShapedCurve(Model):
    kind: str
    slope: Number = field(1.0, "Slope", "How far the curve rises; below zero it falls: m in its equation.")
    x_shift: Number = field(
        0.0, "Shift right", "Slides the curve sideways, as a share of the range: c in its equation."
    )
    y_shift: Number = field(0.0, "Shift up", "Lifts the whole curve: b in its equation.")
    zero_at_infinity: Flag = field(
        False,
        "Zero at infinity",
        "Where the curve is infinitely high, respond with 0, as Curvature does, and not 1.",
        shown_when=("kind", ("polynomial", "logit", "normal")),
    )


class LinearCurve(ShapedCurve):
    noun = "Linear"
    kind: Literal["linear"] = "linear"


class PolynomialCurve(ShapedCurve):
    noun = "Polynomial"
    kind: Literal["polynomial"] = "polynomial"
    exponent: Number = _exponent(2.0, "Exponent")


class LogisticCurve(ShapedCurve):
    noun = "Logistic"
    kind: Literal["logistic"] = "logistic"
    exponent: Number = _exponent(1.0, "Steepness")


class LogitCurve(ShapedCurve):
    noun = "Logit"
    kind: Literal["logit"] = "logit"


class NormalCurve(ShapedCurve):
    noun = "Normal (bell)"
    kind: Literal["normal"] = "normal"
    exponent: Number = _exponent(1.0, "Narrowness")


class SineCurve(ShapedCurve):
    noun = "Sine"
    kind: Literal["sine"] = "sine"


class StepCurve(Model):
    noun = "Step"
    kind: Literal["step"] = "step"
    threshold: Number = field(0.5, "Threshold", "Where the response jumps, as a share of the range.")
    below: Number = field(0.0, "Below", "The response below the threshold, 0 to 1.", ge=0, le=1)
    above: Number = field(1.0, "From there on", "The response at the threshold and above it, 0 to 1.", ge=0, le=1)


class PointsCurve(Model):
    noun = "Points"
    kind: Literal["points"] = "points"
    points: tuple[Point, ...] = field(
        ((0.0, 0.0), (0.5, 0.25), (1.0, 1.0)),
        "Points, 0 to 1",
        "Share of the range and response, from left to right. Double-click the plot to add or remove one.",
        min_length=2,
    )
    smooth: Flag = field(False, "Smooth", "Join the points with a spline that never overshoots them.")

    @field_validator("points")
    @classmethod
    def _left_to_right(cls, points: tuple[Point, ...]) -> tuple[Point, ...]:
        if any(right[0] - left[0] < 1e-9 for left, right in pairwise(points)):
            raise ValueError("each point must lie to the right of the one before it")
        return points


Curve: TypeAlias = Annotated[
    LinearCurve | PolynomialCurve | LogisticCurve | LogitCurve | NormalCurve | SineCurve | StepCurve | PointsCurve,
    Field(discriminator="kind"),
]
