"""A run that can be looked at on any tick: checkpoints and events, with the rest recomputed on demand."""

from bisect import bisect_right

from model.errors import MindbenchError
from model.records.event_search import KeptEvents
from model.records.run import Change
from model.schema.project import Project
from model.simulation import interventions
from model.simulation.engine import Simulation
from model.simulation.event_log import TALK, EventLog
from model.simulation.interventions import Intervention, Revision, Script
from model.simulation.observer import ObserverGroup
from model.simulation.revisions import runs_alike, why_restart
from model.simulation.setup import Setup, State
from model.simulation.timeline_log import TimelineLog
from model.world.events import Event

MEMORY_BUDGET = 512 * 2**20
_FIRST_SPACING = 5


class NeedsRestart(MindbenchError):
    pass


class History:
    """A run that can be taken to any tick, and changed there.

    It keeps a checkpoint every few ticks, a script of interventions, and logs of events and of the timeline. An earlier
    tick is reached by playing on from the checkpoint before it. The logs observe a tick only when it is first played.
    Half the memory budget is for checkpoints, and a quarter for each log.
    """

    def __init__(self, setup: Setup, budget: int = MEMORY_BUDGET) -> None:
        self.first_setup = setup
        self._budget = budget
        self._spacing = _FIRST_SPACING
        self.script: Script = ()
        self.timeline_log = TimelineLog()
        self._event_log = EventLog(budget // 4)
        self._logs = ObserverGroup(self.timeline_log, self._event_log)
        self.now = Simulation(setup, observer=self._logs)
        """The simulation, in mid-tick."""
        self._checkpoints: list[State] = [self.now.state.copy()]
        self._checkpoint_bytes = self.now.state.size
        self.reached = 0
        """The farthest tick so far."""
        self._think_anew()

    @property
    def tick(self) -> int:
        return self.now.state.tick

    @property
    def setup(self) -> Setup:
        """The one that holds on the present tick."""
        return self.now.setup

    @property
    def latest_setup(self) -> Setup:
        return next(
            (each.setup for _tick, each in reversed(self.script) if isinstance(each, Revision)), self.first_setup
        )

    @property
    def size(self) -> int:
        """An estimate in bytes."""
        return self._checkpoint_bytes + self._event_log.size + self.timeline_log.size

    def advance(self) -> None:
        if self.tick < self.reached:
            self.now.act()
            self.now.think()
            return
        self.now.observer = self._logs
        self.now.act()
        self.reached = self.tick
        if self.tick % self._spacing == 0:
            self._keep_checkpoint(self.now.state)
        self._think_anew()

    def seek(self, tick: int) -> None:
        if tick < self.tick or self._checkpoint_before(tick).tick > self.tick:
            self.now = self._resumed(tick)
            self.now.think()
        while self.tick < tick:
            self.advance()

    def replay(self, tick: int) -> Simulation:
        """The simulation in the middle of a tick that has been reached. The present does not move."""
        if tick == self.tick:
            return self.now
        simulation = self._at_start_of(tick)
        simulation.think()
        return simulation

    def events(self, most: int | None = None) -> list[Event]:
        """The latest events, up to the decisions of the present tick."""
        if self._event_log.reaches_back_to(self.tick):
            earlier = self._event_log.before(self.tick, most)
        else:
            simulation = self._resumed(max(0, self.tick - 1))
            replayed = []
            while simulation.state.tick < self.tick:
                replayed += simulation.step()
            earlier = replayed if most is None else replayed[max(0, len(replayed) - most) :]
        return earlier + self.now.tick.journal.events

    def kept_events(self) -> KeptEvents:
        """All that the log still has of the ticks before the present one."""
        return self._event_log.kept_before(self.tick)

    def talk(self, most: int) -> list[Event]:
        """The same, of what is said and of what passes between factions."""
        present = [event for event in self.now.tick.journal.events if event.kind in TALK]
        return self._event_log.talk_before(self.tick, most) + present

    def change(self, change: Change) -> None:
        """Makes a change at the start of the present tick, and forgets what came after."""
        start = self._at_start_of(self.tick)
        interventions.check(start.tick, change)
        key = (change.subject, change.field, change.knower)
        earlier = [
            each
            for each in self._script_now()
            if not (isinstance(each, Change) and (each.subject, each.field, each.knower) == key)
        ]
        self._branch(start.state, [*earlier, change])

    def revise(self, project: Project) -> None:
        """Goes on from the present tick with an edited project. Raises NeedsRestart or ProjectHasErrors."""
        latest = self.latest_setup
        if what := why_restart(latest, project):
            raise NeedsRestart(f"A change to {what} needs a restart.")
        setup = Setup(project, project.scenario(latest.scenario.id), latest.seed, latest.playbook.host_functions)
        if runs_alike(latest, setup):
            self._relabel(latest, setup)
            return
        start = self._at_start_of(self.tick)
        changes: list[Intervention] = [each for each in self._script_now() if isinstance(each, Change)]
        self._branch(start.state, changes if runs_alike(start.setup, setup) else [Revision(setup), *changes])
        self._relabel(self.latest_setup, setup)

    def _script_now(self) -> list[Intervention]:
        return [each for tick, each in self.script if tick == self.tick]

    def _relabel(self, old: Setup, new: Setup) -> None:
        """Puts one setup in place of another that runs alike."""
        if old is new:
            return
        if self.first_setup is old:
            self.first_setup = new
        self.script = tuple(
            (tick, Revision(new) if isinstance(each, Revision) and each.setup is old else each)
            for tick, each in self.script
        )
        self.now = self._at_start_of(self.tick)
        self.now.think()

    def _branch(self, start: State, made_now: list[Intervention]) -> None:
        tick = start.tick
        self.timeline_log.cut_from(tick)
        self.script = (*(entry for entry in self.script if entry[0] < tick), *((tick, each) for each in made_now))
        self._event_log.cut_from(tick)
        self.reached = tick
        # A checkpoint just here makes each further step of a drag cheap.
        self._set_checkpoints([*(kept for kept in self._checkpoints if kept.tick < tick), start])
        self.now = self._resumed(tick)
        self._think_anew()

    def _think_anew(self) -> None:
        """Thinks on a tick that has not been played before."""
        self.now.observer = self._logs
        self.now.think()
        self.timeline_log.fit_in(self._budget // 4)

    def _checkpoint_before(self, tick: int) -> State:
        return self._checkpoints[bisect_right(self._checkpoints, tick, key=lambda state: state.tick) - 1]

    def _resumed(self, tick: int) -> Simulation:
        return Simulation(self.first_setup, self._checkpoint_before(tick), self.script)

    def _at_start_of(self, tick: int) -> Simulation:
        simulation = self._resumed(tick)
        while simulation.state.tick < tick:
            simulation.step()
        return simulation

    def _set_checkpoints(self, states: list[State]) -> None:
        self._checkpoints = states
        self._checkpoint_bytes = sum(state.size for state in states)

    def _keep_checkpoint(self, state: State) -> None:
        self._checkpoints.append(state.copy())
        self._checkpoint_bytes += state.size
        while self._checkpoint_bytes > self._budget // 2 and len(self._checkpoints) > 1:
            self._spacing *= 2
            self._set_checkpoints([kept for kept in self._checkpoints if kept.tick % self._spacing == 0])
