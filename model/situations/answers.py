"""Answering a formula's questions to the map and to host functions from what a moment keeps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import NONE, Array
from model.decision.hosts import HostFunctions
from model.formula.frame import TerrainQueries
from model.knowledge.believed_terrain import BelievedTerrain, Bodies
from model.schema.base import Value
from model.schema.moments import Answers, BelievedMap, Moment
from model.schema.project import Project
from model.situations.tiles import landscape_of
from model.world.codebook import UNKNOWN

_Topic = tuple[str | None, str | None]
"""A question to the map, or else a host function."""
_Arguments = tuple[Value, ...]


@dataclass(frozen=True)
class LiveSource:
    """The run that a moment is being taken from, which can answer anything."""

    terrain: TerrainQueries
    agent: int
    host_functions: HostFunctions


class AnswerBook:
    """The answers that a moment has. Any other question is put to the live source and kept, or else noted as a gap."""

    def __init__(self, project: Project, moment: Moment, live: LiveSource | None) -> None:
        self._project = project
        self._live = live
        self._known: dict[_Topic, dict[_Arguments, Value]] = {
            (each.question, each.host_function): {row[:-1]: row[-1] for row in each.rows} for each in moment.answers
        }
        self.gaps: list[str] = []
        """What was asked and could not be answered, each as a phrase such as "path_length()"."""

    def frozen(self) -> tuple[Answers, ...]:
        return tuple(
            Answers(question=question, host_function=host, rows=tuple((*key, answer) for key, answer in rows.items()))
            for (question, host), rows in self._known.items()
            if rows
        )

    def host_function(self, name: str) -> Callable[..., Value]:
        known = self._known.setdefault((None, name), {})

        def call(*arguments: Value) -> Value:
            if arguments not in known and self._live:
                # So that one which raises, or is not defined, is remembered as unknown.
                known[arguments] = None
                answer = self._live.host_functions[name](*arguments)
                if not isinstance(answer, str) and np.isfinite(answer):
                    known[arguments] = float(answer)
            if arguments not in known:
                self.gaps.append(f"{name}({', '.join(map(str, arguments))})")
            return known.get(arguments)

        return call

    def ask_map(self, question: str, agents: Array, *points: Array) -> Array:
        agents, *columns = np.broadcast_arrays(agents, *points)
        is_asked = ~np.isnan(sum(columns, np.zeros(agents.shape)))
        cells = zip(*(column[is_asked].astype(complex).tolist() for column in columns), strict=True)
        rows: list[_Arguments] = [tuple((point.real, point.imag) for point in row) for row in cells]
        rows = rows or [()] * int(is_asked.sum())
        known = self._known.setdefault((question, None), {})
        if new := [row for row in dict.fromkeys(rows) if row not in known]:
            known.update(self._live_answers(question, new))
        answers = np.full(agents.shape, UNKNOWN)
        answers[is_asked] = [self._cell(known.get(row)) for row in rows]
        return answers if question == "nearest_unexplored" else answers.real

    def _live_answers(self, question: str, rows: list[Any]) -> Iterator[tuple[_Arguments, Value]]:
        if self._live is None:
            self.gaps.append(f"{question}()")
            return
        points = (np.array([complex(*point) for point in column]) for column in zip(*rows, strict=True))
        answers = getattr(self._live.terrain, question)(np.full(len(rows), self._live.agent), *points)
        for row, answer in zip(rows, answers.tolist(), strict=True):
            yield row, self._value(question, answer)

    def _value(self, question: str, answer: complex) -> Value:
        if np.isnan(answer):
            return None
        if question == "nearest_unexplored":
            return answer.real, answer.imag
        if question == "terrain_at" and answer != NONE:
            return self._project.terrain_types[int(answer.real)].id
        return float(answer.real)

    def _cell(self, answer: Value) -> complex:
        if isinstance(answer, str):
            return terrain_code(self._project, answer)
        if isinstance(answer, tuple):
            return complex(*answer)
        return UNKNOWN if answer is None else answer


def terrain_code(project: Project, type_id: str) -> int:
    return next((place for place, item in enumerate(project.terrain_types) if item.id == type_id), NONE)


class FrozenTerrain:
    """The terrain of a moment: its own map if it has one, and otherwise the answers that it got."""

    def __init__(self, project: Project, moment: Moment, book: AnswerBook, radii: Array, positions: Array) -> None:
        self._book = book
        self._map: BelievedTerrain | None = None
        landscape = None
        legend = []
        if isinstance(moment.map, BelievedMap):
            landscape = landscape_of(moment.map)
            legend = [terrain_code(project, each.terrain_type) for each in moment.map.legend]
        self._codes = np.array([*legend, NONE])
        if moment.map != "answers_only":
            slots = np.arange(len(radii))
            bodies = Bodies(np.zeros_like(slots), radii, positions)
            self._map = BelievedTerrain(landscape, bodies, None, slots, self.time_unseen)

    def _ask(self, question: str, agents: Array, *points: Array) -> Array:
        if self._map is None:
            return self._book.ask_map(question, agents, *points)
        return np.asarray(getattr(self._map, question)(agents, *points))

    def planners(self, agents: Array) -> Iterator[tuple[Any, Array]]:
        """Only steps plan, and none is taken."""
        return iter(())

    def line_of_sight(self, agents: Array, start: Array, end: Array) -> Array:
        return self._ask("line_of_sight", agents, start, end)

    def path_length(self, agents: Array, start: Array, end: Array) -> Array:
        return self._ask("path_length", agents, start, end)

    def can_stand(self, agents: Array, points: Array) -> Array:
        return self._ask("can_stand", agents, points)

    def terrain_at(self, agents: Array, points: Array) -> Array:
        kinds = self._ask("terrain_at", agents, points)
        if self._map is None:
            return kinds
        return np.where(np.isnan(kinds), np.nan, self._codes[np.nan_to_num(kinds, nan=NONE).astype(int)])

    def height_at(self, agents: Array, points: Array) -> Array:
        return self._ask("height_at", agents, points)

    def nearest_unexplored(self, agents: Array, points: Array) -> Array:
        return self._ask("nearest_unexplored", agents, points)

    def explored(self, agents: Array) -> Array:
        return self._ask("explored", agents)

    def time_unseen(self, agents: Array, points: Array) -> Array:
        return self._book.ask_map("time_unseen", agents, points)
