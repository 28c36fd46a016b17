"""Values to offer when a number is picked for a sweep."""

from model.errors import MindbenchError
from model.schema.base import Path
from model.schema.numbers import resolve, with_numbers
from model.schema.project import Project
from model.schema.reuse.values import value_at
from model.schema.sweeps import Variation


def _is_allowed(project: Project, path: Path, value: float) -> bool:
    try:
        with_numbers(project, {path: value})
    except MindbenchError:
        return False
    return True


def values_around(project: Project, path_text: str) -> str:
    """The number as it is, with two near it where those are allowed. Zero is taken for the least that makes sense."""
    try:
        path = resolve(project, path_text)
    except MindbenchError:
        return Variation().values
    now = value_at(project, path)
    if now is None:
        return Variation().values
    step = max(1, abs(now) // 2) if isinstance(now, int) else abs(float(now)) / 2 or 1
    near = (float(now) + step * side for side in ((-1, 0, 1) if float(now) else (0, 1, 2)))
    return ", ".join(f"{value:.12g}" for value in near if _is_allowed(project, path, value))
