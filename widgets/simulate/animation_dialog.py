"""Choosing the span of an animation, and watching it being saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QProgressBar, QWidget

from model.errors import MindbenchError
from model.formats.files import check_writable
from model.records.snapshot import Snapshot
from widgets.common import column, label, set_role, tip
from widgets.sharing import ask_where
from widgets.simulate.animation import Frames, Recorder

_UNPLAYED_SECONDS = 10
"""The span that is offered for a run that has not been played yet."""


class AnimationDialog(QDialog):
    def __init__(self, parent: QWidget, snapshot: Snapshot, recorder: Recorder) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save an animation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._run = run = snapshot.run
        self._recorder = recorder
        longest = run.time_of(max(run.duration_ticks, snapshot.reached))
        self.first = QDoubleSpinBox(suffix=" s", decimals=1)
        self.last = QDoubleSpinBox(suffix=" s", decimals=1)
        for box in (self.first, self.last):
            box.setRange(run.time_of(run.first_tick), longest)
        self.last.setValue(run.time_of(snapshot.reached) or _UNPLAYED_SECONDS)
        form = QFormLayout()
        for title, box, tooltip in (("From", self.first, "Where it starts."), ("To", self.last, "Where it ends.")):
            box.setToolTip(tip(f"{tooltip} In seconds of the run."))
            box.valueChanged.connect(self._describe)
            form.addRow(title, box)
        self.note = label(wrap=True)
        self.progress = QProgressBar()
        self.progress.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.cancel = buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._start)
        buttons.rejected.connect(self.reject)
        about = label("A GIF of both maps, as they are framed now.", "muted")
        self.setLayout(column(about, form, self.note, self.progress, buttons, margin=10))
        recorder.progressed.connect(self.progress.setValue)
        recorder.ended.connect(self._on_ended)
        self.rejected.connect(recorder.cancel)
        self._describe()

    def _frames(self) -> Frames:
        tick_length = self._run.tick_length
        return Frames.of_span(
            round(self.first.value() / tick_length), round(self.last.value() / tick_length), tick_length
        )

    def _describe(self) -> None:
        frames = self._frames()
        count = len(frames.ticks)
        self.save.setEnabled(count > 1)
        if count > 1:
            self._say(f"{count} frames, which play for {(count - 1) * frames.milliseconds / 1000:.1f} s.", "")
        else:
            self._say("It must end after it starts.", "error")

    def _say(self, text: str, role: str) -> None:
        self.note.setText(text)
        set_role(self.note, role)

    def _start(self) -> None:
        path = ask_where(self, self._run.scenario.label(), "gif")
        if path is None:
            return
        try:
            check_writable(path)
        except MindbenchError as error:
            self._say(str(error), "error")
            return
        frames = self._frames()
        self._describe()
        self._show_busy(True)
        # One more step than there are frames, for writing the file.
        self.progress.setRange(0, len(frames.ticks) + 1)
        self.progress.setValue(0)
        self._recorder.start(path, frames)

    def _show_busy(self, is_busy: bool) -> None:
        self.progress.setVisible(is_busy)
        for control in (self.first, self.last, self.save):
            control.setEnabled(not is_busy)

    def _on_ended(self, trouble: str) -> None:
        if trouble:
            self._show_busy(False)
            self._say(f"It was not saved. {trouble}", "error")
        else:
            self.accept()
