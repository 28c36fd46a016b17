"""Calling host functions. Whatever one does wrong, its result is just unknown."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from model.arrays import NONE, Array
from model.decision.host_calls import call_for_each, is_the_plugins_fault
from model.formula import tree as t
from model.formula.frame import Frame
from model.schema.hosts import HostFunction
from model.world.codebook import Codebook
from model.world.events import Journal

HostFunctions: TypeAlias = Mapping[str, Callable[..., Any]]


def _anywhere(mask: Array, shape: tuple[int, ...]) -> Array:
    """For each cell of a shape, whether the mask holds for any of the cells that it is broadcast to."""
    mask = np.asarray(mask.any(axis=tuple(range(max(0, mask.ndim - len(shape))))))
    return np.asarray(mask.any(axis=tuple(axis for axis in range(-mask.ndim, 0) if shape[axis] == 1), keepdims=True))


def call_host(
    declared: HostFunction,
    defined: HostFunctions,
    codebook: Codebook,
    journal: Journal,
    frame: Frame,
    arguments: list[Array],
) -> Array:
    """Host functions are pure, so each distinct set of arguments is asked about once. Padding is never asked about."""

    def warn(trouble: str, askers: Array) -> None:
        message = f"The host function '{declared.id}' {trouble}. Its result counts as unknown."
        journal.warn_once(f"host {declared.id}", askers, message, is_personal=False)

    def as_python(cell: Any, holds: str) -> object:
        if holds == t.POINT:
            return cell.real, cell.imag
        if holds == t.NUMBER:
            return float(cell)
        if holds == t.BOOLEAN:
            return bool(cell)
        if holds == t.ENTITY or cell == NONE:
            return journal.id_of(int(cell))
        return codebook.decode_as(holds, cell, ())

    def answer(cells: tuple[Any, ...]) -> float | str:
        """Text says what went wrong."""
        try:
            result = defined[declared.id](
                *(as_python(cell, item.holds) for cell, item in zip(cells, declared.parameters, strict=True))
            )
            if result is None:
                return math.nan
            if not isinstance(result, Real | np.bool_):
                return f"returned a {type(result).__name__}, not {t.describe_type(declared.gives)}"
            if not math.isfinite(result):
                return math.nan
            return float(bool(result)) if declared.gives == t.BOOLEAN else float(result)
        except BaseException as error:
            if not is_the_plugins_fault(error):
                raise
            return f"raised {type(error).__name__}: {error}".removesuffix(": ")

    if declared.id not in defined:
        warn("is not defined; name a plugin file that has it", frame.agents.ravel())
        return np.asarray(math.nan)
    askers, *columns = np.broadcast_arrays(frame.agents if codebook.run_count > 1 else codebook.worlds[0], *arguments)
    known = ~np.isnan(sum(columns, np.zeros(askers.shape)))
    for mask in frame.wanted:
        known = known & _anywhere(mask, askers.shape)
    rows = list(zip(*(column[known].tolist() for column in columns), strict=True)) or [()] * int(known.sum())
    distinct = list(dict.fromkeys(rows))
    answers = dict(zip(distinct, call_for_each(f"The host function '{declared.id}'", answer, distinct), strict=True))
    given = [answers[row] for row in rows]
    for trouble in dict.fromkeys(each for each in given if isinstance(each, str)):
        warn(trouble, askers[known][[each == trouble for each in given]])
    results = np.full(known.shape, np.nan)
    results[known] = [math.nan if isinstance(each, str) else each for each in given]
    return results
