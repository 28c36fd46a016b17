"""Parts of a form that fold away."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from model.schema.base import Path
from widgets.common import (
    button,
    column,
    row,
)
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.theme import icon


class Fold(QWidget):
    """A heading that shows or hides a body, which is built only when first shown."""

    toggled = Signal()

    def __init__(self, title: str, make: Callable[[], Editor], tooltip: str = "") -> None:
        super().__init__()
        self._make = make
        self.body: Editor | None = None
        self.is_open = False
        self.toggle = button("chevron-right", title, tooltip or "Show or hide", lambda: self.set_open(not self.is_open))
        self.toggle.setProperty("role", "fold")
        self.header = row(self.toggle, spacing=2)
        self._column = column(self.header, spacing=2)
        self.setLayout(self._column)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.toggle.setIcon(icon("chevron-down" if is_open else "chevron-right"))
        if is_open and self.body is None:
            self.body = self._make()
            self._column.addWidget(self.body)
        if self.body:
            self.refresh()
            self.body.setVisible(is_open)
        self.toggled.emit()

    def refresh(self) -> None:
        if self.body and self.is_open:
            self.body.refresh()


def is_pointed_at(document: Document, path: Path) -> bool:
    """Whether the selection lies at or within a path, so that it must not stay folded away."""
    return document.selection is not None and document.selection[: len(path)] == path
