"""'More': every setting of a behavior that the sentence leaves out. Those in use show even while it is folded."""

from collections.abc import Collection, Iterator
from functools import partial

from PySide6.QtWidgets import QMenu

from model.decision.ordering import behaviors_of
from model.schema.base import Path
from model.schema.behaviors import Behavior, Cooldown
from model.schema.paths import get
from model.schema.specs import Spec, specs_of
from widgets.common import ElidedLabel, add_action, button, column, holding, menu_button, row
from widgets.document import Document
from widgets.flow import FlowLayout
from widgets.forms.editor import Editor
from widgets.forms.fold import is_pointed_at
from widgets.forms.form import Fields, editor_class
from widgets.theme import icon

_WIDE = ("locks", "notes")


def _settings(placed: Collection[str]) -> Iterator[tuple[Path, Spec]]:
    """Each with its path from the behavior."""
    specs = specs_of(Behavior)
    for name in sorted(specs, key=lambda name: name in ("id", "notes")):
        if name == "cooldown":
            yield from (((name, inner), spec) for inner, spec in specs_of(Cooldown).items())
        elif name not in placed and editor_class(specs[name]):
            yield (name,), specs[name]


class MoreSettings(Editor):
    """Its path is the behavior's. A field that the page has not placed elsewhere is here."""

    def __init__(self, document: Document, path: Path, placed: Collection[str]) -> None:
        super().__init__(document, path)
        self.is_open = False
        self._specs = dict(_settings(placed))
        self._fields: dict[Path, Fields] = {}
        self._shown: set[Path] = set()
        """A setting that has shown stays until the next fold, so that none goes from under the pointer."""
        self.toggle = button("chevron-right", "More", "Show or hide the settings that are not in use", self._toggle)
        self.toggle.setProperty("role", "fold")
        self._about = ElidedLabel("muted")
        self.momentum = menu_button(
            "arrow-right-thin",
            "Momentum",
            "It is the archetype's, and holds for all its behaviors",
            self._fill_with_owners,
        )
        self._flow = FlowLayout()
        self._wide = column()
        head = row(self.toggle, self._about, self.momentum, spacing=10)
        head.setStretch(1, 1)
        self.setLayout(column(head, holding(self._flow), self._wide, spacing=4))

    def _fill_with_owners(self, menu: QMenu) -> None:
        project = self.document.project
        for place, archetype in enumerate(project.archetypes):
            if self.value.id in behaviors_of(project, archetype):
                go = partial(self.document.reveal, ("archetypes", place, "selection", "momentum"))
                add_action(menu, f"{archetype.label()}: ×{archetype.selection.momentum:g}", go)
        if menu.isEmpty():
            menu.addAction("No archetype has this behavior in its sets.").setEnabled(False)

    def _toggle(self) -> None:
        self.document.flush()
        self.is_open = not self.is_open
        self._shown.clear()
        self.refresh()

    def _is_in_use(self, setting: Path) -> bool:
        path = (*self.path, *setting)
        if is_pointed_at(self.document, path) or any(
            found.path[: len(path)] == path for found in self.document.problems
        ):
            return True
        return setting != ("id",) and get(self.document.project, path) != self._specs[setting].default

    def _build(self, settings: Collection[Path]) -> None:
        metrics = self.fontMetrics()
        for setting in settings:
            is_wide = setting[0] in _WIDE
            fields = Fields(self.document, (*self.path, *setting[:-1]), [str(setting[-1])], narrow=is_wide, wraps=False)
            if not is_wide:
                fields.setFixedWidth(metrics.horizontalAdvance("n" * 35))
                fields.setContentsMargins(0, 0, 12, 0)
                fields.set_title_width(metrics.horizontalAdvance("After interruption too"))
            self._fields[setting] = fields
        built = [setting for setting in self._specs if setting in self._fields]
        self._flow.hold(self._fields[setting] for setting in built if setting[0] not in _WIDE)
        for setting in built:
            if setting[0] in _WIDE:
                self._wide.removeWidget(self._fields[setting])
                self._wide.addWidget(self._fields[setting])

    def refresh(self) -> None:
        self._shown |= {setting for setting in self._specs if self.is_open or self._is_in_use(setting)}
        if lacking := self._shown - self._fields.keys():
            self._build(lacking)
        for setting, fields in self._fields.items():
            fields.setVisible(setting in self._shown)
            if setting in self._shown:
                fields.refresh()
        self.toggle.setIcon(icon("chevron-down" if self.is_open else "chevron-right"))
        self.momentum.setVisible(self.is_open)
        used = " Those in use are shown." if self._shown else ""
        self._about.setText("" if self.is_open else f"Rank, cooldown, locks, cycle and the rest.{used}")
