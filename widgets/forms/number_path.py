"""Choosing any number in the project."""

from model.experiments.balancing.reading import range_around
from model.experiments.sweep_values import values_around
from model.schema.balance import NumberRange
from model.schema.base import Path
from model.schema.numbers import number_paths, override_paths
from model.schema.paths import changed, get, path_text, place_text
from model.schema.sweeps import Variation
from widgets.common import ElidedLabel, button, row
from widgets.forms.editor import FieldEditor
from widgets.forms.lines import format_number
from widgets.picker import Entry, PickerDialog


def _likeliest_first(path: Path) -> tuple[bool, ...]:
    """Constants were made to be varied. Then come the weights, and the shapes of curves are last."""
    is_a_behaviors = path[0] == "behaviors"
    return path[0] != "constants", not (is_a_behaviors and path[2] == "weight"), "curve" in path, not is_a_behaviors


def _now(value: float | str | None) -> str:
    if value is None:
        return "not set"
    # A formula that is a plain number or a constant is text already.
    return f"now {value if isinstance(value, str) else format_number(value)}"


class NumberPathEditor(FieldEditor):
    def build(self) -> None:
        self._name = ElidedLabel()
        self._shown = ""
        self.chooser = button("magnify", "Choose…", "Search every number in the project", self._ask)
        layout = row(self.chooser, self._name)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _ask(self) -> None:
        project = self.document.project
        paths = sorted(number_paths(project), key=_likeliest_first)
        for index, archetype in enumerate(project.archetypes):
            if archetype.parent or archetype.overrides:
                paths += override_paths(project, index)
        entries = [
            Entry(place_text(project, path), _now(get(project, path)), path_text(project, path)) for path in paths
        ]
        dialog = PickerDialog(self, "Choose a number to vary", entries, 62)
        dialog.chosen.connect(self._choose)
        dialog.open()

    def _choose(self, text: str) -> None:
        """Values that the user has not touched give way to some around the number as it is now."""
        variation = self.holder
        project = self.document.project
        if isinstance(variation, NumberRange):
            is_untouched = variation in (NumberRange(), range_around(project, self.value))
            self.document.set(
                self.path[:-1], range_around(project, text) if is_untouched else changed(variation, path=text)
            )
            return
        untouched = (Variation().values, values_around(project, self.value))
        changes = {"values": values_around(project, text)} if vars(variation)["values"] in untouched else {}
        self.document.set(self.path[:-1], changed(variation, path=text, **changes))

    def refresh(self) -> None:
        if self.value != self._shown:
            self._shown = self.value
            self._name.setText(self.document.words.number(self.value))
