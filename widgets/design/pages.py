"""The page that edits each kind of item."""

from PySide6.QtWidgets import QWidget

from model.schema.base import Path
from model.schema.project import COLLECTIONS, Project
from model.schema.specs import specs_of
from widgets.common import ElidedLabel, column, holding, label, row, scrolling
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.forms.form import ModelForm

READABLE_WIDTH = 760


def page_layout(page: QWidget, content: QWidget, widest: int) -> None:
    content.setMaximumWidth(widest)
    holder = row(content, None)
    holder.setStretch(0, 1000)
    page.setLayout(column(scrolling(holding(column(holder, None, margin=12)))))


class ItemPage(Editor):
    """Any item, or the project's own settings."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._title = ElidedLabel("title")
        about = specs_of(Project)[str(path[0])].description if path else "Settings that hold for the whole project."
        self._form = ModelForm(document, path, omit=() if path else COLLECTIONS)
        page_layout(
            self, holding(column(self._title, label(about, "muted", True), self._form, spacing=8)), READABLE_WIDTH
        )

    def refresh(self) -> None:
        self._title.setText(self.value.label())
        self._form.refresh()
