"""Which of the watched agent's behaviors has its places on the belief map, and what colours them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from model.records.place_scores import PlaceScores, most_telling, place_scores_in
from model.records.snapshot import Snapshot
from widgets.common import add_action, literal, menu_button
from widgets.maps.places import PlaceLayer, colourings


def _add_option(menu: QMenu, text: str, is_current: bool, pick: Callable[[], object]) -> None:
    action = add_action(menu, text, pick)
    action.setCheckable(True)
    action.setChecked(is_current)


class PlacePicker(QObject):
    """Its button shows only for an agent that has a behavior aimed at places."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        tooltip = "Whose places the map shows, and whether their colour is the score or one consideration"
        self.button = menu_button("dots-grid", "Places", tooltip, self._fill)
        self.button.hide()
        self._every: list[PlaceScores] = []
        self._behavior: str | None = None
        self._consideration: str | None = None
        self._is_off = False

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._every = place_scores_in(snapshot.decisions)
        self.button.setVisible(bool(self._every))

    @property
    def _picked(self) -> PlaceScores | None:
        return next((each for each in self._every if each.behavior.id == self._behavior), None)

    @property
    def layer(self) -> PlaceLayer | None:
        if self._is_off:
            return None
        if self._picked:
            return PlaceLayer(self._picked, self._consideration)
        scores = most_telling(self._every)
        return PlaceLayer(scores) if scores else None

    def pick(self, behavior: str | None, consideration: str | None = None) -> None:
        """With a behavior that has no places, or none, it follows the agent's choice."""
        self._behavior = behavior
        self._consideration = consideration
        self._is_off = False
        self.changed.emit()

    def follow(self, behavior: str | None, consideration: str | None = None) -> None:
        """For what is picked in a panel. It neither switches places on, nor drops that behavior's colouring."""
        if not self._is_off and (consideration or behavior != self._behavior):
            self.pick(behavior, consideration)

    def _switch_off(self) -> None:
        self._is_off = True
        self.changed.emit()

    def _fill(self, menu: QMenu) -> None:
        picked = None if self._is_off else self._picked
        _add_option(menu, "Follow its choice", not (self._is_off or picked), partial(self.pick, None))
        _add_option(menu, "None", self._is_off, self._switch_off)
        menu.addSeparator()
        for scores in self._every:
            within = menu.addMenu(literal(scores.behavior.label())) if len(self._every) > 1 else menu
            for consideration, title in colourings(scores.behavior):
                is_current = scores is picked and consideration == self._consideration
                _add_option(within, title, is_current, partial(self.pick, scores.behavior.id, consideration))
