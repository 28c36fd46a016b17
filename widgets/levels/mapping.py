"""The lists in which a level's sources are given terrain types, and its classes types and archetypes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from model.formats.levels.guesses import READY_TERRAIN, new_terrain_type, new_type_id
from model.formats.levels.level import Area, Level
from model.schema.base import Item
from model.schema.levels import LevelLink
from model.schema.paths import changed
from model.schema.project import Project, find
from widgets.changes.parts import PagedList, wrapping
from widgets.common import Choice, column, holding, label, row, tip
from widgets.theme import swatch

_UNSET = ...
"""A choice that takes the entry out of the mapping. None is open ground."""
_LEAVE_OUT = False
_KINDS = {"layer": "Layer", "property": "Property", "value": "Value", "class": "Class", "tiles": "Tiles"}


def source_title(source: str) -> str:
    kind, _, name = source.partition(":")
    return f"Colour {name}" if source.startswith("value:#") else f"{_KINDS[kind]} {name.replace('=', ' = ', 1)}"


def _counted(count: int, noun: str) -> list[str]:
    return [f"{count:,} {noun}{'' if count == 1 else 's'}"] if count else []


def _labelled(items: Sequence[Item]) -> list[tuple[Any, str]]:
    return [(item.id, item.label()) for item in items]


def _choice(
    name: str, tooltip: str, options: list[tuple[Any, str]], current: Any, picked: Callable[[Any], object]
) -> Choice:
    made = Choice(9)
    made.setAccessibleName(name)
    made.setToolTip(tip(tooltip))
    made.show_options(options, current)
    made.on_pick(picked)
    return made


class MappingLists(QWidget):
    """Owns the two lists, which the dialog shows in tabs, and the mapping that they edit."""

    edited = Signal(object)

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self.hide()
        self._project = project
        self._link = LevelLink(file="?")
        self.terrain = PagedList()
        self.objects = PagedList()

    def show_mapping(self, level: Level, link: LevelLink) -> None:
        self._link = link
        filled = [areas for areas in level.sources.values() if any(area.count for area in areas)]
        # The top layer comes first, as in the editors.
        filled = filled if filled and filled[0][0].source.startswith("value:#") else _top_first(filled)
        terrain_help = "Say what each part of the level is. Where two overlap, the upper layer wins."
        objects_help = "Objects become entities, and lines become routes. What is made terrain becomes neither."
        self.terrain.show_rows(
            [
                partial(wrapping, terrain_help if filled else "The level has no tiles or shapes.", "muted"),
                *(partial(self._source_row, areas) for areas in filled),
            ]
        )
        self.objects.show_rows(
            [
                partial(wrapping, objects_help if level.objects else "The level has no objects.", "muted"),
                *(partial(self._class_row, level, name) for name in level.classes),
            ]
        )

    def _set(self, key: str, **entries: Any) -> None:
        """Sets one key in some of the mapping's maps."""
        maps = {}
        for name, value in entries.items():
            others = {each: entry for each, entry in getattr(self._link, name).items() if each != key}
            maps[name] = others if value is _UNSET else {**others, key: value}
        self._link = changed(self._link, **maps)
        self.edited.emit(self._link)

    def _source_row(self, areas: list[Area]) -> QWidget:
        source = areas[0].source
        own = self._project.terrain_types
        new = [item for item in READY_TERRAIN if not find(own, item.id)]
        named_after_it = new_terrain_type(self._project, areas[0])
        if named_after_it.label().rstrip("s") not in (item.label() for item in (*own, *new)):
            new.append(named_after_it)
        options = [(_UNSET, "Not used"), (None, "Open ground"), *_labelled(own)]
        options += [(item.id, f"{item.label()} (new)") for item in new]
        choice = _choice(
            source,
            "The terrain there. Open ground covers what lies beneath it, as a bridge does water.",
            options,
            self._link.terrain.get(source, _UNSET),
            lambda type_id: self._set(source, terrain=type_id),
        )
        choice.setMinimumContentsLength(14)
        tiles = sum(area.count for area in areas if area.grid)
        amounts = _counted(tiles, "tile") + _counted(sum(len(area.objects) for area in areas), "shape")
        line = row(wrapping(source_title(source)), label(", ".join(amounts), "muted"), choice)
        line.setStretch(0, 1)
        if color := areas[0].color:
            patch = QLabel()
            patch.setPixmap(swatch(color).pixmap(14))
            line.insertWidget(0, patch)
        return holding(line)

    def _class_row(self, level: Level, name: str) -> QWidget:
        paths = sum(each.is_path for each in level.classes[name])
        things = len(level.classes[name]) - paths
        head = row(
            wrapping(name, "heading"), label(", ".join(_counted(things, "object") + _counted(paths, "line")), "muted")
        )
        head.setStretch(0, 1)
        options: list[tuple[Any, str]] = [(_LEAVE_OUT, "Leave out"), (_UNSET, "No type" if things else "Routes")]
        others = []
        if things:
            options += _labelled(self._project.all_types())
            options.append((self._new_type(name), "A new type"))
            others = [
                self._other_choice(name, "archetypes", "Does not think", "How they think."),
                self._other_choice(name, "factions", "No faction", "Their side, unless a property of theirs says."),
            ]

        def pick(type_id: Any) -> None:
            for other in others:
                other.setEnabled(type_id is not _LEAVE_OUT)
            if type_id is _LEAVE_OUT:
                self._set(name, left_out=True)
            else:
                self._set(name, left_out=_UNSET, types=type_id)

        is_left_out = bool(self._link.left_out.get(name))
        current = _LEAVE_OUT if is_left_out else self._link.types.get(name, _UNSET)
        for other in others:
            other.setEnabled(not is_left_out)
        kind = _choice(f"types:{name}", "What they are.", options, current, pick)
        return holding(column(head, row(kind, *others), spacing=2))

    def _new_type(self, name: str) -> str:
        guessed = self._link.types.get(name)
        return guessed if guessed and not find(self._project.all_types(), guessed) else new_type_id(self._project, name)

    def _other_choice(self, name: str, collection: str, unset: str, tooltip: str) -> Choice:
        mapping: Mapping[str, str] = getattr(self._link, collection)
        return _choice(
            f"{collection}:{name}",
            tooltip,
            [(_UNSET, unset), *_labelled(self._project.items(collection))],
            mapping.get(name, _UNSET),
            lambda item_id: self._set(name, **{collection: item_id}),
        )


def _top_first(sources: list[list[Area]]) -> list[list[Area]]:
    """Layers from the top down, and then properties, values and classes."""
    layers = [areas for areas in sources if areas[0].source.startswith("layer:")]
    return [*reversed(layers), *(areas for areas in sources if not areas[0].source.startswith("layer:"))]
