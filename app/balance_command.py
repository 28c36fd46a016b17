"""The balance command, which searches for the numbers that bring metrics to their goals."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.batch_commands import SchedulerOption, WorkersOption
from app.options import (
    JsonOption,
    PluginOption,
    ProjectArgument,
    ScenarioOption,
    plugin_output,
    refuse_to_overwrite,
    save_edited,
    tell_of_holdup,
)
from app.stopping import stop_requests
from app.terminal import complain, progress, say, say_json, warn
from model.errors import MindbenchError
from model.formats.files import check_writable, make_folder_for

if TYPE_CHECKING:
    from model.experiments.balancing.plan import BalancePlan
    from model.experiments.balancing.result import BalanceResult
    from model.experiments.executors import Executor


def balance(
    project: ProjectArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    scenario: ScenarioOption = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=LOW..HIGH", help="A number that may change. The default is the scenario's own."),
    ] = None,
    goal: Annotated[
        list[str] | None,
        typer.Option(
            metavar="METRIC=VALUE",
            help="As in won.red=0.5 or stalls=0..2. The default is the scenario's own.",
        ),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(
            metavar="RUNS", min=20, max=100_000, help="The most runs, with those that confirm. It is 600 unless saved."
        ),
    ] = None,
    keep_nearest: Annotated[
        bool, typer.Option("--keep-nearest", help="Write the project even if a goal is not reached.")
    ] = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the numbers that reach goals, and confirm them."""
    from model.experiments.balancing.plan import BalancePlan
    from model.experiments.balancing.reading import typed_goal, typed_range
    from model.experiments.executors import executor_for
    from model.formats.plugin import Plugin
    from model.schema.balance import Balance
    from projects import open_project

    opened, read_from = open_project(project)
    chosen = opened.scenario(scenario)
    wanted = Balance(
        goals=tuple(map(typed_goal, goal or ())) or chosen.balance.goals,
        ranges=tuple(map(typed_range, vary or ())) or chosen.balance.ranges,
        budget=budget or chosen.balance.budget,
    )
    for flag, given in (("--goal", wanted.goals), ("--vary", wanted.ranges)):
        if not given:
            raise MindbenchError(f"Give at least one {flag}, since the scenario has none saved.")
    hosts = Plugin.read(plugin) if plugin else None
    if plugin and hosts:
        refuse_to_overwrite(plugin, output)
        with plugin_output():
            hosts()
    plan = BalancePlan(opened, chosen, wanted, hosts)
    make_folder_for(output)
    check_writable(output)
    if plan.note:
        complain(plan.note)
    result = _search(plan, executor_for(workers, scheduler))
    warn(result.warnings)
    written = None
    try:
        if result.is_reached or keep_nearest:
            save_edited(result.project, output, read_from, is_changed=bool(result.changes))
            written = str(output)
    finally:
        if as_json:
            say_json(result.as_json() | {"output": written})
        else:
            _say_result(result, written)
    raise typer.Exit(int(not result.is_reached))


def _search(plan: "BalancePlan", executor: "Executor") -> "BalanceResult":
    finished = 0
    told = {""}
    with (
        stop_requests(at_once=False) as stop,
        progress("Runs", plan.budget, in_logs=True) as advance,
        contextlib.closing(plan.carry_out(executor)) as reports,
    ):
        for report in reports:
            if stop.exit_status:
                break
            if report.result:
                return report.result
            advance(report.finished - finished, report.under_way)
            finished = report.finished
            if report.holdup not in told:
                told.add(report.holdup)
                tell_of_holdup(report.holdup)
    complain(f"Stopped after {finished} runs. Nothing was confirmed, so nothing is written.")
    raise typer.Exit(stop.exit_status)


def _say_result(result: "BalanceResult", written: str | None) -> None:
    say(result.headline)
    for change in result.changes:
        say(f"  {change.text}")
    if not result.changes:
        say("  Nothing changes.")
    for confirmation in result.confirmations:
        say(confirmation.text)
    say(result.basis)
    for remark in result.remarks:
        say(remark)
    if written:
        say(f"The project is in {written}.")
    elif not result.is_reached:
        say("Nothing is written. --keep-nearest writes it all the same.")
