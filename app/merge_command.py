"""The merge command, which git and Perforce can call in place of their merge of lines."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.options import JsonOption, refuse_to_overwrite
from app.terminal import say, say_json, say_table
from model.errors import MindbenchError
from model.formats.files import check_writable, read_bytes, read_text

if TYPE_CHECKING:
    from model.merging.merge import Merged
    from model.schema.project import Project


def merge(
    base: Annotated[str, typer.Argument(metavar="BASE", help="What both began from. An empty file if there is none.")],
    ours: Annotated[str, typer.Argument(metavar="OURS", help="Our version.")],
    theirs: Annotated[str, typer.Argument(metavar="THEIRS", help="Their version.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PROJECT", help="The default is OURS.", readable=False),
    ] = None,
    ask: Annotated[bool, typer.Option("--ask", help="If there are conflicts, open a window to choose in.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Merge two versions of a project, by id and by field."""
    from model.formats.project_file import save
    from model.merging.merge import merge as merge_projects

    output = _checked_output(base, ours, theirs, output)
    versions = (_read_base(base), _read(ours, "Our version"), _read(theirs, "Their version"))
    merged = merge_projects(*versions)
    is_settled = not merged.conflicts
    if ask and not is_settled and (chosen := _ask(*versions)):
        merged = chosen
        is_settled = True
    save(merged.project, output)
    if as_json:
        _say_as_json(merged, output)
    else:
        _report(merged, is_settled)
    raise typer.Exit(0 if is_settled and not merged.problems else 1)


def _checked_output(base: str, ours: str, theirs: str, output: Path | None) -> Path:
    from projects import EXAMPLE_PREFIX

    if output is None and ours.startswith(EXAMPLE_PREFIX):
        raise MindbenchError("An example cannot be written to. Say where the merged project goes, with -o.")
    output = output or Path(ours)
    for source in {base, theirs} - {ours}:
        refuse_to_overwrite(source, output)
    check_writable(output)
    return output


def _read(source: str, role: str) -> "Project":
    """It says which version is at fault, because git's names for them mean nothing."""
    from model.formats.project_file import loads
    from projects import EXAMPLE_PREFIX, open_project

    try:
        if source.startswith(EXAMPLE_PREFIX):
            return open_project(source)[0]
        # Version control keeps versions in folders of its own, so the paths of levels are taken as they are written.
        return loads(read_text(Path(source)), source)
    except MindbenchError as error:
        raise MindbenchError(f"{role} cannot be read, so nothing was merged. {error}") from None


def _read_base(source: str) -> "Project | None":
    """Where both sides added the file, git gives an empty one."""
    try:
        is_empty = not read_bytes(Path(source)).strip()
    except MindbenchError:
        is_empty = False
    return None if is_empty else _read(source, "The base")


def _ask(base: "Project | None", ours: "Project", theirs: "Project") -> "Merged | None":
    from app.launch import require_a_screen
    from app.terminal import complain

    try:
        require_a_screen()
    except MindbenchError as error:
        complain(str(error).partition("\n")[0])
        return None
    from app.application import run_merge

    return run_merge(base, ours, theirs)


def _say_as_json(merged: "Merged", output: Path) -> None:
    say_json(
        {
            "output": str(output),
            "conflicts": [conflict.as_json() for conflict in merged.conflicts],
            "renames": [
                {"path": rename.place.path_text, "old": rename.old, "new": rename.new, "side": rename.side}
                for rename in merged.renames
            ],
            "problems": [problem.as_json(merged.project) for problem in merged.problems],
        }
    )


def _report(merged: "Merged", is_settled: bool) -> None:
    from app.reports import count_text
    from model.schema.paths import place_text

    for rename in merged.renames:
        say(f"renamed: {rename.place.text}: {rename.old} → {rename.new}, in {rename.side}")
    for conflict in merged.conflicts:
        say(f"conflict: {conflict.place.text}: {conflict.cause} [{conflict.place.path_text}]")
        rows = [("", "base", conflict.base_text)] if conflict.base_text else []
        rows += [("kept" if choice == conflict.kept else "", choice, text) for choice, text in conflict.options.items()]
        say_table(rows, "  ")
    for problem in merged.problems:
        say(f"error: {place_text(merged.project, problem.path)}: {problem.message}")
    if merged.problems:
        say(f"Together, the changes make {count_text(len(merged.problems), 'error')} that neither side had.")
    if is_settled:
        say("Merged.")
    else:
        say(
            f"Merged, with {count_text(len(merged.conflicts), 'conflict')}. The project opens, and holds what is "
            "marked as kept. To choose in a window, merge with --ask."
        )
