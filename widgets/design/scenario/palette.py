"""The agents and things that can be put on a scenario's map."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from model.recipes.bodies import CHARACTER, body_of, placements
from model.schema.archetypes import Archetype
from model.schema.project import Project, find
from model.schema.scenarios import Placement
from model.world.looks import Look, placement_look
from widgets.common import tip
from widgets.maps.sketch import Sketch

_MOST_SIDES = 4
"""With more factions than this, a new archetype is offered on none of them."""


def _offers(project: Project) -> list[Placement]:
    agents = [agent for archetype in project.archetypes for agent in _agents(project, archetype)]
    bodies = {CHARACTER.id, *(agent.type for agent in agents)}
    things = [Placement(id="new", name=kind.label(), type=kind.id) for kind in project.types if kind.id not in bodies]
    return [*agents, *things, Placement(id="new", name="Thing")]


def _agents(project: Project, archetype: Archetype) -> list[Placement]:
    """A new agent is like the others of its archetype, once for each side. The first of its kind may join any.

    A variant may stand wherever its parent does.
    """
    types: dict[str | None, str | None] = {}
    for kin in filter(None, (archetype.parent, archetype.id)):
        types |= {entity.faction: entity.type for _path, entity in placements(project) if entity.archetype == kin}
    if not types:
        body = body_of(project, archetype.id) or body_of(project, archetype.parent or "")
        if body is None and find(project.types, CHARACTER.id):
            body = CHARACTER.id
        sides = [side.id for side in project.factions] if len(project.factions) <= _MOST_SIDES else []
        types = dict.fromkeys([None, *sides], body)
    agents = []
    for faction, kind in types.items():
        side = find(project.factions, faction) if len(types) > 1 else None
        name = f"{side.label()} {archetype.label()}" if side else archetype.label()
        agents.append(Placement(id="new", name=name, archetype=archetype.id, type=kind, faction=faction))
    return agents


def _icon(look: Look, thinks: bool) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        Sketch(painter, QPointF(16, 16), 11, QRect(0, 0, 32, 32)).body(
            0j, replace(look, radius=1), 0 if thinks else None
        )
    return QIcon(pixmap)


class Palette(QListWidget):
    picked = Signal()
    dropped = Signal(QPoint)
    """Where on the screen an item was dragged to."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[tuple[Placement, Look]] = []
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("n" * 16))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.itemPressed.connect(self.picked)

    @property
    def current(self) -> Placement:
        return self._shown[max(0, self.currentRow())][0]

    def show_project(self, project: Project) -> None:
        if (shown := [(each, placement_look(project, each)) for each in _offers(project)]) != self._shown:
            place = self._row_of_current([each for each, _look in shown])
            self._shown = shown
            self.clear()
            for each, look in shown:
                item = QListWidgetItem(_icon(look, bool(each.archetype)), each.label(), self)
                item.setToolTip(
                    tip(
                        f"{each.label()}, {'an agent' if each.archetype else 'a thing'}. Drag it onto the map, or "
                        "click it and then the map."
                    )
                )
            self.setCurrentRow(place)

    def _row_of_current(self, offers: list[Placement]) -> int:
        """Placing an agent can change what is offered, and the choice must stay with it."""
        if self.currentRow() < 0:
            return -1
        kinds = [(each.archetype, each.type, each.faction) for each in offers]
        chosen = (self.current.archetype, self.current.type, self.current.faction)
        return kinds.index(chosen) if chosen in kinds else min(self.currentRow(), len(offers) - 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The pressed item stays the chosen one while it is dragged."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.selectedItems() and not self.rect().contains(event.position().toPoint()):
            self.dropped.emit(event.globalPosition().toPoint())
