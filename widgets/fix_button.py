"""The button that mends a problem, in the list of problems and under the field concerned."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QMenu, QWidget

from model.schema.checks import Fix, Problem
from widgets.common import add_action, button, menu_button, row
from widgets.document import Document

_LONGEST_TITLE = 52


class FixButton(QWidget):
    """One click makes a problem's likeliest fix. Any others are in a menu beside it."""

    def __init__(self, document: Document, problem: Problem) -> None:
        super().__init__()
        self._document = document
        self.problem = problem
        first = problem.fixes[0]
        title = first.title if len(first.title) <= _LONGEST_TITLE else first.title[: _LONGEST_TITLE - 1] + "…"
        self.button = button("auto-fix", title, f"{first.title}. Undo takes it back.", partial(self._apply, first))
        self.button.installEventFilter(self)
        others = [menu_button("menu-down", "", "Other fixes", self._fill)] if len(problem.fixes) > 1 else []
        self.setLayout(row(self.button, *others, None, spacing=1))
        self._text = self.button.text()
        self._full_width = self.sizeHint().width()

    def fit_into(self, width: int) -> None:
        """Where its title has no room, it is left to the tooltip."""
        self.button.setText(self._text if self._full_width <= width else "Fix")

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # The second half of a double click would land on the fix for the next problem.
        return event.type() == QEvent.Type.MouseButtonDblClick

    def _fill(self, menu: QMenu) -> None:
        for fix in self.problem.fixes[1:]:
            add_action(menu, fix.title, partial(self._apply, fix))

    def _apply(self, fix: Fix) -> None:
        """Problems lag behind edits, so it is made only if the project as it stands now still has this one."""
        document = self._document
        shown = self.problem
        document.flush()
        document.check()
        listed = [*document.problems, *document.offers]
        if shown in listed:
            found = listed[listed.index(shown)]
            document.rework(fix.title, found.fixes[shown.fixes.index(fix)].apply)
