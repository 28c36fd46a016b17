"""The commands that run many times: test and sweep."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.options import (
    JsonOption,
    PluginOption,
    ProjectArgument,
    ScenarioOption,
    TicksOption,
    check_output,
    plugin_output,
    tell_of_holdup,
)
from app.stopping import StopRequest, stop_requests
from app.terminal import complain, progress, say, say_json, warn
from model.errors import MindbenchError

if TYPE_CHECKING:
    from model.experiments.expectations import ExpectationResult
    from model.experiments.tasks import Finished, Task, TaskResult
    from model.formats.plugin import Plugin

WorkersOption = Annotated[int | None, typer.Option(min=1, max=60, help="Processes to use. The default is one a core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster instead.")]


def _prepare(project: str, plugin: Path | None, output: Path | None) -> "Plugin | None":
    from model.formats.plugin import Plugin

    if output:
        check_output(output, project, plugin)
    hosts = Plugin.read(plugin) if plugin else None
    if hosts:
        with plugin_output():
            hosts()
    return hosts


def _carry_out(
    tasks: Sequence["Task"],
    workers: int | None,
    scheduler: str | None,
    stop: StopRequest,
    take: Callable[["Finished"], str] = lambda _finished: "",
) -> dict[int, "TaskResult"]:
    """When told to stop, those that have finished. `take` hears of each, and may give a reason to stop."""
    from model.experiments.executors import executor_for

    outcomes: dict[int, TaskResult] = {}
    executor = executor_for(workers, scheduler)
    told = {""}
    enough = ""
    with (
        progress("Runs", len(tasks), in_logs=True) as advance,
        contextlib.closing(executor.carry_out(tasks, starts_small=True)) as batches,
    ):
        for batch in batches:
            # The signal may have reached the workers too, and their deaths are no results.
            if stop.exit_status:
                break
            outcomes.update(batch)
            advance(len(batch), executor.under_way)
            if enough := take(batch):
                break
            if executor.holdup not in told:
                told.add(executor.holdup)
                tell_of_holdup(executor.holdup)
    if enough:
        complain(enough)
    elif stop.exit_status:
        complain(f"Stopped. {len(outcomes)} of {len(tasks)} runs had finished, and are kept. {executor.holdup}".strip())
    warn(message for place in sorted(outcomes) for message in outcomes[place].warnings)
    return outcomes


def _say_results(results: Sequence["ExpectationResult"], report: dict[str, Any], noun: str) -> None:
    places = (each.scenario.label() for each in results)
    for each in report["results"]:
        verdict = {True: "pass", False: "FAIL", None: "skip"}[each["passed"]]
        line = f"{verdict}  {next(places, 'Situations')}: {each['name']}"
        if each["message"]:
            line += f"\n      {each['message']}"
        say(line)
    say(f"{report['passed']} passed, {report['failed']} failed" if report["results"] else f"There are no {noun}.")


def test(
    project: ProjectArgument,
    scenario: Annotated[str | None, typer.Option(help="An id or a name. The default is all.")] = None,
    situations: Annotated[bool, typer.Option("--situations", help="Check only these, which takes no run.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.", readable=False)] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugin: PluginOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the expectations and the situations."""
    from model.experiments.expectations import ExpectationPlan
    from model.formats.results import results_json, save_junit
    from model.situations.verdicts import exact_verdicts
    from projects import open_project

    if situations and scenario is not None:
        raise MindbenchError("A situation belongs to no scenario. Give --situations or --scenario, but not both.")
    opened = open_project(project)[0]
    plan = ExpectationPlan(opened, _prepare(project, plugin, junit), scenario)
    with stop_requests(at_once=False) as stop:
        results = [] if situations else plan.results(_carry_out(plan.tasks, workers, scheduler, stop))
        judged = exact_verdicts(opened) if scenario is None else []
        report = results_json(results, judged)
        try:
            if junit:
                save_junit(opened.name, results, junit, judged)
        finally:
            if as_json:
                say_json(report)
            else:
                _say_results(results, report, "situations" if situations else "expectations")
    raise typer.Exit(stop.exit_status or int(report["failed"] > 0))


def sweep(
    project: ProjectArgument,
    seeds: Annotated[
        int, typer.Option(min=1, max=100_000, help="Runs for each set of values, from the scenario's seed on.")
    ],
    scenario: ScenarioOption = None,
    ticks: TicksOption = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=VALUES", help="As in behaviors.chase.weight=1,2 or =0..1:5. It may be repeated."),
    ] = None,
    stop_within: Annotated[
        float | None,
        typer.Option(metavar="MARGIN", help="Stop early, once the 95% interval is ± this. For a win rate, try 0.03."),
    ] = None,
    stop_metric: Annotated[
        str, typer.Option(metavar="KEY", help="The metric that --stop-within watches. The default is every win rate.")
    ] = "",
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    plugin: PluginOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv or .json file.", readable=False)
    ] = None,
    semicolons: Annotated[
        bool, typer.Option("--semicolons", help="Write the CSV with semicolons and decimal commas.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Run a scenario over many seeds and values, and measure it."""
    from app.reports import say_sweep
    from model.experiments.sweep_progress import SweepProgress
    from model.experiments.sweeps import SweepPlan
    from model.formats.results import check_sweep_file, save_sweep, sweep_json
    from model.schema.base import FAR
    from model.schema.sweeps import Sweep, Variation
    from projects import open_project

    if bare := next((each for each in vary or () if "=" not in each), None):
        raise MindbenchError(f"--vary {bare} has no values. Write PATH=VALUES, as in behaviors.chase.weight=1,2.")
    if stop_metric and stop_within is None:
        raise MindbenchError("--stop-metric needs --stop-within, to say how narrow its interval must be.")
    if stop_within is not None and not 0 < stop_within <= FAR:
        raise MindbenchError(f"--stop-within must be above 0, and at most {FAR:g}.")
    if output:
        check_sweep_file(output)
    opened = open_project(project)[0]
    variations = tuple(
        Variation(path=path, values=values) for each in vary or () for path, _, values in [each.partition("=")]
    )
    plan = SweepPlan(
        opened,
        opened.scenario(scenario),
        Sweep(seeds=seeds, variations=variations, stop_within=stop_within, stop_metric=stop_metric),
        ticks,
        _prepare(project, plugin, output),
    )
    if plan.note:
        complain(plan.note)
    with stop_requests(at_once=False) as stop:
        so_far = SweepProgress(plan)
        _carry_out(plan.tasks, workers, scheduler, stop, so_far.take)
        runs = so_far.runs
        if caveat := so_far.caveat():
            complain(caveat)
        try:
            if output and runs:
                save_sweep(plan, runs, output, semicolons)
        finally:
            (say_json if as_json else partial(say_sweep, plan))(sweep_json(plan, runs))
    failed = [run for run in runs if run.error]
    for run in failed[:10]:
        complain(
            f"The run with seed {run.seed}{''.join(f', {name}={value:g}' for name, value in run.values.items())} "
            f"failed: {run.error}"
        )
    raise typer.Exit(stop.exit_status or int(bool(failed)))
