"""What a game has sent, kept on disk as a recording that grows."""

import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic_core import to_json

from model.formats.files import FileError, writing
from model.link.refusal import Refusal
from model.link.wire import line_of
from model.recordings.lines import ConfigLine, Json
from model.recordings.recording import Recording

KEPT_BYTES = 64 * 2**20
_LEAST_BYTES_A_LINE = 512
"""What a shorter line counts as, since each has a place in an index that is kept in memory."""
_OVERVIEW_BYTES = 32 * 2**20
_COPY_BYTES = 2**20


@contextmanager
def _on_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("full", f"What it sends cannot be written to {path}: {error.strerror or error}.") from None


class _Part:
    """One file, which is a recording in itself."""

    def __init__(self, path: Path, title: str) -> None:
        self.path = path
        self.size = 0
        self.recording = Recording(path, is_growing=True, title=title, budget=_OVERVIEW_BYTES)

    def add(self, data: bytes) -> None:
        # It is closed in between, so that on Windows too nothing keeps it from being moved or removed.
        with _on_disk(self.path), self.path.open("ab" if self.size else "wb") as file:
            file.write(data)
        self.size += len(data)
        self.recording.read_on()
        if self.recording.fault:
            raise Refusal("damaged", str(self.recording.fault))

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()


class Spool:
    """It keeps at least the latest `kept_bytes`, or everything if that is None. One thread adds to it.

    A recording cannot lose its start. So each time that so much has come, a new file is begun at a full tick, and is
    written along with the one before. That one is then on show, until it in turn gives way.
    """

    def __init__(self, path: Path, title: str, kept_bytes: int | None) -> None:
        self._paths = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        self._title = title
        self._kept_bytes = kept_bytes
        self._shown = self._newest = _Part(path, title)
        self._retired: _Part | None = None
        """The window may still be reading it."""
        self._hello = Json()
        """With the config that is in force."""
        self._config_end = 0
        """Where the newest file stood when that config had come."""
        self._bytes_since_turn = 0
        self._turning = threading.Lock()

    @property
    def recording(self) -> Recording:
        """It is replaced from time to time."""
        return self._shown.recording

    def begin(self, hello: Json) -> None:
        self._hello = hello
        self._newest.add(to_json(hello) + b"\n")

    def add(self, lines: list[bytes], config: ConfigLine | None = None) -> None:
        """With the config that the last of the lines brings, if it does. Raises Refusal."""
        data = b"".join(line + b"\n" for line in lines)
        for part in dict.fromkeys([self._shown, self._newest]):
            part.add(data)
        if config:
            self._hello = self._hello | {"config": config.config, "config_version": config.config_version}
            self._config_end = self._newest.size
        self._bytes_since_turn += sum(max(len(line), _LEAST_BYTES_A_LINE) for line in lines)
        if self._kept_bytes and self._bytes_since_turn > self._kept_bytes:
            self._turn_over(self._kept_bytes)

    def _turn_over(self, kept_bytes: int) -> None:
        former = self._newest
        points = former.recording.seek_points
        if len(points) < 2 or points[-1].place.offset < max(self._config_end, former.size - kept_bytes):
            if self._bytes_since_turn > 2 * kept_bytes:
                raise Refusal("full", f"It floods the link: {kept_bytes / 2**20:g} MiB came with no full tick.")
            return
        with _on_disk(former.path), former.path.open("rb") as file:
            file.seek(points[-1].place.offset)
            since_full_tick = file.read()
        newest = _Part(next(self._paths), self._title)
        newest.add(to_json(self._hello) + b"\n" + since_full_tick)
        with self._turning:
            if self._retired:
                self._retired.remove()
            if former is not self._shown:
                self._retired = self._shown
            self._shown = former
            self._newest = newest
        self._config_end = 0
        self._bytes_since_turn = 0

    def finish(self, is_cut_short: bool) -> None:
        """Leaves a file that ends with its last whole tick."""
        recording = self.recording
        if self._newest is not self._shown:
            self._newest.remove()
        with suppress(OSError), self._shown.path.open("r+b") as file:
            file.truncate(recording.bytes_read if recording.has_ended else recording.end.offset)
            if not (recording.has_ended or is_cut_short):
                file.seek(0, 2)
                file.write(line_of("end"))
                recording.has_ended = True
        recording.is_growing = False

    def save(self, path: Path) -> Iterator[float]:
        """Up to the last whole tick so far. It yields the share that is done, and raises FileError."""
        try:
            with self._turning:
                recording = self.recording
                source = self._shown.path.open("rb")
        except OSError as error:
            raise FileError(self._title, f"What it sent cannot be read back: {error.strerror or error}.") from None
        length = recording.end.offset
        with source, writing(path) as file:
            for done in range(0, length, _COPY_BYTES):
                file.write(source.read(min(_COPY_BYTES, length - done)))
                yield done / length
            if recording.is_growing or recording.has_ended:
                file.write(line_of("end"))

    def discard(self) -> None:
        for part in filter(None, (self._retired, self._shown, self._newest)):
            part.remove()
