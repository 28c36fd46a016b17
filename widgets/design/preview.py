"""A slider for each input, with the scores of an archetype's behaviors moving live, and a decision map."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from model.arrays import Array
from model.checking.preview import PreviewInput, Rescorer, competitors, preview_inputs, starting_values, winners
from model.decision.ordering import behaviors_of
from model.schema.archetypes import Archetype, Selection
from model.schema.behaviors import Behavior, InputKey
from model.schema.paths import exists, get
from model.schema.project import find
from model.schema.reuse.variants import behaviors_for
from model.wording.names import number_text
from model.wording.sources import origins
from widgets.common import Choice, ElidedLabel, Slider, column, empty_out, holding, label, row, scrolling, tip
from widgets.design.decision_map import DecisionMap, samples_of
from widgets.document import Document
from widgets.theme import icon, theme, tint

_STEPS = 200
_LINE = 21
_MOST_BARS = 12
_MOST_INPUTS = 30
_MOST_ORIGINS = 3
_LIVE_UP_TO = 40
"""With more behaviors than this, the preview waits for a pause in the editing."""


class _Slider(Slider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class InputRow(QWidget):
    def __init__(self, read: PreviewInput, turn: Callable[[float], None]) -> None:
        super().__init__()
        self.read = read
        title = ElidedLabel()
        self._value = label(role="muted")
        title.setText(read.label)
        self.slider = _Slider()
        self.box = QCheckBox()
        self.slider.setMaximum(_STEPS)
        self.slider.valueChanged.connect(lambda step: turn(read.low + (read.high - read.low) * step / _STEPS))
        self.box.clicked.connect(lambda is_so: turn(float(is_so)))
        self.setToolTip(tip(f"Try a value for “{read.label}”. The project does not change."))
        head = row(self.box, title, self._value, spacing=2)
        head.setStretch(1, 1)
        self.setLayout(column(head, self.slider, spacing=0))
        self.box.setVisible(read.is_yes_or_no)
        self.slider.setVisible(not read.is_yes_or_no)

    def show_value(self, value: float) -> None:
        self._value.setText("" if self.read.is_yes_or_no else f"{number_text(value)} {self.read.unit}".strip())
        self.box.setChecked(value > 0)
        self.slider.blockSignals(True)
        self.slider.setValue(round(_share(self.read, value) * _STEPS))
        self.slider.blockSignals(False)


def _share(read: PreviewInput, value: float) -> float:
    return min(max((value - read.low) / (read.high - read.low or 1), 0.0), 1.0)


class ScoreBars(QWidget):
    toggled = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[Behavior, float, bool, bool]] = []
        """Each behavior with its score, whether it wins, and whether it is left out."""
        self.setToolTip(
            tip(
                "Weight times the compensated responses, without momentum or attraction. Click a behavior to "
                "leave it out or let it in, as a lock would."
            )
        )

    def show_lines(self, lines: list[tuple[Behavior, float, bool, bool]]) -> None:
        self.lines = lines
        self.setFixedHeight(len(lines) * _LINE)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := int(event.position().y() // _LINE)) < len(self.lines):
            self.toggled.emit(self.lines[place][0].id)

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = theme()
        top = max([1.0, *(line[1] for line in self.lines)])
        font = self.font()
        with QPainter(self) as painter:
            for place, (behavior, score, wins, is_out) in enumerate(self.lines):
                line = QRectF(0, place * _LINE + 1, self.width(), _LINE - 2)
                painter.fillRect(line, QColor(look.base))
                painter.fillRect(
                    QRectF(0, line.top(), max(3, line.width() * score / top), line.height()),
                    tint(behavior.color, 0.15 if is_out else 0.4),
                )
                font.setBold(wins)
                painter.setFont(font)
                painter.setPen(QColor(look.muted if is_out else look.text))
                name = painter.fontMetrics().elidedText(
                    ("★ " if wins else "") + " ".join(behavior.label().split()),
                    Qt.TextElideMode.ElideRight,
                    self.width() - 66,
                )
                painter.drawText(line.adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
                painter.drawText(
                    line.adjusted(0, 0, -3, 0),
                    Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight,
                    f"{score:.2f}",
                )
                if is_out or behavior.locks:
                    icon("lock" if is_out else "lock-open-variant-outline").paint(
                        painter, self.width() - 56, int(line.top()) + 2, 15, 15
                    )


class Preview(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.values: dict[InputKey, float] = {}
        self._left_out: dict[str, bool] = {}
        self._picked: str | None = None
        self._axes: list[InputKey] = []
        self._behaviors: list[Behavior] = []
        self._own: Behavior | None = None
        """The one that is being edited, as the archetype has it."""
        self.origins = label(role="muted", wrap=True)
        self._starts: dict[InputKey, float] = {}
        self._policy = Selection()
        self.rows: list[InputRow] = []
        self.archetype = Choice()
        self.bars = ScoreBars()
        self.map = DecisionMap()
        self._note = label(role="muted", wrap=True)
        self.archetype.setToolTip(tip("The archetype whose behaviors compete here."))
        self.archetype.on_pick(self._pick_archetype)
        self.axes = (Choice(4), Choice(4))
        for place, axis in enumerate(self.axes):
            axis.setToolTip(tip(f"The input that runs {('across', 'up')[place]} the map."))
            axis.on_pick(partial(self._pick_axis, place))
        self.bars.toggled.connect(self._toggle)
        self.map.pointed.connect(self._point_at)
        self._for_map = Rescorer()
        self._for_bars = Rescorer()
        self._sliders = column(spacing=3)
        choosers = [row(label(arrow), axis, spacing=4) for arrow, axis in zip("→↑", self.axes, strict=True)]
        for chooser in choosers:
            chooser.setStretch(1, 1)
        self._mapping = holding(column(self.map, *choosers, spacing=2))
        content = column(
            self.archetype,
            self._note,
            self.bars,
            scrolling(holding(column(self.origins, self._sliders, None))),
            self._mapping,
            margin=4,
            spacing=5,
        )
        content.setStretch(3, 1)
        content.setStretch(4, 1)
        self.setLayout(content)
        self.setMinimumWidth(215)
        self._timer = QTimer(self, singleShot=True, interval=250)
        self._timer.timeout.connect(self.refresh)
        document.changed.connect(self._on_change)
        document.selected.connect(self._on_change)
        document.replaced.connect(self._forget)

    def try_out(self, archetype: str, values: Mapping[InputKey, float], left_out: Collection[str]) -> None:
        """Takes over the inputs and the closed locks of a decision that was really made."""
        self._picked = archetype
        self._left_out = {each.id: each.id in left_out for each in self.document.project.behaviors}
        self.values |= values
        self.refresh()
        self._axes = list(self._most_telling_pair())
        self._show_scores()

    def _forget(self) -> None:
        self.values = {}
        self._left_out = {}
        self._picked = None

    def _on_change(self) -> None:
        if self.isVisible() and len(self._behaviors) <= _LIVE_UP_TO:
            self.refresh()
        elif self.isVisible():
            self._timer.start()

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._timer.stop()

    def _pick_archetype(self, archetype: str) -> None:
        self._picked = archetype
        self.refresh()

    def _pick_axis(self, place: int, key: InputKey) -> None:
        if self._axes[1 - place] == key:
            self._axes[1 - place] = self._axes[place]
        self._axes[place] = key
        self._show_scores()

    def _toggle(self, behavior_id: str) -> None:
        self._left_out[behavior_id] = behavior_id not in self._ruled_out()
        self._show_scores()

    def _turn(self, key: InputKey, value: float) -> None:
        self.values[key] = value
        self._show_scores()

    def _point_at(self, *shares: float) -> None:
        for read, share in zip(self._axis_inputs(), shares, strict=False):
            self.values[read.key] = (
                float(round(share)) if read.is_yes_or_no else read.low + share * (read.high - read.low)
            )
        self._show_scores()

    def _selected(self) -> object:
        path = (self.document.selection or ())[:2]
        return get(self.document.project, path) if len(path) == 2 and exists(self.document.project, path) else None

    def _ruled_out(self) -> set[str]:
        """Until told otherwise, locks count as closed, except on the behavior that is being edited."""
        own = self._own
        return {
            each.id for each in self._behaviors if self._left_out.get(each.id, bool(each.locks) and each is not own)
        }

    def refresh(self) -> None:
        project = self.document.project
        selected = self._selected()
        own = selected if isinstance(selected, Behavior) else None
        fitting = [each for each in project.archetypes if own is None or own.id in behaviors_of(project, each)]
        archetype = (
            selected if isinstance(selected, Archetype) else find(fitting, self._picked) or next(iter(fitting), None)
        )
        # It stays in hand, so that a behavior which several archetypes share is shown among this one's.
        self._picked = archetype.id if archetype else self._picked
        self._policy = archetype.selection if archetype else Selection()
        self.archetype.show_options([(each.id, each.label()) for each in fitting], archetype.id if archetype else None)
        self.archetype.setVisible(len(fitting) > 1 and not isinstance(selected, Archetype))
        self._behaviors = competitors(project, archetype, own.cycle if own else "update") if archetype else []
        in_force = behaviors_for(project, archetype.id if archetype else None)
        own = find(in_force, own.id) if own else None
        self._own = own
        is_alone = own is not None and all(each is not own for each in self._behaviors)
        self._behaviors = [own] if own and is_alone else self._behaviors
        self._note.setText(
            "It competes with nothing here, so it is shown alone."
            if is_alone
            else "Give an archetype some behaviors to try them out here."
        )
        self._note.setVisible(is_alone or not self._behaviors)
        self._show_origins(archetype)
        inputs = preview_inputs(project, [*([own] if own else []), *self._behaviors])
        self._starts = starting_values(inputs, own)
        if inputs[:_MOST_INPUTS] != [each.read for each in self.rows]:
            empty_out(self._sliders)
            self.rows = [InputRow(read, partial(self._turn, read.key)) for read in inputs[:_MOST_INPUTS]]
            for each in self.rows:
                self._sliders.addWidget(each)
            self._axes = list(self._most_telling_pair())
        self._show_scores()

    def _show_origins(self, archetype: Archetype | None) -> None:
        """All that is overridden for the archetype, and what is tied in the behavior that is being edited."""
        lines = []
        for behavior in self._behaviors[:_LIVE_UP_TO]:
            names = {each.id: each.label() for each in behavior.considerations}
            for each in origins(self.document.project, archetype.id if archetype else None, behavior.id):
                if each.source.archetype or (behavior is self._own and each.source.constant):
                    whose = [behavior.label(), names.get(each.consideration or "")]
                    lines.append(f"{' › '.join(filter(None, whose))} › {each}")
        more = [f"and {len(lines) - _MOST_ORIGINS} more"] if len(lines) > _MOST_ORIGINS else []
        self.origins.setText("\n".join([*lines[:_MOST_ORIGINS], *more]))
        self.origins.setToolTip(tip("\n".join(lines)))
        self.origins.setVisible(bool(lines))

    def _axis_inputs(self) -> list[PreviewInput]:
        inputs = {each.read.key: each.read for each in self.rows}
        return [inputs[key] for key in self._axes if key in inputs]

    def _winners_over(self, across: PreviewInput, up: PreviewInput) -> Array:
        values: dict[InputKey, Array | float] = {**self._starts, **self.values}
        values |= {across.key: samples_of(across)[None], up.key: samples_of(up)[:, None]}
        scores = self._for_map.scores(self.document.project, self._behaviors, values)
        return winners(self._behaviors, scores, self._policy, self._ruled_out())

    def _most_telling_pair(self) -> Iterator[InputKey]:
        """Two of the first few inputs over which the winner changes, best of all to the open behavior."""
        tried = [each.read for each in self.rows[: 6 if len(self._behaviors) <= _LIVE_UP_TO else 2]]

        own = next((place for place, each in enumerate(self._behaviors) if each is self._own), None)

        def merit(pair: tuple[PreviewInput, PreviewInput]) -> tuple[bool, bool, int, int]:
            found = np.unique(self._winners_over(*pair)).tolist()
            return len(found) > 1, own in found, -sum(read.is_yes_or_no for read in pair), len(found)

        best = max(combinations(tried, 2), key=merit, default=())
        return (read.key for read in sorted(best, key=lambda read: read.is_yes_or_no))

    def _show_scores(self) -> None:
        project = self.document.project
        behaviors = self._behaviors
        ruled_out = self._ruled_out()
        own = self._own
        self.document.observed.previewed = values = self._starts | self.values
        self.document.observed.preview_changed.emit()
        for each in self.rows:
            each.show_value(values[each.read.key])
        scores = self._for_bars.scores(project, behaviors, values)
        winner = winners(behaviors, scores, self._policy, ruled_out).item()
        lines = [
            (each, score.item(), place == winner, each.id in ruled_out)
            for place, (each, score) in enumerate(zip(behaviors, scores, strict=True))
        ]
        if len(lines) > _MOST_BARS:
            lines = sorted(lines, key=lambda line: (not line[2], line[0] is not own, -line[1]))[:_MOST_BARS]
        self.bars.show_lines(lines)
        self._mapping.setVisible(bool(axes := self._axis_inputs()))
        if axes:
            across, up = axes
            for choice, read in zip(self.axes, axes, strict=True):
                choice.show_options([(each.read.key, each.read.label) for each in self.rows], read.key)

            at = _share(across, values[across.key]), _share(up, values[up.key])
            self.map.show_map(self._winners_over(across, up), behaviors, (across, up), at)
