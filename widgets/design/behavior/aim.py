"""What a behavior is aimed at."""

from collections.abc import Callable
from dataclasses import dataclass

from model.schema.base import Path
from model.schema.behaviors import Behavior
from model.schema.paths import changed, get, put
from model.schema.places import Places
from model.schema.steps import MoveTo
from widgets.common import Choice, row, tip
from widgets.document import Document
from widgets.forms.editor import Editor

AIM_FIELDS = ("targets_self", "targets_others")


@dataclass(frozen=True)
class Aim:
    """One entry of the list."""

    text: str
    holds: Callable[[Behavior], bool]
    apply: Callable[[Behavior], Behavior]


def _at_entities(text: str, itself: bool, others: bool) -> Aim:
    return Aim(
        text,
        lambda behavior: (behavior.targets_self, behavior.targets_others, behavior.places) == (itself, others, None),
        lambda behavior: changed(behavior, targets_self=itself, targets_others=others, places=None),
    )


def _at_places(behavior: Behavior) -> Behavior:
    """One that does nothing yet is given the walk there."""
    is_idle = behavior.mode == "solo" and not (behavior.steps or behavior.effects)
    return changed(behavior, places=behavior.places or Places(), steps=(MoveTo(),) if is_idle else behavior.steps)


AIMS = (
    _at_entities("someone or something else", itself=False, others=True),
    _at_entities("itself", itself=True, others=False),
    _at_entities("itself or anything else", itself=True, others=True),
    Aim("places", lambda behavior: behavior.places is not None, _at_places),
)


class AimEditor(Editor):
    """Its path is the behavior's."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(document, path)
        self.box = Choice()
        self.box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.box.setPlaceholderText("nothing")
        self.box.setAccessibleName("Aimed at")
        self.box.setToolTip(
            tip("Its possible targets. It is scored on each entity that the agent knows of, or on each place.")
        )
        self.box.on_pick(self._aim)
        self.setLayout(row(self.box))

    def _aim(self, aim: Aim) -> None:
        path = self.path
        self.document.edit("Change aim", path, lambda project: put(project, path, aim.apply(get(project, path))))

    def refresh(self) -> None:
        current = next((aim for aim in AIMS if aim.holds(self.value)), None)
        self.box.show_options(((aim, aim.text) for aim in AIMS), current)
