"""The commands that write for a game: export and vectors."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.options import (
    JsonOption,
    PluginOption,
    ProjectArgument,
    ScenarioOption,
    SeedOption,
    TicksOption,
    check_output,
    plugin_output,
    recording_to,
    refuse_to_overwrite,
)
from app.terminal import complain, progress, say, say_json, warn
from model.errors import MindbenchError


class Language(StrEnum):
    python = "python"
    csharp = "csharp"


class Target(StrEnum):
    python = "python"
    csharp = "csharp"
    unity = "unity"


def export(
    project: ProjectArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="CONFIG", help="The config to write.", readable=False)
    ],
    runtime: Annotated[Target | None, typer.Option(help="Write this runtime's source beside the config.")] = None,
    names: Annotated[
        Language | None, typer.Option(help="Write its ids as constants in this language, beside the config.")
    ] = None,
    archetype: Annotated[
        list[str] | None, typer.Option(help="Export only this one, by id or name. Repeat it for more.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the config that a game runs."""
    from model.formats.export import backups_text
    from model.formats.export import export as write_export
    from projects import open_project

    refuse_to_overwrite(project, output)
    exported = write_export(open_project(project)[0], output, archetype or None, runtime, names)
    folder = exported.runtime_folder
    if exported.backups:
        complain(backups_text(exported.backups))
    if as_json:
        written = {"output": str(output), "runtime": folder and str(folder), "backups": [*map(str, exported.backups)]}
        if exported.names_file:
            written["names"] = str(exported.names_file)
        say_json(written)
        return
    say(f"Wrote {output}" + (f", and the runtime in {folder}." if folder else "."))
    if exported.names_file:
        say(f"Wrote the typed names in {exported.names_file}.")


def vectors(
    project: ProjectArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The JSON Lines file to write.", readable=False)
    ],
    scenario: ScenarioOption = None,
    ticks: TicksOption = None,
    seed: SeedOption = None,
    plugin: PluginOption = None,
    saves: Annotated[
        bool, typer.Option("--saves", help="Have the runtime saved and restored, or reloaded, on every tick.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Record a run as test vectors for a runtime."""
    from model.formats.plugin import Plugin
    from model.formats.vectors.recorder import Recorder
    from projects import open_project

    if seed is not None and seed >= 2**64:
        raise MindbenchError("Use a smaller seed: a runtime takes one of at most 64 bits.")
    check_output(output, project, plugin)
    opened = open_project(project)[0]
    with plugin_output():
        recorder = Recorder(opened, opened.scenario(scenario), seed, Plugin.read(plugin)() if plugin else None)
        total = recorder.setup.duration_ticks if ticks is None else ticks
        with recording_to(output) as write, progress("Recording", total + 1) as advance:
            for text in recorder.lines(total, saves):
                write(text)
                advance()
    warn(recorder.warnings)
    if as_json:
        say_json({"output": str(output), "scenario": recorder.setup.scenario.id, "ticks": total})
    else:
        say(f"Wrote {output}, up to tick {total}.")
