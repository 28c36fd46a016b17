"""The command that keeps a decision as a situation."""

from pathlib import Path
from typing import Annotated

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
from app.terminal import progress, say, say_json
from model.errors import MindbenchError


def pin(
    project: ProjectArgument,
    tick: Annotated[int, typer.Option(min=0, help="The agent's latest decision up to this tick is kept.")],
    agent: Annotated[str, typer.Option(help="An id or a name.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    scenario: ScenarioOption = None,
    seed: SeedOption = None,
    should: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="The default is what it chose.")] = None,
    should_not: Annotated[str | None, typer.Option(metavar="BEHAVIOR", help="What it must not choose.")] = None,
    target: Annotated[str | None, typer.Option(help="An entity, or a place such as 9.5,4.")] = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep one agent's decision as a situation."""
    from model.formats.plugin import Plugin
    from model.schema.project import pick
    from model.simulation.history import History
    from model.simulation.setup import Setup
    from model.situations.naming import added
    from model.situations.pinning import pinned
    from model.situations.verdicts import verdict
    from projects import open_project

    if should is not None and should_not is not None:
        raise MindbenchError("Give --should or --should-not, but not both.")
    if plugin:
        refuse_to_overwrite(plugin, output)
    opened, file = open_project(project)
    behavior = should if should_not is None else should_not
    if behavior is not None:
        behavior = opened.behaviors[pick([(item.id, item.name) for item in opened.behaviors], behavior, "behavior")].id
    with plugin_output(), progress("Running", tick) as advance:
        history = History(Setup(opened, opened.scenario(scenario), seed, Plugin.read(plugin)() if plugin else None))
        while history.tick < tick:
            history.advance()
            advance()
        situation = pinned(history, agent, "should" if should_not is None else "should_not", behavior, target)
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
