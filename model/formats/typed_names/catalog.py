"""The ids that a game's code may name, in groups, with what the designer wrote about each."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from model.formats.config_needs import Json
from model.schema.base import Item
from model.schema.hosts import HostFunction
from model.schema.project import Project
from model.schema.properties import BUILT_IN_FIELDS

NOTICE = "Written by Mindbench's export, which replaces this file. Do not edit it."
_COLLECTIONS = {
    "behaviors": "Behaviors",
    "properties": "Properties",
    "keys": "Keys",
    "host_functions": "HostFunctions",
    "archetypes": "Archetypes",
    "types": "Types",
    "factions": "Factions",
    "terrain_types": "TerrainTypes",
    "knowledge_types": "KnowledgeTypes",
    "requests": "Requests",
}
_COMMENT_WIDTH = 100


@dataclass(frozen=True)
class Catalog:
    """What one config names.

    groups: for each class to write, its ids, each with the lines of its comment.
    options: for each enumeration property, its options.
    fields: the kind of value that each built-in field and property holds.
    """

    groups: Mapping[str, Mapping[str, list[str]]]
    options: Mapping[str, list[str]]
    fields: Mapping[str, str]


def catalog_of(project: Project, config: Json) -> Catalog:
    """Only what the config holds, which may be less than the project does."""
    groups = {}
    for collection, title in _COLLECTIONS.items():
        items = {item.id: item for item in project.items(collection)}
        groups[title] = {each["id"]: _comment(items[each["id"]]) for each in config[collection]}
    groups["Properties"] = {name: [] for name in BUILT_IN_FIELDS} | groups["Properties"]
    properties = config["properties"]
    return Catalog(
        groups=groups,
        options={each["id"]: each["options"] for each in properties if each["kind"] == "enumeration"},
        fields={**BUILT_IN_FIELDS, **{each["id"]: each["kind"] for each in properties}},
    )


def _comment(item: Item) -> list[str]:
    """Lines of printable characters. C# ends a comment at U+2028 too, and a direction mark can disguise code."""
    paragraphs = [item.name, item.notes]
    if isinstance(item, HostFunction):
        parameters = ", ".join(parameter.label() for parameter in item.parameters)
        paragraphs.append(f"It takes {parameters or 'nothing'}, and gives a {item.gives}.")
    lines = []
    for line in "\n".join(paragraphs).splitlines():
        printable = "".join(each if each.isprintable() else " " for each in line)
        lines += textwrap.wrap(printable.strip(), _COMMENT_WIDTH)
    return lines
