"""Reading a recording's file line by line, from any line that has been seen before."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from model.formats.files import FileError
from model.recordings.lines import HELLO_START, MAX_LINE_BYTES, SUFFIX, BadLine


class LinePlace(NamedTuple):
    offset: int
    number: int


START = LinePlace(0, 1)
_BARE_CARRIAGE_RETURN = b"}\r{"
"""Between two objects, which no single line of JSON can hold."""


def is_recording(path: Path) -> bool:
    """By its name, or else by how it begins."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with RecordingFile(path, "").opened() as file:
            return file.read(64).removeprefix(codecs.BOM_UTF8).startswith(HELLO_START)
    except (FileError, ValueError):
        return False


class RecordingFile:
    """It is open only while it is being read, so that on Windows too the game may replace it."""

    def __init__(self, path: Path, title: str) -> None:
        self.path = path
        self._title = title

    def error(self, message: str, place: LinePlace | None = None) -> FileError:
        return FileError(self._title, message, place.number if place else None)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            if self.path.is_dir():
                raise self.error("This is a folder, not a file.")
            if self.path.exists() and not self.path.is_file():
                raise self.error("This is not an ordinary file. Save the recording to one first.")
            with self.path.open("rb") as file:
                yield file
        except FileNotFoundError:
            raise self.error("There is no such file.") from None
        except OSError as error:
            raise self.error(f"It cannot be read: {error.strerror or error}.") from None

    @contextmanager
    def blaming(self, place: LinePlace) -> Iterator[None]:
        try:
            yield
        except BadLine as fault:
            raise self.error(str(fault), place) from None

    @property
    def size(self) -> int:
        with self.opened() as file:
            return file.seek(0, 2)

    def lines(self, file: BinaryIO, start: LinePlace) -> Iterator[tuple[LinePlace, bytes]]:
        """The last may lack its line feed."""
        offset, number = start
        file.seek(offset)
        if offset == 0 and file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
            offset = len(codecs.BOM_UTF8)
        file.seek(offset)
        while line := file.readline(MAX_LINE_BYTES + 1):
            place = LinePlace(offset, number)
            if number == 1 and _BARE_CARRIAGE_RETURN in line:
                raise self.error("Its lines end with carriage returns alone. Save it with LF or CRLF line ends.")
            # A crash can leave a file ending in zeros, where the disk had yet to be written.
            if len(line) > MAX_LINE_BYTES and not line.endswith(b"\0"):
                raise self.error(f"This line is longer than {MAX_LINE_BYTES // 2**20} MiB, the most allowed.", place)
            yield place, line
            offset += len(line)
            number += 1

    def line_at(self, file: BinaryIO, place: LinePlace) -> bytes:
        file.seek(place.offset)
        return file.readline(MAX_LINE_BYTES)
