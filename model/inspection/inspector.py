"""The values of the selected entity."""

from model.arrays import NONE
from model.inspection.bars import bars_of, is_own, share
from model.records.snapshot import Marker
from model.records.values import Inspected, PropertyValue
from model.schema.project import find
from model.schema.properties import NumberProperty
from model.simulation.engine import Simulation
from model.wording.names import Names
from model.world import codebook as c


def inspected(simulation: Simulation, names: Names, slot: int, marker: Marker | None) -> Inspected:
    """With no marker, the slot is a faction's."""
    world = simulation.state.world
    project = simulation.setup.project
    codebook = simulation.setup.codebook
    faction = find(project.factions, codebook.decode(c.FACTION, world.values[c.FACTION, slot], world.ids))
    if marker is None:
        return Inspected(
            id=world.ids[slot],
            title=names.knower(world.ids[slot]),
            color=project.factions[slot - c.FIRST_FACTION].color,
            values=_values(simulation, names, slot, "faction"),
        )
    words = [marker.title]
    # Agents of one type differ by their archetypes, as a veteran does from a coward.
    if world.archetype[slot] != NONE:
        words.append(project.archetypes[world.archetype[slot]].label())
    elif type_id := codebook.decode(c.TYPE, world.values[c.TYPE, slot], world.ids):
        words.append(names.item("types", type_id))
    if faction:
        words.append(faction.label())
    if not world.exists[slot]:
        words.append("not in the world")
    values = _values(simulation, names, slot, "entity")
    return Inspected(
        id=marker.id,
        title=" · ".join(dict.fromkeys(words)),
        color=marker.look.color,
        values=sorted(values, key=lambda value: value.is_idle),
    )


def _values(simulation: Simulation, names: Names, slot: int, owner: str) -> list[PropertyValue]:
    world = simulation.state.world
    codebook = simulation.setup.codebook
    is_thing = owner == "entity" and world.archetype[slot] == NONE
    values_set = bars_of(simulation.setup).values_set(world, slot) if owner == "entity" else {}
    found = []
    for field, item in codebook.properties.items():
        if item.owner != owner:
            continue
        value = codebook.decode(field, world.values[field, slot], world.ids)
        default = codebook.encode(field, getattr(item, "default", None), {})
        is_default = value == codebook.decode(field, default, world.ids)
        fullness = None
        if isinstance(item, NumberProperty) and value is not None:
            is_default = not is_own(item, value, values_set)
            if item.bounded or item.bar == "always":
                fullness = share(item, value, values_set)
        found.append(
            PropertyValue(
                name=item.label(),
                text=names.value(value, item.formula_type),
                share=fullness,
                is_idle=bool(is_thing and is_default),
            )
        )
    return found
