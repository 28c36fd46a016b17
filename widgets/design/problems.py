"""The list of problems. A click goes to the place."""

from model.schema.checks import Problem
from model.schema.paths import exists, place_text
from widgets.document import Document
from widgets.tables import Column, Table
from widgets.theme import severity_icon


class ProblemList(Table[Problem]):
    def __init__(self, document: Document) -> None:
        def place(problem: Problem) -> str:
            return place_text(document.project, problem.path) if exists(document.project, problem.path) else ""

        columns: list[Column[Problem]] = [
            Column(
                "Kind",
                11,
                lambda problem: problem.severity.capitalize(),
                icon=lambda problem: severity_icon(problem.severity),
            ),
            Column("Place", 42, place),
            Column("Problem", 40, lambda problem: problem.message),
        ]
        super().__init__(columns, "No problems.")
        self._document = document
        self.horizontalHeader().hide()
        self.setMinimumHeight(44)
        document.problems_changed.connect(self._refresh)
        self.clicked.connect(self._jump)

    def _refresh(self) -> None:
        self.source.show(self._document.problems)

    def _jump(self) -> None:
        path = self.source.rows[self.currentIndex().row()].path
        if exists(self._document.project, path):
            self._document.reveal(path)
