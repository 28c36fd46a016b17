"""The table command, which writes a project's numbers for a spreadsheet and reads them back."""

from pathlib import Path
from typing import Annotated

import typer

from app.options import JsonOption, ProjectArgument, check_output, refuse_to_overwrite, save_edited
from app.terminal import complain, say, say_json, say_table, warn
from model.errors import MindbenchError
from model.formats.files import FileError

_WARNINGS_SAID = 20


def table(
    project: ProjectArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The CSV file to write; with --apply, the project.", readable=False
        ),
    ],
    apply: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Make the edits that this table holds.", readable=False)
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="With --apply, take rows that were not edited too.")
    ] = False,
    semicolons: Annotated[
        bool, typer.Option("--semicolons", help="Write semicolons and decimal commas, as Excel needs in many lands.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write every number as CSV, or apply such a table."""
    from model.formats.table_file import save_table
    from projects import open_project

    if apply:
        _apply(project, apply, output, overwrite, as_json)
        return
    if overwrite:
        raise MindbenchError("--overwrite goes with --apply.")
    opened = open_project(project)[0]
    check_output(output, project, None)
    save_table(opened, output, semicolons)
    if as_json:
        say_json({"output": str(output)})
    else:
        say(f"Wrote {output}. Edit its value column, then read it back with --apply.")


def _apply(source: str, file: Path, output: Path, overwrite: bool, as_json: bool) -> None:
    from app.reports import count_text
    from model.formats.table_file import apply_table
    from projects import open_project

    refuse_to_overwrite(file, output)
    if output.suffix.lower() == ".csv":
        raise FileError(output, "With --apply, -o names the project to write, and not a table.")
    project, read_from = open_project(source)
    applied = apply_table(project, file, overwrite)
    backup = save_edited(applied.project, output, read_from, is_changed=applied.project != project)
    warnings = [*applied.replaced, *applied.kept]
    warn(warnings[:_WARNINGS_SAID])
    if len(warnings) > _WARNINGS_SAID:
        complain(f"The project has changed in {count_text(len(warnings) - _WARNINGS_SAID, 'more number')}.")
    if applied.kept:
        complain("--overwrite takes the file's value for the rows that were not edited too.")
    if as_json:
        backup_text = str(backup) if backup else None
        say_json({"output": str(output), "changes": applied.changes, "warnings": warnings, "backup": backup_text})
        return
    say_table((each["path"], _value_text(each["old"]), "→", _value_text(each["new"])) for each in applied.changes)
    say(f"{count_text(len(applied.changes), 'change')}. The project is in {output}.")


def _value_text(number: float | None) -> str:
    return "none" if number is None else f"{number:.15g}"
