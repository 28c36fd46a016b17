"""The strip that says what has gone wrong on the live link."""

from collections.abc import Callable, Iterator, Mapping

from widgets.link.live_link import LiveLink
from widgets.notice import Notice


class LinkNotice(Notice):
    """A complaint stays until it is dismissed. A lasting trouble also goes when it is over."""

    def __init__(self, link: LiveLink) -> None:
        super().__init__()
        self._link = link
        self._troubles = list[str]()
        self._dismissed = ""
        """A game that is refused tries again and again."""
        link.complained.connect(self._complain_once)
        link.games_changed.connect(self._forget_dismissal)
        link.polled.connect(self._follow_troubles)

    def complain(self, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self.say(text, {**choices, "Dismiss": self._dismiss})

    def _complain_once(self, text: str) -> None:
        if text != self._dismissed:
            self.complain(text, {})

    def _dismiss(self) -> None:
        self._dismissed = self.text.text()
        self.hide()

    def _forget_dismissal(self) -> None:
        self._dismissed = ""

    def _follow_troubles(self) -> None:
        troubles = list(self._find_troubles())
        if new := [each for each in troubles if each not in self._troubles]:
            self.complain(new[0], {})
        elif self.text.text() in self._troubles and self.text.text() not in troubles:
            self.hide()
        self._troubles = troubles

    def _find_troubles(self) -> Iterator[str]:
        for game in self._link.games:
            standing = self._link.standing_of(game)
            if game.is_flooding:
                yield f"{game.name} floods the link faster than it can be read, so ticks come late or not at all."
            if standing and standing.kind == "refused":
                yield f"{game.name} refused the edit, and keeps the config that it had. {standing.reason}"
            if standing and game.running.dropped:
                yield f"{game.name} took the edit. {game.running.dropped}"
