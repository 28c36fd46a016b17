"""Places as targets. A place is a number from FIRST_PLACE on, which holds its coordinates in whole centimetres."""

import math
from collections.abc import Iterator

FIRST_PLACE = 2**52
SLACK = 1e-6
"""So that rounding never decides about a point that is just on an edge."""
_SIDE = 2**26


def place_at(point: complex) -> int | None:
    """None for a point that is unknown, or is over 335 km out."""
    if not abs(point) < 1e9:
        return None
    x = math.floor(point.real * 100 + 0.5) + _SIDE // 2
    y = math.floor(point.imag * 100 + 0.5) + _SIDE // 2
    return FIRST_PLACE + y * _SIDE + x if 0 <= x < _SIDE and 0 <= y < _SIDE else None


def point_at(place: int) -> complex:
    y, x = divmod(place - FIRST_PLACE, _SIDE)
    return complex((x - _SIDE // 2) / 100, (y - _SIDE // 2) / 100)


def place_id(place: int) -> str:
    point = point_at(place)
    return f"@{point.real:.10g},{point.imag:.10g}"


def point_of(target: str | None) -> tuple[float, float] | None:
    """The (x, y) of a target that is a place, such as "@9.5,4". None for any other."""
    if not target or not target.startswith("@"):
        return None
    try:
        x, y = map(float, target[1:].split(","))
    except ValueError:
        return None
    return x, y


def _step_to(coordinate: float, pitch: float, origin: float) -> int:
    return math.floor((coordinate - origin) / pitch + 0.5 + SLACK)


def on_grid(centre: complex, inner: float, radius: float, spacing: float) -> Iterator[complex]:
    """The points of the world's grid that lie in an area."""
    origin = min(spacing, 1.0) / 2
    first_row = _step_to(centre.imag - radius, spacing, origin)
    for row in range(first_row, _step_to(centre.imag + radius, spacing, origin) + 1):
        y = row * spacing + origin
        half = math.sqrt(max((radius + SLACK) ** 2 - (y - centre.imag) ** 2, 0))
        column = _step_to(centre.real - half, spacing, origin)
        last = _step_to(centre.real + half, spacing, origin)
        while column <= last:
            point = complex(column * spacing + origin, y)
            distance = abs(point - centre)
            if inner - SLACK <= distance <= radius + SLACK:
                yield point
            column += max(1, int((inner - distance) / spacing))


def on_rings(centre: complex, inner: float, radius: float, spacing: float, rings: int) -> Iterator[complex]:
    """Each point is moved to the nearest of the world's grid, which for rings is at most a metre wide."""
    pitch = min(spacing, 1.0)
    origin = pitch / 2
    for ring in range(1, rings + 1):
        reach = inner + (radius - inner) * ring / rings
        count = max(1, math.ceil(math.tau * reach / spacing))
        for step in range(count):
            angle = math.tau * step / count
            column = _step_to(centre.real + reach * math.cos(angle), pitch, origin)
            row = _step_to(centre.imag + reach * math.sin(angle), pitch, origin)
            yield complex(column * pitch + origin, row * pitch + origin)
