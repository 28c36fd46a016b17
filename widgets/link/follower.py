"""Showing linked games in Simulate, where the playback controls then drive the game."""

import time

from PySide6.QtCore import QObject

from model.link.game import LinkedGame
from model.recordings.recording import Recording
from model.records.snapshot import Snapshot
from widgets.link.live_link import LiveLink
from widgets.simulate.workspace import SimulateWorkspace

_UNSEEN_SECONDS = 0.5
"""Behind another workspace the picture is renewed only this often, which leaves the time to editing and tuning."""
_SECONDS_AFTER_EDIT = 1.0
"""Nor is it renewed between edits, since showing the game's new config would hold up the next one."""


class GameFollower(QObject):
    """The game on show runs while the player plays at its latest tick. At any other time it is asked to pause."""

    def __init__(self, link: LiveLink, simulate: SimulateWorkspace) -> None:
        super().__init__(link)
        self._link = link
        self._simulate = simulate
        self._runs = runs = simulate.games
        self._player = player = simulate.player
        self._next_unseen_look = 0.0
        self._listed: dict[LinkedGame, tuple[Recording, str]] = {}
        self._is_following = False
        """Whether the playhead keeps to the latest tick."""
        self._is_holding = False
        """Whether the game on show was asked to pause."""
        self._awaits_restart = False
        self._is_changing_files = False
        link.polled.connect(self._on_poll)
        simulate.document.changed.connect(self._give_way_to_edit)
        runs.shown_changed.connect(self._on_shown_changed)
        player.playing_changed.connect(self._on_playing_changed)
        player.stepped.connect(self._on_step)
        player.shown.connect(self._note_selection)
        player.failed.connect(self._play_past_fault)

    def show(self, game: LinkedGame) -> None:
        if game is not self._link.shown and game in self._listed:
            self._runs.show(self._listed[game][0])

    @property
    def _live_game(self) -> LinkedGame | None:
        """The one on show, until its end has been noticed."""
        return self._link.shown if self._player.live_edge is not None else None

    def _on_poll(self) -> None:
        for game in self._link.games:
            self._list(game)
        for game in self._listed.keys() - self._link.games:
            self._runs.remove(self._listed.pop(game)[0])
        is_due = self._simulate.isVisible() or time.monotonic() > self._next_unseen_look
        if (shown := self._live_game) and (is_due or not shown.is_connected):
            self._next_unseen_look = time.monotonic() + _UNSEEN_SECONDS
            self._keep_up_with(shown)

    def _give_way_to_edit(self) -> None:
        self._next_unseen_look = time.monotonic() + _SECONDS_AFTER_EDIT

    def _list(self, game: LinkedGame) -> None:
        former = self._listed.get(game)
        entry = game.recording, game.title
        if entry == former:
            return
        self._listed[game] = entry
        self._runs.add(*entry)
        if former is None:
            self._take_over_if_restarted(game)
        elif former[0] is not entry[0]:
            if game is self._link.shown:
                self._change_files(entry[0])
            self._runs.remove(former[0])

    def _take_over_if_restarted(self, game: LinkedGame) -> None:
        shown = self._link.shown
        if shown is None or shown.is_connected or shown.recording.game != game.recording.game:
            return
        if self._awaits_restart or (self._is_following and self._player.is_playing):
            self.show(game)

    def _change_files(self, recording: Recording) -> None:
        """The spool has let its oldest ticks go."""
        was_playing = self._player.is_playing
        self._is_changing_files = True
        self._runs.show(recording, self._player.tick)
        self._player.set_playing(was_playing)
        self._is_changing_files = False

    def _on_shown_changed(self) -> None:
        if self._is_changing_files:
            return
        self._hold(False)
        game = next((game for game, entry in self._listed.items() if entry[0] is self._runs.shown), None)
        self._link.shown = game
        self._is_following = False
        self._awaits_restart = False
        self._player.live_edge = None
        if game:
            self._player.seek(game.recording.last_tick)
        if game and game.is_connected:
            self._player.live_edge = self._player.tick
            self._player.set_playing(True)

    def _keep_up_with(self, game: LinkedGame) -> None:
        player = self._player
        # First, since its last ticks may come in between.
        has_ended = not game.is_connected
        recording = self._listed[game][0]
        self._drive()
        has_grown = recording.last_tick != player.live_edge
        player.live_edge = edge = recording.last_tick
        if self._is_following and player.tick != edge:
            player.seek(edge)
        if has_grown:
            self._runs.grew(recording)
        if has_ended:
            player.live_edge = None
            if self._is_following:
                self._awaits_restart = player.is_playing
                player.set_playing(False)
                player.seek(edge)
            player.refresh()

    def _on_playing_changed(self) -> None:
        self._awaits_restart &= not self._player.is_playing
        if not self._is_changing_files:
            self._drive()

    def _drive(self) -> None:
        game = self._live_game
        player = self._player
        if game is None or player.live_edge is None:
            return
        if player.is_playing and player.tick >= player.live_edge:
            self._is_following = True
        elif not (player.is_playing or game.can_pause):
            self._is_following = False
        self._hold(not (player.is_playing and self._is_following))

    def _hold(self, is_holding: bool) -> None:
        if is_holding != self._is_holding and self._link.shown:
            self._link.shown.pause(is_holding)
        self._is_holding = is_holding

    def _on_step(self, ticks: int) -> None:
        game = self._live_game
        self._awaits_restart = False
        self._is_following = self._is_following and game is not None and ticks > 0
        if game and game.can_pause and ticks > 0 and self._player.tick >= game.recording.last_tick:
            self._is_following = True
            game.step()

    def _play_past_fault(self) -> None:
        """One tick that cannot be shown is no reason to stop the game."""
        if self._live_game and self._is_following:
            self._player.set_playing(True)

    def _note_selection(self, snapshot: Snapshot) -> None:
        if self._live_game and snapshot.watched:
            self._live_game.select(snapshot.watched)
