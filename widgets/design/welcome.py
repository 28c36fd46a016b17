"""The first page: the examples, one click from running."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from model.formats.project_file import load
from projects import EXAMPLES, example_path
from widgets.common import button, column, holding, label, row, scrolling

_FIRST_STEPS = (
    "To make your own, use New in the Project panel, in this order:\n"
    "1.  A behavior, with considerations that score it and steps that it carries out.\n"
    "2.  A behavior set that holds the behavior.\n"
    "3.  An archetype that has the set.\n"
    "4.  A scenario, with agents of that archetype on its map. Then press Simulate."
)


class Welcome(QWidget):
    example_chosen = Signal(str, bool)
    """Its name, and whether to run it."""

    def __init__(self) -> None:
        super().__init__()
        about = label(
            "Author what your agents want, then watch every score and every belief behind what they do.", "muted", True
        )
        content = holding(
            column(
                label("Mindbench", "title"),
                about,
                *map(self._card, EXAMPLES),
                label(_FIRST_STEPS, wrap=True),
                spacing=8,
            )
        )
        content.setMaximumWidth(760)
        centred = row(None, content, None)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling(holding(column(None, centred, None, margin=12)))))

    def _card(self, name: str) -> QFrame:
        project, card = load(example_path(name)), QFrame()
        card.setProperty("role", "card")
        run = button("play", "Run", f"Open {project.name} and play it", lambda: self.example_chosen.emit(name, True))
        run.setObjectName(f"run {name}")
        edit = button(
            "pencil-outline",
            "Open",
            f"Open {project.name} to see how it is made",
            lambda: self.example_chosen.emit(name, False),
        )
        layout = row(
            column(label(project.name, "heading"), label(project.notes.partition("\n")[0], "muted", True), spacing=1),
            edit,
            run,
            margin=9,
        )
        layout.setStretch(0, 1)
        card.setLayout(layout)
        return card
