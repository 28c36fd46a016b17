"""Reading and writing NAME.recipe.json, and reading kits. Each holds a project, in any format that Mindbench reads."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from model.formats import json_text
from model.formats.files import FileError, read_text, write_text
from model.formats.migrations import MigrationError, migrate, readable_formats
from model.formats.project_file import explain_invalid
from model.recipes.kit import Kit
from model.recipes.recipe import Recipe

SUFFIX = ".recipe.json"
KIT_SUFFIX = ".kit.json"
_Holder = TypeVar("_Holder", Recipe, Kit)


def load_recipe(path: Path) -> Recipe:
    return _load(path, Recipe)


def load_folder(folder: Path) -> tuple[dict[Path, Recipe], list[str]]:
    """The recipes in a folder, and what is wrong with each that cannot be read."""
    recipes = {}
    faults = []
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        try:
            recipes[path] = load_recipe(path)
        except FileError as error:
            faults.append(str(error))
    return recipes, faults


def load_kit(path: Path) -> Kit:
    return _load(path, Kit)


def _load(path: Path, kind: type[_Holder]) -> _Holder:
    text = read_text(path)
    data = json_text.parse(text, path)
    project = data.get("project") if isinstance(data, dict) else None
    if not isinstance(project, dict):
        raise FileError(path, f'This is JSON, but not a {kind.__name__.lower()}: it has no "project".', 1)
    if project.get("format") not in list(readable_formats()):
        message = 'Its project has no "format" that this Mindbench reads. If a newer one saved it, update Mindbench.'
        raise json_text.fault_at(path, text, json_text.offset_of(text, ["project", "format"]), message)
    try:
        return kind.model_validate({**data, "project": migrate(project)})
    except MigrationError as error:
        raise FileError(path, str(error)) from None
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        place = ".".join(f"{step!s:.60}" for step in fault["loc"])
        cause = "There is no such field." if fault["type"] == "extra_forbidden" else explain_invalid(fault)
        message = f"{place}: {cause}" if place else cause
        raise json_text.fault_at(path, text, json_text.offset_of(text, fault["loc"]), message) from None


def save_recipe(recipe: Recipe, path: Path) -> None:
    write_text(path, json_text.dump(recipe.model_dump(mode="json")))
