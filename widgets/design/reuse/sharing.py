"""What a behavior's page says and offers about shared considerations, and about archetypes' own numbers."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu

from model.schema.base import Path
from model.schema.behaviors import Consideration
from model.schema.paths import get
from model.schema.project import Project, find
from model.schema.reuse import sharing
from model.schema.reuse.sources import source_of
from model.schema.reuse.variants import CONSIDERATION_SETTINGS
from model.schema.specs import specs_of
from model.wording.sources import quoted_list
from widgets.common import add_action, button, column, label, literal, menu_button, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.sparkline import curve_icon
from widgets.theme import icon, theme


def sharing_text(project: Project, path: Path) -> str:
    """With whom the consideration at a path is shared, or nothing if it is not."""
    shared = get(project, path).shared
    if shared is None:
        return ""
    own = get(project, path[:-2]).id
    others = [each.label() for each in sharing.users_of(project, shared) if each.id != own]
    if not others:
        return "Shared, though no other behavior uses it yet."
    return f"Shared with {quoted_list(others)}. An edit changes it there too."


def reuse_marks(project: Project, path: Path) -> list[tuple[str, str]]:
    """Icons for a consideration's card or chip, each with its colour."""
    marks = [("link-variant", theme().accent)] if get(project, path).shared else []
    if any(source_of(project, (*path, name)).is_override for name in CONSIDERATION_SETTINGS):
        marks.append(("source-branch", theme().warning))
    return marks


def curve_ties_text(project: Project, path: Path) -> str:
    """For beside a plot, whose handles have no marks."""
    sentences = []
    for name, spec in specs_of(type(get(project, path).curve)).items():
        if constant := find(project.constants, source_of(project, (*path, "curve", name)).constant):
            sentences.append(f"{spec.title} is tied to “{constant.label()}”, so a drag may change that.")
    return " ".join(sentences)


def detach(document: Document, path: Path) -> None:
    document.edit("Detach", path, partial(sharing.detach, path=path))


def offer_detaching(menu: QMenu, document: Document, path: Path) -> None:
    """Begins a menu that edits a consideration, if that is shared."""
    if text := sharing_text(document.project, path):
        menu.addAction(icon("link-variant"), literal(text)).setEnabled(False)
        add_action(menu, "Detach", partial(detach, document, path), "Give this behavior a copy of its own.")
        menu.addSeparator()


class SharingNote(Editor):
    """Stands above a consideration's settings, so that it is read before anything is edited."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.text = label(wrap=True)
        self.detacher = button(
            "link-variant-off", "Detach", "Give this behavior a copy of its own", partial(detach, document, path)
        )
        line = row(self.text, self.detacher, margin=5)
        line.setContentsMargins(10, 4, 4, 4)
        line.setStretch(0, 1)
        self._strip = QFrame()
        self._strip.setProperty("role", "notice")
        self._strip.setLayout(line)
        self._ties = label(role="muted", wrap=True)
        self.sharer = button("link-variant-plus", "Share", "Let other behaviors use this very one", self._share)
        """The settings place it themselves."""
        self.setLayout(column(self._strip, self._ties, spacing=2))

    def _share(self) -> None:
        self.document.edit("Share", self.path, partial(sharing.share, paths=[self.path]))

    def refresh(self) -> None:
        project = self.document.project
        text = sharing_text(project, self.path)
        ties = curve_ties_text(project, self.path)
        self.text.setText(text)
        self._strip.setVisible(bool(text))
        self._ties.setText(ties)
        self._ties.setVisible(bool(ties))
        self.setVisible(bool(text or ties))
        self.sharer.setVisible(self.path[0] == "behaviors" and not text)


class SharedAdder(Editor):
    """Its path is a behavior's considerations. It shows only if the project has shared ones."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.button = menu_button("link-variant", "", "Add a shared consideration", self._fill)
        self.button.setAutoRaise(False)
        self.setLayout(row(self.button))

    def _fill(self, menu: QMenu) -> None:
        used = {each.shared for each in self.value}
        for each in self.document.project.shared_considerations:
            action = add_action(menu, each.label(), partial(self._add, each), each.notes, curve_icon(each.curve))
            action.setEnabled(each.id not in used)

    def _add(self, shared: Consideration) -> None:
        add = partial(sharing.add_use, pool=self.path, shared_id=shared.id)
        self.document.edit("Add consideration", self.path, add, select=(*self.path, len(self.value)))

    def refresh(self) -> None:
        self.setVisible(bool(self.document.project.shared_considerations))


class OverriddenBy(Editor):
    """Its path is a behavior's. It names the archetypes that some edits here will not reach, and leads to them."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.button = menu_button("source-branch", "Overridden", "", self._fill)
        self.setLayout(row(self.button))

    def _owners(self) -> dict[int, str]:
        own = self.value.id
        archetypes = enumerate(self.document.project.archetypes)
        return {at: each.label() for at, each in archetypes if any(one.behavior == own for one in each.overrides)}

    def _fill(self, menu: QMenu) -> None:
        for index, name in self._owners().items():
            add_action(menu, f"{name}'s own numbers", partial(self.document.reveal, ("archetypes", index, *self.path)))

    def refresh(self) -> None:
        names = list(self._owners().values())
        self.setVisible(bool(names))
        self.button.setToolTip(
            tip(f"Overridden in {quoted_list(names)}. An edit here does not change their own numbers.")
        )
