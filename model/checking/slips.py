"""A beginner's slips: projects that are sound, and in which nothing will happen as was meant."""

from collections.abc import Iterator

from model.checking.demands import Cast
from model.checking.gates import crossed_limits
from model.checking.mortality import immortals
from model.checking.sides import peaceful_sides
from model.checking.unknowable import unknowable_targets
from model.schema.checks import Problem
from model.schema.project import Project
from model.schema.references import Reference


def slips(project: Project, uses: list[Reference]) -> Iterator[Problem]:
    cast = Cast(project)
    yield from peaceful_sides(cast)
    yield from immortals(cast, uses)
    yield from unknowable_targets(cast)
    yield from crossed_limits(project)
