"""Printing for people and for scripts. Users' text is never read as markup or as terminal commands."""

import contextlib
import errno
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from rich.cells import cell_len

from model.errors import MindbenchError

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def use_utf8() -> None:
    """On Windows a pipe would otherwise get the local code page, which lacks most scripts."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _harmless(text: str) -> str:
    return _CONTROL.sub(lambda match: match.group().encode("unicode_escape").decode("ascii"), text)


def _print(text: str) -> None:
    """If the reader has seen enough, the command goes on, so that its files and its exit status are as usual."""
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise MindbenchError(f"The output cannot be written: {error.strerror}.") from None


def say(text: str = "") -> None:
    _print(_harmless(text))


def complain(text: str) -> None:
    # A terminal that has closed must not keep results from being written.
    with contextlib.suppress(OSError):
        print(_harmless(text), file=sys.stderr)


def warn(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        complain(f"Warning: {message}")


def say_json(value: Any) -> None:
    _print(json.dumps(value, allow_nan=False, indent=2))


def _padded(text: str, width: int) -> str:
    """Width is in a terminal's cells, of which a Chinese character takes two."""
    return text.ljust(len(text) + width - cell_len(text))


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Aligned columns that are never wrapped or cut, so that they can be searched."""
    cells = [[_harmless(str(cell)).replace("\n", "\\n") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (_padded(cell, width) for cell, width in zip(row, widths, strict=True))
        _print((indent + "  ".join(padded)).rstrip())


class Advance(Protocol):
    def __call__(self, finished: int = 1, under_way: float = 0.0) -> None:
        """Some more units of work have finished, and so many units' worth has been done of the others."""


def _progress_lines(title: str, total: int) -> Advance:
    started = time.monotonic()
    said_at = started
    done = 0

    def advance(finished: int = 1, under_way: float = 0.0) -> None:
        nonlocal done, said_at
        is_first = finished > 0 and done == 0
        done += finished
        now = time.monotonic()
        if 0 < done + under_way < total and (is_first or now - said_at > 5):
            said_at = now
            left = (now - started) * (total / (done + under_way) - 1)
            complain(f"{title}: {done} of {total}, about {left:.0f} s left")

    return advance


@contextlib.contextmanager
def progress(title: str, total: int, in_logs: bool = False) -> Iterator[Advance]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield _progress_lines(title, total) if in_logs else lambda finished=1, under_way=0.0: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(title, total=total)
        done = 0

        def advance(finished: int = 1, under_way: float = 0.0) -> None:
            nonlocal done
            done += finished
            bar.update(task, completed=done + under_way)

        yield advance
