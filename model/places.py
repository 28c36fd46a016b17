"""Places as targets: the number and the id that stand for a point on the map.

A target is an integer: an entity's slot, or from FIRST_PLACE on a place, whose digits are its coordinates in whole
centimetres. So the same place is the same target for every agent, on every tick and in every run, and no table lists
them. The number fits a float exactly. In records and traces a place has an id such as "@9.5,4".
"""

import re

import numpy as np

from model.arrays import NONE, Array

FIRST_PLACE = 2**52
_SIDE = 2**26
_PER_METRE = 100
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*"
_TYPED = re.compile(rf"\s*[@(]?{_NUMBER},{_NUMBER}\)?\s*")


def is_place(targets: Array) -> Array:
    return np.asarray(targets >= FIRST_PLACE)


def entities_among(targets: Array) -> Array:
    """The same targets, with none in place of each place."""
    return np.where(targets >= FIRST_PLACE, NONE, targets)


def places_at(points: Array) -> Array:
    """None for a point that is unknown, or is over 335 km out."""
    x = np.floor(points.real * _PER_METRE + 0.5) + _SIDE // 2
    y = np.floor(points.imag * _PER_METRE + 0.5) + _SIDE // 2
    fits = (x >= 0) & (x < _SIDE) & (y >= 0) & (y < _SIDE)
    return np.where(fits, FIRST_PLACE + y * _SIDE + x, NONE).astype(np.int64)


def points_of(targets: Array) -> Array:
    """Unknown for a target that is no place."""
    digits = targets.astype(np.int64) - FIRST_PLACE
    points = np.empty(targets.shape, complex)
    points.real = ((digits & (_SIDE - 1)) - _SIDE // 2) / _PER_METRE
    points.imag = (digits // _SIDE - _SIDE // 2) / _PER_METRE
    points[targets < FIRST_PLACE] = complex(np.nan, np.nan)
    return points


def place_id(place: int) -> str:
    y, x = divmod(place - FIRST_PLACE, _SIDE)
    return f"@{(x - _SIDE // 2) / _PER_METRE:.10g},{(y - _SIDE // 2) / _PER_METRE:.10g}"


def id_at(point: complex) -> str | None:
    place = int(places_at(np.array(point)))
    return None if place == NONE else place_id(place)


def typed_point(text: str) -> complex | None:
    """A place as someone may type it: "9.5,4", "(9.5, 4)" or its id."""
    match = _TYPED.fullmatch(text)
    return complex(float(match[1]), float(match[2])) if match else None


def point_named(target: str | None) -> complex | None:
    """The point of a target's id, or None if that is no place's."""
    return typed_point(target) if target and target.startswith("@") else None


def place_name(target: str) -> str:
    """Such as "(9.5, 4)". Any other id stays as it is."""
    return f"({target[1:].replace(',', ', ')})" if target.startswith("@") else target
