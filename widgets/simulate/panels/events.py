"""The event log."""

from PySide6.QtGui import QIcon

from model.records.snapshot import Snapshot
from model.schema.project import find
from model.world.events import Event
from widgets.common import Choice, column, holding, row, tip
from widgets.simulate.panels.panel import Panel
from widgets.tables import Column, Table
from widgets.theme import swatch

_SELECTED = "the selected one"
_USUAL = "all but tandems"
"""Neither can be an id or a kind, since they have spaces."""
_ROLES = ("subject", "target", "killer", "by", "thing", "destination", "sender", "listener")
_KIND_WORDS = {
    "changed": "Changed a property",
    "unlucky": "Missed by chance",
    "chose": "Chose a behavior",
    "fired": "Fired a tandem",
    "event": "Timed event",
    "revised": "Project edited",
    "intervened": "Set by hand",
}


def _kind_text(kind: str) -> str:
    return _KIND_WORDS.get(kind) or kind.replace("_", " ").capitalize()


def _involves(event: Event, entity: str) -> bool:
    return event.entity == entity or any(event.details.get(role) == entity for role in _ROLES)


class EventPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[Event]] = [
            Column("Time", 7, lambda event: self.time_text(event.tick)),
            Column("Who", 21, lambda event: self.names.actor(event)),
            Column(
                "What happened",
                40,
                lambda event: self.names.event(event),
                "Newest first. Double-click to go to that moment.",
                icon=self._icon,
            ),
        ]
        self.table = Table(columns)
        self.search = self.search_box("Show only events with these words.")
        self.search.textChanged.connect(self.table.source.filter)
        self._agent: str | None = None
        self._kind: str | None = _USUAL
        self.agent = Choice(13)
        self.agent.setToolTip(tip("Show only what one agent did, and what was done to it."))
        self.agent.on_pick(self._pick_agent)
        self.kind = Choice(14)
        self.kind.setToolTip(tip("Show only one kind of event."))
        self.kind.on_pick(self._pick_kind)
        self.tools = holding(row(self.agent, self.kind, self.search))
        self.setLayout(column(self.table, margin=2))

    def _pick_agent(self, agent: str | None) -> None:
        self._agent = agent
        self.refill()

    def _pick_kind(self, kind: str | None) -> None:
        self._kind = kind
        self.refill()

    def _icon(self, event: Event) -> QIcon | None:
        behavior = find(self.snapshot.run.project.behaviors, event.details.get("behavior")) if self.snapshot else None
        return swatch(behavior.color) if behavior else None

    def fill(self, snapshot: Snapshot) -> None:
        self._show_choices(snapshot)
        events = snapshot.events[::-1]
        if self._kind == _USUAL:
            events = [event for event in events if event.kind != "fired"]
        elif self._kind:
            events = [event for event in events if event.kind == self._kind]
        agent = self._agent
        if agent == _SELECTED:
            agent = snapshot.inspected.id if snapshot.inspected else snapshot.watched
        if agent:
            events = [event for event in events if _involves(event, agent)]
        self.table.hint = "No event passes the filters." if snapshot.events else "Nothing has happened yet."
        self.table.source.show(events)

    def _show_choices(self, snapshot: Snapshot) -> None:
        agents: dict[str | None, str] = {None: "Anyone", _SELECTED: "The selected one"}
        agents.update(snapshot.knowers)
        agents.update((fall.id, fall.name) for fall in snapshot.falls)
        if self._agent and self._agent not in agents:
            agents[self._agent] = snapshot.names.subject(self._agent)
        # A list that changed while it is open would move under the pointer.
        if not self.agent.view().isVisible():
            self.agent.show_options(agents.items(), self._agent)
        seen = {event.kind for event in snapshot.events} | {self._kind or _USUAL}
        kinds: dict[str | None, str] = {_USUAL: "All but tandems", None: "All kinds"}
        kinds.update((kind, _kind_text(kind)) for kind in sorted(seen - {_USUAL}, key=_kind_text))
        if not self.kind.view().isVisible():
            self.kind.show_options(kinds.items(), self._kind)
