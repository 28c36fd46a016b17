"""What is said, asked and given."""

from model.records.snapshot import Snapshot
from model.world.events import Event
from widgets.common import column
from widgets.simulate.panels.panel import Panel
from widgets.tables import Column, Table


class ChatPanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[Event]] = [
            Column("Time", 7, lambda event: self.time_text(event.tick)),
            Column("Who", 14, lambda event: self.names.actor(event)),
            Column("To", 14, self._listener),
            Column("What", 40, self._text, "Newest first. Double-click to go to that moment."),
        ]
        self.table = Table(columns, "What is said, asked and given appears here.", wraps=True)
        self.setLayout(column(self.table, margin=4))

    def _listener(self, event: Event) -> str:
        listener = event.details.get("listener")
        return self.names.subject(listener) if listener else str(event.details.get("channel", ""))

    def _text(self, event: Event) -> str:
        return f"“{event.details['text']}”" if event.kind == "said" else self.names.event(event)

    def fill(self, snapshot: Snapshot) -> None:
        self.table.source.show(snapshot.talk[::-1])
