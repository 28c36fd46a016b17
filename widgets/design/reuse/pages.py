"""The pages themselves."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from model.schema import edits
from model.schema.archetypes import Archetype
from model.schema.base import Path
from model.schema.paths import get
from model.schema.project import Project
from model.schema.reuse import sharing
from model.schema.reuse.sources import overrides_made
from model.schema.reuse.values import revert
from model.schema.reuse.variants import parent_of
from model.schema.specs import specs_of
from model.wording.sources import override_text, quoted_list
from widgets.common import ElidedLabel, add_action, button, column, discard, empty_out, holding, label, menu_button, row
from widgets.design.behavior.settings import ConsiderationSettings
from widgets.design.curve_plot import CurvePlot
from widgets.design.pages import READABLE_WIDTH, page_layout
from widgets.design.reuse.own_numbers import OwnNumbers
from widgets.design.usages import UsageList
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.editor import Editor
from widgets.forms.fold import Fold
from widgets.forms.form import Fields, ModelForm
from widgets.theme import theme

_AT_THE_TOP = ("name", "id", "parent", "sets", "emergency_plan", "notes")
_MOST_LISTED = 24


def _about(path: Path) -> QWidget:
    return label(specs_of(Project)[str(path[0])].description, "muted", True)


class ConstantPage(Editor):
    """A constant, and all that follows it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._title = ElidedLabel("title")
        self._form = ModelForm(document, path)
        self._sought = ""
        self.usages = UsageList(document)
        self.usages.setMinimumHeight(200)
        parts = (self._title, _about(path), self._form, label("Used by", "heading"), self.usages)
        page_layout(self, holding(column(*parts, spacing=8)), READABLE_WIDTH)

    def refresh(self) -> None:
        self._title.setText(self.value.label())
        self._form.refresh()
        if self.value.id != self._sought:
            self._sought = self.value.id
            self.usages.look_for(self.path)
        self.usages.hint = f"Nothing yet. Write {self._sought} in a formula, or click the link beside a number."


class SharedConsiderationPage(Editor):
    """The definition, with the behaviors that use it."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._title = ElidedLabel("title")
        self.users = label(wrap=True)
        self.chooser = menu_button("run", "Behaviors", "Choose the behaviors that use it", self._fill)
        self.plot = CurvePlot(document)
        self.plot.setFixedHeight(220)
        self.settings: ConsiderationSettings | None = None
        self._built_for: object = None
        self._slot = column()
        used = row(self.chooser, self.users)
        used.setStretch(1, 1)
        parts = (self._title, _about(path), used, self.plot, self._slot)
        page_layout(self, holding(column(*parts, spacing=8)), READABLE_WIDTH)

    def _fill(self, menu: QMenu) -> None:
        for index, behavior in enumerate(self.document.project.behaviors):
            action = add_action(menu, behavior.label(), partial(self._toggle, ("behaviors", index, "considerations")))
            action.setCheckable(True)
            action.setChecked(any(each.shared == self.value.id for each in behavior.considerations))
        if menu.isEmpty():
            menu.addAction("The project has no behaviors yet.").setEnabled(False)

    def _toggle(self, pool: Path) -> None:
        own = self.value.id
        used = [each.shared for each in get(self.document.project, pool)]
        if own in used:
            self.document.edit("Remove consideration", pool, partial(edits.remove, path=(*pool, used.index(own))))
        else:
            self.document.edit("Add consideration", pool, partial(sharing.add_use, pool=pool, shared_id=own))

    def refresh(self) -> None:
        self._title.setText(self.value.label())
        names = [each.label() for each in sharing.users_of(self.document.project, self.value.id)]
        self.users.setText(f"Used by {quoted_list(names)}." if names else "No behavior uses it yet.")
        key = ConsiderationSettings.layout_key(self.document, self.path)
        if self.settings is None or key != self._built_for:
            self._built_for = key
            empty_out(self._slot)
            self.settings = ConsiderationSettings(self.document, self.path)
            self._slot.addWidget(self.settings)
        self.settings.refresh()
        self.plot.show_consideration(self.path, theme().accent)


class OverrideList(Editor):
    """All that an archetype overrides, at a glance. Its path is the archetype's, followed by 'overridden'."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._shown: list[tuple[Path, str]] | None = None
        self._entries: list[QWidget] = []
        self._text = label(role="muted", wrap=True)
        self._flow = FlowLayout(spacing=4)
        self._shelf = holding(self._flow)
        self.setLayout(column(self._text, self._shelf, spacing=3))

    def _entry(self, path: Path, text: str) -> QWidget:
        document = self.document
        go = button("", text, "Go to it", partial(document.reveal, path))
        back = partial(document.edit, "Revert", path, partial(revert, path=path))
        return holding(row(go, button("undo-variant", "", f"Revert {text}", back), spacing=0))

    def refresh(self) -> None:
        project = self.document.project
        index = int(self.path[1])
        made = overrides_made(project, index)
        parent = parent_of(project, index)
        shown = [(path, override_text(project, path)) for path in made[:_MOST_LISTED]]
        if parent is None:
            text = "It overrides:"
        elif made:
            text = f"It is as {parent.label()}, but for:"
        else:
            text = f"It is just as {parent.label()}. Change any value below to override it."
        more = f" (the first {_MOST_LISTED} of {len(made)})" if len(made) > _MOST_LISTED else ""
        self._text.setText(text + more)
        self.setVisible(bool(made or parent))
        if shown != self._shown:
            self._shown = shown
            for entry in self._entries:
                discard(entry)
            self._entries = [self._entry(*each) for each in shown]
            self._flow.hold(self._entries)
            self._shelf.setVisible(bool(shown))


class ArchetypePage(Editor):
    """An archetype's form, with what it overrides."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._title = ElidedLabel("title")
        self._seen: Path | None = None
        self.brancher = button(
            "source-branch",
            "Make a variant",
            "A new archetype that is like this, but for what you change",
            self._branch,
        )
        self.overrides = OverrideList(document, (*path, "overridden"))
        self.own = Fold(
            "Its own numbers for behaviors",
            partial(OwnNumbers, document, (*path, "behaviors")),
            "Weights, ranks, cooldowns, ranges and curves that hold for this archetype alone",
        )
        self.own.header.addStretch()
        self._parts: tuple[Editor | Fold, ...] = (
            self.overrides,
            Fields(document, path, _AT_THE_TOP),
            self.own,
            ModelForm(document, path, omit=_AT_THE_TOP),
        )
        head = row(self._title, self.brancher)
        head.setStretch(0, 1)
        self._about = _about(path)
        page_layout(self, holding(column(head, self._about, *self._parts, spacing=8)), READABLE_WIDTH)
        self.own.set_open(bool(self.value.parent or self.value.overrides))

    def _branch(self) -> None:
        self.document.flush()
        document = self.document
        pool = self.path[:1]
        variant = edits.new_part(document.project, pool, Archetype, name="New variant", parent=self.value.id)
        place: Path = (*pool, len(document.project.archetypes))
        if document.edit("Make a variant", pool, partial(edits.append, pool=pool, part=variant), select=place):
            document.reveal((*place, "name"))

    def refresh(self) -> None:
        self._title.setText(self.value.label())
        self._about.setVisible(self.value.parent is None)
        selection = self.document.selection or ()
        if selection != self._seen and selection[2:3] in (("behaviors",), ("overrides",)):
            self.own.set_open(True)
        self._seen = selection
        for part in self._parts:
            part.refresh()
