"""The command line. Commands import what they need as they run, so that they start fast and never load Qt."""

import contextlib
import gc
import json
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app import (
    balance_command,
    batch_commands,
    export_commands,
    level_command,
    listen_command,
    merge_command,
    new_command,
    pin_command,
    replay_command,
    stealth_command,
    table_command,
    tune_command,
)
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
from app.terminal import complain, progress, say, say_json, say_table, use_utf8
from model.errors import MindbenchError, suggestion
from model.formats.files import check_writable, holds, is_there, keep_backup, make_folder_for

if TYPE_CHECKING:
    from model.simulation.setup import Setup
    from model.world.events import Event

cli = typer.Typer(
    help="A workbench for game AI. With no command, or with only a project or a recording, it opens the window.",
    epilog="mindbench --version prints the version.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    project = "project"
    config = "config"


@cli.command("open", hidden=True)
def open_window(project: Annotated[str | None, typer.Argument()] = None, plugin: PluginOption = None) -> None:
    """Open the window."""
    from app.launch import launch

    raise typer.Exit(launch(project, plugin))


@cli.command()
def examples(
    copy: Annotated[Path | None, typer.Option(metavar="DIR", help="Copy them into this folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the bundled examples, or copy them."""
    from model.formats.project_file import load
    from projects import EXAMPLES, copy_examples, example_path

    sources = {name: example_path(name) for name in EXAMPLES}
    if copy:
        copy_examples(copy)
    loaded = {name: load(source) for name, source in sources.items()}
    if as_json:
        say_json([{"id": name, "name": project.name} for name, project in loaded.items()])
    else:
        say_table(
            (name, copy / sources[name].name if copy else project.notes.partition("\n")[0])
            for name, project in loaded.items()
        )


@cli.command("list")
def list_items(project: ProjectArgument, as_json: JsonOption = False) -> None:
    """List what a project holds."""
    from model.schema.project import COLLECTIONS, Project
    from projects import open_project

    opened = open_project(project)[0]
    if as_json:
        say_json({name: [{"id": item.id, "name": item.name} for item in getattr(opened, name)] for name in COLLECTIONS})
        return
    say(opened.name)
    for name in COLLECTIONS:
        if items := getattr(opened, name):
            say(f"\n{Project.model_fields[name].title}")
            say_table(((item.id, item.name) for item in items), "  ")


@cli.command()
def check(project: ProjectArgument, as_json: JsonOption = False) -> None:
    """List a project's errors and warnings."""
    from app.reports import count_text
    from model.checking.pictures import missing_pictures
    from model.checking.problems import find_problems
    from projects import open_project

    opened, file = open_project(project)
    found = [*find_problems(opened), *missing_pictures(opened, file.absolute().parent if file else None)]
    problems = [problem.as_json(opened) for problem in found]
    errors = sum(problem["severity"] == "error" for problem in problems)
    if as_json:
        say_json({"problems": problems})
    else:
        for problem in problems:
            say(f"{problem['severity']}: {problem['place']}: {problem['message']} [{problem['path']}]")
        say(f"{count_text(errors, 'error')}, {count_text(len(problems) - errors, 'warning')}")
    raise typer.Exit(1 if errors else 0)


def _setup(project: str, scenario: str | None, seed: int | None, plugin: Path | None) -> "Setup":
    from model.formats.plugin import Plugin
    from model.simulation.setup import Setup
    from projects import open_project

    opened = open_project(project)[0]
    with plugin_output():
        return Setup(opened, opened.scenario(scenario), seed, Plugin.read(plugin)() if plugin else None)


@contextlib.contextmanager
def _tracing(path: Path | None) -> Iterator[Callable[[list["Event"]], object]]:
    if path is None:
        yield lambda _events: None
        return
    with recording_to(path) as write:
        yield lambda events: write("".join(json.dumps(event.as_json(), allow_nan=False) + "\n" for event in events))


@cli.command()
def run(
    project: ProjectArgument,
    scenario: ScenarioOption = None,
    ticks: TicksOption = None,
    seed: SeedOption = None,
    plugin: PluginOption = None,
    trace: Annotated[Path | None, typer.Option(metavar="FILE", help="Write every event here, as JSON Lines.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Run a scenario with no window, and sum it up."""
    from app.reports import outcome_json, say_run
    from model.inspection.diagnostics import Diagnostics
    from model.simulation import runner

    setup = _setup(project, scenario, seed, plugin)
    total = setup.duration_ticks if ticks is None else ticks
    if trace:
        check_output(trace, project, plugin)
    with plugin_output(), _tracing(trace) as record, progress("Running", total) as advance:

        def on_tick(events: list["Event"]) -> None:
            record(events)
            advance()

        result = runner.run(setup, total, on_tick, diagnostics := Diagnostics())
    findings = diagnostics.findings(setup.tick_length)
    if as_json:
        # Programs compare two runs by all but ms_per_tick, so nothing else here may vary.
        summary = {
            name: value for name, value in vars(result).items() if name not in ("observer_ms_per_tick", "ending")
        }
        summary["outcome"] = outcome_json(setup, result.ending)
        # The key for the diagnostics is the released one.
        say_json({"scenario": setup.scenario.id, "seed": setup.seed, **summary, "health": [*map(vars, findings)]})
    else:
        say_run(setup, result, findings)


@cli.command()
def explain(
    project: ProjectArgument,
    scenario: ScenarioOption = None,
    tick: Annotated[int, typer.Option(min=0, help="The tick to show.")] = 0,
    seed: SeedOption = None,
    plugin: PluginOption = None,
    agent: Annotated[
        str | None, typer.Option(help="An id or a name; faction:ID for a headquarters. The default is all.")
    ] = None,
    why_not: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="Say why this was not chosen.")] = None,
    target: Annotated[str | None, typer.Option(help="With --why-not. The default is whichever came closest.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show one tick's decisions, with every score and belief."""
    from app.reports import say_explanation
    from model.inspection.explain import explain as explanation
    from model.schema.project import pick
    from model.simulation.history import History

    if target is not None and why_not is None:
        raise MindbenchError("--target goes with --why-not.")
    setup = _setup(project, scenario, seed, plugin)
    if why_not is not None:
        pick([(item.id, item.name) for item in setup.project.behaviors], why_not, "behavior")
    with plugin_output(), progress("Running", tick) as advance:
        history = History(setup)
        while history.tick < tick:
            history.advance()
            advance()
        explained = explanation(history, agent, why_not, target)
    if as_json:
        say_json(explained)
    else:
        say_explanation(explained, agent is not None)


@cli.command("import")
def import_project(
    file: Annotated[Path, typer.Argument(metavar="FILE.xml", help="A project saved by Curvature.", readable=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    as_json: JsonOption = False,
) -> None:
    """Convert a Curvature project, and report what needs attention."""
    from app.reports import count_text
    from model.formats.curvature.importer import import_curvature
    from model.formats.project_file import dumps, save

    refuse_to_overwrite(file, output)
    project, remarks = import_curvature(file)
    make_folder_for(output)
    check_writable(output)
    backup = None
    if output.is_file() and output.stat().st_size and not holds(output, dumps(project)):
        backup = keep_backup(output)
        complain(f"The file that was at {output} is kept as {backup}.")
    save(project, output)
    if as_json:
        report = [vars(remark) for remark in remarks]
        say_json({"output": str(output), "report": report, "backup": backup and str(backup)})
        return
    for remark in remarks:
        say(f"{remark.severity}: {remark.place}: {remark.message}")
    say(
        f"Wrote {output}: {count_text(len(project.behaviors), 'behavior')}, "
        f"{count_text(len(project.scenarios), 'scenario')}."
    )


@cli.command()
def schema(
    which: Annotated[Format, typer.Argument(metavar="project|config")],
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print the JSON Schema of a project or of an exported config."""
    from model.formats.schemas import config_schema, project_schema

    say_json(project_schema() if which is Format.project else config_schema())


cli.command()(export_commands.export)
cli.command()(export_commands.vectors)
cli.command()(batch_commands.test)
cli.command()(batch_commands.sweep)
cli.command()(pin_command.pin)
cli.command()(tune_command.tune)
cli.command()(balance_command.balance)
cli.command()(merge_command.merge)
cli.command("import-level")(level_command.import_level)
cli.command()(listen_command.listen)
cli.command()(replay_command.replay)
cli.command()(new_command.new)
cli.command()(table_command.table)
cli.command()(stealth_command.stealth)


def _with_command(arguments: list[str]) -> list[str]:
    """Puts 'open' before a lone project, or before nothing."""
    commands = [command.name or getattr(command.callback, "__name__", "") for command in cli.registered_commands]
    if not arguments or arguments[0] in commands or (arguments[0].startswith("-") and arguments[0] != "--plugin"):
        return arguments or ["open"]
    if arguments[0].isalpha() and not is_there(Path(arguments[0])):
        raise MindbenchError(
            f"There is no command or file '{arguments[0]}'.{suggestion(arguments[0], commands)} See mindbench --help."
        )
    return ["open", *arguments]


def main(arguments: list[str] | None = None) -> None:
    use_utf8()
    # At Python's usual threshold, a good part of a short command goes on looking for garbage.
    gc.set_threshold(100_000)
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments == ["--version"]:
            from importlib.metadata import version

            say(f"mindbench {version('mindbench')}")
        else:
            cli(_with_command(arguments), prog_name="mindbench")
    except MindbenchError as error:
        complain(str(error))
        sys.exit(error.exit_status)
