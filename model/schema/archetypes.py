"""Archetypes: how a kind of agent thinks, senses and moves."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from model.schema.base import EMPTY, FAR, LINK, Flag, Item, Map, Model, Number, field, length, seconds, share
from model.schema.constants import ties_field
from model.schema.emergencies import plan_field
from model.schema.overrides import BehaviorOverride

Dislike: TypeAlias = Annotated[Number, Field(ge=1, le=1000)]
_CHOOSING = "Choosing"
_MOVING = "Moving"
_SENSING = "Senses"
_HAS_SENSES = ("omniscient", (False,))


class Sight(Model):
    range: Number = length(10.0, "Range", "How far the agent sees.")
    field_of_view: Number = field(360.0, "Field of view", "The width of the cone it sees in.", unit="°", gt=0, le=360)
    confirm_distance: Number = length(
        1.5, "Confirm distance", "This close, it notices things on every side, and marks what is not there as missing."
    )
    far_confidence: Number = share(0.5, "Confidence at full range", "Confidence falls from 1 nearby to this.")
    position_error: Number = length(0.0, "Position error at worst", "How far off a look of no confidence may be.")
    sees_over_terrain: Flag = field(False, "Sees over terrain", "Walls and hills hide nothing, as from the air.")


class Hearing(Model):
    keenness: Number = field(1.0, "Keenness", "Multiplies the distance that noises carry.", unit="×", ge=0, le=1000)
    far_confidence: Number = share(0.3, "Confidence at the limit", "Confidence falls from 1 nearby to this.")
    position_error: Number = length(0.0, "Position error at worst", "How far off a sound of no confidence may be.")


class Selection(Model):
    threshold: Number = field(0.0, "Threshold", "Only scores above this can win.")
    momentum: Number = field(
        1.25, "Momentum", "Multiplies the score of what the agent is already doing.", unit="×", ge=0, le=1000
    )
    pick: Literal["best", "draw"] = field("best", "Pick", "Take the best score, or draw lots among those near it.")
    fraction: Number = share(
        0.2,
        "Within",
        "How far below the best a score may be and still enter the draw: 0.2 means a fifth.",
        shown_when=("pick", ("draw",)),
    )


class Archetype(Item):
    noun = "Archetype"
    parent: str | None = field(
        None,
        "Variant of",
        "It takes everything from this archetype, and follows its changes, apart from what you set here.",
        refers_to="archetypes",
        unset="None",
        since=2,
    )
    sets: tuple[str, ...] = field(
        (), "Behavior sets", "All that it can do. Earlier sets win ties.", refers_to="behavior_sets"
    )
    emergency_plan: str | None = plan_field("Each agent of this archetype runs the plan for itself.")
    think_interval: Number = seconds(
        0.0, "Thinks every", "The time between decisions; 0 for every tick.", section=_CHOOSING
    )
    selection: Selection = field(Selection(), "Selection", "How a winner is picked.", section=_CHOOSING)
    stall_behavior: str | None = field(
        None,
        "When stalled",
        "Runs, on the agent itself, when nothing else can.",
        refers_to="behaviors",
        unset="Stand still",
        section=_CHOOSING,
    )
    speed: Number = field(2.0, "Speed", "How fast it moves on open ground.", unit="m/s", ge=0, le=FAR, section=_MOVING)
    reach: Number = length(0.3, "Reach", "How close it must be to act on something, edge to edge.", section=_MOVING)
    movement_class: str | None = field(
        None,
        "Movement class",
        "Which terrain costs apply to it.",
        refers_to="movement_classes",
        unset="Ordinary",
        section=_MOVING,
    )
    shuns: Map[Dislike | None] = field(
        EMPTY,
        "Shuns",
        "Terrain that it could cross but would rather not, such as fire. With a number, it counts each metre there as "
        "that many, and crosses if the way round is longer still.",
        keyed_by="terrain_types",
        unset="Never enters",
        starts_unset=True,
        section=_MOVING,
        since=2,
    )
    keeps_apart: Flag = field(
        True, "Keeps apart", "It steps aside for other agents of its movement class.", section=_MOVING
    )
    omniscient: Flag = field(
        False, "Omniscient", "It knows the whole truth and needs no senses or memory.", section=_SENSING
    )
    sight: Sight | None = field(Sight(), "Sight", "Whether it can see.", section=_SENSING, shown_when=_HAS_SENSES)
    hearing: Hearing | None = field(
        Hearing(), "Hearing", "Whether it can hear.", section=_SENSING, shown_when=_HAS_SENSES
    )
    overridden: tuple[str, ...] = field(
        (), "Overridden", "The settings that it does not inherit, such as speed or sight.range.", editor=LINK, since=2
    )
    added_sets: tuple[str, ...] = field(
        (), "Added sets", "Sets that it has after its parent's.", refers_to="behavior_sets", editor=LINK, since=2
    )
    removed_sets: tuple[str, ...] = field(
        (), "Removed sets", "Sets of its parent that it lacks.", refers_to="behavior_sets", editor=LINK, since=2
    )
    overrides: tuple[BehaviorOverride, ...] = field(
        (), "Overrides", "Its own weights, ranks, cooldowns, ranges and curves for behaviors.", editor=LINK, since=2
    )
    ties: Map[str] = ties_field()
