"""Finding the files that a level names, which were often written down on another system."""

import os
import stat
from pathlib import Path, PureWindowsPath

from model.formats.files import FileError
from model.formats.levels.level import tidy


def is_on_another_server(path: str | Path, home: Path | None) -> bool:
    """Windows hands the user's credentials to a server as soon as a path on it is so much as looked at."""
    drive = PureWindowsPath(path).drive.casefold()
    return drive.startswith("\\\\") and drive != PureWindowsPath(home or "").drive.casefold()


def require_ordinary(file: Path) -> None:
    """Reading a pipe or a device may never end. Some files of the system that do not end either have no size."""
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise FileError(file, "There is no such file.") from None
    except OSError as error:
        raise FileError(file, f"It cannot be read: {error.strerror or error}.") from None
    if stat.S_ISDIR(status.st_mode):
        raise FileError(file, "This is a folder, not a file.")
    if not stat.S_ISREG(status.st_mode):
        raise FileError(file, "This is a device or a pipe, not a file.")
    if not status.st_size:
        raise FileError(file, "The file is empty.")


def named_file(holder: Path, written: str, noun: str) -> Path:
    """A file that another names, whichever way its slashes lean and whatever the case of its letters."""
    if is_on_another_server(written, holder):
        message = f"Its {noun} '{written}' is on a network share, which is not followed. Copy it beside the level."
        raise FileError(holder, message)
    wanted = Path(os.path.normpath(holder.parent / PureWindowsPath(written).as_posix()))
    file = spelt_as_on_disk(wanted)
    if not os.path.lexists(file):
        raise FileError(holder, f"Its {noun} '{written}' is missing. It was looked for at {wanted}.")
    require_ordinary(file)
    return file


def spelt_as_on_disk(path: Path) -> Path:
    if os.path.lexists(path):
        return path
    found = Path(path.anchor)
    for part in path.relative_to(found).parts:
        if not os.path.lexists(found / part):
            try:
                found = min(each for each in found.iterdir() if tidy(each.name).casefold() == tidy(part).casefold())
            except (OSError, ValueError):
                return path
        else:
            found /= part
    return found
