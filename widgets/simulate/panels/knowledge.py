"""What the watched knower believes, beside the truth."""

from model.records.beliefs import STATUSES, ComparedBelief
from model.records.snapshot import Snapshot
from widgets.common import column, holding, row
from widgets.simulate.panels.panel import NO_AGENT, Panel
from widgets.tables import Column, Table
from widgets.theme import icon

_STATUS_ICONS = {
    "accurate": ("check", "#2f9e5b"),
    "stale": ("clock-outline", "#d9922b"),
    "wrong": ("close", "#e0564c"),
    "ghost": ("ghost-outline", "#a56de2"),
    "unknown": ("help", "#7a8699"),
}
_ABOUT_THE_TRUTH = (3, 4)
"""The columns True and Status."""
_SOURCE = 7


class KnowledgePanel(Panel):
    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[ComparedBelief]] = [
            Column("Subject", 18, lambda belief: self.names.subject(belief.subject)),
            Column("Field", 14, lambda belief: self.names.field(belief.field)),
            Column("Believed", 14, self._believed, "What the knower thinks."),
            Column("True", 14, self._true, "What is so."),
            Column(
                "Status",
                15,
                lambda belief: f"{belief.status}, missing" if belief.missing else belief.status,
                "Stale: true when observed. Wrong: misperceived. Ghost: no longer exists.",
                lambda belief: STATUSES.index(belief.status),
                lambda belief: icon(*_STATUS_ICONS[belief.status]),
            ),
            Column(
                "Age",
                6,
                lambda belief: "" if belief.age is None else f"{belief.age:.1f} s",
                "Since it was observed.",
                lambda belief: belief.age or 0,
            ),
            Column(
                "Confidence",
                10,
                lambda belief: "" if belief.confidence is None else f"{belief.confidence:.2f}",
                "How sure it is, 0 to 1.",
            ),
            Column("Source", 20, self._origin, "Who observed it, and how it got here."),
        ]
        self.table = Table(columns, sortable=True)
        self.search = self.search_box("Show only rows with these words, such as a name or a status.")
        self.search.textChanged.connect(self.table.source.filter)
        self.mistakes = self.option("Only mistakes", "Hide what is accurate and what is unknown.")
        self.everything = self.option(
            "Routine facts",
            "Also list types and factions that are rightly known, and properties that things do not use.",
        )
        self.tools = holding(row(self.search, self.mistakes, self.everything))
        self.setLayout(column(self.table, margin=2))

    def _believed(self, belief: ComparedBelief) -> str:
        return "?" if belief.status == "unknown" else self.names.value(belief.believed, belief.formula_type)

    def _true(self, belief: ComparedBelief) -> str:
        return "gone" if belief.status == "ghost" else self.names.value(belief.true, belief.formula_type)

    def _origin(self, belief: ComparedBelief) -> str:
        return belief.origin(self.names, self.snapshot.run.tick_length) if self.snapshot else ""

    def show_truth(self, is_known: bool) -> None:
        """Without the truth, there is nothing to hold a belief against."""
        for place in _ABOUT_THE_TRUTH:
            self.table.setColumnHidden(place, not is_known)
        self.mistakes.setEnabled(is_known)

    def fill(self, snapshot: Snapshot) -> None:
        view = snapshot.agent_view
        self.table.setColumnHidden(_SOURCE, snapshot.run.is_from_game)
        if view is None:
            self.table.hint = NO_AGENT
            self.table.source.show([])
            return
        self.table.hint = snapshot.why_no_records or "Nothing to list."
        if view.omniscient:
            self.table.hint = f"{view.name} is omniscient: it believes the truth."
        beliefs = [belief for belief in view.beliefs if self.everything.isChecked() or not belief.is_routine]
        if self.mistakes.isChecked() and self.mistakes.isEnabled():
            beliefs = [belief for belief in beliefs if belief.status not in ("accurate", "unknown")]
        target = view.own.target if view.own else None

        def target_first_and_strangers_last(belief: ComparedBelief) -> tuple[bool, bool]:
            return belief.subject != target, belief.status == "unknown" and belief.field == "position"

        self.table.source.show(sorted(beliefs, key=target_first_and_strangers_last))
