"""Compiling a detector, and taking its readings for all its owners at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.arrays import Array
from model.decision.decision_pass import DecisionPass
from model.decision.formulas import Formula, FormulaCompiler
from model.emergency.detector_kinds import DetectorKind, kind_of
from model.emergency.sampling import DetectorState, Sampling
from model.formula.frame import Frame
from model.schema.detectors import Detector
from model.schema.paths import get
from model.world.versions import ByRun


@dataclass(frozen=True, eq=False)
class CompiledDetector:
    """A detector that is ready to run."""

    index: int
    part: Detector
    kind: DetectorKind[Any]
    by_run: ByRun[DetectorKind[Any]]
    """The kind, with the line where each run draws it."""
    measures: tuple[Formula, ...]
    """One for each gauge."""
    formulas: Mapping[str, Formula]
    """The detector's own formulas, by field."""


@dataclass(frozen=True)
class DetectorReading:
    """One detector on one tick. Owners is (owners,), and values and peaks are (gauges, owners)."""

    detector: CompiledDetector
    owners: Array
    values: Array
    peaks: Array

    def fires(self, runs: Array) -> Array:
        """(owners,), given every slot's run."""
        firing = np.zeros(len(self.owners), bool)
        for kind, members in self.detector.by_run.split(runs, self.owners):
            firing[members] = kind.fires(self.values[:, members], self.peaks[:, members])
        return firing


def compile_detector(compiler: FormulaCompiler, index: int) -> CompiledDetector:
    path = ("detectors", index)
    detector = compiler.project.detectors[index]
    kind = kind_of(detector)
    formulas = compiler.prepare(path, detector).formulas
    measures = []
    for *inner, name in kind.measures():
        beside = compiler.prepare((*path, *inner), get(detector, tuple(inner))).formulas if inner else formulas
        measures.append(beside[str(name)])
    by_run = compiler.versions.each(lambda own: kind_of(own.detectors[index]), lambda own: own.detector)
    return CompiledDetector(
        index=index, part=detector, kind=kind, by_run=by_run, measures=tuple(measures), formulas=formulas
    )


def read(
    decisions: DecisionPass,
    detector_state: DetectorState,
    detector: CompiledDetector,
    owners: Array,
    frames: list[tuple[Frame, Array]],
) -> DetectorReading:
    sampling = Sampling(
        decisions=decisions,
        state=detector_state,
        detector_index=detector.index,
        measures=detector.measures,
        formulas=detector.formulas,
        owners=owners,
        frames=frames,
    )
    gauges = detector.kind.read(sampling)
    both = np.array(gauges, float).reshape(len(gauges), 2, len(owners))
    return DetectorReading(detector, owners, values=both[:, 0], peaks=both[:, 1])
