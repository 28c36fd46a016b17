"""The page itself: a title, and then each part of the sentence under its heading."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QMenu

from model.schema import edits
from model.schema.base import Path
from model.schema.behaviors import Behavior, BehaviorSet
from model.schema.paths import get
from model.schema.specs import specs_of
from widgets.common import ElidedLabel, add_action, column, holding, label, menu_button, row, scrolling, tip
from widgets.design.behavior.aim import AIM_FIELDS, AimEditor
from widgets.design.behavior.considerations import ConsiderationsEditor
from widgets.design.behavior.more import MoreSettings
from widgets.design.behavior.places import PlacesEditor
from widgets.design.reuse.sharing import OverriddenBy, SharedAdder
from widgets.document import Document
from widgets.forms.editor import Editor
from widgets.forms.form import CardListEditor, Fields
from widgets.forms.problem_note import ProblemNote
from widgets.forms.simple import ColorEditor, NumberEditor, TextEditor

_LISTS = {"steps": "Step", "layers": "Layer", "effects": "Effect"}
_NOTED = ("name", "color", "weight", *AIM_FIELDS)
"""The fields whose problems are shown together, under the title."""
_PLACED = (*_NOTED, "places", "considerations", *_LISTS)


def _heading(text: str, meaning: str) -> QLabel:
    made = label(text, "heading")
    made.setToolTip(tip(meaning))
    made.setMinimumHeight(made.fontMetrics().height() + 11)
    return made


class BehaviorPage(Editor):
    """One behavior, read from top to bottom."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self._parts: list[Editor | ProblemNote] = []
        self.aim = AimEditor(document, path)
        self.places = PlacesEditor(document, path)
        self.considerations = ConsiderationsEditor(document, (*path, "considerations"))
        self.considerations.plot.released.connect(self.refresh)
        self.more = MoreSettings(document, path, _PLACED)
        self._parts += [self.aim, self.places, self.considerations, self.more]
        sections = (self._title(), self._aimed_at(), self._wants(), self._then())
        self.setLayout(column(scrolling(holding(column(*sections, self.more, None, margin=12, spacing=12)))))

    def _title(self) -> QBoxLayout:
        specs = specs_of(Behavior)
        name = TextEditor(self.document, (*self.path, "name"), specs["name"])
        font = name.font()
        font.setPointSizeF(font.pointSizeF() * 1.35)
        font.setBold(True)
        name.box.setFont(font)
        name.box.setAccessibleName("Name")
        name.setToolTip(tip(specs["name"].description))
        color = ColorEditor(self.document, (*self.path, "color"), specs["color"])
        color.setToolTip(color.box.toolTip())
        color.box.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self._sets = ElidedLabel("muted")
        self.set_chooser = menu_button(
            "format-list-checks", "Sets", "Choose the behavior sets that hold it", self._fill_with_sets
        )
        line = row(color, name, self.set_chooser, self._sets)
        line.setStretch(1, 1)
        line.setStretch(3, 1)
        note = ProblemNote(self.document, self._is_noted)
        self._parts += [name, color, note]
        return column(line, note)

    def _is_noted(self, path: Path) -> bool:
        return path[:2] == self.path and (len(path) == 2 or path[2] in _NOTED or path[2:] == ("considerations",))

    def _aimed_at(self) -> QBoxLayout:
        headings = (
            _heading("Aimed at", "What it can have as its target."),
            _heading("Only if", "Considerations that give 0 or 1. Where one is not met, the score is 0."),
        )
        overridden = OverriddenBy(self.document, self.path)
        self._parts.append(overridden)
        lines = (row(headings[0], self.aim, None, overridden), row(headings[1], self.considerations.chips))
        for heading, line in zip(headings, lines, strict=True):
            heading.setMinimumWidth(self.fontMetrics().horizontalAdvance("Aimed at") + 14)
            line.setAlignment(heading, Qt.AlignmentFlag.AlignTop)
        lines[1].setStretch(1, 1)
        return column(lines[0], self.places, lines[1])

    def _wants(self) -> QBoxLayout:
        spec = specs_of(Behavior)["weight"]
        weight = NumberEditor(self.document, (*self.path, "weight"), spec)
        title = label(spec.title)
        for widget in (title, weight):
            widget.setToolTip(tip(spec.description))
        self.shared_adder = SharedAdder(self.document, self.considerations.path)
        self._parts += [weight, self.shared_adder]
        heading = _heading(
            "Wants it more when", "Each curve gives 0 to 1. They are multiplied, and then by the weight."
        )
        head = row(heading, self.considerations.adder, self.shared_adder, None, title, weight)
        return column(head, self.considerations)

    def _then(self) -> QBoxLayout:
        specs = specs_of(Behavior)
        self._lists = {name: CardListEditor(self.document, (*self.path, name), specs[name]) for name in _LISTS}
        for name, cards in self._lists.items():
            cards.header.hide()
            cards.adder.setText(_LISTS[name])
            cards.adder.setAccessibleName(f"Add {_LISTS[name].lower()}")
        fields = [Fields(self.document, self.path, [name], {name: cards}) for name, cards in self._lists.items()]
        self._parts += fields
        self._idle = label(
            "Nothing yet. A step takes time, such as a walk. An effect changes something.", "muted", True
        )
        heading = _heading("Then", "What the agent does once it has chosen this. Click a marked word to change it.")
        adders = [cards.adder for cards in self._lists.values()]
        return column(row(heading, *adders, None), self._idle, *fields, spacing=3)

    def _fill_with_sets(self, menu: QMenu) -> None:
        for place, each in enumerate(self.document.project.behavior_sets):
            action = add_action(menu, each.label(), partial(self._toggle_in_set, ("behavior_sets", place, "behaviors")))
            action.setCheckable(True)
            action.setChecked(self.value.id in each.behaviors)
        add_action(menu, "New behavior set", self._add_to_new_set)

    def _toggle_in_set(self, pool: Path) -> None:
        members = get(self.document.project, pool)
        own = self.value.id
        self.document.set(pool, tuple(name for name in members if name != own) if own in members else (*members, own))

    def _add_to_new_set(self) -> None:
        pool = ("behavior_sets",)
        self.document.edit(
            "Add behavior set",
            self.path,
            lambda project: edits.append(
                project, pool, edits.new_part(project, pool, BehaviorSet, behaviors=(self.value.id,))
            ),
        )

    def refresh(self) -> None:
        if self.is_gone:
            return
        if self.considerations.plot.is_dragged:
            # A drag changes nothing else, and must keep up with the pointer.
            self.considerations.refresh()
            return
        project = self.document.project
        behavior: Behavior = self.value
        self._lists["steps"].adder.setVisible(behavior.mode == "solo")
        self._lists["layers"].adder.setVisible(behavior.mode == "goal")
        self._idle.setVisible(not (behavior.steps or behavior.layers or behavior.effects))
        sets = [each.label() for each in project.behavior_sets if behavior.id in each.behaviors]
        goals = [each.label() for each in project.behaviors if behavior.id in each.children()]
        homes = [f"{title} {', '.join(names)}." for title, names in (("In", sets), ("Run by", goals)) if names]
        self._sets.setText(" ".join(homes) or "In no set yet.")
        for part in self._parts:
            part.refresh()
