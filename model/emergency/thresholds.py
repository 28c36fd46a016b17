"""Where each kind of detector draws its line. A run and the editor's plot both ask here, so they cannot disagree."""

import numpy as np

from model.arrays import Array
from model.schema.base import Path
from model.schema.detectors import Attrition, CountLost, Detector, SuddenLoss

_SLACK = 1e-9


def gauge_names(detector: Detector) -> list[str]:
    """A detector has a gauge for each thing that it watches."""
    if isinstance(detector, SuddenLoss):
        return [measure.name or measure.measure for measure in detector.measures]
    return [{"count_lost": "Left", "attrition": "Losses", "condition": "Seconds held"}[detector.kind]]


def fires_when_low(detector: Detector) -> bool:
    return isinstance(detector, SuddenLoss | CountLost)


def thresholds(detector: Detector, peaks: Array) -> Array:
    """Here and below, the first axis runs over the gauges."""
    if isinstance(detector, SuddenLoss):
        return np.asarray(peaks * np.array([measure.fraction for measure in detector.measures])[:, None])
    if isinstance(detector, CountLost):
        lost = {"fraction": peaks * detector.fraction, "number": detector.number, "last": peaks}[detector.lost]
        return np.asarray(peaks - lost)
    return np.full(peaks.shape, detector.limit if isinstance(detector, Attrition) else detector.duration)


def tripped(detector: Detector, values: Array, peaks: Array) -> Array:
    """An unknown value never trips a gauge, and nor does a fall from a peak of zero."""
    lines = thresholds(detector, peaks)
    if isinstance(detector, SuddenLoss):
        return np.asarray((peaks > 0) & (values < lines - _SLACK))
    if isinstance(detector, CountLost):
        return np.asarray((peaks > 0) & (values < peaks) & (values <= lines + _SLACK))
    return np.asarray(values > lines + _SLACK if isinstance(detector, Attrition) else values >= lines - _SLACK)


def fires(detector: Detector, values: Array, peaks: Array) -> Array:
    return np.asarray(tripped(detector, values, peaks).all(axis=0) & (len(values) > 0))


def setting_for(detector: Detector, gauge: int, line: float, peak: float) -> tuple[Path, float] | None:
    """The field, and its value, that puts a gauge's threshold at a line. None if it cannot be moved."""
    if not fires_when_low(detector):
        return ("limit" if isinstance(detector, Attrition) else "duration",), max(0.0, float(f"{line:.3g}"))
    if not peak > 0 or (isinstance(detector, CountLost) and detector.lost == "last"):
        return None
    left = round(min(max(line / peak, 0.0), 1.0), 2)
    if isinstance(detector, CountLost):
        by_number = detector.lost == "number"
        return (detector.lost,), max(1.0, float(round(peak - line))) if by_number else round(1 - left, 2)
    return ("measures", gauge, "fraction"), left


def reason(detector: Detector, values: list[float], peaks: list[float]) -> str:
    if isinstance(detector, SuddenLoss):
        falls = zip(gauge_names(detector), peaks, values, strict=True)
        return ", and ".join(f"{name} fell from {peak:.4g} to {value:.4g}" for name, peak, value in falls)
    if isinstance(detector, CountLost):
        return f"{values[0]:.4g} of {peaks[0]:.4g} left"
    if isinstance(detector, Attrition):
        return f"losses of {values[0]:.4g} within {detector.window:g} s"
    return f"it has held for {values[0]:.4g} s" if values[0] else "its condition holds"
