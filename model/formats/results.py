"""The results of expectations and sweeps as JSON, CSV and JUnit XML."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from model.experiments.expectations import ExpectationResult
from model.experiments.fight_metrics import is_fight_metric
from model.experiments.sweeps import SweepPlan, SweepRun, estimate, grouped
from model.formats.files import FileError, write_text
from model.formats.project_file import SUFFIX, refuse_to_replace_a_project
from model.schema.base import Item
from model.schema.situations import Situation
from model.situations.verdicts import Verdict

_Judged = Sequence[tuple[Situation, Verdict]]
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def sweep_json(plan: SweepPlan, runs: Sequence[SweepRun]) -> dict[str, Any]:
    summary = [
        {
            "values": some[0].values,
            "runs": len(some),
            "metrics": {name: asdict(estimate(run.metrics.get(name) for run in some)) for name in plan.metrics},
        }
        for some in grouped(runs, list(plan.parameters)).values()
    ]
    return {"scenario": plan.scenario.id, "planned": len(plan.tasks), "runs": [*map(asdict, runs)], "summary": summary}


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class _DecimalComma(float):
    """Still a number to the CSV writer, which therefore does not quote it."""

    def __repr__(self) -> str:
        return super().__repr__().replace(".", ",")


def csv_text(rows: Iterable[Sequence[object]], semicolons: bool) -> str:
    """Where decimals have a comma, Excel expects semicolons between cells."""

    def written(cell: object) -> object:
        return _DecimalComma(cell) if semicolons and isinstance(cell, float) else inert(cell)

    text = io.StringIO()
    # Quoted throughout, since a spreadsheet that splits at the other mark would find a new cell within a name.
    writer = csv.writer(text, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(written, row) for row in rows)
    # The mark tells Excel that this is UTF-8.
    return "\ufeff" + text.getvalue()


def _sweep_csv(plan: SweepPlan, runs: Sequence[SweepRun], semicolons: bool) -> str:
    """The fight's metrics come last, so that every column of the first release keeps its place."""
    last = {key: title for key, title in plan.metrics.items() if is_fight_metric(plan.scenario, key)}
    first = {key: title for key, title in plan.metrics.items() if key not in last}
    heads: list[object] = ["Scenario", "Seed", *plan.parameters, *first.values(), "Digest", "Error", *last.values()]
    rows = [heads]
    for run in runs:
        start = [plan.scenario.label(), run.seed, *run.values.values()]
        rows.append([*start, *map(run.metrics.get, first), run.digest, run.error, *map(run.metrics.get, last)])
    return csv_text(rows, semicolons)


def check_sweep_file(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json") or path.name.lower().endswith(SUFFIX):
        raise FileError(path, "Name a .csv or .json file that is not a project.")
    refuse_to_replace_a_project(path)


def save_sweep(plan: SweepPlan, runs: Sequence[SweepRun], path: Path, semicolons: bool = False) -> None:
    check_sweep_file(path)
    if path.suffix.lower() == ".csv":
        write_text(path, _sweep_csv(plan, runs, semicolons))
    else:
        write_text(path, json.dumps(sweep_json(plan, runs), indent=2) + "\n")


def results_json(results: Sequence[ExpectationResult], judged: _Judged = ()) -> dict[str, Any]:
    """A situation that cannot be scored has failed."""
    listed: list[dict[str, Any]] = [
        {
            "kind": "expectation",
            "scenario": each.scenario.id,
            "id": each.expectation.id,
            "name": each.expectation.label(),
            "passed": each.passed,
            "seeds": each.expectation.seeds,
            "seeds_passed": each.seeds_passed,
            "seed": each.failure.seed if each.failure else None,
            "tick": each.failure.tick if each.failure else None,
            "message": each.message,
        }
        for each in results
    ]
    listed += [
        {
            "kind": "situation",
            "scenario": None,
            "id": situation.id,
            "name": situation.label(),
            "passed": verdict.holds is True,
            "seeds": 1,
            "seeds_passed": int(verdict.holds is True),
            "seed": None,
            "tick": None,
            "margin": None if verdict.holds is None else verdict.margin,
            "message": "" if verdict.holds else verdict.reason,
        }
        for situation, verdict in judged
    ]
    verdicts = [each["passed"] for each in listed]
    return {"passed": verdicts.count(True), "failed": verdicts.count(False), "results": listed}


def _unique_name(item: Item, taken: set[str]) -> str:
    """Build servers show only one of the cases that share a name. The first keeps its own, and so its history."""
    name = _NOT_IN_XML.sub("\ufffd", item.label())
    while name in taken:
        name = f"{name} ({item.id})"
    taken.add(name)
    return name


def save_junit(title: str, results: Sequence[ExpectationResult], path: Path, judged: _Judged = ()) -> None:
    def element(parent: ElementTree.Element | None, tag: str, **attributes: object) -> ElementTree.Element:
        plain = {name: _NOT_IN_XML.sub("\ufffd", str(value)) for name, value in attributes.items()}
        return ElementTree.Element(tag, plain) if parent is None else ElementTree.SubElement(parent, tag, plain)

    def counts(some: Sequence[ExpectationResult], situations: _Judged = ()) -> dict[str, int]:
        verdicts = [*(each.passed for each in some), *(verdict.holds is True for _situation, verdict in situations)]
        return {"tests": len(verdicts), "failures": verdicts.count(False), "errors": 0, "skipped": verdicts.count(None)}

    root = element(None, "testsuites", name=title, **counts(results, judged))
    suite_names: set[str] = set()
    for scenario in dict.fromkeys(each.scenario.id for each in results):
        some = [each for each in results if each.scenario.id == scenario]
        suite = element(root, "testsuite", name=_unique_name(some[0].scenario, suite_names), **counts(some))
        case_names: set[str] = set()
        for each in some:
            case = element(suite, "testcase", classname=scenario, name=_unique_name(each.expectation, case_names))
            if not each.passed:
                outcome = element(case, "skipped" if each.passed is None else "failure", message=each.message)
                outcome.text = outcome.get("message")
    if judged:
        name = _unique_name(Item(id="situations", name="Situations"), suite_names)
        suite = element(root, "testsuite", name=name, **counts((), judged))
        case_names = set()
        for situation, verdict in judged:
            case = element(suite, "testcase", classname="situations", name=_unique_name(situation, case_names))
            if not verdict.holds:
                outcome = element(case, "failure", message=verdict.reason)
                outcome.text = outcome.get("message")
    ElementTree.indent(root)
    write_text(path, '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n")
