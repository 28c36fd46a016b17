"""The bar with play, step, speed, scenario, seed and the playhead, and how the sides stand."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QSpinBox, QToolBar

from model.records.snapshot import Snapshot
from model.schema.expectations import MAX_SEED
from model.schema.project import Project
from model.schema.scenarios import Scenario
from widgets import keys
from widgets.common import Choice, Slider, button, label, tip
from widgets.simulate.games import GameRuns
from widgets.simulate.player import Player
from widgets.simulate.standings import SurvivorCount
from widgets.theme import icon

_ROOM_FOR_WORDS = 1250
"""In a narrower bar, most captions go, and buttons show only their icons."""


class Transport(QToolBar):
    scenario_picked = Signal(str)
    seed_picked = Signal(int)
    last_side_wanted = Signal(str)
    win_rate_wanted = Signal(str)
    """Both give the scenario."""

    def __init__(self, player: Player, games: GameRuns) -> None:
        super().__init__("Playback")
        self.setObjectName("Playback")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self._player = player
        self._games = games
        self._chosen: Scenario | None = None
        self.reset = self._action("Restart, with the project as it is now", "restart", "Ctrl+R", player.restart)
        self.back = self._action("Step back", "step-backward", ",", lambda: player.step(-1))
        self.play = self._action("Play", "play", "Space", lambda: player.set_playing(not player.is_playing))
        self.step = self._action("Step", "step-forward", ".", lambda: player.step(1))
        self.now = self._action("Back to now", "skip-forward", "End", player.catch_up)
        self.now.setVisible(False)
        self.speed = Choice(5)
        self.scenario = Choice(18)
        self.speed.show_options([(speed, f"×{speed:g}") for speed in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)], 1.0)
        self.speed.on_pick(player.set_speed)
        self.scenario.on_pick(self.scenario_picked.emit)
        self.seed = QSpinBox(maximum=MAX_SEED)
        self.seed.setKeyboardTracking(False)
        self.seed.setFixedWidth(self.fontMetrics().horizontalAdvance("000000") + 28)
        self.seed.valueChanged.connect(self.seed_picked)
        self.seed.editingFinished.connect(self.seed.clearFocus)
        self.playhead = Slider()
        self.playhead.valueChanged.connect(lambda tick: player.step(tick - player.tick))
        self.clock = label()
        self._snapshot: Snapshot | None = None
        self._captions: list[QAction] = []
        for title, widget, tooltip in (
            ("Speed", self.speed, "How fast it plays, against real time."),
            ("Scenario", self.scenario, "The scenario to run, or the game to show."),
            ("Seed", self.seed, "Try another seed. The scenario's own does not change."),
            ("", self.playhead, "Click or drag to any tick."),
            ("", self.clock, "The tick that is shown."),
        ):
            widget.setToolTip(tip(tooltip))
            caption = self.addWidget(label(f"  {title}", "muted"))
            shown = self.addWidget(widget)
            # A bare number would not say what it is, so the seed keeps its caption.
            if widget is self.seed:
                self._seed_shown = (caption, shown)
            else:
                self._captions.append(caption)
        self._build_standings()
        player.playing_changed.connect(self._show_playing)

    def _build_standings(self) -> None:
        self.survivors = SurvivorCount()
        self.last_side = button(
            "flag-checkered",
            "Last side wins",
            "Add an outcome: the run ends when only one side has agents left on the map, and that side wins",
            lambda: self.last_side_wanted.emit(self.scenario.current),
        )
        self.win_rate = button(
            "trophy-outline",
            "Win rate",
            "Win rate: play this scenario on many seeds, and see in Analyze how often each side wins",
            lambda: self.win_rate_wanted.emit(self.scenario.current),
        )
        # A toolbar shows and hides a widget by its action.
        self._survivors_shown = self.addWidget(self.survivors)
        self._last_side_shown = self.addWidget(self.last_side)
        self._win_rate_shown = self.addWidget(self.win_rate)
        self._show_standings(None)

    def _show_standings(self, snapshot: Snapshot | None) -> None:
        sides = snapshot.sides if snapshot else []
        scenario = self._chosen if snapshot else None
        has_outcomes = scenario is not None and bool(scenario.outcomes)
        is_contest = scenario is not None and len(scenario.sides()) > 1
        self.survivors.show_sides(sides)
        self._survivors_shown.setVisible(bool(sides))
        self._last_side_shown.setVisible(is_contest and not has_outcomes)
        self._win_rate_shown.setVisible(is_contest or has_outcomes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        has_room = self.width() >= _ROOM_FOR_WORDS
        style = styles.ToolButtonTextBesideIcon if has_room else styles.ToolButtonIconOnly
        for caption in self._captions:
            caption.setVisible(has_room)
        for each in (self.last_side, self.win_rate):
            each.setToolButtonStyle(style)
        self._show_clock()
        super().resizeEvent(event)

    def _show_clock(self) -> None:
        """In a narrow bar the tick is left to the tooltip, or three sides' survivors would push the buttons out."""
        snapshot = self._snapshot
        has_room = self.width() >= _ROOM_FOR_WORDS
        widest = " tick 00000 · 000.0 s " if has_room else " 000.0 s "
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        if snapshot is None:
            self.clock.clear()
            return
        time = snapshot.run.time_text(snapshot.tick)
        self.clock.setText(f"tick {snapshot.tick} · {time}" if has_room else time)
        self.clock.setToolTip(tip(f"The moment that is shown: tick {snapshot.tick}."))

    def _action(self, title: str, icon_name: str, shortcut: str, run: Callable[[], None]) -> QAction:
        action = QAction(icon(icon_name), title, self, shortcut=QKeySequence(shortcut))
        action.setToolTip(f"{title} ({keys.hint(shortcut)})")
        action.triggered.connect(lambda: run())
        self.addAction(action)
        return action

    def _show_playing(self) -> None:
        self.play.setText("Pause" if self._player.is_playing else "Play")
        self.play.setToolTip(f"{self.play.text()} (Space)")
        self.play.setIcon(icon(self.play.text().lower()))

    def show_choice(self, project: Project, scenario: Scenario | None, seed: int | None) -> None:
        self._chosen = scenario
        options = [*((item.id, item.label()) for item in project.scenarios), *self._games.options]
        self.scenario.show_options(options, scenario.id if scenario else self._games.shown_key)
        for each in self._seed_shown:
            each.setVisible(self._games.shown is None)
        self.seed.blockSignals(True)
        own_seed = scenario.seed if scenario else 0
        self.seed.setValue(own_seed if seed is None else seed)
        self.seed.blockSignals(False)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        abilities = self._player.abilities
        for control in (self.play, self.step):
            control.setEnabled(snapshot is not None and snapshot.ending is None)
        for seeking in (self.reset, self.back, self.playhead):
            seeking.setEnabled(snapshot is not None and abilities.can_seek)
        self.now.setVisible(self._player.live_edge is not None)
        self._show_standings(snapshot)
        self.seed.setEnabled(abilities.can_be_edited)
        self._snapshot = snapshot
        self._show_clock()
        if snapshot and not self.playhead.isSliderDown():
            self.playhead.blockSignals(True)
            self.playhead.setRange(snapshot.run.first_tick, max(snapshot.run.duration_ticks, snapshot.tick))
            self.playhead.setValue(snapshot.tick)
            self.playhead.blockSignals(False)
