"""Written by Mindbench's export, which replaces this file. Do not edit it."""

from collections.abc import Sequence
from typing import Final, TypedDict


class Behaviors:
    PATROL: Final = "patrol"
    """Patrol"""
    INVESTIGATE: Final = "investigate"
    """Investigate"""
    SEARCH: Final = "search"
    """Search"""
    CHASE: Final = "chase"
    """Chase"""
    CALL_FOR_HELP: Final = "call_for_help"
    """Call for help"""
    GO_FOR_THE_JEWEL: Final = "go_for_the_jewel"
    """Go for the jewel
    It stands in for the player in the workbench."""


class Properties:
    SEEN: Final = "seen"
    POSITION: Final = "position"
    HEADING: Final = "heading"
    RADIUS: Final = "radius"
    TYPE: Final = "type"
    FACTION: Final = "faction"
    RESERVED_BY: Final = "reserved_by"
    CONTAINER: Final = "container"
    AMOUNT: Final = "amount"
    CLOSED: Final = "closed"
    HOME: Final = "home"
    STATIONED: Final = "stationed"
    MISSING: Final = "missing"
    GONE: Final = "gone"
    PATROL_ROUTE: Final = "patrol_route"
    """Patrol route"""
    CAUGHT: Final = "caught"
    """Caught
    The game ends when this holds for the thief."""


class Keys:
    pass


class HostFunctions:
    pass


class Archetypes:
    GUARD: Final = "guard"
    """Guard"""
    THIEF: Final = "thief"
    """Thief"""


class Types:
    GUARD: Final = "guard"
    """Guard"""
    THIEF: Final = "thief"
    """Thief"""
    JEWEL: Final = "jewel"
    """Jewel"""
    NOISE: Final = "noise"
    """Noise"""
    FLARE: Final = "flare"
    """Flare"""


class Factions:
    GUARDS: Final = "guards"
    """Guards"""
    THIEVES: Final = "thieves"
    """Thieves"""


class TerrainTypes:
    WALL: Final = "wall"
    """Wall"""
    GLASS: Final = "glass"
    """Glass"""


class KnowledgeTypes:
    CONTACTS: Final = "contacts"
    """Contacts"""
    TERRAIN: Final = "terrain"
    """Terrain"""


class Requests:
    pass


Values = TypedDict(  # noqa: UP013
    "Values",
    {
        "seen": bool | None,
        "position": Sequence[float] | None,
        "heading": float | None,
        "radius": float | None,
        "faction": str | None,
        "reserved_by": str | None,
        "container": str | None,
        "amount": float | None,
        "closed": bool | None,
        "home": Sequence[float] | None,
        "stationed": bool | None,
        "missing": bool | None,
        "gone": bool | None,
        "patrol_route": str | None,
        "caught": bool | None,
    },
    total=False,
)
"""For `add` and `set`, which take properties as keywords: `**Values(position=(1, 2))`."""
