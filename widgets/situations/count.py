"""The count of situations that hold, which is always on show, and the words and colours of a verdict."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from model.situations.verdicts import Verdict
from widgets.common import tip
from widgets.document import Document
from widgets.situations.watch import CHECKING
from widgets.theme import icon, theme

_ICONS = {True: "check-circle", False: "close-circle", None: "help-circle"}


def color_of(holds: bool | None) -> str:
    return {True: theme().good, False: theme().error, None: theme().warning}[holds]


def icon_name(holds: bool | None) -> str:
    return _ICONS[holds]


def headline(verdict: Verdict) -> str:
    if verdict.holds is None:
        return verdict.reason if verdict is CHECKING else "Cannot be scored"
    word = "Holds" if verdict.holds else "Fails"
    return f"{word} outright" if abs(verdict.margin) == 1 else f"{word} by {abs(verdict.margin):.0%}"


class SituationCount(QToolButton):
    """Hidden in a project that has none."""

    def __init__(self, document: Document) -> None:
        super().__init__(autoRaise=True)
        self._document = document
        self.holds: bool | None = True
        """False if any fails, or else None if any cannot be scored."""
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setToolTip(tip("The situations are checked as you edit. Click to see them, from the first that fails."))
        self.clicked.connect(self._open)
        document.verdicts.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        found = self._document.verdicts.found
        self.setVisible(bool(found))
        holding = [each.holds for each in found if each is not CHECKING]
        total = f"{len(found)} situation{'' if len(found) == 1 else 's'}"
        if failing := holding.count(False):
            self.holds = False
            unscored = f", and {holding.count(None)} cannot be scored" if None in holding else ""
            self.setText(f"{failing} of {total} {'fails' if failing == 1 else 'fail'}{unscored}")
        elif None in holding:
            self.holds = None
            self.setText(f"{holding.count(None)} of {total} cannot be scored")
        elif len(holding) < len(found):
            self.holds = None
            self.setText(f"Checking {total}…")
        else:
            self.holds = True
            self.setText(f"{total} {'holds' if len(found) == 1 else 'hold'}")
        style = f"QToolButton {{ color: {color_of(self.holds)}; font-weight: 600; }}"
        if style != self.styleSheet():
            self.setStyleSheet(style)
            self.setIcon(icon(icon_name(self.holds), color_of(self.holds)))

    def _open(self) -> None:
        holding = [each.holds for each in self._document.verdicts.found]
        self._document.reveal(("situations", holding.index(self.holds) if self.holds in holding else 0))
