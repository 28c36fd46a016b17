"""Runs of one batch that differ in their numbers, as those of a sweep do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from model.arrays import Array, groups
from model.schema.project import Project

ValueT = TypeVar("ValueT")


@dataclass(frozen=True)
class ByRun(Generic[ValueT]):
    """Something that may differ from run to run: its distinct values, and for each run the position of its own."""

    values: tuple[ValueT, ...]
    of_runs: Array

    def split(self, runs: Array, slots: Array) -> Iterator[tuple[ValueT, Array | slice]]:
        """Each value, with the positions of the slots that have it. `runs` says which run every slot is in."""
        if len(self.values) == 1:
            yield self.values[0], slice(None)
            return
        for place, members in groups(self.of_runs[runs[slots]]):
            yield self.values[place], members

    def table(self) -> Array:
        """For numbers, or lists of them: (runs, …)."""
        return np.asarray(np.array(self.values)[self.of_runs])


class Versions:
    """The distinct projects of a batch, and for each run the position of its own.

    They differ only in numbers that the engine reads through this. `model.experiments.batches` lists those.
    """

    def __init__(self, projects: Sequence[Project]) -> None:
        distinct = {id(project): project for project in projects}
        places = {key: place for place, key in enumerate(distinct)}
        self.projects = tuple(distinct.values())
        self.of_runs = np.array([places[id(project)] for project in projects])

    def each(
        self, read: Callable[[Project], ValueT], told_apart_by: Callable[[ValueT], object] = lambda value: value
    ) -> ByRun[ValueT]:
        """Runs for which it comes out alike share one value, and so are worked on together."""
        if len(self.projects) == 1:
            return ByRun((read(self.projects[0]),), self.of_runs)
        values: list[ValueT] = []
        marks: list[object] = []
        places = []
        for value in map(read, self.projects):
            mark = told_apart_by(value)
            if mark not in marks:
                marks.append(mark)
                values.append(value)
            places.append(marks.index(mark))
        return ByRun(tuple(values), np.array(places)[self.of_runs])
