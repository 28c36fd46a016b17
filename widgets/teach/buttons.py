"""The buttons that open Teach and Ask me."""

from PySide6.QtWidgets import QWidget

from widgets.common import button, row
from widgets.document import Document
from widgets.teach.questions import AskDialog
from widgets.teach.sampler import Sampler
from widgets.teach.teach_dialog import TeachDialog


class TeachButtons(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._sampler = Sampler()
        self.teach = button(
            "school-outline", "Teach", "Find the smallest change that makes them all hold.", self._teach
        )
        self.ask = button("help-circle-outline", "Ask me", "Judge close calls from the scenarios.", self._ask)
        self.setLayout(row(self.teach, self.ask))

    def _teach(self) -> None:
        self._document.flush()
        TeachDialog(self.window(), self._document, self._sampler).open()

    def _ask(self) -> None:
        self._document.flush()
        AskDialog(self.window(), self._document, self._sampler).open()
