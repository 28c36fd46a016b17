"""The timeline, and the comparing of a run with a baseline."""

from model.records.snapshot import Snapshot
from model.records.timeline import Difference, first_difference
from widgets.common import button, column, holding, label, row
from widgets.simulate.panels.lanes import Lanes
from widgets.simulate.panels.panel import Panel, allow
from widgets.simulate.panels.property_graph import PropertyGraph
from widgets.simulate.player import Player


class TimelinePanel(Panel):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.lanes = Lanes()
        self.graph = PropertyGraph(self.lanes)
        self.graph.asked.connect(player.graph)
        self.verdict = label(role="muted", wrap=True)
        self.verdict.setContentsMargins(4, 0, 4, 1)
        self.verdict.hide()
        self.difference: Difference | None = None
        self.lanes.sought.connect(lambda tick: player.step(tick - player.tick))
        self.keep = button(
            "pin-outline", "Keep as baseline", "Keep this run, to compare with another after an edit", self._keep
        )
        self.again = button(
            "restart", "Run again", "Play as far again from the start, with the project as it is now", self._run_again
        )
        self.go = button("debug-step-into", "Go there", "Go to the first decision that differs", self._go)
        self.drop = button("pin-off-outline", "", "Drop the baseline", self._drop)
        self.tools = holding(row(None, self.graph.chooser, self.go, self.again, self.keep, self.drop, spacing=3))
        self.setLayout(whole := column(self.verdict, self.lanes, self.graph, spacing=0))
        whole.setStretch(1, 1)

    def _keep(self) -> None:
        self.lanes.baseline.follow(self.snapshot.timeline if self.snapshot else None)
        self.refill()

    def forget(self) -> None:
        """What belonged to another scenario."""
        self.graph.follow_selection()
        self._drop()

    def _drop(self) -> None:
        self.lanes.baseline.follow(None)
        self.refill()

    def _run_again(self) -> None:
        if baseline := self.lanes.baseline.timeline:
            self._player.restart(baseline.reached)

    def _go(self) -> None:
        if self.difference:
            self._player.watch(self.difference.agent)
            self._player.step(self.difference.tick - self._player.tick)

    def fill(self, snapshot: Snapshot) -> None:
        baseline = self.lanes.baseline.timeline
        run = snapshot.timeline
        self.difference = found = first_difference(baseline, run) if baseline and run else None
        self.lanes.show_snapshot(snapshot)
        if found:
            self.verdict.setText(f"First difference at {self.time_text(found.tick)}. {found.text}.")
        elif baseline and run:
            same_until = self.time_text(min(baseline.reached, run.reached))
            self.verdict.setText(f"No decision differs up to {same_until}. The thin lanes are the baseline.")
        else:
            self.verdict.setText(self.lanes.key)
        self.verdict.setVisible(bool(self.verdict.text()))
        for each, is_shown in (
            (self.go, found),
            (self.again, baseline),
            (self.drop, baseline),
            (self.keep, not baseline),
        ):
            each.setVisible(bool(is_shown))
        refusal = self._player.abilities.edit_refusal
        allow(self.keep, refusal)
        self.keep.setEnabled(snapshot.reached > 0 and not refusal)
        self.lanes.difference = found.tick if found else None
        self.graph.show_snapshot(snapshot)
