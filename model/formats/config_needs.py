"""What a finished config depends on: the items that some archetypes need, and what the game must supply."""

from collections.abc import Iterator
from typing import Any

from model.formula import tree as t
from model.schema.moments import MAP_QUESTIONS
from model.schema.properties import BUILT_IN_FIELDS

QUERIES = (*MAP_QUESTIONS, "candidate_places")
_REFERENCES = {
    **{"archetype": "archetypes", "sets": "behavior_sets", "emergency_plan": "emergency_plans"},
    **dict.fromkeys(("behaviors", "children", "stall_behavior"), "behaviors"),
    **{name: name for name in ("detectors", "handlers")},
}
"""The fields by which one item needs another, of the collections that a config for some archetypes cuts down."""

Json = dict[str, Any]


def objects_in(value: Any) -> Iterator[Json]:
    """Every object within a part of a config, but for the maps whose keys a designer chose."""
    if isinstance(value, dict):
        yield value
        value = [member for name, member in value.items() if name not in ("values", "cost", "costs", "stances")]
    if isinstance(value, list):
        for member in value:
            yield from objects_in(member)


def _needs(part: Any) -> Iterator[tuple[str, str]]:
    for record in objects_in(part):
        if record.get("op") == "host":
            yield "host_functions", record["value"]
        if (record.get("op"), record.get("type")) == ("constant", t.BEHAVIOR):
            yield "behaviors", record["value"]
        for name in _REFERENCES.keys() & record.keys():
            ids = record[name] if isinstance(record[name], list) else [record[name]]
            yield from ((_REFERENCES[name], each) for each in ids if each is not None)


def _lists(config: Json) -> dict[str, list[Json]]:
    return {name: value for name, value in config.items() if isinstance(value, list)}


def limited_to(config: Json, archetypes: list[str]) -> Json:
    """Some archetypes with all that they need, which includes the archetypes that they spawn."""
    items = {name: {item["id"]: item for item in config[name]} for name in (*_REFERENCES.values(), "host_functions")}
    common = [value for name, value in _lists(config).items() if name not in items]
    pending = [*(("archetypes", each) for each in archetypes), *_needs(common)]
    kept = set[tuple[str, str]]()
    while pending:
        collection, item_id = pending.pop()
        if (collection, item_id) not in kept and item_id in items[collection]:
            kept.add((collection, item_id))
            pending += _needs(items[collection][item_id])
    return config | {name: [item for item in config[name] if (name, item["id"]) in kept] for name in items}


def game_supplies(config: Json) -> Json:
    records = list(objects_in([*_lists(config).values()]))
    ops = {record.get("op") for record in records}
    if ops & {"can_move", "could_move", "can_move_at", "could_move_at"} or any(
        record.get("kind") == "move_thing" or (record.get("kind"), record.get("way")) == ("move", "actor")
        for record in records
    ):
        ops |= {"line_of_sight", "can_stand"}
    if any("places" in behavior for behavior in config["behaviors"]):
        ops.add("candidate_places")
    read = {record["value"] for record in records if record.get("op") in ("field", "age", "confidence", "cost")}
    read |= {stock for kind in config["types"] for stock in kind["cost"] if "can_afford" in ops}
    if "flank_angle" in ops:
        read |= {"position", "heading"}
    if any("reserve" in behavior.get("places", ()) for behavior in config["behaviors"]):
        read.add("faction")
    fields = [*BUILT_IN_FIELDS, *(item["id"] for item in config["properties"])]
    return {
        "properties": [name for name in fields if name in read and name not in ("seen", "missing", "gone")],
        "host_functions": [item["id"] for item in config["host_functions"]],
        "queries": [query for query in QUERIES if query in ops],
    }
