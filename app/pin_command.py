"""The command that keeps a decision as a situation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.options import (
    JsonOption,
    PluginOption,
    ProjectArgument,
    ScenarioOption,
    SeedOption,
    plugin_output,
    refuse_to_overwrite,
    save_edited,
)
from app.replay_command import read_with_progress
from app.terminal import progress, say, say_json
from model.errors import MindbenchError

if TYPE_CHECKING:
    from model.schema.project import Project
    from model.schema.situations import Expects
    from model.simulation.history import History


def _played(project: "Project", scenario: str | None, seed: int | None, plugin: Path | None, tick: int) -> "History":
    from model.formats.plugin import Plugin
    from model.simulation.history import History
    from model.simulation.setup import Setup

    with progress("Running", tick) as advance:
        history = History(Setup(project, project.scenario(scenario), seed, Plugin.read(plugin)() if plugin else None))
        while history.tick < tick:
            history.advance()
            advance()
    return history


def pin(
    project: ProjectArgument,
    tick: Annotated[int, typer.Option(min=0, help="The agent's latest decision up to this tick is kept.")],
    agent: Annotated[str, typer.Option(help="An id or a name.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    scenario: ScenarioOption = None,
    seed: SeedOption = None,
    recording: Annotated[
        Path | None, typer.Option("--from", metavar="RECORDING", help="Keep a game's decision.", readable=False)
    ] = None,
    should: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="The default is what it chose.")] = None,
    should_not: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="What it must not choose.")] = None,
    target: Annotated[str | None, typer.Option(help="An entity, or a place such as 9.5,4.")] = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep one agent's decision as a situation."""
    from model.recordings.explain import RecordedTick
    from model.schema.checks import require_no_errors
    from model.schema.project import pick
    from model.situations.naming import added
    from model.situations.pinning import pinned
    from model.situations.verdicts import verdict
    from projects import open_project

    if should is not None and should_not is not None:
        raise MindbenchError("Give --should or --should-not, but not both.")
    if recording and (scenario, seed, plugin) != (None, None, None):
        raise MindbenchError("--from keeps what a game did, so it does not go with --scenario, --seed or --plugin.")
    for source in filter(None, (plugin, recording)):
        refuse_to_overwrite(source, output)
    opened, file = open_project(project)
    behavior = should if should_not is None else should_not
    if behavior is not None:
        behavior = opened.behaviors[pick([(item.id, item.name) for item in opened.behaviors], behavior, "behavior")].id
    expects: Expects = "should" if should_not is None else "should_not"
    if recording:
        require_no_errors(opened)
        recorded = RecordedTick(read_with_progress(recording, tick), tick)
        situation = recorded.pinned(opened, agent, expects, behavior, target)
    else:
        with plugin_output():
            situation = pinned(_played(opened, scenario, seed, plugin, tick), agent, expects, behavior, target)
    edited = added(opened, situation)
    situation = edited.situations[-1]
    found = verdict(edited, situation)
    backup = save_edited(edited, output, file, is_changed=True)
    if as_json:
        facts = {
            "id": situation.id,
            "holds": found.holds is True,
            "margin": found.margin,
            "tick": situation.moment.tick,
        }
        say_json({"output": str(output), **facts, "backup": backup and str(backup)})
        return
    say(f"Kept as {situation.id}: {situation.label()}. The project is in {output}.")
    say(f"{'It holds' if found.holds else 'It does not hold'}. {found.reason}")
