"""The import-level command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.options import JsonOption, refuse_to_overwrite
from app.terminal import complain, say, say_json
from model.errors import MindbenchError, suggestion
from model.formats.files import check_writable, keep_backup, make_folder_for

if TYPE_CHECKING:
    from model.formats.levels.importer import ImportPlan, ImportResult
    from model.formats.levels.level import Level
    from model.schema.project import Project

_OPEN_GROUND = "open"


def import_level(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From Tiled or LDtk, or a picture.", readable=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PROJECT", help="The project to write.", readable=False)
    ],
    into: Annotated[
        str | None, typer.Option(metavar="PROJECT", help="The project to add to. The default is a new one.")
    ] = None,
    level: Annotated[str | None, typer.Option(metavar="NAME", help="Which level of an LDtk project.")] = None,
    scenario: Annotated[
        str | None, typer.Option(help="The one to update. The default is the one that came from this level, if any.")
    ] = None,
    terrain: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE=TYPE",
            help="Such as layer:Walls=wall, property:collides=wall or value:1=wall. Repeat it for more. "
            "The default is what the scenario remembers, or guesses.",
        ),
    ] = None,
    tile_size: Annotated[
        float | None, typer.Option(metavar="METRES", help="The side of a tile. The default is as before, or 1.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a scenario from a level, or update the one that came from it."""
    from model.formats.levels import importer
    from model.formats.project_file import save
    from model.schema.paths import changed
    from model.schema.project import Project
    from projects import open_project

    project, source = open_project(into) if into else (Project(), None)
    plan = _plan(project, file, level, scenario)
    if terrain:
        plan = replace(plan, link=changed(plan.link, terrain=_mapping(project, plan.level, terrain)))
    if tile_size is not None:
        plan = replace(plan, tile_size=tile_size)
    result = importer.import_level(project, plan)
    imported = result.project if into else changed(result.project, name=result.scenario.name)
    for read in plan.level.files_read:
        refuse_to_overwrite(read, output)
    make_folder_for(output)
    check_writable(output)
    backup = None
    if output.is_file() and output.stat().st_size and not (source and output.samefile(source)):
        backup = keep_backup(output)
        complain(f"The file that was at {output} is kept as {backup}.")
    save(imported, output)
    others = [name for name in plan.level.siblings if name != plan.level.name and not (level or scenario)]
    _report(result, others, output, backup, as_json)


def _plan(project: "Project", file: Path, name: str | None, scenario_name: str | None) -> "ImportPlan":
    from model.formats.levels.importer import first_plan, scenario_for, scenarios_from
    from model.formats.levels.reading import read_level

    scenario = project.scenario(scenario_name) if scenario_name else None
    remembering = scenario or next(iter(scenarios_from(project, file)), None)
    link = remembering.level if remembering else None
    if name is None and link and Path(link.file).suffix.lower() == file.suffix.lower():
        level = read_level(file, link.level, link.last_import.level_key)
    else:
        level = read_level(file, name or "")
    return first_plan(project, level, scenario or scenario_for(project, level))


def _mapping(project: "Project", level: "Level", rules: list[str]) -> dict[str, str | None]:
    from model.formats.levels.importer import sources_called

    mapping: dict[str, str | None] = {}
    for rule in rules:
        source, _, wanted = rule.rpartition("=")
        if ":" not in source or not wanted.strip():
            raise MindbenchError(
                f"--terrain {rule}: Write SOURCE=TYPE, such as layer:Walls=wall, property:collides=wall or "
                "value:walls=wall."
            )
        mapping |= dict.fromkeys(sources_called(level, source), _terrain_type(project, wanted.strip()))
    return mapping


def _terrain_type(project: "Project", wanted: str) -> str | None:
    from model.formats.levels.guesses import READY_TERRAIN
    from model.schema.project import find

    types = (*project.terrain_types, *READY_TERRAIN)
    namesakes = (item for item in types if wanted.casefold() in (item.id.casefold(), item.name.casefold()))
    if found := find(types, wanted) or next(namesakes, None):
        return found.id
    if wanted.casefold() == _OPEN_GROUND:
        return None
    ids = [*dict.fromkeys(item.id for item in types), _OPEN_GROUND]
    raise MindbenchError(
        f"There is no terrain type '{wanted}'.{suggestion(wanted, ids)} There are: {', '.join(ids)}. "
        "For another, add it to a project, and name that with --into."
    )


def _report(result: "ImportResult", other_levels: list[str], output: Path, backup: Path | None, as_json: bool) -> None:
    from model.formats.levels.level import Remark

    report = list(result.report)
    if other_levels:
        report.append(Remark("left_out", "Other levels", f"Choose one with --level: {', '.join(other_levels)}."))
    scenario = result.scenario
    width = len(result.terrain.rows[0])
    height = len(result.terrain.rows)
    if as_json:
        say_json(
            {
                "output": str(output),
                "scenario": scenario.id,
                "width": width,
                "height": height,
                "tiles": result.tile_counts,
                "entities": len(scenario.entities),
                "routes": len(scenario.routes),
                "report": [vars(remark) for remark in report],
                "backup": backup and str(backup),
            }
        )
        return
    for remark in report:
        say(f"{remark.severity.replace('_', ' ')}: {remark.place}: {remark.message}")
    say(f"Wrote {output}, with the scenario '{scenario.id}': {result.summary}.")
