"""Reading files as people save them, and writing them so that a failure loses nothing."""

import contextlib
import json
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from model.errors import MindbenchError

MAX_FILE_BYTES = 100 * 2**20
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7}|>{4} ORIGINAL)( |\r?$)", re.MULTILINE)
_DRAFTS = f".mindbench-{'[0-9a-f]' * 12}.tmp"
_ABANDONED_AFTER_SECONDS = 3600
_SECONDS_TO_WAIT_FOR_A_HOLDER = 1.0
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


class FileError(MindbenchError):
    """A file that cannot be read or written, with the place of the fault where it is known."""

    def __init__(self, path: Path | str, message: str, line: int | None = None, column: int | None = None) -> None:
        place = "".join(f", {word} {number}" for word, number in (("line", line), ("column", column)) if number)
        super().__init__(f"{path}{place}: {message}")


def too_large(path: Path | str, excess: str) -> FileError:
    return FileError(path, f"{excess}, the most that can be opened. Reduce its scenarios or their entities.")


def refuse_conflict(text: str, path: Path | str, advice: str = "Resolve the conflict, then open it again.") -> None:
    """For text that failed to parse, where an unfinished merge is the cause if there is one."""
    if conflict := _CONFLICT.search(text):
        tool = "Perforce" if "ORIGINAL" in conflict[1] else "git"
        message = f"The file has merge-conflict markers, left by an unfinished merge in {tool}. {advice}"
        raise FileError(path, message, text.count("\n", 0, conflict.start()) + 1, 1) from None


def is_there(path: Path) -> bool:
    """False, too, for a name that the system refuses."""
    try:
        return path.exists()
    except OSError:
        return False


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FileError(path, "This is a folder, not a file.")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise FileError(path, "There is no such file.") from None
    except OSError as error:
        raise FileError(path, f"It cannot be read: {error.strerror or error}.") from None
    check_length(data, path)
    return data


def check_length(data: bytes, path: Path) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise too_large(path, f"It is larger than {MAX_FILE_BYTES // 2**20} MB")


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: Path | str, advice: str = "If it was edited by hand, save it again as UTF-8.") -> str:
    """The text that `json.loads` would see in these bytes, which messages need to give a line. Lines end in \\n."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        message = f"This is not UTF-8 or UTF-16 text. {advice}"
        raise FileError(path, message, error.object.count(b"\n", 0, error.start) + 1) from None
    # Converting a marked file can leave it with two marks.
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise FileError(path, "The file is empty.")
    return text


def holds(path: Path, text: str) -> bool:
    """Whether the file says this already. Version control may have changed its line ends or given it a mark."""
    try:
        return is_there(path) and path.is_file() and read_text(path) == text
    except FileError:
        return False


@contextlib.contextmanager
def _naming_the_cause(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"It cannot be written: {error.strerror or error}.") from None


def check_writable(path: Path) -> None:
    """For finding out before long work, and not after it."""
    folder = Path(os.path.realpath(path)).parent
    with _naming_the_cause(path):
        if path.is_dir():
            raise FileError(path, "This is a folder, so it cannot be written as a file.")
        if path.exists():
            if not os.access(path, os.W_OK):
                raise FileError(path, "It cannot be written: the file is read-only.")
        elif not folder.is_dir():
            raise FileError(path, "It cannot be written: its folder does not exist.")
        elif not os.access(folder, os.W_OK):
            raise FileError(path, "It cannot be written: its folder is read-only.")


def make_folder_for(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has its name" if isinstance(error, FileExistsError | NotADirectoryError) else error.strerror
        raise FileError(path, f"It cannot be written, because its folder cannot be made: {cause}.") from None


def _clear_abandoned_drafts(folder: Path) -> None:
    """A kill in mid-save leaves its draft. A recent one may belong to a save that another process is making."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            with contextlib.suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    draft.unlink()


def _is_a_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor such as /dev/stdout, which cannot be replaced."""
    return path.exists() and (not path.is_file() or path.parent in _DESCRIPTOR_FOLDERS)


def _replace(destination: Path, draft: Path) -> None:
    """Windows refuses while another program has either file open, which a virus scanner does for a moment."""
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_HOLDER
    while True:
        try:
            draft.replace(destination)
            return
        except PermissionError as error:
            if time.monotonic() > deadline:
                cause = "another program, such as the game or a virus scanner, has it open, or it is protected"
                raise PermissionError(error.errno, cause) from None
            time.sleep(0.05)


def replace_file(path: Path, finished: Path) -> None:
    """For a file that had to grow under a name of its own."""
    with _naming_the_cause(path):
        _replace(Path(os.path.realpath(path)), finished)


@contextlib.contextmanager
def writing(path: Path, if_unfinished: Path | None = None) -> Iterator[BinaryIO]:
    """The one way to write a file. It is replaced in one step, so it is at all times the old one or the new one.

    If the caller stops early, what it wrote is dropped, or else kept as `if_unfinished`.
    """
    check_writable(path)
    destination = Path(os.path.realpath(path))
    draft = destination.parent / f".mindbench-{uuid.uuid4().hex[:12]}.tmp"
    with _naming_the_cause(path):
        # A recording may be given a file in a folder where no draft can be made.
        if _is_a_stream(path) or (if_unfinished and not os.access(destination.parent, os.W_OK)):
            with path.open("wb") as file:
                yield file
            return
        _clear_abandoned_drafts(destination.parent)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if destination.exists():
                shutil.copymode(destination, draft)
            _replace(destination, draft)
        except (KeyboardInterrupt, MindbenchError):
            if if_unfinished:
                _replace(if_unfinished, draft)
            raise
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode("utf-8"))


def keep_backup(path: Path) -> Path:
    """Copies a file to NAME.bak, or to NAME.2.bak and so on, so that no earlier backup is lost."""
    data = read_bytes(path)
    for number in count(1):
        backup = path.with_name(f"{path.name}.bak" if number == 1 else f"{path.name}.{number}.bak")
        if not is_there(backup):
            break
        if backup.is_file() and read_bytes(backup) == data:
            return backup
    with writing(backup) as file:
        file.write(data)
    return backup
