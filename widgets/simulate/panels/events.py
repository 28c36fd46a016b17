"""The event log."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon

from model.records.event_search import EventSearch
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
_SEARCH_SECONDS = 0.02
"""A longer search goes on in slices, between which the window answers."""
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
            Column("Who", 14, lambda event: self.names.actor(event)),
            Column(
                "What happened",
                40,
                lambda event: self.names.event(event),
                "Newest first. Double-click to go to that moment.",
                icon=self._icon,
            ),
        ]
        self.table = Table(columns, wraps=True)
        self.search = self.search_box("Show only events with these words.")
        self.search.setMinimumWidth(self.fontMetrics().horizontalAdvance("n" * 18))
        self.search.textChanged.connect(self.refill)
        self._filters: object = None
        self._finding = EventSearch(lambda _event: True)
        self._slices = QTimer(self, singleShot=True)
        self._slices.timeout.connect(self._search_on)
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
        agent = self._agent
        if agent == _SELECTED:
            agent = snapshot.inspected.id if snapshot.inspected else snapshot.watched
        words = self.search.text().casefold().split()
        # An edit may rename what the words are looked for in.
        filters = (self._kind, agent, words, id(snapshot.run.project))
        if filters != self._filters:
            self._filters = filters
            self._finding = EventSearch(partial(self._passes, self._kind, agent, words))
        self._finding.follow(snapshot.kept_events, snapshot.events)
        self._search_on()

    def _passes(self, kind: str | None, agent: str | None, words: list[str], event: Event) -> bool:
        is_of_kind = event.kind != "fired" if kind == _USUAL else kind in (None, event.kind)
        if not is_of_kind or (agent and not _involves(event, agent)):
            return False
        if not words:
            return True
        text = " ".join(column.text(event) for column in self.table.source.columns).casefold()
        return all(word in text for word in words)

    def _search_on(self) -> None:
        self._finding.go_on(_SEARCH_SECONDS)
        if not self._finding.is_done:
            self.table.hint = "Searching…"
            self._slices.start(0)
        elif self.snapshot and self.snapshot.events:
            self.table.hint = "No event passes the filters."
        else:
            self.table.hint = "Nothing has happened yet."
        self.table.source.show(self._finding.found)
        self.table.viewport().update()

    def _show_choices(self, snapshot: Snapshot) -> None:
        agents: dict[str | None, str] = {None: "Anyone", _SELECTED: "The selected one"}
        agents.update(snapshot.knowers)
        agents.update((fall.id, fall.name) for fall in snapshot.falls)
        if self._agent and self._agent not in agents:
            agents[self._agent] = snapshot.names.subject(self._agent)
        # A list that changed while it is open would move under the pointer.
        if not self.agent.view().isVisible():
            self.agent.show_options(agents.items(), self._agent)
        seen = {event.kind for event in snapshot.events} | {*snapshot.kept_events.kinds, self._kind or _USUAL}
        kinds: dict[str | None, str] = {_USUAL: "All but tandems", None: "All kinds"}
        kinds.update((kind, _kind_text(kind)) for kind in sorted(seen - {_USUAL}, key=_kind_text))
        if not self.kind.view().isVisible():
            self.kind.show_options(kinds.items(), self._kind)
