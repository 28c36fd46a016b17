"""The places that a behavior can be aimed at. `model.decision.candidates` lays them out."""

import math
from typing import Literal

from model.formula import tree as t
from model.schema.base import Model, Number, Whole, field

MANY_PLACES = 500
"""For one agent in one behavior. Past this Problems warns, and past the next the project does not run."""
MOST_PLACES = 5000
_WIDEST = 1000


class Places(Model):
    noun = "Places"
    since = 2
    pattern: Literal["grid", "rings"] = field("grid", "Laid out on", "A grid fills the area. Rings take fewer places.")
    around: str = field(
        "self", "Around", "The middle of the area. While it is unknown, there are no places.", formula=t.POINT
    )
    radius: Number = field(6.0, "Radius", "How far from the middle places lie, at most.", unit="m", gt=0, le=_WIDEST)
    inner: Number = field(0.0, "Not within", "There are no places this near the middle.", unit="m", ge=0, le=_WIDEST)
    spacing: Number = field(1.0, "Spacing", "How far apart the places are.", unit="m", ge=0.1, le=_WIDEST)
    rings: Whole = field(
        2,
        "Rings",
        "How many, evenly apart. The outermost is at the radius.",
        ge=1,
        le=50,
        shown_when=("pattern", ("rings",)),
    )
    reserve: Number | None = field(
        1.0,
        "Reserves",
        "While the behavior runs, teammates take no place nearer than this to the chosen one.",
        unit="m",
        gt=0,
        le=_WIDEST,
        unset="Nothing",
    )

    def label(self) -> str:
        return f"Places within {self.radius:g} m of {self.around}"

    def ring_sizes(self) -> list[tuple[float, int]]:
        """Each ring's radius, and how many points it has."""
        radii = (self.inner + (self.radius - self.inner) * ring / self.rings for ring in range(1, self.rings + 1))
        return [(radius, max(1, math.ceil(math.tau * radius / self.spacing))) for radius in radii]

    def count(self) -> int:
        """About how many there are on open ground."""
        if self.pattern == "rings":
            return sum(points for _radius, points in self.ring_sizes())
        return round(math.pi * max(self.radius**2 - self.inner**2, 0) / self.spacing**2)

    def _what_to_reduce(self) -> str:
        growth = self.count() / MANY_PLACES
        if self.pattern == "rings":
            return f"Use fewer rings, a smaller radius, or a spacing of {_rounded_up(self.spacing * growth * 1.1):g} m."
        radius = math.floor(math.sqrt(self.inner**2 + MANY_PLACES * self.spacing**2 / math.pi) * 10) / 10
        spacing = _rounded_up(self.spacing * math.sqrt(growth))
        return f"Reduce the radius to {radius:g} m, or widen the spacing to {spacing:g} m."

    def errors(self) -> list[tuple[str, str]]:
        if self.inner > self.radius:
            return [("inner", "This is beyond the radius, which leaves no places.")]
        if self.count() > MOST_PLACES:
            return [("spacing", f"About {self.count():,} places are over {MOST_PLACES:,}. {self._what_to_reduce()}")]
        return []

    def warnings(self) -> list[tuple[str, str]]:
        if MANY_PLACES < self.count() <= MOST_PLACES:
            slow = f"Each agent scores about {self.count():,} places, and over {MANY_PLACES} is slow."
            return [("spacing", f"{slow} {self._what_to_reduce()}")]
        if self.pattern == "grid" and self.inner <= self.radius and self.count() < 2:
            return [("spacing", "So wide a spacing leaves hardly a place in the area. Reduce it.")]
        return []


def _rounded_up(metres: float) -> float:
    return math.ceil(metres * 10) / 10
