"""The first page: the kits, a guided start, recent files, and the examples, one click from running."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QWidget

from model.formats.project_file import SUFFIX, load
from projects import EXAMPLES, example_path
from projects.library import KITS, kit
from widgets.common import ElidedLabel, button, column, empty_out, holding, label, row, scrolling
from widgets.theme import THEMES, theme

THUMBNAIL_SIZE = QSize(132, 88)


def thumbnail_path(example: str, theme_name: str) -> Path:
    """Made by docs/screenshots.py, at twice the size for dense screens. Running the examples here would be slow."""
    return Path(__file__).parents[1] / "pictures" / "examples" / f"{example}-{theme_name}.png"


class Thumbnail(QWidget):
    """An example's map, in the theme of the moment."""

    def __init__(self, example: str) -> None:
        super().__init__()
        self._example = example
        self.setFixedSize(THUMBNAIL_SIZE)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme_name = next(name for name, look in THEMES.items() if look is theme())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            # Qt keeps the pictures that it has read.
            painter.drawPixmap(self.rect(), QPixmap(thumbnail_path(self._example, theme_name)))


def _card(title: str, text: str, *buttons: QToolButton, picture: QWidget | None = None) -> QFrame:
    card = QFrame()
    head = row(label(title, "heading"), None, *buttons)
    card.setProperty("role", "card")
    layout = row(column(head, label(text, "muted", True), None, spacing=2), margin=8, spacing=10)
    if picture:
        layout.insertWidget(0, picture)
    card.setLayout(layout)
    return card


class Welcome(QWidget):
    example_chosen = Signal(str, bool)
    """Its name, and whether to run it."""
    file_chosen = Signal(str)
    kit_chosen = Signal(str)
    guide_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kits = row()
        self._cards = QGridLayout()
        self._recent = column(spacing=2)
        self._recent_title = label("Recent files", "heading")
        about = label(
            "Author what your agents want, then watch every score and every belief behind what they do.", "muted", True
        )
        kits = column(label("Start a project from a kit", "heading"), self._kits)
        content = holding(
            column(label("Mindbench", "title"), about, kits, self._recent_title, self._recent, self._cards, spacing=10)
        )
        content.setMaximumWidth(1100)
        centred = row(None, content, None)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(holding(column(None, centred, None, margin=12)))))

    def showEvent(self, _event: QShowEvent) -> None:
        """The examples are read only if the page is ever seen."""
        if self._cards.count():
            return
        for name in KITS:
            self._kits.addWidget(self._kit(name))
        start = button("school-outline", "Start", "Build a first behavior, step by step", self.guide_wanted.emit)
        guide = _card(
            "New here? Make your first behavior",
            "Five short steps teach a rabbit to eat, and show how targets are chosen.",
            start,
        )
        self._cards.addWidget(guide, 0, 0, 1, 2)
        for place, card in enumerate(map(self._example, EXAMPLES)):
            self._cards.addWidget(card, 1 + place // 2, place % 2)
            self._cards.setColumnStretch(place % 2, 1)

    def _kit(self, name: str) -> QToolButton:
        chosen = kit(name)
        made = button(chosen.icon, chosen.name, chosen.about, partial(self.kit_chosen.emit, name))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setIconSize(QSize(32, 32))
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return made

    def _example(self, name: str) -> QFrame:
        project = load(example_path(name))
        run = button("play", "Run", f"Open {project.name} and play it", lambda: self.example_chosen.emit(name, True))
        run.setObjectName(f"run {name}")
        edit = button(
            "pencil-outline", "Open", f"See how {project.name} is made", lambda: self.example_chosen.emit(name, False)
        )
        return _card(project.name, project.notes.partition("\n")[0], edit, run, picture=Thumbnail(name))

    def show_recent(self, files: list[Path]) -> None:
        empty_out(self._recent)
        self._recent_title.setVisible(bool(files))
        for file in files[:5]:
            folder = ElidedLabel("muted")
            name = file.name.removesuffix(SUFFIX)
            folder.setText(str(file.parent))
            line = row(button("file-outline", name, str(file), partial(self.file_chosen.emit, str(file))), folder)
            line.setStretch(1, 1)
            self._recent.addWidget(holding(line))
