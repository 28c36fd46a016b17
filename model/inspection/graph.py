"""One property over a whole run, for some subjects."""

from collections.abc import Iterable, Mapping

import numpy as np

from model.formula import tree as t
from model.records.snapshot import Marker
from model.records.values import Graph, GraphLine, GraphRequest
from model.simulation.history import History
from model.wording.names import Names
from model.world import codebook as c

MOST_SUBJECTS = 24
WORLD_COLOR = "#999999"


def graph_of(
    history: History, names: Names, markers: Mapping[int, Marker], request: GraphRequest, selected: int | None
) -> Graph | None:
    """A faction's property is graphed for every faction. None if the project no longer has the property."""
    codebook = history.setup.codebook
    world = history.now.state.world
    field = codebook.field_index.get(request.property)
    if field is None or field not in codebook.properties:
        return None
    item = codebook.properties[field]
    if item.owner == "world":
        colors = {world.ids[0]: WORLD_COLOR}
    elif item.owner == "faction":
        factions = enumerate(history.setup.project.factions, c.FIRST_FACTION)
        colors = {world.ids[slot]: faction.color for slot, faction in factions}
    else:
        graphed = graphed_markers(markers.values(), request, None if selected is None else world.ids[selected])
        colors = {marker.id: marker.look.color for marker in graphed}
    subjects = tuple(colors)[:MOST_SUBJECTS]
    ticks, cells = history.timeline_log.properties.series(field, subjects)
    lines = []
    for subject, column in zip(subjects, cells.T, strict=True):
        name = names.subject(subject)
        if item.kind == t.POINT:
            lines.append(GraphLine(f"{name}, x", colors[subject], column.real))
            lines.append(GraphLine(f"{name}, y", colors[subject], column.imag))
        else:
            lines.append(GraphLine(name, colors[subject], column.real))
    levels = {}
    if item.kind not in (t.NUMBER, t.POINT):
        for level in np.unique(cells.real[~np.isnan(cells.real)]).tolist():
            # After going back, a value may name an entity that has yet to be spawned.
            is_later = item.kind == t.ENTITY and level >= len(world)
            value = "a later entity" if is_later else codebook.decode(field, level, world.ids)
            levels[level] = names.value(value, item.formula_type)
    return Graph(title=item.label(), ticks=ticks, lines=lines, levels=levels, left_out=len(colors) - len(subjects))


def graphed_markers(markers: Iterable[Marker], request: GraphRequest, selected: str | None) -> list[Marker]:
    if request.all_agents:
        return [marker for marker in markers if marker.heading is not None]
    if request.subjects:
        return [marker for marker in markers if marker.id in request.subjects]
    return [marker for marker in markers if marker.id == selected]
