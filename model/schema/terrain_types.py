"""Terrain types, and the movement classes that they cost differently for."""

from typing import Annotated, TypeAlias

from pydantic import Field

from model.schema.base import EMPTY, Color, Item, Map, Number, field, share

Cost: TypeAlias = Annotated[Number, Field(ge=0.01, le=1000)]


class MovementClass(Item):
    noun = "Movement class"
    unknown_cost: Cost = field(
        1.0, "Unknown tile costs", "What it assumes when planning; open ground costs 1.", unit="×"
    )
    climb_cost: Number = field(0.0, "Climb costs", "Added for each level of height that it goes up.", ge=0, le=1000)


class TerrainType(Item):
    noun = "Terrain type"
    color: Color = field("#667085", "Colour", "Its colour on the map.", editor="color")
    opacity: Number = share(
        0.0, "Opacity", "How much each tile hides what lies behind it; 1 blocks sight. Glass is impassable and has 0."
    )
    muffling: Number = share(
        0.0, "Muffles sound", "How much each tile takes off the distance that a noise carries; 1 blocks it.", since=2
    )
    cost: Cost | None = field(
        1.0, "Cost", "How many times slower than open ground it is.", unit="×", unset="Impassable"
    )
    costs: Map[Cost | None] = field(
        EMPTY,
        "Cost by class",
        "Costs for particular movement classes.",
        keyed_by="movement_classes",
        unset="Impassable",
    )
    mistaken_for: str | None = field(
        None, "Mistaken for", "What it may look like from afar.", refers_to="terrain_types", unset="Nothing"
    )
    wrong_guess: Number = share(0.0, "Wrong guess at worst", "The chance of that mistake in a look of no confidence.")
    height_error: Number = field(0.0, "Height error at worst", "How many levels off such a look may be.", ge=0, le=9)


WALL = TerrainType(id="wall", name="Wall", opacity=1, cost=None)
"""It is added to a project that lacks it, when walls are first painted or imported."""
