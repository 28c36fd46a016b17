"""All agents at a glance."""

from PySide6.QtCore import Signal

from model.records.agents import MISPLACED_BEYOND, RosterLine
from model.records.snapshot import Marker, Snapshot
from widgets.common import column
from widgets.simulate.panels.panel import Panel
from widgets.tables import Column, Table
from widgets.theme import swatch

_Line = tuple[RosterLine, Marker]
_ABOUT_BELIEFS = (2, 3, 4)
"""Columns that need everyone's beliefs on every tick, which a game does not send."""


class AgentsPanel(Panel):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[_Line]] = [
            Column("Agent", 18, lambda line: line[1].name),
            Column(
                "Doing", 36, self._doing, icon=lambda line: swatch(line[1].behavior.color) if line[1].behavior else None
            ),
            Column(
                "Knows of",
                10,
                lambda line: "all" if line[0].contacts is None else str(line[0].contacts),
                "How many others it believes in.",
                lambda line: line[0].contacts or 0,
            ),
            Column(
                "Mistaken",
                10,
                lambda line: str(line[0].mistaken),
                f"How many of those do not exist, or are over {MISPLACED_BEYOND} m from where it thinks.",
                lambda line: line[0].mistaken,
            ),
            Column(
                "Mean error",
                10,
                lambda line: f"{line[0].mean_error:.1f} m",
                "How far off its believed positions are.",
                lambda line: line[0].mean_error,
            ),
        ]
        self.table = Table(columns, "There are no agents.", sortable=True)
        self.table.clicked.connect(lambda index: self.picked.emit(self.table.source.rows[index.row()][0].agent))
        self.setLayout(column(self.table, margin=4))

    def _doing(self, line: _Line) -> str:
        marker = line[1]
        doing = (
            marker.behavior.label() + (f" → {self.names.subject(marker.target)}" if marker.target else "")
            if marker.behavior
            else ""
        )
        return ", ".join(filter(None, ["stalled" if marker.stalled else "", doing])) or "nothing"

    def fill(self, snapshot: Snapshot) -> None:
        for place in _ABOUT_BELIEFS:
            self.table.setColumnHidden(place, snapshot.run.is_from_game)
        markers = {marker.id: marker for marker in snapshot.markers}
        self.table.source.show([(line, markers[line.agent]) for line in snapshot.roster])
