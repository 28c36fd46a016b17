"""Text boxes that commit when left, on Enter, and before anything is saved or undone."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QLocale, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from model.schema.base import Path
from widgets.document import Document


def _leaves_undo_to_window(event: QEvent, is_typing: bool) -> bool:
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent) or is_typing:
        return False
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class Line(QLineEdit):
    """A box for one line of text."""

    def __init__(self, document: Document, commit: Callable[[str], object], placeholder: str = "") -> None:
        super().__init__()
        self._document = document
        self._commit = commit
        self._shown = ""
        self.setPlaceholderText(placeholder)
        self.editingFinished.connect(self.commit_typed)
        document.flushing.connect(self.commit_typed)

    def show_text(self, text: str) -> None:
        self._shown = text
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)

    def commit_typed(self) -> None:
        if self.isModified():
            self.setModified(False)
            if self.text() != self._shown or self._document.also_selected:
                self._commit(self.text())
                self.show_text(self._shown)

    def event(self, event: QEvent) -> bool:
        return False if _leaves_undo_to_window(event, self.isModified()) else super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)


def parse_number(text: str) -> float:
    """A point is always a decimal mark, and so is a comma where the system uses one. Raises ValueError with advice."""
    plain = text.strip().replace("−", "-")
    uses_comma = QLocale().decimalPoint() == ","
    if uses_comma and re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", plain):
        raise ValueError(
            f"'{text}' could mean two numbers. Write {plain.replace('.', '')} or {plain.replace('.', ',')}."
        )
    try:
        number = float(plain.replace(",", ".") if uses_comma else plain)
    except ValueError:
        raise ValueError(
            f"'{text}' is not a number. Write it like {format_number(0.5)}, with no separator for thousands."
        ) from None
    if not math.isfinite(number):
        raise ValueError(f"'{text}' is not a finite number.")
    return number


def format_number(number: float) -> str:
    text = str(number) if isinstance(number, int) else f"{number:.10g}"
    return text.replace(".", ",") if QLocale().decimalPoint() == "," else text


class NumberLine(Line):
    """The up and down keys step it. If it has a placeholder, it may be left empty."""

    def __init__(
        self, document: Document, path: Path, commit: Callable[[float | None], object], placeholder: str = ""
    ) -> None:
        super().__init__(document, self._commit_text, placeholder)
        self._path = path
        self._commit_number = commit
        self._number: float | None = None
        self.setFixedWidth(max(self.fontMetrics().horizontalAdvance(text) for text in ("-000.000", placeholder)) + 16)

    def show_number(self, number: float | None) -> None:
        self._number = number
        if isinstance(number, float) and abs(number) < 1e6 and float(f"{number:.10g}") != number:
            # Nobody typed it, and its digits would run out of the box.
            number = float(f"{number:.6g}")
        self.show_text("" if number is None else format_number(number))

    def _commit_text(self, text: str) -> None:
        try:
            number = None if self.placeholderText() and not text.strip() else parse_number(text)
        except ValueError as error:
            self._document.refuse(self._path, str(error))
        else:
            self._commit_number(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.commit_typed()
            number = self._number or 0
            sign = 1 if event.key() == Qt.Key.Key_Up else -1
            self._commit_number(
                round(number + sign * (1 if isinstance(self._number, int) or abs(number) >= 5 else 0.1), 9)
            )
        else:
            super().keyPressEvent(event)


class Paragraph(QPlainTextEdit):
    """A box for several lines, which grows with its text."""

    padding = 18

    def __init__(self, document: Document, commit: Callable[[str], object]) -> None:
        super().__init__()
        self._commit = commit
        self.setTabChangesFocus(True)
        document.flushing.connect(self.commit_typed)
        self.textChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        layout = self.document().documentLayout()
        blocks = map(self.document().findBlockByNumber, range(min(12, self.blockCount())))
        # Asking for a block's size lays it out, which Qt otherwise puts off until it is painted.
        lines = sum(block.layout().lineCount() for block in blocks if layout.blockBoundingRect(block).isValid())
        self.setFixedHeight(self.fontMetrics().lineSpacing() * min(12, max(1, lines)) + self.padding)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._fit)

    def show_text(self, text: str) -> None:
        if text != self.toPlainText() and not self.document().isModified():
            self.setPlainText(text)

    def commit_typed(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._commit(self.toPlainText())

    def event(self, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.ShortcutOverride
        return False if is_key and _leaves_undo_to_window(event, self.document().isModified()) else super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit_typed()
        super().focusOutEvent(event)
