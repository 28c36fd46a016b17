"""The bundled recipes and kits."""

from functools import cache
from pathlib import Path

from model.errors import MindbenchError, suggestion
from model.formats.recipe_file import KIT_SUFFIX, SUFFIX, load_kit, load_recipe
from model.recipes.kit import Kit, served
from model.recipes.recipe import Recipe
from model.schema.project import Project

BLANK_KIT = "blank"
KITS = (BLANK_KIT, "shooter", "stealth", "needs", "strategy")
_FOLDER = Path(__file__).parent


@cache
def bundled_recipes() -> dict[str, Recipe]:
    """By the name of each one's file."""
    files = sorted((_FOLDER / "recipes").glob(f"*{SUFFIX}"))
    return {file.name.removesuffix(SUFFIX): load_recipe(file) for file in files}


@cache
def kit(name: str) -> Kit:
    if name not in KITS:
        advice = suggestion(name, KITS) or f" There are: {', '.join(KITS)}."
        raise MindbenchError(f"There is no kit '{name}'.{advice}")
    return load_kit(_FOLDER / "kits" / f"{name}{KIT_SUFFIX}")


@cache
def project_from_kit(name: str) -> Project:
    chosen = kit(name)
    return served(chosen.project, chosen.recipes, bundled_recipes())
