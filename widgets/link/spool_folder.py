"""The folder in which one window keeps what games send it."""

import shutil
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile

from model.formats.files import make_folder_for
from model.recordings.lines import SUFFIX


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)
    return lock


def _clear_abandoned(parent: Path) -> None:
    """A window that crashed has left its folder, and holds its lock no more."""
    with suppress(OSError):
        for folder in filter(Path.is_dir, parent.iterdir()):
            lock = _lock_of(folder)
            if lock.tryLock(0):
                shutil.rmtree(folder, ignore_errors=True)
                lock.unlock()


class SpoolFolder:
    def __init__(self, parent: Path) -> None:
        """Raises FileError."""
        _clear_abandoned(parent)
        self._folder = parent / uuid.uuid4().hex
        self._numbers = count(1)
        make_folder_for(self._folder)
        # Locked before it is there, so that another window does not take it for abandoned.
        self._lock = _lock_of(self._folder)
        self._lock.tryLock(0)
        make_folder_for(self.new_path())

    def new_path(self) -> Path:
        return self._folder / f"game{next(self._numbers)}{SUFFIX}"

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._lock.unlock()
