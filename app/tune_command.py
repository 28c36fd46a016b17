"""The tune command, which teaches a project its situations."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.batch_commands import WorkersOption
from app.options import JsonOption, PluginOption, ProjectArgument, plugin_output, refuse_to_overwrite, save_edited
from app.terminal import complain, progress, say, say_json
from model.errors import MindbenchError

if TYPE_CHECKING:
    from model.experiments.expectations import ExpectationResult
    from model.formats.plugin import Plugin
    from model.schema.project import Project
    from model.tuning.obstacles import Obstacle
    from model.tuning.teaching import Proposal

_Broken = list["ExpectationResult"] | None
"""None if the expectations were not run."""


def tune(
    project: ProjectArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Change only this, as in behaviors.flee. It may be repeated."),
    ] = None,
    margin: Annotated[float, typer.Option(help="The share by which a mended situation should hold.")] = 0.05,
    expectations: Annotated[bool, typer.Option(help="Run the expectations, and say which would break.")] = True,
    workers: WorkersOption = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the smallest change that makes the situations hold."""
    from model.formats.plugin import Plugin
    from model.tuning.sampling import take_sample
    from model.tuning.teaching import teach
    from projects import open_project

    if not 0 <= margin < 1:
        raise MindbenchError("--margin is a share from 0 to below 1, such as 0.05.")
    if plugin:
        refuse_to_overwrite(plugin, output)
    opened, read_from = open_project(project)
    hosts = Plugin.read(plugin) if plugin else None
    with plugin_output():
        teaching = teach(opened, only or (), margin)
        if teaching.proposals and not teaching.obstacles:
            teaching = teaching.measured(take_sample(opened, hosts() if hosts else None))
    if teaching.obstacles:
        _say_obstacles(teaching.obstacles, as_json)
        raise typer.Exit(1)

    proposals = teaching.proposals
    broken = _broken(opened, proposals, hosts, workers) if expectations else [None] * len(proposals)
    backup = save_edited(proposals[0].project if proposals else opened, output, read_from, bool(proposals))
    if as_json:
        reports = list(map(_proposal_json, proposals, broken)) or [_proposal_json(None, None)]
        written = {"output": str(output), "backup": str(backup) if backup else None}
        say_json({"solved": True, **reports[0], "conflicts": [], "alternatives": reports[1:], **written})
        return
    for place, proposal in enumerate(proposals):
        say("Or else:" if place else "Applied:")
        _say_proposal(proposal, broken[place])
    if not proposals:
        say("Every situation holds already." if opened.situations else "There are no situations. `pin` saves one.")
    say(f"The project is in {output}.")


def _broken(project: "Project", proposals: list["Proposal"], hosts: "Plugin | None", workers: int | None) -> list[Any]:
    from model.experiments.executors import executor_for
    from model.tuning.breakage import broken_expectations

    if not proposals:
        return []
    versions = [each.project for each in proposals]
    found = []
    with progress("Expectations", len(versions)) as advance:
        for each in broken_expectations(project, versions, hosts, executor_for(workers, None)):
            found.append(each)
            advance(1, 0.0)
    return found


def _say_proposal(proposal: "Proposal", broken: _Broken) -> None:
    from model.tuning.breakage import breakage_text

    for each in proposal.changes:
        say(f"  {each.text}. {each.reach}".rstrip())
    say(f"  {proposal.effect}")
    if broken is not None:
        say(f"  {breakage_text(broken)}")


def _proposal_json(proposal: "Proposal | None", broken: _Broken) -> dict[str, Any]:
    if proposal is None:
        return {"changes": [], "other_decisions": {"sampled": 0, "changed": 0}, "margin": None, "breaks": None}
    breaks = [{"scenario": each.scenario.id, "expectation": each.expectation.id} for each in broken or ()]
    return {
        "changes": [
            {"path": each.path_text, "old": each.old, "new": each.new, "text": each.text, "reach": each.reach}
            for each in proposal.changes
        ],
        "other_decisions": {"sampled": proposal.sampled, "changed": len(proposal.changed)},
        "margin": proposal.margin,
        "breaks": None if broken is None else breaks,
    }


def _say_obstacles(obstacles: list["Obstacle"], as_json: bool) -> None:
    conflicts = [
        {
            "kind": each.kind,
            "situations": [situation.id for situation in each.situations],
            "message": each.message,
            "input": each.offer.input if each.offer else None,
        }
        for each in obstacles
    ]
    if as_json:
        say_json({"solved": False, **_proposal_json(None, None), "conflicts": conflicts, "alternatives": []})
    else:
        for each in obstacles:
            say(each.message)
    complain("No change makes every situation hold, so nothing was written.")
