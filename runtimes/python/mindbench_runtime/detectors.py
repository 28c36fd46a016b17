"""Taking a detector's readings for one owner, and telling whether it fires."""

from .frame import Frame
from .names import DISCARDED, GONE, NAN
from .parts import Detector
from .state import Counted

Gauge = tuple[float, float]
"""A value and its peak."""
_SLACK = 1e-9


def _state_of(frame: Frame, detector: Detector, gauge: int = 0) -> list[tuple[int, float]]:
    """One list of the detector's state, without what has left its window. The caller changes it in place."""
    marks = frame.me.marks.setdefault((detector, gauge), [])
    state = frame.state
    if detector.window is not None:
        marks[:] = [mark for mark in marks if state.tick - mark[0] <= state.ticks(detector.window)]
    return marks


def _against_peak(frame: Frame, detector: Detector, gauge: int) -> Gauge:
    """Only values that may yet be the peak are kept: those that nothing later has matched."""
    value = detector.measures[gauge].run(frame)
    marks = _state_of(frame, detector, gauge)
    peak = marks[0][1] if marks and not value > marks[0][1] else value
    marks[:] = [mark for mark in marks if not mark[1] <= value]
    if value == value and (detector.window is not None or value >= peak):
        marks.append((frame.state.tick, value))
    return value, peak


def _held(frame: Frame, detector: Detector) -> Gauge:
    marks = _state_of(frame, detector)
    if detector.measures[0].run(frame) != 1:
        marks.clear()
        return NAN, 0.0
    if not marks:
        marks.append((frame.state.tick, 0.0))
    return frame.state.since(marks[0][0]), 0.0


def _attrition(frame: Frame, detector: Detector) -> Gauge:
    """Each entity is followed by itself, so that a loss counts even if it is replaced on the same tick."""
    among = detector.among
    measure = detector.measures[0]
    fresh = 0.0
    counted = []
    subjects = frame.state.subjects
    for subject, before, was_member in frame.me.counted.get(detector, ()):
        frame.variables[1] = subject
        has_left = subject == DISCARDED or (was_member and subjects[subject].faction != frame.agent)
        is_lost = has_left or frame.read(GONE, subject) == 1 or (among and among.run(frame) == 0)
        fall = before - (0.0 if is_lost else measure.run(frame))
        if fall > 0:
            fresh += fall
    for subject in frame.known() if among else (frame.agent,):
        frame.variables[1] = subject
        if (not among or among.run(frame) == 1) and (worth := measure.run(frame)) == worth:
            counted.append(Counted(subject, worth, subjects[subject].faction == frame.agent))
    frame.me.counted[detector] = counted
    losses = _state_of(frame, detector)
    if fresh:
        losses.append((frame.state.tick, fresh))
    return sum((loss for _tick, loss in losses), 0.0), 0.0


def read(frame: Frame, detector: Detector) -> list[Gauge]:
    if detector.kind == "condition":
        return [_held(frame, detector)]
    if detector.kind == "attrition":
        return [_attrition(frame, detector)]
    return [_against_peak(frame, detector, gauge) for gauge in range(len(detector.measures))]


def _is_tripped(detector: Detector, value: float, peak: float, limit: float) -> bool:
    if detector.kind == "sudden_loss":
        return peak > 0 and value < peak * limit - _SLACK
    if detector.kind == "count_lost":
        lost = {"fraction": peak * limit, "number": limit, "last": peak}[detector.lost]
        return peak > 0 and value < peak and value <= peak - lost + _SLACK
    if detector.kind == "attrition":
        return value > limit + _SLACK
    return value >= limit - _SLACK


def fires(detector: Detector, gauges: list[Gauge]) -> bool:
    pairs = zip(gauges, detector.limits, strict=True)
    return bool(gauges) and all(_is_tripped(detector, *gauge, limit) for gauge, limit in pairs)
