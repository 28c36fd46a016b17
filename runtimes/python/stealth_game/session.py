"""What surrounds the rules: ticks from frames, saving and loading, reloading the config, and the workbench."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mindbench_runtime import Config, ConfigError, SaveError, load
from pygame import Vector2

from .level import LEGEND, Level
from .museum import THIEF, TICK, Museum

LEVEL = "museum.tmj"
CONFIG = "museum.config.json"
SAVE = "museum.save.json"
LONGEST_FRAME = 0.25
BAD_FILE = (ConfigError, SaveError, OSError, ValueError, LookupError, TypeError, ArithmeticError, RecursionError)


@dataclass(frozen=True)
class Settings:
    folder: Path
    connect: bool = False
    port: int = 24811
    record: Path | None = None


class Session:
    """The game from its start until the window closes.

    lag: the seconds that have passed and have not been played yet.
    before: where everyone stood a tick ago, to draw them between ticks.
    message: the latest news for the player.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        try:
            self.level = Level(settings.folder / LEVEL)
        except BAD_FILE as error:
            raise ValueError(f"{LEVEL} is not a map as the game needs it. {error}") from None
        self.config_stamp = self.stamp()
        self.museum = self.checked(load(settings.folder / CONFIG))
        self.before: dict[str, Vector2] = {}
        self.lag = 0.0
        self.is_paused = False
        self.message = "Take the jewel, and get back to the door."
        self.link()

    def checked(self, config: Config, saved: str | None = None) -> Museum:
        """Tries a config or a save on a spare museum, which raises if it lacks something that the game names."""
        trial = Museum(self.level, config, saved)
        trial.outcome()
        trial.tick(Vector2())
        return Museum(self.level, config, saved)

    def advance(self, seconds: float, steering: Vector2) -> None:
        """Plays as many ticks as fit into the time that has passed. After a hitch it drops time, and does not race."""
        self.reload_if_changed()
        self.lag += min(seconds, LONGEST_FRAME)
        while self.lag >= TICK:
            self.lag -= TICK
            self.before = {name: self.museum.position(name) for name in (THIEF, *self.museum.guards)}
            self.is_paused = not self.museum.runtime.poll()
            if not self.is_paused and not self.museum.outcome():
                self.museum.tick(steering)

    def drawn_position(self, name: str) -> Vector2:
        now = self.museum.position(name)
        return self.before.get(name, now).lerp(now, self.lag / TICK)

    def stamp(self) -> tuple[int, int] | None:
        try:
            status = (self.settings.folder / CONFIG).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def reload_if_changed(self) -> None:
        stamp = self.stamp()
        if stamp == self.config_stamp:
            return
        self.config_stamp = stamp
        try:
            config = load(self.settings.folder / CONFIG)
            self.checked(config)
            self.message = " ".join(["Reloaded the config.", *self.museum.runtime.reload(config)])
        except BAD_FILE as error:
            self.message = f"The old config is still running. {error}"

    def save(self) -> None:
        draft = self.settings.folder / f"{SAVE}.tmp"
        try:
            # A crash or a full disk then leaves the last save whole.
            draft.write_text(self.museum.save(), encoding="utf-8")
            draft.replace(self.settings.folder / SAVE)
            self.message = "Saved."
        except OSError as error:
            self.message = f"The game was not saved. {error}"

    def load(self) -> None:
        try:
            saved = (self.settings.folder / SAVE).read_text(encoding="utf-8-sig")
            self.play(self.checked(self.museum.runtime.config, saved))
            self.message = " ".join(["Loaded.", *self.museum.runtime.dropped])
        except FileNotFoundError:
            self.message = "There is no save yet."
        except BAD_FILE as error:
            self.message = f"{SAVE} was not loaded. {error}"

    def restart(self) -> None:
        self.play(Museum(self.level, self.museum.runtime.config))
        self.message = ""

    def play(self, museum: Museum) -> None:
        self.close()
        self.museum = museum
        self.before = {}
        self.link()

    def link(self) -> None:
        """Time only runs forward in a recording, so each load or restart gets a file of its own."""
        runtime = self.museum.runtime
        about: dict[str, Any] = {"name": "Museum", "map": {"rows": self.level.rows, "tile_size": 1, "legend": LEGEND}}
        if self.settings.connect:
            runtime.connect(port=self.settings.port, can_pause=True, **about)
        if first := self.settings.record:
            later = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
            runtime.record(next(file for file in itertools.chain([first], later) if not file.exists()), **about)

    def close(self) -> None:
        self.museum.runtime.close()
