"""The JSON Schemas of a project and of an exported config."""

import copy
from typing import Any

from model.formats.config import CONFIG_FORMATS, CONFIG_KIND, LEFT_OUT
from model.formats.config_needs import QUERIES
from model.schema.base import HINT_KEY, LINK
from model.schema.project import Project

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def _list_of(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _record(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


_FORMULA = {"$ref": "#/$defs/Formula"}
_IDS = _list_of({"type": "string"})
_FLAG = {"type": "boolean"}
_PHASE = {"type": ["string", "null"]}
_TEXT_PARTS = {**_list_of({"anyOf": [{"type": "string"}, _FORMULA]}), HINT_KEY: {"since": 2}}
_LINEUP = _record(solos=_IDS, tandems=_IDS, tandem_stages=_list_of({"type": "integer"}), managed=_IDS, goals=_IDS)
_DERIVED: dict[str, dict[str, Any]] = {
    "Consideration": {"formula": _FORMULA, "fallback": {"type": ["number", "null"]}, "reads_target": _FLAG},
    "Archetype": {
        "behaviors": _IDS,
        "lineups": _list_of(_record(own_phase=_PHASE, faction_phase=_PHASE, update=_LINEUP, fixed=_LINEUP)),
    },
    "Behavior": {"cheapest_first": _IDS},
    "Lock": {"keys": _IDS},
    "PointsCurve": {"slopes": _list_of({"type": "number"})},
    "Condition": {"needs_mover": _FLAG},
    "EntityType": {"lineage": _IDS},
    "Say": {"text_parts": _TEXT_PARTS},
    "Chat": {"text_parts": _TEXT_PARTS},
}
"""What a config has and a project has not."""


def project_schema() -> dict[str, Any]:
    schema = Project.model_json_schema()
    schema["properties"]["$schema"] = {"type": "string", "description": "Where a text editor finds this schema."}
    return {"$schema": _DRAFT, **schema, "title": "Mindbench project", "required": ["format"]}


def config_schema() -> dict[str, Any]:
    """Derived from the project's schema by the same rules that derive a config from a project."""
    schema = project_schema()
    del schema["properties"]["$schema"]
    formula = _FORMULA
    definitions = schema["$defs"]
    _resolve_reuse(definitions)
    for name, derived in _DERIVED.items():
        definitions[name]["properties"] |= copy.deepcopy(derived)
    for definition in definitions.values():
        if "chance" in definition["properties"]:
            definition["properties"]["luck"] = {**formula, HINT_KEY: {"since": 2}}
    schema["properties"] |= {
        "kind": {"const": CONFIG_KIND},
        "format": {"enum": [*CONFIG_FORMATS]},
        "game_supplies": _record(properties=_IDS, host_functions=_IDS, queries=_list_of({"enum": [*QUERIES]})),
        "default_values": {"type": "object"},
    }
    for definition in (schema, *definitions.values()):
        fields = {name: field for name, field in definition["properties"].items() if name not in LEFT_OUT}
        definition["required"] = []
        for name, field in fields.items():
            field.pop("default", None)
            hint = field.pop(HINT_KEY, {})
            if hint.get("formula"):
                fields[name] = {"description": field["description"], "anyOf": [formula, {"type": "null"}]}
            if "since" not in hint:
                definition["required"].append(name)
        definition["properties"] = fields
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


def _resolve_reuse(definitions: dict[str, Any]) -> None:
    """A config has no links, and an override in it has all its behavior's numbers."""
    for definition in definitions.values():
        fields = definition["properties"].items()
        definition["properties"] = {name: each for name, each in fields if each.get(HINT_KEY, {}).get("editor") != LINK}
    number = {"type": "number"}
    curve = {"oneOf": definitions["Consideration"]["properties"]["curve"]["oneOf"]}
    considerations = _list_of(_record(id={"type": "string"}, low=number, high=number, curve=curve))
    override = _record(
        id={"type": "string"}, weight=number, rank=number, cooldown=number, considerations=considerations
    )
    archetype = definitions["Archetype"]["properties"]
    del archetype["parent"]
    archetype["overrides"] = {**_list_of(override), HINT_KEY: {"since": 2}}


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
