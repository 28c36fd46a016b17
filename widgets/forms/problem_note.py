"""Problems shown at a part that has no form around it to show them."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from model.schema.base import Path
from model.schema.checks import Problem
from widgets.common import column, empty_out, label
from widgets.document import Document
from widgets.fix_button import FixButton


class ProblemNote(QWidget):
    """Each message, with its fix if it has one. With no problems it takes no room."""

    def __init__(self, document: Document, is_about: Callable[[Path], bool]) -> None:
        super().__init__()
        self._document = document
        self._is_about = is_about
        self.problems: list[Problem] = []
        self._column = column(spacing=2)
        self.setLayout(self._column)
        self.hide()

    def refresh(self) -> None:
        document = self._document
        found = [each for each in (document.refusal, *document.problems) if each and self._is_about(each.path)]
        if found == self.problems:
            return
        self.problems = found
        empty_out(self._column)
        for problem in found:
            self._column.addWidget(label(problem.message, problem.severity, wrap=True))
            if problem.fixes:
                self._column.addWidget(FixButton(document, problem))
        self.setVisible(bool(found))
