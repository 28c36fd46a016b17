"""The button that says which version of the project a connected game runs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from model.link.game import LinkedGame
from model.link.tuning import Standing
from widgets.common import literal, tip
from widgets.link.live_link import LiveLink
from widgets.theme import icon, theme

_ROOM_FOR_WORDS = 1250
_ROOM_FOR_THE_REST = 790
"""Of the top row: the workspaces' tabs, the count of situations and the link's other controls."""
_ICONS = {"current": "check-circle", "behind": "not-equal-variant", "errors": "alert", "refused": "alert"}


def _version_in(standing: Standing) -> str:
    return f"{standing.version:.40}" or "its own config"


def is_narrow(widget: QWidget) -> bool:
    return widget.window().width() < _ROOM_FOR_WORDS


def _headline(game: LinkedGame, standing: Standing) -> str:
    verb = "is paused on" if game.is_paused else "runs"
    start = {"errors": "Errors, so not sent. ", "refused": "Edit refused. "}.get(standing.kind, "")
    return f"{start}{game.name} {verb} {_version_in(standing)}"


def _in_brief(game: LinkedGame, standing: Standing) -> str:
    start = {"errors": "Errors. On", "refused": "Still on"}.get(
        standing.kind, "Paused on" if game.is_paused else "Runs"
    )
    return f"{start} {_version_in(standing)}"


def _in_full(game: LinkedGame, standing: Standing, is_tuning: bool) -> str:
    rest = {
        "current": "That is this project, as it is now.",
        "behind": "Your latest edit is on its way." if is_tuning else "This project differs. Live tuning sends it.",
        "errors": standing.reason,
        "refused": f"It refused the latest edit: {standing.reason}",
    }
    return f"{game.name} runs {_version_in(standing)}. {rest[standing.kind]}"


class GameStatus(QToolButton):
    """Hidden while no game is connected. Of several it names the one on show, or else the latest."""

    game_wanted = Signal(object)

    def __init__(self, link: LiveLink) -> None:
        super().__init__(autoRaise=True)
        self._link = link
        self._game: LinkedGame | None = None
        self._look = ("", "")
        self.full_text = ""
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.clicked.connect(lambda: self.game_wanted.emit(self._game))
        link.polled.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        link = self._link
        standings = {
            game: standing for game in link.games if game.is_connected and (standing := link.standing_of(game))
        }
        self.setVisible(bool(standings))
        if not standings:
            return
        game = self._game = link.shown if link.shown in standings else list(standings)[-1]
        standing = standings[game]
        others = f" (+{len(standings) - 1})" if len(standings) > 1 else ""
        self.full_text = _headline(game, standing) + others
        text = _in_brief(game, standing) + others if is_narrow(self) else self.full_text
        room = self.window().width() - _ROOM_FOR_THE_REST - (0 if is_narrow(self) else 80)
        self.setText(literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, max(80, room))))
        sentences = [_in_full(each, standings[each], link.is_tuning) for each in standings]
        self.setToolTip(tip("\n".join([*sentences, "Click to see it in Simulate."])))
        color = {"current": theme().good, "behind": theme().text}.get(standing.kind, theme().warning)
        if (look := (_ICONS[standing.kind], color)) != self._look:
            self._look = look
            self.setIcon(icon(*look))
