"""The art of imported levels, which is drawn in the background and kept for the maps."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cachetools import LRUCache
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from shiboken6 import isValid

from model.errors import MindbenchError
from model.formats.levels.frames import Frame, present_frame
from model.formats.levels.level import Level
from model.formats.levels.named_files import is_on_another_server
from model.schema.scenarios import Scenario
from widgets.jobs import Job

_LEVELS_KEPT = 3
_Key = tuple[str, str, str]


@dataclass(frozen=True)
class Backdrop:
    """An image to lay under a map, between two corners in metres."""

    image: QImage
    corner: complex
    far_corner: complex


@dataclass(frozen=True)
class LevelArt:
    """An image between two corners in a level's tiles, and why some or all of it is lacking."""

    image: QImage | None = None
    corner: complex = 0j
    far_corner: complex = 0j
    troubles: tuple[str, ...] = ()

    def backdrop(self, frame: Frame) -> Backdrop | None:
        if self.image is None:
            return None
        return Backdrop(self.image, complex(*frame.metres(self.corner)), complex(*frame.metres(self.far_corner)))


def art_of(level: Level) -> Iterator[LevelArt | None]:
    """Work for a job, whose last result is the art."""
    # Pillow and the readers are slow to import, and most projects have no level.
    from model.formats.levels.art import draw_art

    for art in draw_art(level):
        if art is None:
            yield None
        elif art.image is None:
            yield LevelArt(troubles=art.troubles)
        else:
            image = QImage(art.image.tobytes(), *art.image.size, QImage.Format.Format_RGBA8888)
            image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            yield LevelArt(image, art.corner, art.corner + art.size, art.troubles)


def _read(key: _Key) -> Iterator[LevelArt | None]:
    from model.formats.levels.reading import read_level

    try:
        level = read_level(Path(key[0]), key[1], key[2])
    except MindbenchError as error:
        yield LevelArt(troubles=(str(error),))
        return
    yield from art_of(level)


class ArtStore(QObject):
    """Reads a level when a map first wants its art. The open project's is found by `backdrop_of`."""

    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        global _store
        super().__init__(parent)
        _store = weakref.ref(self)
        self._folder: Path | None = None
        self._chosen: set[str] = set()
        self._arts = LRUCache[_Key, LevelArt](_LEVELS_KEPT)
        self._reading: _Key | None = None
        self._job = Job(self)
        self._job.produced.connect(self._keep)
        self._job.ended.connect(self._finish)

    def start_afresh(self, folder: Path | None) -> None:
        self._folder = folder
        self._chosen.clear()
        self._forget()

    def read_again(self, file: str) -> None:
        """The designer has asked for this file, so it may be on any server."""
        self._chosen.add(file)
        self._forget()

    def _forget(self) -> None:
        self._job.cancel()
        self._reading = None
        self._arts.clear()
        self.loaded.emit()

    def art(self, scenario: Scenario) -> LevelArt | None:
        """None if it is not wanted, or not ready yet."""
        link = scenario.level
        if link is None or not link.shows_art:
            return None
        if link.file not in self._chosen and is_on_another_server(link.file, self._folder):
            return LevelArt(troubles=("The level is on a network share, which is read only when you import again.",))
        key = (link.file, link.level, link.last_import.level_key)
        if key not in self._arts and self._reading is None:
            self._reading = key
            self._job.start(lambda: _read(key))
        return self._arts.get(key)

    def _keep(self, art: LevelArt | None) -> None:
        if art and self._reading:
            self._arts[self._reading] = art

    def _finish(self, error_text: str) -> None:
        if error_text:
            self._keep(LevelArt(troubles=(error_text,)))
        self._reading = None
        self.loaded.emit()


_store: weakref.ref[ArtStore] | None = None
"""It is kept here since a snapshot, which is all that a map is given, has no document."""


def art_store() -> ArtStore | None:
    store = _store() if _store else None
    return store if store and isValid(store) else None


def backdrop_of(scenario: Scenario) -> Backdrop | None:
    store = art_store()
    art = store.art(scenario) if store else None
    return art.backdrop(present_frame(scenario)) if art else None
