"""Between a run in the engine and its description as plain data."""

from model.decision.hosts import HostFunctions
from model.records.run import Change, Edits, RunInfo
from model.schema.project import Project
from model.simulation.engine import Simulation
from model.simulation.history import History
from model.simulation.interventions import Revision, Script
from model.simulation.setup import Setup
from model.wording.names import Names


def names_in(simulation: Simulation, run: int = 0, as_traced: bool = False) -> Names:
    world = simulation.state.world
    subjects = {world.ids[slot]: world.names[slot] for slot in (world.runs == run).nonzero()[0].tolist()}
    return Names(simulation.setup.project, subjects, simulation.setup.scenario, as_traced)


def describe(setup: Setup, first_setup: Setup, script: Script) -> RunInfo:
    """Given the setup that holds now, and the one that the run began with."""
    edits: Edits = tuple((tick, each.setup.project if isinstance(each, Revision) else each) for tick, each in script)
    return RunInfo(
        project=setup.project,
        scenario=setup.scenario,
        seed=setup.seed,
        duration_ticks=setup.duration_ticks,
        ground=setup.landscape.truth if setup.landscape else None,
        first_project=first_setup.project,
        edits=edits,
    )


def run_info(history: History) -> RunInfo:
    return describe(history.setup, history.first_setup, history.script)


def compile_again(run: RunInfo, hosts: HostFunctions) -> tuple[Setup, Script]:
    """For playing a run again on another thread. A setup has caches, so two threads must not share one."""

    def compiled(project: Project) -> Setup:
        return Setup(project, project.scenario(run.scenario.id), run.seed, hosts)

    script = tuple((tick, each if isinstance(each, Change) else Revision(compiled(each))) for tick, each in run.edits)
    return compiled(run.first_project), script
