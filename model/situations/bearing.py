"""The situations that bear on a consideration, and what its input is in each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from model.schema.base import Path
from model.schema.paths import get
from model.schema.project import Project
from model.situations.verdicts import Packed, packed_for


class Bearing(NamedTuple):
    situation: int
    """Its position in the project."""
    raw: float
    holds: bool


def _uses(project: Project, path: Path) -> dict[str, str]:
    """By behavior, the id that the consideration has in it."""
    part = get(project, path)
    if path[0] != "shared_considerations":
        return {get(project, path[:-2]).id: part.id}
    return {item.id: each.id for item in project.behaviors for each in item.considerations if each.shared == part.id}


def bearings(project: Project, path: Path) -> list[Bearing] | None:
    """For each situation that is about its behavior, or in which that is the strongest rival.

    None while the situations are still being scored.
    """
    if not project.situations:
        return []
    packed = packed_for(project)
    if packed is None:
        return None
    return list(_bearings(packed, project, path)) if packed.places else []


def _bearings(packed: Packed, project: Project, path: Path) -> Iterator[Bearing]:
    uses = _uses(project, path)
    archetype = get(project, path[:2]).id if path[0] == "archetypes" else None
    rescorer = packed.rescorer
    scored = rescorer.score(project)
    others = np.where(rescorer.competes, scored.others, -np.inf)
    rivals = np.where(others.max(axis=1) > 0, others.argmax(axis=1), -1)
    for each in scored.sheets:
        sheet = each.sheet
        raws = sheet.raws.get(uses.get(sheet.behavior, ""))
        if raws is None or archetype not in (None, sheet.archetype):
            continue
        is_meant = each.wished > -np.inf
        best_meant = np.lexsort((-each.scores, ~sheet.is_wished, sheet.rows))[sheet.starts]
        contexts = np.where(is_meant, best_meant, each.best)
        for row in np.flatnonzero(is_meant | (rivals[sheet.cases] == sheet.columns)).tolist():
            case = sheet.cases[row]
            yield Bearing(packed.places[case], float(raws[contexts[row]]), bool(scored.holds[case]))
