"""The list of problems. A click goes to the place, and a button makes the fix."""

from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from model.schema.checks import Problem
from model.schema.paths import exists, place_text
from widgets.document import Document
from widgets.fix_button import FixButton
from widgets.tables import Column, Table
from widgets.theme import severity_icon

_KIND, _PLACE, _MESSAGE, _FIX = range(4)
_ROOMY = 10
_MOST_FOR_FIXES = 0.45
"""As a share of the list's width."""


class ProblemList(Table[Problem]):
    """There may be thousands of rows, so only those on screen are wrapped and given their buttons."""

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
            Column("Fix", 0, lambda _problem: ""),
        ]
        super().__init__(columns, "No problems.")
        self._document = document
        self._buttons: dict[int, FixButton] = {}
        self._kind_width = self.columnWidth(_KIND)
        header = self.horizontalHeader()
        header.hide()
        header.setMinimumSectionSize(0)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(_MESSAGE, QHeaderView.ResizeMode.Stretch)
        self.setMinimumHeight(44)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._fit_timer = QTimer(self, singleShot=True, interval=0)
        self._fit_timer.timeout.connect(self._fit)
        self.verticalScrollBar().valueChanged.connect(lambda: self._fit_timer.start())
        document.problems_changed.connect(self._refresh)
        self.clicked.connect(self._jump)

    def _refresh(self) -> None:
        problems = [*self._document.problems, *self._document.offers]
        for row, offered in list(self._buttons.items()):
            if problems[row : row + 1] != [offered.problem]:
                self._buttons.pop(row).hide()
                self.setIndexWidget(self.source.index(row, _FIX), cast(QWidget, None))
        self.source.show(problems)
        self._fit_timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_timer.start()

    def _fit(self) -> None:
        first = max(0, self.rowAt(0))
        most = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        rows = range(first, min(first + most, len(self.source.rows)))
        for row in rows:
            if self.source.rows[row].fixes and row not in self._buttons:
                self._buttons[row] = FixButton(self._document, self.source.rows[row])
                self.setIndexWidget(self.source.index(row, _FIX), self._buttons[row])
        for each in self._buttons.values():
            each.fit_into(int(self.width() * _MOST_FOR_FIXES))
        self.setColumnWidth(_FIX, max((each.sizeHint().width() for each in self._buttons.values()), default=0))
        # Where room is short, the icon alone tells an error from a warning.
        is_narrow = self.width() < _ROOMY * self._kind_width
        self.setColumnWidth(_KIND, self.verticalHeader().defaultSectionSize() if is_narrow else self._kind_width)
        self.setColumnWidth(_PLACE, (self.width() - self.columnWidth(_KIND) - self.columnWidth(_FIX)) // 4)
        for row in rows:
            self.resizeRowToContents(row)

    def _jump(self) -> None:
        path = self.source.rows[self.currentIndex().row()].path
        if exists(self._document.project, path):
            self._document.reveal(path)
