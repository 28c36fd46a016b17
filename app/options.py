"""What several commands have in common."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.stopping import stop_requests
from app.terminal import complain
from model.errors import MindbenchError
from model.formats.files import check_writable, holds, is_there, keep_backup, make_folder_for, writing

if TYPE_CHECKING:
    from model.schema.project import Project

ProjectArgument = Annotated[str, typer.Argument(metavar="PROJECT", help="A project file, or example:NAME.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
ScenarioOption = Annotated[str | None, typer.Option(help="An id or a name. The default is the first.")]
SeedOption = Annotated[int | None, typer.Option(min=0, help="The default is the scenario's.")]
PluginOption = Annotated[
    Path | None, typer.Option(metavar="FILE.py", help="Run this Python file for its host functions.", readable=False)
]


TicksOption = Annotated[int | None, typer.Option(min=0, help="The default is the scenario's duration.")]


@contextlib.contextmanager
def plugin_output() -> Iterator[None]:
    """For running in this process. What a plugin prints stays out of the JSON, and one that hangs is named."""
    from model.decision.host_calls import watching

    with stop_requests(at_once=True), contextlib.redirect_stdout(sys.stderr), watching(tell_of_holdup):
        yield


def tell_of_holdup(sentence: str) -> None:
    complain(f"{sentence} Ctrl+C stops.")


def refuse_to_overwrite(source: str | Path, output: Path) -> None:
    with contextlib.suppress(OSError):
        if output.samefile(source):
            raise MindbenchError(f"{output}: This is the file being read. Write to another.")


def check_output(output: Path, project: str, plugin: Path | None) -> None:
    """Before long work, and so that a slip in naming a file of results costs nobody what they authored."""
    from model.formats.project_file import refuse_to_replace_a_project

    refuse_to_overwrite(project, output)
    if plugin:
        refuse_to_overwrite(plugin, output)
    refuse_to_replace_a_project(output)
    make_folder_for(output)
    check_writable(output)


@contextlib.contextmanager
def recording_to(output: Path) -> Iterator[Callable[[str], object]]:
    """For a file that grows during a run. If the run is stopped, its lines are kept, but replace no older file."""
    unfinished = output.with_name(f"{output.name}.partial") if is_there(output) else output
    try:
        with writing(output, if_unfinished=unfinished) as file:
            yield lambda text: file.write(text.encode("utf-8"))
    except KeyboardInterrupt:
        if is_there(unfinished):
            complain(f"Stopped. What was recorded so far is in {unfinished}.")
        raise


def save_edited(project: "Project", output: Path, read_from: Path | None, is_changed: bool) -> Path | None:
    """For a command that edits a project. Any other file that is there is kept, and the backup is returned."""
    from model.formats.project_file import dumps, save

    make_folder_for(output)
    check_writable(output)
    backup = None
    if output.is_file() and read_from and output.samefile(read_from):
        if not is_changed:
            return None
    elif output.is_file() and output.stat().st_size and not holds(output, dumps(project)):
        backup = keep_backup(output)
        complain(f"The file that was at {output} is kept as {backup}.")
    save(project, output)
    return backup
