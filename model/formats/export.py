"""The config that a game runs: every default written out, formulas as trees, and nothing of scenarios or the editor."""

from collections.abc import Mapping
from pathlib import Path as FilePath
from typing import Any

from model.decision.formulas import bound_node
from model.decision.ordering import behaviors_of
from model.formats import json_text
from model.formats.files import FileError, decode, read_bytes, write_text
from model.formula.tree import Node
from model.schema.archetypes import Archetype
from model.schema.base import HINT_KEY, Model, Path
from model.schema.behaviors import Consideration
from model.schema.checks import require_no_errors
from model.schema.project import BUILT_IN, Project
from model.schema.specs import specs_of

CONFIG_KIND = "mindbench-config"
CONFIG_FORMAT = 1
_LEFT_OUT = ("notes", "scenarios", "inputs", "arguments", "entity_limit", "drawn_at")
_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def build_config(project: Project) -> dict[str, Any]:
    """Raises ProjectHasErrors for a project that cannot run."""
    require_no_errors(project)
    project = project.model_copy(update={collection: project.items(collection) for collection in BUILT_IN})
    return {"kind": CONFIG_KIND, **_exported(project, (), project), "format": CONFIG_FORMAT}


def export(project: Project, path: FilePath) -> None:
    config = build_config(project)
    if _holds_a_project(path):
        raise FileError(path, "This file is a project, and the config would replace it. Choose another name.")
    write_text(path, json_text.dump(config))


def _holds_a_project(path: FilePath) -> bool:
    try:
        data = json_text.parse(decode(read_bytes(path), path), path) if path.is_file() else None
    except (FileError, OSError):
        return False
    return isinstance(data, dict) and "format" in data and data.get("kind") != CONFIG_KIND


def _tree(node: Node | None) -> dict[str, Any] | None:
    if node is None:
        return None
    value = bool(node.value) if node.op == "constant" and node.type == "boolean" else node.value
    has_value = node.op == "constant" or value is not None
    return {
        "op": node.op,
        "type": node.type,
        **({"value": value} if has_value else {}),
        **({"args": [*map(_tree, node.args)]} if node.args else {}),
    }


def _exported(project: Project, path: Path, value: Any) -> Any:
    if isinstance(value, tuple):
        return [_exported(project, (*path, place), member) for place, member in enumerate(value)]
    if isinstance(value, Mapping):
        return {key: _exported(project, (*path, key), member) for key, member in value.items()}
    if not isinstance(value, Model):
        return value
    specs, fields = specs_of(type(value)), dict[str, Any]()
    for name in type(value).model_fields:
        if name in specs and specs[name].hint.formula:
            fields[name] = _tree(bound_node(project, path, name, path, {}))
        elif name not in _LEFT_OUT:
            fields[name] = _exported(project, (*path, name), getattr(value, name))
    if isinstance(value, Consideration):
        place = [item.id for item in project.inputs].index(value.input)
        fields["formula"] = _tree(bound_node(project, ("inputs", place), "formula", path, value.arguments))
        fields["fallback"] = project.inputs[place].fallback
    if isinstance(value, Archetype):
        fields["behaviors"] = behaviors_of(project, value)
    return fields


def project_schema() -> dict[str, Any]:
    schema = Project.model_json_schema()
    return {"$schema": _DRAFT, **schema, "title": "Mindbench project", "required": ["format"]}


def config_schema() -> dict[str, Any]:
    """Derived from the project's schema by the same rules that derive a config from a project."""
    schema, formula = project_schema(), {"$ref": "#/$defs/Formula"}
    definitions = schema["$defs"]
    definitions["Consideration"]["properties"] |= {"formula": formula, "fallback": {"type": ["number", "null"]}}
    definitions["Archetype"]["properties"]["behaviors"] = {"type": "array", "items": {"type": "string"}}
    schema["properties"] |= {"kind": {"const": CONFIG_KIND}, "format": {"const": CONFIG_FORMAT}}
    for definition in (schema, *definitions.values()):
        fields = {name: field for name, field in definition["properties"].items() if name not in _LEFT_OUT}
        for name, field in fields.items():
            field.pop("default", None)
            if field.pop(HINT_KEY, {}).get("formula"):
                fields[name] = {"description": field["description"], "anyOf": [formula, {"type": "null"}]}
        definition["properties"], definition["required"] = fields, list(fields)
    definitions["Formula"] = {
        "type": "object",
        "properties": {
            "op": {"type": "string"},
            "type": {"type": "string"},
            "value": {"type": ["number", "string", "boolean", "null"]},
            "args": {"type": "array", "items": formula},
        },
        "required": ["op", "type"],
        "additionalProperties": False,
    }
    return {**schema, "title": "Mindbench game config", "$defs": _reachable(schema)}


def _reachable(schema: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    pending: list[Any] = [schema["properties"]]
    while pending:
        part = pending.pop()
        if isinstance(part, dict):
            name = part["$ref"].rpartition("/")[2] if "$ref" in part else None
            if name and name not in found:
                found[name] = schema["$defs"][name]
                pending.append(found[name])
            pending += part.values()
        elif isinstance(part, list):
            pending += part
    return dict(sorted(found.items()))
