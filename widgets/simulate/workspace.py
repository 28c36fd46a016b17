"""The Simulate workspace: truth and belief side by side, with the scores and knowledge behind each decision."""

import time
from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from model.experiments.pinning import pinned
from model.inspection.diagnostics import Diagnostic
from model.inspection.simulation_source import SimulationSource
from model.recordings.review import Finding
from model.recordings.source import RecordingSource
from model.records.beliefs import ComparedBelief
from model.records.contexts import Context, recorded_inputs
from model.records.questions import Question
from model.records.snapshot import Snapshot
from model.records.source import RunSource
from model.schema.base import Path
from model.schema.edits import add_last_side_standing
from model.schema.paths import exists, get
from model.schema.project import find
from model.world.events import Event
from widgets.common import button, column, holding, label, row
from widgets.document import Document
from widgets.sharing import offer_picture
from widgets.simulate.docks import PanelLayout
from widgets.simulate.games import GameRuns
from widgets.simulate.keeping import SituationKeeper
from widgets.simulate.maps import MapPair
from widgets.simulate.panels.activity import ActivityPanel
from widgets.simulate.panels.agents import AgentsPanel
from widgets.simulate.panels.breakpoints import BreakpointPanel
from widgets.simulate.panels.chat import ChatPanel
from widgets.simulate.panels.containment import ContainmentPanel
from widgets.simulate.panels.diagnostics import DiagnosticsPanel
from widgets.simulate.panels.emergency import EmergencyPanel
from widgets.simulate.panels.events import EventPanel
from widgets.simulate.panels.inspector import InspectorPanel
from widgets.simulate.panels.knowledge import KnowledgePanel
from widgets.simulate.panels.matrix import MatrixPanel
from widgets.simulate.panels.merges import MergePanel
from widgets.simulate.panels.move_tester import MoveTester
from widgets.simulate.panels.panel import Panel, allow
from widgets.simulate.panels.review import ReviewPanel
from widgets.simulate.panels.scores import ScorePanel
from widgets.simulate.panels.timeline import TimelinePanel
from widgets.simulate.panels.tune import TunePanel
from widgets.simulate.panels.why_not import WhyNotPanel
from widgets.simulate.player import Player
from widgets.simulate.recording_bar import RecordingBar
from widgets.simulate.sweep_numbers import SweepNumbers
from widgets.simulate.transport import Transport

_PANEL_SECONDS = 0.1
"""While a run plays, nobody can read numbers that change faster than this."""
_NO_SCENARIO = (
    "There is no scenario to run yet. In Design, choose New, then Scenario, and place some agents on its map."
)
_NEEDS_A_SIMULATION = ("Tune", "Move tester", "Breakpoints", "Diagnostics")
_NOT_SENT_BY_A_GAME = {
    "Emergency": "A game does not send its detectors' readings. Events has its emergencies and their phases.",
    "Chat": "A game does not send what is said.",
    "Merges": "A game does not send where its agents' beliefs came from.",
}
_NO_PROJECT = "Open the project that the game's config came from. A situation is kept in that."


class SimulateWorkspace(QMainWindow):
    """The maps and the panels, fed with snapshots by a player. This decides which run is played."""

    design_wanted = Signal()
    said = Signal(str)
    what_if_wanted = Signal(str, object, object)
    """An archetype, inputs by key, and the behaviors that were ruled out."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.document = document
        self.player = Player(self)
        self._scenario: str | None = None
        self._seed: int | None = None
        self._needs_framing = True
        self._panels_filled_at = 0.0
        self._is_review_due = False
        self.games = GameRuns(self, self.player)
        self.recording_bar = RecordingBar(self.games)
        self.transport = Transport(self.player, self.games)
        self.maps = MapPair(self.player, self.recording_bar)
        self.obstacle = label(wrap=True)
        self._numbers = SweepNumbers(document, self.maps.variation)
        self._numbers.left.connect(self._start_over)
        self.addToolBar(self.transport)
        self.obstacle.setAlignment(Qt.AlignmentFlag.AlignCenter)
        way_out = row(None, button("pencil-outline", "Go to Design", "", self.design_wanted.emit), None)
        self._stack = QStackedWidget()
        for page in (self.maps, holding(column(None, self.obstacle, way_out, None, margin=20))):
            self._stack.addWidget(page)
        self.setCentralWidget(self._stack)
        self._build_panels()
        self._link_panels()
        self.transport.scenario_picked.connect(self._pick_scenario)
        self.transport.seed_picked.connect(self._pick_seed)
        self.transport.last_side_wanted.connect(self._add_last_side)
        self.games.source_wanted.connect(self.show_source)
        self.games.shown_changed.connect(self._on_game_changed)
        self.games.listed_changed.connect(self._follow_project)
        self.player.shown.connect(self._show)
        self.player.failed.connect(self._show_obstacle)
        self.player.playing_changed.connect(self._on_playing_changed)
        document.observed.play_wanted.connect(self._play_unseen)
        document.observed.watch_wanted.connect(self.player.watch)
        document.replaced.connect(self._on_replaced)
        document.changed.connect(self._follow_project)
        document.selected.connect(self._follow_selection)

    def _build_panels(self) -> None:
        document = self.document
        self.inspector = InspectorPanel()
        self.scores = ScorePanel()
        self.why_not = WhyNotPanel()
        self.tune = TunePanel(document)
        self.activity = ActivityPanel()
        self.knowledge = KnowledgePanel()
        self.matrix = MatrixPanel()
        self.agents = AgentsPanel()
        self.events = EventPanel()
        self.emergency = EmergencyPanel()
        self.chat = ChatPanel()
        self.merges = MergePanel()
        self.tester = MoveTester()
        self.breakpoints = BreakpointPanel(document)
        self.diagnostics = DiagnosticsPanel(document)
        self.timeline = TimelinePanel(self.player)
        offer_picture(self.timeline, "Timeline")
        self.review = ReviewPanel(document, self.games, self._review_must_wait)
        self.contents = ContainmentPanel()
        self._panels: dict[str, Panel] = {
            "Inspector": self.inspector,
            "Scores": self.scores,
            "Why not": self.why_not,
            "Tune": self.tune,
            "Timeline": self.timeline,
            "Knowledge": self.knowledge,
            "Events": self.events,
            "Agents": self.agents,
            "Review": self.review,
            "Doing": self.activity,
            "Matrix": self.matrix,
            "Emergency": self.emergency,
            "Chat": self.chat,
            "Merges": self.merges,
            "Move tester": self.tester,
            "Breakpoints": self.breakpoints,
            "Diagnostics": self.diagnostics,
            "Contents": self.contents,
        }
        self.panel_layout = PanelLayout(self, self.maps, self._panels)
        self.docks = self.panel_layout.docks

    def _link_panels(self) -> None:
        self.tester.asked.connect(self.player.try_move)
        for picked in (self.contents.picked, self.agents.picked, self.timeline.lanes.picked):
            picked.connect(self.player.select)
        self.scores.tree.opened.connect(self._edit)
        self.scores.tree.picked.connect(self._ask_about)
        self.scores.tree.pin_wanted.connect(self._pin)
        self.keeper = SituationKeeper(self, self.document, self.player)
        self.keeper.said.connect(self.said)
        self.scores.corrections.wanted.connect(self.keeper.keep)
        self.scores.tree.behavior_picked.connect(lambda behavior: self.why_not.ask(Question(behavior)))
        self.scores.why_not_wanted.connect(lambda: self.bring_up("Why not"))
        self.matrix.picked.connect(self._ask_why_not)
        self.matrix.picked.connect(self.scores.tree.reveal)
        self.maps.right.place_picked.connect(self._ask_about_place)
        self.why_not.asked.connect(self.player.ask)
        self.why_not.asked.connect(self._show_places_of)
        self.why_not.tune_wanted.connect(self._tune)
        self.why_not.what_if_wanted.connect(self._what_if)
        self.emergency.opened.connect(self._reveal_if_there)
        self.knowledge.table.on_double_click(self._mislead)
        self.docks["Diagnostics"].visibilityChanged.connect(self.diagnostics.look_again_soon)
        self.diagnostics.table.on_double_click(self._go_to_diagnostic)
        self.docks["Review"].visibilityChanged.connect(self.review.look_again_soon)
        self.review.picked.connect(self._go_to_finding)
        self.review.disagreed.connect(self._bring_up_review_soon)
        for table in (self.events.table, self.chat.table):
            table.on_double_click(self._go_to_event)

    def bring_up(self, title: str) -> None:
        self.panel_layout.bring_up(title)

    def open_run(
        self,
        scenario: str,
        seed: int | None,
        tick: int,
        agent: str | None = None,
        question: Question | None = None,
        numbers: Mapping[str, float] | None = None,
    ) -> None:
        """Starts afresh, and goes to a tick. The numbers, by path, stand in for the project's own."""
        self._numbers.use(numbers or {})
        self._scenario = scenario
        self.games.leave()
        self._seed = seed
        self._needs_framing = True
        self.player.set_playing(False)
        self._load_project(restart_at=tick)
        self.player.watch(agent)
        self.why_not.ask(question)
        if question:
            self.bring_up("Why not")

    def show_source(self, source: RunSource, tick: int = 0) -> None:
        """Shows a run that is not a simulation of the open project, until a scenario is picked."""
        self._scenario = None
        self._needs_framing = True
        self._numbers.use({})
        self.timeline.forget()
        self.player.set_playing(False)
        self.player.load(source, self.document.project, tick)
        self.transport.show_choice(self.document.project, None, None)

    def _on_game_changed(self) -> None:
        self.panel_layout.forget_project()
        self._is_review_due = False
        if self.games.shown is None and isinstance(self.player.source, RecordingSource):
            self._needs_framing = True
            self.player.load(None, self.document.project)
            self.player.set_playing(False)
            self._follow_project()

    def _start_over(self) -> None:
        self._load_project(restart_at=0)

    def _add_last_side(self, scenario: str) -> None:
        project = self.document.project
        path = ("scenarios", project.scenarios.index(project.scenario(scenario)))
        snapshot = self.player.snapshot
        tick = self.player.tick
        was_playing = self.player.is_playing
        self.document.edit("Add an outcome", path, lambda project: add_last_side_standing(project, path))
        # The fight may be over already, and only a run from the start can tell when that was.
        if snapshot and not snapshot.run.edits:
            self.player.restart(tick)
            self.player.set_playing(was_playing)
        self.said.emit("Added. Runs of this scenario now end when one side is left.")

    def _pin(self, context: Context) -> None:
        snapshot = self.player.snapshot
        if snapshot is None:
            return
        if refusal := self.player.abilities.edit_refusal:
            self.said.emit(f"Not pinned. {refusal}")
            return
        if not self.document.edit("Pin an expectation", (), lambda project: pinned(project, snapshot, context)):
            return
        message = "Pinned. Analyze checks it."
        if snapshot.run.edits or self._numbers.by_path:
            message += " It is checked on a fresh run, without what was changed in this one."
        self.said.emit(message)

    def _reveal_if_there(self, path: Path) -> None:
        if exists(self.document.project, path):
            self.document.reveal(path)

    def _edit(self, behavior_id: str, consideration_id: str | None) -> None:
        archetype = self.tune.archetype
        if self.tune.meant.ask(self, archetype) and (path := self.tune.meant.path_of(archetype, behavior_id)):
            ids = [each.id for each in get(self.document.project, path).considerations]
            inside = ("considerations", ids.index(consideration_id)) if consideration_id in ids else ()
            self.document.reveal((*path, *inside))

    def _ask_about(self, context: Context, consideration: str | None = None) -> None:
        self.why_not.ask(Question(context.behavior.id, context.target))
        self.tune.show_curve(context.behavior.id, consideration)
        if consideration:
            self.maps.places.follow(context.behavior.id, consideration)
        if consideration and self.player.abilities.can_be_edited:
            self.bring_up("Tune")

    def _show_places_of(self, question: Question | None) -> None:
        self.maps.places.follow(question.behavior if question else None)

    def _ask_about_place(self, context: Context) -> None:
        self._ask_about(context)
        self.scores.tree.reveal(context)
        self.bring_up("Why not")

    def _ask_why_not(self, context: Context) -> None:
        self._ask_about(context)
        if not context.won:
            self.bring_up("Why not")

    def _tune(self, behavior: str, consideration: str | None) -> None:
        self.tune.show_curve(behavior, consideration)
        self.bring_up("Tune")

    def _what_if(self, context: Context) -> None:
        if path := self.tune.meant.path_of(None, context.behavior.id):
            self.document.reveal(path)
        self.what_if_wanted.emit(context.decision.record.archetype, *recorded_inputs(context))

    def _mislead(self, belief: ComparedBelief) -> None:
        self.maps.ask_for_change(belief.subject, self.maps.right.knower, belief.field)

    def _go_to(self, entity: str | None, tick: int) -> None:
        self.player.watch_if_it_knows(entity)
        self.player.step(tick - self.player.tick)

    def _go_to_event(self, event: Event) -> None:
        self._go_to(event.entity, event.tick)
        self.events.table.clearSelection()
        self.events.table.scrollToTop()

    def _go_to_finding(self, finding: Finding) -> None:
        self.player.watch(finding.agent)
        self.player.step(finding.tick - self.player.tick)

    def _go_to_diagnostic(self, diagnostic: Diagnostic) -> None:
        if diagnostic.tick is None:
            self._edit(diagnostic.behavior, diagnostic.consideration)
        else:
            self._go_to(diagnostic.agent, diagnostic.tick)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_project()
        self.review.keep_going()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        # A game is tuned from Design, and must go on meanwhile.
        if self.player.live_edge is None:
            self.player.set_playing(False)

    def _bring_up_review_soon(self) -> None:
        """With the next snapshot, since a run's first one opens other panels, which would cover it."""
        self._is_review_due = True
        self.player.refresh()

    def _review_must_wait(self) -> bool:
        """While a game is tuned from Design, scoring its decisions again would hold up each edit on its way there."""
        is_tuned_elsewhere = self.player.live_edge is not None and not self.isVisible()
        return self.recording_bar.is_reading or is_tuned_elsewhere

    def _play_unseen(self, playing: bool) -> None:
        """For Design, which can show a run's scores."""
        if not self.isVisible() and playing != self.player.is_playing:
            if playing:
                self._load_project()
            self.player.set_playing(playing)

    def _on_playing_changed(self) -> None:
        self.document.observed.show_playing(self.player.is_playing)

    def _on_replaced(self) -> None:
        """A game stays on show if this is its project."""
        snapshot = self.player.snapshot
        if self.games.shown and snapshot and not self.keeper.lacks_project_of(snapshot):
            self._load_project()
            return
        self._scenario = None
        self._seed = None
        self._needs_framing = True
        self.player.load(None, self.document.project)
        self.games.leave()
        self.player.set_playing(False)
        self.player.watch(None)
        self.player.compare_with(None)
        self.why_not.ask(None)
        self._numbers.use({})
        self.timeline.forget()
        self.panel_layout.forget_project()

    def _follow_selection(self) -> None:
        """What is picked in Design is what runs and is watched here."""
        path = self.document.selection or ()
        scenarios = self.document.project.scenarios
        if len(path) < 2 or path[0] != "scenarios" or int(path[1]) >= len(scenarios):
            return
        scenario = scenarios[int(path[1])]
        self._pick_scenario(scenario.id)
        if len(path) > 3 and path[2] == "entities" and int(path[3]) < len(scenario.entities):
            entity = scenario.entities[int(path[3])]
            if entity.archetype:
                self.player.watch(entity.id if entity.count == 1 else f"{entity.id}#1")

    def _pick_scenario(self, scenario_id: str) -> None:
        if recording := self.games.with_key(scenario_id):
            # With no snapshot, it stopped on a fault, and other ticks may still be fit to show.
            if recording is not self.games.shown or self.player.snapshot is None:
                self.games.show(recording)
        elif scenario_id != self._scenario:
            self._scenario = scenario_id
            self._seed = None
            self.games.leave()
            self._needs_framing = True
            self.timeline.forget()
            self._follow_project()

    def _pick_seed(self, seed: int) -> None:
        self._seed = seed
        self._follow_project()

    def _follow_project(self) -> None:
        is_simulating = self.player.is_playing and self.player.live_edge is None
        if self.isVisible() or is_simulating:
            self._load_project()

    def _load_project(self, restart_at: int | None = None) -> None:
        project = self._numbers.applied_to(self.document.project)
        shown = self.player.source
        if shown is not None and not isinstance(shown, SimulationSource) and self._scenario is None:
            self.transport.show_choice(project, None, None)
            self.player.revise(project)
            return
        scenario = find(project.scenarios, self._scenario) or next(iter(project.scenarios), None)
        self.transport.show_choice(project, scenario, self._seed)
        if scenario is None:
            self.player.load(None, project)
            self._show_obstacle(_NO_SCENARIO)
            return
        self._scenario = scenario.id
        wanted = SimulationSource(scenario.id, self._seed, self.document.host_functions)
        if restart_at is not None:
            self.player.load(wanted, project, restart_at)
        elif not isinstance(shown, SimulationSource) or (shown.scenario, shown.seed) != (wanted.scenario, wanted.seed):
            self.player.load(wanted, project)
        elif shown.host_functions is not wanted.host_functions:
            self.player.load(wanted, project, self.player.tick)
        else:
            self.player.revise(project)

    def _show_obstacle(self, message: str) -> None:
        self.obstacle.setText(message)
        self.document.observed.show_playing(False, message)
        self._stack.setCurrentIndex(1)
        self.transport.show_snapshot(None)
        self.panel_layout.show_blank(True, {})

    def _settle_in(self, snapshot: Snapshot) -> None:
        self._needs_framing = False
        self.maps.frame()

    def _show(self, snapshot: Snapshot) -> None:
        self._stack.setCurrentIndex(0)
        before = self.maps.left.snapshot
        was_rearranged = before is not None and before.run.scenario.entities != snapshot.run.scenario.entities
        if self._needs_framing or was_rearranged:
            self._settle_in(snapshot)
        if snapshot.decisions:
            self.tune.watch(snapshot.decisions[0].record.archetype)
        self.maps.show_snapshot(snapshot)
        self.transport.show_snapshot(snapshot)
        source = self.player.source
        self.document.observed.show(snapshot, source.host_functions if isinstance(source, SimulationSource) else None)
        if snapshot.is_at_rest or time.perf_counter() - self._panels_filled_at > _PANEL_SECONDS:
            self._fill_panels(snapshot)

    def _fill_panels(self, snapshot: Snapshot) -> None:
        suffix = f": {snapshot.agent_view.name}" if snapshot.agent_view else ""
        self.docks["Scores"].setWindowTitle("Scores" + suffix.replace("&", "&&"))
        unusable = self._disable_what_cannot_be_done(snapshot)
        self.panel_layout.show_blank(False, unusable)
        self.panel_layout.follow(snapshot)
        if self._is_review_due:
            self._is_review_due = False
            self.bring_up("Review")
        for title, panel in self._panels.items():
            panel.setEnabled(title not in unusable)
            if title not in unusable and (snapshot.is_at_rest or panel.is_on_show):
                panel.show_snapshot(snapshot)
        self._panels_filled_at = time.perf_counter()

    def _disable_what_cannot_be_done(self, snapshot: Snapshot) -> dict[str, str]:
        """Returns, by title, why some panels are of no use."""
        abilities = self.player.abilities
        refusal = abilities.edit_refusal
        lacks_project = self.keeper.lacks_project_of(snapshot)
        self.knowledge.show_truth(abilities.tells_truth)
        self.recording_bar.show_whether_project_is_lacking(lacks_project)
        self.scores.corrections.why_not_kept = _NO_PROJECT if lacks_project else ""
        self.scores.corrections.why_not_pinned = refusal
        for each in (self.why_not.tune, self.why_not.what_if):
            allow(each, refusal)
        unusable = dict.fromkeys(_NEEDS_A_SIMULATION, refusal) if refusal else {}
        return unusable | _NOT_SENT_BY_A_GAME if snapshot.run.is_from_game else unusable
