"""A proposal, and a reason why there is none, each as a card."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from model.decision.curves import normalize, respond
from model.experiments.expectations import ExpectationResult
from model.schema.behaviors import Consideration
from model.schema.curves import PointsCurve
from model.schema.paths import get
from model.schema.project import Project, find
from model.tuning.breakage import breakage_text
from model.tuning.obstacles import Obstacle
from model.tuning.teaching import Proposal
from model.tuning.words import NumberChange
from widgets.changes.parts import CurvePicture, wrapping
from widgets.common import button, column, literal, row, set_role, tip

_X = np.linspace(0, 1, 49)


def _curves(project: Project, old: Consideration, new: Consideration) -> list[CurvePicture]:
    """Both over one stretch of the input, so that a change of range shows too."""
    ends = (old.low, old.high, new.low, new.high)
    raws = min(ends) + _X * (max(ends) - min(ends))
    read = find(project.inputs, old.input)
    span = f"{old.label()}, from {min(ends):g} to {max(ends):g} {read.unit if read else ''}"
    pictures = []
    for part, caption in ((old, "Before"), (new, "After")):
        heights = respond(part.curve, normalize(part, raws))
        curve = PointsCurve(points=tuple(zip(_X.tolist(), heights.tolist(), strict=True)))
        picture = CurvePicture(curve, caption, is_muted=part is old)
        picture.setFixedWidth(110)
        picture.setToolTip(tip(span.strip()))
        pictures.append(picture)
    return pictures


def _push_button(text: str, tooltip: str) -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setAccessibleName(text)
    made.setToolTip(tip(tooltip))
    return made


class ProposalCard(QFrame):
    lock_wanted = Signal(object)
    """With a NumberChange."""

    def __init__(self, project: Project, proposal: Proposal) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.proposal = proposal
        self.effect = wrapping("")
        self.breakage = wrapping("", "muted")
        self.breakage.hide()
        self.browse = _push_button("Other decisions…", "Look at those that change, and keep any as situations.")
        self.apply = _push_button("Apply", "Make this change. Undo takes it back in one step.")
        rows = [self._row(project, each) for each in proposal.changes]
        footer = row(column(self.effect, self.breakage, spacing=2), self.browse, self.apply)
        footer.setStretch(0, 1)
        self.setLayout(column(*rows, footer, margin=10))
        self.show_proposal(proposal)

    def _row(self, project: Project, change: NumberChange) -> QHBoxLayout:
        words = column(wrapping(change.text, "heading"), spacing=2)
        if change.reach:
            words.addWidget(wrapping(change.reach, "warning"))
        words.addStretch(1)
        lock = button("lock-outline", "", "Lock this number, and look again", partial(self.lock_wanted.emit, change))
        layout = row(lock, words)
        layout.setStretch(1, 1)
        layout.setAlignment(lock, Qt.AlignmentFlag.AlignTop)
        if path := change.consideration:
            for picture in _curves(project, get(project, path), get(self.proposal.project, path)):
                layout.addWidget(picture)
        return layout

    def show_proposal(self, proposal: Proposal) -> None:
        """The same changes, of which more may be known by now."""
        self.proposal = proposal
        self.effect.setText(proposal.effect)
        self.browse.setVisible(bool(proposal.changed))

    def show_broken(self, broken: list[ExpectationResult]) -> None:
        self.breakage.setText(breakage_text(broken))
        set_role(self.breakage, "error" if broken else "muted")
        self.breakage.show()


class ObstacleCard(QFrame):
    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.message = wrapping(obstacle.message)
        self.go = _push_button("Go to the situation", "Open the first of them.")
        self.add = _push_button("Add it as a consideration", "Teach then looks again. Undo takes it back.")
        buttons = [self.go, self.add] if obstacle.offer else [self.go]
        self.setLayout(column(self.message, row(None, *buttons), margin=10))
