"""The window's end of the live link."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from model.link.address import Address
from model.link.game import LinkedGame
from model.link.listener import Listener
from model.link.pace import Pace
from model.link.spool import KEPT_BYTES, Spool
from model.link.tuning import LiveTuner, Standing
from widgets.document import Document
from widgets.link.spool_folder import SpoolFolder

_POLL_MS = 33
_READING_SHARE = 0.3
_ENDED_GAMES_KEPT = 3


class LiveLink(QObject):
    """Owns the listener and the games. It looks at them once a frame, so no flood can fill the window's event queue.

    Until `listen` it has no socket, thread or file.
    """

    polled = Signal()
    games_changed = Signal()
    """One has come, ended or been let go."""
    said = Signal(str)
    complained = Signal(str)

    def __init__(self, parent: QObject, document: Document, spools: Path) -> None:
        super().__init__(parent)
        self.games: list[LinkedGame] = []
        """Those with something to show, oldest first. The last few that have ended stay, to be looked at and saved."""
        self.shown: LinkedGame | None = None
        """The one in Simulate, which is never let go."""
        self.is_tuning = False
        self._document = document
        self._spools = spools
        self._folder: SpoolFolder | None = None
        self._listener: Listener | None = None
        self._tuner: LiveTuner | None = None
        self._connected: list[LinkedGame] = []
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        document.changed.connect(self._tune)
        # Opening another project is no edit of the game's.
        document.replaced.connect(lambda: self.set_tuning(False))

    @property
    def address(self) -> Address | None:
        """None while it is not listening."""
        return self._listener.address if self._listener else None

    def listen(self, address: Address) -> None:
        """Raises MindbenchError."""
        self.stop()
        folder = self._folder = self._folder or SpoolFolder(self._spools)
        self._listener = Listener(
            address, lambda name: Spool(folder.new_path(), name, KEPT_BYTES), Pace(_READING_SHARE)
        )
        self._tuner = LiveTuner()
        self._timer.start()
        self._poll()

    def stop(self) -> None:
        """Hangs up on the games. What they sent stays."""
        if not (self._listener and self._tuner):
            return
        self._timer.stop()
        self._listener.close()
        self._poll()
        self._tuner.close()
        self._listener = None
        self._tuner = None
        self.set_tuning(False)

    def shut_down(self) -> None:
        self.blockSignals(True)
        self.stop()
        if self._folder:
            self._folder.remove()

    def set_tuning(self, is_on: bool) -> None:
        self.is_tuning = is_on
        self._tune()
        self.polled.emit()

    def standing_of(self, game: LinkedGame) -> Standing | None:
        return self._tuner.standings.get(game) if self._tuner else None

    def _tune(self) -> None:
        if self._tuner:
            self._tuner.follow(self._document.project, self._connected, self.is_tuning)

    def _poll(self) -> None:
        if self._listener is None:
            return
        before = list(self.games), list(self._connected)
        while self._listener.turned_away:
            self.complained.emit(self._listener.turned_away.popleft().message)
        while self._listener.arrivals:
            self._connected.append(self._listener.arrivals.popleft())
        for game in list(self._connected):
            self._look_at(game)
        self._let_old_games_go()
        self._tune()
        if before != (self.games, self._connected):
            self.games_changed.emit()
        self.polled.emit()

    def _look_at(self, game: LinkedGame) -> None:
        # First, since its last ticks may come in between.
        has_ended = not game.is_connected
        if game not in self.games and game.recording.tick_count:
            self.games.append(game)
            self.said.emit(f"{game.name} has connected.")
        if not has_ended:
            return
        self._connected.remove(game)
        if game.fault:
            self.complained.emit(f"The link to {game.name} was closed. {game.fault}")
        elif game.recording.is_cut_short:
            self.said.emit(f"{game.name} has gone without closing the link.")
        else:
            self.said.emit(f"{game.name} has disconnected.")
        if game not in self.games:
            game.spool.discard()

    def _let_old_games_go(self) -> None:
        ended = [game for game in self.games if game not in self._connected and game is not self.shown]
        for game in ended[:-_ENDED_GAMES_KEPT]:
            self.games.remove(game)
            game.spool.discard()
