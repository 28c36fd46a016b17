"""Opening and saving NAME.mindbench.json."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from model.errors import suggestion
from model.formats import json_text
from model.formats.config import CONFIG_KIND
from model.formats.files import FileError, check_length, is_there, read_text, write_text
from model.formats.level_paths import with_full_paths, with_paths_from
from model.formats.migrations import MigrationError, migrate, readable_formats
from model.schema.base import Model
from model.schema.project import COLLECTIONS, FORMAT, Project
from model.schema.reuse.filing import leave_out_mirrors, with_mirrors
from model.schema.specs import specs_of

SUFFIX = ".mindbench.json"
SCHEMA_KEY = "$schema"
_PROSE = frozenset({"name", "notes", "payload", "text", "message", "failure_message"})
_CURVATURE = re.compile(r"<(\w+:)?Project[\s>]")
_TRIAL_LENGTHS = (2_000, 30_000)
"""Each is above every limit on the length of a list, so that cutting one short hides no such fault."""
_EXPECTED = {
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "tuple_type": "a list",
    "dict_type": "an object",
    "mapping_type": "an object",
    "model_type": "an object",
    "model_attributes_type": "an object",
}


def load(path: Path) -> Project:
    return with_full_paths(loads(read_text(path), path), path)


def loads(text: str, path: Path | str = "The project") -> Project:
    if text.lstrip().startswith("<") and not text.lstrip().startswith("<<<"):
        raise FileError(path, "This is XML, not a Mindbench project. If it comes from Curvature, import it.", 1)
    data = json_text.parse(text, path)
    if isinstance(data, dict) and "format" not in data and data.keys() & COLLECTIONS:
        for key in data.keys() - Project.model_fields.keys():
            if hint := suggestion(key, ["format"]):
                offset = json_text.offset_of(text, [key])
                raise json_text.fault_at(path, text, offset, f"{key}: There is no such field.{hint}")
    if not isinstance(data, dict) or "format" not in data:
        raise FileError(path, 'This is JSON, but not a Mindbench project: it has no "format".', 1)
    if data.get("kind") == CONFIG_KIND:
        raise FileError(
            path, f"This is an exported game config. Open the {SUFFIX} project that it was exported from.", 1
        )
    _check_format(data["format"], text, path)
    try:
        data = migrate(data)
    except MigrationError as error:
        raise json_text.fault_at(path, text, json_text.offset_of(text, ["format"]), str(error)) from None
    address = data.pop(SCHEMA_KEY, None)
    if not isinstance(address, str | None):
        offset = json_text.offset_of(text, [SCHEMA_KEY])
        raise json_text.fault_at(path, text, offset, f"{SCHEMA_KEY}: This must be text in quotes.")
    _compose_references(data)
    try:
        return with_mirrors(_validated({"schema_address": address, **data}), data)
    except ValidationError as error:
        where, message = _first_fault(error, data)
        place = ".".join(f"{step!s:.60}" for step in where)
        raise json_text.fault_at(path, text, json_text.offset_of(text, where), f"{place}: {message}") from None


def _check_format(version: Any, text: str, path: Path | str) -> None:
    is_number = type(version) in (int, float)
    if is_number and version in readable_formats():
        return
    if is_number and version > FORMAT:
        message = (
            f"It was saved by a newer Mindbench, in format {version}; this one reads format {FORMAT}. Update Mindbench."
        )
    else:
        formats = " or ".join(map(str, readable_formats()))
        message = f"{version!r:.40} is not a format. This Mindbench reads format {formats}, written as a number."
    raise json_text.fault_at(path, text, json_text.offset_of(text, ["format"]), message)


def _validated(data: dict[str, Any]) -> Project:
    """Pydantic gathers every fault, which takes seconds for a flood of them. So long lists are tried in part."""
    for most in _TRIAL_LENGTHS:
        if (start := _abridged(data, most)) == data:
            break
        Project.model_validate({**start, "format": FORMAT})
    return Project.model_validate({**data, "format": FORMAT})


def _abridged(value: Any, most: int) -> Any:
    if isinstance(value, dict):
        return {key: _abridged(member, most) for key, member in islice(value.items(), most)}
    return [_abridged(member, most) for member in value[:most]] if isinstance(value, list) else value


def _compose_references(data: dict[str, Any]) -> None:
    """Ids and formulas are read in composed form, so what refers to them must be too. Prose stays as it was typed."""
    pending: list[tuple[Any, bool]] = [(data, False)]
    while pending:
        holder, is_map = pending.pop()
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if isinstance(value, dict | list):
                pending.append((value, key in ("values", "arguments")))
            elif isinstance(value, str) and (is_map or key not in _PROSE):
                holder[key] = json_text.composed(value)


def dumps(project: Project) -> str:
    head = {} if project.schema_address is None else {SCHEMA_KEY: project.schema_address}
    data = project.model_dump(mode="json")
    leave_out_mirrors(project, data)
    return json_text.dump(head | data)


def save(project: Project, path: Path) -> None:
    """Never replaces a file with one that is too large to open again."""
    text = dumps(with_paths_from(project, path))
    json_text.check_size(text, path)
    check_length(text.encode("utf-8"), path)
    write_text(path, text)


def refuse_to_replace_a_project(path: Path) -> None:
    """For writing anything else. A project that is damaged, as in mid-merge, is known by its name."""
    if not (is_there(path) and path.is_file()):
        return
    text = ""
    try:
        text = read_text(path)
        data = json_text.parse(text, path)
        is_project = isinstance(data, dict) and "format" in data and data.get("kind") != CONFIG_KIND
    except FileError:
        is_project = path.name.lower().endswith(SUFFIX)
    if is_project:
        raise FileError(path, "This file is a project, and would be replaced. Choose another name.")
    if text.lstrip().startswith("<") and _CURVATURE.search(text, 0, 2000):
        raise FileError(path, "This file is a Curvature project, and would be replaced. Choose another name.")


def explain_invalid(fault: Mapping[str, Any]) -> str:
    """One of pydantic's errors as a sentence."""
    kind = fault["type"]
    context = fault.get("ctx", {})
    if kind in _EXPECTED:
        return f"This must be {_EXPECTED[kind]}."
    if kind == "too_long":
        return f"This list may have at most {context['max_length']:,} items. Reduce it."
    if kind == "union_tag_invalid":
        choices = [tag.strip("' ") for tag in context["expected_tags"].split(",")]
        return (
            "There is no kind "
            f"'{context['tag']}'.{suggestion(context['tag'], choices) or ' The kinds are ' + ', '.join(choices) + '.'}"
        )
    if kind == "union_tag_not_found":
        return 'It needs a "kind".'
    message: str = (
        fault["msg"]
        .removeprefix("Value error, ")
        .replace("Input should", "This must")
        .replace("Tuple should", "The list must")
    )
    return f"{message[0].upper()}{message[1:].replace(' after validation', '')}."


def _first_fault(error: ValidationError, data: Any) -> tuple[list[str | int], str]:
    # A misspelt key also leaves one missing, and the misspelling is the cause.
    fault = min(error.errors(include_url=False), key=lambda found: found["type"] != "extra_forbidden")
    where: list[str | int] = []
    holder = data
    classes = tuple[type[Model], ...]((Project,))
    parent_classes = classes
    for step in fault["loc"]:
        if isinstance(holder, dict) and holder.get("kind") == step and len(classes) > 1:
            classes = tuple(option for option in classes if option.model_fields["kind"].default == step)
        elif (isinstance(holder, dict) and step in holder) or (
            isinstance(holder, list) and isinstance(step, int) and step < len(holder)
        ):
            where.append(step)
            holder = cast(Any, holder)[step]
            parent_classes = classes
            spec = specs_of(classes[0]).get(step) if classes and isinstance(step, str) else None
            classes = (spec.element or spec).classes if spec else classes
        elif fault["type"] == "missing":
            return where, "A point is a list of two numbers." if isinstance(step, int) else f"It needs '{step}'."
        else:
            return where, "This must be a number, text, true, false, a point or null."
    if fault["type"] == "extra_forbidden":
        names = [SCHEMA_KEY if name == "schema_address" else name for name in parent_classes[0].model_fields]
        return where, f"There is no such field.{suggestion(str(where[-1]), names)}"
    if fault["type"] == "union_tag_not_found" and isinstance(holder, dict):
        for key in holder:
            if hint := suggestion(key, ["kind"]):
                return [*where, key], f"There is no such field.{hint}"
    return where, explain_invalid(fault)
