"""Asking before an id changes, where that changes how runs turn out."""

from collections.abc import Callable

from PySide6.QtWidgets import QMessageBox, QWidget

from model.errors import MindbenchError
from model.schema.base import Item, Path
from model.schema.behaviors import Consideration, Input
from model.schema.effects import BaseEffect
from model.schema.factions import Faction
from model.schema.paths import get
from model.schema.project import Project
from model.schema.scenarios import Placement
from model.schema.specs import parts
from widgets.common import message_box
from widgets.document import Document

Button = QMessageBox.StandardButton


def _draws_luck(project: Project, item: Item) -> bool:
    """Whether its id goes into random numbers. `random()` and a chance draw on the ids of the parts they are in."""
    if isinstance(item, Placement | Faction) or any(getattr(item, error, 0) for error in ("noise", "wrong_guess")):
        return True
    if isinstance(item, Input):
        return False
    if any(isinstance(part, BaseEffect) and part.chance for _path, part in parts(item)):
        return True
    read = {part.input for _path, part in parts(item) if isinstance(part, Consideration)}
    sources = [item, *(each for each in project.inputs if each.id in read)]
    return any("random(" in source.model_dump_json() for source in sources)


def _new_id(project: Project, path: Path, change: Callable[[Project], Project]) -> str | None:
    """None if the edit will be refused."""
    try:
        return str(get(change(project), path).id)
    except (MindbenchError, ValueError):
        return None


def edit_minding_luck(
    parent: QWidget, document: Document, title: str, field: Path, change: Callable[[Project], Project]
) -> None:
    """Makes an edit to an id, or to a name that a new item's id still follows."""
    project = document.project
    item = get(project, field[:-1])
    # Naming something new is routine, until an expectation may rest on its luck.
    may_surprise = field[-1] == "id" or any(scenario.expectations for scenario in project.scenarios)
    new_id = _new_id(project, field[:-1], change) if may_surprise and _draws_luck(project, item) else None
    if new_id is None or new_id == item.id:
        document.edit(title, field, change)
        return
    detail = (
        "Luck is drawn from ids, so the same seed may then give another run, and an expectation may fail. "
        "Check them in Analyze afterwards."
    )
    if field[-1] == "id":
        detail += " To keep its luck, change only its name."
    headline = f"Change the id '{item.id}' to '{new_id}'?"
    box = message_box(parent.window(), QMessageBox.Icon.Question, headline, detail)
    box.setStandardButtons(Button.Ok | Button.Cancel)
    box.button(Button.Ok).setText("Change the id")

    def go_ahead() -> None:
        # The question may have come up as another project was being opened.
        if document.project is project:
            document.edit(title, field, change)

    box.accepted.connect(go_ahead)
    box.open()
