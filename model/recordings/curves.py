"""The lines under a recording's timeline: one agent's best scores, and one property's values."""

import time

import numpy as np

from model.formats.files import FileError
from model.formula import tree as t
from model.inspection.graph import MOST_SUBJECTS, WORLD_COLOR, graphed_markers
from model.recordings.recording import Recording, Stretches
from model.recordings.stretch import Stretch
from model.records.snapshot import Marker
from model.records.timeline import ScoreLines
from model.records.values import Graph, GraphLine, GraphRequest
from model.schema.project import Project, find
from model.wording.names import Names

_MOST_POINTS = 4000
_ALL_IN_FULL_UP_TO = 20
"""Stretches. Of a longer recording, only those that were lately looked at have every score."""
_MOST_SAMPLED = 400
_TICKS_SAMPLED = 10

_Samples = dict[int, dict[str, float]]
"""By tick and behavior, the best score that was not ruled out."""


class ScoreSampler:
    """The game's own scores of one agent. They are spread over the whole file, so it reads them a little at a time."""

    def __init__(self, recording: Recording, stretches: Stretches, agent: str) -> None:
        self.agent = agent
        self._recording = recording
        self._stretches = stretches
        self._sampled: dict[int, _Samples] = {}
        self._in_full: dict[int, tuple[int, _Samples]] = {}
        """By stretch, with where that ended when it was read."""

    def read_on(self, present: int, seconds: float) -> bool:
        """The present stretch first. True if there is no more to read."""
        deadline = time.perf_counter() + seconds
        count = len(self._recording.seek_points)
        self._read_in_full(present)
        # Powers of two, so that a file which grows keeps most of its samples.
        for number in range(0, count, 1 << (count // _MOST_SAMPLED).bit_length()):
            if count <= _ALL_IN_FULL_UP_TO:
                self._read_in_full(number)
            elif number not in self._sampled:
                self._sampled[number] = dict(list(self._read(number, _TICKS_SAMPLED).items())[:1])
            else:
                continue
            if time.perf_counter() > deadline:
                return number == count - 1
        return True

    def _read_in_full(self, number: int) -> None:
        end = self._recording.end_of(number).offset
        if number not in self._in_full or self._in_full[number][0] != end:
            self._in_full[number] = end, self._read(number)
            self._in_full = dict(list(self._in_full.items())[-_ALL_IN_FULL_UP_TO:])

    def _read(self, number: int, most_ticks: int | None = None) -> _Samples:
        """A damaged line leaves a gap here, and is told of when its tick is shown."""
        samples: _Samples = {}
        try:
            if most_ticks is None:
                stretch = self._stretches[number]
            else:
                stretch = Stretch(self._recording.file, self._recording.seek_points[number])
                stretch.read_to(self._recording.end_of(number), most_ticks)
            for tick, cycles in stretch.cycles_of(self.agent):
                for scores in (each for cycle in cycles for each in cycle.scores):
                    pairs = zip(scores.score, scores.blocked, strict=True)
                    best = max((score or 0.0 for score, vetoes in pairs if not vetoes), default=0.0)
                    samples.setdefault(tick, {})[scores.behavior] = best
        except FileError:
            pass
        return samples

    def lines(self, project: Project) -> ScoreLines:
        samples: _Samples = {}
        for each in (*self._sampled.values(), *(found for _end, found in self._in_full.values())):
            samples |= each
        ticks = sorted(samples)
        scored = {name for row in samples.values() for name in row}
        solos = (each.id for each in project.behaviors if each.mode != "tandem" and each.id in scored)
        scores = {name: np.array([samples[tick].get(name, np.nan) for tick in ticks]) for name in solos}
        return ScoreLines(np.array(ticks, float), scores)


def graph_of(
    recording: Recording,
    project: Project,
    names: Names,
    markers: list[Marker],
    request: GraphRequest,
    selected: str | None,
) -> Graph | None:
    item = find(project.properties, request.property)
    if item is None:
        return None
    if item.owner == "world":
        colors = {"world:": WORLD_COLOR}
    elif item.owner == "faction":
        colors = {f"faction:{faction.id}": faction.color for faction in project.factions}
    else:
        colors = {marker.id: marker.look.color for marker in graphed_markers(markers, request, selected)}
    last = recording.last_tick
    ticks = np.arange(recording.first_tick, last + 1, 1 + (last - recording.first_tick) // _MOST_POINTS)
    log = recording.overview.values
    subjects = tuple(colors)[:MOST_SUBJECTS]
    lines = []
    for subject in subjects:
        for axis, suffix in enumerate((", x", ", y") if item.kind == t.POINT else ("",)):
            values = log.at(ticks, subject, item.id, axis)
            lines.append(GraphLine(names.subject(subject) + suffix, colors[subject], values))
    levels = {}
    if item.kind == t.BOOLEAN:
        levels = {0.0: names.value(False, t.BOOLEAN), 1.0: names.value(True, t.BOOLEAN)}
    elif item.kind not in (t.NUMBER, t.POINT):
        shown = {level for line in lines for level in line.values.tolist()}
        words = log.words.copy().items()
        levels = {level: names.value(word, item.formula_type) for word, level in words if level in shown}
    return Graph(title=item.label(), ticks=ticks, lines=lines, levels=levels, left_out=len(colors) - len(subjects))
