"""The command that starts a project from a kit."""

from pathlib import Path
from typing import Annotated

import typer

from app.options import JsonOption
from app.terminal import say, say_json, say_table
from model.errors import MindbenchError
from model.formats.files import FileError, holds, is_there, make_folder_for


def new(
    kit: Annotated[str, typer.Option(help="What it starts with. --list shows the kits.")] = "blank",
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="PROJECT", help="The file to make.")] = None,
    list_kits: Annotated[bool, typer.Option("--list", help="List the kits, and make nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Start a project from a kit."""
    from model.formats.project_file import dumps, save
    from projects import library

    if list_kits:
        kits = {name: library.kit(name) for name in library.KITS}
        if as_json:
            say_json([{"id": name, "name": each.name} for name, each in kits.items()])
        else:
            say_table((name, each.about) for name, each in kits.items())
        return
    project = library.project_from_kit(kit.strip().lower())
    if output is None:
        raise MindbenchError("Say where to write the project, as in -o game.mindbench.json.")
    if is_there(output) and output.is_file() and output.stat().st_size and not holds(output, dumps(project)):
        raise FileError(output, "A different file is already there, and would be replaced. Choose another name.")
    make_folder_for(output)
    save(project, output)
    if as_json:
        say_json({"output": str(output)})
    else:
        say(f"Wrote {output}")
