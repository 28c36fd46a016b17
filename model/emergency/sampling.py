"""What a detector reads with: its formulas over its owners, and its memory of earlier ticks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.arrays import NONE, Array, Columns
from model.decision.decision_pass import DecisionPass
from model.decision.formulas import Formula
from model.formula.frame import Frame

MARK = np.dtype([("owner", "i8"), ("subject", "i8"), ("tick", "i8"), ("value", "f8")])
"""One value that a detector remembers for an owner, perhaps about some entity."""
NO_MARKS = np.zeros(0, MARK)


class DetectorState(Columns):
    """What detectors remember. The arrays are replaced and never changed, so that checkpoints can share them."""

    def __init__(self) -> None:
        self.marks: dict[tuple[int, str], Array] = {}
        """(marks,) of `MARK`, by detector and topic."""
        self.reasons: dict[tuple[int, str], str] = {}
        """By the slot and id of each owner whose emergency has not ended in recovery, why it began."""

    def forget(self, owners: Array) -> None:
        self.marks = {key: marks[~np.isin(marks["owner"], owners)] for key, marks in self.marks.items()}


@dataclass(frozen=True)
class Sampling:
    """One detector's look at all its owners on one tick."""

    decisions: DecisionPass
    state: DetectorState
    detector_index: int
    measures: tuple[Formula, ...]
    """One for each gauge."""
    formulas: Mapping[str, Formula]
    """The detector's own formulas, by field."""
    owners: Array
    """(owners,) slots, in ascending order."""
    frames: list[tuple[Frame, Array]]
    """Each frame, with the positions of its agents among the owners."""

    def measure(self, gauge: int) -> Array:
        """(owners,)"""
        values = np.empty(len(self.owners))
        for frame, members in self.frames:
            values[members] = self.measures[gauge].over(frame)
        return values

    def recall(self, topic: str, window: float | None = None) -> tuple[Array, Array]:
        """The marks that still count, and the position of each one's owner."""
        marks = self.state.marks.get((self.detector_index, topic), NO_MARKS)
        places = np.minimum(self.owners.searchsorted(marks["owner"]), len(self.owners) - 1)
        kept = self.owners[places] == marks["owner"]
        if window is not None:
            kept &= self.decisions.tick - marks["tick"] <= self.decisions.playbook.ticks(window)
        return marks.compress(kept), places[kept]

    def keep(self, topic: str, old: Array, owners: Array, values: Array | float, subjects: Array | int = NONE) -> None:
        """Replaces a topic's marks with these old ones, and a new one for each of these owners."""
        # Joining arrays of records takes NumPy much longer than filling one.
        marks = np.empty(len(old) + len(owners), MARK)
        marks[: len(old)] = old
        new = marks[len(old) :]
        new["owner"] = owners
        new["subject"] = subjects
        new["tick"] = self.decisions.tick
        new["value"] = values
        self.state.marks[self.detector_index, topic] = marks

    def against_peak(self, gauge: int, window: float | None) -> tuple[Array, Array]:
        """A gauge's values, and its peaks within a window or over all time."""
        values = self.measure(gauge)
        topic = f"peak {gauge}"
        marks, places = self.recall(topic, window)
        peaks = values.copy()
        np.fmax.at(peaks, places, marks["value"])
        # Only values that may yet be the peak are kept: those that nothing later has matched.
        unmatched = marks.compress(~(marks["value"] <= values[places]))
        is_candidate = ~np.isnan(values) if window is not None else values >= peaks
        self.keep(topic, unmatched, self.owners[is_candidate], values[is_candidate])
        return values, peaks
